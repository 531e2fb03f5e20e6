"""The tools that players pick up whenever they like: what they may ask of one, and what the page shows of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel, Field, StringConstraints

from rules.ask import Ask
from rules.charts import Strict
from rules.kit.objectives import Objective
from rules.kit.templates import Template
from rules.marks import Mark
from rules.state import State
from rules.table.pieces import Stand

S = TypeVar("S", bound=State)

MOST_COUNTED = 999
Words = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=60, pattern=r"^[^\x00-\x1f\x7f]*$")
]
Label = Annotated[Words, Field(min_length=1)]
Key = Annotated[str, Field(max_length=200)]
Anywhere = Annotated[float, Field(ge=-2000, le=2000)]  # a template may hang over the table's edge
Spot = tuple[Anywhere, Anywhere]
Step = Annotated[int, Field(ge=-MOST_COUNTED, le=MOST_COUNTED)]


class Marker(Strict):
    """Something that lies on the table, such as smoke."""

    name: Label
    at: Spot


class RollDice(Strict):
    label: ClassVar[str] = "Roll dice"
    tool: Literal["dice"]
    count: int = Field(ge=1, le=200)
    sides: int = Field(6, ge=2, le=100)
    need: int | None = Field(None, ge=1, le=100, description="Counts the dice that score this or more.")
    side: Key | None = Field(None, description="Whose luck it is, where the umpire rolls.")
    note: Words = ""


class TakeCasualties(Strict):
    label: ClassVar[str] = "Casualties"
    tool: Literal["casualties"]
    unit: Key
    add: Step = Field(description="Figures lost. Fewer than none gives some back.")
    stands: list[Key] = Field([], max_length=100, description="Those that losses come off first.")


class AddToCounter(Strict):
    label: ClassVar[str] = "Change a counter"
    tool: Literal["counter"]
    unit: Key
    name: Label = Field(description="A counter of the charts, or any new name.")
    add: Step
    marker: bool = Field(False, description="A new name is only ever on or off.")


class MakeLeader(Strict):
    label: ClassVar[str] = "Change a leader"
    tool: Literal["leader"]
    unit: Key
    leads: bool


class AddToScore(Strict):
    label: ClassVar[str] = "Change the score"
    tool: Literal["score"]
    side: Key
    add: Step
    note: Words = ""


class ScoreObjectives(Strict):
    """Each side scores the points of those that it holds."""

    label: ClassVar[str] = "Score the objectives"
    tool: Literal["score-objectives"]


class PutObjective(Strict):
    label: ClassVar[str] = "Change an objective"
    tool: Literal["objective"]
    key: Key | None = Field(None, description="Of one to change. None adds another.")
    objective: Objective | None = Field(description="None takes it away.")


class PutMarker(Strict):
    label: ClassVar[str] = "Change a marker"
    tool: Literal["marker"]
    marker: Marker
    remove: bool = False


class LayTemplate(Strict):
    label: ClassVar[str] = "Lay a template"
    tool: Literal["template"]
    template: Template
    name: Words = ""
    start: Key | Spot = Field(description="A point or a unit. A cone or line starts at the unit's edge.")
    towards: Key | Spot | None = Field(None, description="Where a cone or line points.")


class LogMoves(Strict):
    """Takes in the moves that the table shows and the log does not."""

    label: ClassVar[str] = "Log the moves"
    tool: Literal["moves"]


Use = Annotated[
    LogMoves
    | RollDice
    | TakeCasualties
    | AddToCounter
    | MakeLeader
    | AddToScore
    | ScoreObjectives
    | PutObjective
    | PutMarker
    | LayTemplate,
    Field(discriminator="tool"),
]


class HeldObjective(BaseModel, frozen=True):
    key: str
    objective: Objective
    side: str | None
    text: str  # such as "Held by Blue"


class Tally(BaseModel, frozen=True):
    """A unit's numbers that its players keep."""

    unit: str
    figures: int
    strength: int
    counters: dict[str, int]  # by name, for every counter in the game
    leader: bool | None  # None where there is no choice


class Toolbox(BaseModel, frozen=True):
    die: int
    templates: dict[str, Template]  # by name
    objectives: list[HeldObjective]
    markers: list[Marker]
    markers_on_units: list[str]  # the names of the counters that are only on or off
    score: dict[str, int]  # by side
    tally: Tally | None  # of the unit in focus


class Covered(BaseModel, frozen=True):
    """Who is under a template."""

    lines: list[str]  # one for each unit
    units: list[str]
    figures: int
    marks: list[Mark]


@dataclass(frozen=True)
class Tools(Generic[S]):
    box: Callable[[S, str | None], Toolbox]  # with a unit in focus, or none
    covered: Callable[[S, LayTemplate], Covered]
    use: Callable[[S, Use, str | None, Ask], None]  # by a side, or with None by the umpire
    free: Callable[[S], bool]  # any unit may move at any time, so that no move is out of turn
    log_move: Callable[[S, Sequence[Stand], Ask], None]  # of one unit, from where these stands were
