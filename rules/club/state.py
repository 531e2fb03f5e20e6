"""The books of a club's game."""

from typing import Literal

from pydantic import BaseModel, Field

from rules.charts import Strict
from rules.club.charts import Charts
from rules.club.force_charts import Troop
from rules.club.turn_charts import Phase
from rules.kit.objectives import Objective
from rules.kit.tools import Marker
from rules.marks import Mark
from rules.state import State
from rules.table.heights import Heights
from rules.table.obstacles import SightRules
from rules.table.pieces import Place
from rules.words import capital

_UNLISTED = Troop()
_USUALLY_TALL = {"wall": 0.75, "woods": 4.0, "building": 4.0}  # inches


class Options(Strict):
    """There are none: a club writes what it wants into its charts."""


class LastMove(BaseModel, frozen=True):
    turn: int
    gone: dict[str, float]  # inches that each stand went, in all the unit's moves of that turn
    marks: list[Mark]  # its ghost and trail


class Go(BaseModel):
    """What a unit has done in this phase."""

    spent: dict[str, int] = {}  # its actions in order, with the action points that each took
    points: int | None = None  # that a roll gave it
    rolled: bool = False  # the phase's roll
    stopped: bool = False
    paid: bool = False  # its pips
    weapons: list[str] = []  # those that it has fired
    fought: bool = False
    began: Place | None = None  # where pips are spent: its middle, and the friends in its group
    beside: list[str] = []


class Order(BaseModel):
    """Where the order of play has got to, beyond its turn, phase and side."""

    first: str = ""  # the side that won the initiative
    active: str = ""  # the side that the phases are being played for
    passed: list[str] = []  # the sides that have finished this phase
    acting: str | None = None  # the unit whose go it is, where units take turns
    pips: int | None = None
    due: Literal["", "initiative", "draw", "pips", "rolls"] = ""  # before anyone may act


class Body(BaseModel):
    """A unit."""

    id: str
    name: str
    side: str
    type: str
    strength: int  # figures at the start
    figures: int
    ordered: bool = False  # its move is used, if only to stay
    moved: bool = False  # in its side's latest turn
    fired: bool = False
    counters: dict[str, int] = {}  # by their keys in the chart, or by the names that players gave them
    leader: bool = False  # made one on the page, whatever its type
    last_move: LastMove | None = None
    wounds: int = 0  # on the figure that is next to fall
    fallen: int = 0  # figures lost since a side's turn began
    formation: str = ""
    history: list[str] = []  # words for what it has done since its side's turn began
    states: list[str] = []  # those whose effects it has had
    scored: bool = False  # the enemy has had its worth
    go: Go = Field(default_factory=Go)

    @property
    def lost(self) -> bool:
        """A stand that never had figures, such as a wagon, is not."""
        return bool(self.strength) and not self.figures


class Club(State):
    charts: Charts
    units: dict[str, Body]
    side: str  # whose turn it is
    phase: int = 0  # its place in the game's list
    score: dict[str, int] = {}  # by side
    placed_objectives: dict[str, Objective | None] = {}  # changed on the page; None for one taken away
    held: dict[str, str] = {}  # the side that was last told to hold each objective
    markers: list[Marker] = []
    unit_markers: list[str] = []  # counters named on the page that are only on or off
    order: Order = Field(default_factory=Order)

    @property
    def this_phase(self) -> Phase:
        phases = self.charts.all_phases
        return phases[min(self.phase, len(phases) - 1)]

    @property
    def free(self) -> bool:
        """The players keep their own order of play, and Vedette only keeps up."""
        return not self.charts.game.sides

    @property
    def sides(self) -> dict[str, str]:
        """Each side's key and name, in the order of play."""
        named = {key: name or key for key, name in self.charts.game.sides.items()}
        return named or {unit.side: unit.side for unit in self.units.values()}

    @property
    def objectives(self) -> dict[str, Objective]:
        chart = self.charts.objectives
        listed = {key: each.named(capital(chart.name_of(key))) for key, each in chart.entries.items()}
        return {key: each for key, each in (listed | self.placed_objectives).items() if each}

    @property
    def living(self) -> list[Body]:
        return [unit for unit in self.units.values() if unit.figures]

    def troop(self, unit: Body) -> Troop:
        return self.charts.troops.entries.get(unit.type, _UNLISTED)

    def side_name(self, side: str) -> str:
        return self.charts.game.sides.get(side) or side


def sight_rules(state: Club) -> SightRules:
    effects, chart = state.charts.sight_effects, state.charts.sight
    return SightRules(
        woods_limit=chart.depth,
        woods=tuple(kind for kind, effect in effects.items() if effect == "limited"),
        solid=tuple(kind for kind, effect in effects.items() if effect == "blocks"),
        see_through=frozenset() if chart.units_block else frozenset(state.units),
        heights=_heights(state) if chart.by_height else None,
    )


def _heights(state: Club) -> Heights:
    terrain = state.charts.terrain.entries
    kinds = _USUALLY_TALL | {kind: each.tall for kind, each in terrain.items() if each.tall is not None}
    units = {key: tall for key, unit in state.units.items() if (tall := state.troop(unit).tall) is not None}
    return Heights(state.charts.sight.figures, frozenset(units.items()), frozenset(kinds.items()))
