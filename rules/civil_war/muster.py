"""From a set-up to the books of a new game."""

from rules.civil_war.charts import Charts
from rules.civil_war.state import SIDES, Entry, Force, Mount, Options, Player, Vehicle, War
from rules.errors import Faults
from rules.offers import Seat
from rules.ruleset import Muster, TroopType, Vocabulary
from rules.shares import evenly

TYPES = {
    "infantry": "Infantry",
    "cavalry": "Cavalry",
    "machine-gun": "Machine gun",
    "field-section": "Field section",
    "officer": "Officer",
    "train": "Armoured train",
    "gunboat": "Gunboat",
}
TERRAIN = {
    "railway": "Railway",
    "bridge": "Bridge",
    "village": "Village",
    "ice": "Ice",
    "upstream": "Upstream end",
}
MOST_PLAYERS = 20


def vocabulary(charts: Charts) -> Vocabulary:
    def based(kind: str, figures: int, size: tuple[float, float], ranks: int = 1) -> TroopType:
        stands = 1 if figures % 2 else 2
        each = figures // stands
        return TroopType(name=TYPES[kind], stands=stands, size=size, figures=each, ranks=min(ranks, each))

    troops = charts.troops
    types = {
        "infantry": based("infantry", troops.infantry.figures, (3, 1.5), 2),
        "cavalry": based("cavalry", troops.cavalry.figures, (3, 2.5), 2),
        "machine-gun": based("machine-gun", troops.machine_gun.figures, (1.5, 1.5)),
        "field-section": based("field-section", troops.field_section.figures, (2, 2.5)),
        "officer": TroopType(name=TYPES["officer"]),
        "train": TroopType(name=TYPES["train"], stands=3, size=(1.6, 3.6)),
        "gunboat": TroopType(name=TYPES["gunboat"], size=(2.2, 6)),
    }
    return Vocabulary(sides=SIDES, types=types, terrain=TERRAIN)


def muster(given: Muster) -> War:
    players: dict[tuple[str, str], Player] = {}
    units, faults = {}, []
    for entry in given.units:
        name = entry.player.strip() or SIDES[entry.side]
        number = 1 + sum(player.side == entry.side for player in players.values())
        player = players.setdefault(
            (entry.side, name.casefold()), Player(key=f"{entry.side}-{number}", name=name, side=entry.side)
        )
        units[entry.id] = unit = _force(entry, player.key, given)
        if entry.dismounted and entry.type != "cavalry":
            faults.append(f'units "{entry.id}" > dismounted: only cavalry can be. Remove it.')
        if unit.troops and not unit.figures:
            faults.append(f'units "{entry.id}": has no figures. Give its stands some.')
    if len(players) > MOST_PLAYERS:
        faults.append(f"units: there are {len(players)} players, and the limit is {MOST_PLAYERS}.")
    if faults:
        raise Faults("", faults)
    return War(
        table=given.table,
        options=given.options,
        charts=given.charts,
        players=sorted(players.values(), key=lambda player: player.side),
        units=units,
    )


def seats(state: War) -> list[Seat]:
    return [Seat(key=player.key, name=player.name, side=player.side) for player in state.players]


def _force(entry: Entry, player: str, given: Muster) -> Force:
    figures = sum(stand.figures for stand in given.table.all_of(entry.id))
    return Force(
        id=entry.id,
        name=entry.name,
        side=entry.side,
        type=entry.type,
        player=player,
        strength=figures,
        figures=figures,
        mounted=entry.type == "cavalry" and not entry.dismounted,
        vehicle=_vehicle(entry.type, given.charts, given.options),
    )


def _vehicle(kind: str, charts: Charts, options: Options) -> Vehicle | None:
    if kind == "gunboat":
        mounts = [
            Mount(key="gun", name="gun", weapon="medium_gun", gunners=charts.boat.gunners),
            Mount(key="mg", name="machine gun", weapon="machine_gun", gunners=charts.boat.mg_gunners),
        ]
        return Vehicle(crew=charts.boat.crew, mounts=mounts)
    if kind != "train":
        return None
    train, count = charts.train, charts.train_fittings.machine_guns
    mounts = [
        Mount(
            key=f"gun-{number}",
            name=f"gun {number}",
            weapon="medium_gun",
            gunners=train.gunners_per_gun,
            rounds=train.rounds_per_gun,
        )
        for number in range(1, options.train_guns + 1)
    ]
    mounts += [
        Mount(key=f"mg-{number}", name=f"machine gun {number}", weapon="machine_gun", gunners=gunners)
        for number, gunners in enumerate(evenly(train.mg_gunners, count), 1)
    ]
    return Vehicle(crew=train.crew, mounts=mounts, infantry=train.infantry)
