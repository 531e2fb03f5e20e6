"""What must hold after every action of a club's own game."""

import shapely

from rules.club.ground import closed_ground
from rules.club.state import Club


def check(state: Club) -> None:
    assert 1 <= state.turn <= state.charts.game.turns
    for unit in state.units.values():
        stands, closed = state.table.of(unit.id), closed_ground(state, unit)
        assert 0 <= unit.figures <= unit.strength
        assert bool(stands) == bool(unit.figures), f"{unit.id} and its stands disagree"
        assert unit.figures <= sum(stand.figures for stand in stands), f"{unit.id} has too few stands"
        assert not any(shapely.intersects_xy(closed, *s.at.point) for s in stands), (
            f"{unit.id} is on closed ground"
        )
    assert state.result or len({unit.side for unit in state.living}) > 1, "The game should be over"
