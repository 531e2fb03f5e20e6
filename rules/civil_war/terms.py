"""The limits that apply when players argue over a measurement. Everyone hears the verdict, so no secret card counts."""

from rules.civil_war import aiming, movement
from rules.civil_war.deck import known_to
from rules.civil_war.state import War
from rules.offers import Limit
from rules.story import PUBLIC
from rules.terms import Allowance, Arc, Reach, Terms, charge_reach


def allowances(state: War, key: str) -> list[Allowance]:
    unit = state.units.get(key)
    if unit is None or unit.vehicle:
        return []
    return [Allowance("move", movement.move_of(known_to(state, PUBLIC), unit), "C-MOV-1")]


def terms(state: War, key: str, other: str) -> Terms:
    unit, target, charts = state.units.get(key), state.units.get(other), state.charts
    contact = Limit(name="contact", inches=charts.melee.contact_within, rule="C-MEL-1")
    if unit is None or target is None:
        return Terms(contact=contact)
    if unit.side == target.side:
        leading = Limit(name="leading", inches=charts.leading.within, rule="C-LEAD-1", kind="command")
        return Terms([Reach(leading)] if "officer" in (unit.type, target.type) else [], contact=contact)
    weapons = [] if unit.mounted else aiming.kinds_of_fire(state, unit)
    reaches = [Reach(limit) for weapon in weapons for limit in weapon.limits()]
    arcs = [Arc(weapon.name, weapon.arc / 2, weapon.rule) for weapon in weapons if weapon.arc < 360]
    if unit.troops and target.troops:
        charge = movement.charge_of(known_to(state, PUBLIC), unit, target)
        reaches += charge_reach(charge, "move into contact", "C-MOV-1")
    return Terms(reaches, arcs, contact)
