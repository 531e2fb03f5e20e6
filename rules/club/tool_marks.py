"""What the tools draw on the table."""

from collections.abc import Sequence

import shapely

from rules import marks
from rules.club import tools
from rules.club.state import Body, Club
from rules.club.tool_charts import Ring
from rules.marks import Mark
from rules.table.pieces import Stand, middle
from rules.table.ranges import cone, within
from rules.table.zones import zoning
from rules.words import inches

USUAL_RINGS = (6, 12, 24)  # inches, until the club has rings or weapons of its own
BOUNDARY = 6.0  # inches that a zone's edge is drawn


def lasting(state: Club) -> list[Mark]:
    """Objectives, markers, this turn's ghosts, and the stands that are out of coherency."""
    drawn, objectives = [], state.objectives
    for key, holding in tools.holders(state).items():
        objective = objectives[key]
        reach = shapely.Point(objective.at).buffer(max(objective.radius, 0.25))
        whose = state.side_name(holding.side) if holding.side else "contested" if holding.present else ""
        text = f"{objective.name}{f': {whose}' if whose else ''}{' (close)' if holding.close else ''}"
        drawn.append(marks.area("objective", reach, text).model_copy(update={"side": holding.side}))
    drawn += [marks.spot("marker", marker.at, marker.name) for marker in state.markers]
    for unit in state.units.values():
        drawn += [mark for mark in _last_move(state, unit) if mark.purpose == "ghost"]
        if loose := tools.stragglers(state, unit):
            drawn.append(
                marks.area("hit", shapely.union_all([stand.footprint for stand in loose]), "Too far out")
            )
    return drawn


def about(state: Club, unit: Body) -> list[Mark]:
    """For a unit that is tapped: its rings, its command radius, the edges of its zones, and its last move."""
    stands, drawn = state.table.of(unit.id), []
    for name, ring in _rings(state, unit):
        arcs = [cone(stand.front, stand.at.facing, ring.arc / 2, ring.to) for stand in stands]
        shape = within(stands, ring.to) if ring.arc == 360 else shapely.union_all(arcs)
        text = f"{name} {inches(ring.to)}".strip()
        drawn.append(marks.area("range", shape.intersection(state.table.shape).simplify(0.02), text))
    if tools.leads(state, unit):
        radius = state.charts.inches(state.charts.command.radius)
        reach = within(stands, radius).intersection(state.table.shape)
        drawn.append(marks.area("zone", reach.simplify(0.02), f"command {inches(radius)}"))
    return [*drawn, *_boundaries(stands), *_last_move(state, unit)]


def _rings(state: Club, unit: Body) -> list[tuple[str, Ring]]:
    chart = state.charts.rings
    if not (chart.entries or state.charts.weapons.entries):
        return [("", Ring(to=far)) for far in USUAL_RINGS]
    return [
        (ring.name or ("" if key.isdigit() else chart.name_of(key)), ring)
        for key, ring in chart.entries.items()
        if not ring.troops or unit.type in ring.troops
    ]


def _boundaries(stands: Sequence[Stand]) -> list[Mark]:
    """The lines between its front, flanks and rear."""
    sides = [zoning(stands, middle(stands).offset(way * 1e4, 0)) for way in (-1, 1)]
    starts = [boundary.start for side in sides for boundary in (side.front, side.rear)]
    return [marks.line("boundary", [start.point, start.offset(0, BOUNDARY)]) for start in starts]


def _last_move(state: Club, unit: Body) -> list[Mark]:
    last = unit.last_move
    return last.marks if last and last.turn == state.turn and not unit.lost else []
