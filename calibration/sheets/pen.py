"""Drawing on a PDF in inches."""

import unicodedata
from functools import cache

import numpy as np
import shapely
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from calibration.sheets import FONT_FILE
from calibration.sheets.piece import Piece, Point, Tag, Words
from calibration.tags import bitmap, family_named

POINTS = 72  # to the inch
_SMALLEST_TYPE = 4.5
_FROM_THE_RIGHT = {"R", "AL", "RLE", "RLO", "RLI"}
_STROKES = {
    "cut": (0.5, 0.35, []),
    "snip": (0.9, 0.1, []),
    "fold": (0.5, 0.35, [0.04, 0.03]),
    "guide": (0.3, 0.6, []),
    "dots": (0.4, 0.5, [0.006, 0.02]),  # a guide right across a card, which must not be taken for a cut
}


@cache
def font() -> TTFont:
    """The PDF's built-in fonts have no Cyrillic and few accents."""
    loaded = TTFont("DejaVuSans", str(FONT_FILE))
    pdfmetrics.registerFont(loaded)
    return loaded


def printable(text: str) -> bool:
    """Letters are set one by one from the left, so a script that runs from the right would read backwards."""
    return all(
        ord(letter) in font().face.charToGlyph and unicodedata.bidirectional(letter) not in _FROM_THE_RIGHT
        for letter in _plain(text)
    )


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def draw_piece(canvas: Canvas, piece: Piece, family: str, corner: Point, tint: str) -> None:
    """`corner` is where the bottom left of its bounds goes. `tint` is a colour, such as "#c2b280"."""
    canvas.saveState()
    canvas.translate(corner[0] - piece.outline.bounds[0], corner[1] - piece.outline.bounds[1])
    if piece.tinted:
        path = canvas.beginPath()
        for ring in shapely.get_rings(shapely.get_parts(piece.tinted)):
            path.moveTo(*ring.coords[0])
            for point in ring.coords[1:]:
                path.lineTo(*point)
        canvas.setFillColor(tint)
        canvas.drawPath(path, stroke=0, fill=1)
    for line in piece.lines:
        stroke(canvas, line.points, line.kind)
    for words in piece.words:
        write(canvas, words)
    for tag in piece.tags:
        _draw_tag(canvas, tag, family, tint if piece.tinted else "#ffffff")
    stroke(canvas, tuple((x, y) for x, y in piece.outline.exterior.coords), "cut")
    canvas.restoreState()


def stroke(canvas: Canvas, points: tuple[Point, ...], kind: str) -> None:
    weight, grey, dashes = _STROKES[kind]
    canvas.setLineWidth(weight / POINTS)
    canvas.setStrokeGray(grey)
    canvas.setDash(dashes)
    path = canvas.beginPath()
    path.moveTo(*points[0])
    for point in points[1:]:
        path.lineTo(*point)
    canvas.drawPath(path)


def fitted(words: Words) -> tuple[str, float]:
    """The text as it is printed, and its size in points."""
    text, room = _plain(words.text), words.width * POINTS
    size = max(
        min(words.points, room / max(font().stringWidth(text, 1), 1)), min(_SMALLEST_TYPE, words.points)
    )
    # Names differ at their ends ("2nd Line · 41"), so it is the middle that gives way.
    whole, kept = text, min(len(text), 200)
    while font().stringWidth(text, size) > room + 0.01 and kept > 2:
        kept -= 1
        text = f"{whole[: kept - kept * 2 // 5]}…{whole[len(whole) - kept * 2 // 5 :]}"
    return text, size


def write(canvas: Canvas, words: Words, centred: bool = True) -> None:
    text, size = fitted(words)
    canvas.saveState()
    canvas.translate(*words.at)
    canvas.rotate(-words.turn)
    canvas.scale(1 / POINTS, 1 / POINTS)
    canvas.setFont(font().fontName, size)
    canvas.setFillGray(0.1)
    (canvas.drawCentredString if centred else canvas.drawString)(0, -0.35 * size, text)
    canvas.restoreState()


def _draw_tag(canvas: Canvas, tag: Tag, family: str, light: str) -> None:
    cells, side = bitmap(family, tag.id), family_named(family).printed_size(tag.size)
    canvas.saveState()
    canvas.translate(*tag.at)
    canvas.rotate(-tag.turn)
    canvas.translate(-side / 2, side / 2)
    canvas.scale(side / len(cells), -side / len(cells))
    canvas.setFillColor(light)
    canvas.rect(0, 0, len(cells), len(cells), stroke=0, fill=1)
    # One path for all the black, or viewers and printers leave hairlines between the cells.
    path = canvas.beginPath()
    for row, values in enumerate(cells):
        for start, stop in np.flatnonzero(np.diff(np.pad(values == 0, 1))).reshape(-1, 2).tolist():
            path.rect(start, row, stop - start, 1)
    canvas.setFillGray(0)
    canvas.drawPath(path, stroke=0, fill=1)
    canvas.restoreState()
