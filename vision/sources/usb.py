"""USB and built-in cameras, found by name because their numbers swap between boots."""

import sys
import time
import zlib
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from calibration.errors import PictureError
from vision.frame import Frame, Pixels
from vision.sources.arrival import Arrival, Waiting
from vision.sources.focus import LensFocus
from vision.sources.jpegs import jpeg_arrival
from vision.sources.macos import wait_for_permission

PREFIX = "camera:"
_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_SIZES = ((3840, 2160), (2592, 1944), (2560, 1440), (1920, 1080), (1280, 720))  # a camera gives its nearest
_FIRST_SECONDS = 10.0  # a 4K camera can take this long over its first picture, and a read gives up after one


@dataclass(frozen=True)
class UsbCamera:
    name: str  # twins are told apart as "Name #2"
    index: int

    @property
    def source(self) -> str:
        """What to give `open_source`."""
        return PREFIX + self.name


def list_cameras() -> list[UsbCamera]:
    from cv2_enumerate_cameras import enumerate_cameras

    cameras, seen = [], Counter[str]()
    for found in sorted(enumerate_cameras(_BACKEND), key=lambda camera: camera.index):
        name = (found.name or "Camera").strip()
        seen[name] += 1
        cameras.append(UsbCamera(name if seen[name] == 1 else f"{name} #{seen[name]}", found.index))
    return cameras


def find_camera(wanted: str) -> UsbCamera | None:
    """By its name, its number, or a part of its name that fits no other camera."""
    cameras, text = list_cameras(), wanted.strip().casefold()
    for camera in cameras:
        if text in (camera.name.casefold(), str(camera.index), f"/dev/video{camera.index}"):
            return camera
    fitting = [camera for camera in cameras if len(text) > 2 and text in camera.name.casefold()]
    if len(fitting) > 1:
        names = " and ".join(f'"{camera.name}"' for camera in fitting)
        raise PictureError(f'"{wanted}" fits {names}. Give the whole name.')
    return fitting[0] if fitting else None


def usb_arrivals(name: str) -> Generator[Arrival | Waiting]:
    """Pictures until the camera stops. It is looked up anew, since it may be back under another number."""
    yield from wait_for_permission()
    camera = find_camera(name)
    if camera is None:
        raise PictureError(f'No camera named "{name}" is plugged in. `vedette cameras` lists those that are.')
    with ExitStack() as stack:
        capture = cv2.VideoCapture(camera.index, _BACKEND)
        stack.callback(capture.release)
        if not capture.isOpened():
            raise PictureError(
                f"{camera.name} can't be opened. Close any other program that is using it, "
                "and check that this computer's privacy settings let Vedette use the camera."
            )
        _ask_for_most(capture)
        focus, arrivals = LensFocus(capture), _read(capture, camera.name)
        stack.callback(focus.restore)
        while True:
            if focus.wanted.is_set():
                yield from focus.settle(arrivals)
            if (arrival := next(arrivals, None)) is None:
                return
            if focus.lens and isinstance(arrival, Arrival):
                arrival = replace(
                    arrival, frame=partial(_through, arrival, focus.lens), refocus=focus.wanted.set
                )
            yield arrival


def _through(arrival: Arrival, lens: str) -> Frame | None:
    frame = arrival.frame()
    return frame and replace(frame, lens=lens)


def _ask_for_most(capture: cv2.VideoCapture) -> None:
    """The largest size that comes as MJPG. A larger one uncompressed would come twice a second."""
    if _BACKEND == cv2.CAP_AVFOUNDATION or not any(_ask_for(capture, size) for size in _SIZES):
        _ask_for(capture, _SIZES[0])  # macOS chooses the format itself, and some cameras have no MJPG
    elif _BACKEND == cv2.CAP_V4L2:
        capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # hands over the JPEGs themselves


def _ask_for(capture: cv2.VideoCapture, size: tuple[int, int]) -> bool:
    """Says whether MJPG was granted."""
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)  # unless it comes first, webcams fall back to 1080p
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
    if int(capture.get(cv2.CAP_PROP_FOURCC)) != _MJPG:  # DirectShow forgets it with each change of size
        capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    return int(capture.get(cv2.CAP_PROP_FOURCC)) == _MJPG


def _read(capture: cv2.VideoCapture, name: str) -> Iterator[Arrival | Waiting]:
    patience, last = time.monotonic() + _FIRST_SECONDS, None
    while True:
        good, read = capture.read()
        if good:
            pixels = np.asarray(read, np.uint8)
            # A sensor's noise never repeats. An unplugged camera's driver does, and reports success.
            fingerprint = zlib.crc32(pixels[:: max(1, len(pixels) // 32)].tobytes())
            if fingerprint != last:
                # Some begin with one picture and a pause, or with the same black one many times.
                patience, last = patience if last is None else 0.0, fingerprint
                yield _arrival(pixels, name)
                continue
        if time.monotonic() > patience:
            if not good:
                return
            yield Arrival(lambda: None, (0, 0))
        else:
            yield Waiting()
        time.sleep(0.02)


def _arrival(pixels: Pixels, name: str) -> Arrival:
    if pixels.ndim < 3:
        return jpeg_arrival(pixels.tobytes(), f"The picture from {name}")
    return Arrival(
        lambda: Frame(np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)), pixels.copy),
        (pixels.shape[1], pixels.shape[0]),
    )
