"""Trying a source for a moment, to see what it really delivers."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice

from vision.sources.feed import Feed, Status
from vision.sources.source import Source, open_source
from vision.sources.usb import list_cameras

NO_CAMERA = (
    "No camera is plugged in. A phone will do: take a photo, or run `vedette` "
    "and choose A phone at a set-up's Camera step."
)


def try_source(source: Source, seconds: float = 1.5) -> Status:
    if not source.live:
        with closing(iter(source)) as frames:
            times, shapes = zip(
                *((frame.time, frame.grey.shape) for frame in islice(frames, 10)), strict=True
            )
        rate = round((len(times) - 1) / times[-1], 1) if times[-1] else 0.0
        return Status(source.name, "photo" if source.kind == "photo" else "ended", shapes[0][::-1], rate)
    with closing(Feed(source.name, source.connect)) as feed:
        while feed.status.state == "connecting":
            feed.take(0.1)
        if feed.status.state == "live":
            time.sleep(seconds)
        return feed.status


def describe(status: Status) -> str:
    if status.problem or not status.size:
        return status.problem
    rate = f" at {status.rate:g} frames a second" if status.rate else ""
    return f'"{status.name}": {status.size[0]}×{status.size[1]}{rate}'


def camera_report(texts: Sequence[str]) -> Iterator[str]:
    """A line for each source named, or else for each camera that is plugged in."""
    sources = [open_source(text) for text in texts or [camera.source for camera in list_cameras()]]
    for source in sources:
        yield describe(try_source(source))
    if not sources:
        yield NO_CAMERA
