"""Reads one whole picture from scratch, and calibrates cameras from such readings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from itertools import compress
from threading import Thread

import numpy as np

from calibration.camera import Camera, Floats, Prior
from calibration.errors import PictureError
from calibration.findings import NEEDED
from calibration.fit import calibrate, rough_camera
from calibration.mounts import RAISED
from calibration.squares import squares_from
from calibration.tilts import Scatter
from calibration.views import Seen, TagsInView
from vision.frame import Frame
from vision.placing import MISSHAPEN, Placer, casts_of, level_of
from vision.relief import Relief, groups_of, nearest_groups
from vision.roster import Box, TagRoster
from vision.stances import Casts
from vision.tags.reading import Reading, full_scale, read_at, read_either_way, read_tags
from vision.tags.search import apparent_sizes, search

GLANCE = 1280  # pixels along a picture's longer side that usually suffice for anchors
OVERHANG = 2.0  # inches beyond the table's edge where a tab or a raised flag can appear


@dataclass(frozen=True)
class Picture:
    """All that was read in one camera's frame."""

    name: str
    prior: Prior
    camera: Camera  # rough
    readings: tuple[Reading, ...]


def repeated(readings: Iterable[Reading]) -> set[int]:
    return {tag for tag, count in Counter(reading.tag for reading in readings).items() if count > 1}


def listed(items: Iterable[object]) -> str:
    *most, last = [str(item) for item in items]
    return f"{', '.join(most)} and {last}" if most else last


def whole_table(roster: TagRoster, camera: Camera) -> Box:
    """Where tags can appear when cast down to the table, raised ones included."""
    points = np.array([(0, 0), roster.size, *(anchor.at for anchor in roster.anchors)])
    corners = np.array([points.min(axis=0) - OVERHANG, points.max(axis=0) + OVERHANG])
    highest = max((m.height for m in roster.mounts), default=0) + max(
        (h.height for h in roster.hills), default=0
    )
    share = min(highest / camera.position[2], 0.5)
    both = np.vstack([corners, corners + (corners - camera.position[:2]) * share / (1 - share)])
    return (*both.min(axis=0).tolist(), *both.max(axis=0).tolist())


def glance(frame: Frame, family: str) -> list[Reading]:
    """The large tags, quickly."""
    return read_either_way(frame.grey, family, 1 / max(1, max(frame.grey.shape) // GLANCE))


def picture_of(
    roster: TagRoster, size: tuple[int, int], prior: Prior, name: str, readings: Sequence[Reading]
) -> Picture:
    _require_anchors(roster, name, readings, NEEDED - 1)
    view = TagsInView(name, size, readings[0].mirrored, prior, tuple(_anchors(roster, readings)))
    try:
        return Picture(name, prior, rough_camera(view), tuple(readings))
    except PictureError:
        _require_anchors(roster, name, readings, NEEDED)  # the likelier cause, and the easier cure
        raise


def read_table(roster: TagRoster, frame: Frame, prior: Prior, name: str, readings: list[Reading]) -> Picture:
    """Finds the camera from the library's readings, and then the tags that the library missed."""
    prior = replace(prior, focal=prior.focal or frame.focal)
    camera = picture_of(roster, (frame.grey.shape[1], frame.grey.shape[0]), prior, name, readings).camera
    anchors = _anchors(roster, readings)
    expected = {mount.tag for mount in roster.mounts} | {anchor.tag for anchor in roster.anchors}
    printed = float(np.median([_side(camera, seen.corners) / seen.size for seen in anchors]))
    sizes = [size * printed for size in apparent_sizes(roster, camera)]
    if len(anchors) < len(roster.anchors):
        sizes += [anchor.size * printed for anchor in roster.anchors]
    if strays := [_side(camera, reading.corners) for reading in readings if reading.tag not in expected]:
        sizes.append(float(np.median(strays)))
    box = whole_table(roster, camera)
    readings = readings + search(frame.grey, camera, roster.family, box, sizes, expected, readings)
    _require_anchors(roster, name, readings, NEEDED)
    return Picture(name, prior, camera, tuple(readings))


@cache
def start_loading_solver() -> None:
    """It takes as long to load as a first picture takes to read, and the two can use a core each."""
    Thread(target=import_module, args=("scipy.optimize",)).start()


def read_thoroughly(roster: TagRoster, frame: Frame, prior: Prior, name: str) -> Picture:
    start_loading_solver()
    try:
        return read_table(roster, frame, prior, name, read_tags(frame, roster.family))
    except PictureError:  # the anchors may lie in deep shade
        return read_table(roster, frame, prior, name, read_tags(frame, roster.family, faint=True))


def read_quickly(roster: TagRoster, frame: Frame, prior: Prior, name: str, persist: bool) -> Picture:
    """Spares the library's slow pass if every tag is found without it, or if it need not `persist`."""
    start_loading_solver()
    try:
        picture = read_table(roster, frame, prior, name, glance(frame, roster.family))
    except PictureError:
        if not persist:
            raise
        return read_thoroughly(roster, frame, prior, name)
    known = list(picture.readings)
    wanted = {mount.tag for mount in roster.mounts}
    if wanted and wanted <= {reading.tag for reading in known}:
        return picture
    more = read_at(frame.grey, roster.family, full_scale(frame.grey), picture.camera.mirrored, known)
    return replace(picture, readings=(*known, *more))


def placers_for(roster: TagRoster, pictures: Sequence[Picture]) -> list[Placer]:
    """Calibrates the cameras together from the tags on the bare table, and then the hills from those on them."""
    views = []
    for picture in pictures:
        _require_anchors(roster, picture.name, picture.readings, NEEDED)
        tags, camera = _anchors(roster, picture.readings) + _on_bare_table(roster, picture), picture.camera
        views.append(TagsInView(picture.name, camera.size, camera.mirrored, picture.prior, tuple(tags)))
    calibration = calibrate(views, [picture.camera for picture in pictures], roster.size, roster.tape_check)
    relief = Relief(roster.hills, calibration.cameras[0].ground.sag)
    placers = [Placer(roster, calibration, index, relief) for index in range(len(pictures))]
    mounted = [_mounted(roster, picture) for picture in pictures]
    if casts := [
        placer.casts(readings) for placer, readings in zip(placers, mounted, strict=True) if readings
    ]:
        relief.learn(Casts.joined(casts))
    return placers


def _mounted(roster: TagRoster, picture: Picture) -> list[Reading]:
    tags = {mount.tag for mount in roster.mounts} - repeated(picture.readings)
    return [reading for reading in picture.readings if reading.tag in tags]


def _on_bare_table(roster: TagRoster, picture: Picture) -> list[Seen]:
    if not (readings := _mounted(roster, picture)):
        return []
    by_tag = {mount.tag: mount for mount in roster.mounts}
    mounts = [by_tag[reading.tag] for reading in readings]
    casts = casts_of(picture.camera, 0, Scatter(), mounts, readings)
    usable = (nearest_groups(groups_of(roster.hills), casts) < 0) & (np.abs(casts.shear) < MISSHAPEN)
    return [
        Seen(reading.corners, reading.noise, mount.size, level_of(mount), flag=mount.height > RAISED)
        for reading, mount in compress(zip(readings, mounts, strict=True), usable)
    ]


def _side(camera: Camera, corners: Floats) -> float:
    return float(squares_from(camera.table_from_image(corners)).side)


def _anchors(roster: TagRoster, readings: Sequence[Reading]) -> list[Seen]:
    anchors, twice = {anchor.tag: anchor for anchor in roster.anchors}, repeated(readings)
    return [
        Seen(reading.corners, reading.noise, anchors[reading.tag].size, anchor=anchors[reading.tag])
        for reading in sorted(readings, key=lambda reading: reading.tag)
        if reading.tag in anchors and reading.tag not in twice
    ]


def _require_anchors(roster: TagRoster, name: str, readings: Sequence[Reading], least: int) -> None:
    if len(roster.anchors) < NEEDED:
        raise PictureError(
            f"A camera needs {NEEDED} anchors or more, and the set-up has {len(roster.anchors)}. "
            "Add one at each corner of the table."
        )
    found = [seen.anchor.tag for seen in _anchors(roster, readings) if seen.anchor]
    if len(found) >= least:
        return
    if not readings:
        raise PictureError(
            f"No {roster.family} tags can be read in {name}. "
            "Check the focus and the light, and that the sheets are of that tag family."
        )
    twice = sorted(repeated(readings) & {anchor.tag for anchor in roster.anchors})
    absent = [anchor.tag for anchor in roster.anchors if anchor.tag not in found + twice]
    message = f"Only {len(found)} of the {NEEDED} anchors needed can be used in {name}."
    if not found:
        message = f"No anchor can be used in {name}."
    if twice:
        message += f" Tag {listed(twice)} appears more than once: take the copies away."
    if absent:
        message += f" Not found: {listed(absent)}. Bring them into view, uncovered and clear of glare."
    raise PictureError(message)
