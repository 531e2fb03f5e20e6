import pytest

from battle.live.game import Battle
from battle.saved.entries import Settings
from rules.errors import NotYours, Refused
from tests.battle.live.test_game import answer, declare, log


@pytest.fixture
def close(game, camera):
    """The range is 11.98 in against a limit of 12, and the camera's reading stands."""
    game.change_settings(Settings(close_calls="measured"))
    camera.show("r", 10, 22.98)
    return game


def challenge(game, seat="red"):
    game.challenge_call(seat, game.revision, 0)


def test_roll_is_not_forgotten_after_a_close_call(game, camera):
    camera.show("r", 10, 22.98)
    declare(game, "fire", seat="blue", app_dice=True)
    answer(game, choice="for")
    assert game.view("red").prompt.text == "Morale"


@pytest.mark.parametrize(("tape", "men"), [(11.9, 8), (12.1, 9)])
def test_a_challenge_reads_the_same_dice_again(close, tape, men):
    declare(close, "fire")
    answer(close, dice=[4, 6])
    answer(close, dice=[3])
    challenge(close)
    assert (close.view("red").prompt.kind, close.state.men["red"]) == ("call", 10)
    answer(close, "red", tape=tape)
    assert (close.view("red").prompt, close.state.men["red"], log(close)[-1]) == (None, men, "Morale: 3.")
    with pytest.raises(Refused, match="any more"):
        challenge(close)


@pytest.mark.parametrize(("choice", "asked"), [("measured", "Morale"), ("against", "To hit")])
def test_a_count_of_hits_is_asked_again_only_if_the_score_changed(close, choice, asked):
    declare(close, "fire")
    answer(close, hits=2)
    challenge(close)
    answer(close, choice=choice)
    assert close.view("umpire").prompt.text == asked


def test_a_challenge_is_no_way_out_of_a_bad_roll(close):
    declare(close, "fire", seat="blue")
    answer(close, dice=[1, 1])
    challenge(close, "blue")
    with pytest.raises(NotYours):
        close.undo("blue", close.revision)
    with pytest.raises(NotYours):
        answer(close, "blue", choice="for")
    with pytest.raises(NotYours):
        challenge(close, "public")
    close.undo("umpire", close.revision)
    assert close.view("umpire").prompt.text == "Morale"


def test_a_challenge_outlasts_a_restart(close):
    declare(close, "fire", app_dice=True)
    rolled = [line.dice for line in close.view("red").log]
    challenge(close)
    close.close()
    with Battle(close.path) as game:
        answer(game, choice="measured")
        assert [line.dice for line in game.view("red").log] == rolled


@pytest.mark.parametrize("ruling", [{"choice": "against"}, {"tape": 12.1}])
def test_a_call_holds_until_either_unit_moves(game, camera, ruling):
    camera.show("r", 10, 22.98)
    declare(game, "fire", app_dice=True)
    answer(game, **ruling)
    camera.show("r", 10.01, 22.96)  # the camera's reading wanders
    declare(game, "fire")
    assert game.view("blue").prompt.needs == [6, 6]
    answer(game)
    camera.show("r", 10.5, 22.98)
    declare(game, "fire")
    assert game.view("blue").prompt.kind == "call"


def test_a_tape_in_a_call_outranks_a_verdict_given_while_it_waited(game, camera):
    camera.show("r", 10, 22.98)
    declare(game, "fire", app_dice=True)
    game.settle(game.dispute("red", "blue", "red").id, within=True)
    answer(game, tape=12.1)
    assert game.measure("red", "blue", "red").distance == pytest.approx(12.1)


@pytest.mark.parametrize("ends", [("blue", "red"), ("red", "blue")])
def test_a_dispute_does_not_undo_a_call_that_the_umpire_ruled_on(close, ends):
    declare(close, "fire", app_dice=True)
    challenge(close)
    answer(close, choice="against")
    assert close.dispute("blue", *ends, limit=12).finding.startswith("An earlier ruling holds: out of range.")
    declare(close, "fire")
    assert close.view("blue").prompt.needs == [6, 6]
