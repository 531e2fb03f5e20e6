"""Orders to the players that every rule set gives: move these stands there, or put them down in a zone."""

import math
from collections.abc import Sequence

from shapely.geometry.base import BaseGeometry

from rules import marks
from rules.ask import Ask, Placement
from rules.marks import Mark
from rules.prompts import Check, Proposal
from rules.table.moves import Places, put
from rules.table.pieces import Stand, middle
from rules.table.ranges import turn_between, within

NEAR_ENOUGH = 0.5  # inches
SQUARE_ENOUGH = 15.0  # degrees
SHORTEST = 0.05  # inches; a shorter move would read as none


def send(
    ask: Ask,
    text: str,
    by: str,
    stands: Sequence[Stand],
    places: Places,
    *,
    rule: str = "",
    facing: bool = True,
) -> Placement:
    """A forced move. Each stand must end near its given place and, if `facing` matters, square to it."""

    def check(placement: Placement) -> Check:
        astray = [
            stand
            for stand in placement.stands
            if math.dist(stand.at.point, places[stand.id].point) > NEAR_ENOUGH + stand.at.error + 1e-6
            or (facing and abs(turn_between(stand.at.facing, places[stand.id].facing)) > SQUARE_ENOUGH + 1e-6)
        ]
        return _tally(len(placement.stands) - len(astray), len(placement.stands), "in place")

    zone = marks.area("zone", within(put(stands, places), NEAR_ENOUGH))
    proposal = Proposal(label="As shown", places=places)
    return ask.place(text, by, stands, [proposal], check, rule=rule, marks=[zone], forced=True)


def put_in_zone(
    ask: Ask,
    text: str,
    by: str,
    stands: Sequence[Stand],
    zone: BaseGeometry,
    proposal: Places,
    *,
    rule: str = "",
    arrival: bool = False,
    secret: bool = False,
) -> Placement:
    """Have stands put down so that each one's centre is in a zone."""

    def check(placement: Placement) -> Check:
        inside = sum(zone.distance(s.footprint.centroid) <= s.at.error + 1e-6 for s in placement.stands)
        return _tally(inside, len(placement.stands), "in the zone")

    proposals, drawn = [Proposal(label="As shown", places=proposal)], [marks.area("zone", zone)]
    return ask.place(
        text, by, stands, proposals, check, rule=rule, secret=secret, marks=drawn, arrival=arrival
    )


def trail(before: Sequence[Stand], after: Sequence[Stand], text: str = "") -> list[Mark]:
    """The arrow of a unit's move, for the log and the film. One that stayed where it was has none."""
    if not (before and after):
        return []
    ends = middle(before).point, middle(after).point
    return [marks.line("trail", ends, text)] if math.dist(*ends) >= SHORTEST else []


def _tally(right: int, count: int, where: str) -> Check:
    if right == count:
        return Check(
            ok=True, text=f"The stand is {where}." if count == 1 else f"All {count} stands are {where}."
        )
    return Check(
        ok=False,
        text=f"The stand is not {where}." if count == 1 else f"{right} of {count} stands are {where}.",
    )
