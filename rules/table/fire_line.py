"""Whether a unit that fires as one can reach another: some stand must have one in range, arc and sight."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.glance import glance
from rules.table.obstacles import SightRules
from rules.table.pieces import Point, Stand
from rules.table.ranges import cone, gap, in_arc, part_in_arc, tape, within
from rules.table.table import Table
from rules.words import inches

Fault = Literal["", "range", "arc", "sight"]


@dataclass(frozen=True)
class FireLine:
    fault: Fault  # the furthest test that any pair of stands failed, or empty if one passed them all
    distance: float  # between the nearest pair that passed, or else the nearest of all
    firer: Stand
    target: Stand
    seen_along: tuple[Point, Point] | None = None

    @property
    def error(self) -> float:
        return self.firer.slack + self.target.slack

    @property
    def points(self) -> tuple[Point, Point]:
        return self.seen_along or tape(self.firer, self.target)

    def reasons(self, reach: float) -> list[str]:
        if self.fault == "range":
            return [f"Out of range: {beyond(self.distance, reach)}, and it reaches {inches(reach)}."]
        return {"": [], "arc": ["Outside the arc of fire."], "sight": ["Out of sight."]}[self.fault]


def beyond(distance: float, limit: float) -> str:
    """A length that is over a limit, with enough decimals to look it."""
    return (
        inches(distance, 1)
        if round(distance, 1) > limit
        else inches(math.ceil(round(distance * 100, 4)) / 100, 2)
    )


def far_apart(these: Sequence[Stand], those: Sequence[Stand], reach: float) -> bool:
    """A quick way to rule out a target: true only if both groups are seen and surely beyond reach."""
    return bool(these and those) and all(
        math.dist(a.at.point, b.at.point) - (math.hypot(*a.size) + math.hypot(*b.size)) / 2
        > reach + a.slack + b.slack
        for a in these
        for b in those
    )


def line_of_fire(
    table: Table,
    firers: Sequence[Stand],
    targets: Sequence[Stand],
    reach: float,
    arc: float,
    rules: SightRules,
) -> FireLine:
    """`arc` is the whole angle, centred on each stand's facing. Neither group may be empty."""
    return _line(_Same(table), tuple(firers), tuple(targets), reach, arc, rules)


@dataclass(frozen=True)
class _Same:
    """A table as a key, by identity. It never changes, and a page asks about the same one many times."""

    table: Table

    def __hash__(self) -> int:
        return id(self.table)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.table is self.table


@lru_cache(maxsize=1024)
def _line(
    same: _Same,
    firers: tuple[Stand, ...],
    targets: tuple[Stand, ...],
    reach: float,
    arc: float,
    rules: SightRules,
) -> FireLine:
    table = same.table
    closest, covered = _covered(firers, targets, reach, arc, table.lean, table.taped)
    for distance, a, b, part in covered:
        if line := glance(table, a, b, rules, part):
            return FireLine("", distance, a, b, line)
    return FireLine("sight" if covered else "arc" if closest[0] <= reach else "range", *closest)


@lru_cache(maxsize=8192)
def _covered(
    firers: tuple[Stand, ...], targets: tuple[Stand, ...], reach: float, arc: float, lean: int, taped: float
) -> tuple[tuple[float, Stand, Stand], list[tuple[float, Stand, Stand, BaseGeometry | None]]]:
    """The nearest pair of stands, and the pairs in range and arc, nearest first. No other stand affects these."""
    table = Table((0, 0), lean=lean, taped=taped)
    pairs = sorted(((gap(table, a, b), a, b) for a in firers for b in targets), key=lambda pair: pair[0])
    parts = [(*pair, _part_in_arc(table, pair[1], pair[2], arc / 2)) for pair in pairs if pair[0] <= reach]
    return pairs[0], [each for each in parts if each[3] is None or not each[3].is_empty]


def _part_in_arc(table: Table, firer: Stand, target: Stand, each_side: float) -> BaseGeometry | None:
    """The part of the target that may be fired at, or None for all of it."""
    if each_side >= 180:
        return None
    radius, distance = math.hypot(*target.size) / 2, math.dist(firer.front, target.at.point)
    if distance > radius:
        spread = math.degrees(math.asin(radius / distance))
        if each_side <= 90 and in_arc(table, firer, target, target.at.point, each_side - spread):
            return None
        if not in_arc(table, firer, target, target.at.point, each_side + spread):
            return _NOTHING
    part = part_in_arc(table, firer, target, each_side)
    return part.convex_hull if not part.is_empty else part


_NOTHING = shapely.Polygon()


def field_of_fire(table: Table, firers: Sequence[Stand], reach: float, arc: float) -> BaseGeometry:
    """The ground in range and arc of any of these stands."""
    fields = [
        within([stand], reach).intersection(
            cone(stand.front, stand.at.facing, arc / 2, 2 * (reach + sum(stand.size)))
        )
        for stand in firers
    ]
    return shapely.union_all(fields).intersection(table.shape)


def mostly_in(table: Table, stands: Sequence[Stand], *kinds: str) -> bool:
    """Whether half or more of these stands have their centres in such terrain. Leaning for means fewer do."""
    ground = table.ground(*kinds)
    if ground.is_empty or not stands:
        return False
    inside = 0
    for stand in stands:
        doubtful = table.lean and ground.boundary.distance(shapely.Point(stand.at.point)) < stand.at.error
        inside += table.lean < 0 if doubtful else bool(shapely.intersects_xy(ground, *stand.at.point))
    return 2 * inside >= len(stands)
