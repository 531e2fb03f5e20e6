"""The nearest point of a target that each tray can see within its arc.

That point is the nearest of all, or lies on the edge of the arc or of a shadow. So rays are cast to those
alone, and swept across the target only where the depth of woods decides.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.boxer.ground import sight_rules
from rules.boxer.state import Game
from rules.table.lines import Floats, Lines
from rules.table.obstacles import HAIR
from rules.table.pieces import Place, Point, Stand
from rules.table.ranges import bearing, turn_between
from rules.table.screens import screens, stand_outline

SWEEP = np.linspace(0, 1, 13)  # across a target in woods, and twice more about the best ray
Indexes = NDArray[np.intp]


@dataclass(frozen=True)
class Sighting:
    tray: Stand
    distance: float  # from its front-edge midpoint
    point: Point
    error: float


class _View(NamedTuple):
    """One target tray as it lies from one firing tray. Angles are bearings from the firer's facing."""

    tray: Stand
    target: Stand
    distance: float
    nearest: Point
    direct: float
    left: float
    right: float


def sightings(
    state: Game, trays: Sequence[Stand], targets: Sequence[Stand], reach: float = math.inf
) -> list[Sighting]:
    """One for each tray that sees something within reach."""
    table = state.table
    key = (_Rays, *trays, None, *targets, reach, table.slack and table.lean, table.taped)
    if key not in table.memo:
        views = [
            view
            for tray in trays
            for target in targets
            if (view := _in_arc(state, tray, target)) and table.stretch(view.distance, tray, target) <= reach
        ]
        found = [
            Sighting(
                view.tray,
                table.stretch(far, view.tray, view.target),
                point,
                view.tray.slack + view.target.slack,
            )
            for view, far, point in (_Rays(state, views).nearest() if views else [])
        ]
        table.memo[key] = [seen for seen in found if seen.distance <= reach]
    return list(table.memo[key])


def straight_at(state: Game, trays: Sequence[Stand], targets: Sequence[Stand]) -> Sighting:
    """The shortest line from any of these trays, whatever the arc and whatever is in the way."""
    pairs = [
        (math.dist(tray.at.point, target.at.point), tray, target) for tray in trays for target in targets
    ]
    pairs.sort(key=lambda pair: pair[0])
    _, tray, target = pairs[0]
    point = _nearest(tray, target)
    for between, a, b in pairs[1:]:
        best = math.dist(tray.front, point)
        if (
            between - (a.size[1] + math.hypot(*b.size)) / 2 < best
            and math.dist(a.front, p := _nearest(a, b)) < best
        ):
            tray, target, point = a, b, p
    return Sighting(
        tray,
        state.table.stretch(math.dist(tray.front, point), tray, target),
        point,
        tray.slack + target.slack,
    )


def faces(state: Game, trays: Sequence[Stand], targets: Sequence[Stand]) -> bool:
    """Whether any part of the targets is within the arc of any tray."""
    return any(_in_arc(state, tray, target) for tray in trays for target in targets)


def _nearest(tray: Stand, target: Stand) -> Point:
    right, ahead = target.at.relative(tray.front)
    half_width, half_depth = target.size[0] / 2, target.size[1] / 2
    if target.round:
        share = min(half_width / max(math.hypot(right, ahead), HAIR), 1)
        return target.at.offset(right * share, ahead * share)
    return target.at.offset(
        min(max(right, -half_width), half_width), min(max(ahead, -half_depth), half_depth)
    )


@lru_cache(maxsize=4096)
def _view(tray: Stand, target: Stand) -> _View:
    muzzle, nearest = Place(*tray.front, tray.at.facing), _nearest(tray, target)
    distance = math.dist(muzzle.point, nearest)
    if distance < 10 * HAIR:
        return _View(tray, target, 0.0, nearest, 0.0, 0.0, 0.0)
    direct, corners = bearing(muzzle, nearest), shapely.get_coordinates(target.footprint)[1:].tolist()
    turns = [turn_between(direct, bearing(muzzle, corner)) for corner in corners]
    return _View(tray, target, distance, nearest, direct, direct + min(turns), direct + max(turns))


def _in_arc(state: Game, tray: Stand, target: Stand) -> _View | None:
    """The view of a target, narrowed to the arc."""
    if tray.at.relative(target.at.point)[1] < -math.hypot(*target.size):
        return None
    view = _view(tray, target)
    # At arm's length an error in place would swing the arc wildly, though contact is not in doubt.
    arc = state.table.widen(state.charts.weapons.arc, max(view.distance, 1.0), tray, target)
    if view.left > arc or view.right < -arc:
        return None
    return (
        view
        if -arc <= view.left <= view.right <= arc
        else view._replace(left=max(view.left, -arc), right=min(view.right, arc))
    )


class _Field:
    """The convex ground that all the rays cross."""

    def __init__(self, points: Floats) -> None:
        ring = shapely.get_coordinates(shapely.convex_hull(shapely.linestrings(points)))  # it runs clockwise
        self.outwards = np.diff(ring, axis=0)[:, ::-1] * (-1, 1)
        self.limits = (self.outwards * ring[:-1]).sum(axis=1) + 10 * HAIR

    def reaches(self, shapes: Floats) -> NDArray[np.bool_]:
        """For each run of points, False if it lies wholly beyond one side."""
        beyond = np.asarray((shapes @ self.outwards.T > self.limits).all(axis=1).any(axis=1))
        return ~beyond


class _Rays:
    """All the rays of one unit at one target, cast together."""

    def __init__(self, state: Game, views: list[_View]) -> None:
        table, rules = state.table, replace(sight_rules(state), see_through=frozenset(state.leaders))
        trays = {view.tray.id: view.tray for view in views}
        targets = {view.target.id: view.target for view in views}
        self.views = views
        self.origins = np.array([view.tray.front for view in views])
        self.facings, self.left, self.right, self.direct, self.least = np.array(
            [(view.tray.at.facing, view.left, view.right, view.direct, view.distance) for view in views]
        ).T
        self.owners = np.array([list(trays).index(view.tray.id) for view in views])

        # Edges come in three runs: targets, obstacles and woods. Each group counts in some of the views.
        aimed = [(_edges(t, HAIR), [view.target.id == key for view in views]) for key, t in targets.items()]
        blocks, corners, woods = [], [], []
        solid = [piece.shape for piece in table.terrain if piece.kind in rules.solid]
        # A hill or building does not hide those on it, so views differ by what their ends stand on.
        on = {
            key: shapely.intersects_xy(solid, *t.at.point).tobytes() for key, t in (trays | targets).items()
        }
        footings = [(on[view.tray.id], on[view.target.id]) for view in views]
        for footing in dict.fromkeys(footings):
            alike = [view for view, each in zip(views, footings, strict=True) if each == footing]
            a, b = alike[len(alike) // 2].tray, _central([view.target for view in alike])
            reach = max(
                math.dist(one.at.point, two.at.point)
                for v in alike
                for one, two in ((a, v.tray), (b, v.target))
            )
            between, counts = screens(table, rules, a, b, reach), [each == footing for each in footings]
            blocks.append((between.solid, counts))
            woods.append((between.woods, counts))
            corners.append(between.corners)
        for friend in table.of(views[0].tray.unit):
            rearward = [
                t
                for t in trays.values()
                if t.id != friend.id and t.at.relative(friend.at.point)[1] > t.size[1] / 4
            ]
            if masked := {t.id for t in rearward if _in_arc(state, t, friend)}:
                growth = HAIR - 2 * table.lean * friend.slack
                blocks.append((_edges(friend, growth), [view.tray.id in masked for view in views]))
                corners.append(_edges(friend, growth + HAIR)[:, 0])
        field = _Field(np.concatenate([self.origins, *(edges[:, 0] for edges, _ in aimed)]))
        blocks = [(edges[field.reaches(edges)], counts) for edges, counts in blocks]
        woods = [(edges, counts) for edges, counts in woods if field.reaches(edges.reshape(1, -1, 2))[0]]
        groups = [*aimed, *blocks, *woods]
        sizes = [len(edges) for edges, _ in groups]
        self.edges, self.corners = np.concatenate([edges for edges, _ in groups]), np.concatenate(corners)
        self.corners = self.corners[field.reaches(self.corners[:, None])] @ np.array([1, 1j])
        self.counts = np.repeat(np.array([counts for _, counts in groups]).T, sizes, axis=1)
        self.cuts = sum(sizes[: len(aimed)]), sum(sizes[: len(aimed) + len(blocks)])
        self.wooded = self.cuts[1] < len(self.edges)
        self.too_deep = False  # whether woods alone have stopped a ray
        self.woods_limit = (
            rules.woods_limit + table.lean * (views[0].tray.slack + views[0].target.slack) + 10 * HAIR
        )

    def nearest(self) -> list[tuple[_View, float, Point]]:
        closest = _shortest_of_each(self.owners, self.least)
        best = [ray for ray in self._best(closest, self.direct[closest]) if ray[1] == self.direct[ray[0]]]
        if len(best) < len(closest):
            wanting = np.ones(len(closest), dtype=bool)
            wanting[[self.owners[row] for row, _, _ in best]] = False
            others, width = self._best(*self._first_rays(wanting[self.owners])), 1.0
            for _ in range(2 if self.too_deep and others else 0):
                width /= (len(SWEEP) - 1) / 2
                rows = np.repeat([row for row, _, _ in others], len(SWEEP))
                spread = np.tile(SWEEP - 0.5, len(others)) * width * (self.right - self.left)[rows]
                others = self._best(rows, np.repeat([angle for _, angle, _ in others], len(SWEEP)) + spread)
            best = sorted(best + others)
        found = []
        for row, angle, far in best:
            view = self.views[row]
            far = max(far, view.distance)
            found.append((view, far, Place(*view.tray.front, view.tray.at.facing + angle).offset(0, far)))
        return found

    def _first_rays(self, views: NDArray[np.bool_]) -> tuple[Indexes, Floats]:
        steps = self.corners - (self.origins @ np.array([1, 1j]))[:, None]
        past = (np.degrees(np.arctan2(steps.real, steps.imag)) - self.facings[:, None] + 180) % 360 - 180
        shares = SWEEP if self.wooded else SWEEP[[0, -1]]
        swept = self.left[:, None] + shares * (self.right - self.left)[:, None]
        angles = np.column_stack([self.direct, swept, past])
        wanted = (angles > self.left[:, None]) & (angles < self.right[:, None])
        wanted[:, : 1 + len(shares)] = True
        wanted &= views[:, None]
        return np.nonzero(wanted)[0], angles[wanted]

    def _best(self, rows: Indexes, angles: Floats) -> list[tuple[int, float, float]]:
        """For each tray with a clear ray, the shortest: its view, bearing and length."""
        angles = np.clip(angles, self.left[rows], self.right[rows])
        radians = np.radians(angles + self.facings[rows])
        rays = Lines(self.origins[rows], np.column_stack([np.sin(radians), np.cos(radians)]))
        places, signs = rays.crossings(self.edges)
        signs, (first, second) = signs * self.counts[rows], self.cuts
        entries = np.where(signs[:, :first] < 0, places[:, :first], 1e6).min(axis=1)
        lengths = np.where(self.least[rows] > 0, np.maximum(entries, 0), 0)
        # Leaving an obstacle counts too, for a tray whose front is against it or in it.
        struck, sides = places[:, first:second], signs[:, first:second]
        met = (sides != 0) & (struck > np.where(sides < 0, 0, 10 * HAIR)) & (struck < lengths[:, None])
        blocked = met.any(axis=1)
        woods = (signs[:, second:] * np.clip(places[:, second:], 0, lengths[:, None])).sum(axis=1)
        unblocked = (lengths < 1e6) & ~blocked
        clear = unblocked & (woods <= self.woods_limit)
        self.too_deep |= bool((unblocked & ~clear).any())
        winners = np.flatnonzero(clear)[_shortest_of_each(self.owners[rows[clear]], lengths[clear])]
        return [(int(rows[ray]), float(angles[ray]), float(lengths[ray])) for ray in winners]


def _shortest_of_each(owners: Indexes, lengths: Floats) -> Indexes:
    order = np.lexsort((lengths, owners))
    return order[np.diff(owners[order], prepend=-1) > 0]


def _edges(stand: Stand, growth: float) -> Floats:
    outline = stand_outline(stand)
    edges: Floats = outline[0] + outline[1] * growth
    return edges


def _central(stands: Sequence[Stand]) -> Stand:
    return sorted(stands, key=lambda stand: stand.at.point)[len(stands) // 2]
