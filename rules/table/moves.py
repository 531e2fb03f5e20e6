"""Moving groups of stands, and running a move back to any point on its way."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import shapely

from rules.table.pieces import Place, Point, Stand, middle
from rules.table.ranges import heading, turn_between
from rules.table.table import Table

Places = dict[str, Place]

SHORTEST = 0.05  # inches; a shorter move would read as none
STRIDE = 0.25  # inches between the points of a move that are tested


def places_of(stands: Iterable[Stand]) -> Places:
    return {stand.id: stand.at for stand in stands}


def put(stands: Iterable[Stand], places: Mapping[str, Place]) -> list[Stand]:
    return [stand.put(places[stand.id]) for stand in stands]


def shifted(stands: Sequence[Stand], heading: float, distance: float) -> Places:
    """Where stands end up when all move the same way without turning."""
    dx, dy = Place(0, 0, heading).offset(0, distance)
    return {stand.id: Place(stand.at.x + dx, stand.at.y + dy, stand.at.facing) for stand in stands}


def carried(stands: Sequence[Stand], to: Place) -> Places:
    """Where stands end up when the group keeps its shape and its middle takes a new place."""
    start = middle(stands)
    return {
        stand.id: Place(
            *to.offset(*start.relative(stand.at.point)), (stand.at.facing + to.facing - start.facing) % 360
        )
        for stand in stands
    }


def hung_on(places: Mapping[str, Place], key: str, to: Place) -> Places:
    """The same places, moved as one so that one of them is at `to`."""
    start = places[key]
    return {
        each: Place(*to.offset(*start.relative(place.point)), (place.facing + to.facing - start.facing) % 360)
        for each, place in places.items()
    }


def formed(stands: Sequence[Stand], centre: Place, across: int, spacing: float = 0.0) -> Places:
    """Stands in rows of `across`, front row first, about a centre."""
    rows = [stands[first : first + across] for first in range(0, len(stands), across)]
    depths = [max(stand.size[1] for stand in row) for row in rows]
    ahead, places = sum(depths) / 2, {}
    for row, depth in zip(rows, depths, strict=True):
        right = -(sum(stand.size[0] for stand in row) + spacing * (len(row) - 1)) / 2
        for stand in row:
            point = centre.offset(right + stand.size[0] / 2, ahead - depth / 2)
            places[stand.id] = Place(*point, centre.facing % 360)
            right += stand.size[0] + spacing
        ahead -= depth
    return places


def kept_on_table(table: Table, stands: Sequence[Stand], places: Mapping[str, Place]) -> Places:
    """The same places, pulled in as a group until every footprint is on the table."""
    footprints = [stand.footprint for stand in put(stands, places)]
    left, near, right, far = shapely.total_bounds(footprints).tolist()
    dx = max(0, -left) - max(0, right - table.size[0])
    dy = max(0, -near) - max(0, far - table.size[1])
    return {key: replace(place, x=place.x + dx, y=place.y + dy) for key, place in places.items()}


def along(line: shapely.LineString, distance: float) -> Place:
    """The place at a distance along a line, facing the way that it runs."""
    spots = [min(max(distance + step, 0), line.length) for step in (-0.5, 0, 0.5)]
    back, here, on = shapely.get_coordinates(shapely.line_interpolate_point(line, spots)).tolist()
    return Place(here[0], here[1], heading((back[0], back[1]), (on[0], on[1])))


def point_along(path: Sequence[Point], share: float) -> Point:
    """The point at this share of a path's length."""
    steps = [(math.dist(start, end), start, end) for start, end in itertools.pairwise(path)]
    left = share * sum(length for length, _, _ in steps)
    for length, (x, y), (to_x, to_y) in steps:
        if left < length:
            return x + (to_x - x) * left / length, y + (to_y - y) * left / length
        left -= length
    return path[-1]


def part_way(
    before: Sequence[Stand], ends: Mapping[str, Place], paths: Mapping[str, Sequence[Point]], share: float
) -> Places:
    """Where stands were when they had gone this share of their paths, turning as they went."""
    places = {}
    for stand in before:
        end, (x, y) = ends[stand.id], point_along(paths[stand.id], share)
        facing = (stand.at.facing + share * turn_between(stand.at.facing, end.facing)) % 360
        places[stand.id] = end if share == 1 else replace(end, x=x, y=y, facing=facing)
    return places


def first_share(length: float, happens: Callable[[float], bool]) -> float | None:
    """The share of a move of this length at which something first happens, or None if it never does."""
    steps = max(math.ceil(length / STRIDE), 1)
    share = next((step / steps for step in range(steps + 1) if happens(step / steps)), None)
    for halving in range(1, 12):
        if share and happens(earlier := max(share - 1 / steps / 2**halving, 0)):
            share = earlier
    return share


def straight_paths(before: Sequence[Stand], after: Sequence[Stand]) -> dict[str, list[Point]]:
    return {start.id: [start.at.point, end.at.point] for start, end in zip(before, after, strict=True)}
