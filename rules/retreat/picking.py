"""The dice that pick a unit or a man (R-EVT-1, R-EVT-3)."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from rules.ask import Ask
from rules.kit.rolls import pick
from rules.retreat.road import lead_first, position
from rules.retreat.state import FRENCH, Man, Retreat, Troops

Thing = TypeVar("Thing")
LEVEL = 0.1  # inches along the road within which two things tie


def pick_unit(
    state: Retreat, ask: Ask, units: Sequence[Troops], rule: str, question: str = "Which unit?"
) -> Troops:
    return pick(ask, question, FRENCH, lead_first(state, units), lambda unit: unit.name, rule)


def pick_man(ask: Ask, unit: Troops, men: Sequence[Man], rule: str) -> Man:
    return pick(
        ask, f"Which man of {unit.name}?", FRENCH, men, lambda man: f"man {man.number}", rule, allocates=True
    )


def pick_men(ask: Ask, unit: Troops, men: Sequence[Man], number: int, rule: str) -> list[Man]:
    """Different men, or all that there are."""
    picked: list[Man] = []
    for _ in range(min(number, len(men))):
        picked.append(pick_man(ask, unit, [man for man in men if man not in picked], rule))
    return picked


def ties(things: Sequence[Thing], score: Callable[[Thing], float], within: float = 0.0) -> list[Thing]:
    """Those with the highest score."""
    scores = [score(thing) for thing in things]
    return [thing for thing, own in zip(things, scores, strict=True) if own >= max(scores) - within]


def end_unit(state: Retreat, ask: Ask, end: int, rule: str) -> Troops | None:
    """The lead unit for 1, or the rear unit for -1."""
    units = [unit for unit in state.troops() if state.stands(unit)] or state.troops()
    level = ties(units, lambda unit: end * position(state, unit), LEVEL)
    return pick_unit(state, ask, level, rule, "These units are level. Which is it?") if level else None


def centre_unit(state: Retreat, ask: Ask, rule: str) -> Troops | None:
    units = lead_first(state, state.troops())
    middles = [position(state, unit) for unit in units[(len(units) - 1) // 2 : len(units) // 2 + 1]]
    level = [unit for unit in units if any(abs(position(state, unit) - at) <= LEVEL for at in middles)]
    return pick_unit(state, ask, level, rule, "Which is the centre unit?") if level else None


def smallest(state: Retreat, ask: Ask, units: Sequence[Troops], rule: str) -> Troops | None:
    least = ties(units, lambda unit: -len(unit.living))
    return pick_unit(state, ask, least, rule, "These are equally small. Which is it?") if least else None


def pick_flank(ask: Ask, rule: str) -> int:
    """-1 for the left of the march, 1 for its right."""
    return (
        -1 if ask.die("Which flank? Odd is the column's left, even its right.", FRENCH, rule=rule) % 2 else 1
    )
