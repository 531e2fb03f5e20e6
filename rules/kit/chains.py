"""The links of a chain of rolls, such as hit, wound, save and damage, each with its exact odds.

A link takes a count, of dice or of hits, and hands a count on to the next.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

from rules.caching import game_cache
from rules.kit.amounts import Sum

Odds = Mapping[int, Fraction]  # the chance of each count
Outcome = TypeVar("Outcome")
MOST_DICE = 500


def mean(odds: Odds) -> Fraction:
    return sum((count * chance for count, chance in odds.items()), Fraction())


def gathered(chances: Iterable[tuple[Outcome, Fraction]]) -> dict[Outcome, Fraction]:
    found: dict[Outcome, Fraction] = {}
    for outcome, chance in chances:
        if chance:
            found[outcome] = found[outcome] + chance if outcome in found else chance
    return found


@dataclass(frozen=True)
class Pool:
    """Dice that each pass or fail by themselves."""

    need: int
    sides: int = 6
    under: bool = False  # a die passes on `need` or less
    again: frozenset[int] = frozenset()  # the scores that are rolled again, once
    saves: bool = False  # it is the failures that go on
    top_counts: int = 1  # the passes that the best score is worth
    every: int = 1  # passes that it takes to hand one on
    fixed: int | None = None  # dice in place of those that it is handed
    extra: int = 0  # dice added to them
    times: Fraction = Fraction(1)  # and then multiplying them

    def dice(self, handed: int) -> int:
        number = (handed if self.fixed is None else self.fixed) + self.extra
        return min(max(math.ceil(number * self.times), 0), MOST_DICE) if handed else 0

    def rolling_again(self, which: Collection[str]) -> "Pool":
        """`which` holds any of "ones", "failures" and "passes". The ones are the worst score."""
        worst, scores = self.sides if self.under else 1, range(1, self.sides + 1)
        again = (
            score
            for score in scores
            if ("passes" if self.passes(score) else "failures") in which
            or (score == worst and "ones" in which and not self.passes(score))
        )
        return replace(self, again=frozenset(again))

    def passes(self, score: int) -> bool:
        return score <= self.need if self.under else score >= self.need

    def worth(self, score: int) -> int:
        return self.passes(score) and (self.top_counts if score == (1 if self.under else self.sides) else 1)

    def handed_on(self, dice: int, passes: int) -> int:
        return (dice - passes if self.saves else passes) // self.every

    @property
    def hopeless(self) -> bool:
        return not self.passes(1 if self.under else self.sides)

    @property
    def chance(self) -> Fraction:
        """That one die passes."""
        return Fraction(sum(ways for score, ways in self._ways if self.passes(score)), self.sides**2)

    @property
    def _ways(self) -> list[tuple[int, int]]:
        """How many of the pairs of a first and a second roll end on each score."""
        scores = range(1, self.sides + 1)
        return [(score, len(self.again) + self.sides * (score not in self.again)) for score in scores]

    def after(self, handed: Odds) -> Odds:
        return _after(self, tuple(handed.items()))


@game_cache(maxsize=1024)
def _after(pool: Pool, handed: tuple[tuple[int, Fraction], ...]) -> Odds:
    """In whole numbers of ways, by Horner's rule, since fractions are slow by the hundred."""
    dice = gathered((pool.dice(count), chance) for count, chance in handed)
    one = [0] * (pool.top_counts + 1)
    for score, ways in pool._ways:
        one[(not pool.passes(score)) if pool.saves else pool.worth(score)] += ways
    common, most = math.lcm(*(chance.denominator for chance in dice.values())), max(dice)
    total, found = sum(one), [int(dice[most] * common)]
    for count in range(most - 1, -1, -1):
        found = _convolved(found, one)
        if count in dice:
            found[0] += int(dice[count] * common) * total ** (most - count)
    every_way = common * total**most
    return gathered((count // pool.every, Fraction(ways, every_way)) for count, ways in enumerate(found))


def _convolved(these: Sequence[int], those: Sequence[int]) -> list[int]:
    found = [0] * (len(these) + len(those) - 1)
    for shift, weight in enumerate(those):
        for count, ways in enumerate(these if weight else (), shift):
            found[count] += ways * weight
    return found


@dataclass(frozen=True)
class Total:
    """Dice that are added up, and perhaps held against a score."""

    sum: Sum
    need: int = 0
    under: bool = False  # low is good
    added: int = 0  # in the roller's favour, whichever way is good
    times: Fraction = Fraction(1)
    again: bool = False  # a total that falls short is rolled again, once

    def score(self, rolled: int) -> int:
        return math.ceil((self.sum.exactly(rolled) + (0 if self.under else self.added)) * self.times)

    @property
    def goal(self) -> int:
        """Where low is good, modifiers change the score to be under."""
        return self.need + self.added if self.under else self.need

    def margin(self, rolled: int) -> int:
        """By how much it passed. Below 0 it failed."""
        return self.goal - self.score(rolled) if self.under else self.score(rolled) - self.goal

    @property
    def rolls(self) -> Odds:
        """The chance of each sum that the dice end on."""
        first = self.sum.rolls
        if not self.again:
            return first
        short = sum(chance for rolled, chance in first.items() if self.margin(rolled) < 0)
        return {rolled: chance * (short + (self.margin(rolled) >= 0)) for rolled, chance in first.items()}


@dataclass(frozen=True)
class Figures:
    """What hits fall on: figures that each take some wounds, one of which may have taken some already."""

    left: int
    wounds: int = 1
    taken: int = 0

    def struck(self, damage: int) -> "Figures":
        """One hit falls on one figure, and what is left over is wasted."""
        if not self.left:
            return self
        if self.taken + damage >= self.wounds:
            return Figures(self.left - 1, self.wounds)
        return Figures(self.left, self.wounds, self.taken + damage)

    def lost_to(self, hits: Odds, damage: Sum) -> Odds:
        """The chance of each number of figures lost."""
        return _lost(self, tuple(hits.items()), damage)


@game_cache(maxsize=1024)
def _lost(figures: Figures, hits: tuple[tuple[int, Fraction], ...], damage: Sum) -> Odds:
    now, sizes, made = {figures: Fraction(1)}, damage.counts, 0
    lost: list[tuple[int, Fraction]] = []
    for count, chance in sorted(hits):
        while made < count and any(each.left for each in now):
            now = gathered((each.struck(size), p * q) for each, p in now.items() for size, q in sizes.items())
            made += 1
        lost += [(figures.left - each.left, chance * p) for each, p in now.items()]
    return gathered(lost)
