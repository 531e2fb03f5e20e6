import pytest

from battle.live.game import Battle
from rules.table.pieces import Place
from tests.battle.live.test_game import answer, declare, log


def flagged(game):
    return [(stray.unit, round(stray.distance, 1)) for stray in game.view("public").strays]


@pytest.fixture
def sneaked(game):
    """Red has crept 4 in nearer, and two actions have been played since."""
    game.place("red", {"r": Place(10, 17)})
    declare(game, "draw", None, app_dice=True)
    declare(game, "fire", app_dice=True)
    return game


def test_it_stays_flagged_is_told_once_and_is_shot_at_where_it_stands(sneaked):
    assert flagged(sneaked) == [("red", 4.0)]
    assert log(sneaked).count("red moved 4.0 in out of turn.") == 1
    assert any(line.endswith("at 6.0 in.") for line in log(sneaked))
    sneaked.close()
    with Battle(sneaked.path) as resumed:
        assert flagged(resumed) == [("red", 4.0)]


def test_it_is_cleared_by_being_put_back(sneaked):
    sneaked.place("red", {"r": Place(10, 21)})
    assert flagged(sneaked) == []
    declare(sneaked, "draw", None, app_dice=True)
    assert (flagged(sneaked), sum("out of turn" in line for line in log(sneaked))) == ([], 1)


def test_it_is_cleared_by_the_umpire(sneaked):
    sneaked.correct(sneaked.revision)
    assert (flagged(sneaked), sneaked.state.table.stands["r"].place) == ([], Place(10, 17))


def test_its_next_move_is_measured_from_where_it_should_have_been(sneaked):
    declare(sneaked, "move", "red")
    assert sneaked.view("red").check.text == "4.0 of 6."
    answer(sneaked)
    assert flagged(sneaked) == []
