"""New units: the partisans and the train's infantry."""

from collections.abc import Callable, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from rules import marks
from rules.ask import Ask, Placement
from rules.civil_war import ground
from rules.civil_war.muster import vocabulary
from rules.civil_war.state import Force, War
from rules.prompts import Check, Proposal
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

    def fault(down: Sequence[Stand]) -> str:
        if outside := sum(not inside(stand) for stand in down):
            return f"{len(down) - outside} of {len(down)} stands are in the zone."
        if any(shapely.intersects_xy(water, *stand.at.point) for stand in down):
            return "A stand is in the river."
        return ""

    def check(placement: Placement) -> Check:
        found = fault(placement.stands)
        return Check(ok=not found, text=found or "All are in the zone.")

    rear, anywhere = ground.home(state, unit.side).centroid, zone.representative_point()
    facing = heading((rear.x, rear.y), (table.size[0] / 2, table.size[1] / 2))
    best: Places = {stand.id: Place(anywhere.x, anywhere.y, facing) for stand in stands}
    for point in _grid(zone, near):
        places = formed(stands, Place(*point, facing), len(stands))
        if not fault(down := put(stands, places)) and has_room(table, down):
            best = places
            break
    proposals, drawn = [Proposal(label="As shown", places=best)], [marks.area("zone", zone)]
    placement = ask.place(text, unit.player, stands, proposals, check, rule=rule, marks=drawn, arrival=True)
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
