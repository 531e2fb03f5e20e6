"""A turn of the Retreat, played and recorded over the sample clip on a clock that waits for the computer."""

import threading
import time
from collections.abc import Callable
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import cast
from unittest.mock import patch

from battle.film.footage import footage_folder
from battle.film.recorder import Recorder
from battle.live.game import Battle
from battle.positions import place_of
from battle.setup import load_setup
from battle.tracking import Step, track
from calibration.camera import Camera
from rules.prompts import Answer
from vision.frame import Frame
from vision.live_tracker import LiveTracker, Tap
from vision.roster import Fix
from vision.sources.ahead import ReadAhead
from vision.sources.arrival import Arrival
from vision.sources.feed import Status
from webui.demo import OpeningAction, play

SAMPLE = Path(str(files("sample_footage"))) / "retreat"
CLIP = SAMPLE / "clip.mp4"
# Seconds into the clip, the unit and its action. The last frame stands for as long as the script needs.
SCRIPT = [
    (0.5, None, "start"),
    (1.0, None, "card"),
    (9.5, "dragoons", "move"),
    (17.5, "grenadiers", "move"),
    (21.0, "light-gun", "fire:canister:jaegers"),
    (31.0, "battery", "pass"),
    (35.0, "line-2", "fire:musket:grenadiers"),
]
SEED = 4


class ScriptedRecording:
    """Stands in for the tracker and the clock, so that the recorder gets every frame however slow the computer."""

    def __init__(self) -> None:
        self.began, self.elapsed = time.time(), 0.0
        self.sources = (str(CLIP),)
        self.statuses = [Status(CLIP.name, "live")]
        self.fixes: dict[str, Fix] = {}
        self._newest: tuple[Frame, Camera] | None = None
        self._taps: list[Tap] = []

    def time(self) -> float:
        return self.began + self.elapsed

    def raw(self, _source: int) -> tuple[Frame, Camera] | None:
        return self._newest

    def camera(self, _source: int) -> Camera | None:
        return self._newest and self._newest[1]

    def tap(self, callback: Tap) -> Callable[[], None]:
        self._taps.append(callback)
        return self._taps.clear

    def show(self, elapsed: float, step: Step) -> None:
        view, taken = step.views[0], threading.Event()
        self.elapsed, self.fixes, self._newest = elapsed, step.fixes, (view.frame, view.camera)

        def frame() -> Frame:
            taken.set()
            return view.frame

        for callback in self._taps:
            callback(0, elapsed, Arrival(frame, view.camera.size))
            taken.wait(5)


def act(game: Battle, unit: str | None, key: str, fixes: dict[str, Fix]) -> None:
    answers = [Answer(choice="CA")] if key == "card" else []  # a shot from the fog
    if unit and key == "move":
        seen = {stand.id: place_of(fixes[stand.id]) for stand in game.state.table.of(unit)}
        answers = [Answer(places=seen)]
    play(game, OpeningAction(action=key, unit=unit, answers=answers))


def play_sample(path: Path, every: int = 1) -> None:
    """Leaves a saved game and its footage, with one frame in `every`."""
    setup, script = load_setup(SAMPLE / "setup.toml"), list(SCRIPT)
    with Battle.create(path, setup, [str(CLIP)], paused=True, seed=SEED) as game:
        game.live_tracker.wait_ready(120)
        recording = ScriptedRecording()
        recorder = Recorder(footage_folder(path), cast(LiveTracker, recording), recording.time)

        def advance(elapsed: float, step: Step) -> None:
            recording.show(elapsed, step)
            if script and script[0][0] <= elapsed:
                act(game, *script.pop(0)[1:], step.fixes)

        recorder.start()
        with patch("battle.live.play.time", recording), ReadAhead([str(CLIP)]) as clip:
            for step in islice(track(setup, clip), None, None, every):
                advance(step.time, step)
            while recording.elapsed < SCRIPT[-1][0] + 3:
                advance(recording.elapsed + 0.5, step)
        recorder.stop()
