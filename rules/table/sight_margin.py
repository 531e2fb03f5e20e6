"""By how much sight is clear or blocked, and what decides it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import shapely

from rules.table.accuracy import range_error
from rules.table.obstacles import HAIR, TRACED, Scenery, SightRules, hides
from rules.table.pieces import Point, Stand, Terrain
from rules.table.ranges import nearest, tape
from rules.table.sight import PairSight, best_sight
from rules.table.table import Table

PLAIN = 6.0  # errors. A verdict that holds this far is not looked into further.
HALVINGS = 10

Cause = Literal["plain", "corner", "standing", "woods", "range"]


@dataclass(frozen=True)
class SightMargin:
    """`cause` is what decides: nothing in particular, a `corner` that the line just passes or strikes, whether
    an end is `standing` in or on terrain, the depth of `woods`, or the `range` that fog or woods allow."""

    clear: bool
    margin: float  # inches, above 0 when clear. A plain verdict's margin is at least this.
    error: float
    cause: Cause
    line: tuple[Point, Point]  # the best line, or the nearest miss
    corner: Point | None = None
    by: Terrain | str | None = None  # the terrain, or the id of the unit, that the corner belongs to


def sight_margin(
    table: Table, these: Sequence[Stand], those: Sequence[Stand], rules: SightRules
) -> SightMargin:
    """Leans every error further and further against the verdict, until that changes."""
    table = table.leaning(0)
    seen = best_sight(table, these, those, rules)
    sign = 1 if seen.clear else -1

    def clear_pairs(pairs: list[tuple[Stand, Stand]], lean: float) -> list[tuple[Stand, Stand]]:
        return [(a, b) for a, b in pairs if PairSight(table, a, b, rules, lean).clear]

    shut, open_ = (-PLAIN, 0.0) if seen.clear else (0.0, PLAIN)
    pairs = clear_pairs([(a, b) for a in these for b in those], open_)
    if not pairs or clear_pairs(pairs, shut):
        _, a, b = nearest(table, these, those)
        error = math.hypot(TRACED, max(a.slack, b.slack))
        return SightMargin(seen.clear, sign * PLAIN * error, error, "plain", seen.line or tape(a, b))
    for _ in range(HALVINGS):
        lean = (shut + open_) / 2
        if still := clear_pairs(pairs, lean):
            pairs, open_ = still, lean
        else:
            shut = lean

    (a, b), errors = pairs[0], abs(shut + open_) / 2
    passage, fails = (
        PairSight(table, a, b, rules, open_).sight(least=True),
        PairSight(table, a, b, rules, shut),
    )
    line, failure = passage.line or tape(a, b), fails.sight(least=True)
    path, ends = shapely.LineString(line), max(a.slack, b.slack)

    def margin(
        cause: Cause, error: float, corner: Point | None = None, by: Terrain | str | None = None
    ) -> SightMargin:
        return SightMargin(seen.clear, sign * errors * error, error, cause, line, corner, by)

    if range_error(a, b) and (failure.fogged or (rules.whole_line and passage.woods)):
        return margin("range", range_error(a, b))
    for each, _ in fails.openings.met:
        if not hides(table, rules, each, [a], [b], open_):
            corner = _nearest_point(each.outline.shape.boundary, shapely.MultiPoint([a.at.point, b.at.point]))
            return margin("standing", math.hypot(TRACED, ends), corner, each.owner)
    if failure.woods is None or failure.woods > rules.woods_limit + 0.25:
        # The line is pinched where its clearance of something is just what the lean allows.
        pinches = [
            (abs(path.distance(shapely.Point(corner)) - errors * error), error, corner, each.owner)
            for each, bar in fails.openings.met
            for error in [math.hypot(each.error, ends)]
            if error  # what has none stays put however the table leans, so it is not what decides
            for corner in map(fails.openings.corridor.on_table, bar)
        ]
        if pinches:
            off, error, corner, owner = min(pinches, key=lambda pinch: pinch[0])
            if failure.woods is None or off < error:
                return margin("corner", error, corner, owner)
    edge = math.hypot(TRACED, ends)
    depth = abs((seen.woods or 0.0) - rules.woods_limit)
    if seen.woods and depth < 5 * edge * errors:
        return margin("woods", depth / errors)
    # Along the edge of a wood, a hair's breadth sideways is inches of depth.
    corner = _nearest_point(table.ground(*rules.woods).boundary, path.centroid)
    woods = (piece for piece in table.terrain if piece.kind in rules.woods)
    return margin(
        "corner", edge, corner, min(woods, key=lambda piece: piece.shape.distance(shapely.Point(corner)))
    )


def in_the_way(
    table: Table, these: Sequence[Stand], those: Sequence[Stand], rules: SightRules
) -> list[Terrain | str]:
    """The terrain and the ids of the units that block the shortest line, from its start."""
    _, a, b = nearest(table, these, those)
    start, end = tape(a, b)
    path, but = shapely.LineString([start, end]), {a.unit, b.unit, *rules.see_through}
    met = [
        each
        for each in Scenery.of(table, rules).solid(complex(*start), complex(*end), HAIR, but)
        if each.outline.shape.dwithin(path, HAIR) and hides(table, rules, each, [a], [b], 0)
    ]
    met.sort(key=lambda each: each.outline.shape.distance(shapely.Point(start)))
    return [each.owner for each in met]


def _nearest_point(shape: shapely.Geometry, to: shapely.Geometry) -> Point:
    x, y = shapely.shortest_line(shape, to).coords[0]
    return x, y
