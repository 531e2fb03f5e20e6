"""The verdict on a measuring dispute. These models are part of the saved game's format."""

from typing import Literal

from pydantic import BaseModel

from battle.measuring import Measurement
from rules import marks
from rules.marks import Mark
from rules.offers import Limit
from rules.table.pieces import Place, Point
from rules.table.zones import Zone

QuestionKind = Literal["range", "sight", "arc", "front", "flank", "rear", "contact", "move"]
Outcome = Literal["within", "beyond", "close", "measured"]

LENGTHS = ("range", "contact", "move")  # the questions that a tape can answer
ZONES = ("front", "flank", "rear")


class Inset(BaseModel, frozen=True):
    """A magnified square of the table, about one end of the line or the corner that decides."""

    name: str
    point: Point  # its middle, where the camera puts that end or corner
    across: float = 2.0  # inches
    outline: list[Point] = []  # of the base or the terrain
    inward: Point | None = None  # the way that shortens the line by an inch, if this end can be dragged
    first: bool = False  # it is at the start of the line
    picture: int | None = None  # its number in the journal
    close_up: bool = False
    loose: float = (
        0.0  # the part of the error that goes once this end, in a labelled unit, is set on its edge
    )


class CameraReading(BaseModel, frozen=True):
    """What the camera made of the question."""

    value: float  # a length, degrees from straight ahead, or else the inches by which the answer is yes
    error: float
    line: list[Point]
    guides: list[list[Point]] = []  # the edges of the arc or of the zones
    insets: list[Inset] = []
    each_side: float | None = None  # the arc, in degrees
    yes: bool | None = None  # for sight and zones, whose geometry settles a tie itself
    plain: bool = False  # it is so far from the limit that the margin was not worked out
    zones: tuple[Zone, Zone] | None = None  # where it is if the answer is yes, and if it is no
    notes: list[str] = []


class Evidence(BaseModel, frozen=True):
    """What people have added to the camera's reading."""

    dragged: list[float] = []  # inches inward, for each inset
    checked: list[bool] = []  # for each inset, that someone has found its end to be on the real edge
    tape: float | None = None
    ruled: bool | None = None  # by the umpire
    die: int | None = None
    earlier: bool = False  # an earlier ruling holds, and `ruled` is what follows from that
    challenged: bool = False
    by: str = ""  # the name of the seat that gave it
    final: bool = False  # the umpire gave it, so no player can change it

    def has_set(self, inset: int) -> bool:
        return any(self.dragged[inset : inset + 1]) or any(self.checked[inset : inset + 1])


class Verdict(BaseModel, frozen=True):
    """Its sentences are kept as they were given."""

    id: int
    time: float
    turn: int
    measurement: Measurement
    limit: Limit | None
    outcome: Outcome  # "within" is yes and "beyond" no; "close" waits for a ruling; "measured" has no limit
    title: str  # who to whom
    value: str  # such as "11.91 ± 0.04 in" or "Left flank"
    finding: str
    details: list[str]
    entry: int  # the last action finished before it
    replaces: int | None = None  # the earlier verdict on the same dispute
    question: QuestionKind = "range"
    asked: str = ""  # such as "In range?"
    margin: float | None = None  # inches, or degrees for an arc; above 0 on the side of yes
    sure: float | None = None  # the chance that the camera's answer is right; None if someone else gave it
    close: bool = False  # the measuring error could change the camera's answer
    to_check: list[int] = []  # insets whose real edges could decide a close call, the loosest first
    line: list[Point] = []  # with its ends as dragged
    guides: list[list[Point]] = []  # where the limit falls
    reading: CameraReading | None = None  # None in a verdict from 1.0, whose photo has the line drawn in
    evidence: Evidence = Evidence()
    units: tuple[str, str] | None = None  # where it is between two whole units
    places: list[tuple[str, Place]] = []  # of the stands that were measured

    @property
    def when(self) -> str:
        return f"turn {self.turn}" if self.turn else "before the first turn"

    @property
    def answer(self) -> str:
        return {"within": "Yes", "beyond": "No", "close": "Too close to call", "measured": ""}[self.outcome]

    @property
    def sentence(self) -> str:
        return f"{self.title}: {self.value}. {self.finding}".strip()

    def uncited(self, text: str) -> str:
        """One of its sentences, less the rule code, which its limit holds too."""
        rule = self.limit.rule if self.limit else ""
        return text.replace(f", {rule})", ")").replace(f" ({rule})", "") if rule else text

    @property
    def marks(self) -> list[Mark]:
        line = marks.line("tape", self.line or self.measurement.line, self.value)
        return [*(marks.line("limit", guide) for guide in self.guides), line]
