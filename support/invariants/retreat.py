"""What must be true after every action of the Retreat."""

from rules.retreat.cards.deck import CARDS
from rules.retreat.state import FRENCH, LIVES, Retreat


def check(state: Retreat) -> None:
    assert len(set(state.deck)) == len(state.deck) and set(state.deck) <= CARDS.keys()
    slots = [(man.stand, man.slot) for unit in state.active() for man in unit.living]
    assert len(set(slots)) == len(slots), "Two men share a place"
    for unit in state.units.values():
        assert 0 <= unit.chips <= state.charts.morale.most_chips * unit.holds_chips, unit.id
        assert 0 <= unit.tally < state.charts.morale.kills_per_chip, unit.id
        assert [man.number for man in unit.men] == list(range(1, len(unit.men) + 1)), unit.id
        assert all(0 <= man.hits <= LIVES and (man.rounds or 0) >= 0 for man in unit.men), unit.id
        if unit.fate:
            assert not state.stands(unit), f"{unit.id} is gone but has stands on the table"
            continue
        assert unit.living or unit.gun, f"{unit.id} has nobody left"
        for man in unit.living:
            stand = state.table.stands[man.stand]
            assert stand.unit == unit.id and stand.in_play and man.slot < stand.figures, unit.id
        if unit.gun:
            assert min(unit.gun.stock.values()) >= 0 and state.table.stands[unit.gun.stand].unit == unit.id
        elif unit.side != FRENCH:
            assert 2 * len(unit.living) >= len(unit.men), f"{unit.id} should have broken"
    for stand in state.table.placed:
        assert state.units[stand.unit].fate is None, stand.id
        assert state.table.holds(stand.at.point), f"{stand.id} is off the table"
    if not state.result:
        assert all(halt.units and (halt.last or state.turn) >= state.turn for halt in state.halts)
        assert state.active(FRENCH), "The game should be over"
