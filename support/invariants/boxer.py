"""What must hold after every action of Banners & Bullets."""

from dataclasses import replace

from rules.boxer.state import Game
from rules.table.footprints import on_table, units_under


def check(state: Game) -> None:
    organisation = state.charts.organisation
    for unit in state.troops.values():
        trays, name = [tray for tray in state.table.all_of(unit.id) if tray.in_play], unit.name
        assert 0 <= sum(part.stands for part in state.parts(unit)) <= unit.full, f"{name} has gained stands"
        assert unit.boxes >= 0, f"{name} has spent ammunition that it lacked"
        assert 0 <= unit.disorder <= (0 if unit.gun else organisation.most_disorder), f"{name}: disorder"
        assert bool(unit.fate) == (unit.stands == 0), f"{name} is out of play, or has no stands, but not both"
        if unit.fate or unit.hidden:
            assert not trays, f"{name} should be off the table"
            continue
        assert unit.gun or len(trays) == state.trays_due(unit), f"{name} has the wrong number of trays"
        assert not unit.prone or (unit.on_foot and unit.disorder), f"{name} cannot be prone like this"
        assert on_table(state.table, trays), f"{name} is off the table"
        under = units_under(state.table, trays, state.leaders)
        assert not under, f"{name} overlaps {under}"
    for leader in state.leaders.values():
        assert bool(leader.fate) != bool(state.trays(leader)), f"{leader.name} is lost or on the table"
    assert not state.charges or state.phase != "initiative", "A melee was left unfought"
    assert state.turn <= state.options.turns


def disguise(state: Game, seat: str) -> Game:
    """The same game, but that the troops which are hidden from this seat are nowhere near anyone."""
    other = state.fork()
    for unit in other.troops.values():
        if unit.hiding and unit.side != seat:
            unit.hiding = {key: replace(place, x=place.x + 500) for key, place in unit.hiding.items()}
    return other
