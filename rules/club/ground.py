"""The ground as one unit finds it: what is closed to it, and what each inch costs."""

from shapely.geometry.base import BaseGeometry

from rules.club.state import Body, Club
from rules.table.routes import Going, Patch, uncovered


def _closed_kinds(state: Club, unit: Body) -> list[str]:
    entries = state.charts.terrain.entries
    return [kind for kind, ground in entries.items() if ground.impassable or unit.type in ground.closed_to]


def closed_ground(state: Club, unit: Body) -> BaseGeometry:
    closed = _closed_kinds(state, unit)
    spans = [
        kind for kind, ground in state.charts.terrain.entries.items() if ground.spans and kind not in closed
    ]
    return uncovered(state.table, closed, spans)


def going(state: Club, unit: Body) -> Going:
    table, present = state.table, {piece.kind for piece in state.table.terrain}
    entries = state.charts.terrain.entries
    patches = [
        Patch(kind, table.ground(kind), each.cost) for kind, each in entries.items() if kind in present
    ]
    costly = any(patch.rate != 1 for patch in patches)
    return Going(table.size, (closed_ground(state, unit),), tuple(patches) if costly else ())


def barrier(state: Club, unit: Body) -> str:
    present, terrain = {piece.kind for piece in state.table.terrain}, state.charts.terrain
    closed = ", ".join(terrain.name_of(kind) for kind in _closed_kinds(state, unit) if kind in present)
    return f"It cannot enter: {closed}."
