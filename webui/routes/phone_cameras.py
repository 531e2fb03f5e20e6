"""What a phone that is a camera may ask. These routes are served on the HTTPS listener alone."""

from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException
from pydantic import BaseModel, Field
from starlette.requests import HTTPConnection

from rules.charts import Strict
from vision.sources.phones import inbox
from webui.access import TheOpenGames
from webui.guard import is_camera
from webui.limits import FRAME_BYTES
from webui.phone_aim import PhoneAim
from webui.transfers import TAKES_PHOTO, Photo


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


@router.post("/join")
def join_as_camera(open_games: TheOpenGames, request: CameraRequest) -> CameraPlace:
    """Makes this phone one of the table's cameras."""
    source = open_games.phone_cameras.join(request.token, request.device, request.source)
    return CameraPlace(name=inbox(source).name, source=source)


@router.post("/frame", status_code=204, max_body_size=FRAME_BYTES, openapi_extra=TAKES_PHOTO["openapi_extra"])
def send_frame(source: Annotated[str, Depends(_admitted)], jpeg: Photo, camera_lens: _Text = "") -> None:
    """One JPEG, as the whole body. A change of `camera-lens` has the camera fitted afresh."""
    inbox(source).put(jpeg, camera_lens)


@router.get("/aim")
def read_phone_aim(open_games: TheOpenGames, camera_source: _Text) -> PhoneAim | None:
    """The anchors in this phone's newest picture, with advice. Null when there is nothing new to say."""
    return open_games.phone_cameras.aim(camera_source)
