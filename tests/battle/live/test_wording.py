"""What a seat reads names the right side, unit and source."""

import re
import shutil
from pathlib import Path

import pytest

from battle.live.game import Battle
from battle.live.wire import Focus
from battle.saved.entries import Settings
from battle.setup import check_setup, load_setup
from rules import catalogue
from rules.errors import Refused
from rules.prompts import Answer
from tests.rules.retreat.field import ROAD, french, officer, russian, with_stand


def retreat(path, *units, **more):
    table = {"format": 1, "rules": "retreat", "table": {"size": [72, 48]}, "terrain": [ROAD]}
    game = Battle.create(path / "game.vedette", check_setup(table | {"units": list(units)} | more), seed=1)
    game.declare("umpire", game.revision, None, "start", app_dice=True)
    return game


def draw(game, card):
    game.declare("french", game.revision, None, "card")
    game.answer("french", game.revision, Answer(choice=card))


def test_the_banner_names_the_side_that_puts_down_an_arrival(tmp_path):
    with retreat(tmp_path, french("a", 30), officer()) as game:
        draw(game, "DK")
        assert game.view("umpire").undo.warning == "The card that was drawn goes back in the deck."
        while game.view("umpire").prompt.kind == "roll":
            game.answer("french", game.revision)
        assert game.view("french").summary.banner == "Turn 1 · Russians to place stands"


@pytest.mark.parametrize("card", ["DK", "DQ", "S4"])
def test_an_arrival_with_no_stand_down_is_refused_even_to_the_umpire(tmp_path, card):
    with retreat(tmp_path, french("a", 30), officer()) as game:
        draw(game, card)
        while game.view("umpire").prompt.kind == "roll":
            game.answer("french", game.revision)
        with pytest.raises(Refused, match="No stand is down yet"):
            game.answer("umpire", game.revision, Answer(places={}, allow=True))
        assert game.view("umpire").prompt.arrival


def test_a_loss_marks_its_stand_and_its_undo_names_the_unit(tmp_path):
    target = with_stand(russian("x", 34, men=11, name="Jägers"), 34, 26, 1)
    with retreat(tmp_path, french("a", 30, name="4th Line"), officer(), target) as game:
        game.edit(game.revision, "x", {"man-12": 2})
        line = game.view("public").log[-1]
        assert line.text == "Take 1 empty stand of Jägers off the table, as marked."
        assert [mark.shape for mark in line.marks] == ["area"]
        draw(game, "S7")
        while game.view("umpire").prompt:
            game.answer("umpire", game.revision)
        game.declare("french", game.revision, "a", "pass")
        assert game.view("umpire").undo.label == "4th Line: Pass"


def test_a_clubs_own_number_is_told_from_a_house_value(tmp_path):
    charts = {"small_arms": {"musket_close": {"needs": 3}}}
    with retreat(tmp_path, french("a", 30), officer(), russian("x", 34), charts=charts) as game:
        (shot,) = [action.shot for action in game.view("french", Focus(unit="a")).unit_actions if action.shot]
        game.declare("umpire", game.revision, "a", "fire:musket:x", allow=True, app_dice=True)
        (line,) = [line for line in game.view("public").log if line.topic == "fire"]
    assert shot.club == line.club == line.house != []
    setup = load_setup(catalogue.rule_set("civil-war").scenario)
    with Battle.create(tmp_path / "war.vedette", setup) as game:
        shots = game.rules.shots(game.state, "gunboat")
    assert all(shot.house and not shot.club for shot in shots if shot.legal)


def test_no_length_reaches_a_seat_unshown(tmp_path):
    for key in catalogue.games():
        setup = load_setup(catalogue.rule_set(key).scenario)
        with Battle.create(tmp_path / f"{key}.vedette", setup, settings=Settings(units="cm")) as game:
            game.declare("umpire", game.revision, None, "start", app_dice=True)
            first, second, *_ = game.state.table.units
            game.dispute("umpire", first, second)
            text = game.view("umpire", Focus(unit=first, tape=(first, second))).model_dump_json()
        assert "\u00a0cm" in text and "\u00a0in" not in text and "⟦" not in text


@pytest.mark.parametrize("key", catalogue.games())
def test_a_format_1_games_log_reads_in_either_unit(tmp_path, key):
    path = shutil.copy(Path(__file__).parents[1] / f"games-format-1/{key}.vedette", tmp_path)
    with Battle(Path(path)) as game:
        inches = " ".join(line.text for line in game.view("umpire").log)
        game.change_settings(Settings(units="cm"))
        metric = " ".join(line.text for line in game.view("umpire").log)
    before, after = re.findall(r"([\d.]+)\u00a0in", inches), re.findall(r"([\d.]+)\u00a0cm", metric)
    assert before
    assert [float(each) for each in after] == pytest.approx(
        [float(each) * 2.54 for each in before], abs=0.051
    )
