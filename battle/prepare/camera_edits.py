"""How the table is seen. Only these edits name a source, so no file can make the server open one."""

from typing import Annotated, Literal

from pydantic import Field

from battle.prepare.draft import Draft, DraftEdit, InView
from battle.prepare.table_edits import layout_of
from battle.prepare.tags import renumber_clashes
from battle.setup.model import CameraEntry, Length, Name, SeenBy, TapeCheck
from rules.errors import Refused
from vision.sources import open_source
from vision.sources.addresses import is_address
from vision.sources.limits import MOST_SOURCES
from vision.sources.phones import phone_name
from vision.sources.usb import PREFIX


def is_live(source: str) -> bool:
    return is_address(source) or source.startswith(PREFIX) or phone_name(source) is not None


def with_camera(sources: list[str], source: str) -> list[str]:
    if not is_live(source):
        raise Refused(
            "A camera's address starts with http:// or rtsp://. Copy it from the camera's app; "
            "it looks like http://192.168.1.20:8080/video."
        )
    name = open_source(source).name
    if source in sources:
        raise Refused(f"{name} has been added already.")
    if len(sources) == MOST_SOURCES:
        raise Refused(f"{MOST_SOURCES} cameras is the limit. Remove one first.")
    return [*sources, source]


def _entries(draft: Draft) -> list[CameraEntry]:
    """One for each source. Further ones, from an imported file, wait for their sources."""
    return draft.setup.cameras + [CameraEntry()] * (len(draft.sources) - len(draft.setup.cameras))


def _numbered(draft: Draft, camera: int) -> int:
    if camera >= len(draft.sources):
        raise Refused("That camera has been removed.")
    return camera


class Describe(DraftEdit):
    """Name the game, or say how its table is seen."""

    do: Literal["describe"]
    name: Name | None = None
    seen_by: SeenBy | None = None

    def apply(self, draft: Draft, seen: InView) -> str | None:
        draft.seen_by = self.seen_by or draft.seen_by
        if self.name is not None:
            draft.amend(name=self.name)
        if draft.seen_by == "map" or draft.setup.anchors:
            return None
        draft.amend(anchors=layout_of(draft).anchors())
        return renumber_clashes(draft)


class AddCamera(DraftEdit):
    """Add a stream by its address, or a plugged-in camera as "camera:NAME". Files are not accepted."""

    do: Literal["add-camera"]
    source: Annotated[str, Field(max_length=2000)]

    def apply(self, draft: Draft, seen: InView) -> None:
        draft.sources = with_camera(draft.sources, self.source.strip())


class RemoveCamera(DraftEdit):
    do: Literal["remove-camera"]
    camera: int = Field(ge=0)

    def apply(self, draft: Draft, seen: InView) -> None:
        gone = _numbered(draft, self.camera)
        draft.amend(cameras=[entry for number, entry in enumerate(_entries(draft)) if number != gone])
        draft.sources = [source for number, source in enumerate(draft.sources) if number != gone]


class CameraHeight(DraftEdit):
    """Say how far a lens is above the table. Null leaves it to the fit."""

    do: Literal["camera-height"]
    camera: int = Field(ge=0)
    height: Length | None

    def apply(self, draft: Draft, seen: InView) -> None:
        entries, number = _entries(draft), _numbered(draft, self.camera)
        entries[number] = entries[number].model_copy(update={"height": self.height})
        draft.amend(cameras=entries)


class CheckTape(DraftEdit):
    do: Literal["tape"]
    tape: TapeCheck

    def apply(self, draft: Draft, seen: InView) -> None:
        draft.tape = self.tape
