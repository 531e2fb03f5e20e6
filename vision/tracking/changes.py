"""Which parts of a picture are moving, and which have changed since they were last read.

It works on a small copy, divided by its own local brightness so that dimming and flicker change nothing.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Floats
from vision.frame import Pixels

Tiles = NDArray[np.bool_]

TILE = 8  # samples along a tile
SAMPLES_A_TAG = 4.5  # along the smallest tag
DIFFERENT = 24  # per cent of the local brightness
SETTLE = 0.12  # seconds without motion before a change is read
RESTLESS = 1.5  # seconds after which it is read anyway
MOST_AT_ONCE = 0.12  # of the table, so that no one frame takes long
_TAG_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * SAMPLES_A_TAG / TILE / 2


class Changes:
    def __init__(self, grey: Pixels, tag_pixels: float, table: Floats, now: float) -> None:
        """`table` is the outline, in pixels, of the part of the picture that matters."""
        size = np.array(grey.shape[::-1])
        self._low = np.clip(table.min(axis=0), 0, size - 1).astype(int)
        self._high = np.clip(table.max(axis=0), self._low + 1, size).astype(int)
        extent = self._high - self._low
        tiles = np.ceil(extent / (TILE * max(tag_pixels / SAMPLES_A_TAG, 2))).astype(int)
        self._shape, self._tile = (int(tiles[0]), int(tiles[1])), extent / tiles
        covered = np.zeros(tiles[::-1], np.uint8)
        cv2.fillPoly(covered, [np.clip((table - self._low) / self._tile, -1e4, 1e4).astype(np.int32)], (1,))
        self._table = cv2.dilate(covered, np.ones((3, 3), np.uint8)) > 0
        self._latest = self._small(grey)
        self._read = self._latest.copy()
        self._moved_at = np.full(covered.shape, now - RESTLESS)
        self._read_at = np.full(covered.shape, now)
        self._clean_at = np.full(covered.shape, now)
        self._owed = np.zeros(covered.shape, bool)
        self._changed = np.zeros(covered.shape, bool)
        self._swept = 0
        self.motion = 0.0  # the share of the table that moved in the last frame

    def update(self, grey: Pixels, now: float) -> None:
        before, self._latest = self._latest, self._small(grey)
        moving = self._differing(before)
        self._moved_at[moving] = now
        self.motion = float(moving.sum() / max(self._table.sum(), 1))

    def take_settled(self, now: float) -> Tiles:
        """The tiles that have changed and stopped changing. They now count as read."""
        changed = self._changed = self._differing(self._read) | self._owed
        self._clean_at[~changed] = now
        busy = _grown(self._moved_at > now - SETTLE)
        due = changed & (~busy | (self._clean_at < now - RESTLESS))
        # Longest waiting first, so that a busy corner can't starve the rest.
        waiting = np.flatnonzero(due)
        waiting = waiting[np.argsort(self._clean_at.flat[waiting], kind="stable")]
        due.flat[waiting[int(MOST_AT_ONCE * self._table.sum()) + 1 :]] = False
        if due.any():
            np.copyto(self._read, self._latest, where=due.repeat(TILE, axis=0).repeat(TILE, axis=1))
            self._read_at[due] = self._clean_at[due] = now
            self._owed &= ~due
        return np.asarray(due)

    def has_changed(self, pixels: Floats) -> NDArray[np.bool_]:
        """Whether a tag at each pixel would lie on a tile that the last `take_settled` found changed."""
        corners = (pixels - self._low)[:, None] / self._tile + _TAG_CORNERS
        columns, rows = np.clip(corners, 0, np.subtract(self._shape, 1)).astype(int).T
        return np.asarray(self._changed[rows, columns].any(axis=0))

    def sweep(self, rows: int | None = None) -> None:
        """Has the next few rows of tiles, or all of them, read again even if they look the same."""
        chosen = (self._swept + np.arange(rows or len(self._table))) % len(self._table)
        self._owed[chosen] = self._table[chosen]
        self._swept = int(chosen[-1]) + 1

    def near(self, pixels: Floats, reach: float) -> Tiles:
        """The tiles within some pixels of any of these."""
        tiles = np.zeros_like(self._table)
        for pixel in pixels:
            low, high = (np.maximum((pixel + way * reach - self._low) // self._tile, 0) for way in (-1, 1))
            tiles[int(low[1]) : int(high[1]) + 1, int(low[0]) : int(high[0]) + 1] = True
        return tiles & self._table

    def moved_at(self, tiles: Tiles | None = None) -> float:
        return float(self._moved_at[self._table if tiles is None else tiles].max(initial=-np.inf))

    def read_at(self, tiles: Tiles) -> float:
        return float(self._read_at[tiles].max(initial=-np.inf))

    def boxes(self, tiles: Tiles) -> Iterator[tuple[Floats, Floats]]:
        """The least and most pixel of each group of tiles, with a tile to spare."""
        groups = cv2.connectedComponentsWithStats(_grown(tiles).astype(np.uint8))[2]
        for x, y, width, height, _ in groups[1:]:
            yield self._low + self._tile * (x, y), self._low + self._tile * (x + width, y + height)

    def _small(self, grey: Pixels) -> Pixels:
        part = grey[self._low[1] : self._high[1], self._low[0] : self._high[0]]
        # Linear, not area: it reads few of the pixels, and keeps a tag's contrast instead of averaging it out.
        small = cv2.resize(
            part, (self._shape[0] * TILE, self._shape[1] * TILE), interpolation=cv2.INTER_LINEAR
        )
        small = cv2.convertScaleAbs(small, alpha=0.9, beta=20)  # so that noise in the dark stays small
        return np.asarray(cv2.divide(small, cv2.blur(small, (TILE + 1,) * 2), scale=100), np.uint8)

    def _differing(self, other: Pixels) -> Tiles:
        different = cv2.threshold(cv2.absdiff(self._latest, other), DIFFERENT, 255, cv2.THRESH_BINARY)[1]
        if not cv2.hasNonZero(different):
            return np.zeros_like(self._table)
        shares = cv2.resize(different, self._shape, interpolation=cv2.INTER_AREA)
        return np.asarray((shares > 1.5 * 255 / TILE**2) & self._table)


def _grown(tiles: Tiles) -> Tiles:
    return np.asarray(cv2.dilate(tiles.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0)
