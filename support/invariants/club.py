"""What must hold after every action of a club's own game."""

import shapely

from rules.club import phases, readiness, situation, tools, victory
from rules.club.ground import closed_ground
from rules.club.state import Club
from rules.table.footprints import on_table, units_under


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
    for unit in state.living:
        assert 0 <= unit.wounds < state.troop(unit).wounds, f"{unit.id} has a dead figure standing"
        assert all(0 <= value <= tools.most_of(state, key) for key, value in unit.counters.items())
        assert not units_under(state.table, state.table.of(unit.id)), f"{unit.id} is on top of another"
        assert on_table(state.table, state.table.of(unit.id)), f"{unit.id} is off the table"
        assert unit.go.points is None or sum(unit.go.spent.values()) <= unit.go.points, f"{unit.id} overspent"
        alone = situation.of(state, unit)
        fatal = (key for key, each in state.charts.states.entries.items() if each.then and each.then.destroy)
        assert not any(alone.is_all([key]) for key in fatal), f"{unit.id} should have been destroyed"
    if state.charts.victory.kills:
        assert all(unit.scored == unit.lost for unit in state.units.values() if state.troop(unit).worth)
    if not state.result:
        assert not victory.decided(state), "The game should be over"
        assert len({unit.side for unit in state.living}) > 1, "The game should be over"
        assert (state.order.pips or 0) >= 0
        someone = any(readiness.ready(state, unit) for unit in state.living)
        assert someone or state.order.due or phases.is_manual(state), "Play should have passed on"
