"""What a tilt does to a tag that is cast onto a level plane, and how much a camera's tags tilt and curl.

A tag's `lean` is how far its ray goes sideways for each inch that it drops. Along the lean, a tilt changes the tag's
size and shears it by the same amount. So the shear gives the tilt away, and the size is left to tell the height.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from calibration.camera import Floats
from calibration.ground import Complexes
from calibration.solution import OUTLIER

# What a scatter may be: its trial values, its usual value, and the spread of its logarithm.
_CURLS = np.geomspace(0.0008, 0.2, 22), 0.002, 1.0
_TAB_TILTS = np.geomspace(0.003, 0.08, 7), 0.008, 0.9
_FLAG_TILTS = np.geomspace(0.004, 0.2, 14), 0.04, 1.3
_FITTED = 8  # of a camera's rows are used up by its fit


@dataclass(frozen=True)
class Scatter:
    """Standard deviations among one camera's tags."""

    curl: float = _CURLS[1]  # of a tag's size and shape, beyond its corners' noise
    tab_tilt: float = _TAB_TILTS[1]  # of its gradient along each axis
    flag_tilt: float = _FLAG_TILTS[1]

    def tilts(self, flags: NDArray[np.bool_]) -> Floats:
        return np.where(flags, self.flag_tilt, self.tab_tilt)

    def is_like(self, other: "Scatter") -> bool:
        ratios = self.curl / other.curl, self.tab_tilt / other.tab_tilt, self.flag_tilt / other.flag_tilt
        return bool((np.abs(np.log(ratios)) < (0.15, 0.3, 0.3)).all())


def cast_shape(lean: Complexes, tilt: Complexes) -> tuple[Complexes, Complexes]:
    """The factor by which a tilted tag seems scaled and turned, and its shear."""
    upright = 1 / np.sqrt(1 + np.abs(tilt) ** 2)
    shift = upright * lean - upright**2 / (1 + upright) * tilt
    scale = 1 + shift * tilt.conj() / 2
    return scale, shift * tilt / 2 / scale.conj()


def _untangled(growth: Floats, shear: Complexes, lean: Complexes) -> Floats:
    """Rows (3, ...) with independent errors: what no tilt changes, the tilt along the lean, and that across it."""
    turned = shear * np.exp(-2j * np.angle(lean))
    return np.array([(growth - turned.real) / 2**0.5, (growth + turned.real) / 2**0.5, turned.imag])


def _variances(plain: Floats, tilt: Floats, lean: Complexes) -> Floats:
    moved = (tilt * np.abs(lean)) ** 2
    return np.array([plain + 0 * moved, plain + moved / 2, plain + moved / 4])


def scatter_of(
    growth: Floats, shear: Complexes, lean: Complexes, noise: Floats, flags: NDArray[np.bool_]
) -> Scatter:
    """Each figure is a mean over what the tags allow, so a slight change in them can't make it jump."""
    rows = _untangled(growth, shear, lean)
    spare = max(rows.size - _FITTED, 1) / rows.size
    squares, curls = rows**2 / spare, _CURLS[0][:, None, None]
    chances = []
    for kind, tilts in ((~flags, _TAB_TILTS), (flags, _FLAG_TILTS)):
        tilt = tilts[0][:, None]
        variances = _variances(noise[kind] ** 2 + curls**2 + tilt**4 / 4, tilt, lean[kind])
        costs = np.log(variances) + OUTLIER**2 * np.log1p(
            squares[:, None, None, kind] / variances / OUTLIER**2
        )
        chances.append(_log_prior(*tilts) - spare * costs.sum(axis=(0, 3)) / 2)
    joint = _log_prior(*_CURLS)[:, None, None] + chances[0][:, :, None] + chances[1][:, None, :]
    joint = np.exp(joint - joint.max())
    means = (
        np.exp(joint.sum(axis=others) @ np.log(trials[0]) / joint.sum())
        for others, trials in (((1, 2), _CURLS), ((0, 2), _TAB_TILTS), ((0, 1), _FLAG_TILTS))
    )
    return Scatter(*map(float, means))


def _log_prior(trials: Floats, usual: float, spread: float) -> Floats:
    return np.asarray(-((np.log(trials / usual) / spread) ** 2) / 2)


class Untilting:
    """Turns tags' growth and shear into independent rows, about the tilt that each most likely has."""

    def __init__(self, shear: Complexes, lean: Complexes, blur: Floats, tilt_doubt: Floats) -> None:
        tilt, left = np.zeros_like(lean), tilt_doubt**2  # `left` is the variance of the tilt, once seen
        for _ in range(6):
            plain, lever = blur**2 + left**2 / 4, (lean - tilt) / 2
            gain = tilt_doubt**2 / (plain + (tilt_doubt * np.abs(lever)) ** 2)
            likely = gain * lever.conj() * (shear - cast_shape(lean, tilt)[1] + lever * tilt)
            likely /= np.maximum(np.abs(likely) / (3 * tilt_doubt), 1)
            tilt, left = 0.3 * tilt + 0.7 * likely, gain * plain
        scale, sheared = cast_shape(lean, tilt)
        self._lean = lean - tilt
        # The curve of the true relation, which a straight line through this tilt leaves out.
        growth = np.log(np.abs(scale)) - (self._lean * tilt.conj()).real / 2 - left / 2
        self.offsets = _untangled(growth, sheared - self._lean * tilt / 2, self._lean).ravel()
        self.sigmas = np.sqrt(_variances(blur**2 + left**2 / 4, tilt_doubt, self._lean)).ravel()

    def mixed(self, rows: Floats) -> Floats:
        """Takes every growth and then both parts of every shear, or their derivatives."""
        growth, real, imaginary = rows.reshape(3, len(self._lean), -1)
        return _untangled(growth, real + 1j * imaginary, self._lean[:, None]).reshape(rows.shape)
