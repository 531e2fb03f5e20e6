"""Numbers as rulebooks write them: 3, "2d6+1", "save - ap", or as a distance "move + d6" and "2 bw"."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from rules.caching import game_cache
from rules.words import number

LONGEST_TEXT = 80
MOST_DICE, MOST_SIDES, LARGEST = 20, 100, 1000
WIDTHS = "bw"  # the unit of a base's width
_INCHES = {"in": Fraction(1), '"': Fraction(1), "cm": Fraction(50, 127), "mm": Fraction(5, 127)}

_NUMBER = r"[0-9]+/[1-9][0-9]*|[0-9]*\.[0-9]+|[0-9]+"
_WORD = r"[^\W\d]\w*(?:-[^\W\d]\w*)*"
_TERM = re.compile(
    rf"""\ ?(?P<sign>[-+]?)\ ?(?:(?P<times>{_NUMBER})\ ?[x×*]\ ?)?
    (?:(?P<count>[0-9]*)d(?P<sides>[0-9]+)|(?P<number>{_NUMBER})|(?P<name>(?:{_WORD}\.)?{_WORD}))
    (?:\ ?(?P<unit>bw|cm|mm|in|")(?!\w))?""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Term:
    """A number, or that many times some dice or a named value."""

    times: Fraction
    dice: int = 0
    sides: int = 0
    name: str = ""
    unit: str = ""


@game_cache(maxsize=1024)
def terms(text: str, *, distance: bool = False) -> tuple[Term, ...]:
    """Raises `ValueError` with the cause and cure."""
    plain = " ".join(text.replace("−", "-").replace("–", "-").split())
    like = '6, "40 mm", "2 bw" or "move + d6"' if distance else '3, "2d6+1" or "save - ap"'
    unread = ValueError(f'"{text[:LONGEST_TEXT]}" cannot be read. Write it like {like}')
    found: list[Term] = []
    read = 0
    while read < len(plain) or not found:
        match = _TERM.match(plain, read) if len(plain) <= LONGEST_TEXT else None
        if not match or (found and not match["sign"]) or (match["unit"] and not distance):
            raise unread
        found.append(_term(match))
        read = match.end()
    if sum(bool(term.dice) for term in found) > 1:
        raise ValueError(f'"{text}" has two lots of dice. Write them as one, such as 2d6')
    # In "d6+10 cm" the die is in centimetres too.
    last = found[-1].unit
    return tuple(term if term.unit or term.name else replace(term, unit=last) for term in found)


def is_name(text: str) -> bool:
    """Whether an amount could name it."""
    found = _TERM.fullmatch(text)
    return found is not None and found["name"] == text and "." not in text


def _term(match: re.Match[str]) -> Term:
    times = Fraction(match["times"] or 1) * Fraction(match["number"] or 1)
    dice, sides = (int(match["count"] or 1), int(match["sides"])) if match["sides"] else (0, 0)
    if match["sides"] and not (1 <= dice <= MOST_DICE and 2 <= sides <= MOST_SIDES):
        raise ValueError(
            f"{dice}d{sides} cannot be rolled. Use 1 to {MOST_DICE} dice of 2 to {MOST_SIDES} sides"
        )
    if times > LARGEST and not match["unit"]:
        raise ValueError(f"{number(float(times))} is too large. Use {LARGEST} at most")
    signed = -times if match["sign"] == "-" else times
    return Term(signed, dice, sides, match["name"] or "", (match["unit"] or "").lower())


@dataclass(frozen=True)
class Sum:
    """An amount whose names have been looked up, so that only its dice are unknown."""

    plus: Fraction = Fraction()
    dice: int = 0
    sides: int = 6
    each: Fraction = Fraction(1)  # what a pip of the dice is worth

    def exactly(self, rolled: int) -> Fraction:
        return self.plus + self.each * rolled

    def whole(self, rolled: int = 0) -> int:
        """Fractions are rounded up."""
        return math.ceil(self.exactly(rolled))

    @property
    def rolls(self) -> dict[int, Fraction]:
        return totals(self.dice, self.sides)

    @property
    def counts(self) -> dict[int, Fraction]:
        """The chance of each whole number that it gives, with none below 0."""
        found: dict[int, Fraction] = {}
        for rolled, chance in self.rolls.items():
            value = max(self.whole(rolled), 0)
            found[value] = found.get(value, 0) + chance
        return found

    @property
    def most(self) -> Fraction:
        return max(self.exactly(self.dice), self.exactly(self.dice * self.sides))

    def scaled(self, times: Fraction, plus: Fraction = Fraction()) -> "Sum":
        """With `plus` added, and then the whole multiplied."""
        return replace(self, plus=(self.plus + plus) * times, each=self.each * times)

    def __add__(self, other: "Sum") -> "Sum":
        if self.dice and other.dice and (self.sides, self.each) != (other.sides, other.each):
            raise ValueError(f"{self} and {other} cannot be rolled together. Use one kind of dice")
        return replace(self if self.dice else other, plus=self.plus + other.plus, dice=self.dice + other.dice)

    @property
    def thrown(self) -> str:
        """The dice alone, such as "2d6"."""
        return f"{self.dice if self.dice > 1 else ''}d{self.sides}"

    def __str__(self) -> str:
        if not self.dice:
            return number(float(self.plus))
        times = "" if self.each == 1 else f"{number(float(self.each))} × "
        return f"{times}{self.thrown}{'+' * (self.plus > 0)}{number(float(self.plus)) if self.plus else ''}"


def summed(
    written: float | str, value: Callable[[str], "int | Sum"], *, base_width: float | None = None
) -> Sum:
    """`value` looks up a name. With a `base_width` it is a distance, and the sum is in inches."""
    if not isinstance(written, str):
        return Sum(exact(written))
    found = Sum()
    for term in terms(written, distance=base_width is not None):
        times = term.times * (exact(base_width or 0) if term.unit == WIDTHS else _INCHES.get(term.unit, 1))
        part = value(term.name) if term.name else Sum(Fraction(), term.dice, term.sides) if term.dice else 1
        found += (part if isinstance(part, Sum) else Sum(Fraction(part))).scaled(times)
    return found


def exact(written: float) -> Fraction:
    """The decimal that was typed, so that 10 times 0.1 never rounds up to 2."""
    return Fraction(written) if isinstance(written, int) else Fraction(str(written))


@game_cache(maxsize=128)
def totals(dice: int, sides: int) -> dict[int, Fraction]:
    """The chance of each sum of some dice. No dice sum to 0."""
    ways = [1]
    for _ in range(dice):
        ways = [sum(ways[max(total - sides, 0) : total]) for total in range(len(ways) + sides)]
    return {total: Fraction(count, sides**dice) for total, count in enumerate(ways) if count}
