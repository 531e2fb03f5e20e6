"""Finds tags that the library can't, by using what it doesn't know: the table's plane and the tags' sizes.

The picture is redrawn from straight above, so that every tag is a square of known size. Three filters find
whatever has a tag's border, a bank of borders gives each one's turn, and the cells inside are correlated
with the codes. Nothing needs an unbroken outline, so tiny and partly covered tags are found alike.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Camera, Floats
from calibration.squares import corners_of, side_by_area
from calibration.tags import FAMILIES, bitmaps
from vision.frame import Pixels
from vision.roster import Box, Roster
from vision.tags.align import FAINTEST, Singles
from vision.tags.reading import Reading, codebook, confirm

Integers = NDArray[np.intp]

PITCH = 1.5  # pixels a cell in the redrawn picture
REACH = 11  # pixels from a tag's centre to beyond its corners
TILE = 1400  # pixels: a larger table is redrawn in parts
SMALLEST = 0.9  # pixels a cell in the camera's own picture, below which nothing can be read
SIZE_STEP = 1.12  # the spread of sizes that one pass copes with
LEAST_RING, LEAST_BORDER = 0.26, 0.38  # correlations that pass each stage
EXPECTED, UNEXPECTED = 1.17, 1.45  # border plus code, for a tag that is in the roster and one that is not
LEAK = 0.15  # of a cell's light into each neighbour
MOST_PEAKS, BATCH = 4000, 200  # in one tile, and judged at once
POSES = 6  # tried for each peak


def apparent_sizes(roster: Roster, camera: Camera) -> list[float]:
    """The sizes that the stands' tags can have when cast down onto the table."""
    above = camera.position[2]
    grounds = {0.0, *(hill.height for hill in roster.hills)}
    raised = {(mount.size, mount.height + ground) for mount in roster.mounts for ground in grounds}
    return [size * above / (above - height) for size, height in raised if height < above / 2]


def search(
    grey: Pixels,
    camera: Camera,
    family: str,
    box: Box,
    sizes: Iterable[float],
    expected: Collection[int],
    known: Iterable[Reading] = (),
) -> list[Reading]:
    """Tags of about these sizes with their centres in a box on the table, apart from those already known."""
    found = list(known)
    already = len(found)
    for size in _passes(sizes):
        step = size / FAMILIES[family].outlined / PITCH
        for tile in _tiles(box, TILE * step):
            origin = np.array([tile[0] - REACH * step, tile[3] + REACH * step])
            redrawn = _redraw(grey, camera, origin, tile, step)
            if redrawn is None:
                continue
            taken = np.array([reading.centre for reading in found]).reshape(-1, 2)
            for tag, pixel, scale, facing, match in _suspects(redrawn, family):
                if tag not in expected and match < UNEXPECTED:
                    continue
                square = corners_of(origin + pixel * (step, -step), size * scale, facing)
                corners = camera.image_from_table(square)
                if (np.hypot(*(taken - corners.mean(axis=0)).T) < 0.7 * side_by_area(corners)).any():
                    continue
                if reading := confirm(grey, family, tag, corners):
                    found.append(reading)
                    taken = np.vstack([taken, reading.centre])
    return found[already:]


def _passes(sizes: Iterable[float]) -> Iterator[float]:
    left = sorted(sizes)
    while left:
        alike = [size for size in left if size <= left[0] * SIZE_STEP]
        yield (alike[0] * alike[-1]) ** 0.5
        left = left[len(alike) :]


def _tiles(box: Box, largest: float) -> Iterator[Box]:
    xs, ys = (np.linspace(a, b, int((b - a) / largest) + 2) for a, b in (box[::2], box[1::2]))
    for column in range(len(xs) - 1):
        for row in range(len(ys) - 1):
            yield xs[column], ys[row], xs[column + 1], ys[row + 1]


def _redraw(grey: Pixels, camera: Camera, origin: Floats, box: Box, step: float) -> Singles | None:
    """The table from straight above, `step` inches to a pixel, with `origin` at the top left."""
    coarse = 8  # the lens bends so gently that projecting every eighth pixel is enough
    columns, rows = (int(((b - a) / step + 2 * REACH) / coarse) + 3 for a, b in (box[::2], box[1::2]))
    across, down = ((np.arange(count) - 0.5) * coarse - 0.5 for count in (columns, rows))
    knots = camera.image_from_table(origin + np.stack(np.meshgrid(across, down), axis=-1) * (step, -step))
    inside = np.asarray(((knots >= 0) & (knots < camera.size)).all(axis=-1))
    if inside[:, 1:].sum() < 2:
        return None
    strides = np.linalg.norm(np.diff(knots, axis=1), axis=-1)[inside[:, 1:]] / coarse
    if strides.max() * PITCH < SMALLEST:
        return None
    stride = float(np.median(strides))
    low = np.maximum(knots[inside].min(axis=0) - 2 * coarse * stride, 0).astype(int)
    high = (knots[inside].max(axis=0) + 2 * coarse * stride).astype(int)
    source = grey[low[1] : high[1], low[0] : high[0]]
    if stride > 1.5:
        source = np.asarray(cv2.blur(source, (int(stride / 2 + 0.25) * 2 + 1,) * 2), np.uint8)
    where = cv2.resize((knots - low).astype(np.float32), None, fx=coarse, fy=coarse)[coarse:, coarse:]
    redrawn = cv2.remap(source, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(redrawn, np.float32)


def _suspects(redrawn: Singles, family: str) -> list[tuple[int, Floats, float, float, float]]:
    """The tag, pixel, scale, facing and match of each thing that looks like a tag, likeliest first."""
    peaks, suspects = _peaks(redrawn, family), []
    for first in range(0, len(peaks), BATCH):
        poses, fits = _poses(redrawn, family, peaks[first : first + BATCH])
        if not len(poses):
            continue
        codes, matches = _codes(redrawn, family, poses)
        matches += fits
        for number in np.flatnonzero(matches.max(axis=1) > EXPECTED):
            best = number, matches[number].argmax()
            turn, tag = divmod(int(codes[best]), FAMILIES[family].count)
            x, y, scale, facing = poses[best]
            suspects.append((tag, np.array([x, y]), scale, facing + 90 * turn, float(matches[best])))
    return sorted(suspects, key=lambda suspect: -suspect[-1])


def _poses(redrawn: Singles, family: str, peaks: Integers) -> tuple[Floats, Singles]:
    """For each peak with a fair border, its best few poses and their correlations: a covered one can mislead."""
    poses, borders, areas = _bank(family)
    windows = np.lib.stride_tricks.sliding_window_view(redrawn, (2 * REACH + 1,) * 2)
    patches = windows[peaks[:, 1] - REACH, peaks[:, 0] - REACH].reshape(len(peaks), -1)
    patches = patches - patches.mean(axis=1, keepdims=True)
    spread = patches**2 @ areas - (patches @ areas) ** 2 / areas.sum(axis=0)
    fits = patches @ borders / np.sqrt(np.maximum(spread, 1))
    likely = fits.max(axis=1) > LEAST_BORDER
    chosen = np.argpartition(-fits[likely], POSES, axis=1)[:, :POSES]
    tried = poses[chosen]
    tried[..., :2] += peaks[likely, None]
    return tried, np.take_along_axis(fits[likely], chosen, axis=1)


def _codes(redrawn: Singles, family: str, poses: Floats) -> tuple[Integers, Singles]:
    """The row of the codebook that best matches the cells in each pose, and its correlation."""
    codes, coded = codebook(family)
    cells = (np.argwhere(np.ones_like(coded)) - (len(coded) - 1) / 2) @ np.array([1j, 1]) * PITCH
    x, y, scale, turn = poses.reshape(-1, 4).T[..., None]
    where = (x + 1j * y + scale * np.exp(1j * np.radians(turn)) * cells).astype(np.complex64)
    samples = cv2.remap(redrawn, where.real.copy(), where.imag.copy(), cv2.INTER_LINEAR)
    dark, light = np.sort(samples)[:, [len(cells) // 10, -len(cells) // 10]].T[..., None]
    # Clipped, so that a figure darker than the ink counts for no more than a black cell.
    shades = np.clip((samples @ _sharpening(family) - dark) / (light - dark + 1), 0.2, 0.8)
    matches = _normalised(shades) @ _normalised(codes).T
    best = matches.argmax(axis=1)
    return best.reshape(-1, POSES), matches[np.arange(len(best)), best].reshape(-1, POSES)


def _normalised(rows: Singles) -> Singles:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-6), np.float32)


def _peaks(redrawn: Singles, family: str) -> Integers:
    """Pixels at the middle of something like a border, in any turn."""
    side = (round(FAMILIES[family].cells * PITCH) | 1,) * 2
    variance = cv2.sqrBoxFilter(redrawn, -1, side) - cv2.blur(redrawn, side) ** 2
    ring, cosine, sine = (cv2.filter2D(redrawn, -1, kernel) for kernel in _harmonics(family))
    score = (ring + cv2.magnitude(cosine, sine)) / (side[0] * np.sqrt(np.maximum(variance, FAINTEST**2)))
    best = (score > LEAST_RING) & (score == cv2.dilate(score, np.ones((5, 5), np.uint8)))
    peaks = np.argwhere(best[REACH:-REACH, REACH:-REACH]) + REACH
    return peaks[np.argsort(-score[peaks[:, 0], peaks[:, 1]])[:MOST_PEAKS], ::-1]


def _borders(family: str, poses: Floats) -> tuple[Singles, Singles]:
    """The border that all of a family's tags share, and the area of a tag, in each pose: (pixels, poses)."""
    fine, coded = 8, codebook(family)[1]
    signs = np.where(coded, 0, bitmaps(family)[0] / 127.5 - 1)
    signs[~coded] -= signs[~coded].mean()
    layers = np.pad(np.dstack([signs, np.ones_like(signs)]), ((1, 1), (1, 1), (0, 0))).astype(np.float32)
    drawn = cv2.GaussianBlur(layers.repeat(fine, axis=0).repeat(fine, axis=1), (0, 0), 0.3 * fine)
    along = np.arange(-REACH, REACH + 1)
    pixels = (along + 1j * along[:, None]).reshape(-1, 1) - (poses[:, 0] + 1j * poses[:, 1])
    cells = pixels * np.exp(-1j * np.radians(poses[:, 3])) / (poses[:, 2] * PITCH)
    x, y = ((part * fine + (len(drawn) - 1) / 2).astype(np.float32) for part in (cells.real, cells.imag))
    borders, areas = np.moveaxis(cv2.remap(drawn, x, y, cv2.INTER_LINEAR), -1, 0)
    borders = borders - areas * borders.sum(axis=0) / areas.sum(axis=0)
    return borders / np.linalg.norm(borders, axis=0), np.ascontiguousarray(areas)


@cache
def _bank(family: str) -> tuple[Floats, Singles, Singles]:
    """Poses (x, y, scale, turn) near a peak, with their borders and areas."""
    shifts = (-0.7, 0.0, 0.7)
    poses = np.stack(np.meshgrid(shifts, shifts, (0.96, 1.04), np.arange(0, 90, 5.0)), axis=-1).reshape(-1, 4)
    return poses, *_borders(family, poses)


@cache
def _harmonics(family: str) -> list[Singles]:
    """A square border in any turn is nearly a mix of these three kernels."""
    turns = np.arange(0, 90, 5.0)
    borders = _borders(family, np.array([(0, 0, 1, turn) for turn in turns]))[0]
    angles = np.radians(4 * turns)
    mixes = np.array([np.ones_like(angles), 2 * np.cos(angles), 2 * np.sin(angles)]) / len(turns)
    return [(borders @ mix).reshape(2 * REACH + 1, -1).astype(np.float32) for mix in mixes]


@cache
def _sharpening(family: str) -> Singles:
    """From samples of all cells to the coded ones, with each cell's leak into its neighbours undone."""
    coded = codebook(family)[1]
    leak = LEAK * (np.eye(len(coded), k=1) + np.eye(len(coded), k=-1))
    undo = np.linalg.inv(leak + np.diag(1 - leak.sum(axis=1)))
    return np.asarray(np.kron(undo, undo)[coded.ravel()].T, np.float32)
