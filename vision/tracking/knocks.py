"""Tells a knocked camera from moved stands, and finds the camera's new pose."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from calibration.camera import Camera
from calibration.pose import reposed
from vision.frame import Frame
from vision.surveying import glance, repeated
from vision.tags.reading import Reading, confirm, read_tags
from vision.tracking.spots import Spot

WITNESSES = 5
MARKS = 24  # tags from end to end of the table, which fix a pose as well as all of them would
AGREES, FITS = 0.06, 0.02  # inches: from a tag to its old place, and the same for the median tag


def is_steady(
    frame: Frame, family: str, camera: Camera, spots: Sequence[Spot], anchors: Collection[int], sway: float
) -> bool:
    """Whether most of a few witnesses are exactly where they were: anchors, then the longest at rest."""
    unmoved = shifted = 0
    for spot in sorted(spots, key=lambda spot: (spot.tag not in anchors, spot.since))[: 3 * WITNESSES]:
        if unmoved + shifted == WITNESSES or unmoved > WITNESSES / 2:
            break
        if spot.resting and (reading := confirm(frame.grey, family, spot.tag, spot.reading.corners)):
            if spot.shift_to(reading, camera, sway):
                shifted += 1
            else:
                unmoved += 1
    return unmoved >= 2 and unmoved > shifted


def recover(
    frame: Frame, family: str, camera: Camera, spots: Sequence[Spot], anchors: Collection[int]
) -> tuple[Camera, dict[Spot, Reading]] | None:
    """The new pose, with the spots that were read in their places. None if no pose of this lens fits."""
    resting = [spot for spot in spots if spot.resting]
    marks = _reread(frame, family, camera, [spot for spot in resting if spot.tag in anchors])
    for read in (glance, read_tags):
        if len(marks) < 3:
            readings = read(frame, family)
            unclear = repeated(readings) | repeated(spot.reading for spot in spots)
            by_tag = {r.tag: r for r in readings if r.tag not in unclear and r.mirrored == camera.mirrored}
            marks = {spot: by_tag[spot.tag] for spot in resting if spot.tag in by_tag}
            if not marks:
                return None  # the lights are out or the lens is covered, so a closer look would be wasted
    if len(marks) < 3:
        return None
    camera = _fitted(camera, marks)
    others = sorted((spot for spot in resting if spot not in marks), key=lambda spot: spot.corners[0, 0])
    marks |= _reread(frame, family, camera, others[:: len(others) // MARKS + 1])
    camera = _fitted(camera, marks)
    misses = {
        spot: float(
            np.linalg.norm((camera.table_from_image(r.corners, spot.height) - spot.corners).mean(axis=0))
        )
        for spot, r in marks.items()
    }
    # Stands can be moved in a body, on a tray or a cloth, so the anchors have the last word.
    votes = [miss < AGREES for spot, miss in misses.items() if spot.tag in anchors]
    if np.median(list(misses.values())) > FITS or sum(votes) < max(2, 0.7 * len(votes)):
        return None
    return camera, {spot: reading for spot, reading in marks.items() if misses[spot] < AGREES}


def _reread(frame: Frame, family: str, camera: Camera, spots: Sequence[Spot]) -> dict[Spot, Reading]:
    return {
        spot: reading
        for spot in spots
        if (
            reading := confirm(
                frame.grey, family, spot.tag, camera.image_from_table(spot.corners, spot.height)
            )
        )
    }


def _fitted(camera: Camera, marks: Mapping[Spot, Reading]) -> Camera:
    points, heights = np.array([spot.corners for spot in marks]), np.array([[spot.height] for spot in marks])
    return reposed(camera, points, heights, np.array([reading.corners for reading in marks.values()]))
