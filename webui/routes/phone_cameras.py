"""What a phone that is a camera may ask. These routes are served on the HTTPS listener alone."""

import time
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Response
from pydantic import BaseModel, Field
from starlette.requests import HTTPConnection

from battle.film.recorder import SoundPiece
from rules.charts import Strict
from vision.sources.phones import inbox
from webui.access import TheOpenGames
from webui.guard import is_camera
from webui.limits import FRAME_BYTES
from webui.phone_aim import PhoneAim
from webui.transfers import TAKES_BYTES, Upload


async def _cameras_only(connection: HTTPConnection) -> None:
    if not is_camera(connection.scope):
        raise HTTPException(403, "That is for a phone that has scanned a camera's QR code.")


router = APIRouter(prefix="/camera", tags=["live"], dependencies=[Depends(_cameras_only)])
_Text = Annotated[str, Header(max_length=200)]


class CameraRequest(Strict):
    token: str = Field(max_length=100, description="From the invitation's link.")
    device: str = Field(min_length=1, max_length=200, description="Any text that stays with this phone.")
    source: str = Field("", max_length=200, description="The one that it was given last time.")


class CameraPlace(BaseModel):
    name: str
    source: str = Field(description="Sent with each picture, as its password.")


def _admitted(open_games: TheOpenGames, camera_source: _Text, camera_device: _Text) -> str:
    open_games.phone_cameras.admit(camera_source, camera_device)
    return camera_source


async def _now() -> float:
    return time.monotonic()


_Admitted = Annotated[str, Depends(_admitted)]
_Began = Annotated[float, Depends(_now)]  # before the body has crossed the Wi-Fi


@router.post("/join")
def join_as_camera(open_games: TheOpenGames, request: CameraRequest) -> CameraPlace:
    """Makes this phone one of the table's cameras."""
    source = open_games.phone_cameras.join(request.token, request.device, request.source)
    return CameraPlace(name=inbox(source).name, source=source)


@router.post("/frame", status_code=204, max_body_size=FRAME_BYTES, openapi_extra=TAKES_BYTES)
def send_frame(
    open_games: TheOpenGames,
    response: Response,
    began: _Began,
    source: _Admitted,
    jpeg: Upload,
    camera_lens: _Text = "",
    camera_age: Annotated[float, Header(ge=0, le=60, description="Seconds since it was taken.")] = 0,
    camera_second_angle: Annotated[
        bool, Header(description="It is for the film, and measures nothing.")
    ] = False,
) -> None:
    """One JPEG, as the whole body. A change of `camera-lens` has the camera fitted afresh.

    The reply has the header `camera-microphone` for as long as this phone's sound is wanted.
    """
    inbox(source).put(jpeg, camera_lens, camera_age + time.monotonic() - began, camera_second_angle)
    if open_games.phone_cameras.is_microphone(source):
        response.headers["camera-microphone"] = "on"


@router.post("/sound", status_code=204, openapi_extra=TAKES_BYTES)
def send_phone_sound(
    open_games: TheOpenGames,
    began: _Began,
    source: _Admitted,
    piece: Annotated[SoundPiece, Query()],
    samples: Upload,
) -> None:
    """It is kept only while the umpire has this phone's microphone on."""
    open_games.phone_cameras.hear(source, piece, samples, time.monotonic() - began)


@router.get("/aim")
def read_phone_aim(open_games: TheOpenGames, camera_source: _Text) -> PhoneAim | None:
    """The anchors in this phone's newest picture, with advice. Null when there is nothing new to say."""
    return open_games.phone_cameras.aim(camera_source)
