"""Carries out an action."""

from rules.ask import Ask
from rules.kit.actions import (
    Action,
    ToCharge,
    ToFire,
    ToHelp,
    ToLoad,
    ToPass,
)
from rules.retreat import charges, duties, firing, guns, marches, melee, on_the_spot, searching, sequence
from rules.retreat.actions import column, may_pass
from rules.retreat.cards import deck
from rules.retreat.road import lead_first
from rules.retreat.state import FRENCH, Retreat, Troops
from rules.state import Result
from rules.words import names

_PLAIN = {
    "move": marches.move_freely,
    "exit": marches.leave_the_table,
    "close-up": marches.close_up,
    "obey": duties.obey,
    "formation": on_the_spot.change_formation,
    "pivot": on_the_spot.pivot,
    "clear": on_the_spot.clear_barricade,
    "search": searching.search,
}


def play(state: Retreat, action: Action, ask: Ask) -> None:
    if action.unit is None:
        _play_main(state, action, ask)
        return
    unit = state.units[action.unit]
    order = unit.order
    spent = _activate(state, action, ask, unit)
    unit.acted |= spent
    if spent and order and order.optional and action.kind != "obey":
        unit.order = None
    sequence.carry_on(state, ask, unit.side if spent else None)


def _play_main(state: Retreat, action: Action, ask: Ask) -> None:
    match action.kind:
        case "start":
            sequence.start(state, ask)
            sequence.tidy(state, ask)
        case "card":
            deck.draw(state, ask)
            sequence.carry_on(state, ask, None)
        case "melee":
            melee.fight_all(state, ask)
            sequence.end_turn(state, ask)
        case "march":
            marches.march(state, ask, column(state)[1])
            sequence.carry_on(state, ask, FRENCH)
        case "march-off":
            for unit in lead_first(state, column(state)[0]):
                marches.leave_the_table(state, ask, unit)
            sequence.carry_on(state, ask, FRENCH)
        case "pass-rest":
            _pass(ask, may_pass(state, action.by))
            sequence.carry_on(state, ask, action.by)
        case "stop":
            state.result = Result(title="Stopped early", text="A game that is stopped early has no result.")
            ask.say("The umpire stops the game. It has no result.", "result", rule="R-VIC-3", rulings=[26])


def _pass(ask: Ask, units: list[Troops]) -> None:
    for unit in units:
        unit.acted = True
    ask.say(f"{names(units)} passed.", rule="R-SEQ-1", minor=True, units=[unit.id for unit in units])


def _activate(state: Retreat, action: Action, ask: Ask, unit: Troops) -> bool:
    """Gives whether it used the unit's activation."""
    match action.intent:
        case ToFire(weapon=weapon, target=str(target)):
            return firing.fire(state, ask, unit, state.units[target], weapon, allowed=action.allowed)
        case ToCharge(target=target):
            return charges.charge(state, ask, unit, state.units[target], allowed=action.allowed)
        case ToLoad(ammunition=load, rounds=rounds) if unit.gun:
            if load:
                guns.start_loading(state, unit.gun, "ball" if load == "ball" else "canister", rounds > 1)
            guns.work(state, ask, unit, unit.gun)
        case ToHelp(helped=gun):
            guns.take_over(state, ask, unit, state.units[gun])
            return False
        case ToPass():
            _pass(ask, [unit])
        case _ if action.kind == "leave-gun":
            guns.leave(state, ask, unit)
            return False
        case _:
            _PLAIN[action.kind](state, ask, unit)
    return True
