"""Halts: their start, their end and their reward (R-EVT-2)."""

from rules.ask import Ask
from rules.retreat import chips
from rules.retreat.distances import apart, officer_present
from rules.retreat.state import Halt, Retreat, Troops
from rules.words import count, inches, names


def on(state: Retreat, unit: Troops) -> list[Halt]:
    return [halt for halt in state.halts if unit.id in halt.units and halt.first <= state.turn]


def who(state: Retreat, halt: Halt) -> str:
    return "The column" if len(halt.units) > 4 else names(state.units[key] for key in halt.units)


def until(state: Retreat, halt: Halt) -> str:
    if halt.last is not None:
        if halt.first > state.turn:
            return f"for the next {count(halt.last - halt.first + 1, 'turn')}"
        turns = halt.last - state.turn + 1
        return "this turn" if turns == 1 else f"for {turns} turns, this one included"
    subject = state.units[halt.subject].name
    if halt.awaits == "officer":
        return (
            f"until an officer ends a turn within {inches(state.options.officer_present_range)} of {subject}"
        )
    return f"until the gap to {subject} is {inches(state.charts.distances.merge)} or less"


def describe(state: Retreat, halt: Halt) -> str:
    reward = f" The halt earns {count(halt.reward, 'chip')}." if halt.reward else ""
    leave = " Units may close up or change formation." if halt.may_close_up else ""
    return f"{who(state, halt)}: halted {until(state, halt)}, {halt.why}.{reward}{leave}"


def begin(state: Retreat, ask: Ask, halt: Halt) -> None:
    if state.in_haste and not halt.repair:
        ask.say(
            "Nobody may stop just now, so there is no halt and no reward.",
            "order",
            rule="R-CARD-D7",
            rulings=[31],
        )
    elif halt.units:
        state.halts.append(halt)
        ask.say(describe(state, halt), "order", rule=halt.rule, rulings=[28], units=halt.units)


def break_off(state: Retreat, ask: Ask, unit: Troops) -> None:
    """Falling back ends a unit's halts, and forfeits their rewards."""
    for halt in state.halts:
        if unit.id in halt.units:
            lost = " The reward is lost." if halt.reward else ""
            halt.units.remove(unit.id)
            halt.reward = 0
            ask.say(
                f"{unit.name} broke off the halt.{lost}",
                "order",
                rule="R-EVT-2",
                rulings=[28],
                units=[unit.id],
            )


def review(state: Retreat, ask: Ask, *, turn_ends: bool = False) -> None:
    """End the halts that have had their time, or have nothing more to wait for."""
    for halt in list(state.halts):
        halt.units = [key for key in halt.units if state.units[key].active]
        if halt.units and not _over(state, halt, turn_ends):
            continue
        state.halts = [other for other in state.halts if other is not halt]
        if halt.units:
            ask.say(
                f"{who(state, halt)}: the halt is over.",
                "order",
                rule=halt.rule,
                units=halt.units,
                minor=True,
            )
            chips.share_out(state, ask, f"The time spent {halt.why}", halt.reward, halt.rule)


def _over(state: Retreat, halt: Halt, turn_ends: bool) -> bool:
    if halt.last is not None:
        return turn_ends and halt.last <= state.turn
    subject = state.units[halt.subject]
    if not subject.active:
        return True
    if halt.awaits == "officer":
        return not subject.rounds or not state.officers() or (turn_ends and officer_present(state, subject))
    return any(apart(state, subject, state.units[key]) <= state.charts.distances.merge for key in halt.units)


def fire_at_nothing(ask: Ask, unit: Troops, rule: str) -> None:
    firing = [man for man in unit.men if man.can_fire]
    for man in firing:
        man.rounds = man.rounds and man.rounds - 1
    ask.say(
        f"{unit.name} wasted {count(len(firing), 'round')} on the fog.", "fire", rule=rule, units=[unit.id]
    )
