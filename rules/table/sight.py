"""Sight between footprints: one clear line is enough.

If any line is clear, it can be slid and turned until it touches two corners, so only lines through two
corners are tried. The line with least woods touches at least one, so those are also swept about each.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.lines import Floats, Lines, edges_of
from rules.table.obstacles import HAIR, Obstacle, SightRules, all_edges, grown, obstacles
from rules.table.pieces import Point, Stand
from rules.table.table import Table

SWEEP = 24  # directions tried about each corner, and again about the best of them
BATCH = 4096  # lines tried at once, which bounds the memory that a detailed outline takes


@dataclass(frozen=True)
class Sight:
    clear: bool
    woods: float | None = None  # the least on any line that nothing else blocks
    line: tuple[Point, Point] | None = None  # that line


def sight(
    table: Table,
    a: Stand,
    b: Stand,
    rules: SightRules,
    *,
    start: BaseGeometry | None = None,
    end: BaseGeometry | None = None,
) -> Sight:
    """Sight from one stand to another. `start` or `end` narrows a footprint to a point or convex part of it."""
    first, second = (a.footprint if start is None else start), (b.footprint if end is None else end)
    shortest = shapely.shortest_line(first, second)
    (ax, ay), (bx, by) = shortest.coords
    direct = Sight(True, 0.0, ((ax, ay), (bx, by)))
    if shortest.length < 10 * HAIR:
        return direct
    hull = shapely.geometrycollections([first, second]).convex_hull
    blocks = obstacles(table, rules, (a, b), hull)
    woods = grown(table.ground(*rules.woods), 0.0)
    if not any(obstacle.shape.intersects(shortest) for obstacle in (*blocks, woods)):
        return direct
    best = _Search(first, second, hull, blocks, woods if woods.shape.intersects(hull) else None).best()
    if best is None:
        return Sight(False)
    depth, line = best
    leaned = depth - table.lean * (a.slack + b.slack) if depth > 10 * HAIR else 0.0
    depth = round(max(leaned, 0.0), 4)
    return Sight(depth <= rules.woods_limit, depth, line)


def best_sight(table: Table, these: Sequence[Stand], those: Sequence[Stand], rules: SightRules) -> Sight:
    """The best sight from any of these stands to any of those."""
    best = Sight(False)
    for a, b in sorted(
        ((a, b) for a in these for b in those), key=lambda p: math.dist(p[0].at.point, p[1].at.point)
    ):
        found = sight(table, a, b, rules)
        if found.woods is not None and (best.woods is None or found.woods < best.woods):
            best = found
        if best.woods == 0:
            break
    return best


def woods_along(table: Table, line: Sequence[Point], rules: SightRules) -> float:
    """The inches of woods on one line, counting overlapping woods once."""
    return shapely.LineString(line).intersection(table.ground(*rules.woods)).length


class _Search:
    """The search for the unblocked line with least woods between two convex shapes."""

    def __init__(
        self,
        a: BaseGeometry,
        b: BaseGeometry,
        hull: BaseGeometry,
        blocks: list[Obstacle],
        woods: Obstacle | None,
    ) -> None:
        # The ends are a little bigger than drawn, so that a line through a corner counts as meeting them.
        self.ends = [grown(shape, -HAIR * 0.75) if shape.area else _speck(shape) for shape in (a, b)]
        self.blocks = all_edges(blocks)
        self.woods = woods.edges if woods else None
        corners = [shapely.get_coordinates(a), shapely.get_coordinates(b)]
        reach = hull.buffer(HAIR, join_style="mitre")
        for obstacle in [*blocks, woods] if woods else blocks:
            corners.append(obstacle.corners[shapely.intersects_xy(reach, *obstacle.corners.T)])
            for shape in (a, b):
                if obstacle.shape.intersects(shape):
                    free = shape.difference(obstacle.shape.buffer(HAIR, join_style="mitre"))
                    corners.append(shapely.get_coordinates(free))
        distinct = np.unique(np.concatenate(corners) @ np.array([1, 1j]))
        self.corners = np.column_stack([distinct.real, distinct.imag])

    def best(self) -> tuple[float, tuple[Point, Point]] | None:
        first, second = np.triu_indices(len(self.corners), 1)
        steps = self.corners[second] - self.corners[first]
        found = self._least(self.corners[first], np.arctan2(steps[:, 1], steps[:, 0]))
        if found and found[0] > 10 * HAIR:
            low, high = self._spread()
            angles = np.linspace(low, high, SWEEP)
            swept = self._least(np.repeat(self.corners, SWEEP, axis=0), np.tile(angles, len(self.corners)))
            step = (high - low) / (SWEEP - 1)
            for _, _, pivot, angle in [found, swept] if swept else [found]:
                finer = self._least(
                    np.tile(pivot, (2 * SWEEP + 1, 1)), angle + np.linspace(-step, step, 2 * SWEEP + 1)
                )
                if finer and finer[0] < found[0]:
                    found = finer
        return found[:2] if found else None

    def _spread(self) -> tuple[float, float]:
        """The range of directions of lines that meet both ends."""
        a, b = (end.edges[:, 0] @ np.array([1, 1j]) for end in self.ends)
        axis = b.mean() - a.mean()
        turns = np.angle((b[None, :] - a[:, None]) / axis) + np.angle(axis)
        return float(turns.min()), float(turns.max())

    def _least(
        self, pivots: Floats, angles: Floats
    ) -> tuple[float, tuple[Point, Point], Floats, float] | None:
        """Of the lines through these pivots, the best: its woods, ends, pivot and angle."""
        tried = (
            self._batch(pivots[i : i + BATCH], angles[i : i + BATCH]) for i in range(0, len(angles), BATCH)
        )
        return min(filter(None, tried), key=lambda found: found[0], default=None)

    def _batch(
        self, pivots: Floats, angles: Floats
    ) -> tuple[float, tuple[Point, Point], Floats, float] | None:
        lines = Lines(pivots, np.column_stack([np.cos(angles), np.sin(angles)]))
        (in_a, out_a), (in_b, out_b) = (lines.through(end.edges) for end in self.ends)
        meets = np.isfinite(in_a) & np.isfinite(in_b)
        lines, angles = lines[meets], angles[meets]
        start, end = np.minimum(out_a, out_b)[meets], np.maximum(in_a, in_b)[meets]
        free = np.flatnonzero(lines.inside(self.blocks, start, end) < HAIR / 100)
        if not len(free):
            return None
        depths = np.zeros(len(start)) if self.woods is None else lines.inside(self.woods, start, end)
        # Among equals take the shortest, which is the one that a player would lay a tape along.
        best = free[np.lexsort(((end - start)[free], depths[free].round(5)))[0]]
        along = (start[best], end[best]) if out_a[meets][best] <= start[best] else (end[best], start[best])
        (ax, ay), (bx, by) = ((lines.origins[best] + lines.directions[best] * t).tolist() for t in along)
        return float(depths[best]), ((ax, ay), (bx, by)), lines.origins[best], float(angles[best])


def _speck(shape: BaseGeometry) -> Obstacle:
    """A point or line given just enough body for lines to enter and leave it."""
    body = shape.buffer(HAIR / 4, quad_segs=1)
    return Obstacle(body, edges_of(body), shapely.get_coordinates(shape))
