"""Who may fire at whom, and with what odds."""

import math
from dataclasses import replace
from functools import partial
from statistics import fmean

import shapely

from rules.boxer.command import host
from rules.boxer.forces import other
from rules.boxer.formations import front_rank
from rules.boxer.ground import pieces
from rules.boxer.hiding import uncovered
from rules.boxer.sighting import straight_at
from rules.boxer.state import Game, Troops
from rules.boxer.volley import Volley, at_point, at_unit, effect_name, effect_of, losses_by_score
from rules.charts import club_titles, house_titles
from rules.kit.actions import holding
from rules.kit.formations import front_of
from rules.kit.shooting import unseen_shot
from rules.offers import Shot
from rules.table.pieces import Point


def silenced(state: Game, firer: Troops) -> list[str]:
    """Why a unit can fire at nothing."""
    countered = any(charge.countered and charge.target == firer.id for charge in state.charges)
    reasons = {
        "Out of ammunition.": out_of_ammo(state, firer),
        "Mounted troops cannot fire.": firer.mounted,
        "A limbered gun cannot fire.": firer.limbered,
        "A suppressed gun cannot fire.": firer.suppressed,
        "Chargers cannot fire.": firer.charged or countered,
        "The gun has moved in this half-turn.": firer.gun and firer.moved and not firer.limbered,
    }
    return holding(reasons)


def out_of_ammo(state: Game, unit: Troops) -> bool:
    return unit.boxes < state.charts.ammunition.shot


def spared(state: Game, firer: Troops, target: Troops | None) -> list[str]:
    """Why a melee keeps a unit from firing at a target, or with None at a point."""
    chargers = [charge.charger for charge in state.charges if charge.target == firer.id]
    if chargers and (target is None or target.id not in chargers):
        return ["A charged unit fires only at its charger."]
    if target and state.charges and firer.side == state.active:
        beside = [unit for unit in state.seen(target.side) if state.engaged(unit)]
        if any(unit is target or _attached(state, unit, target) for unit in beside):
            return ["The active side cannot fire into a melee."]
    return []


def _attached(state: Game, a: Troops, b: Troops) -> bool:
    return (a.gun and host(state, a) is b) or (b.gun and host(state, b) is a)


def can_fire_at(state: Game, firer: Troops, target: Troops) -> bool:
    """Whether there is a shot, or a close call that may give one."""
    if not state.trays(firer) or silenced(state, firer) or spared(state, firer, target):
        return False
    hopeful = state.on(state.table.leaning(1))
    volley = at_unit(hopeful, firer, target)
    if volley.obstacle(state.charts) and not volley.blocked:  # too weak alone
        volley = replace(volley, joined=sum(each.factor for each in could_join(hopeful, firer, target)))
    return not volley.obstacle(state.charts)


def could_join(state: Game, firer: Troops, target: Troops) -> list[Volley]:
    """Under the option, the volleys of those still to fire that could be pooled with this one."""
    waiting = [state.troops[key] for key in state.queue if key != firer.id] if state.options.pool_fire else []
    able = [
        unit
        for unit in waiting
        if unit.side == firer.side
        and state.trays(unit)
        and not (unit.fired or silenced(state, unit) or spared(state, unit, target))
    ]
    return [volley for unit in able if (volley := at_unit(state, unit, target)).factor]


def has_target(state: Game, firer: Troops) -> bool:
    return not silenced(state, firer) and any(
        can_fire_at(state, firer, target) for target in state.seen(other(firer.side))
    )


def suspect_spot(state: Game, firer: Troops) -> Point | None:
    """The nearest cover that a unit could search with area fire. It rests on nothing secret."""
    trays = front_rank(state, firer)
    if (
        not trays
        or not state.concealed(other(firer.side))
        or silenced(state, firer)
        or spared(state, firer, None)
    ):
        return None
    front, spots = shapely.Point(front_of(trays)), []
    for piece, _ in pieces(state, lambda ground: ground.hides or ground.high):
        if shapely.dwithin(piece.shape, front, state.weapon(firer).reach + len(trays) * trays[0].size[0]):
            edge = shapely.get_coordinates(shapely.shortest_line(piece.shape, front))[0]
            spots += [
                edge.tolist(),
                *shapely.get_coordinates(piece.shape.convex_hull.simplify(1))[1:].tolist(),
            ]
    return next(
        (
            (x, y)
            for x, y in sorted(spots, key=lambda spot: math.dist(spot, (front.x, front.y)))
            if state.table.holds((x, y)) and not at_point(state, firer, (x, y)).obstacle(state.charts)
        ),
        None,
    )


def aim(state: Game, firer: Troops, target: Troops) -> tuple[Shot, Volley]:
    """A shot as it stands, whoever's turn it is."""
    shot = partial(Shot, firer=firer.id, target=target.id, weapon=firer.weapon)
    if target.hidden:
        return shot(legal=False, reasons=["A hidden unit takes only area fire."]), Volley(firer)
    if unseen := unseen_shot(state.table, firer, target, firer.weapon):
        return unseen, Volley(firer)
    barred = silenced(state, firer) + spared(state, firer, target)
    # With no shot at its most hopeful there is none at all, which spares most of the work.
    volley = hoped = at_unit(state.on(state.table.leaning(1)), firer, target)
    doubtful = False
    if state.table.in_doubt and not hoped.blocked:
        volley, best = at_unit(state, firer, target), hoped.verdict(state.charts)
        doubtful = not barred and (
            best != volley.verdict(state.charts)
            or best != at_unit(state.on(state.table.leaning(-1)), firer, target).verdict(state.charts)
        )
    reasons = barred + [reason for reason in [volley.obstacle(state.charts)] if reason]
    nearest = (
        volley.nearest
        if volley.sightings
        else straight_at(state, front_rank(state, firer), state.trays(target))
    )
    missing = any(len(state.trays(unit)) < state.trays_due(unit) for unit in (firer, target) if not unit.gun)
    close = not barred and (doubtful or missing)
    shot = partial(shot, close_call=close, distance=nearest.distance, error=nearest.error)
    if reasons:
        return shot(legal=False, reasons=reasons), volley
    added = volley.added(state.charts)
    odds = added.chances(lambda total: effect_name(effect_of(state.charts, total)))
    mean = fmean(losses_by_score(state, target, added.total))
    house, club = house_titles(added.charts), club_titles(added.charts)
    return shot(
        legal=True, expected_hits=mean, expected_losses=mean, odds=odds, house=house, club=club
    ), volley


def shots(state: Game, unit: str) -> list[Shot]:
    firer = state.troops.get(unit)
    if firer is None or firer.fate:
        return []
    state = uncovered(state, firer)
    enemies = [enemy for enemy in state.troops.values() if enemy.side != firer.side and not enemy.fate]
    safe = ["A higher leader is at risk only with the unit that he is attached to."]
    return [aim(state, firer, enemy)[0] for enemy in enemies] + [
        Shot(firer=unit, target=leader.id, weapon=firer.weapon, legal=False, reasons=safe)
        for leader in state.leaders.values()
        if leader.side != firer.side and not leader.fate
    ]
