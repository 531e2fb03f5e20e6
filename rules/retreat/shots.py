"""A unit's shots as the page and the command line list them, with its range bands."""

from collections.abc import Container

from rules import marks
from rules.charts import Chart, club_titles, house_titles
from rules.kit.close_calls import may_change
from rules.kit.shooting import range_mark
from rules.marks import Mark
from rules.offers import Shot
from rules.retreat.aiming import WEAPONS, Volley, aim, gun_arc, longest_range, sight_for, unready, weapons
from rules.retreat.charts import Band
from rules.retreat.state import Retreat, Troops
from rules.table.ranges import cone
from rules.words import inches


def volleys(state: Retreat, unit: Troops, only: Container[str] = WEAPONS) -> list[Volley]:
    enemies = [each for each in state.units.values() if each.side != unit.side and each.fate is None]
    sights = {weapon: sight_for(state, unit, weapon) for weapon in weapons(unit) if weapon in only}
    return [aim(state, unit, enemy, weapon, sight) for weapon, sight in sights.items() for enemy in enemies]


def aimed_again(state: Retreat, volley: Volley) -> Volley:
    return aim(state, volley.firer, volley.target, volley.weapon, volley.sight)


def _close_call(state: Retreat, volley: Volley) -> bool:
    reach = longest_range(state, volley.firer, volley.weapon) + 2 * state.table.slack
    if volley.distance is None or volley.distance > reach or unready(state, volley.firer, volley.weapon):
        return False
    # A barred shot can only get better, and a legal ball only worse.
    leans = (1,) if volley.reasons else (-1,) if volley.balls else (-1, 1)
    return may_change(
        state.table, lambda table: aimed_again(state.on(table), volley).verdict, volley.verdict, leans
    )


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
        expected_losses=float(volley.expected),  # the books count hits, and nothing saves one
        distance=volley.distance,
        error=volley.error,
        odds="" if volley.reasons else ". ".join([volley.dice, *hidden]),
        house=house_titles(charts_behind(state, weapon)),
        club=club_titles(charts_behind(state, weapon)),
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
    unit = state.units[key]
    stands, arc = state.stands(unit), state.options.musket_arc
    if not stands or not unit.active:
        return []
    if unit.gun:
        return cone_mark(state, unit, "ball") + cone_mark(state, unit, "canister")
    return [
        range_mark(
            state.table,
            stands,
            band.range,
            arc if weapon == "musket" else 360,
            f"{inches(band.range)}: {band.needs}+",
        )
        for weapon in weapons(unit)
        for band in reversed(_bands(state, weapon).values())
    ]


def _bands(state: Retreat, weapon: str) -> dict[str, Band]:
    arms = state.charts.small_arms
    musket = {"musket, close range": arms.musket_close, "musket, long range": arms.musket_long}
    return {"musket": musket, "pistol": {"pistol": arms.pistol}}.get(weapon, {})
