"""Sight between footprints: one clear line is enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import shapely
from shapely.geometry.base import BaseGeometry

from rules.caching import game_cache
from rules.table.accuracy import range_error
from rules.table.best_line import best_line
from rules.table.obstacles import HAIR, TRACED, Obstacle, Outline, Scenery, SightRules, stand_obstacles
from rules.table.openings import DIRECT, Cell, Line, Openings
from rules.table.pieces import Point, Stand
from rules.table.ranges import tape
from rules.table.table import Table


@dataclass(frozen=True)
class Sight:
    clear: bool
    woods: float | None = None  # on `line`
    line: tuple[Point, Point] | None = None  # one that nothing but woods or fog blocks
    fogged: bool = False


def sight(
    table: Table,
    a: Stand,
    b: Stand,
    rules: SightRules,
    *,
    start: BaseGeometry | None = None,
    end: BaseGeometry | None = None,
    least: bool = False,
    past: tuple[Stand, ...] = (),
) -> Sight:
    """Sight from one stand to another. `start` or `end` narrows a footprint to a point or convex part of it.

    The line is the shortest that will do, unless the one with the `least` woods is wanted. `past` are stands of
    the first one's own unit that are in its way.
    """
    lean, ruled = table.lean, table.ruling("sight", a.unit, b.unit) if table.rulings else None
    if ruled:
        lean = 1 if ruled.yes else 0
    if (ruled and ruled.yes is False) or any(part is not None and part.is_empty for part in (start, end)):
        return Sight(False)
    return Look.on(table, a, b, rules, lean, start, end, past).sight(least)


def in_sight(table: Table, a: Stand, b: Stand, rules: SightRules, end: BaseGeometry | None = None) -> bool:
    """Whether `sight` is clear, which is quicker to tell than along which line."""
    if table.rulings:
        return sight(table, a, b, rules, end=end).clear

    def clear(lean: int) -> bool:
        return Look.on(table, a, b, rules, lean, None, end).clear

    # Most pairs are far from any doubt, and then one look answers for every lean.
    return clear(1) and (table.lean == 1 or clear(-1) or (table.lean == 0 and clear(0)))


def screened(table: Table, these: Sequence[Stand], those: Sequence[Stand], rules: SightRules) -> bool:
    """True only if every line between two groups is blocked, however the table leans. False proves nothing."""
    key = (screened, *these, *those, rules)
    if key not in table.memo:
        ends = _hull(tuple(these)), _hull(tuple(those))
        openings = Openings(*ends, _widened(_solid(table, these, those, rules, 1, ends), these, those, 1))
        table.memo[key] = not (openings.touching or any(openings.opened(openings.cells())))
    found: bool = table.memo[key]
    return found


def best_sight(table: Table, these: Sequence[Stand], those: Sequence[Stand], rules: SightRules) -> Sight:
    """The line with least woods from any of these stands to any of those."""
    best = Sight(False)
    pairs = ((a, b) for a in these for b in those)
    for a, b in sorted(pairs, key=lambda pair: math.dist(pair[0].at.point, pair[1].at.point)):
        found = sight(table, a, b, rules, least=True)
        if found.woods is not None:
            clear = best.clear or found.clear
            best = replace(found if best.woods is None or found.woods < best.woods else best, clear=clear)
        if best.clear and best.woods == 0:
            break
    return best


def woods_along(table: Table, line: Sequence[Point], rules: SightRules) -> float:
    """The inches of woods on one line, counting overlapping woods once."""
    return shapely.LineString(line).intersection(table.ground(*rules.woods)).length


class Look:
    """Sight between two ends, with every error taken `lean` times in its favour."""

    def __init__(
        self,
        table: Table,
        a: Stand,
        b: Stand,
        rules: SightRules,
        lean: float,
        start: BaseGeometry | None = None,
        end: BaseGeometry | None = None,
        past: tuple[Stand, ...] = (),
    ) -> None:
        self._table, self._a, self._b, self._rules, self._lean = table, a, b, rules, lean
        self._ends = (
            _hull((a,)) if start is None else Outline(start),
            _hull((b,)) if end is None else Outline(end),
        )
        self.solid = _solid(table, [a], [b], rules, lean, self._ends) + (
            stand_obstacles(past) if past else []
        )
        self.openings = Openings(*self._ends, _widened(self.solid, [a], [b], lean))
        self._shorter = lean and lean * range_error(a, b)
        self._sights: dict[bool, Sight] = {}

    @staticmethod
    def on(
        table: Table,
        a: Stand,
        b: Stand,
        rules: SightRules,
        lean: int,
        start: BaseGeometry | None,
        end: BaseGeometry | None,
        past: tuple[Stand, ...] = (),
    ) -> "Look":
        end = None if end is b.footprint else end
        key = (Look, a, b, rules, lean, start, end, past)
        if key not in table.memo:
            table.memo[key] = Look(table, a, b, rules, lean, start, end, past)
        look: Look = table.memo[key]
        return look

    @cached_property
    def clear(self) -> bool:
        if self._rules.whole_line or self._rules.fog is not None:
            return self.sight(least=False).clear
        openings, enough = self.openings, self._rules.woods_limit + self._shorter
        if openings.touching:
            return True
        cells = []
        for cell, line in openings.opened(openings.cells()):
            if self._woods_on(line) <= enough:
                return True
            cells.append(cell)
        return bool(cells) and self._seen(best_line(openings, cells, self._woods, enough)).clear

    def sight(self, least: bool) -> Sight:
        if least not in self._sights:
            self._sights[least] = self._sight(least)
        return self._sights[least]

    def _sight(self, least: bool) -> Sight:
        rules = self._rules
        enough = 0.0 if least or rules.whole_line else max(rules.woods_limit + self._shorter, 0.0)
        found = self._seen(self._best(enough))
        if found.woods and rules.whole_line:
            line = self._seen(self._best(1e6)).line or ((0, 0), (0, 0))
            found = replace(found, clear=self._leaned(math.dist(*line)) <= rules.woods_limit, line=line)
        if found.clear and rules.fog is not None:
            whole = self._ends[1].shape is self._b.footprint
            distance = (
                math.dist(*tape(self._a, self._b))
                if whole
                else self._a.footprint.distance(self._ends[1].shape)
            )
            fogged = self._leaned(distance) > rules.fog
            found = replace(found, clear=not fogged, fogged=fogged)
        return found

    def _leaned(self, distance: float) -> float:
        shorter = 0.0 if self._table.ruling("range", self._a.unit, self._b.unit) else self._shorter
        return round(self._table.leaning(0).stretch(distance, self._a, self._b) - shorter, 6)

    def _best(self, enough: float) -> tuple[float, Line] | None:
        openings = self.openings
        if openings.touching:
            return 0.0, DIRECT
        if not openings.blocker(DIRECT) and (woods := self._woods_on(DIRECT)) <= enough + 10 * HAIR:
            return woods, DIRECT
        cells: list[Cell] = [cell for cell, _ in openings.opened(openings.cells())]
        return best_line(openings, cells, self._woods, enough + 10 * HAIR) if cells else None

    def _seen(self, found: tuple[float, Line] | None) -> Sight:
        if found is None:
            return Sight(False)
        woods = round(max(found[0] - self._shorter, 0.0), 4) if found[0] > 10 * HAIR else 0.0
        return Sight(woods <= self._rules.woods_limit, woods, self.openings.segment(found[1]))

    @cached_property
    def _woods(self) -> list[Outline]:
        # Rounded, so that many pairs of stands share one grown outline.
        error = round(math.hypot(TRACED, max(self._a.slack, self._b.slack)) * 20) / 20
        return Scenery.of(self._table, self._rules).woods(-self._lean * error, _near(self._ends))

    def _woods_on(self, line: Line) -> float:
        if not self._woods:
            return 0.0
        path = shapely.linestrings(self.openings.segment(line))
        return float(shapely.length(shapely.intersection(path, [wood.shape for wood in self._woods])).sum())


@game_cache(maxsize=8192)
def _hull(stands: tuple[Stand, ...]) -> Outline:
    if len(stands) == 1:
        return Outline(stands[0].footprint)
    return Outline(shapely.convex_hull(shapely.geometrycollections([stand.footprint for stand in stands])))


def _near(ends: tuple[Outline, Outline]) -> tuple[complex, complex, float]:
    """A line, and a distance from it, that hold every line between two ends."""
    (start, one), (end, other) = ends[0].circle, ends[1].circle
    return start, end, max(one, other)


def _solid(
    table: Table,
    these: Sequence[Stand],
    those: Sequence[Stand],
    rules: SightRules,
    lean: float,
    ends: tuple[Outline, Outline],
) -> list[Obstacle]:
    return list(Scenery.of(table, rules).solid(rules, these, those, lean, _near(ends)))


def _widened(
    solid: list[Obstacle], these: Sequence[Stand], those: Sequence[Stand], lean: float
) -> list[tuple[Outline, float]]:
    """An error in the ends moves the line, which is the same as moving every obstacle."""
    ends = max(stand.slack for stand in (*these, *those))
    return [(each.outline, -lean * math.hypot(each.error, ends)) for each in solid]
