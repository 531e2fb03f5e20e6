"""Recording a game, and making its films."""

from typing import get_args

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from battle.film.game_film import Cut
from battle.film.job import Filming, film_path
from battle.film.recorder import Recording
from rules.charts import Strict
from webui.access import Anyone, UmpiresGame
from webui.served_game import ServedGame

router = APIRouter(prefix="/games/{game}", tags=["films"])


class Rolling(Strict):
    recording: bool


class FilmOrder(Strict):
    minutes: float = Field(4.0, description="The length of highlights.")


class Film(BaseModel):
    cut: Cut
    made: float | None = Field(description="When the film that can be fetched was made, if there is one.")
    job: Filming | None = Field(description="The last attempt since the game was opened.")


def _film(served: ServedGame, cut: Cut) -> Film:
    job, path = served.films.get(cut), film_path(served.battle.path, cut)
    status = job.status() if job else None
    return Film(cut=cut, made=path.stat().st_mtime if path.exists() else None, job=status)


@router.put("/recording")
def set_recording(served: UmpiresGame, wanted: Rolling) -> Recording:
    served.record(wanted.recording)
    return served.recorder.status()


@router.get("/films")
def list_films(served: UmpiresGame) -> list[Film]:
    return [_film(served, cut) for cut in get_args(Cut)]


@router.post("/films/{cut}/job", status_code=202)
def make_film(served: UmpiresGame, cut: Cut, order: FilmOrder) -> Film:
    served.film(cut, order.minutes)
    return _film(served, cut)


@router.delete("/films/{cut}/job", status_code=204)
def cancel_film(served: UmpiresGame, cut: Cut) -> None:
    if job := served.films.get(cut):
        job.cancel()


@router.get("/films/{cut}", response_class=FileResponse)
def fetch_film(who: Anyone, cut: Cut) -> FileResponse:
    if not (path := film_path(who.served.battle.path, cut)).exists():
        raise HTTPException(404, "That film has not been made yet.")
    return FileResponse(path, media_type="video/mp4", filename=path.name, content_disposition_type="inline")
