"""Range, arc and sight turned into dice and odds. What a hit does is each game's own."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Generic, NamedTuple, TypeVar

from rules import marks, odds, spoken
from rules.ask import Ask
from rules.charts import Chart, club_titles, house_titles
from rules.kit.close_calls import may_change
from rules.kit.rolls import Modifiers, noted
from rules.marks import Mark
from rules.offers import UNSEEN, Limit, Shot
from rules.table.fire_line import FireLine, far_apart, field_of_fire, line_of_fire
from rules.table.obstacles import SightRules
from rules.table.pieces import Stand
from rules.table.ranges import nearest
from rules.table.table import Table
from rules.words import NamedUnit, capital, count, inches

U = TypeVar("U", bound=NamedUnit)


def unseen_shot(
    table: Table, firer: NamedUnit, target: NamedUnit, weapon: str, barred: Sequence[str] = ()
) -> Shot | None:
    """The shot between two units if either has not been seen. It is neither legal nor out of range."""
    if unseen := [UNSEEN.format(unit.name) for unit in (firer, target) if not table.of(unit.id)]:
        return Shot(firer=firer.id, target=target.id, weapon=weapon, legal=None, reasons=[*unseen, *barred])
    return None


def dice_at(needs: Iterable[int], sides: int = 6, die: tuple[str, str] = ("die", "dice")) -> str:
    """Such as "9 dice at 4+, 3 dice at 5+", or "4d10 at 7+"."""
    return ", ".join(
        f"{count(number, *die) if sides == 6 else f'{number}d{sides}'} at {need}+"
        for need, number in sorted(Counter(needs).items())
    )


def hits_scored(hits: int) -> str:
    """A shot's result as it is spoken, such as "Three hits." """
    return f"{capital(spoken.count(hits, 'hit'))}."


def range_mark(table: Table, stands: Sequence[Stand], reach: float, arc: float, text: str) -> Mark:
    """The ground in range of any of these stands. `arc` is the whole angle."""
    return marks.area("range", field_of_fire(table, stands, reach, arc), text)


@dataclass(frozen=True)
class RangeBand:
    to: float  # inches, included
    need: int
    name: str = ""


@dataclass(frozen=True)
class Aimed:
    """A shot as one table measures it."""

    line: FireLine | None  # None where either unit is unseen
    reasons: Sequence[str] = ()  # why there is no shot
    need: int = 0
    notes: Sequence[str] = ()  # the band and each modifier
    charts: Sequence[Chart] = ()  # behind the modifiers
    band: str = ""  # such as "short range", where the weapon's bands have names
    rolls: Hashable = (
        None  # in place of `need`, where there is more to roll than one score. It prints as words.
    )

    @property
    def verdict(self) -> Hashable:
        return None if self.reasons else self.rolls or self.need

    @property
    def marks(self) -> list[Mark]:
        return [marks.line("fire", self.line.points)] if self.line else []


class Worth(NamedTuple):
    """A shot's odds in words, with its mean hits and the mean losses that they come to."""

    odds: str
    hits: Fraction
    losses: Fraction


@dataclass(frozen=True)
class Firepower(Generic[U]):
    """One weapon of a unit that fires as one: if any stand can reach the target, all its dice need one score."""

    firer: U
    key: str
    name: str
    bands: Sequence[RangeBand]  # the shortest first
    dice: int
    sight: SightRules
    modifiers: Callable[[Table, U], Modifiers] | None = None  # against a target
    arc: float = 360.0  # the whole angle
    minimum_range: float = 0.0
    sides: int = 6
    top_score_hits: bool = False
    die: tuple[str, str] = ("die", "dice")  # what its dice are called
    notes: Sequence[str] = ()  # said of every shot
    charts: Sequence[Chart] = ()
    rule: str = ""
    # In place of `modifiers`, for a game with its own rolls: the shot along a line, in the band with this index.
    plan: Callable[[Table, U, FireLine | None, int], Aimed] | None = None

    @property
    def reach(self) -> float:
        return self.bands[-1].to

    def aim(self, table: Table, target: U, *, regardless: bool = False) -> Aimed:
        """`regardless` finds the score even for a shot that has no range, arc or sight."""
        own, theirs = table.of(self.firer.id), table.of(target.id)
        line = line_of_fire(table, own, theirs, self.reach, self.arc, self.sight) if own and theirs else None
        reasons = line.reasons(self.reach) if line else []
        # Leaning for the shot shortens ranges, but a minimum range is met by a longer one.
        if self.minimum_range and line and not reasons:
            near = line.distance + 2 * table.lean * line.error < self.minimum_range
            reasons = [f"Too close: it needs {inches(self.minimum_range)} or more."] if near else []
        if reasons and not regardless:
            return Aimed(line, reasons)
        band = next((band for band in self.bands if line and line.distance <= band.to), self.bands[-1])
        if self.plan:
            planned = self.plan(table, target, line, self.bands.index(band))
            return replace(planned, reasons=reasons or planned.reasons)
        added = self.modifiers(table, target) if self.modifiers else Modifiers(self.sides)
        need = max(band.need - added.total, 1)
        need = min(need, self.sides) if self.top_score_hits else need
        named = band.name and f"{band.name} range"
        notes = [*filter(None, [named]), *added.notes, *self.notes]
        if need > self.sides and not reasons:
            reasons = [noted(f"It would need {need} on a d{self.sides}", notes) + "."]
        return Aimed(line, reasons, need, notes, added.charts, named)

    def might_hit(self, table: Table, target: U) -> bool:
        """An unseen unit or a close call counts."""
        apart = far_apart(table.of(self.firer.id), table.of(target.id), self.reach)
        return not apart and not self.aim(table.leaning(1), target).reasons

    def odds(self, aimed: Aimed, dice: int | None = None) -> str:
        needs = [aimed.need] * (self.dice if dice is None else dice)
        return noted(dice_at(needs, self.sides, self.die), aimed.notes)

    def worth(self, aimed: Aimed) -> Worth:
        """Where each hit is a loss."""
        hits = self.dice * odds.chance(aimed.need, self.sides)
        return Worth(self.odds(aimed), hits, hits)

    def shot(
        self,
        table: Table,
        target: U,
        barred: Sequence[str] = (),
        worth: Callable[[Aimed], Worth] | None = None,
    ) -> Shot:
        """`barred` are the game's own reasons against it. `worth` is for where not every hit counts as one."""
        if unseen := unseen_shot(table, self.firer, target, self.key, barred):
            return unseen
        close, found = False, Worth("", Fraction(), Fraction())
        if barred:  # sight is the costly part, and would change nothing
            line = FireLine("range", *nearest(table, table.of(self.firer.id), table.of(target.id)))
            aimed = Aimed(line, [*barred, *(line.reasons(self.reach) if line.distance > self.reach else [])])
        else:
            aimed = self.aim(table, target)
        assert aimed.line
        if not (barred or aimed.line.hopeless):
            leans = (1,) if aimed.reasons else (-1, 1)  # a shot that is ruled out can only get better
            close = may_change(table, partial(self._verdict, target), aimed.verdict, leans)
        if close or not aimed.reasons:
            aimed = self.aim(table, target, regardless=True) if aimed.reasons else aimed
            found = (worth or self.worth)(aimed)
        house, club = _titles([*self.charts, *aimed.charts]) if aimed.charts else self._own_titles
        assert aimed.line
        return Shot(
            firer=self.firer.id,
            target=target.id,
            weapon=self.key,
            legal=not aimed.reasons,
            reasons=list(aimed.reasons),
            close_call=close,
            expected_hits=0 if aimed.reasons else float(found.hits),
            expected_losses=0 if aimed.reasons else float(found.losses),
            distance=aimed.line.distance,
            error=aimed.line.error,
            odds=found.odds,
            house=house,
            club=club,
        )

    def settle(self, ask: Ask, table: Table, target: U, *, allowed: bool, firer: str = "") -> Aimed | None:
        """The shot to roll for, or None if a close call goes against it. One that is `allowed` needs no call."""
        aimed = self.aim(table, target, regardless=True)
        if allowed or not aimed.line:
            return aimed
        ruled = ask.settle(
            f"Can {firer or self.firer.name} hit {target.name}, and on what score?",
            partial(self._verdict, target),
            _verdict_words,
            rule=self.rule,
            distance=aimed.line.distance,
            error=aimed.line.error,
            marks=[marks.line("tape", aimed.line.points)],
            between=(self.firer.id, target.id),
        )
        aimed = self.aim(ruled, target)
        return None if aimed.reasons else aimed

    def limits(self) -> list[Limit]:
        names = [f"{self.name}, {band.name}" if band.name else self.name for band in self.bands]
        return [
            Limit(name=name, inches=band.to, rule=self.rule, kind="fire")
            for name, band in zip(names, self.bands, strict=True)
        ]

    def fields(self, table: Table) -> list[Mark]:
        """The ground that each of its bands covers."""
        stands = table.of(self.firer.id)
        return [
            range_mark(table, stands, limit.inches, self.arc, f"{limit.name} {inches(limit.inches)}")
            for limit in (self.limits() if stands else [])
        ]

    def _verdict(self, target: U, table: Table) -> Hashable:
        return self.aim(table, target).verdict

    @cached_property
    def _own_titles(self) -> tuple[list[str], list[str]]:
        return _titles(self.charts)


def _verdict_words(verdict: Hashable) -> str:
    return (
        f"a shot at {verdict}+" if isinstance(verdict, int) else f"a shot {verdict}" if verdict else "no shot"
    )


def _titles(charts: Sequence[Chart]) -> tuple[list[str], list[str]]:
    return house_titles(charts), club_titles(charts)
