"""Lengths, counts and lists in sentences.

A unit's name may be singular or plural, as "4th Line" or "Cossacks". So a sentence whose subject is a name
takes a verb that fits both: the past tense, or "must", "may" or "will".
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Protocol

from rules.lengths import Length


class NamedUnit(Protocol):
    """A unit of any game."""

    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...


def inches(length: float, decimals: int | None = None, *, error: float = 0.0, exact: bool = False) -> str:
    """A length for a sentence, which reads as "6 in" once it is shown. Give `decimals` for a measured one."""
    return Length(length, decimals, error, exact).field


def count(number: int, one: str, many: str = "") -> str:
    """Such as "1 hit", "2 hits" or "3 men"."""
    return f"{number} {one if number == 1 else many or one + 's'}"


def signed(value: int) -> str:
    return f"{value:+d}".replace("-", "−")


def number(value: float) -> str:
    return f"{round(value, 3):g}".replace("-", "−")


def percent(chance: Fraction | float) -> str:
    return f"{float(chance):.0%}"


def listed(words: Iterable[object]) -> str:
    """Such as "1, 2 and 3"."""
    *first, last = [str(word) for word in words] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def names(units: Iterable[NamedUnit]) -> str:
    return listed(unit.name for unit in units)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
