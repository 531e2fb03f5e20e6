"""Makes the saved games and footage notes that pin today's format: `python -m support.make_saved_games`.

Run it for the last time just before the release that brings a format in. From then on they are never made again.
"""

import json
import os
import random
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pydantic import TypeAdapter

from battle.computer.random_player import answer_at_random, legal_action
from battle.corner_taps import CornerTaps
from battle.film.lettering import plain
from battle.film.notes import Calibrated, EachSecond, VideoBegan, write_note
from battle.film.sound import RATE, SoundWriter
from battle.folders import data_folder
from battle.formations.orders import FormationChange
from battle.live.clocks import RunClock, SetClocks
from battle.live.game import Battle
from battle.overlay.illustration import encoded
from battle.positions import place_of
from battle.prepare.game_draft import GameDraft, draft_folder
from battle.prepare.preparation import AnyEdit
from battle.saved.entries import Settings
from battle.saved.migrations import FORMAT
from battle.setup import load_setup, parse_setup
from battle.story.edits import MomentEdit, edit_moment
from battle.story.remarks import add_remark
from battle.survey import survey
from calibration.errors import PictureError
from rules import catalogue
from rules.kit.tools import Use
from rules.prompts import Roll
from rules.story import UMPIRE
from rules.table.pieces import Place
from support.aiming import looking_at
from support.sample_game import SAMPLE
from support.scenarios import scenarios
from support.scripted_camera import ScriptedCamera
from support.tapping import BareTable

FOLDER = Path(__file__).parents[1] / "tests" / "battle" / f"games-format-{FORMAT}"
ACTIONS = 14
STARTER = "platoon"  # for the books that a plain club game leaves empty
MEASURED = """format = 2
table.size = [72, 48]

[[units]]
id = "foot"
side = "blue"
formation = "line"
stands = [
  { id = "foot-0", size = [2, 1], figures = 4 },
  { id = "foot-1", size = [2, 1], figures = 4, tags = [{ id = 20, size = 0.6, at = [0, -1], mount = "label" }] },
  { id = "foot-2", size = [2, 1], figures = 4 },
]

[[units]]
id = "guns"
side = "red"
stands = [{ id = "guns-0", size = [2, 3], oval = true, figures = 4, at = [21, 30], facing = 180 }]
"""
USES = [
    {"tool": "moves"},
    {"tool": "dice", "count": 5, "need": 4, "side": "blue"},
    {"tool": "casualties", "unit": "guns", "add": 1},
    {"tool": "counter", "unit": "guns", "name": "Pins", "add": 2},
    {"tool": "leader", "unit": "foot", "leads": True},
    {"tool": "score", "side": "red", "add": 3},
    {"tool": "objective", "objective": {"name": "Ridge", "at": (20, 12)}},
    {"tool": "score-objectives"},
    {"tool": "marker", "marker": {"name": "Smoke", "at": (30, 20)}},
    {"tool": "template", "template": {"length": 3}, "start": (21, 24)},
]
_EDIT: TypeAdapter[AnyEdit] = TypeAdapter(AnyEdit)


def as_saved(game: Battle) -> dict[str, object]:
    """What a later release must still find."""
    view = game.view(UMPIRE)
    return {
        "turn": view.turn,
        "prompt": view.prompt and view.prompt.key,
        "log": [line.text for line in view.log][-12:],
        "strengths": {card.id: card.strength for card in view.summary.units},
    }


def _play(game: Battle, chance: random.Random, until_a_roll: bool = False) -> bool:
    """One action at random. Gives whether it was left open."""
    action = legal_action(game.rules, game.state, chance)
    game.declare(UMPIRE, game.revision, action.unit, action.key)
    while asked := game._play.waiting:
        if until_a_roll and isinstance(asked.prompt, Roll):
            return True
        game.answer(UMPIRE, game.revision, answer_at_random(asked, chance))
    return False


def _make(path: Path, setup: Path) -> dict[str, object]:
    """With an undo, an edit, a dispute, a photo, a move out of turn, and an open action that waits for dice."""
    chance = random.Random(FORMAT)
    with Battle.create(path, load_setup(setup), seed=FORMAT) as game:
        for _ in range(ACTIONS):
            _play(game, chance)
        game.undo(UMPIRE, game.revision)
        cards = [card for card in game.view(UMPIRE).summary.units if game.state.table.of(card.id)]
        edited = next(card for card in cards if len(card.counters) > 1)
        values = {counter.key: counter.value for counter in edited.counters[:2]}
        game.edit(game.revision, edited.id, values, "Counted again")
        game.dispute(UMPIRE, (1.0, 1.0), (6.0, 1.0), 6)
        with game.annotating() as journal:
            photo = add_remark(journal, UMPIRE, "Ça ira", encoded(plain(64, 48, (40, 90, 160))))
            edit_moment(journal, f"remark-{photo.id}", MomentEdit(chosen=True, caption="Ça ira !"))
        stand = game.state.table.of(cards[-1].id)[0]
        game.place(UMPIRE, {stand.id: Place(stand.at.x, stand.at.y, stand.at.facing + 90)})
        while not _play(game, chance, until_a_roll=True):
            pass
        return as_saved(game)


def _make_just_measure(path: Path) -> dict[str, object]:
    """With tapped corners, a detached stand, each tool, clocks, a change of set-up, and another in draft."""
    table = BareTable((72, 48), (72, 48), looking_at((36, 24), (34, -14, 66), (480, 320), 380), exif=False)
    corners = (table.camera.image_from_table(table.corners) + 0.5) / table.camera.size
    with Battle.create(path, parse_setup(MEASURED), seed=FORMAT) as game:
        with suppress(PictureError):  # it has no anchors
            game.send_photo(table.jpeg())
        game.tap_corners(CornerTaps(points=corners.tolist()))
        ScriptedCamera(game, {"foot-1": Place(20, 10)})
        game.correct(game.revision)
        game.form(UMPIRE, FormationChange(unit="foot", detach="foot-0"))
        game.correct(game.revision, {"foot-0": Place(16, 9)})
        draft = GameDraft(game, path.stem)
        draft.edit(_EDIT.validate_python({"do": "chart", "chart": "command", "values": {"radius": 12}}))
        draft.make_changes()
        game.place(UMPIRE, {"guns-0": Place(21, 24, 180)})
        for use in TypeAdapter(list[Use]).validate_python(USES):
            game.use_tool(UMPIRE, use)
        game.dispute(UMPIRE, "foot", "guns", 12)
        game.change_clocks(UMPIRE, SetClocks(minutes=45))
        game.change_clocks(UMPIRE, RunClock(side="blue"))
        game.change_settings(Settings(players={"side-1": "Zoë"}, own_dice=["side-1"]).quickened())
        draft.edit(_EDIT.validate_python({"do": "add-unit", "side": "red"}))
        shutil.copy(data_folder(draft_folder(path.stem)) / "draft.json", FOLDER)
        return as_saved(game)


def _make_notes(folder: Path) -> None:
    """With a camera and a place as they are fitted today."""
    seen = survey(load_setup(SAMPLE / "setup.toml"), [str(SAMPLE / "table.jpg")])
    stand, fix = next(iter(seen.fixes.items()))
    shutil.rmtree(folder, ignore_errors=True)
    write_note(folder, Calibrated(time=1000, source=0, camera=seen.cameras[0]))
    write_note(folder, VideoBegan(time=1000, source=1, file="camera-2.nut", second_angle=True))
    SoundWriter(folder).write(1000.5, "", RATE, 0, np.arange(2400, dtype="<i2").tobytes())
    write_note(folder, EachSecond(time=1001, places={stand: place_of(fix)}))


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    _make_notes(FOLDER / "game.footage")
    found = {}
    with TemporaryDirectory() as scratch:
        for name in [*catalogue.games(), STARTER]:
            found[name] = _make(path := Path(scratch) / f"{name}.vedette", scenarios()[name])
            shutil.copy(path, FOLDER)
        os.environ["VEDETTE_DATA"] = scratch  # for the draft
        found["just-measure"] = _make_just_measure(path := Path(scratch) / "just-measure.vedette")
        shutil.copy(path, FOLDER)
    text = json.dumps(found, indent=1, ensure_ascii=False)
    (FOLDER / "as-saved.json").write_text(f"{text}\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
