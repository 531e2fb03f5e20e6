"""What stands in the way of sight, and how far each thing may be from where it is drawn."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.caching import game_cache
from rules.table.accuracy import range_error
from rules.table.ground import height_under
from rules.table.pieces import Point, Stand, Terrain
from rules.table.table import Table

# Obstacles are this much bigger than drawn, so no line slips between two that touch or along an edge.
HAIR = 1e-6
TRACED = 0.1  # inches: a 95% bound on an outline traced by finger or mouse


@dataclass(frozen=True)
class SightRules:
    woods_limit: float = 6.0
    woods: tuple[str, ...] = ("woods",)  # kinds that block beyond the limit
    solid: tuple[str, ...] = ("building", "hill")  # kinds that block unless an end is in or on them
    whole_line: bool = False  # the limit is on the whole length of a line that touches woods
    fog: float | None = None  # nothing is seen beyond this range
    see_through: frozenset[str] = frozenset()  # units that don't block
    hills: tuple[str, ...] = ("hill",)  # solid kinds that are seen over from ground as high at both ends


@dataclass(frozen=True, eq=False)
class Outline:
    """A shape in one piece. Points are x + iy, which turns and measures in one step."""

    shape: BaseGeometry

    @cached_property
    def corners(self) -> list[complex]:
        """Those of its convex hull, clockwise."""
        ring = shapely.get_coordinates(shapely.convex_hull(self.shape)).view(complex)[:, 0].tolist()
        return list(dict.fromkeys(ring))

    @cached_property
    def circle(self) -> tuple[complex, float]:
        """A centre and radius that hold it."""
        centre = sum(self.corners) / len(self.corners)
        return centre, max(abs(corner - centre) for corner in self.corners)

    @cached_property
    def sides(self) -> list[tuple[complex, complex]]:
        """A point on each side of its hull, and the side's outward normal."""
        pairs = zip(self.corners, self.corners[1:] + self.corners[:1], strict=True)
        return [(start, (end - start) * 1j / abs(end - start)) for start, end in pairs if end != start]


@dataclass(frozen=True)
class Obstacle:
    outline: Outline
    error: float
    owner: Terrain | str  # or a unit's id


def outlines(shape: BaseGeometry) -> list[Outline]:
    return [Outline(part) for part in shapely.get_parts(shape) if part.area]


@game_cache(maxsize=4096)
def stand_obstacles(stands: tuple[Stand, ...]) -> list[Obstacle]:
    """One unit's stands. A gap narrower than its error is closed, because those stands most likely touch."""
    seams = [
        shapely.LineString([a.at.point, b.at.point]).buffer(0.01, cap_style="flat")
        for a, b in itertools.combinations(stands, 2)
        if a.footprint.distance(b.footprint) < range_error(a, b) + HAIR
    ]
    whole = stands[0].footprint
    if len(stands) > 1:
        whole = shapely.union_all([stand.footprint for stand in stands] + seams)  # type: ignore[assignment]
    error = max(stand.slack for stand in stands)
    return [Obstacle(outline, error, stands[0].unit) for outline in outlines(whole)]


@game_cache(maxsize=1024)
def _terrain_obstacles(piece: Terrain) -> list[Obstacle]:
    return [Obstacle(outline, TRACED, piece) for outline in outlines(piece.shape)]


@game_cache(maxsize=256)
def _woods(pieces: tuple[Terrain, ...], growth: float) -> list[Outline]:
    whole = shapely.union_all([piece.shape for piece in pieces])
    return outlines(whole.buffer(growth + HAIR, join_style="mitre", mitre_limit=5 if growth else 100))


@game_cache(maxsize=4096)
def _depth(piece: Terrain, point: Point) -> float:
    """How far inside a piece a point is, or less than 0 for how far outside."""
    spot = shapely.Point(point)
    distance = float(piece.shape.boundary.distance(spot))
    return distance if spot.intersects(piece.shape) else -distance


class Scenery:
    """A table's units and terrain, indexed for finding what lies between two ends."""

    def __init__(self, table: Table, solid: tuple[str, ...], woods: tuple[str, ...]) -> None:
        self._table = table
        self._trees = tuple(piece for piece in table.terrain if piece.kind in woods)
        self._solid = [
            each for piece in table.terrain if piece.kind in solid for each in _terrain_obstacles(piece)
        ]
        circles = [each.outline.circle for each in self._solid] + [
            (complex(*stand.at.point), math.hypot(*stand.size) / 2) for stand in table.placed
        ]
        self._centres = np.array([centre for centre, _ in circles], complex)
        self._radii = np.array([radius for _, radius in circles])
        self._units: dict[str, list[Obstacle]] = {}

    @staticmethod
    def of(table: Table, rules: SightRules) -> "Scenery":
        key = (Scenery, rules.solid, rules.woods)
        if key not in table.memo:
            table.memo[key] = Scenery(table, rules.solid, rules.woods)
        scenery: Scenery = table.memo[key]
        return scenery

    def solid(
        self,
        rules: SightRules,
        these: Sequence[Stand],
        those: Sequence[Stand],
        lean: float,
        near: tuple[complex, complex, float],
    ) -> Iterator[Obstacle]:
        """What blocks every line from these stands to those, among things within a distance of one line."""
        start, end, width = near
        way = end - start or 1e-9
        along = (self._centres - start) / way
        width += abs(lean) * (TRACED + 2 * self._table.slack) + 0.01
        found = np.abs(along - along.real.clip(0, 1)) * abs(way) < self._radii + width
        done = {*(stand.unit for stand in (*these, *those)), *rules.see_through}
        for index in found.nonzero()[0].tolist():
            if index < len(self._solid):
                if self._hides(self._solid[index], rules, these, those, lean):
                    yield self._solid[index]
            elif (unit := self._table.placed[index - len(self._solid)].unit) not in done:
                done.add(unit)
                if unit not in self._units:
                    self._units[unit] = stand_obstacles(self._table.of(unit))
                yield from self._units[unit]

    def _hides(
        self,
        obstacle: Obstacle,
        rules: SightRules,
        these: Sequence[Stand],
        those: Sequence[Stand],
        lean: float,
    ) -> bool:
        piece = obstacle.owner
        assert isinstance(piece, Terrain)
        left, near, right, far = piece.bounds
        for stand in (*these, *those):
            doubt = lean * math.hypot(TRACED, stand.at.error)
            x, y, room = stand.at.x, stand.at.y, max(doubt, 0)
            around = left - room <= x <= right + room and near - room <= y <= far + room
            if around and _depth(piece, (x, y)) >= -doubt:
                return False
        # A hill that was given no height could be any height.
        return not (
            piece.height
            and piece.kind in rules.hills
            and all(
                any(height_under(self._table, stand) >= piece.height - HAIR for stand in end)
                for end in (these, those)
            )
        )

    def woods(self, growth: float, near: tuple[complex, complex, float]) -> list[Outline]:
        """The separate woods within a distance of a line, each grown all round."""
        start, end, width = near
        way = end - start or 1e-9
        found = []
        for wood in _woods(self._trees, growth) if self._trees else []:
            centre, radius = wood.circle
            along = (centre - start) / way
            if abs(along - min(max(along.real, 0), 1)) * abs(way) < radius + width:
                found.append(wood)
        return found
