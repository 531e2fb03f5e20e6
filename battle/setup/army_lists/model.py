"""All that is taken from an army list: names, numbers of figures, and the bases if it gives them."""

import unicodedata
from typing import Any, Self

from pydantic import Field, model_validator

from battle.setup.doubts import some_of
from battle.setup.faults import FaultList
from battle.setup.model import Id, Length
from rules.charts import Strict
from rules.errors import Refused

MOST_UNITS = 500
MOST_FIGURES = 10_000  # in a unit, which is 100 stands of 100


class Base(Strict):
    size: tuple[Length, Length] | None = None
    diameter: Length | None = None
    oval: bool = False

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if (self.size is None) == (self.diameter is None):
            raise ValueError("give either a size or a diameter")
        if self.oval and self.diameter:
            raise ValueError("an oval needs a size, not a diameter")
        return self


class ListedUnit(Strict):
    name: Id
    figures: int = Field(ge=1, le=MOST_FIGURES)  # in the whole unit
    stands: int | None = Field(None, ge=1, le=100)
    base: Base | None = None


class ArmyList(Strict):
    units: list[ListedUnit]
    notes: list[str] = []  # what was left out, or how something unclear was read


class ListSoFar:
    """Gathers a list's units, and all of its faults together."""

    def __init__(self, file: str) -> None:
        self.faults = FaultList(file, {})
        self.notes: list[str] = []
        self._units: list[ListedUnit] = []

    def add(self, place: str, name: str, **numbers: Any) -> None:
        if len(self._units) == MOST_UNITS:
            raise Refused(f"{self.faults.file} has over {MOST_UNITS} units. Split it into smaller lists.")
        name = " ".join(unicodedata.normalize("NFC", name).split())
        if unit := self.faults.parse(ListedUnit, {"name": name, **numbers}, [place]):
            self._units.append(unit)

    def leave_out(self, lines: list[str]) -> None:
        if lines:
            named = some_of([f'"{line[:40]}"' for line in lines])
            self.notes.append(
                f"Left out, as totals or for having no number of figures: {named}. "
                'To keep one, give its figures after a comma or in their column, as in "Guards, 24".'
            )

    def finished(self, cure: str) -> ArmyList:
        self.faults.raise_any()
        if not self._units:
            raise Refused(f"{self.faults.file} has no units with figures. {cure}")
        return ArmyList(units=self._units, notes=self.notes)
