"""What every game's state holds."""

from typing import Self

from pydantic import BaseModel, Field

from rules.table.pieces import Place
from rules.table.table import Table

_FROZEN = {"table", "options", "charts"}


class Result(BaseModel, frozen=True):
    title: str
    text: str = ""
    winner: str | None = None  # a side


class State(BaseModel):
    """A rule set adds its own fields, among them frozen `options` and `charts`.

    A finished state is never changed. Each run of an action works on its own `fork`.
    """

    table: Table  # where the rules last left each stand
    turn: int = 0  # 0 while troops deploy, when they may move freely
    result: Result | None = None
    # Where each stand that moved out of turn should be. The table has it where it really is.
    out_of_turn: dict[str, Place] = Field({}, exclude_if=lambda places: not places)

    def fork(self) -> Self:
        shared = {name: value for name, value in self if name in _FROZEN}
        return self.model_validate(self.model_dump(exclude=_FROZEN) | shared)

    def on(self, table: Table) -> Self:
        """The same state on another table, for reading only."""
        return self if table is self.table else self.model_copy(update={"table": table})
