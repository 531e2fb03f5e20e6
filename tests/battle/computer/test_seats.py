"""The computer in a live game: its journal, undo, and a person's hands."""

import math
import shutil
from dataclasses import replace

import pytest

from battle.computer.player import Player
from battle.live.game import Battle
from battle.live.wire import Focus
from battle.saved.entries import Settings
from battle.setup import check_setup, load_setup
from rules import catalogue
from rules.errors import NotYours, Refused
from rules.prompts import Answer
from rules.story import PUBLIC, UMPIRE
from rules.table.moves import shifted
from support.scripted_camera import ScriptedCamera
from tests.rules.boxer.field import ground, platoon, unit
from tests.rules.retreat.field import french, russian

BOTH = {"reivers": "steady", "wardens": "rash"}


@pytest.fixture
def new_game(tmp_path):
    games = []

    def new_game(computer, game="club", **settings):
        setup = load_setup(catalogue.rule_set(game).scenario)
        settings = Settings(computer=computer, close_calls="measured", **settings)
        games.append(Battle.create(tmp_path / f"{len(games)}.vedette", setup, settings=settings, seed=1))
        return games[-1]

    yield new_game
    for game in games:
        game.close()


def start(game):
    game.declare(UMPIRE, game.revision, None, "start")
    return game


def play_on(game, until=lambda: False):
    while not until() and (turn := game.computer.turn()) and turn.state == "playing":
        game.play_computer()


def test_it_waits_for_people_to_start_and_then_plays_to_a_result(new_game):
    game = new_game(BOTH)
    assert game.view(PUBLIC).computer is None
    play_on(start(game))
    assert game.state.result
    assert any(" will close with " in line.text for line in game.log(PUBLIC))
    assert not any(line.topic == "umpire" for line in game.log(UMPIRE))


def test_a_seat_is_handed_over_and_back_in_mid_turn(new_game):
    game = start(new_game({}))
    game.hand_to_computer({"reivers": "cautious"})
    game.play_computer()
    game.play_computer()
    assert game.view(PUBLIC).computer.seat == "reivers"
    game.hand_to_computer({})
    revision = game.revision
    game.play_computer()
    assert (game.revision, game.view(PUBLIC).computer) == (revision, None)
    game.declare("reivers", revision, None, "end")


@pytest.mark.parametrize("seat", ["nobody", UMPIRE, PUBLIC])
def test_only_a_players_seat_can_be_the_computers(new_game, seat):
    with pytest.raises(Refused, match=f"no player's seat {seat}"):
        new_game({}).change_settings(Settings(computer={seat: "steady"}))


def test_a_lone_player_undoes_its_whole_turn_and_it_waits_until_told_to_go_on(new_game):
    game = start(new_game({"reivers": "steady"}))
    before = game.state
    play_on(game)
    moved = game.state.table.placed
    assert moved != before.table.placed
    while game.state != before:
        game.undo("wardens", game.revision)
        revision = game.revision
        game.play_computer()
        assert (game.revision, game.view("wardens").computer.state) == (revision, "paused")
    game.let_computer_go_on(game.revision)
    play_on(game)
    assert game.state.table.placed == moved


def test_a_game_that_is_killed_in_mid_move_shows_the_same_ghost_and_goes_on(new_game, tmp_path):
    game = start(new_game({"reivers": "steady"}))
    play_on(game, until=lambda: game.revision > 4 and game.view(PUBLIC).prompt)
    prompt = game.view(PUBLIC).prompt
    assert prompt.forced
    # What a kill leaves is the file as it is, with nothing closed.
    for file in tmp_path.glob("0.vedette*"):
        shutil.copy(file, tmp_path / file.name.replace("0", "killed", 1))
    with Battle(tmp_path / "killed.vedette") as again:
        assert again.view(PUBLIC).prompt == prompt
        play_on(again)
        assert again.view(PUBLIC).summary.to_act == ["wardens"]
        assert all(again.state.table.stands[key].at == at for key, at in prompt.proposals[0].places.items())


@pytest.mark.parametrize("follow_moves", [True, False])
def test_on_a_real_table_it_waits_for_hands_and_takes_the_stands_where_they_are_put(new_game, follow_moves):
    game = new_game({"reivers": "steady"}, follow_moves=follow_moves)
    camera = ScriptedCamera(game)
    play_on(start(game))
    view = game.view("wardens")
    assert (view.computer.state, view.yours, game.view(PUBLIC).yours) == ("hands", True, False)
    assert view.prompt.text.startswith("Move ")
    ghost, starts = view.prompt.proposals[0].places, {stand.id: stand.at for stand in view.prompt.stands}

    def part_way(share):
        return {
            key: replace(
                at,
                x=starts[key].x + (at.x - starts[key].x) * share,
                y=starts[key].y + (at.y - starts[key].y) * share,
            )
            for key, at in ghost.items()
        }

    camera.move(part_way(0.4))
    assert game.revision == view.revision
    camera.move(near := part_way(0.93))
    assert game.view("wardens").prompt is None
    for key, at in near.items():
        assert game.state.table.stands[key].at.point == at.point
        assert math.dist(at.point, ghost[key].point) > 0.2


def test_any_player_but_no_onlooker_may_confirm_its_move(new_game):
    game = new_game({"reivers": "steady"})
    camera = ScriptedCamera(game)
    play_on(start(game))
    camera.put(game.view("wardens").prompt.proposals[0].places)
    with pytest.raises(NotYours):
        game.answer(PUBLIC, game.revision)
    game.answer("wardens", game.revision)
    assert game.view("wardens").computer.state == "playing"


def test_it_says_nothing_of_a_hidden_unit_before_it_is_seen(new_game):
    game = start(new_game({"chinese": "steady", "western": "steady"}, "boxer"))
    play_on(game, until=lambda: not game.state.troops["tigermen"].hidden)
    first = next(line.text for line in game.log("western") if "Tigermen" in line.text)
    assert "hiding" in first


def test_a_fault_of_its_own_leaves_the_step_to_the_umpire(new_game, monkeypatch):
    game = start(new_game({"reivers": "steady"}))
    with monkeypatch.context() as broken:
        broken.setattr(Player, "decide", lambda *_: None)
        with pytest.raises(LookupError):
            game.play_computer()
    assert game.view(UMPIRE).computer.state == "stuck"
    game.let_computer_go_on(game.revision)
    game.play_computer()
    assert game.view(UMPIRE).prompt.forced


def test_whoever_takes_its_seat_in_mid_move_chooses_the_move_himself(new_game):
    game = start(new_game({"reivers": "steady"}))
    game.play_computer()
    assert game.view("reivers").prompt.forced
    game.hand_to_computer({})
    prompt = game.view("reivers").prompt
    assert not prompt.forced
    assert len(prompt.proposals) > 1


def test_a_step_that_was_timed_for_an_earlier_revision_is_not_taken(new_game):
    game = new_game({"reivers": "steady"})
    earlier, revision = game.revision, start(game).revision
    game.play_computer(earlier)
    assert game.revision == revision
    game.play_computer(revision)
    assert game.revision > revision


def test_a_ghost_is_forgotten_with_the_dice_that_led_to_it(new_game):
    game = start(new_game({}, "retreat", app_dice=["french"]))
    game.change_settings(Settings(close_calls="measured"))
    game.declare(UMPIRE, game.revision, None, "card")
    for answer in (Answer(choice="DJ"), Answer(dice=[6]), Answer(dice=[3, 3])):
        game.answer(UMPIRE, game.revision, answer)

    def arrival(flank):
        game.answer(UMPIRE, game.revision, Answer(dice=[flank]))
        game.hand_to_computer({"russian": "steady"})
        game.play_computer()
        return min(at.y for at in game.view("french").prompt.proposals[0].places.values())

    assert arrival(flank=1) > game.state.table.size[1] / 2
    game.hand_to_computer({})
    game.undo(UMPIRE, game.revision)
    assert arrival(flank=2) < game.state.table.size[1] / 2


def test_reopened_on_a_real_table_it_waits_until_the_stands_are_laid_out(new_game):
    game = new_game({"reivers": "steady"})
    ScriptedCamera(game)
    places = start(game).places()
    game.close()
    with Battle(game.path) as again:
        first = next(iter(places))
        camera = ScriptedCamera(again, {first: places[first]})
        assert again.view("wardens").computer.state == "hands"
        camera.move(places | {first: replace(places[first], x=places[first].x + 2)})
        revision = again.revision
        again.play_computer()
        assert (again.revision, again.view("wardens").computer.state) == (revision, "hands")
        camera.move({first: places[first]})
        again.play_computer()
        assert again.view("wardens").prompt.text.startswith("Move ")


def test_reopened_on_the_drawn_map_it_does_not_wait_for_a_stand_that_was_dragged(new_game):
    game = start(new_game({"reivers": "steady"}))
    key, at = next(iter(game.places().items()))
    game.place(UMPIRE, {key: replace(at, x=at.x + 2)})
    game.close()
    with Battle(game.path) as again:
        revision = again.revision
        again.play_computer()
        assert again.revision > revision


def test_a_lone_player_hears_of_the_cameras_trouble(new_game):
    game = new_game({"reivers": "steady"})
    game._game_cameras.trouble = "The camera is unplugged."
    assert game.view("wardens").warnings == ["The camera is unplugged."]
    game.hand_to_computer({})
    assert game.view("wardens").warnings == []


@pytest.mark.parametrize("real_table", [True, False])
def test_its_order_is_spoken_only_where_hands_must_carry_it_out(new_game, real_table):
    game = new_game({"reivers": "steady"})
    if real_table:
        ScriptedCamera(game)
    start(game).play_computer()
    said = game.view(PUBLIC, Focus(speech="aloud")).announcements
    assert any(each.text.startswith("Move ") for each in said) == real_table


def test_its_stands_may_be_put_anywhere_that_is_legal_and_confirmed(new_game):
    game = new_game({"reivers": "steady"})
    camera = ScriptedCamera(game)
    play_on(start(game))
    revision, stands = game.revision, game.view("wardens").prompt.stands
    camera.move(shifted(stands, 0, 13))
    with pytest.raises(Refused):
        game.answer("wardens", revision)
    camera.move(elsewhere := shifted(stands, 0, 2))
    assert game.revision == revision
    game.answer("wardens", revision)
    assert all(game.state.table.stands[key].at.point == at.point for key, at in elsewhere.items())


def test_spare_stands_that_are_put_on_its_ghost_become_its_newcomers(new_game):
    game = new_game({"russian": "steady"}, "retreat")
    camera = ScriptedCamera(game)
    game.declare(UMPIRE, game.revision, None, "start", app_dice=True)
    game.declare(UMPIRE, game.revision, None, "card")
    game.answer(UMPIRE, game.revision, Answer(choice="D6"))
    while not game.computer.turn():
        game.answer(UMPIRE, game.revision)
    play_on(game)
    spares = (stand.id for stand in game.state.table.stands.values() if stand.spare)
    put = dict(zip(spares, game.view("french").prompt.proposals[0].places.values(), strict=False))
    camera.move(put)
    assert game.view("french").prompt is None
    assert all(game.state.table.stands[key].in_play for key in put)


def test_a_lone_player_settles_a_close_call_from_his_own_seat(tmp_path):
    units = [french("line", 20), russian("jaegers", 27)]
    setup = check_setup({"format": 1, "rules": "retreat", "table": {"size": [72, 48]}, "units": units})
    with Battle.create(tmp_path / "close.vedette", setup, settings=Settings(app_dice=["french"])) as game:
        ScriptedCamera(game)
        start(game).change_settings(Settings())
        game.declare(UMPIRE, game.revision, None, "card")
        for answer in (Answer(choice="C9"), Answer(dice=[1])):
            game.answer(UMPIRE, game.revision, answer)
        game.declare("french", game.revision, "line", "fire:musket:jaegers")
        assert (game.view("french").prompt.kind, game.view("french").yours) == ("call", False)
        game.hand_to_computer({"russian": "steady"})
        game.answer("french", game.revision, Answer(choice="for"))
        assert game.view("french").prompt.kind == "roll"


def test_the_undo_button_does_not_name_the_computers_hidden_unit(tmp_path):
    units = [platoon(), unit("tigers", "tigermen", (58, 40), 180, name="Tigermen", hidden=True)]
    table = {"format": 1, "rules": "boxer", "table": {"size": [72, 48]}, "units": units}
    setup = check_setup(table | {"terrain": [ground("crops", 50, 36, 66, 44)]})
    game = Battle.create(tmp_path / "a.vedette", setup, settings=Settings(computer={"chinese": "steady"}))
    try:
        game.declare("chinese", game.revision, "tigers", "hide")
        assert "Tigermen" not in game.view("western").model_dump_json()
        play_on(game)
        assert "Tigermen" in game.view(UMPIRE).undo.label
        assert game.view("western").undo.label == "The computer's last step"
        assert "Tigermen" not in game.view("western").model_dump_json()
    finally:
        game.close()
