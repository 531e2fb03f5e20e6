"""USB and built-in cameras, found by name because their numbers swap between boots."""

import sys
import time
import zlib
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from calibration.errors import PictureError
from vision.frame import Frame, Pixels
from vision.sources.arrival import Arrival, Packet

PREFIX = "camera:"
_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_WANTED = (3840, 2160)  # a camera answers with the nearest size that it has
_SETTLE_SECONDS = 1.5  # for exposure and focus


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


def usb_arrivals(name: str) -> Generator[Arrival]:
    """Pictures until the camera stops. It is looked up anew, since it may be back under another number."""
    camera = find_camera(name)
    if camera is None:
        raise PictureError(f'No camera named "{name}" is plugged in. `vedette cameras` lists those that are.')
    capture = cv2.VideoCapture(camera.index, _BACKEND)
    try:
        if not capture.isOpened():
            raise PictureError(
                f"{camera.name} can't be opened. Close any other program that is using it, "
                "and check that this computer's privacy settings let Vedette use the camera."
            )
        size = _ask_for_most(capture)
        settled_at, focus_held, last = time.monotonic() + _SETTLE_SECONDS, False, None
        while True:
            good, read = capture.read()
            if not good:
                return
            if time.monotonic() < settled_at:
                continue
            if not focus_held:  # hunting for focus as hands pass would change the lens
                capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
                focus_held = True
            pixels = np.asarray(read, np.uint8)
            # A sensor's noise never repeats. An unplugged camera's driver does, and reports success.
            fingerprint = zlib.crc32(pixels[:: max(1, len(pixels) // 32)].tobytes())
            if fingerprint == last:
                time.sleep(0.02)
                yield Arrival(lambda: None, (0, 0))
            else:
                yield _arrival(pixels, size)
            last = fingerprint
    finally:
        capture.release()


def _ask_for_most(capture: cv2.VideoCapture) -> tuple[int, int]:
    # Unless MJPG comes first, webcams fall back to 1080p or to a few frames a second.
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WANTED[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _WANTED[1])
    if int(capture.get(cv2.CAP_PROP_FOURCC)) != _MJPG:  # DirectShow forgets it with each change of size
        capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    if _BACKEND == cv2.CAP_V4L2 and int(capture.get(cv2.CAP_PROP_FOURCC)) == _MJPG:
        capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # hands over the JPEGs themselves
    return int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))


def _arrival(pixels: Pixels, size: tuple[int, int]) -> Arrival:
    if pixels.ndim < 3:
        from vision.sources.decoding import decode_jpeg

        data = pixels.tobytes()
        return Arrival(partial(decode_jpeg, data, 0.0), size, Packet(data, "mjpeg"))
    return Arrival(
        lambda: Frame(np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)), pixels.copy),
        (pixels.shape[1], pixels.shape[0]),
    )
