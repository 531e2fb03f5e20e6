"""Mustering a club's game, showing its books, and the umpire's edits."""

import math
from collections.abc import Mapping

from rules.ask import Ask
from rules.club import (
    attacks,
    cross_checks,
    firing,
    formations,
    free_play,
    limits,
    movement,
    offers,
    phases,
    readiness,
    situation,
    tool_marks,
    tools,
    victory,
    words,
)
from rules.club.charts import Charts, WholeGame
from rules.club.force_charts import USUAL_TERRAIN
from rules.club.state import Body, Club
from rules.errors import Faults
from rules.kit import counters, turns
from rules.kit.actions import holding
from rules.kit.chains import MOST_DICE
from rules.kit.counters import Editable, field, one_of
from rules.kit.losses import match_stands
from rules.kit.turns import Awaiting
from rules.marks import Mark
from rules.offers import Seat, Summary, UnitCard
from rules.ruleset import Muster, TroopType, Vocabulary
from rules.story import UMPIRE
from rules.words import capital, count


def vocabulary(charts: Charts) -> Vocabulary:
    return Vocabulary(
        sides={key: name or key for key, name in charts.game.sides.items()},
        types={
            key: TroopType(
                name=charts.troops.name_of(key), stands=troop.stands, size=troop.size, figures=troop.figures
            )
            for key, troop in charts.troops.entries.items()
        },
        terrain={
            kind: capital(charts.terrain.name_of(kind))
            for kind in charts.terrain.entries
            if kind not in USUAL_TERRAIN
        },
        names={kind: list(known) for kind, known in cross_checks.names(charts).items()},
        open=not isinstance(charts, WholeGame),
    )


def muster(given: Muster) -> Club:
    charts = Charts.model_validate(given.charts.model_dump())
    units = {}
    for entry in given.units:
        figures = sum(stand.figures for stand in given.table.all_of(entry.id))
        units[entry.id] = Body(**entry.model_dump(), strength=figures, figures=figures)
    side = next(iter(charts.game.sides), "")
    # Where nobody is refereed there is no deployment to wait for, so the first move is already logged.
    state = Club(table=given.table, charts=charts, units=units, side=side, turn=0 if side else 1)
    faults = [f'units "{unit.id}": {fault}' for unit in units.values() if (fault := _fault(state, unit))]
    if faults := faults + tools.off_the_table(charts, given.table):
        raise Faults("", faults)
    for unit in units.values():
        formations.take_up(state, unit)
    return state


def _fault(state: Club, unit: Body) -> str:
    if unit.type in state.charts.troops.entries and not unit.figures:
        return "has no figures. Give its stands some."
    for melee in (False, True):
        for key, figures in attacks.carriers(state, unit, melee=melee).items():
            dice = math.ceil(attacks.dice_of(situation.of(state, unit).armed(key), figures).most)
            if dice > MOST_DICE:
                return f"would roll {dice} dice, and the limit is {MOST_DICE}. Split the unit."
    return ""


def seats(state: Club) -> list[Seat]:
    return turns.seats(state.sides)


def summary(state: Club, seat: str) -> Summary:
    cards = [_card(state, unit) for unit in state.units.values()]
    score = {side: state.score.get(side, 0) for side in state.sides if state.score}
    return turns.summary(
        state,
        state.charts.game.turns,
        lambda: free_play.awaiting(state) if state.free else _now(state, seat),
        cards,
        [*tools.standing(state), *victory.standing(state)],
        tools.warnings(state),
        tool_marks.lasting(state),
    ).model_copy(update={"score": score, "alternating": state.this_phase.by_unit})


def _now(state: Club, seat: str) -> Awaiting:
    if not state.turn:
        hint = "Deploy the troops. The umpire then starts the game."
        return Awaiting(f"{state.charts.game.name} · Deployment", hint, [UMPIRE])
    phase, order, side = state.this_phase, state.order, state.side_name(state.side)
    anyone = order.due in ("initiative", "draw")
    doing = [capital(phase.name) if order.due != "initiative" else "", "" if anyone else side]
    doing.append("" if order.pips is None else f"{count(order.pips, 'pip')} left")
    hint = _hint(state) if anyone or seat in (UMPIRE, state.side) else f"Waiting for {side}."
    return Awaiting(" · ".join(filter(None, doing)) or "Initiative", hint, [state.side])


def _hint(state: Club) -> str:
    phase, order = state.this_phase, state.order
    if order.due == "draw":
        return f"In the bag: {phases.bag_words(state, phases.bag(state))}."
    if order.due or not phase.actions:
        return f"{offers.due_words(state)}." if order.due else "Play this phase at the table, then end it."
    if phase.actions == ["move", "fire"] and not phase.by_unit:
        return "Tap a unit. It may move, and then attack."
    *some, last = (limits.label(state, key).lower() for key in phase.actions)
    may = f"{', '.join(some)} or {last}" if some else last
    if acting := state.units.get(order.acting or ""):
        return f"{acting.name} may go on, or finish."
    return f"Tap {'one unit' if phase.by_unit else 'a unit'}: {may}."


def _card(state: Club, unit: Body) -> UnitCard:
    ready, troops = readiness.ready(state, unit), state.charts.troops
    return UnitCard(
        id=unit.id,
        name=unit.name,
        side=unit.side,
        type=troops.name_of(unit.type) if unit.type in troops.entries else unit.type,
        strength=unit.figures,
        brief=tools.brief(state, unit),
        ready=ready,
        acted=not (ready or state.free) and _has_acted(state, unit),
        lost=unit.lost,
        badges=[*_badges(state, unit), *tools.badges(state, unit)],
        counters=counters.counters(_books(state, unit)),
    )


def _has_acted(state: Club, unit: Body) -> bool:
    if state.this_phase.by_unit:
        return unit.go.stopped
    return bool(state.turn) and unit.side == state.side and not state.order.due


def _badges(state: Club, unit: Body) -> list[str]:
    charts, now = state.charts, situation.of(state, unit)
    if unit.lost:
        return ["moved"] if unit.moved else []
    points = limits.points_left(state, unit) if unit.go.points and not unit.go.stopped else 0
    found = {
        "moved": unit.moved,
        "in melee": now.is_all([words.ENGAGED]),
        count(unit.wounds, "wound"): unit.wounds,
        f"{count(points or 0, 'action')} left": points and unit.side == state.side,
        charts.word(unit.formation): unit.formation,
    }
    return holding(found) + [charts.word(key) for key in charts.states.entries if now.is_all([key])]


def _books(state: Club, unit: Body) -> list[Editable]:
    flags = {"ordered": "Has used its move", "moved": "Counts as having moved", "fired": "Has attacked"}
    charts, wounds = state.charts, state.troop(unit).wounds
    shapes = {key: charts.word(key) for key in dict.fromkeys([*charts.formations.entries, unit.formation])}
    return [
        field(unit, "figures", "Figures", unit.strength),
        *([field(unit, "wounds", "Wounds on one figure", wounds - 1, shown=False)] if wounds > 1 else []),
        *([one_of(unit, "formation", "Formation", shapes)] if len(shapes) > 1 else []),
        *tools.editable_counters(state, unit),
        *(field(unit, *flag) for flag in flags.items()),
        *([field(unit.go, "stopped", "Has finished this phase")] if charts.lists_actions else []),
    ]


def reach(state: Club, seat: str, unit_id: str) -> list[Mark]:
    unit = state.units.get(unit_id)
    if unit is None or not state.table.of(unit_id):
        return []
    fields = [mark for power in firing.weapons(state, unit) for mark in power.fields(state.table)]
    legal = (key for key in limits.of_kind(state, "move") if not limits.reasons(state, unit, key))
    moves = [
        movement.move_of(state, unit, far) for key in legal if (far := movement.furthest(state, unit, key))
    ]
    return fields + [move.reach() for move in moves] + tool_marks.about(state, unit)


def edit(state: Club, unit_id: str, values: Mapping[str, int], ask: Ask) -> None:
    unit, decided = state.units[unit_id], victory.decided(state)
    counters.edit(ask, unit, _books(state, unit), values)
    if unit.strength:
        match_stands(state, ask, unit, unit.figures)
    after_change(state, ask, decided)


def after_change(state: Club, ask: Ask, decided: bool) -> None:
    """What follows from an edit or a tool. `decided` is whether the game was won outright before it."""
    if state.turn:
        phases.keep_books(state, ask)
    if state.free:
        if state.result:
            free_play.finish(state, ask)
        return
    if state.result and decided and not victory.decided(state):
        turns.play_on(state, ask)
    elif state.result:
        victory.finish(state, ask)
    phases.carry_on(state, ask)
