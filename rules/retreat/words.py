"""Small pieces of the sentences that players read."""

from collections.abc import Iterable

from rules.retreat.state import Man, Troops


def listed(words: Iterable[object]) -> str:
    *first, last = [str(word) for word in words] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def names(units: Iterable[Troops]) -> str:
    return listed(unit.name for unit in units)


def who(unit: Troops, man: Man) -> str:
    return unit.name if len(unit.men) == 1 else f"man {man.number} of {unit.name}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
