"""Finds a knocked camera again, from things on the table that stayed where they were."""

from dataclasses import replace

import numpy as np

from calibration.camera import Camera, Floats
from calibration.solution import solve

NUDGE = 1e-6  # for derivatives
PIXEL_NOISE = (30.0, 3.0, 0.3)  # tightened in steps, so that the few things that did move are outvoted


def reposed(camera: Camera, points: Floats, heights: Floats, pixels: Floats) -> Camera:
    """The same lens, turned and shifted so that table points at these heights appear at these pixels."""

    def posed(values: Floats) -> Camera:
        return replace(camera, rotation=tuple(values[:3].tolist()), position=tuple(values[3:].tolist()))

    def residuals(values: Floats) -> Floats:
        return np.asarray(posed(values).image_from_table(points, heights) - pixels).ravel()

    def jacobian(values: Floats) -> Floats:
        nudged = np.array([residuals(each) for each in values + NUDGE * np.eye(6)])
        return np.asarray((nudged - residuals(values)).T / NUDGE)

    values, robust = np.array([*camera.rotation, *camera.position]), np.ones(pixels.size, bool)
    for noise in PIXEL_NOISE:
        values = solve(residuals, jacobian, values, np.full(pixels.size, noise), robust).values
    return posed(values)
