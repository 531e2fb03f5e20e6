"""Fits a camera to the table's corners as someone tapped them, where there are no anchors.

Four corners can't show how a lens bends the picture, so the error allows for any likely lens. Points tapped along
the edges do show it, and narrow the error.
"""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Camera, Floats, Lens, Prior, matrix
from calibration.causes import KEPT, Doubts, covariance_of
from calibration.errors import PictureError
from calibration.first_guess import USUAL_FOCAL
from calibration.ground import Complexes, complexes
from calibration.problem import EXIF_FOCAL
from calibration.solution import Solution, solve

Pixel = tuple[float, float]

# Standard deviations.
TAP = 0.0024  # of the picture's diagonal
TYPED, SKEW = 0.2, 0.002  # inches of each typed side; radians by which a cloth's corners are not square
SAG = 0.2  # inches by which the middle of the table is lower than its corners
ANY_FOCAL, CENTRE = 0.4, 0.01  # of the log focal length; of the picture's middle, in half diagonals
# The share by which a lens moves the picture's corner outward: its mean, and the doubt of each of two terms.
ANY_BEND, PHONE_BEND, SAVED_BEND = (-0.05, 0.07, 0.025), (0.0, 0.014, 0.01), (0.0, 0.003, 0.002)
WIDEST_PHONE = (
    0.45  # focal length over the diagonal. Phones straighten their pictures, and action cameras don't.
)

MISFIT = 30.0  # a cost beyond which the taps are not of a table of that shape
_NUDGE = 1e-6
_POSE, _FOCAL, _CENTRE, _BEND, _SHAPE, _SAG, _ALONG = (
    slice(*ends) for ends in ((0, 6), (6, 7), (7, 9), (9, 11), (11, 14), (14, 15), (15, None))
)
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


@dataclass(frozen=True)
class Taps:
    """In pixels. The corners are the near left, near right, far right and far left."""

    size: tuple[int, int]  # of the picture
    corners: tuple[Pixel, Pixel, Pixel, Pixel]
    edges: tuple[Pixel, ...] = ()  # anywhere along the table's edges
    slop: float = 0.0  # how far a tap may have missed, 19 times in 20, if that is known to be far


def in_order(
    size: tuple[int, int], points: Sequence[Pixel], table: tuple[float, float], prior: Prior, phone: bool
) -> Taps:
    """Four corners tapped in any order, turned whichever way better fits the table's shape."""
    middle = np.mean(points, axis=0)
    ring = sorted(points, key=lambda point: -math.atan2(point[1] - middle[1], point[0] - middle[0]))
    if not cv2.isContourConvex(np.array(ring, np.float32)) or _area(ring) < 0.02 * size[0] * size[1]:
        raise PictureError("Those four points don't enclose a table. Put one on each of its corners.")
    turns = [Taps(size, (ring[n], ring[n - 3], ring[n - 2], ring[n - 1])) for n in range(4)]
    # Of two opposite edges, the lower in the picture is the near one.
    ways = [max(turns[n::2], key=lambda taps: taps.corners[0][1] + taps.corners[1][1]) for n in (0, 1)]
    return min(ways, key=lambda taps: _Problem(taps, table, prior, phone).solve().cost)


def _area(ring: Sequence[Pixel]) -> float:
    return float(cv2.contourArea(np.array(ring, np.float32)))


class CornerFit:
    """`phone` says that the picture is from a phone's own camera."""

    def __init__(self, taps: Taps, table: tuple[float, float], prior: Prior, phone: bool = False) -> None:
        problem = self._problem = _Problem(taps, table, prior, phone)
        fit = problem.solve()
        if not fit.cost < MISFIT + 2 * len(taps.edges) or fit.values[5] <= 0:
            raise PictureError(
                "Those points don't make a table of that shape. Check its length and depth, that the length is "
                "along the right edge, and that each point is on a corner or an edge."
            )
        self.camera, self._values = problem.camera(fit.values), fit.values
        self.fit_id = zlib.crc32(fit.values.round(5).tobytes()) % 10**6
        # Taps that agree badly were sloppier than was allowed for.
        sloppy = max(1.0, fit.cost / (3 + len(taps.edges)))
        variances, axes = np.linalg.eigh(fit.covariance * sloppy)
        self._root = axes * np.sqrt(np.maximum(variances, 0))
        xs, ys = np.linspace((0, 0), table, 7).T
        points = (xs + 1j * ys[:, None]).ravel()
        shifts = self._shifts(points)
        self._shift, self._pivot = shifts.mean(axis=0), points.mean()
        arms = points - self._pivot
        self._turn = (arms.conj() @ shifts).imag / (np.abs(arms) ** 2).sum()
        bends = self._bends(points, shifts)
        self._patterns = np.linalg.eigh((bends.conj().T @ bends).real)[1][:, ::-1][:, :KEPT]

    def doubts(self, points: Complexes) -> Doubts:
        """For points on the table top."""
        shifts = self._shifts(points)
        bends = self._bends(points, shifts)
        shared = bends @ self._patterns
        rest = covariance_of(bends - shared @ self._patterns.T)
        return Doubts(covariance_of(shifts), np.zeros(len(points)), shared, rest)

    def _shifts(self, points: Complexes) -> Complexes:
        """How far a standard deviation of each independent doubt moves each point."""
        flat = np.column_stack([points.real, points.imag])
        pixels, hollow = self.camera.image_from_table(flat), self._problem.hollow(flat)

        def cast(values: Floats) -> Complexes:
            return complexes(self._problem.camera(values).table_from_image(pixels, hollow * values[_SAG]))

        step = 1e-3
        return (
            np.column_stack([cast(self._values + step * way) - cast(self._values) for way in self._root.T])
            / step
        )

    def _bends(self, points: Complexes, shifts: Complexes) -> Complexes:
        return np.asarray(shifts - self._shift - 1j * (points - self._pivot)[:, None] * self._turn)


class _Problem:
    """The unknowns are the camera, the table's true shape, and how far along its edge each further point lies."""

    def __init__(self, taps: Taps, table: tuple[float, float], prior: Prior, phone: bool) -> None:
        self._taps, self._table = taps, np.array(table, float)
        self._half = math.hypot(*taps.size) / 2
        middle = (taps.size[0] - 1) / 2, (taps.size[1] - 1) / 2
        self._lens = Lens(taps.size, prior.focal or USUAL_FOCAL * 2 * self._half, middle)
        straightened = prior.focal / (2 * self._half) > WIDEST_PHONE if prior.focal else phone
        focal, bend = EXIF_FOCAL if prior.focal else ANY_FOCAL, PHONE_BEND if straightened else ANY_BEND
        if prior.lens:
            self._lens, focal, bend = prior.lens.scaled_to(taps.size), EXIF_FOCAL, SAVED_BEND
        self._usual = np.array([0, 0, 0, bend[0], 0, 0, 0, 0, 0])
        self._pixels = np.array([*taps.corners, *taps.edges], float)
        doubts = [focal, CENTRE, CENTRE, *bend[1:], TYPED, TYPED, SKEW, SAG]
        tap = max(TAP * 2 * self._half, taps.slop / 1.96)
        self._sigmas = np.array([*[tap] * self._pixels.size, *doubts])
        warp = cv2.getPerspectiveTransform(self._pixels[:4].astype(np.float32), _SQUARE.astype(np.float32))
        shares = cv2.perspectiveTransform(self._pixels[None], warp)[0, 4:]
        gaps = (
            np.abs([shares[:, 1], 1 - shares[:, 0], 1 - shares[:, 1], shares[:, 0]]).T
            * self._table[[1, 0, 1, 0]]
        )
        sides = gaps.argmin(axis=1)
        self._starts, self._ways = _SQUARE[sides], _SQUARE[(sides + 1) % 4] - _SQUARE[sides]
        self._along = ((shares - self._starts) * self._ways).sum(axis=1)

    def hollow(self, points: Floats) -> Floats:
        """The height of points when the middle of the table has sunk by an inch."""
        return np.asarray((((2 * points / self._table - 1) ** 2).sum(axis=-1) - 2) / 2)

    def camera(self, values: Floats) -> Camera:
        lens = self._lens
        focal = lens.focal * math.exp(np.clip(values[_FOCAL][0], -3, 3))
        x, y = (lens.centre + values[_CENTRE] * self._half).tolist()
        reach = (self._half / focal) ** 2
        k1, k2, k3 = np.add(lens.distortion, [*values[_BEND] / (reach, reach**2), 0]).tolist()
        a, b, c, east, north, up = values[_POSE].tolist()
        return Camera(lens.size, (east, north, up), (a, b, c), focal, (x, y), (k1, k2, k3))

    def solve(self) -> Solution:
        def jacobian(values: Floats) -> Floats:
            nudged = np.array([self._residuals(each) for each in values + _NUDGE * np.eye(len(values))])
            return np.asarray((nudged - self._residuals(values)).T / _NUDGE)

        start = np.concatenate([self._pose(), self._usual, self._along])
        return solve(self._residuals, jacobian, start, self._sigmas, np.zeros(len(self._sigmas), bool))

    def _residuals(self, values: Floats) -> Floats:
        shares = np.vstack([_SQUARE, self._starts + self._ways * values[_ALONG][:, None]])
        longer, deeper, skew = values[_SHAPE]
        points = shares * (self._table + np.array([longer, deeper]))
        points[:, 0] += skew * points[:, 1]
        seen = self.camera(values).image_from_table(points, self.hollow(points) * values[_SAG])
        return np.concatenate([(seen - self._pixels).ravel(), values[_POSE.stop : _SAG.stop] - self._usual])

    def _pose(self) -> Floats:
        lens = self._lens
        inner = np.array([[lens.focal, 0, lens.centre[0]], [0, lens.focal, lens.centre[1]], [0, 0, 1]])
        flat = np.column_stack([_SQUARE * self._table, np.zeros(4)])
        _, rotation, shift = cv2.solvePnP(
            flat, self._pixels[:4], inner, np.zeros(4), flags=cv2.SOLVEPNP_SQPNP
        )
        return np.concatenate([rotation.ravel(), -matrix(rotation).T @ shift.ravel()])
