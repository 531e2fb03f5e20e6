"""What a rule set is to the rest of the program."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from rules.ask import Ask
from rules.charts import Strict
from rules.hints import Hints
from rules.kit.actions import Action
from rules.kit.tools import Tools
from rules.marks import Mark
from rules.offers import Seat, Shot, Summary
from rules.state import State
from rules.table.footprints import Paths
from rules.table.obstacles import SightRules
from rules.table.pieces import Point, Stand
from rules.table.table import Table
from rules.terms import Allowance, Terms

S = TypeVar("S", bound=State)
Migration = Callable[[dict[str, Any]], None]  # changes stored JSON in place


class Unit(Strict):
    """A unit as the set-up file gives it. A rule set adds its own keys, each with a default."""

    id: str
    side: str
    type: str = ""
    name: str = ""


class TroopType(BaseModel, frozen=True):
    """A type of unit, with the stands that the roster editor starts it with."""

    name: str
    stands: int = 1
    size: Point = (1.0, 1.0)
    figures: int = 1  # on each stand
    ranks: int = 1


class Vocabulary(BaseModel, frozen=True):
    """The words that a set-up file may use, each with its name on the page."""

    sides: dict[str, str]
    types: dict[str, TroopType]
    terrain: dict[str, str] = {}  # beyond the kinds that every table has
    names: dict[str, list[str]] = {}  # what a chart's field may hold, by its schema's `x-names`
    open: bool = False  # a unit may be of a type that is not listed


class Section(BaseModel, frozen=True):
    """A table of a quick-reference sheet. The first cell of each row is its name."""

    title: str
    rows: list[list[str]]
    head: list[str] = []
    note: str = ""


@dataclass(frozen=True)
class Muster:
    """A checked set-up, in the rule set's own models."""

    table: Table
    units: list[Any]
    options: Any
    charts: Any


@dataclass(frozen=True)
class RuleSet(Generic[S]):
    """Functions that take a seat give only what that seat may know. None but `play` and `edit` changes the state."""

    key: str
    title: str
    credit: str
    folder: Path  # holds charts.toml and scenario.toml
    state: type[S]
    unit: type[Unit]
    options: type[Strict]
    charts: type[Strict]  # with one Chart for each field
    vocabulary: Callable[[Any], Vocabulary]  # from the charts
    muster: Callable[[Muster], S]  # the state before any die is rolled; raises Faults
    seats: Callable[[S], list[Seat]]
    sight: Callable[[S], SightRules]
    summary: Callable[[S, str], Summary]
    # For a seat: one unit's actions, legal or not, or with None those that belong to no unit.
    actions: Callable[[S, str, str | None], list[Action]]
    play: Callable[[S, Action, Ask], None]
    # A unit's shots with each weapon at each enemy, whoever's turn it is.
    shots: Callable[[S, str], list[Shot]]
    reach: Callable[[S, str, str], list[Mark]]  # for a seat: a unit's range bands and arcs
    # For disputes, which every seat hears: what applies from one placed unit to another, and how a unit may move.
    terms: Callable[[S, str, str], Terms]
    allowances: Callable[[S, str], list[Allowance]]
    # Set any of a unit's counters and figures, given by their keys, and then do what follows from them all.
    edit: Callable[[S, str, Mapping[str, int], Ask], None]
    # For a game with secrets: the state as far as a seat may know it, on which a move can be tried.
    known_to: Callable[[S, str], S] = lambda state, seat: state
    # Whether, for all that everyone knows, moving stands to these places by these paths could show a secret.
    may_reveal: Callable[[S, Sequence[Stand], Paths], bool] = lambda state, stands, paths: False
    # For a seat: what the computer player should think worth having.
    hints: Callable[[S, str], Hints] = lambda state, seat: Hints({})
    own_charts: bool = False  # a club's charts replace the shipped ones whole instead of amending them
    # For each earlier format of the saved game, what brings a stored state from it to the next.
    migrations: Mapping[int, Migration] = field(default_factory=dict)
    # With this, units and charts may change in play. It is given the game, whose table has been changed already,
    # and what `muster` makes of the old set-up and of the new. It may say things, but not ask.
    amend: Callable[[S, S, S, Ask], None] | None = None
    reference: Callable[[Any], list[Section]] | None = None  # from the charts, for a sheet to play by
    game_name: Callable[[Any], str] = lambda charts: ""  # where a club's charts name their game
    # Where the charts name places: the changes that keep those in place on a table so many times wider and deeper.
    stretched: Callable[[Any, float, float], dict[str, Any]] = lambda charts, wider, deeper: {}
    tools: Tools[S] | None = None  # dice, templates, counters and a score, for players to use as they like

    @cached_property
    def shipped_charts(self) -> dict[str, Any]:
        return tomllib.loads((self.folder / "charts.toml").read_text(encoding="utf-8"))

    @property
    def starters(self) -> dict[str, Path]:
        """Whole set-ups, each a different game in these rules."""
        return {path.stem: path for path in sorted((self.folder / "starters").glob("*.toml"))}

    @property
    def scenario(self) -> Path:
        return self.folder / "scenario.toml"
