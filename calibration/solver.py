"""Robust least squares. SciPy's would do, but importing it takes longer than the whole fit."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from calibration.camera import Floats

OUTLIER = 3.0  # standard deviations at which a robust row has half its weight


@dataclass(frozen=True)
class Solution:
    values: Floats
    misfit: Floats  # each row's residual, in its own units
    sigmas: Floats
    slopes: Floats  # the Jacobian, whitened and weighted
    covariance: Floats
    cost: float  # twice the negative log likelihood, so that fits with different sigmas compare

    def surprise(self, rows: list[int]) -> float:
        """About how far the cost would fall if these rows were dropped."""
        misfit = self.misfit[rows] / self.sigmas[rows]
        return float(misfit @ np.linalg.solve(self.redundancy(rows) + 1e-6 * np.eye(len(rows)), misfit))

    def redundancy(self, rows: list[int]) -> Floats:
        """How far the other rows check these: 0 for not at all, 1 for fully."""
        return np.asarray(np.eye(len(rows)) - self.slopes[rows] @ self.covariance @ self.slopes[rows].T)


def solve(
    residuals: Callable[[Floats], Floats],
    jacobian: Callable[[Floats], Floats],
    values: Floats,
    sigmas: Floats,
    robust: NDArray[np.bool_],
) -> Solution:
    """Levenberg-Marquardt, with a Cauchy loss on the robust rows."""

    def cost_of(misfit: Floats) -> float:
        squares = (misfit / sigmas) ** 2
        return float(np.where(robust, OUTLIER**2 * np.log1p(squares / OUTLIER**2), squares).sum())

    misfit = residuals(values)
    cost, damping = cost_of(misfit), 1e-7
    for _ in range(40):
        weights = 1 / sigmas / np.sqrt(1 + robust * (misfit / sigmas / OUTLIER) ** 2)
        slopes = jacobian(values) * weights[:, None]
        normal, downhill = slopes.T @ slopes, -slopes.T @ (misfit * weights)
        normal += np.diag(1e-13 * np.diag(normal) + 1e-9)
        gain = 0.0
        while damping < 1e3:
            trial = values + np.linalg.solve(normal + damping * np.diag(np.diag(normal)), downhill)
            tried = residuals(trial)
            if (gain := cost - cost_of(tried)) > -1e-3:
                values, misfit, cost, damping = trial, tried, cost - gain, max(damping / 30, 1e-12)
                break
            damping *= 10
        if not gain > 0.05:
            break
    cost += 2 * float(np.log(sigmas[robust]).sum())
    return Solution(values, misfit, sigmas, slopes, np.linalg.inv(normal).astype(float), cost)
