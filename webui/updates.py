"""The messages on a page's WebSocket."""

from typing import Literal

from pydantic import BaseModel, Field

from battle.film.recorder import Recording
from battle.live.wire import Focus, View
from rules.charts import Strict
from rules.story import PUBLIC, UMPIRE
from webui.access import Visitor
from webui.camera_overlay import CameraOverlay


class ViewRequest(Strict):
    """From the page: what it wants to be shown."""

    serial: int = Field(0, ge=0, description="Comes back in the first update that takes this into account.")
    focus: Focus = Focus()
    width: int = Field(0, ge=0, le=100_000, description="Of the picture, in pixels. 0 asks for none.")
    camera: int | None = Field(None, ge=0, description="Draws the overlay in this camera's own picture.")


class Received(Strict):
    """From the page. It is sent no further view, or picture, until it has said this of the last."""

    got: Literal["view", "picture"]


class Venue(BaseModel, frozen=True):
    """What a page needs to know beyond the game itself."""

    held: str  # the seat that this device has a right to
    laptop: bool
    names: dict[str, str]  # of every seat
    joined: list[str]  # for the umpire: the seat of each phone or TV that is connected
    measuring: bool  # there is nothing to play yet, so a tap on the table measures
    by_corners: bool  # its table has been measured by tapped corners
    amendable: bool  # its units and rules may change in play
    reference: bool  # it has a quick-reference sheet
    demo: bool
    hint: str
    recording: Recording | None  # for the umpire
    microphone: str | None  # that is on, which every screen shows


class Update(BaseModel, frozen=True):
    kind: Literal["update"] = "update"
    serial: int
    view: View
    venue: Venue
    frame: tuple[int, int] | None  # the size of the camera's picture that the overlay was drawn in, if it was


class Signal(BaseModel, frozen=True):
    """`beat` shows that the line is alive. After `wait` the page should try again, and after `refused` not."""

    kind: Literal["beat", "wait", "refused"]
    detail: str = ""


def _venue(who: Visitor) -> Venue:
    served, umpire = who.served, who.seat == UMPIRE
    hinted = (
        who.held == UMPIRE and who.seat != PUBLIC if served.demo else umpire and served.battle.revision == 1
    )
    return Venue(
        held=who.held,
        laptop=who.cookie is None,
        names=served.names,
        joined=sorted(filter(None, served.pages.copy().values())) if umpire else [],
        measuring=served.battle.setup.rules is None
        and not (served.battle.state.turn and served.battle.state.table.stands),
        by_corners=served.battle.corners is not None,
        amendable=served.battle.rules.amend is not None,
        reference=bool(
            served.battle.rules.reference and (served.battle.setup.rules or served.battle.setup.charts)
        ),
        demo=served.demo,
        hint=served.hint if hinted else "",
        recording=served.recorder.status() if umpire else None,
        microphone=served.recorder.microphone,
    )


def update(who: Visitor, look: ViewRequest) -> Update:
    battle, frame = who.served.battle, None
    who.served.touched |= bool(look.focus.unit)
    view = battle.view(who.seat, look.focus)
    if look.camera is not None and (seen := battle.live_tracker.raw(look.camera)) and (camera := seen[1]):
        overlay, frame = CameraOverlay(camera, battle.setup.roster().hills), camera.size
        view = view.model_copy(update={"overlay": [overlay.bend(shape) for shape in view.overlay]})
    return Update(serial=look.serial, view=view, venue=_venue(who), frame=frame)
