"""Who is in melee with whom."""

from rules.club.state import Body, Club
from rules.kit.charges import touches, within_touch
from rules.table.pieces import middle
from rules.table.table import Table
from rules.table.zones import Aspect, aspect_of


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
            edges, key=lambda other: -edges[other] * (3 if aspect(level, other, unit.id) == "front" else 1)
        )
    touching = (state.units.get(other) for other in table.memo[key])
    return [other for other in touching if other and other.figures and other.side != unit.side]


def set_upon_by(state: Club, unit: Body) -> list[Body]:
    """The enemies whose first foe it is."""
    return [foe for foe in foes(state, unit) if foes(state, foe)[:1] == [unit]]


def aspect(table: Table, unit: str, about: str) -> Aspect | None:
    """Where one unit's centre lies about another. None if either is unseen."""
    these, those = table.of(unit), table.of(about)
    if (key := (aspect, unit, about, table.lean)) not in table.memo:
        table.memo[key] = aspect_of(table, these, middle(these).point, those) if these and those else None
    found: Aspect | None = table.memo[key]
    return found
