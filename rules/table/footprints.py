"""The ground that stands cover: whether they overlap, are on the table or have moved, and how far they can slide."""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.caching import game_cache
from rules.table.accuracy import move_error, range_error
from rules.table.lines import Floats, Lines, edges_of
from rules.table.pieces import Place, Point, Stand, middle
from rules.table.ranges import heading, turn_between
from rules.table.table import Table

Paths = Mapping[str, Sequence[Point]]  # of each stand's centre, from start to end

OVERLAP = 0.15  # inches that players may put one stand into another, as bases seldom meet exactly
GRAZE = 0.05  # the same for a place that Vedette proposes
STILL, STRAIGHT = 0.1, 5.0  # a stand that shifts fewer inches, and turns fewer degrees, has not moved


def moved(before: Sequence[Stand], after: Sequence[Stand]) -> bool:
    """Whether any stand has plainly shifted or turned."""
    return any(
        math.dist(a.at.point, b.at.point) > STILL + move_error(a.at, b.at)
        or (
            not a.round
            and abs(turn_between(a.at.facing, b.at.facing)) > STRAIGHT + a.at.facing_error + b.at.facing_error
        )
        for a, b in zip(before, after, strict=True)
    )


def on_table(table: Table, stands: Sequence[Stand]) -> bool:
    """Whether every stand's centre is, within its error. A base may overhang the edge."""
    return all(
        -stand.at.error <= value <= size + stand.at.error
        for stand in stands
        for value, size in zip(stand.at.point, table.size, strict=True)
    )


def overlap(a: Stand, b: Stand, allowed: float = OVERLAP) -> bool:
    """Whether one stand lies plainly on the other. No error excuses a stand whose centre does."""
    if shapely.contains_xy([a.footprint, b.footprint], [b.at.point, a.at.point]).any():
        return True
    return _depth(a.footprint, b.footprint) > allowed + range_error(a, b) + 1e-9


def _depth(a: BaseGeometry, b: BaseGeometry) -> float:
    """The least shift that parts two convex shapes. It is square to an edge of one of them."""
    ours, theirs = shapely.get_coordinates(a), shapely.get_coordinates(b)
    edges = np.concatenate([np.diff(ours, axis=0), np.diff(theirs, axis=0)])
    normals = edges[:, ::-1] * (1, -1) / np.hypot(*edges.T)[:, None]
    own, other = normals @ ours.T, normals @ theirs.T
    return float(np.minimum(own.max(axis=1) - other.min(axis=1), other.max(axis=1) - own.min(axis=1)).min())


def units_under(
    table: Table, stands: Sequence[Stand], own: Collection[str] = (), allowed: float = OVERLAP
) -> list[str]:
    """The units that these stands overlap, other than theirs and their `own`."""
    found = (
        other.unit
        for stand in stands
        for other in table.near(stand.footprint)
        if other.unit != stand.unit and other.unit not in own and overlap(stand, other, allowed)
    )
    return list(dict.fromkeys(found))


def has_room(table: Table, stands: Sequence[Stand], own: Collection[str] = ()) -> bool:
    """Whether these are good places to propose: on the table, and on no other unit."""
    return on_table(table, stands) and not units_under(table, stands, own, GRAZE)


def units_crossed(
    table: Table,
    before: Sequence[Stand],
    after: Sequence[Stand],
    paths: Paths | None = None,
    own: Collection[str] = (),
) -> list[str]:
    """The other units that stands pass over on their paths, which are straight unless given."""
    lanes: list[BaseGeometry] = []
    for start, end in zip(before, after, strict=True):
        between = paths[start.id][1:-1] if paths else []
        steps = [start, *(start.put(replace(start.at, x=x, y=y)) for x, y in between), end]
        cores = [trimmed(step, OVERLAP) for step in steps]
        lanes += [shapely.geometrycollections(pair).convex_hull for pair in pairwise(cores)]
    hits = sorted(set(table.tree.query(lanes, "intersects")[1].tolist())) if lanes else []
    ignored = {*own, *(stand.unit for stand in before)}
    return [unit for unit in dict.fromkeys(table.placed[hit].unit for hit in hits) if unit not in ignored]


@game_cache(maxsize=4096)
def trimmed(stand: Stand, margin: float) -> shapely.Polygon:
    """A footprint less a margin and its measuring error, so that it can slide along what it touches."""
    trim = min(2 * (margin + 2 * stand.slack), min(stand.size) * 0.8)
    return replace(stand, size=(stand.size[0] - trim, stand.size[1] - trim)).footprint


def to_edge(table: Table, stands: Sequence[Stand], direction: float) -> float:
    """How far stands can go in a direction and be wholly on the table."""
    corners = shapely.get_coordinates([stand.footprint for stand in stands])
    step = np.array(Place(0, 0, direction).offset(0, 1))
    room = np.where(step > 0, np.array(table.size) - corners.max(axis=0), corners.min(axis=0))
    return max(float((room[abs(step) > 1e-9] / abs(step[abs(step) > 1e-9])).min()), 0.0)


def to_touch(movers: Sequence[BaseGeometry], direction: float, others: Sequence[BaseGeometry]) -> float:
    """How far shapes slide in a direction before they first touch others. Infinite if they never do."""
    if not others:
        return math.inf
    step = np.array(Place(0, 0, direction).offset(0, 1))
    ours, theirs = (np.concatenate([_edges(shape) for shape in shapes]) for shapes in (movers, others))

    def first(corners: Floats, way: Floats, edges: Floats) -> float:
        places, signs = Lines(corners, np.tile(way, (len(corners), 1))).crossings(edges)
        return float(np.where((signs < 0) & (places > -GRAZE), places, np.inf).min(initial=np.inf))

    return max(min(first(ours[:, 0], step, theirs), first(theirs[:, 0], -step, ours)), 0.0)


def to_press(movers: Sequence[BaseGeometry], direction: float, others: Sequence[BaseGeometry]) -> float:
    """How far convex shapes slide before they go too deep into others that they already overlap a little."""
    step, limits = np.array(Place(0, 0, direction).offset(0, GRAZE)), [math.inf]
    for mover, other in itertools.product(movers, others):
        if mover.intersects(other):
            now = _depth(mover, other)
            if (
                deeper := _depth(shapely.transform(mover, lambda corners: corners + step), other) - now
            ) > 1e-9:
                limits.append(max(OVERLAP - GRAZE - now, 0.0) / deeper * GRAZE)
    return min(limits)


@game_cache(maxsize=1024)
def _edges(shape: BaseGeometry) -> Floats:
    return edges_of(shape)


def away_from(these: Sequence[Stand], those: Sequence[Stand]) -> float:
    """The direction straight away from `those`: across the gap between them, even when they touch."""
    ends = [
        shapely.geometrycollections([stand.footprint for stand in stands]).convex_hull.buffer(
            -min(min(stand.size) for stand in stands) / 3, join_style="mitre"
        )
        for stands in (those, these)
    ]
    start, end = shapely.get_coordinates(shapely.shortest_line(*ends)).tolist()
    if math.dist(start, end) < 1e-6:
        return heading(middle(those).point, middle(these).point)
    return round(heading(start, end), 6)
