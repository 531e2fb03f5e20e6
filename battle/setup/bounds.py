"""Bounds on the shape of a user's file, checked before anything else works on it."""

import re
from typing import Any

from rules.errors import Refused

MOST_DEPTH = 16
LONGEST_KEY = 200
LONGEST_TEXT = 10_000
LARGEST_NUMBER = 10**18

# Each may be left open, so that no character is read twice.
_TOML_TEXT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"*+'
    r"|'''(?:[^']|'(?!''))*+'*+"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
_DOTTED = re.compile(rf"(?:\.[^.,=\n]*+){{{MOST_DEPTH}}}")


def check_toml_keys(text: str, name: str) -> None:
    """A TOML reader's memory grows with the square of the dots in a key, so this comes before it."""
    bare = _TOML_TEXT.sub(lambda quoted: "\n" * quoted[0].count("\n"), text)
    if found := _DOTTED.search(bare):
        line = bare.count("\n", 0, found.start()) + 1
        raise Refused(f"{name}, line {line}: a key has over {MOST_DEPTH} parts. Remove the stray dots.")


def out_of_bounds(data: Any, where: tuple[str, ...] = ()) -> str | None:
    """The first place that is nested too deep or is too long, with its cure."""
    fault = None
    if isinstance(data, dict | list) and len(where) > MOST_DEPTH:
        fault = f"is nested over {MOST_DEPTH} deep. Remove the stray brackets or dots."
    elif isinstance(data, dict) and any(len(key) > LONGEST_KEY for key in data):
        fault = f"has a key of over {LONGEST_KEY} characters. Shorten it."
    elif isinstance(data, str) and len(data) > LONGEST_TEXT:
        fault = f"is over {LONGEST_TEXT} characters long. Shorten it."
    elif isinstance(data, int) and abs(data) > LARGEST_NUMBER:
        fault = "is far too large a number. Check its digits."
    elif isinstance(data, dict | list):
        for key, part in data.items() if isinstance(data, dict) else enumerate(data, 1):
            if not isinstance(part, float) and (inner := out_of_bounds(part, (*where, str(key)))):
                return inner
    return fault and f"{' > '.join(where[:4]) or 'It'} {fault}"
