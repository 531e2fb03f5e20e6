"""The nearest point of a target that a tray can see within its arc."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from rules.boxer.ground import sight_rules
from rules.boxer.state import Game
from rules.table.lines import Floats, Lines
from rules.table.obstacles import HAIR, SightRules, all_edges, grown, obstacles
from rules.table.pieces import Place, Point, Stand
from rules.table.ranges import bearing
from rules.table.table import Table

SWEEP = 33  # rays across a target that is partly in woods, and again about the best of them


@dataclass(frozen=True)
class Sighting:
    tray: Stand
    distance: float  # from its front-edge midpoint
    point: Point
    error: float


def sighting(state: Game, tray: Stand, targets: Sequence[Stand], reach: float = math.inf) -> Sighting | None:
    table, rules, best = state.table, sight_rules(state), None
    for least, point, target in sorted((_nearest(tray, target) for target in targets), key=lambda t: t[0]):
        if table.stretch(least, tray, target) > (best.distance if best else reach):
            break
        if seen := _seen(table, rules, tray, target, point, _arc(state, tray, target, least)):
            distance = table.stretch(math.dist(tray.front, seen), tray, target)
            if distance <= reach and (best is None or distance < best.distance):
                best = Sighting(tray, distance, seen, tray.slack + target.slack)
    return best


def straight_at(state: Game, tray: Stand, targets: Sequence[Stand]) -> Sighting:
    """The nearest point of all, whatever the arc and whatever is in the way."""
    least, point, target = min((_nearest(tray, target) for target in targets), key=lambda found: found[0])
    return Sighting(tray, state.table.stretch(least, tray, target), point, tray.slack + target.slack)


def faces(state: Game, tray: Stand, targets: Sequence[Stand]) -> bool:
    """Whether any part of the targets is within a tray's arc."""
    return any(
        _spread(tray, target, _arc(state, tray, target, _nearest(tray, target)[0])) for target in targets
    )


def _arc(state: Game, tray: Stand, target: Stand, distance: float) -> float:
    # At arm's length an error in place would swing the arc wildly, though contact is not in doubt.
    return state.table.widen(state.charts.weapons.arc, max(distance, 1.0), tray, target)


def _nearest(tray: Stand, target: Stand) -> tuple[float, Point, Stand]:
    right, ahead = target.at.relative(tray.front)
    half_width, half_depth = target.size[0] / 2, target.size[1] / 2
    if target.round:
        share = min(half_width / max(math.hypot(right, ahead), HAIR), 1)
        point = target.at.offset(right * share, ahead * share)
    else:
        point = target.at.offset(
            min(max(right, -half_width), half_width), min(max(ahead, -half_depth), half_depth)
        )
    return math.dist(tray.front, point), point, target


def _spread(tray: Stand, target: Stand, arc: float) -> tuple[float, float] | None:
    """The bearings between which a target lies within the arc."""
    muzzle = Place(*tray.front, tray.at.facing)
    centre = bearing(muzzle, target.at.point)
    toward = Place(*muzzle.point, muzzle.facing + centre)
    turns = [
        centre + bearing(toward, corner) for corner in shapely.get_coordinates(target.footprint).tolist()
    ]
    low, high = max(min(turns), -arc), min(max(turns), arc)
    return (low, high) if low <= high else None


def _seen(
    table: Table, rules: SightRules, tray: Stand, target: Stand, nearest: Point, arc: float
) -> Point | None:
    muzzle = Place(*tray.front, tray.at.facing)
    if math.dist(muzzle.point, nearest) < 10 * HAIR:
        return nearest
    if (spread := _spread(tray, target, arc)) is None:
        return None
    view = shapely.multipoints(
        [muzzle.point, *shapely.get_coordinates(target.footprint).tolist()]
    ).convex_hull
    blocks = obstacles(table, rules, (tray, target), view)
    woods = grown(table.ground(*rules.woods), 0.0)
    wooded = woods.shape.intersects(view)
    direct = bearing(muzzle, nearest)
    if not blocks and not wooded and abs(direct) <= arc:
        return nearest
    edges, body = all_edges(blocks), grown(target.footprint, 0.0).edges
    limit = rules.woods_limit + table.lean * (tray.slack + target.slack) + 10 * HAIR

    def best_of(bearings: Floats) -> tuple[float, float] | None:
        bearings = np.clip(bearings, *spread)
        angles, start = np.radians(bearings + muzzle.facing), np.zeros(len(bearings))
        rays = Lines(
            np.tile(muzzle.point, (len(angles), 1)), np.column_stack([np.sin(angles), np.cos(angles)])
        )
        lengths = np.clip(rays.through(body)[0], 0, 1e6)
        clear = (lengths < 1e6) & (rays.inside(edges, start, lengths) < HAIR / 100)
        if wooded:
            clear &= rays.inside(woods.edges, start, lengths) <= limit
        best = int(np.where(clear, lengths, np.inf).argmin())
        return (float(lengths[best]), float(bearings[best])) if clear[best] else None

    # The nearest point in view is the nearest of all, or lies on the edge of the arc or of a shadow.
    corners = [corner for block in [*blocks, *[woods] * wooded] for corner in block.corners.tolist()]
    past = [bearing(muzzle, corner) for corner in corners]
    found = best_of(np.array([direct, *past, *np.linspace(*spread, SWEEP if wooded else 2)]))
    if found and wooded:
        step = (spread[1] - spread[0]) / (SWEEP - 1)
        for width in (step, step * 2 / (SWEEP - 1)):
            found = best_of(found[1] + np.linspace(-width, width, SWEEP)) or found
    return Place(*muzzle.point, muzzle.facing + found[1]).offset(0, found[0]) if found else None
