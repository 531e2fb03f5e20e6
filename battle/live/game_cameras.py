"""A game's cameras and photos: choosing them, and taking them up again when the game is reopened."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from battle.lock import GameLock
from battle.positions import Positions
from battle.saved.chosen_sources import check_replaceable, keep_sources, recall_sources
from battle.saved.journal import NotSaved
from battle.saved.saved_game import SavedGame
from battle.survey import priors
from calibration.errors import PictureError
from rules.errors import Refused
from vision.live_tracker import LiveTracker
from vision.sources import open_sources
from vision.sources.pictures import stripped_photo


class GameCameras:
    """Thread-safe. A change is saved before it is applied, and pictures are read outside the game's lock."""

    def __init__(self, saved_game: SavedGame, lock: GameLock) -> None:
        self._setup, self._journal = saved_game.setup, saved_game.journal
        self._lock, self._changing = lock, threading.Lock()
        self.positions = Positions(LiveTracker(self._setup.roster(), []))
        self.trouble = ""  # why the game was reopened without its cameras

    def resume(self) -> None:
        """With no camera or video to look again, the last photo sent is the newest sight of the table."""
        try:
            sources, photo = recall_sources(self._journal.path), self._journal.last_photo()
            if photo and all(source.kind == "photo" for source in open_sources(sources)):
                self.positions.live_tracker.send_photo(photo)
                self.positions.recalled = True
            else:
                self._use(sources, lambda: None)
        except (PictureError, Refused) as problem:  # a game must open even when its camera has gone
            self.trouble = f"{problem} Play goes on from the last positions."

    def use_sources(self, sources: Sequence[str], loop: bool, paused: bool) -> None:
        check_replaceable(self._journal.path)
        with self._changing:
            self._use(sources, lambda: self._keep_sources(sources), loop, paused)

    def send_photo(self, photo: bytes) -> None:
        kept = stripped_photo(photo)  # games get passed around
        with self._changing:
            earlier = self._keep_photo(kept)
            try:
                self.positions.live_tracker.send_photo(photo)
            except BaseException:
                with suppress(NotSaved):
                    self._keep_photo(earlier)
                raise
            self.positions.recalled = False

    def _use(
        self, sources: Sequence[str], save: Callable[[], None], loop: bool = False, paused: bool = False
    ) -> None:
        """The cameras are opened first, since only that shows whether they can be."""
        spare = LiveTracker(
            self._setup.roster(), sources, priors(self._setup, sources), loop=loop, paused=paused
        )
        try:
            with self._lock.held():
                self._journal.check_open()
                save()
                spare, self.positions.live_tracker, self.trouble = self.positions.live_tracker, spare, ""
                self.positions.recalled = False
        finally:
            spare.close()

    def _keep_sources(self, sources: Sequence[str]) -> None:
        """The last photo gives way to them."""
        earlier = self._keep_photo(None)
        try:
            keep_sources(self._journal.path, sources)
        except Refused:
            with suppress(NotSaved):
                self._keep_photo(earlier)
            raise

    def _keep_photo(self, photo: bytes | None) -> bytes | None:
        """Gives the one that it replaces."""
        with self._lock.held(), self._journal.saving():
            earlier = self._journal.last_photo()
            self._journal.set_last_photo(photo)
        return earlier
