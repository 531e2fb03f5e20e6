"""Places a photo that shows no anchor, from the tags of stands whose places are already known."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Camera, Floats, matrix
from calibration.errors import PictureError
from vision.frame import Frame
from vision.roster import Fix, TagMount, TagRoster
from vision.tags.reading import Reading, read_tags

# Standard deviations: of a tag's known place against its neighbours', of its facing, and of a printed corner.
PLACE, FACING, PRINTED = 0.015, math.radians(0.5), 0.003
MOVED = 0.08  # inches by which a tag may disagree with the others
_CAMERA = 9  # parameters: rotation, position, the focal length's logarithm and the centre
_CORNERS = np.array([-1 + 1j, 1 + 1j, 1 - 1j, -1 - 1j]) / 2


@dataclass(frozen=True)
class CloseUp:
    size: tuple[int, int]
    mirrored: bool
    parameters: Floats
    covariance: Floats
    moved: frozenset[str] = frozenset()  # stands that it shows somewhere other than their known places

    @property
    def camera(self) -> Camera:
        return _camera(self.parameters, self.size, self.mirrored)

    def error_at(self, point: tuple[float, float], height: float) -> float:
        """A 95% bound, in inches, on where it shows a point of the table. Infinite if it doesn't show it."""
        pixel = self.camera.image_from_table(point, height)
        if not (np.all(pixel >= 0) and np.all(pixel < self.size)):
            return math.inf
        step = 1e-5
        nudged = [
            _camera(self.parameters + nudge, self.size, self.mirrored) for nudge in step * np.eye(_CAMERA)
        ]
        start = self.camera.table_from_image(pixel, height)
        slopes = np.array([camera.table_from_image(pixel, height) - start for camera in nudged]) / step
        return 1.96 * math.sqrt(np.linalg.eigvalsh(slopes.T @ self.covariance @ slopes)[-1])


def place_close_up(roster: TagRoster, known: Mapping[str, Fix], frame: Frame) -> CloseUp:
    """Tags that disagree with the rest are left out, so long as most agree."""
    mounts = {mount.tag: mount for mount in roster.mounts if mount.stand in known}
    readings = read_tags(frame, roster.family)
    tags = [reading.tag for reading in readings]
    seen = [
        (reading, mounts[reading.tag])
        for reading in readings
        if reading.tag in mounts and tags.count(reading.tag) == 1
    ]
    if not seen:
        raise PictureError(
            "That photo shows no tag of a stand whose place is known. Get a whole tag or two in it."
        )
    moved: list[str] = []
    while len(moved) < len(seen):
        parameters, covariance, misses = _fit(frame, seen, known)
        if misses.max() <= MOVED:
            size = frame.grey.shape[1], frame.grey.shape[0]
            return CloseUp(size, seen[0][0].mirrored, parameters, covariance, frozenset(moved))
        moved.append(seen.pop(int(misses.argmax()))[1].stand)
    raise PictureError(
        "The stands in that photo are not where they were last seen. Take in the whole table first."
    )


def _fit(
    frame: Frame, seen: Sequence[tuple[Reading, TagMount]], known: Mapping[str, Fix]
) -> tuple[Floats, Floats, Floats]:
    """The camera's parameters, their covariance, and the inches by which each tag misses its known place."""
    from scipy.optimize import least_squares

    size, mirrored = (frame.grey.shape[1], frame.grey.shape[0]), seen[0][0].mirrored
    pixels = np.array([reading.corners for reading, _ in seen])
    fixes = [known[mount.stand] for _, mount in seen]
    turns = np.exp(-1j * np.radians([fix.facing for fix in fixes]))
    centres = np.array([complex(fix.x, fix.y) for fix in fixes]) + turns * [complex(*m.at) for _, m in seen]
    arms = (turns * [m.size * np.exp(-1j * math.radians(m.turn)) for _, m in seen])[:, None] * _CORNERS
    heights = np.array([[fix.ground + mount.height] * 4 for fix, (_, mount) in zip(fixes, seen, strict=True)])
    sides = np.linalg.norm(pixels - np.roll(pixels, 1, axis=1), axis=2).mean(axis=1)
    noise = np.hypot(
        [reading.noise for reading, _ in seen], PRINTED * sides / [mount.size for _, mount in seen]
    )

    def corners(slips: Floats) -> Floats:
        east, north, turn = slips.reshape(-1, 3).T
        points = (centres + PLACE * (east + 1j * north))[:, None] + arms * np.exp(1j * FACING * turn)[:, None]
        return np.stack([points.real, points.imag], axis=-1)

    # A photo that doesn't give its focal length may have been cropped, so its centre could be anywhere.
    lens = np.array([math.log(frame.focal or 0.8 * max(size)), (size[0] - 1) / 2, (size[1] - 1) / 2])
    doubts = np.array([0.05, 0.02, 0.02] if frame.focal else [1.0, 1.0, 1.0]) * (1, max(size), max(size))

    def misfit(values: Floats) -> Floats:
        shown = _camera(values, size, mirrored).image_from_table(corners(values[_CAMERA:]), heights)
        off = (shown - pixels) / noise[:, None, None]
        return np.concatenate([off.ravel(), (values[6:_CAMERA] - lens) / doubts, values[_CAMERA:]])

    still = np.zeros(3 * len(seen))
    upright = np.where([mirrored, False], size[0] - 1 - pixels, pixels)
    pose = _first_pose(np.dstack([corners(still), heights]), upright, lens)
    # scipy-stubs 1.16 takes this function for the module of the same name.
    fitted = least_squares(misfit, np.concatenate([pose, lens, still]), x_scale="jac", max_nfev=60)  # type: ignore[operator, unused-ignore]
    slopes = np.asarray(fitted.jac, dtype=float)
    covariance = np.linalg.inv(slopes.T @ slopes)[:_CAMERA, :_CAMERA]
    # Tags that fit worse than their noise allows are curled or tilted, and say that much less.
    covariance *= max(1.0, 2 * fitted.cost / max(len(fitted.fun) - len(fitted.x), 1))
    cast = _camera(fitted.x, size, mirrored).table_from_image(pixels, heights)
    return fitted.x[:_CAMERA], covariance, np.linalg.norm(cast - corners(still), axis=2).mean(axis=1)


def _first_pose(points: Floats, pixels: Floats, lens: Floats) -> Floats:
    focal = math.exp(lens[0])
    intrinsics = np.array([[focal, 0, lens[1]], [0, focal, lens[2]], [0, 0, 1]])
    _, rotation, shift = cv2.solvePnP(
        points.reshape(-1, 3), pixels.reshape(-1, 2), intrinsics, np.zeros(4), flags=cv2.SOLVEPNP_SQPNP
    )
    return np.concatenate([np.ravel(rotation), -matrix(rotation).T @ np.ravel(shift)])


def _camera(parameters: Floats, size: tuple[int, int], mirrored: bool) -> Camera:
    rx, ry, rz, x, y, z, focal, across, down = parameters[:_CAMERA].tolist()
    return Camera(size, (x, y, z), (rx, ry, rz), math.exp(focal), (across, down), mirrored=mirrored)
