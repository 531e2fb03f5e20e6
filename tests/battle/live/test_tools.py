"""The tools in a game in play: what each seat sees of them, the clocks, and games from before there were any."""

import json
import shutil
from pathlib import Path

import pytest

from battle.live.clocks import SAVE_EVERY, Clocks, RunClock, SetClocks, saved_times
from battle.live.game import Battle
from battle.live.wire import Focus
from battle.saved.entries import Settings
from battle.saved.journal import Journal
from battle.setup import check_setup, load_setup
from rules.club.game import RULES as CLUB
from rules.errors import NotYours, Refused
from rules.kit.templates import Template
from rules.kit.tools import AddToCounter, AddToScore, LayTemplate, LogMoves, RollDice, TakeCasualties
from rules.table.pieces import Place
from support.scripted_camera import ScriptedCamera
from tests.rules.club.measuring import armies, plain, unit

BLAST = LayTemplate(tool="template", template=Template(length=3), start=(21, 30))


@pytest.fixture
def measured(tmp_path):
    units = [*armies(), unit("scouts", "Afrika Korps", (40, 10))]
    setup = check_setup({"format": 1, "table": {"size": [72, 48]}, "units": units})
    with Battle.create(tmp_path / "game.vedette", setup, seed=1) as game:
        yield game


def labels(view):
    return [plain(shape.text) for shape in view.overlay if shape.kind == "label"]


def log(game):
    return [plain(line.text) for line in game.log("public")]


def test_a_tapped_unit_shows_the_distance_to_each_enemy_unless_measuring_ahead_is_banned(measured):
    view = measured.view("side-1", Focus(unit="foot"))
    assert [(r.unit, r.distance, r.zone) for r in view.tools.ranges] == [
        ("scouts", 16, "left"),
        ("guns", 19, "front"),
    ]
    assert {"Guns · 19.0 in", "12 in"} <= set(labels(view))
    assert measured.view("side-1", Focus(template=BLAST)).tools.covered.units == ["guns"]

    measured.change_settings(Settings(hide_ranges=True))
    view = measured.view("side-1", Focus(unit="foot", template=BLAST))
    assert (view.tools.ranges, view.tools.covered.units, view.tools.covered.marks) == ([], [], [])
    assert not [label for label in labels(view) if label.endswith(" in")]
    measured.use_tool("side-1", BLAST)
    assert "Guns: 4 figures" in log(measured)[-1]


def test_a_move_shows_its_length_before_it_is_logged_and_dice_leave_it_alone(measured):
    measured.place("side-2", {"guns-0": Place(21, 22, 180)})
    assert "8.0 in" in labels(measured.view("side-1"))
    measured.use_tool("side-1", RollDice(tool="dice", count=2))
    measured.place("side-2", {"guns-0": Place(21, 21, 180)})
    measured.use_tool("side-2", LogMoves(tool="moves"))
    assert [line.split()[-2] for line in log(measured)] == ["in", "9.0"]
    assert measured.view("side-1").strays == []


def test_moves_seen_by_the_camera_are_logged_with_no_tap_even_as_tools_are_used(measured):
    measured.change_settings(Settings(follow_moves=True))
    camera = ScriptedCamera(measured)
    camera.move({"guns-0": Place(21, 22, 180)})
    assert log(measured) == ["Guns moved 8.0 ± 0.1 in."]
    camera.put({"foot-0": Place(20, 15)})
    camera.wait(0.5)
    measured.use_tool("side-2", BLAST)
    measured.use_tool("side-2", RollDice(tool="dice", count=1))
    camera.move({"foot-1": Place(22, 15)})
    camera.move({"scouts-0": Place(40, 10, 90)})
    assert log(measured)[3:] == ["Foot moved 5.0 ± 0.1 in.", "Scouts moved 1.6 ± 0.1 in, turning 90° right."]
    assert sum(mark.purpose == "ghost" for mark in measured.view("public").summary.marks) == 3


def test_a_slight_turn_and_one_stand_sent_ahead_are_moves_too(measured):
    measured.change_settings(Settings(follow_moves=True))
    camera = ScriptedCamera(measured)
    camera.move({"guns-0": Place(21, 30, 165)})
    camera.move({"foot-0": Place(20, 14)})
    camera.wait(40)
    camera.move({"foot-1": Place(22, 14)})
    camera.wait(40)
    assert log(measured) == ["Guns moved 0.3 ± 0.1 in, turning 15° left.", *["Foot moved 4.0 ± 0.1 in."] * 2]


@pytest.mark.parametrize("aside", [False, True])
def test_casualties_come_off_the_stand_that_the_player_took_away(measured, aside):
    measured.change_settings(Settings(follow_moves=True))
    camera = ScriptedCamera(measured)
    camera.put({"foot-0": Place(70, 1)}) if aside else camera.lift(["foot-0"])
    camera.wait(40)
    measured.use_tool("side-1", TakeCasualties(tool="casualties", unit="foot", add=4))
    camera.wait(10)
    assert [stand.id for stand in measured.state.table.of("foot")] == ["foot-1"]
    assert not any("moved" in line for line in log(measured))


def test_a_tools_use_is_saved_and_can_be_undone(measured):
    measured.use_tool("side-2", TakeCasualties(tool="casualties", unit="guns", add=4))
    measured.use_tool("side-1", AddToScore(tool="score", side="8th Army", add=2))
    with pytest.raises(NotYours):
        measured.use_tool("public", RollDice(tool="dice", count=1))
    measured.close()
    with Battle(measured.path) as game:
        assert game.view("public").summary.score["8th Army"] == 2
        for _ in range(2):
            game.undo("umpire", game.revision)
        assert game.state.table.of("guns")[0].at.point == (21, 30)


def test_what_the_tools_did_outlasts_a_change_of_charts(measured):
    measured.use_tool("umpire", TakeCasualties(tool="casualties", unit="foot", add=4, stands=["foot-0"]))
    measured.use_tool("umpire", AddToCounter(tool="counter", unit="foot", name="Pins", add=2))
    measured.amend(
        measured.setup, measured.setup.model_copy(update={"charts": {"counters": {"pins": {}}}}), {}
    )
    measured.use_tool("umpire", TakeCasualties(tool="casualties", unit="foot", add=1))
    assert [stand.id for stand in measured.state.table.of("foot")] == ["foot-1"]
    assert measured.view("umpire", Focus(unit="foot")).tools.box.tally.counters == {"pins": 2}


def test_a_game_with_its_own_books_has_no_tools(game):
    assert game.view("umpire").tools is None
    with pytest.raises(Refused, match="keeps its own books"):
        game.use_tool("umpire", RollDice(tool="dice", count=1))


def test_each_side_is_charged_its_own_time_and_a_crash_loses_little(measured):
    measured.close()
    now = [0.0]
    with Journal(measured.path, writing=True) as journal:
        clocks = Clocks(journal, lambda: now[0])
        for side, seconds in (("a", 60), ("b", 5), (None, 1000), ("a", 25)):
            clocks.run(side)
            for _ in range(seconds):
                now[0] += 1
                clocks.keep(None, over=False)
        assert clocks.times().used == {"a": 85, "b": 5}
        after_a_crash = saved_times(journal)
    assert after_a_crash.running is None
    assert 85 - SAVE_EVERY < after_a_crash.used["a"] <= 85


def test_clocks_outlast_a_restart_and_only_the_umpire_sets_them(measured):
    with pytest.raises(NotYours):
        measured.change_clocks("side-1", SetClocks(minutes=90))
    with pytest.raises(Refused, match="no such side"):
        measured.change_clocks("side-1", RunClock(side="Navy"))
    measured.change_clocks("umpire", SetClocks(minutes=45))
    measured.change_clocks("side-1", RunClock(side="Afrika Korps"))
    before = measured.view("public").tools.clocks.used["Afrika Korps"]
    measured.close()
    with Battle(measured.path) as game:
        clocks = game.view("public").tools.clocks
    assert (clocks.allowed, clocks.running) == (2700, None)
    assert clocks.used["Afrika Korps"] >= before


def test_in_a_club_game_the_clock_follows_the_turn_and_stops_at_the_end(tmp_path):
    with Battle.create(tmp_path / "club.vedette", load_setup(CLUB.scenario)) as game:
        running = []
        game.declare("umpire", game.revision, None, "start")
        game.change_clocks("reivers", RunClock(side="reivers"))
        for key in ("end", "end", "stop"):
            game.declare("umpire", game.revision, None, key, allow=key == "stop")
            game.keep_time()
            running.append(game.view("public").tools.clocks.running)
    assert running == ["wardens", "reivers", None]


def test_a_measuring_game_from_format_1_opens_with_its_seats_and_gains_the_tools(tmp_path):
    folder = Path(__file__).parents[1] / "measuring-format-1"
    saved = json.loads((folder / "as-saved.json").read_text(encoding="utf-8"))
    with Battle(Path(shutil.copy(folder / "game.vedette", tmp_path))) as game:
        view = game.view("side-2")
        assert game.seats() == saved["seats"]
        assert {card.id: [card.name, card.type, card.strength] for card in view.summary.units} == saved[
            "units"
        ]
        assert {s.id: [s.place.x, s.place.y, s.movable] for s in view.stands} == saved["stands"]
        assert (view.turn, view.summary.banner, view.strays) == (0, "Just measuring", [])
        assert game.measure("side-1", "foot", "guns").distance == saved["range"]
        game.declare("side-1", game.revision, None, "start")
        game.place("side-2", {"guns-0": Place(21, 20, 180)})
        game.use_tool("side-2", LogMoves(tool="moves"))
        assert log(game)[-1] == "Guns moved 5.0 in."
