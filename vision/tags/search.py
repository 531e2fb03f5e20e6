"""Finds tags that the library can't, by using what it doesn't know: the table's plane and the tags' sizes.

The picture is redrawn from straight above, so that every tag is a square of known size, and whatever looks like one
is checked against the camera's own pixels. Nothing needs an unbroken outline, so tiny and partly covered tags are
found alike.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Camera, Floats
from calibration.squares import side_by_area
from calibration.tags import FAMILIES
from vision.frame import Pixels
from vision.roster import Box, TagRoster
from vision.tags.align import Singles
from vision.tags.reading import Reading, confirm
from vision.tags.suspects import (
    PITCH,
    REACH,
    Complexes,
    Suspect,
    chequering,
    level_suspects,
    peaks_in,
    places_in,
    tilted_suspects,
)

TILE = 1400  # pixels: a larger table is redrawn in parts
SMALLEST = 0.9  # pixels a cell in the camera's own picture, below which nothing can be read
SIZE_STEP = 1.12  # the spread of sizes that one pass copes with
UNEXPECTED = 1.45  # the match needed of a tag that is not in the roster
LEAST_TILTED, MOST_TILTED = 30, 120  # places in one tile that get the costlier second look

Changed = Callable[[Floats], NDArray[np.bool_]]  # says so for each of some pixels


def apparent_sizes(roster: TagRoster, camera: Camera) -> list[float]:
    """The sizes that the stands' tags can have when cast down onto the table."""
    above = camera.position[2]
    grounds = {0.0, *(hill.height for hill in roster.hills)}
    raised = {(mount.size, mount.height + ground) for mount in roster.mounts for ground in grounds}
    return [size * above / (above - height) for size, height in raised if height < above / 2]


def search(
    grey: Pixels,
    camera: Camera,
    family: str,
    box: Box,
    sizes: Iterable[float],
    expected: Collection[int],
    known: Iterable[Reading] = (),
    changed: Changed | None = None,
) -> list[Reading]:
    """Tags of about these sizes with their centres in a box on the table, apart from those already known.

    `changed` spares the costlier look at whatever has not changed since it was last searched.
    """
    found = list(known)
    already, tiles = len(found), []
    for size in _passes(sizes):
        step = size / FAMILIES[family].outlined / PITCH
        for tile in _tiles(box, TILE * step):
            origin = np.array([tile[0] - REACH * step, tile[3] + REACH * step])
            if (redrawn := _redraw(grey, camera, origin, tile, step)) is not None:
                tiles.append(_Tile(grey, camera, family, origin, step, redrawn, found))
                tiles[-1].read_level(expected)
    for each in tiles:
        each.read_tilted(expected, changed)
    return found[already:]


@dataclass
class _Tile:
    """A part of the table that has been redrawn. What is read in it is added to `found`."""

    grey: Pixels
    camera: Camera
    family: str
    origin: Floats
    step: float
    redrawn: Singles
    found: list[Reading]
    places: Complexes = field(init=False)  # where a tilted tag may be

    def read_level(self, expected: Collection[int]) -> None:
        chequered = chequering(self.redrawn)
        self.places = places_in(chequered)
        peaks = self._unexplained(peaks_in(self.redrawn, chequered, self.family))
        self._confirm(level_suspects(self.redrawn, self.family, peaks), expected)

    def read_tilted(self, expected: Collection[int], changed: Changed | None) -> None:
        """Looks only for the tags that are still missing."""
        missing = sorted(set(expected) - {reading.tag for reading in self.found})
        most = min(LEAST_TILTED + len(missing), MOST_TILTED)
        places = self.places[changed(self._in_picture(self.places))] if changed else self.places
        if missing and len(places := self._unexplained(places)[:most]):
            beneath = complex(*(self.camera.position[:2] - self.origin) / (self.step, -self.step))
            self._confirm(tilted_suspects(self.redrawn, self.family, places, beneath, missing), expected)

    def _confirm(self, suspects: Iterable[Suspect], expected: Collection[int]) -> None:
        for suspect in suspects:
            if suspect.tag in expected or suspect.match >= UNEXPECTED:
                corners = self._in_picture(suspect.corners)
                if self._is_free(corners.mean(axis=0)[None], float(side_by_area(corners)))[0] and (
                    reading := confirm(self.grey, self.family, suspect.tag, corners)
                ):
                    self.found.append(reading)

    def _unexplained(self, peaks: Complexes) -> Complexes:
        if not self.found or not len(peaks):
            return peaks
        return peaks[self._is_free(self._in_picture(peaks), 0.0)]

    def _is_free(self, pixels: Floats, side: float) -> NDArray[np.bool_]:
        """Whether a tag of some side could be at each pixel, without lying on one that has been read."""
        centres = np.array([complex(*reading.centre) for reading in self.found])
        sides = np.array([reading.pixels_per_cell for reading in self.found]) * FAMILIES[self.family].outlined
        apart = np.abs((pixels[:, 0] + 1j * pixels[:, 1])[:, None] - centres)
        return np.asarray((apart > np.maximum(0.5 * sides, 0.7 * side)).all(axis=1))

    def _in_picture(self, pixels: Complexes) -> Floats:
        return self.camera.image_from_table(
            self.origin + np.stack([pixels.real, -pixels.imag], axis=-1) * self.step
        )


def _passes(sizes: Iterable[float]) -> Iterator[float]:
    left = sorted(sizes)
    while left:
        alike = [size for size in left if size <= left[0] * SIZE_STEP]
        yield (alike[0] * alike[-1]) ** 0.5
        left = left[len(alike) :]


def _tiles(box: Box, largest: float) -> Iterator[Box]:
    xs, ys = (np.linspace(a, b, int((b - a) / largest) + 2) for a, b in (box[::2], box[1::2]))
    for column in range(len(xs) - 1):
        for row in range(len(ys) - 1):
            yield xs[column], ys[row], xs[column + 1], ys[row + 1]


def _redraw(grey: Pixels, camera: Camera, origin: Floats, box: Box, step: float) -> Singles | None:
    """The table from straight above, `step` inches to a pixel, with `origin` at the top left."""
    coarse = 8  # the lens bends so gently that projecting every eighth pixel is enough
    columns, rows = (int(((b - a) / step + 2 * REACH) / coarse) + 3 for a, b in (box[::2], box[1::2]))
    across, down = ((np.arange(count) - 0.5) * coarse - 0.5 for count in (columns, rows))
    knots = camera.image_from_table(origin + np.stack(np.meshgrid(across, down), axis=-1) * (step, -step))
    inside = np.asarray(((knots >= 0) & (knots < camera.size)).all(axis=-1))
    if inside[:, 1:].sum() < 2:
        return None
    strides = np.linalg.norm(np.diff(knots, axis=1), axis=-1)[inside[:, 1:]] / coarse
    if strides.max() * PITCH < SMALLEST:
        return None
    stride = float(np.median(strides))
    low = np.maximum(knots[inside].min(axis=0) - 2 * coarse * stride, 0).astype(int)
    high = (knots[inside].max(axis=0) + 2 * coarse * stride).astype(int)
    source = grey[low[1] : high[1], low[0] : high[0]]
    # Seen from the side, the far tags have no detail to spare, least of all from top to bottom.
    downwards = np.linalg.norm(np.diff(knots, axis=0), axis=-1)[inside[1:]] / coarse
    least = float(np.percentile(np.concatenate([strides, downwards]), 10))
    if least > 2.2:
        source = np.asarray(cv2.blur(source, (int(least / 2 + 0.25) * 2 + 1,) * 2), np.uint8)
    where = cv2.resize((knots - low).astype(np.float32), None, fx=coarse, fy=coarse)[coarse:, coarse:]
    redrawn = cv2.remap(source, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(redrawn, np.float32)
