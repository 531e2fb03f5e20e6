"""What is worth having, for the computer player: the bridge at the end, and a full volley every turn."""

import math
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from rules import odds
from rules.caching import game_cache
from rules.civil_war import aiming, ground, melee, movement, mutiny
from rules.civil_war.deck import known_to
from rules.civil_war.state import Force, Phase, War
from rules.hints import Advice, Goal, Hints, Profile
from rules.kit.actions import Action, ToChange, ToFire, ToHelp, ToRally
from rules.kit.units import closest
from rules.table.pieces import middle

SUPPORT = 12.0  # inches from the bridge at which the train and the boat lie up
BEATEN = 0.3  # the share of its men with which a unit is pulled out, until the last turns


def hints(state: War, seat: str) -> Hints:
    state, bridge = known_to(state, seat), ground.field(state).bridge
    placed = [unit for unit in state.living if state.table.of(unit.id)]
    away = {unit.id: bridge.distance(shapely.Point(ground.centre(state, unit))) for unit in placed}
    # Those in front go first, to make room, and the officers follow their men.
    placed.sort(key=lambda unit: (unit.type == "officer", 0 if bridge.is_empty else away[unit.id]))
    return Hints(
        {unit.id: _profile(state, unit, away[unit.id]) for unit in placed},
        cover=state.table.ground(*state.charts.fire.cover_in),
        in_cover=0.5,
        melee=partial(_melee, state),
        contact=state.charts.melee.contact_within,
        advice=partial(_advice, state),
    )


def _profile(state: War, unit: Force, away: float) -> Profile:
    if unit.type == "officer":
        return Profile(exposed=0.0, goal=_behind_his_men(state, unit))
    chart, left = state.charts.game, unit.figures / unit.strength if unit.strength and unit.troops else 1.0
    late, hits = state.turn / chart.turns, dict[float, float]()
    for mount in aiming.weapons(unit):
        if not aiming.weapon_reasons(state, unit, mount):
            weapon = aiming.chart_of(state, mount)
            removes = state.charts.fire.shell_removes if mount.artillery else state.charts.fire.bullet_removes
            mean = mount.gunners * weapon.dice / weapon.per * float(odds.chance(weapon.hit)) * removes
            hits[weapon.range] = hits.get(weapon.range, 0.0) + mean
    worth = {"machine-gun": 1.8, "field-section": 1.3}.get(unit.type, 1.0) if unit.troops else 0.6
    contests = unit.troops and not unit.partisan and away <= chart.bridge_held_within + 9
    return Profile(
        worth=worth * (1 + 2 * late**2 * contests),
        left=left,
        fire=[(far, sum(mean for reach, mean in hits.items() if reach >= far)) for far in sorted(hits)],
        arc=360.0 if unit.vehicle else state.charts.fire.arc,
        on_the_move=0.8,
        charge=movement.rate(state, unit) if unit.type in ("infantry", "cavalry") else 0.0,
        exposed=0.2 if unit.vehicle else 1.0,
        goal=_goal(state, unit, late),
        beaten=left < BEATEN and state.turn < chart.turns - 2,
    )


def _goal(state: War, unit: Force, late: float) -> Goal | None:
    """Foot and horse go for the bridge. The guns give them covering fire."""
    field = ground.field(state)
    if field.bridge.is_empty or unit.partisan:
        return None
    if unit.vehicle:
        return Goal(_around(field, SUPPORT), "move up to cover the bridge", 0.3)
    if unit.type not in ("infantry", "cavalry"):
        return None
    zone = _around(field, state.charts.game.bridge_held_within - 0.5)
    return Goal(zone, "make for the bridge", pull=0.15 + 0.4 * late**2, hold=0.5 + 4 * late**3)


@game_cache(maxsize=8)
def _around(field: ground.Field, reach: float) -> BaseGeometry:
    return field.bridge.buffer(reach, quad_segs=4)


def _behind_his_men(state: War, officer: Force) -> Goal | None:
    foot = [unit for unit in state.command(officer.player) if unit.type == "infantry"]
    if (unit := closest(state.table, state.table.of(officer.id), foot)) is None:
        return None
    stands = state.table.of(unit.id)
    behind = middle(stands).offset(0, -max(stand.size[1] for stand in stands) / 2 - 1)
    return Goal(shapely.Point(behind), f"keep up with {unit.name}", 0.15)


def _melee(state: War, attacker: str, defender: str) -> float:
    unit, target = state.units[attacker], state.units[defender]
    return float(melee.chance_to_win(state, unit, target)) if target.troops else 0.0


def _advice(state: War, action: Action) -> Advice | None:
    if (unit := state.units.get(action.unit or "")) is None:
        return None
    match action.intent:
        case ToFire() if _fires_better_later(state, unit):
            return Advice(0.0)
        case ToHelp(helped=led):
            troops = state.units[led]
            at_stake = troops.test_due or (state.card_on(troops, "cold") and state.phase == Phase.MOVEMENT)
            return Advice(20.0 if at_stake else 0.0)
        case ToRally(method=method):
            obey, scatter, killed = mutiny.chances(state, method)
            return Advice(float(2 + obey - scatter - killed))
        case ToChange(to="get-off") if state.phase == Phase.MOVEMENT and _is_there(state, unit):
            return Advice(3.0, "put the infantry off: only they can hold the bridge")
        case ToChange(to="dismount"):
            found = ground.nearest_enemy(state, unit)
            in_range = (found[0] if found else math.inf) <= state.charts.weapons.rifles.range
            return Advice(1.5 if in_range else 0.0, "dismount to use their rifles")
    return None


def _is_there(state: War, unit: Force) -> bool:
    goal = _goal(state, unit, 0.0)
    return goal is None or goal.ground.intersects(shapely.Point(ground.centre(state, unit)))


def _fires_better_later(state: War, unit: Force) -> bool:
    """Opening fire costs a unit its move. Late fire is weak, and the first side can wait for the other's half."""
    if state.phase == Phase.OPENING_FIRE:
        return bool(state.table.of(unit.id)) and not _is_there(state, unit)
    return state.half == "red" and aiming.hurried(state, unit)
