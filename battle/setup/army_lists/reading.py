"""Tells the kinds of army list apart by what is in them."""

import csv
import json
import re
from contextlib import suppress

from battle.setup.army_lists import rosters
from battle.setup.army_lists.model import ArmyList
from battle.setup.army_lists.spreadsheets import read_sheet, sheet_in
from battle.setup.army_lists.typed_lines import read_lines
from battle.setup.text import decode_text
from rules.errors import Refused

MOST_LINES = 5000
LONGEST_LINE = 2000


def read_army(content: bytes, name: str) -> ArmyList:
    if len(content) > rosters.MOST_BYTES:
        raise Refused(f"{name} is over {rosters.MOST_BYTES // 1_000_000} MB, far more than any army list.")
    if content.startswith(b"PK\x03\x04"):
        return rosters.read_roster(rosters.unzipped(content, name), name)
    opening = content[:400].decode(json.detect_encoding(content), "ignore").lstrip()
    if opening.startswith("<"):
        return rosters.read_roster(content, name)
    if opening.startswith("{"):
        raise Refused(f"{name} is JSON. Export the list as a .ros, .rosz or CSV instead.")
    lines = _lines(content, name)
    try:
        sheet = sheet_in(lines, name)
        return read_sheet(sheet, name) if sheet else read_lines(lines, name)
    except csv.Error as problem:
        raise Refused(f"{name} is not valid CSV: {problem}. Look for a quote that is not closed.") from None


def is_army_list(content: bytes, name: str) -> bool:
    """Loose lines count only by their file's name, since a broken set-up could pass for them."""
    if name.lower().endswith((".csv", ".ros", ".rosz")):
        return True
    with suppress(Refused, csv.Error):
        if content.startswith((b"PK", b"<")):
            return bool(read_army(content, name))
        return bool(sheet_in(_lines(content, name), name))
    return False


def _lines(content: bytes, name: str) -> list[str]:
    # Text that is copied from a web page has no-break spaces.
    lines = re.sub("[\u00a0\u2009\u202f]", " ", decode_text(content, name)).splitlines(keepends=True)
    if len(lines) > MOST_LINES or any(len(line) > LONGEST_LINE for line in lines):
        raise Refused(
            f"{name} has over {MOST_LINES} lines, or one of over {LONGEST_LINE} characters. Is it a list?"
        )
    return lines
