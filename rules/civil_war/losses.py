"""Figures, units and officers lost."""

from rules import marks
from rules.ask import Ask
from rules.charts import Chart
from rules.civil_war.state import Force, War
from rules.kit.losses import lose_figures


def suffer(state: War, ask: Ask, unit: Force, figures: int, rule: str) -> None:
    figures = min(figures, unit.figures)
    if not figures:
        return
    leader = state.leader(unit)
    if figures == unit.figures:
        remove(state, ask, unit, f"{unit.name}: wiped out.", rule)
    else:
        unit.figures, unit.test_due = unit.figures - figures, True
        lose_figures(state, ask, unit, figures, unit.figures, rule)
    if leader:
        risk(state, ask, leader, state.charts.leading.killed_on, state.charts.leading, "C-LEAD-1")


def risk(state: War, ask: Ask, officer: Force, killed_on: int, chart: Chart, rule: str) -> None:
    killed = ask.die(f"{officer.name} is killed on {killed_on}+.", officer.player, rule=rule) >= killed_on
    if killed:
        remove(state, ask, officer, f"{officer.name} was killed.", rule, chart)
    else:
        ask.say(f"{officer.name} was unhurt.", rule=rule, charts=[chart], units=[officer.id], minor=True)


def remove(state: War, ask: Ask, unit: Force, text: str, rule: str, *charts: Chart) -> None:
    spots = [marks.spot("hit", stand.at.point) for stand in state.table.of(unit.id)]
    weight = unit.figures + 5
    strike_off(state, unit)
    ask.say(
        f"{text} Take {'him' if unit.type == 'officer' else 'the unit'} off the table.",
        "loss",
        rule=rule,
        charts=charts,
        units=[unit.id],
        marks=spots,
        weight=weight,
    )


def strike_off(state: War, unit: Force) -> None:
    unit.lost, unit.figures, unit.test_due, unit.leading = True, 0, False, None
    state.table = state.table.lifting(stand.id for stand in state.table.all_of(unit.id))
    for card in state.cards:
        if card.mutineers == unit.id:
            card.mutineers = None
