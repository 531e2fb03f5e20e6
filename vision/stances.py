"""How stands stand: from the size and shape of their tags to their places, and to the ground under them.

A stand on a slope leans, and its mast with it. Its tag may droop besides. Each tag gives three figures, its growth
and its shear, against five unknowns: the ground's height and slope, and the droop. Stands on one hill share the
ground, which is how they can be told apart. Points and slopes are complex numbers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from calibration.camera import Floats
from calibration.ground import Complexes, Sag
from calibration.solution import OUTLIER
from calibration.tilts import cast_shape

WORST_COST = 20.0  # that one tag can add, so that a stand in a hand can't reshape a hill
_NUDGES = 1e-5 * np.eye(6, 5, -1)[:, None]


@dataclass(frozen=True)
class Casts:
    """Tags cast onto the plane of the table, each with what is needed to cast it at any other height."""

    tag: NDArray[np.intp]
    camera: NDArray[np.intp]
    nadir: Complexes  # under the camera
    above: Floats  # the camera's height
    centre: Complexes
    turn: Complexes  # from the stand's frame to the table's, were the tag level
    growth: Floats  # the logarithm of its size, less what is expected of it
    shear: Complexes
    blur: Floats  # the standard deviation of growth and shear
    droop: Floats  # and of its tilt against its stand
    uneven: Floats  # and of its height among its like
    shared_growth: Floats  # and of the growth that all the tags on one hill may share
    at: Complexes  # in the stand's frame
    mast: Floats  # its height above the stand's underside

    def __len__(self) -> int:
        return len(self.tag)

    def __getitem__(self, which: NDArray[Any] | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    @property
    def lean(self) -> Complexes:
        return (self.centre - self.nadir) / self.above

    def level_at(self, ground: Floats | float) -> Complexes:
        """The stands' centres, were they on level ground at this height."""
        return np.asarray(self.centre - self.lean * (ground + self.mast) - self.turn * self.at)


@dataclass(frozen=True)
class Footing:
    """The ground under each stand, as its height and the two parts of its slope."""

    usual: Floats  # (n, 3)
    modes: Floats  # (n, 3, weights): what one standard deviation of each weight adds
    height_doubt: Floats | float  # standard deviations of what is this stand's alone
    slope_doubt: Floats | float


@dataclass(frozen=True)
class Weights:
    """What is known of a shape of ground. The last weight is the growth that all its tags share."""

    mean: Floats
    covariance: Floats
    cost: float = 0.0  # twice the negative log likelihood of the tags that it was learnt from


@dataclass(frozen=True)
class Stances:
    centre: Complexes
    facing: Floats  # radians, anticlockwise
    ground: Floats  # above the table's surface
    tag_height: Floats  # likewise
    covariance: Floats  # (n, 4, 4) of x, y, facing and ground
    cost: Floats  # as of `Weights`, for each tag
    excess: Floats  # growth that neither the ground nor any tilt explains
    excess_doubt: Floats
    tilt: Complexes  # of the tag against its stand


def _predicted(casts: Casts, unknowns: Floats) -> Floats:
    """From height, slope and droop (..., 5) to growth, shear, centre, facing and the tag's height (..., 7)."""
    slope, lean = unknowns[..., 1] + 1j * unknowns[..., 2], casts.lean
    scale, shear = cast_shape(lean, slope + unknowns[..., 3] + 1j * unknowns[..., 4])
    turn, upright = casts.turn * np.abs(scale) / scale, 1 / np.sqrt(1 + np.abs(slope) ** 2)
    arm, foreshortening = turn * casts.at, upright**2 / (1 + upright) * slope
    climb = (slope.conj() * arm).real
    height = unknowns[..., 0] + upright * (casts.mast + climb)
    centre = casts.centre - lean * height - arm + foreshortening * climb + upright * casts.mast * slope
    front = 1j * turn - foreshortening * (slope.conj() * 1j * turn).real
    growth = np.log(np.abs(scale) / np.maximum(1 - height / casts.above, 0.01))
    facing = np.angle(front / (1j * casts.turn))
    return np.stack([growth, shear.real, shear.imag, centre.real, centre.imag, facing, height], axis=-1)


def _diagonals(*columns: Floats | float) -> Floats:
    return np.asarray(np.stack(np.broadcast_arrays(*columns), axis=-1)[..., None] * np.eye(len(columns)))


def _turned(matrices: Floats) -> Floats:
    return np.swapaxes(matrices, -1, -2)


def stand_on(
    casts: Casts,
    footing_at: Callable[[Complexes], Footing],
    sag: Sag | None,
    known: Weights | None,
    rounds: int,
) -> tuple[Stances, Weights]:
    """The likeliest stance of each stand, on ground whose weights are `known` or else are learnt from these tags.

    Each round is a Gauss-Newton step, with every stand's own unknowns eliminated first.
    """
    count, centres = len(casts), casts.level_at(0.0)
    for _ in range(2):
        centres = casts.level_at(footing_at(centres).usual[:, 0])
    seen = np.stack([casts.growth, casts.shear.real, casts.shear.imag], axis=-1)[..., None]
    under = _sag_under(sag, centres)
    unknowns, trust, tilt_variance = np.zeros((count, 5)), np.ones(count), casts.droop**2
    for number in range(rounds):
        footing = footing_at(centres)
        usual, modes = np.zeros((count, 5, 1)), np.zeros((count, 5, footing.modes.shape[2] + 1))
        usual[:, :3, 0], modes[:, :3, :-1] = footing.usual + under, footing.modes
        if not number:
            unknowns = usual[..., 0] + (modes @ known.mean if known else 0)
        predicted, *nudged = _predicted(casts, unknowns + _NUDGES)
        slopes = np.moveaxis(np.array(nudged) - predicted, 0, -1) / _NUDGES[1, 0, 0]
        own = _diagonals(
            casts.uneven**2 + footing.height_doubt**2, *[footing.slope_doubt**2] * 2, *[casts.droop**2] * 2
        )
        # What a tilt that is still unknown does to a tag beyond the first order: it shrinks it, and scatters it.
        noise = _diagonals(*[casts.blur**2 + tilt_variance**2 / 4] * 3)
        misfit = seen - predicted[:, :3, None] + slopes[:, :3] @ (unknowns[..., None] - usual)
        misfit[:, 0, 0] += tilt_variance / 2
        scatter = slopes[:, :3] @ own @ _turned(slopes[:, :3]) + noise
        precision, effects = np.linalg.inv(scatter), slopes[:, :3] @ modes
        effects[:, 0, -1] = casts.shared_growth
        weights = known or _learnt(effects, misfit, precision * trust[:, None, None])
        misfit -= effects @ weights.mean[:, None]
        squares = (_turned(misfit) @ precision @ misfit)[:, 0, 0]
        trust = np.minimum((OUTLIER**2 + 2) / (OUTLIER**2 - 1 + squares), 1)
        gain = own @ _turned(slopes[:, :3]) @ precision
        step = (usual + modes @ weights.mean[:, None] + gain @ misfit)[..., 0] - unknowns
        step *= 0.8 if 0 < number < rounds - 1 else 1
        unknowns = unknowns + step
        predicted = predicted + (slopes @ step[..., None])[..., 0]
        centres = predicted[:, 3] + 1j * predicted[:, 4]
        carried = modes - gain @ effects
        covariance = (own - gain @ slopes[:, :3] @ own) / trust[:, None, None]
        covariance += carried @ weights.covariance @ _turned(carried)
        tilts = covariance[:, 1:3, 1:3] + 2 * covariance[:, 1:3, 3:] + covariance[:, 3:, 3:]
        tilt_variance = np.minimum((tilts[:, 0, 0] + tilts[:, 1, 1]) / 2 * trust, 0.04)
    if not known:
        cost = weights.cost + float(_costs(squares, scatter).sum())
        weights = Weights(weights.mean, weights.covariance, cost)
    scatter = scatter + effects @ weights.covariance @ _turned(effects)
    precision = np.linalg.inv(scatter)
    outputs = np.concatenate([slopes[:, 3:6], np.broadcast_to(np.eye(1, 5), (count, 1, 5))], axis=1)
    stances = Stances(
        centre=centres,
        facing=np.angle(casts.turn) + predicted[:, 5],
        ground=unknowns[:, 0] - under[:, 0],
        tag_height=predicted[:, 6] - under[:, 0],
        covariance=outputs @ covariance @ _turned(outputs),
        cost=_costs((_turned(misfit) @ precision @ misfit)[:, 0, 0], scatter),
        excess=(precision @ misfit)[:, 0, 0] / precision[:, 0, 0],
        excess_doubt=precision[:, 0, 0] ** -0.5,
        tilt=unknowns[:, 3] + 1j * unknowns[:, 4],
    )
    return stances, weights


def _sag_under(sag: Sag | None, centres: Complexes) -> Floats:
    if not sag:
        return np.zeros((len(centres), 3))
    heights, slopes = (part @ np.array(sag.weights) for part in sag.basis(centres))
    return np.column_stack([heights, slopes.real, slopes.imag])


def _learnt(effects: Floats, misfit: Floats, precision: Floats) -> Weights:
    """Its cost is that of the weights alone."""
    count = effects.shape[2]
    weighted = (precision @ effects).reshape(-1, count)
    normal = np.eye(count) + effects.reshape(-1, count).T @ weighted
    covariance = np.linalg.inv(normal).astype(float)
    mean = covariance @ weighted.T @ misfit.ravel()
    return Weights(mean, covariance, float(mean @ mean + np.linalg.slogdet(normal)[1]))


def _costs(squares: Floats, scatter: Floats) -> Floats:
    heavy = (OUTLIER**2 + 2) * np.log1p(squares / (OUTLIER**2 - 1))
    return np.asarray(np.minimum(heavy, WORST_COST) + np.linalg.slogdet(scatter)[1])
