"""Lengths, counts and lists in sentences.

A unit's name may be singular or plural, as "4th Line" or "Cossacks". So a sentence whose subject is a name
takes a verb that fits both: the past tense, or "must", "may" or "will".
"""

import re
from collections.abc import Iterable

# The unbreakable space marks a length, so that "2 in the cone" is never taken for one.
_LENGTH = re.compile(r"(?P<value>\d+(?:\.(?P<decimals>\d+))?)(?: ± (?P<error>\d+(?:\.\d+)?))?\u00a0in\b")
_RULED_ON = ("limit of ", "limit of under ")  # in a verdict, whose reading is shown apart from it
_NEAR = 0.05  # inches from a limit, within which rounding the limit could put a reading on its other side


def inches(length: float, decimals: int | None = None) -> str:
    """A length such as "6 in". Give `decimals` for a measured one."""
    return f"{round(length, 2):g}\u00a0in" if decimals is None else f"{length:.{decimals}f}\u00a0in"


def in_centimetres(text: str) -> str:
    """The same text with each length converted, to as many decimals as it had.

    Whole inches go to the millimetre, but stay exact where a fine reading is judged against them.
    """
    fine = [
        (float(found["value"]), float(found["error"] or 0))
        for found in _LENGTH.finditer(text)
        if len(found["decimals"] or "") > 1
    ]

    def convert(found: re.Match[str]) -> str:
        value = float(found["value"])
        if decimals := len(found["decimals"] or ""):
            error = f" ± {float(found['error']) * 2.54:.{decimals}f}" if found["error"] else ""
            return f"{value * 2.54:.{decimals}f}{error}\u00a0cm"
        near = any(abs(reading - value) <= error + _NEAR for reading, error in fine)
        exact = near or text.endswith(_RULED_ON, 0, found.start())
        return f"{round(value * 2.54, 2 if exact else 1):g}\u00a0cm"

    return _LENGTH.sub(convert, text)


def count(number: int, one: str, many: str = "") -> str:
    """Such as "1 hit", "2 hits" or "3 men"."""
    return f"{number} {one if number == 1 else many or one + 's'}"


def listed(words: Iterable[object]) -> str:
    """Such as "1, 2 and 3"."""
    *first, last = [str(word) for word in words] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
