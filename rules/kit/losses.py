"""Keeps a unit's stands in step with its count of figures. Losses come off the last stand first."""

from collections.abc import Sequence
from dataclasses import replace

from rules import marks
from rules.ask import Ask
from rules.state import State
from rules.table.pieces import Place, Stand
from rules.words import NamedUnit, count


def lose_figures(state: State, ask: Ask, unit: NamedUnit, lost: int, left: int, rule: str = "") -> None:
    """Tell of a loss that is already in the books, and take off the stands that it empties."""
    spots = [marks.spot("hit", stand.at.point, f"-{lost}") for stand in state.table.of(unit.id)[-1:]]
    text = f"{unit.name} lost {count(lost, 'figure')}, leaving {left or 'none'}."
    ask.say(text, "loss", rule=rule, units=[unit.id], marks=spots, weight=lost)
    match_stands(state, ask, unit, left)


def match_stands(state: State, ask: Ask, unit: NamedUnit, figures: int) -> None:
    """Leave a unit just the stands that this many figures need."""
    needed, spent, counted = [], [], 0
    for stand in state.table.all_of(unit.id):
        if counted < figures or (figures and not stand.figures):
            needed.append(stand)
        elif stand.in_play:
            spent.append(stand)
        counted += stand.figures
    take_off(state, ask, unit, spent)
    for stand in needed:
        if not stand.in_play:  # the umpire has given figures back
            place = _behind(state.table.of(unit.id), stand)
            state.table = state.table.with_stands([replace(stand, in_play=True, place=place)])


def take_off(state: State, ask: Ask, unit: NamedUnit, stands: Sequence[Stand]) -> None:
    """Players know a stand by where it is, not by its id, so each is marked on the map."""
    if stands:
        state.table = state.table.lifting(stand.id for stand in stands)
        drawn = [marks.area("hit", stand.footprint, "Remove") for stand in stands if stand.place]
        text = f"Take {count(len(stands), 'empty stand')} of {unit.name} off the table{', as marked' if drawn else ''}."
        ask.say(text, "order", units=[unit.id], marks=drawn, minor=True)


def _behind(others: tuple[Stand, ...], stand: Stand) -> Place | None:
    if not others:
        return None
    last = others[-1]
    return Place(*last.at.offset(0, -(last.size[1] + stand.size[1]) / 2), last.at.facing)
