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
from rules.table.obstacles import (
    HAIR,
    TRACED,
    Outline,
    Scenery,
    SightRules,
    hides,
    stand_obstacles,
    woods_between,
)
from rules.table.openings import Corridor, Line, Openings
from rules.table.pieces import Point, Stand
from rules.table.ranges import edge_gap
from rules.table.table import Table

APART = 0.5  # inches. Units nearer than this along the line of their centres are taken a pair of stands at a time.
_SHORTEST: Line = (0.0, 0.0)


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
    start: Point | None = None,
    end: BaseGeometry | None = None,
    least: bool = False,
    past: tuple[Stand, ...] = (),
) -> Sight:
    """Sight from one stand to another. `start` narrows the first to a point, and `end` the other to a convex part.

    The line is the shortest that will do, unless the one with the `least` woods is wanted. `past` are stands of
    the first one's own unit that are in its way.
    """
    lean, ruled = table.lean, table.ruling("sight", a.unit, b.unit) if table.rulings else None
    if ruled:
        lean = 1 if ruled.yes else 0
    if (ruled and ruled.yes is False) or (end is not None and end.is_empty):
        return Sight(False)
    end = None if end is b.footprint else end
    key = (sight, a, b, rules, start, end, past)
    if key not in table.memo:
        table.memo[key] = {}
    looks: dict[int, PairSight] = table.memo[key]
    if 1 in looks and looks[1].sight(least).line is None:
        return Sight(False)  # blocked even with every error in its favour
    if lean not in looks:
        corridor = next((look.openings.corridor for look in looks.values()), None)
        looks[lean] = PairSight(table, a, b, rules, lean, start, end, past, corridor)
    return looks[lean].sight(least)


class UnitSight:
    """Whether stands of one unit see those of another, which is quicker to tell than along which line."""

    def __init__(
        self, table: Table, these: Sequence[Stand], those: Sequence[Stand], rules: SightRules
    ) -> None:
        self._table, self._rules = table.leaning(0), rules
        self._ends = _hull(tuple(these)), _hull(tuple(those))
        self._corridor = _corridor(table, these, those, rules, 1, self._ends)
        self._whole = _openings(table, these, those, rules, 1, self._ends, self._corridor)
        self._looks: dict[tuple[str, str, BaseGeometry | None, int], bool] = {}

    @staticmethod
    def of(table: Table, these: Sequence[Stand], those: Sequence[Stand], rules: SightRules) -> "UnitSight":
        key = (UnitSight, *(stand.id for stand in (*these, *those)), rules)
        if key not in table.memo:
            table.memo[key] = UnitSight(table, these, those, rules)
        found: UnitSight = table.memo[key]
        return found

    @cached_property
    def screened(self) -> bool:
        """True only if every line is blocked, however the table leans. False proves nothing."""
        return self._whole.gap > APART and not any(self._whole.opened(self._whole.cells()))

    def sees(self, a: Stand, b: Stand, lean: int, end: BaseGeometry | None = None) -> bool:
        if self._table.rulings or self._rules.whole_line or self._rules.fog is not None:
            return sight(self._table.leaning(lean), a, b, self._rules, end=end).clear
        end = None if end is b.footprint else end

        def clear(lean: int) -> bool:
            if (key := (a.id, b.id, end, lean)) not in self._looks:
                corridor = self._corridor if self._whole.gap > APART else None
                self._looks[key] = PairSight(
                    self._table, a, b, self._rules, lean, None, end, corridor=corridor
                ).clear
            return self._looks[key]

        # Most pairs are far from any doubt, and then one look answers for every lean.
        return clear(1) and (lean == 1 or clear(-1) or (lean == 0 and clear(0)))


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


class PairSight:
    """Sight between two ends, with every error taken `lean` times in its favour."""

    def __init__(
        self,
        table: Table,
        a: Stand,
        b: Stand,
        rules: SightRules,
        lean: float,
        start: Point | None = None,
        end: BaseGeometry | None = None,
        past: tuple[Stand, ...] = (),
        corridor: Corridor | None = None,
    ) -> None:
        """`sight` needs a corridor along the shortest line, as is made if none is given. Any will serve for `clear`."""
        self._table, self._a, self._b, self._rules, self._lean = table, a, b, rules, lean
        ends = _hull((a,)) if start is None else _spot(start), _hull((b,)) if end is None else _part(end)
        if corridor is None:
            shortest = shapely.get_coordinates(shapely.shortest_line(ends[0].shape, ends[1].shape))
            corridor = _corridor(
                table, [a], [b], rules, lean, ends, shortest.view(complex)[:, 0].tolist(), past
            )
        self.openings = _openings(table, [a], [b], rules, lean, ends, corridor)
        self._touching = self.openings.gap < 10 * HAIR
        self._shorter = lean and lean * range_error(a, b)
        self._sights: dict[bool, Sight] = {}

    @property
    def clear(self) -> bool:
        if self._rules.whole_line or self._rules.fog is not None or self._touching:
            return self.sight(least=False).clear
        openings, enough = self.openings, max(self._rules.woods_limit + self._shorter, 0.0) + 10 * HAIR
        cells = []
        for cell, line in openings.opened(openings.cells()):
            if self._woods_on(line) <= enough:
                return True
            cells.append(cell)
        return bool(cells and best_line(openings, cells, self._woods, enough, enough + 4e-5))

    def sight(self, least: bool) -> Sight:
        if least not in self._sights:
            self._sights[least] = self._sight(least)
        return self._sights[least]

    def _sight(self, least: bool) -> Sight:
        rules, (_, end) = self._rules, self.openings.ends
        enough = 0.0 if least or rules.whole_line else max(rules.woods_limit + self._shorter, 0.0)
        found = self._best(enough)
        if found.woods and rules.whole_line and (line := self._best(1e6).line):
            found = replace(found, clear=self._leaned(math.dist(*line)) <= rules.woods_limit, line=line)
        if found.clear and rules.fog is not None:
            whole = end.shape is self._b.footprint
            distance = edge_gap(self._a, self._b) if whole else self._a.footprint.distance(end.shape)
            fogged = self._leaned(distance) > rules.fog
            found = replace(found, clear=not fogged, fogged=fogged)
        return found

    def _leaned(self, distance: float) -> float:
        shorter = 0.0 if self._table.ruling("range", self._a.unit, self._b.unit) else self._shorter
        return round(self._table.leaning(0).stretch(distance, self._a, self._b) - shorter, 6)

    def _best(self, enough: float) -> Sight:
        openings, on_table = self.openings, self.openings.corridor.on_table
        if self._touching:
            return Sight(True, 0.0, (on_table(0), on_table(0)))
        if not openings.blocker(_SHORTEST) and (depth := self._woods_on(_SHORTEST)) <= enough + 10 * HAIR:
            start, end = 0j, complex(openings.gap)
        else:
            cells = [cell for cell, _ in openings.opened(openings.cells())]
            if not (found := cells and best_line(openings, cells, self._woods, enough + 10 * HAIR)):
                return Sight(False)
            depth, (start, end) = found[0], openings.span(found[1])
        woods = round(max(depth - self._shorter, 0.0), 4) if depth > 10 * HAIR else 0.0
        return Sight(woods <= self._rules.woods_limit, woods, (on_table(start), on_table(end)))

    @cached_property
    def _woods(self) -> list[Outline]:
        # Rounded, so that many pairs of stands share one grown outline.
        error = round(math.hypot(TRACED, max(self._a.slack, self._b.slack)) * 20) / 20
        (start, one), (end, other) = (each.circle for each in self.openings.ends)
        way, width = end - start, max(one, other)
        return [
            wood
            for wood in woods_between(self._table, self._rules, self._a, self._b, -self._lean * error)
            for centre, radius in [wood.circle]
            for along in [(centre - start) / way]
            if abs(along - min(max(along.real, 0), 1)) * abs(way) < radius + width
        ]

    def _woods_on(self, line: Line) -> float:
        if not self._woods:
            return 0.0
        path = shapely.linestrings([self.openings.corridor.on_table(end) for end in self.openings.span(line)])
        return sum(path.intersection(wood.shape).length for wood in self._woods)


@game_cache(maxsize=8192)
def _hull(stands: tuple[Stand, ...]) -> Outline:
    if len(stands) == 1:
        return Outline(stands[0].footprint)
    return Outline(shapely.convex_hull(shapely.geometrycollections([stand.footprint for stand in stands])))


@game_cache(maxsize=1024)
def _spot(point: Point) -> Outline:
    return Outline(shapely.Point(point))


@game_cache(maxsize=1024)
def _part(shape: BaseGeometry) -> Outline:
    return Outline(shape)


def _corridor(
    table: Table,
    these: Sequence[Stand],
    those: Sequence[Stand],
    rules: SightRules,
    lean: float,
    ends: tuple[Outline, Outline],
    axis: Sequence[complex] = (),
    past: tuple[Stand, ...] = (),
) -> Corridor:
    """It runs between the ends' centres, unless given another axis."""
    (start, one), (end, other) = ends[0].circle, ends[1].circle
    width = max(one, other) + max(abs(lean), 1) * (TRACED + 2 * table.slack) + 0.01
    solid = Scenery.of(table, rules).solid(
        start, end, width, {these[0].unit, those[0].unit, *rules.see_through}
    )
    start, end = axis or (start, end)
    return Corridor(start, end, solid + stand_obstacles(past) if past else solid)


def _openings(
    table: Table,
    these: Sequence[Stand],
    those: Sequence[Stand],
    rules: SightRules,
    lean: float,
    ends: tuple[Outline, Outline],
    corridor: Corridor,
) -> Openings:
    """An error in the ends moves the line, which is the same as moving every obstacle."""
    error = max(stand.slack for stand in (*these, *those))
    return Openings(corridor, *ends, lean, error, lambda each: hides(table, rules, each, these, those, lean))
