"""Records every camera of a live game, on a thread of its own, so that tracking never waits for the disk."""

import logging
import math
import queue
import shutil
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import av
from pydantic import BaseModel, Field

from battle.film.footage_writer import FootageWriter
from battle.film.notes import Calibrated, EachSecond, read_notes, spans, write_note
from battle.film.sound import SoundWriter
from calibration.camera import Camera
from rules.errors import Refused
from rules.table.pieces import Place
from vision.live_tracker import LiveTracker
from vision.sources.arrival import COPIED, Arrival
from vision.sources.feed import Status
from vision.sources.phones import phone_name

log = logging.getLogger(__name__)

RESERVE = 500_000_000  # bytes left free, for the journal and the rest of the computer
ENCODED_BYTES = 1_000_000_000  # an hour, for one camera: twice what rendered footage takes
NOTE_SECONDS = 1.0
FRAME_SECONDS = 1 / 17  # so that every frame of a 15 fps camera is kept, and every other one at 30
LOOK_SECONDS = 0.3  # between looks for movement in a stream that is only copied
MOST_FRAMES, MOST_PACKETS = 6, 600  # waiting for the disk; any more are dropped
LAPTOP = "the laptop"  # as a microphone; a phone goes by its name
REMINDER_SECONDS = 600.0  # for which a reopened game says that its recording is off
UNHEARD = 4.0  # seconds of silence from a page, after which another may send the sound


class Recording(BaseModel, frozen=True):
    recording: bool
    possible: bool  # the game has a camera or video to record
    seconds: float  # in the whole game
    free_bytes: int
    warning: str = ""
    hourly_bytes: int = 0  # that the footage is likely to take
    original: bool = False  # the cameras' own JPEGs are being kept
    original_bytes: int = 0  # in an hour in which things move, if they are; 0 if no camera sends any
    microphone: str | None = None  # that is on
    microphones: list[str] = []


class SoundPiece(BaseModel, frozen=True):
    """What a page says of the 16-bit samples that it sends."""

    stream: str = Field(
        max_length=100, description="Any text that stays the same while the microphone is open."
    )
    rate: int = Field(ge=8000, le=192_000)
    first: int = Field(ge=0, description="The number of its first sample in the stream.")
    age: float = Field(ge=0, le=60, description="Seconds from that sample until it was sent.")


class Recorder:
    """`clock` must be the journal's. Every method may be called from any thread."""

    def __init__(
        self, folder: Path, live_tracker: LiveTracker, clock: Callable[[], float] = time.time
    ) -> None:
        self._folder, self._live_tracker, self._clock = folder, live_tracker, clock
        rolled = [note.time for note in read_notes(folder) if isinstance(note, EachSecond)]
        self._earlier = sum(end - start for start, end in spans(rolled, 3 * NOTE_SECONDS))
        self._thread: _RecordingThread | None = None
        self._warning = ""  # why it could not carry on
        self._remind_until = -math.inf
        self._lock = threading.Lock()
        self._sound = SoundWriter(folder)
        self._microphone: str | None = None
        self._heard: tuple[str, float] = "", -math.inf  # which stream, and when

    @property
    def microphone(self) -> str | None:
        """The one that is on. Sound is kept only beside a picture."""
        return self._microphone if self._thread and self._thread.is_alive() else None

    def start(self, original: bool = False, microphone: str | None = None) -> None:
        """While it is recording, this changes only the microphone."""
        with self._lock:
            if microphone not in (None, *self._microphones()):
                raise Refused(f"There is no such microphone. Use one of: {', '.join(self._microphones())}.")
            if microphone != self.microphone:
                self._heard = "", self._clock()
            self._microphone = microphone
            if self._thread and self._thread.is_alive():
                return
            if not self._possible():
                raise Refused(
                    "This game has no camera to record. Its film is made from the photos or the map."
                )
            if problem := _short_of_room(self._folder):
                raise Refused(f"Recording can't start: {problem}")
            self._earlier += self._thread.seconds if self._thread else 0
            self._thread = _RecordingThread(self._folder, self._live_tracker, self._clock, original)
            self._thread.start()

    def carry_on(self, earlier: Recording) -> None:
        """Starts after a change of cameras. That change stands even if recording can't go on."""
        try:
            self.start(
                earlier.original, earlier.microphone if earlier.microphone in self._microphones() else None
            )
        except Refused as refusal:
            self._warning = f"The cameras have changed. {refusal}" if self._possible() else ""

    def remind(self) -> None:
        """For a game that goes on after a restart, whose players would otherwise think it was being filmed."""
        if self._earlier:
            self._remind_until = self._clock() + REMINDER_SECONDS

    def stop(self) -> None:
        with self._lock:
            if self._thread:
                self._thread.finish()

    def hear(self, microphone: str, piece: SoundPiece, samples: bytes, on_the_way: float = 0.0) -> None:
        """Keeps a piece of sound, if it is from the microphone that is on and no other page is sending that."""
        if not samples or len(samples) % 2:
            raise Refused("Sound is sent as whole 16-bit samples. Reload the page.")
        now = self._clock()
        with self._lock:
            stream, when = self._heard
            if microphone != self.microphone or (stream not in ("", piece.stream) and now - when < UNHEARD):
                return
            try:
                self._sound.write(
                    now - on_the_way - piece.age, piece.stream, piece.rate, piece.first, samples
                )
            except OSError as fault:
                raise Refused(f"The sound can't be kept: {fault.strerror}. Check the disk.") from None
            self._heard = piece.stream, now

    def status(self) -> Recording:
        thread, microphone, statuses = self._thread, self.microphone, self._live_tracker.statuses
        warning = thread.warning if thread else self._warning
        if not thread and self._clock() < self._remind_until and self._possible():
            warning = "Recording stopped when the game was closed. Start it again under Film and report."
        if microphone and self._clock() - self._heard[1] > 2 * UNHEARD:
            warning = (
                f"No sound is coming from {microphone}. Keep its page open, and allow it the microphone."
            )
        sends_jpegs = any(status.jpeg_bytes for status in statuses)
        return Recording(
            recording=bool(thread and thread.is_alive()),
            possible=self._possible(),
            seconds=round(self._earlier + (thread.seconds if thread else 0)),
            free_bytes=_free_bytes(self._folder),
            warning=warning,
            original=bool(thread and thread.original),
            hourly_bytes=_hourly_bytes(statuses, original=False),
            original_bytes=_hourly_bytes(statuses, original=True) if sends_jpegs else 0,
            microphone=microphone,
            microphones=self._microphones(),
        )

    def _microphones(self) -> list[str]:
        return [LAPTOP, *filter(None, map(phone_name, self._live_tracker.sources))]

    def _possible(self) -> bool:
        return any(status.state != "photo" for status in self._live_tracker.statuses)


def _hourly_bytes(statuses: Sequence[Status], original: bool) -> int:
    def of(status: Status) -> float:
        if original and status.jpeg_bytes:
            return status.jpeg_bytes * min(status.rate, 1 / FRAME_SECONDS) * 3600
        return status.packet_bytes * status.rate * 3600 or ENCODED_BYTES * (status.state != "photo")

    return int(round(sum(map(of, statuses)), -8))


def _free_bytes(folder: Path) -> int:
    return shutil.disk_usage(
        next(each for each in (folder, *folder.absolute().parents) if each.exists())
    ).free


def _short_of_room(folder: Path) -> str:
    free = _free_bytes(folder)
    return (
        ""
        if free >= RESERVE
        else f"only {free / 1e6:.0f} MB of the disk is free. Make room, then record again."
    )


class _RecordingThread(threading.Thread):
    """One stretch of recording, from start to stop."""

    def __init__(
        self, folder: Path, live_tracker: LiveTracker, clock: Callable[[], float], original: bool
    ) -> None:
        super().__init__(name="recorder", daemon=True)
        self.seconds, self.warning, self.original = 0.0, "", original
        self._folder, self._live_tracker, self._clock = folder, live_tracker, clock
        self._began = clock()
        self._writers = [
            FootageWriter(folder, source, original) for source in range(len(live_tracker.statuses))
        ]
        # Each item is a source, a time, a delivery, and whether it holds a decoded frame. None ends the thread.
        self._waiting: queue.SimpleQueue[tuple[int, float, Arrival, bool] | None] = queue.SimpleQueue()
        self._frames = threading.Semaphore(MOST_FRAMES)
        self._offered_at = [-math.inf] * len(self._writers)
        self._broken: set[int] = set()  # streams that lost a packet, and are useless until a keyframe
        self._cameras: dict[int, Camera] = {}
        self._places: dict[str, Place] = {}
        self._noted_at = -math.inf
        for source, status in enumerate(live_tracker.statuses):
            # A paused video or a photo delivers nothing, so its picture is fetched.
            if status.state != "live" and (newest := live_tracker.raw(source)):
                height, width = newest[0].grey.shape
                self._offer(source, 0, Arrival(partial(replace, newest[0]), (width, height)))
        self._untap = live_tracker.tap(self._offer)

    def finish(self) -> None:
        self._untap()
        self._waiting.put(None)
        self.join()

    def _offer(self, source: int | None, _time: float, arrival: Arrival) -> None:
        """Runs on the camera's thread, so it only queues."""
        if source is None:
            return
        now, packet = self._clock(), arrival.packet
        copied = packet is not None and packet.codec in COPIED
        if packet and copied:
            if self._waiting.qsize() >= MOST_PACKETS or (source in self._broken and not packet.keyframe):
                self._broken.add(source)
                return
            self._broken.discard(source)
        due = not 0 <= now - self._offered_at[source] < (LOOK_SECONDS if copied else FRAME_SECONDS)
        if due and self._frames.acquire(blocking=False):
            self._offered_at[source] = now
            self._waiting.put((source, now - arrival.age, arrival, True))
        elif copied:
            self._waiting.put((source, now, replace(arrival, frame=lambda: None), False))

    def run(self) -> None:
        problem = ""
        try:
            while not problem and self._write_next():
                if not 0 <= self._clock() - self._noted_at < NOTE_SECONDS:
                    self._note()
                    problem = _short_of_room(self._folder)
            for writer in self._writers:
                writer.flush()
            self._note()
        except (OSError, av.FFmpegError) as fault:
            problem = f"{fault.strerror or fault}. Check the disk, then record again."
        except Exception:  # the game outlives any fault in recording
            log.exception("Recording failed.")
            problem = "it hit a fault. Record again to carry on."
        finally:
            self._untap()
            for writer in self._writers:
                writer.close()
        if problem:
            self.warning = (
                f"Recording has stopped: {problem} The game goes on, and the footage so far is safe."
            )

    def _write_next(self) -> bool:
        try:
            item = self._waiting.get(timeout=NOTE_SECONDS / 4)
        except queue.Empty:
            return True
        if item:
            source, when, arrival, holds_frame = item
            self._writers[source].write(when, arrival)
            if holds_frame:
                self._frames.release()
        return item is not None

    def _note(self) -> None:
        now = self._clock()
        for source in range(len(self._writers)):
            if (camera := self._live_tracker.camera(source)) and camera != self._cameras.get(source):
                self._cameras[source] = camera
                write_note(self._folder, Calibrated(time=now, source=source, camera=camera))
        moved = {}
        for stand, fix in self._live_tracker.fixes.items():
            last = self._places.get(stand)
            if (
                not last
                or math.dist(last.point, (fix.x, fix.y)) > 0.1
                or 3 < (last.facing - fix.facing) % 360 < 357
            ):
                moved[stand] = Place(round(fix.x, 2), round(fix.y, 2), round(fix.facing, 1))
        # Only the table counts, and not the people whom a second angle sees.
        stirred = any(
            writer.stirred_at > self._noted_at and self._live_tracker.camera(source)
            for source, writer in enumerate(self._writers)
        )
        write_note(self._folder, EachSecond(time=now, places=moved, stirred=stirred))
        self._places |= moved
        self._noted_at, self.seconds = now, max(0.0, now - self._began)
