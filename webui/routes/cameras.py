"""Adding and removing one camera, and the codes that make a phone one."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path
from pydantic import Field

from rules.charts import Strict
from webui.access import TheOpenGames, UmpiresGame, laptop_only
from webui.routes.invitations import Link, link
from webui.routes.prepare import ThePreparation

router = APIRouter(tags=["set-up"], dependencies=[Depends(laptop_only)])


class AddedSource(Strict):
    source: str = Field(max_length=2000)


@router.post("/games/{game}/sources", status_code=204)
def add_source(served: UmpiresGame, added: AddedSource) -> None:
    """Adds a camera to the live ones. It takes the place of any photo or video."""
    served.add_source(added.source.strip())


@router.delete("/games/{game}/sources/{camera}", status_code=204)
def remove_source(served: UmpiresGame, camera: Annotated[int, Path(ge=0, description="From 0.")]) -> None:
    served.remove_source(camera)


@router.post("/games/{game}/sources/{camera}/refocus", status_code=204)
def refocus(served: UmpiresGame, camera: Annotated[int, Path(ge=0, description="From 0.")]) -> None:
    """Has a USB camera focus again. Its pictures pause for a few seconds."""
    served.battle.live_tracker.refocus(camera)


@router.post("/games/{game}/camera-link")
def open_camera_link(open_games: TheOpenGames, served: UmpiresGame) -> list[Link]:
    """The camera's invitation alone, with no seat's."""
    return [link(url) for url in open_games.phone_cameras.invite(served)]


@router.post("/draft/camera-link")
def open_draft_camera_link(open_games: TheOpenGames, preparation: ThePreparation) -> list[Link]:
    """A phone that follows it becomes a camera of the set-up, and so of its game."""
    return [link(url) for url in open_games.phone_cameras.invite(preparation)]
