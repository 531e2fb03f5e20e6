"""Ordinary moves, leaving the table, turning, and the march of the whole column."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from rules.ask import Ask
from rules.kit import orders
from rules.kit.movement import Measured, Move
from rules.kit.proposals import STEP, limit, proposed, straight
from rules.prompts import Proposal
from rules.retreat import halts, morale
from rules.retreat.casualties import retire
from rules.retreat.distances import ROUNDING, apart, closest
from rules.retreat.move_rates import allowance, on_foot
from rules.retreat.movement import furthest, move_of, onwards, towards, up_the_road
from rules.retreat.passing_fire import offer_passing_fire
from rules.retreat.road import lead_first, position, road
from rules.retreat.state import FRENCH, Retreat, Troops, other
from rules.table.footprints import moved
from rules.table.moves import SHORTEST, Places, places_of, put
from rules.table.pieces import Place, Stand, middle
from rules.table.ranges import heading
from rules.table.routes import Route
from rules.table.table import Table
from rules.words import count, inches

Goal = Callable[[Retreat], str | None]  # given the state after a move, what it fails to do
STAND_OFF = 4.0  # inches at which a proposal to close with the enemy stops
LEEWAY = 1.0  # inches by which a move at full rate may fall short


def make(
    state: Retreat,
    ask: Ask,
    move: Move,
    text: str,
    proposals: Sequence[Proposal],
    *,
    goal: Goal = lambda after: None,
    rule: str = "R-MOV-1",
    verb: str = "moved",
) -> bool:
    """Have a move made and checked, then let the enemy fire at it. Gives whether it got there."""
    unit = state.units[move.stands[0].unit]

    def unmet(table: Table) -> str:
        stuck = not proposals and not moved(move.stands, table.of(unit.id))
        return "" if stuck else goal(state.on(table)) or ""

    offered = proposals or [Proposal(label="Stay put", places=places_of(move.stands))]
    made, placement = orders.order_move(ask, text, unit.side, move, offered, rule=rule, goal=unmet)
    return _complete(state, ask, move, made, rule, verb, seen=bool(placement.seen))


def _complete(
    state: Retreat, ask: Ask, move: Move, made: Measured, rule: str, verb: str, *, seen: bool
) -> bool:
    unit, route = state.units[made.stand.unit], max(made.routes.values(), key=lambda route: route.length)
    went, by_road = route.length >= SHORTEST, route.length_in("road")
    ask.say(
        f"{unit.name} {verb} {move.told(route)}." if went else f"{unit.name} stayed put.",
        "move",
        rule=rule,
        rulings=[7] if min(by_road, route.length - by_road) >= SHORTEST else [],
        charts=[state.charts.movement],
        units=[unit.id],
        marks=orders.trail(made.before, made.after, inches(route.length, 1)),
        minor=verb != "charged",
        brief=f"{unit.name} {verb} {inches(route.length, 1)}." if went else "",
    )
    if went and not offer_passing_fire(state, ask, move, made.paths, places_of(made.after), seen=seen):
        return False
    if move.leaves(made.after):
        _depart(state, ask, unit, lost=bool(unit.order and unit.order.kind == "scout"))
    return unit.active


def _ways(state: Retreat, unit: Troops, move: Move) -> Iterator[tuple[str, Places | None]]:
    enemy = closest(state, unit, state.active(other(unit.side)))
    awaited = any(halt.awaits == "stragglers" and halt.subject == unit.id for halt in state.halts)
    called = [state.units[halt.subject] for halt in state.halts if halt.awaits == "officer" and unit.officer]
    if unit.side == FRENCH:
        if friend := closest(state, unit, state.troops() if awaited else called):
            yield f"To {friend.name}", towards(state, move, friend, STEP)
        yield from onwards(state, move)
    elif enemy:
        yield f"Towards {enemy.name}", towards(state, move, enemy, STAND_OFF)
    if enemy and apart(state, unit, enemy) <= 2 * STAND_OFF:
        away = heading(middle(state.stands(enemy)).point, middle(move.stands).point)
        yield f"Away from {enemy.name}", furthest(state, move, straight(move, away))


def dares_to_move(state: Retreat, ask: Ask, unit: Troops) -> bool:
    """With no officer left alive, the French must test to move."""
    if (
        unit.side != FRENCH
        or state.officer_lives
        or morale.passes(state, ask, unit, "with no officer", "R-MOR-6")
    ):
        return True
    ask.say(f"{unit.name} will not move.", "move", rule="R-MOR-6", units=[unit.id])
    return False


def at_least(
    move: Move, proposals: Sequence[Proposal], progress: Callable[[Sequence[Stand]], float], text: str
) -> Goal:
    """The goal of doing about as well as the poorest proposal."""
    needed = min((progress(put(move.stands, each.places)) for each in proposals), default=-math.inf) - LEEWAY

    def goal(after: Retreat) -> str | None:
        short = needed - progress(after.table.of(move.stands[0].unit))
        return f"{text} It is {inches(short + LEEWAY, 1)} short." if short > 0 else None

    return goal


def move_freely(state: Retreat, ask: Ask, unit: Troops) -> None:
    if not dares_to_move(state, ask, unit):
        return
    move = move_of(state, unit)
    text = f"Move {unit.name}: up to {allowance(state, unit)}."
    if unit.side == FRENCH and not state.officer_lives:
        proposals = proposed(onwards(state, move))
        goal = at_least(
            move, proposals, road(state).position, "With no officer it must run for the far edge."
        )
        make(state, ask, move, f"{text} It runs for the far edge.", proposals, goal=goal, rule="R-MOR-6")
        return

    def has_left_its_place(after: Retreat) -> str | None:
        if not moved(move.stands, after.stands(unit)):
            hurried = unit.side == FRENCH and state.in_haste
            return "It has not moved yet." + (" Nobody may stop just now." if hurried else "")
        return None

    make(state, ask, move, text, proposed(_ways(state, unit, move)), goal=has_left_its_place)


def room_to_close(state: Retreat, unit: Troops) -> float:
    """How far a halted unit may move up to be just behind the next."""
    line = road(state)
    ahead = [each for each in state.troops() if position(state, each) > position(state, unit) + STEP]
    if not ahead:
        return 0.0
    rear = line.span(state.stands(lead_first(state, ahead)[-1]))[0]
    return rear - state.charts.distances.merge - line.span(state.stands(unit))[1]


def may_close_up(state: Retreat, unit: Troops) -> bool:
    halted = halts.on(state, unit)
    return bool(halted) and all(halt.may_close_up for halt in halted)


def close_up(state: Retreat, ask: Ask, unit: Troops) -> None:
    if not dares_to_move(state, ask, unit):
        return
    move, line, room = move_of(state, unit), road(state), room_to_close(state, unit)
    start, behind = line.position(move.stands), inches(state.charts.distances.merge)

    def goal(after: Retreat) -> str | None:
        gone = line.position(after.stands(unit)) - start
        return (
            None
            if -STEP <= gone <= room + STEP
            else f"It may only close up to {behind} behind the next unit."
        )

    proposals = proposed([("Close up", furthest(state, move, up_the_road(state, move), room))])
    text = f"Close {unit.name} up to {behind} behind the next unit."
    make(state, ask, move, text, proposals, goal=goal, rule="R-CARD-SK")


def way_out(state: Retreat, move: Move) -> tuple[Stand, Route] | None:
    """The route by which a unit's leading stand, or its gun, can reach the far edge."""
    line, stands = road(state), [stand for stand in move.stands if stand.id not in move.goings]
    stand = min(stands, key=lambda stand: line.to_go(stand.at.point), default=None)
    if stand is None or (to_go := max(line.to_go(stand.at.point), 0)) > move.furthest + ROUNDING:
        return None
    along, right = line.locate(stand.at.point)
    ends = [Place(*stand.at.point, state.march).offset(0, to_go)]
    for lane in (right, min(max(right, -line.width * 0.49), line.width * 0.49)):
        near = line.place(along + to_go, lane).point
        ends.append(Place(*near, state.march).offset(0, line.to_go(near)))
    routes = (move.route(stand, Place(*end)) for end in ends)
    return next(((stand, route) for route in routes if move.affords(route, stand.at.error)), None)


def march_off(
    state: Retreat, ask: Ask, move: Move, leader: Stand, route: Route, *, lost: bool = False
) -> None:
    """Follow a route off the table. The stands are lifted, not put down, since no camera could see them there."""
    paths = {
        stand.id: [(x + stand.at.x - leader.at.x, y + stand.at.y - leader.at.y) for x, y in route.path]
        for stand in move.stands
    }
    ends = {stand.id: Place(*paths[stand.id][-1], stand.at.facing) for stand in move.stands}
    if offer_passing_fire(state, ask, move, paths, ends, seen=True):
        _depart(state, ask, state.units[leader.unit], lost=lost, start=move.stands)


def leave_the_table(state: Retreat, ask: Ask, unit: Troops) -> None:
    move = move_of(state, unit)
    if not dares_to_move(state, ask, unit):
        return
    if found := way_out(state, move):
        march_off(state, ask, move, *found)
    else:  # the umpire has allowed it
        _depart(state, ask, unit, lost=False)


def _depart(state: Retreat, ask: Ask, unit: Troops, *, lost: bool, start: Sequence[Stand] = ()) -> None:
    men = count(len(unit.living), "man", "men")
    how = (
        "left the table, never to be seen again"
        if lost
        else f"got away{'' if unit.officer else f' with {men}'}"
    )
    ask.say(
        f"{unit.name} {how}. Take the stands off.",
        "move",
        rule=f"R-CARD-{unit.order.card}" if lost and unit.order else "R-VIC-3",
        units=[unit.id],
        marks=orders.trail(start, state.stands(unit)),
        weight=1,
    )
    retire(state, unit, "lost" if lost else "escaped")


def march(state: Retreat, ask: Ask, units: Sequence[Troops]) -> None:
    """Move several French units in one go. Those left standing have still to act."""
    moves = {unit.id: move_of(state, unit) for unit in lead_first(state, units) if state.stands(unit)}
    paces = [
        limit(move, up_the_road(state, move)) for key, move in moves.items() if not state.units[key].officer
    ]
    ways = [
        ("Keep together", min(filter(None, paces), default=math.inf)),
        ("Each at its best pace", math.inf),
    ]
    proposals = proposed((label, _filing(state, moves, most)) for label, most in ways)
    text = f"March the column: on foot, up to {on_foot(state)}. Any unit left standing may still act."
    marched, placement = orders.order_together(ask, text, FRENCH, moves, proposals, rule="R-MOV-1")
    for key, made in marched.items():
        state.units[key].acted = True
        _complete(state, ask, moves[key], made, "R-MOV-1", "marched", seen=bool(placement.seen))


def _filing(state: Retreat, moves: Mapping[str, Move], most: float) -> Places:
    """Each unit in turn goes as far as it can, into the room left by those ahead."""
    places = Places()
    for move in moves.values():
        move = replace(move, table=state.table)
        own = furthest(state, move, up_the_road(state, move), most) or places_of(move.stands)
        places |= own
        state = state.on(state.table.with_places(own))
    return places
