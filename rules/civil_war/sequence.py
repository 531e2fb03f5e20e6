"""The turn: two halves of seven phases. Phases with nothing to do pass by themselves.

Whether one has anything to do is judged from what everyone knows, so the pace of the game betrays no card.
"""

from collections.abc import Iterator

from rules import marks
from rules.ask import Ask
from rules.civil_war import aiming, dealing, defection, ground, melee, morale, mutiny
from rules.civil_war.damage import move_dice
from rules.civil_war.deck import known_to
from rules.civil_war.state import FIRE_PHASES, SIDES, Force, Mount, Phase, War
from rules.kit import turns
from rules.kit.actions import holding
from rules.state import Result
from rules.story import PUBLIC
from rules.table.table import Table
from rules.words import inches

RULE, VICTORY = "C-SEQ-1", "C-VIC-1"


def idle_reasons(state: War, unit: Force, phases: tuple[Phase, ...], what: str) -> list[str]:
    """Why it is not this unit's moment to act."""
    if not state.turn:
        return [turns.NOT_STARTED]
    if unit.acts_from > state.turn:
        return ["It has just changed sides, and acts from the next Red half."]
    if state.phase not in phases or state.acting != unit.side:
        return [f"It is not a {SIDES[unit.side]} {what} phase."]
    if unit.player in state.finished:
        return ["Its player has finished this phase."]
    return []


def fire_reasons(state: War, unit: Force, mount: Mount) -> list[str]:
    if mount.key in unit.fired:
        return ["It has fired this turn."]
    if reasons := idle_reasons(state, unit, FIRE_PHASES, "fire"):
        return reasons
    if state.phase == Phase.LATE_FIRE and mount.weapon == "field_guns":
        return ["Field guns have no late fire."]
    if state.phase == Phase.OPENING_FIRE and must_withdraw(state, unit):
        return ["It must withdraw this turn, so it fires late."]
    if state.phase == Phase.OPENING_FIRE and unit.moved and not unit.vehicle:
        return ["It has just got off the train, so it fires late."]
    return []


def move_reasons(state: War, unit: Force) -> list[str]:
    if reasons := idle_reasons(state, unit, (Phase.MOVEMENT,), "movement"):
        return reasons
    faults = {
        "It has had its move this turn.": unit.ordered,
        "It opened fire this turn.": unit.opened_fire,
        "It is in mutiny.": state.mutinous(unit),
    }
    return holding(faults)


def get_off_reasons(state: War, unit: Force) -> list[str]:
    """Its infantry may get off in any phase of either half."""
    faults = {
        "The train has moved, and is under way until its next movement phase.": bool(
            unit.vehicle and unit.vehicle.under_way
        ),
        "The train must withdraw.": must_withdraw(state, unit),
    }
    return holding(faults) if state.turn else [turns.NOT_STARTED]


def must_withdraw(state: War, unit: Force) -> bool:
    vehicle = unit.vehicle
    return bool(vehicle and vehicle.withdrawing and move_dice(state, unit, vehicle))


def ready(state: War, unit: Force) -> bool:
    """Whether a unit has something left to do in this phase, by its own orders."""
    if unit.lost or unit.side != state.acting or unit.player in state.finished:
        return False
    if state.phase in FIRE_PHASES:
        return any(
            not fire_reasons(state, unit, mount) and aiming.has_target(state, unit, mount)
            for mount in aiming.weapons(unit)
        )
    if state.phase == Phase.MOVEMENT:
        vehicle = unit.vehicle
        if vehicle and vehicle.infantry and not get_off_reasons(state, unit):
            return True
        return not move_reasons(state, unit) and (not vehicle or move_dice(state, unit, vehicle) > 0)
    card = state.card("mutiny")
    in_mutiny = card is not None and card.mutineers == unit.id and state.phase == Phase.CARDS
    return card is not None and in_mutiny and not mutiny.rally_reasons(state, card, unit)


def _awaiting(state: War) -> Iterator[str]:
    public = known_to(state, PUBLIC)
    if state.phase == Phase.MELEE:
        yield from dict.fromkeys(attacker.player for attacker, _ in melee.due(public))
    elif state.phase == Phase.MORALE:
        yield from dict.fromkeys(unit.player for unit in morale.due(public))
    else:
        units = [unit for unit in public.living if unit.side == state.acting]
        for seat in dict.fromkeys(unit.player for unit in units):
            if any(ready(public, unit) for unit in units if unit.player == seat):
                yield seat


def awaited(state: War) -> list[str]:
    """The seats that the phase is waiting for, as far as everyone knows."""
    return list(_awaiting(state))


def start(state: War, ask: Ask) -> None:
    if forward := ground.out_of_place(state):
        names = ", ".join(unit.name for unit in forward) if len(forward) < 4 else f"{len(forward)} units"
        text = f"Deployed further forward than {inches(state.charts.game.deploy_within)}: {names}."
        ask.say(text, rule="C-SET-1", minor=True)
    state.red_end_low = ground.red_end_low(state)
    dealing.deal(state, ask)
    state.turn = 1
    _begin_half(state, ask, "red")


def carry_on(state: War, ask: Ask) -> None:
    """Go on to the next phase that waits for someone."""
    if state.turn and not state.result:
        defection.watch(state, ask)
        while not state.result and not any(_awaiting(state)):
            next_phase(state, ask)


def next_phase(state: War, ask: Ask) -> None:
    state.finished, state.fought = [], []
    if state.phase < Phase.MORALE:
        state.phase = Phase(state.phase + 1)
        for unit in state.living if state.phase == Phase.MOVEMENT else []:
            if unit.vehicle and unit.side == state.half:
                unit.vehicle.under_way = False
    elif state.half == "red":
        _begin_half(state, ask, "white")
    elif state.turn >= state.charts.game.turns:
        finish(state, ask)
    else:
        state.turn += 1
        for unit in state.units.values():
            unit.fired, unit.leading = [], None
            unit.opened_fire = unit.ordered = unit.moved = False
            if unit.vehicle:
                unit.vehicle.odd_bullets = 0
        _begin_half(state, ask, "red")


def _begin_half(state: War, ask: Ask, side: str) -> None:
    state.half, state.phase, state.begun = side, Phase.CARDS, []
    ask.say(f"Turn {state.turn}: the {SIDES[side]} half.", "turn" if side == "red" else "note", rule=RULE)
    dealing.deliver(state, ask)
    defection.watch(state, ask)


def at_bridge(state: War, table: Table) -> tuple[str, ...]:
    """The sides with troops near the railway bridge."""
    bridge, limit = ground.field(state).bridge, state.charts.game.bridge_held_within
    return tuple(
        side
        for side in SIDES
        if not bridge.is_empty
        and any(
            ground.range_to(table, stand, bridge) <= limit
            for unit in state.living
            if unit.side == side and unit.troops and not unit.partisan
            for stand in table.of(unit.id)
        )
    )


def holders_text(sides: tuple[str, ...]) -> str:
    return f"{SIDES[sides[0]]} alone" if len(sides) == 1 else "both sides" if sides else "neither side"


def finish(state: War, ask: Ask) -> None:
    chart, bridge = state.charts.game, ground.field(state).bridge
    near = inches(chart.bridge_held_within)
    drawn = [marks.area("zone", bridge.buffer(chart.bridge_held_within))] if not bridge.is_empty else []
    table = ask.settle(
        f"Who has troops within {near} of the railway bridge?",
        lambda table: at_bridge(state, table),
        holders_text,
        rule=VICTORY,
        marks=drawn,
    )
    sides = at_bridge(state, table)
    winner = sides[0] if len(sides) == 1 else None
    text = f"Troops within {near} of the railway bridge after turn {state.turn}: {holders_text(sides)}."
    result = Result(title=f"{SIDES[winner]} victory" if winner else "A draw", text=text, winner=winner)
    turns.finish(state, ask, result, rule=VICTORY, charts=[chart], marks=drawn)
