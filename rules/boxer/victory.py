"""Who holds the yard, and who has won."""

import shapely
from shapely.geometry.base import BaseGeometry

from rules.boxer.forces import CHINESE, SIDES, WESTERN, other
from rules.boxer.state import Game, Troops
from rules.offers import Standing
from rules.state import Result


def yard(state: Game) -> BaseGeometry:
    return state.table.ground("yard")


def in_yard(state: Game) -> dict[str, list[Troops]]:
    """Each side's units with the centre of any tray inside it."""
    ground = yard(state)
    inside = {
        stand.unit for stand in state.table.near(ground) if shapely.intersects_xy(ground, *stand.at.point)
    }
    return {side: [unit for unit in state.fielded(side) if unit.id in inside] for side in SIDES}


def _relievers(state: Game) -> list[Troops]:
    """Those marked as the relief, or without any the whole Western force."""
    western = [unit for unit in state.troops.values() if unit.side == WESTERN]
    return [unit for unit in western if unit.relief] or western


def _held(state: Game, inside: dict[str, list[Troops]]) -> tuple[bool, bool]:
    """Whether the yard is taken, and whether it is relieved."""
    taken = any(unit.on_foot for unit in inside[CHINESE]) and not inside[WESTERN]
    relief = {unit.id for unit in _relievers(state)}
    return taken, any(unit.id in relief for unit in inside[WESTERN]) and not inside[CHINESE]


def result(state: Game) -> Result | None:
    """The result as a turn ends, if there is one."""
    last = state.turn >= state.options.turns
    if yard(state).is_empty:
        left = [side for side in SIDES if state.fielded(side) or state.concealed(side)]
        if len(left) == 1:
            text = f"No {SIDES[other(left[0])]} unit is left on the table."
            return Result(title=f"{SIDES[left[0]]} victory", text=text, winner=left[0])
        return Result(title="A draw", text="Neither side swept the field.") if last or not left else None
    taken, relieved = _held(state, in_yard(state))
    if taken:
        return Result(title="Chinese victory", text="Their foot hold the yard.", winner=CHINESE)
    if last and relieved:
        return Result(
            title="Western victory", text="The relief reached the yard and held it.", winner=WESTERN
        )
    return Result(title="A draw", text="The yard was neither taken nor relieved.") if last else None


def standing(state: Game) -> list[Standing]:
    if yard(state).is_empty:
        return [
            Standing(label=f"{name} units", value=str(len(state.fielded(side))))
            for side, name in SIDES.items()
        ]
    inside = in_yard(state)
    taken, relieved = _held(state, inside)
    western, chinese = (", ".join(unit.name for unit in inside[side]) or "none" for side in SIDES)
    relief = (
        " or ".join(unit.name for unit in state.troops.values() if unit.relief and _named(unit)) or "a unit"
    )
    return [
        Standing(
            label="Chinese win: a turn ends with their foot in the yard, and no Western unit",
            value=f"Chinese inside: {chinese}",
            met=taken,
        ),
        Standing(
            label=f"West wins: turn {state.options.turns} ends with {relief} in the yard, and no Chinese",
            value=f"Western inside: {western}",
            met=relieved,
        ),
    ]


def _named(unit: Troops) -> bool:
    return unit.side == WESTERN and not unit.hidden and not unit.scouting_for
