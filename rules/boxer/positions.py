"""Where units lie from each other: gaps, room, aspects and the order from left to right."""

import math
from collections.abc import Iterable, Sequence

import shapely

from rules.boxer.forces import WESTERN, other
from rules.boxer.formations import EXACT, front_of
from rules.boxer.move_rates import core, on_table, units_under
from rules.boxer.state import Aspect, Game, Troops
from rules.table.pieces import Place, Stand, middle
from rules.table.ranges import gap, heading
from rules.table.table import Table
from rules.table.zones import aspect_of

_FACING_FROM_EDGE = {"south": 0, "west": 90, "north": 180, "east": 270}


def apart(table: Table, these: Sequence[Stand], those: Sequence[Stand], limit: float = math.inf) -> float:
    """The gap between two groups. Infinite if either is empty or they are well beyond `limit`."""
    best = math.inf
    for least, a, b in sorted(((_at_least(a, b), a, b) for a in these for b in those), key=lambda p: p[0]):
        if least + table.taped > min(best, limit):
            break
        best = min(best, gap(table, a, b))
    return best


def near(state: Game, these: Sequence[Stand], those: Sequence[Stand], limit: float) -> bool:
    return apart(state.table, these, those, limit) <= limit


def _at_least(a: Stand, b: Stand) -> float:
    radii = (math.hypot(*a.size) + math.hypot(*b.size)) / 2
    return math.dist(a.at.point, b.at.point) - radii - a.slack - b.slack - EXACT


def nearest_enemy(state: Game, side: str, stands: Sequence[Stand]) -> Troops | None:
    best, found = math.inf, None
    for enemy in state.seen(other(side)):
        if (distance := apart(state.table, stands, state.trays(enemy), best)) < best:
            best, found = distance, enemy
    return found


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


def has_room(state: Game, stands: Sequence[Stand], own: Iterable[str] = ()) -> bool:
    """Whether these stands are on the table, and on no unit but their `own`."""
    return on_table(state, stands) and not units_under(state, [core(stand) for stand in stands], own)


def away_from(these: Sequence[Stand], those: Sequence[Stand]) -> float:
    """The direction straight away from `those`: across the gap between them, even when they touch."""
    ends = [
        shapely.geometrycollections([stand.footprint for stand in stands]).convex_hull.buffer(
            -min(min(stand.size) for stand in stands) / 3, join_style="mitre"
        )
        for stands in (those, these)
    ]
    start, end = shapely.get_coordinates(shapely.shortest_line(*ends)).tolist()
    if math.dist(start, end) < EXACT:
        return heading(middle(those).point, middle(these).point)
    return round(heading(start, end), 6)
