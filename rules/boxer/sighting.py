"""The nearest point of a target that each tray can see within its arc.

That point is the nearest of all, or lies on the edge of the arc or of a shadow. So rays are cast to those
alone, and swept across the target only where the depth of woods decides.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.boxer.ground import sight_rules
from rules.boxer.state import Game
from rules.table.lines import Floats, Lines
from rules.table.obstacles import HAIR, Obstacle, all_edges, grown, obstacles
from rules.table.pieces import Place, Point, Stand, Terrain
from rules.table.ranges import bearing, turn_between

SWEEP = np.linspace(0, 1, 13)  # across a target in woods, and twice more about the best ray
Indexes = NDArray[np.intp]


@dataclass(frozen=True)
class Sighting:
    tray: Stand
    distance: float  # from its front-edge midpoint
    point: Point
    error: float


@dataclass(frozen=True)
class _View:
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
    views = [
        view
        for tray in trays
        for target in targets
        if (view := _in_arc(state, tray, target)) and table.stretch(view.distance, tray, target) <= reach
    ]
    found = [
        Sighting(
            view.tray,
            table.stretch(distance, view.tray, view.target),
            point,
            view.tray.slack + view.target.slack,
        )
        for view, distance, point in (_Rays(state, views).nearest() if views else [])
    ]
    return [seen for seen in found if seen.distance <= reach]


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
        else replace(view, left=max(view.left, -arc), right=min(view.right, arc))
    )


class _Rays:
    """All the rays of one unit at one target, cast together."""

    def __init__(self, state: Game, views: list[_View]) -> None:
        table, rules = state.table, sight_rules(state)
        self.views = views
        self.trays = list({view.tray.id: view.tray for view in views}.values())
        self.targets = list({view.target.id: view.target for view in views}.values())
        muzzles = [tray.front for tray in self.trays]
        corners = shapely.get_coordinates([target.footprint for target in self.targets])
        hull = shapely.convex_hull(shapely.linestrings(np.concatenate([muzzles, corners])))
        ends = [max(stands, key=lambda stand: stand.slack) for stands in (self.trays, self.targets)]
        growth = -table.lean * math.ceil(max(end.slack for end in ends) * 50) / 50
        # Each obstacle, with whether it counts in each view: a hill does not hide those on it.
        others = obstacles(table, replace(rules, solid=(), own_unit_blocks=False), ends, hull)
        self.blocks: list[tuple[Obstacle, list[bool]]] = [(each, [True] * len(views)) for each in others]
        for piece in (piece for piece in table.terrain if piece.kind in rules.solid):
            if (block := grown(piece.shape, growth)).shape.intersects(hull):
                held = {stand.id for stand in self.trays + self.targets if piece.holds(stand)}
                self.blocks.append((block, [not held & {view.tray.id, view.target.id} for view in views]))
        for friend in table.of(views[0].tray.unit):
            if masked := {t.id for t in self.trays if t.id != friend.id and _in_arc(state, t, friend)}:
                self.blocks.append(
                    (grown(friend.footprint, growth), [view.tray.id in masked for view in views])
                )
        near = tuple(t for t in table.terrain if t.kind in rules.woods and t.shape.intersects(hull))
        self.woods = _woods(near) if near else None
        self.woods_limit = rules.woods_limit + table.lean * sum(end.slack for end in ends) + 10 * HAIR

    def nearest(self) -> list[tuple[_View, float, Point]]:
        mine = [[view for view in self.views if view.tray is tray] for tray in self.trays]
        closest = [min(views, key=lambda view: view.distance) for views in mine]
        if all(self._plain(view) for view in closest):
            return [(view, view.distance, view.nearest) for view in closest]
        self._prepare()
        best = self._best(*self._first_rays())
        width = 1.0
        for _ in range(2 if self.woods and best else 0):
            width /= (len(SWEEP) - 1) / 2
            rows = np.repeat([row for row, _, _ in best], len(SWEEP))
            spread = np.tile(SWEEP - 0.5, len(best)) * width * (self.right - self.left)[rows]
            best = self._best(rows, np.repeat([angle for _, angle, _ in best], len(SWEEP)) + spread)
        return [
            (
                view := self.views[row],
                far,
                Place(*view.tray.front, view.tray.at.facing + angle).offset(0, far),
            )
            for row, angle, far in best
        ]

    def _plain(self, view: _View) -> bool:
        """Whether the nearest point is simply in arc with nothing in the way."""
        shapes = [block.shape for block, _ in self.blocks] + ([self.woods.shape] if self.woods else [])
        if not view.left <= view.direct <= view.right:
            return False
        return (
            not shapes
            or not shapely.intersects(shapes, shapely.linestrings([view.tray.front, view.nearest])).any()
        )

    def _prepare(self) -> None:
        views, bodies = self.views, [grown(target.footprint, 0.0) for target in self.targets]
        self.origins = np.array([view.tray.front for view in views])
        self.facings, self.left, self.right, self.direct, self.least = np.array(
            [(view.tray.at.facing, view.left, view.right, view.direct, view.distance) for view in views]
        ).T
        self.owners = np.array([[tray.id for tray in self.trays].index(view.tray.id) for view in views])
        # Edges come in three runs: the targets', the obstacles' and the woods'.
        aimed = [
            (body, [view.target.id == t.id for view in views])
            for body, t in zip(bodies, self.targets, strict=True)
        ]
        groups = [*aimed, *self.blocks, *([(self.woods, [True] * len(views))] if self.woods else [])]
        sizes = [len(shape.edges) for shape, _ in groups]
        self.edges = all_edges([shape for shape, _ in groups])
        self.counts = np.repeat(np.array([counts for _, counts in groups]).T, sizes, axis=1)
        self.cuts = sum(sizes[: len(aimed)]), sum(sizes[: len(aimed) + len(self.blocks)])
        self.corners = np.concatenate(
            [np.empty((0, 2)), *(shape.corners for shape, _ in groups[len(aimed) :])]
        )

    def _first_rays(self) -> tuple[Indexes, Floats]:
        steps = self.corners[None, :, :] - self.origins[:, None, :]
        past = (
            np.degrees(np.arctan2(steps[..., 0], steps[..., 1])) - self.facings[:, None] + 180
        ) % 360 - 180
        shares = SWEEP if self.woods else SWEEP[[0, -1]]
        swept = self.left[:, None] + shares * (self.right - self.left)[:, None]
        angles = np.column_stack([self.direct, swept, past])
        wanted = (angles > self.left[:, None]) & (angles < self.right[:, None])
        wanted[:, : 1 + len(shares)] = True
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
        inside = signs * np.clip(places, 0, lengths[:, None])
        clear = (lengths < 1e6) & (inside[:, first:second].sum(axis=1) < HAIR / 100)
        clear &= inside[:, second:].sum(axis=1) <= self.woods_limit
        order = np.flatnonzero(clear)[np.argsort(lengths[clear], kind="stable")]
        winners = order[np.unique(self.owners[rows[order]], return_index=True)[1]]
        return [(int(rows[ray]), float(angles[ray]), float(lengths[ray])) for ray in winners]


@lru_cache(maxsize=256)
def _woods(pieces: tuple[Terrain, ...]) -> Obstacle:
    """Overlapping woods count once."""
    return grown(shapely.union_all([piece.shape for piece in pieces]), 0.0)
