"""Checks a set-up, reporting all of its faults together."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shapely

from battle.setup.army_lists.reading import is_army_list
from battle.setup.faults import FaultList, Model, Where, checked
from battle.setup.model import (
    FORMAT,
    MOST_STANDS,
    TERRAIN,
    AnchorEntry,
    CameraEntry,
    Setup,
    StandEntry,
    TableEntry,
    TerrainEntry,
)
from battle.setup.rule_set_part import check_rules, house_charts, is_house_file, starting_state
from battle.setup.text import parse_toml, read_bytes
from calibration.mounts import FLAGS, RAISED
from calibration.tags import FAMILIES
from rules.charts import amended
from rules.errors import Faults, Refused

OVERHANG = 12.0  # inches that something may lie beyond the table before its place is taken for a slip
LONGEST_TAB = 6.0  # the same for a tag beyond its stand
LOWEST_LENS = 7.0  # any lower was typed in metres or feet

Anchors = list[tuple[Where, AnchorEntry]]
Stands = list[tuple[Where, StandEntry]]


def load_setup(path: str | Path) -> Setup:
    """Read a set-up file, with the house-rule file that it may name."""
    path = Path(path)
    data = _parsed(read_bytes(path), str(path))
    if "house_rules" in data:
        named, own = data.pop("house_rules"), data.get("charts", {})
        if not isinstance(named, str) or not named.strip() or not named.isprintable():
            raise Refused(
                f'{path}: house_rules should name a file, as in "rules/ours.toml". Use / between folders.'
            )
        house = path.parent / named.strip().replace("\\", "/")
        charts = house_charts(read_bytes(house), str(house), data.get("rules"))
        data["charts"] = amended(charts, own) if isinstance(own, dict) else own
    return check_setup(data, str(path))


def parse_setup(content: bytes | str, name: str = "The set-up") -> Setup:
    """Read a set-up that came from elsewhere. It can't make any other file be read."""
    return check_setup(_parsed(content, name), name)


def _parsed(content: bytes | str, name: str) -> dict[str, Any]:
    try:
        return parse_toml(content, name)
    except Refused:
        if not is_army_list(content.encode(errors="replace") if isinstance(content, str) else content, name):
            raise
    raise Refused(
        f'{name} is an army list, not a set-up. Start a new game, and under Forces tap "Paste or load a list". '
        "`vedette army` shows what is in it."
    )


def check_setup(data: dict[str, Any], name: str = "The set-up") -> Setup:
    """Check a set-up given as plain data."""
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise Refused(f"{name} has format {data['format']}, from a newer Vedette. Upgrade to open it.")
    if is_house_file(data):
        raise Refused(
            f"{name} has rules, but no table or units. Name it in a set-up file, on a line such as "
            'house_rules = "ours.toml", or start a new game and import it under its rules.'
        )
    faults = FaultList(name, data)
    if "house_rules" in data:
        faults.add(["house_rules"], "names another file. Import that file by itself, and remove this line.")
        data = {key: value for key, value in data.items() if key != "house_rules"}
    faults.parse(Setup, data)
    data, kinds = check_rules(data, faults)
    table = faults.parse(TableEntry, data.get("table"), quiet=True)
    terrain = list(_check_terrain(data, [*TERRAIN, *kinds], table, faults))
    _check_pieces(data, table, faults)
    for where, camera in _sound(faults, CameraEntry, data, "cameras"):
        if camera.height and camera.height < LOWEST_LENS:
            faults.add(
                [*where, "height"],
                f"{camera.height:g} in is too low to see a table. Give it in inches, or with its unit.",
            )
    faults.raise_any()
    setup = checked(Setup, data | {"terrain": terrain}, name)
    try:
        starting_state(setup)
    except Faults as found:
        raise Faults(name, found.faults) from None
    return setup


def _listed(data: Any, key: str) -> Iterator[tuple[int, Any]]:
    entries = data.get(key) if isinstance(data, dict) else None
    return enumerate(entries[: MOST_STANDS + 1] if isinstance(entries, list) else [])


def _sound(
    faults: FaultList, model: type[Model], data: Any, key: str, where: Where = ()
) -> Iterator[tuple[Where, Model]]:
    """The entries of a list that are right in themselves, so that they can be checked against each other."""
    for number, entry in _listed(data, key):
        if parsed := faults.parse(model, entry, quiet=True):
            yield [*where, key, number], parsed


def _check_terrain(
    data: dict[str, Any], kinds: list[str], table: TableEntry | None, faults: FaultList
) -> Iterator[dict[str, Any]]:
    for where, entry in _sound(faults, TerrainEntry, data, "terrain"):
        kind = faults.word([*where, "kind"], entry.kind, kinds)
        if (shape := entry.piece().shape).area < 1e-4:
            faults.add([*where, "outline"], "encloses no ground. Trace around the piece, even a thin one.")
        elif table and _beyond(table, shape) > OVERHANG:
            faults.add([*where, "outline"], f"is off {_named(table)}. Check both, in inches.")
        yield entry.model_dump() | {"kind": kind}


def _check_pieces(data: dict[str, Any], table: TableEntry | None, faults: FaultList) -> None:
    anchors = list(_sound(faults, AnchorEntry, data, "anchors"))
    stands = [
        stand
        for number, unit in _listed(data, "units")
        for stand in _sound(faults, StandEntry, unit, "stands", ["units", number])
    ]
    spares = list(_sound(faults, StandEntry, data, "spares"))
    for where, spare in spares:
        if spare.at:
            faults.add([*where, "at"], "a spare is off the table until it is brought on. Remove its place.")
    stands += spares
    if len(stands) > MOST_STANDS:
        faults.add(["units"], f"there are {len(stands)} stands, and the limit is {MOST_STANDS}.")
    _check_ids(data, stands, faults)
    _check_tag_ids(anchors, stands, table, faults)
    for where, stand in stands:
        _check_mounts(where, stand, faults)
    if table:
        _check_places(anchors, stands, table, faults)


def _check_ids(data: dict[str, Any], stands: Stands, faults: FaultList) -> None:
    units: list[tuple[Where, str]] = [
        (["units", number], str(unit["id"]).strip())
        for number, unit in _listed(data, "units")
        if isinstance(unit, dict) and "id" in unit
    ]
    for what, named in (("unit", units), ("stand", [(where, stand.id) for where, stand in stands])):
        ids: set[str] = set()
        for where, key in named:
            if key in ids:
                faults.add(where, f"another {what} has this id. Give each its own.")
            ids.add(key)
    # A measurement may name either, so only a stand's own unit may share its id.
    unit_places = {key: where for where, key in units}
    for where, stand in stands:
        if unit_places.get(stand.id, where[:2]) != where[:2]:
            faults.add(where, "another unit has this id. Give each its own.")


def _check_tag_ids(anchors: Anchors, stands: Stands, table: TableEntry | None, faults: FaultList) -> None:
    tags = [(where, anchor.tag, "an anchor") for where, anchor in anchors]
    tags += [(where, tag.id, f'stand "{stand.id}"') for where, stand in stands for tag in stand.tags]
    owners: dict[int, str] = {}
    for where, tag, owner in tags:
        if tag in owners:
            faults.add(where, f"tag {tag} is already on {owners[tag]}. Give each its own.")
        elif table and tag >= (count := FAMILIES[table.tag_family].count):
            faults.add(where, f"{table.tag_family} has tags 0 to {count - 1}, not {tag}.")
        owners.setdefault(tag, owner)


def _check_mounts(where: Where, stand: StandEntry, faults: FaultList) -> None:
    for number, tag in enumerate(stand.tags):
        place = [*where, "tags", number]
        beyond = max(abs(at) - side / 2 for at, side in zip(tag.at, stand.stand().size, strict=True))
        if beyond > LONGEST_TAB + tag.size:
            faults.add(
                [*place, "at"], f"is {beyond:g} in beyond its stand. Give inches from the stand's own centre."
            )
        if tag.mount and (tag.mount in FLAGS) != (tag.height >= RAISED):
            faults.add(
                [*place, "mount"],
                f"a flag is at least {RAISED} in high, and a label, tab or sabot is lower. Change this or the height.",
            )


def _check_places(anchors: Anchors, stands: Stands, table: TableEntry, faults: FaultList) -> None:
    places = [(where, anchor.at, 0.0) for where, anchor in anchors]
    places += [(where, stand.at, OVERHANG) for where, stand in stands if stand.at]
    for where, (x, y), allowed in places:
        if _beyond(table, shapely.Point(x, y)) > allowed:
            faults.add([*where, "at"], f"[{x:g}, {y:g}] is off {_named(table)}. Check both, in inches.")
    for where, stand in stands:
        if max(stand.stand().size) > max(table.size):
            faults.add(where, f"is larger than {_named(table)}. Check both, in inches.")


def _beyond(table: TableEntry, shape: shapely.Geometry) -> float:
    return shapely.box(0, 0, *table.size).distance(shape)


def _named(table: TableEntry) -> str:
    return f"the {table.size[0]:g} by {table.size[1]:g} in table"
