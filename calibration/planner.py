"""Before anything is bought or hung: where the cameras go, how many, and how small a tag they can read."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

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
_STEEP = 40.0  # degrees off the vertical, beyond which figures often hide a label
_SET_BACKS = np.arange(10.0, 145.0)  # from the table's edge; a tripod's legs allow nothing nearer
_TILTS = np.radians(np.arange(5.0, 86.0))
_STAND_HEIGHTS = (72, 84, 96, 108)  # what tall tripods and lighting stands reach
_FLAG = 2.0  # the height up to which tags must be in view
_GRAZING = 20.0  # degrees above the table, under which a camera sees little but the backs of figures
_NARROWEST = 0.7  # of the table's depth: a narrower share gains little, since the far edge is no nearer
_LARGE_TAGS = "These tags are large beside the figures. A camera with more pixels reads smaller ones."


@dataclass(frozen=True)
class CameraKind:
    name: str
    pixels: tuple[int, int]
    field_of_view: float  # degrees across the diagonal, as on the box

    @property
    def focal(self) -> float:
        return math.hypot(*self.pixels) / 2 / math.tan(math.radians(self.field_of_view / 2))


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
    cameras: tuple[tuple[float, float], ...]  # the spot straight below each, which may be off the table
    height: float  # of the lenses above the table
    turned: bool  # the picture's long side runs across the table, not along it
    covers: tuple[float, float]  # what one camera sees, along x and y
    pixels_per_inch: float
    tag_size: float  # the smallest that is reliable
    anchors: tuple[Anchor, ...]
    advice: tuple[str, ...]
    aims: tuple[tuple[float, float], ...] = ()  # from the side: the spot in the middle of each picture
    tilt: float = 90.0  # degrees below the horizontal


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
    _check(table, camera, table_height, "ceiling", ceiling)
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


def plan_from_side(
    table: tuple[float, float],
    lens_height: float,
    camera: CameraKind,
    family: str = "tag36h11",
    table_height: float = TABLE_HEIGHT,
) -> Plan:
    """The same for cameras on tripods or a shelf along one long side. Heights are from the floor."""
    _check(table, camera, table_height, "lens", lens_height)
    counts = range(1, min(MOST_CAMERAS, int(max(table) / min(table) / _NARROWEST)) + 1)

    def best_at(height: float) -> Plan | None:
        plans = (_beside(table, camera, family, count, height - table_height) for count in counts)
        return min(filter(None, plans), key=_burden, default=None)

    if (best := best_at(lens_height)) is None:
        raise PictureError(
            "From that height this camera sees the far edge too flat, or not at all. Raise it, with its tripod on "
            "another table if need be, or use a wider lens."
        )
    for height in _STAND_HEIGHTS:
        if height > lens_height and (higher := best_at(height)) and len(higher.cameras) < len(best.cameras):
            fewer = f"A lens {height} in ({height * 2.54:.0f} cm) from the floor would need fewer cameras."
            return replace(best, advice=(fewer, *best.advice))
    return best


def _check(
    table: tuple[float, float], camera: CameraKind, table_height: float, top: str, height: float
) -> None:
    for name, value, least, most in (
        ("table's length in inches", table[0], 12, 600),
        ("table's depth in inches", table[1], 12, 600),
        (f"{top}'s height in inches", height, 12, 1200),
        ("table's height in inches", table_height, 0, 60),
        ("picture's shorter side in pixels", min(camera.pixels), 240, 32_000),
        ("picture's longer side in pixels", max(camera.pixels), 240, 32_000),
        ("field of view in degrees", camera.field_of_view, 20, 140),
    ):
        if not least <= value <= most:
            raise PictureError(f"The {name} is {value:g}. Give a number from {least} to {most}.")


def _burden(plan: Plan) -> tuple[float, int, float]:
    return max(plan.tag_size, _WANTED_TAG), len(plan.cameras), plan.height


def _row(table: tuple[float, float], camera: CameraKind, family: str, count: int, turned: bool) -> Plan:
    """Cameras spaced along the table, as low as will cover it."""
    length, depth = max(table), min(table)
    focal = camera.focal
    along, across = sorted(camera.pixels, reverse=not turned)
    share = length / count
    needed = share + 2 * (_SURROUND if count == 1 else _OVERLAP), depth + 2 * _SURROUND
    height = math.ceil(max(needed[0] * focal / along, needed[1] * focal / across, _HEADROOM))
    detail = focal / height
    tag = smallest_tag(detail, family)
    advice = ["Point each camera straight down, and fix it to something that nobody leans on."]
    if math.degrees(math.atan2(math.hypot(share, depth) / 2, height)) > _STEEP:
        advice.append("The corners are seen at a slant, where figures can hide a label. Prefer slim flags.")
    if tag > _WANTED_TAG:
        advice.append(_LARGE_TAGS)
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
        anchors=_anchors_for(table, count, family, tag),
        advice=tuple(advice),
    )


def _beside(
    table: tuple[float, float], camera: CameraKind, family: str, count: int, height: float
) -> Plan | None:
    """Cameras on their sides, as near the table's edge as will cover it. None if nowhere will."""
    length, depth = max(table), min(table)
    share, focal = length / count, camera.focal
    half_width = share / 2 + (_SURROUND if count == 1 else _OVERLAP)
    back, tilt = np.meshgrid(_SET_BACKS, _TILTS, indexing="ij")
    covered = height > (back + depth) * math.tan(math.radians(_GRAZING))
    for away in (back - _SURROUND, back + depth + _SURROUND):
        for drop in (height, height - _FLAG):
            ahead = away * np.cos(tilt) + drop * np.sin(tilt)
            below = drop * np.cos(tilt) - away * np.sin(tilt)
            covered &= focal * half_width <= ahead * max(camera.pixels) / 2
            covered &= focal * abs(below) <= ahead * min(camera.pixels) / 2
    if not covered.any():
        return None
    nearest = covered.any(axis=1).argmax()
    set_back, down = float(_SET_BACKS[nearest]), float(np.median(_TILTS[covered[nearest]]))
    far = set_back + depth
    # A tag in a far corner is smallest and most foreshortened, so its narrowest way decides.
    distance = far * math.cos(down) + height * math.sin(down)
    stretch = [[distance, -share / 2 * math.cos(down)], [0, -height]]
    detail = float(np.linalg.norm(stretch, -2)) * focal / distance**2
    tag = smallest_tag(detail, family)
    advice = [
        "Turn each camera on its side, and keep it out of the players' way.",
        f"At the far edge a figure or a wall hides {far / height:.1f} times its height of the table behind it, so put "
        "tags on flags. A higher camera, or another on the far side, sees more.",
    ]
    if tag > _WANTED_TAG:
        advice.append(_LARGE_TAGS)

    def placed(away: float) -> tuple[tuple[float, float], ...]:
        steps = [round(share * (index + 0.5), 1) for index in range(count)]
        return tuple((step, away) if table[0] >= table[1] else (away, step) for step in steps)

    return Plan(
        cameras=placed(-set_back),
        height=height,
        turned=False,
        covers=(share, depth) if table[0] >= table[1] else (depth, share),
        pixels_per_inch=round(detail, 1),
        tag_size=tag,
        anchors=_anchors_for(table, count, family, tag),
        advice=tuple(advice),
        aims=placed(round(height / math.tan(down) - set_back, 1)),
        tilt=round(math.degrees(down), 1),
    )


def _anchors_for(table: tuple[float, float], cameras: int, family: str, tag: float) -> tuple[Anchor, ...]:
    return standard_anchors(table, cameras, family, min(max(2.0, math.ceil(tag * 3) / 2), 3.0))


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
