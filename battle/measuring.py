"""Range, bearing and sight between any two units, stands or points."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from pydantic import BaseModel

from battle.setup.faults import suggestion
from rules.errors import Refused
from rules.table.accuracy import range_error
from rules.table.obstacles import SightRules
from rules.table.pieces import Place, Point, Stand, middle, spot
from rules.table.ranges import bearing, nearest, tape
from rules.table.sight import best_sight
from rules.table.table import Table
from rules.table.zones import Zone, zoning

Thing = str | Point  # a unit's or stand's id, or a point on the table


class Measurement(BaseModel, frozen=True):
    names: tuple[str, str]
    distance: float
    error: float
    line: tuple[Point, Point]
    bearing: float | None  # None from a bare point, which has no facing
    clear: bool
    sight_is_close: bool  # the measuring error could change `clear`
    woods: float | None
    sight_line: tuple[Point, Point] | None
    unseen: list[str] = []  # stands of the two units that were left out, and might be nearer
    zone: Zone | None = None  # where the first's centre lies about the second; None about a bare point
    taped: bool = False  # the distance is a tape's reading, which holds until either unit moves


@dataclass(frozen=True)
class End:
    name: str
    stands: tuple[Stand, ...]
    unseen: tuple[str, ...] = ()


def find(
    table: Table, thing: Thing, names: Mapping[str, str], pick: Callable[[Point], Place] | None = None
) -> End:
    """A unit's id wins over a stand's. `pick` gives a bare point its error."""
    if not isinstance(thing, str):
        # A point picked on a unit belongs to it, or that unit would block every line from it.
        point = spot(thing).put(pick(thing)) if pick else spot(thing)
        under = table.near(point.footprint)
        return End("the point", (replace(point, unit=under[0].unit) if under else point,))
    in_play = [stand for stand in table.stands.values() if stand.in_play]
    stands = [stand for stand in in_play if stand.unit == thing] or [
        stand for stand in in_play if stand.id == thing
    ]
    if not stands:
        known = {name for stand in in_play for name in (stand.id, stand.unit)}
        raise Refused(f'There is no unit or stand "{thing}" on the table. {suggestion(thing, known)}')
    name = names.get(stands[0].unit, thing)
    if not (placed := tuple(stand for stand in stands if stand.place)):
        raise Refused(
            f'"{thing}" has not been seen, so it can\'t be measured. Uncover its tag, or place it by hand.'
        )
    return End(name, placed, tuple(stand.id for stand in stands if not stand.place))


def measure(table: Table, rules: SightRules, a: End, b: End) -> Measurement:
    distance, near_a, near_b = nearest(table, a.stands, b.stands)
    seen = best_sight(table, a.stands, b.stands, rules)
    doubtful = table.leaning(-1 if seen.clear else 1)
    ruled = table.ruling("range", near_a.unit, near_b.unit)
    taped = ruled is not None and ruled.taped
    return Measurement(
        names=(a.name, b.name),
        distance=distance,
        error=0.0 if taped else range_error(near_a, near_b),
        line=tape(near_a, near_b),
        bearing=bearing(middle(a.stands), middle(b.stands).point) if near_a.id else None,
        clear=seen.clear,
        sight_is_close=best_sight(doubtful, a.stands, b.stands, rules).clear != seen.clear,
        woods=seen.woods,
        sight_line=seen.line,
        zone=zoning(b.stands, middle(a.stands).point).zone() if near_b.id else None,
        taped=taped,
        unseen=[*a.unseen, *b.unseen],
    )
