"""The table from above, frame after frame, drawn again only where something has changed.

Besides saving the work, this spares the encoder the camera's noise.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from battle.film.footage_writer import thumbnail
from battle.film.lettering import bgr, plain
from battle.overlay.palette import INK
from vision.frame import Pixels
from vision.overhead import CameraFrame, Region, Share, shares_of
from vision.roster import Hill

TILE = 8  # pixels
NOTICED = 3  # grey levels by which a tile must change


class SteadyOverhead:
    def __init__(self, region: Region, size: tuple[int, int], hills: tuple[Hill, ...]) -> None:
        self._region, self._size, self._hills = region, size, hills
        self._cameras: object = None
        self._shares: list[Share | None] = []
        self._tiles: dict[int, Pixels] = {}  # for each view, the grey of each tile when it was last drawn
        self._maps: dict[int, NDArray[np.float32]] = {}  # and where its thumbnail shows each
        self._times: list[float] = []
        self.pixels = plain(*size, bgr(INK))
        self.revision = 0  # rises when the pixels change

    def show(self, views: Sequence[CameraFrame]) -> None:
        cameras, times = tuple(view.camera for view in views), [view.frame.time for view in views]
        if cameras != self._cameras:
            self._cameras, self._shares = cameras, shares_of(cameras, self._region, self._size, self._hills)
            self.pixels, self._tiles = plain(*self._size, bgr(INK)), {}
            self.revision += 1
        elif times == self._times:
            return
        self._times = times
        for number, (view, share) in enumerate(zip(views, self._shares, strict=True)):
            if share and (part := self._changed(number, view, share)):
                share.draw(view.frame, self.pixels, part)
                self.revision += 1

    def _changed(self, number: int, view: CameraFrame, share: Share) -> tuple[slice, slice] | None:
        small = thumbnail(view.frame)
        if number not in self._tiles:
            shrink = 2**share.halvings * small.shape[1] / view.camera.size[0]
            self._maps[number] = np.dstack([share.xs[::TILE, ::TILE], share.ys[::TILE, ::TILE]]) * shrink
        tiles = np.asarray(cv2.remap(small, self._maps[number], None, cv2.INTER_LINEAR), np.uint8)
        if number not in self._tiles:
            self._tiles[number] = tiles
            return np.s_[:, :]
        changed = (cv2.absdiff(tiles, self._tiles[number]) > NOTICED).astype(np.uint8)
        x, y, width, height = cv2.boundingRect(cv2.dilate(changed, np.ones((7, 7), np.uint8)))
        self._tiles[number][y : y + height, x : x + width] = tiles[y : y + height, x : x + width]
        return np.s_[y * TILE : (y + height) * TILE, x * TILE : (x + width) * TILE] if width else None
