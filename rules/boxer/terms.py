"""The limits that apply when players argue over a measurement."""

from rules.boxer.charge_reach import Assault, cannot_charge
from rules.boxer.formations import front_rank
from rules.boxer.move_rates import full_move
from rules.boxer.movement import move_of
from rules.boxer.positions import box_of
from rules.boxer.state import Game, Leader, Troops
from rules.kit.formations import front_of
from rules.offers import Limit
from rules.terms import Allowance, Arc, Flanks, Reach, Terms, charge_reach, fronts
from rules.words import number


def allowances(state: Game, key: str) -> list[Allowance]:
    piece = state.troops.get(key) or state.leaders[key]
    return [Allowance("move", move_of(state, piece, _allowance(state, piece)), "B-MOVE-1")]


def _allowance(state: Game, piece: Troops | Leader) -> float:
    """As its orders allow, or a full move if it has none in hand."""
    orders = state.orders.get(piece.id)
    return (orders.move if orders and orders.move else 1) * full_move(state, piece)


def terms(state: Game, key: str, other: str) -> Terms:
    charts, unit, target = state.charts, state.troops.get(key), state.troops.get(other)
    contact = Limit(name="touching", inches=charts.measures.touching, rule="B-GEN-2")
    if unit is None or target is None:
        sides = {(state.troops.get(each) or state.leaders[each]).side for each in (key, other)}
        radius = Limit(name="command radius", inches=charts.leaders.radius, rule="B-LEAD-2", kind="command")
        return Terms([Reach(radius)] if len(sides) == 1 else [], contact=contact)
    front = front_rank(state, unit)
    flanks = Flanks(front_of(front), box_of(state, target))
    if unit.side == target.side:
        limits = [
            Limit(name="support", inches=charts.measures.support, rule="B-MEL-2"),
            Limit(
                name="friends in a charge test", inches=charts.charge_modifiers.friends_within, rule="B-CHG-2"
            ),
        ]
        return Terms([Reach(limit) for limit in limits], contact=contact, flanks=flanks)
    weapon, eyes = state.weapon(unit), fronts(front)
    reaches = [
        Reach(
            Limit(name=f"{weapon.name}, factor {number(factor)}", inches=far, rule="B-FIRE-3", kind="fire"),
            eyes,
        )
        for far, factor in (() if unit.mounted or unit.limbered else weapon.bands)
    ]
    if not cannot_charge(unit):
        reaches += charge_reach(
            Assault(state, unit, target, _allowance(state, unit)).move, "charge", "B-CHG-1"
        )
    arcs = [Arc("arc of fire", charts.weapons.arc, "B-FIRE-2", front)]
    return Terms(reaches, arcs, contact, flanks, eyes=eyes)
