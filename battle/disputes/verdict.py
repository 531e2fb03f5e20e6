"""The verdict on a measuring dispute."""

from typing import Literal

from pydantic import BaseModel

from battle.measuring import Measurement
from rules import marks
from rules.marks import Mark
from rules.offers import Limit

Outcome = Literal["within", "beyond", "close", "measured"]


class Verdict(BaseModel, frozen=True):
    """Part of the saved game's format. Its sentences are kept as they were given."""

    id: int
    time: float
    turn: int
    measurement: Measurement
    limit: Limit | None
    outcome: Outcome  # "close" waits for the umpire or a tape; "measured" has no limit to meet
    title: str  # who to whom
    value: str  # such as "11.9 ± 0.1 in"
    finding: str
    details: list[str]
    entry: int  # the last action finished before it
    replaces: int | None = None  # the close call that it settles

    @property
    def when(self) -> str:
        return f"turn {self.turn}" if self.turn else "before the first turn"

    @property
    def sentence(self) -> str:
        return f"{self.title}: {self.value}. {self.finding}".strip()

    @property
    def marks(self) -> list[Mark]:
        return [marks.line("tape", self.measurement.line, self.value)]
