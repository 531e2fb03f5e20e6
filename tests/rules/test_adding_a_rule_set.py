"""The game in docs/adding-a-rule-set.md, built from that page and played."""

import re
import sys
from pathlib import Path

import pytest

import rules
from battle.live.game import Battle
from battle.live.wire import Focus
from battle.setup import load_setup
from battle.setup.rule_set_part import starting_state
from rules import catalogue
from rules.errors import Refused
from rules.table.pieces import Place, middle
from support.random_player import play_out
from tests.rules import playing

PAGE = (Path(__file__).parents[2] / "docs/adding-a-rule-set.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^### `([\w.]+)`.*?```\w+\n(.*?)```", PAGE, re.S | re.M))


@pytest.fixture(scope="module")
def drill(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules") / "drill"
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rules, "__path__", [*rules.__path__, str(folder.parent)])
        yield catalogue.rule_set("drill")
    catalogue.rule_set.cache_clear()
    for name in [name for name in sys.modules if name.startswith("rules.drill")]:
        del sys.modules[name]


@pytest.fixture
def started(drill):
    return playing.act(drill, starting_state(load_setup(drill.scenario)), None, "start").state


def told(run):
    return [line.text.replace("\u00a0", " ") for line in run.lines]


def test_its_code_is_under_300_lines():
    assert sum(len(text.splitlines()) for name, text in FILES.items() if name.endswith(".py")) < 300


def test_a_move_pays_double_in_woods(drill, started):
    started.side = "blue"
    run = playing.act(drill, started, "Light", "move", places=[{"b2": Place(26, 13, 180)}])
    assert told(run) == ["Light moved 3.0 in."]
    with pytest.raises(Refused, match=r"Too far: 6\.4"):
        playing.act(drill, started, "Light", "move", places=[{"b2": Place(26, 12.8, 180)}])


def test_fire_brings_a_morale_test_and_failing_it_a_fall_back(drill, started):
    assert [shot.odds for shot in drill.shots(started, "Guards") if shot.legal] == ["4 dice at 6+ (cover −1)"]
    run = playing.act(drill, started, "Foot", "fire:musket:Line", dice=[5, 6, 4, 1, 3, 3])
    assert told(run) == [
        "Foot fired at Line: 4 dice at 5+. 2 hits.",
        "Line lost 2 figures, leaving 6.",
        "Line wavered.",
        "Line fell back 6.0 in.",
    ]
    assert middle(run.state.table.of("Line")).point == pytest.approx((12, 19))


def test_a_charge_ends_in_melee(drill, started):
    run = playing.act(drill, started, "Foot", "charge:Line", dice=[1, 5])
    assert told(run)[:2] == ["Line beat Foot in melee.", "Foot lost 3 figures, leaving 5."]
    assert middle(run.state.table.of("Foot")).point == pytest.approx((12, 6))


@pytest.mark.parametrize("seed", range(4))
def test_a_random_game_ends_and_replays(drill, started, seed):
    *_, last = play_out(drill, started, seed, thorough=True)
    assert last.state.result


def test_it_is_served_saved_and_edited_like_any_other(drill, tmp_path):
    with Battle.create(tmp_path / "game.vedette", load_setup(drill.scenario)) as game:
        game.declare("umpire", game.revision, None, "start")
        game.edit(game.revision, "Line", {"figures": 0})
    with Battle(tmp_path / "game.vedette") as game:
        view = game.view("red", Focus(unit="Guards"))
    assert view.summary.banner == "Turn 1 of 6 · Red"
    assert [action.key for action in view.unit_actions] == ["move", "fire:musket:Light"]
