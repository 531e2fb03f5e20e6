"""The shortest way between two points around ground that cannot be entered."""

from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.lines import Floats, edges_of
from rules.table.pieces import Point

CLEARANCE = 0.005  # a way passes each corner this far outside it
EDGE = 0.5  # a river traced to this near the table's edge leaves no way round its end
MOST_CORNERS = 150


def route(size: Point, blocked: BaseGeometry, start: Point, end: Point) -> list[Point] | None:
    """The shortest way on a table of this size, or None. A start on blocked ground first leaves it."""
    if start == end or not blocked.intersects(shapely.LineString([start, end])):
        return [start, end]
    if shapely.intersects_xy(blocked, *end):
        return None
    bank, corners, lengths, following = _ways(size, blocked)
    way = [start]
    if shapely.intersects_xy(blocked, *start):
        x, y = shapely.shortest_line(bank, shapely.Point(start)).coords[0]
        way.append((x, y))
        if not blocked.intersects(shapely.LineString([way[-1], end])):
            return [*way, end]
    first, last = (_straight(blocked, np.tile(p, (len(corners), 1)), corners) for p in (way[-1], end))
    totals = first[:, None] + lengths + last[None, :]
    if not np.isfinite(totals).any():
        return None
    at, goal = divmod(int(totals.argmin()), len(corners))
    steps = [at]
    while steps[-1] != goal:
        steps.append(following[steps[-1]][goal])
    return [*way, *((x, y) for x, y in corners[steps].tolist()), end]


def _straight(blocked: BaseGeometry, starts: Floats, ends: Floats) -> Floats:
    """The length of each straight line, which is infinite where it is blocked."""
    lines = shapely.linestrings(np.stack([starts, ends], axis=1))
    return np.where(shapely.intersects(blocked, lines), np.inf, np.linalg.norm(ends - starts, axis=1))


@lru_cache(maxsize=64)
def _ways(size: Point, blocked: BaseGeometry) -> tuple[BaseGeometry, Floats, Floats, list[list[int]]]:
    """The bank, the corners that a way can turn at, and the length and first step from each to each."""
    shapely.prepare(blocked)
    inland = shapely.box(EDGE, EDGE, size[0] - EDGE, size[1] - EDGE)
    margin = CLEARANCE
    while True:  # a very detailed outline is smoothed until the table of ways is small
        outline = blocked.buffer(margin, join_style="mitre").simplify(margin / 2)
        edges = edges_of(outline)
        corners = edges[shapely.intersects_xy(inland, *edges[:, 0].T), 0]
        if len(corners) <= MOST_CORNERS:
            break
        margin *= 2
    count = len(corners)
    lengths = _straight(blocked, np.repeat(corners, count, axis=0), np.tile(corners, (count, 1)))
    lengths, following = lengths.reshape(count, count), np.tile(np.arange(count), (count, 1))
    for via in range(count):
        detour = lengths[:, via, None] + lengths[None, via, :]
        shorter = detour < lengths - 1e-9
        lengths, following = (
            np.where(shorter, detour, lengths),
            np.where(shorter, following[:, via, None], following),
        )
    return outline.boundary, corners, lengths, following.tolist()
