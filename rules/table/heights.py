"""Sight by height: whether the line from one figure's eyes to another's head passes over something."""

from dataclasses import dataclass
from functools import cached_property

import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.ground import height_at, height_under
from rules.table.pieces import Place, Stand, Terrain
from rules.table.ranges import heading
from rules.table.table import Table

SHOWING = 0.1  # inches by which a line must clear a thing, so that one figure hides another as tall
_ACROSS = (-0.95, -0.5, 0.0, 0.5, 0.95)  # where lines are tried, from one side of a base to the other
_FAR = 1e4


@dataclass(frozen=True)
class Heights:
    """Inches above the ground that each thing stands on."""

    figures: float
    units: frozenset[tuple[str, float]] = frozenset()  # those whose figures differ, by id
    kinds: frozenset[tuple[str, float]] = frozenset()  # of terrain

    @cached_property
    def _units(self) -> dict[str, float]:
        return dict(self.units)

    def head(self, table: Table, stand: Stand) -> float:
        """Above the table. A bare point counts as a figure standing there."""
        if (key := (height_under, stand)) not in table.memo:
            table.memo[key] = height_under(table, stand)
        return float(table.memo[key]) + self._units.get(stand.unit, self.figures)

    def top(self, table: Table, thing: Terrain | str, *, wooded: bool = False) -> float:
        """Above the table, of terrain or a unit. What was given no height could be any height.

        A piece's own `height` is the flat top that troops stand on: the top of a hill, or the floor of a wood.
        """
        if isinstance(thing, str):
            return max(self.head(table, stand) for stand in table.of(thing))
        if thing.tall is None and thing.height and not wooded:
            return thing.height
        tall = dict(self.kinds).get(thing.kind, _FAR) if thing.tall is None else thing.tall
        inside = thing.shape.representative_point()
        return height_at(table, (inside.x, inside.y)) + tall


def below(table: Table, heights: Heights, a: Stand, b: Stand, top: float) -> BaseGeometry:
    """The ground over which the line between two figures is too low to clear something this high."""
    low, high = sorted((a, b), key=lambda stand: heights.head(table, stand))
    start, end, needed = heights.head(table, low), heights.head(table, high), top + SHOWING
    if start >= needed:
        return shapely.Polygon()
    frame = Place(*low.at.point, heading(low.at.point, high.at.point))
    reach = frame.relative(high.at.point)[1] * (needed - start) / (end - start) if end > needed else _FAR
    return shapely.Polygon(
        [frame.offset(*corner) for corner in ((-_FAR, -_FAR), (_FAR, -_FAR), (_FAR, reach), (-_FAR, reach))]
    )


def passes_over(
    table: Table, heights: Heights, a: Stand, b: Stand, shape: BaseGeometry, top: float, doubt: float
) -> bool:
    """Whether a line between two stands clears a shape. `doubt` is the inches by which the shape is taken smaller."""
    above = [heights.head(table, end) >= top + SHOWING for end in (a, b)]
    if all(above) or not any(above):
        return all(above)
    low = below(table, heights, a, b, top).buffer(-doubt, join_style="mitre")
    way = heading(a.at.point, b.at.point)
    lines = shapely.linestrings([[_across(end, way, share) for end in (a, b)] for share in _ACROSS])
    crossings = [part for part in shapely.intersection(lines, shape) if not part.is_empty]
    # A long wall at a slant may be cleared from one end of a base and not from the other.
    return any(not part.intersects(low) for part in crossings or [shape])


def _across(stand: Stand, way: float, share: float) -> tuple[float, float]:
    frame = Place(*stand.at.point, way)
    half = max(frame.relative((x, y))[0] for x, y in stand.footprint.exterior.coords)
    return frame.offset(share * half, 0)
