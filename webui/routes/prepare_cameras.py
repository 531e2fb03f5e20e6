"""The cameras of the guided set-up."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel

from battle.corner_taps import CornersFound, CornerTaps
from battle.prepare.camera_report import CameraAim, CameraReport
from vision.sources.usb import list_cameras
from webui.access import laptop_only
from webui.routes.prepare import ThePreparation

router = APIRouter(tags=["set-up"], dependencies=[Depends(laptop_only)])


class PluggedCamera(BaseModel):
    name: str
    source: str


@router.get("/cameras")
def list_plugged_cameras() -> list[PluggedCamera]:
    return [PluggedCamera(name=camera.name, source=camera.source) for camera in list_cameras()]


@router.get("/draft/sight")
def read_sight(preparation: ThePreparation) -> CameraReport:
    """What is on the table. The draft's cameras run from the first such request until a while after the last."""
    return preparation.camera_report()


@router.get("/draft/aim")
def read_aim(preparation: ThePreparation) -> list[CameraAim]:
    """The anchors that each camera sees, with advice."""
    return preparation.draft_cameras.aims(preparation.draft)


@router.get("/draft/preview", response_class=Response)
def read_preview(
    preparation: ThePreparation,
    camera: Annotated[int | None, Query(ge=0)] = None,
    longest: Annotated[int, Query(ge=100, le=4096)] = 1280,
) -> Response:
    """A camera's own picture or, with no camera named, the photo."""
    return Response(
        preparation.draft_cameras.preview(preparation.draft, camera, longest), media_type="image/jpeg"
    )


@router.put("/draft/corners")
def tap_draft_corners(taps: CornerTaps, preparation: ThePreparation) -> CornersFound:
    """Measures a picture that has no anchor cards."""
    return preparation.tap_corners(taps)


@router.post("/draft/refocus", status_code=204)
def refocus_draft_camera(preparation: ThePreparation, camera: Annotated[int, Query(ge=0)]) -> None:
    """Has a USB camera focus again, as it must once it has been hung and aimed."""
    preparation.draft_cameras.refocus(preparation.draft, camera)


@router.get("/draft/picture", response_class=Response)
def read_draft_picture(preparation: ThePreparation, flat: bool = False) -> Response:
    """The table from above, with a margin of two inches."""
    return Response(preparation.draft_cameras.picture(preparation.draft, flat), media_type="image/jpeg")
