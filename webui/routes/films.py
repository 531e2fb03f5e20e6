"""Recording a game, and making its films."""

from typing import Annotated, get_args

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from battle.film.cuts import Cut
from battle.film.game_film import title_picture
from battle.film.job import Filming, FilmStanding, film_path, film_standing
from battle.film.recorder import LAPTOP, Recording, SoundPiece
from rules.charts import Strict
from rules.story import UMPIRE
from webui.access import Anyone, UmpiresGame, laptop_only
from webui.film_stream import FilmStream
from webui.served_game import ServedGame
from webui.transfers import TAKES_BYTES, Upload, download

router = APIRouter(prefix="/games/{game}", tags=["films"])


class Rolling(Strict):
    recording: bool
    original: bool = Field(False, description="Keeps a camera's own JPEGs, which takes far more room.")
    microphone: str | None = Field(None, description="One of `microphones`, to keep the table's talk.")


class FilmOrder(Strict):
    minutes: float = Field(4.0, description="The length of highlights.")


class Film(BaseModel):
    cut: Cut
    made: float | None = Field(description="When the film that can be fetched was made, if there is one.")
    job: Filming | None = Field(description="The last attempt since the game was opened.")
    standing: FilmStanding | None = Field(
        description="`behind`: play has gone on since it was made. `undone`: it shows actions taken back since."
    )


def _film(served: ServedGame, cut: Cut) -> Film:
    job, path = served.films.get(cut), film_path(served.battle.path, cut)
    status = job.status() if job else None
    made = path.stat().st_mtime if path.exists() else None
    standing = None if made is None else film_standing(served.battle.path, made)
    return Film(cut=cut, made=made, job=status, standing=standing)


@router.put("/recording")
def set_recording(served: UmpiresGame, wanted: Rolling) -> Recording:
    served.record(wanted.recording, wanted.original, wanted.microphone)
    return served.recorder.status()


@router.post("/sound", status_code=204, dependencies=[Depends(laptop_only)], openapi_extra=TAKES_BYTES)
def send_laptop_sound(served: UmpiresGame, piece: Annotated[SoundPiece, Query()], samples: Upload) -> None:
    """From the laptop's page, while its microphone is on."""
    served.recorder.hear(LAPTOP, piece, samples)


@router.get("/title-picture", response_class=Response)
def fetch_title_picture(who: Anyone) -> Response:
    game = who.served.battle.path
    return download(title_picture(game), f"{game.stem}-title.jpg", "image/jpeg")


@router.get("/films")
def list_films(who: Anyone) -> list[Film]:
    films = [_film(who.served, cut) for cut in get_args(Cut)]
    if who.seat == UMPIRE:
        return films
    # A job's trouble names the laptop's files, and a film that is behind might tell of a secret action.
    return [
        Film(cut=film.cut, made=film.made, job=None, standing="undone" if film.standing == "undone" else None)
        for film in films
    ]


@router.post("/films/{cut}/job", status_code=202)
def make_film(served: UmpiresGame, cut: Cut, order: FilmOrder) -> Film:
    served.film(cut, order.minutes)
    return _film(served, cut)


@router.delete("/films/{cut}/job", status_code=204)
def cancel_film(served: UmpiresGame, cut: Cut) -> None:
    if job := served.films.get(cut):
        job.cancel()


@router.get("/films/{cut}", response_class=Response)
def fetch_film(who: Anyone, cut: Cut, request: Request) -> Response:
    try:
        return FilmStream(film_path(who.served.battle.path, cut), request.headers)
    except FileNotFoundError:
        raise HTTPException(404, "That film has not been made yet.") from None
