"""What any seat may see and do."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BaseModel, Field

from battle.formations.orders import FormationChange
from battle.live.wire import Focus, View
from battle.saved.entries import Told
from rules.charts import Strict
from rules.prompts import Answer
from rules.table.pieces import Place, Point
from webui.access import Anyone, Player
from webui.pictures import WIDTHS
from webui.served_game import ServedGame
from webui.transfers import TAKES_PHOTO, Upload

router = APIRouter(prefix="/games/{game}", tags=["play"])


class Change(Strict):
    revision: int = Field(
        description="Of the view that this was decided on. A stale one is refused with 409."
    )


class Declare(Change):
    unit: str | None = None
    key: str
    allow: bool = Field(False, description="The umpire allows it despite its reasons.")
    app_dice: bool = Field(False, description="The app rolls this seat's dice until the action ends.")


class Reply(Change):
    answer: Answer | None = Field(
        None, description="None: the app rolls or draws, or stands stay as they are."
    )
    path: list[Point] = Field([], max_length=200, description="The turns that the stands took on their way.")


class CallChallenge(Change):
    call: int = Field(description="The `call` of one of the view's `challenges`.")


class OwnDice(Strict):
    seat: str = Field(description="A player's own, or any for the umpire.")
    own: bool


class Placing(Strict):
    places: dict[str, Place]
    dragging: bool = Field(False, description="They have not been put down yet, so no move is booked.")


class MoveBooking(Change):
    unit: str = Field(description="Of one of the view's `moves`.")
    key: str = Field(description="Of one of its `offers`.")
    allow: bool = Field(False, description="The umpire allows it despite its fault.")


class Done(BaseModel):
    """The change is on disk."""

    revision: int


def done(served: ServedGame) -> Done:
    served.touched = True
    if served.demo:
        served.hint = ""
    return Done(revision=served.battle.revision)


@router.get("/view")
def view(
    who: Anyone,
    unit: Annotated[str | None, Query(max_length=200, description="Fills `unit_actions`.")] = None,
    shots: Annotated[bool, Query(description="Fills `shots`.")] = False,
) -> View:
    """All that this seat may know."""
    seen = who.served.battle.view(who.seat, Focus(unit=unit, shots=shots))
    if unit and all(card.id != unit for card in seen.summary.units):
        raise HTTPException(404, "There is no such unit. The view's summary lists their ids.")
    return seen


@router.get("/log")
def whole_log(who: Anyone) -> list[Told]:
    """Every line that this seat may read, oldest first."""
    return who.served.battle.log(who.seat)


@router.get("/picture", response_class=Response)
def picture(who: Anyone, width: Annotated[int, Query(ge=1, le=WIDTHS[-1])] = 1920) -> Response:
    """A JPEG of the table from above, with a margin of 2 inches."""
    if (jpeg := who.served.pictures.jpeg(who.served.battle.live_tracker, width)) is None:
        raise HTTPException(404, "This game has no picture of its table.")
    return Response(jpeg, media_type="image/jpeg")


@router.post("/declare")
def declare(who: Player, asked: Declare) -> Done:
    """Declares one of the view's `actions` or `unit_actions`."""
    battle = who.served.battle
    battle.declare(
        who.seat, asked.revision, asked.unit, asked.key, allow=asked.allow, app_dice=asked.app_dice
    )
    return done(who.served)


@router.post("/answer")
def answer(who: Player, reply: Reply) -> Done:
    """Answers the view's `prompt`."""
    who.served.battle.answer(who.seat, reply.revision, reply.answer, path=reply.path)
    return done(who.served)


@router.post("/fire-everything")
def fire_everything(who: Player, change: Change) -> Done:
    """Each unit takes its best shot as its turn comes. The app rolls, unless the seat is in `own_dice`."""
    who.served.battle.fire_everything(who.seat, change.revision)
    return done(who.served)


@router.delete("/fire-everything")
def stop_firing(who: Player) -> Done:
    who.served.battle.stop_firing(who.seat)
    return done(who.served)


@router.put("/own-dice")
def use_own_dice(who: Player, dice: OwnDice) -> Done:
    """Remembers whether a seat rolls real dice."""
    who.served.battle.use_own_dice(who.seat, dice.seat, dice.own)
    return done(who.served)


@router.post("/challenge")
def challenge_call(who: Player, asked: CallChallenge) -> Done:
    """Takes the action back to a close call, for a tape or the umpire. Dice already rolled are kept."""
    who.served.battle.challenge_call(who.seat, asked.revision, asked.call)
    return done(who.served)


@router.post("/place")
def place(who: Player, placing: Placing) -> Done:
    """Moves stands by hand, as a player moves miniatures."""
    who.served.battle.place(who.seat, placing.places, dragging=placing.dragging)
    return done(who.served)


@router.post("/book")
def book_move(who: Player, asked: MoveBooking) -> Done:
    """Gives the word for a move that was made on the table, and waits for one."""
    who.served.battle.book(who.seat, asked.revision, asked.unit, asked.key, allow=asked.allow)
    return done(who.served)


@router.post("/formation")
def formation(who: Player, change: FormationChange) -> Done:
    """Draws a unit up, detaches or rejoins a stand, or says which stand its label is behind."""
    who.served.battle.form(who.seat, change)
    return done(who.served)


@router.post("/undo")
def undo(who: Player, change: Change) -> Done:
    who.served.battle.undo(who.seat, change.revision)
    return done(who.served)


@router.post("/photo", **TAKES_PHOTO)
def send_photo(who: Player, photo: Upload) -> Done:
    """Takes the stands' places from a JPEG, PNG or HEIC photo, which is the whole body."""
    who.served.battle.send_photo(photo)
    return done(who.served)
