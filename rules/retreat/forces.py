"""The forces: turning stands into men, guns and chips (R-FOR)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from rules.errors import Faults
from rules.retreat.charts import Charts
from rules.retreat.options import Entry, Options, Round
from rules.retreat.state import FRENCH, SIDES, Gun, Man, Retreat, Troops
from rules.ruleset import Muster, TroopType, Vocabulary
from rules.shares import evenly
from rules.table.pieces import Stand

TYPES = {
    "infantry": TroopType(name="Infantry", stands=2, size=(2.25, 1.5), figures=6, ranks=2),
    "wounded": TroopType(name="Wounded", size=(2.25, 1.5), figures=6, ranks=2),
    "cavalry": TroopType(name="Cavalry", stands=2, size=(2.25, 3.2), figures=6, ranks=2),
    "officer": TroopType(name="Officer", size=(1.0, 1.75)),
    "light-gun": TroopType(name="Light gun", size=(2.25, 2.75), figures=8, ranks=4),
    "medium-gun": TroopType(name="Medium gun", size=(2.25, 2.75), figures=8, ranks=4),
}
GUNS: dict[str, Literal["light", "medium"]] = {"light-gun": "light", "medium-gun": "medium"}


def vocabulary(charts: Charts) -> Vocabulary:
    return Vocabulary(sides={**SIDES, "russian": "Russian"}, types=TYPES)


def muster(given: Muster) -> Retreat:
    state = Retreat(table=given.table, options=given.options, charts=given.charts, units={})
    faults = []
    for entry in given.units:
        stands = state.table.all_of(entry.id)
        usual, men = Options().cavalry_size, sum(stand.figures for stand in stands)
        if entry.side == FRENCH and entry.type == "cavalry" and men == usual != state.options.cavalry_size:
            stands = _sharing(stands, state.options.cavalry_size)
            state.table = state.table.with_stands(stands)
        unit = enlist(state, entry, stands)
        if not unit.men and not unit.gun:
            faults.append(f'units "{entry.id}": has no figures. Give a stand some, or remove the unit.')
        if (entry.chips or 0) > (most := state.charts.morale.most_chips):
            faults.append(f'units "{entry.id}" > chips: a unit holds at most {most}, not {entry.chips}.')
    if faults:
        raise Faults("", faults)
    return state


def enlist(state: Retreat, entry: Entry, stands: Sequence[Stand]) -> Troops:
    """Enter a unit in the books, with a man for each figure on its stands."""
    is_gun = entry.type in GUNS
    unit = Troops.model_validate(
        {"id": entry.id, "name": entry.name, "side": entry.side, "type": "infantry" if is_gun else entry.type}
    )
    rides = entry.type == "cavalry" or (unit.officer and entry.mounted)
    for stand in stands:
        for slot in range(stand.figures):
            wounded = entry.type == "wounded" or slot >= stand.figures - stand.wounded
            man = Man(number=len(unit.men) + 1, stand=stand.id, slot=slot, hits=int(wounded))
            man.horse = 0 if rides else None
            if entry.type != "cavalry":
                man.arm = "pistol" if unit.officer else "musket"
                man.rounds = state.options.rounds_per_man if unit.side == FRENCH else None
            unit.men.append(man)
    if is_gun:
        unit.gun = _gun(state, entry, stands[0])
    if unit.holds_chips and unit.men:
        usual = next(chips for kind, chips in state.charts.forces.chips.items() if kind == entry.type)
        unit.chips = min(usual if entry.chips is None else entry.chips, state.charts.morale.most_chips)
    state.units[unit.id] = unit
    return unit


def _gun(state: Retreat, entry: Entry, stand: Stand) -> Gun:
    forces = state.charts.forces
    stock: dict[Round, int] = {
        "ball": forces.ball if entry.ball is None else entry.ball,
        "canister": forces.canister if entry.canister is None else entry.canister,
    }
    gun = Gun(
        name=entry.name,
        calibre=GUNS[entry.type],
        stand=stand.id,
        stock=stock,
    )
    if state.options.guns_start_loaded and gun.stock[entry.loaded]:
        gun.load = entry.loaded
        gun.stock[entry.loaded] -= 1
    return gun


def _sharing(stands: Sequence[Stand], men: int) -> tuple[Stand, ...]:
    return tuple(
        replace(
            stand, figures=count, ranks=min(stand.ranks, max(count, 1)), wounded=min(stand.wounded, count)
        )
        for stand, count in zip(stands, evenly(men, len(stands)), strict=True)
    )


def new_stands(state: Retreat, unit: str, kind: str, men: int, *, column: bool = False) -> list[Stand]:
    """Untagged stands of the usual shape for these men. A gun, or a column, is one stand."""
    usual = TYPES[kind]
    files, is_gun = usual.figures // usual.ranks, kind in GUNS
    most = max(men, 1) if is_gun or column else usual.figures
    stands: list[Stand] = []
    for first in range(0, max(men, 1), most):
        figures = min(most, men - first)
        ranks = max(-(-figures // files), 1)
        width = usual.size[0] * min(figures, files) / files
        size = usual.size if is_gun else (width, usual.size[1] / usual.ranks * ranks)
        key = unused(f"{unit}-stand", {*state.table.stands, *(stand.id for stand in stands)})
        stands.append(Stand(key, unit, size, figures=figures, ranks=ranks, in_play=False))
    return stands


def unused(stem: str, taken: set[str], joint: str = "-") -> str:
    """The stem, numbered if need be."""
    names = (stem if number == 1 else f"{stem}{joint}{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def new_id(state: Retreat, stem: str) -> str:
    return unused(stem, {*state.units, *state.table.stands})


def new_name(state: Retreat, stem: str) -> str:
    return unused(stem, {unit.name for unit in state.units.values()}, " ")


def seat(men: Sequence[Man], stands: Sequence[Stand]) -> None:
    """Give men their places on stands that have as many figures."""
    slots = [(stand.id, slot) for stand in stands for slot in range(stand.figures)]
    for man, (stand, slot) in zip(men, slots, strict=True):
        man.stand, man.slot = stand, slot
