"""The answer that the table itself gives when a rule asks for stands to be put down."""

import math
from collections.abc import Mapping, Sequence

import shapely

from battle.positions import Positions, StandPosition
from rules.errors import Refused
from rules.prompts import Answer, PutDown
from rules.table.pieces import Place, Point, Stand, middle
from rules.table.table import Table

OFF_TABLE = 60.0  # inches beyond the edge that a point may lie, as the end of a long retreat can
NEAR_ZONE = 3.0  # inches; spares that lie further from an arrival's zone are just waiting on the table


def spares_down(table: Table, prompt: PutDown, sightings: Mapping[str, StandPosition]) -> list[Stand]:
    """The free spare stands that have been put down for an arrival."""
    if not prompt.arrival:
        return []
    zones = [shapely.Polygon(ring) for mark in prompt.marks if mark.shape == "area" for ring in mark.points]
    down = [
        stand.put(seen.place)
        for stand in table.stands.values()
        if stand.spare and not stand.unit and (seen := sightings.get(stand.id)) and seen.state != "gone"
    ]
    return [
        s for s in down if not zones or shapely.dwithin(zones, shapely.Point(s.at.point), NEAR_ZONE).any()
    ]


def places_now(table: Table, prompt: PutDown, sightings: Mapping[str, StandPosition]) -> dict[str, Place]:
    if spares := spares_down(table, prompt, sightings):
        return {spare.id: spare.at for spare in spares}
    places = {}
    for stand in prompt.stands:
        seen, last = sightings.get(stand.id), stand.place if stand.in_play else None
        # A held tag means nothing for a stand that has been off the table since it was read.
        if seen and (seen.state in ("seen", "hand") or (seen.state == "held" and last)):
            places[stand.id] = seen.place
        elif last and not seen:
            places[stand.id] = last
    return places


def as_they_stand(table: Table, prompt: PutDown, positions: Positions, given: Answer) -> Answer:
    """An answer completed with the stands' present places, and the paths that they were seen to take."""
    places = places_now(table, prompt, positions.sightings()) if given.places is None else given.places
    seen = {
        stand.id: path
        for stand in prompt.stands
        if stand.place
        and stand.id in places
        and (path := positions.path(stand.id, stand.at.point, places[stand.id].point))
    }
    return given.model_copy(update={"places": places, "paths": seen | given.paths})


def traced(prompt: PutDown, turns: Sequence[Point]) -> dict[str, list[Point]]:
    """Each stand's path when the middle of the group goes by these turns. The rules fill in the true ends."""
    stands = [stand for stand in prompt.stands if stand.place]
    if not (turns and stands):
        return {}
    centre = middle(stands)
    return {
        s.id: [s.at.point, *((x + s.at.x - centre.x, y + s.at.y - centre.y) for x, y in turns), s.at.point]
        for s in stands
    }


def check_points(table: Table, points: Sequence[Point]) -> None:
    width, depth = table.size
    near = all(
        -OFF_TABLE <= x <= width + OFF_TABLE and -OFF_TABLE <= y <= depth + OFF_TABLE for x, y in points
    )
    if len(points) > 10_000 or not near:
        raise Refused("That is nowhere near the table.")


def placed_by_hand(table: Table, places: Mapping[str, Place]) -> dict[str, Place]:
    """Places that a person gave, checked. They have no error."""
    check_points(table, [place.point for place in places.values()])
    if not all(math.isfinite(place.facing) for place in places.values()):
        raise Refused("A facing is a number of degrees.")
    return {key: Place(place.x, place.y, place.facing % 360) for key, place in places.items()}
