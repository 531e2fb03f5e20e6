"""The effect of each club and diamond."""

import pytest

from rules.errors import Refused
from rules.prompts import Answer
from tests.rules.retreat.column import START, column, gap, halted
from tests.rules.retreat.field import (
    act,
    at,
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
    russian,
    why_not,
)


def test_c2_they_join():
    state = card(column(), "C2", [1])
    joined = state.units["men-from-the-fire"]
    assert (len(joined.men), joined.chips, joined.rounds) == (12, 0, 96)
    assert gap(state, joined.id, "horse") <= 2 and at(state, joined.id)[0] > 45


def test_c2_the_wounded_stay():
    state = card(column(), "C2", [2, 2, 3, 1, 1])
    assert (numbers(state, "sick", 2), numbers(state, "horse", 2), chips(state)) == ([1], [12], START)
    assert state.units["sick"].tally == 0


def test_c3_a_wounded_man_dies():
    state = card(column(), "C3", [2, 2], ["gun"])
    assert (numbers(state, "line", 2), state.units["line"].tally, chips(state)) == (
        [12],
        0,
        START | {"gun": 11},
    )


def test_c4_fodder():
    state = card(column(), "C4", [1])
    assert halted(state) == {"horse": 1, "ney": 1, "pelet": 1}
    assert chips(next_turn(state, ["sick"])) == START | {"sick": 7}


def test_c5_scouts_are_lost_off_the_edge():
    state = card(column(), "C5", [1, 3])
    assert (len(state.units["horse"].men), len(state.units["scout"].men)) == (11, 1)
    assert "must obey" in why_not(state, "ney", "pass")
    with pytest.raises(Refused, match="full rate"):
        move(state, "ney", 42, 20, key="obey")
    state = act(state, "scout", "obey")
    assert at(state, "scout")[0] > 55
    state.units["scout"].acted = False
    assert act(state, "scout", "obey").units["scout"].fate == "lost"


def test_c5_ends_when_they_see_an_enemy():
    state = card(column(), "C5", [1, 3])
    state = card(state, "HA", [1, 1, 3, 3, 3])
    assert state.units["ney"].order is state.units["scout"].order is None
    assert offers(state, "scout")["obey"].label.startswith("Join")


def test_c6_wounded_drop_out():
    state = card(column(), "C6", [2, 3, 1, 3, 1], ["horse"])
    assert (numbers(state, "sick", 2), chips(state)) == ([1, 2], START | {"horse": 9})


def test_c7_wounded_without_ammunition():
    state = card(column(), "C7", [2, 2])
    found = state.units["lost-wounded"]
    assert (hits(state, found.id), found.rounds, found.chips) == ([1, 1, 1], 0, 3)
    assert 5 <= gap(state, found.id, "line") <= 7 and at(state, found.id)[1] < 24


def test_c8_the_eagle():
    state = card(column(), "C8", [1])
    assert halted(state) == {"horse": 1}
    assert chips(next_turn(state, ["sick", "line"])) == START | {"sick": 7, "line": 11}


@pytest.mark.parametrize(("die", "ball", "canister"), [(3, 2, 3), (4, 5, 3), (5, 2, 5)])
def test_c9_the_cart(die, ball, canister):
    assert card(column(), "C9", [die]).units["gun"].gun.stock == {"ball": ball, "canister": canister}


def test_c9_bread_cannot_go_to_a_full_unit():
    assert chips(card(column(), "C9", [6], ["sick", "sick"])) == START | {"sick": 8}
    with pytest.raises(Refused):
        card(column(), "C9", [6], ["gun"])


def test_c10_an_officer_is_wounded():
    state = card(column(), "C10", [2], ["gun", "gun"])
    assert (hits(state, "pelet"), chips(state)["gun"]) == ([1], 10)
    assert hits(card(state, "C10", [], ["gun", "gun"]), "ney") == [1]


def test_cj_a_dead_horse():
    state = card(column(), "CJ", [4, 2])
    assert (halted(state), state.halts[0].reward) == ({"sick": 2}, 1)


def test_cq_goes_to_a_gun_ahead():
    state = act(card(column(), "CQ"), "sick", "obey")
    assert (len(state.units["gun"].men), chips(state)) == (14, {"horse": 10, "line": 10, "gun": 12})


def test_cq_waits_for_a_gun_behind():
    state = card(
        game(french("a", 30, chips=3), french("gun", 20, men=8, type="light-gun", chips=5), officer()), "CQ"
    )
    assert "waiting for gun" in why_not(state, "a", "move")
    assert chips(move(state, "gun", 28)) == {"gun": 8}


def test_ck_blocks_the_road_until_cleared():
    state = card(game(french("gun", 20, men=8, type="light-gun"), officer()), "CK", [1])
    for unit in state.active("russian"):
        unit.fate, state.table = "destroyed", state.table.releasing(unit.id)
    with pytest.raises(Refused, match=r"barricade|keep to the road"):
        move(state, "gun", 32)
    state = next_turn(act(next_turn(move(state, "gun", 29.5)), "gun", "clear"))
    assert at(move(state, "gun", 40), "gun") == (40, 24)


def test_ca_can_hit_a_horse_or_an_officer():
    assert card(column(), "CA", [1, 4]).units["horse"].men[1].horse == 1
    assert hits(card(column(), "CA", [3, 1]), "ney") == [1]
    assert card(column(), "CA", [2, 12]).units["line"].tally == 1


def test_d2_the_column_waits_for_the_guard():
    state = card(column(), "D2", [5, 1, 1, 2, 1])
    guard = state.units["old-guard"]
    assert (len(guard.men), guard.chips, set(halted(state))) == (5, 5, set(column().units))
    assert 11 <= gap(state, guard.id, "line") <= 13
    state = next_turn(act(state, guard.id, "move"))
    assert halted(state)
    assert not halted(act(state, guard.id, "move"))


def test_d3_a_healthy_man_is_wounded():
    state = card(column(), "D3", [3, 8], ["line"])
    assert (numbers(state, "gun", 1), chips(state)["line"]) == ([8], 9)


def test_d4_a_wounded_officer():
    state = card(column(), "D4", [1])
    [man] = state.units["wounded-officer"].men
    assert (man.hits, man.horse, man.arm) == (1, 1, "pistol") and gap(state, "wounded-officer", "horse") <= 2
    state = card(column(), "D4", [2, 3])
    assert (halted(state), state.halts[0].reward, len(state.officers())) == ({"horse": 3}, 1, 2)


def test_d5_each_gun_halts():
    state = card(column(french("big", 20, men=8, type="medium-gun")), "D5", [2, 5])
    assert halted(state) == {"gun": 2, "big": 5}
    assert not why_not(state, "gun", "pass") and "halted" in why_not(state, "gun", "search")


def test_d6_russians_beside_the_rear():
    state = card(column(), "D6", [5, 5, 1])
    assert (
        len(state.units["russian-infantry"].men) == 12 and 9 <= gap(state, "russian-infantry", "sick") <= 11
    )


def test_d7_no_stopping():
    state = card(card(card(column(), "CJ", [1, 6]), "S5", [5], ["line"]), "D7")
    assert halted(state) == {"gun": 5} == halted(card(state, "DA"))
    assert why_not(state, "line", "pass") == why_not(state, "line", "search") == "Nobody may stop just now."
    assert not why_not(state, "gun", "pass")
    with pytest.raises(Refused, match="Nobody may stop"):
        move(state, "line", 40)
    state.turn = 2
    assert why_not(state, "line", "pass")
    state.turn = 3
    assert not why_not(state, "line", "pass")


def test_d8_the_rest_move_twice():
    state = card(column(), "D8")
    assert halted(state) == {"horse": 1}
    assert at(move(state, "sick", 54), "sick") == (54, 24)
    with pytest.raises(Refused, match="too far"):
        move(next_turn(state), "sick", 54)


def test_d9_called_away_and_lost():
    assert all(unit.order is None for unit in card(column(), "D9", [2]).active())
    state = card(column(), "D9", [1, 1, 2])
    assert {unit.id for unit in state.active() if unit.order} == {"ney", "sick"}
    for _ in range(3):
        state.units["ney"].acted = False
        state = act(state, "ney", "obey")
    assert state.units["ney"].fate == "lost"


def test_d9_may_return_after_combat():
    state = card(column(russian("x", 40, 31)), "D9", [1, 1, 2])
    assert "must obey" in why_not(state, "sick", "pass")
    state = act(act(state, "line", "fire:musket:x", dice=[Answer(hits=0)]), "x", "pass")
    assert act(state, "sick", "pass").units["sick"].order is None


def test_d10_with_no_cavalry_is_void():
    assert chips(card(game(french("a", 20), officer()), "D10", [2])) == {"a": 10}
    assert len(card(column(), "D10", [2]).officers()) == 2


def test_dj_russians_beside_the_lead():
    state = card(column(), "DJ", [10, 2, 2, 2])
    assert (
        len(state.units["russian-infantry"].men) == 10 and 3 <= gap(state, "russian-infantry", "horse") <= 5
    )


def test_dq_a_gun_beside_the_centre():
    state = card(column(), "DQ", [3, 5, 5, 2, 1])  # four units, so a die says that the gun is the centre
    gun = state.units["russian-light-gun"]
    assert (len(state.units["russian-infantry"].men), len(gun.men)) == (3, 5)
    assert (gun.gun.ready, gun.gun.stock) == ("ball", {"ball": 3, "canister": 0})
    assert 9 <= gap(state, gun.id, "gun") <= 11


def test_dk_cossacks_at_charge_range():
    state = card(column(), "DK", [10, 10])
    assert len(state.units["cossacks"].men) == 20 and 25 <= gap(state, "cossacks", "sick") <= 27
    assert not why_not(act(state, "line", "pass"), "cossacks", "charge:sick")


def test_da_the_rear_halts():
    assert halted(card(column(), "DA")) == {"sick": 2}
