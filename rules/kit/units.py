"""Units as groups of stands: how far apart they are."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol, TypeVar

from rules.table.pieces import Stand
from rules.table.ranges import edge_gap, gap
from rules.table.table import Table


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


def figures_on(table: Table, unit: str, figures: int | None = None) -> dict[str, int]:
    """Those on each stand when the unit has this many left. Losses come off the last stand first."""
    stands = table.all_of(unit)
    left = sum(stand.figures for stand in stands) if figures is None else figures
    found = {}
    for stand in stands:
        found[stand.id] = min(stand.figures, left) if stand.in_play else 0
        left -= found[stand.id]
    return found


def losing_first(table: Table, unit: str, chosen: Sequence[str]) -> Table:
    """With a unit's stands in such an order that its next losses come off the chosen ones, first to last."""
    stands = table.all_of(unit)
    turn = {key: len(chosen) - number for number, key in enumerate(chosen)}
    ordered = iter(sorted(stands, key=lambda stand: turn.get(stand.id, 0)))
    whole = [next(ordered) if stand.unit == unit else stand for stand in table.stands.values()]
    return replace(table, stands={stand.id: stand for stand in whole}) if chosen else table
