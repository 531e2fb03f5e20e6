"""Moving groups of stands, and measuring paths over terrain."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import shapely

from rules.table.pieces import Place, Point, Stand, middle
from rules.table.ranges import heading
from rules.table.table import Table

Places = dict[str, Place]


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


def legs(table: Table, path: Sequence[Point], kinds: Sequence[str]) -> list[tuple[str | None, float]]:
    """A path as lengths in each kind of terrain, in order. None is open ground; earlier kinds lie on top."""
    grounds = [(kind, ground) for kind in kinds if not (ground := table.ground(kind)).is_empty]
    found: list[tuple[str | None, float]] = []
    for start, end in itertools.pairwise(path):
        if start == end:
            continue
        step = shapely.LineString([start, end])
        cuts = {0.0, step.length}
        for _, ground in grounds:
            if ground.intersects(step):
                cuts.update(
                    math.dist(start, cut) for cut in shapely.get_coordinates(step.intersection(ground))
                )
        for near, far in itertools.pairwise(sorted(cuts)):
            if far - near > 1e-9:
                point = step.interpolate((near + far) / 2)
                found.append(
                    (next((kind for kind, ground in grounds if ground.intersects(point)), None), far - near)
                )
    return [
        (kind, sum(length for _, length in run)) for kind, run in itertools.groupby(found, lambda leg: leg[0])
    ]


def along(line: shapely.LineString, distance: float) -> Place:
    """The place at a distance along a line, facing the way that it runs."""
    spots = [min(max(distance + step, 0), line.length) for step in (-0.5, 0, 0.5)]
    back, here, on = shapely.get_coordinates(shapely.line_interpolate_point(line, spots)).tolist()
    return Place(here[0], here[1], heading((back[0], back[1]), (on[0], on[1])))
