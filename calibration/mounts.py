"""Where each printed holder has its tag, in the stand's own frame. All in inches."""

from dataclasses import dataclass
from typing import Literal

from calibration.tags import family_named

Style = Literal["label", "slim-flag", "tab", "sabot", "flag"]
FLAGS: tuple[Style, ...] = ("slim-flag", "flag")

FLAG_HEIGHT = 1.6  # clears 28 mm infantry
RAISED = 0.3  # a tag any lower than this is printed flat
TRIM = 0.04  # card left around a tag, so that a wandering cut doesn't spoil it
NAME_STRIP = 0.2  # between a stand and its label's tag, where figures seen at a slant would hide the tag
_BEHIND = {"label": NAME_STRIP, "slim-flag": TRIM, "tab": 0.1, "sabot": 0.1}


@dataclass(frozen=True)
class Mounting:
    at: tuple[float, float]
    height: float


def standard_mounting(
    style: Style, depth: float, size: float, family: str = "tag36h11", flag_height: float = FLAG_HEIGHT
) -> Mounting:
    """For a stand of this depth or diameter, and a tag of this size."""
    half = family_named(family).printed_size(size) / 2
    if style == "flag":  # the mast rises from the stand's rear edge, and the roof is over the figures
        return Mounting((0.0, round(half + TRIM - depth / 2, 3)), flag_height)
    height = flag_height if style in FLAGS else 0.0
    return Mounting((0.0, round(-depth / 2 - _BEHIND[style] - half, 3)), height)
