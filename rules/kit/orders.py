"""Orders to the players: move a unit or several, put these stands there, or put them down in a zone."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from shapely.geometry.base import BaseGeometry

from rules import marks
from rules.ask import Ask
from rules.kit.movement import Judgement, Measured, Move, misplaced
from rules.marks import Mark
from rules.placement import Placement
from rules.prompts import Check, Proposal, SecretCheck
from rules.table.moves import SHORTEST, Places, places_of, put
from rules.table.pieces import Stand, middle
from rules.table.ranges import turn_between, within
from rules.table.table import Table

NEAR_ENOUGH = 0.5  # inches
SQUARE_ENOUGH = 15.0  # degrees
MOST_LISTED = 3  # legal moves in one check


def order_move(
    ask: Ask,
    text: str,
    by: str,
    move: Move,
    proposals: Sequence[Proposal],
    *,
    rule: str = "",
    secret: bool = False,
    marks: Sequence[Mark] | None = None,
    escorts: Sequence[Stand] = (),
    judge: Callable[[Measured], Judgement] | None = None,
    goal: Callable[[Table], str] = lambda _: "",
    forced: bool = False,
) -> tuple[Measured, Placement]:
    """Have a unit moved, with any `escorts`, and its reach drawn unless other `marks` are given.

    `judge` stands in for the move's own. `goal` says what a legal move, or staying put, has yet to do.
    """

    def check(placement: Placement) -> Check:
        found = measured(move, placement)
        if found.moved or judge:
            checked = move.check(found, judge(found) if judge else None)
        else:
            checked = Check(ok=True, text="It has not moved.")
        if checked.ok and (fault := goal(placement.table)):
            return checked.model_copy(update={"ok": False, "text": fault})
        return checked

    drawn, stands = [move.reach()] if marks is None else marks, [*move.stands, *escorts]
    placement = ask.place(
        text, by, stands, proposals, check, rule=rule, secret=secret, marks=drawn, forced=forced
    )
    return measured(move, placement), placement


def order_together(
    ask: Ask,
    text: str,
    by: str,
    moves: Mapping[str, Move],
    proposals: Sequence[Proposal] = (),
    *,
    rule: str = "",
    seeming: Mapping[str, float] | None = None,
) -> tuple[dict[str, Measured], Placement]:
    """Have any of several units moved, and check them all at once. Gives the moves of those that did.

    Where an allowance may be a secret, the other seats see a check against the `seeming` ones.
    """
    stands = [stand for move in moves.values() for stand in move.stands]
    staying = Proposal(label="All stay", places=places_of(stands))
    may_stay = not proposals or any(proposal.places == staying.places for proposal in proposals)

    def made(placement: Placement) -> dict[str, Measured]:
        return {key: found for key, move in moves.items() if (found := measured(move, placement)).moved}

    def check_against(allowances: Mapping[str, float], placement: Placement) -> Check:
        checks = []
        for key, move in moves.items():
            allowance = allowances.get(key, move.allowance)
            if (found := measured(move := replace(move, allowance=allowance), placement)).moved:
                checks.append((move.names[key], replace(move, table=placement.table).check(found)))
        faults = [(name, checked) for name, checked in checks if not checked.ok]
        if not checks:
            return Check(ok=may_stay, text="No unit has moved yet.")
        if len(checks) > MOST_LISTED and not faults:
            said = f"{len(checks)} of {len(moves)} units moved, none too far."
        else:
            said = " ".join(f"{name}: {checked.text}" for name, checked in faults or checks)
        drawn = [mark for _, checked in faults for mark in checked.marks]
        return Check(ok=not faults, text=said, close=any(checked.close for _, checked in checks), marks=drawn)

    def check(placement: Placement) -> Check:
        true = check_against({}, placement)
        return SecretCheck(**dict(true), for_others=check_against(seeming, placement)) if seeming else true

    placement = ask.place(text, by, stands, proposals or [staying], check, rule=rule)
    return made(placement), placement


def measured(move: Move, placement: Placement) -> Measured:
    return move.measure([placement.table.stands[stand.id] for stand in move.stands], placement.paths)


def send(
    ask: Ask,
    text: str,
    by: str,
    stands: Sequence[Stand],
    places: Places,
    *,
    rule: str = "",
    facing: bool = True,
) -> Placement:
    """A forced move. Each stand must end near its given place and, if `facing` matters, square to it."""

    def check(placement: Placement) -> Check:
        astray = [
            stand
            for stand in placement.stands
            if math.dist(stand.at.point, places[stand.id].point) > NEAR_ENOUGH + stand.at.error + 1e-6
            or (facing and abs(turn_between(stand.at.facing, places[stand.id].facing)) > SQUARE_ENOUGH + 1e-6)
        ]
        return _tally(len(placement.stands) - len(astray), len(placement.stands), "in place")

    zone = marks.area("zone", within(put(stands, places), NEAR_ENOUGH))
    proposal = Proposal(label="As shown", places=places)
    return ask.place(text, by, stands, [proposal], check, rule=rule, marks=[zone], forced=True)


def put_in_zone(
    ask: Ask,
    text: str,
    by: str,
    stands: Sequence[Stand],
    zone: BaseGeometry,
    proposal: Places,
    *,
    rule: str = "",
    arrival: bool = False,
    secret: bool = False,
    inside: Callable[[Stand], bool] | None = None,
    forbids: Callable[[Sequence[Stand]], str] = lambda _: "",
) -> Placement:
    """Have stands put down so that each one's centre is in a zone, or else so that each is `inside`."""

    def check(placement: Placement) -> Check:
        down = placement.stands
        tally = _tally(sum(map(inside or partial(centred_in, zone), down)), len(down), "in the zone")
        # Where there is no room, the proposal is the best that can be done.
        crowding = "" if places_of(down) == proposal else misplaced(placement.table, down, {}).text
        return Check(ok=False, text=fault) if tally.ok and (fault := forbids(down) or crowding) else tally

    proposals, drawn = [Proposal(label="As shown", places=proposal)], [marks.area("zone", zone)]
    return ask.place(
        text, by, stands, proposals, check, rule=rule, secret=secret, marks=drawn, arrival=arrival
    )


def centred_in(zone: BaseGeometry, stand: Stand) -> bool:
    return zone.distance(stand.footprint.centroid) <= stand.at.error + 1e-6


def trail(before: Sequence[Stand], after: Sequence[Stand], text: str = "") -> list[Mark]:
    """The arrow of a unit's move, for the log and the film. One that stayed where it was has none."""
    if not (before and after):
        return []
    ends = middle(before).point, middle(after).point
    return [marks.line("trail", ends, text)] if math.dist(*ends) >= SHORTEST else []


def _tally(right: int, count: int, where: str) -> Check:
    if right == count:
        return Check(
            ok=True, text=f"The stand is {where}." if count == 1 else f"All {count} stands are {where}."
        )
    return Check(
        ok=False,
        text=f"The stand is not {where}." if count == 1 else f"{right} of {count} stands are {where}.",
    )
