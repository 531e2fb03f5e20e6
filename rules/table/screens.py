"""What may screen one stand from another, as arrays of edges that can be grown by the measuring error."""

import itertools
import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.lines import Floats, rings_of
from rules.table.obstacles import HAIR, SightRules
from rules.table.pieces import Place, Stand, Terrain
from rules.table.ranges import heading
from rules.table.table import Table

SEAM = 0.01  # the thickness of the screen that closes a seam between two stands
_NOTHING = np.empty((3, 0, 2, 2))


@dataclass(frozen=True)
class Screens:
    """Edges as [start, end] with the inside on their left, and the corners that a line can just pass."""

    solid: Floats
    woods: Floats
    corners: Floats


def outline(corners: Floats, slack: float = 0.0) -> Floats:
    """A ring's edges, how their ends move as it grows by an inch, and how they move as it grows by its slack."""
    points = corners @ np.array([1, 1j])
    following = np.arange(1, len(points) + 1) % len(points)
    ways = points[following] - points
    after = -1j * ways / np.abs(ways)
    before = after[following - 2]
    mitres = (before + after) / np.maximum(1 + (before * after.conj()).real, 0.05)
    ends = np.array([points, mitres, mitres * slack])
    stacked: Floats = np.stack([ends, ends[:, following]], axis=2).view(float).reshape(3, -1, 2, 2)
    return stacked


@lru_cache(maxsize=8192)
def stand_outline(stand: Stand) -> Floats:
    return outline(shapely.get_coordinates(stand.footprint)[:-1], stand.slack)


@lru_cache(maxsize=4096)
def _unit_outline(stands: tuple[Stand, ...]) -> Floats:
    """A gap narrower than the error is closed, because those stands most likely touch."""
    parts = [stand_outline(stand) for stand in stands]
    for a, b in itertools.combinations(stands, 2):
        if (slack := a.slack + b.slack) and a.footprint.distance(b.footprint) < slack:
            axis, length = (
                Place(*a.at.point, heading(a.at.point, b.at.point)),
                math.dist(a.at.point, b.at.point),
            )
            corners = [
                axis.offset(*at)
                for at in ((-SEAM, 0), (SEAM, 0), (SEAM, length + SEAM), (-SEAM, length + SEAM))
            ]
            parts.append(outline(np.array(corners)) * np.array([1, 0, 0])[:, None, None, None])
    return np.concatenate(parts, axis=1)


def _shape_outline(shape: BaseGeometry) -> Floats:
    rings = rings_of(shapely.remove_repeated_points(shape, 1e-9))
    return np.concatenate(
        [_NOTHING, *(outline(shapely.get_coordinates(ring)[:-1]) for ring in rings)], axis=1
    )


@lru_cache(maxsize=64)
def _ground(
    terrain: tuple[Terrain, ...], solid: tuple[str, ...], woods: tuple[str, ...]
) -> list[tuple[Terrain | None, Floats, tuple[float, ...]]]:
    """Each solid piece, and each separate wood as None, with its outline and bounds."""
    trees = shapely.get_parts(shapely.union_all([piece.shape for piece in terrain if piece.kind in woods]))
    pieces = [(piece, piece.shape) for piece in terrain if piece.kind in solid] + [
        (None, wood) for wood in trees
    ]
    return [(piece, _shape_outline(shape), shape.bounds) for piece, shape in pieces if not shape.is_empty]


class Scenery:
    """A table's units and terrain, indexed for finding what lies between two stands."""

    def __init__(self, table: Table, solid: tuple[str, ...], woods: tuple[str, ...]) -> None:
        self._table, self._ground = table, _ground(table.terrain, solid, woods)
        boxes = np.array([bounds for *_, bounds in self._ground]).reshape(-1, 2, 2) @ np.array([1, 1j])
        self._centres = np.array([*boxes.mean(axis=1), *(complex(*stand.at.point) for stand in table.placed)])
        radii = [math.hypot(*stand.size) / 2 + 2 * stand.slack for stand in table.placed]
        self._radii = np.array([*np.abs(boxes[:, 1] - boxes[:, 0]) / 2, *radii])
        self._units: dict[str, Floats] = {}

    def between(self, rules: SightRules, a: Stand, b: Stand, lean: int, reach: float = 0.0) -> Screens:
        """All that may lie on a line from `a` to `b`, or within `reach` of one."""
        start, end_slack = complex(*a.at.point), max(a.slack, b.slack)
        way = complex(*b.at.point) - start or 1e-9
        along = (self._centres - start) / way
        width = reach + max(math.hypot(*a.size), math.hypot(*b.size)) / 2 + 5 * end_slack + 0.01
        near = np.abs(along - along.real.clip(0, 1)) * abs(way) < self._radii + width
        solid, woods, done = [_NOTHING], [_NOTHING], {a.unit, b.unit, *rules.see_through}
        for index in near.nonzero()[0].tolist():
            if index < len(self._ground):
                piece, edges, _ = self._ground[index]
                if piece is None:
                    woods.append(edges)
                elif not (piece.holds(a) or piece.holds(b)):
                    solid.append(edges)
            elif (stand := self._table.placed[index - len(self._ground)]).unit not in done:
                done.add(stand.unit)
                solid.append(self._unit(stand.unit))
        blocks, trees = np.concatenate(solid, axis=1), np.concatenate(woods, axis=1)
        # An error in the ends moves the line, which is the same as moving every obstacle.
        grown = blocks[0] + blocks[1] * (HAIR - lean * end_slack) - lean * blocks[2]
        corners = [grown[:, 0] + blocks[1, :, 0] * HAIR, trees[0, :, 0] + trees[1, :, 0] * (2 * HAIR)]
        return Screens(grown, trees[0] + trees[1] * HAIR, np.concatenate(corners))

    def _unit(self, unit: str) -> Floats:
        if unit not in self._units:
            self._units[unit] = _unit_outline(self._table.of(unit))
        return self._units[unit]


def screens(table: Table, rules: SightRules, a: Stand, b: Stand, reach: float = 0.0) -> Screens:
    key = (Scenery, rules.solid, rules.woods)
    if key not in table.memo:
        table.memo[key] = Scenery(table, rules.solid, rules.woods)
    scenery: Scenery = table.memo[key]
    return scenery.between(rules, a, b, table.lean, reach)
