"""What the sheets' page can print."""

from typing import Literal

from pydantic import BaseModel, Field

from battle.prepare.draft import Draft
from battle.prepare.table_edits import Layout
from battle.setup import Setup
from battle.setup.model import FORMAT, AnchorEntry
from battle.sheets import MOST_SPARES, cut_outs, sheets
from calibration.sheets.pages import lay_out
from rules.charts import Strict


class PrintCount(BaseModel):
    pages: int
    anchors: list[AnchorEntry]
    tags: int


class PrintOrder(Strict):
    """The draft's sheets or, given a `layout`, the anchor cards for a bare table."""

    paper: Literal["a4", "letter"] = "a4"
    layout: Layout | None = None
    anchors: bool = True
    tags: bool = True
    spares: int = Field(0, ge=0, le=MOST_SPARES)
    board: bool = False

    def count(self, subject: Draft | Layout) -> PrintCount:
        setup = self.wanted(subject)
        pages = len(lay_out(cut_outs(setup, self.paper, self.spares), self.paper)) + self.board
        tags = sum(len(stand.tags) for stand in setup.stands) + self.spares
        return PrintCount(pages=pages, anchors=setup.anchors, tags=tags)

    def pdf(self, subject: Draft | Layout) -> bytes:
        return sheets(self.wanted(subject), self.paper, self.spares, self.board)

    def wanted(self, subject: Draft | Layout) -> Setup:
        if isinstance(subject, Draft):
            setup = subject.bound()
        else:
            setup = Setup(format=FORMAT, table=subject.table, anchors=subject.anchors())
        parts = {"anchors": self.anchors, "units": self.tags, "spares": self.tags}
        return setup.model_copy(update={part: [] for part, wanted in parts.items() if not wanted})
