"""A source kept running in the background, so that its reader always gets the newest frame."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Literal

from calibration.errors import PictureError
from vision.frame import Frame
from vision.sources.arrival import COPIED, Arrival, Waiting

log = logging.getLogger(__name__)

State = Literal["connecting", "live", "lost", "paused", "ended", "photo"]

SILENCE_SECONDS = 2.5  # after this long without a decoded picture, a camera has hung
_CHECK_SECONDS, _RECHECK_SECONDS = 1.0, 0.1  # between pictures decoded only to see that they can be
_CONNECT_SECONDS = 12.0
_RETRY_SECONDS = 0.5
_MOST_HUNG_READERS = 4
_SILENT = "is sending no pictures. Check its cable, power or Wi-Fi."
_SPOILT = "is sending pictures that are frozen or can't be decoded. Check its cable or Wi-Fi, and restart it."


@dataclass(frozen=True)
class Status:
    name: str  # never holds a password
    state: State
    size: tuple[int, int] | None = None  # as really delivered
    rate: float = 0.0  # frames a second, as really delivered
    problem: str = ""  # cause and cure, while lost or kept waiting
    can_refocus: bool = False
    second_angle: bool = False  # it gives the tracker nothing
    jpeg_bytes: int = 0  # of its newest picture, if it sends them one by one
    packet_bytes: int = 0  # on average of late, if it sends a compressed stream


class Feed:
    """Reads a camera on a thread of its own, notices when it hangs, and connects again until closed.

    Only a decoded picture is a sign of life. While nobody takes any, the feed decodes one now and then itself.
    """

    def __init__(
        self,
        name: str,
        connect: Callable[[], Generator[Arrival | Waiting]],
        tap: Callable[[Arrival], None] | None = None,
    ) -> None:
        self._connect, self._tap = connect, tap
        self._changed = threading.Condition()
        self._status = Status(name, "connecting")
        self._waiting: tuple[Arrival, float] | None = None
        self._arrived: deque[float] = deque(maxlen=30)
        self._packets: deque[int] = deque(maxlen=300)  # their sizes, over several keyframes
        self._reader: threading.Thread | None = None
        self._due = self._check_at = 0.0
        self._spoilt = False  # the last picture that was checked
        self._closed = False
        self._watcher = threading.Thread(target=self._watch, name=f"watch {name}", daemon=True)
        self._watcher.start()

    @property
    def status(self) -> Status:
        with self._changed:
            if self._status.state != "live" or len(self._arrived) < 2:
                return self._status
            span = max(self._arrived[-1] - self._arrived[0], 1e-3)
            rate, packets = round((len(self._arrived) - 1) / span, 1), self._packets
            return replace(self._status, rate=rate, packet_bytes=sum(packets) // max(len(packets), 1))

    def take(self, wait: float = 0.0) -> Frame | None:
        """The newest frame not yet taken, timed by `time.monotonic`."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed, wait)
            waiting, self._waiting = self._waiting, None
        if waiting is None or (frame := waiting[0].frame()) is None:
            return None
        with self._changed:  # a phone that is turned changes size in mid-stream
            self._status = replace(self._status, size=(frame.grey.shape[1], frame.grey.shape[0]))
            if self._status.state == "live":
                self._note_life(waiting[1])
        return replace(frame, time=waiting[1])

    def close(self) -> None:
        with self._changed:
            self._closed, reader, self._reader = True, self._reader, None
            self._changed.notify_all()
        self._watcher.join()
        if reader:
            reader.join(1)  # a healthy one lets go of its camera within a frame

    def _watch(self) -> None:
        # A read that hangs in a driver can't be interrupted, so its thread is left and a new one tried.
        readers: list[threading.Thread] = []
        with self._changed:
            while not self._closed:
                if time.monotonic() >= self._due:
                    readers = [reader for reader in readers if reader.is_alive()]
                    if self._reader:
                        self._lose("")
                    elif len(readers) < _MOST_HUNG_READERS:
                        self._reader = threading.Thread(target=self._read, name="camera", daemon=True)
                        self._due = time.monotonic() + _CONNECT_SECONDS
                        readers.append(self._reader)
                        self._reader.start()
                self._changed.wait(0.1)

    def _lose(self, problem: str) -> None:
        problem = problem or f"{self._status.name} {_SPOILT if self._spoilt else _SILENT}"
        self._status = replace(self._status, state="lost", problem=problem)
        self._waiting, self._spoilt, self._check_at = None, False, 0.0
        self._reader, self._due = None, time.monotonic() + _RETRY_SECONDS
        self._arrived.clear()

    def _read(self) -> None:
        problem = ""
        try:
            with closing(self._connect()) as arrivals:
                for arrival in arrivals:
                    if self._reader is not threading.current_thread():
                        return
                    if isinstance(arrival, Waiting):
                        self._be_patient(arrival)
                    else:
                        self._accept(arrival)
        except PictureError as refusal:
            problem = str(refusal)
        except Exception as fault:  # a driver's fault must not end the game; its text may hold the address
            log.warning("%s failed with %s.", self._status.name, type(fault).__name__)
        with self._changed:
            if self._reader is threading.current_thread():
                self._lose(problem)

    def _be_patient(self, waiting: Waiting) -> None:
        with self._changed:
            if self._reader is threading.current_thread():
                self._due, self._check_at = time.monotonic() + _CONNECT_SECONDS, 0.0
                self._arrived.clear()
                if self._status.state != "lost":  # only a picture ends that
                    self._status = replace(self._status, state="connecting", problem=waiting.reason)

    def _accept(self, arrival: Arrival) -> None:
        now = time.monotonic()
        checked = now >= self._check_at
        frame = arrival.frame() if checked else None
        with self._changed:
            if self._reader is not threading.current_thread():
                return
            if frame:
                if self._status.state != "live":
                    size = frame.grey.shape[1], frame.grey.shape[0]
                    self._status = Status(self._status.name, "live", size, can_refocus=bool(arrival.refocus))
                self._note_life(now)
            elif checked:
                self._spoilt, self._check_at = True, now + _RECHECK_SECONDS
            if self._status.state == "live":
                jpeg = arrival.packet.data if arrival.packet and arrival.packet.codec == "mjpeg" else b""
                self._status = replace(self._status, second_angle=arrival.second_angle, jpeg_bytes=len(jpeg))
                if arrival.packet and arrival.packet.codec in COPIED:
                    self._packets.append(len(arrival.packet.data))
                self._waiting = None if arrival.second_angle else (arrival, now)
                self._arrived.append(now)
                self._changed.notify_all()
        if self._tap and arrival.size[0]:
            self._tap(arrival)

    def _note_life(self, arrived: float) -> None:
        self._due, self._check_at, self._spoilt = arrived + SILENCE_SECONDS, arrived + _CHECK_SECONDS, False
