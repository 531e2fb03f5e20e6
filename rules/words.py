"""Lengths and counts in sentences."""

import re

# The unbreakable space marks a length, so that "2 in the cone" is never taken for one.
_LENGTH = re.compile(r"(\d+(?:\.(\d+))?)(?: ± (\d+(?:\.\d+)?))?\u00a0in\b")


def inches(length: float, decimals: int | None = None) -> str:
    """A length such as "6 in". Give `decimals` for a measured one."""
    return f"{round(length, 2):g}\u00a0in" if decimals is None else f"{length:.{decimals}f}\u00a0in"


def in_centimetres(text: str) -> str:
    """The same text with each length converted. Whole inches convert exactly, since limits are whole."""

    def convert(found: re.Match[str]) -> str:
        decimals = len(found[2] or "")
        value = float(found[1]) * 2.54
        error = f" ± {float(found[3]) * 2.54:.{decimals}f}" if found[3] else ""
        return f"{value:.{decimals}f}{error}\u00a0cm" if decimals else f"{round(value, 2):g}\u00a0cm"

    return _LENGTH.sub(convert, text)


def count(number: int, one: str, many: str = "") -> str:
    """Such as "1 hit", "2 hits" or "3 men"."""
    return f"{number} {one if number == 1 else many or one + 's'}"
