"""Runs one action of any rule set, as far as its answers go."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic

from rules.ask import Ask, Supply, Suspended
from rules.errors import Refused
from rules.kit.actions import Action
from rules.prompts import Answer, Asked
from rules.ruleset import RuleSet, S
from rules.state import State
from rules.story import UMPIRE, Line
from rules.table.pieces import Place
from rules.table.ranges import turn_between
from rules.table.rulings import Ruling
from rules.words import inches

# A stand that is bumped less than this has not moved.
NUDGE = 0.5  # inches
TWIST = 20.0  # degrees


@dataclass(frozen=True)
class Run(Generic[S]):
    state: S  # as far as the action has got
    lines: list[Line]
    answers: list[Answer]
    waiting: Asked | None  # None once the action is finished


def run(state: S, rule: Callable[[S, Ask], None], answers: Sequence[Answer], supply: Supply) -> Run[S]:
    """Run a rule on a fork of the state, with the recorded answers and then any that `supply` gives."""
    fork = state.fork()
    ask = Ask(fork, answers, supply)
    try:
        rule(fork, ask)
    except Suspended as suspended:
        return Run(fork, ask.lines, ask.answers, suspended.asked)
    return Run(fork, ask.lines, ask.answers, None)


def strays(state: State, places: Mapping[str, Place]) -> dict[str, float]:
    """The stands that are not where the rules last left them, with how far off each is."""
    found = {}
    for stand in state.table.placed:
        if (place := places.get(stand.id)) and place != stand.place:
            distance = math.dist(place.point, stand.at.point)
            turned = abs(turn_between(place.facing, stand.at.facing))
            if distance > NUDGE + place.error + stand.at.error or (turned > TWIST and not stand.round):
                found[stand.id] = distance
    return found


def find_action(rules: RuleSet[S], state: S, seat: str, unit: str | None, key: str) -> Action:
    """The action with this key, legal or not."""
    action = next((action for action in rules.actions(state, seat, unit) if action.key == key), None)
    if action is None:
        raise Refused("That action is not on offer now.")
    return action


def offered(
    rules: RuleSet[S], state: S, seat: str, unit: str | None, key: str, allow: bool = False
) -> Action:
    """The action with this key, if the seat may declare it now."""
    action = find_action(rules, state, seat, unit, key)
    if action.reasons and (action.impossible or not allow):
        raise Refused(" ".join(action.reasons))
    return action


def declared(
    rules: RuleSet[S],
    action: Action,
    places: Mapping[str, Place],
    flag_moves: bool = True,
    rulings: Sequence[Ruling] = (),
) -> Callable[[S, Ask], None]:
    """An action as a rule to `run`, on the table as it stood when the action was declared."""

    def rule(state: S, ask: Ask) -> None:
        astray = strays(state, places) if state.turn and flag_moves else {}
        units = {stand: state.table.stands[stand].unit for stand in astray}
        # Players often move a unit first and tap afterwards. Its move is still measured from its start.
        movers = _movers(rules, state, action) if astray else set()
        early = {stand for stand, unit in units.items() if unit in movers}
        state.table = state.table.following({key: place for key, place in places.items() if key not in early})
        state.table = state.table.with_disputes(rulings)
        if late := astray.keys() - early:
            for card in rules.summary(state, UMPIRE).units:
                if moved := [astray[stand] for stand in late if units[stand] == card.id]:
                    how = f"moved {inches(max(moved), 1)}" if max(moved) > NUDGE else "changed facing"
                    ask.say(f"{card.name} {how} out of turn.", "umpire", units=[card.id])
        if action.reasons:
            # The reasons are the umpire's to know: they may rest on a secret.
            ask.say(f"The umpire allows it: {' '.join(action.reasons)}", "umpire", only=[])
            ask.say("The umpire allows an action outside the rules.", "umpire")
        rules.play(state, _with_intent(rules, state, action), ask)

    return rule


def _with_intent(rules: RuleSet[S], state: S, action: Action) -> Action:
    """An action that was left open in format 1 takes the intent of the one now offered under its key."""
    if action.intent:
        return action
    for unit in dict.fromkeys([action.unit, None]):
        for same in rules.actions(state, action.by, unit):
            if (same.key, same.unit) == (action.key, action.unit):
                return action.model_copy(update={"intent": same.intent})
    raise Refused("That action is not on offer now.")


def _movers(rules: RuleSet[S], state: S, action: Action) -> set[str]:
    """The units that an action moves. A move that names no unit is for all of its side that may act."""
    if not action.moves:
        return set()
    if action.unit:
        return {action.unit, *action.along}
    sides = {seat.side for seat in rules.seats(state) if seat.key == action.by}
    return {card.id for card in rules.summary(state, UMPIRE).units if card.ready and card.side in sides}
