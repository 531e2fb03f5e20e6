"""The centre line of a strip of terrain, which is how a railway and a river are traced."""

import math

import shapely
import shapely.ops
from shapely.geometry.base import BaseGeometry

from rules.caching import game_cache
from rules.table.moves import along
from rules.table.pieces import Point

MOST_STEPS = 400


@game_cache(maxsize=32)
def centre_line(strip: BaseGeometry) -> shapely.LineString:
    """From end to end of one polygon. Where it forks, the longest way is taken."""
    width = 2 * strip.area / strip.length
    outline = shapely.segmentize(strip, max(width / 2, strip.length / MOST_STEPS))
    links = _chords(outline)
    if not links:
        return shapely.LineString(shapely.get_coordinates(strip)[:2])
    rough = shapely.LineString(_longest(links, _longest(links, next(iter(links)))[-1]))
    # Near each end the chords curl into a corner, so the ends are cut off and drawn again straight.
    trim = min(1.25 * width, rough.length / 3)
    kept = shapely.ops.substring(rough, trim, rough.length - trim).simplify(width / 100)
    trunk = shapely.LineString(shapely.get_coordinates(kept))
    first, last = along(trunk, 0), along(trunk, trunk.length)
    ends = []
    for end, sign in ((first, -1), (last, 1)):
        ray = shapely.LineString([end.point, end.offset(0, sign * 2 * trim)])
        ends.append(end.offset(0, sign * ray.intersection(strip).length))
    return shapely.LineString([ends[0], *trunk.coords, ends[1]])


def _chords(outline: BaseGeometry) -> dict[Point, list[Point]]:
    """The middles of the inner edges of a triangulation, each with its neighbours."""
    triangles = []
    uses: dict[Point, int] = {}
    for triangle in shapely.get_parts(shapely.constrained_delaunay_triangles(outline)):
        corners = shapely.get_coordinates(triangle)
        triangles.append([(x, y) for x, y in ((corners[:-1] + corners[1:]) / 2).tolist()])
        for point in triangles[-1]:
            uses[point] = uses.get(point, 0) + 1
    links: dict[Point, list[Point]] = {}
    for middles in triangles:
        inner = [point for point in middles if uses[point] == 2]
        for point in inner if len(inner) > 1 else []:
            links.setdefault(point, []).extend(each for each in inner if each != point)
    return links


def _longest(links: dict[Point, list[Point]], start: Point) -> list[Point]:
    """The way from a start to whichever point is furthest along the links."""
    reached: dict[Point, tuple[float, Point]] = {start: (0.0, start)}
    queue = [start]
    for point in queue:
        for near in links[point]:
            if near not in reached:
                reached[near] = reached[point][0] + math.dist(point, near), point
                queue.append(near)
    way = [max(reached, key=lambda point: reached[point][0])]
    while way[-1] != start:
        way.append(reached[way[-1]][1])
    return way[::-1]
