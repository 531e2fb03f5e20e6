"""The lines between two convex shapes that nothing solid blocks.

In a frame whose x axis runs from one shape to the other, a line is a point (slope, height), and the lines that
meet both shapes fill a few convex cells. Try a line from a cell: if an obstacle blocks it, so it
does every line that passes between that obstacle's top and its foot, and those are cut out. What is left is open.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.caching import game_cache
from rules.table.obstacles import HAIR, Obstacle, Outline, outlines
from rules.table.pieces import Point

Line = tuple[float, float]  # slope, and height where x is 0
Cell = list[Line]  # the corners of a convex set of lines
Bar = tuple[complex, complex]  # the top and foot of something that blocks
Side = tuple[complex, complex]  # a point on the table and the normal that faces the other end

Points = TypeVar("Points", complex, NDArray[np.complex128])


class Corridor:
    """A frame whose x axis runs from one point to another, and the obstacles near it.

    Every pair of stands of two units can share one, whichever way the table leans.
    """

    def __init__(self, start: complex, end: complex, solid: Sequence[Obstacle]) -> None:
        self.origin, self.turn = (
            start,
            (end - start).conjugate() / abs(end - start) if end != start else 1 + 0j,
        )
        self.solid = [
            ((centre - start) * self.turn, radius, each)
            for each in solid
            for centre, radius in [each.outline.circle]
        ]
        self._corners: dict[Outline, tuple[list[complex], float, float]] = {}

    def local(self, point: Points) -> Points:
        return (point - self.origin) * self.turn

    def on_table(self, point: complex) -> Point:
        point = point * self.turn.conjugate() + self.origin
        return point.real, point.imag

    def corners(self, outline: Outline) -> tuple[list[complex], float, float]:
        """A shape's corners in the frame, and its least and greatest x."""
        if outline not in self._corners:
            origin, turn = self.origin, self.turn
            corners = [(corner - origin) * turn for corner in outline.corners]
            along = [corner.real for corner in corners]
            self._corners[outline] = corners, min(along), max(along)
        return self._corners[outline]


class Openings:
    def __init__(
        self,
        corridor: Corridor,
        a: Outline,
        b: Outline,
        lean: float,
        error: float,
        counts: Callable[[Obstacle], bool],
    ) -> None:
        """Obstacles narrow on either side by `lean` times their error, taken together with the ends' `error`."""
        self.corridor, self.ends = corridor, (a, b)
        self._lean, self._error, self._counts = lean, error, counts
        (self._near, _, self._start), (self._far, self._end, _) = corridor.corners(a), corridor.corners(b)
        self.gap = (
            self._end - self._start
        )  # along the frame, which must part the ends for there to be any cells
        self.met: list[tuple[Obstacle, Bar]] = []  # each that has blocked a line, and by which corners

    def span(self, line: Line) -> tuple[complex, complex]:
        """Where a line leaves one end and where it meets the other."""
        (start, _), (end, _) = self._leaves(line)
        return complex(start, line[1] + line[0] * start), complex(end, line[1] + line[0] * end)

    @cached_property
    def sides(self) -> list[list[tuple[complex, float, Side]]]:
        """For each end, each side's outward normal and offset in the frame. No end reaches into the gap."""
        origin, turn = self.corridor.origin, self.corridor.turn
        back = turn.conjugate()
        inner = (origin + self._start * back, back), (origin + self._end * back, -back)
        return [
            [
                (side[1] * turn, ((side[0] - origin) / side[1]).real + HAIR / 2, side)
                for side in (*end.sides, last)
            ]
            for end, last in zip(self.ends, inner, strict=True)
        ]

    def _leaves(self, line: Line) -> tuple[tuple[float, Side], tuple[float, Side]]:
        """The x and the side at which a line leaves each end, on its way to the other."""
        slope, height = line
        found = []
        for sides, sign in zip(self.sides, (1, -1), strict=True):
            nearest, first = 1e300, sides[-1][2]
            for normal, offset, side in sides:
                rate = sign * (normal.real + normal.imag * slope)
                if rate > 1e-12 and (x := (offset - normal.imag * height) / rate) < nearest:
                    nearest, first = x, side
            found.append((sign * nearest, first))
        return found[0], found[1]

    def cells(self) -> list[Cell]:
        """All lines that meet both ends. Within a cell, the same sides of each end face the other."""
        ends = self._near, self._far
        near, far = ([corner.imag for corner in end] for end in ends)
        least, most = (
            (min(min(far) - max(near), 0) - HAIR) / self.gap,
            (max(max(far) - min(near), 0) + HAIR) / self.gap,
        )
        steps = [q - p for end in ends for p, q in zip(end, end[1:] + end[:1], strict=True)]
        turns = {round(step.imag / step.real, 12) for step in steps if step.real}
        cells = []
        for low, high in itertools.pairwise([least, *sorted(t for t in turns if least < t < most), most]):
            middle = (low + high) / 2
            (top, foot), (far_top, far_foot) = (_extremes(end, middle, HAIR / 4) for end in ends)
            cell = [
                (slope, corner.imag - slope * corner.real)
                for slope, corner in ((low, foot), (high, foot), (high, top), (low, top))
            ]
            if cell := _passing(_passing(cell, far_top, -1), far_foot, 1):
                cells.append(cell)
        return cells

    def blocker(self, line: Line) -> Bar | None:
        """A bar across a line, inside something that blocks it."""
        slope, height = line
        stretch, sides = math.hypot(1, slope), None
        for centre, radius, obstacle in self.corridor.solid:
            growth = HAIR - self._lean * math.hypot(obstacle.error, self._error)
            if abs(height + slope * centre.real - centre.imag) > radius * stretch + growth:
                continue
            corners, least, most = self.corridor.corners(obstacle.outline)
            if not (bar := _across(corners, line, growth)) or not self._counts(obstacle):
                continue
            if (
                least <= self._start or most >= self._end
            ):  # some of it may be behind an end, where it blocks nothing
                sides = sides or self._leaves(line)
                parts = [
                    part
                    for ahead in _beyond(obstacle.outline, sides[0][1])
                    for part in _beyond(ahead, sides[1][1])
                ]
                bars = (_across(self.corridor.corners(part)[0], line, growth) for part in parts)
                bar = next(filter(None, bars), None)
            if bar:
                self.met.append((obstacle, (bar[0] - growth * 1j, bar[1] + growth * 1j)))
                return bar
        return None

    def opened(self, cells: Iterable[Cell]) -> Iterator[tuple[Cell, Line]]:
        """Cuts these cells down until each has an open line in its middle. No open line is lost."""
        waiting = list(cells)
        while waiting:
            cell = waiting.pop()
            slopes, heights = zip(*cell, strict=True)
            line = sum(slopes) / len(cell), sum(heights) / len(cell)
            if bar := self.blocker(line):
                waiting += beside(cell, bar)
            else:
                yield cell, line


def beside(cell: Cell, bar: Bar) -> list[Cell]:
    """The lines of a cell that pass over a bar's top, or under its foot."""
    return [part for part in (_passing(cell, bar[0], 1), _passing(cell, bar[1], -1)) if part]


def _across(corners: list[complex], line: Line, growth: float) -> Bar | None:
    slope, height = line
    top, foot = _extremes(corners, slope, growth)
    # A line along the edge of a cut is open, so the test is a little kinder than the cut.
    across = foot.imag - slope * foot.real + HAIR / 2 < height < top.imag - slope * top.real - HAIR / 2
    return (top, foot) if across else None


def _extremes(corners: list[complex], slope: float, growth: float) -> Bar:
    """The corners that lines of a slope touch from above and from below, moved apart by the growth."""
    heights = [corner.imag - slope * corner.real for corner in corners]
    return corners[heights.index(max(heights))] + growth * 1j, corners[
        heights.index(min(heights))
    ] - growth * 1j


def _passing(cell: Cell, point: complex, side: int) -> Cell:
    """The lines of a cell that pass over a point, or with -1 under it."""
    x, y = point.real, point.imag
    clearances = [side * (height + slope * x - y) for slope, height in cell]
    if not cell or max(clearances) <= 0:
        return []
    kept, last, was = [], cell[-1], clearances[-1]
    for line, clear in zip(cell, clearances, strict=True):
        if (clear > 0) != (was > 0):
            share = was / (was - clear)
            kept.append((last[0] + (line[0] - last[0]) * share, last[1] + (line[1] - last[1]) * share))
        if clear > 0:
            kept.append(line)
        last, was = line, clear
    return kept


@game_cache(maxsize=8192)
def _beyond(outline: Outline, side: Side) -> list[Outline]:
    """The pieces of a shape that lie beyond one side of an end."""
    point, normal = side[0] + side[1] * (HAIR / 2), side[1]
    depths = [((corner - point) / normal).real for corner in outline.corners]
    if min(depths) >= 0:
        return [outline]
    if max(depths) <= 0:
        return []
    centre, radius = outline.circle
    reach = normal * (abs(centre - point) + radius + 1)
    box = [point + reach * step for step in (-1j, 1 - 1j, 1 + 1j, 1j)]
    return outlines(outline.shape.intersection(shapely.Polygon(np.array(box)[:, None].view(float))))
