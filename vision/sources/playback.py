"""A file standing in for a camera: a video plays at its own speed, and a photo is shown once."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from calibration.errors import PictureError
from vision.frame import Frame
from vision.sources.arrival import Arrival
from vision.sources.feed import Status
from vision.sources.source import Source

_MOST_UNSEEN = 0.2  # seconds that a video may run ahead of its reader before it waits


class Playback:
    """Offers what a `Feed` does. A paused video still shows its first frame."""

    def __init__(self, source: Source, tap: Callable[[Arrival], None], loop: bool, paused: bool) -> None:
        self.status = Status(source.name, "connecting")
        self._source, self._tap, self._loop, self._paused = source, tap, loop, paused
        self._waiting: Frame | None = None
        self._unseen = 0.0
        self._changed = threading.Condition()
        self._closed = False
        self._player = threading.Thread(target=self._play, name=f"play {source.name}", daemon=True)
        self._player.start()

    def take(self) -> Frame | None:
        with self._changed:
            frame, self._waiting, self._unseen = self._waiting, None, 0.0
            self._changed.notify_all()
        return frame

    def pause(self, paused: bool) -> None:
        with self._changed:
            self._paused = paused
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._player.join()

    def _play(self) -> None:
        try:
            while self._play_once() > 1 and self._loop and not self._closed:
                pass
        except PictureError as refusal:
            self.status = replace(self.status, state="lost", rate=0.0, problem=str(refusal))
        else:
            if self._source.kind == "video":
                self.status = replace(self.status, state="ended", rate=0.0)

    def _play_once(self) -> int:
        """The number of frames shown."""
        count, shown, due = 0, 0.0, time.monotonic()
        with closing(iter(self._source)) as frames:
            for frame in frames:
                # A laptop that falls behind plays slowly: racing to catch up would skip moves.
                due = max(due + frame.time - shown, time.monotonic() - 0.1)
                if self.status.state != "connecting" and not self._wait_until(due):
                    break
                self._show(
                    frame,
                    frame.time - shown,
                    round(count / frame.time, 1) if frame.time else self.status.rate,
                )
                count, shown = count + 1, frame.time
        return count

    def _wait_until(self, due: float) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._paused or self._unseen < _MOST_UNSEEN)
            self._changed.wait_for(lambda: self._closed or self._paused, due - time.monotonic())
            if self._paused:
                self.status = replace(self.status, state="paused")
                self._changed.wait_for(lambda: self._closed or not self._paused)
            return not self._closed

    def _show(self, frame: Frame, step: float, rate: float) -> None:
        size = frame.grey.shape[1], frame.grey.shape[0]
        if self._source.kind == "photo":
            self.status = Status(self._source.name, "photo", size)
        else:
            self.status = Status(self._source.name, "paused" if self._paused else "live", size, rate)
        with self._changed:
            self._waiting, self._unseen = frame, self._unseen + step
        self._tap(Arrival(lambda: frame, size))
