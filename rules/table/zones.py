"""Front, flanks and rear: the ground about a unit, parted by lines that run out at 45 degrees from its corners."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import shapely

from rules.table.accuracy import bearing_error
from rules.table.pieces import Place, Point, Stand, middle
from rules.table.table import Table

Zone = Literal["front", "left", "right", "rear"]
Aspect = Literal["front", "flank", "rear"]
ASPECTS: dict[Zone, Aspect] = {"front": "front", "left": "flank", "right": "flank", "rear": "rear"}

_ON_THE_LINE = 1e-6


@dataclass(frozen=True)
class Boundary:
    """The line from one corner, and how a point lies to it."""

    start: Place  # at the corner, facing along the line
    inside: float  # inches that the point is into the front or the rear; negative on the flank's side


@dataclass(frozen=True)
class Zoning:
    """Where a point lies about a unit, with the two boundaries on the point's side."""

    side: Literal["left", "right"]  # the unit's own
    front: Boundary
    rear: Boundary
    across: Point  # the point's mirror image, on the unit's other side

    def zone(self, doubt: float = 0.0) -> Zone:
        """A point on a line counts as the zone nearer the front. `doubt` moves the lines that many inches forward."""
        if self.front.inside >= self.rear.inside:
            return "front" if self.front.inside >= doubt - _ON_THE_LINE else self.side
        return "rear" if self.rear.inside > _ON_THE_LINE - doubt else self.side

    def deciding(self, aspect: Aspect) -> tuple[Boundary, float]:
        """The boundary that decides whether the point has this aspect, and how far it is on the side that has."""
        if aspect == "flank":
            nearer = max(self.front, self.rear, key=lambda boundary: boundary.inside)
            return nearer, -nearer.inside
        own, other = (self.front, self.rear) if aspect == "front" else (self.rear, self.front)
        return own, min(own.inside, (own.inside - other.inside) / math.sqrt(2))


def zoning(stands: Sequence[Stand], point: Point) -> Zoning:
    """The corners are those of the least box about the stands that is square to the unit's facing."""
    frame = middle(stands)
    outline = shapely.get_coordinates([stand.footprint for stand in stands]).tolist()
    rights, aheads = zip(*(frame.relative(corner) for corner in outline), strict=True)
    right, ahead = frame.relative(point)
    way, edge = (1, max(rights)) if 2 * right >= min(rights) + max(rights) else (-1, min(rights))
    sideways = way * (right - edge)

    def boundary(end: float, beyond: float, turn: float) -> Boundary:
        start = Place(*frame.offset(edge, end), (frame.facing + way * turn) % 360)
        return Boundary(start, (beyond - sideways) / math.sqrt(2))

    return Zoning(
        "right" if way > 0 else "left",
        boundary(max(aheads), ahead - max(aheads), 45),
        boundary(min(aheads), min(aheads) - ahead, 135),
        frame.offset(min(rights) + max(rights) - right, ahead),
    )


def zone_error(these: Sequence[Stand], point: Point, those: Sequence[Stand]) -> float:
    """Inches, of how a point of `these` lies to the boundaries of `those`."""
    distance = max(math.dist(middle(those).point, point), 1.0)
    turn = max(bearing_error(own, other, distance) for own in those for other in these)
    return distance * math.tan(math.radians(min(turn, 80)))


def aspect_of(table: Table, these: Sequence[Stand], point: Point, those: Sequence[Stand]) -> Aspect:
    """Where a point of `these` lies about `those`. Leaning for `these` takes it towards the rear."""
    for aspect in ASPECTS.values() if table.rulings else ():
        if table.ruling("zone", these[0].unit, those[0].unit, about=aspect):
            return aspect
    doubt = table.lean and table.lean * zone_error(these, point, those)
    return ASPECTS[zoning(those, point).zone(doubt)]
