"""Where the printed tab, sabot and flag hold a tag, in the stand's own frame. All in inches."""

from dataclasses import dataclass
from typing import Literal

from calibration.tags import family_named

Style = Literal["tab", "sabot", "flag"]

FLAG_HEIGHT = 1.6  # clears 28 mm infantry
RAISED = 0.3  # a tag any lower than this is printed flat
TRIM = 0.04  # card left around a tag, so that a wandering cut doesn't spoil it
_BEHIND = 0.1  # between a stand and its tab, for packs and coat tails


@dataclass(frozen=True)
class Mounting:
    at: tuple[float, float]
    height: float


def default_style(ranked: bool) -> Style:
    """In a unit that forms up in ranks, the stand behind would cover a tab."""
    return "flag" if ranked else "tab"


def standard_mounting(
    style: Style, depth: float, size: float, family: str = "tag36h11", flag_height: float = FLAG_HEIGHT
) -> Mounting:
    """For a stand of this depth or diameter, and a tag of this size."""
    half = family_named(family).printed_size(size) / 2
    if style == "flag":  # the mast rises from the stand's rear edge
        return Mounting((0.0, round(half + TRIM - depth / 2, 3)), flag_height)
    return Mounting((0.0, round(-depth / 2 - _BEHIND - half, 3)), 0.0)
