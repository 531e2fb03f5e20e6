"""The AprilTag library, wrapped so that none of its crashes can be reached."""

import threading
from functools import cache
from typing import Any

import cv2
import numpy as np

from calibration.camera import Floats
from calibration.errors import PictureError
from calibration.tags import binding, family_named
from vision.frame import Pixels

SMALLEST = 16  # pixels: the library crashes on pictures much smaller than this

_one_at_a_time = threading.Lock()  # and on a detector shared by two threads


@cache
def _detector(family: str) -> Any:
    try:

        class Detector(binding().Detector):  # type: ignore[misc]
            def __del__(self) -> None:
                """The binding's destructor uses freed memory, so a detector lasts as long as the process."""

        return Detector(families=family_named(family).name, quad_decimate=1, nthreads=2)
    except (ImportError, OSError, RuntimeError) as problem:
        raise PictureError(
            f"The AprilTag library could not be started ({problem}). Reinstall Vedette."
        ) from problem


def detect(grey: Pixels, family: str, scale: float = 1.0, mirrored: bool = False) -> list[tuple[int, Floats]]:
    """Ids and corners (clockwise from the bitmap's top left) of the tags in a picture, read at some scale."""
    height, width = grey.shape
    size = round(width * scale), round(height * scale)
    if min(size) < SMALLEST:
        return []
    scaled = cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale <= 1 else cv2.INTER_CUBIC)
    with _one_at_a_time:
        found = _detector(family).detect(cv2.flip(scaled, 1) if mirrored else scaled)
    tags = []
    for each in found:
        # The library counts from a pixel's corner, and goes round the other way.
        corners = np.array(each.corners[::-1]) * (width / size[0], height / size[1]) - 0.5
        if mirrored:
            corners[:, 0] = width - 1 - corners[:, 0]
        tags.append((int(each.tag_id), corners))
    return tags
