"""A robust least-squares solution, and what it says about the rows that it fits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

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
        return float(self.misfit[rows] / self.sigmas[rows] ** 2 @ self.unheld(rows))

    def unheld(self, rows: list[int]) -> Floats:
        """About what these rows' residuals would be if they were dropped."""
        checked = self.redundancy(rows) + 1e-6 * np.eye(len(rows))
        return np.asarray(self.sigmas[rows] * np.linalg.solve(checked, self.misfit[rows] / self.sigmas[rows]))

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
    """Least squares, with a Cauchy loss on the robust rows."""
    from scipy.optimize import least_squares  # slow to import, and a game without cameras never fits

    def loss(squares: Floats, /, *_: Any, **__: Any) -> Floats:
        # With no second derivative the steps are those of reweighting, which outliers can't throw.
        outlying = robust * squares / OUTLIER**2
        cost = np.where(robust, OUTLIER**2 * np.log1p(outlying), squares)
        return np.array([cost, 1 / (1 + outlying), np.zeros(len(squares))])

    def whitened(values: Floats, /, *_: Any, **__: Any) -> Floats:
        return residuals(values) / sigmas

    def whitened_slopes(values: Floats, /, *_: Any, **__: Any) -> Floats:
        return jacobian(values) / sigmas[:, None]

    # scipy-stubs 1.16 takes this function for the module of the same name.
    found = least_squares(whitened, values, whitened_slopes, loss=loss, x_scale="jac", ftol=3e-4, max_nfev=60)  # type: ignore[operator, unused-ignore]
    slopes = np.asarray(found.jac)
    normal = slopes.T @ slopes
    covariance = np.linalg.inv(normal + np.diag(1e-13 * np.diag(normal) + 1e-9)).astype(float)
    cost = 2 * float(found.cost + np.log(sigmas[robust]).sum())
    return Solution(found.x, found.fun * sigmas, sigmas, slopes, covariance, cost)
