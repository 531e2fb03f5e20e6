"""One camera's share of the least-squares problem: its unknowns, its rows and their derivatives."""

from dataclasses import replace

import cv2
import numpy as np

from calibration.camera import Camera, Floats, matrix
from calibration.first_guess import USUAL_FOCAL
from calibration.ground import Complexes, complexes, pairs
from calibration.squares import MODES, side_by_area, squares_from
from calibration.views import TagsInView

UNKNOWNS = 13  # three of turn, three of place, and then the lens
LENS = slice(6, 13)  # log focal, the centre, three of distortion, and log aspect
_NUDGE = 1e-6


class Block:
    """The camera's place is held as where a pivot on the table appears and how large.

    The pictures fix both whatever the lens, which keeps the fit out of the long curved valley between height
    and focal length.
    """

    def __init__(self, view: TagsInView, guess: Camera) -> None:
        self.view, self.guess = view, guess
        self._latest: tuple[Floats, Camera, Floats] | None = None
        self.corners = np.array([seen.corners for seen in view.tags])
        self.heights = np.array([seen.height for seen in view.tags])
        self.sizes = np.array([seen.size for seen in view.tags])
        self.noise = np.array([seen.noise for seen in view.tags]) / side_by_area(self.corners) / 2**0.5
        self.anchored = np.array([seen.anchor is not None for seen in view.tags])
        self.flags = np.array([seen.flag for seen in view.tags])
        self.places = np.array([anchor.at for anchor, _ in view.anchors])
        self.pivot = np.array([*self.places.mean(axis=0), 0])
        self.radius = float(np.hypot(*view.size)) / 2
        self.middle = (np.array(view.size) - 1) / 2
        self.length = 3 * len(self.sizes) + self.places.size + 8  # of its rows
        self.expected = np.array([np.log((view.prior.focal or 2 * USUAL_FOCAL * self.radius) / self.radius)])
        self.expected = np.pad(self.expected, (0, 6))
        if view.prior.lens:
            lens = view.prior.lens.scaled_to(view.size)
            known = replace(
                guess, focal=lens.focal, centre=lens.centre, distortion=lens.distortion, aspect=1.0
            )
            self.expected = self.unknowns(known)[LENS]

    def unknowns(self, camera: Camera) -> Floats:
        x, y, depth = matrix(camera.rotation) @ (self.pivot - camera.position)
        focal, centre = camera.focal / self.radius, (camera.centre - self.middle) / self.radius
        bends = np.array(camera.distortion) / focal ** np.array([2, 4, 6])
        shown = centre + np.array([x, y * camera.aspect]) * focal / depth
        lens = np.log(focal), *centre, *bends, np.log(camera.aspect)
        return np.array([*camera.rotation, *shown, np.log(depth / focal), *lens])

    def camera(self, unknowns: Floats) -> Camera:
        """It takes the table to be a plane."""
        figures = self._figures(unknowns[None])[0].tolist()
        a, b, c, _, _, _, focal, down, x, y, k1, k2, _, _, k3, east, north, up = figures
        size, mirrored = self.view.size, self.view.mirrored
        return Camera(size, (east, north, up), (a, b, c), focal, (x, y), (k1, k2, k3), mirrored, down / focal)

    def _figures(self, unknowns: Floats) -> Floats:
        """For each set of unknowns, the 15 figures that OpenCV differentiates a projection by, and the position."""
        size, focal, aspect = np.exp(np.clip(unknowns[:, [5, 6, 12]], -10, 10)).T
        aside = unknowns[:, 3:5] - unknowns[:, 7:9]
        pivot = np.column_stack([aside[:, 0], aside[:, 1] / aspect, focal]) * size[:, None]
        axes = np.array([matrix(turn) for turn in unknowns[:, :3]])
        shift = pivot - axes @ self.pivot
        figures = np.zeros((len(unknowns), 18))
        figures[:, :3], figures[:, 3:6] = unknowns[:, :3], shift
        figures[:, 6], figures[:, 7] = focal * self.radius, focal * aspect * self.radius
        figures[:, 8:10] = self.middle + unknowns[:, 7:9] * self.radius
        figures[:, [10, 11, 14]] = unknowns[:, 9:12] * focal[:, None] ** np.array([2, 4, 6])
        figures[:, 15:] = -(shift[:, None] @ axes)[:, 0]
        return figures

    def _cast(self, unknowns: Floats) -> tuple[Camera, Floats]:
        """The camera, and the tags' corners on the table. The same unknowns are asked about several times running."""
        if not self._latest or not np.array_equal(self._latest[0], unknowns):
            camera = self.camera(unknowns)
            self._latest = (
                unknowns.copy(),
                camera,
                camera.table_from_image(self.corners, self.heights[:, None]),
            )
        return self._latest[1:]

    def rows(self, unknowns: Floats) -> Floats:
        """Each tag's growth, then its shear, the anchors' offsets, the camera's height and its lens."""
        camera, corners = self._cast(unknowns)
        squares = squares_from(corners)
        return np.concatenate(
            [
                np.log(squares.side / self.sizes),
                squares.shear.real,
                squares.shear.imag,
                (squares.centre[self.anchored] - self.places).ravel(),
                [camera.position[2] - (self.view.prior.height or 0)],
                unknowns[LENS] - self.expected,
            ]
        )

    def slopes(self, unknowns: Floats) -> Floats:
        """The derivatives of `rows`."""
        cast = complexes(self._cast(unknowns)[1])
        shifts, rise = self.shifts(unknowns, cast.ravel(), self.heights.repeat(4))
        modes, changes = (cast @ MODES)[..., None], MODES.T @ shifts.reshape(-1, 4, UNKNOWNS)
        square = modes[:, 1] + 1e-12
        scale = changes[:, 1] / square
        shear = (changes[:, 2] - modes[:, 2] * scale.conj()) / square.conj()
        centres = pairs(changes[self.anchored, 0]).transpose(0, 2, 1).reshape(-1, UNKNOWNS)
        return np.vstack([scale.real, shear.real, shear.imag, centres, rise, np.eye(UNKNOWNS)[LENS]])

    def shifts(self, unknowns: Floats, points: Complexes, heights: Floats) -> tuple[Complexes, Floats]:
        """How each unknown moves the points that pixels are cast to (n, unknowns), and the camera's height."""
        figures, *nudged = self._figures(unknowns + _NUDGE * np.eye(UNKNOWNS + 1, UNKNOWNS, -1))
        chain = (np.array(nudged) - figures).T / _NUDGE
        inner = np.array([[figures[6], 0, figures[8]], [0, figures[7], figures[9]], [0, 0, 1]])
        places = np.column_stack([points.real, points.imag, heights])
        slopes = np.asarray(
            cv2.projectPoints(places, figures[:3], figures[3:6], inner, figures[10:15])[1], float
        )
        pixels = complexes((slopes @ chain[:15]).reshape(-1, 2, UNKNOWNS).transpose(0, 2, 1))
        east, north = complexes(
            (slopes[:, 3:6] @ matrix(figures[:3])[:, :2]).reshape(-1, 2, 2).transpose(2, 0, 1)
        )
        # The pixel stays where it is, so the point must move to undo what the unknown does to it.
        east, north = east[:, None].conj(), north[:, None].conj()
        area = (east * north.conj()).imag
        return ((north * pixels).imag - 1j * (east * pixels).imag) / np.where(area, area, 1), chain[17]

    def leans(self, unknowns: Floats) -> tuple[Complexes, Complexes, Floats]:
        """Each tag's centre, how far its ray leans, and how far the camera is above it."""
        camera, corners = self._cast(unknowns)
        centres = complexes(corners.mean(axis=1))
        above = np.maximum(camera.position[2] - self.heights, 1)
        return centres, (centres - complex(*camera.position[:2])) / above, above
