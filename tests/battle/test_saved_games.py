"""Games of each format. Once released they are never made again: every later release must open them whole."""

import json
import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

from battle.live.game import Battle
from battle.report import report
from battle.saved.migrations import FORMAT
from battle.saved.saved_game import SavedGame
from rules import catalogue
from support.make_saved_games import as_saved

SAVED = Path(__file__).parent / "games-format-1"
AS_SAVED = json.loads((SAVED / "as-saved.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("rules", "format"), [*product(AS_SAVED, range(1, FORMAT + 1)), ("platoon", 2)])
def test_a_game_of_each_format_opens_whole_and_plays_on(rules, format, tmp_path):
    folder = SAVED.with_name(f"games-format-{format}")
    path = Path(shutil.copy(folder / f"{rules}.vedette", tmp_path))
    with SavedGame(path) as saved:
        turns = [saved.state(entry.id).turn == entry.turn for entry in saved.entries()]
    assert len(turns) > 10
    assert all(turns)
    assert b"5.0" in report(path, "csv").content  # its dispute
    with Battle(path) as game:
        assert as_saved(game) == json.loads((folder / "as-saved.json").read_text(encoding="utf-8"))[rules]
        revision = game.revision
        game.answer("umpire", revision)
        assert game.revision == revision + 1


def test_looking_at_an_old_game_leaves_its_file_as_it_was(tmp_path):
    path = Path(shutil.copy(SAVED / "club.vedette", tmp_path))
    with Battle(path) as game:
        game.view("umpire")
    assert path.read_bytes() == (SAVED / "club.vedette").read_bytes()


def test_a_migration_changes_old_states_once_and_new_ones_never(tmp_path, monkeypatch):
    def shift_the_turn(state):
        for step in rules.migrations.values():
            step(state)
        state["turn"] += 100

    path, rules = Path(shutil.copy(SAVED / "boxer.vedette", tmp_path)), catalogue.rule_set("boxer")
    monkeypatch.setattr(catalogue, "rule_set", lambda key: replace(rules, migrations={1: shift_the_turn}))
    with SavedGame(path) as reader, Battle(path) as game:
        old, turn = reader.entries()[-1].id, AS_SAVED["boxer"]["turn"] + 100
        while game.view("umpire").prompt:
            game.undo("umpire", game.revision)
        game.correct(game.revision)
        new = reader.entries()[-1].id
        assert (new > old, reader.state(old).turn, reader.state(new).turn) == (True, turn, turn)
        game.undo("umpire", game.revision)
        assert game.state.turn == turn
