"""Intents, which mean the same in every game."""

from itertools import islice

import pytest

from battle.setup import load_setup
from battle.setup.rule_set_part import starting_state
from rules import catalogue, engine
from rules.kit.actions import Action, ToCharge, ToFire, ToMove
from rules.story import UMPIRE
from support.random_player import play_out
from tests.rules import playing
from tests.rules.boxer import field as boxer
from tests.rules.civil_war import tables as civil_war
from tests.rules.club import test_club as club
from tests.rules.retreat import field as retreat


@pytest.mark.parametrize("game", catalogue.games())
def test_every_action_says_what_it_does_and_is_stored_whole(game):
    rules, seen = catalogue.rule_set(game), set()
    for run in islice(play_out(rules, starting_state(load_setup(rules.scenario)), 0), 0, 24, 3):
        ready = [card.id for card in rules.summary(run.state, UMPIRE).units if card.ready]
        for action in (
            each for unit in [None, *ready[:2]] for each in rules.actions(run.state, UMPIRE, unit)
        ):
            intent = action.intent
            seen.add(intent.does)
            assert action.target == (intent.target if isinstance(intent, ToFire | ToCharge) else None)
            assert not action.shot or (action.shot.weapon, action.shot.target) == (
                intent.weapon,
                intent.target,
            )
            assert Action.model_validate_json(action.model_dump_json()) == action
    assert seen >= {"move", "fire", "pass", "stop"}


def test_a_move_and_a_charge_carry_their_allowances():
    offers = retreat.offers(retreat.game(retreat.french("a", 20), retreat.russian("x", 26)), "a")
    rate = catalogue.rule_set("retreat").shipped_charts["movement"]
    assert offers["move"].intent == ToMove(allowance=rate["foot"]["road"])
    assert offers["charge:x"].intent == ToCharge(target="x", allowance=rate["foot"]["road"] * rate["charge"])
    state = civil_war.game(civil_war.red("cavalry", 10), cards=[("cold", "red-1")])
    assert civil_war.offers(state, "r")["move"].intent.allowance == 12
    assert civil_war.offers(state, "r", "white-1")["move"].intent.allowance == 18  # the cold is a secret


def test_an_id_may_hold_what_keys_are_joined_with():
    units = civil_war.red("infantry", 10, key="a:b"), civil_war.red("officer", 12.5, key="lead:a")
    state = civil_war.act(civil_war.game(*units, civil_war.white("infantry", 20)), "a:b", "lead:lead:a:a:b")
    assert state.units["lead:a"].leading == "a:b"


@pytest.mark.parametrize(
    ("game", "state", "unit", "key", "dice"),
    [
        ("club", club.started, "b", "fire:rifle:g", [6] * 5),
        (
            "boxer",
            lambda: boxer.during(boxer.battle(boxer.platoon(), boxer.band()), "offensive_fire"),
            "platoon",
            "fire:band",
            [1],
        ),
    ],
)
def test_an_action_stored_without_an_intent_plays_the_same(game, state, unit, key, dice):
    rules, state = catalogue.rule_set(game), state()
    stored = engine.offered(rules, state, UMPIRE, unit, key).model_copy(update={"intent": None})
    run = playing.resolve(state, engine.declared(rules, stored, {}), dice=dice)
    assert run.lines == playing.act(rules, state, unit, key, dice=dice).lines != []
