"""What is worth having, for the computer player: the yard, and enough ammunition to hold it."""

import math
from functools import partial
from statistics import fmean

import shapely

from rules.boxer.charge_reach import cannot_charge
from rules.boxer.charges import charge_modifiers, goes_in, struck_from
from rules.boxer.forces import CHINESE, other
from rules.boxer.formations import front_rank
from rules.boxer.ground import cover, pieces
from rules.boxer.hiding import hidden_trays
from rules.boxer.melee_sides import both_sides, largest, melee_of
from rules.boxer.move_rates import full_move
from rules.boxer.shots import out_of_ammo
from rules.boxer.state import Charge, Game, Leader, Troops
from rules.boxer.victory import in_yard, yard
from rules.boxer.volley import column_bonus, effect_of
from rules.hints import Advice, Goal, Hints, Profile
from rules.kit.actions import Action, ToActivate, ToChange, ToCharge, ToDoOther, ToFire, ToPass
from rules.kit.formations import front_of, places_behind
from rules.kit.rolls import opposed_odds
from rules.kit.units import apart, closest
from rules.prompts import Choose
from rules.table.pieces import middle
from rules.table.ranges import bearing

DISORDER = 0.3  # what a Disordered marker is worth, in stands
WELL_INSIDE = 0.7  # inches
FEW_BOXES = 5  # of ammunition
POOR_SHOT = 0.25  # stands, for which a unit that is low on ammunition holds its fire


def hints(state: Game, seat: str) -> Hints:
    inside = {unit.id for units in in_yard(state).values() for unit in units}
    units = {leader.id: _leader(state, leader) for leader in state.leaders.values() if state.trays(leader)}
    units |= {
        unit.id: _profile(state, unit, unit.id in inside)
        for unit in state.troops.values()
        if state.trays(unit)
    }
    reach = state.charts.terrain.shelter
    covers = [p.shape.buffer(reach, 2) if g.linear else p.shape for p, g in pieces(state, lambda g: g.cover)]
    return Hints(
        units,
        cover=shapely.union_all([shapely.Polygon(), *covers]),
        in_cover=0.7,
        on_the_flank=1.5,
        melee=partial(_melee, state),
        advice=partial(_advice, state),
        choice=partial(_choice, state),
    )


def _profile(state: Game, unit: Troops, in_the_yard: bool) -> Profile:
    silent = unit.mounted or unit.limbered or unit.suppressed or out_of_ammo(state, unit)
    weapon, front = state.weapon(unit), len(front_rank(state, unit))
    number = {"stand": unit.stands * front / len(state.trays(unit)), "tray": front, "piece": 1}[weapon.per]
    number *= 0.5 if unit.disorder or unit.damaged else 1
    return Profile(
        worth=(1.5 if unit.gun else 1.0) * (2.5 if in_the_yard else 1.2 if unit.relief else 1.0),
        left=unit.stands / unit.full,
        fire=()
        if silent
        else [(far, _stands_hit(state, unit, factor * number)) for far, factor in weapon.bands],
        exposed=0.6 if in_the_yard else 1.0,  # a garrison must take its losses
        arc=2 * state.charts.weapons.arc,
        on_the_move=0.0 if unit.gun else 1.0,
        charge=0.0 if cannot_charge(unit) else full_move(state, unit),
        goal=_goal(state, unit, in_the_yard),
        rides=unit.mounted,
        beaten=state.condition(unit) == "Exhausted" and not (in_the_yard or unit.relief or unit.impetuous),
    )


def _stands_hit(state: Game, unit: Troops, factor: float) -> float:
    if (bonus := column_bonus(state.charts, factor)) is None:
        return 0.0
    effects = [effect_of(state.charts, die + bonus + unit.fire) for die in range(1, 11)]
    return fmean(state.charts.fire_effects.of(each).stands + DISORDER if each else 0 for each in effects)


def _goal(state: Game, unit: Troops, in_the_yard: bool) -> Goal | None:
    ground = yard(state)
    if ground.is_empty or (unit.gun and not in_the_yard) or (unit.side == CHINESE and not unit.on_foot):
        return None
    near = ground.distance(shapely.Point(middle(state.trays(unit)).point)) <= full_move(state, unit)
    going_in = "storm the yard" if unit.side == CHINESE else "relieve the yard"
    purpose = "hold the yard" if in_the_yard else going_in if near else "make for the yard"
    return Goal(
        ground.buffer(-WELL_INSIDE) or ground, purpose, 0.3 + 0.4 * state.turn / state.options.turns, 3.0
    )


def _leader(state: Game, leader: Leader) -> Profile:
    """He joins the nearest unit, and then goes where it does."""
    units = [unit for unit in state.seen(leader.side) if not unit.gun]
    unit = closest(state.table, state.trays(leader), units)
    spots = places_behind(state.trays(leader)[0], state.trays(unit)) if unit and not leader.attached else []
    if not (unit and spots):
        return Profile(exposed=0.0)
    return Profile(exposed=0.0, goal=Goal(shapely.Point(spots[0].point), f"join {unit.name}", 0.5))


def _melee(state: Game, attacker: str, defender: str) -> float:
    """With whoever has charged the same unit already."""
    unit, target = state.troops[attacker], state.troops[defender]
    origin = front_of(front_rank(state, unit))
    charge = Charge(charger=attacker, target=defender, aspect=struck_from(state, unit, target), origin=origin)
    melee = melee_of(state, [*(each for each in state.charges if each.target == defender), charge])
    ours, theirs = both_sides(
        state, melee, *(largest(state, melee, s)[0] for s in (melee.attackers, melee.defenders))
    )
    going_in = goes_in(state, charge_modifiers(state, unit, target, charging=True).total)
    return float(opposed_odds(ours.total - theirs.total, 10)) * (1 + going_in) / 2


def _advice(state: Game, action: Action) -> Advice | None:
    if (unit := state.troops.get(action.unit or "")) is None:
        return None
    trays = state.trays(unit) or hidden_trays(state, unit)
    enemy = closest(state.table, trays, state.seen(other(unit.side)))
    gap = apart(state.table, trays, state.trays(enemy)) if enemy else math.inf
    match action.intent:
        case ToDoOther():
            return Advice(0.0 if unit.hiding else 1.0)
        case ToActivate() if unit.hidden:
            late = 3 * state.turn >= state.options.turns
            return Advice(2.0 if late or gap <= full_move(state, unit) / 2 else 0.0)
        case ToFire() if action.shot:
            poor = action.shot.expected_hits < POOR_SHOT
            if unit.hidden or not action.shot.legal or (poor and _saving(state, unit, gap)):
                return Advice(0.0)
            # A shot that can take no stand may still disorder.
            return None if action.shot.expected_hits else Advice(DISORDER / (3 + (action.shot.distance or 0)))
        case ToPass() if action.kind == "hold" and not unit.hidden and _saving(state, unit, gap):
            return Advice(0.001, "save ammunition for a better shot")
        case ToCharge(target=target) if _stays_put(state, unit, state.troops[target]):
            return Advice(0.0)
        case ToChange(to=change) if enemy:
            return _change(state, unit, change, enemy, gap)
    return None


def _stays_put(state: Game, unit: Troops, target: Troops) -> bool:
    """Even a sortie that wins leaves foot in the open, and horse need a turn to get back to the yard."""
    if not yard(state).is_empty:
        inside = in_yard(state)
        sortie = unit in inside[unit.side] and target not in inside[target.side]
        return sortie and (not unit.mounted or state.turn >= state.options.turns - 1)
    shelter = cover(state, state.trays(unit), middle(state.trays(target)).point)
    shoots = not (unit.mounted or unit.boxers or out_of_ammo(state, unit))
    return shoots and shelter in ("medium", "heavy")


def _saving(state: Game, unit: Troops, gap: float) -> bool:
    halves_left = 2 * (state.options.turns - state.turn + 1)
    return unit.boxes < min(halves_left, FEW_BOXES) and gap > full_move(state, unit) / 2


def _change(state: Game, unit: Troops, change: str, enemy: Troops, gap: float) -> Advice:
    """A change that leaves a move is made first, so it is worth more than any move."""
    in_range = gap <= state.weapon(unit).reach
    holding = unit in in_yard(state)[unit.side]
    trays = state.trays(unit)
    close = [each for each in state.seen(enemy.side) if apart(state.table, trays, state.trays(each)) <= 12]
    off = {each.id: abs(bearing(middle(trays), middle(state.trays(each)).point)) for each in close}
    # With a fit enemy ahead as well, it would only show its back to him, and turn again next time.
    ahead = any(off[e.id] < 45 and state.condition(e) != "Exhausted" for e in close)
    behind = off.get(enemy.id, 0) > 135 and (gap <= full_move(state, enemy) / 2 or not ahead)
    wanted = {
        "line": (
            unit.formation == "column" and (gap <= 12 or holding),
            f"form line: {enemy.name} came too near",
        ),
        "about-face": (
            behind and (holding or not unit.relief),
            f"face about to meet {enemy.name}",
        ),
        "stand": (gap <= 12 or not holding, "stand up"),
        "unlimber": (gap <= 0.7 * state.weapon(unit).reach, f"unlimber: {enemy.name} came within range"),
        "limber": (not in_range and not holding, "limber up: nothing is in range"),
    }
    due, purpose = wanted.get(change, (False, ""))
    return Advice((10.0 if state.orders[unit.id].after_change else 1.5) if due else 0.0, purpose)


def _choice(state: Game, prompt: Choose) -> str | None:
    """The West doesn't follow up out of the yard."""
    holding = prompt.rule == "B-MEL-4" and prompt.by != CHINESE and in_yard(state)[prompt.by]
    return "stay" if holding else None
