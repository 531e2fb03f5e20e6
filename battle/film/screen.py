"""Puts a film's frame together: the table, its overlay, and the panel."""

from dataclasses import astuple, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from battle.film import panel
from battle.film.lettering import bgr, plain
from battle.film.paint import paint
from battle.film.panel import Caption
from battle.overlay.drawing import draw
from battle.overlay.palette import INK
from battle.overlay.scene import Scene
from battle.overlay.shapes import Shape
from rules.errors import Refused
from vision.frame import Pixels
from vision.overhead import Overhead, Region

HEIGHTS = range(180, 2161)
LEGIBLE = 1.5  # strokes and labels are this much larger than on a laptop's page, for small screens
CLOSEST = 0.42  # the least share of the whole view that a close-up shows


class Screen:
    """Keeps the painted overlay and panel until they change, so that most frames cost one blend."""

    def __init__(self, table: tuple[float, float], height: int) -> None:
        if height not in HEIGHTS:
            raise Refused(f"A film is from {HEIGHTS[0]} to {HEIGHTS[-1]} pixels high.")
        height -= height % 2
        self.size = round(height * 16 / 9 / 2) * 2, height
        self.picture_size = self.size[0] - round(panel.WIDTH * height / 1080), height
        self._aspect = self.picture_size[0] / height
        self.whole = Region.around([(0, 0), table], 1.5, self._aspect)
        self._canvas = plain(*self.size, bgr(INK))
        self._caption: Caption | None = None
        self._painted: tuple[Scene, Region] | None = None
        self._colours = self._clear = self._canvas

    def close_on(self, points: ArrayLike) -> Region:
        """A view of these points that stays within the whole one."""
        whole, wanted = self.whole, Region.around(points, 4, self._aspect)
        if wanted.width > 0.8 * whole.width:
            return whole
        width = max(wanted.width, CLOSEST * whole.width)
        depth = width / self._aspect
        left = min(max((wanted.left + wanted.right - width) / 2, whole.left), whole.right - width)
        near = min(max((wanted.near + wanted.far - depth) / 2, whole.near), whole.far - depth)
        return Region(left, near, left + width, near + depth)

    def shapes(self, scene: Scene, region: Region) -> list[Shape]:
        return draw(scene, 1080 / region.depth / LEGIBLE, astuple(region))

    def cropped(self, photo: Overhead | None, region: Region) -> Pixels:
        """A region of a picture already taken, or an empty backdrop for the drawn map."""
        if photo is None:
            return plain(*self.picture_size, bgr(INK))
        step = photo.scale * region.width / self.picture_size[0]
        if step > 1.5:
            photo = replace(photo, pixels=np.asarray(cv2.GaussianBlur(photo.pixels, (0, 0), step / 2.5)))
        return _laid_on(plain(*self.picture_size, bgr(INK)), region, photo, cv2.INTER_CUBIC)

    def gliding(self, wide: Pixels, close: Pixels, near: Region, share: float) -> Pixels:
        """A frame part of the way from one of the whole table to one of the region `near`."""
        eased, width = share * share * (3 - 2 * share), self.picture_size[0]
        region = Region(
            *(a + (b - a) * eased for a, b in zip(astuple(self.whole), astuple(near), strict=True))
        )
        frame = close.copy()
        leaving = _laid_on(wide[:, :width].copy(), region, Overhead(wide[:, :width], self.whole))
        coming = _laid_on(leaving.copy(), region, Overhead(close[:, :width], near))
        # Each has its labels at its own size, so they are faded and not redrawn.
        frame[:, :width] = mixed(leaving, coming, eased)
        return frame

    def frame(self, picture: Pixels, region: Region, scene: Scene, caption: Caption) -> Pixels:
        """The array is reused for the next frame. A scene counts as changed unless it is the same object."""
        width, height = self.picture_size
        if not self._painted or self._painted[0] is not scene or self._painted[1] != region:
            layer = np.zeros((height, width, 4), np.uint8)
            paint(layer, region, self.shapes(scene, region))
            self._colours = np.asarray(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), np.uint8)
            self._clear = np.asarray(cv2.cvtColor(~layer[..., 3], cv2.COLOR_GRAY2BGR), np.uint8)
            self._painted = scene, region
        if caption != self._caption:
            self._canvas[:, width:] = panel.panel(caption, (self.size[0] - width, height))
            self._caption = caption
        table = self._canvas[:, :width]
        cv2.multiply(picture, self._clear, table, 1 / 255)
        cv2.add(table, self._colours, table)
        return self._canvas


def mixed(old: Pixels, new: Pixels, share: float) -> Pixels:
    return np.asarray(cv2.addWeighted(old, 1 - share, new, share, 0), np.uint8)


def _laid_on(pixels: Pixels, region: Region, photo: Overhead, how: int = cv2.INTER_LINEAR) -> Pixels:
    """Covers as much of a picture of the region as the photo reaches."""
    step = photo.scale * region.width / pixels.shape[1]
    x, y = photo.pixel_from_table((region.left, region.far)) + step / 2
    warp = np.array([[step, 0, x], [0, step, y]])
    cv2.warpAffine(
        photo.pixels, warp, pixels.shape[1::-1], pixels, cv2.WARP_INVERSE_MAP | how, cv2.BORDER_TRANSPARENT
    )
    return pixels
