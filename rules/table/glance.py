"""Whether one stand sees another, for lists of targets. It agrees with `sight`, but seldom needs its search.

A few likely lines often show that there is a clear one, and an unbroken screen shows that there is none.
The answer is remembered for as long as nothing between the two stands moves.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from rules.table.obstacles import SightRules, obstacles
from rules.table.pieces import Point, Stand, Terrain
from rules.table.sight import sight
from rules.table.table import Table

Line = tuple[Point, Point]
MARGIN = 1e-3  # a shortcut is trusted only when it holds by this much


def glance(
    table: Table, a: Stand, b: Stand, rules: SightRules, end: BaseGeometry | None = None
) -> Line | None:
    """A line of sight, or None. `end` narrows the second footprint to a convex part of it."""
    near = table.near(_hull(a, b), 3 * table.slack + 0.05) if table.lean else table.near(_hull(a, b), 0.05)
    between = dict.fromkeys(stand.unit for stand in near)
    stands = tuple(
        stand
        for unit in between
        if rules.own_unit_blocks or unit not in (a.unit, b.unit)
        for stand in table.of(unit)
    )
    return _glance(table.size, table.terrain, stands, table.lean, a, b, rules, end)


@lru_cache(maxsize=8192)
def _hull(a: Stand, b: Stand) -> BaseGeometry:
    return shapely.geometrycollections([a.footprint, b.footprint]).convex_hull


@lru_cache(maxsize=8192)
def _glance(
    size: Point,
    terrain: tuple[Terrain, ...],
    stands: tuple[Stand, ...],
    lean: int,
    a: Stand,
    b: Stand,
    rules: SightRules,
    end: BaseGeometry | None,
) -> Line | None:
    table = Table(size, terrain, {stand.id: stand for stand in (*stands, a, b)}, lean)
    first, second, hull = a.footprint, b.footprint if end is None else end, _hull(a, b)
    shortest = shapely.shortest_line(first, second)
    if shortest.length > MARGIN and second.area:
        blocks = [obstacle.shape for obstacle in obstacles(table, rules, (a, b), hull)]
        woods, limit = table.ground(*rules.woods), rules.woods_limit - abs(lean) * (a.slack + b.slack)
        for free in _likely(shortest, first, second):
            for block in blocks:
                free = free[~shapely.intersects(block, free)]
            for line in free:
                if not woods.intersects(line) or line.intersection(woods).length < limit - MARGIN:
                    (ax, ay), (bx, by) = line.coords
                    return (ax, ay), (bx, by)
        if blocks and _screened(hull, blocks, first, second):
            return None
    found = sight(table, a, b, rules, end=end)
    return found.line if found.clear else None


def _likely(
    shortest: BaseGeometry, first: BaseGeometry, second: BaseGeometry
) -> Iterator[NDArray[np.object_]]:
    """The shortest line, and then those from corners to corners, shortest first."""
    yield np.array([shortest])
    starts, ends = (shapely.get_coordinates(shape)[:-1] for shape in (first, second))
    starts, ends = (corners[:: max(len(corners) // 4, 1)] for corners in (starts, ends))
    pairs = np.stack([np.repeat(starts, len(ends), axis=0), np.tile(ends, (len(starts), 1))], axis=1)
    lines = np.asarray(shapely.linestrings(pairs))
    yield lines[np.argsort(shapely.length(lines))]


def _screened(
    hull: BaseGeometry, blocks: list[BaseGeometry], first: BaseGeometry, second: BaseGeometry
) -> bool:
    """Whether no way at all, straight or not, leads from one to the other between the obstacles."""
    open_ground = shapely.get_parts(hull.difference(shapely.union_all(blocks)))
    return not (
        shapely.dwithin(open_ground, first, MARGIN) & shapely.dwithin(open_ground, second, MARGIN)
    ).any()
