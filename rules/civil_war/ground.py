"""The battlefield: the two ends, the river and its crossings, and the ways that the train and boat run."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import shapely
from shapely.geometry.base import BaseGeometry

from rules.caching import game_cache
from rules.civil_war.state import Force, War
from rules.kit.units import apart, closest
from rules.table.centre_line import centre_line
from rules.table.moves import along
from rules.table.obstacles import SightRules
from rules.table.pieces import Point, Stand, Terrain, middle
from rules.table.table import Table

SEAM = 0.25  # pieces traced this near each other are taken to meet


@dataclass(frozen=True)
class Crossing:
    """The ice bridge."""

    shape: BaseGeometry
    banks: tuple[Point, Point]  # a point on dry land at each end
    water: BaseGeometry  # what still cannot be crossed


class Field:
    """What follows from the terrain alone."""

    def __init__(self, size: Point, terrain: tuple[Terrain, ...]) -> None:
        self._table = Table(size, terrain)
        self.river = self._table.ground("river", "ice")
        self.ice = self._table.ground("ice")
        self._crossings: dict[tuple[float, float], Crossing | None] = {}

    @cached_property
    def bridge(self) -> BaseGeometry:
        """The railway bridge: a marked one that the railway meets, or else where it crosses the river."""
        railway = self._table.ground("railway")
        marked = [piece.shape for piece in self._table.terrain if piece.kind == "bridge"]
        if carrying := [shape for shape in marked if shapely.dwithin(shape, railway, SEAM)]:
            return shapely.union_all(carrying)
        crossing = railway.intersection(self.river)
        return crossing if crossing.area or not marked else marked[0]

    @cached_property
    def water(self) -> BaseGeometry:
        """What troops cannot enter."""
        decks = self._table.ground("bridge", "railway").buffer(SEAM, join_style="mitre")
        return _prepared(self.river.difference(decks))

    @cached_property
    def track(self) -> BaseGeometry:
        """The railway, joined over its bridge if it was traced up to each end of that."""
        railway = self._table.ground("railway").buffer(SEAM, join_style="mitre")
        return railway if len(shapely.get_parts(railway)) < 2 else railway.union(self.bridge)

    @cached_property
    def channel(self) -> BaseGeometry:
        """The river, joined under its bridges in the same way."""
        river = self.river.buffer(SEAM, join_style="mitre")
        return river if len(shapely.get_parts(river)) < 2 else river.union(self._table.ground("bridge"))

    def crossing(self, upstream: float, width: float) -> Crossing | None:
        """The ice this far up the river from the railway bridge. None if the table ends first."""
        if (upstream, width) not in self._crossings:
            self._crossings[upstream, width] = self._crossing(upstream, width)
        return self._crossings[upstream, width]

    def _crossing(self, upstream: float, width: float) -> Crossing | None:
        if self.river.is_empty or self.bridge.is_empty:
            return None
        river = min(shapely.get_parts(self.channel), key=self.bridge.distance)
        line, marker = centre_line(river), self._table.ground("upstream")
        first, last = shapely.get_point(line, [0, -1])
        if (
            first.x + first.y > last.x + last.y
            if marker.is_empty
            else marker.distance(first) < marker.distance(last)
        ):
            line = line.reverse()
        start = line.project(self.bridge.centroid)
        if start + upstream > line.length:
            return None
        here, span = along(line, start + upstream), river.length
        band = shapely.LineString([here.offset(-span, 0), here.offset(span, 0)]).buffer(width / 2)
        shape = min(shapely.get_parts(band.intersection(river)), key=shapely.Point(here.point).distance)
        across = [here.relative((x, y))[0] for x, y in shapely.get_coordinates(shape)]
        banks = here.offset(min(across) - width, 0), here.offset(max(across) + width, 0)
        return Crossing(shape, banks, _prepared(self.water.difference(shape)))


def _prepared(shape: BaseGeometry) -> BaseGeometry:
    shapely.prepare(shape)
    return shape


_field = game_cache(maxsize=16)(Field)


def field(state: War) -> Field:
    table = state.table
    if Field not in table.memo:
        table.memo[Field] = _field(table.size, table.terrain)
    found: Field = table.memo[Field]
    return found


def sight_rules(state: War) -> SightRules:
    return SightRules(state.charts.fire.sight_into_woods)


def ice_bridge(state: War) -> Crossing | None:
    """Where the ice bridge would be, whether or not anyone holds its card."""
    return field(state).crossing(state.charts.cards.ice_upstream, state.charts.ice_bridge.width)


def on_ice_bridge(state: War, unit: Force) -> bool:
    """Whether a unit has begun to cross by the ice and is not yet all over."""
    card, crossing = state.card("ice"), ice_bridge(state)
    if not (card and card.crossed and crossing):
        return False
    centres = shapely.MultiPoint([stand.at.point for stand in state.table.of(unit.id)]).convex_hull
    return centres.intersection(crossing.shape).intersects(field(state).river)


def water_for(state: War, unit: Force) -> BaseGeometry:
    crossing = ice_bridge(state)
    return crossing.water if crossing and on_ice_bridge(state, unit) else field(state).water


def _axis(state: War) -> int:
    """The ends of a table are its short edges."""
    return int(state.table.size[1] > state.table.size[0])


def red_end_low(state: War) -> bool:
    """Which end is Red's: until the game starts, that follows from where the troops stand."""
    if state.turn:
        return state.red_end_low
    axis = _axis(state)
    red, white = (
        fmean(
            [s.at.point[axis] for unit in state.living if unit.side == side for s in state.table.of(unit.id)]
            or [state.table.size[axis] / 2]
        )
        for side in ("red", "white")
    )
    return red <= white


def home(state: War, side: str) -> shapely.Polygon:
    """Where a side deploys, at its rear."""
    axis, depth = _axis(state), state.charts.game.deploy_within
    low, high = [0.0, 0.0], list(state.table.size)
    if red_end_low(state) == (side == "red"):
        high[axis] = min(depth, high[axis])
    else:
        low[axis] = max(high[axis] - depth, 0)
    return shapely.box(low[0], low[1], high[0], high[1])


def out_of_place(state: War) -> list[Force]:
    """Units that are deployed too far forward. The boat starts wherever the river lets it."""
    homes = {side: home(state, side) for side in ("red", "white")}
    return [
        unit
        for unit in state.living
        if unit.type != "gunboat"
        and any(homes[unit.side].distance(s.footprint) > s.slack + 1e-6 for s in state.table.of(unit.id))
    ]


def nearest_enemy(state: War, unit: Force, table: Table | None = None) -> tuple[float, Force] | None:
    table = table or state.table
    enemy = closest(table, table.of(unit.id), state.enemies(unit))
    return (apart(table, table.of(unit.id), table.of(enemy.id)), enemy) if enemy else None


def centre(state: War, unit: Force) -> Point:
    return middle(state.table.of(unit.id)).point


def range_to(table: Table, stand: Stand, shape: BaseGeometry) -> float:
    """From a stand's edge to a piece of ground."""
    core, radius = stand.core
    return table.stretch(shape.distance(core) - radius, stand)
