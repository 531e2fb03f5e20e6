"""Checks a set-up, reporting all of its faults together."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shapely

from battle.setup.faults import FaultList, Model, Where
from battle.setup.model import (
    FORMAT,
    MOST_STANDS,
    TERRAIN,
    AnchorEntry,
    Setup,
    StandEntry,
    TableEntry,
    TerrainEntry,
)
from battle.setup.ruling import check_rules, house_charts, starting_state
from battle.setup.text import parse_toml, read_bytes
from rules.errors import Faults, Refused

TAGS_IN_FAMILY = {"tag36h11": 587, "tagStandard41h12": 2115}
OVERHANG = 12.0  # inches that something may lie beyond the table before its place is taken for a slip


def load_setup(path: str | Path) -> Setup:
    """Read a set-up file, with the house-rule file that it may name."""
    path = Path(path)
    data = parse_toml(read_bytes(path), str(path))
    if isinstance(data.get("house_rules"), str) and isinstance(data.get("charts", {}), dict):
        house = path.parent / data.pop("house_rules").strip().replace("\\", "/")
        data["charts"] = house_charts(read_bytes(house), str(house), data.get("rules")) | data.get(
            "charts", {}
        )
    return check_setup(data, str(path))


def parse_setup(content: bytes | str, name: str = "The set-up") -> Setup:
    """Read a set-up that came from elsewhere. It can't make any other file be read."""
    return check_setup(parse_toml(content, name), name)


def check_setup(data: dict[str, Any], name: str = "The set-up") -> Setup:
    """Check a set-up given as plain data."""
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise Refused(f"{name} has format {data['format']}, from a newer Vedette. Upgrade to open it.")
    faults = FaultList(name, data)
    if "house_rules" in data:
        faults.add(["house_rules"], "names another file. Import that file by itself, and remove this line.")
        data = {key: value for key, value in data.items() if key != "house_rules"}
    faults.parse(Setup, data)
    data, kinds = check_rules(data, faults)
    data = data | {"terrain": list(_check_terrain(data, [*TERRAIN, *kinds], faults))}
    _check_pieces(data, faults)
    faults.raise_any()
    setup = faults.parse(Setup, data)
    faults.raise_any()
    assert setup is not None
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


def _check_terrain(data: dict[str, Any], kinds: list[str], faults: FaultList) -> Iterator[dict[str, Any]]:
    for where, entry in _sound(faults, TerrainEntry, data, "terrain"):
        kind = faults.word([*where, "kind"], entry.kind, kinds)
        if entry.piece().shape.area < 1e-4:
            faults.add([*where, "outline"], "encloses no ground. Trace around the piece, even a thin one.")
        yield entry.model_dump() | {"kind": kind}


def _check_pieces(data: dict[str, Any], faults: FaultList) -> None:
    """Ids and tags are each used once, and everything is on or near the table."""
    anchors = list(_sound(faults, AnchorEntry, data, "anchors"))
    stands = [
        s
        for n, unit in _listed(data, "units")
        for s in _sound(faults, StandEntry, unit, "stands", ["units", n])
    ]
    spares = list(_sound(faults, StandEntry, data, "spares"))
    for where, spare in spares:
        if spare.at:
            faults.add([*where, "at"], "a spare is off the table until it is brought on. Remove its place.")
    stands += spares
    if len(stands) > MOST_STANDS:
        faults.add(["units"], f"there are {len(stands)} stands, and the limit is {MOST_STANDS}.")

    units: list[tuple[Where, object]] = [
        (["units", n], unit["id"])
        for n, unit in _listed(data, "units")
        if isinstance(unit, dict) and "id" in unit
    ]
    for what, named in (("unit", units), ("stand", [(where, stand.id) for where, stand in stands])):
        ids: set[str] = set()
        for where, key in named:
            if str(key).strip() in ids:
                faults.add(where, f"another {what} has this id. Give each its own.")
            ids.add(str(key).strip())

    table = faults.parse(TableEntry, data.get("table"), quiet=True)
    owners: dict[int, str] = {}
    tags = [(where, anchor.tag, "an anchor") for where, anchor in anchors]
    for where, tag, owner in tags + [
        (where, tag.id, f'stand "{s.id}"') for where, s in stands for tag in s.tags
    ]:
        if tag in owners:
            faults.add(where, f"tag {tag} is already on {owners[tag]}. Give each its own.")
        elif table and tag >= TAGS_IN_FAMILY[table.tag_family]:
            faults.add(
                where, f"{table.tag_family} has tags 0 to {TAGS_IN_FAMILY[table.tag_family] - 1}, not {tag}."
            )
        owners.setdefault(tag, owner)
    if table is None:
        return
    top = shapely.box(0, 0, *table.size)
    places = [(where, anchor.at, 0.0) for where, anchor in anchors] + [
        (where, s.at, OVERHANG) for where, s in stands
    ]
    for where, at, allowed in places:
        if at and top.distance(shapely.Point(at)) > allowed:
            size = f"{table.size[0]:g} by {table.size[1]:g} in"
            faults.add(
                [*where, "at"], f"[{at[0]:g}, {at[1]:g}] is off the {size} table. Check both, in inches."
            )
