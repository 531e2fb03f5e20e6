"""Paths over road and snow, and the cheapest one where the real path was not seen (R-MOV-1)."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.retreat.move_rates import MoveRate
from rules.table.lines import Floats, Lines, edges_of
from rules.table.obstacles import HAIR
from rules.table.pieces import Point
from rules.table.routes import Network

# Inches between the points at which a route may join or leave the road.
COARSE, FINE, FINEST = 1.25, 0.1, 0.025
MOST_JUNCTIONS = 80
LONGEST = 1.3  # moves
VERGE = 1e-4  # so that a path along the very edge of the road is on it
BERTH = 0.01  # how wide of a wall a route keeps
TRACKLESS = 1e-3  # the off-road pace of a gun, for comparing routes


@dataclass(frozen=True)
class Route:
    path: Sequence[Point]
    road: float
    off_road: float
    blocked: bool = False

    def share(self, pace: MoveRate) -> float:
        """How much of a whole move it takes. For a gun, which may not leave the road, only the length counts."""
        if not pace.road:
            return math.inf if self.length > 0.005 else 0.0
        return self.road / pace.road + self.off_road / (pace.off_road or pace.road)

    def overrun(self, pace: MoveRate) -> float:
        """Inches too far, at the slowest pace that it uses. Negative for inches to spare."""
        if not pace.road:
            return self.length
        return (self.share(pace) - 1) * (
            pace.off_road if self.off_road > 0.005 and pace.off_road else pace.road
        )

    @property
    def length(self) -> float:
        return self.road + self.off_road


@dataclass(frozen=True)
class Going:
    """The ground that one unit moves over."""

    road: BaseGeometry
    walls: Sequence[BaseGeometry]  # what a stand's centre may not cross

    def along(self, path: Sequence[Point]) -> Route:
        length = sum(math.dist(*step) for step in itertools.pairwise(path))
        if length < 1e-9:
            return Route(path, 0.0, 0.0)
        line, road = shapely.LineString(path), _grown(self.road, VERGE)
        if road.covers(line):
            by_road = length
        elif road.intersects(line):  # step by step, because a path that doubles back counts twice
            by_road = sum(
                road.intersection(shapely.LineString(step)).length for step in itertools.pairwise(path)
            )
        else:
            by_road = 0.0
        return Route(path, by_road, max(length - by_road, 0.0), bool(self._walls_at(line, path[0])))

    def best(self, start: Point, end: Point, pace: MoveRate) -> Route:
        """Routes much longer than a whole move are not looked for."""
        straight = self.along([start, end])
        if not pace.road or (not straight.blocked and straight.off_road < 0.005):
            return straight
        cost = straight.road / pace.road + straight.off_road / (pace.off_road or TRACKLESS)
        if not straight.blocked and self.at_least(start, end, pace) >= cost - 1e-6:
            return straight
        # No better route strays from the ellipse that its cost would allow if it were all by road.
        most = max(min(LONGEST if straight.blocked else cost, LONGEST) * pace.fastest, straight.length * 1.1)
        if not straight.blocked:
            route = self._search(start, end, pace, most, [])
            if route and not route.blocked:
                return route
        walls = self._walls_at(shapely.LineString([start, end]).buffer(most / 2, 2), start)
        return self._search(start, end, pace, most, walls) or straight

    def at_least(self, start: Point, end: Point, pace: MoveRate) -> float:
        """A quick bound on the share of a move that any route takes."""
        length = math.dist(start, end)
        if not pace.off_road or pace.off_road >= pace.road:
            return length / pace.fastest if pace.fastest else math.inf
        if self.road.is_empty:
            return length / pace.off_road
        to_road = float(shapely.distance(self.road, shapely.points([start, end])).sum())
        return min(length / pace.off_road, to_road / pace.off_road + max(length - to_road, 0) / pace.road)

    def _search(
        self, start: Point, end: Point, pace: MoveRate, most: float, walls: Sequence[BaseGeometry]
    ) -> Route | None:
        """Roughly first, and then closely about the points at which that route meets the verge."""
        ends, road = np.array([start, end]), _edges(self.road, VERGE)
        blocked = shapely.union_all([_grown(wall, BERTH) for wall in walls])
        corners = np.concatenate([np.empty((0, 2)), *(_edges(wall, BERTH + HAIR)[:, 0] for wall in walls)])

        def share(legs: Lines, lengths: Floats) -> Floats:
            by_road = legs.inside(road, lengths)
            return by_road / pace.road + np.maximum(lengths - by_road, 0) / (pace.off_road or TRACKLESS)

        def thinned(points: Floats) -> Floats:
            near: Floats = points[np.linalg.norm(points[:, None] - ends, axis=2).sum(axis=1) <= most]
            return near[:: 1 + len(near) // MOST_JUNCTIONS]

        def via(*turns: Floats) -> list[Point] | None:
            return Network(np.concatenate(turns), blocked, share).way(start, end)

        path = via(thinned(corners), thinned(_verge(self.road, COARSE)))
        if path is None:
            return None
        for spacing, about in ((FINE, COARSE * 0.8), (FINEST, FINE)):
            fine, turns = _verge(self.road, spacing), np.array(path)[1:-1]
            away = np.linalg.norm(fine[:, None] - (turns if len(turns) else ends), axis=2).min(axis=1)
            path = via(turns, thinned(fine[away <= about])) or path
        return self.along(path)

    def _walls_at(self, shape: BaseGeometry, start: Point) -> list[BaseGeometry]:
        """A stand may always get out of a wall that it starts in."""
        met = itertools.compress(self.walls, shapely.intersects(self.walls, shape)) if self.walls else ()
        return [wall for wall in met if not shapely.dwithin(wall, shapely.Point(start), BERTH * 1.1)]


@lru_cache(maxsize=1024)
def _grown(shape: BaseGeometry, by: float) -> BaseGeometry:
    grown = shape.buffer(by, join_style="mitre")
    shapely.prepare(grown)
    return grown


@lru_cache(maxsize=1024)
def _edges(shape: BaseGeometry, by: float) -> Floats:
    return edges_of(_grown(shape, by))


@lru_cache(maxsize=16)
def _verge(road: BaseGeometry, spacing: float) -> Floats:
    return shapely.get_coordinates(shapely.segmentize(road, spacing))


def part_way(path: Sequence[Point], share: float) -> Point:
    """The point at this share of a path's length."""
    steps = [(math.dist(start, end), start, end) for start, end in itertools.pairwise(path)]
    left = share * sum(length for length, _, _ in steps)
    for length, (x, y), (to_x, to_y) in steps:
        if left < length:
            return x + (to_x - x) * left / length, y + (to_y - y) * left / length
        left -= length
    return path[-1]
