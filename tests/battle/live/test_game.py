from dataclasses import replace

import pytest

from battle.live.play import Stale
from battle.live.wire import Focus
from battle.saved.entries import Settings
from rules.errors import NotYours, Refused
from rules.prompts import Answer
from rules.table.pieces import Place
from vision.roster import SeenMove


def declare(game, key, unit="blue", seat="umpire", **more):
    game.declare(seat, game.revision, unit, key, **more)


def answer(game, seat="umpire", **fields):
    game.answer(seat, game.revision, Answer(**fields) if fields else None)


def log(game, seat="umpire"):
    return [line.text.replace("\u00a0", " ") for line in game.view(seat).log]


def test_real_dice_a_count_of_hits_and_app_dice_mix(game):
    declare(game, "fire", seat="blue")
    answer(game, "blue", hits=2)
    assert game.view("blue").summary.units[1].strength == 8  # shown before the action is over
    assert (game.view("blue").yours, game.view("blue").waiting) == (False, "Waiting for Red")
    answer(game, "red")
    assert game.view("red").prompt is None
    assert 1 <= game.view("red").log[-1].dice[0].score <= 6


def test_a_players_tap_rolls_only_that_players_dice(game):
    declare(game, "fire", seat="blue", app_dice=True)
    assert game.view("red").prompt.text == "Morale"


@pytest.mark.parametrize("wrong", [{"dice": [1]}, {"dice": [1, 7]}, {"hits": 3}, {"choice": "x"}])
def test_a_wrong_answer_changes_nothing(game, wrong):
    declare(game, "fire")
    before = game.view("umpire")
    with pytest.raises(Refused):
        answer(game, **wrong)
    assert game.view("umpire") == before


def test_two_phones_cannot_answer_one_prompt(game):
    declare(game, "fire")
    seen = game.revision
    game.answer("blue", seen, Answer(dice=[4, 1]))
    with pytest.raises(Stale):
        game.answer("umpire", seen, Answer(dice=[6]))


@pytest.mark.parametrize("seat", ["red", "public"])
def test_a_seat_does_only_its_own_business(game, seat):
    with pytest.raises(NotYours):
        declare(game, "fire", seat=seat)
    with pytest.raises(NotYours):
        game.place(seat, {"b": Place(1, 1)})
    declare(game, "fire", seat="blue")
    with pytest.raises(NotYours):
        answer(game, seat)
    with pytest.raises(NotYours):
        game.undo(seat, game.revision)


def test_only_the_umpire_allows_an_illegal_action(game):
    game.place("red", {"r": Place(10, 40)})
    with pytest.raises(Refused, match="Out of range"):
        declare(game, "fire")
    with pytest.raises(NotYours):
        declare(game, "fire", seat="blue", allow=True)
    declare(game, "fire", allow=True)
    assert "The umpire allows it: Out of range at 29.0 in." in log(game)


def test_undo_and_redo_name_and_restore_each_step(game):
    states = [game.state]
    for step in (
        lambda: declare(game, "fire"),
        lambda: answer(game, dice=[4, 5]),
        lambda: answer(game, dice=[3]),
    ):
        step()
        states.append(game.state)
    assert game.view("umpire").undo.label == "Blue: Fire"
    game.undo("umpire", game.revision)
    assert (game.state, log(game), game.view("umpire").redo.label) == (states[0], [], "Blue: Fire")
    game.redo(game.revision)
    assert game.state == states[3]
    declare(game, "fire")
    answer(game, dice=[6, 6])
    game.undo("umpire", game.revision)  # a mistyped roll costs only that roll
    assert (game.view("umpire").prompt.text, game.state.men["red"]) == ("To hit", 8)
    answer(game, dice=[1, 6])
    assert (game.view("umpire").redo, game.state.men["red"]) == (None, 7)


def test_geometry_is_frozen_when_a_shot_is_declared(game, camera):
    declare(game, "fire")
    camera.show("r", 10, 45)
    answer(game, dice=[4, 4])
    assert log(game) == ["Blue scores 2 at 10.0 in."]


@pytest.mark.parametrize(
    ("ruling", "need"), [({"choice": "for"}, 4), ({"choice": "against"}, 6), ({"tape": 12.1}, 6)]
)
def test_a_close_call_goes_to_the_umpire(game, camera, ruling, need):
    camera.show("r", 10, 22.98)
    declare(game, "fire", seat="blue")
    with pytest.raises(NotYours):
        answer(game, "blue", choice="for")
    answer(game, **ruling)
    assert game.view("blue").prompt.needs == [need, need]


@pytest.mark.parametrize(("habit", "words"), [("die", "A die decides"), ("measured", "Taken as measured")])
def test_a_close_call_follows_the_clubs_habit(game, camera, habit, words):
    game.change_settings(Settings(close_calls=habit))
    camera.show("r", 10, 22.98)
    declare(game, "fire")
    assert game.view("blue").prompt.kind == "roll"
    assert words in log(game)[-1]


def test_a_move_is_checked_from_its_start_even_if_made_before_the_tap(game, camera):
    camera.show("b", 17, 10)
    assert [stray.name for stray in game.view("red").strays] == ["Blue"]
    declare(game, "move")
    assert (game.view("blue").check.text, game.view("blue").strays) == ("7.0 of 6.", [])
    with pytest.raises(Refused, match=r"7\.0 of 6"):
        answer(game)
    with pytest.raises(NotYours):
        answer(game, "blue", allow=True)
    camera.show("b", 15, 10)
    answer(game, "blue")
    assert (log(game), game.state.table.stands["b"].at.x) == (["Moved."], 15)


def test_a_seen_or_traced_path_is_what_is_measured(game, camera):
    declare(game, "move")
    camera.show("b", 14, 10)
    assert game.view("blue", Focus(path=[(10, 13)])).check.text == "8.0 of 6."
    camera.moves = [SeenMove("b", 4, ((10, 10), (14, 13), (14, 10)))]
    assert game.view("blue").check.text == "8.0 of 6."


def test_a_unit_moved_out_of_turn_is_flagged_once(game, camera):
    camera.show("r", 10, 19)
    for _ in range(2):
        declare(game, "draw", None, app_dice=True)
    assert log(game).count("red moved 2.0 in out of turn.") == 1


def test_undo_shows_real_stands_their_ghosts_and_puts_drawn_ones_back(game, camera):
    declare(game, "move")
    answer(game, places={"b": Place(10, 16)})
    game.undo("umpire", game.revision)
    assert (game.view("umpire").stands[0].place, game.view("umpire").strays) == (Place(10, 10), [])
    declare(game, "move", "red")
    camera.show("r", 14, 21)
    answer(game)
    game.undo("umpire", game.revision)
    assert [(stray.unit, stray.distance) for stray in game.view("umpire").strays] == [("red", 4)]


def test_a_hand_placed_stand_returns_to_the_camera_when_it_moves(game, camera):
    def blue():
        stand = game.view("umpire").stands[0]
        return stand.state, stand.place.x, stand.age

    camera.show("b", 10, 10)
    game.place("blue", {"b": Place(12, 10)})
    camera.show("b", 10.02, 10)
    assert blue() == ("hand", 12, 0)
    camera.show("b", 15, 10)
    assert blue() == ("seen", 15, 0)
    camera.show("b", 15, 10, "held")
    assert blue() == ("held", 15, 5)


def test_arrivals_share_their_figures_among_the_spares_put_down(game, camera):
    declare(game, "reinforce", None)
    assert not game.view("blue").check.ok
    for number, x in enumerate((52, 55, 5)):
        camera.show(f"spare-{number}", x, 5)
    assert game.view("blue").check.text == "All 2 stands are in the zone."
    answer(game)
    assert [(stand.id, stand.figures) for stand in game.state.table.of("help")] == [
        ("spare-0", 3),
        ("spare-1", 2),
    ]


def test_a_secret_changes_nothing_for_other_seats(new_duel):
    games = [new_duel(seed) for seed in (1, 5)]
    for game in games:
        declare(game, "scheme", None, "blue")
    assert games[0].view("blue").prompt != games[1].view("blue").prompt
    for step in (lambda game: None, lambda game: answer(game, "blue", choice="yes")):
        for game in games:
            step(game)
        assert all(games[0].view(seat) == games[1].view(seat) for seat in ("red", "public"))
    assert "can't make anyone forget" in games[0].view("umpire").undo.warning


def test_the_umpire_edits_books_and_places_with_a_note(game):
    game.edit(game.revision, "red", {"men": 3}, "Miscounted")
    game.correct(game.revision, {"r": Place(30, 30, -90)}, "Knocked")
    assert log(game) == [
        "red has 3 men.",
        "The umpire's note: Miscounted",
        "The umpire sets the place of r. Knocked",
    ]
    assert game.state.table.stands["r"].at == Place(30, 30, 270)
    with pytest.raises(Refused, match="from 0 to 12"):
        game.edit(game.revision, "red", {"men": 13})
    with pytest.raises(Refused, match="nowhere near"):
        game.correct(game.revision, {"r": Place(float("nan"), 1)})


def test_a_note_is_as_secret_as_its_edit_whatever_follows(game, monkeypatch):
    def edit(state, unit, values, ask):
        ask.say("Red is reinforced.", only=["red"])
        ask.say("Dust rises.")

    monkeypatch.setattr(game._play, "rules", replace(game.rules, edit=edit))
    game.edit(game.revision, "red", {"men": 3}, "Reserves")
    assert log(game, "red") == ["Red is reinforced.", "Dust rises.", "The umpire's note: Reserves"]
    assert log(game, "blue") == log(game, "public") == ["Dust rises."]


def test_hidden_ranges_tell_nothing_until_a_shot_is_declared(game):
    game.change_settings(Settings(hide_ranges=True, flag_moves=False))
    near = game.view("blue", Focus(unit="blue")).unit_actions
    game.place("red", {"r": Place(10, 40)})
    assert game.view("blue", Focus(unit="blue")).unit_actions == near
    with pytest.raises(NotYours):
        game.measure("blue", "blue", "red")
    declare(game, "fire", seat="blue")
    assert log(game, "red") == ["Blue declares: Fire. It can't be done. Out of range at 29.0 in."]


def test_lengths_follow_the_clubs_units(game):
    game.change_settings(Settings(units="cm"))
    declare(game, "fire")
    answer(game, hits=0)
    assert log(game) == ["Blue scores 0 at 25.4 cm."]


def test_an_overlay_is_drawn_again_only_when_it_would_differ(game, camera):
    first = game.view("public").overlay
    assert game.view("red").overlay[0] is first[0]
    assert game.view("public", Focus(scale=5)).overlay != first
    camera.show("r", 12, 21)
    assert game.view("public").overlay != first
