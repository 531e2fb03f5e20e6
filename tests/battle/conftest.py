import pytest

from battle.live.game import Battle
from battle.setup import check_setup
from rules import catalogue
from tests.battle import duel


@pytest.fixture
def camera(monkeypatch):
    scripted = type("Scripted", (duel.ScriptedTracker,), {})
    monkeypatch.setattr("battle.live.game_cameras.LiveTracker", scripted)
    return scripted


@pytest.fixture
def new_duel(tmp_path, monkeypatch, camera):
    """Starts games of the toy rule set."""
    monkeypatch.setattr(catalogue, "games", lambda: ["duel"])
    monkeypatch.setattr(catalogue, "rule_set", lambda key: duel.RULES)
    games = []

    def start(seed=1, **names):
        path = tmp_path / f"duel {len(games)}.vedette"
        games.append(Battle.create(path, check_setup(duel.setup_data(**names)), seed=seed))
        return games[-1]

    yield start
    for game in games:
        game.close()


@pytest.fixture
def game(new_duel):
    return new_duel()
