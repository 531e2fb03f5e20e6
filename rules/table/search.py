"""The search for the unblocked line with least woods between two convex shapes.

If any line is clear, it can be slid and turned until it touches two corners, so only lines through two
corners are tried. The line with least woods touches at least one, so those are also swept about each.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rules.table.lines import Floats
from rules.table.obstacles import HAIR
from rules.table.pieces import Point
from rules.table.screens import Screens

Points = NDArray[np.complex128]  # x + iy, which turns and measures in one step

SWEEP = 24  # directions tried about each corner, and again about the best of them
MANY = 100  # lines, above which it pays to thin them first
BATCH = 15_000  # lines times edges tried at once, since larger arrays are slow to allocate


@dataclass(frozen=True)
class Found:
    woods: float
    line: tuple[Point, Point]


def least_woods(
    a: tuple[Floats, Floats],
    b: tuple[Floats, Floats],
    between: Screens,
    shortest: tuple[Point, Point],
    enough: float,
) -> Found | None:
    """`a` and `b` are each corners and edges. A line with no more than `enough` woods ends the search."""
    search = _Search(a, b, between, shortest, enough)
    best = search.through_corners()
    if best and best[0] > enough + 10 * HAIR:
        best = search.swept(best)
    if best is None:
        return None
    woods, start, end = best[0], *(point * search.way + search.origin for point in best[1:3])
    return Found(woods, ((start.real, start.imag), (end.real, end.imag)))


_Line = tuple[float, complex, complex, complex, complex]  # its woods, start, end, pivot and direction


@lru_cache(maxsize=64)
def _pairs(count: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    first, second = np.triu_indices(count, 1)
    return first, second


class _Search:
    """Works in a frame where the shortest line runs from 0 along the real axis, so every line runs rightwards."""

    def __init__(
        self,
        a: tuple[Floats, Floats],
        b: tuple[Floats, Floats],
        between: Screens,
        shortest: tuple[Point, Point],
        enough: float,
    ) -> None:
        self.origin, self.enough = complex(*shortest[0]), enough
        way = complex(*shortest[1]) - self.origin
        self.way = way / abs(way)
        corners = self._local(np.concatenate([a[0], b[0], between.corners]))
        ends, others = corners[: len(a[0]) + len(b[0])], corners[len(a[0]) + len(b[0]) :]
        rises = ends[len(a[0]) :, None] - ends[: len(a[0])]
        slopes = rises.imag / rises.real
        self.least, self.most, self.end_count = slopes.min() - HAIR, slopes.max() + HAIR, len(ends)
        # Every line that meets both ends lies among those from corner to corner.
        heights = ends.imag[: len(a[0])] - slopes * ends.real[: len(a[0])]
        self._corridor = slopes.reshape(-1, 1), heights.reshape(-1, 1)
        edges = self._local(np.concatenate([a[1], b[1], between.solid, between.woods]))
        # No line meets an edge that lies wholly to one side.
        kept = self._beyond(edges[:, 0]) * self._beyond(edges[:, 1]) < 1
        self.edges, self.cuts = edges[kept], [0, len(a[1]), len(a[1]) + len(b[1]), 0]
        self.cuts[3] = int(kept[: self.cuts[2] + len(between.solid)].sum())
        near = (self._beyond(others) == 0) & (others.real >= ends.real.min() - HAIR)
        inside = others[near & (others.real <= ends.real.max() + HAIR)]
        self.pivots = np.concatenate([ends, inside, self._overlaps()])
        self._ends = ends[: len(a[0]), None], ends[len(a[0]) :, None]

    def _beyond(self, points: Points) -> NDArray[np.int8]:
        """1 for a point above every line that meets both ends, -1 for one below them all, and otherwise 0."""
        heights = points.imag - points.real * self._corridor[0] - self._corridor[1]
        above, below = heights.min(axis=0) > 10 * HAIR, heights.max(axis=0) < -10 * HAIR
        return np.asarray(above.view(np.int8) - below.view(np.int8), np.int8)

    def _local(self, points: Floats) -> Points:
        local: Points = (points.view(complex)[..., 0] - self.origin) * self.way.conjugate()
        return local

    def _overlaps(self) -> Points:
        """Where a screen's edge crosses an end's, moved just outside the screen."""
        ends, others = self.edges[: self.cuts[2]], self.edges[self.cuts[2] :]
        ways, steps = ends[:, 1:] - ends[:, :1], others[:, 1] - others[:, 0]
        offsets, across = (others[:, 0] - ends[:, :1]).conj(), (ways.conj() * steps).imag + 1e-300
        on_end, on_screen = (offsets * steps).imag / across, (offsets * ways).imag / across
        end, screen = ((abs(on_end - 0.5) <= 0.5) & (abs(on_screen - 0.5) <= 0.5)).nonzero()
        if not len(end):
            return np.empty(0, complex)
        way = ways[end, 0]
        outwards = np.sign(across[end, screen]) * way / abs(way)
        crossings: Points = ends[end, 0] + way * on_end[end, screen] + outwards * (4 * HAIR)
        return crossings

    def through_corners(self) -> _Line | None:
        """The ends' own corners often give a line that will do, and there are far fewer of them."""
        if (
            len(self.pivots) > MANY**0.5 * 2
            and (best := self._through(self.end_count))
            and best[0] <= self.enough
        ):
            return best
        return self._through(len(self.pivots))

    def _through(self, count: int) -> _Line | None:
        first, second = _pairs(count)
        pivots = self.pivots[first]
        steps = self.pivots[second] - pivots
        slopes = steps.imag / (steps.real + 1e-300)
        likely = (slopes >= self.least) & (slopes <= self.most)
        return self._best(np.concatenate([[0], pivots[likely]]), np.concatenate([[0], slopes[likely]]))

    def _aimed(self, pivots: Points, slopes: Floats) -> tuple[Points, Floats]:
        """Drops the lines that plainly miss an end."""
        for end in self._ends:
            above = end.imag - slopes * end.real - (pivots.imag - slopes * pivots.real)
            meets = (above.max(axis=0) > -1e-3) & (above.min(axis=0) < 1e-3)
            pivots, slopes = pivots[meets], slopes[meets]
        return pivots, slopes

    def swept(self, best: _Line) -> _Line:
        angles = np.linspace(np.arctan(self.least), np.arctan(self.most), SWEEP)
        found = self._best(np.repeat(self.pivots, SWEEP), np.tile(np.tan(angles), len(self.pivots)))
        turns = np.linspace(-1, 1, 2 * SWEEP + 1) * (angles[1] - angles[0])
        for *_, pivot, direction in [best, found] if found else [best]:
            finer = self._best(np.full(len(turns), pivot), np.tan(np.angle(direction) + turns))
            if finer and finer[0] < best[0]:
                best = finer
        return best

    def _best(self, pivots: Points, slopes: Floats) -> _Line | None:
        if len(slopes) > MANY:
            pivots, slopes = self._aimed(pivots, slopes)
        if len(slopes) > MANY:
            pivots, slopes = self._unbarred(pivots, slopes)
        size = BATCH // len(self.edges) + 1
        tried = (
            self._batch(pivots[at : at + size], slopes[at : at + size]) for at in range(0, len(slopes), size)
        )
        return min(filter(None, tried), key=self._rank, default=None)

    def _rank(self, line: _Line) -> tuple[float, float]:
        """As within a batch, so that the size of a batch changes nothing."""
        return max(round(line[0], 5), self.enough), abs(line[2] - line[1])

    def _unbarred(self, pivots: Points, slopes: Floats) -> tuple[Points, Floats]:
        """Drops the lines that plainly cross a solid edge, trying a few edges at a time and the tallest first."""
        x, (_, first, second, third) = self.edges.real, self.cuts
        solid = self.edges[second:third]
        between = (solid.real.min(axis=1) > x[:first].max()) & (
            solid.real.max(axis=1) < x[first:second].min()
        )
        solid = solid[between & (solid[:, 0].imag > solid[:, 1].imag)]  # those that face the first end
        solid = solid[np.argsort((solid[:, 1] - solid[:, 0]).imag)]
        for at in range(0, len(solid), 6):
            if len(slopes) < MANY / 3:
                break
            top, foot = solid[at : at + 6].T[:, :, None] - pivots
            clear = ((top.imag - slopes * top.real <= HAIR) | (foot.imag - slopes * foot.real >= -HAIR)).all(
                axis=0
            )
            pivots, slopes = pivots[clear], slopes[clear]
        return pivots, slopes

    def _batch(self, pivots: Points, slopes: Floats) -> _Line | None:
        """Each line is y = height + slope × x, and a place on it is its x."""
        heights = pivots.imag - slopes * pivots.real
        x, y = self.edges.real, self.edges.imag
        lines = np.array([np.ones(len(slopes)), -slopes, -heights]).T
        points = np.array([y, x, np.ones(x.shape)])
        before, after = lines @ points[:, :, 0], lines @ points[:, :, 1]  # how far above the line
        signs = (after > 0).view(np.int8) - (before > 0).view(np.int8)  # -1 entering, +1 leaving
        places = x[:, 0] + (x[:, 1] - x[:, 0]) * (before / (before - after + 1e-300))
        _, first, second, third = self.cuts
        leaves, enters = signs[:, :first] > 0, signs[:, first:second] < 0
        start = np.where(leaves, places[:, :first], np.inf).min(axis=1, keepdims=True)
        end = np.where(enters, places[:, first:second], -np.inf).max(axis=1, keepdims=True)
        meets = (start < end)[:, 0].nonzero()[0]
        start, end = start[meets], end[meets]
        inside = np.minimum(np.maximum(places[meets, second:], start), end) * signs[meets, second:]
        free = (inside[:, : third - second].sum(axis=1) < HAIR / 100).nonzero()[0]
        if not len(free):
            return None
        stretch = np.hypot(1, slopes[meets[free]])
        woods, lengths = (
            inside[free, third - second :].sum(axis=1) * stretch,
            (end - start)[free, 0] * stretch,
        )
        # Among lines that will do take the shortest, which is the one that a player would lay a tape along.
        pick = np.lexsort((lengths, np.maximum(woods.round(5), self.enough)))[0]
        row, line = free[pick], meets[free[pick]]
        near, far = (complex(at[row, 0], heights[line] + slopes[line] * at[row, 0]) for at in (start, end))
        return float(woods[pick]), near, far, pivots[line], complex(1, slopes[line])
