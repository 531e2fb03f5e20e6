"""A quick proof that one group of stands cannot see another, which spares `sight` its search at long range.

A line between the groups is a point (u, v): its heights where it leaves one and reaches the other. Any bar
that lies inside an obstacle cuts a band out of that plane. If nothing is left, every line is blocked.
"""

import itertools
import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely

from rules.table.obstacles import SightRules
from rules.table.pieces import Stand, Terrain
from rules.table.table import Table

Cell = list[tuple[float, float]]  # a convex set of lines
Spot = tuple[float, float]  # how far along, from 0 to 1, and how high
Bar = tuple[complex, complex]

DIRECTIONS = 8  # of the bars laid across each piece of terrain
MOST_CELLS = 60  # beyond this the view is so open that no proof is likely


def screened(table: Table, these: Sequence[Stand], those: Sequence[Stand], rules: SightRules) -> bool:
    """True only if every line is blocked, however the table leans. False proves nothing."""
    key = (screened, *these, *those, rules)
    if key not in table.memo:
        table.memo[key] = _screened(table, these, those, rules)
    found: bool = table.memo[key]
    return found


def _screened(table: Table, these: Sequence[Stand], those: Sequence[Stand], rules: SightRules) -> bool:
    near, far = ([corner for stand in group for corner in _box(stand)] for group in (these, those))
    origin = sum(near) / len(near)
    way = sum(far) / len(far) - origin
    if abs(way) < 1:
        return False
    turn = way.conjugate() / abs(way)
    near, far = ([(corner - origin) * turn for corner in group] for group in (near, far))
    start = max(corner.real for corner in near)
    length = min(corner.real for corner in far) - start
    if length < 1:
        return False
    ends = [[((corner.real - start) / length, corner.imag) for corner in group] for group in (near, far)]
    cell = _all_lines(*ends)

    bars, owners = _bars(table, rules)
    local = (bars - origin) * turn
    along, high = (local.real - start) / length, local.imag
    floor, ceiling = (np.interp(along, (0, 1), line) for line in (cell[0], cell[2]))
    hidden = np.ptp(((high - floor) / (ceiling - floor)).clip(0, 1), axis=0)  # each bar's share of the view
    found = (((along > 0) & (along < 1)).all(axis=0) & (hidden > 0)).nonzero()[0]
    ignored = {these[0].unit, those[0].unit, *rules.see_through}

    cells = [cell]
    for index in found[np.argsort(-hidden[found])].tolist():  # those that hide most first
        owner = owners[index]
        if owner in ignored if isinstance(owner, str) else any(map(owner.holds, (*these, *those))):
            continue
        one, other = zip(along[:, index].tolist(), high[:, index].tolist(), strict=True)
        cells = [part for cell in cells for part in _beside(cell, one, other)]
        if not cells or len(cells) > MOST_CELLS:
            break
    return all(any(_misses(cell, end) for end in ends) for cell in cells)


def _all_lines(near: list[Spot], far: list[Spot]) -> Cell:
    """A cell that holds every line through both ends. Its first corner is the lowest, and its third the highest."""
    (low_u, high_u), (low_v, high_v) = (
        (min(y for _, y in end), max(y for _, y in end)) for end in (near, far)
    )
    steepest = max(high_v - low_u, high_u - low_v)
    before, after = -min(t for t, _ in near) * steepest, (max(t for t, _ in far) - 1) * steepest
    low_u, high_u, low_v, high_v = low_u - before, high_u + before, low_v - after, high_v + after
    return [(low_u, low_v), (high_u, low_v), (high_u, high_v), (low_u, high_v)]


def _beside(cell: Cell, one: Spot, other: Spot) -> list[Cell]:
    """The lines of a cell that do not cross a bar: those that pass over both its ends, or under both."""
    heights = [u + (v - u) * t - y for t, y in (one, other) for u, v in cell]
    if min(heights) >= 0 or max(heights) <= 0:
        return [cell]
    foot, top = (one, other) if heights[0] > heights[len(cell)] else (other, one)
    parts = (_clipped(_clipped(cell, top, 1), foot, 1), _clipped(_clipped(cell, foot, -1), top, -1))
    return [part for part in parts if len(part) > 2]


def _clipped(cell: Cell, spot: Spot, side: int) -> Cell:
    """The lines that pass over a spot, or with -1 under it."""
    t, y = spot
    clearances = [side * (u + (v - u) * t - y) for u, v in cell]
    if min(clearances, default=1) > 0:
        return cell
    if max(clearances) <= 0:
        return []
    kept = []
    for index, (line, clear) in enumerate(zip(cell, clearances, strict=True)):
        last, was = cell[index - 1], clearances[index - 1]
        if (clear > 0) != (was > 0):
            share = was / (was - clear)
            kept.append((last[0] + (line[0] - last[0]) * share, last[1] + (line[1] - last[1]) * share))
        if clear > 0:
            kept.append(line)
    return kept


def _misses(cell: Cell, end: list[Spot]) -> bool:
    heights = [u + (v - u) * t - y for u, v in cell for t, y in end]
    return min(heights) > 1e-4 or max(heights) < -1e-4


@lru_cache(maxsize=4096)
def _box(stand: Stand, inset: float = 0.0) -> list[complex]:
    """The corners of a box round a stand or, given an inset, of one well inside it."""
    scale = math.sqrt(0.49) if inset and stand.round else 1
    right, ahead = (max(side / 2 * scale - inset, 0) for side in stand.size)
    return [
        complex(*stand.at.offset(x * right, y * ahead)) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    ] * bool(right and ahead)


def _bars(table: Table, rules: SightRules) -> tuple[np.ndarray, list[str | Terrain]]:
    """Bars that block whatever the errors are, as a row of starts and a row of ends, and what each lies in."""
    key = (_bars, rules.solid)
    if key not in table.memo:
        inset = math.ceil(table.slack * 50) / 50 + 1e-9  # rounded, so that the caches outlast a tremor
        bars = [(bar, unit) for unit, stands in table.units.items() for bar in _unit_bars(stands, inset)]
        solid = [
            (bar, piece)
            for piece in table.terrain
            if piece.kind in rules.solid
            for bar in _chords(piece, inset)
        ]
        owned: list[tuple[Bar, str | Terrain]] = [*bars, *solid]
        table.memo[key] = (
            np.array([bar for bar, _ in owned], complex).reshape(-1, 2).T.copy(),
            [owner for _, owner in owned],
        )
    found: tuple[np.ndarray, list[str | Terrain]] = table.memo[key]
    return found


@lru_cache(maxsize=4096)
def _unit_bars(stands: tuple[Stand, ...], inset: float) -> list[Bar]:
    """Each stand's diagonals, and the seams that `sight` closes between stands that most likely touch."""
    boxes = [box for stand in stands if (box := _box(stand, inset + stand.slack))]
    return [(box[corner], box[corner + 2]) for box in boxes for corner in (0, 1)] + [
        (complex(*a.at.point), complex(*b.at.point))
        for a, b in itertools.combinations(stands, 2)
        if a.footprint.distance(b.footprint) < a.slack + b.slack
    ]


@lru_cache(maxsize=512)
def _chords(piece: Terrain, inset: float) -> list[Bar]:
    """Bars between a piece's outermost points in a few directions, where they keep inside it."""
    inner = piece.shape.buffer(-inset, join_style="mitre")
    points = shapely.get_coordinates(inner) @ np.array([1, 1j])
    bars = []
    for step in range(DIRECTIONS if len(points) else 0):
        order = (points * np.exp(1j * math.pi * step / DIRECTIONS)).real
        chord = shapely.LineString([(end.real, end.imag) for end in points[[order.argmin(), order.argmax()]]])
        for part in shapely.get_parts(chord.intersection(inner)):
            if part.length:
                bars.append((complex(*part.coords[0]), complex(*part.coords[-1])))
    return list(dict.fromkeys(bars))
