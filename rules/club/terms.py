"""The limits that apply when players argue over a measurement."""

from rules.club import charges, contact, firing, limits, movement, tools
from rules.club.state import Body, Club
from rules.kit.charges import ChargeMove
from rules.offers import Limit
from rules.terms import TOUCHING, Allowance, Arc, Flanks, Reach, Terms, charge_reach


def _actions(state: Club, kind: str) -> list[str]:
    listed = (key for phase in state.charts.all_phases for key in phase.actions)
    return [key for key in dict.fromkeys(listed) if state.charts.all_actions[key].does == kind]


def allowances(state: Club, key: str) -> list[Allowance]:
    """The ordinary move first. Where dice decide, it is the most that they could give."""
    unit = state.units.get(key)
    return [
        Allowance(limits.label(state, action).lower(), movement.move_of(state, unit, far))
        for action in _actions(state, "move")
        if unit and (far := movement.furthest(state, unit, action))
    ]


def terms(state: Club, key: str, other: str) -> Terms:
    unit, target = state.units.get(key), state.units.get(other)
    if unit is None or target is None:
        return Terms()
    if unit.side == target.side:
        radius = Limit(
            name="command", inches=state.charts.inches(state.charts.command.radius), kind="command"
        )
        return Terms([Reach(radius)] if tools.leads(state, unit) or tools.leads(state, target) else [])
    weapons = firing.weapons(state, unit)
    reaches = [
        *(Reach(limit) for weapon in weapons for limit in weapon.limits()),
        *_charges(state, unit, target),
    ]
    arcs = [Arc(weapon.name, weapon.arc / 2) for weapon in weapons if weapon.arc < 360]
    if not (state.charts.has_melee and state.table.of(key) and state.table.of(other)):
        return Terms(reaches, arcs)
    flanks = Flanks(contact.bearing_point(state, key, other), state.table.of(other))
    return Terms(reaches, arcs, Limit(name="touching", inches=state.charts.contact), flanks)


def _charges(state: Club, unit: Body, target: Body) -> list[Reach]:
    runs = {
        limits.label(state, action).lower(): charges.charge_of(state, unit, target, far)
        for action in _actions(state, "charge")
        if (far := movement.furthest(state, unit, action, target))
    }
    for each in () if state.charts.has_melee else allowances(state, unit.id)[:1]:
        runs["move into contact"] = ChargeMove(each.move, state.table.of(target.id), TOUCHING.inches)
    return [reach for name, run in runs.items() for reach in charge_reach(run, name)]
