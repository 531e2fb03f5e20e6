"""New units: the partisans and the train's infantry."""

from collections.abc import Callable, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from rules.ask import Ask
from rules.civil_war import ground
from rules.civil_war.muster import vocabulary
from rules.civil_war.state import Force, War
from rules.kit import orders
from rules.placement import Placement
from rules.shares import evenly
from rules.table.footprints import has_room
from rules.table.moves import Places, formed, put
from rules.table.pieces import Place, Point, Stand
from rules.table.ranges import heading

STEP = 1.0  # between the places that are tried for a proposal
MOST_TRIED = 400


def free_id(state: War, wanted: str) -> str:
    """An id that no unit has, and that starts no stand's."""
    while wanted in state.units or any(stand.startswith(f"{wanted}-") for stand in state.table.stands):
        wanted += "+"
    return wanted


def bring_on(
    state: War,
    ask: Ask,
    text: str,
    unit: Force,
    zone: BaseGeometry,
    inside: Callable[[Stand], bool],
    near: Point,
    rule: str,
) -> Placement:
    """Have a unit put down with every stand `inside` a zone, proposing the free place that is nearest a point."""
    stands, table, water = _stands(state, unit), state.table, ground.field(state).water

    def wet(down: Sequence[Stand]) -> str:
        return (
            "A stand is in the river."
            if water.intersects(shapely.MultiPoint([s.at.point for s in down]))
            else ""
        )

    rear, anywhere = ground.home(state, unit.side).centroid, zone.representative_point()
    facing = heading((rear.x, rear.y), (table.size[0] / 2, table.size[1] / 2))
    best: Places = {stand.id: Place(anywhere.x, anywhere.y, facing) for stand in stands}
    for point in _grid(zone, near):
        places = formed(stands, Place(*point, facing), len(stands))
        if all(map(inside, down := put(stands, places))) and not wet(down) and has_room(table, down):
            best = places
            break
    placement = orders.put_in_zone(
        ask, text, unit.player, stands, zone, best, rule=rule, arrival=True, inside=inside, forbids=wet
    )
    state.units[unit.id] = unit
    return placement


def _stands(state: War, unit: Force) -> list[Stand]:
    usual = vocabulary(state.charts).types[unit.type]
    shares = evenly(unit.figures, min(usual.stands, unit.figures))
    return [
        Stand(f"{unit.id}-{number}", unit.id, usual.size, figures=share, ranks=min(usual.ranks, share))
        for number, share in enumerate(shares, 1)
    ]


def _grid(zone: BaseGeometry, near: Point) -> list[Point]:
    left, low, right, high = zone.bounds
    step = max(STEP, ((right - left) * (high - low) / MOST_TRIED) ** 0.5)
    points = [
        (left + step * (across + 0.5), low + step * (up + 0.5))
        for across in range(int((right - left) / step) + 1)
        for up in range(int((high - low) / step) + 1)
    ]
    return sorted(points, key=lambda point: (point[0] - near[0]) ** 2 + (point[1] - near[1]) ** 2)
