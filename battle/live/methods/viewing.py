"""What each seat is shown."""

from battle.live.log import log_of
from battle.live.methods.core import Core, locked
from battle.live.seat_context import GameParts
from battle.live.view import look
from battle.live.wire import Focus, View
from battle.overlay.scene import Scene
from battle.saved.entries import Told


class Viewing(Core):
    def view(self, seat: str, focus: Focus | None = None) -> View:
        """All that a seat may know, with the overlay drawn for what it has tapped."""
        focus = focus or Focus()
        view, scene = self._look(seat, focus)
        return view.model_copy(update={"overlay": self._overlays.of(scene, focus.scale)})

    @locked
    def log(self, seat: str) -> list[Told]:
        """Every line that a seat may read, of which its view has only the latest."""
        entries, verdicts = self._saved_game.entries(), self._disputes.verdicts
        return self._saved_game.worded(log_of(entries, self._play.open_lines(), verdicts, seat))

    @locked
    def just_told(self) -> str:
        """What everyone has to read about the latest step."""
        progress = self._play.record.progress
        lines = self._play.open_lines() if progress else self._play.recent[-1].lines
        return " ".join(
            line.text
            for line in lines
            if line.only is None and not line.minor and line.time == lines[-1].time
        )

    @locked
    def _look(self, seat: str, focus: Focus) -> tuple[View, Scene]:
        parts = GameParts(
            self._play,
            self._positions,
            self._disputes,
            self._follower.laying_out,
            self._game_cameras.trouble,
            self._view_caches,
            self._clocks,
            self._fire_orders.seats,
            self._follower,
            self.computer.turn(),
        )
        return look(parts, seat, focus)
