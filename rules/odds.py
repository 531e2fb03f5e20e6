"""Exact odds."""

from collections.abc import Callable, Collection, Hashable, Iterable
from fractions import Fraction
from itertools import product
from typing import TypeVar

Outcome = TypeVar("Outcome", bound=Hashable)


def chance(need: int, sides: int = 6, again: Collection[int] = ()) -> Fraction:
    """The chance that one die scores `need` or more, if the scores in `again` are rolled once more."""
    once = Fraction(min(max(sides + 1 - need, 0), sides), sides)
    return once + (len(again) * once - sum(score >= need for score in again)) / sides if again else once


def expected_hits(needs: Iterable[int], sides: int = 6) -> Fraction:
    return Fraction(sum(min(max(sides + 1 - need, 0), sides) for need in needs), sides)


def hit_odds(needs: Iterable[int], sides: int = 6) -> list[Fraction]:
    """The chance of each count of hits from 0 up, for dice that each have their own score to reach."""
    odds = [Fraction(1)]
    for need in needs:
        hit = chance(need, sides)
        odds = [
            stay * (1 - hit) + rise * hit
            for stay, rise in zip([*odds, Fraction()], [Fraction(), *odds], strict=True)
        ]
    return odds


def outcomes(result: Callable[..., Outcome], *sides: int) -> dict[Outcome, Fraction]:
    """The chance of each result of a few dice, which are passed to `result` in order."""
    rolls = list(product(*(range(1, count + 1) for count in sides)))
    counts: dict[Outcome, int] = {}
    for roll in rolls:
        outcome = result(*roll)
        counts[outcome] = counts.get(outcome, 0) + 1
    return {outcome: Fraction(count, len(rolls)) for outcome, count in counts.items()}
