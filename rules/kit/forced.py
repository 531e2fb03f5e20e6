"""Moves that the rules dictate in a straight line: falling back, recoiling, following up and pursuing."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from rules.table import ranges
from rules.table.footprints import GRAZE, STILL, away_from, to_edge, to_press, to_touch, trimmed, units_under
from rules.table.moves import Places, places_of, put, shifted
from rules.table.pieces import Place, Stand
from rules.table.routes import Going
from rules.table.table import Table

STEP = 0.25  # inches between the places that are tried
AS_NEAR = 1.0  # inches within which two enemies press a unit equally


def affordable(going: Going, stands: Sequence[Stand], heading: float, allowance: float) -> float:
    """How far an allowance takes a unit straight along a heading, paying for the ground."""
    return min(going.ahead(stand.at.point, heading, allowance) for stand in stands)


@dataclass(frozen=True)
class Lane:
    """What stops a unit that goes in a straight line."""

    table: Table
    going: Going
    enemies: Collection[str]
    keep_off: float  # inches from the enemy; from one that is nearer already, it just gets no nearer
    friends: Collection[str] = ()  # those that it cannot pass through
    open_edge: bool = False  # it may leave the table

    def run(self, stands: Sequence[Stand], heading: float, most: float) -> float:
        """How much of a distance the stands can go along a heading. Slow ground costs nothing."""
        most = affordable(replace(self.going, patches=(), rate=1.0), stands, heading, most)
        if not self.open_edge:
            most = min(most, to_edge(self.table, stands, heading))
        body = shapely.multipolygons([stand.footprint for stand in stands])
        step = np.array(Place(0, 0, heading).offset(0, most))
        lane = shapely.geometrycollections([body, shapely.transform(body, lambda corners: corners + step)])
        slack = 2 * max(stand.slack for stand in stands)
        solid, margins = [], []
        for other in self.table.near(lane.convex_hull, self.keep_off):
            if other.unit in self.enemies and (keep := self._keep(body, other.unit, slack)) > 0:
                margins.append(other.footprint.buffer(keep, quad_segs=8))
            elif other.unit in self.enemies or other.unit in self.friends:
                solid.append(other.footprint)
        slim = [trimmed(stand, GRAZE / 4) for stand in stands]
        to_solid = min(to_touch(slim, heading, solid) - GRAZE / 4 - slack, to_press(slim, heading, solid))
        return max(
            min(most, to_solid, to_touch([stand.footprint for stand in stands], heading, margins)), 0.0
        )

    def _keep(self, body: shapely.Geometry, enemy: str, slack: float) -> float:
        now = float(shapely.distance(body, [stand.footprint for stand in self.table.of(enemy)]).min())
        return self.keep_off * 1.005 if now > self.keep_off else now - GRAZE - slack


def ways_back(stands: Sequence[Stand], enemies: Sequence[Sequence[Stand]]) -> list[float]:
    """The headings that lead away from several enemy units, in the order to try them.

    First comes the way from the first of those that are nearest, then from all at once, then from each other one.
    """
    if not (stands and (enemies := [enemy for enemy in enemies if enemy])):
        return []
    gaps = [min(ranges.edge_gap(own, other) for own in stands for other in enemy) for enemy in enemies]
    order = sorted(range(len(enemies)), key=lambda number: gaps[number] > min(gaps) + AS_NEAR)
    first, *others = (away_from(stands, enemies[number]) for number in order)
    east, north = np.sum([Place(0, 0, each).offset(0, 1) for each in (first, *others)], axis=0).tolist()
    between = (
        [round(ranges.heading((0, 0), (east, north)), 6)] if others and math.hypot(east, north) > 0.5 else []
    )
    return list(dict.fromkeys([first, *between, *others]))


@dataclass(frozen=True)
class FallBack:
    places: Places
    heading: float
    distance: float  # 0 if it has no room
    blocked: bool  # it could not go the whole way


def fall_back(
    lane: Lane,
    stands: Sequence[Stand],
    heading: float,
    distance: float,
    *,
    further: float = 0.0,
    turned: Sequence[Stand] = (),
    fits: Callable[[Sequence[Stand]], bool] | None = None,
) -> FallBack:
    """Straight back, through friends. If one is on the spot it goes up to `further` on, or else stops short.

    `turned` is the unit as it must face, and `fits` is a game's own test of a place to stop.
    """
    limit = lane.run(stands, heading, min(distance + further, sum(lane.table.size)))
    start = min(distance, limit)
    onwards = [start + STEP * number for number in range(int((limit - start) / STEP) + 1)]
    backwards = [start - STEP * number for number in range(1, math.ceil(start / STEP) + 1)]
    for far in onwards + backwards:
        far = far if far > STILL else 0.0
        places = shifted(turned or stands, heading, far)
        after = put(stands, places)
        if fits(after) if fits else not units_under(lane.table, after, allowed=GRAZE):
            return FallBack(places, heading, far, far < distance - 1e-6)
    return FallBack(places_of(stands), heading, 0.0, blocked=True)
