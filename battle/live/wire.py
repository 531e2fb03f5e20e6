"""A seat's view of a game, as the page and scripts receive it."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from battle.disputes.verdict import Verdict
from battle.formations.orders import FormationView
from battle.live.clocks import Times
from battle.overlay.shapes import Shape
from battle.positions import Whereabouts
from battle.saved.entries import Settings, Told
from rules.charts import Strict
from rules.kit.actions import Action
from rules.kit.tools import Covered, LayTemplate, Toolbox
from rules.marks import Mark
from rules.offers import Seat, Summary
from rules.prompts import Check, MoveLength, Prompt
from rules.state import Result
from rules.table.pieces import Place, Point
from rules.table.zones import Zone

Chime = Literal["turn", "dice", "good", "bad"]
Slop = Annotated[list[Annotated[float, Field(ge=0, le=100)]], Field(max_length=2)]


class Focus(Strict):
    """What a page has tapped, and how closely it is looking."""

    unit: str | None = Field(None, max_length=200)
    action: str | None = Field(None, max_length=400)  # the key of one of that unit's actions
    tape: tuple[str | Point, str | Point] | None = None  # two things to measure between, off the record
    # Inches that each end of the tape may be from what was meant, going by how closely it was picked.
    slop: Slop = []
    path: list[Point] = Field(
        [], max_length=200
    )  # the turns of a path traced for the stands being moved, or the point being picked
    template: LayTemplate | None = None  # one that is held over the table, off the record
    scale: float = Field(16.0, ge=1, le=400)  # pixels to the inch
    shots: bool = False  # fills the view's `shots`
    speech: Literal["off", "aloud", "earphones"] = "off"  # fills its `announcements`


class StandView(BaseModel, frozen=True):
    id: str
    unit: str  # empty for a free spare
    size: Point
    round: bool
    oval: bool
    place: Place | None  # None until it is seen or placed
    state: Whereabouts | Literal["unseen"]
    age: float  # seconds since a held or gone stand was in view
    movable: bool  # this seat may place it by hand


class Stray(BaseModel, frozen=True):
    """A unit with stands that are not where the rules last left them."""

    unit: str
    name: str
    stands: list[str]
    distance: float


Wait = Literal["dice", "secret", "turn", "charge", "choice"]


class MoveOffer(BaseModel, frozen=True):
    key: str  # for `POST book`
    label: str


class TableMove(BaseModel, frozen=True):
    """A unit whose stands have been moved, but whose move is not booked."""

    unit: str
    name: str
    by: str  # the seat whose move it is
    stage: Literal[
        "moving", "waiting", "fault"
    ]  # still being made; legal, but needs a player's word; illegal
    length: MoveLength | None
    text: str  # its length, or its fault
    detail: str
    wait: Wait | None  # why it needs a player's word
    offers: list[MoveOffer]  # the ways that this seat may book it; a fault's are the umpire's to allow
    marks: list[Mark]


class BookedMove(BaseModel, frozen=True):
    number: int  # rises with each booking
    unit: str
    name: str
    by: str
    text: str
    length: MoveLength | None
    adjusted: bool  # it was booked before, at another place
    yours: bool = False  # this seat's undo takes it back


class ComputerTurn(BaseModel, frozen=True):
    """`hands` waits for someone to move its stands, or to lay out a reopened game.

    After an undo it is `paused`, until told to go on.
    """

    seat: str
    state: Literal["playing", "hands", "paused", "stuck"]


class Rewind(BaseModel, frozen=True):
    """What an undo or redo would take back or bring back."""

    label: str
    warning: str = ""


class Announcement(BaseModel, frozen=True):
    """A phrase to speak and caption. One that has a time is said if it is later than the last that was heard.

    Any other describes how things stand, and is said when its key appears.
    """

    key: str
    text: str
    chime: Chime | None = None
    time: float | None = None
    secret: bool = False


class CameraView(BaseModel, frozen=True):
    name: str
    state: str
    size: tuple[int, int] | None
    rate: float | None
    problem: str
    can_refocus: bool
    second_angle: bool  # it is for the film, and measures nothing


class Side(BaseModel, frozen=True):
    name: str
    colour: str


class EnemyRange(BaseModel, frozen=True):
    """From the unit in focus."""

    unit: str
    distance: float
    error: float
    zone: Zone  # of the enemy, that the unit's centre is in
    zone_is_close: bool
    unseen: bool  # a stand of either was left out, and might be nearer


class ToolsView(BaseModel, frozen=True):
    box: Toolbox
    free: bool  # no move is out of turn
    ranges: list[EnemyRange]  # nearest first
    covered: Covered | None  # by the template in focus
    clocks: Times


class View(BaseModel, frozen=True):
    """Numbers are always inches. Lengths inside sentences follow `settings.units`."""

    revision: int  # send it back with each change
    seat: str
    title: str
    rules: str
    credit: str
    size: Point
    sides: dict[str, Side]
    seats: list[Seat]
    settings: Settings
    turn: int
    result: Result | None
    summary: Summary
    stands: list[StandView]
    formations: list[FormationView]
    actions: list[Action]  # those of no unit, while no action is open
    unit_actions: list[Action]  # those of the unit in focus
    prompt: Prompt | None  # the open prompt, if this seat may see it
    yours: bool  # this seat may answer it
    waiting: str  # whom the game waits for, if an action is open
    computer: ComputerTurn | None  # while the game waits for the computer
    check: Check | None  # of the stands as they are now, while they are being put down
    tape: list[str]  # the reading, arc and sight of the tape in focus
    log: list[Told]  # the latest lines, oldest first
    earlier_log: bool  # there are earlier lines, which `GET log` has
    secrets: bool  # for the umpire: this view shows something that the players must not see
    undo: Rewind | None
    redo: Rewind | None
    strays: list[Stray]
    moves: list[TableMove]  # with `follow_moves`
    booked: BookedMove | None  # the move that was last booked from the table, until anything else is done
    laying_out: bool  # the game has been reopened, and ghosts show where every stand goes
    challenges: list[
        Told
    ]  # the close calls on which the camera's reading stood, while they may be challenged
    challenger: str | None  # the seat whose challenge waits for a ruling
    verdict: Verdict | None  # the latest
    cameras: list[CameraView]
    has_picture: bool
    warnings: list[str]
    tools: ToolsView | None  # in Just measure and club games
    overlay: list[Shape]
    spotlight: list[Point]  # where the action is, for a view that follows it
    shots: list[Action] = []  # every shot that this seat may take now, best first, if asked for
    firing: list[str] = []  # the seats, of those that this one may act for, that are firing everything
    firing_at: str = ""  # such as "4th Line at Cossacks", while a shot waits for its first dice
    announcements: list[Announcement] = []
