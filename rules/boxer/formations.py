"""Formations, recognised from where the trays stand, and what each tray does in one."""

from collections.abc import Callable, Sequence
from functools import partial

from rules.boxer.charts import Charts
from rules.boxer.forces import Formation
from rules.boxer.state import Game, Troops
from rules.kit.formations import EXACT, FormationLimits, FormationTest, front_first, two_ranks
from rules.table.pieces import Stand, middle


def allowed(unit: Troops) -> list[Formation]:
    if unit.kind.arm == "cavalry":
        return (
            ["line", "supported", "column"] if unit.boxers else ["line", "supported", "column", "dismounted"]
        )
    return [] if unit.gun else ["line", "open", "supported", "column", "square"]


def matches(charts: Charts, trays: Sequence[Stand], formation: Formation, lean: int = 0) -> bool:
    """Whether trays pass a formation's test. Leaning gives or denies them the measuring error."""
    if len(trays) == 1:
        return formation == "line"
    slack = 2 * max(tray.slack for tray in trays)
    chart = charts.formations
    limits = FormationLimits(
        chart.aligned, chart.rank, chart.closed, chart.open, chart.sideways, chart.column_bend
    )
    test = FormationTest(limits, lean * slack + EXACT, lean * 2 * middle(trays).facing_error + EXACT)
    tests: dict[Formation, Callable[[Sequence[Stand]], bool]] = {
        "line": test.line,
        "open": test.open_order,
        "supported": partial(test.two_lines, apart=charts.spacing.second_line),
        "column": test.column,
        "square": test.square,
        "dismounted": lambda trays: test.screen(trays, *charts.spacing.horse_holder),
    }
    return tests[formation](trays)


def recognise(charts: Charts, unit: Troops, trays: Sequence[Stand]) -> Formation | None:
    """The formation that trays are in, if any. Within the measuring error, a unit keeps the one that it has."""
    if unit.gun or (len(trays) == 1 and (unit.scouting_for or unit.formation == "dismounted")):
        return unit.formation
    if matches(charts, trays, unit.formation, 1):
        return unit.formation
    # Three trays may keep a Square, but not form one.
    others = [each for each in allowed(unit) if each != "square" or len(trays) == 4]
    return next((each for lean in (0, 1) for each in others if matches(charts, trays, each, lean)), None)


def reform(state: Game, unit: Troops) -> None:
    """Read a unit's formation afresh. With no match it keeps its last, and is asked to tidy up."""
    trays = state.trays(unit)
    if not trays or any(tray.in_play and not tray.place for tray in state.table.all_of(unit.id)):
        return
    if unit.formation == "square" and len(trays) < 3:
        unit.formation = "line"
    found = recognise(state.charts, unit, trays)
    if state.turn and (found == "dismounted") != (unit.formation == "dismounted"):
        found = None  # mounting or dismounting takes a change, wherever the trays stand
    unit.formation, unit.untidy = found or unit.formation, found is None


def fighting_trays(state: Game, unit: Troops) -> list[Stand]:
    """All but a horse holder."""
    trays = state.trays(unit)
    return front_first(trays)[:-1] if unit.formation == "dismounted" and len(trays) > 1 else list(trays)


def front_rank(state: Game, unit: Troops) -> list[Stand]:
    """The trays that may fire. A gun fires from its first stand, and any others are loose crew."""
    trays = fighting_trays(state, unit)
    if unit.gun or not trays:
        return trays[:1]
    if unit.formation == "column":
        return front_first(trays)[:1]
    return two_ranks(trays)[0] if unit.formation == "supported" and len(trays) > 1 else trays


def lifting_order(state: Game, unit: Troops) -> list[Stand]:
    """Trays in the order that losses take them: the worn one, then from the right of the rear rank."""
    trays = fighting_trays(state, unit)
    if not trays:
        return []
    frame = trays[0].at if unit.formation == "square" else middle(trays)
    order: list[Stand] = []
    while trays:
        spots = {tray.id: frame.relative(tray.at.point) for tray in trays}
        rear = min(ahead for _, ahead in spots.values()) + state.charts.formations.rank + EXACT
        one_rank = unit.formation not in ("column", "supported", "square")
        last = max((t for t in trays if one_rank or spots[t.id][1] <= rear), key=lambda t: spots[t.id][0])
        order.append(last)
        trays.remove(last)
    holders = [tray for tray in state.trays(unit) if tray not in order]
    return sorted(order, key=lambda tray: tray.id != unit.worn) + holders


def stands_on(state: Game, unit: Troops) -> dict[str, int]:
    """The roster stands on each placed tray."""
    full, order = state.per_tray(unit), lifting_order(state, unit)
    short = max(sum(tray.in_play for tray in state.table.all_of(unit.id)) * full - unit.stands, 0)
    return {tray.id: full - min(max(short - number * full, 0), full) for number, tray in enumerate(order)}
