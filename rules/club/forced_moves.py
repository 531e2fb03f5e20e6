"""Falling back and following up."""

from rules.ask import Ask
from rules.club import contact, free_moves, ground
from rules.club.state import Body, Club
from rules.kit import orders
from rules.kit.forced import FallBack, Lane, fall_back, ways_back
from rules.kit.travel import travelled
from rules.kit.units import closest
from rules.words import inches


def ways_from(state: Club, unit: Body, enemy: Body | None) -> list[float]:
    """The headings away from an enemy and any others that it touches, or with none, from the nearest."""
    table, stands = state.table, state.table.of(unit.id)
    known = [*([enemy] if enemy and table.of(enemy.id) else []), *contact.foes(state, unit)]
    nearest = () if known else [closest(table, stands, (e for e in state.living if e.side != unit.side))]
    return ways_back(stands, [table.of(each.id) for each in [*known, *nearest] if each])


def _lane(state: Club, unit: Body) -> Lane:
    return Lane(
        state.table, ground.going(state, unit), {e.id for e in state.living if e.side != unit.side}, 0.0
    )


def way_back(state: Club, unit: Body, headings: list[float], distance: float) -> FallBack:
    """The first way that has room, or else the one with most. It passes through friends to get clear of them."""
    stands, lane = state.table.of(unit.id), _lane(state, unit)
    further = max(max(stand.size) for stand in state.table.placed) + max(max(stand.size) for stand in stands)
    ways = [fall_back(lane, stands, heading, distance, further=further) for heading in headings]
    return next((way for way in ways if not way.blocked), max(ways, key=lambda way: way.distance))


def force(state: Club, ask: Ask, unit: Body, way: FallBack, pursued: Body | None = None) -> None:
    go, went = ("follow up", "followed up") if pursued else ("fall back", "fell back")
    before = state.table.of(unit.id)
    if not way.distance:
        text = f"{unit.name} had no room to {go}." if way.blocked else ""
        ask.say(text or f"{unit.name} stayed put.", "move", units=[unit.id], minor=True)
        return
    far = inches(way.distance, 1)
    placement = orders.send(ask, f"{unit.name} must {go} {far}, as shown.", unit.side, before, way.places)
    drawn = free_moves.leave_ghost(state, unit, travelled(before, placement.stands))
    units = [unit.id, pursued.id] if pursued else [unit.id]
    ask.say(f"{unit.name} {went} {far}.", "move", units=units, marks=drawn, weight=1)


def pursue(state: Club, ask: Ask, unit: Body, pursued: Body, heading: float, distance: float) -> None:
    if distance and (stands := state.table.of(unit.id)):
        force(state, ask, unit, fall_back(_lane(state, unit), stands, heading, distance), pursued)
