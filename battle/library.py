"""Armies, tables and house rules, kept for other nights as one small versioned file each."""

import hashlib
import json
import os
import unicodedata
from pathlib import Path
from typing import Any, Final, Literal, TypeVar

from pydantic import BaseModel

from battle.files import replacing
from battle.folders import data_folder
from battle.saved.journal import NotSaved
from battle.setup.bounds import out_of_bounds
from battle.setup.faults import checked
from battle.setup.model import AnchorEntry, Id, TableEntry, TerrainEntry, UnitEntry
from battle.setup.text import read_bytes
from rules.charts import Strict
from rules.errors import Faults, Refused
from rules.words import count, inches
from vision.sources import redact

FORMAT: Final = 2  # only adds fields, whose defaults mean what format 1 meant
MOST_ON_A_SHELF = 200
MOST_BYTES = 20_000_000  # room for the largest set-up, which takes more as JSON than as TOML

Shelf = Literal["armies", "tables", "house-rules"]


class Stored(BaseModel, extra="forbid", allow_inf_nan=False):
    format: Literal[1, 2] = FORMAT


class Army(Stored):
    """Its stands keep their tags, which stay on the figures between games."""

    name: Id
    rules: str | None
    tag_family: str
    units: list[UnitEntry]

    def describe(self) -> str:
        stands = sum(len(unit.stands) for unit in self.units)
        return f"{count(len(self.units), 'unit')}, {count(stands, 'stand')}"


class KeptTable(Stored):
    name: Id
    rules: None = None  # a table serves any game
    table: TableEntry
    anchors: list[AnchorEntry]
    terrain: list[TerrainEntry]

    def describe(self) -> str:
        length, depth = self.table.size
        return f"{inches(length)} by {inches(depth)}, {count(len(self.terrain), 'terrain piece')}"


class HouseRules(Stored):
    name: Id
    rules: str | None
    options: dict[str, Any]
    charts: dict[str, Any]

    def describe(self) -> str:
        return f"{count(len(self.options), 'option')}, {count(len(self.charts), 'chart')}"


class Kept(Strict):
    """What a list of the library shows of one file."""

    shelf: Shelf
    key: str
    name: str
    rules: str | None = None
    about: str = ""
    problem: str = ""  # why it can't be opened


class Damaged(Refused):
    """A stored file that no version of Vedette could read."""


Item = Army | KeptTable | HouseRules
S = TypeVar("S", bound=Stored)
SHELVES: dict[Shelf, type[Item]] = {"armies": Army, "tables": KeptTable, "house-rules": HouseRules}


def read_stored(path: Path, model: type[S]) -> S:
    try:
        data = json.loads(read_bytes(path, MOST_BYTES))
        if isinstance(data["format"], int) and data["format"] > FORMAT:
            raise Refused(f"{path} is from a newer Vedette. Upgrade to open it.")
        if too_much := out_of_bounds(data):
            raise Faults(str(path), [too_much])
        return checked(model, data, str(path))
    except Faults as found:
        fault = redact(found.faults[0])  # it quotes the file, which may hold a camera's password
    except json.JSONDecodeError as problem:
        fault = f"Line {problem.lineno} is not valid JSON."
    except (ValueError, LookupError, TypeError, RecursionError):
        fault = "It is not a file that Vedette saved."
    raise Damaged(f"{path} is damaged. {fault} Mend it, put back a copy of it, or remove it.")


def write_stored(path: Path, stored: Stored) -> None:
    write_whole(path, stored.model_copy(update={"format": FORMAT}).model_dump_json(indent=1).encode())


def write_whole(path: Path, content: bytes) -> None:
    """Leaves either the old file or the new one, whenever the power goes. Only its owner can read it."""
    try:
        with replacing(path) as unfinished:
            unfinished.touch(0o600)
            with unfinished.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
    except OSError as problem:
        raise NotSaved(
            f"{path} can't be written: {problem.strerror}. Free some disk space and try again. "
            "What was saved before is unharmed."
        ) from None


def keep(item: Item) -> None:
    """Replaces whatever was kept under the same name for the same game."""
    shelf = next(shelf for shelf, model in SHELVES.items() if isinstance(item, model))
    # A digest, so that no name can be mistaken for a path or a device.
    name = unicodedata.normalize("NFC", f"{item.rules}/{item.name}").casefold()
    path = data_folder(shelf) / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.json"
    if path.exists():
        read_stored(path, type(item))  # one that can't be read is not written over
    elif len(_files(shelf)) >= MOST_ON_A_SHELF:
        raise Refused(f"{MOST_ON_A_SHELF} of these are kept already, which is the limit. Forget one first.")
    write_stored(path, item)


def fetch(shelf: Shelf, key: str) -> Item:
    return read_stored(_path(shelf, key), SHELVES[shelf])


def forget(shelf: Shelf, key: str) -> None:
    _path(shelf, key).unlink()


def labels() -> list[Kept]:
    found = []
    for shelf in SHELVES:
        for key, path in _files(shelf).items():
            try:
                item = read_stored(path, SHELVES[shelf])
                found.append(
                    Kept(shelf=shelf, key=key, name=item.name, rules=item.rules, about=item.describe())
                )
            except Refused as refusal:
                found.append(Kept(shelf=shelf, key=key, name=path.name, problem=str(refusal)))
    return sorted(found, key=lambda label: label.name.casefold())


def tags_on_armies() -> set[int]:
    """New stands avoid these, so that any two of a club's armies can meet."""
    tags: set[int] = set()
    for path in _files("armies").values():
        try:
            units = read_stored(path, Army).units
        except Refused:
            continue  # `labels` reports it
        tags |= {tag.id for unit in units for stand in unit.stands for tag in stand.tags}
    return tags


def _files(shelf: Shelf) -> dict[str, Path]:
    return {path.stem: path for path in data_folder(shelf).glob("*.json")}


def _path(shelf: Shelf, key: str) -> Path:
    if path := _files(shelf).get(key):
        return path
    raise Refused("That is no longer kept. Choose another from the list.")
