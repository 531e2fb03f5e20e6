"""One cut-out, described in inches with y up the page."""

from dataclasses import dataclass, replace
from typing import Literal

from shapely import Polygon, affinity, box, union_all
from shapely.geometry.base import BaseGeometry

from calibration.mounts import Style
from calibration.tags import family_named

Point = tuple[float, float]


@dataclass(frozen=True)
class Tag:
    id: int
    size: float
    at: Point
    turn: float = 0.0  # degrees clockwise

    def square(self, family: str, trim: float = 0.0) -> Polygon:
        """All that is printed of the tag, with `trim` more on every side."""
        (x, y), half = self.at, family_named(family).printed_size(self.size) / 2 + trim
        return affinity.rotate(box(x - half, y - half, x + half, y + half), -self.turn, origin=self.at)

    def shifted(self, right: float, up: float) -> "Tag":
        return replace(self, at=(self.at[0] + right, self.at[1] + up))


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    kind: Literal["cut", "snip", "fold", "guide", "dots"]


@dataclass(frozen=True)
class Words:
    """Centred on `at`, and shrunk or shortened to fit `width`."""

    text: str
    at: Point
    width: float
    points: float = 7.0
    turn: float = 0.0  # degrees clockwise


@dataclass(frozen=True)
class Piece:
    name: str  # for messages
    kind: Literal["anchor", "loose", Style]
    outline: Polygon
    tags: tuple[Tag, ...]
    lines: tuple[Stroke, ...] = ()
    words: tuple[Words, ...] = ()
    tinted: BaseGeometry | None = None  # the part that shows on the table, if it is printed in a tint

    @property
    def size(self) -> tuple[float, float]:
        left, bottom, right, top = self.outline.bounds
        return right - left, top - bottom


def joined(parts: list[BaseGeometry]) -> Polygon:
    whole = union_all(parts, grid_size=1e-4)
    assert isinstance(whole, Polygon)
    return whole
