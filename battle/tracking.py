"""Tracks a set-up's stands through whole sources, a step for each frame."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from battle.formations.tracked import TrackedUnits
from battle.setup import Setup
from battle.survey import placed_by_hand, priors
from calibration.errors import PictureError
from vision.formations.inferring import Fitted
from vision.frame import Frame
from vision.overhead import CameraFrame
from vision.roster import Fix, SeenMove
from vision.sources.ahead import ReadAhead
from vision.sources.macos import notice_cameras
from vision.tracking.tracker import Tracker

FIRST_FRAME = 15.0  # seconds that a live camera has to answer


@dataclass(frozen=True)
class Step:
    time: float
    fixes: dict[str, Fix]  # the same object as in the step before, unless something changed
    moves: list[SeenMove]
    warnings: list[str]
    views: list[CameraFrame]  # each calibrated camera's latest frame
    fitted: Fitted = field(default_factory=dict)


def track(setup: Setup, cameras: ReadAhead) -> Iterator[Step]:
    """Files go as fast as they can, in step with each other. Live cameras go on until stopped."""
    by_hand, units = placed_by_hand(setup), TrackedUnits(setup)
    tracked, fitted, fixes = None, None, by_hand
    for step in _live(setup, cameras.texts, units) if cameras.live else _recorded(setup, cameras, units):
        moves = step.moves
        if moves or step.fixes is not tracked or step.fitted is not fitted:
            tracked, fitted = step.fixes, step.fitted
            stands, moves = units.follow(tracked, fitted, moves)
            fixes = by_hand | stands
        yield replace(step, fixes=fixes, moves=moves)


def _recorded(setup: Setup, files: ReadAhead, units: TrackedUnits) -> Iterator[Step]:
    cameras = files.sources
    tracker = Tracker(setup.roster(), priors(setup, files.texts), [camera.name for camera in cameras])

    def numbered(index: int) -> Iterator[tuple[float, int, Frame | None]]:
        """Each frame with its time and camera. None follows the end of a video."""
        last = step = 0.0
        for frame in files.frames(index):
            last, step = frame.time, frame.time - last
            yield round(last, 3), index, frame
        if cameras[index].kind == "video":
            yield round(last + max(step, 0.001), 3), index, None

    calibrated = False
    latest: dict[int, Frame] = {}
    merged = heapq.merge(*map(numbered, range(len(cameras))), key=lambda entry: entry[:2])
    for now, entries in groupby(merged, key=lambda entry: entry[0]):
        moves, shown, tracker.layouts = [], False, units.wanted
        for _, index, frame in entries:
            if frame:
                moves += tracker.update(index, frame)
                latest[index] = frame
            else:
                tracker.lose(index)
            shown = shown or frame is not None
        calibrated = calibrated or bool(tracker.cameras)
        if shown:
            views = [CameraFrame(latest[index], camera) for index, camera in sorted(tracker.cameras.items())]
            yield Step(now, tracker.fixes, moves, tracker.warnings, views, tracker.fitted)
    if not calibrated:
        raise PictureError("\n".join(tracker.problems))


def _live(setup: Setup, sources: Sequence[str], units: TrackedUnits) -> Iterator[Step]:
    from vision.live_tracker import LiveTracker

    with LiveTracker(setup.roster(), list(sources), priors(setup, sources)) as live_tracker:
        live_tracker.wait_ready(FIRST_FRAME)
        if lost := [status.problem for status in live_tracker.statuses if status.state == "lost"]:
            raise PictureError("\n".join(lost))
        start, shown = live_tracker.now(), None
        while True:
            live_tracker.look_for(units.wanted)
            if (revisions := (live_tracker.revision, live_tracker.picture_revision)) == shown:
                notice_cameras()
                live_tracker.wait_for_look(0.1)
                continue
            shown = revisions
            now, moves = round(live_tracker.now() - start, 3), live_tracker.take_moves()
            yield Step(
                now,
                live_tracker.fixes,
                moves,
                live_tracker.warnings,
                live_tracker.views(),
                live_tracker.fitted,
            )
