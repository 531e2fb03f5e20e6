"""The cards that Vedette prints, cut out and folded: labels, slim flags and anchor cards."""

from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from calibration.anchors import Anchor
from calibration.sheets.cards import anchor_card
from calibration.sheets.labels import MAST, WING
from calibration.sheets.preview import PreviewWords, black_cells, preview
from calibration.sheets.stands import TaggedStand
from sample_footage.studio.shapes import Mesh, box, colour, join, prism, sheet
from sample_footage.studio.troops import BLACK, PAPER

CARD, INK = 0.01, 0.002  # thicknesses
DOTS = 200  # to the inch, of lettering


def holder(stand: TaggedStand, family: str, tint: str) -> Mesh:
    """In the stand's frame."""
    if stand.tags[0].style not in ("label", "slim-flag"):
        raise ValueError(f'{stand.id}: only mount = "label" and "slim-flag" can be rendered.')
    shown = preview(stand, family, tint)
    paint, top, rear = colour(shown.colour), shown.height or CARD, -stand.size[1] / 2
    parts = [prism(shown.card, top - CARD, top, paint)]
    parts += [sheet([(*corner, top + INK) for corner in cell], BLACK) for cell in shown.black]
    parts += [stroke for words in shown.words for stroke in _lettering(words, top + INK)]
    if shown.height:
        tall = top - CARD
        parts.append(box((0, rear - CARD, tall / 2), (MAST, CARD, tall), paint))
        parts += [
            box((x, rear - WING / 2, tall / 2), (CARD, WING, tall), paint) for x in (-MAST / 2, MAST / 2)
        ]
    return join(parts)


def laid_anchor(anchor: Anchor, table: tuple[float, float], family: str) -> Mesh:
    piece = anchor_card(anchor, table, family)
    cells = [cell.exterior.coords[:-1] for cell in black_cells(piece.tags[0], family)]
    parts = [prism(piece.outline.exterior.coords[:-1], 0, CARD, PAPER)]
    parts += [sheet([(*corner, CARD + INK) for corner in cell], BLACK) for cell in cells]
    return join(parts).placed(*anchor.at)


def _lettering(words: PreviewWords, height: float) -> list[Mesh]:
    """A strip for each run of dots."""
    font = ImageFont.truetype(str(files("calibration.sheets") / "DejaVuSans.ttf"), words.size * DOTS)
    page = Image.new("1", (2 * DOTS, DOTS))
    ImageDraw.Draw(page).text((DOTS, DOTS / 2), words.text, 1, font, anchor="mm")
    strips = []
    for row, dots in enumerate(np.asarray(page)):
        y = words.at[1] + 0.5 - row / DOTS
        for left, right in np.flatnonzero(np.diff(np.pad(dots, 1))).reshape(-1, 2) / DOTS - 1 + words.at[0]:
            corners = [(left, y), (right, y), (right, y - 1 / DOTS), (left, y - 1 / DOTS)]
            strips.append(sheet([(*corner, height) for corner in corners], BLACK))
    return strips
