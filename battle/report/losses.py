"""The chart of losses, drawn with the overlay's own shapes so that every form of the report can show it."""

import math
from collections import Counter
from collections.abc import Mapping

from battle.film.paint import paint
from battle.overlay.illustration import blank
from battle.overlay.labels import text_width
from battle.overlay.palette import GREY, INK, tint
from battle.overlay.shapes import Circle, Label, Polyline, Shape
from vision.frame import Pixels
from vision.overhead import Region

PAGE = Region(-7, -7, 118, 44)  # the plot runs from 0 to 100 across and 0 to 40 up
FONT = 2.0


def losses_chart(
    lost_by_turn: Mapping[int, Counter[str]], sides: Mapping[str, str], colours: Mapping[str, str]
) -> Pixels:
    turns = list(lost_by_turn)
    series = {side: [lost[side] for lost in lost_by_turn.values()] for side in sides}
    step = max(1, math.ceil(max((values[-1] for values in series.values()), default=0) / 5))
    across = [100 * column / max(len(turns) - 1, 1) for column in range(len(turns))]
    shapes: list[Shape] = []
    for row in range(6):
        shapes.append(Polyline(points=[(0, 8 * row), (100, 8 * row)], stroke=tint(INK, 0.15), width=0.12))
        shapes.append(_text(str(row * step), -3.5, 8 * row, GREY))
    every = math.ceil(len(turns) / 12)
    shapes += [
        _text(f"Turn {turn}" if turn else "Start", x, -3.5, GREY)
        for x, turn in zip(across[::every], turns[::every], strict=True)
    ]
    floor = -math.inf
    for number, side in enumerate(sorted(series, key=lambda side: series[side][-1])):
        points = [(x, 8 * value / step) for x, value in zip(across, series[side], strict=True)]
        shapes.append(
            Polyline(points=points, stroke=tint(colours[side]), width=0.45, dash=1.2 * (number % 2))
        )
        shapes += [Circle(centre=point, radius=0.55, fill=tint(colours[side])) for point in points]
        floor = max(points[-1][1], floor + 1.4 * FONT)
        name = f"{sides[side][:11]} {series[side][-1]}"
        shapes.append(_text(name, across[-1] + 1.5 + FONT * text_width(name) / 2, floor, colours[side]))
    pixels = blank(PAGE, 1400)
    paint(pixels, PAGE, shapes)
    return pixels


def _text(text: str, x: float, y: float, colour: str) -> Label:
    return Label(
        text=text,
        centre=(x, y),
        box=(FONT * (text_width(text) + 1), 1.4 * FONT),
        size=FONT,
        colour=tint(colour),
    )
