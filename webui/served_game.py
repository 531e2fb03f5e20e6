"""One open game, with the seats, pages and recording that go with it."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from battle.film.cuts import Cut
from battle.film.footage import footage_folder
from battle.film.job import FilmJob
from battle.film.recorder import Recorder
from battle.live.game import Battle
from battle.prepare.camera_edits import is_live, with_camera
from battle.prepare.game_draft import GameDraft
from battle.saved.journal import PutAway
from battle.story.moments import Story
from rules.errors import Refused
from webui.computer_pace import play_computer
from webui.pictures import Pictures
from webui.seats import Seats

log = logging.getLogger(__name__)

FOLLOW_SECONDS = 0.2  # between looks at the table
IDLE_SECONDS = 5.0
PARTING_SECONDS = 2.0
POLL_SECONDS = 4.0  # for which a poll counts as an open page


class ServedGame:
    def __init__(self, id: str, battle: Battle) -> None:
        self.id, self.battle = id, battle
        self.draft = GameDraft(battle, id)
        self.seats = Seats(battle.path.with_suffix(".seats"))
        self.pictures = Pictures()
        self.recorder = Recorder(footage_folder(battle.path), battle.live_tracker)
        if not battle.state.result:
            self.recorder.remind()
        self.story = Story()
        self.films: dict[Cut, FilmJob] = {}
        self.pages: dict[object, str | None] = {}  # each open page, with its seat if it is a guest's
        self._polls: dict[object, threading.Timer] = {}
        self.demo = False
        self.hint = ""  # what a newcomer should tap first
        self.touched = False  # someone has tapped a unit, or asked for a change
        self.used = time.monotonic()
        self.closed = threading.Event()
        self._lock = threading.Lock()
        threading.Thread(target=self._follow, name="following", daemon=True).start()
        # A demo's opponent plays only for someone who is looking, and has had the first go.
        playing = (battle, self.closed, lambda: not self.demo or (self.touched and bool(self.pages)))
        threading.Thread(target=play_computer, args=playing, name="computer", daemon=True).start()

    def _follow(self) -> None:
        while not self.closed.wait(FOLLOW_SECONDS):
            try:
                self.battle.follow()
            except PutAway:
                return
            except Exception:  # every move can still be made by tapping
                log.exception("A move on the table could not be followed.")

    @property
    def names(self) -> dict[str, str]:
        """Of every seat."""
        return self.battle.seats()

    @property
    def idle(self) -> bool:
        busy = self.pages or self.recorder.status().recording or self._filming
        return not busy and time.monotonic() - self.used > IDLE_SECONDS

    @property
    def _filming(self) -> bool:
        return any(job.status().state == "running" for job in self.films.copy().values())

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """For starting what only `close` would stop. The game can't be put away meanwhile."""
        with self._lock:
            if self.closed.is_set():
                raise PutAway
            yield

    def film(self, cut: Cut, minutes: float) -> None:
        with self.kept_open():
            if self._filming:
                raise Refused("A film is being made already. Wait for it, or cancel it.")
            self.films[cut] = FilmJob(self.battle.path, cut, minutes)

    def record(self, recording: bool, original: bool = False, microphone: str | None = None) -> None:
        with self.kept_open():
            if recording:
                self.recorder.start(original, microphone)
            else:
                self.recorder.stop()

    def use_sources(self, sources: Sequence[str]) -> None:
        with self._changing_cameras():
            self.battle.use_sources(sources)

    def amend_sources(self, sources: Sequence[str]) -> None:
        with self._changing_cameras():
            self.battle.amend_sources(sources)

    @contextmanager
    def _changing_cameras(self) -> Iterator[None]:
        """A recording goes on with the new ones."""
        with self.kept_open():
            yield
            recording = self.recorder.status()
            self.recorder.stop()
            self.recorder = Recorder(footage_folder(self.battle.path), self.battle.live_tracker)
            if recording.recording:
                self.recorder.carry_on(recording)

    def add_source(self, source: str) -> None:
        """A photo or video gives way, since it would disagree with a live camera at the first move."""
        self.amend_sources(
            with_camera([each for each in self.battle.live_tracker.sources if is_live(each)], source)
        )

    def remove_source(self, camera: int) -> None:
        sources = self.battle.live_tracker.sources
        if camera >= len(sources):
            raise Refused("That camera has been removed.")
        self.amend_sources([*sources[:camera], *sources[camera + 1 :]])

    def count_poll(self, device: object, seat: str) -> None:
        """A phone that has to poll is connected all the same."""
        leaving = threading.Timer(POLL_SECONDS, self.pages.pop, [device, None])
        leaving.daemon = True
        earlier, self._polls[device] = self._polls.get(device), leaving
        if earlier:
            earlier.cancel()
        self.pages[device] = seat
        leaving.start()

    def wait_for_phones_to_leave(self) -> None:
        """Waits for phones that are being sent away to hear why, before the listener closes."""
        deadline = time.monotonic() + PARTING_SECONDS
        while any(self.pages.copy().values()) and time.monotonic() < deadline:
            time.sleep(0.02)

    def close(self) -> None:
        with self._lock:
            self.closed.set()
        for job in self.films.values():
            job.cancel()
            job.wait(5)
        self.recorder.stop()
        self.battle.close()
        self.wait_for_phones_to_leave()
