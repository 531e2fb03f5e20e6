"""Which trays can see a target within their arcs, and how far away its nearest seen point is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import shapely
from shapely.geometry.base import BaseGeometry

from rules.boxer.ground import sight_rules
from rules.boxer.state import Game
from rules.table.accuracy import range_error
from rules.table.obstacles import HAIR, SightRules
from rules.table.pieces import Point, Stand
from rules.table.ranges import part_in_arc
from rules.table.sight import screened, sight


@dataclass(frozen=True)
class Sighting:
    tray: Stand
    distance: float  # from its front-edge midpoint
    point: Point
    error: float


def sightings(
    state: Game, trays: Sequence[Stand], targets: Sequence[Stand], reach: float = math.inf
) -> list[Sighting]:
    """One for each tray that sees something within reach."""
    table = state.table
    key = (sightings, *trays, None, *targets, reach, table.lean, table.taped)
    if key not in table.memo:
        rules = replace(sight_rules(state), see_through=frozenset(state.leaders))
        found = (_sighting(state, tray, trays, targets, reach, rules) for tray in trays)
        table.memo[key] = [seen for seen in found if seen]
    return list(table.memo[key])


def _sighting(
    state: Game,
    tray: Stand,
    trays: Sequence[Stand],
    targets: Sequence[Stand],
    reach: float,
    rules: SightRules,
) -> Sighting | None:
    table, best = state.table, None
    ranges = {t: table.stretch(math.dist(tray.front, _nearest(tray, t)), tray, t) for t in targets}
    for target in sorted(targets, key=ranges.__getitem__):
        if ranges[target] > reach or (best and ranges[target] >= best.distance):
            break
        if (part := _in_arc(state, tray, target)).is_empty:
            continue
        if screened(table, trays, targets, rules):
            return None
        seen = sight(
            table, tray, target, rules, start=shapely.Point(tray.front), end=part, past=_masks(state, tray)
        )
        if seen.clear and seen.line:
            found = _along(state, tray, target, seen.line[1])
            if found.distance <= reach and (best is None or found.distance < best.distance):
                best = found
    return best


def _along(state: Game, tray: Stand, target: Stand, point: Point) -> Sighting:
    distance = state.table.stretch(math.dist(tray.front, point), tray, target)
    return Sighting(tray, distance, point, range_error(tray, target))


def _masks(state: Game, tray: Stand) -> tuple[Stand, ...]:
    """The trays of its own unit that stand ahead of it."""
    return tuple(
        friend
        for friend in state.table.of(tray.unit)
        if tray.at.relative(friend.at.point)[1] > tray.size[1] / 4
        and not _in_arc(state, tray, friend).is_empty
    )


def _in_arc(state: Game, tray: Stand, target: Stand) -> BaseGeometry:
    if math.dist(tray.front, _nearest(tray, target)) < 10 * HAIR:
        return target.footprint
    return part_in_arc(state.table, tray, target, state.charts.weapons.arc)


def straight_at(state: Game, trays: Sequence[Stand], targets: Sequence[Stand]) -> Sighting:
    """The shortest line from any of these trays, whatever the arc and whatever is in the way."""
    lines = ((tray, target, _nearest(tray, target)) for tray in trays for target in targets)
    return _along(state, *min(lines, key=lambda line: math.dist(line[0].front, line[2])))


def faces(state: Game, trays: Sequence[Stand], targets: Sequence[Stand]) -> bool:
    """Whether any part of the targets is within the arc of any tray."""
    return any(not _in_arc(state, tray, target).is_empty for tray in trays for target in targets)


def _nearest(tray: Stand, target: Stand) -> Point:
    right, ahead = target.at.relative(tray.front)
    half_width, half_depth = target.size[0] / 2, target.size[1] / 2
    if target.round:
        share = min(half_width / max(math.hypot(right, ahead), HAIR), 1)
        return target.at.offset(right * share, ahead * share)
    return target.at.offset(
        min(max(right, -half_width), half_width), min(max(ahead, -half_depth), half_depth)
    )
