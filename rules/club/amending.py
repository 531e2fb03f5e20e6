"""Carries a game's books over to other units or other charts."""

from rules.ask import Ask
from rules.club import formations, phases
from rules.club.charts import Charts
from rules.club.state import Body, Club, Order
from rules.errors import Refused


def amend(state: Club, began: Club, fresh: Club, ask: Ask) -> None:
    """`began` and `fresh` are the old set-up and the new, each as it would start."""
    old, units = state.charts, state.units
    state.charts = fresh.charts
    state.units = {
        key: _carried(units[key], unit, began, fresh) if key in units else unit
        for key, unit in fresh.units.items()
    }
    state.score = {side: points for side, points in state.score.items() if side in state.sides}
    state.held = {
        key: side for key, side in state.held.items() if key in state.objectives and side in state.sides
    }
    for unit in state.units.values():
        _fit(state, unit)
    if state.order.acting not in state.units:
        state.order.acting = None
    if state.free:
        state.turn, state.side, state.order = max(state.turn, 1), "", Order()
        state.phase = min(state.phase, len(state.charts.all_phases) - 1)
    elif _order_of_play(old) != _order_of_play(state.charts):
        state.side, state.phase, state.order = fresh.side, 0, Order()
        if state.turn and not state.result:
            ask.say(f"The order of play is new, so turn {state.turn} starts again.", "umpire")
            phases.from_the_top(state, ask)
    if not state.free:
        phases.pass_over_idle(state, ask)


def _order_of_play(charts: Charts) -> object:
    steps = [(phase.who, phase.pips is None, bool(phase.roll)) for phase in charts.all_phases]
    return list(charts.game.sides), list(charts.phases.entries), steps, charts.game.initiative


def _fit(state: Club, unit: Body) -> None:
    """Forgets whatever the charts no longer have."""
    charts = state.charts
    if unit.formation not in formations.open_to(state, unit):
        formations.take_up(state, unit)
    unit.states = [key for key in unit.states if key in charts.states.entries]
    unit.wounds = min(unit.wounds, state.troop(unit).wounds - 1)
    unit.go.spent = {key: points for key, points in unit.go.spent.items() if key in charts.all_actions}
    unit.go.weapons = [key for key in unit.go.weapons if key in charts.weapons.entries]
    unit.go.beside = [key for key in unit.go.beside if key in state.units]
    for key, counter in charts.counters.entries.items():
        spellings = key.casefold(), charts.counters.name_of(key).casefold()
        for made_up in unit.counters.keys() - charts.counters.entries.keys():
            if made_up.casefold() in spellings:  # players named it on the page before the chart did
                unit.counters[key] = unit.counters.get(key, 0) + unit.counters.pop(made_up)
        if key in unit.counters:
            unit.counters[key] = min(unit.counters[key], counter.most)


def _carried(unit: Body, mustered: Body, began: Club, fresh: Club) -> Body:
    def stands(state: Club) -> list[tuple[str, int]]:
        return [(stand.id, stand.figures) for stand in state.table.all_of(unit.id)]

    changes = mustered.model_dump(include={"name", "side", "type"})
    if stands(began) != stands(fresh):
        if unit.figures != unit.strength:
            raise Refused(
                f"{unit.name} has lost figures, so its stands and figures can't be changed here. "
                "Put them back as they were, or remove the unit and add a new one."
            )
        changes |= mustered.model_dump(include={"strength", "figures"})
    return unit.model_copy(update=changes)
