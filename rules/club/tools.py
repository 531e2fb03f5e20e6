"""The books that the tools keep: the score, who holds each objective, counters, command and coherency."""

from functools import partial
from typing import Any

from rules import marks
from rules.ask import Ask
from rules.club.charts import Charts
from rules.club.state import Body, Club
from rules.kit import command
from rules.kit.counters import Editable, quantity
from rules.kit.objectives import Holding, holder
from rules.kit.tools import MOST_COUNTED
from rules.offers import Standing
from rules.table.pieces import Stand
from rules.table.table import Table
from rules.words import capital, count, inches, listed, names

TAKEN = 3  # the weight of an objective's changing hands, in about figures lost


def off_the_table(charts: Charts, table: Table) -> list[str]:
    return [
        f"charts > objectives > {key} > at: is off the {table.size[0]:g} by {table.size[1]:g} in table. Check both."
        for key, objective in charts.objectives.entries.items()
        if not table.holds(objective.at)
    ]


def stretched(charts: Charts, wider: float, deeper: float) -> dict[str, Any]:
    moved = {
        key: {"at": [round(each.at[0] * wider, 2), round(each.at[1] * deeper, 2)]}
        for key, each in charts.objectives.entries.items()
    }
    return {"objectives": moved} if moved else {}


def holders(state: Club) -> dict[str, Holding]:
    sides = {unit.id: unit.side for unit in state.living}
    figures = {unit.id: unit.figures for unit in state.living}
    found = {}
    for key, objective in state.objectives.items():
        now = holder(state.table, objective, sides, figures)
        kept = objective.stays_held and not now.present
        found[key] = Holding(state.held.get(key), {}, now.close) if kept else now
    return found


def held_words(state: Club, holding: Holding) -> str:
    words = "contested" if holding.present else "not held"
    if holding.side:
        words = f"held by {state.side_name(holding.side)}"
    if len(holding.present) > 1:
        words += f", {' to '.join(map(str, sorted(holding.present.values(), reverse=True)))}"
    return f"{words} (close call)" if holding.close else words


def tell_holders(state: Club, ask: Ask) -> None:
    """Log each objective that has changed hands since it was last told of."""
    now, objectives = holders(state) if state.turn else {}, state.objectives
    for key, holding in now.items():
        if holding.side != state.held.get(key):
            words = f"now {held_words(state, holding)}".replace("now not", "no longer", 1)
            text = f"{objectives[key].name} is {words}."
            drawn = [marks.spot("objective", objectives[key].at)]
            ask.say(text, "score", marks=drawn, weight=TAKEN if holding.side else 1)
    state.held = {key: holding.side for key, holding in now.items() if holding.side}


def add_score(state: Club, ask: Ask, side: str, points: int, why: str = "") -> None:
    state.score[side] = state.score.get(side, 0) + points
    did = f"{'scored' if points > 0 else 'lost'} {count(abs(points), 'point')}{f' for {why}' if why else ''}"
    scored = f"{state.side_name(side)} {did}."
    ask.say(f"{scored} {score_words(state)}", "score", weight=min(abs(points), TAKEN), brief=scored)


def score_objectives(state: Club, ask: Ask) -> bool:
    """Give each side the points of those that it holds. False if none is held."""
    held, objectives = holders(state), state.objectives
    tell_holders(state, ask)
    scoring = {key: each for key, each in held.items() if each.side and objectives[key].points}
    for side in state.sides:
        if own := [key for key, each in scoring.items() if each.side == side]:
            why = listed(
                f"{objectives[key].name}{' (close call)' if scoring[key].close else ''}" for key in own
            )
            add_score(state, ask, side, sum(objectives[key].points for key in own), why)
    return bool(scoring)


def score_words(state: Club) -> str:
    return f"Score: {', '.join(f'{name} {state.score.get(side, 0)}' for side, name in state.sides.items())}."


def standing(state: Club) -> list[Standing]:
    score = [
        Standing(label=f"{name}: score", value=str(state.score.get(side, 0)))
        for side, name in state.sides.items()
        if state.score
    ]
    objectives = state.objectives
    return score + [
        Standing(label=objectives[key].name, value=capital(held_words(state, holding)))
        for key, holding in holders(state).items()
    ]


def counter_names(state: Club) -> dict[str, str]:
    """By key: those of the chart, and then those that players have named."""
    chart = state.charts.counters
    made_up = {key: key for unit in state.units.values() for key in unit.counters if key not in chart.entries}
    return {key: chart.name_of(key) for key in chart.entries} | made_up


def most_of(state: Club, key: str) -> int:
    entry = state.charts.counters.entries.get(key)
    return entry.most if entry else 1 if key in state.unit_markers else MOST_COUNTED


def set_counter(state: Club, ask: Ask, unit: Body, key: str, value: int) -> None:
    """It is kept between 0 and the counter's most."""
    before, value = unit.counters.get(key, 0), max(0, min(value, most_of(state, key)))
    if value != before:
        unit.counters[key] = value
        name = counter_names(state)[key]
        text = (
            f"{name} {value}, was {before}"
            if most_of(state, key) > 1
            else f"{'now' if value else 'no longer'} {name}"
        )
        ask.say(f"{unit.name}: {text}.", "morale", units=[unit.id], weight=0.5 if value > before else 0)


def editable_counters(state: Club, unit: Body) -> list[Editable]:
    return [
        quantity(
            f"counter:{key}",
            capital(name),
            unit.counters.get(key, 0),
            partial(unit.counters.__setitem__, key),
            most_of(state, key),
            shown=False,  # its badge shows it
        )
        for key, name in counter_names(state).items()
    ]


def _counted(state: Club, unit: Body) -> list[str]:
    named = counter_names(state) if unit.counters else {}
    return [
        f"{named[key]} {value}" if most_of(state, key) > 1 else named[key]
        for key, value in unit.counters.items()
        if value
    ]


def brief(state: Club, unit: Body) -> str:
    """What the map shows beside a unit's name."""
    figures = [str(unit.figures)] if unit.strength > 1 or not state.free else []
    return " · ".join([*figures, *_counted(state, unit)])


def badges(state: Club, unit: Body) -> list[str]:
    found = {
        "leader": leads(state, unit),
        "out of command": out_of_command(state, unit),
        "out of coherency": stragglers(state, unit),
    }
    return [] if unit.lost else _counted(state, unit) + [badge for badge, holds in found.items() if holds]


def leads(state: Club, unit: Body) -> bool:
    chart = state.charts.command
    return bool(chart.radius) and (unit.leader or unit.type in chart.leaders)


def in_command(state: Club, unit: Body) -> bool:
    """A side that never had a leader needs none."""
    if not state.charts.command.radius or leads(state, unit):
        return True
    leaders = [each for each in state.units.values() if each.side == unit.side and leads(state, each)]
    left = [each.id for each in leaders if not each.lost]
    return not leaders or command.in_command(
        state.table, unit.id, left, state.charts.inches(state.charts.command.radius)
    )


def coherent(state: Club, unit: Body) -> bool:
    gap = state.charts.inches(state.charts.command.coherency)
    return not (gap and command.stragglers(state.table, unit.id, gap))


def out_of_command(state: Club, unit: Body) -> bool:
    """Beyond any doubt from the measuring error, as a warning must be."""
    return bool(state.charts.command.radius) and not in_command(state.on(state.table.leaning(1)), unit)


def stragglers(state: Club, unit: Body) -> list[Stand]:
    """Those that are beyond any doubt."""
    gap = state.charts.inches(state.charts.command.coherency)
    return command.stragglers(state.table.leaning(1), unit.id, gap) if gap else []


def warnings(state: Club) -> list[str]:
    chart, units = state.charts.command, [unit for unit in state.units.values() if not unit.lost]
    found = []
    if far := [unit for unit in units if out_of_command(state, unit)]:
        found.append(
            f"Out of command, with no leader within {inches(state.charts.inches(chart.radius))}: {names(far)}."
        )
    if loose := [unit.name for unit in units if stragglers(state, unit)]:
        found.append(
            f"Out of coherency, with a gap of over {inches(state.charts.inches(chart.coherency))}: {listed(loose)}."
        )
    return [] if state.result else found
