"""What must hold after every action of a Russian Civil War game."""

import shapely

from rules.civil_war import defection, ground
from rules.civil_war.state import Force, Vehicle, War


def check(state: War) -> None:
    assert 1 <= state.turn <= state.charts.game.turns
    assert len({card.key for card in state.cards}) == len(state.cards), "A card was dealt twice"
    for card in state.cards:
        assert card.delivered or not card.shown, f"{card.key} was shown before it came"
        assert card.delivered or card.turn >= state.turn - 1, f"{card.key} never came"
    if plot := defection.plotting(state):
        assert not defection.near_reds(state, plot.player, state.table), "The defector should have turned"
    for unit in state.units.values():
        stands = state.table.of(unit.id)
        assert bool(stands) != unit.lost, f"{unit.id} and its stands disagree"
        assert all(state.table.holds(s.at.point) for s in stands), f"{unit.id} is off the table"
        if unit.vehicle:
            _check_vehicle(state, unit, unit.vehicle)
        elif not unit.lost:
            _check_troops(state, unit)


def _check_troops(state: War, unit: Force) -> None:
    stands = state.table.of(unit.id)
    assert 0 < unit.figures <= unit.strength
    assert sum(s.figures for s in stands[:-1]) < unit.figures <= sum(s.figures for s in stands), (
        "Wrong stands lifted"
    )
    assert not (unit.opened_fire and unit.moved), f"{unit.id} opened fire and moved"
    xs, ys = zip(*(stand.at.point for stand in stands), strict=True)
    assert not shapely.intersects_xy(ground.water_for(state, unit), xs, ys).any(), (
        f"{unit.id} is in the river"
    )


def _check_vehicle(state: War, unit: Force, vehicle: Vehicle) -> None:
    field = ground.field(state)
    way = field.track if unit.type == "train" else field.channel
    assert all(shapely.intersects_xy(way, *stand.at.point) for stand in state.table.of(unit.id)), (
        f"{unit.id} is adrift"
    )
    assert min(vehicle.crew, vehicle.infantry, *(min(m.gunners, m.rounds or 0) for m in vehicle.mounts)) >= 0
    assert vehicle.body_hits <= vehicle.hits
    if unit.type == "gunboat" and not unit.lost:
        assert vehicle.wreck == (vehicle.body_hits >= state.charts.boat.sinks_at)


def disguise(state: War, seat: str) -> War:
    """The same game, but that no card which this seat has yet to see was ever dealt."""
    seen = [card for card in state.cards if card.shown or (card.delivered and card.player == seat)]
    return state.model_copy(update={"cards": seen})
