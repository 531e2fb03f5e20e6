"""Tags read from a picture: which they are, and exactly where in it."""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Floats
from calibration.squares import side_by_area
from calibration.tags import FAMILIES, bitmaps, family_named
from vision.frame import Frame, Pixels
from vision.tags.align import Alignment, Singles, align
from vision.tags.detector import detect

# Counted in cells, where a grey cell is half wrong. Any two codes differ by eleven cells or more.
MOST_WRONG = 6.5
LEAST_LEAD = 4.0  # over the next best code of the whole family, in any turn
LEAD_FOR_MISFIT = 25  # a picture that the bitmap explains less well than usual needs a longer lead
LEAD_FOR_GLARE = 4  # and so does one whose black cells are washed out
USUALLY_UNEXPLAINED, MOST_UNEXPLAINED = 0.18, 0.42
MOST_BORDER_WRONG = 0.3  # as a share of the border

WORTH_ENLARGING = 2.5e6  # pixels: a larger picture has larger tags, and would take seconds
LARGEST = 16e6  # pixels handed to the library, which needs some 30 bytes for each
# The library traces every edge of 5 grey levels, and so spends most of its time on cloth and noise. It is therefore
# shown a darkened picture, whose white is `LEVELS`, and which is sharp only near an edge of `STRONG`.
LEVELS, STRONG = 40, 11


@dataclass(frozen=True, eq=False)
class Reading:
    tag: int
    corners: Floats  # pixels, clockwise from the top left of the tag's bitmap
    noise: float  # pixels: the standard deviation of a corner along each axis
    pixels_per_cell: float

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(self.corners.mean(axis=0))

    @property
    def mirrored(self) -> bool:
        (ax, ay), (bx, by) = self.corners[2] - self.corners[0], self.corners[3] - self.corners[1]
        return bool(ax * by < ay * bx)

    def overlaps(self, other: "Reading") -> bool:
        return bool(np.hypot(*(self.centre - other.centre)) < 3 * self.pixels_per_cell)


def read_tags(frame: Frame, family: str, faint: bool = False) -> list[Reading]:
    """Every tag that can be read with no calibration, repeated ids included.

    With `faint`, which takes five times as long, so are tags in deep shade or glare.
    """
    readings = read_either_way(frame.grey, family, full_scale(frame.grey), faint)
    if frame.grey.size <= WORTH_ENLARGING and min((r.pixels_per_cell for r in readings), default=0) < 8:
        if not readings:
            return read_either_way(frame.grey, family, 2.0, faint)
        readings += read_at(frame.grey, family, 2.0, readings[0].mirrored, readings, faint)
    return readings


def full_scale(grey: Pixels) -> float:
    return min(1.0, math.sqrt(LARGEST / max(grey.size, 1)))


def read_either_way(grey: Pixels, family: str, scale: float, faint: bool = False) -> list[Reading]:
    """No mirrored code decodes, so a picture that shows next to nothing is tried flipped."""
    plain = read_at(grey, family, scale, False, faint=faint)
    return plain if len(plain) > 2 else max(plain, read_at(grey, family, scale, True, faint=faint), key=len)


def read_at(
    grey: Pixels,
    family: str,
    scale: float,
    mirrored: bool,
    known: list[Reading] | None = None,
    faint: bool = False,
) -> list[Reading]:
    """What the library finds at one scale, apart from tags already known, with refined corners."""
    readings = []
    for tag, corners in detect(grey if faint else _darkened(grey), family, scale, mirrored):
        pitch = float(side_by_area(corners)) / family_named(family).outlined
        rough = Reading(tag, corners, max(0.3 / scale, 0.15 * pitch), pitch)
        if any(other.tag == tag and other.overlaps(rough) for other in known or ()):
            continue
        # A hard shadow or a curl can defeat the fit. The library's word then stands, if the cells were plain.
        if reading := confirm(grey, family, tag, corners) or (rough if pitch >= 2.5 else None):
            readings.append(reading)
    return readings


def _darkened(grey: Pixels) -> Pixels:
    """Also smoothed wherever nothing close by has a tag's contrast."""
    if not grey.size:
        return grey
    step = max(1, min(grey.shape) // 200)
    white = float(np.percentile(grey[::step, ::step], 99.5))
    dark = cv2.convertScaleAbs(grey, alpha=LEVELS / max(white, LEVELS))
    contrast = cv2.morphologyEx(dark, cv2.MORPH_GRADIENT, np.ones((7, 7), np.uint8))[::4, ::4]
    near = cv2.dilate((contrast >= STRONG).astype(np.uint8), np.ones((5, 5), np.uint8))
    sharp = cv2.resize(near, dark.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.copyTo(dark, sharp, cv2.blur(dark, (7, 7))), np.uint8)


def confirm(grey: Pixels, family: str, tag: int, corners: Floats) -> Reading | None:
    """Reads a tag that is thought to be about here, if it is that tag beyond doubt."""
    fitted = align(grey, family, tag, corners)
    if fitted is None or not is_surely(family, tag, fitted):
        return None
    pitch = float(side_by_area(fitted.corners)) / FAMILIES[family].outlined
    return Reading(tag, fitted.corners, fitted.noise, pitch)


def is_surely(family: str, tag: int, fitted: Alignment) -> bool:
    codes, coded = codebook(family)
    white = np.clip(2 * fitted.cells - 0.5, 0, 1)
    off = np.abs(white - bitmaps(family)[tag] / 255)
    wrong = codes @ (1 - 2 * white[coded]) + white[coded].sum()
    lead = np.delete(wrong, tag).min() - wrong[tag]
    misfit = max(fitted.unexplained - USUALLY_UNEXPLAINED, 0)
    return bool(
        fitted.unexplained <= MOST_UNEXPLAINED
        and wrong[tag] <= MOST_WRONG
        and lead >= LEAST_LEAD + LEAD_FOR_MISFIT * misfit + LEAD_FOR_GLARE * fitted.washed_out
        and off[~coded].mean() <= MOST_BORDER_WRONG
        # Whatever hides part of the code has to cross the border to get there.
        and (off[coded] > 0.6).sum() <= 2 + off[~coded].sum()
    )


@cache
def codebook(family: str) -> tuple[Singles, NDArray[np.bool_]]:
    """Every code as a row of 0 and 1, upright and then in each further quarter turn; and the cells used."""
    drawn = bitmaps(family)
    coded = (drawn != drawn[0]).any(axis=0)
    turned = [np.rot90(drawn, -turn, axes=(1, 2))[:, coded] for turn in range(4)]
    return (np.concatenate(turned) > 0).astype(np.float32), coded
