"""A holder on its stand, seen from above, for a screen to draw at true size."""

from dataclasses import replace

import numpy as np
from pydantic import BaseModel
from shapely import Polygon, affinity, box

from calibration.mounts import RAISED, TRIM
from calibration.sheets.holders import holders
from calibration.sheets.pen import POINTS, fitted
from calibration.sheets.piece import Point, Tag
from calibration.sheets.stands import TaggedStand
from calibration.sheets.tints import TINTS
from calibration.tags import bitmap, family_named


class PreviewWords(BaseModel):
    text: str
    at: Point
    size: float


class HolderPreview(BaseModel):
    """In inches, in the stand's own frame."""

    unit: str
    base: list[Point]
    card: list[Point]  # of a flag, only the roof
    colour: str
    height: float  # of a flag; 0 for what lies flat
    black: list[list[Point]]
    words: list[PreviewWords]


def preview(stand: TaggedStand, family: str, tint: str) -> HolderPreview:
    """Of the stand's first tag."""
    first = stand.tags[0]
    (piece,) = holders(replace(stand, tags=(first,)), family, (np.inf, np.inf))
    card, lift = piece.outline, first.tag.at[1] - piece.tags[0].at[1]
    if first.height >= RAISED:
        left, bottom, right, top = first.tag.square(family, TRIM).bounds
        card = box(left, piece.outline.bounds[1] + lift if lift else bottom, right, top)
    words = []
    for each in piece.words:
        (text, points), at = fitted(each), (each.at[0], each.at[1] + lift)
        if card.bounds[1] < at[1] < card.bounds[3]:
            words.append(PreviewWords(text=text, at=at, size=points / POINTS))
    return HolderPreview(
        unit=stand.unit,
        base=_corners(stand.footprint()),
        card=_corners(card),
        colour=TINTS[tint if piece.tinted else "white"],
        height=first.height if first.height >= RAISED else 0,
        black=[_corners(cell) for cell in black_cells(first.tag, family)],
        words=words,
    )


def black_cells(tag: Tag, family: str) -> list[Polygon]:
    cells, side = bitmap(family, tag.id), family_named(family).printed_size(tag.size)
    step, left, top = side / len(cells), tag.at[0] - side / 2, tag.at[1] + side / 2
    corners = [(left + column * step, top - row * step) for row, column in np.argwhere(cells == 0).tolist()]
    return [affinity.rotate(box(x, y - step, x + step, y), -tag.turn, origin=tag.at) for x, y in corners]


def _corners(shape: Polygon) -> list[Point]:
    return [(round(x, 3), round(y, 3)) for x, y in shape.exterior.coords[:-1]]
