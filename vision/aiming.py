"""Helps to aim a camera: which anchors it sees, and whether focus, light and tag size will do."""

from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from calibration.planner import MARGIN, smallest_tag
from calibration.tags import family_named
from vision.frame import Frame, Pixels
from vision.roster import TagRoster
from vision.tags.reading import Reading, read_tags

_SOFT = 4.5  # pixels for an edge to go from black to white; a sharp picture takes two or three
_WASHED_OUT = 0.55  # a tag's black as a share of its white
_DIM = 60  # a tag's white, of 255


@dataclass(frozen=True)
class AimAdvice:
    anchors: tuple[Reading, ...]
    smallest_tag: float | None = None  # inches, reliable all over the table; None while no anchor is seen
    soft: bool = False
    dim: bool = False
    glaring: tuple[int, ...] = ()  # anchors that shine


def judge_aim(frame: Frame, roster: TagRoster) -> AimAdvice:
    """Judged on the anchors alone, since their size and their two shades are known."""
    sizes = {anchor.tag: anchor.size for anchor in roster.anchors}
    anchors = tuple(reading for reading in read_tags(frame, roster.family) if reading.tag in sizes)
    if not anchors:
        return AimAdvice(())
    cells = family_named(roster.family).outlined
    detail = [reading.pixels_per_cell * cells / sizes[reading.tag] for reading in anchors]
    blacks, whites, edges = zip(*(_shades(frame.grey, reading) for reading in anchors), strict=True)
    # The worst corner may use up the planner's margin, but no more.
    smallest = smallest_tag(min(median(detail), min(detail) * MARGIN), roster.family)
    cell = min([mount.size for mount in roster.mounts] or [smallest]) * median(detail) / cells
    return AimAdvice(
        anchors,
        smallest,
        soft=median(edges) > max(_SOFT, cell),
        dim=median(whites) < _DIM,
        glaring=tuple(
            sorted(
                r.tag
                for r, black, white in zip(anchors, blacks, whites, strict=True)
                if black > _WASHED_OUT * white
            )
        ),
    )


def _shades(grey: Pixels, reading: Reading) -> tuple[float, float, float]:
    """A tag's black, its white, and the pixels that its edges take to go from one to the other."""
    left, top = np.maximum(reading.corners.min(axis=0), 0).astype(int)
    right, bottom = reading.corners.max(axis=0).astype(int) + 1
    patch = grey[top:bottom, left:right].astype(np.float32)
    inside = np.zeros(patch.shape, np.uint8)
    cv2.fillConvexPoly(inside, np.rint(reading.corners - (left, top)).astype(np.int32), 1)
    black, white = np.percentile(patch[inside > 0], [5, 95])
    slope = np.hypot(*np.gradient(patch))[inside > 0]
    return float(black), float(white), float((white - black) / max(np.percentile(slope, 95), 1e-6))
