"""Remembers what the bare table looks like, to tell a place that is empty from one that is covered."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Camera, Floats
from vision.frame import Frame
from vision.roster import Box
from vision.tags.align import Singles

FINEST = 0.125  # inches a pixel
MOST_PIXELS = 400_000
TAKEN = 1.2  # inches round a tag or a stand's centre that may be part of the stand
AROUND, NEARBY = 2.2, 3.5  # inches: what must be uncovered, and where the ground's colours are sampled
COMMON = 0.15  # the share of nearby ground that a colour needs, to count as ground
BARE, UNCOVERED = 0.85, 0.6  # shares of a place, and of its surroundings
TOO_DARK = 25  # grey levels

# From logarithms of blue, green and red to brightness and two hues, each in units of its tolerance.
_SHADES = np.array([[0.11, 0.59, 0.3], [0, -1, 1], [1, -0.5, -0.5]]) / np.array([[0.2], [0.09], [0.14]])


class TopPicture:
    """The table from above in one frame, in shades that differ by less than 1 where they look the same."""

    def __init__(self, frame: Frame, camera: Camera, box: Box) -> None:
        self.camera, self._origin = camera, np.array(box[:2])
        extent = np.subtract(box[2:], box[:2])
        self._step = max(FINEST, float(np.sqrt(extent.prod() / MOST_PIXELS)))
        coarse = 4
        across, along = (
            (np.arange(int(side / self._step / coarse) + 1) + 0.5) * coarse - 0.5 for side in extent
        )
        knots = camera.image_from_table(
            self._origin + np.stack(np.meshgrid(across, along), axis=-1) * self._step
        )
        where = cv2.resize(knots.astype(np.float32), None, fx=coarse, fy=coarse)
        self.in_view = np.asarray(cv2.inRange(where, np.zeros(2), np.subtract(camera.size, 1.0)) > 0)
        colour = cv2.remap(frame.colour(), where, None, cv2.INTER_LINEAR)
        self._lit = _greatest(colour) > TOO_DARK
        smooth = cv2.GaussianBlur(colour.astype(np.float32), (3, 3), 0)
        self.shades = np.asarray(cv2.transform(cv2.log(smooth + 12), _SHADES), np.float32)

    def disc(self, pixel: Floats, radius: float) -> NDArray[np.bool_]:
        """The part within some inches of what the camera shows at a pixel."""
        x, y = np.clip((self.camera.table_from_image(pixel) - self._origin) / self._step, -1e4, 1e4)
        drawn = np.zeros(self.in_view.shape, np.uint8)
        cv2.circle(drawn, (round(x), round(y)), max(1, round(radius / self._step)), (1,), -1)
        return drawn.view(bool)

    def shows(self, part: NDArray[np.bool_]) -> bool:
        return bool(part.any() and (self.in_view & self._lit)[part].all())

    def taken_by(self, pixels: Sequence[Floats]) -> NDArray[np.bool_]:
        taken = np.zeros(self.in_view.shape, np.uint8)
        if pixels:
            centres = (self.camera.table_from_image(np.array(pixels)) - self._origin) / self._step
            for x, y in np.clip(centres, -1e4, 1e4):
                cv2.circle(taken, (round(x), round(y)), round(TAKEN / self._step), (1,), -1)
        return taken.view(bool)


class BareTable:
    def __init__(self, look: TopPicture, stands: Sequence[Floats]) -> None:
        """`stands` are the pixels where stands and their tags are, which hide the ground."""
        self._last = self._bare = look.shades
        self._in_view, self._taken = look.in_view, look.taken_by(stands)
        self._known = look.in_view & ~self._taken

    def refresh(self, look: TopPicture, stands: Sequence[Floats]) -> None:
        """Takes in scenery that has come or gone, and keeps what it knew of the ground under the stands."""
        self._taken = look.taken_by(stands)
        free = look.in_view & ~self._taken
        self._bare = np.where(free[..., None], look.shades, self._bare + self._lighting(look))
        self._last, self._in_view, self._known = look.shades, look.in_view, self._known | free

    def is_empty(self, look: TopPicture, places: Sequence[tuple[Floats, float]]) -> bool:
        """Whether each place, a pixel and a radius in inches, is bare ground with nothing large lying by it."""
        lighting, changed = self._lighting(look), False
        for pixel, radius in places:
            place, around = look.disc(pixel, radius), look.disc(pixel, AROUND) & look.in_view
            samples = self._bare[look.disc(pixel, NEARBY) & self._known]
            if not look.shows(place) or len(samples) < 20:
                return False
            samples = samples[:: len(samples) // 150 + 1]
            now = look.shades[around] - lighting
            bare = _is_common(now, samples) | (self._known[around] & _alike(now, self._bare[around]))
            if (bare | _alike(now, self._last[around])).mean() < UNCOVERED:
                return False
            if np.asarray(bare | _is_blend(now, samples))[place[around]].mean() < BARE:
                return False
            # A stand in camouflage can pass for ground, but not without its place having changed.
            same = np.asarray(_alike(now, self._last[around]) & self._taken[around])
            changed = changed or same[place[around]].mean() < BARE
        return changed

    def _lighting(self, look: TopPicture) -> Singles:
        both = (self._in_view & look.in_view)[::4, ::4]
        differences = (look.shades[::4, ::4] - self._last[::4, ::4])[both]
        return np.asarray(np.median(differences, axis=0) if len(differences) else np.zeros(3), np.float32)


def _greatest(channels: NDArray[Any]) -> NDArray[Any]:
    """Of three. NumPy's `max` is slow along so short an axis."""
    return np.asarray(np.maximum(np.maximum(channels[..., 0], channels[..., 1]), channels[..., 2]))


def _alike(one: Singles, other: Singles) -> NDArray[np.bool_]:
    return np.asarray(_greatest(np.abs(one - other)) < 1)


def _is_common(shades: Singles, samples: Singles) -> NDArray[np.bool_]:
    return np.asarray(_alike(shades[:, None], samples).mean(axis=1) > COMMON)


def _is_blend(shades: Singles, samples: Singles) -> NDArray[np.bool_]:
    """Between the darkest and the lightest kind of ground, as the edge of a road is."""
    common = samples[_is_common(samples, samples)]
    if not len(common):
        return np.zeros(len(shades), bool)
    blends = np.linspace(common[common[:, 0].argmin()], common[common[:, 0].argmax()], 12, dtype=np.float32)
    return np.asarray((_greatest(np.abs(shades[:, None] - blends)) < 0.6).any(axis=1))
