"""Paints the overlay's display list with OpenCV, as the page paints it with SVG."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from battle.film.lettering import BOLD, bgr, measure, stain, write
from battle.overlay.shapes import Circle, Label, Painted, Polygon, Polyline, Shape
from calibration.camera import Floats
from vision.frame import Pixels
from vision.overhead import Region

_SHIFT = 4  # bits of sub-pixel precision
_TURNS = np.linspace(0, 2 * np.pi, 40, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


def paint(pixels: Pixels, region: Region, shapes: Iterable[Shape]) -> None:
    """Draws on a BGR picture of the region, or on a BGRA one with its colours premultiplied."""
    scale = pixels.shape[1] / region.width

    def placed(points: ArrayLike) -> Floats:
        return np.asarray(
            (np.reshape(points, (-1, 2)) - np.array((region.left, region.far))) * (scale, -scale)
        )

    for shape in shapes:
        match shape:
            case Polygon():
                _outlined(pixels, [placed(ring) for ring in shape.rings if ring], shape, scale)
            case Circle():
                _outlined(pixels, [placed(shape.centre) + _CIRCLE * shape.radius * scale], shape, scale)
            case Polyline() if shape.stroke and shape.points:
                stroke(pixels, [placed(shape.points)], shape.stroke, shape.width * scale, shape.dash * scale)
            case Label():
                centre, size = placed(shape.centre)[0], shape.size * scale
                half = np.array(shape.box) * scale / 2
                _outlined(pixels, [rounded_box(centre - half, centre + half, half[1] / 2)], shape, scale)
                size *= min(1, (2 * half[0] - size / 2) / max(1, measure(shape.text, size, BOLD)))
                write(pixels, shape.text, (centre[0], centre[1]), size, bgr(shape.colour), BOLD, align=0.5)


def rounded_box(low: ArrayLike, high: ArrayLike, radius: float) -> Floats:
    centres = np.where(_CIRCLE > 0, np.subtract(high, radius), np.add(low, radius))
    return np.asarray(centres + _CIRCLE * radius)


def fill(pixels: Pixels, rings: Sequence[Floats], colour: str) -> None:
    """Even-odd. Points are in pixels from the picture's top left corner, and `colour` may have an alpha."""
    _lay(pixels, rings, colour, 0)


def stroke(pixels: Pixels, runs: Sequence[Floats], colour: str, width: float, dash: float = 0.0) -> None:
    if width > 0:
        _lay(pixels, [piece for run in runs for piece in _dashes(run, dash)] if dash else runs, colour, width)


def _outlined(pixels: Pixels, rings: list[Floats], style: Painted, scale: float) -> None:
    if style.fill:
        fill(pixels, rings, style.fill)
    if style.stroke:
        closed = [np.vstack([ring, ring[:1]]) for ring in rings]
        stroke(pixels, closed, style.stroke, style.width * scale, style.dash * scale)


def _dashes(run: Floats, dash: float) -> list[Floats]:
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(run, axis=0).T))])
    starts = np.arange(0, along[-1], max(2 * dash, along[-1] / 5000))
    stops = starts[:, None] + np.linspace(0.1, 0.9, 4) * dash  # their round ends make up the rest
    return list(np.stack([np.interp(stops, along, run[:, axis]) for axis in (0, 1)], axis=-1))


def _lay(pixels: Pixels, runs: Sequence[Floats], colour: str, width: float) -> None:
    """OpenCV's own smoothing fattens shapes and has only whole widths, so they are drawn large and shrunk."""
    if not runs:
        return
    points = np.vstack(runs)
    low = np.maximum(np.floor(points.min(axis=0) - width), 0).astype(int)
    size = np.minimum(np.ceil(points.max(axis=0) + width), pixels.shape[1::-1]).astype(int) - low
    if size.min() <= 0:
        return
    fine = 4 if size.prod() < 100_000 else 2
    ink = np.zeros(size[::-1] * fine, np.uint8)
    exact = np.clip(((points - low) * fine - 0.5) * 2**_SHIFT, -(2**27), 2**27).round().astype(np.int32)
    pieces = np.split(exact, np.cumsum([len(run) for run in runs[:-1]], dtype=int))
    if width:
        cv2.polylines(ink, pieces, False, (255,), max(1, round(width * fine - 1)), cv2.LINE_8, _SHIFT)
    else:
        cv2.fillPoly(ink, pieces, (255,), cv2.LINE_8, _SHIFT)
    shrunk = np.asarray(cv2.resize(ink, size.tolist(), interpolation=cv2.INTER_AREA), np.uint8)
    stain(pixels, shrunk, low[0], low[1], bgr(colour), int(colour[7:] or "ff", 16) / 255)
