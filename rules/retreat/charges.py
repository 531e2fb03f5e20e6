"""Charges (R-MOV-3, R-MOR-2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import shapely

from rules import marks
from rules.ask import Ask
from rules.kit.charges import ChargeMove, touches
from rules.kit.close_calls import Decision, settled_gap
from rules.kit.proposals import proposed
from rules.marks import Mark
from rules.offers import UNSEEN
from rules.retreat import firing, marches, morale
from rules.retreat.distances import ROUNDING, apart, foes, officer_present
from rules.retreat.move_rates import MoveRate, move_rate
from rules.retreat.movement import move_of, touching_enemy, towards
from rules.retreat.state import FRENCH, Retreat, Troops
from rules.table.moves import Places, put
from rules.table.pieces import Stand
from rules.table.ranges import nearest, tape
from rules.words import inches

MOST_WAYS = 4  # into contact, among which the tidiest is looked for


@dataclass(frozen=True)
class ChargeGap:
    """The ground between a charger and its target."""

    distance: float
    line: Mark
    reason: str | None


def barred(state: Retreat, unit: Troops) -> list[str]:
    """Why a unit can charge nobody, leaving aside whether an officer is present."""
    reasons = []
    if unit.side == FRENCH and unit.has_charged:
        reasons.append("It has made its one charge of the game.")
    if all(man.wounded for man in unit.living):
        reasons.append("Wounded men can't charge.")
    return reasons


def charge_rate(state: Retreat, unit: Troops) -> MoveRate:
    return move_rate(state, unit).times(state.charts.movement.charge)


def charge_of(state: Retreat, unit: Troops, target: Troops, rate: MoveRate | None = None) -> ChargeMove:
    move = move_of(state, unit, rate or charge_rate(state, unit), charging=True)
    chart = state.charts.distances
    return ChargeMove(move, state.stands(target), chart.contact + ROUNDING, strings_out=chart.straggling)


def run_up(state: Retreat, unit: Troops, target: Troops) -> ChargeGap | str:
    """The run to a target, or the reason that it can't be measured."""
    for each in (unit, target):
        if not state.stands(each):
            return UNSEEN.format(each.name)
    distance, own, theirs = nearest(state.table, state.stands(unit), state.stands(target))
    reach, reason = charge_rate(state, unit), None
    too_far = f"Out of reach: {inches(distance)}, and a charge goes {reach}."
    if unit.side == FRENCH and not officer_present(state, unit):
        reason = f"No officer is within {inches(state.options.officer_present_range)}."
    elif distance > reach.fastest + ROUNDING:
        reason = too_far
    elif (found := charge_of(state, unit, target).obstacle()).fault:
        reason = too_far if found.fault == "far" else f"There is no way in. {found.text}"
    line = marks.line("melee", tape(own, theirs), inches(distance))
    return ChargeGap(round(distance, 2), line, reason)


def possible(state: Retreat, unit: Troops, target: Troops) -> bool:
    run = run_up(state, unit, target)
    return isinstance(run, ChargeGap) and run.reason is None


def _way_in(state: Retreat, charge: ChargeMove, target: Troops) -> Places | None:
    """For choice, one that keeps the unit in one piece and touches nobody else."""
    others = [
        stand for each in state.active(target.side) if each is not target for stand in state.stands(each)
    ]

    def faults(places: Places) -> tuple[bool, bool]:
        after = put(charge.move.stands, places)
        return _parted(state, after, target.side), touches(after, others, charge.contact)

    return min((way.places for way in islice(charge.ways_in(), MOST_WAYS)), key=faults, default=None)


def would_part(state: Retreat, unit: Troops, target: Troops) -> bool:
    """Whether a charge can only go in by leaving the unit on both sides of the enemy."""
    stands = state.stands(unit)
    if len(stands) == 1 or _parted(state, stands, target.side):
        return False
    places = _way_in(state, charge_of(state, unit, target), target)
    return places is not None and _parted(state, put(stands, places), target.side)


def _parted(state: Retreat, stands: Sequence[Stand], enemy: str) -> bool:
    """Whether some of a unit's stands have the enemy between them and the rest."""
    bodies = [shapely.multipolygons([s.footprint for s in state.stands(e)]) for e in state.active(enemy)]
    between = shapely.union_all(shapely.convex_hull(bodies))
    joined, rest = [stands[0]], list(stands[1:])
    for stand in joined:
        joined += [
            s for s in rest if not between.intersects(shapely.LineString([stand.at.point, s.at.point]))
        ]
        rest = [s for s in rest if s not in joined]
    return bool(rest)


def charge(state: Retreat, ask: Ask, unit: Troops, target: Troops, *, allowed: bool = False) -> bool:
    """Gives False, with nothing spent, where the charge turns out to be beyond the unit."""
    run = run_up(state, unit, target)
    assert isinstance(run, ChargeGap)

    def verdict(view: Retreat) -> Decision:
        can = possible(view, unit, target)
        return Decision(can, "the charge is on" if can else "no charge")

    text = f"Can {unit.name} charge {target.name}?"
    if not (
        allowed or verdict(settled_gap(state, ask, text, verdict, unit.id, target.id, "R-MOV-3")).outcome
    ):
        ask.say(
            f"{unit.name} can't charge {target.name}. {run.reason or ''}".strip(), "verdict", units=[unit.id]
        )
        return False
    ask.say(
        f"{unit.name} declared a charge on {target.name}, {inches(run.distance)} away.",
        "melee",
        rule="R-MOV-3",
        units=[unit.id, target.id],
        marks=[run.line],
        weight=1,
    )
    if not morale.stands_firm(state, ask, unit, target, "ordered to charge"):
        return True
    unit.has_charged = True
    firing.note_combat(state, ask, unit, target)
    held = morale.stands_firm(state, ask, target, unit, f"charged by {unit.name}")
    _go_in(state, ask, unit, target, ruled_in=held and run.reason is not None)
    return True


def _go_in(state: Retreat, ask: Ask, unit: Troops, target: Troops, *, ruled_in: bool) -> None:
    rate, contact = charge_rate(state, unit), state.charts.distances.contact + ROUNDING
    if ruled_in:  # by the umpire or a close call, so the move must not be refused for its length
        rate = rate.times(max(1.0, (apart(state, unit, target) + 1) / (rate.off_road or 1)))
    charge = charge_of(state, unit, target, rate)
    home = _way_in(state, charge, target)
    short = None if home else towards(state, charge.move, target, 2 * contact)

    def met(after: Retreat) -> bool:
        return touches(after.stands(unit), after.stands(target), contact)

    def goal(after: Retreat) -> str | None:
        if home and not met(after):
            return f"Move it into contact with {target.name}."
        return None if met(after) else touching_enemy(after, after.stands(unit), unit.side)

    where = f"into contact with {target.name}" if home else f"as far as possible after {target.name}"
    text = f"Move {unit.name} {where}: up to {rate}."
    proposals = proposed([("Into contact", home), ("As far as it goes", short)])
    if not marches.make(state, ask, charge.move, text, proposals, goal=goal, rule="R-MOV-3", verb="charged"):
        return
    if met(state):
        unit.charging, unit.attacking = True, [target.id]
        text = f"{unit.name} reached {target.name}. The melee is fought as the turn ends."
        ask.say(text, "melee", rule="R-MEL-1", units=[unit.id, target.id])
        for foe in [foe for foe in foes(state, unit) if foe is not target]:  # to be touched is to be charged
            firing.note_combat(state, ask, unit, foe)
            morale.stands_firm(state, ask, foe, unit, f"charged by {unit.name}")
        unit.attacking = [foe.id for foe in foes(state, unit)]
    else:
        text = f"The charge of {unit.name} fell short."
        ask.say(text, "melee", rule="R-MOR-3", rulings=[21], units=[unit.id])
