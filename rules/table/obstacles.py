"""What stands in the way of sight."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.lines import Floats, edges_of

# Obstacles are this much bigger than drawn, so no line slips between two that touch or along an edge.
HAIR = 1e-6


@dataclass(frozen=True)
class SightRules:
    woods_limit: float = 6.0
    woods: tuple[str, ...] = ("woods",)  # kinds that block beyond the limit
    solid: tuple[str, ...] = ("building", "hill")  # kinds that block unless an end is in or on them
    whole_line: bool = False  # the limit is on the whole length of a line that touches woods
    fog: float | None = None  # nothing is seen beyond this range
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


def all_edges(found: Sequence[Obstacle]) -> Floats:
    return np.concatenate([np.empty((0, 2, 2)), *(obstacle.edges for obstacle in found)])
