"""The limits that apply when players argue over a measurement."""

from collections.abc import Sequence

from rules.offers import Limit
from rules.retreat import charges
from rules.retreat.aiming import gun_arc, sight_for, weapons
from rules.retreat.movement import move_of
from rules.retreat.state import FRENCH, Retreat, Troops
from rules.table.pieces import Stand
from rules.terms import Allowance, Arc, Reach, Terms, charge_reach, fronts


def allowances(state: Retreat, key: str) -> list[Allowance]:
    unit = state.units[key]
    found = [Allowance("move", move_of(state, unit), "R-MOV-1")] if unit.active else []
    if _may_charge(state, unit):
        found.append(
            Allowance(
                "charge", move_of(state, unit, charges.charge_rate(state, unit), charging=True), "R-MOV-1"
            )
        )
    return found


def _may_charge(state: Retreat, unit: Troops) -> bool:
    return unit.active and not unit.gun and not charges.barred(state, unit)


def terms(state: Retreat, key: str, other: str) -> Terms:
    unit, target, options = state.units[key], state.units[other], state.options
    contact = Limit(name="contact", inches=state.charts.distances.contact, rule="R-SET-2")
    if unit.side == target.side:
        return Terms([Reach(limit) for limit in _between_friends(state, unit, target)], contact=contact)
    arms, reaches, arcs = state.charts.small_arms, [], []

    def fire(name: str, far: float, rule: str, stands: Sequence[Stand] = (), inclusive: bool = True) -> None:
        reaches.append(
            Reach(Limit(name=name, inches=far, rule=rule, inclusive=inclusive, kind="fire"), stands)
        )

    if unit.gun:
        gun, calibre = (
            [stand for stand in state.stands(unit) if stand.id == unit.gun.stand],
            state.calibre(unit.gun),
        )
        fire("ball", calibre.ball_range, "R-FIRE-3", gun)
        fire("canister", calibre.canister_range, "R-FIRE-4", fronts(gun))
        arcs.append(Arc("gun's arc", gun_arc(state), "R-FIRE-3", gun))
    if "musket" in weapons(unit):
        fire("musket, close range", arms.musket_close.range, "R-FIRE-1")
        fire("musket, long range", arms.musket_long.range, "R-FIRE-1", inclusive=options.musket_12_inclusive)
        if options.musket_arc < 360:
            arcs.append(Arc("muskets' arc", options.musket_arc / 2, "R-FIRE-1"))
    if "pistol" in weapons(unit):
        fire("pistol", arms.pistol.range, "R-FIRE-1")
    if _may_charge(state, unit):
        reaches += charge_reach(charges.charge_of(state, unit, target), "charge", "R-MOV-1")
    return Terms(reaches, arcs, contact, sight=sight_for(state, unit, "ball" if unit.gun else "musket"))


def _between_friends(state: Retreat, unit: Troops, friend: Troops) -> list[Limit]:
    if unit.side != FRENCH:
        return []
    charts = state.charts
    found = [Limit(name="not straggling", inches=charts.distances.straggling, rule="R-SEQ-3")]
    if unit.officer or friend.officer:
        present, aid = state.options.officer_present_range, charts.morale.officer_range
        found += [
            Limit(name="officer present", inches=present, rule="R-SEQ-4", kind="command"),
            Limit(name="officer's aid to morale", inches=aid, rule="R-MOR-1", kind="command"),
        ]
    return found
