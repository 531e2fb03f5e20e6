"""Charges: whether a unit can reach another, the ways in, and who is touched."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.kit.movement import Judgement, Measured, Move
from rules.kit.units import neighbours
from rules.table.accuracy import range_error
from rules.table.footprints import GRAZE, away_from, overlap, to_touch
from rules.table.moves import Places, carried, places_of, put, shifted
from rules.table.pieces import Place, Stand, middle
from rules.table.ranges import edge_gap, gap, heading, nearest, tape, turn_between
from rules.table.table import Table

MOST_LEADERS = 4  # pairs of stands that are tried for a charge in file


def within_touch(table: Table, unit: str, contact: float) -> list[tuple[Stand, Stand]]:
    """Each of a unit's stands with each stand that any lean, tape or ruling could put in contact with it."""
    corrections = [table.taped, *(ruling.correction for ruling in table.rulings if ruling.matter == "range")]
    return neighbours(table, unit, contact + 2 * table.slack + sum(map(abs, corrections)) + 0.02)


def contacts(table: Table, unit: str, others: Collection[str], contact: float) -> list[tuple[Stand, Stand]]:
    """Each of a unit's stands with each stand of these units that it touches, as the table leans."""
    pairs = within_touch(table, unit, contact)
    return [
        (own, other) for own, other in pairs if other.unit in others and gap(table, own, other) <= contact
    ]


def touches(these: Sequence[Stand], those: Sequence[Stand], contact: float) -> bool:
    """Whether stands that were put into contact may be in it, within the measuring error."""
    return any(edge_gap(a, b) <= contact + range_error(a, b) + 1e-6 for a in these for b in those)


@dataclass(frozen=True)
class Approach:
    places: Places
    heading: float
    distance: float


@dataclass(frozen=True)
class ChargeMove:
    """A move that must end touching a target. Its reach is as the move's table leans."""

    move: Move
    targets: Sequence[Stand]
    contact: float  # the widest gap that is touching
    walls: Sequence[BaseGeometry] = ()  # to reach one is to reach the target
    turns: bool = True  # it wheels to face the target if it can, and not just to square up to it
    strings_out: float = 0.0  # stands that cannot keep up may follow in file, with gaps of up to this

    @cached_property
    def leaned(self) -> Move:
        """The move, with what the table's lean, a tape or a ruling has made of the range."""
        distance, own, other = nearest(self.move.table, self.move.stands, self.targets)
        return replace(self.move, spare=edge_gap(own, other) - distance)

    @cached_property
    def _goals(self) -> list[BaseGeometry]:
        return [*(stand.footprint for stand in self.targets), *self.walls]

    def judge(self, found: Measured, *, tried: bool = False) -> Judgement:
        move, after = self.leaned, found.after
        judged, told = move.judge(found, tried=tried), move.told(found.route)
        if judged.fault:
            return Judgement("far", f"Out of reach: it takes {told}.") if judged.fault == "far" else judged
        walled = (
            shapely.dwithin(s.footprint, wall, self.contact + s.slack) for s in after for wall in self.walls
        )
        if not (touches(after, self.targets, self.contact) or any(walled)):
            return Judgement("short", f"It is not yet touching {move.names[self.targets[0].unit]}.")
        return Judgement("", f"In contact: {told}.")

    def obstacle(self) -> Judgement:
        """No fault if there is a way in. Otherwise what stops a way that is short enough, if any is."""
        faults = []
        for approach in self._tries():
            if not (judged := self._tried(approach)).fault:
                return judged
            faults.append(judged)
        return min(faults, key=lambda judged: judged.fault == "far")

    def ways_in(self) -> Iterator[Approach]:
        far = edge_gap(*self._pairs[0]) > self.leaned.furthest + self.leaned.spare + self.contact
        tries = () if far and not self.walls else self._tries()
        return (approach for approach in tries if not self._tried(approach).fault)

    def way_in(self) -> Places | None:
        return next((approach.places for approach in self.ways_in()), None)

    def head_on(self) -> Approach:
        """Straight across the gap, whatever it costs and whatever is in the way."""
        stands, direction = self.move.stands, away_from(self.targets, self.move.stands)
        distance = to_touch([s.footprint for s in stands], direction, [s.footprint for s in self.targets])
        if distance == math.inf:
            return self._across(*self._pairs[0])
        return Approach(shifted(stands, direction, distance), direction, distance)

    @cached_property
    def _pairs(self) -> list[tuple[Stand, Stand]]:
        pairs = ((own, other) for own in self.move.stands for other in self.targets)
        return sorted(pairs, key=lambda pair: edge_gap(*pair))

    def _across(self, own: Stand, other: Stand) -> Approach:
        """Along the tape between two stands."""
        start, end = tape(own, other)
        direction = heading(start, end) if start != end else heading(own.at.point, other.at.point)
        distance = edge_gap(own, other)
        return Approach(shifted(self.move.stands, direction, distance), direction, distance)

    def _strung_out(self, leader: Stand, other: Stand) -> Approach | None:
        """One stand leads, and any that can't keep their places fall in behind it."""
        move, approach = self.leaned, self._across(leader, other)
        if not move.reaches(leader, approach.places[leader.id]):
            return None
        placed = put((s for s in move.stands if move.reaches(s, approach.places[s.id])), approach.places)
        last = leader.put(approach.places[leader.id])
        for stand in [s for s in move.stands if s.id not in places_of(placed)]:
            behind, close = Place(*last.at.point, approach.heading), (max(last.size) + max(stand.size)) / 2
            backs = np.arange(min(last.size), close + self.strings_out, 0.5).tolist()
            spots = (stand.put(Place(*behind.offset(0, -back), stand.at.facing)) for back in backs)
            free = (spot for spot in spots if not any(overlap(spot, each, GRAZE) for each in placed))
            found = next((spot for spot in free if move.reaches(stand, spot.at)), None)
            if found is None:
                return None
            placed.append(last := found)
        return replace(approach, places=places_of(placed))

    def _tried(self, approach: Approach) -> Judgement:
        """The quick tests come first, since a search for a road is slow."""
        move, places = self.leaned, approach.places
        after = put(move.stands, places)
        if move.going.seeks_roads:
            too_far = Judgement("far", "Out of reach.")
            if any(move.out_of_reach(stand, places[stand.id]) for stand in move.stands):
                return too_far
            if (ending := move.misplaced(after, tried=True)).fault:
                return ending
            if not all(move.reaches(stand, places[stand.id]) for stand in move.stands):
                return too_far
        return self.judge(move.measure(after, tried=True), tried=True)

    def _tries(self) -> Iterator[Approach]:
        """Straight runs at the target: squared up to it, then as the charger stands."""
        stands, centre = self.move.stands, middle(self.move.stands)
        across = away_from(self.targets, stands)
        face = min(self.targets, key=lambda stand: math.dist(stand.at.point, centre.point)).at.facing
        wanted = across if self.turns else centre.facing
        flush = min((face + turn for turn in (0, 90, 180, 270)), key=lambda f: abs(turn_between(wanted, f)))
        # Stand to stand, the shortest first, which leaves room for a second charger.
        ends = sorted(
            ((a.at.point, b.at.point) for a in (stands[0], stands[-1]) for b in self.targets),
            key=lambda pair: math.dist(*pair),
        )
        headings = [wanted, heading(*ends[0]), across, *(heading(*pair) for pair in ends[1:])]
        for facing in dict.fromkeys(round(each % 360, 3) for each in (flush, centre.facing)):
            turned = put(stands, carried(stands, Place(*centre.point, facing)))
            for direction in dict.fromkeys(round(each % 360, 3) for each in headings):
                distance = to_touch([stand.footprint for stand in turned], direction, self._goals)
                if distance < math.inf:
                    yield Approach(shifted(turned, direction, distance), direction, distance)
        yield self._across(*self._pairs[0])
        if self.strings_out and len(stands) > 1:
            yield from filter(None, (self._strung_out(*pair) for pair in self._pairs[:MOST_LEADERS]))
