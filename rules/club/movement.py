"""Moves, with each inch costing what its terrain does."""

from functools import lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from rules.ask import Ask
from rules.charts import Chart
from rules.club.state import Body, Club
from rules.kit.movement import Made, March, order_together
from rules.table.moves import Places
from rules.table.pieces import middle
from rules.table.ranges import nearest
from rules.words import inches


def _closed_kinds(state: Club, unit: Body) -> list[str]:
    entries = state.charts.terrain.entries
    return [kind for kind, ground in entries.items() if ground.impassable or unit.type in ground.closed_to]


def closed_ground(state: Club, unit: Body) -> BaseGeometry:
    closed = _closed_kinds(state, unit)
    spans = [
        kind for kind, ground in state.charts.terrain.entries.items() if ground.spans and kind not in closed
    ]
    return _without(state.table.ground(*closed), state.table.ground(*spans))


@lru_cache(maxsize=64)
def _without(ground: BaseGeometry, spans: BaseGeometry) -> BaseGeometry:
    rest = ground.difference(spans)
    shapely.prepare(rest)
    return rest


def march(state: Club, unit: Body) -> March:
    terrain, present = state.charts.terrain, {piece.kind for piece in state.table.terrain}
    closed = ", ".join(terrain.name_of(kind) for kind in _closed_kinds(state, unit) if kind in present)
    costs = {kind: ground.cost for kind, ground in terrain.entries.items() if kind in present}
    return March(
        state.table,
        state.table.of(unit.id),
        state.troop(unit).move,
        closed_ground(state, unit),
        f"It cannot enter: {closed}.",
        costs if set(costs.values()) - {1} else {},
    )


def move(state: Club, ask: Ask, unit: Body) -> None:
    going = march(state, unit)
    text = f"Move {unit.name} up to {inches(going.allowance)}."
    _record(state, ask, unit, going, going.order(ask, text, unit.side, _ideas(state, unit, going)))


def move_together(state: Club, ask: Ask, units: list[Body]) -> None:
    """Any of these units may move. Those that stay keep their moves."""
    named = [(unit.name, march(state, unit)) for unit in units]
    moves = order_together(ask, "Move any of your units, then confirm them all at once.", state.side, named)
    for unit, (_, going), made in zip(units, named, moves, strict=True):
        if made.stirred:
            _record(state, ask, unit, going, made)


def _record(state: Club, ask: Ask, unit: Body, going: March, made: Made) -> None:
    unit.ordered, unit.moved = True, unit.moved or made.stirred
    how = (
        f"used {inches(made.used, 1)} of the {inches(going.allowance)} move" if made.stirred else "stayed put"
    )
    charts: list[Chart] = (
        [state.charts.troops, state.charts.terrain] if going.costs else [state.charts.troops]
    )
    ask.say(
        f"{unit.name} {how}.",
        "move",
        charts=charts,
        units=[unit.id],
        marks=made.trail,
        minor=not made.stirred,
    )


def _ideas(state: Club, unit: Body, going: March) -> dict[str, Places | None]:
    enemies = [each for each in state.living if each.side != unit.side and state.table.of(each.id)]
    if not enemies:
        return {}
    enemy = min(enemies, key=lambda each: nearest(state.table, going.stands, state.table.of(each.id))[0])
    stands = state.table.of(enemy.id)
    there = middle(stands).point
    return {
        f"Towards {enemy.name}": going.towards(there, short=4, face=there),
        f"Into contact with {enemy.name}": going.into_contact(stands),
        f"Face {enemy.name}": going.facing(there),
    }
