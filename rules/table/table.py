"""The table at one moment."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from rules.caching import game_cache
from rules.table.accuracy import bearing_error, range_error
from rules.table.pieces import Place, Point, Stand, Terrain
from rules.table.rulings import Matter, Ruling, unmoved


@dataclass(frozen=True)
class Table:
    """Never changed: each method that moves something returns a new table.

    A table can lean. At +1 every measurement takes the end of its error that helps the unit that is
    measuring (shorter ranges, wider arcs, smaller obstacles) and at -1 the other end. A rule that gives
    different answers on the leaning tables is a close call.
    """

    size: Point
    terrain: tuple[Terrain, ...] = ()
    stands: dict[str, Stand] = field(default_factory=dict)
    lean: int = 0
    taped: float = 0.0  # a tape's reading less the camera's, added to every range
    rulings: tuple[Ruling, ...] = ()  # oldest first; what has been ruled is in no doubt, so it does not lean

    @cached_property
    def placed(self) -> tuple[Stand, ...]:
        """The stands that are in play and whose places are known."""
        return tuple(stand for stand in self.stands.values() if stand.in_play and stand.place)

    @cached_property
    def units(self) -> dict[str, tuple[Stand, ...]]:
        """The placed stands of each unit that has any."""
        units: dict[str, list[Stand]] = {}
        for stand in self.placed:
            units.setdefault(stand.unit, []).append(stand)
        return {unit: tuple(stands) for unit, stands in units.items()}

    @cached_property
    def tree(self) -> shapely.STRtree:
        """A spatial index of `placed`."""
        return shapely.STRtree([stand.footprint for stand in self.placed])

    @cached_property
    def slack(self) -> float:
        """The largest error of any stand."""
        return max((stand.slack for stand in self.placed), default=0.0)

    @property
    def in_doubt(self) -> bool:
        """Whether leaning can change anything. Traced terrain has an error, even where no stand has."""
        return bool(self.slack or self.terrain)

    @cached_property
    def memo(self) -> dict[Hashable, Any]:
        """What has been worked out about these stands and this terrain, whichever way the table leans."""
        return {}

    @property
    def shape(self) -> shapely.Polygon:
        return shapely.box(0, 0, *self.size)

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] <= self.size[0] and 0 <= point[1] <= self.size[1]

    def of(self, unit: str) -> tuple[Stand, ...]:
        """A unit's placed stands, in roster order. Empty when none has been seen."""
        return self.units.get(unit, ())

    def all_of(self, unit: str) -> tuple[Stand, ...]:
        """A unit's stands, with those unseen or lifted."""
        return tuple(stand for stand in self.stands.values() if stand.unit == unit)

    def near(self, shape: BaseGeometry, within: float = 0.0) -> list[Stand]:
        found = self.tree.query(shape, "dwithin", distance=within + 1e-9)
        return [self.placed[index] for index in sorted(found)]

    def ground(self, *kinds: str) -> BaseGeometry:
        """All terrain of these kinds as one shape."""
        if kinds not in self.memo:
            self.memo[kinds] = _union(tuple(piece for piece in self.terrain if piece.kind in kinds))
        ground: BaseGeometry = self.memo[kinds]
        return ground

    def leaning(self, lean: int) -> "Table":
        return self if lean == self.lean else self._leaning[lean]

    @cached_property
    def _leaning(self) -> dict[int, "Table"]:
        tables = {lean: replace(self, lean=lean) for lean in (-1, 0, 1)}
        for table in tables.values():  # the stands are the same, so they share one index
            vars(table).update(
                placed=self.placed,
                units=self.units,
                tree=self.tree,
                slack=self.slack,
                memo=self.memo,
                _leaning=tables,
            )
        return tables

    def stretch(self, distance: float, a: Stand, b: Stand | None = None) -> float:
        """A range between two stands, or from one to a point on the table, as this table leans."""
        if self.rulings and b and (ruled := self.ruling("range", a.unit, b.unit)):
            return round(max(distance + self.taped + ruled.correction, 0.0), 6)
        leaned = distance + self.taped - (self.lean and self.lean * (range_error(a, b) if b else a.slack))
        return round(max(leaned, 0.0), 6)

    def widen(self, angle: float, distance: float, firer: Stand, target: Stand) -> float:
        """The angle to each side of a firer's facing that reaches a target, as this table leans."""
        if self.rulings and (ruled := self.ruling("arc", firer.unit, target.unit)):
            return angle - ruled.correction + 1e-7
        return angle + (self.lean and self.lean * bearing_error(firer, target, distance)) + 1e-7

    def ruling(self, matter: Matter, start: str, end: str, about: str | None = None) -> Ruling | None:
        """The latest that still holds between two units, though a tape's outranks any other."""
        for ruling in reversed(self._holding):
            if ruling.matter == matter and ruling.is_between(start, end) and about in (None, ruling.about):
                return ruling
        return None

    @cached_property
    def _holding(self) -> list[Ruling]:
        holding = (ruling for ruling in self.rulings if ruling.places == self.places_of(*ruling.units))
        return sorted(holding, key=lambda ruling: ruling.taped)

    def places_of(self, *units: str) -> tuple[tuple[str, Place], ...]:
        return tuple((stand.id, stand.at) for unit in units for stand in self.of(unit))

    def still_at(self, places: Iterable[tuple[str, Place]]) -> bool:
        """Whether none of these stands has moved from its place."""
        return all(key in self.stands and unmoved(place, self.stands[key].place) for key, place in places)

    def with_rulings(self, rulings: Iterable[Ruling]) -> "Table":
        """Keep those whose units have not moved, with the stands exactly where the latest found them."""
        kept = [ruling for ruling in rulings if self.still_at(ruling.places)]
        if not kept and not self.rulings:
            return self
        found = {
            key: replace(self.stands[key].at, x=place.x, y=place.y, facing=place.facing)
            for ruling in kept
            for key, place in ruling.places
        }
        kept = [replace(each, places=tuple((key, found[key]) for key, _ in each.places)) for each in kept]
        return replace(self.with_places(found), rulings=tuple(kept))

    def with_disputes(self, rulings: Sequence[Ruling]) -> "Table":
        """Take the rulings of disputes as they now stand, keeping those of close calls."""
        standing, known = ({ruling.dispute for ruling in some} for some in (rulings, self.rulings))
        kept = [ruling for ruling in self.rulings if ruling.dispute is None or ruling.dispute in standing]
        return self.with_rulings([*kept, *(ruling for ruling in rulings if ruling.dispute not in known)])

    def with_stands(self, stands: Iterable[Stand]) -> "Table":
        """Add stands, or replace those with the same ids."""
        return replace(self, stands=self.stands | {stand.id: stand for stand in stands})

    def with_places(self, places: Mapping[str, Place]) -> "Table":
        """Put stands down, bringing them into play if they were not."""
        return self.with_stands(self.stands[stand].put(place) for stand, place in places.items())

    def following(self, places: Mapping[str, Place]) -> "Table":
        """Take in where stands now are. Those out of play stay out, wherever their tags lie."""
        moved = {
            key: place
            for key, place in places.items()
            if (stand := self.stands.get(key)) and stand.in_play and stand.place != place
        }
        return self.with_places(moved).with_rulings(self.rulings) if moved else self

    def lifting(self, stands: Iterable[str]) -> "Table":
        """Take stands out of play. They stay with their unit, so that an umpire's edit can bring them back."""
        return self.with_stands(replace(self.stands[key], in_play=False, place=None) for key in stands)

    def releasing(self, unit: str) -> "Table":
        """Lift a unit for good, freeing any spare stands that it used."""
        table = self.lifting(stand.id for stand in self.all_of(unit))
        return table.with_stands(replace(stand, unit="") for stand in table.all_of(unit) if stand.spare)


@game_cache(maxsize=256)
def _union(terrain: tuple[Terrain, ...]) -> BaseGeometry:
    shape = shapely.union_all([piece.shape for piece in terrain]) if terrain else shapely.Polygon()
    shapely.prepare(shape)
    return shape
