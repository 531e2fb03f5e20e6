"""The lock of one game. Games don't wait for each other."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rules.caching import Caches, using


class GameLock:
    """Re-entrant. Whoever holds it works with its caches, and so with prepared shapes that nobody else is using."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._caches: Caches = {}

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock, using(self._caches):
            yield
