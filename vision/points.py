"""How well a point that someone picked on the picture is known."""

from typing import Protocol

import numpy as np

from calibration.camera import Camera
from calibration.causes import Doubts, bound, covariance_of
from calibration.ground import Complexes
from vision.roster import Doubt, Fix

# Standard deviations.
BASE = 0.04  # inches of height, since what is picked is the top or the foot of a base's edge
HILL = 0.15  # of a hill's height


class Measures(Protocol):
    """A fitted camera that knows its own error."""

    @property
    def camera(self) -> Camera: ...

    @property
    def fit_id(self) -> int: ...

    def doubts(self, points: Complexes) -> Doubts: ...


def fix_at(point: tuple[float, float], slop: float, by: Measures) -> Fix:
    """`slop` is how far along any one direction the pick may be from what was meant."""
    at, (east, north, up) = np.array([complex(*point)]), by.camera.position
    doubts, ground = by.doubts(at), float(by.camera.ground.heights(point))
    raised = (at - complex(east, north)) / up * np.hypot(BASE, HILL * ground)
    own = covariance_of(raised[:, None]) + (slop / 1.96) ** 2 * np.eye(2)
    xx, xy, _, yy = (own + doubts.rest).ravel().tolist()
    error = float((bound(doubts.covariance + own) + doubts.bias)[0])
    doubt = Doubt(by.fit_id, (xx, xy, yy), tuple(doubts.shared[0].tolist()))
    return Fix(*point, 0.0, error, 0.0, ground=ground, doubt=doubt)
