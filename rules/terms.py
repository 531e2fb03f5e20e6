"""What a rule set says of two units, for when players argue about a measurement between them."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rules.kit.charges import ChargeMove
from rules.kit.movement import Move
from rules.offers import Limit
from rules.table.obstacles import SightRules
from rules.table.pieces import Place, Point, Stand, spot
from rules.table.ranges import heading, nearest, tape

TOUCHING = Limit(name="touching", inches=0.1)  # where the rules give no figure, as bases seldom meet exactly


@dataclass(frozen=True)
class Reach:
    limit: Limit
    stands: Sequence[Stand] = ()  # what it is measured from, if not the whole unit


@dataclass(frozen=True)
class Arc:
    name: str
    each_side: float  # degrees from straight ahead, at the middle of a stand's front
    rule: str = ""
    stands: Sequence[Stand] = ()  # those that have it, if not the whole unit


@dataclass(frozen=True)
class Flanks:
    """How a game tells which side of one unit another is on."""

    point: Point  # of the first unit
    box: Sequence[Stand]  # of the second; none if it is all front
    rule: str = ""


@dataclass(frozen=True)
class Terms:
    """Only what applies from the first unit to the second as they stand, and nothing that rests on a secret."""

    reaches: Sequence[Reach] = ()
    arcs: Sequence[Arc] = ()
    contact: Limit = TOUCHING
    flanks: Flanks | None = None  # None goes by the first unit's centre and all the second's stands
    sight: SightRules | None = None  # if not the game's usual ones
    eyes: Sequence[Stand] = ()  # what sight is traced from, if not the whole unit


@dataclass(frozen=True)
class Allowance:
    """One way that a unit may move."""

    name: str
    move: Move
    rule: str = ""


def fronts(stands: Sequence[Stand]) -> list[Stand]:
    """The middle of each stand's front edge, for a game that measures from there."""
    return [
        replace(
            stand, size=spot(stand.front).size, place=replace(stand.at, x=stand.front[0], y=stand.front[1])
        )
        for stand in stands
    ]


def charge_reach(charge: ChargeMove, name: str, rule: str = "") -> list[Reach]:
    """The widest gap that a charge can cross there, over the ground that lies between. Nothing if it is barred."""
    move = charge.move
    gap, own, other = nearest(move.table, move.stands, charge.targets)
    way = Place(*own.at.point, heading(*tape(own, other)) if gap else heading(own.at.point, other.at.point))

    def goes(distance: float) -> bool:
        return move.going_of(own).along([way.point, way.offset(0, distance)]).cost <= move.allowance + 1e-9

    def arrives(distance: float) -> bool:
        table = replace(move.table, taped=distance - gap)
        return replace(charge, move=replace(move, table=table)).obstacle().fault != "far"

    reach = _furthest(goes, 0.0, move.furthest + 1)
    # A wheel, a detour or a stand on better ground may make the game's own answer another.
    if gap <= reach and not arrives(gap):
        reach = _furthest(arrives, 0.0, gap)
    elif reach < gap < move.furthest + 2 and charge.way_in():
        reach = max(_furthest(arrives, gap, gap + move.furthest), math.ceil(gap * 100) / 100)
    return [Reach(Limit(name=name, inches=reach, rule=rule, kind="charge"))] if reach else []


def _furthest(holds: Callable[[float], bool], least: float, most: float) -> float:
    """To a hundredth of an inch."""
    low, high = math.floor(least * 100), math.ceil(most * 100)
    return (low + bisect_left(range(low + 1, high), True, key=lambda far: not holds(far / 100))) / 100
