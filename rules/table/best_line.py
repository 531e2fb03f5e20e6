"""Of the open lines between two shapes, the one with least woods, and the shortest of those that will do.

The best line touches a corner: of an end, an obstacle or a wood. In a cell of lines, those that touch one corner
form a straight run, so each run is tried wherever it meets another, and then more and more finely.
"""

import heapq
import itertools
import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.lines import Floats, edges_of
from rules.table.obstacles import HAIR, Outline
from rules.table.openings import Cell, Line, Openings, beside

STEPS = np.linspace(0, 1, 13)  # along a run, and again about the best step
ROUNDS = 3
MOST_CORNERS = 48  # of woods. A finer tracing than this has corners that differ by next to nothing.


def best_line(
    openings: Openings, cells: Sequence[Cell], woods: Sequence[Outline], enough: float
) -> tuple[float, Line] | None:
    """A line and its inches of woods. Up to `enough` woods is as good as none."""
    ranking, order = _Ranking(openings, woods, enough), itertools.count()
    queue: list[tuple[float, int, float, Line, Cell]] = []
    while True:
        for cell, (rank, depth, line) in zip(cells, ranking.best_in(cells), strict=True):
            heapq.heappush(queue, (rank, next(order), depth, line, cell))
        if not queue:
            return None
        _, _, depth, line, cell = heapq.heappop(queue)
        if not (bar := openings.blocker(line)):
            return depth, line
        cells = [part for part, _ in openings.opened(beside(cell, bar))]


class _Ranking:
    def __init__(self, openings: Openings, woods: Sequence[Outline], enough: float) -> None:
        self._enough = enough
        self._sides = [
            np.array([(n.real, n.imag, offset) for n, offset, _ in end]).T for end in openings.sides
        ]
        self._edges, self._corners = np.empty((0, 2), complex), np.empty(0, complex)
        if woods:
            ends = shapely.GeometryCollection([end.shape for end in openings.ends])
            around = ends.convex_hull.buffer(0.01, join_style="bevel")
            trees = shapely.union_all([wood.shape.intersection(around) for wood in woods])
            # Corners stand just outside the woods, and count too where a wood's edge crosses an end's.
            outer: BaseGeometry = trees.buffer(2 * HAIR, join_style="mitre", mitre_limit=100)
            for end in openings.ends:
                outer = outer.difference(end.shape)
            corners = np.unique(shapely.get_coordinates(outer).view(complex))
            square = [corner for end in openings.ends if len(end.corners) < 8 for corner in end.corners]
            step = math.ceil(len(corners) / MOST_CORNERS) or 1
            self._corners = openings.local(np.union1d(corners[::step], square))
            self._edges = openings.local(edges_of(trees).view(complex)[..., 0])

    def best_in(self, cells: Sequence[Cell]) -> list[tuple[float, float, Line]]:
        """For each cell, its best line's rank and woods, and that line."""
        if not cells:
            return []
        runs = [self._runs(cell) for cell in cells]
        first, last = np.array([run for each in runs for run in each]).transpose(1, 2, 0)[..., None]
        x, y = self._corners.real, self._corners.imag
        before, after = first[1] + first[0] * x - y, last[1] + last[0] * x - y
        meetings = (before / (before - after + 1e-300)).clip(0, 1)
        shares = np.concatenate([meetings, np.broadcast_to(STEPS, (len(meetings), len(STEPS)))], axis=1)
        rows, width = np.arange(len(shares)), 1.0
        for _ in range(ROUNDS):
            slopes, heights = first + (last - first) * shares
            ranks, woods = self._ranks(slopes, heights)
            best = rows, ranks.argmin(axis=1)
            width *= 2 * STEPS[1]
            shares = (shares[best][:, None] + (STEPS - 0.5) * width).clip(0, 1)
        found = zip(*(each[best].tolist() for each in (ranks, woods, slopes, heights)), strict=True)
        winners = [min(itertools.islice(found, len(each))) for each in runs]
        return [(rank, depth, (slope, height)) for rank, depth, slope, height in winners]

    def _runs(self, cell: Cell) -> list[tuple[Line, Line]]:
        """The cell's own edges, and the stretch of it in which lines touch each corner of the woods."""
        edges = list(zip(cell, cell[1:] + cell[:1], strict=True))
        runs = list(edges)
        for corner in self._corners.tolist():
            above = [height + slope * corner.real - corner.imag for slope, height in cell]
            if min(above) < 0 < max(above):
                cuts = [
                    (one[0] + (other[0] - one[0]) * share, one[1] + (other[1] - one[1]) * share)
                    for (one, other), was, now in zip(edges, above, above[1:] + above[:1], strict=True)
                    if (was > 0) != (now > 0)
                    for share in [was / (was - now)]
                ]
                runs.append((cuts[0], cuts[-1]))
        return runs

    def _ranks(self, slopes: Floats, heights: Floats) -> tuple[Floats, Floats]:
        lines = np.stack([np.ones(slopes.size), slopes.ravel(), heights.ravel()])
        ends = []
        for (across, up, offset), sign in zip(self._sides, (1, -1), strict=True):
            rates = sign * (across[:, None] + up[:, None] * lines[1])
            reach = (offset[:, None] - up[:, None] * lines[2]) / np.maximum(rates, 1e-12)
            ends.append(sign * np.where(rates > 1e-12, reach, np.inf).min(axis=0))
        x, y = self._edges.real, self._edges.imag
        before, after = (np.stack([y[:, k], -x[:, k], -np.ones(len(x))], axis=1) @ lines for k in (0, 1))
        signs = (after > 0).view(np.int8) - (before > 0).view(np.int8)  # -1 entering, +1 leaving
        places = x[:, :1] + (x[:, 1:] - x[:, :1]) * (before / (before - after + 1e-300))
        stretch = np.hypot(1, lines[1])
        woods = (np.minimum(np.maximum(places, ends[0]), ends[1]) * signs).sum(axis=0) * stretch
        ranks = np.maximum(woods - self._enough, 0).round(5) * 1e9 + (ends[1] - ends[0]) * stretch
        return ranks.reshape(slopes.shape), woods.reshape(slopes.shape)
