"""Runs one action of any rule set, as far as its answers go."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic

from rules.ask import Ask, Supply, Suspended
from rules.errors import Refused
from rules.kit.actions import Action
from rules.kit.tools import Use
from rules.prompts import Answer, Asked, Habits
from rules.ruleset import RuleSet, S
from rules.state import State
from rules.story import UMPIRE, Line
from rules.table.moves import places_of
from rules.table.pieces import Place, Stand
from rules.table.ranges import turn_between
from rules.table.rulings import Ruling
from rules.words import inches

# A stand that is bumped less than this has not moved.
NUDGE = 0.5  # inches
TWIST = 20.0  # degrees
FREE_TWIST = 10.0  # where no move is against the rules, so that one logged in error costs nothing


@dataclass(frozen=True)
class Run(Generic[S]):
    state: S  # as far as the action has got
    lines: list[Line]
    answers: list[Answer]
    waiting: Asked | None  # None once the action is finished
    drew_card: bool


def run(state: S, rule: Callable[[S, Ask], None], answers: Sequence[Answer], supply: Supply) -> Run[S]:
    """Run a rule on a fork of the state, with the recorded answers and then any that `supply` gives."""
    fork = state.fork()
    ask = Ask(fork, answers, supply)
    try:
        rule(fork, ask)
    except Suspended as suspended:
        return Run(fork, ask.lines, ask.answers, suspended.asked, ask.drew_card)
    return Run(fork, ask.lines, ask.answers, None, ask.drew_card)


def rightful(state: State, stand: Stand) -> Stand:
    """A stand at the place where the rules last put it."""
    return stand.put(state.out_of_turn[stand.id]) if stand.id in state.out_of_turn else stand


def strays(state: State, places: Mapping[str, Place], twist: float = TWIST) -> dict[str, float]:
    """The stands that are not at their rightful places, with how far off each is."""
    found = {}
    for stand in state.table.placed:
        home, place = rightful(state, stand), places.get(stand.id, stand.at)
        if has_left(home, place, twist):
            found[stand.id] = math.dist(place.point, home.at.point)
    return found


def accept(state: State, stands: Collection[str]) -> None:
    """From now on these are rightly where the table has them."""
    state.out_of_turn = {key: place for key, place in state.out_of_turn.items() if key not in stands}


def has_left(stand: Stand, place: Place, twist: float = TWIST) -> bool:
    """Whether a stand that is now at this place has been more than bumped."""
    if place == stand.place:
        return False
    turned = abs(turn_between(place.facing, stand.at.facing)) > twist and not stand.round
    return turned or math.dist(place.point, stand.at.point) > NUDGE + place.error + stand.at.error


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
    habits: Habits | None = None,
    unbooked: Collection[str] = (),
) -> Callable[[S, Ask], None]:
    """An action as a rule to `run`, on the table as it stood when the action was declared.

    Units that are `unbooked` count where they stand and keep their starts, with nothing said of it.
    """

    def rule(state: S, ask: Ask) -> None:
        unlogged = _log_free_moves(rules, state, action, places, unbooked, ask)
        before, ask.habits = state.table, habits or Habits()
        astray = {
            key: distance
            for key, distance in (strays(state, unlogged) if state.turn else {}).items()
            if flag_moves or before.stands[key].unit in unbooked
        }
        homes = {key: rightful(state, before.stands[key]) for key in astray}
        # Players often move a unit first and tap afterwards. Its move is still measured from its start.
        movers = _movers(rules, state, action).difference(unbooked) if astray else set()
        early = {key: home.at for key, home in homes.items() if home.unit in movers}
        state.out_of_turn = {key: home.at for key, home in homes.items() if key not in early}
        state.table = before.following({**unlogged, **early}).with_disputes(rulings)
        late = [state.table.stands[key] for key in state.out_of_turn]
        if news := [s for s in late if s.unit not in unbooked and has_left(before.stands[s.id], s.at)]:
            for card in rules.summary(state, UMPIRE).units:
                if moved := [astray[stand.id] for stand in news if stand.unit == card.id]:
                    how = f"moved {inches(max(moved), 1)}" if max(moved) > NUDGE else "changed facing"
                    ask.say(f"{card.name} {how} out of turn.", "umpire", units=[card.id])
        if action.reasons:
            # The reasons are the umpire's to know: they may rest on a secret.
            ask.say(f"The umpire allows it: {' '.join(action.reasons)}", "umpire", only=[])
            ask.say("The umpire allows an action outside the rules.", "umpire")
        rules.play(state, _with_intent(rules, state, action), ask)
        now = {stand.id: stand.at for stand in state.table.placed} if late else {}
        accept(state, [stand.id for stand in late if stand.id not in now or has_left(stand, now[stand.id])])

    return rule


def with_tool(rules: RuleSet[S], use: Use, seat: str) -> Callable[[S, Ask], None]:
    """A seat's use of a tool as a rule to `run`."""

    def rule(state: S, ask: Ask) -> None:
        assert rules.tools
        side = next((each.side for each in rules.seats(state) if each.key == seat), None)
        rules.tools.use(state, use, side, ask)

    return rule


def is_free(rules: RuleSet[S], state: S) -> bool:
    """Whether any unit may move at any time, and each move is only to be logged."""
    return bool(state.turn and rules.tools and rules.tools.free(state))


def _log_free_moves(
    rules: RuleSet[S],
    state: S,
    action: Action,
    places: Mapping[str, Place],
    unbooked: Collection[str],
    ask: Ask,
) -> Mapping[str, Place]:
    """Where no move is out of turn, each is logged as it is found. Gives the places that are still to be taken in."""
    if not (rules.tools and is_free(rules, state)):
        return places
    before, now = state.table.following(state.out_of_turn), places_of(state.table.placed) | dict(places)
    state.table, state.out_of_turn = before, {}
    later = {key: now[key] for unit in unbooked for key in places_of(before.of(unit))}
    places = {key: place for key, place in now.items() if key not in later}
    mover = action.unit if action.moves else None  # its own action will measure its move
    moved = dict.fromkeys(before.stands[key].unit for key in strays(state, places, FREE_TWIST))
    state.table = before.following({**places, **places_of(before.of(mover) if mover else ())})
    for unit in moved:
        if unit != mover:
            rules.tools.log_move(state, before.of(unit), ask)
    return later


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
