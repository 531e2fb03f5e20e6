"""A game's cameras and photos: choosing them, and taking them up again when the game is reopened."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from pydantic import TypeAdapter

from battle.corner_taps import CornersFound, CornersNeeded, CornerTaps, pictured_by
from battle.lock import GameLock
from battle.positions import Positions
from battle.saved.chosen_sources import check_replaceable, keep_sources, recall_removed, recall_sources
from battle.saved.journal import NotSaved
from battle.saved.saved_game import SavedGame
from battle.setup import Setup
from battle.survey import priors
from calibration.errors import PictureError
from rules.errors import Refused
from vision.live_tracker import LiveTracker
from vision.sources import open_sources
from vision.sources.pictures import stripped_photo
from vision.tapped_corners import TappedCorners

_CORNERS: TypeAdapter[TappedCorners | None] = TypeAdapter(TappedCorners | None)


class GameCameras:
    """Thread-safe. A change is saved before it is applied, and pictures are read outside the game's lock."""

    def __init__(self, saved_game: SavedGame, lock: GameLock) -> None:
        self._setup, self._journal = saved_game.setup, saved_game.journal
        self._lock, self._changing = lock, threading.Lock()
        with self._journal.reading():
            self.corners = _CORNERS.validate_json(self._journal.note("corners", "null"))
        self._refused: bytes | None = (
            None  # the last photo, if it had no anchors and its corners may be tapped
        )
        self.positions = Positions(LiveTracker(self._setup.roster(), [], corners=self.corners))
        self.trouble = ""  # why the game was reopened without its cameras
        self._removed: Sequence[int] = ()  # the set-up's cameras that have been taken away in play

    def resume(self) -> None:
        """With no camera or video to look again, the last photo sent is the newest sight of the table."""
        try:
            sources, photo = recall_sources(self._journal.path), self._journal.last_photo()
            if photo and all(source.kind == "photo" for source in open_sources(sources)):
                self.positions.live_tracker.send_photo(photo)
                self.positions.recalled = True
            else:
                self._use(sources, recall_removed(self._journal.path), lambda: None)
        except (PictureError, Refused) as problem:  # a game must open even when its camera has gone
            self.trouble = f"{problem} Play goes on from the last positions."

    def use_setup(self, setup: Setup) -> None:
        if setup is not self._setup:
            self._setup = setup
            self.positions.live_tracker.set_roster(setup.roster())

    def use_sources(self, sources: Sequence[str], loop: bool, paused: bool) -> None:
        check_replaceable(self._journal.path)
        with self._changing:
            self._use(sources, (), lambda: self._keep_sources(sources, ()), loop, paused)

    def amend_sources(self, sources: Sequence[str]) -> None:
        check_replaceable(self._journal.path)
        with self._changing:
            in_use = zip(self._described(self._removed), self.positions.live_tracker.sources, strict=False)
            removed = [*self._removed, *(number for number, source in in_use if source not in sources)]
            self._use(sources, removed, lambda: self._keep_sources(sources, removed))

    def send_photo(self, photo: bytes) -> None:
        kept = stripped_photo(photo)  # games get passed around
        with self._changing:
            earlier, self._refused = self._keep_photo(kept), photo
            try:
                self.positions.live_tracker.send_photo(photo)
            except BaseException as problem:
                with suppress(NotSaved):
                    self._keep_photo(earlier)
                if isinstance(problem, PictureError) and self.positions.live_tracker.by_corners:
                    raise CornersNeeded from None
                raise
            self.positions.recalled, self._refused = False, None

    def tap_corners(self, taps: CornerTaps) -> CornersFound:
        """Measures by the table's corners in the newest picture, even a photo that was refused."""
        corners, found = taps.read(self.positions.live_tracker, self._setup.table.size)
        self.use_corners(corners, self._refused if pictured_by(self.positions.live_tracker) is None else None)
        return found

    def use_corners(self, corners: TappedCorners, photo: bytes | None = None) -> None:
        kept = photo and stripped_photo(photo)
        with self._changing:
            with self._lock.held(), self._journal.saving():
                self._journal.set_note("corners", _CORNERS.dump_json(corners).decode())
                if kept:
                    self._journal.set_last_photo(kept)
            self.corners = corners
            self.positions.live_tracker.set_corners(corners)
        if photo:
            self.send_photo(photo)
        self.positions.live_tracker.wait_ready(10)

    def _described(self, removed: Sequence[int]) -> list[int]:
        """For each source in order, which of the set-up's cameras gives its height and lens."""
        return [number for number in range(len(self._setup.cameras)) if number not in removed]

    def _use(
        self,
        sources: Sequence[str],
        removed: Sequence[int],
        save: Callable[[], None],
        loop: bool = False,
        paused: bool = False,
    ) -> None:
        """The cameras are opened first, since only that shows whether they can be."""
        cameras = [self._setup.cameras[number] for number in self._described(removed)]
        known = priors(self._setup.model_copy(update={"cameras": cameras}), sources)
        spare = LiveTracker(
            self._setup.roster(), sources, known, loop=loop, paused=paused, corners=self.corners
        )
        try:
            with self._lock.held():
                self._journal.check_open()
                save()
                spare, self.positions.live_tracker, self.trouble = self.positions.live_tracker, spare, ""
                self.positions.recalled, self._removed = False, removed
        finally:
            spare.close()

    def _keep_sources(self, sources: Sequence[str], removed: Sequence[int]) -> None:
        """The last photo gives way to them."""
        earlier = self._keep_photo(None)
        try:
            keep_sources(self._journal.path, sources, removed)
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
