"""Moves, with each inch costing what its terrain does."""

from shapely.geometry.base import BaseGeometry

from rules.ask import Ask
from rules.charts import Chart
from rules.club import free_moves
from rules.club.state import Body, Club
from rules.kit import orders, proposals
from rules.kit.charges import ChargeMove
from rules.kit.movement import Measured, Move
from rules.kit.travel import travelled
from rules.kit.units import closest
from rules.table.moves import Places
from rules.table.pieces import middle
from rules.table.routes import Going, Patch, uncovered
from rules.words import inches

TOUCHING = 0.25  # inches


def _closed_kinds(state: Club, unit: Body) -> list[str]:
    entries = state.charts.terrain.entries
    return [kind for kind, ground in entries.items() if ground.impassable or unit.type in ground.closed_to]


def closed_ground(state: Club, unit: Body) -> BaseGeometry:
    closed = _closed_kinds(state, unit)
    spans = [
        kind for kind, ground in state.charts.terrain.entries.items() if ground.spans and kind not in closed
    ]
    return uncovered(state.table, closed, spans)


def move_of(state: Club, unit: Body) -> Move:
    terrain, table = state.charts.terrain, state.table
    present = {piece.kind for piece in table.terrain}
    closed = ", ".join(terrain.name_of(kind) for kind in _closed_kinds(state, unit) if kind in present)
    patches = [
        Patch(kind, table.ground(kind), each.cost)
        for kind, each in terrain.entries.items()
        if kind in present
    ]
    costly = any(patch.rate != 1 for patch in patches)
    going = Going(table.size, (closed_ground(state, unit),), tuple(patches) if costly else ())
    names = {key: each.name for key, each in state.units.items()}
    return Move(
        table, table.of(unit.id), state.troop(unit).move or 0, going, names, f"It cannot enter: {closed}."
    )


def move(state: Club, ask: Ask, unit: Body) -> None:
    if state.troop(unit).move is None:
        unit.ordered = True
        free_moves.move(state, ask, unit)
        return
    plan = move_of(state, unit)
    text, offers = (
        f"Move {unit.name} up to {inches(plan.allowance)}.",
        proposals.or_stay(plan, _ideas(state, unit, plan)),
    )
    made, _ = orders.order_move(ask, text, unit.side, plan, offers)
    _record(state, ask, unit, plan, made)


def move_together(state: Club, ask: Ask, units: list[Body]) -> None:
    """Any of these units may move. Those that stay keep their moves."""
    plans = {unit.id: move_of(state, unit) for unit in units}
    moves, _ = orders.order_together(
        ask, "Move any of your units, then confirm them all at once.", state.side, plans
    )
    for key, made in moves.items():
        _record(state, ask, state.units[key], plans[key], made)


def _record(state: Club, ask: Ask, unit: Body, plan: Move, made: Measured) -> None:
    unit.ordered, unit.moved = True, unit.moved or made.moved
    how = f"used {inches(made.cost, 1)} of the {inches(plan.allowance)} move" if made.moved else "stayed put"
    charts: list[Chart] = (
        [state.charts.troops, state.charts.terrain] if plan.going.patches else [state.charts.troops]
    )
    ask.say(
        f"{unit.name} {how}.",
        "move",
        charts=charts,
        units=[unit.id],
        marks=free_moves.leave_ghost(state, unit, travelled(made.before, made.after)) if made.moved else [],
        minor=not made.moved,
    )


def _ideas(state: Club, unit: Body, plan: Move) -> dict[str, Places | None]:
    enemy = closest(state.table, plan.stands, (each for each in state.living if each.side != unit.side))
    if enemy is None:
        return {}
    stands = state.table.of(enemy.id)
    there = middle(stands).point
    return {
        f"Towards {enemy.name}": proposals.towards(plan, there, short=4, face=there),
        f"Into contact with {enemy.name}": ChargeMove(plan, stands, TOUCHING).way_in(),
        f"Face {enemy.name}": proposals.facing(plan, there),
    }
