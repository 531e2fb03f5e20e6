"""The ground as one height field: the table's own sag, and the hills on it.

Points in the plane are complex numbers here, and so is a slope: it points uphill, and its length is the gradient.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Complexes = NDArray[np.complex128]

SAG_EVERY, MOST_WAVES = 24.0, 6  # inches of table for each half wave of its sag
ON_OUTLINE = 0.01  # inches: a hill's own outline is on its top
USUAL_SAG = 0.004  # the standard deviation of a table's sag, as a share of its shorter side


def complexes(points: ArrayLike) -> Complexes:
    flat = np.asarray(points, dtype=float)
    return np.asarray(flat[..., 0] + 1j * flat[..., 1])


def pairs(points: ArrayLike) -> Floats:
    flat = np.asarray(points)
    return np.stack([flat.real, flat.imag], axis=-1)


@dataclass(frozen=True)
class Hill:
    outline: tuple[tuple[float, float], ...]
    height: float

    @cached_property
    def _corners(self) -> NDArray[np.float32]:
        return np.array(self.outline, np.float32)

    def insets(self, points: Complexes) -> Floats:
        """How far inside the outline each point is. Those outside are negative."""
        found = [cv2.pointPolygonTest(self._corners, (p.real, p.imag), True) for p in points.ravel().tolist()]
        return np.reshape(np.array(found, float), points.shape)


def traced_heights(hills: tuple[Hill, ...], points: Complexes, margin: float = 0.0) -> Floats:
    """The height at each point, were every hill flat on top and larger by a margin."""
    heights = np.zeros(points.shape)
    for hill in hills:
        heights = np.maximum(heights, hill.height * (hill.insets(points) >= -margin))
    return heights


@dataclass(frozen=True)
class Sag:
    """How a table's surface departs from a plane, as waves along its two sides."""

    size: tuple[float, float]
    weights: tuple[float, ...] = ()  # in standard deviations

    def basis(self, points: Complexes) -> tuple[Floats, Complexes]:
        """The height and the slope (..., waves) that each weight gives."""
        (across, across_slope), (along, along_slope) = (
            _waves(values, side) for values, side in zip((points.real, points.imag), self.size, strict=True)
        )
        rows, columns, sizes = self._terms
        east, north = (
            across_slope[..., rows] * along[..., columns],
            across[..., rows] * along_slope[..., columns],
        )
        return across[..., rows] * along[..., columns] * sizes, np.asarray((east + 1j * north) * sizes)

    def heights(self, points: Complexes) -> Floats:
        across, along = _waves(points.real, self.size[0])[0], _waves(points.imag, self.size[1])[0]
        return np.asarray(((across @ self._table) * along).sum(axis=-1))

    @cached_property
    def _terms(self) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
        """Each pair of waves but the three that only lift or tip the table. Short waves are shallow."""
        rows, columns = np.indices([_wave_count(side) + 2 for side in self.size]).reshape(2, -1)
        rows, columns = rows[rows + columns > 1], columns[rows + columns > 1]
        sizes = USUAL_SAG * min(self.size) / (np.maximum(rows - 1, 1) * np.maximum(columns - 1, 1)) ** 2
        return rows, columns, sizes * np.where((rows == 1) | (columns == 1), 0.3, 1)

    @cached_property
    def _table(self) -> Floats:
        rows, columns, sizes = self._terms
        table = np.zeros((rows.max() + 1, columns.max() + 1))
        table[rows, columns] = sizes * self.weights
        return table


def _wave_count(side: float) -> int:
    return min(max(2, round(side / SAG_EVERY)), MOST_WAVES)


def _waves(values: Floats, side: float) -> tuple[Floats, Floats]:
    """A constant, a ramp and half waves along one side, with their slopes."""
    share, rates = np.clip(values / side, -0.1, 1.1), np.arange(-1, _wave_count(side) + 1) * math.pi
    angles = share[..., None] * rates
    heights, slopes = np.sin(angles), np.cos(angles) * rates / side
    heights[..., 0], heights[..., 1], slopes[..., 0], slopes[..., 1] = 1, 2 * share - 1, 0, 2 / side
    return heights, slopes


@dataclass(frozen=True)
class Mound:
    """The rounded shape of some traced hills, as bells on a grid."""

    hills: tuple[Hill, ...]
    corner: tuple[float, float]
    spacing: float
    counts: tuple[int, int]  # along x and y
    weights: tuple[float, ...] = ()

    @cached_property
    def nodes(self) -> Complexes:
        xs, ys = np.indices(self.counts).reshape(2, -1)
        return np.asarray(complex(*self.corner) + self.spacing * (xs + 1j * ys))

    def basis(self, points: Complexes) -> tuple[Floats, Complexes]:
        """The height and the slope (..., bells) that each weight gives."""
        away = (points[..., None] - self.nodes) / self.spacing
        bells = np.exp(-(away.real**2 + away.imag**2) / 2)
        return bells, -bells * away / self.spacing

    def heights(self, points: Complexes) -> Floats:
        across, along = (
            np.exp(-(((values[..., None] - start) / self.spacing - np.arange(count)) ** 2) / 2)
            for values, start, count in zip((points.real, points.imag), self.corner, self.counts, strict=True)
        )
        return np.asarray(((across @ np.reshape(self.weights, self.counts)) * along).sum(axis=-1))


@dataclass(frozen=True)
class Ground:
    sag: Sag | None = None
    terraces: tuple[Hill, ...] = ()  # hills that are flat on top, at the heights measured
    mounds: tuple[Mound, ...] = ()

    def showing(self, hills: Iterable[Hill]) -> "Ground":
        """With just these hills: in the shapes that were fitted to them, or else flat on top as traced."""
        wanted = set(hills)
        mounds = tuple(mound for mound in self.mounds if wanted.issuperset(mound.hills))
        measured = {hill.outline: hill for hill in self.terraces}
        flat = wanted.difference(*(mound.hills for mound in mounds))
        terraces = sorted((measured.get(hill.outline, hill) for hill in flat), key=lambda hill: hill.height)
        return Ground(self.sag, tuple(terraces), mounds)

    def heights(self, points: ArrayLike) -> Floats:
        """Above the table's own surface, at points (..., 2)."""
        at = complexes(points)
        return traced_heights(self.terraces, at, ON_OUTLINE) + self.mound_heights(at)

    def mound_heights(self, points: Complexes) -> Floats:
        return sum((mound.heights(points) for mound in self.mounds), np.zeros(points.shape))


FLAT = Ground()
