"""Where the stands are right now: what the cameras say, overruled by what people placed by hand."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from rules.table.pieces import ErrorParts, Place, Point
from rules.table.ranges import turn_between
from vision.formations.inferring import path_beside
from vision.live_tracker import LiveTracker
from vision.roster import Doubt, Fix

if TYPE_CHECKING:
    from battle.formations.labelled_units import LabelledUnits

Whereabouts = Literal["seen", "held", "gone", "hand"]

# A tagged stand that was placed by hand goes back to the camera once it is seen to move this much.
SHIFT = 0.2  # inches
TURN = 10.0  # degrees


class ByHand(BaseModel, frozen=True):
    place: Place
    instead_of: Place | None = None  # what the camera said at the time


@dataclass(frozen=True)
class StandPosition:
    place: Place
    state: Whereabouts
    age: float = 0.0  # seconds since a held or gone stand was in view


def place_of(fix: Fix) -> Place:
    inferred = fix.inferred and not fix.by_hand
    height = fix.ground if fix.doubt and not inferred else None
    parts = _error_parts(fix.doubt) if fix.doubt else None
    return Place(
        fix.x, fix.y, fix.facing, fix.error, fix.facing_error, height=height, parts=parts, inferred=inferred
    )


def position_of(fix: Fix, now: float) -> StandPosition:
    return StandPosition(
        place_of(fix), fix.state, 0.0 if fix.state == "seen" else max(now - fix.seen_at, 0.0)
    )


@lru_cache(maxsize=4096)
def _error_parts(doubt: Doubt) -> ErrorParts:
    xx, xy, yy = doubt.own
    a, b, c = (round(1000 * part) for part in (xx**0.5, xy / xx**0.5, max(yy - xy**2 / xx, 0) ** 0.5))
    shared = tuple(round(1000 * part) for cause in doubt.shared for part in (cause.real, cause.imag))
    return ErrorParts(doubt.calibration, (a, b, c), shared)


class Positions:
    def __init__(self, live_tracker: LiveTracker) -> None:
        self.live_tracker = live_tracker
        self.by_hand: dict[str, ByHand] = {}
        self.labelled: LabelledUnits | None = None  # once the game's books are open
        self.recalled = False  # the picture is from before the game was put away
        self._paths: dict[str, tuple[Point, ...]] = {}

    def sightings(self) -> dict[str, StandPosition]:
        seen = self._by_camera()
        self._paths |= {move.stand: move.path for move in self.live_tracker.take_moves()}
        moved = {key for key, hand in self.by_hand.items() if _moved(hand, seen.get(key))}
        for unit in self.labelled or () if moved else ():
            if moved & unit.members.keys():
                moved |= unit.members.keys()
                unit.handed_back()
        self.by_hand = {key: hand for key, hand in self.by_hand.items() if key not in moved}
        return seen | {key: StandPosition(hand.place, "hand") for key, hand in self.by_hand.items()}

    def _by_camera(self) -> dict[str, StandPosition]:
        now, labels = self.live_tracker.now(), self.labelled.labels if self.labelled else ()
        seen = {
            key: position_of(fix, now) for key, fix in self.live_tracker.fixes.items() if key not in labels
        }
        return seen | self.labelled.sightings(self.live_tracker) if self.labelled else seen

    def places(self) -> dict[str, Place]:
        return {key: sighting.place for key, sighting in self.sightings().items()}

    def with_hand(self, places: Mapping[str, Place]) -> dict[str, ByHand]:
        """What `by_hand` becomes when these stands are placed."""
        seen = self._by_camera() if places else {}
        return self.by_hand | {
            key: ByHand(place=place, instead_of=seen[key].place if key in seen else None)
            for key, place in places.items()
        }

    def path(self, stand: str, start: Point, end: Point) -> list[Point] | None:
        """The way that a stand was seen to go, if it went from start to end in one move."""
        if unit := next((unit for unit in self.labelled or () if stand in unit.members), None):
            led, reach = self._paths.get(unit.layout.labels[0].stand, ()), unit.reach(stand)
            beside = len(led) > 2 and all(
                abs(math.dist(own, label) - reach) < 2 * SHIFT
                for own, label in ((start, led[0]), (end, led[-1]))
            )
            return list(path_beside(led, start, end)) if beside else None
        path = self._paths.get(stand, ())
        if len(path) > 2 and math.dist(path[0], start) < 2 * SHIFT and math.dist(path[-1], end) < 2 * SHIFT:
            return list(path)
        return None


def _moved(hand: ByHand, seen: StandPosition | None) -> bool:
    if seen is None or seen.state != "seen":
        return False
    old, new = hand.instead_of, seen.place
    return (
        old is None
        or math.dist(old.point, new.point) > SHIFT + new.error
        or abs(turn_between(old.facing, new.facing)) > TURN
    )
