"""Cut-outs laid on pages, each page with its instructions and a check ruler."""

import io
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from reportlab.pdfgen.canvas import Canvas

from calibration.errors import PictureError
from calibration.sheets.pen import POINTS, draw_piece, stroke, write
from calibration.sheets.piece import Piece, Point, Words
from calibration.sheets.tints import TINTS

PAPERS = {"a4": (210 / 25.4, 297 / 25.4), "letter": (8.5, 11.0)}
MOST_PIECES = 2500
BOARD_SQUARES, BOARD_SQUARE = (7, 10), 0.8
RULER_INCHES = 6
_MARGIN, _HEAD, _FOOT, _GAP = 0.45, 0.8, 0.75, 0.12
_DIRECTIONS = {
    "anchor": "Cut on the solid lines. Lay each card flat, with the marked sides flush with the table's edges.",
    "label": "Label: cut it out, snip the two bold lines, and bend the two corners up on the dashes. Slide "
    "the arrow\nunder the middle of its stand from behind, until the corners touch. A dot of putty holds it.",
    "slim-flag": "Slim flag: cut it out and snip the bold lines. Fold the mast up from the foot, "
    "its two wings back, and the roof\nback onto the wings. Set the stand on the middle of the foot, on a dot of "
    "putty, with its rear against the mast.",
    "tab": "Tab: cut on the solid line. Set the stand on its outline, facing the arrow, on a dot of putty.",
    "sabot": "Sabot: cut on the solid line, fold the walls up on the dashes, and set the stand in, facing the arrow.",
    "flag": "Flag: crease each dashed line with the print outside, to make a C whose top rests on "
    "the wings. Centre the stand on the foot, flush with its front.",
    "loose": "Loose tag: fix it level, arrow to the front, with the tag's centre as far as it says from the stand's.",
}
_SHARE_CUTS = ("anchor", "label")  # rectangles, laid edge to edge
_PAGE_OF = {"anchor": 0, "label": 1, "slim-flag": 1}  # the kinds that share a page. All others have a third.
_drawing = threading.Lock()  # ReportLab's fonts are shared between documents


@dataclass(frozen=True)
class Placed:
    piece: Piece
    corner: Point  # of its bounds: inches from the page's bottom left


def room_on(paper: str) -> tuple[float, float]:
    """The largest piece that fits."""
    if paper not in PAPERS:
        raise PictureError(f"There is no paper size {paper!r}. Use {' or '.join(PAPERS)}.")
    width, height = PAPERS[paper]
    return width - 2 * _MARGIN, height - 2 * _MARGIN - _HEAD - _FOOT


def lay_out(pieces: Sequence[Piece], paper: str) -> list[list[Placed]]:
    """In rows of one kind and in the order given, so that a unit's tags stay together."""
    if len(pieces) > MOST_PIECES:
        raise PictureError(f"{len(pieces)} cut-outs is over the limit of {MOST_PIECES}. Print them in parts.")
    across, down = room_on(paper)
    pages: list[list[Placed]] = []
    x = y = row = 0.0
    for piece in sorted(pieces, key=_order):
        width, height = piece.size
        last = pages[-1][-1].piece if pages else piece
        gap = 0.0 if piece.kind in _SHARE_CUTS and piece.kind == last.kind else _GAP
        if width > across or height > down:
            raise PictureError(
                f"{piece.name} needs {width:.2f}×{height:.2f} in, and the page has room for "
                f"{across:.2f}×{down:.2f}. Give it a smaller tag."
            )
        x += gap
        if x + width > across or (last.kind == "label" and piece.kind != "label"):
            x, y, row = 0.0, y + row + gap, 0.0
        if not pages or y + height > down or _order(piece)[0] != _order(last)[0]:
            pages.append([])
            x = y = row = 0.0
        pages[-1].append(Placed(piece, (_MARGIN + x, _MARGIN + _FOOT + down - y - height)))
        x, row = x + width, max(row, height)
    return pages


def _order(piece: Piece) -> tuple[int, str, float]:
    """Labels of one height go together, so that a cut runs straight across the page."""
    return _PAGE_OF.get(piece.kind, 2), piece.kind, -round(piece.size[1], 2) if piece.kind == "label" else 0


def pdf(pages: Sequence[Sequence[Placed]], family: str, paper: str, board: bool, tint: str) -> bytes:
    room_on(paper)
    if tint not in TINTS:
        raise PictureError(f"There is no tint {tint!r}. Use one of: {', '.join(TINTS)}.")
    width, height = PAPERS[paper]
    count, written = len(pages) + board, io.BytesIO()
    with _drawing:
        canvas = Canvas(written, (width * POINTS, height * POINTS), invariant=True)
        canvas.setTitle("Vedette sheets")
        canvas.setViewerPreference("PrintScaling", "None")
        for number, page in enumerate(pages, 1):
            kinds = dict.fromkeys(placed.piece.kind for placed in page)
            title = f"{'Anchor cards' if 'anchor' in kinds else 'Stand tags'} · {family}"
            directions = [row for kind in kinds for row in _DIRECTIONS[kind].splitlines()]
            _begin(canvas, paper, f"{title} · page {number} of {count}", directions)
            for placed in page:
                draw_piece(canvas, placed.piece, family, placed.corner, TINTS[tint])
            canvas.showPage()
        if board:
            _draw_board(canvas, paper, f"Lens board · page {count} of {count}")
        canvas.save()
    return written.getvalue()


def _begin(canvas: Canvas, paper: str, title: str, directions: list[str]) -> None:
    canvas.scale(POINTS, POINTS)
    across, top = room_on(paper)[0], PAPERS[paper][1] - _MARGIN
    write(canvas, Words(f"Vedette · {title}", (_MARGIN, top - 0.08), across, 12), centred=False)
    for row, text in enumerate(directions):
        write(canvas, Words(text, (_MARGIN, top - 0.29 - 0.13 * row), across, 7.5), centred=False)
    check = (
        "Print on matt card at 100% (“Actual size”). Lay a tape on this ruler (inches above, centimetres below): "
        "if they differ, print again."
    )
    write(canvas, Words(check, (_MARGIN, _MARGIN + 0.03), across, 7.5), centred=False)
    level = _MARGIN + 0.38
    stroke(canvas, ((_MARGIN, level), (_MARGIN + RULER_INCHES, level)), "cut")
    for unit, count, parts, way in ((1.0, RULER_INCHES, 4, 1), (1 / 2.54, 15, 2, -1)):
        for step in range(count * parts + 1):
            x, whole = _MARGIN + step * unit / parts, step % parts == 0
            stroke(canvas, ((x, level), (x, level + way * (0.11 if whole else 0.05))), "cut")
            if whole:
                write(canvas, Words(str(step // parts), (x, level + way * 0.17), 0.3, 6))


def _draw_board(canvas: Canvas, paper: str, title: str) -> None:
    directions = [
        "Fix this page to something flat. Take about 15 photos or a slow video: near, tilted, and in each corner.",
        "Then run: vedette calibrate PICTURES --name CAMERA",
    ]
    _begin(canvas, paper, title, directions)
    (columns, rows), (across, down) = BOARD_SQUARES, room_on(paper)
    left = _MARGIN + (across - columns * BOARD_SQUARE) / 2
    bottom = _MARGIN + _FOOT + (down - rows * BOARD_SQUARE) / 2
    canvas.setFillGray(0)
    for column in range(columns):
        for row in range(column % 2, rows, 2):
            x, y = left + column * BOARD_SQUARE, bottom + row * BOARD_SQUARE
            canvas.rect(x, y, BOARD_SQUARE, BOARD_SQUARE, stroke=0, fill=1)
    canvas.showPage()
