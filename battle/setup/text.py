"""Reads TOML as people's editors save it."""

import json
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from battle.setup.bounds import check_toml_keys, out_of_bounds
from rules.errors import Refused

MOST_BYTES = 2_000_000
_READ_OF_A_LINE = 500  # in looking for a cure

# What word processors and phones put in place of TOML's own characters.
_LOOKALIKES = {
    "“”„‘’": 'a plain " for each curly quote',
    "\u00a0\u202f": "a plain space",
    "−–": "a plain minus",
}


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    """One byte more than `most` shows that the file is over the limit."""
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except (OSError, ValueError) as problem:
        raise Refused(
            f"{path} can't be read: {getattr(problem, 'strerror', problem)}. Check its name."
        ) from None


def parse_toml(content: bytes | str, name: str) -> dict[str, Any]:
    if len(content) > MOST_BYTES:
        raise Refused(
            f"{name} is over {MOST_BYTES // 1_000_000} MB, far more than any table needs. Is it the right file?"
        )
    text = decode_text(content, name)
    check_toml_keys(text, name)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as problem:
        raise Refused(f"{name} is not valid TOML: {problem}.{_cure(text, str(problem))}") from None
    except (RecursionError, ValueError):
        raise Refused(f"{name} has a number or nested list too long to read.") from None
    if fault := out_of_bounds(data):
        raise Refused(f"{name}: {fault}")
    return data


def decode_text(content: bytes | str, name: str) -> str:
    """With plain line endings, and each accent joined to its letter."""
    text = content if isinstance(content, str) else _decode(content, name)
    return unicodedata.normalize("NFC", re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a")))


def _decode(content: bytes, name: str) -> str:
    encoding = json.detect_encoding(content)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as problem:
        if encoding.startswith("utf-8") and b"\0" in content:
            raise Refused(f"{name} is not a text file. Check that it is the right one.") from None
        # A Windows code page could be Western or Cyrillic, and a guess would garble names.
        line = content.count(b"\n", 0, problem.start) + 1
        raise Refused(
            f"{name}, line {line}: this is not UTF-8 text. Save the file again with UTF-8 as its encoding."
        ) from None


def _cure(text: str, problem: str) -> str:
    found = re.search(r"line (\d+)", problem)
    lines = text.split("\n")
    line = lines[min(int(found[1]), len(lines)) - 1].strip()[:_READ_OF_A_LINE] if found else ""
    cures = [f"Type {cure}." for characters, cure in _LOOKALIKES.items() if set(characters) & set(line)]
    if problem.startswith(("Cannot overwrite", "Cannot declare")):
        cures.append("That is given twice. Remove one, or add the [[heading]] that should come before it.")
    elif re.search(r'"[^"]*\\', line):
        cures.append("Use / between folders, not a backslash.")
    elif re.search(
        r"""[=,][\s\[\d.-]*(\d\s*(["'”/]|(in|inch|inches|ft|cm|mm|m|x\s*\d+)\b)|[¼-¾⅐-⅞])""", line
    ):
        cures.append(
            'Write lengths as plain numbers of inches, or in quotes, as in [72, 48] or ["40 mm", "3/4"].'
        )
    elif re.search(r"=\s*-?\d+,\d+\s*$", line):
        cures.append("Write decimals with a point, as in 2.5.")
    elif re.search(r"=\s*(True|False|TRUE|FALSE)\b", line):
        cures.append("Write true and false in small letters.")
    elif re.search(r"=\s*(?!true|false)[^\W\d]", line):
        cures.append('Put words in quotes, as in kind = "woods".')
    return f" The line reads: {line[:120]}  {' '.join(cures)}".rstrip() if line else ""
