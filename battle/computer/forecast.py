"""Plays a scenario many times on all cores, and sums up how it goes."""

import math
import multiprocessing
import os
import signal
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean, median_low

from pydantic import BaseModel

from battle.computer.random_player import RandomPlayer
from battle.computer.simulation import Outcome, outcome
from battle.setup import Setup
from battle.setup.faults import suggestion
from battle.setup.rule_set_part import rules_of, side_names, starting_state
from rules.errors import Refused
from rules.words import listed

SURE = 1.96  # standard deviations, for 95%


class SideForecast(BaseModel, frozen=True):
    name: str
    share: float  # of all games, that it won
    low: float  # with `high`, a 95% interval for that share
    high: float
    losses: float  # the mean, in the figures or stands that its game counts


class Forecast(BaseModel, frozen=True):
    games: int
    wins: dict[str, int]
    draws: int
    sides: dict[str, SideForecast]
    turns: int  # the median
    shortest: int
    longest: int
    verdict: str


@dataclass(frozen=True)
class Scenario:
    """A set-up that the computer can play out."""

    setup: Setup
    random_side: str | None = None

    def __post_init__(self) -> None:
        if self.setup.rules is None:
            raise Refused('It names no rule set, so nobody can win. Add a line such as rules = "retreat".')
        sides = side_names(self.setup)
        if self.random_side is not None and self.random_side not in sides:
            raise Refused(f'It has no side "{self.random_side}". {suggestion(self.random_side, sides)}')
        lacking = {
            s.unit for s in starting_state(self.setup).table.stands.values() if s.in_play and not s.place
        }
        if unplaced := [unit.name or unit.id for unit in self.setup.units if unit.id in lacking]:
            raise Refused(
                f"The computer needs every unit deployed, and these have stands with no place: {listed(unplaced)}. "
                "Deploy them on the page, or give each stand an `at` in the set-up file."
            )

    def play(self, seed: int) -> Outcome:
        rules = rules_of(self.setup.rules)
        others = {self.random_side: partial(RandomPlayer, rules, seed=seed)} if self.random_side else {}
        return outcome(rules, starting_state(self.setup), others, seed)

    def outcomes(self, games: int, seed: int) -> Generator[Outcome, None, None]:
        """As each game ends. The same seed gives the same games, however many cores play them."""
        seeds = [seed * 1_000_000 + number for number in range(games)]
        workers = min(os.cpu_count() or 1, games)
        # Ctrl-C is for this process, which then ends the others.
        with multiprocessing.get_context("spawn").Pool(
            workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)
        ) as pool:
            yield from pool.imap_unordered(self.play, seeds)

    def forecast(self, outcomes: Sequence[Outcome]) -> Forecast:
        games, won = len(outcomes), Counter(each.winner for each in outcomes)
        sides = {}
        for side, name in side_names(self.setup).items():
            low, high = interval(won[side], games)
            losses = fmean(each.losses.get(side, 0) for each in outcomes)
            sides[side] = SideForecast(name=name, share=won[side] / games, low=low, high=high, losses=losses)
        turns = sorted(each.turns for each in outcomes)
        return Forecast(
            games=games,
            wins={side: won[side] for side in sides},
            draws=won[None],
            sides=sides,
            turns=median_low(turns),
            shortest=turns[0],
            longest=turns[-1],
            verdict=_verdict({each.name: won[side] for side, each in sides.items()}, games),
        )


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's, which holds for few games and for shares near 0 or 1."""
    middle = (wins + SURE**2 / 2) / (games + SURE**2)
    half = SURE / (games + SURE**2) * math.sqrt(wins * (games - wins) / games + SURE**2 / 4)
    return max(middle - half, 0.0), min(middle + half, 1.0)


def _verdict(wins: dict[str, int], games: int) -> str:
    """By the two sides that won most, in the games that either won."""
    (leader, most), (_, next_most), *_ = [*Counter(wins).most_common(), ("", 0)]
    if 3 * sum(wins.values()) < games and games >= 10:
        return "It is mostly drawn."
    low, high = interval(most, most + next_most) if most else (0.0, 1.0)
    if low > 0.5:
        return f"It {'strongly ' if low > 0.7 else ''}favours the {leader} side."
    return "It looks fair." if high < 0.75 else "These games are too few to tell whether it is fair."
