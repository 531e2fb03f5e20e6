"""Mustering a club's game, showing its books, and the umpire's edits."""

from collections.abc import Mapping

from rules.ask import Ask
from rules.club import firing, free_play, movement, sequence, tool_marks, tools
from rules.club.charts import USUAL_TERRAIN, Charts, WholeGame
from rules.club.state import Body, Club
from rules.errors import Faults
from rules.kit import counters, turns
from rules.kit.counters import Editable, field
from rules.kit.losses import match_stands
from rules.kit.turns import Awaiting
from rules.marks import Mark
from rules.offers import Seat, Standing, Summary, UnitCard
from rules.ruleset import Muster, TroopType, Vocabulary
from rules.story import UMPIRE
from rules.words import capital

MOST_DICE = 500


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
        open=not isinstance(charts, WholeGame),
    )


def muster(given: Muster) -> Club:
    charts = Charts.model_validate(given.charts.model_dump())
    units, faults = {}, []
    for entry in given.units:
        figures = sum(stand.figures for stand in given.table.all_of(entry.id))
        units[entry.id] = Body(**entry.model_dump(), strength=figures, figures=figures)
        troop = charts.troops.entries.get(entry.type)
        weapons = [charts.weapons.entries[key] for key in troop.weapons] if troop else []
        if troop and not figures:
            faults.append(f'units "{entry.id}": has no figures. Give its stands some.')
        elif (dice := max((firing.dice(weapon, figures) for weapon in weapons), default=0)) > MOST_DICE:
            faults.append(
                f'units "{entry.id}": would roll {dice} dice, and the limit is {MOST_DICE}. Split the unit.'
            )
    faults += tools.off_the_table(charts, given.table)
    if faults:
        raise Faults("", faults)
    side = next(iter(charts.game.sides), "")
    # Where nobody is refereed there is no deployment to wait for, so the first move is already logged.
    return Club(table=given.table, charts=charts, units=units, side=side, turn=0 if side else 1)


def seats(state: Club) -> list[Seat]:
    return turns.seats(state.sides)


def summary(state: Club, seat: str) -> Summary:
    standing = [
        Standing(
            label=f"{state.side_name(key)}: figures left", value=f"{left} of {start} ({left / start:.0%})"
        )
        for key, (left, start) in sequence.strengths(state).items()
    ]
    cards = [_card(state, unit) for unit in state.units.values()]
    return turns.summary(
        state,
        state.charts.game.turns,
        lambda: free_play.awaiting(state) if state.free else _now(state, seat),
        cards,
        [*tools.standing(state), *standing],
        tools.warnings(state),
        tool_marks.lasting(state),
    ).model_copy(update={"score": {side: state.score.get(side, 0) for side in state.sides if state.score}})


def _now(state: Club, seat: str) -> Awaiting:
    if not state.turn:
        hint = "Deploy the troops. The umpire then starts the game."
        return Awaiting(f"{state.charts.game.name} · Deployment", hint, [UMPIRE])
    side, own = state.side_name(state.side), seat in (UMPIRE, state.side)
    return Awaiting(
        side, "Tap a unit. It may move, and then attack." if own else f"Waiting for {side}.", [state.side]
    )


def _card(state: Club, unit: Body) -> UnitCard:
    ready, troops = sequence.ready(state, unit), state.charts.troops
    return UnitCard(
        id=unit.id,
        name=unit.name,
        side=unit.side,
        type=troops.name_of(unit.type) if unit.type in troops.entries else unit.type,
        strength=unit.figures,
        brief=tools.brief(state, unit),
        ready=ready,
        acted=bool(state.turn) and not state.free and unit.side == state.side and not ready,
        lost=unit.lost,
        badges=[*(["moved"] if unit.moved else []), *tools.badges(state, unit)],
        counters=counters.counters(_books(state, unit)),
    )


def _books(state: Club, unit: Body) -> list[Editable]:
    flags = {"ordered": "Has used its move", "moved": "Counts as having moved", "fired": "Has attacked"}
    return [
        field(unit, "figures", "Figures", unit.strength),
        *tools.editable_counters(state, unit),
        *(field(unit, *flag) for flag in flags.items()),
    ]


def reach(state: Club, seat: str, unit_id: str) -> list[Mark]:
    unit = state.units.get(unit_id)
    if unit is None or not state.table.of(unit_id):
        return []
    fields = [mark for power in firing.weapons(state, unit) for mark in power.fields(state.table)]
    moving = state.troop(unit).move and not sequence.move_reasons(state, unit)
    return (
        fields + ([movement.move_of(state, unit).reach()] if moving else []) + tool_marks.about(state, unit)
    )


def edit(state: Club, unit_id: str, values: Mapping[str, int], ask: Ask) -> None:
    unit, swept = state.units[unit_id], sequence.swept(state)
    counters.edit(ask, unit, _books(state, unit), values)
    if unit.strength:
        match_stands(state, ask, unit, unit.figures)
    after_change(state, ask, swept)


def after_change(state: Club, ask: Ask, swept: bool) -> None:
    """What follows from an edit or a tool. `swept` is whether one side alone was left before it."""
    tools.tell_holders(state, ask)
    if state.free:
        if state.result:
            free_play.finish(state, ask)
        return
    if state.result and swept and not sequence.swept(state):
        turns.play_on(state, ask)
    elif state.result:
        sequence.finish(state, ask)
    sequence.carry_on(state, ask)
