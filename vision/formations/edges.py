"""What the picture shows about one stand's place: the straight edges of its base, or bare ground."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Camera, Floats
from calibration.ground import pairs
from vision.frame import Pixels

STEP = 0.02  # inches between samples
SEARCH = 0.36  # inches to each side of where an edge is expected
MARGIN = 0.56  # inches of ground around the base
SIDES = (1j, 1, -1j, -1)  # front, right, rear and left, as outward directions in the stand's frame

_CORNER = 0.08  # inches left off each end of an edge, as corners are often rounded
_KNOTS = 7  # each way, at which the lens is projected. It is interpolated between them.
_PARTS = 16  # into which an edge is cut
_HIDDEN = 0.35  # the share of an edge that figures may overhang
_SLANTS = np.radians(np.arange(-6, 6.1, 1.0))
_FAINTEST, _ABOVE_GROUND = 0.012, 3.0  # the least step in colour; and against the ground's own streaks
_EVEN = 0.55  # an edge is much the same step all along, and a row of heads is not
_RIVAL = 0.5  # a second line this strong beside the best could be the real edge
# Logarithms of blue, green and red, to two hues and a brightness. A shadow changes only that, so it counts less.
_COLOURS = np.array([[0, -0.7, 0.7], [0.6, -0.3, -0.3], [0.13, 0.13, 0.13]], np.float32)


@dataclass(frozen=True)
class Edge:
    """A line near one side of a base."""

    out: float  # inches outward from where it was expected, at its middle
    turn: float  # anticlockwise radians
    rival: float  # inches to another line that might be the edge instead, or 0


class Patch:
    """The ground under and around a stand, seen from above. Rows run to its front, and columns to its right."""

    def __init__(self, picture: Pixels, camera: Camera, pose: Floats, size: tuple[float, float], lift: float):
        """`lift` is how far the unit stands above the fitted ground."""
        self.size, self.centre, self.heading = size, complex(*pose[:2]), complex(np.exp(1j * pose[2]))
        right, ahead = (
            np.arange(-(half := round((side / 2 + MARGIN) / STEP)), half + 1) * STEP for side in size
        )
        self.own = right + 1j * ahead[:, None]
        knots = [np.linspace(axis[0], axis[-1], _KNOTS) for axis in (right, ahead)]
        around = (knots[0] + 1j * knots[1][:, None]) * self.heading
        level, east, north = camera.ground.heights(pairs(self.centre + np.array([0, 0.25, 0.25j])))
        slope = complex(east - level, north - level) / 0.25
        heights = level + lift + (around * slope.conjugate()).real * (abs(slope) < 1)
        coarse = camera.image_from_table(pairs(self.centre + around), heights)
        between = (np.linspace(0, _KNOTS - 1, len(axis))[:, None] for axis in (right, ahead))
        across, along = (np.maximum(1 - abs(each - np.arange(_KNOTS)), 0) for each in between)
        pixels = np.dstack([along @ coarse[..., axis] @ across.T for axis in (0, 1)]).astype(np.float32)
        corners = pixels[[0, 0, -1, -1], [0, -1, 0, -1]]
        self.in_view = bool(((corners >= 0) & (corners < camera.size)).all())
        spans = np.linalg.norm([corners[1] - corners[0], corners[2] - corners[0]], axis=1)
        self.pixel = float((np.ptp([right[[0, -1]], ahead[[0, -1]]], axis=1) / np.maximum(spans, 1e-6)).max())
        self.lean = (self.centre - complex(*camera.position[:2])) / (camera.position[2] - level)
        seen = cv2.remap(picture, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR).astype(np.float32)
        self.colours: NDArray[np.float32] = np.log(seen + 12) @ _COLOURS.T

    def extent(self, side: complex) -> tuple[float, float]:
        """How far a side is from the centre, and its length."""
        width, depth = self.size
        return (depth / 2, width) if side.imag else (width / 2, depth)

    def edge(self, side: complex, expected: float) -> Edge | None:
        """Figures overhang a base and hide parts of its edge, but only the edge runs straight for most of a side."""
        reach, length = self.extent(side)
        strip = np.ascontiguousarray(np.rot90(self.colours, -SIDES.index(side)))  # the side is now the front
        rows, columns = strip.shape[0] // 2, strip.shape[1] // 2
        half = round((length / 2 - _CORNER) / STEP)
        if half < 4:
            return None
        parts = min(_PARTS, half)
        cut = cv2.resize(
            strip[:, columns - half : columns + half + 1], (parts, len(strip)), interpolation=cv2.INTER_AREA
        )
        smooth = cv2.GaussianBlur(cut, (1, 0), 0, sigmaY=max(0.6 * self.pixel / STEP, 1))
        steps = np.gradient(smooth, axis=0) * max(self.pixel / STEP, 1)
        along = ((np.arange(parts) + 0.5) / parts - 0.5) * (2 * half + 1) * STEP
        outs = np.arange(-min(SEARCH, reach), MARGIN - 0.06, STEP)
        at = rows + (reach + outs[:, None] + np.tan(_SLANTS)[:, None, None] * along) / STEP
        low = np.clip(at.astype(int), 0, len(steps) - 2)
        share, part = (at - low)[..., None], np.arange(parts)
        lines = steps[low, part] * (1 - share) + steps[low + 1, part] * share  # slant, out, part, colour
        usual = np.sort(lines, axis=2)[:, :, parts // 2, None]
        ranked = np.sort((lines * usual).sum(axis=3) / (np.linalg.norm(usual, axis=3) + 1e-9), axis=2)
        strengths = ranked[..., int(_HIDDEN * parts)]
        least = max(_FAINTEST, _ABOVE_GROUND * float(np.median(strengths.max(axis=0)[outs > 0.1])))
        strengths = np.where(strengths > _EVEN * ranked[..., int(0.75 * parts)], strengths, 0)
        best = strengths.max(axis=0)
        peaks = [
            n for n in range(1, len(outs) - 1) if best[n - 1] < best[n] >= best[n + 1] and outs[n] <= SEARCH
        ]
        if not (peaks := [n for n in peaks if best[n] > max(least, _RIVAL * best[peaks].max())]):
            return None
        peak = min(peaks, key=lambda n: abs(outs[n] - expected))
        # The weakest part picks the line out, and the middling parts place it.
        near = np.s_[max(peak - 2, 0) : peak + 3]
        placed = np.maximum(ranked[:, near, parts // 4 : -(parts // 8) or None].mean(axis=2), 0)
        weights = np.maximum(placed - 0.75 * placed.max(), 0)
        rivals = [abs(outs[n] - outs[peak]) for n in peaks if n != peak]
        return Edge(
            float(np.average(outs[near], weights=weights.sum(axis=0))),
            float(np.average(_SLANTS, weights=weights.sum(axis=1))),
            float(min(rivals, default=0.0)),
        )

    def ground(self) -> NDArray[np.float32]:
        """The usual colour around the base."""
        return np.asarray(np.median(self.colours[self._beyond() > 0.2][::7], axis=0))

    def stands_out(self, ground: NDArray[np.float32]) -> float:
        """How unlike the ground the more colourful part of the base is."""
        inside = self.colours[self._beyond() < -0.15 * min(self.size)][::3]
        return float(np.quantile(np.linalg.norm(inside - ground, axis=1), 0.85)) if len(inside) else math.inf

    def _beyond(self) -> Floats:
        width, depth = self.size
        return np.asarray(np.maximum(abs(self.own.real) - width / 2, abs(self.own.imag) - depth / 2))
