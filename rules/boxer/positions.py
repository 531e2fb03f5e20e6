"""Where units lie from each other: gaps, room, aspects and the order from left to right."""

import math
from collections.abc import Iterable, Sequence

from rules.boxer.forces import WESTERN, other
from rules.boxer.state import Aspect, Game, Troops
from rules.kit.formations import front_of
from rules.kit.units import closest
from rules.table.pieces import Place, Stand, middle
from rules.table.zones import aspect_of

_FACING_FROM_EDGE = {"south": 0, "west": 90, "north": 180, "east": 270}


def nearest_enemy(state: Game, side: str, stands: Sequence[Stand]) -> Troops | None:
    return closest(state.table, stands, state.seen(other(side)))


def forwards(state: Game, side: str) -> float:
    """The direction in which a side looks from its own edge."""
    return (_FACING_FROM_EDGE[state.options.western_edge] + (0 if side == WESTERN else 180)) % 360


def left_to_right(state: Game, side: str, units: Iterable[Troops]) -> list[Troops]:
    """Units as seen from a side's edge, the farther first on a tie. Any that are unseen come last."""
    frame = Place(0, 0, forwards(state, side))

    def order(unit: Troops) -> tuple[float, float]:
        right, ahead = frame.relative(middle(trays).point) if (trays := state.trays(unit)) else (math.inf, 0)
        return round(right, 6), -ahead

    return sorted(units, key=order)


def box_of(state: Game, unit: Troops) -> Sequence[Stand]:
    """The trays that have a front, flanks and rear. A Square is all front."""
    if unit.formation == "square":
        return ()
    return state.trays(unit)[:1] if unit.gun else state.trays(unit)


def aspect(state: Game, target: Troops, trays: Sequence[Stand]) -> Aspect:
    """The side of a unit's box that the middle of these trays' front lies on."""
    box = box_of(state, target)
    return aspect_of(state.table, trays, front_of(trays), box) if box else "front"
