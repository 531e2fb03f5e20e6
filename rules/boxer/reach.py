"""The ranges that matter to a unit, as they are drawn."""

import shapely

from rules import marks
from rules.boxer.formations import front_rank
from rules.boxer.hiding import uncovered
from rules.boxer.move_rates import full_move
from rules.boxer.state import Game
from rules.marks import Mark
from rules.table.ranges import cone, within
from rules.words import inches


def reach(state: Game, seat: str, key: str) -> list[Mark]:
    top = state.table.shape
    if (leader := state.leaders.get(key)) and state.trays(leader):
        radius = state.charts.leaders.radius
        return [marks.area("range", within(state.trays(leader), radius) & top, f"Command {inches(radius)}")]
    unit = state.troops.get(key)
    if (
        unit is None
        or not state.known_to(seat, unit)
        or not (trays := front_rank(uncovered(state, unit), unit))
    ):
        return []
    if orders := state.orders.get(key):
        far = orders.move * full_move(state, unit)
        return (
            [] if unit.emplaced else [marks.area("reach", within(state.trays(unit), far) & top, inches(far))]
        )
    arc = state.charts.weapons.arc
    return [
        marks.area(
            "range",
            shapely.union_all([cone(tray.front, tray.at.facing, arc, limit) for tray in trays]) & top,
            inches(limit),
        )
        for limit, _ in reversed(state.weapon(unit).bands)
    ]
