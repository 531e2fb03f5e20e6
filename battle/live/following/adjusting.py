"""A booked move that is adjusted is booked afresh from its start, and the moves since then are played again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from battle.live.following.findings import Booking, Finder, Finding
from battle.live.following.trials import Moment, tried
from battle.live.following.watch import SHOVE, Shift
from battle.live.play import Play
from battle.saved.entries import Progress
from rules import engine
from rules.kit.actions import Action, ToChange, ToMove
from rules.prompts import Check, Choose
from rules.state import State
from rules.story import PUBLIC, UMPIRE, Line
from rules.table.moves import Places, places_of
from rules.table.pieces import Stand

MOST_MOVES = 16  # that are played again for one adjustment


@dataclass(frozen=True)
class MadeMove:
    """A unit's move that rolled no die and showed no secret."""

    entry: int  # that it has, or will have once the other side has answered
    parent: int
    unit: str
    action: Action
    progress: Progress
    ends: Places
    open: bool


def latest_moves(play: Play, progress: Progress | None) -> list[MadeMove]:
    """The moves since anything else was done, oldest first. `progress` is the open action, if that counts."""
    found = []
    if progress and play.run:
        asked = play.waiting.prompt if play.waiting else None
        if not isinstance(asked, Choose) or asked.secret or play.run.drew_card:
            return []
        if not (
            made := _made(play.journal.next_entry(), play.record.head, progress, play.run.lines, open=True)
        ):
            return []
        found.append(made)
    for parent, entry in reversed(list(pairwise(play.recent[-MOST_MOVES - 1 :]))):
        made = _made(entry.id, parent.id, play.journal.progress_of(entry.id), entry.lines)
        if not made or entry.drew_card or _may_have_dealt_a_secret(play, made, parent.turn):
            break
        found.append(made)
    return found[::-1]


def _may_have_dealt_a_secret(play: Play, made: MadeMove, turn: int) -> bool:
    """Secrets come as play passes on. Such a move is final either way, or its being so would tell."""
    rules, state = play.rules, play.settled
    if rules.known_to(state, PUBLIC) is state:
        return False
    sides, to_act = {seat.key: seat.side for seat in rules.seats(state)}, rules.summary(state, PUBLIC).to_act
    return turn != state.turn or sides.get(made.action.by) not in map(sides.get, to_act)


def _made(
    entry: int, parent: int, progress: Progress, lines: Sequence[Line], open: bool = False
) -> MadeMove | None:
    action, answers = progress.declaration.action, [each for each in progress.answers if not each.unasked]
    if not (action and action.unit and isinstance(action.intent, ToMove | ToChange) and answers):
        return None
    chosen = all(answer.choice and not answer.dice for answer in answers[1:])
    if not (answers[0].places and chosen) or any(line.reveals or line.only is not None for line in lines):
        return None
    return MadeMove(entry, parent, action.unit, action, progress, answers[0].places, open)


def adjusted(
    play: Play, finder: Finder, state: State, moves: Sequence[MadeMove], shift: Shift, places: Places
) -> Finding | None:
    """The first of `moves`, which was made in `state`, as it is after a `shift` from where it was booked."""
    made, later = moves[0], moves[1:]
    declared = made.progress.declaration
    friends = [each for each in later if each.action.by == made.action.by]
    # Once the other side has answered a move with its own, there is only tidying up.
    if len(friends) < len(later) and shift.distance > SHOVE:
        return None
    own = [engine.rightful(state, stand) for stand in state.table.of(made.unit)]
    if declared.places.keys() >= made.ends.keys() and not own:  # first seen since the last action
        own = [state.table.stands[key].put(declared.places[key]) for key in made.ends]
    ends = {stand.id: shift.ends.get(stand.id, stand.at) for stand in own}
    handled = frozenset(ends if shift.whole or shift.together else shift.handled & ends.keys())
    whole = replace(shift, starts=own, ends=ends, handled=handled)
    if _is_away(own, made.ends) and not _is_away(own, ends):
        steps = _again(play, state, later, places_of(own)) if shift.rest and not made.action.allowed else None
        back = Booking(None, made.parent, steps or ())
        return (
            None
            if steps is None
            else Finding(whole, made.action.by, "ready", Check(ok=True, text=""), [back])
        )
    there = {key: place for each in friends for key, place in each.ends.items()}
    unbooked = frozenset([*declared.unbooked, *(each.unit for each in friends)]) - {made.unit}
    moment = Moment(made.parent, state, declared.places | there | places_of(own), unbooked, declared.rulings)
    # The other side is asked again only if the move is now another.
    then = [a for a in made.progress.answers if a.places is None] if shift.distance <= SHOVE else []
    found = finder.find(moment, replace(whole, distance=_furthest(whole)), places, then)
    if found is None:
        return None
    bookings = [each for booking in found.bookings if (each := _followed_by(play, state, booking, later))]
    if found.stage in ("ready", "waiting") and not bookings:
        return None
    if found.wait == "turn" and _same_turn(play, state, bookings[0]):
        found = replace(found, stage="ready", wait=None)
    if found.stage == "waiting" and shift.distance <= engine.NUDGE and found.wait != "charge":
        return None
    return replace(found, bookings=bookings, adjusts=True)


def _is_away(starts: Sequence[Stand], places: Places) -> bool:
    return any(engine.has_left(stand, places.get(stand.id, stand.at)) for stand in starts)


def _furthest(shift: Shift) -> float:
    return max(math.dist(stand.at.point, shift.ends[stand.id].point) for stand in shift.starts)


def _same_turn(play: Play, state: State, booking: Booking) -> bool:
    """Whether the game would be waiting for just what it is now: the player has said once that his turn is over."""
    for progress in booking.steps:
        if (
            not (run := tried(play, state, progress))
            or run.waiting
            or any(line.reveals for line in run.lines)
        ):
            return False
        state = run.state
    now, then = (play.rules.summary(each, UMPIRE).to_act for each in (play.state, state))
    return (state.turn, then, state.result) == (play.state.turn, now, play.state.result)


def _followed_by(play: Play, state: State, booking: Booking, later: Sequence[MadeMove]) -> Booking | None:
    if not later:
        return booking
    (first,) = booking.steps
    run = None if booking.open else tried(play, state, first)
    ends = next((answer.places for answer in first.answers if answer.places), {})
    steps = _again(play, run.state, later, ends) if run else None
    return None if steps is None else replace(booking, steps=[first, *steps], open=later[-1].open)


def _again(play: Play, state: State, moves: Sequence[MadeMove], places: Places) -> list[Progress] | None:
    """These moves with other stands at these places. None unless each is still legal, and asks nothing new."""
    steps = []
    for made in moves:
        declared = made.progress.declaration
        progress = Progress(declaration=declared.model_copy(update={"places": declared.places | places}))
        start = state.on(state.table.following(progress.declaration.places))
        offered = play.rules.actions(start, UMPIRE, made.unit)
        if not any(each.key == made.action.key and each.reasons == made.action.reasons for each in offered):
            return None
        run = tried(play, state, progress, made.progress.answers)
        if run is None or bool(run.waiting) != made.open or any(line.reveals for line in run.lines):
            return None
        state = run.state
        steps.append(progress.model_copy(update={"answers": run.answers}))
    return steps
