"""Games saved in format 1. These files are never made again: every later release must open them whole."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from battle.live.game import Battle
from battle.report import report
from battle.saved.saved_game import SavedGame
from rules import catalogue

SAVED = Path(__file__).parent / "games-format-1"
AS_SAVED = json.loads((SAVED / "as-saved.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("rules", AS_SAVED)
def test_a_format_1_game_opens_whole_and_plays_on(rules, tmp_path):
    path = Path(shutil.copy(SAVED / f"{rules}.vedette", tmp_path))
    with SavedGame(path) as saved:
        turns = [saved.state(entry.id).turn == entry.turn for entry in saved.entries()]
    assert len(turns) > 10
    assert all(turns)
    assert b"5.0" in report(path, "csv").content  # its dispute
    with Battle(path) as game:
        view = game.view("umpire")
        assert {
            "turn": view.turn,
            "prompt": view.prompt.key,
            "log": [line.text for line in view.log][-12:],
            "strengths": {card.id: card.strength for card in view.summary.units},
        } == AS_SAVED[rules]
        game.answer("umpire", view.revision)
        assert game.revision == view.revision + 1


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
