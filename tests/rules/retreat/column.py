"""A short French column for the cards to happen to."""

from rules.retreat import halts
from rules.retreat.distances import apart
from tests.rules.retreat.field import (
    french,
    game,
    officer,
)

START = {"horse": 10, "line": 10, "gun": 12, "sick": 6}


def column(*more, **options):
    """Lead first, which is how the dice number them: horse, line, gun, sick. Then officers ney and pelet."""
    return game(
        french("line", 40, hurt=2, size=(2.25, 3), ranks=4),
        french("horse", 45, type="cavalry", hurt=1, size=(2.25, 3), ranks=4),
        french("sick", 30, men=6, type="wounded", size=(2.25, 1.5), ranks=2),
        french("gun", 35, men=8, type="light-gun"),
        officer("pelet", 30, 20),
        officer("ney", 40, 20),
        *more,
        **options,
    )


def halted(state):
    """Each halted unit, with the last turn of its halt."""
    return {unit.id: found[0].last for unit in state.active() if (found := halts.on(state, unit))}


def gap(state, one, another):
    return apart(state, state.units[one], state.units[another])


def gap_to_the_french(state, unit):
    return min(gap(state, unit, each) for each in column().units)
