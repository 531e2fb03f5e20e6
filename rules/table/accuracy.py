"""How far a measurement can be trusted. Every error is a 95% bound.

What moves both ends of a measurement together is no part of its error. Places that don't say what their
errors are made of could be wrong in opposite ways, so theirs add up.
"""

import math
from statistics import NormalDist

from rules.caching import game_cache
from rules.table.pieces import ErrorParts, Place, Point, Stand

BOUND = 1.96  # standard deviations in a 95% bound


@game_cache(maxsize=65536)
def range_error(a: Stand, b: Stand) -> float:
    """Inches, of the distance between two stands' edges. It is also the error of their being in contact."""
    if not (a.at.parts and b.at.parts):
        return a.slack + b.slack
    way = _direction(a.at, b.at)
    error = math.hypot(_apart(a.at.parts, b.at.parts, way), _swing(a, way), _swing(b, way))
    return min(error, a.slack + b.slack)


def move_error(start: Place, end: Place, reach: float = 0.0) -> float:
    """Inches, of how far a stand went: its centre, or a point `reach` from its centre, such as a corner."""
    swings = [reach * math.radians(place.facing_error) for place in (start, end)]
    if not (start.parts and end.parts):
        return math.hypot(start.error, swings[0]) + math.hypot(end.error, swings[1])
    return math.hypot(_apart(start.parts, end.parts, _direction(start, end)), *swings)


def bearing_error(a: Stand, b: Stand, distance: float) -> float:
    """Degrees, of where a point of `b` at this distance lies from `a`'s facing."""
    if not (a.at.parts and b.at.parts):
        return a.at.facing_error + math.degrees(math.atan2(a.slack + b.slack, distance))
    east, north = _direction(a.at, b.at)
    across = north, -east
    sideways = math.hypot(_apart(a.at.parts, b.at.parts, across), _swing(b, across))
    return math.hypot(a.at.facing_error, math.degrees(math.atan2(sideways, distance)))


def sure(margin: float, error: float) -> float:
    """The chance, from 0.5 to 1, that the truth is on the same side of a limit as a reading this far from it."""
    return NormalDist().cdf(BOUND * abs(margin) / error) if error else 1.0


def _direction(start: Place, end: Place) -> Point:
    angle = math.atan2(end.y - start.y, end.x - start.x)
    return math.cos(angle), math.sin(angle)


def _apart(first: ErrorParts, second: ErrorParts, way: Point) -> float:
    """The error of one centre against the other, along a direction."""
    east, north = way
    if first.calibration == second.calibration:
        steps = [p - q for p, q in zip(first.shared, second.shared, strict=False)]
    else:  # they stand on the same anchors, so the table is neither shifted nor turned between them
        steps = [*first.shared, *second.shared]
    causes = [x * east + y * north for x, y in zip(steps[::2], steps[1::2], strict=False)]
    for a, b, c in (first.own, second.own):
        causes += [a * east + b * north, c * north]
    return BOUND * math.hypot(*causes) / 1000


def _swing(stand: Stand, way: Point) -> float:
    """How far the error in a stand's facing moves its outermost corner along a direction."""
    if stand.round:
        return 0.0
    right, ahead = stand.at.relative((stand.at.x + way[0], stand.at.y + way[1]))
    lever = abs(stand.size[0] * abs(ahead) - stand.size[1] * abs(right)) / 2
    if stand.oval:  # it has no corner: its outermost point slides round the curve as it turns
        across, deep = stand.size
        lever = abs((across**2 - deep**2) * right * ahead) / math.hypot(across * right, deep * ahead) / 2
    return lever * math.radians(stand.at.facing_error)
