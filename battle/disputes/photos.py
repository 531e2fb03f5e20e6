"""Takes a verdict's pictures from the cameras' full-size frames. The lines are left off, as they may yet be moved."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from battle.disputes.verdict import Inset, Verdict
from battle.film.paint import paint
from battle.overlay.drawing import draw
from battle.overlay.illustration import blank, encoded
from battle.overlay.scene import Scene
from battle.overlay.shapes import Shape
from calibration.camera import Camera
from rules.errors import Refused
from rules.table.table import Table
from vision.close_up import place_close_up
from vision.frame import Frame, Pixels
from vision.live_tracker import LiveTracker
from vision.overhead import Region
from vision.roster import Fix, TagRoster
from vision.sources import read_picture

PHOTO_WIDTH, SHOWN_WIDTH = 1280, 700
PHOTO_ASPECT = 16 / 9
INSET_WIDTH = 480
CLOSE_UP_ERROR = 0.07  # inches, beyond which a close-up would mislead the eye


@dataclass(frozen=True)
class Photos:
    """JPEGs."""

    table: bytes | None = None
    insets: dict[int, bytes] = field(default_factory=dict)
    close_up: bool = False


def photograph(live_tracker: LiveTracker, verdict: Verdict, scene: Scene) -> Photos:
    region = photo_region(verdict)
    photo = live_tracker.overhead(PHOTO_WIDTH, region)
    pixels = photo.pixels.copy() if photo else blank(region, PHOTO_WIDTH)
    lines = line_shapes(verdict, region, SHOWN_WIDTH)
    # The lines are in the scene only so that the units' names keep off them.
    scene = replace(
        scene, marks=[mark.model_copy(update={"text": ""}) for mark in verdict.marks], drawn=not photo
    )
    paint(pixels, region, [shape for shape in _drawn(scene, region, SHOWN_WIDTH) if shape not in lines])
    insets = {
        index: picture.jpeg(92)
        for index, inset in enumerate(verdict.reading.insets if verdict.reading else ())
        if (picture := live_tracker.overhead(INSET_WIDTH, inset_region(inset)))
    }
    return Photos(encoded(pixels), insets)


def photo_region(verdict: Verdict) -> Region:
    assert verdict.reading
    points = [*verdict.reading.line, *(inset.point for inset in verdict.reading.insets)]
    return Region.around(points, 3.5, PHOTO_ASPECT)


def inset_region(inset: Inset) -> Region:
    return Region.around([inset.point], inset.across / 2)


def line_shapes(verdict: Verdict, region: Region, shown_width: int) -> list[Shape]:
    """The measured line and the limit, with no label."""
    marks = [mark.model_copy(update={"text": ""}) for mark in verdict.marks]
    return _drawn(Scene(Table((1, 1)), [], {}, marks), region, shown_width)


def _drawn(scene: Scene, region: Region, shown_width: int) -> list[Shape]:
    return draw(scene, shown_width / region.width, (region.left, region.near, region.right, region.far))


def from_close_up(verdict: Verdict, roster: TagRoster, known: Mapping[str, Fix], photo: bytes) -> Photos:
    """The insets that a photo shows, and can place well enough to judge an edge by."""
    frame = read_picture(photo)
    close_up, measured = place_close_up(roster, known, frame), [key for key, _ in verdict.places]
    if close_up.moved.intersection(measured):
        raise Refused("A stand has moved since it was measured. Start a new dispute.")
    errors, insets = [], {}
    for index, inset in enumerate(verdict.reading.insets if verdict.reading else ()):
        ground = min(known.values(), key=lambda fix: math.dist((fix.x, fix.y), inset.point)).ground
        errors.append(close_up.error_at(inset.point, ground))
        if errors[-1] <= CLOSE_UP_ERROR:
            insets[index] = encoded(_cut(frame, close_up.camera, inset, ground))
    if insets:
        return Photos(insets=insets, close_up=True)
    if min(errors, default=math.inf) == math.inf:
        raise Refused("That photo shows neither end of the line. Get an end in it, with the tags about it.")
    raise Refused("That photo's tags don't place it well enough. Get more tags in it, and don't crop it.")


def _cut(frame: Frame, camera: Camera, inset: Inset, height: float) -> Pixels:
    """Sampled at twice the size and shrunk, as a close-up may hold more detail than an inset."""
    steps = ((np.arange(2 * INSET_WIDTH) + 0.5) / (2 * INSET_WIDTH) - 0.5) * inset.across
    grid = np.stack(np.meshgrid(inset.point[0] + steps, inset.point[1] - steps), axis=-1)
    places = camera.image_from_table(grid, height).astype(np.float32)
    large = cv2.remap(frame.colour(), places[..., 0], places[..., 1], cv2.INTER_CUBIC)
    return np.asarray(cv2.resize(large, (INSET_WIDTH, INSET_WIDTH), interpolation=cv2.INTER_AREA), np.uint8)
