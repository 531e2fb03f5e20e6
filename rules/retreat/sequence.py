"""The sequence of play (R-SEQ-1)."""

from rules.ask import Ask
from rules.retreat import duties, halts, melee, merging, victory
from rules.retreat.cards.deck import CARDS
from rules.retreat.distances import foes
from rules.retreat.road import direction_of_march
from rules.retreat.state import FRENCH, Retreat, other
from rules.words import listed, names


def start(state: Retreat, ask: Ask) -> None:
    state.march, state.deck = direction_of_march(state), list(CARDS)
    unhurt = [
        unit
        for kind in ("cavalry", "infantry")
        for unit in state.troops()
        if unit.type == kind and not unit.gun and not any(man.hits for man in unit.men)
    ]
    text = f"How many start wounded? Roll a die for each of {names(unhurt)}, in that order."
    dice = ask.roll(text, FRENCH, len(unhurt), rule="R-FOR-3")
    for unit, score in zip(unhurt, dice, strict=True):
        for man in unit.men[-score:]:
            man.hits = 1
    if unhurt:
        wounds = listed(f"{sum(man.wounded for man in unit.men)} of {unit.name}" for unit in unhurt)
        ask.say(f"Wounded at the start: {wounds}.", rule="R-FOR-3", units=[unit.id for unit in unhurt])
    _begin_turn(state, ask)


def _begin_turn(state: Retreat, ask: Ask) -> None:
    state.turn += 1
    state.card_due, state.to_act, state.searched, state.moving_twice = True, FRENCH, False, []
    for unit in state.units.values():
        unit.acted, unit.charging, unit.aiding = False, False, None
    ask.say(f"Turn {state.turn}.", "turn")
    for halt in state.halts:
        if halt.awaits == "officer" and not (unit := state.units[halt.subject]).acted:
            halts.fire_at_nothing(ask, unit, halt.rule)
            unit.acted = True
    halts.review(state, ask)


def tidy(state: Retreat, ask: Ask) -> None:
    """Whatever follows by itself from the state of the table."""
    duties.review(state, ask)
    halts.review(state, ask)
    for unit in state.active():
        if unit.attacking:
            unit.attacking = [foe.id for foe in foes(state, unit) if foe.id in unit.attacking]
    victory.check_end(state, ask)


def carry_on(state: Retreat, ask: Ask, acted: str | None) -> None:
    """Hand play to whoever is next. `acted` is the side that has just used an activation, if one has."""
    tidy(state, ask)
    if state.result or (state.card_due and not acted):
        return
    first = other(acted) if acted else state.to_act or FRENCH
    state.to_act = next((side for side in (first, other(first)) if state.waiting(side)), None)
    if state.options.card_per_activation and acted:
        state.card_due = state.to_act == FRENCH
    if state.to_act is None and not melee.engagements(state):
        end_turn(state, ask)


def end_turn(state: Retreat, ask: Ask) -> None:
    for unit in state.troops():
        merging.merge_if_near(state, ask, unit)
    halts.review(state, ask, turn_ends=True)
    tidy(state, ask)
    victory.check_end(state, ask, turn_ends=True)
    if not state.result:
        _begin_turn(state, ask)
