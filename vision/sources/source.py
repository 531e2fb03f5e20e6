"""Telling what kind of source a user has named, and reading it."""

import logging
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from calibration.errors import PictureError
from vision.frame import Frame
from vision.sources import limits, macos, usb
from vision.sources.addresses import checked_address, is_address, redact
from vision.sources.arrival import Arrival, Waiting
from vision.sources.feed import Feed
from vision.sources.phones import inbox, phone_name
from vision.sources.pictures import is_picture, read_picture, read_start

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """Iterate over it for frames: one from a photo, all of a video's, and always the newest from a live one.

    FFmpeg is imported only for the kinds that need it, which keeps reading a photo quick.
    """

    kind: Literal["photo", "video", "camera", "stream", "phone"]
    name: str  # safe to show
    place: str = field(repr=False)  # a path, a camera's name, or an address or phone that may hold a password

    @property
    def live(self) -> bool:
        return self.kind in ("camera", "stream", "phone")

    def length(self) -> float | None:
        """A video's seconds, where its file says."""
        if self.kind != "video":
            return None
        from vision.sources.video import video_length

        return video_length(Path(self.place))

    def __iter__(self) -> Generator[Frame]:
        if self.kind == "photo":
            yield read_picture(self.place)
        elif self.kind == "video":
            from vision.sources.video import video_frames

            yield from video_frames(Path(self.place))
        else:
            yield from self._newest_frames()

    def connect(self) -> Generator[Arrival | Waiting]:
        """One connection to a live source."""
        if self.kind == "camera":
            return usb.usb_arrivals(self.place)
        if self.kind == "phone":
            return inbox(self.place).arrivals()
        if self.place.lower().startswith("http"):
            from vision.sources.http_cameras import http_arrivals

            return http_arrivals(self.place)
        from vision.sources.streams import stream_arrivals

        return stream_arrivals(self.place)

    def _newest_frames(self) -> Generator[Frame]:
        """A camera that never answers is bad input. One that drops out later is waited for."""
        start, warned = None, False
        with closing(Feed(self.name, self.connect)) as feed:
            while True:
                macos.notice_cameras()
                frame, status = feed.take(0.1), feed.status
                if frame:
                    start, warned = frame.time if start is None else start, False
                    yield replace(frame, time=frame.time - start)
                elif status.state == "lost" and start is None:
                    raise PictureError(status.problem)
                elif status.state == "lost" and not warned:
                    log.warning("%s Trying again until it is back.", status.problem)
                    warned = True


def open_sources(texts: Sequence[str]) -> list[Source]:
    if len(texts) > limits.MOST_SOURCES:
        raise PictureError(
            f"There are {len(texts)} sources, and the limit is {limits.MOST_SOURCES}. Use fewer."
        )
    return [open_source(text) for text in texts]


def open_source(text: str | Path) -> Source:
    """A photo, a video, a stream address, or a camera's name or number. Nothing is connected to yet.

    With `camera:` before its name, a camera need not be plugged in yet.
    """
    text = str(text)
    if is_address(text.strip()):
        checked_address(text.strip())
        return Source("stream", redact(text.strip()), text.strip())
    if phone := phone_name(text):
        return Source("phone", phone, text)
    if text.startswith(usb.PREFIX):
        name = text.removeprefix(usb.PREFIX).strip()
        return Source("camera", name, name)
    try:
        is_file, is_folder = Path(text).is_file(), Path(text).is_dir()
    except OSError:
        is_file = is_folder = False
    if is_file:
        return Source("photo" if is_picture(read_start(Path(text), 12)) else "video", text, text)
    if is_folder and text:
        raise PictureError(f"{text} is a folder. Name a photo or video in it.")
    if camera := usb.find_camera(text):
        return Source("camera", camera.name, camera.name)
    raise PictureError(
        f'There is no file or camera named "{redact(text)}". Check the name and folder; `vedette cameras` '
        "lists the cameras, and a stream's address starts with http:// or rtsp://."
    )
