"""A USB camera's focus, which is found once and then held: hunting for it as hands pass would change the lens."""

import threading
import time
from collections.abc import Iterator

import cv2

from vision.frame import Frame
from vision.sources.arrival import Arrival, Waiting

LEAST_SECONDS, MOST_SECONDS = 1.5, 5.0  # for exposure and focus to settle
STEADY_SECONDS, STEADY = 0.7, 0.1  # for which the sharpness must change by no more than this share
_MANUAL = (0, 2)  # as V4L2 and DirectShow report it


class LensFocus:
    def __init__(self, capture: cv2.VideoCapture) -> None:
        self.wanted = threading.Event()  # set it, from any thread, to have the camera focus again
        self.wanted.set()
        self.lens = ""  # differs after each focusing; empty if the focus is fixed or out of our hands
        self._capture = capture
        self._was_automatic = capture.get(cv2.CAP_PROP_AUTOFOCUS) not in _MANUAL

    def settle(self, arrivals: Iterator[Arrival | Waiting]) -> Iterator[Arrival | Waiting]:
        """Lets the camera focus, using up its pictures until they stop getting sharper or softer."""
        adjustable = self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        began, steady_since, level = None, 0.0, -1.0
        for arrival in arrivals:
            if isinstance(arrival, Waiting) or (frame := arrival.frame()) is None:
                yield arrival
                continue
            now, sharpness = time.monotonic(), _sharpness(frame) if adjustable else 0.0
            began = now if began is None else began
            if abs(sharpness - level) > STEADY * level:
                steady_since, level = now, sharpness
            if now - began >= (LEAST_SECONDS if now - steady_since >= STEADY_SECONDS else MOST_SECONDS):
                break
            yield Waiting()
        if adjustable and self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0):
            self.lens = f"focused at {time.perf_counter_ns()}"
        self.wanted.clear()

    def restore(self) -> None:
        """The setting outlasts our use of the camera, and the next video call would be blurred."""
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, int(self._was_automatic))


def _sharpness(frame: Frame) -> float:
    height, width = frame.grey.shape
    middle = frame.grey[height // 4 : -height // 4, width // 4 : -width // 4]
    return float(cv2.meanStdDev(cv2.Laplacian(middle, cv2.CV_16S, ksize=5))[1].item())
