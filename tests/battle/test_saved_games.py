"""Games saved in format 1. These files are never made again: every later release must open them whole."""

import json
import shutil
from pathlib import Path

import pytest

from battle.live.game import Battle
from battle.report import report
from battle.saved.saved_game import SavedGame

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
