"""The umpire's edits of the books. All those of one Save are one action, whatever order they were made in."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from battle.saved.entries import Declaration, Edit
from rules.ask import Ask
from rules.errors import Refused
from rules.offers import UnitCard
from rules.ruleset import RuleSet
from rules.state import State
from rules.story import UMPIRE


class _Number(NamedTuple):
    label: str
    most: int


def declaration_of(
    rules: RuleSet[Any], state: State, unit: str, values: dict[str, int], note: str
) -> Declaration:
    card = _card(rules, state, unit)
    books = _books(card)
    if card is None or not values or values.keys() - books.keys():
        raise Refused("There is no such entry in the books.")
    for key, value in values.items():
        _check(books[key], value)
    keys = [key for key in books if key in values]
    what = books[keys[0]].label if len(keys) == 1 else f"{len(keys)} entries"
    return Declaration(
        label=f"Edit {card.name}: {what}",
        by=UMPIRE,
        edits=[Edit(unit=unit, key=key, value=values[key]) for key in keys],
        note=f"The umpire's note: {note}" if note else "",
    )


def make_edits(rules: RuleSet[Any], state: State, edits: Sequence[Edit], ask: Ask) -> list[str] | None:
    """Gives the seats that may read of every one of them, or None for everyone."""
    for unit in dict.fromkeys(edit.unit for edit in edits):
        rules.edit(state, unit, {edit.key: edit.value for edit in edits if edit.unit == unit}, ask)
    readers: list[str] | None = None
    for line in ask.lines:
        if line.only is not None:
            readers = [seat for seat in line.only if readers is None or seat in readers]
    return readers


def _card(rules: RuleSet[Any], state: State, unit: str) -> UnitCard | None:
    return next((card for card in rules.summary(state, UMPIRE).units if card.id == unit), None)


def _books(card: UnitCard | None) -> dict[str, _Number]:
    if card is None:
        return {}
    figures = {each.key: _Number(each.label, each.lives) for each in card.figures}
    return figures | {each.key: _Number(each.label, each.most) for each in card.counters}


def _check(number: _Number, value: int) -> None:
    if not 0 <= value <= number.most:
        raise Refused(f"{number.label} can be from 0 to {number.most}.")
