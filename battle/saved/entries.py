"""What the journal keeps of each action. These models are part of the saved game's format."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from battle.computer.temperaments import TemperamentName
from battle.setup.model import Setup
from rules.charts import Strict
from rules.kit.actions import Action
from rules.kit.tools import Use
from rules.prompts import Answer, Habits, Proposal
from rules.story import UMPIRE, Line
from rules.table.pieces import Place
from rules.table.rulings import Ruling


class Settings(Strict):
    """A club's habits, which may change in the middle of a game."""

    units: Literal["in", "cm"] = "in"
    close_calls: Literal["umpire", "die", "measured"] = "umpire"
    hide_ranges: bool = False
    flag_moves: bool = True  # those made out of turn
    follow_moves: bool = False  # book moves, and finish placing stands, as the table shows them
    real_secret_dice: bool = False  # otherwise the app rolls them, so that no pause gives a secret away
    players: dict[str, Annotated[str, Field(max_length=60)]] = {}  # who sits in each seat, for the scoreboard
    hide_tags: bool = False  # paints them out of films and reports
    app_dice: list[str] = []  # the seats whose dice and cards the app takes without asking
    own_dice: list[str] = []  # the seats that roll real dice, so that the page need not ask
    app_casualties: bool = False  # the app rolls the dice that say only who is hit
    melee_at_once: bool = False  # a side enters the dice of all its fights together
    computer: dict[str, TemperamentName] = {}  # the seats that the computer plays, and how boldly
    computer_waits: bool = True  # long enough for each of its steps to be read

    def by_computer(self, seat: str) -> bool:
        """Where it plays at all, it also runs any troops and dice that are the umpire's."""
        return seat in self.computer or (seat == UMPIRE and bool(self.computer))

    def quickened(self) -> "Settings":
        """With all that saves taps, as people get it on the page. A script gets it only by asking."""
        on = dict.fromkeys(("follow_moves", "app_casualties", "melee_at_once"), True)
        return self.model_copy(update=on | {"close_calls": "measured"})

    @property
    def habits(self) -> Habits:
        return Habits(app_casualties=self.app_casualties, melee_at_once=self.melee_at_once)


class Edit(BaseModel, frozen=True):
    unit: str
    key: str
    value: int


class Amendment(BaseModel, frozen=True):
    earlier: Setup
    setup: Setup  # from this action on
    sides: dict[str, str]  # the name of each


class Declaration(BaseModel, frozen=True):
    """What was declared: a rule set's action, edits of the books, a correction of places, or only a note."""

    label: str
    by: str
    action: Action | None = None
    tool: Use | None = None
    amendment: Amendment | None = None
    edits: list[Edit] = []
    places: dict[str, Place] = {}  # the table as it stood, or the places being corrected
    note: str = ""
    reason: str = ""  # the computer's, for all who can see its unit
    flag_moves: bool = True
    unbooked: list[str] = []  # units that keep their starts, and are not told off for having left them
    rulings: list[Ruling] = []  # those of disputes that still held
    habits: Habits = Habits()


class Checkpoint(BaseModel, frozen=True):
    """How far an action had got when one request was answered."""

    time: float
    answers: int
    lines: int


class Challenge(BaseModel, frozen=True):
    """A close call that a seat would not leave to the camera."""

    by: str
    call: int  # its answer's number in the action
    revision: int  # of the game just before
    later: list[Answer]  # the answers that had followed it
    needs: dict[str, list[int] | None]  # the scores that each of their rolls had needed, by its key


class Ghost(BaseModel, frozen=True):
    """Where the computer wants the stands that a prompt asks for."""

    answer: int  # that prompt's number in the action
    text: str
    proposal: Proposal


class Progress(BaseModel, frozen=True):
    """An action with its answers so far."""

    declaration: Declaration
    answers: list[Answer] = []
    steps: list[Checkpoint] = []
    rolls_for: str | None = None  # the seat whose dice the app was rolling when it had to stop and ask
    challenge: Challenge | None = None
    ghost: Ghost | None = None

    @property
    def challenger(self) -> str | None:
        """The seat whose challenge waits for a ruling."""
        return self.challenge.by if self.challenge and len(self.answers) == self.challenge.call else None

    def time_of(self, line: int) -> float:
        return next((step.time for step in self.steps if line < step.lines), self.steps[-1].time)


class Told(Line, frozen=True):
    """A line of the log, with the time that it was told in seconds since 1970."""

    time: float
    verdict: int | None = None  # the number of the dispute's verdict that it tells of


class JournalEntry(BaseModel, frozen=True):
    """A finished action. The first entry of a game is its set-up."""

    id: int
    parent: int | None
    label: str
    by: str
    turn: int
    began: float
    ended: float
    lines: list[Told]
    drew_card: bool = False
    # The entries on the way to this one that changed the set-up, with this one if it did.
    amended: list[int] = Field([], exclude_if=lambda entries: not entries)

    def title(self, seat: str) -> str:
        """Its name for a seat. Only the seat that declared it gets the label, which may hold a secret."""
        if seat in (UMPIRE, self.by) or self.parent is None:
            return self.label
        return next((line.text for line in self.lines if line.open_to(seat)), "")


def timed(lines: list[Line], progress: Progress) -> list[Told]:
    return [Told(**dict(line), time=progress.time_of(number)) for number, line in enumerate(lines)]
