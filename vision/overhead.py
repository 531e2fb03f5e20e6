"""The table from straight above: the cameras' pictures resampled so that pixels go evenly with inches."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.camera import Camera, Floats
from calibration.errors import PictureError
from calibration.ground import complexes
from vision.frame import Frame, Pixels
from vision.roster import Hill

MARGIN = 2.0  # inches shown around the table
LONGEST_SIDE = 4096  # pixels
_UNSEEN = (34, 32, 30)  # the colour of ground that no camera sees
_STEP = 8  # the lens is projected at every eighth pixel, and interpolated between


@dataclass(frozen=True)
class Region:
    """A rectangle of the table, in inches."""

    left: float
    near: float
    right: float
    far: float

    def __post_init__(self) -> None:
        if not (0 < self.width < math.inf and 0 < self.depth < math.inf):
            raise PictureError("That part of the table has no size. Choose a larger one.")

    @classmethod
    def of_table(cls, size: tuple[float, float]) -> "Region":
        return cls(-MARGIN, -MARGIN, size[0] + MARGIN, size[1] + MARGIN)

    @classmethod
    def around(cls, points: ArrayLike, margin: float, aspect: float | None = None) -> "Region":
        """The least region that holds the points with a margin, widened or deepened to an aspect ratio."""
        flat = np.asarray(points, dtype=float).reshape(-1, 2)
        x, y = ((flat.min(axis=0) + flat.max(axis=0)) / 2).tolist()
        across, along = (np.ptp(flat, axis=0) / 2 + margin).tolist()
        if aspect:
            across, along = max(across, along * aspect), max(along, across / aspect)
        return cls(x - across, y - along, x + across, y + along)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def depth(self) -> float:
        return self.far - self.near


@dataclass(frozen=True)
class CameraFrame:
    frame: Frame
    camera: Camera


@dataclass(frozen=True)
class Overhead:
    """The picture's outer edges are exactly the region's, with the far edge at the top."""

    pixels: Pixels  # BGR
    region: Region

    @property
    def scale(self) -> float:
        """Pixels to the inch."""
        return float(self.pixels.shape[1] / self.region.width)

    def pixel_from_table(self, points: ArrayLike) -> Floats:
        return _pixel_from_table(points, self.region, (self.pixels.shape[1], self.pixels.shape[0]))

    def jpeg(self, quality: int = 85) -> bytes:
        return cv2.imencode(".jpg", self.pixels, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def overhead(
    views: Sequence[CameraFrame],
    region: Region,
    width_px: int | None = None,
    hills: Iterable[Hill] = (),
    height_px: int | None = None,
) -> Overhead:
    """Each spot comes from the camera most nearly above it. With no size, the cameras' detail is kept."""
    cameras = tuple(view.camera for view in views)
    width = width_px or region.width * max((_detail(camera, region) for camera in cameras), default=16)
    height = height_px or width * region.depth / region.width
    fit = min(1, LONGEST_SIDE / max(width, height))
    size = max(1, round(width * fit)), max(1, round(height * fit))
    pixels = np.empty((size[1], size[0], 3), np.uint8)
    cv2.rectangle(pixels, (0, 0), size, _UNSEEN, cv2.FILLED)
    for view, share in zip(views, shares_of(cameras, region, size, tuple(hills)), strict=True):
        if share:
            share.draw(view.frame, pixels)
    return Overhead(pixels, region)


def recast(
    outline: Iterable[tuple[float, float]], cameras: Sequence[Camera], height: float, shown_at: float = 0.0
) -> tuple[tuple[float, float], ...]:
    """Where an outline truly is at `height`, having been traced on a picture drawn for `shown_at`."""
    points = np.array(list(outline), dtype=float).reshape(-1, 2)
    if cameras:
        pixels = [camera.image_from_table(points, shown_at) for camera in cameras]
        costs = [_cost(camera, points, seen) for camera, seen in zip(cameras, pixels, strict=True)]
        cast = [camera.table_from_image(seen, height) for camera, seen in zip(cameras, pixels, strict=True)]
        points = np.array(cast)[np.argmin(costs, axis=0), np.arange(len(points))]
    return tuple((round(x, 2), round(y, 2)) for x, y in points.tolist())


@dataclass(frozen=True)
class Share:
    """The part of an overhead picture that one camera fills."""

    box: tuple[slice, slice]
    mask: Pixels
    xs: NDArray[np.float32]
    ys: NDArray[np.float32]
    halvings: int
    interpolation: int

    def draw(self, frame: Frame, pixels: Pixels, part: tuple[slice, slice] = np.s_[:, :]) -> None:
        """Fills in the overhead picture, within a part of this share's box."""
        colour = frame.colour()
        for _ in range(self.halvings):  # sampling a much finer picture would make tags and grass shimmer
            even = colour[: colour.shape[0] // 2 * 2, : colour.shape[1] // 2 * 2]
            colour = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        drawn = cv2.remap(
            colour, self.xs[part], self.ys[part], self.interpolation, borderMode=cv2.BORDER_REPLICATE
        )
        cv2.copyTo(drawn, self.mask[part], pixels[self.box][part])


@lru_cache(maxsize=3)
def shares_of(
    cameras: tuple[Camera, ...], region: Region, size: tuple[int, int], hills: tuple[Hill, ...]
) -> list[Share | None]:
    # The grid's points are the centres of blocks of pixels, with one block to spare on every side.
    xs, ys = ((np.arange(-1, side // _STEP + 2) + 0.5) * _STEP / side for side in size)
    grid = np.stack(np.meshgrid(region.left + xs * region.width, region.far - ys * region.depth), axis=-1)
    grounds = [camera.ground.showing(hills) for camera in cameras]
    projected = [
        camera.image_from_table(grid, ground.mound_heights(complexes(grid)))
        for camera, ground in zip(cameras, grounds, strict=True)
    ]
    costs = [_cost(camera, grid, pixels) for camera, pixels in zip(cameras, projected, strict=True)]
    taken = np.zeros((size[1], size[0]), np.uint8)
    shares: list[Share | None] = []
    for index, (camera, pixels) in enumerate(zip(cameras, projected, strict=True)):
        detail = _detail(camera, region) * region.width / size[0]
        halvings = max(0, math.floor(math.log2(detail) + 0.3))
        maps = [_enlarged(pixels[..., axis], size) for axis in (0, 1)]
        for hill in grounds[index].terraces:
            _raise(maps, hill, camera, grid, region)
        mask = _within(maps[0], -0.5, camera.size[0] - 0.5) & _within(maps[1], -0.5, camera.size[1] - 0.5)
        if len(cameras) > 1:
            # Shares overlap by a block, so that no gap opens along a seam.
            best = cv2.dilate(np.uint8(255) * (np.argmin(costs, axis=0) == index), np.ones((3, 3), np.uint8))
            mask &= ~taken & _within(_enlarged(best, size), 1, 256)
            taken |= mask
        x, y, width, height = cv2.boundingRect(mask)
        box = np.s_[y : y + height, x : x + width]
        across, down = ((each[box] + np.float32(0.5)) / 2**halvings - np.float32(0.5) for each in maps)
        interpolation = cv2.INTER_CUBIC if detail < 0.5 else cv2.INTER_LINEAR
        shares.append(
            Share(box, np.array(mask[box]), across, down, halvings, interpolation) if width else None
        )
    return shares


def _raise(maps: list[NDArray[np.float32]], hill: Hill, camera: Camera, grid: Floats, region: Region) -> None:
    """Within a hill's outline, looks at its top and not at the table beneath."""
    size = maps[0].shape[1], maps[0].shape[0]
    top = np.zeros(maps[0].shape, np.uint8)
    corners = np.clip(_pixel_from_table(hill.outline, region, size), -1e6, 1e6)
    cv2.fillPoly(top, [corners.round().astype(np.int32)], 1)
    x, y, width, height = cv2.boundingRect(top)
    if not width:
        return
    left, upper = x // _STEP, y // _STEP
    blocks = grid[upper : (y + height) // _STEP + 3, left : (x + width) // _STEP + 3]
    pixels = camera.image_from_table(blocks, hill.height)
    box = np.s_[upper * _STEP : y + height, left * _STEP : x + width]
    for axis, each in enumerate(maps):
        np.copyto(each[box], _enlarged(pixels[..., axis], top[box].shape[::-1]), where=top[box].view(bool))


def _within(values: NDArray[np.float32], least: float, most: float) -> Pixels:
    return np.asarray(cv2.inRange(values, np.array(least), np.array(most)), np.uint8)


def _enlarged(blocks: ArrayLike, size: tuple[int, ...]) -> NDArray[np.float32]:
    whole = cv2.resize(np.asarray(blocks, np.float32), None, fx=_STEP, fy=_STEP)
    return np.asarray(whole[_STEP : _STEP + size[1], _STEP : _STEP + size[0]], np.float32)


def _cost(camera: Camera, points: Floats, pixels: Floats) -> Floats:
    """How slantingly a camera sees each point. One that doesn't see it at all comes last."""
    slant = np.linalg.norm(points - camera.position[:2], axis=-1) / camera.position[2]
    inside = ((pixels >= 0) & (pixels <= np.subtract(camera.size, 1))).all(axis=-1)
    return np.asarray(slant + 1e6 * ~inside)


def _detail(camera: Camera, region: Region) -> float:
    """Roughly the camera's pixels to the inch, where it sees the region best."""
    x, y, z = camera.position
    aside = np.clip((x, y), (region.left, region.near), (region.right, region.far)) - (x, y)
    return camera.focal / math.hypot(*aside, z)


def _pixel_from_table(points: ArrayLike, region: Region, size: tuple[int, int]) -> Floats:
    shares = (np.asarray(points, dtype=float) - (region.left, region.far)) / (region.width, -region.depth)
    return np.asarray(shares * size - 0.5)
