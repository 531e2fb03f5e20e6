"""Moves a game's stands as a camera would see them moved, on a clock of its own."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

from battle.live.following.watch import Rest
from battle.live.game import Battle
from rules.table.pieces import Place
from vision.live_tracker import LiveTracker
from vision.roster import Fix

ERROR, FACING_ERROR = 0.03, 0.5  # inches and degrees, as for a camera over a full-size table
LOOK, CARRY = 0.5, 1.5  # seconds between looks, and to carry one stand


class ScriptedCamera(LiveTracker):
    """Takes the place of a game's cameras. Stands start at `places`, or else where the game has them."""

    def __init__(self, battle: Battle, places: Mapping[str, Place] | None = None) -> None:
        self._battle, self._time = battle, 0.0
        super().__init__(None)
        self.close()  # it has no pictures to watch
        self._sight = replace(self._sight, roster=battle.setup.roster())
        self.put(places or {stand.id: stand.at for stand in battle.state.table.placed})
        battle.live_tracker.close()
        battle._positions.live_tracker = self
        self.wait(Rest.SHORT)

    def now(self) -> float:
        return self._time

    def show(self, fixes: Mapping[str, Fix]) -> None:
        self._sight = replace(self._sight, fixes=self.fixes | dict(fixes))
        self.revision += 1

    def put(self, places: Mapping[str, Place]) -> None:
        """These stands are seen at these places from now on. No time passes."""
        self.show({key: Fix(at.x, at.y, at.facing % 360, ERROR, FACING_ERROR) for key, at in places.items()})

    def cover(self, stands: Iterable[str]) -> None:
        self._lose(stands, "held")

    def lift(self, stands: Iterable[str]) -> None:
        self._lose(stands, "gone")

    def _lose(self, stands: Iterable[str], state: Literal["held", "gone"]) -> None:
        self.show({key: replace(self.fixes[key], state=state, seen_at=self._time) for key in stands})

    def wait(self, seconds: float) -> None:
        """Let time pass, with the game following the table."""
        end = self._time + seconds
        self._battle.follow()
        while self._time < end:
            self.tick(LOOK)

    def tick(self, seconds: float) -> None:
        """One look, this long after the last."""
        self._time += seconds
        self._battle.follow()

    def move(self, places: Mapping[str, Place]) -> None:
        """Carry stands to these places one at a time, and leave them to come to rest."""
        for key, place in places.items():
            self.cover(self.fixes.keys() & {key})
            self.wait(CARRY)
            self.put({key: place})
        self.wait(Rest.SHORT + LOOK)
