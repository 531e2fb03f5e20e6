"""Which trays can see a target within their arcs, and how far away its nearest seen point is."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import shapely
from shapely.geometry.base import BaseGeometry

from rules.boxer.ground import sight_rules
from rules.boxer.state import Game
from rules.caching import game_cache
from rules.table.accuracy import range_error
from rules.table.obstacles import HAIR, SightRules
from rules.table.pieces import Point, Stand
from rules.table.ranges import part_in_arc
from rules.table.sight import UnitSight, sight


@dataclass(frozen=True)
class TraySight:
    tray: Stand
    distance: float  # from its front-edge midpoint
    point: Point
    error: float


def sightings(
    state: Game, trays: Sequence[Stand], targets: Sequence[Stand], reach: float = math.inf
) -> list[TraySight]:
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
) -> TraySight | None:
    table, best = state.table, None
    ranges = {t: table.stretch(_range(tray, t), tray, t) for t in targets}
    for target in sorted(targets, key=ranges.__getitem__):
        if ranges[target] > reach or (best and ranges[target] >= best.distance):
            break
        if (part := _in_arc(state, tray, target)) is None:
            continue
        if UnitSight.of(table, trays, targets, rules).screened:
            return None
        seen = sight(table, tray, target, rules, start=tray.front, end=part, past=_masks(state, tray))
        if seen.clear and seen.line:
            found = _along(state, tray, target, seen.line[1])
            if found.distance <= reach and (best is None or found.distance < best.distance):
                best = found
    return best


def _along(state: Game, tray: Stand, target: Stand, point: Point) -> TraySight:
    distance = state.table.stretch(math.dist(tray.front, point), tray, target)
    return TraySight(tray, distance, point, range_error(tray, target))


def _masks(state: Game, tray: Stand) -> tuple[Stand, ...]:
    """The trays of its own unit that stand ahead of it."""
    return tuple(
        friend
        for friend in state.table.of(tray.unit)
        if tray.at.relative(friend.at.point)[1] > tray.size[1] / 4
        and _in_arc(state, tray, friend) is not None
    )


def _in_arc(state: Game, tray: Stand, target: Stand) -> BaseGeometry | None:
    """The part of a target that is within a tray's arc, as all is of one that touches its front."""
    table, key = state.table, (_in_arc, tray, target, state.table.lean)
    if key not in table.memo:
        touching = _range(tray, target) < 10 * HAIR
        part = target.footprint if touching else part_in_arc(table, tray, target, state.charts.weapons.arc)
        table.memo[key] = None if part.is_empty else part
    found: BaseGeometry | None = table.memo[key]
    return found


def straight_at(state: Game, trays: Sequence[Stand], targets: Sequence[Stand]) -> TraySight:
    """The shortest line from any of these trays, whatever the arc and whatever is in the way."""
    tray, target = min(itertools.product(trays, targets), key=lambda pair: _range(*pair))
    return _along(state, tray, target, _nearest(tray, target))


def faces(state: Game, trays: Sequence[Stand], targets: Sequence[Stand]) -> bool:
    """Whether any part of the targets is within the arc of any tray."""
    return any(_in_arc(state, tray, target) is not None for tray in trays for target in targets)


@game_cache(maxsize=8192)
def _range(tray: Stand, target: Stand) -> float:
    return math.dist(tray.front, _nearest(tray, target))


def _nearest(tray: Stand, target: Stand) -> Point:
    if target.oval:
        x, y = shapely.shortest_line(target.core[0], shapely.Point(tray.front)).coords[0]
        return x, y
    right, ahead = target.at.relative(tray.front)
    half_width, half_depth = target.size[0] / 2, target.size[1] / 2
    if target.round:
        share = min(half_width / max(math.hypot(right, ahead), HAIR), 1)
        return target.at.offset(right * share, ahead * share)
    return target.at.offset(
        min(max(right, -half_width), half_width), min(max(ahead, -half_depth), half_depth)
    )
