"""Keeps a unit's stands in step with its count of figures. Losses come off the last stand first."""

from dataclasses import replace

from rules.table.pieces import Place, Stand
from rules.table.table import Table


def thinned(table: Table, unit: str, figures: int) -> tuple[Table, list[Stand]]:
    """The table with just the stands that this many figures need, and those that were lifted, as they stood."""
    needed, spent, counted = [], [], 0
    for stand in table.all_of(unit):
        if counted < figures or (figures and not stand.figures):
            needed.append(stand)
        elif stand.in_play:
            spent.append(stand)
        counted += stand.figures
    if spent:
        table = table.lifting(stand.id for stand in spent)
    for stand in needed:
        if not stand.in_play:  # the umpire has given figures back
            table = table.with_stands([replace(stand, in_play=True, place=_behind(table.of(unit), stand))])
    return table, spent


def _behind(others: tuple[Stand, ...], stand: Stand) -> Place | None:
    if not others:
        return None
    last = others[-1]
    return Place(*last.at.offset(0, -(last.size[1] + stand.size[1]) / 2), last.at.facing)


def take_off(spent: list[Stand]) -> str:
    """The sentence that tells the players which stands to lift, after a space, or nothing."""
    names = ", ".join(stand.id for stand in spent)
    return f" Take off {'stand' if len(spent) == 1 else 'stands'} {names}." if spent else ""
