"""The games that are open."""

from contextlib import ExitStack


class Hall:
    def __init__(self) -> None:
        self._open = ExitStack()

    def close(self) -> None:
        self._open.close()
