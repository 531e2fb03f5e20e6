"""The display list's shapes. Every length is in table inches, and every colour is #rrggbbaa."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from rules.table.pieces import Point


class Painted(BaseModel, frozen=True):
    fill: str | None = None
    stroke: str | None = None
    width: float = 0.0  # of the stroke, whose joins are round
    dash: float = 0.0  # the length of each dash and of each gap; 0 is solid
    stand: str | None = None  # the stand that it moves with while that is being dragged


class Polygon(Painted, frozen=True):
    kind: Literal["polygon"] = "polygon"
    rings: list[list[Point]]  # filled even-odd


class Polyline(Painted, frozen=True):
    kind: Literal["line"] = "line"
    points: list[Point]


class Circle(Painted, frozen=True):
    kind: Literal["circle"] = "circle"
    centre: Point
    radius: float


class Label(Painted, frozen=True):
    """One line of text, centred in a box of `fill` with rounded corners."""

    kind: Literal["label"] = "label"
    text: str
    centre: Point
    box: Point  # width and height
    size: float  # of the font
    colour: str
    unit: str | None = None  # that it names, where the unit has no stand on the table


Shape = Annotated[Polygon | Polyline | Circle | Label, Field(discriminator="kind")]
