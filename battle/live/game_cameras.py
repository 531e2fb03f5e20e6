"""A game's cameras and photos: choosing them, and taking them up again when the game is reopened."""

from collections.abc import Sequence

from battle.lock import ONE_AT_A_TIME
from battle.positions import Positions
from battle.saved.chosen_sources import check_replaceable, keep_sources, recall_sources
from battle.saved.saved_game import SavedGame
from battle.survey import priors
from calibration.errors import PictureError
from rules.errors import Refused
from vision.live_tracker import LiveTracker
from vision.sources import open_sources
from vision.sources.pictures import stripped_photo


class GameCameras:
    """Thread-safe. Pictures are read outside the lock, so that play goes on meanwhile."""

    def __init__(self, saved_game: SavedGame) -> None:
        self._setup, self._journal = saved_game.setup, saved_game.journal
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
                self._use(sources)
        except (PictureError, Refused) as problem:  # a game must open even when its camera has gone
            self.trouble = f"{problem} Play goes on from the last positions."

    def watch(self, sources: Sequence[str], loop: bool, paused: bool) -> None:
        check_replaceable(self._journal.path)
        self._use(sources, loop, paused)
        self._keep_photo(None)
        keep_sources(self._journal.path, sources)

    def send_photo(self, photo: bytes) -> None:
        self.positions.live_tracker.send_photo(photo)
        self._keep_photo(stripped_photo(photo))  # games get passed around

    def _use(self, sources: Sequence[str], loop: bool = False, paused: bool = False) -> None:
        spare = LiveTracker(
            self._setup.roster(), sources, priors(self._setup, sources), loop=loop, paused=paused
        )
        try:
            with ONE_AT_A_TIME:
                self._journal.check_open()
                spare, self.positions.live_tracker, self.trouble = self.positions.live_tracker, spare, ""
        finally:
            spare.close()

    def _keep_photo(self, photo: bytes | None) -> None:
        with ONE_AT_A_TIME:
            self.positions.recalled = False
            with self._journal.saving():
                self._journal.set_last_photo(photo)
