"""The shapes that traced hills may really have: flat on top, stepped, or rounded as under a cloth."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

import numpy as np

from calibration.camera import Floats
from calibration.ground import Complexes, Ground, Hill, Mound, complexes, traced_heights
from vision.stances import Casts, Footing, Weights

HILL_EDGE = 0.6  # inches either side of a hill's outline where a stand may be up or down
SKIRT = 0.7  # of a rounded hill's half width: how far its foot may spread beyond what was traced
NARROWEST = 1.5  # inches of half width, under which a hill is no more than a wall or a house
MOST_BELLS = 200

# Standard deviations.
WOBBLE, WOBBLE_ON_CLOTH, WOBBLE_ON_RIM = 0.005, 0.012, 0.03  # of one stand's slope against the ground's
TRACED = 0.4  # inches, of where a rounded hill lies
TYPED = 0.2  # of its height, as a share: nobody can lay a rule against a mound


def level_ground(centres: Complexes) -> Footing:
    return Footing(np.zeros((len(centres), 3)), np.zeros((len(centres), 3, 0)), 0.0, WOBBLE)


@dataclass(frozen=True)
class Terraces:
    """Each hill is level, at its typed height give or take `doubt`."""

    hills: tuple[Hill, ...]
    doubt: float
    stepped: bool = False  # one outline was traced round several steps, so each stand has a height of its own
    rim: Literal["up", "down", "between"] = "between"  # where a stand on an outline is taken to be

    @property
    def _levels(self) -> Floats:
        return np.unique([hill.height for hill in self.hills])

    def under(self, casts: Casts) -> Callable[[Complexes], Footing]:
        low, high = self.span(casts)
        low = {"up": high}.get(self.rim, low * (not self.stepped))
        high = {"down": low}.get(self.rim, high)
        usual, modes = np.zeros((len(casts), 3)), np.zeros((len(casts), 3, len(self._levels)))
        usual[:, 0], modes[:, 0] = (low + high) / 2, self.doubt * (low[:, None] == self._levels)
        wobble = np.where((low < high) & (not self.stepped), WOBBLE_ON_RIM, WOBBLE)
        footing = Footing(usual, modes, 0.4 * (high - low), wobble)
        return lambda _centres: footing

    def span(self, casts: Casts) -> tuple[Floats, Floats]:
        """The lowest and highest ground that each stand can be on. Where it is depends on how high it is."""
        levels = np.array([0, *self._levels])[:, None]
        centres = casts.level_at(levels)
        low, high = (traced_heights(self.hills, centres, margin) for margin in (-HILL_EDGE, HILL_EDGE))
        possible = (low <= levels) & (levels <= high)
        possible |= ~possible.any(axis=0)
        return np.where(possible, low, np.inf).min(axis=0), np.where(possible, high, 0).max(axis=0)

    def ground(self, weights: Weights) -> Ground:
        tops = dict(zip(self._levels, self._levels + self.doubt * weights.mean[:-1], strict=True))
        return Ground(terraces=tuple(Hill(h.outline, round(float(tops[h.height]), 2)) for h in self.hills))


@dataclass(frozen=True, eq=False)
class Rounded:
    """A mound that starts as the usual shape for its outline."""

    mound: Mound
    modes: Floats  # (bells, weights)

    def under(self, _casts: Casts) -> Callable[[Complexes], Footing]:
        def footing_at(centres: Complexes) -> Footing:
            heights, slopes = self.mound.basis(centres)
            bells = np.stack([heights, slopes.real, slopes.imag], axis=1)
            return Footing(bells @ np.array(self.mound.weights), bells @ self.modes, 0.02, WOBBLE_ON_CLOTH)

        return footing_at

    def ground(self, weights: Weights) -> Ground:
        bells = self.mound.weights + self.modes @ weights.mean[:-1]
        return Ground(mounds=(replace(self.mound, weights=tuple(bells.round(3).tolist())),))


Shape = Terraces | Rounded


def half_width(hill: Hill) -> float:
    """The radius of the largest circle inside it, near enough."""
    xs, ys = np.linspace(np.min(hill.outline, axis=0), np.max(hill.outline, axis=0), 15).T
    return max(float(hill.insets(xs + 1j * ys[:, None]).max()), 0.01)


def skirt(hill: Hill) -> float:
    """How far beyond its outline a hill may raise the ground."""
    width = half_width(hill)
    return min(SKIRT * width, 5.0) + HILL_EDGE if width >= NARROWEST else HILL_EDGE


def shapes_of(hills: tuple[Hill, ...]) -> list[tuple[Shape, float]]:
    """For hills that touch or lie on one another, each with its chance before any stand is seen there."""
    shapes: list[tuple[Shape, float]] = [
        (Terraces(hills, 0.04), 0.45),
        (Terraces(hills, 0.4), 0.05),
        (Terraces(hills, 0.04, stepped=True), 0.05),
    ]
    if max(map(half_width, hills)) < NARROWEST:
        return shapes
    mound, modes, lumps = _usual_mound(hills)
    for lumpiness, chance in ((0.025, 0.3), (0.1, 0.15)):
        shapes.append((Rounded(mound, np.hstack([modes, lumpiness * lumps])), chance))
    return shapes


def _usual_mound(hills: tuple[Hill, ...]) -> tuple[Mound, Floats, Floats]:
    """The mean of the profiles that a rounded hill may have, the ways that they differ, and a lump at each bell."""
    widths, top = np.array([half_width(hill) for hill in hills]), max(hill.height for hill in hills)
    corners, reach = np.vstack([hill.outline for hill in hills]), max(map(skirt, hills))
    low, extent = corners.min(axis=0) - reach, np.ptp(corners, axis=0) + 2 * reach
    spacing = max(min(widths.max() / 3, 3.0), math.sqrt(extent.prod() / MOST_BELLS))
    counts = np.ceil(extent / spacing).astype(int) + 1
    mound = Mound(hills, tuple(low.round(2).tolist()), round(float(spacing), 2), tuple(counts.tolist()))
    xs, ys = (
        start + spacing * np.arange(-2, count + 1.5, 0.5) for start, count in zip(low, counts, strict=True)
    )
    points = complexes(np.stack(np.meshgrid(xs, ys, indexing="ij"), axis=-1))
    inward = np.array([hill.insets(points) / width for hill, width in zip(hills, widths, strict=True)])
    heights = np.array([hill.height for hill in hills])[:, None, None]
    profiles = np.array(
        [
            (heights * _eased((inward + foot) / (1 + foot) / flank) ** power).max(axis=0)
            for foot, flank, power in product((0, SKIRT / 2, SKIRT), (0.6, 0.85, 1), (0.8, 1.4))
        ]
    )
    usual = profiles.mean(axis=0)
    shifts = [TRACED * slope for slope in np.gradient(usual, spacing / 2)]
    surfaces = np.array([usual, TYPED * usual, *shifts, *(profiles - usual) / len(profiles) ** 0.5])
    bells = mound.basis(points.ravel())[0]
    fitted = np.linalg.solve(
        bells.T @ bells + 0.003 * np.eye(counts.prod()), bells.T @ surfaces.reshape(len(surfaces), -1).T
    )
    inside = np.max(
        [hill.insets(mound.nodes) / width for hill, width in zip(hills, widths, strict=True)], axis=0
    )
    lumps = top * _eased((inside + SKIRT) / SKIRT)
    return replace(mound, weights=tuple(fitted[:, 0].tolist())), fitted[:, 1:], np.diag(lumps)[:, lumps > 0]


def _eased(shares: Floats) -> Floats:
    return np.asarray(np.sin(np.clip(shares, 0, 1) * np.pi / 2) ** 2)
