"""A unit's shots as the page and the command line list them, with its range bands and limits."""

from collections.abc import Container

from rules import marks
from rules.charts import Chart, house_titles
from rules.marks import Mark
from rules.offers import Limit, Shot
from rules.retreat.aiming import WEAPONS, Volley, aim, gun_arc, longest_range, sight_for, unready, weapons
from rules.retreat.move_rates import move_rate
from rules.retreat.state import FRENCH, Retreat, Troops
from rules.table.ranges import cone, within
from rules.words import inches


def volleys(state: Retreat, unit: Troops, only: Container[str] = WEAPONS) -> list[Volley]:
    enemies = [each for each in state.units.values() if each.side != unit.side and each.fate is None]
    sights = {weapon: sight_for(state, unit, weapon) for weapon in weapons(unit) if weapon in only}
    return [aim(state, unit, enemy, weapon, sight) for weapon, sight in sights.items() for enemy in enemies]


def leaned(state: Retreat, volley: Volley, lean: int) -> Volley:
    return aim(state.on(state.table.leaning(lean)), volley.firer, volley.target, volley.weapon, volley.sight)


def _close_call(state: Retreat, volley: Volley) -> bool:
    slack, firer = state.table.slack, volley.firer
    reach = longest_range(state, firer, volley.weapon) + 2 * slack
    if (
        not state.table.in_doubt
        or volley.distance is None
        or volley.distance > reach
        or unready(state, firer, volley.weapon)
    ):
        return False
    # A barred shot can only get better, and a legal ball only worse.
    leans = (1,) if volley.reasons else (-1,) if volley.balls else (-1, 1)
    return any(leaned(state, volley, lean).verdict != volley.verdict for lean in leans)


def charts_behind(state: Retreat, weapon: str) -> list[Chart]:
    return [state.charts.artillery if weapon in ("ball", "canister") else state.charts.small_arms]


def shot(state: Retreat, volley: Volley) -> Shot:
    firer, target, weapon = volley.firer, volley.target, volley.weapon
    stands = state.table.stands
    hidden = [
        f"A stand of {unit.name} has not been seen, and is left out."
        for unit in (firer, target)
        if not volley.unseen and any(stands[man.stand].place is None for man in unit.men if man.alive)
    ]
    return Shot(
        firer=firer.id,
        target=target.id,
        weapon=weapon,
        legal=None if volley.unseen else not volley.reasons,
        reasons=volley.reasons and volley.reasons + hidden,
        close_call=_close_call(state, volley),
        expected_hits=float(volley.expected),
        distance=volley.distance,
        error=volley.error,
        odds="" if volley.reasons else ". ".join([volley.dice, *hidden]),
        house=house_titles(charts_behind(state, weapon)),
    )


def shots(state: Retreat, unit: str) -> list[Shot]:
    if state.units[unit].fate:
        return []
    return sorted(
        (shot(state, volley) for volley in volleys(state, state.units[unit])), key=lambda found: found.rank
    )


def cone_mark(state: Retreat, unit: Troops, weapon: str) -> list[Mark]:
    stand = state.table.stands[unit.gun.stand] if unit.gun else None
    if stand is None or stand.place is None:
        return []
    reach = longest_range(state, unit, weapon)
    shape = cone(stand.front, stand.at.facing, gun_arc(state), reach).intersection(state.table.shape)
    return [marks.area("arc", shape, f"{weapon} {inches(reach)}")]


def reach(state: Retreat, seat: str, key: str) -> list[Mark]:
    unit, arms = state.units[key], state.charts.small_arms
    stands, arc = state.stands(unit), state.options.musket_arc
    if not stands or not unit.active:
        return []
    if unit.gun:
        return cone_mark(state, unit, "ball") + cone_mark(state, unit, "canister")
    bands = {"musket": [arms.musket_long, arms.musket_close], "pistol": [arms.pistol]}
    drawn = [
        marks.area(
            "range",
            within(stands, band.range).intersection(state.table.shape),
            f"{inches(band.range)}: {band.needs}+",
        )
        for weapon in weapons(unit)
        for band in bands[weapon]
    ]
    if "musket" in weapons(unit) and arc < 360:
        drawn += [
            marks.area("arc", cone(s.front, s.at.facing, arc / 2, arms.musket_long.range)) for s in stands
        ]
    return drawn


def limits(state: Retreat, key: str) -> list[Limit]:
    unit, charts, options = state.units[key], state.charts, state.options
    arms, found = charts.small_arms, []
    if "musket" in weapons(unit):
        found += [
            Limit(name="musket, close range", inches=arms.musket_close.range, rule="R-FIRE-1"),
            Limit(
                name="musket, long range",
                inches=arms.musket_long.range,
                rule="R-FIRE-1",
                inclusive=options.musket_12_inclusive,
            ),
        ]
    if "pistol" in weapons(unit):
        found.append(Limit(name="pistol", inches=arms.pistol.range, rule="R-FIRE-1"))
    if unit.gun:
        found += [
            Limit(name="canister", inches=state.calibre(unit.gun).canister_range, rule="R-FIRE-4"),
            Limit(name="ball", inches=state.calibre(unit.gun).ball_range, rule="R-FIRE-3"),
        ]
    elif unit.active:
        charge = move_rate(state, unit).times(charts.movement.charge)
        found += [
            Limit(name="charge off the road", inches=charge.off_road, rule="R-MOV-1"),
            Limit(name="charge by road", inches=charge.road, rule="R-MOV-1"),
        ]
    if unit.officer and unit.side == FRENCH:
        found += [
            Limit(name="officer present", inches=options.officer_present_range, rule="R-SEQ-4"),
            Limit(name="officer's aid to morale", inches=charts.morale.officer_range, rule="R-MOR-1"),
        ]
    return found
