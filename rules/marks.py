"""What a rule asks to have drawn on the table. It names a purpose, and the overlay picks the colours."""

from collections.abc import Sequence
from typing import Literal

import shapely
from pydantic import BaseModel, Field
from shapely.geometry.base import BaseGeometry

from rules.table.lines import rings_of
from rules.table.pieces import Point

Purpose = Literal[
    "range",
    "arc",
    "reach",
    "zone",
    "fire",
    "hit",
    "trail",
    "melee",
    "tape",
    "limit",
    "secret",
    "note",
    "ghost",
    "objective",
    "template",
    "marker",
    "boundary",
]


class Mark(BaseModel, frozen=True):
    """An area is its rings, filled even-odd. A line is one run of points, and a spot is one point."""

    shape: Literal["area", "line", "spot"]
    purpose: Purpose
    points: list[list[Point]]
    text: str = ""
    unit: str | None = None  # that it stands for, where the unit has no stand on the table
    side: str | None = Field(None, exclude_if=lambda side: side is None)  # whose colour it takes


def _rounded(points: Sequence[Sequence[float]]) -> list[Point]:
    return [(round(x, 3), round(y, 3)) for x, y in points]


def rings(shape: BaseGeometry) -> list[list[Point]]:
    return [_rounded(shapely.get_coordinates(ring)[:-1].tolist()) for ring in rings_of(shape)]


def area(purpose: Purpose, shape: BaseGeometry, text: str = "") -> Mark:
    return Mark(shape="area", purpose=purpose, points=rings(shape), text=text)


def line(purpose: Purpose, points: Sequence[Point], text: str = "") -> Mark:
    return Mark(shape="line", purpose=purpose, points=[_rounded(points)], text=text)


def spot(purpose: Purpose, point: Point, text: str = "") -> Mark:
    return Mark(shape="spot", purpose=purpose, points=[_rounded([point])], text=text)
