"""Round, cone and line templates, and who is under one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, Self

import shapely
from pydantic import Field, model_validator
from shapely.geometry.base import BaseGeometry

from rules import marks
from rules.charts import Strict
from rules.kit.units import figures_on
from rules.marks import Mark
from rules.table.pieces import Place, Point, Stand
from rules.table.ranges import cone, heading
from rules.table.table import Table
from rules.typed_lengths import LENGTH

_TOUCH = 1e-6  # inches; a base on the very edge is under it


class Template(Strict):
    shape: Literal["round", "cone", "line"] = "round"
    length: Annotated[float, LENGTH] = Field(ge=0.1, le=200, title="Length, or a round one's diameter (in)")
    width: Annotated[float, LENGTH] = Field(0, ge=0, le=400, title="Width at the far end (in)")

    @model_validator(mode="after")
    def _has_a_shape(self) -> Self:
        if self.shape == "round" and self.width not in (0, self.length):
            raise ValueError("a round template has no width. Give its diameter as its length")
        if self.shape == "cone" and not 0.1 <= self.width <= 2 * self.length:
            raise ValueError("a cone needs a width at its far end, of up to twice its length")
        return self


@dataclass(frozen=True)
class Laid:
    """A template on the table. `start` is a round one's centre, a cone's point or a line's near end."""

    template: Template
    start: Place

    @cached_property
    def area(self) -> BaseGeometry:
        length, width, start = self.template.length, self.template.width, self.start
        if self.template.shape == "round":
            return shapely.Point(start.point).buffer(length / 2, quad_segs=64)
        if self.template.shape == "cone":
            return cone(start.point, start.facing, math.degrees(math.asin(width / 2 / length)), length)
        line = shapely.LineString([start.point, start.offset(0, length)])
        return line.buffer(max(width / 2, _TOUCH), cap_style="flat")

    def mark(self, text: str = "") -> Mark:
        return marks.area("template", self.area.buffer(0.005, join_style="mitre").simplify(0.005), text)


@dataclass(frozen=True)
class Caught:
    """The part of one unit that is under a template."""

    unit: str
    stands: tuple[str, ...]  # those that it touches
    figures: int
    wholly: int  # stands


def lay(template: Template, origin: Point, towards: Point) -> Laid:
    return Laid(template, Place(*origin, heading(origin, towards)))


def under(table: Table, laid: Laid, figures: Mapping[str, int] | None = None) -> list[Caught]:
    """Nearest its start first. `figures` are those that each unit has left, where it has lost any.

    A figure on its own base is under it if any of the base is. On a shared stand, its own spot must be.
    """
    touched: dict[str, list[Stand]] = {}
    near = table.near(laid.area, table.slack + 0.01)
    for stand in sorted(near, key=lambda stand: math.dist(stand.at.point, laid.start.point)):
        if _touches(laid.area, stand, table.lean * stand.slack + _TOUCH):
            touched.setdefault(stand.unit, []).append(stand)
    found = []
    for unit, stands in touched.items():
        left, covered, wholly = figures_on(table, unit, (figures or {}).get(unit)), 0, 0
        for stand in stands:
            area = laid.area.buffer(table.lean * stand.slack + _TOUCH)
            spots = [stand.figure(number) for number in range(left[stand.id])]
            covered += sum(stand.figures == 1 or bool(shapely.intersects_xy(area, *spot)) for spot in spots)
            wholly += area.covers(stand.footprint)
        found.append(Caught(unit, tuple(stand.id for stand in stands), covered, wholly))
    return found


def _touches(area: BaseGeometry, stand: Stand, doubt: float) -> bool:
    if stand.round:
        return bool(area.dwithin(shapely.Point(stand.at.point), max(stand.size[0] / 2 + doubt, 0)))
    return area.intersects(stand.footprint.buffer(max(doubt, -0.49 * min(stand.size))))
