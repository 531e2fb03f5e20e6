"""What it is worth for a unit to stand at each of many spots, by rough geometry on them all at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from battle.computer.outlook import Outlook
from rules.hints import Goal, Profile
from rules.table.lines import Floats
from rules.table.pieces import Point
from rules.table.routes import Going, grown

LATER = 0.6  # what a shot in the turns to come is worth, against one now
SCREENED = 0.35  # the chance of a shot when a unit stands between the two middles
MUST_TURN = 0.4  # what is left of a threat from a unit that faces elsewhere
SEEK = 0.12  # points for each inch nearer the enemy, for a unit with no goal
BEATEN = 4.0  # how many times more a beaten unit minds danger
SUPPORT = 6.0  # inches between the middles of units that support each other
BERTH = 1.0  # inches by which a way keeps clear of barriers, where it can


@dataclass(frozen=True)
class Scores:
    """Points for each spot."""

    fire: Floats  # its best shot from there, now and later
    safety: Floats
    progress: Floats
    target: NDArray[np.intp]  # the enemy to face from there
    threatened: NDArray[np.bool_]  # that enemy is near enough to matter
    worst: int = 0  # the enemy who threatens it most where it stands

    @property
    def total(self) -> Floats:
        return self.fire + self.safety + self.progress


class Ground:
    """The table as one unit finds it."""

    def __init__(self, outlook: Outlook, unit: str, going: Going | None) -> None:
        self.outlook, self.unit, self.profile = outlook, unit, outlook.profile(unit)
        self.here, self.enemies = outlook.place(unit), outlook.enemies(unit)
        self._going = going or Going(outlook.table.size)
        self._bodies = np.array([outlook.body(enemy) for enemy in self.enemies], dtype=object)
        self._middles = np.array([outlook.place(enemy).point for enemy in self.enemies]).reshape(-1, 2)
        self.depth = max(self.here.relative(stand.front)[1] for stand in outlook.table.of(unit))

    @cached_property
    def goal(self) -> Goal | None:
        """Its own, or else to come within range of the nearest enemy that is worth it."""
        profile, outlook = self.profile, self.outlook
        if profile.beaten and not (profile.goal and profile.goal.hold == 0):
            return None
        if profile.goal or not self.enemies or not (profile.fire or profile.charge):
            return profile.goal
        gaps = shapely.distance(self._bodies, shapely.Point(self.here.point))
        appeal = [outlook.worth(enemy) * outlook.profile(enemy).exposed for enemy in self.enemies]
        prey = int(np.argmin((gaps + 6) / np.sqrt(appeal)))
        near = 0.8 * profile.fire[0][0] if profile.fire else 2.0
        purpose = f"close with {outlook.cards[self.enemies[prey]].name}"
        return Goal(self._bodies[prey].convex_hull.buffer(near + self.depth, quad_segs=4), purpose, SEEK)

    @cached_property
    def way(self) -> list[Point]:
        """To the nearest part of its goal, round what it cannot cross."""
        start, going = self.here.point, self._going
        if self.goal is None:
            return [start]
        x, y = shapely.shortest_line(self.goal.ground, shapely.Point(start)).coords[0]
        if not going.blocked.intersects(shapely.linestrings([start, (x, y)])):
            return [start, (x, y)]
        routes = (Going(going.size, (grown(going.blocked, by),)).route(start, (x, y)) for by in (BERTH, 0.01))
        return next((list(route.path) for route in routes if not route.blocked), [start, (x, y)])

    def score(self, spots: Floats, facings: Floats | None, shot_here: float | None = None) -> Scores:
        """The first spot is where it stands, with `shot_here` the true worth of its fire, if that is known.

        Without `facings`, it faces its best target from each of the others.
        """
        points, count = np.asarray(shapely.points(spots)), len(spots)
        progress = self._progress(spots, points)
        if not self.enemies:
            nothing = np.zeros(count)
            return Scores(nothing, nothing, progress, nothing.astype(np.intp), nothing.astype(bool))
        outlook, hints, own = self.outlook, self.outlook.hints, self.profile
        theirs = [outlook.profile(enemy) for enemy in self.enemies]
        gaps = np.maximum(shapely.distance(points[:, None], self._bodies) - self.depth, 0)
        steps = self._middles - spots[:, None]
        headings = np.degrees(np.arctan2(steps[..., 0], steps[..., 1]))
        off_their_front = _angle(headings + 180 - [outlook.place(enemy).facing for enemy in self.enemies])
        off_own_front = np.zeros_like(gaps) if facings is None else _angle(headings - facings[:, None])
        off_own_front[0] = _angle(headings[0] - self.here.facing)

        given = _hits(own, gaps)
        taken = np.column_stack([_threat(each, gaps[:, n]) for n, each in enumerate(theirs)])
        sight = self._sight(spots, (given > 0) | (taken > 0))
        given *= sight * [
            outlook.worth(e) * each.exposed for e, each in zip(self.enemies, theirs, strict=True)
        ]
        given *= np.where(shapely.intersects_xy(hints.cover, self._middles), hints.in_cover, 1)
        given *= np.where(off_their_front > 60, hints.on_the_flank, 1)
        in_arc = off_own_front <= own.arc / 2
        now, later = (given * in_arc).max(axis=1), (given * np.where(in_arc, 1, MUST_TURN)).max(axis=1)
        now[1:] *= own.on_the_move
        if shot_here is not None:
            now[0], later[0] = shot_here, shot_here or later[0] * MUST_TURN

        taken *= sight * np.where(off_their_front <= [each.arc / 2 for each in theirs], 1, MUST_TURN)
        taken *= np.where(shapely.intersects_xy(hints.cover, spots), hints.in_cover, 1)[:, None]
        turned_away = (off_own_front > 60).astype(int) + (off_own_front > 135)  # its flank, or its back
        taken *= hints.on_the_flank**turned_away * own.worth * own.exposed
        taken[1:] *= hints.on_movers
        charged = gaps <= [each.charge or -1 for each in theirs]
        for n in np.flatnonzero(charged.any(axis=0)) if own.exposed else ():
            enemy = self.enemies[n]
            loss = max(2 * outlook.odds(enemy, self.unit) - 1, 0) * outlook.stake(enemy, self.unit)
            taken[:, n] = np.maximum(taken[:, n], charged[:, n] * loss)
        # Each enemy has other targets too, so only the worst of them counts in full.
        danger = 0.7 * taken.max(axis=1) + 0.3 * taken.sum(axis=1)
        danger *= 1 + self._aloneness(spots)
        safety = -danger * outlook.temperament.caution * (BEATEN if own.beaten else 1)

        has_shot = given.max(axis=1) > 0
        threatened = has_shot | charged.any(axis=1) | (gaps.min(axis=1) <= own.charge)
        target = np.where(has_shot, given.argmax(axis=1), gaps.argmin(axis=1))
        fire = now + LATER * (later - self._masked(points))
        return Scores(fire, safety, progress, target, threatened, int(taken[0].argmax()))

    @cached_property
    def _friends(self) -> list[str]:
        cards, table = self.outlook.cards, self.outlook.table
        side = cards[self.unit].side
        return [key for key in cards if cards[key].side == side and key != self.unit and table.of(key)]

    def _masked(self, points: NDArray[np.object_]) -> Floats:
        """The fire that it would take from friends who can't shift and fire, such as guns, by standing in the way."""
        outlook, lost = self.outlook, np.zeros(len(points))
        if self.unit in outlook.sight.see_through:
            return lost
        width = max(
            abs(self.here.relative(stand.front)[0]) + stand.size[0] / 2
            for stand in outlook.table.of(self.unit)
        )
        for friend in (each for each in self._friends if not outlook.profile(each).on_the_move):
            start = outlook.place(friend).point
            gaps = shapely.distance(self._bodies, shapely.Point(start))
            enemy = int(gaps.argmin())
            line = shapely.LineString([start, self._middles[enemy]])
            hits = _hits(outlook.profile(friend), gaps)[enemy] * outlook.worth(self.enemies[enemy])
            lost += hits * shapely.dwithin(line, points, width)
        return lost

    def _aloneness(self, spots: Floats) -> Floats:
        """From 0 beside a friend to 1 far from any, where the enemy has nobody else to attend to."""
        if not (friends := [self.outlook.place(friend).point for friend in self._friends]):
            return np.zeros(len(spots))
        nearest = np.linalg.norm(spots[:, None] - friends, axis=2).min(axis=1)
        alone: Floats = np.clip(nearest / SUPPORT - 1, 0, 1)
        return alone

    def _progress(self, spots: Floats, points: NDArray[np.object_]) -> Floats:
        if (goal := self.goal) is None:
            return np.zeros(len(spots))
        to_go = shapely.distance(points, goal.ground)
        if len(self.way) > 2:
            turns, blocked = np.array(self.way[1:]), self._going.blocked
            legs = np.append(np.hypot(*np.diff(turns, axis=0).T), 0)
            ends = np.stack(np.broadcast_arrays(spots[:, None], turns), axis=2)
            by_turn = np.hypot(*(turns - spots[:, None]).T).T + np.cumsum(legs[::-1])[::-1]
            barred = shapely.intersects(blocked, shapely.linestrings(ends))
            round_about = np.where(barred, by_turn + sum(self._going.size), by_turn).min(axis=1)
            to_go = np.where(to_go > 0, round_about, 0)
        points_for: Floats = goal.hold * (to_go == 0) - goal.pull * to_go
        return points_for

    def _sight(self, spots: Floats, wanted: NDArray[np.bool_]) -> Floats:
        """The rough chance of a clear line from each spot to each enemy, going by their middles."""
        table, rules, sight = self.outlook.table, self.outlook.sight, np.ones(wanted.shape)
        spot, enemy = np.nonzero(wanted)
        if not len(spot):
            return sight
        starts, ends = spots[spot], self._middles[enemy]
        lines, clear = np.asarray(shapely.linestrings(np.stack([starts, ends], axis=1))), np.ones(len(spot))
        for line, stand in table.tree.query(lines, "intersects").T.tolist():
            between = table.placed[stand].unit
            if between not in (self.unit, self.enemies[enemy[line]]) and between not in rules.see_through:
                clear[line] = SCREENED
        for shape in (piece.shape for piece in table.terrain if piece.kind in rules.solid):
            inside = shapely.intersects_xy(shape, starts) | shapely.intersects_xy(shape, ends)
            clear[shapely.intersects(shape, lines) & ~inside] = 0
        woods = table.ground(*rules.woods)
        through = np.flatnonzero(shapely.intersects(woods, lines))
        clear[
            through[shapely.length(shapely.intersection(lines[through], woods)) > rules.woods_limit + 1]
        ] = 0
        sight[spot, enemy] = clear
        return sight


def _hits(profile: Profile, gaps: Floats) -> Floats:
    ranges, hits = [band[0] for band in profile.fire], np.array([*(band[1] for band in profile.fire), 0.0])
    return hits[np.searchsorted(ranges, gaps)]


def _threat(enemy: Profile, gaps: Floats) -> Floats:
    """From where it stands, or after coming nearer."""
    return np.maximum(_hits(enemy, gaps), LATER * enemy.on_the_move * _hits(enemy, gaps - enemy.pace))


def _angle(turns: Floats) -> Floats:
    """From 0 to 180, to either side."""
    return np.abs((turns + 180) % 360 - 180)
