"""Adds a whole army list to a side."""

import math
from typing import Literal

from pydantic import Field

from battle.prepare.draft import Draft, DraftEdit, InView
from battle.prepare.forces import add_unit, usual_stand
from battle.prepare.tags import refitted
from battle.setup.army_lists.model import MOST_UNITS, Base, ListedUnit
from battle.setup.model import Id, Name, StandEntry
from rules.errors import Refused
from rules.words import count

_MOST = 100  # stands in a unit, and figures on a stand


class TypedUnit(ListedUnit):
    type: Name = ""


class AddArmy(DraftEdit):
    """Add listed units to a side. Those that the list gives no basing get the one given here."""

    do: Literal["add-army"]
    side: Id
    units: list[TypedUnit] = Field(min_length=1, max_length=MOST_UNITS)
    base: Base
    figures: int = Field(ge=1, le=_MOST)  # on a full stand

    def apply(self, draft: Draft, seen: InView) -> str:
        usual = {kind: usual_stand(draft, kind) for kind in {unit.type for unit in self.units}}
        for unit in self.units:
            add_unit(draft, self.side, unit.type, unit.name, self._stands(draft, unit, usual[unit.type]))
        figures = sum(unit.figures for unit in self.units)
        return f"Added {count(len(self.units), 'unit')}, with {count(figures, 'figure')}."

    def _stands(self, draft: Draft, unit: ListedUnit, usual: StandEntry) -> list[StandEntry]:
        stands = unit.stands or math.ceil(unit.figures / self.figures)
        each, over = divmod(unit.figures, stands)
        if stands > _MOST or each < 1 or unit.figures > stands * _MOST:
            raise Refused(
                f"{unit.name} would have {count(unit.figures, 'figure')} on {count(stands, 'stand')}. "
                f"A unit takes up to {_MOST} stands, of 1 to {_MOST} figures each."
            )
        based = usual.model_copy(update=dict(unit.base or self.base))
        tags = [refitted(draft, usual, based, tag, tag.size) for tag in usual.tags]
        return [
            based.model_copy(update={"tags": tags, "figures": figures, "ranks": _ranks(figures, based)})
            for figures in [each + 1] * over + [each] * (stands - over)
        ]


def _ranks(figures: int, stand: StandEntry) -> int:
    """As many as give each figure about as much depth as front."""
    front, depth = stand.stand().size
    return min(max(round(math.sqrt(figures * depth / front)), 1), figures)
