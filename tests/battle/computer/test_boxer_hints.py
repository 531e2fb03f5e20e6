"""What the computer makes of positions in Banners & Bullets."""

import pytest

from battle.computer.player import Player
from rules.boxer.game import RULES
from rules.kit.actions import ToCharge
from tests.rules.boxer.field import band, battle, blurred, first, free_to_move, ground, platoon, unit

WALL = ground("wall", 20, 20.1, 40, 20.35)
YARD = ground("yard", 20, 8, 40, 20.35)
SHAKEN = {"band": {"disorder": 4, "stands": 7}}


def next_action(state, side, temperament="steady"):
    return Player(RULES, side, temperament, 0).decide(state).action


@pytest.mark.parametrize(
    ("terrain", "charges"), [([], True), ([WALL], False), ([WALL, YARD], False)], ids=["open", "wall", "yard"]
)
def test_riflemen_do_not_leave_their_wall_for_an_easy_charge(terrain, charges):
    state = free_to_move(battle(platoon(), band(4), terrain=terrain, marked=SHAKEN), "platoon")
    assert isinstance(next_action(state, "western").intent, ToCharge) == charges


def test_a_garrison_still_charges_an_enemy_who_has_got_in():
    yard = ground("yard", 20, 8, 40, 30)
    state = free_to_move(battle(platoon(), band(4), terrain=[yard], marked=SHAKEN), "platoon")
    assert isinstance(next_action(state, "western").intent, ToCharge)


def test_it_does_not_declare_a_shot_that_measures_as_out_of_range():
    state = battle(platoon(), band())
    reach = state.weapon(state.troops["platoon"]).reach
    state = first(blurred(battle(platoon(), band(reach + 0.05))), "platoon", "offensive_fire")
    (offered,) = (each for each in RULES.actions(state, "western", "platoon") if each.shot)
    assert not offered.reasons and not offered.shot.legal
    assert not next_action(state, "western").shot


@pytest.mark.parametrize(("others", "turns"), [([], True), ([unit("more", "platoon", (30, 19.5))], False)])
def test_it_does_not_face_about_between_two_enemies(others, turns):
    behind = unit("platoon", "platoon", (30, 39), 180)
    state = free_to_move(battle(behind, band(), *others), "band")
    assert (next_action(state, "chinese").key == "change:about-face") == turns
