"""What stands in the way of sight."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.lines import Floats, edges_of
from rules.table.pieces import Stand
from rules.table.table import Table

# Obstacles are this much bigger than drawn, so no line slips between two that touch or along an edge.
HAIR = 1e-6


@dataclass(frozen=True)
class SightRules:
    woods_limit: float = 6.0
    woods: tuple[str, ...] = ("woods",)  # kinds that block beyond the limit
    solid: tuple[str, ...] = ("building", "hill")  # kinds that block unless an end is in or on them
    own_unit_blocks: bool = False  # whether the other stands of the looking unit do
    see_through: frozenset[str] = frozenset()  # units that don't block


@dataclass(frozen=True)
class Obstacle:
    shape: BaseGeometry
    edges: Floats
    corners: Floats  # just outside it, so that a line through one can pass


@lru_cache(maxsize=8192)
def grown(shape: BaseGeometry, by: float) -> Obstacle:
    body = shape.buffer(by + HAIR, join_style="mitre")
    shapely.prepare(body)
    return Obstacle(body, edges_of(body), shapely.get_coordinates(body.buffer(HAIR, join_style="mitre")))


@lru_cache(maxsize=8192)
def _body(stands: tuple[Stand, ...], lean: int) -> tuple[BaseGeometry, float]:
    """A unit's outline and its own growth. A seam narrower than the error is taken for stands that touch."""
    slack = max(stand.slack for stand in stands)
    closing = slack + HAIR
    shape = shapely.union_all([stand.footprint.buffer(closing, join_style="mitre") for stand in stands])
    return shape, -closing - lean * slack


def obstacles(table: Table, rules: SightRules, ends: Sequence[Stand], area: BaseGeometry) -> list[Obstacle]:
    """The units and solid terrain in an area that can block a line from the first of these ends."""
    # An error in the ends moves the line, which is the same as moving every obstacle. Rounded for the cache.
    growth = -table.lean * math.ceil(max(end.slack for end in ends) * 50) / 50
    found = [
        grown(piece.shape, growth)
        for piece in table.terrain
        if piece.kind in rules.solid
        and shapely.dwithin(piece.shape, area, abs(growth) + HAIR)
        and not any(piece.holds(end) for end in ends)
    ]
    clear = rules.see_through | {end.unit for end in ends}
    near = table.near(area, 2 * table.slack + abs(growth))
    groups = [table.of(unit) for unit in dict.fromkeys(stand.unit for stand in near) if unit not in clear]
    if rules.own_unit_blocks:
        groups += [(stand,) for stand in near if stand.unit == ends[0].unit and stand not in ends]
    for stands in groups:
        shape, own = _body(stands, table.lean)
        found.append(grown(shape, own + growth))
    return [obstacle for obstacle in found if obstacle.shape.intersects(area)]


def all_edges(found: Sequence[Obstacle]) -> Floats:
    return np.concatenate([np.empty((0, 2, 2)), *(obstacle.edges for obstacle in found)])
