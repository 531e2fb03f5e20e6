from tests.battle.live.test_game import answer, declare, log


def test_the_view_says_that_there_are_earlier_lines_and_the_whole_log_has_them(game):
    declare(game, "scheme", None)
    answer(game, choice="yes")
    assert not game.view("umpire").earlier_log
    for _ in range(85):
        declare(game, "draw", None, app_dice=True)
    view = game.view("red")
    assert (view.earlier_log, len(game.log("red")), len(game.log("blue"))) == (True, 85, 86)
    assert game.log("red")[-len(view.log) :] == view.log


def test_a_name_cannot_reverse_the_rest_of_its_line(new_duel):
    game = new_duel(blue_name="Blue\u202e שלום")
    declare(game, "fire", app_dice=True)
    assert log(game)[0].startswith("Blue שלום scores")
    assert "\u202e" not in game.view("umpire").model_dump_json()
