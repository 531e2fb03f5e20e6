"""Before anything is bought or hung: where the cameras go, how many, and how small a tag they can read."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from calibration.anchors import Anchor
from calibration.errors import PictureError
from calibration.tags import family_named

# The tracker's measured limit, and a margin for what a hall adds: soft focus, dim light and lens distortion.
LIMIT_PIXELS_PER_CELL = 1.5
MARGIN = 4 / 3

MOST_CAMERAS = 8
TABLE_HEIGHT = 30.0
_BRACKET = 4.0  # from the ceiling down to the lens
_HEADROOM = 36.0  # any lower, and players knock the camera
_SURROUND = 3.0  # seen beyond the table's edge, for aiming by eye and for raised tags
_OVERLAP = 6.0  # seen beyond a seam, so that both cameras have the cards there
_SMALLEST_TAG = 0.5  # home printers blur anything smaller
_WANTED_TAG = 1.0  # a larger one hides the figures, so another camera is better
_STEEP = 40.0  # degrees off the vertical, beyond which figures often hide a tab


@dataclass(frozen=True)
class CameraKind:
    name: str
    pixels: tuple[int, int]
    field_of_view: float  # degrees across the diagonal, as on the box


CAMERA_KINDS = (
    CameraKind("4K webcam, 90°", (3840, 2160), 90),
    CameraKind("1080p webcam, 78°", (1920, 1080), 78),
    CameraKind("1080p wide webcam, 90°", (1920, 1080), 90),
    CameraKind("Phone streaming 1080p", (1920, 1080), 75),
    CameraKind("Phone streaming 4K", (3840, 2160), 75),
    CameraKind("Phone taking 12-megapixel photos", (4032, 3024), 80),
)


@dataclass(frozen=True)
class Plan:
    cameras: tuple[tuple[float, float], ...]  # the spot on the table straight below each
    height: float  # of the lenses above the table
    turned: bool  # the picture's long side runs across the table, not along it
    covers: tuple[float, float]  # what one camera sees, along x and y
    pixels_per_inch: float
    tag_size: float  # the smallest that is reliable
    anchors: tuple[Anchor, ...]
    advice: tuple[str, ...]


def smallest_tag(pixels_per_inch: float, family: str = "tag36h11") -> float:
    size = family_named(family).outlined * LIMIT_PIXELS_PER_CELL * MARGIN / pixels_per_inch
    return max(_SMALLEST_TAG, math.ceil(size * 10 - 1e-9) / 10)


def plan(
    table: tuple[float, float],
    ceiling: float,
    camera: CameraKind,
    family: str = "tag36h11",
    table_height: float = TABLE_HEIGHT,
) -> Plan:
    """The fewest cameras, in one row, that read a tag of an inch or less. Heights are from the floor."""
    for name, value, least, most in (
        ("table's length in inches", table[0], 12, 600),
        ("table's depth in inches", table[1], 12, 600),
        ("ceiling's height in inches", ceiling, 12, 1200),
        ("table's height in inches", table_height, 0, 60),
        ("picture's shorter side in pixels", min(camera.pixels), 240, 32_000),
        ("picture's longer side in pixels", max(camera.pixels), 240, 32_000),
        ("field of view in degrees", camera.field_of_view, 20, 140),
    ):
        if not least <= value <= most:
            raise PictureError(f"The {name} is {value:g}. Give a number from {least} to {most}.")
    plans = [
        _row(table, camera, family, count, turned)
        for count in range(1, MOST_CAMERAS + 1)
        for turned in (False, True)
    ]
    room = ceiling - table_height - _BRACKET
    fitting = [each for each in plans if each.height <= room]
    if not fitting:
        needed = min(each.height for each in plans) + table_height + _BRACKET
        raise PictureError(
            f"This camera can't see across the table under that ceiling: it needs one of {needed:g} in "
            f"({needed * 2.54:.0f} cm). Use a wider lens, or take photos from the table's side."
        )
    best, unhindered = min(fitting, key=_burden), min(plans, key=_burden)
    if len(unhindered.cameras) < len(best.cameras):
        needed = unhindered.height + table_height + _BRACKET
        fewer = (
            f"A ceiling of {needed:g} in ({needed * 2.54:.0f} cm), or a wider lens, would need fewer cameras."
        )
        return replace(best, advice=(fewer, *best.advice))
    return best


def _burden(plan: Plan) -> tuple[float, int, float]:
    return max(plan.tag_size, _WANTED_TAG), len(plan.cameras), plan.height


def _row(table: tuple[float, float], camera: CameraKind, family: str, count: int, turned: bool) -> Plan:
    """Cameras spaced along the table, as low as will cover it."""
    length, depth = max(table), min(table)
    focal = math.hypot(*camera.pixels) / 2 / math.tan(math.radians(camera.field_of_view / 2))
    along, across = sorted(camera.pixels, reverse=not turned)
    share = length / count
    needed = share + 2 * (_SURROUND if count == 1 else _OVERLAP), depth + 2 * _SURROUND
    height = math.ceil(max(needed[0] * focal / along, needed[1] * focal / across, _HEADROOM))
    detail = focal / height
    tag = smallest_tag(detail, family)
    advice = ["Point each camera straight down, and fix it to something that nobody leans on."]
    if math.degrees(math.atan2(math.hypot(share, depth) / 2, height)) > _STEEP:
        advice.append("The corners are seen at a slant, where figures can hide a tab. Prefer flags.")
    if tag > _WANTED_TAG:
        advice.append(
            "These tags are large beside the figures. A camera with more pixels reads smaller ones."
        )
    way = 1 if table[0] >= table[1] else -1
    spots = [(round(share * (index + 0.5), 1), depth / 2)[::way] for index in range(count)]
    covers = (round(along / detail, 1), round(across / detail, 1))[::way]
    return Plan(
        cameras=tuple((x, y) for x, y in spots),
        height=height,
        turned=turned,
        covers=(covers[0], covers[1]),
        pixels_per_inch=round(detail, 1),
        tag_size=tag,
        anchors=standard_anchors(table, count, family, min(max(2.0, math.ceil(tag * 3) / 2), 3.0)),
        advice=tuple(advice),
    )


def standard_anchors(
    table: tuple[float, float], cameras: int = 1, family: str = "tag36h11", size: float = 2.0
) -> tuple[Anchor, ...]:
    """A card in each corner, and edge cards down the long sides, so that every camera has six."""
    inset = math.ceil((family_named(family).printed_size(size) / 2 + 0.75) * 4) / 4
    lengthwise = table[0] >= table[1]
    length, depth = max(table), min(table)
    if not 4 * inset <= depth <= length < math.inf:
        raise PictureError(f"Anchor cards of that size need a table of at least {4 * inset:g} in each way.")
    steps = [
        inset,
        *(round(length * step / (2 * cameras), 2) for step in range(1, 2 * cameras)),
        length - inset,
    ]
    axis: Literal["x", "y"] = "x" if lengthwise else "y"
    anchors: list[Anchor] = []
    for across in (inset, depth - inset):
        for along in steps:
            slides = None if along in (steps[0], steps[-1]) else axis
            anchors.append(
                Anchor(len(anchors), size, (along, across) if lengthwise else (across, along), slides)
            )
    return tuple(anchors)
