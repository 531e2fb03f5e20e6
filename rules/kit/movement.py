"""A move and its check: what each stand's way costs of the allowance, and whether the unit may end there."""

import math
from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Literal

import shapely
from shapely.geometry.base import BaseGeometry

from rules import marks
from rules.marks import Mark
from rules.prompts import Check, MoveLength
from rules.table.accuracy import move_error
from rules.table.fire_line import beyond
from rules.table.footprints import GRAZE, OVERLAP, Paths, moved, on_table, units_crossed, units_under
from rules.table.moves import SHORTEST, Places, part_way, places_of, put
from rules.table.pieces import Place, Point, Stand
from rules.table.ranges import within
from rules.table.routes import Going, Route
from rules.table.table import Table
from rules.words import inches

# `rule` is one of the game's own, and `short` is a charge that has not made contact.
MoveFault = Literal["", "barred", "far", "through", "edge", "overlap", "rule", "short"]

LONGEST = 1.3  # allowances, beyond which no better way is looked for
FINE = 0.05  # inches between the places that are tried for a move that went too far
AS_FAR = 0.1  # inches within which stands that a camera placed have gone as far as each other


@dataclass(frozen=True)
class MoveRules:
    """How a rulebook measures a move."""

    held_to_path: bool = False  # a path that was seen counts, even if there was a cheaper one
    farthest_pays: bool = False  # the stand that goes farthest sets the cost, and not the one that pays most
    through_friends: float = 0.0  # the cost of each friendly unit that is passed through
    grace: float = 1e-5  # inches over the allowance that rounding forgives


@dataclass(frozen=True)
class Measured:
    """A move as it was made, or would be."""

    before: Sequence[Stand]
    after: Sequence[Stand]
    routes: dict[str, Route]
    stand: Stand  # the one that decides it, where it started
    cost: float
    over: float  # inches beyond the allowance, at that stand's slowest; negative for inches to spare
    error: float  # of `over`
    crossed: Sequence[str]  # of the move's `friends` and `enemies`

    @property
    def route(self) -> Route:
        return self.routes[self.stand.id]

    @property
    def paths(self) -> Paths:
        return {key: route.path for key, route in self.routes.items()}

    @property
    def moved(self) -> bool:
        return moved(self.before, self.after)


@dataclass(frozen=True)
class Judgement:
    fault: MoveFault
    text: str
    spent: str = ""  # as a `Check` has it


def misplaced(
    table: Table,
    stands: Sequence[Stand],
    names: Mapping[str, str],
    own: Collection[str] = (),
    allowed: float = OVERLAP,
) -> Judgement:
    """Why stands cannot be put down here, if they cannot."""
    if under := units_under(table, stands, own, allowed):
        return Judgement("overlap", f"That is on top of {names.get(under[0], 'another unit')}.")
    return Judgement("", "") if on_table(table, stands) else Judgement("edge", "A stand is off the table.")


def _ground_under(stands: Sequence[Stand]) -> BaseGeometry:
    return shapely.union_all([stand.footprint for stand in stands])


@dataclass(frozen=True)
class Move:
    """One unit about to move. A place that a player chose has the benefit of the measuring error."""

    table: Table
    stands: Sequence[Stand]
    allowance: float
    going: Going
    names: Mapping[str, str]  # of the units on the table
    barrier: str = "It cannot enter that ground."
    rules: MoveRules = MoveRules()
    friends: Collection[str] = ()  # units that it pays to pass through
    enemies: Collection[str] = ()  # units that no part of it may pass through
    escorts: Collection[str] = ()  # units that make way for it
    goings: Mapping[str, Going] = field(default_factory=dict)  # of any stands that differ from the rest
    spare: float = 0.0  # inches that a close call or a tape has given, or taken away
    forbids: Callable[[Sequence[Stand]], str] = lambda _: ""  # why the rulebook refuses these places
    leaves: Callable[[Sequence[Stand]], bool] = lambda _: False  # these places are a way off the table
    label: str = ""  # for its reach on the map, where the allowance alone would mislead
    words: Callable[[Route], str] | None = None  # for a route, where it is more than inches of an allowance

    @property
    def furthest(self) -> float:
        """The inches that it goes over the quickest ground."""
        return self.allowance / self.going.least_rate

    def going_of(self, stand: Stand) -> Going:
        return self.goings.get(stand.id, self.going)

    def route(self, stand: Stand, end: Place, seen: Sequence[Point] = ()) -> Route:
        """The way that counts for one stand. `seen` is its path from start to end, if that is known."""
        going, start, error = self.going_of(stand), stand.at.point, move_error(stand.at, end)
        if math.dist(start, end.point) <= error:
            return replace(going.along([start, end.point]), blocked=False)
        ways = [seen[1:-1]] if len(seen) > 2 else []
        if not (ways and self.rules.held_to_path):
            ways.insert(0, ())
        most = self.allowance * LONGEST
        routes = (going.route(start, end.point, by, error=end.error, most=most) for by in ways)
        return min(routes, key=lambda route: (route.blocked, route.cost))

    def affords(self, route: Route, error: float = 0.0) -> bool:
        return not route.blocked and self._over(route) <= error + self.rules.grace

    def _over(self, route: Route, extra: float = 0.0) -> float:
        return (route.cost + extra - self.allowance) / route.rate - self.spare

    def reaches(self, stand: Stand, end: Place) -> bool:
        return self.affords(self._tried(stand, end))

    def _tried(self, stand: Stand, end: Place) -> Route:
        """Any way that will do, sparing the search where it can."""
        if (key := (stand.id, end.point)) not in self._tries:
            going, start = self.going_of(stand), stand.at.point
            route = going.along([start, end.point])
            if self.out_of_reach(stand, end):
                route = replace(route, blocked=False)
            elif not self.affords(route):
                enough = self.allowance + min(self.spare * going.rate, self.spare * going.least_rate)
                route = going.route(start, end.point, most=self.allowance * LONGEST, enough=enough)
            self._tries[key] = route
        return self._tries[key]

    @cached_property
    def _tries(self) -> dict[tuple[str, Point], Route]:
        return {}

    def out_of_reach(self, stand: Stand, end: Place) -> bool:
        """A quick test, true only if no route could do."""
        going = self.going_of(stand)
        return (
            going.at_least(stand.at.point, end.point) > self.allowance + (abs(self.spare) + 0.01) * going.rate
        )

    def measure(self, after: Sequence[Stand], paths: Paths | None = None, *, tried: bool = False) -> Measured:
        """Places that are only being `tried` have no benefit of any error, and may not get their best route."""
        routes, errors = {}, {}
        for stand, end in zip(self.stands, after, strict=True):
            seen = (paths or {}).get(stand.id, ())
            routes[stand.id] = self._tried(stand, end.at) if tried else self.route(stand, end.at, seen)
            errors[stand.id] = 0.0 if tried else move_error(stand.at, end.at)
        # Not by each stand's error, or a place that passed when it was tried could fail when it is taken.
        level = AS_FAR if any(stand.at.error for stand in (*self.stands, *after)) else 1e-6
        least = max(route.length for route in routes.values()) - level
        paying = [
            stand
            for stand in self.stands
            if not self.rules.farthest_pays or routes[stand.id].blocked or routes[stand.id].length >= least
        ]
        stand = max(
            paying,
            key=lambda s: (
                routes[s.id].blocked,
                not self.affords(routes[s.id], errors[s.id]),
                routes[s.id].cost,
            ),
        )
        route, crossed = routes[stand.id], []
        if (self.friends or self.enemies) and (not tried or self.affords(route)):
            ways = {key: each.path for key, each in routes.items()}
            crossed = units_crossed(self.table, self.stands, after, ways)
            crossed = [unit for unit in crossed if unit in self.friends or unit in self.enemies]
        extra = self.rules.through_friends * sum(unit in self.friends for unit in crossed)
        cost, over = round(route.cost + extra, 6), self._over(route, extra)
        return Measured(self.stands, after, routes, stand, cost, over, errors[stand.id], crossed)

    def judge(self, found: Measured, *, tried: bool = False) -> Judgement:
        if found.route.blocked:
            return Judgement("barred", self.barrier)
        if found.over > found.error + self.rules.grace:
            return self._too_far(found)
        if enemies := [unit for unit in found.crossed if unit in self.enemies]:
            return Judgement("through", f"It cannot pass through {self.names[enemies[0]]}.")
        if (ending := self.misplaced(found.after, tried=tried)).fault:
            return ending
        told = f"{self._spent(found, inches(found.cost, 1))}."
        return Judgement("", told, f"Counts as {told}" if self._is_priced(found) else "")

    def _is_priced(self, found: Measured) -> bool:
        """Whether its cost is told, and is not what a tape would read."""
        return not self.words and abs(found.cost - found.route.length) >= FINE

    def misplaced(self, after: Sequence[Stand], *, tried: bool = False) -> Judgement:
        """What is wrong with where the unit ends, however it got there. A stand may always stay where it is."""
        shifted = [end for end in after if tried or self._has_moved(end)]
        found = misplaced(self.table, shifted, self.names, self.escorts, GRAZE if tried else OVERLAP)
        if found.fault and not (found.fault == "edge" and self.leaves(after)):
            return found
        forbidden = self.forbids(after)
        return Judgement("rule" if forbidden else "", forbidden)

    def _has_moved(self, end: Stand) -> bool:
        start = next((stand for stand in self.stands if stand.id == end.id), None)
        return start is None or moved([start], [end])

    def allows(self, places: Places) -> bool:
        """Whether these are good places to propose."""
        return not self.judge(self.measure(put(self.stands, places), tried=True), tried=True).fault

    def check(self, found: Measured, judged: Judgement | None = None) -> Check:
        """The judgement for the players, with the way that counted drawn on the table."""
        judged, route = judged or self.judge(found), found.route
        drawn = [marks.line("trail", route.path, inches(route.length, 1))] if route.length >= SHORTEST else []
        length = MoveLength(
            distance=route.length,
            allowance=max(route.length - found.over, 0.0) if math.isfinite(found.over) else None,
            over=max(found.over, 0.0) if judged.fault == "far" else 0.0,
        )
        if judged.fault:
            if length.over and (places := self.pulled_back(found)):
                drawn.append(marks.area("reach", _ground_under(put(self.stands, places)), "furthest"))
            drawn.append(marks.area("note", _ground_under(self.stands), "start"))
            return Check(ok=False, text=judged.text, marks=drawn, length=length, spent=judged.spent)
        close = found.error > 0 and abs(found.over) <= found.error
        return Check(ok=True, text=judged.text, close=close, marks=drawn, length=length, spent=judged.spent)

    def pulled_back(self, found: Measured) -> Places | None:
        """The furthest legal places on the way of a move that went too far."""
        ends, steps = places_of(found.after), math.ceil(found.route.length / FINE)

        def after(step: int) -> list[Stand]:
            return put(self.stands, part_way(self.stands, ends, found.paths, step / steps))

        def too_far(step: int) -> bool:
            return self.measure(after(step), found.paths, tried=True).over > self.rules.grace

        last = bisect_left(range(steps), True, key=too_far) - 1
        # Another unit may be standing just there.
        tries = (places_of(after(step)) for step in range(last, 0, -5))
        return next(filter(self.allows, islice(tries, 16)), None)

    def told(self, route: Route) -> str:
        """Such as "7.5 in of 8 in"."""
        return self.words(route) if self.words else f"{inches(route.cost, 1)} of {inches(self.allowance)}"

    def _spent(self, found: Measured, cost: str) -> str:
        through = "".join(f", through {self.names[unit]}" for unit in found.crossed if unit in self.friends)
        return self.words(found.route) if self.words else f"{cost} of {inches(self.allowance)}{through}"

    def _too_far(self, found: Measured) -> Judgement:
        told = self._spent(found, beyond(found.cost, self.allowance))
        if self.words:
            return Judgement("far", f"{inches(round(found.over, 2))} too far: {told}.", f"{told}.")
        straight = self.going_of(found.stand).along([found.route.path[0], found.route.path[-1]])
        detour = straight.blocked and straight.cost <= self.allowance
        spent = f"{told}. {self.barrier}" if detour else f"{told}."
        return Judgement(
            "far", f"Too far: {spent}", f"Counts as {spent}" if self._is_priced(found) else spent
        )

    def reach(self, text: str = "") -> Mark:
        """About where it can get to. Detours and slow ground may make it less."""
        going, own = self.going, shapely.geometrycollections([stand.footprint for stand in self.stands])
        areas = [within(self.stands, self.allowance / going.rate)]
        body = min(min(stand.size) for stand in self.stands) / 2
        for road in going.roads:
            for stand in dict.fromkeys([self.stands[0], self.stands[-1]]):
                approach = shapely.shortest_line(road.shape, shapely.Point(stand.at.point))
                left = self.allowance - approach.length * going.rate
                # Having gone this share of what is left by road, the rest of the move may be off it.
                for share in (0.35, 0.5, 0.65, 0.8, 0.9, 1) if left > 0 else ():
                    by_road = shapely.get_point(approach, 0).buffer(left * share / road.rate, quad_segs=8)
                    off_road = left * (1 - share) / going.rate + body
                    areas.append(road.shape.intersection(by_road).buffer(off_road, quad_segs=3))
        ground = shapely.union_all(areas).intersection(self.table.shape).difference(going.blocked)
        joined = shapely.union_all([part for part in shapely.get_parts(ground) if part.distance(own) < 1])
        return marks.area("reach", joined.simplify(0.02), text or self.label or inches(self.allowance))
