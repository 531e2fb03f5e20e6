"""A plain move: no stand's centre goes further than an allowance, by the best way round what it cannot enter."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from rules import marks
from rules.ask import Ask, Placement
from rules.kit import orders
from rules.marks import Mark
from rules.prompts import Check, Proposal
from rules.table.fire_line import beyond
from rules.table.footprints import moved, on_table, units_under
from rules.table.moves import Places, along, carried, kept_on_table, legs, places_of, put, shifted
from rules.table.pieces import Place, Point, Stand, middle
from rules.table.ranges import heading, nearest, tape, within
from rules.table.routes import route
from rules.table.table import Table
from rules.words import inches

BERTH = 1.0  # how wide of blocked ground a proposed move keeps, where it can


@dataclass(frozen=True)
class March:
    table: Table
    stands: Sequence[Stand]
    allowance: float
    blocked: BaseGeometry
    barrier: str  # the sentence that says why blocked ground is
    costs: Mapping[str, float] = field(default_factory=dict)  # of an inch in each terrain; earlier lie on top

    def cost(self, way: Sequence[Point]) -> float:
        if not self.costs:
            return sum(itertools.starmap(math.dist, itertools.pairwise(way)))
        return sum(
            length * self.costs.get(kind or "", 1) for kind, length in legs(self.table, way, [*self.costs])
        )

    def way(self, stand: Stand, end: Place, seen: Sequence[Point] = ()) -> list[Point] | None:
        """The cheaper of the shortest way and the one that was seen. None if neither is open."""
        goal = end.point
        if end.error and shapely.intersects_xy(self.blocked, *goal):  # it may really be just outside
            shore = shapely.shortest_line(_wider(self.blocked, 0.01).boundary, shapely.Point(goal))
            if shore.length <= end.error + 0.01:
                goal = shore.coords[0][0], shore.coords[0][1]
        ways = [route(self.table.size, self.blocked, stand.at.point, goal)]
        if len(seen) > 2 and not self.blocked.intersects(shapely.LineString(seen)):
            ways.append(list(seen))
        return min(filter(None, ways), key=self.cost, default=None)

    def used(self, places: Places, paths: Mapping[str, Sequence[Point]] | None = None) -> float:
        """The move of the stand that goes furthest. Infinite if one has no way there."""
        ways = [self.way(stand, places[stand.id], (paths or {}).get(stand.id, ())) for stand in self.stands]
        return round(max(math.inf if way is None else self.cost(way) for way in ways), 6)

    def check(self, places: Places, paths: Mapping[str, Sequence[Point]] | None = None) -> Check:
        used = self.used(places, paths)
        if used == math.inf:
            return Check(ok=False, text=self.barrier)
        error = max(stand.at.error + places[stand.id].error for stand in self.stands)
        close = bool(error) and abs(used - self.allowance) <= error
        if used > self.allowance + error:
            text = f"Too far: {beyond(used, self.allowance)} of {inches(self.allowance)}."
            direct = max(math.dist(stand.at.point, places[stand.id].point) for stand in self.stands)
            detour = direct <= self.allowance and not self.costs
            return Check(ok=False, text=f"{text} {self.barrier}" if detour else text)
        for stand in self.stands:
            if fault := misplaced(self.table, stand, places[stand.id]):
                return Check(ok=False, text=fault)
        return Check(ok=True, text=f"{inches(used, 1)} of {inches(self.allowance)}.", close=close)

    def reach(self, text: str = "") -> Mark:
        """About where it can get to. Detours and slow ground may make it less."""
        open_ground = (
            within(self.stands, self.allowance).intersection(self.table.shape).difference(self.blocked)
        )
        own = shapely.geometrycollections([stand.footprint for stand in self.stands])
        parts = [part for part in shapely.get_parts(open_ground) if part.distance(own) < BERTH]
        return marks.area("reach", shapely.union_all(parts), text or inches(self.allowance))

    def towards(self, goal: Point, short: float = 0.0, face: Point | None = None) -> Places | None:
        """As far as it can get on the way to a goal, stopping `short` of it."""
        start = middle(self.stands).point
        way = route(self.table.size, _wider(self.blocked, BERTH), start, goal)
        way = way or route(self.table.size, self.blocked, start, goal) or [start, goal]
        line = shapely.LineString(way)
        ahead = min(self.allowance / min([1, *self.costs.values()]), line.length - short)
        while ahead > 0.25:
            step = max(1.0, ahead / 4)
            for places in self._formations(line, ahead, face):
                if (over := self.used(places) - self.allowance) > 0:
                    step = min(step, max(over + 0.01, 0.1))
                elif self.check(places).ok:
                    return places
                if over < math.inf:
                    break
            ahead -= step
        return None

    def _formations(self, line: shapely.LineString, ahead: float, face: Point | None) -> Iterator[Places]:
        """The unit as it stands at a distance along a line, and then in file, for a narrow place."""
        there = along(line, ahead)
        facing = heading(there.point, face) if face else there.facing
        yield carried(self.stands, Place(*there.point, facing))
        file, ahead = {}, ahead + sum(stand.size[1] for stand in self.stands) / 2
        for stand in sorted(self.stands, key=lambda stand: math.dist(stand.at.point, there.point)):
            file[stand.id] = along(line, ahead - stand.size[1] / 2)
            ahead -= stand.size[1]
        if ahead >= 0:
            yield file

    def facing(self, point: Point) -> Places:
        """Turned about its centre to face a point."""
        centre = middle(self.stands)
        places = carried(self.stands, Place(*centre.point, heading(centre.point, point)))
        return kept_on_table(self.table, self.stands, places)

    def into_contact(self, targets: Sequence[Stand]) -> Places | None:
        """Touching the nearest of these stands, and facing them if the move allows."""
        turned = self.facing(middle(targets).point)
        for stands in (put(self.stands, turned), self.stands):
            _, own, theirs = nearest(self.table, stands, targets)
            start, end = tape(own, theirs)
            places = shifted(stands, heading(start, end), math.dist(start, end))
            if self.check(places).ok:
                return places
        return None

    def order(
        self,
        ask: Ask,
        text: str,
        by: str,
        ideas: Mapping[str, Places | None],
        *,
        rule: str = "",
        secret: bool = False,
    ) -> "Made":
        """Have the unit moved, proposing those labelled ideas that are legal."""
        proposals = [
            Proposal(label=label, places=places)
            for label, places in ideas.items()
            if places and self.check(places).ok
        ]
        proposals.append(Proposal(label="Stay", places=places_of(self.stands)))
        placement = ask.place(
            text,
            by,
            self.stands,
            proposals,
            lambda placement: self.check(places_of(placement.stands), placement.paths),
            rule=rule,
            secret=secret,
            marks=[self.reach()],
        )
        return self.made(placement)

    def made(self, placement: Placement) -> "Made":
        ends = [placement.table.stands[stand.id] for stand in self.stands]
        used = self.used(places_of(ends), placement.paths)
        if used == math.inf:  # only with the umpire's leave
            used = max(math.dist(a.at.point, b.at.point) for a, b in zip(self.stands, ends, strict=True))
        stirred = moved(self.stands, ends)
        return Made(ends, used, stirred, orders.trail(self.stands, ends) if stirred else [])


@dataclass(frozen=True)
class Made:
    """A move as it was made."""

    stands: list[Stand]
    used: float
    stirred: bool  # False if the unit is, as near as can be told, where it was
    trail: list[Mark]


def order_together(
    ask: Ask,
    text: str,
    by: str,
    marches: Sequence[tuple[str, March]],
    *,
    rule: str = "",
    discreet: bool = False,
) -> list[Made]:
    """Have any of several named units moved, and check them all at once.

    Every seat sees the check. Where an allowance may be a secret, `discreet` names it only if it is overstepped.
    """

    def check(placement: Placement) -> Check:
        moved: list[str] = []
        faults: list[str] = []
        close = False
        for name, march in marches:
            if (made := march.made(placement)).stirred:
                found = replace(march, table=placement.table).check(places_of(made.stands), placement.paths)
                said = f"{inches(made.used, 1)}." if discreet and found.ok else found.text
                (moved if found.ok else faults).append(f"{name}: {said}")
                close |= found.close
        return Check(ok=not faults, text=" ".join(faults or moved) or "No unit has moved yet.", close=close)

    stands = [stand for _, march in marches for stand in march.stands]
    placement = ask.place(
        text, by, stands, [Proposal(label="All stay", places=places_of(stands))], check, rule=rule
    )
    return [march.made(placement) for _, march in marches]


def misplaced(table: Table, stand: Stand, place: Place) -> str:
    """Why a stand cannot be put down here, or nothing."""
    if stand.place and math.dist(stand.at.point, place.point) <= stand.at.error + place.error:
        return ""
    if not on_table(table, [stand.put(place)]):
        return "A stand is off the table."
    return "A stand is on top of another unit." if units_under(table, [stand.put(place)]) else ""


@lru_cache(maxsize=64)
def _wider(blocked: BaseGeometry, by: float) -> BaseGeometry:
    wider = blocked.buffer(by, join_style="mitre")
    shapely.prepare(wider)
    return wider
