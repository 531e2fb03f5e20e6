"""What looks like a tag in a picture of the table from straight above, where a cell is `PITCH` pixels wide.

Three filters find whatever has a tag's border, a bank of borders gives each one's pose, and the cells inside are
correlated with the codes. A pose is three complex numbers in pixels: the centre, a cell rightwards, a cell down.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from calibration.tags import FAMILIES, bitmaps
from vision.tags.align import FAINTEST, Singles
from vision.tags.reading import codebook

Complexes = NDArray[np.complex64]

PITCH = 1.5  # pixels a cell
REACH = 11  # pixels from a tag's centre to beyond its corners
LEAST_RING, LEAST_BORDER = 0.26, 0.38  # correlations that pass each stage
NOT_PLAIN, LEAST_CHEQUERED = 0.015, 0.04  # for a look at a level tag, and for the costlier one
LEAST_MATCH = 1.17  # border plus code
LEAK = 0.15  # of a cell's light into each neighbour
MOST_PEAKS, BATCH = 4000, 200  # in one picture, and judged at once
LEVEL_POSES, TILTED_POSES = 6, 24  # tried for each peak, since the best border of a covered tag can mislead
CENTRES = 5  # tried for each chequered place
PATTERNS = 96  # whose mixes make up 99.5% of the tilted borders, at a third of the cost
MOST_SKEW, SKEW_STEP = 0.6, 0.15  # a tag's slope times the slant of the view
GAMMA = 3.5  # beyond a camera's own, to make up for clipping too

_ALONG = np.arange(-REACH, REACH + 1)
_WINDOW = (_ALONG + 1j * _ALONG[:, None]).ravel().astype(np.complex64)
_OFF_CENTRE = 0.9 * _WINDOW[np.abs(_WINDOW) < 4.5]
_CORNERS = np.array([(1, -1, -1), (1, 1, -1), (1, 1, 1), (1, -1, 1)])


@dataclass(frozen=True)
class Suspect:
    tag: int
    corners: Complexes  # clockwise from the top left of its bitmap
    match: float


@dataclass(frozen=True)
class _Bank:
    """Poses near a peak. For each, the border that all of a family's tags share, and a tag's area."""

    poses: Complexes
    borders: Singles  # (pixels, poses)
    areas: Singles


def chequering(picture: Singles) -> Singles:
    """How full of corners the picture is round each pixel, as a tag is at any tilt. A usual tag scores 0.08."""
    corners = cv2.sqrt(cv2.max(cv2.cornerMinEigenVal(picture, 3), 0))
    brightest = cv2.dilate(picture, np.ones((9, 9), np.uint8))
    return np.asarray(cv2.GaussianBlur(cv2.divide(corners, brightest + 20), (17, 17), 3.5), np.float32)


def peaks_in(picture: Singles, chequered: Singles, family: str) -> Complexes:
    """Pixels at the middle of something like a level tag's border in any turn, likeliest first."""
    side = (round(FAMILIES[family].cells * PITCH) | 1,) * 2
    variance = cv2.sqrBoxFilter(picture, -1, side) - cv2.blur(picture, side) ** 2
    ring, cosine, sine = (cv2.filter2D(picture, -1, kernel) for kernel in _harmonics(family))
    score = (ring + cv2.magnitude(cosine, sine)) / (side[0] * np.sqrt(np.maximum(variance, FAINTEST**2)))
    score[chequered < NOT_PLAIN] = 0
    return _highest(score, LEAST_RING)


def places_in(chequered: Singles) -> Complexes:
    """Pixels that may be within two cells or so of the middle of a tag, likeliest first."""
    return _highest(chequered, LEAST_CHEQUERED)


def _highest(score: MatLike, least: float) -> Complexes:
    best = (score > least) & (score == cv2.dilate(score, np.ones((5, 5), np.uint8)))
    rows, columns = (each + REACH for each in np.nonzero(best[REACH:-REACH, REACH:-REACH]))
    return np.asarray((columns + 1j * rows)[np.argsort(-score[rows, columns])[:MOST_PEAKS]], np.complex64)


def level_suspects(picture: Singles, family: str, peaks: Complexes) -> list[Suspect]:
    """Tags lying level, likeliest first."""
    suspects: list[Suspect] = []
    bank, tags = _level_bank(family), range(FAMILIES[family].count)
    for first in range(0, len(peaks), BATCH):
        at = peaks[first : first + BATCH, None]
        suspects += _suspects(picture, family, at, np.ones_like(at), bank, LEVEL_POSES, tags)
    return sorted(suspects, key=lambda suspect: -suspect.match)


def tilted_suspects(
    picture: Singles, family: str, places: Complexes, camera: complex, tags: Sequence[int]
) -> list[Suspect]:
    """These tags on a slope, drooping or over-exposed, at twenty times the cost. `camera` is the pixel beneath it.

    Whatever is higher appears further from the camera, so a tilt skews a tag along that line and no other.
    """
    bank, headings = (
        _tilted_bank(family),
        np.exp(1j * np.angle(places - camera)).astype(np.complex64)[:, None],
    )
    light = np.asarray(cv2.pow(picture / 255, GAMMA) * 255, np.float32)  # gives black cells back their width
    centres, (patterns, mixes) = [], _tilted_patterns(family)
    for place, heading in zip(places, headings, strict=True):
        windows = _sampled(light, place + _OFF_CENTRE[:, None] + heading * _WINDOW)
        strengths = (windows @ patterns @ mixes).max(axis=1)
        centres.append(place + _OFF_CENTRE[np.argsort(-strengths)[:CENTRES]])
    suspects = _suspects(light, family, np.array(centres), headings, bank, TILTED_POSES, tags)
    return sorted(suspects, key=lambda suspect: -suspect.match)


def _suspects(
    picture: Singles,
    family: str,
    centres: Complexes,
    headings: Complexes,
    bank: _Bank,
    tried: int,
    tags: Sequence[int],
) -> Iterator[Suspect]:
    """At most one for each row of centres, with the bank turned to that row's heading."""
    windows = centres[..., None] + headings[..., None] * _WINDOW
    fits = _fits(_sampled(picture, windows.reshape(centres.size, -1)), bank).reshape(len(centres), -1)
    likely = fits.max(axis=1) > LEAST_BORDER
    if likely.any():
        chosen = np.argpartition(-fits[likely], tried, axis=1)[:, :tried]
        centre, pose = np.divmod(chosen, len(bank.poses))
        poses = bank.poses[pose] * headings[likely, None]
        poses[..., 0] += np.take_along_axis(centres[likely], centre, axis=1)
        yield from _decoded(picture, family, poses, np.take_along_axis(fits[likely], chosen, axis=1), tags)


def _sampled(picture: Singles, where: Complexes) -> Singles:
    pairs = where.view(np.float32).reshape(*where.shape, 2)
    return np.asarray(cv2.remap(picture, pairs, None, cv2.INTER_LINEAR), np.float32)


def _fits(patches: Singles, bank: _Bank) -> Singles:
    """Each patch's correlation with each border."""
    patches = patches - patches.mean(axis=1, keepdims=True)
    spread = patches**2 @ bank.areas - (patches @ bank.areas) ** 2 / bank.areas.sum(axis=0)
    return np.asarray(patches @ bank.borders / np.sqrt(np.maximum(spread, 1)), np.float32)


def _decoded(
    picture: Singles, family: str, poses: Complexes, fits: Singles, tags: Sequence[int]
) -> Iterator[Suspect]:
    """For each peak, the pose and the code that match best, if they match well enough."""
    shape, (codes, coded) = FAMILIES[family], codebook(family)
    down, right = np.indices(coded.shape).reshape(2, -1) - (len(coded) - 1) / 2
    samples = _sampled(
        picture, poses.reshape(-1, 3) @ np.array([np.ones_like(down), right, down], np.complex64)
    )
    dark, light = np.sort(samples)[:, [coded.size // 10, -coded.size // 10]].T[..., None]
    # Clipped, so that a figure darker than the ink counts for no more than a black cell.
    shades = _normalised(np.clip((samples @ _sharpening(family) - dark) / (light - dark + 1), 0.2, 0.8))
    book = _normalised(codes.reshape(4, shape.count, -1)[:, tags].reshape(4 * len(tags), -1)).T
    for own_shades, own_poses, own_fits in zip(shades.reshape(*fits.shape, -1), poses, fits, strict=True):
        matches = own_shades @ book
        pose = int((matches.max(axis=1) + own_fits).argmax())
        code = int(matches[pose].argmax())
        if (match := float(matches[pose, code] + own_fits[pose])) > LEAST_MATCH:
            turn, number = divmod(code, len(tags))
            corners = _CORNERS @ (own_poses[pose] * (1, shape.outlined / 2, shape.outlined / 2))
            yield Suspect(tags[number], np.roll(corners, -turn), match)


def _normalised(rows: Singles) -> Singles:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-6), np.float32)


def _poses(shift: float, scales: list[float], turn_step: float, skews: list[complex]) -> Complexes:
    """Every combination. A skew moves each point along x, by its real part times x and its imaginary part times y."""
    shifts = shift * (np.arange(-1, 2) + 1j * np.arange(-1, 2)[:, None]).ravel() if shift else np.zeros(1)
    centre, scale, turn, skew = np.meshgrid(shifts, scales, np.radians(np.arange(0, 90, turn_step)), skews)
    right = PITCH * scale * np.exp(1j * turn)
    sides = [side + (side * skew.conj()).real for side in (right, 1j * right)]
    return np.stack([centre, *sides], axis=-1).reshape(-1, 3).astype(np.complex64)


def _bank(family: str, poses: Complexes) -> _Bank:
    fine, coded = 8, codebook(family)[1]
    signs = np.where(coded, 0, bitmaps(family)[0] / 127.5 - 1)
    signs[~coded] -= signs[~coded].mean()
    centre, right, down = poses.T
    pixels, area = _WINDOW[:, None] - centre, (right.conj() * down).imag
    middle = ((len(coded) + 2) * fine - 1) / 2
    x = (pixels.conj() * (down * fine / area)).imag + middle
    y = (pixels * (right.conj() * fine / area)).imag + middle

    def drawn(cells: NDArray[np.floating]) -> Singles:
        enlarged = np.pad(cells, 1).astype(np.float32).repeat(fine, axis=0).repeat(fine, axis=1)
        return np.asarray(
            cv2.remap(cv2.GaussianBlur(enlarged, (0, 0), 0.3 * fine), x, y, cv2.INTER_LINEAR), np.float32
        )

    borders, areas = drawn(signs), drawn(np.ones_like(signs))
    borders -= areas * (borders.sum(axis=0) / areas.sum(axis=0))
    borders /= np.linalg.norm(borders, axis=0)
    return _Bank(poses, borders, areas)


@cache
def _level_bank(family: str) -> _Bank:
    return _bank(family, _poses(0.7, [0.96, 1.04], 5, [0j]))


@cache
def _tilted_bank(family: str) -> _Bank:
    steps = SKEW_STEP * np.arange(-round(MOST_SKEW / SKEW_STEP), round(MOST_SKEW / SKEW_STEP) + 1)
    skews = (steps + 1j * steps[:, None]).ravel()
    return _bank(family, _poses(0, [1], 7.5, skews[np.abs(skews) < MOST_SKEW + 1e-6].tolist()))


@cache
def _tilted_patterns(family: str) -> tuple[Singles, Singles]:
    """Two matrices whose product is nearly the tilted bank's borders."""
    patterns, weights, mixes = np.linalg.svd(_tilted_bank(family).borders, full_matrices=False)
    return np.ascontiguousarray(patterns[:, :PATTERNS]), (weights[:, None] * mixes)[:PATTERNS]


@cache
def _harmonics(family: str) -> list[Singles]:
    """A square border in any turn is nearly a mix of these three kernels."""
    bank = _bank(family, _poses(0, [1], 5, [0j]))
    angles = 4 * np.angle(bank.poses[:, 1])
    mixes = np.array([np.ones_like(angles), 2 * np.cos(angles), 2 * np.sin(angles)]) / len(angles)
    return [(bank.borders @ mix).reshape(2 * REACH + 1, -1).astype(np.float32) for mix in mixes]


@cache
def _sharpening(family: str) -> Singles:
    """From samples of all cells to the coded ones, with each cell's leak into its neighbours undone."""
    coded = codebook(family)[1]
    leak = LEAK * (np.eye(len(coded), k=1) + np.eye(len(coded), k=-1))
    undo = np.linalg.inv(leak + np.diag(1 - leak.sum(axis=1)))
    return np.asarray(np.kron(undo, undo)[coded.ravel()].T, np.float32)
