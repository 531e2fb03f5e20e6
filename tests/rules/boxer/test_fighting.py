"""Fire, charges and melee beyond the worked cases."""

import pytest

from rules.boxer.game import RULES
from rules.errors import Refused
from tests.rules.boxer.field import (
    SQUARE,
    act,
    band,
    battle,
    behind_platoon,
    between,
    books,
    charge,
    during,
    engaged,
    fight,
    fire,
    first,
    ground,
    moved,
    offer,
    platoon,
    shot,
    told,
    unit,
)


def reasons(state, key, action):
    return " ".join(offer(state, key, action).reasons)


def modifiers(state):
    return RULES.actions(state, "umpire", None)[0].detail.split(":")[0].split(" against ")


def test_fire_goes_from_left_to_right_and_once_a_phase():
    state = during(battle(platoon(), unit("b", "platoon", (39, 20)), band()), "offensive_fire")
    assert "platoon must fire or hold first" in reasons(state, "b", "fire:band")
    assert "has fired" in reasons(act(state, "platoon", "fire:band", 1).state, "platoon", "fire:band")
    assert act(state, "platoon", "hold").state.up == ["b"]


def test_aiming_at_leaders_widens_their_risk():
    state = first(battle(platoon(), band()), "platoon", "offensive_fire")
    for choice, alive in (("at:band", True), ("leaders:band", False)):
        assert (
            bool(act(state, "platoon", "independent", 7, 4, choices=[choice]).state.troops["band"].officer)
            == alive
        )


def test_the_umpire_may_allow_a_shot_out_of_range():
    state = first(battle(platoon(), band(30), unit("b", "band", (22, 30), 180)), "platoon", "offensive_fire")
    assert books(act(state, "platoon", "fire:band", 7, allow=True).state, "band") == (11, 1)


def test_who_may_fire_around_a_charge():
    units = platoon(), unit("b", "platoon", (41, 14)), band(7), unit("c", "band", (39.5, 26), 200)
    state = charge(battle(*units), "band", "platoon", 10, 3).state
    assert shot(state, "platoon", "band").legal and shot(state, "b", "c").legal
    assert "only at its charger" in shot(state, "platoon", "c").reasons[0]
    assert shot(state, "band", "b").reasons[0] == "Chargers cannot fire."
    assert "cannot fire into a melee" in shot(state, "c", "platoon").reasons[0]
    assert "factor 18 +4" in shot(state).odds


def test_closing_fire_counts_in_the_melee():
    state = charge(battle(platoon(), band(7)), "band", "platoon", 10, 3).state
    assert state.phase == "defensive_fire"
    state = act(state, "platoon", "fire:band", 4).state
    assert "Disordered −1, stands just lost −1" in modifiers(state)[0]


@pytest.mark.parametrize(
    ("units", "reason"),
    [
        ([platoon(), band(8.1)], "Out of reach"),
        ([platoon(facing=180), band(5)], "Outside the arc"),
        ([platoon(layout=SQUARE), band(3)], "A Square cannot"),
        ([platoon(), band(7), unit("b", "field-gun", (30, 24))], "cannot pass through b"),
    ],
)
def test_charges_that_are_refused(units, reason):
    with pytest.raises(Refused, match=reason):
        charge(battle(*units), "platoon", "band")


def test_a_charger_stops_at_a_lined_wall_and_pays_nothing_for_it():
    state = battle(platoon(), band(13), terrain=[ground("wall", 0, 20.75, 72, 21)])
    after = during(charge(state, "band", "platoon", 10, 3).state, "melee", "chinese")
    assert between(after, "band", "platoon") == 1 and "wall +2" in modifiers(after)[1]


def test_a_counter_charger_counts_as_charging_and_loses_its_ground():
    state = battle(platoon(), band(4), terrain=[ground("earthwork", 20, 21, 40, 30)])
    after = charge(state, "platoon", "band", 10, 10).state
    assert after.phase == "melee" and modifiers(after)[1] == "d10+3 (Energetic +2, charging Boxers +1)"


def test_a_target_tests_once_and_the_largest_attacker_leads():
    units = platoon(), unit("a", "band", (24.5, 27), 180), unit("b", "band", (38, 27), 180, strength=9)
    state = during(battle(*units), "manoeuvre", "chinese")
    state = act(act(state, "b", "roll", 10).state, "b", "charge:platoon", 10, 3).state
    state = act(act(state, "a", "roll", 10).state, "a", "charge:platoon", 10).state
    state = during(state, "melee", "chinese")
    assert "outnumbered −1" in modifiers(state)[1]
    after = fight(state, 1, 4).state
    assert [books(after, key) for key in ("a", "b", "platoon")] == [(10, 1), (9, 1), (11, 1)]
    assert min(between(after, key, "platoon") for key in "ab") > 2.5


@pytest.mark.parametrize(("gap", "supported"), [(3, True), (3.1, False)])
def test_a_friend_close_behind_supports_an_attack(gap, supported):
    state = battle(platoon(), band(0), unit("b", "band", (30, 21.25 + gap), 180))
    assert ("supported +1" in modifiers(engaged(state, "band", target="platoon"))[0]) == supported


def test_higher_ground_counts_in_the_test_and_the_melee():
    state = battle(platoon(), band(6), terrain=[ground("hill", 0, 10, 72, 22, height=1)])
    run = charge(state, "band", "platoon", 10, 3)
    assert "higher ground +1" in told(run)
    assert "uphill +1" in modifiers(during(run.state, "melee", "chinese"))[1]


@pytest.mark.parametrize(
    ("dice", "carriage", "fate"),
    [
        ([6, 4], "unlimbered", ""),
        ([6, 4], "no-limber", "abandoned"),
        ([10, 2, 10, 10], "unlimbered", "destroyed"),
    ],
)
def test_an_attached_gun_shares_the_melee_and_its_fate(dice, carriage, fate):
    units = platoon(), unit("gun", "machine-gun", (35.5, 20), carriage=carriage), band(0)
    state = engaged(battle(*units), "band", target="platoon")
    assert "outnumbered −2" in modifiers(state)[0]
    after = fight(state, *dice).state
    gun = after.troops["gun"]
    assert gun.fate == fate
    assert fate or (gun.suppressed, gun.limbered, gun.stands, round(between(after, "gun", "band"))) == (
        True,
        True,
        12,
        10,
    )


def test_a_lone_gun_loses_stands_and_is_captured_when_swept():
    state = engaged(battle(unit("gun", "field-gun"), band(0)), "band", target="gun")
    assert fight(state, 4, 4).state.troops["gun"].stands == 10
    assert fight(state, 10, 1).state.troops["gun"].fate == "captured"


def test_a_tie_that_wipes_out_one_side_leaves_the_other_in_place():
    state = engaged(battle(platoon(strength=1, layout=[(0, -0.375, 0)]), band(0)), "band", target="platoon")
    after = fight(state, 1, 9).state
    assert (after.troops["platoon"].fate, books(after, "band"), moved(state, after, "band")[0]) == (
        "wiped out",
        (11, 1),
        0,
    )


def test_a_follow_up_fights_at_once_but_only_once():
    units = (
        platoon(strength=3),
        band(0),
        unit("b", "platoon", (30, 15), strength=3),
        unit("c", "platoon", (30, 10)),
    )
    state = engaged(battle(*units), "band", target="platoon")
    run = fight(state, 10, 1, 10, 5, 10, 1, 10, choices=["engage:b"])
    assert "pursuit +2" in told(run) and told(run).count("Swept from Field") == 2
    assert books(run.state, "c") == (12, 0) and between(run.state, "band", "c") > 0.25


def test_a_lost_leader_is_replaced_in_his_sides_second_half():
    state = battle(platoon(), behind_platoon(quality="exceptional"), unit("band", "band", (30, 14.25)))
    state, halves = fire(state, "band", "platoon", 8, 10, 10, 1).state, []
    while len(halves) < 2:
        if state.phase == "manoeuvre" and state.active == "western":
            halves.append(state.leaders["commander"].fate)
        step = next(
            a for a in RULES.actions(state, "umpire", None) if a.kind in ("roll", "done", "initiative")
        )
        dice, choices = {
            "roll": ([1 + (state.active == "western")], []),
            "done": ([], []),
            "initiative": ([6, 1], ["first"]),
        }[step.kind]
        state = act(state, None, step.key, *dice, choices=choices).state
        state = act(state, None, "stay").state if state.orders else state
    assert halves == ["killed", ""] and state.leaders["commander"].quality == "competent"


@pytest.mark.parametrize(
    "keys", [{"kind": "machine-gun"}, {"kind": "platoon", "strength": 3, "layout": [(0, -0.375, 0)]}]
)
def test_a_wall_shelters_a_unit_of_one_tray(keys):
    wall = [ground("wall", 0, 20.25, 72, 20.5)]
    assert "medium cover" in shot(battle(unit("a", **keys), band(), terrain=wall), "band", "a").odds
    assert (
        "wall +2"
        in modifiers(engaged(battle(unit("a", **keys), band(0.5), terrain=wall), "band", target="a"))[1]
    )


def two_on_one(*more):
    bands = unit("a", "band", (36.5, 20), 180), unit("b", "band", (27.5, 20), 180, strength=11)
    return engaged(battle(platoon(), *bands, *more), "a", "b", target="platoon")


def test_a_loser_falls_back_from_two_winners_side_by_side():
    state = two_on_one()
    run = fight(state, 9, 5, 10, 10)
    assert "Driven Back" in told(run) and "blocked" not in told(run)
    assert (books(run.state, "platoon")[0], moved(state, run.state, "platoon")) == (9, (-6, 180))


def test_an_attached_gun_withdraws_from_two_winners_side_by_side():
    state = two_on_one(unit("gun", "machine-gun", (24.5, 20)))
    run = fight(state, 6, 5)
    assert "Hard Pressed" in told(run) and "blocked" not in told(run)
    assert moved(state, run.state, "gun") == (-10, 180)


def test_a_loser_between_two_winners_is_blocked():
    units = platoon(), band(0), unit("b", "band", (30, 19.25), 0, strength=11)
    assert "blocked" in told(fight(engaged(battle(*units), "band", "b", target="platoon"), 5, 5))


def test_cavalry_pursue_the_unit_that_they_drove_back_and_no_other():
    units = unit("troop", "cavalry"), band(0, strength=10), unit("b", "band", (42, 27), 180)
    state = engaged(battle(*units, marked={"band": {"disorder": 2}}), "troop", target="band")
    run = fight(state, 5, 4, choices=["pursue"], finish=False)
    assert "Driven Back" in told(run) and "band to receive the charge" in run.waiting.prompt.text


def test_boxer_cavalry_may_roll_to_hold_back_and_then_follow_up_as_foot():
    state = engaged(battle(platoon(), band(0, "boxer-cavalry")), "band", target="platoon")
    run = fight(state, 9, 2, 10, 10, 10, choices=["hold"])
    assert "to hold back, and did" in told(run)
    assert (books(run.state, "band")[1], moved(state, run.state, "band")[0]) == (1, -4)
