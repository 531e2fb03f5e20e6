"""Whether a unit that fires as one can reach another: some stand must have one in range, arc and sight."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.accuracy import range_error
from rules.table.obstacles import SightRules
from rules.table.pieces import Point, Stand
from rules.table.ranges import cone, gap, part_in_arc, tape, within
from rules.table.sight import Sight, UnitSight, sight
from rules.table.table import Table
from rules.words import inches

Fault = Literal["", "range", "arc", "sight"]


@dataclass(frozen=True)
class FireLine:
    fault: Fault  # the furthest test that any pair of stands failed, or empty if one passed them all
    distance: float  # between the nearest pair that passed, or else the nearest of all
    firer: Stand
    target: Stand
    seen: Callable[[], Sight] | None = field(default=None, compare=False)  # few lines are ever drawn
    hopeless: bool = False  # no measuring error could mend the fault

    @property
    def error(self) -> float:
        return range_error(self.firer, self.target)

    @property
    def points(self) -> tuple[Point, Point]:
        return (self.seen().line if self.seen else None) or tape(self.firer, self.target)

    def reasons(self, reach: float) -> list[str]:
        if self.fault == "range":
            return [f"Out of range: {beyond(self.distance, reach)}, and it reaches {inches(reach)}."]
        return {"": [], "arc": ["Outside the arc of fire."], "sight": ["Out of sight."]}[self.fault]


def beyond(distance: float, limit: float) -> str:
    """A length that is over a limit, with enough decimals to look it."""
    if round(distance, 1) > limit:
        return inches(distance, 1)
    return inches(math.ceil(round(distance * 100, 4)) / 100, 2)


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
    key = (
        "line of fire",
        *(stand.id for stand in (*firers, *targets)),
        reach,
        arc,
        rules,
        table.lean,
        table.taped,
    )
    if key not in table.memo:
        table.memo[key] = _line(table, firers, targets, reach, arc, rules)
    found: FireLine = table.memo[key]
    return found


def _line(
    table: Table,
    firers: Sequence[Stand],
    targets: Sequence[Stand],
    reach: float,
    arc: float,
    rules: SightRules,
) -> FireLine:
    pairs = sorted(((gap(table, a, b), a, b) for a in firers for b in targets), key=lambda pair: pair[0])
    fault: Fault = "range"
    for distance, a, b in pairs:
        if distance > reach:
            break
        part = b.footprint if arc >= 360 else part_in_arc(table, a, b, arc / 2)
        if part.is_empty:
            fault = "arc" if fault == "range" else fault
            continue
        fault = "sight"
        view = UnitSight.of(table, firers, targets, rules)
        if len(pairs) > 1 and view.screened:
            return FireLine(fault, *pairs[0], hopeless=True)
        if view.sees(a, b, table.lean, part):
            return FireLine("", distance, a, b, partial(sight, table, a, b, rules, end=part))
    return FireLine(fault, *pairs[0], hopeless=pairs[0][0] > reach + 2 * table.slack)


def field_of_fire(table: Table, firers: Sequence[Stand], reach: float, arc: float) -> BaseGeometry:
    """The ground in range and arc of any of these stands."""
    fields = [
        within([stand], reach).intersection(
            cone(stand.front, stand.at.facing, arc / 2, 2 * (reach + sum(stand.size)))
        )
        for stand in firers
    ]
    return shapely.union_all(fields).intersection(table.shape)
