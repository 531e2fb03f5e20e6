"""Carries out a declared action."""

from rules.ask import Ask
from rules.boxer import charges, firing, manoeuvre, sequence
from rules.boxer.changes import change
from rules.boxer.charge_reach import Assault
from rules.boxer.follow_up import resolve
from rules.boxer.forces import SIDES
from rules.boxer.hiding import choose_hiding_place
from rules.boxer.melee_sides import pending
from rules.boxer.move_rates import full_move
from rules.boxer.movement import move
from rules.boxer.state import Game, Orders, Troops
from rules.kit.actions import (
    Action,
    ToActivate,
    ToChange,
    ToCharge,
    ToDoOther,
    ToFight,
    ToFire,
    ToHelp,
    ToMove,
    ToPass,
)
from rules.state import Result


def play(state: Game, action: Action, ask: Ask) -> None:
    if leader := state.leaders.get(action.unit or ""):
        move(state, ask, leader, full_move(state, leader))
        leader.moved = True
    elif action.unit:
        _by_unit(state, ask, state.troops[action.unit], action)
    elif action.kind == "start":
        sequence.start(state, ask)
    elif action.kind == "initiative":
        sequence.initiative(state, ask)
    elif isinstance(fight := action.intent, ToFight):
        resolve(
            state,
            ask,
            next(each for each in pending(state) if any(c.charger == fight.attacker for c in each)),
        )
    elif isinstance(action.intent, ToPass):
        state.ceased = True
        did = "ended its manoeuvre" if state.phase == "manoeuvre" else "ceased fire"
        ask.say(f"The {SIDES[sequence.acting(state)]} side {did}.", rule="B-SEQ-2", minor=True)
    else:
        sequence.end(
            state, ask, Result(title="Game stopped", text=f"The umpire stopped play in turn {state.turn}.")
        )
    sequence.carry_on(state, ask)


def _by_unit(state: Game, ask: Ask, unit: Troops, action: Action) -> None:
    match action.intent:
        case ToDoOther():
            choose_hiding_place(state, ask, unit)
        case ToActivate():
            manoeuvre.roll(state, ask, unit)
        case ToMove():
            move(state, ask, unit, state.orders[unit.id].move * full_move(state, unit))
            manoeuvre.finish(state, ask, unit)
        case ToPass() if action.kind == "stay":
            ask.say(f"{unit.name} stayed put.", "move", rule="B-MAN-2", units=[unit.id], minor=True)
            manoeuvre.finish(state, ask, unit)
        case ToChange(to=to):
            left = state.orders[unit.id].after_change
            if change(state, ask, unit, to):
                state.orders[unit.id] = Orders(move=left or 0)
                if not left:
                    manoeuvre.finish(state, ask, unit)
        case ToCharge(target=target):
            allowance = state.orders[unit.id].move * full_move(state, unit)
            assault = Assault(state, unit, state.troops[target], allowance)
            if declared := charges.declare(state, ask, assault, allowed=action.allowed):
                charges.charge(state, ask, declared)
                manoeuvre.finish(state, ask, unit)
        case ToHelp(helped=friend):
            manoeuvre.share(state, ask, unit, state.troops[friend])
        case _:
            _in_the_fire_phase(state, ask, unit, action)


def _in_the_fire_phase(state: Game, ask: Ask, unit: Troops, action: Action) -> None:
    in_turn = state.phase != "manoeuvre" and unit.id in state.up
    if in_turn:  # those before it in the order have let their turn go
        state.queue = state.queue[state.queue.index(unit.id) :] if unit.id in state.queue else state.queue
    match action.intent:
        case ToFire(target=str(target)):
            firing.fire(state, ask, unit, state.troops[target], allowed=action.allowed)
        case ToFire() if action.kind == "independent":
            firing.independent_fire(state, ask, unit)
        case ToFire():
            firing.area_fire(state, ask, unit)
        case ToPass():
            state.queue.remove(unit.id)
            ask.say(f"{unit.name} held fire.", rule="B-FIRE-1", units=[unit.id], minor=True)
