"""The ranges that matter to a unit, drawn and listed."""

import shapely

from rules import marks
from rules.boxer.formations import front_rank
from rules.boxer.hiding import uncovered
from rules.boxer.move_rates import full_move
from rules.boxer.state import Game
from rules.marks import Mark
from rules.offers import Limit
from rules.table.ranges import cone, within
from rules.words import inches, number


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


def limits(state: Game, key: str) -> list[Limit]:
    charts = state.charts
    found = [
        Limit(name="command radius", inches=charts.leaders.radius, rule="B-LEAD-2", kind="command"),
        Limit(name="touching", inches=charts.measures.touching, rule="B-GEN-2"),
    ]
    if (unit := state.troops.get(key)) is None:
        return found
    weapon = state.weapon(unit)
    return [
        *(
            Limit(name=f"{weapon.name}, factor {number(f)}", inches=far, rule="B-FIRE-3", kind="fire")
            for far, f in weapon.bands
        ),
        Limit(name="full move", inches=full_move(state, unit), rule="B-MOVE-1", kind="charge"),
        Limit(
            name="friends in a charge test",
            inches=charts.charge_modifiers.friends_within,
            rule="B-CHG-2",
            kind="command",
        ),
        Limit(name="support", inches=charts.measures.support, rule="B-MEL-2", kind="command"),
        *found,
    ]
