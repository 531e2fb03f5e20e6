"""Where the stands are right now: what the cameras say, overruled by what people placed by hand."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from pydantic import BaseModel

from rules.table.pieces import ErrorParts, Place, Point
from rules.table.ranges import turn_between
from vision.live_tracker import LiveTracker
from vision.roster import Doubt, Fix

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
        self.recalled = False  # the picture is from before the game was put away
        self._paths: dict[str, tuple[Point, ...]] = {}

    def sightings(self) -> dict[str, StandPosition]:
        now, fixes = self.live_tracker.now(), self.live_tracker.stands
        self._paths |= {move.stand: move.path for move in self.live_tracker.take_moves()}
        self.by_hand = {key: hand for key, hand in self.by_hand.items() if not _moved(hand, fixes.get(key))}
        seen = {
            key: StandPosition(
                place_of(fix), fix.state, 0.0 if fix.state == "seen" else max(now - fix.seen_at, 0.0)
            )
            for key, fix in fixes.items()
        }
        return seen | {key: StandPosition(hand.place, "hand") for key, hand in self.by_hand.items()}

    def places(self) -> dict[str, Place]:
        return {key: sighting.place for key, sighting in self.sightings().items()}

    def with_hand(self, places: Mapping[str, Place]) -> dict[str, ByHand]:
        """What `by_hand` becomes when these stands are placed."""
        fixes = self.live_tracker.stands
        return self.by_hand | {
            key: ByHand(place=place, instead_of=place_of(fixes[key]) if key in fixes else None)
            for key, place in places.items()
        }

    def path(self, stand: str, start: Point, end: Point) -> list[Point] | None:
        """The way that a stand was seen to go, if it went from start to end in one move."""
        path = self._paths.get(stand, ())
        if len(path) > 2 and math.dist(path[0], start) < 2 * SHIFT and math.dist(path[-1], end) < 2 * SHIFT:
            return list(path)
        return None


def _moved(hand: ByHand, fix: Fix | None) -> bool:
    if fix is None or fix.state != "seen":
        return False
    old = hand.instead_of
    return (
        old is None
        or math.dist(old.point, (fix.x, fix.y)) > SHIFT + fix.error
        or abs(turn_between(old.facing, fix.facing)) > TURN
    )
