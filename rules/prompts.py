"""The questions that a rule can ask, and their answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from rules.charts import Strict
from rules.errors import Refused
from rules.marks import Mark
from rules.table.pieces import Place, Point, Stand


class Option(BaseModel, frozen=True):
    key: str
    label: str
    copies: int = 1  # of it among the things that one is drawn from


class Proposal(BaseModel, frozen=True):
    """One legal way to put the stands down."""

    label: str
    places: dict[str, Place]


class Question(BaseModel, frozen=True):
    key: str = ""  # its place in the action and its form, so that a stale answer can be told
    text: str
    by: str  # the seat that answers
    rule: str = ""
    secret: bool = False  # shown to that seat and the umpire alone
    marks: list[Mark] = []


class Habits(BaseModel, frozen=True):
    """The club's settings that change what a rule asks. They are fixed when an action is declared."""

    app_casualties: bool = False
    melee_at_once: bool = False


class Roll(Question, frozen=True):
    kind: Literal["roll"] = "roll"
    count: int
    sides: int
    needs: list[int] | None = None  # the score that each die must reach
    again: list[int] = []  # scores that are rolled again, once. The answer is how the dice end up.
    count_is_enough: bool = False
    counted: str = "hits"  # what the dice that reach their scores are called
    total_is_enough: bool = False
    brief: str = ""  # a few words that say what it is for, such as "Short range" or "Morale"
    plus: int = 0  # added to the score
    passing: list[int] = []  # the totals that succeed, as rolled and in order
    labels: list[str] = []  # whom each die is for, as marked on the table
    allocates: bool = False  # it says only who is hit, so a club may leave it to the app


class Draw(Question, frozen=True):
    kind: Literal["draw"] = "draw"
    options: list[Option]
    bag: bool = False  # of dice or counters, and no deck of cards


class Choose(Question, frozen=True):
    kind: Literal["choose"] = "choose"
    options: list[Option]
    waived: str | None = None  # the option that a seat takes by getting on with a move of its own


class Call(Question, frozen=True):
    """A close call. Its options are `for`, `against` and `measured`; a tape's reading also settles it."""

    kind: Literal["call"] = "call"
    options: list[Option]
    distance: float | None = None
    error: float = 0.0
    between: tuple[str, str] | None = None  # the two units, where it is about two


class PutDown(Question, frozen=True):
    kind: Literal["place"] = "place"
    stands: list[Stand]
    proposals: list[Proposal]
    forced: bool = False  # the first proposal is where they are to go, so it is drawn as ghosts
    arrival: bool = False  # spare stands may be put down instead


class Aim(Question, frozen=True):
    kind: Literal["point"] = "point"
    proposal: Point


Prompt = Annotated[Roll | Draw | Choose | Call | PutDown | Aim, Field(discriminator="kind")]


class Answer(Strict):
    """Only the fields that its prompt calls for are set."""

    key: str = ""
    dice: list[int] | None = None
    hits: int | None = None
    total: int | None = None
    choice: str | None = None
    tape: float | None = None
    point: Point | None = None
    places: dict[str, Place] | None = None
    paths: dict[str, list[Point]] = {}  # from start to end, for stands that were seen on the way
    allow: bool = False  # the umpire lets a failed check stand
    by_eye: bool = False  # `tape` is the camera's reading with its ends dragged
    unasked: bool = False  # the camera's reading stood on a close call, and may be challenged


class MoveLength(BaseModel, frozen=True):
    """Of the stand that decides a move, in inches on the table."""

    distance: float
    allowance: float | None = None  # how far it may go that way, where there is a limit
    over: float = 0.0  # above 0 only where that is what is wrong with the move


class Check(BaseModel, frozen=True):
    """A rule's view of where stands were put or a point was picked."""

    ok: bool
    text: str
    close: bool = False  # the measuring error could change it
    marks: list[Mark] = []
    length: MoveLength | None = None
    spent: str = ""  # "7.2 in of 6 in.", where a move is too far or the ground changes what it counts as


class SecretCheck(Check, frozen=True):
    """A check that rests on a secret, for the seat that answers and the umpire."""

    for_others: Check


@dataclass(frozen=True)
class Asked:
    """A prompt, with the rule's check of an answer where it has one."""

    prompt: Prompt
    check: Callable[[Answer], Check] | None = None


def vet(prompt: Prompt, answer: Answer) -> None:
    """Refuse an answer that does not fit its prompt."""
    match prompt:
        case Roll() if answer.dice is None and answer.hits is not None and prompt.count_is_enough:
            most = sum(need <= prompt.sides for need in prompt.needs or [])
            least = sum(need <= 1 for need in prompt.needs or [])
            if not least <= answer.hits <= most:
                raise Refused(f"These dice give {least} to {most} hits, not {answer.hits}.")
        case Roll() if answer.dice is None and answer.total is not None and prompt.total_is_enough:
            if not prompt.count <= answer.total <= (most := prompt.count * prompt.sides):
                raise Refused(f"These dice add up to {prompt.count} to {most}, not {answer.total}.")
        case Roll():
            if answer.dice is None or len(answer.dice) != prompt.count:
                raise Refused(f"This roll takes {prompt.count}d{prompt.sides}: enter a score for each die.")
            if wrong := [score for score in answer.dice if not 1 <= score <= prompt.sides]:
                raise Refused(f"A d{prompt.sides} scores 1 to {prompt.sides}, not {wrong[0]}.")
        case Call() if answer.tape is not None and prompt.distance is not None:
            if not 0 <= answer.tape <= 1000:
                raise Refused("A tape reading is from 0 to 1000 inches.")
        case Draw() | Choose() | Call():
            if answer.choice not in (keys := [option.key for option in prompt.options]):
                raise Refused(f"Choose one of: {', '.join(keys)}.")
        case PutDown():
            if answer.places is None:
                raise Refused("Put the stands down, then confirm.")
        case Aim():
            if answer.point is None:
                raise Refused("Pick a point on the table.")
