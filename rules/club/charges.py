"""Charges: whether a unit can reach an enemy, its chance where dice decide, and the move itself."""

import math
from bisect import bisect_left
from dataclasses import replace

from rules import marks
from rules.ask import Ask
from rules.club import contact, limits, movement, rolling, situation, words
from rules.club.state import Body, Club
from rules.kit import orders, proposals
from rules.kit.charges import ChargeMove
from rules.kit.movement import Judgement
from rules.offers import UNSEEN
from rules.prompts import Proposal
from rules.table.accuracy import range_error
from rules.table.fire_line import beyond
from rules.table.footprints import to_touch
from rules.table.moves import Places, carried, put, shifted
from rules.table.pieces import Place, middle
from rules.table.ranges import nearest, tape
from rules.table.zones import zoning
from rules.words import inches, percent


def charge_of(state: Club, unit: Body, target: Body, far: float) -> ChargeMove:
    move = movement.move_of(state, unit, far, charging=True)
    return ChargeMove(move, state.table.of(target.id), state.charts.contact)


def _obstacle(state: Club, unit: Body, target: Body, far: float) -> Judgement:
    table = state.table
    key = (_obstacle, unit.id, target.id, far, table.lean, table.taped, limits.short_of_pips(state, unit))
    if key not in table.memo:
        charge = charge_of(state, unit, target, far)
        gap = nearest(table, charge.move.stands, charge.targets)[0]
        too_far = Judgement("far", f"Out of reach: {beyond(gap, far)}, and it goes {inches(far)}.")
        table.memo[key] = too_far if gap > charge.move.furthest + 1e-6 else charge.obstacle()
    found: Judgement = table.memo[key]
    return found


def reasons(state: Club, unit: Body, key: str, target: Body) -> list[str]:
    """Why it could not charge this enemy with the best dice. A close call is no reason."""
    if unseen := [UNSEEN.format(each.name) for each in (unit, target) if not state.table.of(each.id)]:
        return unseen
    if target in contact.foes(state, unit):
        return ["They are touching already."]
    if amiss := situation.of(state, unit, target).reasons(state.charts.all_actions[key]):
        return amiss
    far = movement.furthest(state, unit, key, target)
    found = _obstacle(state, unit, target, far)
    hopeful = found.fault == "far" and state.table.slack
    if hopeful and not _obstacle(state.on(state.table.leaning(1)), unit, target, far).fault:
        return []
    return [found.text] if found.fault else []


def chance(state: Club, unit: Body, key: str, target: Body) -> float:
    """That the dice take it far enough."""
    once = movement.allowance(state, unit, key, target)
    if not once.dice:
        return 1.0
    rolls = sorted(once.rolls, key=once.exactly)
    least = bisect_left(
        rolls,
        True,
        key=lambda each: not _obstacle(state, unit, target, max(float(once.exactly(each)), 0.0)).fault,
    )
    return float(sum(once.rolls[each] for each in rolls[least:]))


def _squared_up(state: Club, unit: Body, target: Body) -> dict[str, Places | None]:
    """Front to the middle of the side of the target that it is on."""
    stands, theirs = state.table.of(unit.id), state.table.of(target.id)
    frame = middle(theirs)
    turn = {"front": 0, "right": 90, "rear": 180, "left": 270}[zoning(theirs, middle(stands).point).zone()]
    out, clear = Place(*frame.point, frame.facing + turn), sum(state.table.size)
    facing = (out.facing + 180) % 360
    start = put(stands, carried(stands, Place(*out.offset(0, clear), facing)))
    far = to_touch([stand.footprint for stand in start], facing, [stand.footprint for stand in theirs])
    return {"Squarely into contact": shifted(start, facing, far) if far < math.inf else None}


def ways_in(state: Club, unit: Body, target: Body, run: ChargeMove) -> list[Proposal]:
    """The tidiest first."""
    ideas = {
        label: places
        for label, places in (
            movement.in_step(state, unit, run.move) | _squared_up(state, unit, target)
        ).items()
        if places and not run.judge(run.move.measure(put(run.move.stands, places)), tried=True).fault
    }
    return proposals.proposed([*ideas.items(), ("Into contact", run.way_in())])


def charge(state: Club, ask: Ask, unit: Body, key: str, target: Body, *, allowed: bool = False) -> bool:
    """Whether it got there. With the umpire's leave it does, however far that is."""
    once, far = movement.allowance(state, unit, key, target), movement.furthest(state, unit, key, target)
    pips = limits.pip_cost(state, unit)
    if once.dice and not allowed:
        what = f"Charge of {unit.name} at {target.name} ({percent(chance(state, unit, key, target))})"
        far = rolling.distance(ask, once, what, unit.side)
    gap, own, other = nearest(state.table, state.table.of(unit.id), state.table.of(target.id))
    drawn, measured = [marks.line("melee", tape(own, other), inches(gap, 1))], state
    if not allowed:
        table = ask.settle(
            f"Can {unit.name} reach {target.name}?",
            lambda table: not _obstacle(state.on(table), unit, target, far).fault,
            lambda reaches: "it reaches" if reaches else "it falls short",
            distance=gap,
            error=range_error(own, other),
            marks=drawn,
            between=(unit.id, target.id),
        )
        measured = state.on(table)
        if _obstacle(measured, unit, target, far).fault:
            if once.dice:
                movement.book(state, unit, key, pips)
            text = f"{unit.name} fell short of {target.name}, {inches(gap, 1)} away, with {inches(far)}."
            ask.say(text, "move", units=[unit.id, target.id], marks=drawn, brief="The charge falls short.")
            return False
    run = charge_of(measured, unit, target, far + sum(state.table.size) * allowed)
    offers = ways_in(state, unit, target, run)
    text = f"Move {unit.name} into contact with {target.name}."
    offers = offers or [Proposal(label="Straight at it", places=run.head_on().places)]
    made, _ = orders.order_move(ask, text, unit.side, run.move, offers, marks=drawn, judge=run.judge)
    movement.record(state, ask, unit, key, replace(run.move, allowance=far), made, pips, target)
    unit.history.append(words.CHARGED)
    return True
