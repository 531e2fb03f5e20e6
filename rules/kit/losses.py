"""Keeps a unit's stands in step with its count of figures. Losses come off the last stand first."""

import math
from collections.abc import Sequence
from dataclasses import replace

import shapely

from rules import marks, spoken
from rules.ask import Ask
from rules.placement import Placement
from rules.prompts import Check, Proposal
from rules.state import State
from rules.table.pieces import Place, Stand
from rules.words import NamedUnit, count

SET_ASIDE = 4.0  # inches from its place at which a stand counts as taken off, though its tag is still in view


def lose_figures(state: State, ask: Ask, unit: NamedUnit, lost: int, left: int, rule: str = "") -> None:
    """Tell of a loss that is already in the books, and take off the stands that it empties."""
    spots = [marks.spot("hit", stand.at.point, f"-{lost}") for stand in state.table.of(unit.id)[-1:]]
    text = f"{unit.name} lost {count(lost, 'figure')}, leaving {left or 'none'}."
    brief = f"{unit.name} lost {spoken.number(lost) if left else 'every figure'}."
    ask.say(text, "loss", rule=rule, units=[unit.id], marks=spots, weight=lost, brief=brief)
    match_stands(state, ask, unit, left)


def match_stands(state: State, ask: Ask, unit: NamedUnit, figures: int) -> None:
    """Leave a unit just the stands that this many figures need."""
    needed, spent, counted = [], [], 0
    # Players may have taken off some other stand than the last.
    for stand in sorted(state.table.all_of(unit.id), key=lambda stand: not stand.in_play):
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


def have_taken_off(
    state: State,
    ask: Ask,
    text: str,
    by: str,
    stands: Sequence[Stand],
    due: Sequence[Stand],
    word: str,
    rule: str,
) -> list[Stand]:
    """Have some of a unit's stands taken off, and check it. Players may take others than those `due`, if as many."""
    named = [stand for stand in stands if stand in due]

    def taken(placement: Placement) -> list[Stand]:
        now = {stand.id: stand.at.point for stand in placement.stands if stand.id not in placement.absent}
        return [s for s in stands if s.id not in now or math.dist(s.at.point, now[s.id]) > SET_ASIDE]

    def check(placement: Placement) -> Check:
        off = len(taken(placement))
        if off == len(named):
            return Check(ok=True, text="It is off the table." if off == 1 else "They are off the table.")
        if off < len(named):
            return Check(ok=False, text=f"{count(len(named) - off, word)} still to come off.")
        return Check(ok=False, text=f"Too many are off: put {count(off - len(named), word)} back.")

    lifted = named
    if named:
        before = state.table
        proposal = Proposal(label="Taken off", places={s.id: s.at for s in stands if s not in named})
        drawn = [marks.area("hit", shapely.union_all([stand.footprint for stand in named]), "Remove")]
        placement = ask.place(text, by, stands, [proposal], check, rule=rule, marks=drawn, forced=True)
        if len(taken(placement)) == len(named):
            lifted = taken(placement)
        else:
            state.table = before
    state.table = state.table.lifting(stand.id for stand in [*lifted, *(s for s in due if not s.place)])
    return lifted


def _behind(others: tuple[Stand, ...], stand: Stand) -> Place | None:
    if not others:
        return None
    last = others[-1]
    return Place(*last.at.offset(0, -(last.size[1] + stand.size[1]) / 2), last.at.facing)
