"""One unit's move over road and snow: where it may end, and good places to propose (R-MOV)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from rules.kit import proposals
from rules.kit.formations import reformed, widest_gap
from rules.kit.movement import Move, MoveRules
from rules.kit.proposals import STEP, Way
from rules.kit.units import neighbours_of
from rules.retreat.distances import ROUNDING
from rules.retreat.move_rates import MoveRate, allowance
from rules.retreat.road import position, road
from rules.retreat.state import FRENCH, Retreat, Troops, other
from rules.table.footprints import has_room
from rules.table.moves import SHORTEST, Places, put
from rules.table.pieces import Stand, middle
from rules.table.ranges import heading, nearest, tape
from rules.table.routes import Going, Patch, Route, beside, grown
from rules.words import inches

RULES = MoveRules(held_to_path=True, grace=ROUNDING)
ELBOW = 0.05  # inches that a proposal leaves to spare
TOGETHER = 2.0  # the widest gap, in inches, that a move may open in a unit


def barricades(state: Retreat) -> tuple[BaseGeometry, ...]:
    return tuple(shapely.LineString(ends).buffer(0.1, cap_style="flat") for ends in state.barricades)


def going(state: Retreat, unit: Troops, rate: MoveRate) -> Going:
    """Costs are in inches of road."""
    enemies = (stand.footprint for enemy in state.active(other(unit.side)) for stand in state.stands(enemy))
    barriers = (*barricades(state), *enemies)
    size, ground = state.table.size, state.table.ground("road")
    patches = (Patch("road", ground),)
    if not rate.off_road:
        return Going(size, (*barriers, beside(size, grown(ground, ROUNDING))), patches)
    return Going(size, barriers, patches, rate.road / rate.off_road or 1.0, seeks_roads=True)


def move_of(state: Retreat, unit: Troops, rate: MoveRate | None = None, *, charging: bool = False) -> Move:
    """At its ordinary rate, unless another is given."""
    state, rate = state.model_copy(), rate or allowance(state, unit)  # its table is about to be replaced
    stands, gun, foot = state.stands(unit), unit.gun, state.charts.movement.foot

    def forbids(after: Sequence[Stand]) -> str:
        if charging:
            return _scattered(stands, after, state.charts.distances.straggling)
        if gun is None and reformed(stands, after):
            return "That is a change of formation, which takes a turn. Keep the stands in their order."
        return _scattered(stands, after, TOGETHER) or touching_enemy(state, after, unit.side)

    move = Move(
        state.table,
        stands,
        rate.road,
        going(state, unit, rate),
        state.names,
        "That path goes through a barricade or the enemy.",
        RULES,
        forbids=forbids,
        leaves=lambda after: leaves(state, unit, after),
        label=str(rate),
        words=lambda route: told(route, rate),
    )
    if gun is None:
        return move
    # Only the gun itself must keep to the road. Its crew's other stands may walk beside it.
    walking = going(state, unit, MoveRate(rate.road, rate.road * foot.off_road / foot.road))
    return replace(
        move,
        allowance=0.0 if off_the_road(state, unit) else rate.road,
        barrier="A gun must keep to the road, and cannot pass a barricade or the enemy.",
        goings={stand.id: walking for stand in stands if stand.id != gun.stand},
    )


def _scattered(before: Sequence[Stand], after: Sequence[Stand], limit: float) -> str:
    gap, error = widest_gap(after), 2 * max(stand.slack for stand in (*before, *after))
    if gap <= limit + error + ROUNDING or gap <= widest_gap(before) + error + ROUNDING:
        return ""
    return f"That leaves a gap of {inches(gap, 1)} in the unit. Keep its stands within {inches(limit)} of each other."


def off_the_road(state: Retreat, unit: Troops) -> bool:
    """Whether it has a gun that is stuck in the snow."""
    place = unit.gun and state.table.stands[unit.gun.stand].place
    return bool(
        place and not state.table.ground("road").dwithin(shapely.Point(place.point), place.error + ROUNDING)
    )


def leaves(state: Retreat, unit: Troops, stands: Sequence[Stand]) -> bool:
    """Whether French stands have been put over the far edge."""
    return unit.side == FRENCH and any(road(state).to_go(stand.at.point) <= 0 for stand in stands)


def touching_enemy(state: Retreat, stands: Sequence[Stand], side: str, spare: float = ROUNDING) -> str:
    for key in neighbours_of(state.table, stands, state.charts.distances.contact + spare):
        if (unit := state.units.get(key)) and unit.side != side and unit.active:
            return f"That touches {unit.name}, and only a charge may make contact."
    return ""


def good_place(state: Retreat, stands: Sequence[Stand], side: str) -> bool:
    """Whether these places are worth proposing, which asks more than the rules do."""
    return (
        not any(state.table.ground("building").intersects(stand.footprint) for stand in stands)
        and has_room(state.table, stands)
        and not touching_enemy(state, stands, side, 2 * ELBOW)
    )


def told(route: Route, rate: MoveRate) -> str:
    by_road = route.length_in("road")
    if route.length - by_road < SHORTEST:
        return f"{inches(route.length, 1)} of {inches(rate.road)} by road"
    if by_road < SHORTEST and rate.road:
        return f"{inches(route.length, 1)} of {inches(rate.road / route.rate)} off the road"
    both = f"{inches(by_road, 1)} by road and {inches(route.length - by_road, 1)} off it"
    return f"{both}, {route.cost / rate.road:.0%} of its move" if rate.road else both


def up_the_road(state: Retreat, move: Move, lane: float | None = None) -> Way:
    """Each stand keeps its distance from the road's middle, or closes to within `lane` of it.

    It turns to face up the road, unless that would change the formation.
    """
    line = road(state)
    starts = {stand.id: line.locate(stand.at.point) for stand in move.stands}
    right = sum(right for _, right in starts.values()) / len(starts)
    aside = 0.0 if lane is None else min(max(right, -lane), lane) - right

    def facing_the_way(distance: float, right: float) -> Places:
        return {key: line.place(start + distance, offset + right) for key, (start, offset) in starts.items()}

    has_gun = state.units[move.stands[0].unit].gun is not None  # a crew has no formation to keep
    turns = has_gun or not reformed(move.stands, put(move.stands, facing_the_way(0, 0)))

    def way(distance: float) -> Places:
        across = math.copysign(min(abs(aside), distance * 0.85), aside)
        ahead = math.sqrt(distance**2 - across**2)
        return facing_the_way(ahead, across) if turns else line.followed(move.stands, ahead, across)

    return way


def furthest(state: Retreat, move: Move, way: Way, most: float = math.inf) -> Places | None:
    side = state.units[move.stands[0].unit].side

    def good(places: Places) -> bool:
        return good_place(state, put(move.stands, places), side) and move.allows(places)

    return proposals.furthest(way, proposals.limit(move, way, most), good)


def towards(state: Retreat, move: Move, target: Troops, stop: float) -> Places | None:
    """As near to a unit as the move allows, stopping this far from it."""
    distance, own, theirs = nearest(state.table, move.stands, state.stands(target))
    direct = heading(*tape(own, theirs)) if distance else heading(own.at.point, theirs.at.point)
    ahead, best = position(state, target) - road(state).position(move.stands), None
    tries = [(proposals.straight(move, direct), distance - stop), (up_the_road(state, move), ahead)]
    tries += [(proposals.straight(move, direct + turn), distance) for turn in (25, -25, 60, -60)]
    for number, (way, most) in enumerate(tries):
        if places := furthest(state, move, way, most):
            left = nearest(state.table, put(move.stands, places), state.stands(target))[0]
            if left < distance - 0.1 and (best is None or left < best[0]):
                best = left, places
        if best and (number or best[0] <= stop + 0.01):
            break
    return best[1] if best else None


def onwards(state: Retreat, move: Move) -> Iterator[tuple[str, Places | None]]:
    """Ways to get nearer the far edge."""
    line = road(state)
    if not line.ground.is_empty and abs(line.locate(middle(move.stands).point)[1]) > line.width / 2 + STEP:
        yield "Back to the road", furthest(state, move, up_the_road(state, move, line.width / 4))
    places = furthest(state, move, up_the_road(state, move))
    yield "Up the road", places
    if places is None or line.position(put(move.stands, places)) - line.position(move.stands) < 3:
        for label, turn in (("Round to the left", -50), ("Round to the right", 50)):
            yield label, furthest(state, move, proposals.straight(move, state.march + turn))
