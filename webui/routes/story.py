"""A game's story: the players' photos and notes, the umpire's edits, and what a broadcast shows."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Response
from pydantic import BaseModel, Field

from battle.film.cuts import segments_of
from battle.film.footage import Footage, footage_folder
from battle.film.game_film import MINUTES
from battle.saved.saved_game import SavedGame
from battle.story import remarks
from battle.story.edits import MomentEdit, edit_moment
from battle.story.moments import Kind
from battle.story.remarks import RemarkView, Words
from battle.story.scoreboard import Scoreboard
from rules.charts import Strict
from rules.story import Die
from webui.access import Anyone, Player, UmpiresGame
from webui.transfers import TAKES_PHOTO, Upload

router = APIRouter(prefix="/games/{game}", tags=["story"])
RemarkId = Annotated[int, Path(ge=1, le=2**31)]


class RemarkText(Strict):
    text: Words


class Broadcast(BaseModel):
    turn: int
    scoreboard: Scoreboard
    moment: str = Field(description="Changes with each new caption.")
    caption: str
    dice: list[Die]


class MomentView(BaseModel):
    key: str
    kind: Kind
    turn: int
    caption: str
    reworded: bool
    remark: RemarkView | None
    in_highlights: bool


@router.get("/broadcast")
def read_broadcast(who: Anyone) -> Broadcast:
    """The scoreboard and the latest caption, as the public may know them."""
    with SavedGame(who.served.battle.path) as saved_game:
        moments = who.served.story.moments(saved_game)
    told = next((moment for moment in reversed(moments) if moment.caption and not moment.remark), moments[0])
    return Broadcast(
        turn=moments[-1].turn,
        scoreboard=moments[-1].scoreboard,
        moment=told.key,
        caption=told.caption,
        dice=told.dice,
    )


@router.get("/moments")
def list_moments(
    served: UmpiresGame, minutes: Annotated[float, Query(ge=MINUTES[0], le=MINUTES[1])] = 4.0
) -> list[MomentView]:
    """All that a film could tell of, and whether highlights of this length would."""
    path = served.battle.path
    with SavedGame(path) as saved_game, Footage(footage_folder(path)) as footage:
        moments = served.story.moments(saved_game, dropped=True)
        chosen = {
            each.moment.key for each in segments_of("highlights", saved_game, moments, footage, minutes)
        }
    return [
        MomentView(
            key=moment.key,
            kind=moment.kind,
            turn=moment.turn,
            caption=moment.caption,
            reworded=moment.reworded,
            remark=moment.remark_view,
            in_highlights=moment.key in chosen,
        )
        for moment in moments
        if moment.told
    ]


@router.patch("/moments/{key}", status_code=204)
def change_moment(served: UmpiresGame, key: str, edit: MomentEdit) -> None:
    """Only the fields that are given change."""
    with SavedGame(served.battle.path) as saved_game:
        if all(moment.key != key for moment in served.story.moments(saved_game, dropped=True)):
            raise HTTPException(404, "That moment is no longer part of the game.")
    with served.battle.annotating() as journal:
        edit_moment(journal, key, edit)


@router.post("/remarks", status_code=201)
def add_note(who: Player, note: RemarkText) -> int:
    """Adds words to the present moment, for everyone to read. Gives their number."""
    with who.served.battle.annotating() as journal:
        return remarks.add_remark(journal, who.seat, note.text).id


@router.post("/remarks/photo", status_code=201, **TAKES_PHOTO)
def add_photo(who: Player, photo: Upload, text: Annotated[Words, Query()] = "") -> int:
    """The same with a photo, of which only the pixels are kept."""
    jpeg = remarks.kept_photo(photo)
    with who.served.battle.annotating() as journal:
        return remarks.add_remark(journal, who.seat, text, jpeg).id


@router.delete("/remarks/{remark}", status_code=204)
def delete_remark(who: Player, remark: RemarkId) -> None:
    with who.served.battle.annotating() as journal:
        remarks.delete_remark(journal, who.seat, remark)


@router.get("/remarks/{remark}/photo", response_class=Response)
def remark_photo(who: Anyone, remark: RemarkId) -> Response:
    with SavedGame(who.served.battle.path) as saved_game:
        jpeg = saved_game.journal.picture(remarks.remark_numbered(saved_game.journal, remark).picture)
    if jpeg is None:
        raise HTTPException(404, "That note has no photo.")
    return Response(jpeg, media_type="image/jpeg")
