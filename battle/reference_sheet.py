"""A game's quick-reference sheet, as a PDF in two columns."""

import io
from collections.abc import Sequence
from typing import Literal
from xml.sax.saxutils import escape

from reportlab.lib import colors
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, PageTemplate, Paragraph, Spacer, Table

from battle.setup import Setup
from battle.setup.rule_set_part import charts_of, rules_of
from calibration.sheets.pages import PAPERS
from calibration.sheets.pen import POINTS, font
from rules.errors import Refused
from rules.lengths import Units, shown
from rules.ruleset import Section

Paper = Literal["a4", "letter"]

# The sizes of type to try, each with the pages that it may take. Only a very large game runs on at the last.
_FITS = ((10, 1), (9, 1), (8, 1), (7.5, 1), (9, 2), (8, 2), (7, 2), (6, 2))
_MARGIN, _GUTTER, _HEADING = 32, 14, 26  # points
_NAMES = 0.27  # of a column


def reference_sheet(setup: Setup, paper: Paper = "a4", units: Units = "in") -> bytes:
    rules = rules_of(setup.rules)
    if rules.reference is None:
        raise Refused(
            f"{rules.title} is a published game, so use its own sheet. These are for a club's games."
        )
    charts = charts_of(rules, setup.charts)
    title, sections = rules.game_name(charts) or setup.name or rules.title, rules.reference(charts)
    for size, most in _FITS:
        pdf, pages = _laid_out(title, sections, paper, units, size)
        if pages <= most:
            break
    return pdf


def _laid_out(
    title: str, sections: Sequence[Section], paper: Paper, units: Units, size: float
) -> tuple[bytes, int]:
    width, height = (side * POINTS for side in PAPERS[paper])
    column, file = (width - 2 * _MARGIN - _GUTTER) / 2, io.BytesIO()

    def head(canvas: Canvas, _: BaseDocTemplate) -> None:
        canvas.setFont(font().fontName, min(15, 15 * 1.5 * column / font().stringWidth(title, 15)))
        canvas.drawString(_MARGIN, height - _MARGIN - 14, title)
        canvas.setFont(font().fontName, 8)
        canvas.drawRightString(width - _MARGIN, height - _MARGIN - 14, "Quick reference")

    frames = [
        Frame(left, _MARGIN, column, height - 2 * _MARGIN - _HEADING, 0, 0, 0, 0)
        for left in (_MARGIN, _MARGIN + column + _GUTTER)
    ]
    document = BaseDocTemplate(file, pagesize=(width, height), title=title, invariant=1)
    document.addPageTemplates(PageTemplate(frames=frames, onPage=head))
    document.build([part for section in sections for part in _section(section, column, units, size)])
    return file.getvalue(), document.page


def _section(section: Section, width: float, units: Units, size: float) -> list[Flowable]:
    def words(text: str, scale: float = 1.0) -> Paragraph:
        style = ParagraphStyle(
            "", fontName=font().fontName, fontSize=size * scale, leading=size * scale * 1.22
        )
        return Paragraph(escape(shown(text, units)).replace("\n", "<br/>"), style)

    middle = [0.17] * (len(section.rows[0]) - 2)
    shares = [_NAMES, *middle, 1 - _NAMES - sum(middle)]
    spanning = [words(section.title, 1.15), *([words(section.note)] if section.note else [])]
    top = [[cell, *[""] * (len(shares) - 1)] for cell in spanning]
    body = [[words(cell) for cell in row] for row in ([section.head] if section.head else []) + section.rows]
    table = Table(
        [*top, *body],
        [share * width for share in shares],
        repeatRows=1,
        splitInRow=any(len(row[-1]) > 2000 for row in section.rows),
        style=[
            *(("SPAN", (0, row), (-1, row)) for row in range(len(top))),
            ("BACKGROUND", (0, 0), (-1, 0), colors.Color(0.85, 0.85, 0.85)),
            ("LINEBELOW", (0, 1), (-1, -1), 0.3, colors.Color(0.7, 0.7, 0.7)),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("FONTSIZE", (0, 0), (-1, -1), 1),
            *((f"{side}PADDING", (0, 0), (-1, -1), 2) for side in ("LEFT", "RIGHT", "BOTTOM")),
            ("TOPPADDING", (0, 0), (-1, -1), 1),
        ],
    )
    return [table, Spacer(0, size * 0.7)]
