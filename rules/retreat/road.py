"""The road as the column's line of march: how far along it things lie, and how far to its right."""

import statistics
from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from rules.caching import game_cache
from rules.retreat.state import FRENCH, Retreat, Troops
from rules.table.course import Course
from rules.table.pieces import Place, Point, middle
from rules.table.ranges import turn_between

BEYOND = 500.0  # inches that the line runs on past each end of the road
NO_ROAD = 4.0  # the width of the line of march on a table with no road


class Road(Course):
    def __init__(self, ground: BaseGeometry, size: Point, march: float) -> None:
        self.ground = ground
        self._centre = Place(size[0] / 2, size[1] / 2, march)
        self._half = size[1 if march % 180 == 0 else 0] / 2
        points, self.width = self._middles()
        self.end = Place(*points[-1], march).offset(0, self.to_go(points[-1]) - 2)
        ends = [Place(*points[0], march).offset(0, -BEYOND), Place(*points[-1], march).offset(0, BEYOND)]
        super().__init__(
            shapely.LineString(shapely.LineString([ends[0], *points, ends[1]]).simplify(0.01).coords)
        )

    def _middles(self) -> tuple[list[Point], float]:
        """The middle of the road at each inch of the table, and its usual width."""
        found: list[tuple[Point, float]] = []
        for step in range(int(2 * self._half) + 1):
            ahead = step - self._half + 0.013  # off the whole inches, where an outline's own edges lie
            across = shapely.LineString([self._centre.offset(side * 2000, ahead) for side in (-1, 1)])
            cuts = [cut for cut in shapely.get_parts(across.intersection(self.ground)) if cut.length]
            if cuts:
                last = shapely.Point(found[-1][0] if found else self._centre.point)
                cut = min(cuts, key=last.distance)
                found.append(((cut.centroid.x, cut.centroid.y), cut.length))
        if not found:
            return [self._centre.point], NO_ROAD
        width = statistics.median(length for _, length in found)
        # A side road or a ragged end makes the cut much wider or narrower, and would pull the line aside.
        return [point for point, length in found if width / 2 <= length <= width * 2], width

    def to_go(self, point: Point) -> float:
        """The distance to the far edge."""
        return self._half - self._centre.relative(point)[1]


_road = game_cache(maxsize=16)(Road)


def road(state: Retreat) -> Road:
    return _road(state.table.ground("road"), state.table.size, state.march)


def direction_of_march(state: Retreat) -> float:
    """The way that the French face, squared to the table's edge that the road leads to."""
    stands = [stand for unit in state.troops() or state.active(FRENCH) for stand in state.stands(unit)]
    facing, ground = middle(stands).facing if stands else 0.0, state.table.ground("road")
    ways = [0.0, 90.0, 180.0, 270.0]
    if not ground.is_empty:
        left, near, right, far = ground.bounds
        along_x, along_y = (right - left) / state.table.size[0], (far - near) / state.table.size[1]
        # At a crossroads or on a diagonal, only the facing can tell.
        if abs(along_x - along_y) > 0.2:
            ways = [90.0, 270.0] if along_x > along_y else [0.0, 180.0]
    return min(ways, key=lambda way: abs(turn_between(facing, way)))


def position(state: Retreat, unit: Troops) -> float:
    """How far along the road a unit is. One that is unseen counts as behind all the rest."""
    stands = state.stands(unit)
    return road(state).position(stands) if stands else -1.0


def lead_first(state: Retreat, units: Sequence[Troops]) -> list[Troops]:
    return sorted(units, key=lambda unit: -round(position(state, unit), 2))
