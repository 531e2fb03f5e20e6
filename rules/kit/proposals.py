"""Legal places to offer for a move, so that the usual ones take a tap."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping

import shapely

from rules.kit.movement import Move
from rules.prompts import Proposal
from rules.table.moves import Places, along, carried, kept_on_table, places_of, put, shifted
from rules.table.pieces import Place, Point, middle
from rules.table.ranges import heading
from rules.table.routes import Going, grown

Way = Callable[[float], Places]  # where the stands are after going so far

STEP = 0.5  # inches between the distances that are tried
BERTH = 1.0  # how wide of a barrier a proposed move keeps, where it can


def proposed(ideas: Iterable[tuple[str, Places | None]]) -> list[Proposal]:
    """Labelled places, less those that were not found or are there already."""
    found: list[Proposal] = []
    for label, places in ideas:
        if places and all(places != known.places for known in found):
            found.append(Proposal(label=label, places=places))
    return found


def or_stay(move: Move, ideas: Mapping[str, Places | None]) -> list[Proposal]:
    return [*proposed(ideas.items()), Proposal(label="Stay", places=places_of(move.stands))]


def straight(move: Move, direction: float) -> Way:
    return lambda distance: shifted(move.stands, direction, distance)


def limit(move: Move, way: Way, most: float = math.inf) -> float:
    """How far the allowance takes each stand straight to its place on a way, whoever may be standing there."""
    distance = min(most, move.allowance / move.going.least_rate)
    while distance > 0.01:
        places = way(distance)
        routes = [move.going_of(s).along([s.at.point, places[s.id].point]) for s in move.stands]
        if all(map(move.affords, routes)):
            break
        share = max(route.cost for route in routes) / move.allowance
        distance = min(distance / share, distance - 0.01) if share > 1.0001 else distance - STEP
    return max(distance, 0.0)


def furthest(way: Way, distance: float, good: Callable[[Places], bool], least: float = STEP) -> Places | None:
    """The good places along a way that are nearest to this distance, no further and not under `least`."""
    tries = (way(distance - STEP * number) for number in range(math.ceil((distance - least) / STEP + 1e-9)))
    return next(filter(good, tries), None)


def facing(move: Move, point: Point) -> Places | None:
    """Turned about its centre to face a point."""
    centre = middle(move.stands)
    places = carried(move.stands, Place(*centre.point, heading(centre.point, point)))
    places = kept_on_table(move.table, move.stands, places)
    return places if move.allows(places) else None


def towards(move: Move, goal: Point, short: float = 0.0, face: Point | None = None) -> Places | None:
    """As far as it can get on the way to a goal, stopping `short` of it."""
    start, blocked = middle(move.stands).point, move.going.blocked
    routes = (
        Going(move.table.size, (shape,)).route(start, goal) for shape in (grown(blocked, BERTH), blocked)
    )
    line = shapely.LineString(next((route.path for route in routes if not route.blocked), [start, goal]))
    ahead = min(move.allowance / move.going.least_rate, line.length - short)
    while ahead > 0.25:
        step = max(1.0, ahead / 4)
        for places in _formations(move, line, ahead, face):
            found = move.measure(put(move.stands, places))
            if found.route.blocked:
                continue
            if found.cost > move.allowance:
                step = min(step, max(found.cost - move.allowance + 0.01, 0.1))
            elif move.judge(found, tried=True).fault:
                step = 1.0
            else:
                return places
            break
        ahead -= step
    return None


def _formations(move: Move, line: shapely.LineString, ahead: float, face: Point | None) -> Iterator[Places]:
    """The unit as it stands at a distance along a line, and then in file, for a narrow place."""
    there = along(line, ahead)
    yield carried(move.stands, Place(*there.point, heading(there.point, face) if face else there.facing))
    file, ahead = {}, ahead + sum(stand.size[1] for stand in move.stands) / 2
    for stand in sorted(move.stands, key=lambda stand: math.dist(stand.at.point, there.point)):
        file[stand.id] = along(line, ahead - stand.size[1] / 2)
        ahead -= stand.size[1]
    if ahead >= 0:
        yield file
