"""What the club chooses: the settings, who plays by computer, and the clocks."""

from collections.abc import Mapping
from contextlib import suppress

from battle.computer.temperaments import TemperamentName
from battle.live.clocks import RunClock, SetClocks
from battle.live.methods.core import Core, locked
from battle.live.seat_requests import only_for
from battle.live.tool_requests import awaited_side, change_clocks
from battle.saved.entries import Settings
from battle.saved.journal import NotSaved, PutAway
from rules.errors import Refused
from rules.story import PUBLIC, UMPIRE


class Choosing(Core):
    @locked
    def change_settings(self, settings: Settings) -> None:
        known = {
            *self.seats(),
            *self.settings.app_dice,
            *self.settings.own_dice,
        }  # a side may have been taken off
        if strangers := {*settings.app_dice, *settings.own_dice} - known:
            raise Refused(f"There is no seat {', '.join(sorted(strangers))}.")
        if strangers := settings.computer.keys() - (self.seats().keys() - {UMPIRE, PUBLIC}):
            raise Refused(f"There is no player's seat {', '.join(sorted(strangers))}.")
        if settings.computer and self.setup.rules is None:
            raise Refused("The computer needs rules to play by, and this table is only being measured.")
        with self._journal.saving():
            self._journal.set_note("settings", settings.model_dump_json())
        following, self._saved_game.settings = self._follower.active, settings
        if not following:
            self._follower.start_afresh()
        self._changes += 1

    @locked
    def use_own_dice(self, seat: str, player: str, own: bool) -> None:
        only_for(seat, player)
        settings = self._play.settings
        others = [each for each in settings.own_dice if each != player]
        changes = {"own_dice": [*others, player] if own else others}
        changes["app_dice"] = [each for each in settings.app_dice if each != player or not own]
        self.change_settings(settings.model_copy(update=changes))

    @locked
    def hand_to_computer(self, sides: Mapping[str, TemperamentName]) -> None:
        """It takes every seat of these sides, and no other."""
        seats = {seat.key: sides[seat.side] for seat in self.rules.seats(self.state) if seat.side in sides}
        self.change_settings(self.settings.model_copy(update={"computer": seats}))

    @locked
    def change_clocks(self, seat: str, asked: RunClock | SetClocks) -> None:
        self._keep_time()
        change_clocks(self._play, self._clocks, seat, asked)
        self._changes += 1

    def keep_time(self) -> None:
        """Call it about once a second. A disk that is full is reported by the next action."""
        with self._lock.held(), suppress(NotSaved, PutAway):
            if self._clocks.times().running:
                self._keep_time()

    def _keep_time(self) -> None:
        self._changes += self._clocks.keep(awaited_side(self._play), over=bool(self.state.result))
