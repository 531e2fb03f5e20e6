"""A clock for each side, as at chess. The rules see no clock, so these are kept beside the game's journal."""

import time
from collections.abc import Callable

from pydantic import BaseModel, Field

from battle.saved.journal import Journal
from rules.charts import Strict

SAVE_EVERY = 10.0  # seconds of a running clock that a crash can lose
_NOTE = "clocks"


class Times(BaseModel, frozen=True):
    """Seconds."""

    allowed: float = 0.0  # for each side; with none, the clocks count up
    used: dict[str, float] = {}  # by side
    running: str | None = None


class RunClock(Strict):
    side: str | None = Field(max_length=200, description="None stops them all.")


class SetClocks(Strict):
    minutes: float = Field(ge=0, le=6000, description="For each side. With 0 they count up.")
    reset: bool = Field(False, description="Also stops them, and forgets the time used.")


def saved_times(journal: Journal) -> Times:
    """They are stopped, since nobody is playing while a game is put away."""
    with journal.reading():
        return Times.model_validate_json(journal.note(_NOTE, "{}")).model_copy(update={"running": None})


class Clocks:
    """One caller at a time."""

    def __init__(self, journal: Journal, now: Callable[[], float] = time.monotonic) -> None:
        self._journal, self._now = journal, now
        self._saved, self._saved_at = saved_times(journal), now()
        self._awaited: str | None = None

    def times(self) -> Times:
        saved, side = self._saved, self._saved.running
        if side is None:
            return saved
        used = saved.used.get(side, 0.0) + self._now() - self._saved_at
        return saved.model_copy(update={"used": saved.used | {side: used}})

    def run(self, side: str | None) -> None:
        self._save(self.times().model_copy(update={"running": side}))

    def set(self, asked: SetClocks) -> None:
        times = Times() if asked.reset else self.times()
        self._save(times.model_copy(update={"allowed": asked.minutes * 60}))

    def keep(self, awaited: str | None, over: bool) -> bool:
        """Pass the clock to the side that the rules now wait for, and save it now and then. True if it passed."""
        before, turned = self._saved.running, awaited is not None and awaited != self._awaited
        if before is not None:
            after = None if over else awaited if turned else before
            if after != before or self._now() - self._saved_at >= SAVE_EVERY:
                self.run(after)
        self._awaited = awaited or self._awaited
        return self._saved.running != before

    def _save(self, times: Times) -> None:
        now = self._now()
        with self._journal.saving():
            self._journal.set_note(_NOTE, times.model_dump_json())
        self._saved, self._saved_at = times, now
