"""The table's corners as someone tapped them on a picture, and whether they still hold for another picture."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from calibration.camera import Prior
from calibration.corners import CornerFit, Pixel, Taps
from calibration.errors import PictureError
from vision.frame import Frame, Pixels

_DIAGONAL = 1100  # pixels, of the picture that is compared
_PATCH, _SEARCH = 20, 8  # pixels to each side of a corner: those kept, and those searched beyond them
_ALIKE = 0.6  # correlation
_DRIFT = 1  # pixels, which is within the doubt of a tap
_ENOUGH = 2  # corners that have stayed put rule out a shift, a turn and a zoom. A hand may cover the others.


@dataclass(frozen=True)
class TappedCorners:
    taps: Taps
    patches: str  # the picture round each corner, side by side, as a PNG in base 64

    @classmethod
    def on(cls, frame: Frame, taps: Taps) -> "TappedCorners":
        strip = np.hstack(_around(frame, taps.corners, _PATCH))
        return cls(taps, base64.b64encode(cv2.imencode(".png", strip)[1].tobytes()).decode())

    def hold_for(self, frame: Frame) -> bool:
        """Whether the table is where it was in the picture that was tapped."""
        if frame.grey.shape[::-1] != self.taps.size:
            return False
        areas = _around(frame, self.taps.corners, _PATCH + _SEARCH)
        return sum(map(_stayed, _decoded(self.patches), areas)) >= _ENOUGH

    def fit(self, frame: Frame, table: tuple[float, float], prior: Prior) -> CornerFit:
        return _fit(self.taps, table, *known_of(frame, prior))


def known_of(frame: Frame, prior: Prior) -> tuple[Prior, bool]:
    """What is known of a picture's lens, and whether it is a phone's."""
    return replace(prior, focal=prior.focal or frame.focal), bool(frame.lens)


_fit = lru_cache(maxsize=8)(CornerFit)


@lru_cache(maxsize=4)
def _decoded(patches: str) -> list[Pixels]:
    side = 2 * _PATCH + 1
    try:
        strip = cv2.imdecode(np.frombuffer(base64.b64decode(patches), np.uint8), cv2.IMREAD_GRAYSCALE)
    except (ValueError, cv2.error):
        strip = None
    if strip is None or strip.shape != (side, 4 * side):
        raise PictureError("The tapped corners were not stored whole. Tap them again.")
    return np.hsplit(np.asarray(strip, np.uint8), 4)


def _around(frame: Frame, corners: Sequence[Pixel], reach: int) -> list[Pixels]:
    step = max(1, round(float(np.hypot(*frame.grey.shape)) / _DIAGONAL))
    offsets, side = np.arange(-reach * step, (reach + 1) * step), 2 * reach + 1
    return [
        np.asarray(
            cv2.resize(
                frame.grey.take(round(y) + offsets, 0, mode="clip").take(round(x) + offsets, 1, mode="clip"),
                (side, side),
                interpolation=cv2.INTER_AREA,
            ),
            np.uint8,
        )
        for x, y in corners
    ]


def _stayed(patch: Pixels, area: Pixels) -> bool:
    if np.array_equal(patch, area[_SEARCH:-_SEARCH, _SEARCH:-_SEARCH]):
        return True
    _, alike, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED))
    return alike >= _ALIKE and max(abs(x - _SEARCH), abs(y - _SEARCH)) <= _DRIFT
