"""Moves, with each inch costing what its terrain does."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from rules.ask import Ask
from rules.charts import Chart
from rules.club import contact, formations, free_moves, ground, limits, rolling, situation
from rules.club.state import Body, Club
from rules.kit import orders, proposals
from rules.kit.amounts import Sum, exact
from rules.kit.charges import ChargeMove, touches
from rules.kit.movement import Measured, Move
from rules.kit.travel import travelled
from rules.kit.units import closest, neighbours_of
from rules.table.footprints import away_from
from rules.table.moves import Places
from rules.table.pieces import Place, Stand, middle
from rules.words import inches, names

MOVE = "move"


def allowance(state: Club, unit: Body, key: str = MOVE, target: Body | None = None) -> Sum:
    """In inches, for taking the action once."""
    now = situation.of(state, unit, target, key)
    applied = [each for _, each in now.modifiers(key)]
    times = math.prod((exact(each.times) for each in applied), start=Fraction(1))
    added = Fraction(sum(now.number(each.value) for each in applied))
    return now.distance(state.charts.all_actions[key].distance).scaled(times, added)


def furthest(state: Club, unit: Body, key: str = MOVE, target: Body | None = None) -> float:
    """With the best dice, and all the action points that it could spend."""
    return _in_all(state, unit, key, allowance(state, unit, key, target))


def _in_all(state: Club, unit: Body, key: str, once: Sum) -> float:
    return max(round(float(once.most), 9), 0.0) * (1 if once.dice else limits.goes(state, unit, key))


def ordinary(state: Club) -> str:
    """The plainest of the game's moves."""
    listed = (key for phase in state.charts.all_phases for key in phase.actions)
    return next((key for key in listed if state.charts.all_actions[key].does == "move"), MOVE)


def move_of(state: Club, unit: Body, far: float | None = None, *, charging: bool = False) -> Move:
    """By default, one ordinary move with the best dice."""
    table = state.table
    if far is None:
        far = max(float(allowance(state, unit, ordinary(state)).most), 0.0)
    enemies = (
        {each.id for each in state.living if each.side != unit.side} if state.charts.has_melee else set()
    )
    return Move(
        table,
        table.of(unit.id),
        far,
        ground.going(state, unit),
        {key: each.name for key, each in state.units.items()},
        ground.barrier(state, unit),
        enemies=enemies,
        forbids=partial(_forbidden, state, unit, set() if charging else enemies),
    )


def _forbidden(state: Club, unit: Body, enemies: set[str], after: Sequence[Stand]) -> str:
    if fault := touching(state, enemies, after) or formations.broken_by(state, unit, after):
        return fault
    if limits.short_of_pips(state, unit) and not limits.keeps_up(state, unit, after):
        return f"With no pips for it, it must keep its place beside {names(limits.gone_ahead(state, unit))}."
    return ""


def touching(state: Club, enemies: set[str], after: Sequence[Stand]) -> str:
    """Why a move that is no charge may not end here."""
    table, contact = state.table, state.charts.contact
    reach = contact + table.slack + max(stand.slack for stand in after) + 0.01
    for key in neighbours_of(table, after, reach) if enemies else ():
        if key in enemies and touches(after, table.of(key), contact):
            return f"That is touching {state.units[key].name}, which takes a charge."
    return ""


def move(state: Club, ask: Ask, unit: Body, key: str = MOVE) -> None:
    if state.troop(unit).move is None:
        book(state, unit, key, limits.pip_cost(state, unit))
        free_moves.move(state, ask, unit)
        return
    once, what = allowance(state, unit, key), limits.label(state, key)
    far = _in_all(state, unit, key, once)
    if once.dice:
        far = rolling.distance(ask, once, f"{what} of {unit.name}", unit.side)
        ask.say(f"{what} of {unit.name}: {inches(far)}.", "order", units=[unit.id], minor=True)
    plan, pips = move_of(state, unit, far), limits.pip_cost(state, unit)
    offers = proposals.or_stay(plan, _ideas(state, unit, plan) if far else {})
    made, _ = orders.order_move(ask, f"Move {unit.name} up to {inches(far)}.", unit.side, plan, offers)
    record(state, ask, unit, key, plan, made, pips)


def move_together(state: Club, ask: Ask, keys: dict[str, str]) -> None:
    """Any of these units may take the move given for it. Those that stay keep their moves."""
    units = [state.units[each] for each in keys]
    plans = {unit.id: move_of(state, unit, furthest(state, unit, keys[unit.id])) for unit in units}
    text = "Move any of your units, then confirm them all at once."
    for each, made in orders.order_together(ask, text, state.side, plans)[0].items():
        record(state, ask, state.units[each], keys[each], plans[each], made, 0)


def move_group(state: Club, ask: Ask, keys: dict[str, str]) -> None:
    """Units that are side by side move as one, at the pace of the slowest, for the pips of the cheapest."""
    units = [state.units[each] for each in keys]
    plans = {unit.id: move_of(state, unit, furthest(state, unit, keys[unit.id])) for unit in units}
    slowest, pips = min(plans.values(), key=lambda plan: plan.allowance), group_cost(state, units)

    def forbids(after: Sequence[Stand]) -> str:
        now = {unit.id: [stand for stand in after if stand.unit == unit.id] for unit in units}
        pairs = ((unit, other) for unit in units for other in unit.go.beside if other in now)
        apart = next(
            (unit for unit, other in pairs if not limits.side_by_side(now[unit.id], now[other])), None
        )
        return (
            f"{apart.name} must keep its place in the group."
            if apart
            else touching(state, set(slowest.enemies), after)
        )

    stands = [stand for plan in plans.values() for stand in plan.stands]
    goings = {stand.id: plans[stand.unit].going for stand in stands}
    group = replace(slowest, stands=stands, goings=goings, escorts=set(keys), forbids=forbids)
    ahead = proposals.straight(group, middle(stands).facing)
    ideas = {"Straight ahead": proposals.furthest(ahead, proposals.limit(group, ahead), group.allows)}
    text = f"Move {names(units)} as a group, up to {inches(group.allowance)}."
    _, placement = orders.order_move(ask, text, state.side, group, proposals.or_stay(group, ideas))
    for number, unit in enumerate(units):
        plan = replace(plans[unit.id], allowance=group.allowance)
        limits.pay(state, unit, 0 if number else pips)
        record(state, ask, unit, keys[unit.id], plan, orders.measured(plan, placement), 0)


def group_cost(state: Club, units: Sequence[Body]) -> int:
    return min(limits.pip_cost(state, unit) for unit in units)


def book(state: Club, unit: Body, key: str, pips: int, times: int = 1) -> None:
    limits.pay(state, unit, pips)
    limits.book(state, unit, key, times)


def record(
    state: Club,
    ask: Ask,
    unit: Body,
    key: str,
    plan: Move,
    made: Measured,
    pips: int,
    charged: Body | None = None,
) -> None:
    """`pips` are what it would pay, if it has not just kept up with its group."""
    goes = 1 if allowance(state, unit, key).dice else limits.goes(state, unit, key)
    used = math.ceil(goes * (made.cost - made.error - 1e-4) / plan.allowance) if plan.allowance else 1
    free = made.moved and limits.keeps_up(state, unit, made.after)
    book(state, unit, key, 0 if free else pips, min(max(used, 1), goes) if made.moved else goes)
    unit.moved = unit.moved or made.moved
    if charged:
        side = contact.aspect(state, state.table, unit.id, charged.id)
        into = charged.name if side == "front" else f"the {side} of {charged.name}"
        did = f"charged {inches(made.cost, 1)} into {into}"
    elif made.moved:
        name = state.charts.all_actions[key].name.lower() or key.replace("-", " ")
        did = f"used {inches(made.cost, 1)} of the {inches(plan.allowance)} {name}"
    else:
        did = "stayed put"
    charts: list[Chart] = [state.charts.troops, *([state.charts.terrain] if plan.going.patches else [])]
    ask.say(
        f"{unit.name} {did}.",
        "move",
        charts=charts,
        units=[unit.id, charged.id] if charged else [unit.id],
        marks=free_moves.leave_ghost(state, unit, travelled(made.before, made.after)) if made.moved else [],
        minor=not (made.moved or charged),
        weight=bool(charged),
    )


def in_step(state: Club, unit: Body, plan: Move) -> dict[str, Places | None]:
    """Where it would be if it had moved as one with each unit of its group that has gone ahead."""
    found: dict[str, Places | None] = {}
    for other in limits.gone_ahead(state, unit):
        if was := other.go.began:
            now = middle(state.table.of(other.id))
            found[f"Keep up with {other.name}"] = {
                s.id: Place(
                    *now.offset(*was.relative(s.at.point)), (s.at.facing + now.facing - was.facing) % 360
                )
                for s in plan.stands
            }
    return {label: places for label, places in found.items() if places and plan.allows(places)}


def _ideas(state: Club, unit: Body, plan: Move) -> dict[str, Places | None]:
    ideas = in_step(state, unit, plan)
    enemy = closest(state.table, plan.stands, (each for each in state.living if each.side != unit.side))
    if enemy is None or limits.short_of_pips(state, unit):
        return ideas
    stands = state.table.of(enemy.id)
    there = middle(stands).point
    if state.charts.has_melee and touches(plan.stands, stands, state.charts.contact):
        back = proposals.straight(plan, away_from(plan.stands, stands))
        return {f"Away from {enemy.name}": proposals.furthest(back, proposals.limit(plan, back), plan.allows)}
    ideas[f"Towards {enemy.name}"] = proposals.towards(plan, there, short=4, face=there)
    if not state.charts.has_melee:
        ideas[f"Into contact with {enemy.name}"] = ChargeMove(plan, stands, state.charts.contact).way_in()
    ideas[f"Face {enemy.name}"] = proposals.facing(plan, there)
    return ideas | _to_objective(state, unit, plan)


def _to_objective(state: Club, unit: Body, plan: Move) -> dict[str, Places | None]:
    here = middle(plan.stands).point
    wanted = [each for key, each in state.objectives.items() if state.held.get(key) != unit.side]
    nearest = min(wanted, key=lambda each: math.dist(here, each.at), default=None)
    return {f"Towards {nearest.name}": proposals.towards(plan, nearest.at)} if nearest else {}
