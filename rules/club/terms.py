"""The limits that apply when players argue over a measurement."""

from rules.club import firing, movement
from rules.club.state import Club
from rules.kit.charges import ChargeMove
from rules.terms import TOUCHING, Allowance, Arc, Reach, Terms, charge_reach


def allowances(state: Club, key: str) -> list[Allowance]:
    unit = state.units.get(key)
    return [Allowance("move", movement.move_of(state, unit))] if unit and state.troop(unit).move else []


def terms(state: Club, key: str, other: str) -> Terms:
    unit, target = state.units.get(key), state.units.get(other)
    if unit is None or target is None or unit.side == target.side:
        return Terms()
    weapons = firing.weapons(state, unit)
    reaches = [Reach(limit) for weapon in weapons for limit in weapon.limits()]
    for each in allowances(state, key):
        reaches += charge_reach(
            ChargeMove(each.move, state.table.of(other), TOUCHING.inches), "move into contact"
        )
    return Terms(reaches, [Arc(weapon.name, weapon.arc / 2) for weapon in weapons if weapon.arc < 360])
