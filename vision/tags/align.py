"""Fits a tag's own bitmap to the picture, which gives exact corners and says how well each cell agrees.

Every edge in the pattern counts, not only the outline, and whatever covers part of the tag loses its weight.
Over-exposure makes white spread into black. That bloom is fitted too, so it doesn't change the tag's size.
"""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.camera import Floats
from calibration.squares import side_by_area
from calibration.tags import FAMILIES, bitmaps
from vision.frame import Pixels

Singles = NDArray[np.float32]

SAMPLES = 4  # along a cell
STEPS = 12
BLURRIEST = 0.8  # cells: with more blur than this, anything looks like any tag
FAINTEST = 10  # grey levels from black to white
USUAL_BLOOM, MOST_BLOOM = (
    1.2,
    3.5,
)  # in the exponent of `_bloomed`: what a camera's gamma can give, and clipping
CLIPPED = 247  # grey levels
HOPELESS = 0.17  # the usual misfit, as a share of the contrast, at which a fit is given up early
PERSPECTIVE_SHOWS = 4.0  # pixels a cell; on a smaller tag it is lost in the noise

_LOGISTIC = 0.85  # tanh(0.85 x) follows the error function of a unit Gaussian
# The terms that are fitted. Each of the first three is a level and its slopes across and down the tag.
_BLACK, _WHITE, _BEYOND, _BLOOM, _BLUR, _MOTION = slice(0, 3), slice(3, 6), slice(6, 9), 9, 10, 11
# The worse the fit, the less these may bend to explain it.
_STIFFNESS = np.array([0, 4e4, 4e4, 0, 1e5, 1e5, 10, 200, 200, 60, 300, *[0] * 8])
_UNIT = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
_TAPER = np.array([[1], [-1], [1], [-1]])


@dataclass(frozen=True)
class Alignment:
    corners: Floats
    noise: float  # pixels: the standard deviation of a corner along each axis
    unexplained: float  # the misfit over the better half of the tag, as a share of the pattern's own contrast
    cells: Singles  # each cell's brightness with the blur undone, 0 for black and 1 for white
    washed_out: float  # about how much of a black cell's width is lost to clipping


def _homography(corners: Floats, family: str) -> Floats:
    """Pixels from cells, which are counted right and down from the tag's centre."""
    square = _UNIT * np.float32(FAMILIES[family].outlined / 2)
    return np.asarray(cv2.getPerspectiveTransform(square, corners.astype(np.float32)), dtype=float)


def align(grey: Pixels, family: str, tag: int, corners: Floats) -> Alignment | None:
    """Refines corners that are within about half a cell. None if the picture holds nothing like the tag."""
    shape, grid = FAMILIES[family], _grid(family)
    pitch = float(side_by_area(corners)) / shape.outlined
    cut = _cut_out(grey, corners, pitch, shape.cells / shape.outlined)
    if cut is None:
        return None
    patch, origin, shrink = cut
    freedoms = 8 if pitch > PERSPECTIVE_SHOWS else 6
    # Where no taper is fitted, whatever taper the rough corners had would stay in them.
    start = corners if freedoms == 8 else corners - _TAPER * (_TAPER * corners).mean(axis=0)
    warp = _homography((start - origin) / shrink, family)
    pattern = bitmaps(family)[tag].astype(np.float32) / 255
    blur = min(float(np.hypot(0.2, 0.7 / pitch)), BLURRIEST)
    squash, skew = _squash(corners)
    bloom = 1.5 if np.count_nonzero(patch > CLIPPED) > patch.size / 12 else 0.3
    weights = np.ones(grid.count**2, np.float32)
    stiffness = _STIFFNESS[: _MOTION + freedoms]
    misfit_squared = 0.3**2
    terms = np.empty((_MOTION + freedoms, grid.count**2), np.float32)
    terms[_BLACK] = grid.lighting
    for step in range(STEPS):
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        seen = cv2.warpPerspective(
            patch, warp @ grid.cells_from_samples, (grid.count,) * 2, None, flags, cv2.BORDER_REPLICATE
        ).ravel()
        across, down, drawn = _fill_terms(terms, grid, pattern, blur, squash, skew, bloom)
        weighted = terms * weights
        inverse = np.linalg.inv(weighted @ terms.T + np.diag(stiffness * misfit_squared + 1e-3))
        solved = inverse @ (weighted @ seen)
        contrast = solved[_WHITE][0]
        if contrast < FAINTEST / 2:
            return None
        misfit = ((seen - solved.astype(np.float32) @ terms) / contrast).astype(np.float32)
        weights = _trust(misfit.reshape(grid.count, -1))
        misfit_squared = float(misfit @ misfit) / len(misfit)
        bloom_drawn = bloom
        bloom = _within(bloom + _within(solved[_BLOOM] / contrast, -0.8, 0.8), -USUAL_BLOOM, MOST_BLOOM)
        blur = _within(blur + _within(solved[_BLUR] / contrast, -0.1, 0.1), 0.12, BLURRIEST)
        motion = np.zeros(8)
        motion[:freedoms] = -solved[_MOTION:] / contrast
        reach = float(np.abs(motion * grid.reach).max())
        motion *= min(1.0, 0.5 / max(reach, 1e-9))
        dx, dy, xx, xy, yx, yy, px, py = motion
        warp = warp @ np.array([[1 + xx, xy, dx], [yx, 1 + yy, dy], [-px, -py, 1]])
        if step and reach < 0.006 and abs(bloom - bloom_drawn) < 0.2:
            break
        if step == 2 and _ranked(np.abs(misfit), 0.5) > HOPELESS:
            return None
    square = _UNIT[None].astype(float) * shape.outlined / 2
    refined = cv2.perspectiveTransform(square, warp)[0] * shrink + origin
    if reach > 0.15 or contrast < FAINTEST or not np.abs(refined - corners).max() < 2.5 * pitch:
        return None
    # Neighbouring samples share their noise when they are closer than a pixel.
    variance = float(weights @ misfit**2 / weights.sum()) * max(4.0, (1.5 * SAMPLES / pitch) ** 2)
    wobble = float((np.diag(inverse)[_MOTION:][:6] * grid.reach[:6] ** 2).sum()) / 2
    black, white = solved[_BLACK] @ grid.lighting, solved[_WHITE] @ grid.lighting
    if white.min() < contrast / 4:
        return None
    # The verdict allows for lighting and a believable bloom, and for nothing else that the fit made up.
    shades = ((seen - black - solved[_BEYOND] @ terms[_BEYOND]) / white).reshape(grid.count, -1)
    left = shades - _bloomed(drawn, bloom)
    unexplained = math.sqrt(_ranked(cv2.blur(left * left, (SAMPLES + 1,) * 2), 0.5) / drawn.var())
    if bloom > USUAL_BLOOM:  # a black cell that is nearly washed out must still count against a white one
        within = np.clip(shades, 0, 1)
        left = shades - within + _bloomed(within, USUAL_BLOOM - bloom) - _bloomed(drawn, USUAL_BLOOM)
    # What the blur has wiped out is left grey. Leaning towards this tag's own code would flatter it.
    cells = grid.blank + _unblur(down) @ (left + down @ (pattern - grid.blank) @ across.T) @ _unblur(across).T
    washed_out = max(bloom - USUAL_BLOOM, 0) * blur * float(squash.max())
    return Alignment(
        refined, pitch * (variance * wobble) ** 0.5, unexplained, cells.astype(np.float32), washed_out
    )


@dataclass(frozen=True)
class _Grid:
    """Samples from the middle of a bitmap's outer cells inwards, since what lies beyond is unknown."""

    count: int
    cells_from_samples: Floats
    past_edges: Singles  # how far each sample along a row lies beyond each edge between cells
    lighting: Singles  # 1, u and v at each sample
    blank: Floats  # the family's mean bitmap: its border, and grey for the code
    reach: Floats  # how far a unit of each freedom moves a corner, in cells


@cache
def _grid(family: str) -> _Grid:
    cells, half = FAMILIES[family].cells, FAMILIES[family].outlined / 2
    count = (cells - 1) * SAMPLES
    along = (np.arange(count) - (count - 1) / 2) / SAMPLES
    u, v = (each.ravel() for each in np.meshgrid(along, along))
    return _Grid(
        count,
        np.array([[1 / SAMPLES, 0, along[0]], [0, 1 / SAMPLES, along[0]], [0, 0, 1]]),
        (along[:, None] - (np.arange(cells + 1) - cells / 2)).astype(np.float32),
        np.array([np.ones_like(u), u, v], np.float32),
        bitmaps(family).mean(axis=0) / 255,
        half ** np.array([0, 0, 1, 1, 1, 1, 2, 2.0]),
    )


def _squash(corners: Floats) -> tuple[Singles, float]:
    """How much wider a blur is across a slanting tag and down it, and the correlation between the two."""
    sides = np.array(
        [corners[1] + corners[2] - corners[0] - corners[3], corners[2] + corners[3] - corners[0] - corners[1]]
    )
    lengths = np.hypot(*sides[::-1].T)
    return np.asarray(lengths / (2 * side_by_area(corners)), np.float32), float(
        -sides[0] @ sides[1] / lengths.prod()
    )


def _bloomed(shades: Singles, bloom: float) -> Singles:
    """Keeps black and white, and moves each blurred edge towards the black by `bloom` / 1.7 blurs."""
    gain = math.exp(bloom)
    return np.asarray(shades * gain / (1 + (gain - 1) * shades), np.float32)


def _unblur(spread: Singles) -> Floats:
    return np.asarray(np.linalg.solve(spread.T @ spread + 0.04 * np.eye(spread.shape[1]), spread.T), float)


def _fill_terms(
    terms: Singles, grid: _Grid, pattern: Singles, blur: float, squash: Singles, skew: float, bloom: float
) -> tuple[Singles, Singles, Singles]:
    """The bitmap as it would look, and its derivatives by lighting, bloom, blur and motion.

    Gives each cell's spread across the tag and down it, and the blurred bitmap before any bloom.
    """
    sharpness = np.float32(_LOGISTIC / blur) / squash[:, None, None]
    edge = np.tanh(grid.past_edges * sharpness)
    steep = (1 - edge**2) * (sharpness / 2)
    steps = np.array([edge / 2, steep, steep * grid.past_edges / np.float32(-blur)])
    (across, down), slope, widening = steps[..., :-1] - steps[..., 1:]
    # Beyond the bitmap is taken as the same shade as its edge, and `_BEYOND` makes up the difference.
    rim = float(pattern[0].mean())
    rows, columns = down @ (pattern - rim), (pattern - rim) @ across.T
    # A tag that slants along its diagonal is blurred along it. Left out, that would pass for a shear.
    diagonal = np.float32(skew * blur**2 * squash.prod()) * (slope[1] @ (pattern - rim) @ slope[0].T)
    drawn = np.clip(rows @ across.T + diagonal + rim, 0, 1)
    shown = _bloomed(drawn, bloom).ravel()
    steepening = math.exp(bloom) / (1 + math.expm1(bloom) * drawn) ** 2
    du, dv = (steepening * (rows @ slope[0].T)).ravel(), (steepening * (slope[1] @ columns)).ravel()
    terms[_WHITE] = grid.lighting * shown
    terms[_BEYOND] = grid.lighting * (1 - np.outer(down.sum(axis=1), across.sum(axis=1))).ravel()
    terms[_BLOOM] = shown * (1 - shown)
    terms[_BLUR] = (steepening * (rows @ widening[0].T + widening[1] @ columns)).ravel()
    motion = terms[_MOTION:]
    motion[0], motion[1], motion[2:4], motion[4:6] = du, dv, grid.lighting[1:] * du, grid.lighting[1:] * dv
    if len(motion) > 6:
        motion[6:] = grid.lighting[1:] * (motion[2] + motion[5])
    return across, down, drawn


def _trust(misfit: Singles) -> Singles:
    """Low wherever a whole neighbourhood disagrees, as it does under a bayonet."""
    local = cv2.blur(misfit * misfit, (SAMPLES + 1,) * 2).ravel()
    usual = max(_ranked(local, 1 / 3), 0.03**2)
    return np.asarray(1 / (1 + (local / (6 * usual)) ** 2), np.float32)


def _within(value: float, least: float, most: float) -> float:
    """NumPy's `clip` and `median` cost more than the sums round them, in a loop that runs for every tag."""
    return min(max(float(value), least), most)


def _ranked(values: ArrayLike, share: float) -> float:
    """The value that this share of them fall below."""
    rank = int(np.size(values) * share)
    return float(np.partition(values, rank, axis=None)[rank])


def _cut_out(
    grey: Pixels, corners: Floats, pitch: float, extent: float
) -> tuple[Singles, Floats, int] | None:
    """The pixels round a tag, smoothed to suit the samples, with their origin and how much they shrank."""
    centre = corners.mean(axis=0)
    size = np.array(grey.shape[::-1])
    if not (pitch > 0.7 and (centre > 0).all() and (centre < size).all()):
        return None
    reach = np.abs(corners - centre).max(axis=0) * extent + 2 * pitch + 2
    low = np.maximum(centre - reach, 0).astype(int)
    shrink = max(1, int(pitch / SAMPLES))
    width, height = ((np.minimum(centre + reach, size) - low) // shrink).astype(int)
    if min(width, height) < 4:
        return None
    patch = grey[low[1] : low[1] + height * shrink, low[0] : low[0] + width * shrink].astype(np.float32)
    if shrink > 1:
        patch = np.asarray(cv2.resize(patch, (width, height), interpolation=cv2.INTER_AREA), np.float32)
    if pitch / shrink > SAMPLES:
        patch = np.asarray(cv2.GaussianBlur(patch, (0, 0), 0.12 * pitch / shrink), np.float32)
    return patch, low + (shrink - 1) / 2, shrink
