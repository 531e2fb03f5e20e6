"""Changing formation, turning a gun, and clearing a barricade."""

import math
from collections.abc import Callable, Sequence

import shapely

from rules.ask import Ask
from rules.engine import NUDGE
from rules.kit.movement import misplaced
from rules.placement import Placement
from rules.prompts import Check, Proposal
from rules.retreat.distances import closest
from rules.retreat.movement import touching_enemy
from rules.retreat.state import Retreat, Troops, other
from rules.table.accuracy import move_error
from rules.table.footprints import moved
from rules.table.moves import Places, formed, kept_on_table, places_of, put
from rules.table.pieces import Place, Point, Stand, middle
from rules.table.ranges import heading


def _on_the_spot(
    state: Retreat,
    ask: Ask,
    unit: Troops,
    stands: Sequence[Stand],
    text: str,
    ways: dict[str, Places],
    strays: Callable[[Sequence[Stand]], bool],
    rule: str,
) -> None:
    def fault(after: Sequence[Stand]) -> str:
        if not moved(stands, after):
            return ""
        if strays(after):
            return "That is a move. Keep it where it stands."
        return misplaced(state.table, after, state.names).text or touching_enemy(state, after, unit.side)

    def check(placement: Placement) -> Check:
        found = fault(placement.stands)
        return Check(ok=not found, text=found or "It has kept its place.")

    proposals = [
        Proposal(label=label, places=places)
        for label, places in ways.items()
        if not fault(put(stands, places))
    ]
    unchanged = Proposal(label="As it is", places=places_of(stands))
    ask.place(text, unit.side, stands, proposals or [unchanged], check, rule=rule)


def change_formation(state: Retreat, ask: Ask, unit: Troops) -> None:
    stands = state.stands(unit)
    centre = middle(stands)
    # Forming on the leading stand shifts the middle by up to half of the unit's length.
    leeway = (
        sum(max(stand.size) for stand in stands) / 2 - min(min(stand.size) for stand in stands) / 2 + NUDGE
    )
    shapes = {"Line": (centre.facing, len(stands)), "Column": (centre.facing, 1)}
    if enemy := closest(state, unit, state.active(other(unit.side))):
        facing = heading(centre.point, middle(state.stands(enemy)).point)
        shapes = {f"Line facing {enemy.name}": (facing, len(stands))} | shapes
    ways = {
        label: kept_on_table(state.table, stands, formed(stands, Place(*centre.point, facing), across))
        for label, (facing, across) in shapes.items()
    }

    def strays(after: Sequence[Stand]) -> bool:
        now = middle(after)
        spread = max(math.dist(stand.at.point, now.point) for stand in after)
        return math.dist(now.point, centre.point) > leeway or spread > leeway + 2

    _on_the_spot(
        state,
        ask,
        unit,
        stands,
        f"Put {unit.name} in a new formation, on the spot.",
        ways,
        strays,
        "R-SEQ-2",
    )
    ask.say(f"{unit.name} changed formation.", "move", rule="R-SEQ-2", units=[unit.id])


def pivot(state: Retreat, ask: Ask, unit: Troops) -> None:
    assert unit.gun is not None
    stand = state.table.stands[unit.gun.stand]
    at = stand.at
    enemies = [
        (middle(stands).point, each.name)
        for each in state.active(other(unit.side))
        if (stands := state.stands(each))
    ]
    facings = {
        f"Face {name}": heading(at.point, point)
        for point, name in sorted(enemies, key=lambda enemy: math.dist(enemy[0], at.point))[:3]
    } | {"Face up the road": state.march}
    ways = {label: {stand.id: Place(at.x, at.y, facing)} for label, facing in facings.items()}

    def strays(after: Sequence[Stand]) -> bool:
        return math.dist(after[0].at.point, at.point) > NUDGE + move_error(at, after[0].at)

    _on_the_spot(state, ask, unit, [stand], f"Turn {unit.name} on the spot.", ways, strays, "R-MOV-2")
    ask.say(f"{unit.name} turned the gun.", "move", rule="R-MOV-2", units=[unit.id])


def barricade_at_hand(state: Retreat, unit: Troops) -> tuple[Point, Point] | None:
    reach = state.charts.distances.merge
    return next(
        (
            ends
            for ends in state.barricades
            if any(
                shapely.LineString(ends).distance(s.footprint) <= reach + s.slack for s in state.stands(unit)
            )
        ),
        None,
    )


def clear_barricade(state: Retreat, ask: Ask, unit: Troops) -> None:
    if ends := barricade_at_hand(state, unit):
        state.barricades.remove(ends)
        ask.say(
            f"{unit.name} pulled the barricade down. Take it off the table.",
            "order",
            rule="R-CARD-CK",
            rulings=[31],
            units=[unit.id],
            weight=1,
        )
