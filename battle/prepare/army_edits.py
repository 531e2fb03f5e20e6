"""Adds a whole army list to a side."""

import math
from typing import Literal

from pydantic import Field

from battle.prepare.draft import Draft, DraftEdit, InView
from battle.prepare.forces import add_unit, rebased, usual_stand
from battle.prepare.labels import LOOSE, Formation
from battle.setup.army_lists.model import MOST_UNITS, Base, ListedUnit
from battle.setup.model import Id, Name, StandEntry
from rules.errors import Refused
from rules.words import count

_MOST = 100  # stands in a unit, and figures on a stand


class TypedUnit(ListedUnit):
    type: Name = ""
    side: Id | None = None  # if not the list's own


class AddArmy(DraftEdit):
    """Add listed units to a side. Those that the list gives no basing get the one given here."""

    do: Literal["add-army"]
    side: Id
    units: list[TypedUnit] = Field(min_length=1, max_length=MOST_UNITS)
    base: Base
    figures: int = Field(ge=1, le=_MOST)  # on a full stand
    formation: Literal["usual", "line", "two-ranks", "column", "loose"] = "usual"
    replace: bool = False  # the units that the list's sides have already

    def apply(self, draft: Draft, seen: InView) -> str:
        usual = {kind: usual_stand(draft, kind) for kind in {unit.type for unit in self.units}}
        before, sides = draft.setup.units, {unit.side or self.side for unit in self.units}
        draft.amend(units=[unit for unit in before if not (self.replace and unit.side in sides)])
        gone = len(before) - len(draft.setup.units)
        for unit in self.units:
            stands = self._stands(draft, unit, usual[unit.type])
            add_unit(
                draft, unit.side or self.side, unit.type, unit.name, stands, self._formation(len(stands))
            )
        figures = sum(unit.figures for unit in self.units)
        instead = f", in place of {count(gone, 'unit')}" if gone else ""
        return f"Added {count(len(self.units), 'unit')}, with {count(figures, 'figure')}{instead}."

    def _formation(self, stands: int) -> Formation | None:
        formations: dict[str, Formation] = {
            "line": ("line", None),
            "two-ranks": ("grid", math.ceil(stands / 2)),
            "column": ("column", None),
            "loose": LOOSE,
        }
        return formations.get(self.formation)

    def _stands(self, draft: Draft, unit: ListedUnit, usual: StandEntry) -> list[StandEntry]:
        stands = unit.stands or math.ceil(unit.figures / self.figures)
        each, over = divmod(unit.figures, stands)
        if stands > _MOST or each < 1 or unit.figures > stands * _MOST:
            raise Refused(
                f"{unit.name} would have {count(unit.figures, 'figure')} on {count(stands, 'stand')}. "
                f"A unit takes up to {_MOST} stands, of 1 to {_MOST} figures each."
            )
        return [
            rebased(draft, usual.model_copy(update={"figures": figures}), unit.base or self.base)
            for figures in [each + 1] * over + [each] * (stands - over)
        ]
