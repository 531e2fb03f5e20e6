"""The lines between two convex shapes that nothing solid blocks.

The frame has the shortest line between the shapes along its x axis. A line is then a point (slope, height), and
the lines that meet both shapes fill a few convex cells. Try a line from a cell: if an obstacle blocks it, so it
does every line that passes between that obstacle's top and its foot, and those are cut out. What is left is open.
"""

import itertools
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.caching import game_cache
from rules.table.obstacles import HAIR, Outline, outlines
from rules.table.pieces import Point

Line = tuple[float, float]  # slope, and height where x is 0
Cell = list[Line]  # the corners of a convex set of lines
Bar = tuple[complex, complex]  # the top and foot of something that blocks
Side = tuple[complex, complex]  # a point on the table and the normal that faces the other end

Points = TypeVar("Points", complex, NDArray[np.complex128])

DIRECT: Line = (0.0, 0.0)


class Openings:
    def __init__(self, a: Outline, b: Outline, solid: Iterable[tuple[Outline, float]]) -> None:
        """Each solid thing comes with how far to widen it on either side, or to narrow it."""
        self.ends = a, b
        start, end = (
            shapely.get_coordinates(shapely.shortest_line(a.shape, b.shape)).view(complex)[:, 0].tolist()
        )
        self._origin: complex = start
        self.gap: float = abs(end - start)
        self.touching = self.gap < 10 * HAIR
        self._turn: complex = 1 if self.touching else (end - start).conjugate() / self.gap
        near = []
        for outline, growth in [] if self.touching else solid:
            centre, radius = outline.circle
            near.append((self.local(centre), radius + growth + HAIR, outline, growth))
        self._near = sorted(near, key=lambda each: abs(each[0].imag) - each[1])
        self._corners: dict[Outline, tuple[list[complex], bool]] = {}
        self._met: list[tuple[Outline, Bar, float]] = []

    def local(self, point: Points) -> Points:
        return (point - self._origin) * self._turn

    def on_table(self, point: complex) -> Point:
        point = point * self._turn.conjugate() + self._origin
        return point.real, point.imag

    def segment(self, line: Line) -> tuple[Point, Point]:
        """A line on the table, from where it leaves one end to where it meets the other."""
        (start, _), (end, _) = ((0.0, None), (self.gap, None)) if line is DIRECT else self._leaves(line)
        first, last = (self.on_table(complex(x, line[1] + line[0] * x)) for x in (start, end))
        return first, last

    @cached_property
    def sides(self) -> list[list[tuple[complex, float, Side]]]:
        """For each end, each side's outward normal and offset in the frame. No end reaches into the gap."""
        back = self._turn.conjugate()
        inner = (self._origin, back), (self._origin + self.gap * back, -back)
        found: list[list[tuple[complex, float, Side]]] = [[], []]
        for sides, end, last in zip(found, self.ends, inner, strict=True):
            for side in (*end.sides, last):
                normal = side[1] * self._turn
                sides.append((normal, (self.local(side[0]) * normal.conjugate()).real + HAIR / 2, side))
        return found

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
        ends = [[self.local(corner) for corner in end.corners] for end in self.ends]
        near, far = ([corner.imag for corner in end] for end in ends)
        least, most = (min(far) - max(near) - HAIR) / self.gap, (max(far) - min(near) + HAIR) / self.gap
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
        stretch, sides = (1 + slope * slope) ** 0.5, None
        for centre, radius, outline, growth in self._near:
            if abs(height + slope * centre.real - centre.imag) > radius * stretch:
                continue
            bar, in_gap = self._bar(outline, growth, line)
            if bar and not in_gap:  # some of it may be behind an end, where it blocks nothing
                sides = sides or self._leaves(line)
                parts = (
                    part for ahead in _beyond(outline, sides[0][1]) for part in _beyond(ahead, sides[1][1])
                )
                bar = next(filter(None, (self._bar(part, growth, line)[0] for part in parts)), None)
            if bar:
                self._met.append((outline, bar, growth))
                return bar
        return None

    def corners_met(self, outline: Outline) -> list[Point]:
        """The corners of an obstacle by which it has blocked lines so far."""
        return [
            self.on_table(corner)
            for met, (top, foot), growth in self._met
            if met is outline
            for corner in (top - growth * 1j, foot + growth * 1j)
        ]

    def _bar(self, outline: Outline, growth: float, line: Line) -> tuple[Bar | None, bool]:
        if outline not in self._corners:
            corners = [(corner - self._origin) * self._turn for corner in outline.corners]
            along = [corner.real for corner in corners]
            self._corners[outline] = corners, min(along) > 0 and max(along) < self.gap
        corners, in_gap = self._corners[outline]
        slope, height = line
        top, foot = _extremes(corners, slope, growth + HAIR)
        # A line along the edge of a cut is open, so the test is a little kinder than the cut.
        across = foot.imag - slope * foot.real + HAIR / 2 < height < top.imag - slope * top.real - HAIR / 2
        return ((top, foot) if across else None), in_gap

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
    return outlines(shapely.intersection(outline.shape, shapely.polygons([(z.real, z.imag) for z in box])))
