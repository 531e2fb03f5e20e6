"""The effect of each heart and spade."""

import pytest

from rules.errors import Refused
from rules.prompts import Answer
from rules.table.pieces import Place
from tests.rules.retreat.column import START, column, gap, gap_to_the_french, halted
from tests.rules.retreat.field import (
    ROAD,
    act,
    at,
    box,
    card,
    chips,
    draw,
    french,
    game,
    hits,
    move,
    next_turn,
    numbers,
    officer,
    russian,
    shot,
    told,
    why_not,
)


def test_h2_cossacks_behind():
    state = card(column(), "H2", [3, 4, 2, 3])
    assert len(state.units["cossacks"].men) == 7 and 9 <= gap(state, "cossacks", "sick") <= 11
    assert at(state, "cossacks")[0] < 30


def test_h3_two_wounded_die():
    state = card(column(), "H3", [3, 1, 3, 1], ["gun"])
    assert (numbers(state, "sick", 2), chips(state)) == ([1, 2], START | {"gun": 11})


@pytest.mark.parametrize(("die", "rider"), [(1, 1), (2, 0)])
def test_h4_a_horse_dies(die, rider):
    state = card(column(), "H4", [5, die], ["gun"])
    man = state.units["horse"].men[4]
    assert (man.horse, man.hits, chips(state)["gun"]) == (2, rider, 11)


def test_h5_a_wounded_rider_dies():
    state = card(column(), "H5", [], ["gun"])
    assert (numbers(state, "horse", 2), chips(state)["gun"]) == ([12], 11)


def test_h6_a_noise():
    state = act(act(card(column(), "H6", [1, 2]), "ney", "obey"), "horse", "obey")
    assert (at(state, "ney"), at(state, "horse"), state.units["horse"].order) == ((40, 12), (45, 16), None)


def test_h7_a_fire():
    state = card(column(), "H7", [2, 6])
    assert (halted(state), state.halts[0].reward) == ({"line": 6}, 1)


def test_h8_a_wounded_man_dies():
    state = card(column(), "H8", [1], ["sick"])
    assert (numbers(state, "horse", 2), chips(state)["sick"]) == ([12], 5)


def test_h9_a_unit_bolts():
    state = card(column(), "H9", [2])
    assert state.units["line"].rounds == 84
    assert at(act(state, "line", "obey"), "line") == (64, 24)


def test_h10_a_man_is_chased():
    state = card(column(), "H10", [2, 3, 2, 1, 10], ["gun"])
    assert (numbers(state, "line", 2), chips(state)) == ([1, 3, 12], START | {"gun": 11})


def test_hj_wounded_are_found():
    state = card(column(), "HJ", [7, 4, 4])
    assert (hits(state, "abandoned-wounded"), chips(state)["abandoned-wounded"]) == ([1] * 7, 7)
    assert 7 <= gap_to_the_french(state, "abandoned-wounded") <= 9


def test_hq_the_rearmost_vanish():
    state = card(column(), "HQ", [3, 1], ["gun"])
    assert (numbers(state, "sick", 2), chips(state)) == ([4, 6], START | {"gun": 11})


def test_hk_the_lead_man_vanishes():
    state = card(column(), "HK", [2], ["gun"])
    assert (numbers(state, "horse", 2), chips(state)) == ([2], START | {"gun": 11})


def test_ha_cossacks_anywhere():
    state = card(column(), "HA", [1, 1, 3, 3, 3], places=[{"cossacks-stand": Place(56.5, 24, 90)}])
    assert len(state.units["cossacks"].men) == 2 and 8 <= gap_to_the_french(state, "cossacks") <= 10


def test_s2_a_man_shoots_himself():
    state = card(column(), "S2", [3, 1], ["line"])
    assert (numbers(state, "gun", 2), chips(state)) == ([1], START | {"line": 9})


@pytest.mark.parametrize(
    ("dice", "dead", "held"), [([1], [], 10), ([5, 1], [1, 2], 9), ([6], [], 11), ([3, 1, 3, 1], [1], 10)]
)
def test_s3_a_fight(dice, dead, held):
    state = card(column(), "S3", [2, 1, 1, *dice])
    assert (numbers(state, "line", 2), chips(state)["line"]) == (dead, held)


def test_s4_a_gun_is_found_and_taken_over():
    state = card(game(french("a", 20), officer()), "S4")
    assert not state.units["found-gun"].men and gap(state, "found-gun", "a") == 1
    state = act(next_turn(move(state, "a", 20.9)), "a", "crew:found-gun")
    gun = state.units["a"].gun
    assert (gun.ready, gun.double, gun.stock, state.units["a"].acted) == (
        "canister",
        True,
        {"ball": 0, "canister": 0},
        False,
    )


def test_s5_a_wheel():
    assert halted(card(column(), "S5", [4], ["line"])) == {"gun": 4}
    state = card(column(russian("x", 35, 31)), "S5", [6], ["line"])
    assert (why_not(state, "gun", "move"), chips(state)["line"]) == ("The gun is wrecked.", 9)
    assert not why_not(act(state, "gun", "leave-gun"), "gun", "move")


def test_s6_chipless_men_ahead():
    state = card(column(), "S6", [2, 3, 4, 4])
    assert (hits(state, "lost-men"), chips(state)["lost-men"]) == ([0, 0, 1, 1, 1], 0)
    assert 7 <= gap(state, "lost-men", "horse") <= 9


def test_s7_a_frozen_dog():
    state = card(column(), "S7", [3])
    assert (halted(state), state.halts[0].reward) == ({"gun": 2}, 1)


def test_s8_russians_walk_away_until_attacked():
    state = card(game(french("a", 20), officer()), "S8", [9, 2, 2])
    assert len(state.units["russian-infantry"].men) == 9 and 3 <= gap(state, "russian-infantry", "a") <= 5
    walked = act(act(state, "a", "pass"), "russian-infantry", "obey")
    assert gap(walked, "russian-infantry", "a") == 16
    shot_at = act(state, "a", "fire:musket:russian-infantry", dice=[Answer(hits=0)])
    assert not why_not(shot_at, "russian-infantry", "fire:musket:a")


def test_s9_fire_at_the_fog_until_an_officer_comes():
    state = card(game(french("a", 20), french("b", 10), officer(x=30)), "S9", [1])
    assert (set(halted(state)), state.units["a"].acted, state.units["a"].rounds) == ({"a", "b"}, True, 84)
    state = next_turn(state)
    assert (state.units["a"].acted, state.units["a"].rounds) == (True, 72)
    state.table = state.table.with_places({"officer-a": Place(20, 20, 90)})
    assert halted(state)
    state = next_turn(state)
    assert (halted(state), state.units["a"].rounds) == ({}, 72)


def test_s9_ends_with_the_rounds():
    assert not halted(card(game(french("a", 20), officer(), rounds_per_man=1), "S9"))


def test_s10_an_ambush():
    state = card(column(), "S10", [1, 2, 3])
    assert [len(unit.men) for unit in state.active("russian")] == [12, 12, 5]
    assert all(11 <= gap_to_the_french(state, unit.id) <= 13 for unit in state.active("russian"))
    assert state.units["russian-medium-gun"].gun.stock == {"ball": 11, "canister": 0}


def test_s10_the_gun_is_put_where_it_can_see():
    woods = [box("woods", 0, 27, 72, 35), box("woods", 0, 13, 24, 21), ROAD]
    state = card(game(french("line", 30), officer(x=30, y=23), terrain=woods), "S10", [2, 3, 3])
    assert shot(state, "russian-medium-gun", "line", "ball").legal


def test_sj_ball_hits_the_friends_in_front():
    state = card(column(), "SJ", [3, 1, 1])
    assert (sum(hits(state, "line")), state.units["gun"].gun.load, state.units["gun"].acted) == (
        4,
        None,
        False,
    )
    assert "no round ready" in told(draw(state, "SJ"))


def test_sj_canister():
    state = game(
        french("gun", 10, men=8, type="light-gun", loaded="canister"), french("a", 15, men=2), officer()
    )
    assert hits(card(state, "SJ", [4, 3]), "a") == [1, 0]


def test_sq_a_stray_shot():
    state = card(column(), "SQ", [3, 6, 1, 1, 1])
    assert (numbers(state, "gun", 1), at(state, "gun")) == ([1, 2, 3], (35, 24))


def test_sk_all_halt_but_may_close_up():
    state = card(column(), "SK", [2])
    assert halted(state) == dict.fromkeys(column().units, 2)
    assert gap(act(state, "sick", "close-up"), "sick", "gun") == 1
    with pytest.raises(Refused, match="only close up"):
        move(state, "sick", 37, key="close-up")
    assert "no gap" in why_not(state, "horse", "close-up")


def test_sa_officers_quarrel():
    assert hits(card(column(), "SA", [1, 1], ["gun", "gun"]), "ney") == [1]
    state = card(column(), "SA", [2, 2], ["gun", "gun"])
    assert (state.units["pelet"].fate, chips(state)["gun"]) == ("destroyed", 10)
    assert chips(card(state, "SA")) == chips(state)
