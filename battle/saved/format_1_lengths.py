"""Format 1 stored each length as finished words, in inches. This finds the numbers again."""

import re

from rules.lengths import Length

# The unbreakable space marks a length, so that "2 in the cone" is never taken for one.
_LENGTH = re.compile(r"(?P<value>\d+(?:\.(?P<decimals>\d{1,6}))?)(?: ± (?P<error>\d+(?:\.\d+)?))?\u00a0in\b")
_RULED_ON = ("limit of ", "limit of under ")  # in a verdict, whose reading is shown apart from it


def with_fields(text: str) -> str:
    def field(found: re.Match[str]) -> str:
        exact = text.endswith(_RULED_ON, 0, found.start())
        decimals = len(found["decimals"]) if found["decimals"] else None
        return Length(float(found["value"]), decimals, float(found["error"] or 0), exact).field

    return _LENGTH.sub(field, text) if "\u00a0in" in text else text
