"""Carries out a declared action."""

from rules.ask import Ask
from rules.civil_war import (
    aiming,
    defection,
    driving,
    firing,
    ground,
    melee,
    morale,
    movement,
    mutiny,
    sequence,
)
from rules.civil_war.actions import movers
from rules.civil_war.state import Force, War
from rules.kit.actions import (
    Action,
    ToChange,
    ToDoOther,
    ToFight,
    ToFire,
    ToHelp,
    ToMove,
    ToPass,
    ToProceed,
    ToRally,
    ToStop,
)
from rules.story import UMPIRE


def play(state: War, action: Action, ask: Ask) -> None:
    match action.intent:
        case _ if action.unit:
            _by_unit(state, action, ask, state.units[action.unit])
        case ToMove():
            movement.move_together(state, ask, movers(state, action.by), action.by)
        case ToStop():
            sequence.finish(state, ask)
        case ToProceed() if not state.turn:
            sequence.start(state, ask)
        case ToProceed():
            for unit in morale.due(state):
                if action.by in (UMPIRE, unit.player):
                    morale.take_test(state, ask, unit)
        case ToDoOther() if card := defection.plotting(state):
            defection.announce(state, ask, card)
        case ToPass() if action.by == UMPIRE:
            sequence.next_phase(state, ask)
        case ToPass():
            state.finished.append(action.by)
    sequence.carry_on(state, ask)


def _by_unit(state: War, action: Action, ask: Ask, unit: Force) -> None:
    if not isinstance(action.intent, ToHelp | ToRally):
        state.begin(unit)
    match action.intent:
        case ToFire(weapon=weapon, target=str(target)):
            mount = next(mount for mount in aiming.weapons(unit) if mount.key == weapon)
            firing.fire(state, ask, unit, mount, state.units[target], allowed=action.allowed)
        case ToFight(defender=str(defender)) if state.table.of(defender):
            melee.fight(state, ask, unit, state.units[defender])
        case ToHelp(helper=officer, helped=led):
            morale.lead(state, ask, state.units[officer], state.units[led], allowed=action.allowed)
        case ToRally(method=method) if card := state.card("mutiny"):
            mutiny.rally(state, ask, card, unit, method)
        case ToMove() | ToChange() if unit.vehicle:
            rule = {"move": driving.drive, "withdraw": driving.withdraw, "get-off": driving.get_off}
            rule[action.kind](state, ask, unit, unit.vehicle)
        case ToChange():
            movement.change_mounts(state, ask, unit)
        case ToMove(free=False) if (card := state.card("ice")) and (crossing := ground.ice_bridge(state)):
            movement.cross_ice(state, ask, unit, card, crossing)
        case ToMove():
            movement.move(state, ask, unit)
