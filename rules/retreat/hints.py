"""What is worth having, for the computer player. The French want the far edge, and the Russians want them dead."""

import math
from functools import partial
from statistics import fmean

import shapely

from rules import odds
from rules.hints import Advice, Goal, Hints, Profile
from rules.kit.actions import Action, ToLoad
from rules.prompts import Choose
from rules.retreat import charges, marches, passing_fire
from rules.retreat.actions import column
from rules.retreat.aiming import gun_arc
from rules.retreat.distances import apart, closest, foes
from rules.retreat.move_rates import allowance, move_rate
from rules.retreat.movement import off_the_road
from rules.retreat.road import lead_first, position, road
from rules.retreat.state import FRENCH, LIVES, RUSSIAN, Gun, Retreat, Troops, other
from rules.table.pieces import Place, middle
from rules.table.ranges import bearing

ALARM = 12.0  # inches within which an enemy breaks up the column's march
EXPENDABLE = 0.25  # what the Russians make of a hit on themselves
LONE_RIDER = 0.4  # and of one on an officer, whom they would otherwise chase past whole battalions
AS_NEAR = 3.0  # inches by which troops may be further off than an officer, and still be the better target
HEEDLESS = 0.03  # the share of enemy fire that a man heeds when he runs for it
SHUFFLE = 1.0  # inches that are not worth picking stands up for
PATIENCE = 15  # turns after which the last men leave a gun that keeps them on the table


def hints(state: Retreat, seat: str) -> Hints:
    # The head of the column goes first, to make room.
    units = [*lead_first(state, state.troops()), *state.officers(), *state.active(RUSSIAN)]
    return Hints(
        {unit.id: _profile(state, unit, seat) for unit in units if state.stands(unit)},
        on_movers=1.8,
        melee=partial(_melee, state),
        advice=partial(_advice, state),
        choice=partial(_choice, state),
    )


def _profile(state: Retreat, unit: Troops, seat: str) -> Profile:
    arms, gun, arc = state.charts.small_arms, unit.gun, state.options.musket_arc
    bands = [arms.pistol] if unit.officer else [arms.musket_close, arms.musket_long]
    wounds = [arms.wounded * man.wounded for man in unit.men if man.can_fire]
    fire = [(band.range, float(odds.expected_hits(band.needs - each for each in wounds))) for band in bands]
    if gun and unit.side == RUSSIAN and gun.rounds:
        fire, arc = [(state.calibre(gun).ball_range, fmean(state.calibre(gun).ball_hits))], 2 * gun_arc(state)
    return Profile(
        worth=_worth(state, unit, seat),
        left=len(unit.living) / len(unit.men),
        fire=fire if wounds or gun else (),
        arc=arc,
        on_the_move=0.0,
        charge=0.0 if gun or charges.barred(state, unit) else charges.charge_rate(state, unit).off_road,
        exposed=_exposed(state, unit, seat),
        rides=any(man.mounted for man in unit.living),
        goal=_goal(state, unit) if unit.side == FRENCH and state.turn else None,
    )


def _worth(state: Retreat, unit: Troops, seat: str) -> float:
    """The French can't win without an officer. Russian losses count for nothing in the result."""
    if seat == RUSSIAN:
        return EXPENDABLE if unit.side == RUSSIAN else LONE_RIDER if unit.officer and state.troops() else 1.0
    return 1 + 3 / len(state.officers()) if unit.officer and unit.side == FRENCH else 1.0


def _exposed(state: Retreat, unit: Troops, seat: str) -> float:
    """An officer with no men left has nothing to wait for, and is safe only over the edge."""
    if unit.side != FRENCH:
        return 1.0
    return 0.6 if not unit.officer else HEEDLESS if seat == FRENCH and not state.troops() else 1.0


def _goal(state: Retreat, unit: Troops) -> Goal:
    line, troops = road(state), [each for each in state.troops() if state.stands(each) and each is not unit]
    called = [state.units[halt.subject] for halt in state.halts if halt.awaits == "officer" and unit.officer]
    awaited = any(halt.awaits == "stragglers" and halt.subject == unit.id for halt in state.halts)
    if friend := closest(state, unit, troops if awaited else called):
        return Goal(state.stands(friend)[0].footprint.buffer(0.8), f"go to {friend.name}", 0.6)
    along, right = line.locate(middle(state.stands(unit)).point)
    lane = min(max(right, -line.width / 4), line.width / 4)
    if unit.officer and (friend := closest(state, unit, troops)):
        beside = line.place(position(state, friend), math.copysign(line.width / 2 - 0.6, right))
        return Goal(shapely.Point(beside.point).buffer(1.5, quad_segs=2), f"ride with {friend.name}", 0.25)
    ahead = line.place(along + allowance(state, unit).fastest + 1, lane)
    return Goal(shapely.Point(ahead.point), "press on up the road", 0.3)


def _melee(state: Retreat, attacker: str, defender: str) -> float:
    chart = state.charts.melee

    def power(unit: Troops, bonus: int) -> float:
        """Each pip on a man's die makes him about half as good again."""
        return sum(
            (LIVES - man.hits)
            * 1.5 ** (bonus + chart.wounded * man.wounded - chart.foot_against_mounted * man.mounted)
            for man in unit.living
        )

    ours, theirs = power(state.units[attacker], chart.charging), power(state.units[defender], 0)
    return ours / (ours + theirs)


def _advice(state: Retreat, action: Action) -> Advice | None:
    if action.unit is None:
        return _for_column(state, action)
    unit = state.units[action.unit]
    enemy = closest(state, unit, state.active(other(unit.side)))
    gap = apart(state, unit, enemy) if enemy else math.inf
    match action.kind:
        case "obey":
            return Advice(0.0 if unit.order and unit.order.optional else 50.0)
        case "exit":
            return Advice(50.0 if _may_go(state, unit) else 0.0)
        case "charge" if unit.officer:
            return Advice(0.0)
        case "charge" | "fire" if _picks_on_an_officer(state, unit, action):
            return Advice(0.1 if action.shot and action.shot.legal else 0.0)
        case "move" | "charge" if unit.side == RUSSIAN and foes(state, unit):
            return Advice(0.0)  # it fights on, since it can't be shot in a melee
        case "charge" if action.target and charges.would_part(state, unit, state.units[action.target]):
            return Advice(0.0)
        case "clear" if unit.side == FRENCH:
            return Advice(5.0, "clear the barricade: the guns need the road")
        case "close-up":
            return Advice(0.3 if marches.room_to_close(state, unit) > SHUFFLE else 0.0, "close up")
        case "search" if gap > 2 * ALARM and unit.chips < state.charts.morale.most_chips:
            return Advice(0.1, "search for food while there is time")
    return _for_gun(state, action, unit, unit.gun, enemy, gap) if unit.gun else None


def _picks_on_an_officer(state: Retreat, unit: Troops, action: Action) -> bool:
    """Players leave a lone rider be while there are troops about as near."""
    target = state.units.get(action.target or "")
    if not (target and target.officer and (troops := closest(state, unit, state.troops()))):
        return False
    return apart(state, unit, troops) < apart(state, unit, target) + AS_NEAR


def _for_column(state: Retreat, action: Action) -> Advice | None:
    if action.kind == "march-off":
        leaving = column(state)[0]
        everyone = len(leaving) == len(state.active(FRENCH))
        return Advice(2.0 if everyone or not any(unit.officer for unit in leaving) else 0.0)
    if action.kind == "march":
        marching = column(state)[1]
        alarmed = any(
            apart(state, unit, enemy) < ALARM for unit in marching for enemy in state.active(RUSSIAN)
        )
        astray = any(
            abs(road(state).locate(middle(state.stands(u)).point)[1]) > road(state).width for u in marching
        )
        held = (
            state.barricades or any(halt.awaits for halt in state.halts) or all(u.officer for u in marching)
        )
        return Advice(0.0 if alarmed or astray or held else 1.0, "march on together: no enemy is near")
    return None


def _may_go(state: Retreat, unit: Troops) -> bool:
    """An officer stays with the men, unless there is fighting and none is safe yet."""
    if not unit.officer:
        return not any(halt.subject == unit.id for halt in state.halts)
    safe = any(each.officer and each.fate == "escaped" for each in state.units.values())
    return not state.troops() or (bool(state.active(RUSSIAN)) and not safe)


def _for_gun(
    state: Retreat, action: Action, unit: Troops, gun: Gun, enemy: Troops | None, gap: float
) -> Advice | None:
    calibre = state.calibre(gun)
    if isinstance(load := action.intent, ToLoad):
        wanted = "canister" if gap <= calibre.canister_range and gun.stock["canister"] else "ball"
        suits = load.ammunition is None or (load.ammunition == wanted and load.rounds == 1)
        return Advice((2.0 if gap <= calibre.ball_range else 0.2) * (1.0 if suits else 0.5))
    if action.kind == "pivot" and enemy and gun.load and gap <= calibre.ball_range:
        stand = state.table.stands[gun.stand]
        aside = abs(bearing(Place(*stand.front, stand.at.facing), middle(state.stands(enemy)).point))
        return Advice(1.5 if aside > gun_arc(state) else 0.0, f"take aim at {enemy.name}")
    if action.kind == "leave-gun":
        last = state.turn > PATIENCE and all(each.gun for each in state.troops()) and gap < ALARM
        stuck = not move_rate(state, unit).road or off_the_road(state, unit)
        return Advice(4.0 if stuck or last else 0.0, "abandon the gun: it can go no further")
    return None


def _choice(state: Retreat, prompt: Choose) -> str | None:
    """It fires at whatever passes, but gunners with rounds left keep their activation for the gun."""
    if prompt.rule != passing_fire.RULE:
        return None
    for option in prompt.options:
        weapon, _, firer = option.key.partition(":")
        unit = state.units.get(firer)
        if unit and not unit.officer and not (weapon == "musket" and unit.gun and unit.gun.rounds):
            return option.key
    return None
