"""One roll of the charts as it stands for a unit: its dice, and what each fall of them leads to.

The odds and the real dice both go through `Step.outcome`, so they cannot disagree.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product

from rules.charts import Chart
from rules.club.roll_charts import HIT, Effect, Modifier, Result, Roll
from rules.club.situation import Situation
from rules.club.words import MARGIN, SUCCESSES
from rules.kit.amounts import Sum, exact
from rules.kit.chains import Pool, Total, gathered
from rules.kit.rolls import chances, noted
from rules.kit.shooting import dice_at
from rules.words import count, number, signed


@dataclass(frozen=True)
class Consequence:
    """An effect that is due. Its amounts are read as `situation` has them."""

    effect: Effect
    situation: Situation
    on_other: bool = False

    def without_hits(self) -> "Consequence":
        """Once a chain has handed them on."""
        return replace(self, effect=self.effect.model_copy(update={"hits": 0}))

    @property
    def victim(self) -> Situation:
        return self.situation.turned() if self.on_other else self.situation

    @property
    def name(self) -> str:
        return self.effect.name if isinstance(self.effect, Result) else ""


def _due(row: Result | None, situation: Situation, *, attack: bool) -> list[Consequence]:
    return [Consequence(row, situation, attack and not row.itself)] if row else []


@dataclass(frozen=True)
class Outcome:
    margin: int
    hits: Sum  # that a chain hands on
    due: Sequence[Consequence] = ()


@dataclass(frozen=True)
class Step:
    """Two steps are equal if their dice and results are, however they came to be so."""

    key: str
    dice: Pool | Total
    rows: tuple[int, ...]  # the results whose words hold
    versus: "Step | None"
    situation: Situation = field(compare=False)
    handed: int = field(compare=False)
    notes: Sequence[str] = field(compare=False)
    charts: Sequence[Chart] = field(compare=False)

    @property
    def roll(self) -> Roll:
        return self.situation.state.charts.all_rolls[self.key]

    @property
    def name(self) -> str:
        return self.roll.name or self.key.replace("-", " ").replace("_", " ")

    @property
    def is_test(self) -> bool:
        """Whether it is passed or failed."""
        return self.roll.need is not None or bool(self.roll.needs)

    @property
    def has_dice(self) -> bool:
        return isinstance(self.dice, Pool) or bool(self.dice.sum.dice)

    def result(self, own: int, other: int, shown: Sequence[int], *, tied: bool = False) -> Result | None:
        """The first line that fits. A tie takes only a line that says so."""
        for row in (self.roll.results[index] for index in self.rows):
            said = row.least is not None or row.most is not None
            if row.takes(own, other) and (row.natural is None or row.natural in shown) and (said or not tied):
                return row
        return None

    def after_pool(self, passes: int, shown: Sequence[int], *, attack: bool) -> Outcome:
        assert isinstance(self.dice, Pool)
        hits = self.dice.handed_on(self.dice.dice(self.handed), passes)
        row, now = self.result(hits, 0, shown), self.situation.counting(**{MARGIN: hits, SUCCESSES: hits})
        return Outcome(hits, Sum(Fraction(hits)), _due(row, now, attack=attack))

    def outcome(self, rolled: int, theirs: int = 0, *, attack: bool) -> Outcome:
        """Of a total. In an `attack` its results befall the other unit, and in a test the roller."""
        assert isinstance(self.dice, Total)
        if self.versus:
            assert isinstance(self.versus.dice, Total)
            own, other = self.dice.score(rolled), self.versus.dice.score(theirs)
            margin = own - other
            due = [*self._won(own, other, rolled), *self.versus._won(other, own, theirs)]
        else:
            margin = self.dice.margin(rolled)
            row = self.result(margin, 0, [rolled])
            due = _due(row, self.situation.counting(**{MARGIN: margin}), attack=attack)
        if self.roll.results:
            given = (each.situation.sum(each.effect.hits) for each in due if self.hands_on(each))
            return Outcome(margin, next(given, Sum()), due)
        return Outcome(margin, Sum(Fraction(self.handed * (margin >= 0) if self.is_test else max(margin, 0))))

    def hands_on(self, due: Consequence) -> bool:
        """Whether it befalls the unit that is attacked."""
        return due.on_other and due.situation.unit is self.situation.unit

    def _won(self, own: int, other: int, rolled: int) -> Iterator[Consequence]:
        if own >= other and (row := self.result(own, other, [rolled], tied=own == other)):
            yield from _due(row, self.situation.counting(**{MARGIN: own - other}), attack=True)

    def outcomes(self, *, attack: bool) -> Iterator[tuple[Outcome, Fraction]]:
        """Each way that a total can fall, with its chance."""
        assert isinstance(self.dice, Total)
        other = self.versus.dice if self.versus else Total(Sum())
        assert isinstance(other, Total)
        for (rolled, p), (theirs, q) in product(self.dice.rolls.items(), other.rolls.items()):
            yield self.outcome(rolled, theirs, attack=attack), p * q

    def chances(self, *, attack: bool) -> str:
        """Such as "Holds 58%, Retires 42%", or nothing where its results have no names."""
        if isinstance(self.dice, Pool):
            return ""
        found = [
            (self._title(outcome, attack=attack), chance) for outcome, chance in self.outcomes(attack=attack)
        ]
        return chances(gathered((title, chance) for title, chance in reversed(found) if title))

    def _title(self, outcome: Outcome, *, attack: bool) -> str:
        if self.versus:
            return "wins" if outcome.margin > 0 else "loses" if outcome.margin else "ties"
        if any(row.name for row in self.roll.results):
            return outcome.due[0].name if outcome.due else ""
        return "passes" if self.is_test and outcome.margin >= 0 else ""

    def __str__(self) -> str:
        return f"{self.alone} against {self.versus}" if self.versus else self.alone

    @property
    def alone(self) -> str:
        """Such as "5 dice at 4+ (cover −1)" or "2d6+1 (steady +1) for 8 or more"."""
        if isinstance(self.dice, Pool):
            return self._pool_words(self.dice, self.dice.dice(self.handed))
        dice = self.dice
        text = str(dice.sum.scaled(Fraction(1), Fraction(0 if dice.under else dice.added)))
        if self.is_test:
            text += f" for {number(dice.goal)} or {'less' if dice.under else 'more'}"
        return noted(text, self.notes)

    @property
    def later(self) -> str:
        """As a later link of a chain, when its number of dice is not yet known."""
        if isinstance(self.dice, Pool):
            return f"no {self.name}" if self.dice.hopeless else f"{self.name} {self._pool_words(self.dice)}"
        return f"{self.name} {self.roll.total if SUCCESSES in str(self.roll.total) else self}"

    def _pool_words(self, pool: Pool, dice: int | None = None) -> str:
        score = f"{pool.need} or less" if pool.under else f"{pool.need}+"
        if dice is not None:
            many = count(dice, "die", "dice") if pool.sides == 6 else f"{dice}d{pool.sides}"
            score = (
                f"{many} at {score}" if pool.under or not dice else dice_at([pool.need] * dice, pool.sides)
            )
        return noted(score, self.notes)


def step(situation: Situation, key: str, handed: int = 1, notes: Sequence[str] = ()) -> Step | None:
    """None where the roll's conditions pass it over."""
    roll = situation.state.charts.all_rolls[key]
    if not situation.holds(roll) or (roll.opposed and not situation.other):
        return None
    versus = _step(situation.turned(), key, handed, (), None) if roll.opposed else None
    return _step(situation, key, handed, notes, versus)


def _step(situation: Situation, key: str, handed: int, notes: Sequence[str], versus: Step | None) -> Step:
    charts = situation.state.charts
    roll, notes = charts.all_rolls[key], list(notes)
    situation = situation if roll.is_pool else situation.counting(**{SUCCESSES: handed})
    applied = situation.modifiers(key, more_helps=not roll.saves)
    added, extra = (
        sum(situation.number(getattr(each, part)) for _, each in applied) for part in ("value", "dice")
    )
    times = math.prod((exact(each.times) for _, each in applied), start=Fraction(1))
    rerolls = {roll.reroll, *(each.reroll for _, each in applied)}
    notes += [said for name, each in applied if (said := _note(situation, name, each))]
    notes += [f"re-roll {roll.reroll}"] if roll.reroll != "none" else []
    need, dice = _need(situation, roll), None
    if roll.is_pool:
        sides = roll.die or charts.game.die
        dice = Pool(
            _bounded(situation, roll, sides, need + added if roll.under else need - added),
            sides,
            roll.under,
            saves=roll.saves,
            top_counts=roll.top_counts,
            every=max(situation.number(roll.every), 1),
            fixed=None if roll.dice is None else situation.number(roll.dice),
            extra=extra,
            times=times,
        )
        notes += [f"{1 if roll.under else sides}s count {roll.top_counts}"] if roll.top_counts > 1 else []
        notes += [f"1 for every {dice.every}"] if dice.every > 1 else []
        dice = dice.rolling_again(rerolls)
    thrown = situation.sum(SUCCESSES if roll.total is None else roll.total)
    rows = tuple(index for index, row in enumerate(roll.results) if situation.holds(row))
    behind: list[Chart] = [charts.rolls] if key != HIT or key in charts.rolls.entries else []
    behind += [charts.modifiers] if applied else []
    total = Total(thrown, need, roll.under, added, times, "failures" in rerolls)
    return Step(key, dice or total, rows, versus, situation, handed, notes, behind)


def _need(situation: Situation, roll: Roll) -> int:
    own, other = (situation.number(each) for each in roll.compare or (0, 0))
    found = (row.need for row in roll.needs if row.takes(own, other) and situation.holds(row))
    return situation.number(next(found, roll.need or 0))


def _bounded(situation: Situation, roll: Roll, sides: int, need: int) -> int:
    """With the game's rules for the worst and the best score. No save is sure of a chance."""
    game = situation.state.charts.game
    from_worst = sides + 1 - need if roll.under else need
    from_worst = max(from_worst, 2 if game.one_always_misses else 1)
    from_worst = min(from_worst, sides) if game.top_score_always_hits and not roll.saves else from_worst
    return sides + 1 - from_worst if roll.under else from_worst


def _note(situation: Situation, name: str, modifier: Modifier) -> str:
    value, dice = situation.number(modifier.value), situation.number(modifier.dice)
    parts = {
        signed(value): value,
        f"{signed(dice)} {'die' if abs(dice) == 1 else 'dice'}": dice,
        f"×{number(modifier.times)}": modifier.times != 1,
        f"re-roll {modifier.reroll}": modifier.reroll != "none",
    }
    return (
        f"{name}{':' * said[0].startswith('re-')} {' '.join(said)}"
        if (said := [part for part, given in parts.items() if given])
        else ""
    )
