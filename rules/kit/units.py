"""Units as groups of stands: how far apart they are, and whether they keep together and in formation."""

import math
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from rules.table.pieces import Stand
from rules.table.ranges import edge_gap, gap
from rules.table.table import Table

LOOSE = 0.3  # inches by which stands that are lined up by hand may be out


class HasId(Protocol):
    @property
    def id(self) -> str: ...


U = TypeVar("U", bound=HasId)


def apart(table: Table, these: Sequence[Stand], those: Sequence[Stand], limit: float = math.inf) -> float:
    """The gap between two groups. Infinite if either is unseen, and perhaps if they are beyond `limit`."""
    best = math.inf
    for least, a, b in sorted(((_at_least(a, b), a, b) for a in these for b in those), key=lambda p: p[0]):
        if least + table.taped > min(best, limit) and not table.rulings:
            break
        best = min(best, gap(table, a, b))
    return best


def _at_least(a: Stand, b: Stand) -> float:
    radii = (math.hypot(*a.size) + math.hypot(*b.size)) / 2
    return math.dist(a.at.point, b.at.point) - radii - a.slack - b.slack - 1e-6


def near(table: Table, these: Sequence[Stand], those: Sequence[Stand], limit: float) -> bool:
    """Whether two groups are within a limit, which includes its own value."""
    return apart(table, these, those, limit) <= limit


def closest(table: Table, stands: Sequence[Stand], units: Iterable[U]) -> U | None:
    """The nearest of these units that has been seen, and the first of any that are as near."""
    best, found = math.inf, None
    for unit in units:
        if (distance := apart(table, stands, table.of(unit.id), best)) < best:
            best, found = distance, unit
    return found


def widest_gap(stands: Sequence[Stand]) -> float:
    """The widest gap that has to be crossed to get from any stand of a unit to any other."""
    gaps, widest, stand = dict.fromkeys(stands[1:], math.inf), 0.0, stands[0]
    while gaps:
        gaps = {other: min(least, edge_gap(stand, other)) for other, least in gaps.items()}
        stand = min(gaps, key=gaps.__getitem__)
        widest = max(widest, gaps.pop(stand))
    return widest


def files(stands: Sequence[Stand], doubt: float = 0.0) -> int:
    """How many stands have none of the others ahead: all of a line, and one of a column.

    One that is less than `doubt` into another's front zone is not ahead of it.
    """

    def leads(other: Stand, stand: Stand) -> bool:
        right, ahead = stand.at.relative(other.at.point)
        return ahead > 0 and ahead - stand.size[1] / 2 > abs(right) - stand.size[0] / 2 + doubt

    return sum(not any(leads(other, stand) for other in stands if other is not stand) for stand in stands)


def reformed(before: Sequence[Stand], after: Sequence[Stand]) -> bool:
    """Whether a unit is plainly on a wider or a narrower front. Round stands have no front."""
    doubt = LOOSE + max(stand.slack for stand in (*before, *after))
    return not any(stand.round for stand in before) and (
        files(before, doubt) < files(after, -doubt) or files(after, doubt) < files(before, -doubt)
    )


def neighbours_of(table: Table, stands: Sequence[Stand], reach: float) -> list[str]:
    """The other units within reach of stands that are only being tried in these places."""
    found = (
        other.unit
        for stand in stands
        for other in table.near(stand.footprint, reach + 0.01)
        if other.unit != stand.unit and edge_gap(stand, other) <= reach
    )
    return list(dict.fromkeys(found))


def neighbours(table: Table, unit: str, reach: float) -> list[tuple[Stand, Stand]]:
    """Each of a unit's stands with each stand of another that is within reach, as measured."""
    key = neighbours, reach
    if key not in table.memo:
        pairs: dict[str, list[tuple[Stand, Stand]]] = {}
        tree = table.tree
        found = tree.query(tree.geometries, "dwithin", distance=reach).T.tolist() if table.placed else []
        for own, other in ((table.placed[first], table.placed[second]) for first, second in sorted(found)):
            if own.unit != other.unit:
                pairs.setdefault(own.unit, []).append((own, other))
        table.memo[key] = pairs
    known: dict[str, list[tuple[Stand, Stand]]] = table.memo[key]
    return known.get(unit, [])
