"""Which stands have been shifted, how long they have been at rest, and which shifts are no move."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from battle.positions import StandPosition
from rules.engine import FREE_TWIST, NUDGE, TWIST, has_left, rightful
from rules.kit.formations import widest_gap
from rules.state import State
from rules.table.footprints import moved
from rules.table.moves import Places, put
from rules.table.pieces import Place, Stand
from rules.table.ranges import turn_between

# Inches.
SHOVE = 1.0  # as far as a sleeve pushes a stand
DETACHED = 12.0  # further from its unit than before, a stand has been put aside and not sent on ahead
JOLT = 2.0  # as far as a knock on the table does
LOOSER = 1.5  # by which a unit's widest gap may grow, if it is not still on its way

TURNED = 10.0  # degrees that show that a stand has been handled
AFTERSHOCK = 4.0  # seconds after a knock, in which stands that were covered may come into view
DRAG_LASTS = 10.0  # seconds after which a drag that never ended counts as dropped


class Rest(IntEnum):
    """How long stands have lain still. Each value is its least seconds."""

    NONE = 0
    SHORT = 1  # enough for a unit whose every stand has been moved
    LONG = 4  # enough where more stands might follow
    ABANDONED = 30


@dataclass(frozen=True)
class Shift:
    """Stands that are not where they last counted."""

    unit: str
    starts: Sequence[Stand]
    ends: Places
    handled: frozenset[str]  # the stands that have been moved
    guessed: Places  # for those left behind that are out of view: where they are if they kept formation
    distance: float  # the furthest that any has gone
    rest: Rest
    since: float
    free: bool = False  # no move is against the rules

    @property
    def whole(self) -> bool:
        return len(self.handled) == len(self.starts)

    @property
    def most(self) -> bool:
        return 2 * len(self.handled) > len(self.starts)

    @property
    def after(self) -> list[Stand]:
        return put(self.starts, self.ends)

    @property
    def together(self) -> bool:
        return not self.guessed and widest_gap(self.after) <= widest_gap(self.starts) + LOOSER

    @property
    def finished(self) -> bool:
        """Whether the player seems to be done with them."""
        if self.whole:
            return self.rest >= Rest.SHORT
        if self.free and self.rest == Rest.ABANDONED and not self.guessed:
            return widest_gap(self.after) <= widest_gap(self.starts) + DETACHED
        return self.rest >= Rest.LONG and self.most and self.together


@dataclass
class _Watched:
    seen: StandPosition
    place: Place  # as of its last change
    since: float
    rested: Place  # where it last lay at rest
    first: Place
    rest: Rest = Rest.NONE


class TableWatch:
    def __init__(self) -> None:
        self.free = False  # no move is against the rules, so slighter ones count
        self.revision = 0  # rises whenever a shift might be another
        self.now = 0.0
        self._stands: dict[str, _Watched] = {}
        self._ignored: Places = {}  # places that stands got to by no move
        self._knocked_at = -math.inf

    @property
    def sightings(self) -> dict[str, StandPosition]:
        return {key: watched.seen for key, watched in self._stands.items()}

    @property
    def places(self) -> Places:
        return {key: watched.seen.place for key, watched in self._stands.items()}

    @property
    def ignored(self) -> Collection[str]:
        return self._ignored.keys()

    def look(
        self,
        seconds: float,
        sightings: Mapping[str, StandPosition],
        stands: Mapping[str, Stand],
        sides: Mapping[str, str],
        rested: Mapping[str, float],
    ) -> None:
        """Take in the table, `seconds` after the last look. `rested` says how long some stands count as still."""
        self.now += seconds
        for key in self._stands.keys() - sightings.keys():
            del self._stands[key]
            self.revision += 1
        for key, seen in sightings.items():
            if key in stands:
                self._see(stands[key], seen)
        for key in rested.keys() & self._stands.keys():
            watched, since = self._stands[key], self.now - rested[key]
            watched.since = since if since > self.now else min(since, watched.since)
        self._feel_for_knock(stands, sides)
        for watched in self._stands.values():
            rest = max((rest for rest in Rest if self.now - watched.since >= rest), default=Rest.NONE)
            self.revision += rest != watched.rest
            watched.rest = rest
            if rest:
                watched.rested = watched.place

    def _see(self, stand: Stand, seen: StandPosition) -> None:
        place, watched = seen.place, self._stands.get(stand.id)
        if watched is None:
            self._stands[stand.id] = _Watched(seen, place, self.now, stand.place or place, place)
        elif (place, seen.state) == (watched.seen.place, watched.seen.state):
            return
        else:
            lifted_or_back = (seen.state == "gone") != (watched.seen.state == "gone")
            if lifted_or_back or _differ(stand, watched.place, place):
                watched.place, watched.since = place, self.now
            watched.seen = seen
        self.revision += 1

    def _feel_for_knock(self, stands: Mapping[str, Stand], sides: Mapping[str, str]) -> None:
        """Several units that jump a little, all at once, have not been moved by anyone."""
        jumps: dict[str, dict[str, float]] = {}
        settling = False
        for key, watched in self._stands.items():
            stand = stands.get(key)
            down = watched.since <= self.now
            if stand and stand.in_play and down and _differ(stand, watched.rested, watched.place):
                jumps.setdefault(stand.unit, {})[key] = math.dist(watched.rested.point, watched.place.point)
                settling |= self.now - watched.since >= Rest.SHORT
        small = {unit: each for unit, each in jumps.items() if max(each.values()) <= JOLT}
        slight = {unit: each for unit, each in small.items() if max(each.values()) <= SHOVE}
        if not settling:
            return
        if len({sides.get(unit) for unit in small}) > 1 and len(small) >= min(len(sides), 3):
            self._knocked_at, knocked = self.now, small
        elif len(slight) > 1 or self.now - self._knocked_at < AFTERSHOCK:
            knocked = slight
        else:
            return
        for key in (key for each in knocked.values() for key in each):
            watched, stand = self._stands[key], stands[key]
            # One that was part of the way through a move is still on its way.
            if not (stand.place and has_left(stand.put(self._ignored.get(key, stand.place)), watched.rested)):
                self.ignore([key])
            watched.rested = watched.place

    def ignore(self, stands: Iterable[str]) -> None:
        """Where these now are is no move. A move that takes them on from there is still measured from their starts."""
        self._ignored |= {key: self._stands[key].seen.place for key in stands if key in self._stands}
        self.revision += 1

    def forget_settled(self, state: State) -> None:
        """Stop ignoring stands that are where they belong, or have left play."""
        for key, place in list(self._ignored.items()):
            stand = state.table.stands.get(key)
            if not (stand and stand.in_play and stand.place) or not all(
                _differ(stand, rightful(state, stand).at, each)
                for each in (place, self.last_moved_to(key) or place)
            ):
                del self._ignored[key]

    def rest(self, stands: Iterable[str]) -> Rest:
        return min((self._stands[key].rest for key in stands if key in self._stands), default=Rest.NONE)

    def last_moved_to(self, stand: str) -> Place | None:
        return self._stands[stand].place if stand in self._stands else None

    def first_place(self, stand: str) -> Place | None:
        return self._stands[stand].first if stand in self._stands else None

    def shift(self, unit: str, starts: Sequence[Stand], *, finely: bool = False) -> Shift | None:
        """None where the stands have only been bumped. `finely` takes any shift that can be measured."""
        known = [self._stands[stand.id] for stand in starts if stand.id in self._stands]
        ends = {s.id: self._stands[s.id].seen.place if s.id in self._stands else s.at for s in starts}
        lain = [
            stand.put(self._ignored[stand.id]) if stand.id in self._ignored else stand for stand in starts
        ]
        twist = FREE_TWIST if self.free else TWIST
        if not any(_differ(s, s.at, ends[s.id]) if finely else has_left(s, ends[s.id], twist) for s in lain):
            return None
        distances = [math.dist(stand.at.point, ends[stand.id].point) for stand in starts]
        if lain != list(starts) and max(distances) <= SHOVE:
            return None  # put back, if not very neatly
        least = min(NUDGE, max(distances) / 3)
        handled = [
            s
            for s, was in zip(starts, lain, strict=True)
            if _handled(s, ends, least) and _handled(was, ends, least)
        ]
        unseen = [s for s in starts if s not in handled and self._out_of_view(s.id)]
        guessed = (
            {s.id: _following(s, handled, ends) for s in unseen} if handled and max(distances) > SHOVE else {}
        )
        rest = min(watched.rest for watched in known)
        # A hand that is over a stand may not have let go of it.
        if rest < Rest.LONG and any(self._out_of_view(stand.id) for stand in handled):
            rest = Rest.NONE
        since, keys = max(watched.since for watched in known), frozenset(stand.id for stand in handled)
        return Shift(unit, starts, ends | guessed, keys, guessed, max(distances), rest, since, self.free)

    def _out_of_view(self, stand: str) -> bool:
        return stand in self._stands and self._stands[stand].seen.state in ("held", "gone")


def _differ(stand: Stand, one: Place, other: Place) -> bool:
    return one != other and moved([replace(stand, place=one)], [replace(stand, place=other)])


def _handled(stand: Stand, ends: Places, least: float) -> bool:
    end = ends[stand.id]
    turned = abs(turn_between(stand.at.facing, end.facing)) > TURNED
    return _differ(stand, stand.at, end) and (turned or math.dist(stand.at.point, end.point) > least)


def _following(stand: Stand, leaders: Sequence[Stand], ends: Places) -> Place:
    leader = min(leaders, key=lambda each: math.dist(each.at.point, stand.at.point))
    to = ends[leader.id]
    facing = (stand.at.facing + to.facing - leader.at.facing) % 360
    return Place(*to.offset(*leader.at.relative(stand.at.point)), facing)
