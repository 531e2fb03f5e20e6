"""Turns a set-up into the rosters that a game starts with."""

from collections.abc import Iterator

from rules.boxer.charts import QUALITIES, Charts, Quality
from rules.boxer.forces import CHINESE, KINDS, LEADER, Entry
from rules.boxer.formations import lifting_order, reform
from rules.boxer.state import Game, Leader, Troops
from rules.errors import Faults
from rules.ruleset import Muster
from rules.table.moves import places_of

_LEADER_KEYS = {"quality", "rank", "commands"}
_GUN_KEYS = {"crew", "carriage"}
_SHARED_KEYS = {"id", "side", "type", "name"}


def muster(given: Muster) -> Game:
    entries: list[Entry] = given.units
    if faults := [f'units "{entry.id}" > {fault}' for entry in entries for fault in _faults(given, entry)]:
        raise Faults("", faults)
    state = Game(
        table=given.table,
        options=given.options,
        charts=given.charts,
        troops={entry.id: _troops(given, entry) for entry in entries if entry.type != LEADER},
        leaders={
            entry.id: Leader(**entry.model_dump(include=_LEADER_KEYS | _SHARED_KEYS - {"type"}))
            for entry in entries
            if entry.type == LEADER
        },
    )
    for entry in entries:
        if unit := state.troops.get(entry.id):
            _lay_out(state, unit, entry.hidden)
    return state


def _lay_out(state: Game, unit: Troops, hidden: bool) -> None:
    """Take off the trays that a weakened unit has lost, and all those of a hidden one."""
    if not unit.gun:
        reform(state, unit)
        unseen = [tray for tray in reversed(state.table.all_of(unit.id)) if not tray.place]
        order = unseen + lifting_order(state, unit)
        state.table = state.table.lifting(tray.id for tray in order[: len(order) - state.trays_due(unit)])
        reform(state, unit)
    if hidden:
        trays = [tray for tray in state.table.all_of(unit.id) if tray.in_play]
        unit.hiding = places_of(trays) if all(tray.place for tray in trays) else {}
        state.table = state.table.lifting(tray.id for tray in trays)


def _stands(given: Muster, entry: Entry) -> tuple[int, int]:
    """A unit's stands at full strength, and the most that its trays can hold."""
    chart, arm = given.charts.organisation, KINDS[entry.type].arm
    if arm == "gun":
        men = sum(stand.figures for stand in given.table.all_of(entry.id))
        usual = men if chart.least_crew <= men <= chart.crew else chart.crew
        crew: int = (entry.crew or usual) * chart.crewman_stands
        return crew, crew
    each = chart.foot_stands if arm == "foot" else chart.cavalry_stands
    return chart.trays * each, len(given.table.all_of(entry.id)) * each


def _troops(given: Muster, entry: Entry) -> Troops:
    charts: Charts = given.charts
    kind = KINDS[entry.type]
    gun = kind.arm == "gun"
    imperial_gun = gun and entry.side == CHINESE and not kind.boxer
    rating = entry.rating or (KINDS["imperial-platoon"] if imperial_gun else kind).rating
    full, held = _stands(given, entry)
    nco = _leader(entry.nco, usual=not kind.boxer and not gun)
    officer = _leader(entry.officer, usual=not gun or not (kind.boxer or nco))
    carriage = entry.carriage or ("emplaced" if kind.boxer else "unlimbered")
    boxes = charts.ammunition.boxer_boxes if kind.boxer else charts.ammunition.boxes
    return Troops(
        **entry.model_dump(include=_SHARED_KEYS | {"corps", "relief", "notes"}),
        rating=rating,
        weapon=entry.weapon or kind.weapon,
        full=full,
        stands=entry.strength or held,
        fire=charts.roster.fire[rating] if entry.fire is None else entry.fire,
        melee=charts.roster.melee[rating] if entry.melee is None else entry.melee,
        boxes=boxes if entry.boxes is None else entry.boxes,
        officer=officer,
        nco=nco,
        had_leaders=not (gun and kind.boxer),
        impetuous=entry.impetuous or (kind.boxer and not gun),
        limber=gun and carriage in ("limbered", "unlimbered"),
        limbered=gun and carriage == "limbered",
        emplaced=gun and carriage == "emplaced",
    )


def _leader(given: Quality | str | None, usual: bool) -> Quality | None:
    if given is None:
        return "competent" if usual else None
    return next((quality for quality in QUALITIES if quality == given), None)


def _faults(given: Muster, entry: Entry) -> Iterator[str]:
    changed = set(entry.model_dump(exclude_defaults=True)) - _SHARED_KEYS
    trays = len(given.table.all_of(entry.id))
    if entry.type == LEADER:
        yield from (
            f"{key}: is not for a higher leader. Remove it." for key in sorted(changed - _LEADER_KEYS)
        )
        if trays > 1:
            yield f"stands: a higher leader has one stand, not {trays}. Make each leader a unit."
        own = [unit.id for unit in given.units if unit.side == entry.side and unit.type != LEADER]
        for stranger in (key for key in entry.commands if key not in own):
            yield f'commands: "{stranger}" is not a unit of his side. Use any of: {", ".join(own)}.'
        return
    kind, chart = KINDS[entry.type], given.charts.organisation
    yield from (f"{key}: is only for a higher leader. Remove it." for key in sorted(changed & _LEADER_KEYS))
    if kind.arm != "gun":
        yield from (f"{key}: is only for a gun. Remove it." for key in sorted(changed & _GUN_KEYS))
        if trays > chart.trays:
            yield (
                f"stands: there are {trays}, but a unit has at most {chart.trays} trays. Leave out its own"
                " leaders, and list a split section as one tray."
            )
    if entry.crew and entry.crew < chart.least_crew:
        yield f"crew: a gun needs at least {chart.least_crew}."
    if entry.strength and entry.strength > (held := _stands(given, entry)[1]):
        yield f"strength: it can hold {held} stands, not {entry.strength}. Lower it, or add trays."
    if entry.weapon is not None and entry.weapon not in given.charts.weapons.kinds:
        yield f'weapon: "{entry.weapon}" is not known. Use one of: {", ".join(given.charts.weapons.kinds)}.'
