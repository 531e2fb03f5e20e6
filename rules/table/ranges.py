"""Ranges, bearings and arcs."""

import math
from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from rules.caching import game_cache
from rules.table.pieces import Place, Point, Stand
from rules.table.table import Table

_NOTHING = shapely.Polygon()
_FAN = (-1, -0.5, 0, 0.5, 1)  # enough corners for a wedge to reach past its target at any width


def gap(table: Table, a: Stand, b: Stand) -> float:
    """The distance between the nearest edges of two stands."""
    return table.stretch(edge_gap(a, b), a, b)


@game_cache(maxsize=65536)
def edge_gap(a: Stand, b: Stand) -> float:
    """As measured, whatever the table's lean or rulings: for places that are only being tried."""
    (core_a, radius_a), (core_b, radius_b) = a.core, b.core
    return max(float(shapely.distance(core_a, core_b)) - radius_a - radius_b, 0.0)


def nearest(table: Table, these: Sequence[Stand], those: Sequence[Stand]) -> tuple[float, Stand, Stand]:
    """The gap between two groups, neither of them empty, and the stand of each that makes it."""
    return min(((gap(table, a, b), a, b) for a in these for b in those), key=lambda found: found[0])


def tape(a: Stand, b: Stand) -> tuple[Point, Point]:
    """The ends of the line that `gap` measures."""
    (core_a, radius_a), (core_b, radius_b) = a.core, b.core
    (ax, ay), (bx, by) = shapely.shortest_line(core_a, core_b).coords
    length = math.hypot(bx - ax, by - ay)
    if length <= radius_a + radius_b:
        return (ax, ay), (ax, ay)
    dx, dy = (bx - ax) / length, (by - ay) / length
    return (ax + dx * radius_a, ay + dy * radius_a), (bx - dx * radius_b, by - dy * radius_b)


def heading(start: Point, end: Point) -> float:
    """The direction from one point to another, from 0 to 360."""
    return math.degrees(math.atan2(end[0] - start[0], end[1] - start[1])) % 360


def turn_between(facing: float, other: float) -> float:
    """The turn from one facing to another, from -180 to 180 and positive to the right."""
    return 180 - (180 - (other - facing)) % 360


def bearing(place: Place, point: Point) -> float:
    """Where a point lies from a place's own facing."""
    return turn_between(place.facing, heading(place.point, point))


def in_arc(table: Table, firer: Stand, target: Stand, point: Point, each_side: float) -> bool:
    """Whether a point of the target lies within an angle of the facing, from the firer's front midpoint."""
    muzzle = Place(*firer.front, firer.at.facing)
    return abs(bearing(muzzle, point)) <= table.widen(
        each_side, math.dist(muzzle.point, point), firer, target
    )


def cone(origin: Point, facing: float, each_side: float, reach: float) -> shapely.Polygon:
    """A sector, with a corner every two degrees of its curve."""
    steps = max(2, math.ceil(each_side))
    angles = [facing - each_side + 2 * each_side * step / steps for step in range(steps + 1)]
    curve = [Place(*origin, angle).offset(0, reach) for angle in angles]
    return shapely.Polygon(curve[:-1] if each_side >= 180 else [origin, *curve])


def part_in_arc(table: Table, firer: Stand, target: Stand, each_side: float) -> BaseGeometry:
    """The part of a target's footprint inside the firer's arc: the footprint itself if all is, and empty if none."""
    muzzle, facing, radius = firer.front, firer.at.facing, math.hypot(*target.size) / 2
    distance, off = (
        math.dist(muzzle, target.at.point),
        abs(turn_between(facing, heading(muzzle, target.at.point))),
    )
    angle = min(table.widen(each_side, distance, firer, target), 180)
    spread = math.degrees(math.asin(radius / distance)) if distance > radius else 180
    if angle <= 0 or off - spread > angle:
        return _NOTHING
    if off + spread < angle or angle == 180:
        return target.footprint
    far = [Place(*muzzle, facing + angle * share).offset(0, 2 * (distance + radius)) for share in _FAN]
    return target.footprint.intersection(shapely.polygons([muzzle, *far]))


def within(stands: Sequence[Stand], reach: float) -> BaseGeometry:
    """The ground within a range of any of these stands."""
    return shapely.union_all([stand.footprint.buffer(reach, quad_segs=16) for stand in stands])
