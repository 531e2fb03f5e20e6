from itertools import permutations

import pytest

from battle.live.game import Battle
from battle.setup import load_setup
from rules import catalogue
from rules.errors import Refused


def started(path, rules):
    game = Battle.create(path, load_setup(catalogue.rule_set(rules).scenario), seed=1)
    game.declare("umpire", game.revision, None, "start", app_dice=True)
    while game.view("umpire").prompt:
        game.answer("umpire", game.revision)
    return game


def books(game, unit):
    card = next(card for card in game.view("umpire").summary.units if card.id == unit)
    return {each.key: each.value for each in card.counters} | {each.key: each.hits for each in card.figures}


def test_one_save_is_one_undo_and_ends_as_typed_in_any_order(tmp_path):
    with started(tmp_path / "game.vedette", "retreat") as game:
        unit = next(c.id for c in game.view("umpire").summary.units if "man-3" in books(game, c.id))
        before, typed, states = game.state, {"man-1": 2, "man-2": 2, "chips": 1}, []
        for order in permutations(typed):
            game.edit(game.revision, unit, {key: typed[key] for key in order})
            assert books(game, unit).items() >= typed.items()
            states.append(game.state)
            game.undo("umpire", game.revision)
            assert game.state == before
        assert all(state == states[0] for state in states)
        with pytest.raises(Refused, match="can be from 0 to"):
            game.edit(game.revision, unit, {"man-1": 2, "chips": 13})
        assert game.state == before


def test_a_note_is_as_secret_as_the_most_secret_entry_saved_with_it(tmp_path):
    with started(tmp_path / "game.vedette", "civil-war") as game:
        unit = next(c.id for c in game.view("umpire").summary.units if "figures" in books(game, c.id))
        game.edit(game.revision, unit, {"card:ice": 5, "figures": 0}, "They will cross the ice")
        told = {seat: [line.text for line in game.view(seat).log] for seat in ("umpire", "public")}
    assert "cross the ice" in told["umpire"][-1]
    assert "Figures: 0" in " ".join(told["public"])
    assert "cross the ice" not in " ".join(told["public"])
