"""One unit's move: what it may do, the check of what it did, and good places to propose (R-MOV)."""

import math
from collections.abc import Callable, Mapping, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from rules import marks
from rules.ask import Placement
from rules.kit.orders import SHORTEST
from rules.marks import Mark
from rules.prompts import Check
from rules.retreat.move_rates import MoveRate
from rules.retreat.road import road
from rules.retreat.room import clash, roomy
from rules.retreat.routes import Going, Route
from rules.retreat.state import FRENCH, Retreat, Troops, other
from rules.table.moves import Places, places_of, put, shifted
from rules.table.pieces import Place, Point, Stand
from rules.words import inches

STEP = 0.5  # inches between the distances tried for a proposal
Way = Callable[[float], Places]  # where the stands are after going so far


def barricade_shapes(state: Retreat) -> list[BaseGeometry]:
    return [shapely.LineString(ends).buffer(0.1, cap_style="flat") for ends in state.barricades]


class Move:
    def __init__(self, state: Retreat, unit: Troops, pace: MoveRate, *, charging: bool = False) -> None:
        # The table is kept as it is now, since the state's own is replaced once the stands are put down.
        self.state, self.unit, self.rate, self.charging = state.model_copy(), unit, pace, charging
        self.stands = state.stands(unit)
        enemies = [stand.footprint for each in state.active(other(unit.side)) for stand in state.stands(each)]
        self.going = Going(state.table.ground("road"), [*barricade_shapes(state), *enemies])
        self._best: dict[tuple[str, Point], Route] = {}

    def pace_of(self, stand: Stand) -> MoveRate:
        """Only the gun itself must keep to the road. Its crew's other stands may walk beside it."""
        gun, foot = self.unit.gun, self.state.charts.movement.foot
        if gun is None or stand.id == gun.stand:
            return self.rate
        return MoveRate(self.rate.road, self.rate.road * foot.off_road / foot.road)

    def best(self, stand: Stand, end: Point) -> Route:
        if (stand.id, end) not in self._best:
            self._best[stand.id, end] = self.going.best(stand.at.point, end, self.pace_of(stand))
        return self._best[stand.id, end]

    def routes(self, placement: Placement) -> dict[str, Route]:
        return {
            stand.id: self.going.along(placement.paths[stand.id])
            if stand.id in placement.seen
            else self.best(stand, placement.table.stands[stand.id].at.point)
            for stand in self.stands
        }

    def allows(self, stand: Stand, route: Route, error: float = 0.0) -> bool:
        pace = self.pace_of(stand)
        strays = not pace.off_road and round(route.off_road - error, 2) > 0
        return not (route.blocked or strays or round(route.overrun(pace) - error, 2) > 0)

    def reaches(self, stand: Stand, end: Point, error: float = 0.0) -> bool:
        """Whether any route will do, sparing the search where it can."""
        pace = self.pace_of(stand)
        if self.going.at_least(stand.at.point, end, pace) > 1.01 + error:
            return False
        straight = self.going.along([stand.at.point, end])
        return self.allows(stand, straight, error) or self.allows(stand, self.best(stand, end), error)

    def check(self, placement: Placement) -> Check:
        """Within the camera's error, the mover has the benefit of the doubt."""
        routes, ends = self.routes(placement), placement.table.stands

        def error(stand: Stand) -> float:
            return math.hypot(stand.at.error, ends[stand.id].at.error)

        worst = max(
            self.stands,
            key=lambda s: (not self.allows(s, routes[s.id], error(s)), routes[s.id].share(self.pace_of(s))),
        )
        route, pace = routes[worst.id], self.pace_of(worst)
        over = route.overrun(pace)
        drawn = [marks.line("trail", route.path, inches(route.length, 1))] if route.length >= SHORTEST else []
        if route.blocked:
            fault: str | None = "That path goes through a barricade or the enemy."
        elif not pace.off_road and round(route.off_road - error(worst), 2) > 0:
            fault = f"A gun must keep to the road, and {inches(route.off_road)} of that is off it."
        elif not self.allows(worst, route, error(worst)):
            fault = f"{inches(over)} too far: {told(route, pace)}."
        else:
            fault = self._misplaced(placement)
        if fault:
            start = marks.area("note", shapely.union_all([s.footprint for s in self.stands]), "start")
            return Check(ok=False, text=fault, marks=[*drawn, start])
        close = error(worst) > 0 and abs(over) <= error(worst)
        return Check(ok=True, text=f"{told(route, pace)}.", close=close, marks=drawn)

    def _misplaced(self, placement: Placement) -> str | None:
        table = placement.table
        stands = [table.stands[stand.id] for stand in self.stands]
        if not self.leaves(stands) and not all(table.holds(stand.at.point) for stand in stands):
            return "That is off the table." + (" The way out is the far edge." * (self.unit.side == FRENCH))
        return clash(self.state.on(table), stands, self.unit.side, contact=self.charging)

    def leaves(self, stands: Sequence[Stand]) -> bool:
        """Whether French stands have been put over the far edge."""
        return self.unit.side == FRENCH and any(road(self.state).to_go(s.at.point) <= 0 for s in stands)

    def reach(self) -> list[Mark]:
        """About where the stands can end up. The check has the last word."""
        pace, ground, discs = self.rate, self.going.road, []
        for stand in dict.fromkeys([self.stands[0], self.stands[-1]]):
            centre, body = shapely.Point(stand.at.point), min(stand.size) / 2
            discs.append(centre.buffer(pace.off_road + body, quad_segs=8))
            to_road = 0.0 if ground.is_empty else ground.distance(centre)
            if not ground.is_empty and to_road <= pace.off_road:
                left = 1 - (to_road / pace.off_road if to_road else 0)
                entry = shapely.get_point(shapely.shortest_line(ground, centre), 0)
                # Having gone this share of what is left by road, the rest of the move may be off it.
                for share in (0.35, 0.5, 0.65, 0.8, 0.9, 1) if pace.off_road else (1,):
                    by_road = ground.intersection(entry.buffer(left * share * pace.road, quad_segs=8))
                    discs.append(by_road.buffer(left * (1 - share) * pace.off_road + body, quad_segs=3))
        shape = shapely.union_all(discs).intersection(self.state.table.shape).simplify(0.05)
        return [marks.area("reach", shape, str(pace))]

    def up_the_road(self, lane: float | None = None) -> Way:
        """Each stand keeps its distance from the road's middle, or closes to within `lane` of it."""
        line = road(self.state)
        starts = {stand.id: line.locate(stand.at.point) for stand in self.stands}
        aside = 0.0
        if lane is not None:
            right = sum(right for _, right in starts.values()) / len(starts)
            aside = min(max(right, -lane), lane) - right

        def way(distance: float) -> Places:
            across = math.copysign(min(abs(aside), distance * 0.85), aside)
            ahead = math.sqrt(distance**2 - across**2)
            return {key: line.place(along + ahead, right + across) for key, (along, right) in starts.items()}

        return way

    def straight(self, heading: float) -> Way:
        return lambda distance: shifted(self.stands, heading, distance)

    def fits(self, places: Mapping[str, Place]) -> bool:
        return all(self.allows(s, self.going.along([s.at.point, places[s.id].point])) for s in self.stands)

    def limit(self, way: Way, most: float = math.inf) -> float:
        """How far the unit's pace takes it along a way, whoever may be standing there."""
        distance = min(most, self.rate.fastest)
        while distance > 0.01 and not self.fits(places := way(distance)):
            share = max(
                self.going.along([s.at.point, places[s.id].point]).share(self.pace_of(s)) for s in self.stands
            )
            distance = min(distance / share, distance - 0.01) if share > 1.0001 else distance - STEP
        return max(distance, 0.0)

    def furthest(self, way: Way, most: float = math.inf) -> Places | None:
        """The furthest good places along a way."""
        distance = self.limit(way, most)
        while distance >= STEP:
            places = way(distance)
            if roomy(self.state, put(self.stands, places), self.unit.side) and self.fits(places):
                return places
            distance -= STEP
        return None

    def staying(self) -> Places:
        return places_of(self.stands)


def told(route: Route, pace: MoveRate) -> str:
    if not pace.off_road or route.off_road < SHORTEST:
        return f"{inches(route.length, 1)} of {inches(pace.road)} by road"
    if route.road < SHORTEST:
        return f"{inches(route.length, 1)} of {inches(pace.off_road)} off the road"
    both = f"{inches(route.road, 1)} by road and {inches(route.off_road, 1)} off it"
    return f"{both}, {route.share(pace):.0%} of its move"
