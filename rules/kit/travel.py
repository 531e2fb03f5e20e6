"""How far a unit went, measured as players do: by the corner that went furthest."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import shapely

from rules import marks
from rules.marks import Mark
from rules.table.accuracy import move_error
from rules.table.footprints import STILL, Paths
from rules.table.moves import SHORTEST
from rules.table.pieces import Point, Stand, middle
from rules.table.ranges import turn_between
from rules.words import inches

DETOUR = 0.5  # inches that a path must add to be worth telling


@dataclass(frozen=True)
class Travel:
    before: Sequence[Stand]
    ends: tuple[Point, Point]  # of the corner that went furthest
    each: Mapping[str, float]  # the same length for every stand
    error: float
    turn: float  # degrees, positive to the right; 0 if the error could account for it
    detour: float  # inches that the way it took added to the straight line

    @property
    def length(self) -> float:
        return math.dist(*self.ends)

    @property
    def words(self) -> str:
        """Such as "moved 8.0 in, turning 30° left"."""
        told = f"moved {inches(self.length, 1, error=self.error)}"
        if self.detour >= DETOUR:
            told += f" ({inches(self.length + self.detour, 1)} by the way it went)"
        if degrees := round(abs(self.turn)):
            told += f", turning {degrees}°{'' if degrees == 180 else ' right' if self.turn > 0 else ' left'}"
        return told

    @property
    def trail(self) -> list[Mark]:
        return [marks.line("trail", self.ends, inches(self.length, 1))] if self.length >= SHORTEST else []

    @property
    def marks(self) -> list[Mark]:
        """Its ghost and its trail."""
        return [
            marks.area("ghost", shapely.union_all([stand.footprint for stand in self.before])),
            *self.trail,
        ]


def travelled(before: Sequence[Stand], after: Sequence[Stand], paths: Paths | None = None) -> Travel:
    """The same stands at both ends. A round one has no corner, so turning takes it nowhere."""
    ways = [
        (corners, start, end)
        for start, end in zip(before, after, strict=True)
        for corners in zip(_corners(start), _corners(end), strict=True)
    ]
    ways.sort(key=lambda way: round(math.dist(*way[0]), 6))
    ends, start, end = ways[-1]
    first, last = middle(before), middle(after)
    turn = turn_between(first.facing, last.facing)
    path = (paths or {}).get(start.id, ())
    way = sum(math.dist(*step) for step in pairwise(path))
    return Travel(
        before,
        ends,
        {stand.id: math.dist(*corners) for corners, stand, _ in ways},
        move_error(start.at, end.at, math.dist(start.at.point, ends[0])),
        turn if abs(turn) > math.hypot(first.facing_error, last.facing_error) else 0.0,
        way - math.dist(start.at.point, end.at.point) if way > STILL else 0.0,
    )


def _corners(stand: Stand) -> list[Point]:
    if stand.round:
        return [stand.at.point]
    return [(x, y) for x, y in shapely.get_coordinates(stand.footprint)[:-1].tolist()]
