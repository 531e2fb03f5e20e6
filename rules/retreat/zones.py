"""Where a card's newcomers may be put down (R-EVT-3)."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from rules import marks
from rules.kit.movement import misplaced
from rules.marks import Mark
from rules.prompts import Check
from rules.retreat.distances import line_of_sight, sight_rules
from rules.retreat.movement import ELBOW, good_place, touching_enemy
from rules.retreat.road import road
from rules.retreat.state import Retreat
from rules.table.moves import Places, kept_on_table, places_of
from rules.table.pieces import Place, Point, Stand, middle, spot
from rules.table.ranges import heading, nearest, within
from rules.words import inches

Direction = Literal["ahead", "behind", "left", "right", "away"]
FAR = 400.0  # inches, beyond any edge
MARGIN = 3.3  # inches left inside the edge, for the deepest stand
MOST_TRIES = 300  # places on each ring
PITCH = 0.4  # inches between the places tried for a stand
EVERY_FEW = 5  # of those places is tried for a line of sight, which is slow


class Zone:
    """Every stand must be at the stated gap from `origin`, and at least one in the lane that the card names.

    The others may spread to either side of that lane, since a road is too narrow for twenty horsemen.
    """

    def __init__(
        self, state: Retreat, direction: Direction, origin: Sequence[Stand], gap: float, label: str
    ) -> None:
        self.state, self.direction, self.label = state, direction, label
        width, depth = state.table.size
        self.origin = list(origin) or [spot((width / 2, depth / 2))]
        self._source = shapely.union_all([stand.footprint for stand in self.origin])
        self._axis, self._lane = self._bearings()
        margin = min(MARGIN, width / 4, depth / 4)
        inner = shapely.box(margin, margin, width - margin, depth - margin)
        usable = inner.boundary if direction == "away" else self._axis.intersection(inner)
        distances = shapely.distance(
            self._source, shapely.points(shapely.get_coordinates(shapely.segmentize(usable, 0.5)))
        )
        furthest = float(distances.max(initial=0.0))
        least = (
            float(distances.min()) - road(state).width / 2 if distances.size and direction != "away" else 0.0
        )
        self.leeway = state.charts.distances.zone
        # It is pulled in only when none of the stated zone has room, and never out of reach of the road.
        fits = gap - self.leeway <= furthest
        self.gap = round(max(gap if fits else furthest, least, min(gap, self.leeway)), 1)
        self.pulled_in = self.gap < gap

    def _bearings(self) -> tuple[shapely.LineString, BaseGeometry]:
        line, centre = road(self.state), middle(self.origin)
        along, right = line.locate(centre.point)
        if self.direction in ("ahead", "behind"):
            way = FAR if self.direction == "ahead" else -FAR
            if line.ground.is_empty:
                axis = shapely.LineString([centre.point, line.place(along + way, right).point])
            else:
                axis = shapely.LineString(substring(line.line, along, along + way).coords)
            return axis, axis.buffer(line.width / 2, cap_style="flat")
        facing = Place(*centre.point, line.place(along).facing)
        axis = shapely.LineString(
            [centre.point, facing.offset(FAR if self.direction == "right" else -FAR, 0)]
        )
        if self.direction == "away":
            return axis, self.state.table.shape
        rear, front = line.span(self.origin)
        return axis, axis.buffer(max((front - rear) / 2, 1.0), cap_style="flat")

    def __str__(self) -> str:
        return f"between {inches(max(self.gap - self.leeway, 0))} and {inches(self.gap + self.leeway)} {self.label}"

    def mark(self) -> Mark:
        band = within(self.origin, self.gap + self.leeway).difference(
            within(self.origin, max(self.gap - self.leeway, 0.01))
        )
        shape = band.intersection(self.state.table.shape)
        in_lane = shape.intersection(self._lane)
        return marks.area("zone", in_lane if in_lane.area else shape)

    def _fault(self, stand: Stand, spread: float) -> str | None:
        distance, _, origin = nearest(self.state.table, [stand], self.origin)
        if round(abs(round(distance, 2) - self.gap) - stand.slack - origin.slack, 2) > self.leeway:
            return f"A stand is {inches(distance)} away. It must be {self}."
        wrong_side = (
            self.direction != "away" and shapely.line_locate_point(self._axis, stand.footprint.centroid) <= 0
        )
        if wrong_side or self._lane.distance(stand.footprint) > spread + stand.slack:
            return f"A stand is outside the zone, {self}."
        return None

    def check(self, stands: Sequence[Stand], side: str, *, crowded: bool) -> Check:
        """Where the zone is too `crowded` to hold them, anywhere will do."""
        spread = sum(max(stand.size) for stand in stands) / 2
        faults = [] if crowded else [self._fault(stand, spread) for stand in stands]
        if not crowded and not any(self._lane.distance(stand.footprint) <= stand.slack for stand in stands):
            faults.append("At least one stand must touch the marked zone.")
        faults.append(misplaced(self.state.table, stands, self.state.names).text)
        if fault := next(filter(None, faults), None) or touching_enemy(self.state, stands, side):
            return Check(ok=False, text=fault)
        return Check(
            ok=True,
            text="The stand is in the zone."
            if len(stands) == 1
            else f"All {len(stands)} stands are in the zone.",
        )

    def point(self, gap: float) -> Point:
        """The point in the middle of the lane at this gap."""
        rest = self._axis.difference(within(self.origin, max(gap, 0.01)))
        points = shapely.get_coordinates(rest).tolist() or [middle(self.origin).point]
        x, y = min(
            points,
            key=lambda point: (
                round(self._source.distance(shapely.Point(point)), 1),
                -shapely.line_locate_point(self._axis, shapely.Point(point)),
            ),
        )
        return x, y

    def arrange(
        self, stands: Sequence[Stand], side: str, *, marching: bool, aiming: bool = False
    ) -> tuple[Places, bool]:
        """Places for the stands, and whether the zone was too crowded for them.

        A gun can't move off the road, so one that is `aiming` goes where it can see, if there is such a place.
        """
        spread, ideal = sum(max(stand.size) for stand in stands) / 2, self.point(self.gap)
        gaps = [max(self.gap + share * self.leeway, 0.4) for share in (0, -0.8, 0.8)]
        ring = cache(lambda gap: self._ring(gap, ideal, spread))
        placed: list[Stand] = []
        crowded = False
        for stand in stands:
            fitting = (
                each
                for gap in gaps
                for each in self._tries(stand, ring(gap), placed, side, marching)
                if not self._fault(each, spread if placed else 0)
            )
            found = next(fitting, None)
            if found and aiming and not placed and not self._sees(found):
                found = next(filter(self._sees, islice(fitting, 0, None, EVERY_FEW)), found)
            if found is None:
                crowded = True
                anywhere = self._tries(stand, self._grid(ideal), placed, side, marching)
                found = next(
                    anywhere,
                    stand.put(kept_on_table(self.state.table, [stand], {stand.id: Place(*ideal)})[stand.id]),
                )
            placed.append(found)
        return places_of(placed), crowded

    def _sees(self, stand: Stand) -> bool:
        target = min(self.origin, key=lambda each: math.dist(each.at.point, stand.at.point))
        return not isinstance(line_of_sight(self.state, stand, target, sight_rules(self.state)), str)

    def _ring(self, gap: float, ideal: Point, spread: float) -> list[Point]:
        points = shapely.get_coordinates(shapely.segmentize(within(self.origin, gap).boundary, PITCH))
        near_lane = shapely.dwithin(self._lane, shapely.points(points), spread + MARGIN / 2)
        return self._nearest_first(points[near_lane], ideal)[:MOST_TRIES]

    def _grid(self, ideal: Point) -> list[Point]:
        width, depth = self.state.table.size
        across, along = np.meshgrid(np.linspace(0, width, 60), np.linspace(0, depth, 60))
        return self._nearest_first(np.column_stack([across.ravel(), along.ravel()]), ideal)

    def _nearest_first(self, points: np.ndarray, ideal: Point) -> list[Point]:
        points = points[((points >= 0) & (points <= self.state.table.size)).all(axis=1)]
        return [(x, y) for x, y in points[np.argsort(np.hypot(*(points - ideal).T), kind="stable")].tolist()]

    def _tries(
        self, stand: Stand, points: Sequence[Point], placed: Sequence[Stand], side: str, marching: bool
    ) -> Iterator[Stand]:
        """The stand with its near edge at each point where it has room, facing up the road or else the French."""
        line, table = road(self.state), self.state.table.shape
        for point in points:
            if any(math.dist(point, other.at.point) < min(other.size) for other in placed):
                continue
            nearest_x, nearest_y = shapely.shortest_line(self._source, shapely.Point(point)).coords[0]
            outwards = heading((nearest_x, nearest_y), point)
            facing = line.place(line.locate(point)[0]).facing if marching else (outwards + 180) % 360
            turn = math.radians(facing - outwards)
            half = (abs(math.cos(turn)) * stand.size[1] + abs(math.sin(turn)) * stand.size[0]) / 2
            tried = stand.put(Place(*Place(*point, outwards).offset(0, half), facing))
            if (
                table.covers(tried.footprint)
                and all(other.footprint.distance(tried.footprint) > ELBOW for other in placed)
                and good_place(self.state, [tried], side)
            ):
                yield tried
