"""Cameras with a known pose, for tests to recover."""

import cv2
import numpy as np

from calibration.camera import Camera, Distortion, matrix


def looking_at(
    target: tuple[float, float],
    position: tuple[float, float, float],
    size: tuple[int, int],
    focal: float,
    distortion: Distortion = (0.0, 0.0, 0.0),
    roll: float = 0.0,
) -> Camera:
    """A camera aimed at a point on the table, with +x to the picture's right until rolled (degrees)."""
    forward = np.subtract((*target, 0.0), position)
    forward /= np.linalg.norm(forward)
    down = np.cross(forward, (1.0, 0.0, 0.0))
    down /= np.linalg.norm(down)
    axes = matrix((0.0, 0.0, np.radians(roll))) @ np.array([np.cross(down, forward), down, forward])
    a, b, c = cv2.Rodrigues(axes)[0].ravel().tolist()
    return Camera(size, position, (a, b, c), focal, ((size[0] - 1) / 2, (size[1] - 1) / 2), distortion)
