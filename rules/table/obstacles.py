"""What stands in the way of sight, and how far each thing may be from where it is drawn."""

import itertools
import math
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.caching import game_cache
from rules.table.accuracy import range_error
from rules.table.ground import height_under
from rules.table.heights import SHOWING, Heights, below, passes_over
from rules.table.lines import Floats, edges_of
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
    heights: Heights | None = None  # given these, a line may pass over things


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

    @cached_property
    def edges(self) -> Floats:
        return edges_of(self.shape)

    @cached_property
    def just_outside(self) -> "Outline":
        return Outline(self.shape.buffer(HAIR, join_style="mitre", mitre_limit=100))


@dataclass(frozen=True, eq=False)
class Obstacle:
    outline: Outline
    error: float
    owner: Terrain | str  # or a unit's id


def outlines(shape: BaseGeometry) -> list[Outline]:
    return [Outline(part) for part in getattr(shape, "geoms", [shape]) if part.area]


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
    return _grown(shapely.union_all([piece.shape for piece in pieces]), growth)


def _grown(whole: BaseGeometry, growth: float) -> list[Outline]:
    return outlines(whole.buffer(growth + HAIR, join_style="mitre", mitre_limit=5 if growth else 100))


@game_cache(maxsize=4096)
def _depth(piece: Terrain, point: Point) -> float:
    """How far inside a piece a point is, or less than 0 for how far outside."""
    spot = shapely.Point(point)
    distance = float(piece.shape.boundary.distance(spot))
    return distance if spot.intersects(piece.shape) else -distance


def hides(
    table: Table,
    rules: SightRules,
    obstacle: Obstacle,
    these: Sequence[Stand],
    those: Sequence[Stand],
    lean: float,
) -> bool:
    """Whether an obstacle counts between every one of these stands and every one of those."""
    piece = obstacle.owner
    if rules.heights and _overlooked(table, rules.heights, obstacle, these, those, lean):
        return False
    if isinstance(piece, str):
        return True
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
            any(height_under(table, stand) >= piece.height - HAIR for stand in end) for end in (these, those)
        )
    )


def _overlooked(
    table: Table,
    heights: Heights,
    obstacle: Obstacle,
    these: Sequence[Stand],
    those: Sequence[Stand],
    lean: float,
) -> bool:
    """Whether any of these sees any of those over it. With none of those, whether any is above it."""
    top, shape = heights.top(table, obstacle.owner), obstacle.outline.shape
    if not those:
        return any(heights.head(table, a) >= top + SHOWING for a in these)
    return any(
        passes_over(
            table, heights, a, b, shape, top, lean * math.hypot(obstacle.error, max(a.slack, b.slack))
        )
        for a in these
        for b in those
    )


def woods_between(table: Table, rules: SightRules, a: Stand, b: Stand, growth: float) -> list[Outline]:
    """The separate woods, each grown all round. By height, only where the line runs below the treetops."""
    if (heights := rules.heights) is None:
        return Scenery.of(table, rules).woods(growth)
    parts = [
        piece.shape & below(table, heights, a, b, heights.top(table, piece, wooded=True))
        for piece in table.terrain
        if piece.kind in rules.woods
    ]
    return _grown(shapely.union_all(parts), growth)


def _circle(stands: Sequence[Stand]) -> tuple[complex, float]:
    centre = sum(complex(*stand.at.point) for stand in stands) / len(stands)
    return centre, max(
        abs(complex(*stand.at.point) - centre) + math.hypot(*stand.size) / 2 for stand in stands
    )


class Scenery:
    """A table's units and terrain, indexed for finding what lies near a line."""

    def __init__(self, table: Table, solid: tuple[str, ...], woods: tuple[str, ...]) -> None:
        self._trees = tuple(piece for piece in table.terrain if piece.kind in woods)
        self._woods: dict[float, list[Outline]] = {}
        self._solid = [
            each for piece in table.terrain if piece.kind in solid for each in _terrain_obstacles(piece)
        ]
        self._units = list(table.units.items())
        self._made: dict[int, list[Obstacle]] = {number: [each] for number, each in enumerate(self._solid)}
        circles = [each.outline.circle for each in self._solid] + [
            _circle(stands) for _, stands in self._units
        ]
        self._centres = np.array([centre for centre, _ in circles], complex)
        self._radii = np.array([radius for _, radius in circles])

    @staticmethod
    def of(table: Table, rules: SightRules) -> "Scenery":
        key = (Scenery, rules.solid, rules.woods)
        if key not in table.memo:
            table.memo[key] = Scenery(table, rules.solid, rules.woods)
        scenery: Scenery = table.memo[key]
        return scenery

    def solid(self, start: complex, end: complex, width: float, but: Container[str]) -> list[Obstacle]:
        """What may lie within a distance of a line, those most across it first, leaving out some units."""
        way = end - start or 1e-9
        along = (self._centres - start) / way
        aside = np.abs(along - np.minimum(np.maximum(along.real, 0), 1)) * abs(way) - self._radii
        order = aside.argsort()[: np.count_nonzero(aside < width)]
        found = []
        for number in order.tolist():
            if number >= len(self._solid):
                unit, stands = self._units[number - len(self._solid)]
                if unit in but:
                    continue
                if number not in self._made:  # most units never come near a line
                    self._made[number] = stand_obstacles(stands)
            found += self._made[number]
        return found

    def woods(self, growth: float) -> list[Outline]:
        """The separate woods, each grown all round."""
        if growth not in self._woods:
            self._woods[growth] = _woods(self._trees, growth)
        return self._woods[growth]
