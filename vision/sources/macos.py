"""What macOS asks of a program that uses cameras. Elsewhere, none of it does anything."""

import sys
import time
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from calibration.errors import PictureError
from vision.sources.arrival import Waiting

IS_MACOS = sys.platform == "darwin"
ASK_SECONDS = 120.0
_UNDECIDED, _ALLOWED = 0, 3  # values of AVAuthorizationStatus


def _framework() -> Any:
    return import_module("AVFoundation")


def notice_cameras() -> None:
    """For the main thread to call while it waits. Only its run loop hears that a camera was plugged in."""
    if IS_MACOS:
        macos = _framework()
        macos.NSRunLoop.currentRunLoop().runUntilDate_(macos.NSDate.date())


def wait_for_permission() -> Iterator[Waiting]:
    """OpenCV would ask too, but fail at once instead of waiting for the answer."""
    if not IS_MACOS:
        return
    macos, until = _framework(), time.monotonic() + ASK_SECONDS
    devices, video = macos.AVCaptureDevice, macos.AVMediaTypeVideo
    if devices.authorizationStatusForMediaType_(video) == _UNDECIDED:
        devices.requestAccessForMediaType_completionHandler_(video, lambda _allowed: None)
    while devices.authorizationStatusForMediaType_(video) == _UNDECIDED and time.monotonic() < until:
        yield Waiting("macOS is asking whether the camera may be used. Choose Allow on the laptop.")
        time.sleep(0.1)
    if devices.authorizationStatusForMediaType_(video) != _ALLOWED:
        raise PictureError(
            "macOS has not allowed the camera to be used. In System Settings, open Privacy & Security, then Camera, "
            "and switch on the terminal that runs Vedette."
        )
