"""What the sheets' page can print."""

from typing import Literal

from pydantic import BaseModel, Field

from battle.prepare.draft import Draft
from battle.prepare.table_edits import Layout
from battle.setup import Setup
from battle.setup.model import FORMAT, MOST_STANDS, AnchorEntry, Id
from battle.sheets import MOST_SPARES, Choice, cut_outs, sheets, tagged_stands
from calibration.sheets.pages import lay_out
from calibration.sheets.preview import HolderPreview, preview
from calibration.sheets.tints import Tint
from rules.charts import Strict


class PrintCount(BaseModel):
    pages: int
    anchors: list[AnchorEntry]
    tags: int
    preview: HolderPreview | None  # of the first holder


class PrintOrder(Strict):
    """The draft's sheets or, given a `layout`, the anchor cards for a bare table."""

    paper: Literal["a4", "letter"] = "a4"
    layout: Layout | None = None
    anchors: bool = True
    tags: bool = True
    spares: int = Field(0, ge=0, le=MOST_SPARES)
    board: bool = False
    tint: Tint = "khaki"
    spare_stands: bool = True
    only: list[Id] = Field(
        [], max_length=MOST_STANDS
    )  # units or stands, in place of all that is chosen above

    def count(self, subject: Draft | Layout) -> PrintCount:
        setup, wanted = _set_up(subject), self.wanted(subject)
        pages = (
            len(lay_out(cut_outs(setup, self.paper, self.spares, self._choice()), self.paper)) + self.board
        )
        stands = tagged_stands(wanted)
        return PrintCount(
            pages=pages,
            anchors=wanted.anchors,
            tags=sum(len(stand.tags) for stand in stands) + self.spares,
            preview=preview(stands[0], setup.table.tag_family, self.tint) if stands else None,
        )

    def pdf(self, subject: Draft | Layout) -> bytes:
        return sheets(_set_up(subject), self.paper, self.spares, self.board, self.tint, self._choice())

    def wanted(self, subject: Draft | Layout) -> Setup:
        return self._choice().of(_set_up(subject))

    def _choice(self) -> Choice:
        return Choice(self.only, self.spare_stands, self.anchors, self.tags)


def _set_up(subject: Draft | Layout) -> Setup:
    if isinstance(subject, Draft):
        return subject.bound()
    return Setup(format=FORMAT, table=subject.table, anchors=subject.anchors())
