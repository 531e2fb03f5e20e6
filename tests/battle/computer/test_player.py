"""What the computer chooses, in small positions where a wargamer would have no doubt."""

import math
from itertools import islice

import numpy as np
import pytest
import shapely

from battle.computer.ground import Ground
from battle.computer.orders import in_words
from battle.computer.outlook import Outlook
from battle.computer.player import Player
from battle.computer.simulation import play_game
from battle.computer.temperaments import TEMPERAMENTS
from battle.setup import load_setup
from battle.setup.model import Setup
from battle.setup.rule_set_part import rules_of, starting_state
from rules import catalogue, engine
from rules.civil_war.state import Card, Phase
from rules.kit.actions import ToCharge, ToFire, ToMove
from rules.kit.formations import reformed
from rules.prompts import Answer, Roll
from rules.story import UMPIRE
from rules.table.moves import carried, shifted
from rules.table.pieces import Place, middle
from support.scenarios import scenarios
from tests.rules.retreat.field import plain

CHARTS = {
    "game": {"name": "Test", "sides": {"blue": "Blue", "red": "Red"}, "turns": 6},
    "troops": {"foot": {"move": 6, "weapons": ["rifle"]}, "dug-in": {"move": 0, "weapons": ["rifle"]}},
    "weapons": {"rifle": {"arc": 90, "per": 2, "bands": [{"to": 18, "hit": 5}]}},
    "terrain": {"river": {"impassable": True}, "ford": {"spans": True}},
    "modifiers": {"cover": {"value": -1, "target_in": ["woods"]}},
}


def unit(key, side, x, y, facing=0, kind="foot", figures=4, stands=2):
    return {
        "id": key,
        "side": side,
        "type": kind,
        "stands": [
            {
                "id": f"{key}-{n}",
                "size": [2, 1],
                "figures": figures,
                "at": [x + 2 * n - stands + 1, y],
                "facing": facing,
            }
            for n in range(stands)
        ],
    }


def box(kind, left, near, right, far):
    return {"kind": kind, "outline": [[left, near], [right, near], [right, far], [left, far]]}


def begun(*units, terrain=(), game="club"):
    table = {"format": 1, "rules": game, "table": {"size": [72, 48]}, "units": units, "terrain": terrain}
    setup = Setup.model_validate(table | ({"charts": CHARTS} if game == "club" else {}))
    rules = rules_of(game)
    return rules, next(play_game(rules, starting_state(setup), {}, 0)).run.state


def turn_of(rules, state, side="blue", temperament="steady", seed=0):
    """The side's decisions until another is to act, with every die a 1, and the state after them."""
    player, decisions, turn = Player(rules, side, temperament, seed), [], state.turn
    while state.turn == turn and side in rules.summary(state, side).to_act:
        decisions.append(decision := player.decide(state))

        def supply(asked, state=state, action=decision.action):
            rolling = isinstance(asked.prompt, Roll)
            return Answer(dice=[1] * asked.prompt.count) if rolling else player.answer(state, asked, action)

        state = engine.run(state, engine.declared(rules, decision.action, {}), [], supply).state
    return decisions, state


def test_it_masses_its_fire_on_a_unit_that_is_nearly_finished():
    blue = [unit(f"b{n}", "blue", 24 + 6 * n, 10, kind="dug-in") for n in range(3)]
    rules, state = begun(*blue, unit("fresh", "red", 27, 22, 180), unit("worn", "red", 33, 22, 180))
    state.units["worn"].figures = 3
    decisions, _ = turn_of(rules, state)
    assert [d.action.target for d in decisions if isinstance(d.action.intent, ToFire)] == ["worn"] * 3
    assert decisions[0].reason == "b0 will fire on worn: a little more will finish the job."


def test_it_fires_from_cover_when_there_is_some_at_hand():
    wood = box("woods", 32, 10, 39, 13)
    rules, state = begun(unit("b", "blue", 30, 10), unit("r", "red", 33, 26, 180, figures=8), terrain=[wood])
    decisions, after = turn_of(rules, state, temperament="cautious")
    assert shapely.Polygon(wood["outline"]).contains(shapely.Point(middle(after.table.of("b")).point))
    assert decisions[0].reason == "b will take cover from r."
    assert decisions[1].action.target == "r"


def test_it_turns_to_an_enemy_behind_it_and_keeps_its_formation():
    rules, state = begun(unit("b", "blue", 30, 30, stands=3), unit("r", "red", 30, 18))
    decisions, after = turn_of(rules, state)
    assert [type(each.action.intent) for each in decisions[:2]] == [ToMove, ToFire]
    assert not reformed(state.table.of("b"), after.table.of("b"))


def test_it_goes_round_by_the_ford():
    terrain = [box("river", 0, 20, 72, 23), box("ford", 50, 19, 56, 24)]
    rules, state = begun(unit("b", "blue", 30, 16), unit("r", "red", 30, 47, 180), terrain=terrain)
    _, after = turn_of(rules, state)
    assert middle(after.table.of("b")).x > 33


def test_a_beaten_unit_withdraws():
    rules, state = begun(
        unit("b", "red", 20, 24, 90, "infantry", 16, 1),
        unit("w", "white", 32, 24, 270, "infantry", 16, 1),
        game="civil-war",
    )
    state.cards, state.units["b"].figures = [], 2
    state.half, state.phase = "red", Phase.MOVEMENT
    decisions, after = turn_of(rules, state, state.units["b"].player)
    assert decisions[0].reason == "b will withdraw: too few are left to fight."
    assert math.dist(middle(after.table.of("b")).point, (32, 24)) > 18


def test_only_a_rash_player_charges_at_poor_odds():
    def charges(temperament):
        french = unit("f", "french", 30, 24, 0, "infantry", 5)
        rules, state = begun(french, unit("r", "russian", 30, 38, 180, "cavalry", 1, 2), game="retreat")
        state.card_due, state.to_act = False, "russian"
        state.table = state.table.with_places(shifted(state.table.of("r"), 180, 4))
        for man in state.units["f"].men:
            man.hits = 0
        return isinstance(Player(rules, "russian", temperament, 0).decide(state).action.intent, ToCharge)

    assert [charges(each) for each in ("cautious", "steady", "rash")] == [False, False, True]


def retreat_position(*units):
    rules, state = begun(*units, game="retreat")
    state.card_due, state.to_act = False, "russian"
    return rules, state


def test_cossacks_do_not_ride_away_from_a_melee_to_be_shot():
    rules, state = retreat_position(
        unit("few", "french", 30, 24, 0, "infantry", 2),
        unit("many", "french", 30, 18, 0, "infantry", 12),
        unit("r", "russian", 30, 30, 180, "cavalry", 6),
    )
    state.table = state.table.with_places(shifted(state.table.of("r"), 180, 5))
    assert not Player(rules, "russian", "cautious", 0).decide(state).action.moves


def test_it_leaves_a_lone_officer_be_while_troops_are_nearer():
    rules, state = retreat_position(
        unit("line", "french", 22, 24, 0, "infantry", 6),
        unit("ney", "french", 36, 23, 0, "officer", 1, 1),
        unit("r", "russian", 28, 31, 180, "infantry", 6),
    )
    assert Player(rules, "russian", "cautious", 0).decide(state).action.target == "line"


def test_it_would_rather_not_stand_in_front_of_its_own_gun():
    rules, state = retreat_position(
        unit("line", "french", 30, 10, 0, "infantry", 6),
        unit("gun", "russian", 30, 32, 180, "light-gun", 5, 1),
        unit("r", "russian", 40, 30, 180, "infantry", 6),
    )
    ground = Ground(Outlook(rules, state, "russian", TEMPERAMENTS["steady"]), "r", None)
    _, masking, beside = ground.score(np.array([ground.here.point, (30, 26), (36, 26)]), None).fire
    assert masking < beside


@pytest.mark.parametrize(
    ("end", "said"),
    [
        (Place(30, 16, 0), "Move Foot about 6 in straight ahead, towards Guns."),
        (Place(36, 10, 45), "Move Foot about 6 in to its right, wheeling right."),
        (Place(30, 3, 180), "Turn Foot round and go about 7 in straight ahead."),
        (Place(30, 10, 300), "Turn Foot left on the spot, as shown."),
    ],
)
def test_a_move_is_told_in_plain_words(end, said):
    table = begun(unit("b", "blue", 30, 10), unit("r", "red", 30, 40, 180))[1].table
    stands = table.of("b")
    assert plain(in_words(table, stands, carried(stands, end), {"b": "Foot", "r": "Guns"})) == said


def opening(game, actions, seed=0):
    rules = catalogue.rule_set(game)
    return rules, list(
        islice(play_game(rules, starting_state(load_setup(rules.scenario)), {}, seed), actions)
    )


def test_the_seed_decides_its_choices():
    first, again, other = (
        [each.run.state.table.placed for each in opening("club", 12, seed)[1]] for seed in (1, 1, 2)
    )
    assert first == again != other


def hidden_elsewhere(state):
    hiders = [unit for unit in state.troops.values() if unit.hiding]
    for hider in hiders:
        trays = [state.table.stands[key].put(place) for key, place in hider.hiding.items()]
        hider.hiding, hider.stands, hider.boxes = shifted(trays, 90, 14), 3, 0
    return bool(hiders)


def other_cards(state):
    whites = [player.key for player in state.players if player.side == "white"]
    state.cards = [card for card in state.cards if card.shown or card.player not in whites] + [
        Card(
            key=key,
            player=whites[0],
            turn=1,
            delivered=True,
            mutineers=mutineers,
            volleys={"white-guns-1": 3},
        )
        for key, mutineers in {
            "cold": None,
            "ammunition": None,
            "mutiny": "white-cavalry-1",
            "ice": None,
        }.items()
        if not any(card.key == key for card in state.cards)
    ]
    return True


@pytest.mark.parametrize(
    ("game", "seat", "change", "seed"),
    [("boxer", "western", hidden_elsewhere, 0), ("civil-war", "red-1", other_cards, 3)],
)
def test_the_other_sides_secrets_change_none_of_its_choices(game, seat, change, seed):
    rules, played = opening(game, 30, seed=seed)
    compared = 0
    for state in (each.run.state for each in played if each.run.state.turn):
        changed = state.fork()
        if seat not in rules.summary(state, seat).to_act or not change(changed):
            continue
        assert rules.summary(changed, UMPIRE) != rules.summary(state, UMPIRE)
        # Most secrets would sway no choice even if they were known, so what it goes by is compared too.
        one, other = (Outlook(rules, each, seat, TEMPERAMENTS["steady"]) for each in (state, changed))
        assert (one.summary, one.hints.units) == (other.summary, other.hints.units)
        choices = []
        for each in (state, changed):
            player = Player(rules, seat, "steady", 0)
            decision = player.decide(each)
            asked = engine.run(each, engine.declared(rules, decision.action, {}), [], lambda _: None).waiting
            choices.append((decision, asked and player.answer(each, asked, decision.action)))
        assert choices[0] == choices[1]
        compared += isinstance(decision.action.intent, ToMove)
    assert compared >= 2


@pytest.mark.parametrize("name", scenarios())
def test_it_plays_the_opening_of_every_shipped_scenario_legally(name):
    setup = load_setup(scenarios()[name])
    played = list(islice(play_game(rules_of(setup.rules), starting_state(setup), {}, 0), 14))
    assert not any(each.decision.action.reasons or each.run.waiting for each in played)
    assert any(each.decision.action.moves and each.decision.reason for each in played)
