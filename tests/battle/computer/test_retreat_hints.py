"""What the computer makes of positions in the Retreat."""

import random

import pytest
import shapely

from battle.computer.player import Player
from battle.live.chance import by_chance
from rules import engine
from rules.hints import Advice
from rules.retreat.charges import charge_of
from rules.retreat.game import RULES
from rules.table.pieces import Place, middle
from rules.table.ranges import turn_between
from tests.rules.retreat.field import blurred, card, french, game, offers, officer, russian, with_stand


def test_it_does_not_declare_a_shot_that_measures_as_out_of_range():
    line = french("line", 30, 34, facing=90)
    state = blurred(
        game(line, officer(x=43.05, y=40), russian("r", 30, 40, facing=90), to_act="russian"), 0.1
    )
    offered = offers(state, "r")["fire:musket:officer"]
    assert not offered.reasons and not offered.shot.legal
    assert not RULES.hints(state, "russian").advice(offered).points


@pytest.mark.parametrize("seed", range(3))
def test_russians_go_for_the_troops_and_not_the_officer_beside_them(seed):
    state = game(officer(x=32, y=24), french("line", 30), russian("r", 30, 41, facing=180), to_act="russian")
    assert Player(RULES, "russian", "steady", seed).decide(state).reason == "r will move to attack line."


def loose_cossacks(x, y, facing, count, width):
    cossacks = russian("r", x, y, 4, "cavalry", facing=facing, size=(width, 1.5))
    for n in range(1, count):
        cossacks = with_stand(cossacks, *Place(x, y, facing).offset((width + 1.8) * n, 0), 4)
    return cossacks


def column(*places):
    return [with_stand(french(f"f{x}", x, men=2, size=(2.5, 1.5)), x - 1.6, 24, 2) for x in places]


def test_the_proposed_charge_keeps_a_unit_to_one_side_of_the_column():
    state = game(loose_cossacks(36, 27, 225, 6, 3), *column(30), officer(), to_act="russian")
    charge = charge_of(state, state.units["r"], state.units["f30"])
    head = state.table.of("f30")[0].footprint

    def through_it(places):
        return head.intersects(shapely.LineString([place.point for place in places.values()]))

    assert through_it(charge.way_in())
    rule = engine.declared(RULES, offers(state, "r")["charge:f30"], {})
    run = engine.run(state, rule, [], lambda asked: by_chance(asked.prompt, random.Random(1)))
    assert not through_it(run.waiting.prompt.proposals[0].places)


def test_it_makes_no_charge_that_must_leave_it_on_both_sides_of_the_column():
    state = game(loose_cossacks(27, 33, 135, 6, 2.25), *column(24, 30, 36), officer(), to_act="russian")
    offered = offers(state, "r")["charge:f30"]
    assert not offered.reasons
    assert RULES.hints(state, "russian").advice(offered) == Advice(0.0)


def test_the_last_officer_runs_for_the_edge_under_fire():
    enemies = [russian("gun", 45, 32, 5, "medium-gun", facing=180), russian("r", 52, 28)]
    state = game(officer(x=38, y=24), *enemies)
    assert Player(RULES, "french", "steady", 0).decide(state).reason == "officer will press on up the road."


@pytest.mark.parametrize(("x", "worth_it"), [(27.4, False), (24, True)])
def test_a_halted_unit_closes_up_only_a_gap_that_shows(x, worth_it):
    state = card(game(french("head", 30), french("tail", x), officer()), "SK", dice=[6])
    offered = offers(state, "tail")["close-up"]
    assert not offered.reasons
    assert bool(RULES.hints(state, "french").advice(offered).points) == worth_it


def test_cossacks_do_not_ride_down_an_officer_under_the_muskets_of_his_men():
    cossacks = russian("r", 20, 24, 10, "cavalry", facing=90)
    state = game(french("line", 31, 25), officer(x=30, y=23), cossacks, to_act="russian")
    assert Player(RULES, "russian", "steady", 0).decide(state).action.target != "officer"
    assert RULES.hints(state, "russian").advice(offers(state, "r")["charge:officer"]) == Advice(0.0)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_cossacks_turn_about_to_follow_the_french(count):
    riders = loose_cossacks(20, 36, 270, count, 3)
    state = game(french("line", 60), officer("ney", 62, 20), riders, to_act="russian")
    player = Player(RULES, "russian", "steady", 0)
    action = player.decide(state).action
    run = engine.run(
        state, engine.declared(RULES, action, {}), [], lambda asked: player.answer(state, asked, action)
    )
    before, after = (middle(each.table.of(riders["id"])) for each in (state, run.state))
    assert after.x > before.x + 3
    assert abs(turn_between(after.facing, 90)) < 45
