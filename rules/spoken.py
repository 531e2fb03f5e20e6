"""Numbers, lengths and dice as a player would say them across the table."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from rules.lengths import PER_INCH, Length, Units
from rules.words import capital

_SMALL = (
    *("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ODD_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_PARTS = {2: "half", 4: "quarter", 8: "eighth", 16: "sixteenth"}


def number(value: int) -> str:
    """Such as "twenty-one". A voice reads larger ones well enough from their digits."""
    if not 0 <= value < 100:
        return str(value)
    if value < 20:
        return _SMALL[value]
    return _TENS[value // 10 - 2] + (f"-{_SMALL[value % 10]}" if value % 10 else "")


def count(value: int, one: str, many: str = "") -> str:
    """Such as "no hits" or "one hit"."""
    return f"{number(value)} {one if value == 1 else many or one + 's'}"


def _ordinal(value: int) -> str:
    tens, dash, last = number(value).rpartition("-")
    return tens + dash + _ODD_ORDINALS.get(last, re.sub("y$", "ie", last) + "th")


def ordinals(written: str) -> str:
    """Such as "Fourth Line" for "4th Line"."""
    return re.sub(r"\b([1-9]\d?)(?:st|nd|rd|th)\b", lambda found: capital(_ordinal(int(found[1]))), written)


def _fraction(part: Fraction) -> str:
    if part.numerator > 1:
        return count(part.numerator, _PARTS[part.denominator])
    return f"{'an' if part.denominator == 8 else 'a'} {_PARTS[part.denominator]}"


def length(said: Length, units: Units) -> str:
    """To a sixteenth of an inch or a millimetre. A rough reading is to a quarter, or half a centimetre."""
    rough = said.decimals is not None and said.decimals < 2 and said.inches >= 1
    value = abs(said.inches) * PER_INCH[units]
    steps = {"in": 4 if rough else 16, "cm": 2 if rough else 10}[units]
    whole, part = divmod(Fraction(round(value * steps), steps), 1)
    if not (whole or part):
        return "a hair" if value else "nothing"
    if units == "cm":
        if not whole:
            return count(int(part * 10), "millimetre")
        tenths = number(int(part * 10))
        return f"{number(whole)} point {tenths} centimetres" if part else count(whole, "centimetre")
    if not whole:
        return "half an inch" if part.denominator == 2 else _fraction(part)
    return f"{number(whole)} and {_fraction(part)} inches" if part else count(whole, "inch", "inches")


def dice(how_many: int, sides: int) -> str:
    """Such as "ten dice" or "one ten-sided die"."""
    kind = "" if sides == 6 else f"{number(sides)}-sided "
    return count(how_many, f"{kind}die", f"{kind}dice")


def scores(score: int) -> str:
    """Such as "fours"."""
    word = number(score)
    return re.sub("y$", "ie", word) + ("es" if word.endswith("x") else "s")


def dice_at(needs: Sequence[int], sides: int) -> str:
    """Such as "Nine dice, fours. Three dice, fives." """
    groups = sorted(Counter(needs).items())
    return " ".join(
        f"{capital(dice(many, sides))}, {scores(need) if need > 1 else 'no need to roll'}."
        for need, many in groups
    )


def plus(added: int) -> str:
    return f"{'plus' if added > 0 else 'minus'} {number(abs(added))}"
