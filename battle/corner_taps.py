"""The table's corners, as a page sends them and is shown what they make."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from battle.positions import place_of
from calibration.camera import Camera
from calibration.corners import in_order
from calibration.errors import PictureError
from rules.charts import Strict
from rules.errors import Refused
from rules.table.accuracy import range_error
from rules.table.pieces import Point, spot
from vision.live_tracker import LiveTracker
from vision.points import fix_at
from vision.tapped_corners import TappedCorners, known_of

USUAL_RANGE = 12.0
CAREFUL_TAP = 0.1  # inches that a point picked under the magnifier may be from what was meant
Share = Annotated[float, Field(ge=0, le=1)]


class CornersNeeded(PictureError):
    def __init__(self) -> None:
        super().__init__(
            "That photo is from another place. Tap the table's corners on it, or lay anchor cards."
        )


class CornersFound(BaseModel):
    """Points are shares of the picture's width and height, from its top left."""

    edges: list[list[Point]]  # the near, right, far and left, as the lens bends them
    feet: list[list[Point]]  # a line at every foot
    error: float  # of a range of 12 inches in the middle of the table


class CornerTaps(Strict):
    """The four corners in any order, and then any points along the edges."""

    points: list[tuple[Share, Share]] = Field(min_length=4, max_length=20)
    turned: bool = False  # the table's length runs the other way from the one that fits best
    slop: Share = 0.0  # how far the roughest point may have missed, as a share of the picture's width

    def read(self, live_tracker: LiveTracker, table: Point) -> tuple[TappedCorners, CornersFound]:
        camera = pictured_by(live_tracker)
        if not (raw := live_tracker.raw(camera)):
            raise Refused("There is no picture to tap yet. Take a photo, or start a camera.")
        frame, prior = raw[0], live_tracker.prior(camera)
        size = frame.grey.shape[1], frame.grey.shape[0]
        pixels = [(x * size[0] - 0.5, y * size[1] - 0.5) for x, y in self.points]
        taps = in_order(size, pixels[:4], table, *known_of(frame, prior))
        a, b, c, d = taps.corners
        taps = replace(
            taps,
            corners=(b, c, d, a) if self.turned else taps.corners,
            edges=tuple(pixels[4:]),
            slop=self.slop * size[0],
        )
        corners = TappedCorners.on(frame, taps)
        fit, (length, depth) = corners.fit(frame, table, prior), table
        ends = [((length + way * USUAL_RANGE) / 2, depth / 2) for way in (-1, 1)]
        near, far = (spot(end).put(place_of(fix_at(end, CAREFUL_TAP, fit))) for end in ends)
        ring = [(0.0, 0.0), (length, 0.0), table, (0.0, depth)]
        feet = [((x, 0.0), (x, depth)) for x in np.arange(12, length, 12).tolist()]
        feet += [((0.0, y), (length, y)) for y in np.arange(12, depth, 12).tolist()]
        return corners, CornersFound(
            edges=[_pictured(fit.camera, ring[n], ring[n - 3]) for n in range(4)],
            feet=[_pictured(fit.camera, *line) for line in feet],
            error=range_error(near, far),
        )


def pictured_by(live_tracker: LiveTracker) -> int | None:
    """The camera whose picture is tapped: the first live one, or else None for the last photo."""
    return next((n for n, status in enumerate(live_tracker.statuses) if status.state == "live"), None)


def _pictured(camera: Camera, start: Point, end: Point) -> list[Point]:
    shares = (camera.image_from_table(np.linspace(start, end, 17)) + 0.5) / camera.size
    return [(x, y) for x, y in shares.round(4).tolist()]
