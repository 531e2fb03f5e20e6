"""The table's picture as JPEG, made once for all the pages that want it."""

import threading
import time
from dataclasses import dataclass

import numpy as np

from vision.live_tracker import LiveTracker

WIDTHS = (800, 1280, 1920, 2880, 4096)
STILL_SECONDS = 3.0  # between pictures of a table where nothing moves
_STEP, _NOISE = 16, 24  # pixels between samples, and the grey levels by which one may flicker


@dataclass(frozen=True)
class _Made:
    jpeg: bytes
    revision: tuple[LiveTracker, int]
    time: float
    samples: list[np.ndarray]


class Pictures:
    def __init__(self) -> None:
        self._made: dict[int, _Made] = {}
        self._lock = threading.Lock()

    def jpeg(self, live_tracker: LiveTracker, wanted: int) -> bytes | None:
        """At about the width wanted. It is the very same object for as long as the table looks the same."""
        with self._lock:
            revision, views = (live_tracker, live_tracker.picture_revision), live_tracker.views()
            if not views:
                return None
            sharpest = sum(max(view.camera.size) for view in views)
            width = next((width for width in WIDTHS if width >= 0.8 * min(wanted, sharpest)), WIDTHS[-1])
            old = self._made.get(width)
            if old and old.revision == revision:
                return old.jpeg
            samples = [view.frame.grey[::_STEP, ::_STEP].astype(np.int16) for view in views]
            if old and time.monotonic() - old.time < STILL_SECONDS and _alike(old.samples, samples):
                return old.jpeg
            if (picture := live_tracker.overhead(width)) is None:
                return None
            self._made[width] = _Made(picture.jpeg(80), revision, time.monotonic(), samples)
            return self._made[width].jpeg


def _alike(old: list[np.ndarray], new: list[np.ndarray]) -> bool:
    return [each.shape for each in old] == [each.shape for each in new] and all(
        np.count_nonzero(np.abs(a - b) > _NOISE) < 3 for a, b in zip(old, new, strict=True)
    )
