"""Phones that send their pictures here, where every other source is fetched.

A phone's source is `phone:NUMBER:KEY`. The key is its password for sending, so only the number is shown.
"""

import math
import re
import secrets
import threading
import time
from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count

from calibration.errors import PictureError
from vision.frame import Frame
from vision.sources.arrival import Arrival
from vision.sources.feed import SILENCE_SECONDS
from vision.sources.jpegs import jpeg_arrival

_SOURCE = re.compile(r"phone:([1-9]\d?):[\w-]{16,64}", re.ASCII)
_WAIT_SECONDS = SILENCE_SECONDS - 0.2  # so that the cure given is a phone's, not a cable's


def phone_name(source: str) -> str | None:
    """None if the source is no phone."""
    found = _SOURCE.fullmatch(source)
    return f"Phone {found[1]}" if found else None


def new_phone(beside: Sequence[str]) -> str:
    """A source with the lowest number that none of these has."""
    taken = {phone_name(source) for source in beside}
    number = next(number for number in count(1) if f"Phone {number}" not in taken)
    return f"phone:{number}:{secrets.token_urlsafe(16)}"


class Inbox:
    """The newest picture from one phone, for any number of readers."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._changed = threading.Condition()
        self._newest: Arrival | None = None
        self._came = -math.inf

    @property
    def newest(self) -> Arrival | None:
        """None once it is too old to show the table as it is."""
        return self._newest if time.monotonic() - self._came < _WAIT_SECONDS else None

    def put(self, jpeg: bytes, lens: str = "", age: float = 0.0, second_angle: bool = False) -> None:
        arrival = jpeg_arrival(jpeg, name=f"The picture from {self.name}")
        if not arrival.size[0]:
            raise PictureError(f"{self.name} sent something that is no JPEG. Reload its page.")

        def frame() -> Frame | None:
            return (decoded := arrival.frame()) and replace(decoded, lens=lens)

        with self._changed:
            self._newest = replace(arrival, frame=frame, age=age, second_angle=second_angle)
            self._came = time.monotonic()
            self._changed.notify_all()

    def arrivals(self) -> Generator[Arrival]:
        """Pictures until the phone falls silent."""
        given = None
        while given := self._next(given):
            yield given
        raise PictureError(
            f"{self.name} is sending no pictures. Wake it with its camera page showing, and check its Wi-Fi."
        )

    def _next(self, given: Arrival | None) -> Arrival | None:
        with self._changed:
            return self._changed.wait_for(
                lambda: None if self.newest is given else self.newest, _WAIT_SECONDS
            )


@cache
def inbox(source: str) -> Inbox:
    """The one inbox of a phone, which a set-up and the game that it starts both read."""
    return Inbox(phone_name(source) or "The phone")
