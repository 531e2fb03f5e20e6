"""What the server will take, each well above what a club brings."""

import time
from collections.abc import Callable

BODY_BYTES = 4_000_000
FRAME_BYTES = 12_000_000  # one picture from a phone that is a camera; at 4K it takes one or two
FRAMES_PER_SECOND = 15
MESSAGE_BYTES = 256_000
PER_SECOND = 40  # requests from one phone, or messages on one socket
BURST = 200
MOST_PAGES = 64  # open on one game


class RateLimit:
    """A token bucket."""

    def __init__(
        self,
        clock: Callable[[], float] = time.monotonic,
        per_second: float | None = None,
        burst: float | None = None,
    ) -> None:
        self._per_second, self._burst = per_second or PER_SECOND, burst or BURST
        self._clock, self._left, self._counted = clock, self._burst, clock()

    def spend(self) -> bool:
        now = self._clock()
        self._left = min(self._burst, self._left + (now - self._counted) * self._per_second)
        self._counted = now
        if self._left < 1:
            return False
        self._left -= 1
        return True
