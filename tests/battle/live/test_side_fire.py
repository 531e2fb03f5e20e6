"""A side's list of shots, and firing them all, in every game."""

import pytest

from battle.live.game import Battle
from battle.live.wire import Focus
from battle.saved.entries import Settings
from battle.setup import check_setup
from rules.errors import NotYours, Refused
from rules.prompts import Answer
from support.firing_lines import LINES, open_fire
from support.random_player import answer_at_random


@pytest.fixture
def facing(tmp_path):
    """Opens a game in which two lines face each other, at the first chance to fire."""
    games = []

    def start(rules="retreat", **settings):
        path, chosen = tmp_path / f"{len(games)}.vedette", Settings(app_casualties=True, **settings)
        games.append(Battle.create(path, check_setup(LINES[rules]), settings=chosen, seed=2))
        open_fire(games[-1])
        return games[-1]

    yield start
    for game in games:
        game.close()


def shots(game, seat):
    return game.view(seat, Focus(shots=True)).shots


def firers(game):
    return [line.units[0] for line in game.log("umpire") if line.topic == "fire"]


@pytest.mark.parametrize("rules", LINES)
def test_the_list_is_every_legal_shot_best_first(facing, rules):
    game = facing(rules)
    view = game.view("umpire")
    (seat,) = view.summary.to_act
    offered = [
        each for card in view.summary.units for each in game.view(seat, Focus(unit=card.id)).unit_actions
    ]
    legal = {(each.unit, each.key) for each in offered if each.shot and not each.reasons}
    listed = shots(game, seat)
    assert len(listed) > 1 and {(each.unit, each.key) for each in listed} == legal
    assert [each.shot.rank for each in listed] == sorted(each.shot.rank for each in listed)
    assert not any(shots(game, other) for other in game.seats() if other not in (seat, "umpire"))
    assert not view.shots


@pytest.mark.parametrize("rules", ["boxer", "civil-war", "club"])
def test_a_side_fires_everything_and_each_shot_is_undone_by_itself(facing, rules):
    game = facing(rules)
    best = shots(game, "umpire")[0]
    own = {card.id for card in game.view("umpire").summary.units if card.id.startswith(best.unit[:-1])}
    game.fire_everything(best.by, game.revision)
    while game.view("umpire").prompt:
        game.answer("umpire", game.revision, answer_at_random(game._play.waiting, game._play.dice))
    assert firers(game)[0] == best.unit and sorted(firers(game)) == sorted(own)
    game.undo("umpire", game.revision)
    assert len(firers(game)) == len(own) - 1 and not game.view("umpire").firing


def test_where_sides_alternate_the_order_waits_for_the_other_side(facing):
    game = facing(own_dice=["french"])
    game.fire_everything("french", game.revision)
    assert game.view("french").prompt.count_is_enough
    assert (game.view("french").firing, game.view("russian").firing) == (["french"], [])
    game.answer("french", game.revision, Answer(hits=0))
    assert game.view("umpire").prompt is None
    game.declare("russian", game.revision, None, "pass-rest")
    assert game.view("french").prompt.count_is_enough
    game.stop_firing("french")
    game.answer("french", game.revision, Answer(hits=0))
    assert len(firers(game)) == 2 and shots(game, "french") and game.view("umpire").prompt is None


def test_an_order_ends_when_the_shots_do(facing):
    game = facing()
    game.fire_everything("french", game.revision)
    game.declare("russian", game.revision, None, "pass-rest")
    view = game.view("french")
    assert len(firers(game)) == 3 and not view.firing
    assert [card.id for card in view.summary.units if card.ready] == ["ney"]


def test_hidden_ranges_give_no_list(facing):
    game = facing()
    game.change_settings(Settings(hide_ranges=True))
    assert not shots(game, "french")
    with pytest.raises(Refused, match="Ranges are hidden"):
        game.fire_everything("french", game.revision)


def test_nobody_fires_or_chooses_dice_for_another(facing):
    game = facing(app_dice=["french"])
    with pytest.raises(Refused, match="nothing to fire"):
        game.fire_everything("russian", game.revision)
    with pytest.raises(NotYours):
        game.fire_everything("public", game.revision)
    with pytest.raises(NotYours):
        game.use_own_dice("russian", "french", True)
    game.use_own_dice("french", "french", True)
    game.close()
    with Battle(game.path) as again:
        settings = again.view("french").settings
    assert (settings.own_dice, settings.app_dice) == (["french"], [])


def test_the_club_may_roll_for_casualties(facing):
    for by_app in (True, False):
        game = facing()
        game.change_settings(Settings(app_casualties=by_app))
        best = shots(game, "french")[0]
        game.declare("french", game.revision, best.unit, best.key)
        game.change_settings(Settings(app_casualties=not by_app))  # too late for this shot
        game.answer("french", game.revision, Answer(hits=2))
        assert (game.view("french").prompt is None) == by_app


def test_firing_everything_never_breaks_cover(tmp_path):
    setup = LINES["boxer"]
    units = [unit | {"hidden": unit["id"] == "w3"} for unit in setup["units"]]
    crops = {"kind": "crops", "outline": [[24, 17], [36, 17], [36, 21], [24, 21]]}
    with Battle.create(
        tmp_path / "g.vedette", check_setup(setup | {"units": units, "terrain": [crops]})
    ) as game:
        game.declare("western", game.revision, "w3", "hide")
        for point in ((30, 20), (30, 30)):
            game.answer("western", game.revision, Answer(point=point))
        open_fire(game)
        assert "w3" in {shot.unit for shot in shots(game, "western")}
        game.use_own_dice("western", "western", True)
        game.fire_everything("western", game.revision)
        while game.view("umpire").prompt:
            game.answer("umpire", game.revision, Answer(dice=[1]))
        assert sorted(firers(game)) == ["w1", "w2"]
        assert (
            "Fusiliers" not in game.view("chinese", Focus(shots=True, speech="earphones")).model_dump_json()
        )
