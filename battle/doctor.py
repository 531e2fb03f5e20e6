"""Checks that this computer can run a game, by doing a little of each job."""

import io
import platform
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from typing import Literal

from battle.folders import MOVE_DATA, data_path

Grade = Literal["ok", "note", "FAULT"]

_GAME_BYTES, _RECORDING_BYTES = 200 * 10**6, 20 * 10**9
_REINSTALL = "Reinstall Vedette."


@dataclass(frozen=True)
class CheckResult:
    part: str
    verdict: Grade
    detail: str

    def __str__(self) -> str:
        return f"{self.verdict:<6}{self.part:<10}{self.detail}"


def examine() -> Iterator[CheckResult]:
    """Each check imports what it needs, so that one broken library hides no other finding."""
    system = f"Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    yield CheckResult("Vedette", "ok", f"{version('vedette')} on {system}")
    checks: list[tuple[str, Callable[[], Iterator[tuple[Grade, str]]], str]] = [
        ("Detector", _detector, f"{_REINSTALL} On Windows, first install Microsoft's Visual C++ runtime."),
        ("Photos", _photos, _REINSTALL),
        ("Encoder", _encoder, f"Games can be played, but not filmed. {_REINSTALL}"),
        ("Cameras", _cameras, "Photos and streams may still work."),
        ("Disk", _disk, MOVE_DATA),
    ]
    for part, check, cure in checks:
        try:
            for verdict, detail in check():
                yield CheckResult(part, verdict, detail)
        except Exception as fault:
            yield CheckResult(part, "FAULT", f"{str(fault).rstrip('.')}. {cure}")


def _detector() -> Iterator[tuple[Grade, str]]:
    import numpy as np

    from calibration.tags import bitmap
    from vision.frame import Frame
    from vision.tags.reading import read_tags

    grey = np.pad(bitmap("tag36h11", 7), 5, constant_values=255).repeat(10, axis=0).repeat(10, axis=1)
    read = [reading.tag for reading in read_tags(Frame(grey, lambda: np.dstack([grey] * 3)), "tag36h11")]
    if read != [7]:
        raise RuntimeError(f"Test tag 7 was read as {read or 'nothing'}")
    yield "ok", "Read a test tag."


def _photos() -> Iterator[tuple[Grade, str]]:
    import pillow_heif
    from PIL import Image

    from vision.sources import read_picture

    pillow_heif.register_heif_opener()
    for form in ("JPEG", "PNG", "HEIF"):
        saved = io.BytesIO()
        Image.new("RGB", (64, 64), "grey").save(saved, form)
        read_picture(saved.getvalue())
    yield "ok", "Read a JPEG, a PNG and a HEIC."


def _encoder() -> Iterator[tuple[Grade, str]]:
    import av
    import numpy as np

    film = io.BytesIO()
    with av.open(film, "w", "mp4") as output:
        stream = output.add_stream("libx264", 10, width=64, height=64)
        output.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((64, 64, 3), np.uint8), "bgr24")))
        output.mux(stream.encode())
    film.seek(0)
    with av.open(film, "r") as played:
        if not list(played.decode(video=0)):
            raise RuntimeError("A test film came out empty")
    yield "ok", "Made and played an H.264 film."


def _cameras() -> Iterator[tuple[Grade, str]]:
    from vision.sources import open_source
    from vision.sources.trial import NO_CAMERA, describe, try_source
    from vision.sources.usb import list_cameras

    cameras = list_cameras()
    if not cameras:
        yield "note", NO_CAMERA
    for camera in cameras:
        status = try_source(open_source(camera.source))
        if status.size and min(status.size) < 1080 and not status.problem:
            yield "note", f"{describe(status)}. That is too few pixels for a whole table."
        else:
            yield "note" if status.problem else "ok", describe(status)


def _disk() -> Iterator[tuple[Grade, str]]:
    folder = data_path("")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
        file.write(b"vedette")
    free = shutil.disk_usage(folder).free
    said = f"{free / 10**9:.1f} GB free in {folder}."
    if free < _GAME_BYTES:
        yield "FAULT", f"{said} Clear some space, or games can't be saved."
    elif free < _RECORDING_BYTES:
        yield "note", f"{said} That is plenty to play, but a long recording may stop early."
    else:
        yield "ok", said
