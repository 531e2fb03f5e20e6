"""Ordinary moves, leaving the table, turning, and the march of the whole column."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from rules.ask import Ask, Placement
from rules.kit import orders
from rules.prompts import Check, Proposal
from rules.retreat import halts, morale
from rules.retreat.casualties import retire
from rules.retreat.distances import apart, closest
from rules.retreat.move_rates import allowance, on_foot
from rules.retreat.movement import STEP, Move, told
from rules.retreat.passing_fire import run_the_gauntlet
from rules.retreat.road import lead_first, position, road
from rules.retreat.routes import Route
from rules.retreat.state import FRENCH, Retreat, Troops, other
from rules.table.footprints import moved
from rules.table.moves import Places, places_of, put
from rules.table.pieces import Place, Stand, middle
from rules.table.ranges import heading, nearest, tape
from rules.words import count, inches

Goal = Callable[[Retreat], str | None]  # given the state after a move, what it fails to do
STAND_OFF = 4.0  # inches at which a proposal to close with the enemy stops
LEEWAY = 1.0  # inches by which a move at full rate may fall short


def has_moved(before: Sequence[Stand], placement: Placement) -> bool:
    return moved(before, [placement.table.stands[stand.id] for stand in before])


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

    def check(placement: Placement) -> Check:
        if not proposals and not has_moved(move.stands, placement):
            return Check(ok=True, text="It finds no way through, and stays where it is.")
        found = move.check(placement)
        if found.ok and (fault := goal(move.state.on(placement.table))):
            return found.model_copy(update={"ok": False, "text": fault})
        return found

    offered = proposals or [Proposal(label="Stay put", places=move.staying())]
    placement = ask.place(text, move.unit.side, move.stands, offered, check, rule=rule, marks=move.reach())
    return _complete(state, ask, move, placement, rule, verb)


def _complete(state: Retreat, ask: Ask, move: Move, placement: Placement, rule: str, verb: str) -> bool:
    unit, routes = move.unit, move.routes(placement)
    ends = [placement.table.stands[stand.id] for stand in move.stands]
    worst = max(move.stands, key=lambda stand: routes[stand.id].length)
    route = routes[worst.id]
    ask.say(
        f"{unit.name} {verb} {told(route, move.pace_of(worst))}."
        if route.length >= orders.SHORTEST
        else f"{unit.name} stayed put.",
        "move",
        rule=rule,
        rulings=[7] if min(route.road, route.off_road) >= orders.SHORTEST else [],
        charts=[state.charts.movement],
        units=[unit.id],
        marks=orders.trail(move.stands, ends, inches(route.length, 1)),
        minor=verb != "charged",
    )
    places = places_of(ends)
    if route.length >= orders.SHORTEST and not run_the_gauntlet(
        state, ask, move, routes, places, seen=bool(placement.seen)
    ):
        return False
    if move.leaves(ends):
        _depart(state, ask, unit, lost=bool(unit.order and unit.order.kind == "scout"))
    return unit.active


def proposed(ways: Iterable[tuple[str, Places | None]]) -> list[Proposal]:
    found: list[Proposal] = []
    for label, places in ways:
        if places and all(places != known.places for known in found):
            found.append(Proposal(label=label, places=places))
    return found


def towards(move: Move, target: Troops, stop: float) -> Places | None:
    """As near to a unit as the move allows, stopping this far from it."""
    state, best = move.state, None
    distance, own, theirs = nearest(state.table, move.stands, state.stands(target))
    direct = heading(*tape(own, theirs)) if distance else heading(own.at.point, theirs.at.point)
    ahead = position(state, target) - position(state, move.unit)
    tries = [(move.straight(direct), distance - stop), (move.up_the_road(), ahead)]
    tries += [(move.straight(direct + turn), distance) for turn in (25, -25, 60, -60)]
    for number, (way, most) in enumerate(tries):
        if places := move.furthest(way, most):
            left = nearest(state.table, put(move.stands, places), state.stands(target))[0]
            if left < distance - 0.1 and (best is None or left < best[0]):
                best = left, places
        if best and (number or best[0] <= stop + 0.01):
            break
    return best[1] if best else None


def onwards(move: Move) -> Iterator[tuple[str, Places | None]]:
    """Ways to get nearer the far edge."""
    line = road(move.state)
    if not line.ground.is_empty and abs(line.locate(middle(move.stands).point)[1]) > line.width / 2 + STEP:
        yield "Back to the road", move.furthest(move.up_the_road(lane=line.width / 4))
    places = move.furthest(move.up_the_road())
    yield "Up the road", places
    if places is None or line.position(put(move.stands, places)) - line.position(move.stands) < 3:
        for label, turn in (("Round to the left", -50), ("Round to the right", 50)):
            yield label, move.furthest(move.straight(move.state.march + turn))


def _ways(move: Move) -> Iterator[tuple[str, Places | None]]:
    state, unit = move.state, move.unit
    enemy = closest(state, unit, state.active(other(unit.side)))
    awaited = any(halt.awaits == "stragglers" and halt.subject == unit.id for halt in state.halts)
    called = [state.units[halt.subject] for halt in state.halts if halt.awaits == "officer" and unit.officer]
    if unit.side == FRENCH:
        if friend := closest(state, unit, state.troops() if awaited else called):
            yield f"To {friend.name}", towards(move, friend, STEP)
        yield from onwards(move)
    elif enemy:
        yield f"Towards {enemy.name}", towards(move, enemy, STAND_OFF)
    if enemy and apart(state, unit, enemy) <= 2 * STAND_OFF:
        away = heading(middle(state.stands(enemy)).point, middle(move.stands).point)
        yield f"Away from {enemy.name}", move.furthest(move.straight(away))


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
        short = needed - progress(after.stands(move.unit))
        return f"{text} It is {inches(short + LEEWAY, 1)} short." if short > 0 else None

    return goal


def move_freely(state: Retreat, ask: Ask, unit: Troops) -> None:
    if not dares_to_move(state, ask, unit):
        return
    move = Move(state, unit, allowance(state, unit))
    text = f"Move {unit.name}: up to {move.rate}."
    if unit.side == FRENCH and not state.officer_lives:
        proposals = proposed(onwards(move))
        goal = at_least(
            move, proposals, road(state).position, "With no officer it must run for the far edge."
        )
        make(state, ask, move, f"{text} It runs for the far edge.", proposals, goal=goal, rule="R-MOR-6")
        return

    def has_left_its_place(after: Retreat) -> str | None:
        if not moved(move.stands, after.stands(unit)):
            hurried = unit.side == FRENCH and state.in_haste
            return "It has not moved yet." + " Nobody may stop just now." * hurried
        return None

    make(state, ask, move, text, proposed(_ways(move)), goal=has_left_its_place)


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
    move, line, room = Move(state, unit, allowance(state, unit)), road(state), room_to_close(state, unit)
    start, behind = line.position(move.stands), inches(state.charts.distances.merge)

    def goal(after: Retreat) -> str | None:
        gone = line.position(after.stands(unit)) - start
        return (
            None
            if -STEP <= gone <= room + STEP
            else f"It may only close up to {behind} behind the next unit."
        )

    proposals = proposed([("Close up", move.furthest(move.up_the_road(), room))])
    text = f"Close {unit.name} up to {behind} behind the next unit."
    make(state, ask, move, text, proposals, goal=goal, rule="R-CARD-SK")


def way_out(move: Move) -> tuple[Stand, Route] | None:
    """The route by which a unit's leading stand, or its gun, can reach the far edge."""
    line, gun = road(move.state), move.unit.gun
    stands = [stand for stand in move.stands if gun is None or stand.id == gun.stand]
    stand = min(stands, key=lambda stand: line.to_go(stand.at.point), default=None)
    if stand is None or (to_go := max(line.to_go(stand.at.point), 0)) > move.rate.fastest + 0.005:
        return None
    along, right = line.locate(stand.at.point)
    ends = [Place(*stand.at.point, move.state.march).offset(0, to_go)]
    for lane in (right, min(max(right, -line.width * 0.49), line.width * 0.49)):
        near = line.place(along + to_go, lane).point
        ends.append(Place(*near, move.state.march).offset(0, line.to_go(near)))
    return next(
        (
            (stand, route)
            for end in ends
            if move.allows(stand, route := move.best(stand, end), stand.at.error)
        ),
        None,
    )


def march_off(
    state: Retreat, ask: Ask, move: Move, leader: Stand, route: Route, *, lost: bool = False
) -> None:
    """Follow a route off the table. The stands are lifted, not put down, since no camera could see them there."""
    routes, ends = {}, {}
    for stand in move.stands:
        dx, dy = stand.at.x - leader.at.x, stand.at.y - leader.at.y
        routes[stand.id] = move.going.along([(x + dx, y + dy) for x, y in route.path])
        ends[stand.id] = Place(*routes[stand.id].path[-1], stand.at.facing)
    if run_the_gauntlet(state, ask, move, routes, ends, seen=True):
        _depart(state, ask, move.unit, lost=lost, start=move.stands)


def leave_the_table(state: Retreat, ask: Ask, unit: Troops) -> None:
    move = Move(state, unit, allowance(state, unit))
    if not dares_to_move(state, ask, unit):
        return
    if found := way_out(move):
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
    moves = [Move(state, unit, allowance(state, unit)) for unit in lead_first(state, units)]
    stands = [stand for move in moves for stand in move.stands]
    unmoved = places_of(stands)
    paces = [move.limit(move.up_the_road()) for move in moves if not move.unit.officer]
    slowest = min(filter(None, paces), default=math.inf)
    ways = [("Keep together", slowest), ("Each at its best pace", math.inf)]
    proposals = proposed((label, _filing(state, moves, most)) for label, most in ways)

    def check(placement: Placement) -> Check:
        checks = [(move.unit, move.check(placement)) for move in moves if has_moved(move.stands, placement)]
        for unit, found in checks:
            if not found.ok:
                return found.model_copy(update={"text": f"{unit.name}: {found.text}"})
        if not checks and all(each.places != unmoved for each in proposals):
            return Check(ok=False, text="No unit has moved yet.")
        text = f"{len(checks)} of {len(moves)} units moved, none too far."
        return Check(ok=True, text=text, close=any(found.close for _, found in checks))

    text = f"March the column: on foot, up to {on_foot(state)}. Any unit left standing may still act."
    placement = ask.place(text, FRENCH, stands, proposals, check, rule="R-MOV-1")
    for move in moves:
        if has_moved(move.stands, placement):
            move.unit.acted = True
            _complete(state, ask, move, placement, "R-MOV-1", "marched")


def _filing(state: Retreat, moves: Sequence[Move], most: float) -> Places:
    """Each unit in turn goes as far as it can, into the room left by those ahead."""
    table, places = state.table, Places()
    for move in moves:
        filing = Move(state.on(table), move.unit, move.rate)
        own = filing.furthest(filing.up_the_road(), most) or filing.staying()
        places |= own
        table = table.with_places(own)
    return places
