"""Watches the table through a live game, on background threads, so that nobody waits for a camera."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Self

from calibration.camera import Camera, Prior
from calibration.corners import CornerFit
from calibration.errors import PictureError
from vision.formations.inferring import Fitted, with_formations
from vision.frame import Frame
from vision.overhead import CameraFrame, Overhead, Region, overhead
from vision.points import Measures, fix_at
from vision.roster import Fix, Layout, SeenMove, TagRoster, UnknownTag
from vision.sources import open_sources, read_picture
from vision.sources.arrival import Arrival
from vision.sources.feed import Feed, Status
from vision.sources.playback import Playback
from vision.surveying import glance
from vision.tapped_corners import TappedCorners
from vision.tracking.tracker import Tracker

log = logging.getLogger(__name__)

Tap = Callable[[int | None, float, Arrival], None]

# Seconds between looks. Decoding is most of the cost, and a table is still for nearly all of an evening.
_LOOK_SECONDS = 1 / 15  # at a file, which is decoded anyway; and for a camera's picture that is late
_STIRRING_SECONDS, _STILL_SECONDS = 0.125, 0.33  # at a camera
_SECOND_LOOKS = 30  # at a file that has stopped, so that what moved last is seen to come to rest
_STOPPED = ("photo", "paused", "ended")
_FAULT = "Tracking hit a fault and has started again. If this stays, place the stands by hand."
OFF_CORNERS = "The table is not where its corners were tapped. Tap them again, from the menu."
_Wanted = tuple[TagRoster | None, tuple[Prior, ...], TappedCorners | None]


@dataclass(frozen=True)
class _Sight:
    """What the tracker last made of the table. Replaced whole, so that readers need no lock."""

    roster: TagRoster | None = None
    fixes: dict[str, Fix] = field(default_factory=dict)
    fitted: Fitted = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    unknown: tuple[UnknownTag, ...] = ()
    cameras: dict[int | None, Camera] = field(default_factory=dict)  # None is the last photo's
    measures: dict[int | None, Measures] = field(default_factory=dict)  # for each of those
    frames: dict[int | None, Frame] = field(default_factory=dict)
    states: tuple[tuple[str, str], ...] = ()


class LiveTracker:
    """Every method may be called from any thread. With no roster it gives previews only."""

    def __init__(
        self,
        roster: TagRoster | None,
        sources: Sequence[str] = (),
        priors: Sequence[Prior] = (),
        loop: bool = False,
        paused: bool = False,
        corners: TappedCorners | None = None,
    ) -> None:
        opened = open_sources(sources)
        self.sources = tuple(sources)  # these may hold passwords
        self.revision = 0  # rises when fixes, moves, warnings, unknown tags or a camera's state change
        self.picture_revision = 0
        self._started = time.monotonic()
        self._sight = _Sight()
        self._wanted: _Wanted = roster, tuple(priors), corners
        self._layouts: tuple[Layout, ...] | None = None
        self._moves: deque[SeenMove] = deque(maxlen=5000)
        self._taps: dict[object, Tap] = {}
        self._arrivals: dict[int | None, Arrival] = {}
        self._drawn: tuple[object, Overhead | None] = None, None
        self._closed, self._looked = threading.Event(), threading.Condition()
        self._ready_for: object = None

        self._tracking = threading.Lock()  # guards the fields below
        self._tracker: Tracker | None = None
        self._built_for: _Wanted | None = None
        self._tapped: dict[int | None, CornerFit] = {}  # for the frames in which the corners hold
        self._frames: dict[int | None, Frame] = {}
        self._looks_left: dict[int, int] = {}
        self._next_look: dict[int, float] = {}  # at each camera
        self._inherited: dict[str, Fix] = {}
        self._tracked: dict[str, Fix] | None = None
        self._unpublished: list[SeenMove] = []
        self._trouble = ""

        self._feeds = [
            Feed(source.name, source.connect, partial(self._deliver, index))
            if source.live
            else Playback(source, partial(self._deliver, index), loop, paused)
            for index, source in enumerate(opened)
        ]
        self._watcher = threading.Thread(target=self._watch, name="tracker", daemon=True)
        self._watcher.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed.set()
        for feed in self._feeds:
            feed.close()
        self._watcher.join()

    def now(self) -> float:
        """The clock of frames and of `Fix.seen_at`."""
        return time.monotonic() - self._started

    @property
    def fixes(self) -> dict[str, Fix]:
        """What the tags say, by the stand that the roster has each on."""
        return self._sight.fixes

    @property
    def stands(self) -> dict[str, Fix]:
        """With the untagged stands of labelled units, as the roster has them drawn up."""
        sight = self._sight
        return with_formations(sight.roster.layouts if sight.roster else (), sight.fixes, sight.fitted)

    @property
    def fitted(self) -> Fitted:
        return self._sight.fitted

    def look_for(self, layouts: tuple[Layout, ...]) -> None:
        """From now on, these are fitted to the picture in place of the roster's."""
        if layouts != self._layouts:
            self._layouts = layouts

    @property
    def unknown(self) -> tuple[UnknownTag, ...]:
        return self._sight.unknown

    @property
    def warnings(self) -> list[str]:
        return [*(status.problem for status in self.statuses if status.problem), *self._sight.warnings]

    @property
    def statuses(self) -> list[Status]:
        return [feed.status for feed in self._feeds]

    def take_moves(self) -> list[SeenMove]:
        """The moves since the last call."""
        with self._looked:
            return [self._moves.popleft() for _ in range(len(self._moves))]

    def wait_ready(self, seconds: float) -> bool:
        """Waits until every source is lost or has been looked at with the current roster."""
        with self._looked:
            return self._looked.wait_for(lambda: self._ready_for is self._wanted, seconds)

    def wait_for_look(self, seconds: float) -> None:
        with self._looked:
            self._looked.wait(seconds)

    def views(self) -> list[CameraFrame]:
        """The newest calibrated frames. A photo takes their place when no camera is running."""
        return self._views(self._sight)

    def overhead(self, width_px: int | None = None, region: Region | None = None) -> Overhead | None:
        revision, sight = self.picture_revision, self._sight
        if sight.roster is None or not (views := self._views(sight)):
            return None
        key, drawn = self._drawn
        if key != (revision, width_px, region):
            drawn = overhead(
                views, region or Region.of_table(sight.roster.size), width_px, sight.roster.hills
            )
            self._drawn = (revision, width_px, region), drawn
        return drawn

    def raw(self, index: int | None) -> tuple[Frame, Camera | None] | None:
        """A source's newest frame, even while the tracker is busy. None names the last photo sent."""
        arrival, sight = self._arrivals.get(index), self._sight
        frame = (arrival and arrival.frame()) or sight.frames.get(index)
        if frame is None:
            return None
        current = index is not None or (None in sight.frames and sight.frames[None].grey is frame.grey)
        return frame, sight.cameras.get(index) if current else None

    def camera(self, index: int) -> Camera | None:
        return self._sight.cameras.get(index)

    def prior(self, index: int | None) -> Prior:
        priors = self._wanted[1]
        return priors[index] if index is not None and index < len(priors) else Prior()

    @property
    def by_corners(self) -> bool:
        """Whether the picture is measured by the table's tapped corners, and not by anchors."""
        return any(isinstance(each, CornerFit) for each in self._measuring())

    def fix_at(self, point: tuple[float, float], slop: float) -> Fix | None:
        """A point that was picked on the picture from above, with its error. None if there is no picture."""
        above = min(self._measuring(), key=lambda by: math.dist(point, by.camera.position[:2]), default=None)
        return fix_at(point, slop, above) if above else None

    def _measuring(self) -> list[Measures]:
        sight = self._sight
        shown = [view.camera for view in self._views(sight)]
        return [sight.measures[index] for index, camera in sight.cameras.items() if camera in shown]

    def send_photo(self, data: bytes) -> None:
        """Takes a second or two. A photo that is refused moves nothing, but is kept for `raw`."""
        frame = read_picture(data)
        frame = replace(frame, colour=cache(frame.colour))
        arrival = self._arrivals[None] = Arrival(lambda: frame, (frame.grey.shape[1], frame.grey.shape[0]))
        with self._tracking:
            self._follow_roster(try_photo=False)
            try:
                self._look(None, frame)
            finally:
                self._publish(new_picture=True)
        self._deliver(None, arrival)

    def set_roster(self, roster: TagRoster | None, priors: Sequence[Prior] | None = None) -> None:
        wanted = roster, self._wanted[1] if priors is None else tuple(priors), self._wanted[2]
        if wanted != self._wanted:
            self._wanted = wanted

    def set_corners(self, corners: TappedCorners | None) -> None:
        """They measure any picture that has no anchors, for as long as the table stays where they were tapped."""
        if corners != self._wanted[2]:
            self._wanted = *self._wanted[:2], corners

    def pause(self, paused: bool) -> None:
        for feed in self._feeds:
            if isinstance(feed, Playback):
                feed.pause(paused)

    def refocus(self, index: int) -> None:
        """Has a USB camera focus again, which takes a few seconds."""
        arrival = self._arrivals.get(index)
        if arrival is None or arrival.refocus is None:
            raise PictureError("That camera can't be focused from here. Focus it by hand, or in its own app.")
        arrival.refocus()

    def tap(self, callback: Tap) -> Callable[[], object]:
        """Calls back on the source's own thread with each delivery, until the function returned is called."""
        key = object()
        self._taps[key] = callback
        return lambda: self._taps.pop(key, None)

    def _deliver(self, index: int | None, arrival: Arrival) -> None:
        self._arrivals[index] = arrival
        for key, callback in self._taps.copy().items():
            try:
                callback(index, self.now(), arrival)
            except Exception:  # a broken recorder must not take the camera with it
                log.exception("Stopped passing frames to a listener that failed.")
                self._taps.pop(key, None)

    @staticmethod
    def _views(sight: _Sight) -> list[CameraFrame]:
        views = {index: CameraFrame(sight.frames[index], camera) for index, camera in sight.cameras.items()}
        photo = views.pop(None, None)
        superseded = photo and all(
            sight.states[index][0] != "live" and view.frame.time < photo.frame.time
            for index, view in views.items()
            if index is not None
        )
        return [photo] if photo and superseded else list(views.values())

    def _watch(self) -> None:
        while not self._closed.is_set():
            began = time.monotonic()
            with self._tracking:
                try:
                    self._look_round()
                except Exception:  # the game outlives any fault in measuring
                    log.exception("Tracking failed.")
                    self._sight = replace(self._sight, warnings=(_FAULT,))
                    self.revision += 1
                    self._built_for = None
            due = min([began + _LOOK_SECONDS, *(look for look in self._next_look.values() if look > began)])
            self._closed.wait(2.0 if self._built_for is None else max(due - time.monotonic(), 0.002))

    def _look_round(self) -> None:
        new_picture = self._follow_roster(try_photo=True)
        if self._tracker and self._layouts is not None and self._tracker.layouts is not self._layouts:
            self._tracker.layouts = self._layouts
            for source, last in reversed(self._frames.items()):
                self._tracker.find_edges(source, last)
        ready = True
        for index, feed in enumerate(self._feeds):
            if feed.status.second_angle:
                if self._frames.pop(index, None) and self._tracker:
                    self._tracker.forget(index)
                continue
            began = time.monotonic()
            if frame := feed.take() if began >= self._next_look.get(index, began) else None:
                still = feed.status.state in _STOPPED
                self._look(index, replace(frame, colour=cache(frame.colour)) if still else frame)
                new_picture = True
                if isinstance(feed, Feed):
                    calm = not self._tracker or self._tracker.is_still(index, self._frames[index].time)
                    self._next_look[index] = began + (_STILL_SECONDS if calm else _STIRRING_SECONDS)
            elif self._tracker and feed.status.state in _STOPPED and self._looks_left.get(index):
                self._looks_left[index] -= 1
                self._unpublished += self._tracker.update(
                    index, replace(self._frames[index], time=self.now())
                )
            if feed.status.state != "lost":
                ready = ready and index in self._frames
            elif self._tracker and (frame or new_picture or self._sight.states[index][0] != "lost"):
                self._tracker.lose(index)
        self._publish(new_picture)
        with self._looked:
            if ready:
                self._ready_for = self._built_for
            self._looked.notify_all()

    def _look(self, index: int | None, frame: Frame) -> None:
        frame = replace(frame, time=self.now())
        tapped = self._fit_corners(index, frame)
        if self._tracker and self._built_for and (roster := self._built_for[0]) and index is None:
            try:
                if not tapped or glance(frame, roster.family):
                    self._unpublished += self._tracker.photo(frame, frame.time)
                    tapped = None
            except PictureError:
                if not tapped:
                    raise
            self._trouble = ""
        self._tapped.pop(index, None)
        self._tapped |= {index: tapped} if tapped else {}
        self._frames.pop(index, None)  # so that they stay in the order of their age
        self._frames[index] = frame
        if self._tracker and index is not None:
            self._looks_left[index] = _SECOND_LOOKS
            self._unpublished += self._tracker.update(index, frame)

    def _fit_corners(self, index: int | None, frame: Frame) -> CornerFit | None:
        roster, _, corners = self._built_for or (None, (), None)
        try:
            if roster and corners and corners.hold_for(frame):
                return corners.fit(frame, roster.size, self.prior(index))
        except PictureError:  # the table's size has been changed since, and tapping them again says so
            pass
        return None

    def _follow_roster(self, try_photo: bool) -> bool:
        """Starts a new tracker on the newest frames, if the roster has changed."""
        wanted = self._wanted
        if wanted is self._built_for:
            return False
        roster, priors, _ = wanted
        self._tapped = {}
        self._inherited = _still_true(self._sight.fixes, self._sight.roster, roster)
        self._tracker, self._tracked, self._trouble, self._built_for = None, None, "", wanted
        self._sight = replace(self._sight, states=self._states())
        if roster is None:
            return True
        self._tracker = Tracker(roster, priors)
        frames = dict(self._frames)
        if try_photo and None not in self._sight.cameras and (photo := self.raw(None)):
            frames[None] = photo[0]  # refused under the old roster, which may have been the trouble
        for index, frame in frames.items():
            try:
                self._look(index, frame)
            except PictureError as refusal:
                self._trouble = str(refusal)
        self._unpublished.clear()  # going over old frames again moves nothing
        return True

    def _states(self) -> tuple[tuple[str, str], ...]:
        return tuple((status.state, status.problem) for status in self.statuses)

    def _publish(self, new_picture: bool) -> None:
        old, tracker = self._sight, self._tracker
        new = _Sight(frames=dict(self._frames), states=self._states())
        if tracker and self._built_for:
            tracked = tracker.fixes
            measures: dict[int | None, Measures] = {**self._tapped, **tracker.placers}
            if None in self._tapped:  # it is newer than any photo with anchors
                measures[None] = self._tapped[None]
            warnings = [self._trouble, *tracker.warnings]
            if self._built_for[2] and not tracker.placers:  # nobody need hear that there are no anchors
                warnings = [] if measures or not self._frames else [OFF_CORNERS]
            new = replace(
                new,
                roster=self._built_for[0],
                fixes=old.fixes if tracked is self._tracked else self._inherited | tracked,
                fitted=tracker.fitted,
                warnings=tuple(filter(None, warnings)),
                unknown=tracker.unknown,
                cameras={index: each.camera for index, each in measures.items()},
                measures=measures,
            )
            self._tracked = tracked
        self._sight = new
        moves, self._unpublished = self._unpublished, []
        self._moves.extend(moves)  # only now, so that whoever takes a move also finds the stand's new place
        self.picture_revision += new_picture
        self.revision += bool(moves) or _news(new) != _news(old)


def _news(sight: _Sight) -> object:
    return sight.fixes, sight.fitted, sight.warnings, sight.unknown, sight.states, set(sight.cameras)


def _still_true(fixes: dict[str, Fix], old: TagRoster | None, new: TagRoster | None) -> dict[str, Fix]:
    """The places that a new roster doesn't put in doubt. They are held until their stands are next seen."""
    if old is None or new is None or (old.size, old.anchors, old.hills) != (new.size, new.anchors, new.hills):
        return {}
    changed = {mount.stand for mount in set(old.mounts) ^ set(new.mounts)}
    return {
        stand: replace(fix, state="held") if fix.state == "seen" else fix
        for stand, fix in fixes.items()
        if stand not in changed
    }
