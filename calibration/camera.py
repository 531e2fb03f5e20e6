"""The camera model: a pinhole with radial distortion, somewhere above the table.

Pixels follow OpenCV, with (0, 0) at the centre of the top left pixel. Table coordinates are inches, z up.
A height is above the table's own surface, however that sags.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.errors import PictureError
from calibration.ground import FLAT, Ground, complexes

Floats = NDArray[np.float64]
Distortion = tuple[float, float, float]  # OpenCV's k1, k2 and k3

NEAREST = 0.01  # inches: anything behind the lens is treated as this far before it, so lands far outside


@dataclass(frozen=True)
class Lens:
    """A camera's intrinsics, measured on pictures of one size."""

    size: tuple[int, int]  # width, height
    focal: float  # pixels
    centre: tuple[float, float]
    distortion: Distortion = (0.0, 0.0, 0.0)

    def scaled_to(self, size: tuple[int, int]) -> "Lens":
        """The same lens at another resolution. Another shape of picture is another crop of the sensor."""
        scale = size[0] / self.size[0]
        if abs(self.size[1] * scale - size[1]) > 0.01 * size[1]:
            raise PictureError(
                f"The lens was calibrated on {self.size[0]}×{self.size[1]} pictures, which are not the shape "
                f"of this {size[0]}×{size[1]} one. Calibrate it again in this mode, or use no lens file."
            )
        x, y = ((value + 0.5) * scale - 0.5 for value in self.centre)
        return replace(self, size=size, focal=self.focal * scale, centre=(x, y))


@dataclass(frozen=True)
class Prior:
    """What is known of a camera before it sees the table."""

    height: float | None = None  # lens above the table, by tape
    focal: float | None = None  # pixels
    lens: Lens | None = None


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int]  # width, height
    position: tuple[float, float, float]
    rotation: tuple[float, float, float]  # Rodrigues vector that turns table axes into camera axes
    focal: float  # pixels
    centre: tuple[float, float]
    distortion: Distortion = (0.0, 0.0, 0.0)
    # The picture is flipped left to right. The fields above describe it flipped back, while the methods
    # take and give pixels of the picture as it came.
    mirrored: bool = False
    aspect: float = 1.0  # how much the picture has been stretched from top to bottom
    ground: Ground = FLAT  # as fitted together with this camera

    def image_from_table(self, points: ArrayLike, height: ArrayLike = 0.0) -> Floats:
        """Pixels (..., 2) of table points (..., 2), at one height or a height each."""
        flat = np.asarray(points, dtype=float)
        offsets = np.empty((*flat.shape[:-1], 3))
        offsets[..., :2], offsets[..., 2] = flat, np.asarray(height) + self._sag(flat)
        seen = (offsets - self.position) @ self._axes.T
        ideal = seen[..., :2] / np.maximum(seen[..., 2:], NEAREST)
        squared = np.minimum((ideal**2).sum(axis=-1, keepdims=True), _curve(self.distortion)[0][-1] ** 2)
        return self._flipped(ideal * stretch(squared, self.distortion) * self._focals + self.centre)

    def table_from_image(self, pixels: ArrayLike, height: ArrayLike = 0.0) -> Floats:
        """Where the rays through pixels (..., 2) reach a height. Rays that never do land very far off."""
        bent = (self._flipped(np.array(pixels, dtype=float)) - self.centre) / self._focals
        radius = np.maximum(np.hypot(bent[..., 0], bent[..., 1]), 1e-12)
        radii, bent_radii = _curve(self.distortion)
        within = np.minimum(radius, bent_radii[-1])
        rays = np.ones((*bent.shape[:-1], 3))
        rays[..., :2] = bent * (np.interp(within, bent_radii, radii) / within)[..., None]
        rays = rays @ self._axes
        lean = rays[..., :2] / np.maximum(-rays[..., 2:], 1e-3)
        level = lean * (self.position[2] - np.asarray(height, dtype=float))[..., None] + self.position[:2]
        points: Floats = level
        for _ in range(2 if self.ground.sag else 0):
            points = level - lean * np.asarray(self._sag(points))[..., None]
        return points

    def ground_from_image(self, pixels: ArrayLike, above: float = 0.0) -> Floats:
        """Where the rays through pixels first come within a height of the ground, hills included."""
        hills = [*self.ground.terraces, *(hill for mound in self.ground.mounds for hill in mound.hills)]
        low = self.table_from_image(pixels, above)
        if not hills:
            return low
        top = 1.5 * max(hill.height for hill in hills)
        climb = (self.table_from_image(pixels, above + top) - low) / top
        heights = np.linspace(top, 0, 16).reshape(-1, *[1] * (low.ndim - 1))
        met = self.ground.heights(low + climb * heights[..., None]) >= heights
        under = np.where(met, heights, 0).max(axis=0)
        for step in top / 15 / 2 ** np.arange(1, 9):
            under += step * (self.ground.heights(low + climb * (under + step)[..., None]) >= under + step)
        return np.asarray(low + climb * under[..., None])

    @cached_property
    def _focals(self) -> Floats:
        return np.array([self.focal, self.focal * self.aspect])

    def _sag(self, points: Floats) -> Floats | float:
        return self.ground.sag.heights(complexes(points)) if self.ground.sag else 0.0

    @cached_property
    def _axes(self) -> Floats:
        return matrix(self.rotation)

    def _flipped(self, pixels: Floats) -> Floats:
        if self.mirrored:
            pixels[..., 0] = self.size[0] - 1 - pixels[..., 0]
        return pixels


def matrix(rotation: ArrayLike) -> Floats:
    return np.asarray(cv2.Rodrigues(np.array(rotation, dtype=float))[0], dtype=float)


def stretch(squared: Floats, distortion: Distortion) -> Floats:
    """How much the lens scales a point at this squared radius."""
    k1, k2, k3 = distortion
    return 1 + squared * (k1 + squared * (k2 + squared * k3))


@lru_cache(maxsize=64)
def _curve(distortion: Distortion) -> tuple[Floats, Floats]:
    """Ideal against distorted radius, up to where the polynomial would fold back into the picture."""
    radii = np.linspace(0, 3, 3001)
    bent = radii * stretch(radii**2, distortion)
    folds = np.flatnonzero(np.diff(bent) < 1e-4)
    end = max(folds[0], 2) if len(folds) else len(radii)
    return radii[:end], bent[:end]
