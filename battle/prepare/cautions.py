"""What the umpire should look at before a game starts. None of it stops the game."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from battle.positions import place_of
from battle.prepare.draft import Draft
from battle.setup import load_setup
from battle.setup.doubts import doubted_charts, some_of
from battle.setup.rule_set_part import awaiting_camera, side_names
from rules.table.footprints import on_table, overlap
from vision.roster import Fix


def cautions(draft: Draft) -> list[str]:
    present = {unit.side for unit in draft.setup.units} | _brought_on(draft.rules.scenario)
    said = [
        f"{name}: no units. Add some under Forces."
        for side, name in draft.vocabulary().sides.items()
        if side not in present
    ]
    if draft.seen_by != "map" and (outdated := draft.printed.outdated(draft.bound())):
        said.append(f"These have changed since you printed them, so print them again: {outdated}.")
    return said + doubted_charts(draft.setup)


@cache
def _brought_on(scenario: Path) -> set[str]:
    """The sides that even a game's own scenario starts without, since play brings them on."""
    if not scenario.is_file():
        return set()
    setup = load_setup(scenario)
    return side_names(setup).keys() - {unit.side for unit in setup.units}


def misplaced(draft: Draft, fixes: Mapping[str, Fix]) -> list[str]:
    """Units that are off the table or on each other, where the cameras see them or they were put by hand."""
    setup = draft.bound() if draft.seen_by == "map" else draft.watched()
    table = setup.laid_out() if draft.seen_by == "map" else awaiting_camera(setup, setup.laid_out())
    table = table.following({stand: place_of(fix) for stand, fix in fixes.items()})
    names = {unit.id: unit.name or unit.id for unit in setup.units}
    off = {names[stand.unit]: None for stand in table.placed if not on_table(table, [stand])}
    overlapping = {
        names[stand.unit]: None
        for stand in table.placed
        if any(other.id != stand.id and overlap(stand, other) for other in table.near(stand.footprint))
    }
    said = {"These have stands off the table": off, "These have stands that overlap": overlapping}
    return [
        f"{fault}: {some_of(list(units))}. Move them under Deploy." for fault, units in said.items() if units
    ]
