"""Of the open lines between two shapes, the one with least woods, and the shortest of those that will do.

The best line touches a corner: of an end, an obstacle or a wood. In a cell of lines, those that touch one corner
form a straight run, so each run is tried wherever it meets another, and then more and more finely.
"""

import heapq
import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rules.table.lines import Floats
from rules.table.obstacles import Outline
from rules.table.openings import Cell, Line, Openings, beside

STEPS = np.linspace(0, 1, 13)  # along a run, and again about the best step
ROUNDS = 3
FAR_OVER = 0.25  # inches of woods, more than finer steps could save
MOST_CORNERS = 48  # of woods. A finer tracing than this has corners that differ by next to nothing.


def best_line(
    openings: Openings, cells: Sequence[Cell], woods: Sequence[Outline], enough: float, most: float = math.inf
) -> tuple[float, Line] | None:
    """A line and its inches of woods. Up to `enough` woods is as good as none, and over `most` as bad as a wall."""
    ranking, order = _Ranking(openings, woods, enough, most), itertools.count()
    queue: list[tuple[float, int, float, Line, Cell]] = []
    while True:
        for cell, (rank, depth, line) in zip(cells, ranking.best_in(cells), strict=True):
            heapq.heappush(queue, (rank, next(order), depth, line, cell))
        if not queue or queue[0][2] > most:
            return None
        _, _, depth, line, cell = heapq.heappop(queue)
        if not (bar := openings.blocker(line)):
            return depth, line
        cells = [part for part, _ in openings.opened(beside(cell, bar))]


class _Ranking:
    def __init__(self, openings: Openings, woods: Sequence[Outline], enough: float, most: float) -> None:
        self._enough, self._most = enough, most
        self._sides = [
            np.array([(n.real, n.imag, offset) for n, offset, _ in end]).T for end in openings.sides
        ]
        self._edges = _edges(openings, woods)
        self._corners = _corners(openings, woods) if woods else np.empty(0, complex)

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
            if woods.min() > self._most + FAR_OVER:
                break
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


def _edges(openings: Openings, outlines: Sequence[Outline]) -> NDArray[np.complex128]:
    edges = np.concatenate([np.empty((0, 2, 2)), *(outline.edges for outline in outlines)])
    return openings.corridor.local(edges.view(complex)[..., 0])


def _corners(openings: Openings, woods: Sequence[Outline]) -> NDArray[np.complex128]:
    """Where the depth of woods stops changing smoothly: at their corners, at the ends', and where the two cross."""
    trees = _edges(openings, [wood.just_outside for wood in woods])
    ends = [np.array(openings.corridor.corners(end)[0]) for end in openings.ends]
    starts = np.concatenate(ends)
    ways = (np.concatenate([np.roll(end, -1) for end in ends]) - starts)[:, None]
    steps, offsets = trees[:, 1] - trees[:, 0], (trees[:, 0] - starts[:, None]).conj()
    across = (ways.conj() * steps).imag + 1e-200
    on_end, on_wood = (offsets * steps).imag / across, (offsets * ways).imag / across
    crossings = (starts[:, None] + ways * on_end)[(abs(on_end - 0.5) <= 0.5) & (abs(on_wood - 0.5) <= 0.5)]
    own = trees[:, 0]
    own = own[abs(own.imag) <= abs(starts.imag).max() + 0.01]
    own = own[(own.real >= starts.real.min() - 0.01) & (own.real <= starts.real.max() + 0.01)]
    # Only the near half of a round end, with its many corners, can bear on it.
    facing = [
        end[sign * (end.real - end.real.mean()) >= 0] if len(end) > 8 else end
        for end, sign in zip(ends, (1, -1), strict=True)
    ]
    return np.concatenate([own[:: math.ceil(len(own) / MOST_CORNERS) or 1], crossings, *facing])
