"""How units and men are named in sentences."""

from collections.abc import Iterable

from rules.retreat.state import Man, Troops
from rules.words import listed


def names(units: Iterable[Troops]) -> str:
    return listed(unit.name for unit in units)


def who(unit: Troops, man: Man) -> str:
    return unit.name if len(unit.men) == 1 else f"man {man.number} of {unit.name}"
