from tests.battle.live.test_game import answer, declare


def test_a_secret_action_in_progress_looks_to_others_as_if_nothing_had_begun(game):
    def others_see():
        return [game.view(seat).model_dump(exclude={"revision"}) for seat in ("red", "public")]

    before = others_see()
    declare(game, "scheme", None, seat="blue")
    assert game.view("blue").prompt.secret
    assert others_see() == before


def test_the_umpires_view_says_when_it_holds_a_secret(game):
    assert not game.view("umpire").secrets
    declare(game, "scheme", None, seat="blue")
    assert game.view("umpire").secrets
    answer(game, choice="yes")
    assert [game.view(seat).secrets for seat in ("umpire", "red", "public")] == [True, False, False]


def test_undoing_the_end_of_the_game_warns_that_the_secrets_are_out(game):
    declare(game, "win", None)
    assert "opened every secret" in game.view("umpire").undo.warning
