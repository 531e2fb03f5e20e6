"""The cheapest way between two points around ground that cannot be entered."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from rules.table.lines import Floats, Lines, edges_of
from rules.table.pieces import Point

Indices = NDArray[np.intp]
Price = Callable[[Lines, Floats], Floats]  # the cost of straight legs, given their lines and lengths

CLEARANCE = 0.005  # a way passes each corner this far outside it
EDGE = 0.5  # a river traced to this near the table's edge leaves no way round its end
MOST_CORNERS = 150
TURNING = 1e-6  # a small charge for each leg keeps a straight run in one piece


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


def route(size: Point, blocked: BaseGeometry, start: Point, end: Point) -> list[Point] | None:
    """The shortest way on a table of this size, or None. A start on blocked ground first leaves it."""
    if start == end or not blocked.intersects(shapely.LineString([start, end])):
        return [start, end]
    if shapely.intersects_xy(blocked, *end):
        return None
    bank, network = _ways_round(size, blocked)
    if not shapely.intersects_xy(blocked, *start):
        return network.way(start, end)
    x, y = shapely.shortest_line(bank, shapely.Point(start)).coords[0]
    onward = network.way((x, y), end)
    return onward and [start, *onward]


@lru_cache(maxsize=64)
def _ways_round(size: Point, blocked: BaseGeometry) -> tuple[BaseGeometry, Network]:
    """The bank of blocked ground, and the legs between its corners."""
    inland = shapely.box(EDGE, EDGE, size[0] - EDGE, size[1] - EDGE)
    margin = CLEARANCE
    while True:  # a very detailed outline is smoothed until the network is small
        outline = blocked.buffer(margin, join_style="mitre").simplify(margin / 2)
        corners = edges_of(outline)[:, 0]
        corners = corners[shapely.intersects_xy(inland, *corners.T)]
        if len(corners) <= MOST_CORNERS:
            return outline.boundary, Network(corners, blocked)
        margin *= 2
