"""Files of each format. Once released they are never made again: every later release must read every value in them."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from battle.film.footage import Footage
from battle.film.notes import read_notes
from battle.library import SHELVES, read_stored
from battle.live.game import Battle
from battle.overlay.illustration import decoded
from battle.prepare.draft import Draft
from battle.saved.chosen_sources import recall_sources
from battle.saved.saved_game import SavedGame
from battle.setup import load_setup
from battle.setup.rule_set_part import house_charts
from battle.story.moments import Story
from rules.errors import Refused
from rules.table.pieces import Place
from support.make_saved_games import as_saved
from support.scripted_camera import ScriptedCamera
from tests.battle.film.scripted_camera import number_on

HERE = Path(__file__).parent
FILES, LIBRARY, GAMES = (HERE / f"{kind}-format-1" for kind in ("files", "library", "games"))


def assert_holds(loaded, stored, where="file"):
    """Whatever was stored is still there. Fields may have been added."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert key in loaded, f"{where} > {key}"
            assert_holds(loaded[key], value, f"{where} > {key}")
    elif isinstance(stored, list):
        for number, (now, was) in enumerate(zip(loaded, stored, strict=True)):
            assert_holds(now, was, f"{where} > {number}")
    else:
        assert loaded == stored, where


def assert_read(model, text):
    assert_holds(model.model_dump(mode="json"), json.loads(text))


def test_a_set_up_and_its_house_rules():
    stored = tomllib.loads((FILES / "set-up.toml").read_text(encoding="utf-8"))
    del stored["house_rules"]
    setup = load_setup(FILES / "set-up.toml")
    assert_holds(setup.model_dump(mode="json"), stored)
    assert setup.charts["artillery"]["light"] == {"ball_range": 20}


def test_a_set_up_of_format_2():
    path = HERE / "files-format-2" / "set-up.toml"
    assert_holds(load_setup(path).model_dump(mode="json"), tomllib.loads(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize("library", [LIBRARY, HERE / "library-format-2"], ids=["1", "2"])
@pytest.mark.parametrize(("shelf", "model"), [*SHELVES.items(), ("draft", Draft)])
def test_the_library_and_the_draft(library, shelf, model):
    [path] = (library / shelf).iterdir()
    assert_read(read_stored(path, model), path.read_bytes())


@pytest.mark.parametrize(
    "game", sorted(HERE.glob("games-format-*/*.vedette")), ids=lambda p: f"{p.stem}-{p.parent.name[-1]}"
)
def test_every_note_action_state_and_verdict_of_a_game(game, tmp_path):
    with SavedGame(Path(shutil.copy(game, tmp_path))) as saved:
        journal = saved.journal
        assert_read(saved.first_setup, journal.note("setup"))
        assert_read(saved.settings, journal.note("settings"))
        told = dict(journal._rows("SELECT id, entry FROM entries"))
        for entry in saved.entries():
            assert_read(entry, told[entry.id])
            assert_read(saved.state(entry.id), journal.snapshot(entry.id))
        assert_read(saved.verdicts()[-1][0], journal.verdicts()[-1][0])


def test_the_corners_formations_clocks_tools_and_changes_of_a_just_measure_game_of_format_2(tmp_path):
    folder = HERE / "games-format-2"
    with Battle(Path(shutil.copy(folder / "just-measure.vedette", tmp_path))) as game:
        assert as_saved(game) == json.loads((folder / "as-saved.json").read_bytes())["just-measure"]
        assert game.live_tracker.by_corners
        ScriptedCamera(game, {"foot-1": Place(20, 10)})
        view = game.view("umpire")
        assert [(each.labelled, each.detached) for each in view.formations if each.unit == "foot"] == [
            (["foot-1"], ["foot-0"])
        ]
        assert (view.tools.clocks.allowed, list(view.tools.clocks.used)) == (45 * 60, ["blue"])
        assert (game.setup.charts["command"]["radius"], view.tools.box.score) == (12, {"blue": 1, "red": 3})
        used = [
            game._journal.progress_of(entry.id).declaration.tool for entry in game._saved_game.entries()[1:]
        ]
        assert len({use.tool for use in used if use}) == 10
    assert_read(read_stored(folder / "draft.json", Draft), (folder / "draft.json").read_bytes())


@pytest.mark.parametrize("kind", ["house", "club"])
def test_house_and_club_rules_of_format_2(kind):
    path = HERE / "files-format-2" / f"{kind}-rules.toml"
    stored = tomllib.loads(path.read_text(encoding="utf-8"))
    assert stored.pop("format") == 2
    rules = stored.pop("rules")
    assert_holds(house_charts(path.read_bytes(), path.name, rules), stored)


def test_footage():
    folder = FILES / "game.footage"
    _, *lines = (folder / "notes.jsonl").read_bytes().splitlines()
    for note, line in zip(read_notes(folder), lines, strict=True):
        assert_read(note, line)
    with Footage(folder) as footage:
        [view] = footage.views_at(1001.05)
        assert (number_on(view.frame.colour()), view.camera.position) == (10, (36, 24, 60))


def test_footage_notes_of_format_2():
    folder = HERE / "games-format-2" / "game.footage"
    _, *lines = (folder / "notes.jsonl").read_bytes().splitlines()
    for note, line in zip(read_notes(folder), lines, strict=True):
        assert_read(note, line)
    [samples] = Footage(folder).sound.stretch(1000.5, 1000.6)
    assert samples[1000:1003, 0].tolist() == [1000, 1001, 1002]


def test_a_players_photo_and_the_umpires_caption_of_format_2(tmp_path):
    with SavedGame(Path(shutil.copy(HERE / "games-format-2" / "platoon.vedette", tmp_path))) as saved:
        [moment] = [moment for moment in Story().moments(saved) if moment.remark]
        assert (moment.remark.text, moment.caption, moment.chosen) == ("Ça ira", "Ça ira !", True)
        assert decoded(saved.journal.picture(moment.picture)).shape == (48, 64, 3)


def test_a_games_cameras():
    assert recall_sources(FILES / "game.vedette") == ["camera:Club webcam", "rtsp://127.0.0.1/live"]


def test_newer_cameras_are_refused_unharmed_and_damaged_ones_can_be_chosen_afresh(tmp_path):
    path, sources = Path(shutil.copy(GAMES / "club.vedette", tmp_path)), tmp_path / "club.sources"
    sources.write_bytes(newer := b'{"format": 3, "cameras": {}}')
    with Battle(path) as game:
        assert "newer Vedette" in game.view("umpire").warnings[0]
        with pytest.raises(Refused, match="newer Vedette"):
            game.use_sources([])
        assert sources.read_bytes() == newer
        sources.write_bytes(b"torn")
        game.use_sources([])
    assert recall_sources(path) == []
