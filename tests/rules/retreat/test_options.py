"""Each house option, and a club's own numbers."""

import pytest

from rules.errors import Faults
from rules.prompts import Answer
from rules.retreat.game import RULES
from rules.retreat.options import Options
from tests.rules.retreat.field import (
    act,
    box,
    card,
    chips,
    french,
    game,
    hits,
    next_turn,
    offers,
    officer,
    russian,
    shot,
    why_not,
    with_stand,
)


def facing_off(gap=5, *more, firer=None, **options):
    return game(firer or french("a", 20), russian("x", 21 + gap), officer(), *more, **options)


def test_every_option_has_a_test():
    assert {f"test_{name}" for name in Options.model_fields} <= globals().keys()


def test_cavalry_size():
    horse = with_stand(french("a", 20, men=6, type="cavalry"), 18, 24, 6)
    assert [man.stand for man in game(horse, cavalry_size=5).units["a"].men] == ["a-a"] * 3 + ["a-b"] * 2
    assert len(game(french("a", 20, men=3, type="cavalry"), cavalry_size=5).units["a"].men) == 3


def test_russian_unit_size():
    assert len(card(facing_off(russian_unit_size=20), "D6", [5, 5, 1]).units["russian-infantry"].men) == 20


def test_russian_crew():
    assert len(card(facing_off(russian_crew=3), "DQ", [1, 5, 5, 1]).units["russian-light-gun"].men) == 3


def test_rounds_per_man():
    state = next_turn(act(facing_off(rounds_per_man=1), "a", "fire:musket:x", dice=[Answer(hits=0)]))
    assert why_not(state, "a", "fire:musket:x") == "No rounds left."
    assert shot(facing_off(rounds_per_man=0), "x", "a").legal


def test_arrival_chips():
    assert [
        chips(card(facing_off(arrival_chips=n), "HJ", [5, 5, 5]))["abandoned-wounded"] for n in (0, 2, 3)
    ] == [0, 10, 12]


def test_officer_present_range():
    assert why_not(facing_off(), "a", "charge:x") and not why_not(
        facing_off(officer_present_range=30), "a", "charge:x"
    )


def test_canister_load_turns():
    state = facing_off(
        firer=french("a", 20, type="light-gun"), guns_start_loaded=False, canister_load_turns=2
    )
    assert [act(state, "a", f"load:{load}").units["a"].gun.ready for load in ("ball", "canister")] == [
        "ball",
        None,
    ]


def test_musket_arc():
    assert shot(facing_off(musket_arc=90), "a", "x").legal
    assert shot(facing_off(firer=french("a", 20, facing=0)), "a", "x").legal
    assert (
        "Outside the arc"
        in shot(facing_off(firer=french("a", 20, facing=0), musket_arc=90), "a", "x").reasons[0]
    )


def test_firing_ranks():
    thin = french("a", 20, size=(2.25, 0.75), ranks=3)
    assert shot(facing_off(firer=thin, firing_ranks=1), "a", "x").odds == "4 dice at 4+"
    column = french("a", 20, size=(2.25, 3), ranks=4, hurt=3)
    assert shot(facing_off(firer=column, firing_ranks=2), "a", "x").odds == "6 dice at 4+"
    assert (
        shot(facing_off(-7, firer=column, firing_ranks=1), "a", "x").odds == "3 dice at 5+"
    )  # the rear rank


def test_fog_range():
    assert shot(facing_off(5, fog_range=5), "a", "x").legal
    assert "fog" in shot(facing_off(5.01, fog_range=5), "a", "x").reasons[0]


def test_turn_limit():
    state = next_turn(facing_off(turn_limit=2))
    assert state.result is None
    assert next_turn(state).result.title == "French victory"


def test_card_per_activation():
    state = act(facing_off(card_per_activation=True), "a", "pass")
    assert not state.card_due
    state = act(state, "x", "pass")
    assert why_not(state, "officer", "pass") == "Draw the card first."
    state = card(state, "DA")
    assert (state.turn, state.halts[0].last, "pass-rest" in offers(state, None)) == (1, 2, False)


def test_musket_12_inclusive():
    assert [shot(facing_off(gap, musket_12_inclusive=True), "a", "x").legal for gap in (12, 12.01)] == [
        True,
        False,
    ]


@pytest.mark.parametrize("weapon", ["ball", "canister"])
def test_arc_per_side(weapon):
    gun = french("a", 20, type="light-gun", facing=55, loaded=weapon)
    assert [
        shot(facing_off(firer=gun, arc_per_side=wide), "a", "x", weapon).legal for wide in (False, True)
    ] == [False, True]


def test_woods_whole_line():
    belt = [box("woods", 22, 0, 23, 48)]
    assert shot(facing_off(10, terrain=belt), "a", "x").legal
    assert [
        shot(facing_off(gap, terrain=belt, woods_whole_line=True), "a", "x").legal for gap in (6, 6.01)
    ] == [True, False]
    assert shot(facing_off(10, woods_whole_line=True), "a", "x").legal


def test_fire_through_friends():
    screen, gun = french("b", 23, size=(4, 1)), french("a", 20, type="light-gun")
    assert not shot(facing_off(5, screen), "a", "x").legal
    state = facing_off(5, screen, firer=gun, fire_through_friends=True)
    assert [shot(state, "a", "x", weapon).legal for weapon in ("musket", "ball")] == [True, False]
    assert not shot(facing_off(5, russian("y", 23, size=(4, 1)), fire_through_friends=True), "a", "x").legal


def test_guns_start_loaded():
    gun = facing_off(firer=french("a", 20, type="light-gun"), guns_start_loaded=False).units["a"].gun
    assert (gun.load, gun.stock) == (None, {"ball": 3, "canister": 3})


@pytest.mark.parametrize(("dies", "taken"), [(False, 1), (True, 2)])
def test_melee_loser_dies(dies, taken):
    state = facing_off(0.1, firer=french("a", 20, men=1), melee_loser_dies=dies, to_act=None)
    for unit in state.active():
        unit.acted = True
    assert hits(act(state, None, "melee", dice=[6, 1] * 4, choices=["proposed"]), "x")[:5] == [taken] * 4 + [
        0
    ]


@pytest.mark.parametrize(("counted", "fate"), [(False, None), (True, "destroyed")])
def test_wounded_are_casualties(counted, fate):
    state = act(
        facing_off(wounded_are_casualties=counted), "a", "fire:musket:x", dice=[Answer(hits=7), *[1] * 7]
    )
    assert state.units["x"].fate == fate


def test_a_clubs_numbers_change_the_odds_and_are_named():
    found = shot(facing_off(charts={"small_arms": {"musket_close": {"needs": 3}}}), "a", "x")
    assert (found.expected_hits, found.house) == (8, ["Muskets and pistols"])


def test_a_clubs_numbers_change_a_card():
    state = card(facing_off(charts={"cards": {"numbers": {"DA": {"turns": "1d4+1"}}}}), "DA", [4])
    assert state.halts[0].last == 5


@pytest.mark.parametrize(
    "charts",
    [
        {"movement": {"foot": {"road": 0}}},
        {"cards": {"numbers": {"DA": {"turns": "lots"}}}},
        {"cards": {"numbers": {"X9": {"turns": "1"}}}},
        {"fight": {"rows": [{}] * 6}},
    ],
)
def test_numbers_that_cannot_be_played_are_refused(charts):
    with pytest.raises(Faults):
        facing_off(charts=charts)


def test_units_that_cannot_be_played_are_refused_together():
    with pytest.raises(Faults) as refusal:
        game(french("a", 20, men=0), french("b", 10, chips=13))
    assert len(refusal.value.faults) == 2


def test_every_option_and_key_is_described():
    assert all(field.description for field in RULES.options.model_fields.values())
    assert all(
        field.description
        for name, field in RULES.unit.model_fields.items()
        if name not in ("id", "side", "type", "name")
    )
