"""What the server will take, each well above what a club brings."""

import time
from collections.abc import Callable

BODY_BYTES = 4_000_000
MESSAGE_BYTES = 256_000
PER_SECOND = 40  # requests from one phone, or messages on one socket
BURST = 200
MOST_PAGES = 64  # open on one game


class Allowance:
    """A token bucket."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._left, self._counted = clock, float(BURST), clock()

    def spend(self) -> bool:
        now = self._clock()
        self._left, self._counted = min(BURST, self._left + (now - self._counted) * PER_SECOND), now
        if self._left < 1:
            return False
        self._left -= 1
        return True
