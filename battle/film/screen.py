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
INSET = 0.29  # of the picture's height, for the view that is shown small


class Screen:
    """Keeps the painted overlay and panel until they change, so that most frames cost one blend."""

    def __init__(
        self, table: tuple[float, float], height: int, *, upright: bool = False, lettered: bool = True
    ) -> None:
        """An upright film is `height` wide, so that it has as many pixels as any other."""
        if height not in HEIGHTS:
            raise Refused(f"A film is from {HEIGHTS[0]} to {HEIGHTS[-1]} pixels high.")
        short, long = height - height % 2, round(height // 2 * 16 / 9) * 2
        self._upright, self.size = upright, (short, long) if upright else (long, short)
        self.picture_size = (short, short) if upright else (long - round(panel.WIDTH * short / 1080), short)
        self._top = round((long - short) * 0.47) if upright else 0
        self._lettered = lettered
        self._aspect = self.picture_size[0] / short
        self.whole = Region.around([(0, 0), table], 1.5, self._aspect)
        across = min(table[0], table[1] * self._aspect) / 2
        middle, reach = np.divide(table, 2), (across, across / self._aspect)
        self.inside = Region.around([middle - reach, middle + reach], 0)  # with nothing but the table in it
        self._canvas, self._overlaid = plain(*self.size, bgr(INK)), plain(*self.picture_size, bgr(INK))
        self._caption: tuple[Caption, int] | None = None
        self._painted: tuple[Scene, Region] | None = None
        self._colours = self._clear = self._canvas

    def close_on(self, points: ArrayLike) -> Region:
        """A view of these points that stays within the whole one."""
        whole, wanted = self.whole, Region.around(points, 4, self._aspect)
        if wanted.width > 0.8 * whole.width:
            return whole
        width = max(wanted.width, CLOSEST * whole.width * min(1, self._aspect / 1.37))
        depth = width / self._aspect
        left = min(max((wanted.left + wanted.right - width) / 2, whole.left), whole.right - width)
        near = min(max((wanted.near + wanted.far - depth) / 2, whole.near), whole.far - depth)
        return Region(left, near, left + width, near + depth)

    def shapes(self, scene: Scene, region: Region) -> list[Shape]:
        shapes = draw(scene, 1080 / region.depth / LEGIBLE, astuple(region))
        return [shape for shape in shapes if self._lettered or shape.kind != "label"]

    def cropped(self, photo: Overhead | None, region: Region) -> Pixels:
        """A region of a picture already taken, or an empty backdrop for the drawn map."""
        if photo is None:
            return plain(*self.picture_size, bgr(INK))
        step = photo.scale * region.width / self.picture_size[0]
        if step > 1.5:
            photo = replace(photo, pixels=np.asarray(cv2.GaussianBlur(photo.pixels, (0, 0), step / 2.5)))
        return _laid_on(plain(*self.picture_size, bgr(INK)), region, photo, cv2.INTER_CUBIC)

    def mounted(self, photo: Pixels) -> Pixels:
        """All of a photo in the table's place, over a dim copy of itself."""
        return _centred(panel.dimmed(filling(photo, self.picture_size)), photo)

    def framed(self, view: Pixels) -> Pixels:
        """A camera's view in the table's place. One from an upright phone is not cropped to a wide film's shape."""
        return filling(view, self.picture_size) if view.shape[1] > view.shape[0] else self.mounted(view)

    def gliding(self, wide: Pixels, close: Pixels, near: Region, share: float) -> Pixels:
        """A picture part of the way from one of the whole table to one of the region `near`."""
        eased = share * share * (3 - 2 * share)
        region = Region(
            *(a + (b - a) * eased for a, b in zip(astuple(self.whole), astuple(near), strict=True))
        )
        leaving = _laid_on(wide.copy(), region, Overhead(wide, self.whole))
        return mixed(leaving, _laid_on(leaving.copy(), region, Overhead(close, near)), eased)

    def overlaid(self, picture: Pixels, region: Region, scene: Scene) -> Pixels:
        """The array is reused for the next picture. A scene counts as changed unless it is the same object."""
        if not self._painted or self._painted[0] is not scene or self._painted[1] != region:
            layer = np.zeros((*picture.shape[:2], 4), np.uint8)
            paint(layer, region, self.shapes(scene, region))
            self._colours = np.asarray(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), np.uint8)
            self._clear = np.asarray(cv2.cvtColor(~layer[..., 3], cv2.COLOR_GRAY2BGR), np.uint8)
            self._painted = scene, region
        cv2.multiply(picture, self._clear, self._overlaid, 1 / 255)
        cv2.add(self._overlaid, self._colours, self._overlaid)
        return self._overlaid

    def frame(
        self, picture: Pixels, caption: Caption, ribbon: str = "", small: Pixels | None = None
    ) -> Pixels:
        """The array is reused for the next frame. `small` is another view, for which only a wide film has room."""
        (width, height), top, canvas = self.picture_size, self._top, self._canvas
        table = canvas[top : top + height, :width]
        table[:] = picture
        if ribbon:
            panel.draw_ribbon(table, ribbon)
        inset = 0 if small is None or self._upright else round(height * INSET)
        if (caption, inset) != self._caption:
            self._caption = caption, inset
            if self._upright:
                panel.draw_around(canvas[:top], canvas[top + height :], caption)
            else:
                panel.draw_beside(canvas[: height - inset, width:], caption)
        if small is not None and inset:
            canvas[-inset:, width:] = filling(small, (canvas.shape[1] - width, inset))
        return canvas


def mixed(old: Pixels, new: Pixels, share: float) -> Pixels:
    return np.asarray(cv2.addWeighted(old, 1 - share, new, share, 0), np.uint8)


def filling(picture: Pixels, size: tuple[int, int]) -> Pixels:
    """The middle of a picture, scaled to leave no bars."""
    height, width = picture.shape[:2]
    scale = max(size[0] / width, size[1] / height)
    x, y = int((width - size[0] / scale) / 2), int((height - size[1] / scale) / 2)
    return _scaled(picture[y : height - y, x : width - x], size)


def _centred(backdrop: Pixels, picture: Pixels) -> Pixels:
    (height, width), (tall, wide) = backdrop.shape[:2], picture.shape[:2]
    scale = min(width / wide, height / tall)
    wide, tall = max(1, round(wide * scale)), max(1, round(tall * scale))
    x, y = (width - wide) // 2, (height - tall) // 2
    backdrop[y : y + tall, x : x + wide] = _scaled(picture, (wide, tall))
    return backdrop


def _scaled(picture: Pixels, size: tuple[int, int]) -> Pixels:
    how = cv2.INTER_AREA if size[0] < picture.shape[1] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(picture, size, interpolation=how), np.uint8)


def _laid_on(pixels: Pixels, region: Region, photo: Overhead, how: int = cv2.INTER_LINEAR) -> Pixels:
    """Covers as much of a picture of the region as the photo reaches."""
    step = photo.scale * region.width / pixels.shape[1]
    x, y = photo.pixel_from_table((region.left, region.far)) + step / 2
    warp = np.array([[step, 0, x], [0, step, y]])
    cv2.warpAffine(
        photo.pixels, warp, pixels.shape[1::-1], pixels, cv2.WARP_INVERSE_MAP | how, cv2.BORDER_TRANSPARENT
    )
    return pixels
