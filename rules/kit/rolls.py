"""Rolls with modifiers, rolls on a chart, tests and picks, each with its odds and the luck that it showed."""

import re
import statistics
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Protocol, TypeVar, Unpack

from rules import odds
from rules.ask import AboutRoll, Ask
from rules.caching import game_cache
from rules.charts import Chart
from rules.story import Luck
from rules.words import number, percent, signed

Thing = TypeVar("Thing")
COMMON_DICE = (4, 6, 8, 10, 12, 20, 100)


@dataclass
class Modifiers:
    """What is added to a die, with the charts and rulings behind it."""

    sides: int
    named: dict[str, int] = field(default_factory=dict)
    charts: list[Chart] = field(default_factory=list)
    rulings: list[int] = field(default_factory=list)

    def add(self, name: str, value: int, *charts: Chart, when: object = True, ruling: int = 0) -> None:
        if when and value:
            self.named[name] = self.named.get(name, 0) + value
            self.charts += charts
            self.rulings += [ruling] if ruling else []

    @property
    def total(self) -> int:
        return sum(self.named.values())

    @property
    def notes(self) -> list[str]:
        return [f"{name} {signed(value)}" for name, value in self.named.items()]

    @property
    def roll(self) -> str:
        """Such as "d10+1 (Energetic +2, Disordered −1)"."""
        return noted(f"d{self.sides}{signed(self.total) if self.total else ''}", self.notes)

    def scored(self, die: int) -> str:
        """Such as "5+1 = 6 (Energetic +2, Disordered −1)"."""
        return (
            noted(f"{die}{signed(self.total)} = {number(die + self.total)}", self.notes)
            if self.named
            else str(die)
        )

    def chances(self, result: Callable[[int], str]) -> str:
        """The roll, and the chance of each result that its total can have."""
        return f"{self.roll}: {chances(odds.outcomes(lambda die: result(die + self.total), self.sides))}"


def noted(text: str, notes: Sequence[str]) -> str:
    return f"{text} ({', '.join(notes)})" if notes else text


def chances(results: Mapping[str, Fraction]) -> str:
    """Such as "Desultory 30%, Telling 70%"."""
    return ", ".join(f"{name} {percent(chance)}" for name, chance in results.items())


@game_cache(maxsize=64)
def opposed_odds(edge: int, sides: int = 6, *, ties_again: bool = False) -> Fraction:
    """The chance that one die, with `edge` added, beats another."""
    signs = odds.outcomes(lambda own, other: (own + edge > other) - (own + edge < other), sides, sides)
    return signs.get(1, Fraction()) / (1 - signs.get(0, 0) if ties_again else 1)


def luck(side: str, chance: Fraction | float, happened: bool) -> Luck:
    return Luck(side=side, expected=float(chance), got=happened, variance=float(chance * (1 - chance)))


def luck_on(side: str, results: Sequence[int], got: int, dice: int = 1) -> Luck:
    """For dice whose scores each give one of `results`, such as a number of hits."""
    mean, variance = statistics.fmean(results), statistics.pvariance(results)
    return Luck(side=side, expected=dice * mean, got=got, variance=dice * variance)


@dataclass(frozen=True)
class Trial:
    """A roll that is passed or failed, such as a test of morale."""

    passes: Callable[[int], Hashable]  # given the sum of the dice
    dice: int = 1
    sides: int = 6

    @property
    def chance(self) -> Fraction:
        results = odds.outcomes(lambda *dice: bool(self.passes(sum(dice))), *[self.sides] * self.dice)
        return results.get(True, Fraction())

    def take(
        self, ask: Ask, text: str, by: str, side: str, rule: str = "", brief: str = ""
    ) -> tuple[bool, int, Luck]:
        """Gives whether it was passed, the score, and the side's luck in it."""
        passing = [total for total in range(self.dice, self.dice * self.sides + 1) if self.passes(total)]
        score = ask.total(text, by, self.dice, self.sides, rule=rule, brief=brief, passing=passing)
        passed = bool(self.passes(score))
        return passed, score, luck(side, self.chance, passed)


class _Row(Protocol):
    @property
    def least(self) -> int: ...


AnyRow = TypeVar("AnyRow", bound=_Row)


def row_for(rows: Sequence[AnyRow], total: int) -> AnyRow:
    """The highest row that a total reaches. The first row takes everything below it too."""
    return next((row for row in reversed(rows) if total >= row.least), rows[0])


def roll_on(
    ask: Ask, text: str, by: str, rows: Sequence[Thing], rule: str, count: int = 1, **about: Unpack[AboutRoll]
) -> list[Thing]:
    """Roll dice that have a side for each row of a chart."""
    return [rows[score - 1] for score in ask.roll(text, by, count, len(rows), rule=rule, **about)]


def roll_as_written(ask: Ask, question: str, by: str, written: str, rule: str) -> int:
    """A chart's number, which may be dice such as "2d10+5"."""
    if not (dice := re.fullmatch(r"(\d+)d(\d+)(?:\+(\d+))?", written)):
        return int(written)
    count, sides, added = (int(part or 0) for part in dice.groups())
    return (
        ask.total(f"{question} Roll {written}.", by, count, sides, rule=rule, brief=question, plus=added)
        + added
    )


def pick(
    ask: Ask,
    question: str,
    by: str,
    things: Sequence[Thing],
    name: Callable[[Thing], str],
    rule: str,
    *,
    secret: bool = False,
    allocates: bool = False,
) -> Thing:
    """One of several things, each as likely as another."""
    sides = len(things)
    key = ", ".join(f"{score} = {name(thing)}" for score, thing in enumerate(things, 1))
    larger = next((die for die in COMMON_DICE if die >= sides), sides)
    advice = f" With real dice, roll a d{larger} and reroll anything over {sides}." if larger > sides else ""
    text = f"{question} {key}.{advice}"
    return things[ask.die(text, by, sides, rule=rule, secret=secret, brief=question, allocates=allocates) - 1]
