"""Close looks at a game's picture, and measuring it by the table's corners."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response

from battle.corner_taps import CornersFound, CornerTaps, pictured_by
from battle.overlay.illustration import preview
from vision.overhead import Region, overhead
from webui.access import Anyone, Player

router = APIRouter(prefix="/games/{game}", tags=["live"])
Inches = Annotated[float, Query(ge=-1000, le=2000)]
TAPPING_WIDTH = 2600


@router.get("/magnified", response_class=Response)
def magnified(who: Anyone, x: Inches, y: Inches, span: Annotated[float, Query(ge=1, le=100)]) -> Response:
    """A square of the table from above, in the camera's own detail."""
    battle = who.served.battle
    if not (views := battle.live_tracker.views()):
        raise HTTPException(404, "This game has no picture of its table.")
    square = overhead(views, Region.around([(x, y)], span / 2), 640, battle.setup.roster().hills)
    return Response(square.jpeg(), media_type="image/jpeg")


@router.get("/corners/picture", response_class=Response)
def picture_for_corners(who: Player) -> Response:
    """The newest picture as it came, even a photo that was refused."""
    live_tracker = who.served.battle.live_tracker
    if not (raw := live_tracker.raw(pictured_by(live_tracker))):
        raise HTTPException(404, "There is no picture to tap yet. Send a photo, or add a camera.")
    return Response(preview(raw[0].colour(), TAPPING_WIDTH), media_type="image/jpeg")


@router.put("/corners")
def tap_corners(who: Player, taps: CornerTaps) -> CornersFound:
    return who.served.battle.tap_corners(taps)
