"""What a unit's shifted stands amount to: a move to book, one that waits for a word, or a fault."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from battle.live.following.trials import Moment, Way, Ways, tried, wait_for
from battle.live.following.watch import SHOVE, Rest, Shift
from battle.live.placing import as_they_stand
from battle.live.play import Play
from battle.live.wire import Wait
from battle.positions import Positions
from battle.saved.entries import Progress
from rules.engine import NUDGE, has_left
from rules.kit.actions import Action, ToActivate, ToChange, ToCharge, ToMove
from rules.kit.charges import touches
from rules.kit.formations import reformed
from rules.prompts import Answer, Check, MoveLength
from rules.table.footprints import moved
from rules.table.moves import Places, carried, put
from rules.table.pieces import Place, middle

CONTACT = 0.25  # inches from an enemy at which a charge is offered
ASIDE = 1.5  # allowances, beyond which a stand that has left its unit is a casualty put aside


@dataclass(frozen=True)
class Booking:
    """One change to the game: back to an entry, then these actions."""

    action: Action | None  # None takes a move back
    head: int
    steps: Sequence[Progress]
    length: MoveLength | None = None
    wait: Wait | None = None
    open: bool = False  # a question follows
    spent: str = ""  # as its `Check` has it


@dataclass(frozen=True)
class Finding:
    shift: Shift
    by: str
    stage: Literal["moving", "waiting", "fault", "ready"]
    check: Check  # of the likeliest way
    bookings: Sequence[Booking] = ()  # the first is made when it is ready, and any on a tap
    wait: Wait | None = None
    adjusts: bool = False  # a move that is booked already


@dataclass(frozen=True)
class _Placed:
    """A way, with the stands where they really are."""

    way: Way
    answer: Answer
    check: Check


class Finder:
    def __init__(self, play: Play, positions: Positions) -> None:
        self._play, self._positions, self._ways = play, positions, Ways(play)

    def find(
        self, moment: Moment, shift: Shift, places: Places, then: Sequence[Answer] = ()
    ) -> Finding | None:
        """None if the unit may not move, or plainly is not moving. `then` answers what follows its placing."""
        ways = self._ways.of(shift.unit, moment)
        legal, places = [way for way in ways if not way.action.reasons], places | shift.ends
        free = [way for way in legal if isinstance(way.action.intent, ToMove)]
        moves = self._placed(free, places)
        rolls = [way for way in legal if isinstance(way.action.intent, ToActivate)]
        rolls += [way for way in free if way.asked and not way.putting]
        charges = [way for way in ways if _has_reached(way, shift)] if shift.rest else []
        good = [each for each in moves if each.check.ok]
        if shift.rest and (_is_change(shift) if good else _is_reshaped(shift)):
            changes = [way for way in legal if isinstance(way.action.intent, ToChange)]
            good = [each for each in self._placed(changes, places) if each.check.ok] + good
        made = [way for way in charges if not way.action.reasons]
        if not (moves or good or rolls or made):
            return None
        best = good[0] if good else min(moves, key=_excess, default=None)
        check = best.check if best else _straight_line(shift)
        finding = Finding(shift, legal[0].action.by, "moving", check)
        if not (shift.finished or (good and _is_finished_change(shift, good[0]))):
            if _is_no_move(shift, check):
                return None
            early = self._bookings(good[:1], then) if shift.rest >= Rest.LONG else []
            return replace(finding, bookings=early)
        bookings = self._bookings(good, then)
        if made:
            return replace(
                finding, stage="waiting", wait="charge", bookings=[*_declared(made), *bookings[:1]]
            )
        if bookings:
            changes_fit = sum(isinstance(each.way.action.intent, ToChange) for each in good)
            wait: Wait | None = "choice" if changes_fit > 1 else bookings[0].wait
            return replace(finding, stage="waiting" if wait else "ready", wait=wait, bookings=bookings)
        if rolls:
            return replace(finding, stage="waiting", wait="dice", bookings=_declared(rolls))
        if charges:
            check = check.model_copy(
                update={"text": f"It can't charge. {' '.join(charges[0].action.reasons)}", "spent": ""}
            )
        allowed = [
            replace(each, answer=each.answer.model_copy(update={"allow": True}))
            for each in moves
            if each is best
        ]
        return replace(finding, stage="fault", check=check, bookings=self._bookings(allowed, ()))

    def _placed(self, ways: Sequence[Way], places: Places) -> list[_Placed]:
        found = []
        for way in ways:
            if (prompt := way.putting) and way.asked and way.asked.check:
                stands = [stand for stand in prompt.stands if stand.place]
                ends = {stand.id: places.get(stand.id, stand.at) for stand in stands}
                if moved(stands, put(stands, ends)):
                    answer = as_they_stand(
                        way.moment.state.table, prompt, self._positions, Answer(places=ends)
                    )
                    found.append(_Placed(way, answer, way.asked.check(answer)))
        return found

    def _bookings(self, placings: Sequence[_Placed], then: Sequence[Answer]) -> list[Booking]:
        found = []
        for each in placings:
            way, progress = each.way, Progress(declaration=each.way.declaration)
            state, prompt = way.moment.state, way.putting
            run = tried(self._play, state, progress, [each.answer, *then])
            if prompt and (run := run or tried(self._play, state, progress, [each.answer])):
                state = state.on(state.table.following(way.moment.places))
                wait = wait_for(self._play.rules, state, prompt, each.answer, run)
                steps = [progress.model_copy(update={"answers": run.answers})]
                found.append(
                    Booking(
                        way.action,
                        way.moment.head,
                        steps,
                        each.check.length,
                        wait,
                        bool(run.waiting),
                        each.check.spent,
                    )
                )
        return found


def _declared(ways: Sequence[Way]) -> list[Booking]:
    """Only declared: the stands are taken as they are when the rule comes to ask for them."""
    return [
        Booking(way.action, way.moment.head, [Progress(declaration=way.declaration)], open=True)
        for way in ways
    ]


def _has_reached(way: Way, shift: Shift) -> bool:
    intent, moment = way.action.intent, way.moment
    if not isinstance(intent, ToCharge):
        return False
    targets = [
        stand.put(moment.places.get(stand.id, stand.at)) for stand in moment.state.table.of(intent.target)
    ]
    return touches(shift.after, targets, CONTACT)


def _is_change(shift: Shift) -> bool:
    """Whether it is more likely a change of formation or facing than a move, where it could be either."""
    return shift.distance <= NUDGE or reformed(shift.starts, shift.after)


def _is_reshaped(shift: Shift) -> bool:
    """Whether the stands have done anything but slide along together."""
    slid = carried(shift.starts, Place(*middle(shift.after).point, middle(shift.starts).facing))
    return any(has_left(stand, shift.ends[stand.id]) for stand in put(shift.starts, slid))


def _is_finished_change(shift: Shift, placed: _Placed) -> bool:
    """A unit forms on a stand that stays, and a gun turns without its crew."""
    if not (isinstance(placed.way.action.intent, ToChange) and shift.rest >= Rest.LONG and shift.together):
        return False
    return reformed(shift.starts, shift.after) or shift.handled.issuperset(placed.answer.places or ())


def _is_no_move(shift: Shift, check: Check) -> bool:
    if len(shift.handled) + len(shift.guessed) == len(shift.starts) and not _is_aside(shift, check):
        return False
    abandoned = shift.rest == Rest.ABANDONED and not shift.most
    return abandoned or shift.distance <= SHOVE or _is_aside(shift, check)


def _is_aside(shift: Shift, check: Check) -> bool:
    allowance = check.length.allowance if check.length else None
    return not shift.whole and allowance is not None and shift.distance > ASIDE * allowance


def _excess(placed: _Placed) -> float:
    """Of several ways that all fail, the fault to tell of is that of the one that goes furthest."""
    length = placed.check.length
    return length.over if length else math.inf


def _straight_line(shift: Shift) -> Check:
    return Check(ok=True, text="", length=MoveLength(distance=shift.distance))
