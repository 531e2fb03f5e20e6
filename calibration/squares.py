"""What four corners on the table say about the square that they outline."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from calibration.camera import Floats
from calibration.ground import Complexes, complexes, pairs

# A tag's corners in its own frame, clockwise from the top left of its bitmap.
_CORNERS = np.array([-1 + 1j, 1 + 1j, 1 - 1j, -1 - 1j])
# From corners to a square's centre, its size and turn, its shear and its taper.
MODES = np.stack([np.ones(4), _CORNERS.conj(), _CORNERS, (_CORNERS**2).conj() / 2], axis=1) / 4


@dataclass(frozen=True)
class Squares:
    centre: Floats  # (..., 2)
    side: Floats
    facing: Floats  # degrees clockwise from +y
    shear: Complexes  # as a share of the side, whichever way it faces: zero for a true square
    taper: Floats  # likewise, for sides that aren't parallel


def squares_from(corners: Floats) -> Squares:
    """The squares nearest to sets of corners (..., 4, 2)."""
    modes = complexes(corners) @ MODES
    centre, square = modes[..., 0], modes[..., 1] + 1e-12
    return Squares(
        centre=pairs(centre),
        side=np.abs(square),
        facing=-np.degrees(np.angle(square)) % 360,
        shear=modes[..., 2] / square.conj(),
        taper=np.abs(modes[..., 3] / square),
    )


def corners_of(centre: ArrayLike, side: ArrayLike, facing: ArrayLike) -> Floats:
    """The corners (..., 4, 2) of squares."""
    arms = np.asarray(np.asarray(side) / 2 * np.exp(-1j * np.radians(facing)))[..., None] * _CORNERS
    return np.asarray(np.asarray(centre)[..., None, :] + pairs(arms))


def side_by_area(corners: Floats) -> Floats:
    """The side of a square of the same area."""
    one, other = corners[..., 2, :] - corners[..., 0, :], corners[..., 3, :] - corners[..., 1, :]
    return np.asarray(np.sqrt(np.abs(one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]) / 2))
