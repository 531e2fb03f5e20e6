"""The cameras and photos that show the table."""

from collections.abc import Sequence
from contextlib import suppress

from battle.corner_taps import CornersFound, CornerTaps
from battle.live.following.watch import Rest
from battle.live.methods.disputing import Disputing
from battle.live.methods.moving import Moving
from battle.saved.journal import PutAway
from calibration.errors import PictureError
from rules.errors import Refused
from rules.story import UMPIRE
from vision.tapped_corners import TappedCorners


class Watching(Moving, Disputing):
    def use_sources(self, sources: Sequence[str], *, loop: bool = False, paused: bool = False) -> None:
        """Use these cameras, streams or files from now on. `loop` and `paused` are for video files."""
        self._game_cameras.use_sources(sources, loop, paused)
        self._changes += 1

    def amend_sources(self, sources: Sequence[str]) -> None:
        """Use these, which are the ones in use less some, and then any new ones.

        The height and lens that the set-up gives for a camera leave with it, and pass to no other.
        """
        self._game_cameras.amend_sources(sources)
        self._changes += 1

    def send_photo(self, photo: bytes) -> None:
        """Take the stands' places from a photo, which is kept for when the game is reopened."""
        try:
            self._game_cameras.send_photo(photo)
        except PictureError as refusal:
            try:  # with no anchor in it, it may still be a close-up of the last dispute
                self.send_close_up(
                    UMPIRE, self._disputes.verdicts[-1].id if self._disputes.verdicts else 0, photo
                )
            except (PictureError, Refused):
                raise refusal from None
        self._changes += 1
        with suppress(PutAway):  # the photo is saved all the same
            self._follow(dict.fromkeys(self.state.table.stands, Rest.LONG))  # nothing in it is on its way

    @property
    def corners(self) -> TappedCorners | None:
        """The table's corners as they were last tapped, if it is measured without anchors."""
        return self._game_cameras.corners

    def tap_corners(self, taps: CornerTaps) -> CornersFound:
        found = self._game_cameras.tap_corners(taps)
        self._changes += 1
        return found
