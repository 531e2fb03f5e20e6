"""Fire, melee, morale and merging, beyond the worked cases."""

from dataclasses import replace

import icepool
import pytest

from rules.errors import Refused
from rules.prompts import Answer
from rules.retreat.casualties import counted
from rules.retreat.game import RULES
from tests.rules.retreat.field import (
    act,
    at,
    blurred,
    box,
    card,
    chips,
    french,
    game,
    hits,
    move,
    next_turn,
    numbers,
    offers,
    officer,
    run,
    russian,
    shot,
    told,
    why_not,
    with_stand,
)


def test_each_unit_lists_each_of_its_weapons_at_each_enemy():
    kinds = ["infantry", "wounded", "cavalry", "officer", "medium-gun"]
    state = game(
        *(french(kind, 10 * n + 5, type=kind) for n, kind in enumerate(kinds)),
        russian("x", 9, 40),
        russian("y", 60, 40),
    )
    found = {
        kind: sorted(each.weapon for each in RULES.shots(state, kind) if each.target == "y") for kind in kinds
    }
    assert found == {
        "infantry": ["musket"],
        "wounded": ["musket"],
        "cavalry": [],
        "officer": ["pistol"],
        "medium-gun": ["ball", "canister", "musket"],
    }


def test_each_side_rolls_its_own_dice_in_a_melee():
    state = game(french("a", 20, men=1), russian("x", 21, men=1), officer(), to_act=None)
    asked = [run(state, None, "melee", dice=dice, finish=False).waiting.prompt for dice in ([], [6])]
    assert [(prompt.by, prompt.text[:12]) for prompt in asked] == [
        ("french", "A die for a,"),
        ("russian", "A die for x,"),
    ]


def test_each_stand_fires_at_its_own_range():
    firer = with_stand(with_stand(french("a", 20, men=4), 18, 24, 4), 12, 24, 4)
    state = game(firer, russian("x", 26), officer())
    assert shot(state, "a", "x").odds == "4 dice at 4+, 4 dice at 5+"
    after = act(state, "a", "fire:musket:x", dice=[Answer(hits=0)])
    assert [man.rounds for man in after.units["a"].men] == [7] * 8 + [8] * 4


def test_range_runs_to_the_nearest_stand_that_can_be_seen():
    target = with_stand(russian("x", 25, men=6), 20, 33, 6)
    found = shot(game(french("a", 20), french("screen", 22.5, size=(3, 1)), target), "a", "x")
    assert (found.distance, found.odds) == (8, "12 dice at 5+")


def test_expected_hits_agree_with_icepool():
    state = game(french("a", 20, men=8, hurt=6, type="medium-gun"), russian("x", 28))
    ball = icepool.d6.map(lambda score: [0, 2, 2, 3, 3, 3][score - 1])
    muskets = 2 @ (icepool.d6 >= 5) + 6 @ (icepool.d6 - 1 >= 5)
    assert [shot(state, "a", "x", weapon).expected_hits for weapon in ("ball", "musket")] == [
        float(ball.mean()),
        float(muskets.mean()),
    ]


def test_counting_agrees_with_a_finger_moved_along_the_row():
    for entries in range(2, 8):
        finger, step, walked = -1, 1, []
        for _ in range(40):
            finger += step
            walked.append(finger)
            step = -1 if finger == entries - 1 else 1 if finger == 0 else step
        assert counted(entries, [1] * 40) == walked


def test_hits_are_counted_from_the_nearer_end():
    state = game(french("a", 30, 27), russian("x", 24, 24, 4, "cavalry", size=(4, 1), facing=0), officer())
    after = act(state, "a", "fire:musket:x", dice=[Answer(hits=2), 1, 3])
    assert [(man.hits, man.horse) for man in after.units["x"].men] == [(0, 0), (0, 0), (0, 1), (1, 0)]


def test_canister_sweeps_every_enemy_in_the_cone_but_counts_only_its_target():
    gun = french("a", 20, type="medium-gun", loaded="canister")
    state = game(gun, russian("x", 26, 25.5, 2), russian("y", 28, 22.5, 1, "cavalry"), officer())
    assert [shot(state, "a", target, "canister").expected_hits for target in "xy"] == [1, 1]
    after = act(state, "a", "fire:canister:y", dice=[4, 4, 1, 6])
    assert (hits(after, "x"), after.units["y"].men[0].horse) == ([1, 1], 1)


def test_an_unseen_unit_is_never_out_of_range():
    state = game(french("a", 20), with_stand(russian("x", 60, men=6), 62, 24, 6), officer())
    state.table = state.table.with_stands([replace(state.table.stands["x-a"], place=None)])
    assert "A stand of x has not been seen" in shot(state, "a", "x").reasons[-1]
    state.table = state.table.with_stands([replace(state.table.stands["x-b"], place=None)])
    assert [shot(state, *pair).legal for pair in ("ax", "xa")] == [None, None]
    assert offers(state, "a")["charge:x"].impossible and offers(state, "x")["move"].impossible


@pytest.mark.parametrize(
    ("gap", "legal", "close"),
    [(5.7, True, False), (5.9, True, True), (12.1, False, True), (12.3, False, False)],
)
def test_close_calls(gap, legal, close):
    found = shot(blurred(game(french("a", 20), russian("x", 21 + gap)), 0.1), "a", "x")
    assert (found.legal, found.close_call) == (legal, close)


def test_a_close_call_decides_a_shot_and_a_refusal_costs_nothing():
    state = blurred(game(french("a", 20), russian("x", 33.1), officer()), 0.1)
    refused = act(state, "a", "fire:musket:x", choices=["measured"])
    assert (refused.units["a"].acted, refused.units["a"].rounds, refused.to_act) == (False, 96, "french")
    taped = act(state, "a", "fire:musket:x", choices=[Answer(tape=11.9)], dice=[Answer(hits=0)])
    assert taped.units["a"].rounds == 84


def test_the_umpire_may_allow_a_shot_out_of_range_but_not_from_an_empty_gun():
    state = game(french("a", 10, type="light-gun"), russian("x", 60), officer(), guns_start_loaded=False)
    assert numbers(act(state, "a", "fire:musket:x", allow=True, dice=[5] + [4] * 11 + [1]), "x", 1) == [1]
    with pytest.raises(Refused, match="not loaded"):
        act(state, "a", "fire:ball:x", allow=True)


def volley_at(state, target, dice, **script):
    state.to_act, state.units["x"].acted = "russian", False
    return act(state, "x", f"fire:musket:{target}", dice=[Answer(hits=1), *dice], **script)


def test_an_officer_aids_one_unit_a_turn_and_never_tests():
    state = game(french("a", 20), french("b", 25, 30), officer(x=25, y=18), russian("x", 25))
    state = volley_at(state, "a", [1, 6, 6], choices=["officer:officer"])
    state = volley_at(state, "b", [1, 6, 6])
    assert (at(state, "a"), at(state, "b")) == ((20, 24), (25, 36))
    assert hits(volley_at(state, "officer", [1]), "officer") == [1]


def test_gunners_abandon_the_gun_and_may_come_back_to_it():
    state = volley_at(
        game(french("a", 20, men=8, type="light-gun"), russian("x", 25), officer()), "a", [1, 6, 6]
    )
    assert (at(state, "a"), at(state, "a-gun"), state.units["a"].name, chips(state)) == (
        (14, 24),
        (20, 24),
        "a crew",
        {"a": 12},
    )
    state = act(next_turn(move(state, "a", 18.3)), "a", "crew:a-gun")
    assert (state.units["a"].name, state.units["a"].gun.ready) == ("a", "ball")


def test_falling_back_cancels_a_halt_and_its_reward():
    state = card(game(french("a", 20), russian("x", 25), officer()), "H7", [1])
    state = next_turn(volley_at(state, "a", [1, 6, 6]))
    assert (state.halts, chips(state)) == ([], {"a": 10})


def test_a_stand_is_lifted_when_its_last_man_falls():
    state = game(with_stand(french("a", 20, men=1, hurt=1), 19, 24, 6), russian("x", 25), officer())
    assert [stand.id for stand in volley_at(state, "a", [1, 1, 1]).table.of("a")] == ["a-b"]


def locked(*units, **options):
    state = game(*units, officer(), to_act=None, **options)
    for unit in state.active():
        unit.acted = True
    return state


def test_a_lone_man_meets_four_foes_in_turn_until_he_is_dead():
    state = locked(french("a", 20, men=1), russian("x", 21.1, men=6), french("b", 5))
    finished = run(state, None, "melee", choices=["proposed"], dice=[6, 2, 4, 2, 4, 2])
    assert "A (outnumbered −3) beat man 1 of x, 3 to 2" in told(finished)
    assert (hits(finished.state, "x"), finished.state.units["a"].fate) == ([1, 0, 0, 0, 0, 0], "destroyed")


def test_only_stands_in_contact_fight_and_players_may_pair_them():
    state = locked(with_stand(french("a", 20, men=2), 18.5, 24, 6), russian("x", 21.25, men=3))
    after = act(state, None, "melee", choices=["own", "1", "1"], dice=[6, 1, 1, 6, 1, 6])
    assert (hits(after, "a")[:3], hits(after, "x")) == ([0, 2, 0], [0, 0, 1])


def test_modifiers_for_no_chips_and_for_an_officer():
    state = locked(french("a", 20, men=1, chips=0), russian("x", 21.1, men=1, type="officer", mounted=False))
    assert "A (no chips −1) beat x (officer +1), 5 to 2" in told(run(state, None, "melee", dice=[6, 1]))


def test_each_melee_die_is_asked_for_alone_and_marks_both_men():
    state = locked(french("a", 20, men=1), russian("x", 21.1, men=1))
    for dice, roller, foe in (([], (20, 24), (21.1, 24)), ([6], (21.1, 24), (20, 24))):
        prompt = run(state, None, "melee", dice=dice, finish=False).waiting.prompt
        spots = {mark.points[0][0]: mark.text for mark in prompt.marks if mark.shape == "spot"}
        assert (prompt.count, spots) == (1, {roller: "rolls", foe: ""})


def test_the_charged_must_fight_a_round_and_may_then_flee():
    state = game(french("a", 20, men=1), russian("x", 25, men=1), officer(), to_act="russian")
    state = act(state, "x", "charge:a", dice=[1, 1], choices=["none"])
    assert "must fight a round" in why_not(state, "a", "move") and "In melee" in why_not(
        state, "a", "fire:musket:x"
    )
    state = act(act(state, None, "pass-rest"), None, "melee", dice=[1, 6])
    state.card_due = False
    assert offers(state, "a")["move"].label == "Flee" and not state.units["x"].charging
    assert move(state, "a", 10, choices=["none"]).units["x"].attacking == []


def test_the_wounded_cannot_charge():
    state = game(french("a", 20, men=6, type="wounded"), russian("x", 25), officer(x=20, y=22))
    assert why_not(state, "a", "charge:x") == "Wounded men can't charge."


def test_a_chipless_unit_must_join_the_nearest_with_chips():
    state = game(french("a", 10, men=3, chips=0), french("b", 30), french("c", 60), officer())
    state.units["b"].tally, state.units["a"].has_charged = 1, True
    with pytest.raises(Refused, match="as near as it can"):
        move(state, "a", 15, key="obey")
    state = act(next_turn(act(state, "a", "obey")), "a", "obey")
    host = state.units["b"]
    assert (len(host.men), host.chips, host.tally, host.has_charged, state.units["a"].fate) == (
        15,
        10,
        1,
        False,
        "merged",
    )
    assert [stand.id for stand in state.table.of("b")] == ["a-a", "b-a"]


@pytest.mark.parametrize("choice", ["bring", "leave"])
def test_a_chipless_crew_brings_its_gun_or_leaves_it(choice):
    state = game(french("a", 10, men=5, type="light-gun", chips=0), french("b", 12), officer())
    host = act(state, "a", "obey", choices=[choice]).units["b"]
    assert (len(host.men), bool(host.gun)) == (17, choice == "bring")


def test_with_no_chips_anywhere_the_french_go_on_while_an_officer_lives():
    state = game(french("a", 10, chips=0), officer(x=20, y=20, hurt=1), russian("x", 25, 20))
    assert not why_not(state, "a", "move")
    assert volley_at(state, "officer", [1]).result.title == "French loss"


@pytest.mark.parametrize(
    ("dice", "choices", "held", "wounded"),
    [
        ([2], [], 10, []),
        ([3], [], 11, []),
        ([5], [], 9, []),
        ([8], ["meat"], 11, []),
        ([9, 1, 1, 6], [], 11, []),
        ([10, 6, 4], [], 10, [4]),
    ],
)
def test_search_results(dice, choices, held, wounded):
    state = act(game(french("a", 10), officer()), "a", "search", dice=dice, choices=choices)
    assert (chips(state)["a"], numbers(state, "a", 1)) == (held, wounded)


def test_a_stray_horse_mounts_a_man():
    state = act(game(french("a", 10), officer()), "a", "search", dice=[8], choices=["mount", "3"])
    assert [man.number for man in state.units["a"].men if man.mounted] == [3]


@pytest.mark.parametrize("near", [officer("o", 10, 21), russian("x", 60)])
def test_looting_is_optional_with_an_officer_or_an_enemy_about(near):
    assert not act(game(french("a", 10), officer(), near), "a", "search", dice=[6], choices=["leave"]).halts


@pytest.mark.parametrize(
    ("facing", "terrain", "rulings"),
    [(90, [], []), (270, [], [9]), (90, [box("woods", 22, 0, 23, 48)], [12])],
)
def test_a_volley_names_only_the_rulings_that_decided_it(facing, terrain, rulings):
    state = game(french("a", 20, facing=facing), russian("x", 25), officer(), terrain=terrain)
    assert run(state, "a", "fire:musket:x", dice=[Answer(hits=0)]).lines[0].rulings == rulings


def test_each_pair_is_settled_before_the_next():
    state = locked(french("a", 20, men=2), russian("x", 21.1, men=2))
    after = act(state, None, "melee", choices=["proposed"], dice=[3, 3, 1, 6, 6, 1])
    assert (hits(after, "a"), hits(after, "x")) == ([1, 0], [0, 1])


def test_a_guns_own_crew_in_the_cone_forbid_canister():
    gun = with_stand(french("a", 20, men=4, type="light-gun", loaded="canister"), 22, 24, 4)
    assert shot(game(gun, russian("x", 26)), "a", "x", "canister").reasons == ["A friend is in the cone: a."]


def test_a_deserted_gun_blocks_sight():
    wreck = french("gun", 23, men=0, type="light-gun", size=(3, 1))
    assert not shot(game(french("a", 20), wreck, russian("x", 26)), "a", "x").legal
