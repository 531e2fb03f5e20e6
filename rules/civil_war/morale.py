"""Morale tests, and the heroic leadership that helps them."""

from rules.ask import Ask
from rules.civil_war import movement
from rules.civil_war.damage import move_dice
from rules.civil_war.state import Force, War
from rules.kit.close_calls import Decision, settled_gap
from rules.kit.rolls import Trial
from rules.kit.units import apart, near
from rules.table.fire_line import beyond
from rules.words import inches

LEAD = "C-LEAD-1"


def due(state: War) -> list[Force]:
    return [unit for unit in state.living if unit.side == state.half and unit.test_due]


def point(state: War, unit: Force) -> int:
    """The highest score that passes."""
    if unit.vehicle:
        points = state.charts.train.morale_points
        return points[min(unit.vehicle.hits, len(points) - 1)]
    chart = state.charts.morale
    worn = 2 * unit.figures <= unit.strength
    return (chart.point_at_half_strength if worn else chart.point) + (chart.led if state.leader(unit) else 0)


def take_test(state: War, ask: Ask, unit: Force) -> None:
    limit, train = point(state, unit), unit.vehicle
    rule, text = "C-TRN-5" if train else "C-MOR-1", f"Morale of {unit.name}: {limit} or less passes."
    passed, _, luck = Trial(lambda score: score <= limit).take(
        ask, text, unit.player, unit.side, rule, f"Morale of {unit.name}"
    )
    unit.test_due, outcome = False, "passed" if passed else "failed"
    if train and not passed:
        train.withdrawing = bool(move_dice(state, unit, train))
        outcome += (
            ". Its next move is the full roll to the rear" if train.withdrawing else ", but cannot move"
        )
    ask.say(
        f"{unit.name} needed {limit} or less for morale, and {outcome}.",
        "morale",
        rule=rule,
        rulings=[13] if train else [],
        charts=[state.charts.train if train else state.charts.morale],
        units=[unit.id],
        weight=0 if passed else 2,
        minor=passed,
        brief=f"{unit.name} {outcome}.",
        luck=[luck],
    )
    if not (passed or train):
        movement.fall_back(state, ask, unit, rule)


def lead_reasons(state: War, officer: Force, unit: Force) -> list[str]:
    limit, own, theirs = state.charts.leading.within, state.table.of(officer.id), state.table.of(unit.id)
    if officer.leading:
        return [f"{officer.name} is already leading {state.units[officer.leading].name}."]
    if apart(state.table.leaning(1), own, theirs) > limit:
        away = beyond(apart(state.table, own, theirs), limit)
        return [f"{officer.name} is {away} away, and must be within {inches(limit)}."]
    return []


def lead(state: War, ask: Ask, officer: Force, unit: Force, *, allowed: bool = False) -> None:
    chart = state.charts.leading

    def verdict(view: War) -> Decision:
        close = near(view.table, view.table.of(officer.id), view.table.of(unit.id), chart.within)
        return Decision(close, "near enough to lead" if close else "too far to lead")

    text = f"Is {officer.name} within {inches(chart.within)} of {unit.name}?"
    if not (allowed or verdict(settled_gap(state, ask, text, verdict, officer.id, unit.id, LEAD)).outcome):
        return
    officer.leading = unit.id
    text = f"{officer.name} will lead {unit.name} heroically this turn."
    ask.say(text, "order", rule=LEAD, charts=[chart], units=[officer.id, unit.id], weight=1)
