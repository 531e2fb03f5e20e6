"""Tracks a set-up's stands through whole sources, a step for each frame."""

import heapq
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from battle.setup import Setup
from battle.survey import opened, placed_by_hand, priors
from calibration.errors import PictureError
from vision.frame import Frame
from vision.overhead import View
from vision.roster import Fix, Move
from vision.sources import Source
from vision.tracker import Tracker

FIRST_FRAME = 15.0  # seconds that a live camera has to answer
POLL = 0.005
READ_AHEAD = 150_000_000  # pixels, which is about 220 MB


@dataclass(frozen=True)
class Step:
    time: float
    fixes: dict[str, Fix]  # the same object as in the step before, unless something changed
    moves: list[Move]
    warnings: list[str]
    views: list[View]  # each calibrated camera's latest frame


def track(setup: Setup, sources: Sequence[str], *, skim: bool = False) -> Iterator[Step]:
    """Files go as fast as they can, in step with each other. Live cameras go on until stopped.

    With `skim`, a 4K video's frame may go undecoded. Its step then repeats the one before.
    """
    cameras, by_hand = [replace(source, skim=skim) for source in opened(sources)], placed_by_hand(setup)
    live = any(camera.live for camera in cameras)
    tracked, fixes = None, by_hand
    for step in _live(setup, sources) if live else _recorded(setup, sources, cameras):
        if step.fixes is not tracked:
            tracked, fixes = step.fixes, by_hand | step.fixes
        yield replace(step, fixes=fixes)


def _recorded(setup: Setup, sources: Sequence[str], cameras: Sequence[Source]) -> Iterator[Step]:
    hasty = all(camera.skim and camera.kind == "video" for camera in cameras)
    tracker = Tracker(
        setup.roster(), priors(setup, sources), [camera.name for camera in cameras], hasty=hasty
    )

    def numbered(index: int) -> Iterator[tuple[float, int, Frame | Literal["passed over", "ended"]]]:
        last = step = 0.0
        for frame in read_ahead(cameras[index], READ_AHEAD // len(cameras)):
            yield from ((round(passed, 3), index, "passed over") for passed in frame.passed_over)
            last, step = frame.time, frame.time - last
            yield round(last, 3), index, frame
        if cameras[index].kind == "video":
            yield round(last + max(step, 0.001), 3), index, "ended"

    calibrated = False
    latest: dict[int, Frame] = {}
    merged = heapq.merge(*map(numbered, range(len(cameras))), key=lambda entry: entry[:2])
    for now, entries in groupby(merged, key=lambda entry: entry[0]):
        moves, shown = [], False
        for _, index, frame in entries:
            if isinstance(frame, Frame):
                moves += tracker.update(index, frame)
                latest[index] = frame
            elif frame == "ended":
                tracker.lose(index)
            shown = shown or frame != "ended"
        calibrated = calibrated or bool(tracker.cameras)
        if shown:
            views = [View(latest[index], camera) for index, camera in sorted(tracker.cameras.items())]
            yield Step(now, tracker.fixes, moves, tracker.warnings, views)
    if not calibrated:
        raise PictureError("\n".join(tracker.problems))


def read_ahead(source: Source, most_pixels: int) -> Iterator[Frame]:
    """Decodes on another thread, so that the decoder isn't idle while a frame takes long to read."""
    with closing(iter(source)) as frames, ThreadPoolExecutor(1, "decoder") as decoder:
        coming = deque([decoder.submit(next, frames, None)])
        while frame := coming.popleft().result():
            while len(coming) < min(max(most_pixels // frame.grey.size, 1), 32):
                coming.append(decoder.submit(next, frames, None))
            yield frame


def _live(setup: Setup, sources: Sequence[str]) -> Iterator[Step]:
    from vision.lookout import Lookout

    with Lookout(setup.roster(), list(sources), priors(setup, sources)) as lookout:
        lookout.wait_ready(FIRST_FRAME)
        if lost := [status.problem for status in lookout.statuses if status.state == "lost"]:
            raise PictureError("\n".join(lost))
        start, shown = lookout.now(), None
        while True:
            if (revisions := (lookout.revision, lookout.picture_revision)) == shown:
                time.sleep(POLL)
                continue
            shown = revisions
            now, moves = round(lookout.now() - start, 3), lookout.take_moves()
            yield Step(now, lookout.fixes, moves, lookout.warnings, lookout.views())
