"""A lens from pictures of a chessboard."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Lens, matrix
from calibration.errors import PictureError

FEWEST_VIEWS, MOST_VIEWS = 6, 40
_SEARCH_SIDE = 1280  # pixels: the board is found in a picture this size, then refined in the original
_LEAST_TILT = 15  # degrees between the two views that differ most
_WORST_FOCAL_ERROR = 0.03
_MODEL = cv2.CALIB_FIX_ASPECT_RATIO | cv2.CALIB_ZERO_TANGENT_DIST | cv2.CALIB_USE_INTRINSIC_GUESS


@dataclass(frozen=True)
class BoardView:
    size: tuple[int, int]  # of the picture
    corners: NDArray[np.float32]  # rows × columns × 2

    def is_like(self, other: "BoardView") -> bool:
        """Whether the board has hardly moved, so that this view adds nothing."""
        mine, others = (view.corners[[0, 0, -1, -1], [0, -1, 0, -1]] for view in (self, other))
        gaps = np.linalg.norm(mine[:, None] - others, axis=-1).min(axis=1)
        return self.size == other.size and bool(gaps.max() < 0.02 * max(self.size))


@dataclass(frozen=True)
class LensFit:
    lens: Lens
    views: int
    residual: float  # pixels, root mean square
    focal_error: float  # pixels, a 95% bound
    reach: float  # how far towards the picture's corners the board went, from 0 to 1


def find_board(grey: NDArray[np.uint8]) -> BoardView | None:
    """Any chessboard with four or more inner corners each way."""
    shrink = max(1.0, max(grey.shape) / _SEARCH_SIDE)
    small = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    found, points, grid = cv2.findChessboardCornersSBWithMeta(small, (4, 4), cv2.CALIB_CB_LARGER)
    if not found:
        return None
    corners = ((points.reshape(*grid.shape, 2) + 0.5) * shrink - 0.5).astype(np.float32)
    square = min(np.linalg.norm(np.diff(corners, axis=axis), axis=-1).min() for axis in (0, 1))
    window = int(np.clip(square / 4, 2, 15))
    until = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 30, 0.005)
    refined = cv2.cornerSubPix(grey, corners.reshape(-1, 1, 2), (window, window), (-1, -1), until)
    return BoardView((grey.shape[1], grey.shape[0]), np.asarray(refined, np.float32).reshape(corners.shape))


def fit_lens(views: Sequence[BoardView]) -> LensFit:
    """Views of another size or another board than most, and views that fit badly, are left out."""
    kinds = [(view.size, *sorted(view.corners.shape[:2])) for view in views]
    commonest = Counter(kinds).most_common(1)
    kept = [view for view, kind in zip(views, kinds, strict=True) if kind == commonest[0][0]]
    kept = kept[:: math.ceil(len(kept) / MOST_VIEWS) or 1]
    residuals = _fit(kept, cv2.CALIB_FIX_K3)[1]
    kept = [view for view, each in zip(kept, residuals, strict=True) if each <= 3 * np.median(residuals)]
    # A third term swings wildly beyond where the board went, so it has to earn its place.
    (plain, _, tilt), (wide, _, _) = _fit(kept, cv2.CALIB_FIX_K3), _fit(kept, 0)
    fit = wide if wide.residual < 0.8 * plain.residual else plain
    if fit.residual > max(1.0, max(fit.lens.size) / 1500):
        raise PictureError(
            f"The views of the board disagree by {fit.residual:.1f} pixels. Fix the sheet to something flat, "
            "hold it still, and keep to one camera and one zoom."
        )
    if tilt < _LEAST_TILT or not fit.focal_error < _WORST_FOCAL_ERROR * fit.lens.focal:
        raise PictureError(
            "These views don't settle the focal length. Bring the board nearer, "
            "and tilt it by about 30 degrees in several directions."
        )
    return fit


def _fit(views: Sequence[BoardView], flags: int) -> tuple[LensFit, list[float], float]:
    """The fit, each view's residual, and the widest angle between two of the boards."""
    if len(views) < FEWEST_VIEWS:
        raise PictureError(
            f"Only {len(views)} different views of the whole board were found, and {FEWEST_VIEWS} are needed. "
            "Take about 15, all the same way up. `vedette print --board` prints the board."
        )
    width, height = size = views[0].size
    boards = []
    for view in views:
        rows, columns = np.indices(view.corners.shape[:2], np.float32).reshape(2, -1)
        boards.append(np.stack([columns, rows, 0 * rows], axis=1))
    seen = [view.corners.reshape(-1, 2) for view in views]
    guess = np.array([[max(size), 0, (width - 1) / 2], [0, max(size), (height - 1) / 2], [0, 0, 1]])
    try:
        residual, found, terms, turns, _, spread, _, residuals = cv2.calibrateCameraExtended(
            boards, seen, size, guess, np.zeros(5), flags=_MODEL | flags
        )
    except cv2.error:
        raise PictureError("No lens fits these views. Take them again, with the board flat.") from None
    (_, _, x), (_, focal, y), _ = found.tolist()
    k1, k2, _, _, k3 = terms.ravel().tolist()
    reach = np.linalg.norm(np.concatenate(seen) - (x, y), axis=1).max() / math.hypot(width / 2, height / 2)
    normals = np.array([matrix(turn)[:, 2] for turn in turns])
    tilt = math.degrees(math.acos(min(1.0, np.abs(normals @ normals.T).min())))
    lens = Lens(size, focal, (x, y), (k1, k2, k3))
    fit = LensFit(lens, len(views), residual, 2 * float(spread.ravel()[1]), float(reach))
    return fit, residuals.ravel().tolist(), tilt
