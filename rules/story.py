"""The lines of a game's log."""

from typing import Literal

from pydantic import BaseModel

from rules.marks import Mark

UMPIRE = "umpire"  # the seat that sees and may do everything
PUBLIC = "public"  # the seat that sees no secret and may do nothing

Topic = Literal[
    "turn",
    "card",
    "move",
    "fire",
    "melee",
    "morale",
    "loss",
    "order",
    "verdict",
    "umpire",
    "result",
    "note",
    "score",
    "dice",
]


class Die(BaseModel, frozen=True):
    sides: int
    score: int
    hit: bool | None = None  # where it had a score to reach


class Luck(BaseModel, frozen=True):
    """A side's hits or passes, beside what the odds promised."""

    side: str
    expected: float
    got: float
    variance: float


class Line(BaseModel, frozen=True):
    text: str
    topic: Topic = "note"
    brief: str = ""  # what is spoken, where the text is too long for that
    rule: str = ""
    rulings: list[int] = []  # our rulings that decided it
    house: list[str] = []  # the charts of house values that decided it
    club: list[str] = []  # those of them that are the club's own
    dice: list[Die] = []
    luck: list[Luck] = []
    marks: list[Mark] = []
    units: list[str] = []  # the doer first; a move names an enemy only if it charges or pursues that one
    hits: int | None = None  # in an attack of several rolls, what this one added; saves take away
    weight: float = 0.0  # how much it mattered, in about figures lost; highlights keep the heaviest
    only: list[str] | None = None  # for a secret, the seats that may read it besides the umpire
    minor: bool = False  # the working of a result, which the log keeps and the report leaves out
    reveals: bool = False  # it gives a secret away, which no undo can take back
    call: int | None = None  # for a close call that may be challenged, its answer's number in the action

    def open_to(self, seat: str) -> bool:
        return self.only is None or seat == UMPIRE or seat in self.only
