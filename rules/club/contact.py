"""Who is in melee with whom."""

import math

import shapely

from rules.club.state import Body, Club
from rules.kit.charges import touches, within_touch
from rules.table.footprints import away_from
from rules.table.pieces import Place, Point, middle
from rules.table.ranges import turn_between
from rules.table.table import Table
from rules.table.zones import Aspect, aspect_of

CORNER = 55.0  # degrees; a touch at a corner is to the front or the rear
OUTSIDE = 1.0  # inches


def foes(state: Club, unit: Body) -> list[Body]:
    """The enemies that it touches, with the one most squarely to its front first. Error counts for contact."""
    if not state.charts.has_melee:
        return []
    table, contact = state.table, state.charts.contact
    if (key := (foes, unit.id, contact)) not in table.memo:
        edges: dict[str, float] = {}
        for own, other in within_touch(table, unit.id, contact):
            if touches([own], [other], contact):
                shared = own.footprint.boundary.intersection(other.footprint.buffer(contact, quad_segs=2))
                edges[other.unit] = edges.get(other.unit, 0.0) + round(shared.length, 3)
        level = table.leaning(0)
        table.memo[key] = sorted(
            edges,
            key=lambda other: -edges[other] * (3 if aspect(state, level, other, unit.id) == "front" else 1),
        )
    touching = (state.units.get(other) for other in table.memo[key])
    return [other for other in touching if other and other.figures and other.side != unit.side]


def set_upon_by(state: Club, unit: Body) -> list[Body]:
    """The enemies whose first foe it is."""
    return [foe for foe in foes(state, unit) if foes(state, foe)[:1] == [unit]]


def aspect(state: Club, table: Table, unit: str, about: str) -> Aspect | None:
    """Which side of `about` a unit is on. None if either is unseen."""
    these, those = table.of(unit), table.of(about)
    if (key := (aspect, unit, about, table.lean, state.charts.has_melee)) not in table.memo:
        table.memo[key] = (
            aspect_of(table, these, bearing_point(state, unit, about), those) if these and those else None
        )
    found: Aspect | None = table.memo[key]
    return found


def bearing_point(state: Club, unit: str, about: str) -> Point:
    """A unit's centre, or once they touch, a point straight out from the edge that it touches.

    By their centres, two shallow lines that met a little askew would each be on the other's flank.
    """
    these, those = state.table.of(unit), state.table.of(about)
    if not (state.charts.has_melee and touches(these, those, state.charts.contact)):
        return middle(these).point
    frame = middle(those)
    turn = turn_between(frame.facing, away_from(these, those))
    side = 0 if abs(turn) <= CORNER else 180 if abs(turn) >= 180 - CORNER else math.copysign(90, turn)
    outline = shapely.get_coordinates([stand.footprint for stand in those]).tolist()
    out = Place(*frame.point, frame.facing + side)
    return out.offset(0, max(out.relative(corner)[1] for corner in outline) + OUTSIDE)
