"""The causes of error that every place from one calibration shares, and how each moves a place.

The fit has dozens of unknowns. Whatever only shifts or turns the whole table changes no range, and most of the
rest is a few patterns, such as a wrong scale. Those few are kept apart, so that they can cancel in a range.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.camera import Floats
from calibration.findings import Findings
from calibration.ground import Complexes, complexes, pairs
from calibration.problem import Claim, Fit, FitProblem
from calibration.views import Level

KEPT = 6  # causes
SURELY = 1.6  # standard deviations at which a known doubt is put, so that a 95% bound holds it


@dataclass(frozen=True)
class Doubts:
    """For some points, in inches."""

    covariance: Floats  # (n, 2, 2) against the table
    bias: Floats  # (n) to add to a bound from that
    shared: Complexes  # (n, KEPT): one standard deviation of each cause
    rest: Floats  # (n, 2, 2): the covariance of what those leave out, but for shifting or turning the table


def covariance_of(shifts: Complexes) -> Floats:
    """The covariance (..., 2, 2) from independent shifts (..., causes)."""
    both = pairs(shifts)
    return np.asarray(np.swapaxes(both, -1, -2) @ both)


def bound(covariance: Floats) -> Floats:
    """The radius that holds 95% of a 2-D Gaussian: exact for a line and a circle, and close between."""
    least, most = np.moveaxis(np.maximum(np.linalg.eigvalsh(covariance), 0), -1, 0)
    return np.asarray(np.sqrt(3.84 * most + 2.15 * least))


class Causes:
    def __init__(self, problem: FitProblem, best: Fit, wary: Fit, findings: Findings) -> None:
        self.id = zlib.crc32(best.values.round(5).tobytes()) % 10**6  # the same pictures give the same one
        self._problem, self._values, self._findings = problem, best.values, findings
        self._cameras = problem.cameras(best.values)
        sizes = np.sqrt(np.diag(wary.covariance))
        variances, axes = np.linalg.eigh(wary.covariance / np.outer(sizes, sizes))
        self._root = sizes[:, None] * axes * np.sqrt(np.maximum(variances, 0))
        # Places are given at the heights typed, whatever the best fit makes of those.
        levels = {
            c.about: columns[0]
            for c, columns in problem.columns.items()
            if c.kind == "level" and isinstance(c.about, Level)
        }
        self._disagreement = wary.values - best.values
        self._disagreement[list(levels.values())] = wary.values[list(levels.values())]
        anchors = complexes(np.vstack([block.places for block in problem.blocks]))
        self._middle, self._span = anchors.mean(), float(np.ptp(pairs(anchors), axis=0).min())
        points, shifts = self._samples(list(levels))
        self._shift = shifts.mean(axis=0)
        self._pivot = points.mean()
        arms = points - self._pivot
        self._turn = (arms.conj() @ shifts).imag / (np.abs(arms) ** 2).sum()
        bends = self._bends(points, shifts)
        self._patterns = np.linalg.eigh((bends.conj().T @ bends).real)[1][:, ::-1][:, :KEPT]

    def doubts(self, index: int, points: Complexes, heights: Floats, levels: Sequence[Level]) -> Doubts:
        """For tags that one camera found at these heights, each held at its level above the ground."""
        shifts = self._shifts(index, points, heights, levels)
        bends = self._bends(points, shifts)
        shared = bends @ self._patterns
        typed = [0 if Claim("level", level) in self._problem.columns else level.doubt for level in levels]
        unchecked = covariance_of((self._leans(index, points, heights) * typed)[:, None])
        fitted = len(self._root)
        bias = np.abs(shifts[:, fitted]) + np.abs(points) * self._findings.scale_doubt + self._findings.slack
        rest = covariance_of(bends - shared @ self._patterns.T)
        return Doubts(covariance_of(shifts[:, :fitted]) + unchecked, bias, shared, rest + unchecked)

    def _samples(self, levels: list[Level]) -> tuple[Complexes, Complexes]:
        """A grid over the anchors that each camera sees, at each level in turn."""
        points, shifts = [], []
        for index, block in enumerate(self._problem.blocks):
            xs, ys = np.linspace(block.places.min(axis=0), block.places.max(axis=0), 7).T
            points.append((xs + 1j * ys[:, None]).ravel())
            held = [levels[number % len(levels)] if levels else Level("", 0, 0) for number in range(49)]
            shifts.append(self._shifts(index, points[-1], np.array([level.height for level in held]), held))
        return np.concatenate(points), np.vstack(shifts)

    def _leans(self, index: int, points: Complexes, heights: Floats) -> Complexes:
        x, y, z = self._cameras[index].position
        return np.asarray((points - complex(x, y)) / np.maximum(z - heights, 1))

    def _shifts(self, index: int, points: Complexes, heights: Floats, levels: Sequence[Level]) -> Complexes:
        """For each independent doubt of the fit, then its disagreement with the best, and then what was refuted."""
        problem, lean = self._problem, self._leans(index, points, heights)
        slopes = np.zeros((len(points), len(self._values)), complex)
        span = problem.span(index)
        slopes[:, span] = problem.blocks[index].shifts(self._values[span], points, heights)[0]
        for number, level in enumerate(levels):
            slopes[number, problem.columns.get(Claim("level", level), [])] = -lean[number]
        if problem.sag:
            sag, slope = problem.sag.basis(points)
            masts = np.array([level.height for level in levels])
            slopes[:, problem.columns[Claim("sag")]] = masts[:, None] * slope - lean[:, None] * sag
        arms = (points - self._middle) / SURELY
        # An anchor that may have been wrongly blamed would scale, stretch or skew the table.
        skew = self._findings.slack / self._span / 2
        refuted = (
            np.hypot(self._findings.scale_doubt, skew) * arms,
            skew * arms.conj(),
            1j * skew * arms.conj(),
        )
        return np.column_stack([slopes @ self._root, slopes @ self._disagreement, *refuted])

    def _bends(self, points: Complexes, shifts: Complexes) -> Complexes:
        return np.asarray(shifts - self._shift - 1j * (points - self._pivot)[:, None] * self._turn)
