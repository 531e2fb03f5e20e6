"""The things on a table: stands, their places, and terrain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import shapely
from shapely.geometry.base import BaseGeometry

from rules.caching import game_cache
from rules.errors import Refused

Point = tuple[float, float]

MOST_RINGS = 50  # lobes and holes of an outline. With more it is a scribble.
SPECK, FINEST = (
    1.0,
    0.02,
)  # a scribble's gaps of fewer square inches, and detail of fewer inches, mean nothing


@dataclass(frozen=True)
class ErrorParts:
    """What a measured place's error is made of, as standard deviations in thousandths of an inch.

    Places from one calibration share its causes of error, so most of a cause cancels in a range between them.
    """

    calibration: int
    own: tuple[int, int, int]  # a, b, c: one cause moves this place alone by (a, b), and another by (0, c)
    shared: tuple[int, ...] = ()  # x, y, x, y ...: how far each shared cause moves it


@dataclass(frozen=True)
class Place:
    """The centre and facing of a footprint, each with a 95% bound on its error."""

    x: float
    y: float
    facing: float = 0.0
    error: float = 0.0
    facing_error: float = 0.0
    by_hand: bool = False  # a person or a rule put it here, and no camera measured it
    height: float | None = None  # of the ground under it, where a camera measured that
    parts: ErrorParts | None = None
    inferred: bool = False  # a camera placed it from its unit's label and formation

    def __post_init__(self) -> None:
        if not self.error:  # all that older games and callers say of a place given by hand
            object.__setattr__(self, "by_hand", True)

    @property
    def point(self) -> Point:
        return self.x, self.y

    def offset(self, right: float, ahead: float) -> Point:
        """The table point at these distances in the place's own frame."""
        sin, cos = math.sin(math.radians(self.facing)), math.cos(math.radians(self.facing))
        return self.x + right * cos + ahead * sin, self.y - right * sin + ahead * cos

    def relative(self, point: Point) -> Point:
        """How far a table point lies to the right and ahead: the inverse of `offset`."""
        sin, cos = math.sin(math.radians(self.facing)), math.cos(math.radians(self.facing))
        dx, dy = point[0] - self.x, point[1] - self.y
        return dx * cos - dy * sin, dx * sin + dy * cos


@dataclass(frozen=True)
class Stand:
    id: str
    unit: str  # empty for a spare that no unit is using
    size: Point  # frontage and depth; both are the diameter of a round stand
    round: bool = False
    figures: int = 1
    ranks: int = 1
    wounded: int = 0
    place: Place | None = None  # None until it has been seen or placed
    in_play: bool = True  # False while it is lifted, hidden, in reserve or spare
    spare: bool = False
    oval: bool = False  # an ellipse of its size

    @property
    def at(self) -> Place:
        """The place of a stand that must have one."""
        if self.place is None:
            raise Refused(f"Stand {self.id} has not been seen. Uncover its tag, or place it by hand.")
        return self.place

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Stands are keys of several caches, and hashing every field each time is slow."""
        return hash((self.id, self.place))

    @cached_property
    def footprint(self) -> shapely.Polygon:
        return _footprint(self.size, 32 if self.round else 64 if self.oval else 4, self.at)

    @cached_property
    def core(self) -> tuple[BaseGeometry, float]:
        """What ranges are measured from: a shape and the radius around it. It follows a curve more closely."""
        if self.round:
            return shapely.Point(self.at.point), self.size[0] / 2
        return _footprint(self.size, 512, self.at) if self.oval else self.footprint, 0.0

    @cached_property
    def front(self) -> Point:
        """The midpoint of the front edge."""
        return self.at.offset(0, self.size[1] / 2)

    @cached_property
    def slack(self) -> float:
        """How far any point of the outline may be from where it was measured."""
        swing = 0 if self.round else math.hypot(*self.size) / 2 * math.radians(self.at.facing_error)
        return math.hypot(self.at.error, swing)

    def figure(self, number: int) -> Point:
        """Where a figure stands, counting from 0 at the left of the front rank."""
        files = math.ceil(self.figures / self.ranks)
        rank, file = divmod(number, files)
        in_rank = min(files, self.figures - rank * files)
        frontage, depth = self.size
        return self.at.offset(
            frontage * ((file + 0.5) / in_rank - 0.5), depth * (0.5 - (rank + 0.5) / self.ranks)
        )

    def put(self, place: Place) -> "Stand":
        return replace(self, place=place, in_play=True)


@game_cache(maxsize=16384)
def _footprint(size: Point, sides: int, place: Place) -> shapely.Polygon:
    """Corners run anticlockwise, which the sight code relies on."""
    right, ahead = size[0] / 2, size[1] / 2
    if sides > 4:
        turns = [step * math.tau / sides for step in range(sides)]
        return shapely.Polygon([place.offset(right * math.cos(t), ahead * math.sin(t)) for t in turns])
    corners = [(-right, -ahead), (right, -ahead), (right, ahead), (-right, ahead)]
    return shapely.polygons([place.offset(*corner) for corner in corners])


def spot(point: Point, error: float = 0.0) -> Stand:
    """A bare point as a stand, so that it can be measured like one."""
    return Stand("", "", (1e-6, 1e-6), place=Place(*point, error=error))


def middle(stands: Sequence[Stand]) -> Place:
    """A unit's place: the mean of its stands' centres and the circular mean of their facings."""
    places = [stand.at for stand in stands]
    east = sum(math.sin(math.radians(place.facing)) for place in places)
    north = sum(math.cos(math.radians(place.facing)) for place in places)
    return Place(
        fmean(place.x for place in places),
        fmean(place.y for place in places),
        round(math.degrees(math.atan2(east, north)), 9) % 360,
        max(place.error for place in places),
        max(place.facing_error for place in places),
    )


@dataclass(frozen=True)
class Terrain:
    kind: str
    outline: tuple[Point, ...]
    height: float = 0.0
    name: str = ""
    tall: float | None = None  # how far it rises above its ground, where sight goes by height

    @cached_property
    def shape(self) -> BaseGeometry:
        return _enclosed(self.outline)

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        return self.shape.bounds

    def holds(self, stand: Stand) -> bool:
        """A stand is in or on terrain when its centre is."""
        (x, y), (left, near, right, far) = stand.at.point, self.bounds
        return left <= x <= right and near <= y <= far and bool(shapely.intersects_xy(self.shape, x, y))


@game_cache(maxsize=512)
def _enclosed(outline: tuple[Point, ...]) -> BaseGeometry:
    """A traced outline often crosses itself. This keeps every lobe."""
    shape = shapely.make_valid(shapely.Polygon(outline), method="structure", keep_collapsed=False)
    if len(shapely.get_rings(shapely.get_parts(shape))) > MOST_RINGS:
        shape = _filled_in(shape)
    shapely.prepare(shape)
    return shape


def _filled_in(scribble: BaseGeometry) -> BaseGeometry:
    """Each speck would be a further edge for every sight line and route to pass."""
    around = scribble.envelope.buffer(1, join_style="mitre")
    gaps = [gap for gap in shapely.get_parts(around - scribble) if gap.area >= SPECK]
    return (around - shapely.MultiPolygon(gaps)).simplify(FINEST)
