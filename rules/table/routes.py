"""What a path costs over the ground, and the best way between two points where the real path was not seen."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from rules.caching import game_cache
from rules.table.lines import Floats, Lines, edges_of
from rules.table.pieces import Place, Point
from rules.table.table import Table

Indices = NDArray[np.intp]
Price = Callable[[Lines, Floats], Floats]  # the cost of straight legs, given their lines and lengths

CLEARANCE = 0.005  # a way passes each corner this far outside it
SHORT = 0.05  # a straight run stops this far before what it cannot cross
EDGE = 0.5  # a river traced to this near the table's edge leaves no way round its end
MOST_CORNERS = 150
TURNING = 1e-6  # a small charge for each leg keeps a straight run in one piece
# Inches between the points at which a way may join or leave a road, in each round of the search.
COARSE, FINE, FINEST = 1.25, 0.1, 0.025
MOST_JUNCTIONS = 80
VERGE = 1e-4  # so that a path along the very edge of a road is on it


@dataclass(frozen=True)
class Patch:
    """Ground with a cost of its own."""

    kind: str
    shape: BaseGeometry
    rate: float = 1.0  # the cost of an inch
    toll: float = 0.0  # for going into it


@dataclass(frozen=True)
class Leg:
    kind: str  # empty for open ground
    length: float
    rate: float
    toll: float = 0.0


@dataclass(frozen=True)
class Route:
    path: Sequence[Point]
    legs: Sequence[Leg]
    blocked: bool = False

    @property
    def length(self) -> float:
        return sum(leg.length for leg in self.legs)

    @property
    def cost(self) -> float:
        return sum(leg.toll + leg.length * leg.rate for leg in self.legs)

    @property
    def rate(self) -> float:
        """The cost of an inch on its slowest leg."""
        return max((leg.rate for leg in self.legs if leg.length > CLEARANCE), default=1.0)

    def length_in(self, kind: str) -> float:
        return sum(leg.length for leg in self.legs if leg.kind == kind)


@dataclass(frozen=True)
class Going:
    """The ground as one mover finds it."""

    size: Point  # of the table
    barriers: tuple[BaseGeometry, ...] = ()  # what a stand's centre may not cross
    patches: tuple[Patch, ...] = ()  # earlier ones lie on top
    rate: float = 1.0  # the cost of an inch anywhere else
    seeks_roads: bool = False  # the best way is the cheapest, and not just the shortest

    @cached_property
    def blocked(self) -> BaseGeometry:
        return _union(self.barriers)

    @cached_property
    def roads(self) -> list[Patch]:
        """The patches that are quicker than open ground."""
        return [patch for patch in self.patches if patch.rate < self.rate and not patch.shape.is_empty]

    @cached_property
    def least_rate(self) -> float:
        return min([self.rate, *(road.rate for road in self.roads)])

    def along(self, path: Sequence[Point]) -> Route:
        """A path as it is."""
        steps = [step for step in itertools.pairwise(path) if step[0] != step[1]]
        if not steps:
            return Route(path, [])
        line = shapely.linestrings(path)
        met = [patch for patch in self._with_verges if patch.shape.intersects(line)]
        pieces = (piece for step in steps for piece in _pieces(met, *step))
        legs: list[Leg] = []
        for patch, run in itertools.groupby(pieces, lambda piece: piece[0]):
            length = sum(length for _, length in run)
            if patch:
                legs.append(Leg(patch.kind, length, patch.rate, patch.toll if legs else 0.0))
            else:
                legs.append(Leg("", length, self.rate))
        return Route(path, legs, bool(self.barriers) and self.blocked.intersects(line))

    def route(
        self,
        start: Point,
        end: Point,
        by: Sequence[Point] = (),
        *,
        error: float = 0.0,
        most: float = 100.0,
        enough: float | None = None,
    ) -> Route:
        """The way by these points, or else the best one. If there is none, the straight line, blocked.

        A start on a barrier first leaves it by the nearest side, and an end within `error` of a side is taken
        to be outside. No road is looked for that would cost more than `most`. If it only matters whether
        the cost is within `enough`, the search stops as soon as that is plain.
        """
        plain = self.along([start, *by, end])
        if not plain.blocked and (by or not self.seeks_roads):
            return plain
        first, last = self._outside(start), self._outside(end)
        if math.dist(last, end) > (error + CLEARANCE if error else 0):
            return plain
        way = self.along([first, *by, last]) if (first, last) != (start, end) else plain
        if not by:
            way = self._best(way, most, enough)
        return way if first == start else replace(self.along([start, *way.path]), blocked=way.blocked)

    def at_least(self, start: Point, end: Point) -> float:
        """A quick bound on the cost of any route."""
        length = math.dist(start, end)
        if not self.roads:
            return length * self.rate
        shapes = np.array([[road.shape] for road in self.roads])
        to_road = float(shapely.distance(shapes, shapely.points([start, end])).min(axis=0).sum())
        return min(length * self.rate, to_road * self.rate + max(length - to_road, 0) * self.least_rate)

    def ahead(self, start: Point, heading: float, allowance: float) -> float:
        """How far an allowance goes in a straight line."""
        length = allowance / self.least_rate
        ray = shapely.linestrings([start, Place(*start, heading).offset(0, length)])
        if length and self.blocked.intersects(ray):
            length = max(shapely.Point(start).distance(ray.intersection(self.blocked)) - SHORT, 0.0)
        left, gone = allowance, 0.0
        for leg in self.along([start, Place(*start, heading).offset(0, length)]).legs:
            if leg.toll > left:
                return max(gone - SHORT, 0.0)
            step = min(leg.length, (left - leg.toll) / leg.rate)
            gone, left = gone + step, left - leg.toll - step * leg.rate
            if step < leg.length:
                break
        return gone

    def _outside(self, point: Point) -> Point:
        if not shapely.intersects_xy(self.blocked, *point):
            return point
        x, y = shapely.shortest_line(grown(self.blocked, CLEARANCE).boundary, shapely.Point(point)).coords[0]
        return x, y

    def _best(self, straight: Route, most: float, enough: float | None) -> Route:
        start, end = straight.path
        if not (self.seeks_roads and self.roads):
            path = _network(self.size, self.blocked).way(start, end) if straight.blocked else None
            return self.along(path) if path else straight
        if not straight.blocked and self.at_least(start, end) >= straight.cost - 1e-5:
            return straight
        # No better way strays from the ellipse that its cost would allow if it were all by road.
        most = most if straight.blocked else min(straight.cost, most)
        longest = max(most / self.least_rate, straight.length * 1.1)
        if not straight.blocked and not (way := self._by_road(straight, longest, (), enough)).blocked:
            return way
        about = shapely.linestrings([start, end]).buffer(longest / 2, 2)
        return self._by_road(straight, longest, tuple(filter(about.intersects, self.barriers)), enough)

    def _by_road(
        self, straight: Route, longest: float, barriers: tuple[BaseGeometry, ...], enough: float | None
    ) -> Route:
        """Roughly first, and then closely about the points at which that way meets a verge."""
        (start, end), ends, blocked = straight.path, np.array(straight.path), _union(barriers)

        def price(legs: Lines, lengths: Floats) -> Floats:
            extras = ((rate - self.rate) * legs.inside(edges, lengths) for rate, edges in self._outlines)
            return np.maximum(sum(extras, lengths * self.rate), 0)

        def thinned(points: Floats) -> Floats:
            near: Floats = points[np.linalg.norm(points[:, None] - ends, axis=2).sum(axis=1) <= longest]
            return near[:: 1 + len(near) // MOST_JUNCTIONS]

        def via(*turns: Floats) -> list[Point] | None:
            return Network(np.concatenate(turns), blocked, price).way(start, end)

        def verge(spacing: float) -> Floats:
            return np.concatenate([_verge(road.shape, spacing) for road in self.roads])

        path = via(thinned(_corners(self.size, blocked)), thinned(verge(COARSE)))
        if path is None:
            return straight
        for spacing, about in ((FINE, COARSE * 0.8), (FINEST, FINE)):
            if enough is not None and not enough < self.along(path).cost <= enough + about * self.rate / 2:
                break
            fine, turns = verge(spacing), np.array(path)[1:-1]
            gaps = np.linalg.norm(fine[:, None] - (turns if len(turns) else ends), axis=2)
            away = (gaps if len(turns) else gaps - gaps.min(axis=0)).min(axis=1)
            path = via(turns, thinned(fine[away <= about])) or path
        return self.along(path)

    @cached_property
    def _with_verges(self) -> list[Patch]:
        return [
            replace(patch, shape=grown(patch.shape, VERGE)) if patch.rate < self.rate else patch
            for patch in self.patches
        ]

    @cached_property
    def _outlines(self) -> list[tuple[float, Floats]]:
        """The rate of each patch, and the edges of what no other covers."""
        shapes = [patch.shape for patch in self._with_verges]
        return [
            (patch.rate, edges_of(shapes[number].difference(_union(tuple(shapes[:number])))))
            for number, patch in enumerate(self.patches)
        ]


def _pieces(patches: Sequence[Patch], start: Point, end: Point) -> list[tuple[Patch | None, float]]:
    """A straight step, cut wherever it meets the edge of a patch."""
    length = math.dist(start, end)
    if not patches:
        return [(None, length)]
    step = shapely.linestrings([start, end])
    if patches[0].shape.covers(step):
        return [(patches[0], length)]
    crossings = shapely.get_coordinates([step.intersection(patch.shape) for patch in patches])
    cuts = sorted({0.0, length, *(math.dist(start, crossing) for crossing in crossings)})
    return [
        (next(filter(lambda patch: patch.shape.intersects(middle), patches), None), far - near)
        for near, far in itertools.pairwise(cuts)
        if far - near > 1e-9
        for middle in [step.interpolate((near + far) / 2)]
    ]


class Network:
    """The straight legs between the points at which a way may turn, bar those that touch blocked ground."""

    def __init__(
        self, turns: Floats, blocked: BaseGeometry, price: Price = lambda _, lengths: lengths
    ) -> None:
        shapely.prepare(blocked)
        self._turns, self._blocked, self._price = turns, blocked, price
        first, second = np.triu_indices(len(turns), 1)
        self._legs = self._open(turns, first, second)

    def way(self, start: Point, end: Point) -> list[Point] | None:
        """The cheapest way, or None if there is none."""
        from scipy.sparse import csr_array  # slow to import, and most commands never route
        from scipy.sparse.csgraph import dijkstra

        points, count = np.concatenate([self._turns, [start, end]]), len(self._turns)
        # The legs from the start to every turn, and from the end to every turn and the start.
        outer = self._open(
            points, np.repeat([count, count + 1], [count, count + 1]), np.r_[:count, : count + 1]
        )
        costs, first, second = (np.append(*parts) for parts in zip(self._legs, outer, strict=True))
        graph = csr_array((costs, (first, second)), shape=(len(points), len(points)))
        following = dijkstra(graph, directed=False, indices=[count + 1], return_predecessors=True)[1][0]
        if following[count] < 0:
            return None
        steps = [count]
        while steps[-1] != count + 1:
            steps.append(following[steps[-1]])
        return [(x, y) for x, y in points[steps].tolist()]

    def _open(self, points: Floats, first: Indices, second: Indices) -> tuple[Floats, Indices, Indices]:
        """The costs and ends of those legs, from each `first` point to its `second`, that are not blocked."""
        if not self._blocked.is_empty:
            lines = shapely.linestrings(np.stack([points[first], points[second]], axis=1))
            clear = ~shapely.intersects(self._blocked, lines)
            first, second = first[clear], second[clear]
        steps = points[second] - points[first]
        lengths = np.maximum(np.hypot(*steps.T), 1e-9)
        return self._price(Lines(points[first], steps / lengths[:, None]), lengths) + TURNING, first, second


def uncovered(table: Table, kinds: Sequence[str], covers: Sequence[str]) -> BaseGeometry:
    """Terrain of some kinds, less what lies on top of it: a river but for its bridges."""
    return _without(table.ground(*kinds), table.ground(*covers))


@game_cache(maxsize=16)
def beside(size: Point, strip: BaseGeometry) -> BaseGeometry:
    """The barrier of something that must keep to a road, a track or a river."""
    return _without(shapely.box(-20, -20, size[0] + 20, size[1] + 20), strip)


@game_cache(maxsize=128)
def grown(shape: BaseGeometry, by: float) -> BaseGeometry:
    return _prepared(shape.buffer(by, join_style="mitre"))


@game_cache(maxsize=64)
def _without(shape: BaseGeometry, other: BaseGeometry) -> BaseGeometry:
    return _prepared(shape.difference(other))


def _union(shapes: tuple[BaseGeometry, ...]) -> BaseGeometry:
    return shapes[0] if len(shapes) == 1 else _prepared(shapely.union_all(shapes))


def _prepared(shape: BaseGeometry) -> BaseGeometry:
    shapely.prepare(shape)
    return shape


@game_cache(maxsize=16)
def _verge(road: BaseGeometry, spacing: float) -> Floats:
    return shapely.get_coordinates(shapely.segmentize(road, spacing))


@game_cache(maxsize=64)
def _corners(size: Point, blocked: BaseGeometry) -> Floats:
    """The points at which a way may turn round blocked ground."""
    inland = shapely.box(EDGE, EDGE, size[0] - EDGE, size[1] - EDGE)
    margin = CLEARANCE
    while True:  # a very detailed outline is smoothed until the network is small
        corners = edges_of(blocked.buffer(margin, join_style="mitre").simplify(margin / 2))[:, 0]
        inside: Floats = corners[shapely.intersects_xy(inland, *corners.T)]
        if len(inside) <= MOST_CORNERS:
            return inside
        margin *= 2


@game_cache(maxsize=64)
def _network(size: Point, blocked: BaseGeometry) -> Network:
    return Network(_corners(size, blocked), blocked)
