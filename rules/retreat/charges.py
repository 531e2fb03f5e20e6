"""Charges (R-MOV-3, R-MOR-2)."""

from dataclasses import dataclass, replace

from rules import marks
from rules.ask import Ask
from rules.marks import Mark
from rules.offers import UNSEEN
from rules.prompts import Proposal
from rules.retreat import firing, marches, morale
from rules.retreat.distances import foes, measured, officer_present
from rules.retreat.move_rates import move_rate
from rules.retreat.movement import Move
from rules.retreat.room import ELBOW, clash, roomy
from rules.retreat.state import FRENCH, Retreat, Troops
from rules.table.moves import Places, put, shifted
from rules.table.pieces import Place, Stand
from rules.table.ranges import heading, nearest, tape
from rules.words import inches

MOST_TRIES = 4  # pairs of stands tried for a way in


@dataclass(frozen=True)
class Run:
    """The ground between a charger and its target."""

    distance: float
    error: float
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


def _move(state: Retreat, unit: Troops) -> Move:
    return Move(state, unit, move_rate(state, unit).times(state.charts.movement.charge), charging=True)


def _pairs(move: Move, target: Troops) -> list[tuple[float, Stand, Stand]]:
    table = move.state.table
    pairs = [
        (measured(table, own, theirs), own, theirs) for own in move.stands for theirs in table.of(target.id)
    ]
    return sorted(pairs, key=lambda pair: pair[0])


def _way_in(own: Stand, theirs: Stand) -> float:
    start, end = tape(own, theirs)
    return heading(start, end) if start != end else heading(own.at.point, theirs.at.point)


def _reaches(move: Move, distance: float, own: Stand, theirs: Stand) -> bool:
    if distance > move.rate.fastest:
        return False
    end = Place(*own.at.point, _way_in(own, theirs)).offset(0, distance)
    return move.reaches(own, end)


def run_up(state: Retreat, unit: Troops, target: Troops) -> Run | str:
    """The run to a target, or the reason that it can't be measured."""
    for each in (unit, target):
        if not state.stands(each):
            return UNSEEN.format(each.name)
    distance, own, theirs = nearest(state.table, state.stands(unit), state.stands(target))
    reach, reason = move_rate(state, unit).times(state.charts.movement.charge), None
    if unit.side == FRENCH and not officer_present(state, unit):
        reason = f"No officer is within {inches(state.options.officer_present_range)}."
    elif round(distance, 2) > reach.fastest or not any(
        _reaches(move, *pair) for move in [_move(state, unit)] for pair in _pairs(move, target)[:MOST_TRIES]
    ):
        reason = f"Out of reach: {inches(distance)}, and a charge goes {reach}."
    line = marks.line("melee", tape(own, theirs), inches(distance))
    return Run(round(distance, 2), own.slack + theirs.slack, line, reason)


def possible(state: Retreat, unit: Troops, target: Troops) -> bool:
    run = run_up(state, unit, target)
    return isinstance(run, Run) and run.reason is None


def charge(state: Retreat, ask: Ask, unit: Troops, target: Troops, *, allowed: bool = False) -> bool:
    """Gives False, with nothing spent, where the charge turns out to be beyond the unit."""
    run = run_up(state, unit, target)
    assert isinstance(run, Run)
    table = state.table
    if not allowed:
        table = ask.settle(
            f"Can {unit.name} charge {target.name}?",
            lambda table: possible(state.on(table), unit, target),
            lambda can: "the charge is on" if can else "no charge",
            rule="R-MOV-3",
            distance=run.distance,
            error=run.error,
            marks=[run.line],
            between=(unit.id, target.id),
        )
        if not possible(state.on(table), unit, target):
            ask.say(
                f"{unit.name} can't charge {target.name}. {run.reason or ''}".strip(),
                "verdict",
                units=[unit.id],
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
    move = _move(state, unit)
    if ruled_in:  # by the umpire or a close call, so the move must not be refused for its length
        stretch = max(1.0, (_pairs(move, target)[0][0] + 1) / move.rate.off_road)
        move = Move(state, unit, move.rate.times(stretch), charging=True)
    home = _home(move, target)
    short = None if home else marches.towards(move, target, 2 * state.charts.distances.contact)
    proposals = [
        Proposal(label=label, places=at)
        for label, at in (("Into contact", home), ("As far as it goes", short))
        if at
    ]

    def met(after: Retreat) -> bool:
        gap = nearest(after.table.leaning(1), after.stands(unit), after.stands(target))[0]
        return round(gap, 2) <= state.charts.distances.contact

    def goal(after: Retreat) -> str | None:
        if met(after):
            return None
        return (
            f"Move it into contact with {target.name}."
            if home
            else clash(after, after.stands(unit), unit.side)
        )

    text = (
        f"Move {unit.name} into contact with {target.name}"
        if home
        else f"Move {unit.name} as far as possible after {target.name}"
    )
    arrived = marches.make(
        state, ask, move, f"{text}: up to {move.rate}.", proposals, goal=goal, rule="R-MOV-3", verb="charged"
    )
    if arrived and met(state):
        unit.charging, unit.attacking = True, [target.id]
        unit.attacking = [foe.id for foe in foes(state, unit)]
        ask.say(
            f"{unit.name} reached {target.name}. The melee is fought as the turn ends.",
            "melee",
            rule="R-MEL-1",
            units=[unit.id, target.id],
        )
    elif arrived:
        ask.say(
            f"The charge of {unit.name} fell short.", "melee", rule="R-MOR-3", rulings=[21], units=[unit.id]
        )


def _home(move: Move, target: Troops) -> Places | None:
    """Places in contact: the unit goes in as it stands, and then each stand that can closes its own gap."""
    state, found = move.state, []
    for distance, own, theirs in _pairs(move, target)[:MOST_TRIES]:
        if not _reaches(move, distance, own, theirs):
            continue
        way, run = _way_in(own, theirs), max(distance - ELBOW, 0)
        places = shifted(move.stands, way, run)
        for stand in move.stands:  # one that lags, off the road perhaps, comes as far as it can
            for share in (1, 0.75, 0.5, 0.25, 0):
                places |= shifted([stand], way, run * share)
                end = places[stand.id].point
                if state.table.holds(end) and move.reaches(stand, end):
                    break
        places = _lapping(move, target, places)
        after = put(move.stands, places)
        touches = (
            round(nearest(state.table, after, state.stands(target))[0], 2) <= state.charts.distances.contact
        )
        if touches and not clash(state, after, move.unit.side, contact=True):
            if roomy(state, after, move.unit.side, contact=True):
                return places
            found.append(places)
    return found[0] if found else None


def _lapping(move: Move, target: Troops, places: Places) -> Places:
    state, places = move.state, dict(places)
    for stand in move.stands:
        moved = stand.put(places[stand.id])
        distance, _, theirs = nearest(state.table, [moved], state.stands(target))
        if distance > state.charts.distances.contact:
            closer = replace(
                moved, place=shifted([moved], _way_in(moved, theirs), distance - ELBOW)[stand.id]
            )
            friends = [
                each.footprint.buffer(-ELBOW) for each in put(move.stands, places) if each.id != stand.id
            ]
            if (
                not any(closer.footprint.intersects(friend) for friend in friends)
                and roomy(state, [closer], move.unit.side, contact=True)
                and move.allows(stand, move.going.along([stand.at.point, closer.at.point]))
            ):
                places[stand.id] = closer.at
    return places
