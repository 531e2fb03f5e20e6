"""The worked cases for fire, hits and loading."""

from fractions import Fraction as F

import pytest

from rules import odds
from rules.errors import Refused
from rules.prompts import Answer
from rules.retreat.aiming import aim
from rules.retreat.move_rates import MoveRate, move_rate
from tests.rules.retreat.field import (
    act,
    at,
    box,
    french,
    game,
    hits,
    move,
    next_turn,
    numbers,
    officer,
    run,
    russian,
    shot,
    to,
    told,
    why_not,
)


def duel(gap, kind="infantry", men=1, hurt=0, targets=12, **more):
    return game(
        french("a", 10, 10, men, kind, hurt=hurt), russian("x", 11 + gap, 10, targets), officer(), **more
    )


def gun(gap, kind="light-gun", men=8, **more):
    return duel(gap, kind, men, **more)


@pytest.mark.parametrize(
    ("kind", "weapon", "gap", "dice", "wounded"),
    [
        ("infantry", "musket", 6, [4, 1], 1),
        ("infantry", "musket", 6.01, [4], 0),
        ("infantry", "musket", 11.99, [5, 1], 1),
        ("officer", "pistol", 6, [5, 1], 1),
    ],
)
def test_rc_03_ranges(kind, weapon, gap, dice, wounded):
    assert sum(hits(act(duel(gap, kind), "a", f"fire:{weapon}:x", dice=dice), "x")) == wounded


@pytest.mark.parametrize(("kind", "weapon", "gap"), [("infantry", "musket", 12), ("officer", "pistol", 6.01)])
def test_rc_03_out_of_range(kind, weapon, gap):
    with pytest.raises(Refused, match="Out of range"):
        act(duel(gap, kind), "a", f"fire:{weapon}:x")


@pytest.mark.parametrize(
    ("kind", "gap", "healthy", "wounded"),
    [("infantry", 6, 1 / 2, 1 / 3), ("infantry", 7, 1 / 3, 1 / 6), ("officer", 6, 1 / 3, 1 / 6)],
)
def test_rc_03_odds(kind, gap, healthy, wounded):
    weapon = "pistol" if kind == "officer" else "musket"
    assert [shot(duel(gap, kind, hurt=n), "a", "x", weapon).expected_hits for n in (0, 1)] == [
        healthy,
        wounded,
    ]


def test_rc_04_a_volley_with_wounded():
    state = duel(5, men=12, hurt=3)
    volley = aim(state, state.units["a"], state.units["x"], "musket")
    assert (volley.expected, odds.hit_odds(volley.needs)[0]) == (F(11, 2), F(1, 1728))
    after = act(state, "a", "fire:musket:x", dice=[1, 2, 3, 4, 5, 6, 4, 3, 2, 4, 5, 6] + [1] * 6)
    assert sum(hits(after, "x")) == 6
    assert {man.rounds for man in after.units["a"].men} == {7}


@pytest.mark.parametrize(("men", "wounded"), [(12, [2, 5, 8, 10]), (10, [2, 5, 6, 8])])
def test_rc_05_counting_along_the_unit(men, wounded):
    after = act(duel(5, men=4, targets=men), "a", "fire:musket:x", dice=[Answer(hits=4), 2, 3, 3, 6])
    assert numbers(after, "x", 1) == wounded


def test_rc_06_repeats():
    after = act(duel(5, men=4, targets=4), "a", "fire:musket:x", dice=[Answer(hits=4), 4, 1, 2, 3])
    assert hits(after, "x") == [1, 0, 1, 2]


def test_rc_06_overkill():
    finished = run(duel(5, men=4, targets=1), "a", "fire:musket:x", dice=[Answer(hits=3), 5, 2, 6])
    assert hits(finished.state, "x") == [2]
    assert "1 hit wasted" in told(finished)


def test_rc_07_horses():
    state = game(french("a", 10, 10, 3, "cavalry"), russian("x", 15, 10), officer(y=40), to_act="russian")
    after = act(state, "x", "fire:musket:a", dice=[Answer(hits=4), 2, 6, 4, 1, 1, 1])
    troopers = after.units["a"]
    assert [(man.hits, man.horse) for man in troopers.men] == [(0, 2), (1, 1), (0, 0)]
    assert (move_rate(after, troopers), troopers.tally, troopers.chips) == (MoveRate(12, 6), 0, 10)


@pytest.mark.parametrize(
    ("state", "die", "count"),
    [(lambda: gun(24), 2, 1), (lambda: gun(36, "medium-gun"), 6, 4), (lambda: gun(10, men=3, hurt=1), 1, 0)],
)
def test_rc_08_ball(state, die, count):
    after = act(state(), "a", "fire:ball:x", dice=[die] + [1] * count)
    assert (sum(hits(after, "x")), after.units["a"].gun.load) == (count, None)


def test_rc_08_refusals_and_means():
    assert "Out of range" in why_not(gun(24.01), "a", "fire:ball:x")
    assert "takes 3 men" in why_not(gun(10, men=2), "a", "fire:ball:x")
    means = [shot(gun(10, kind), "a", "x", "ball").expected_hits for kind in ("light-gun", "medium-gun")]
    assert means == [11 / 6, 17 / 6]


def canister(*more):
    """The muzzle is at (30, 10). The stands are tiny, so that each man is a point."""
    men = [(2, 5), (2.1, 5), (0, 8), (-0.01, 8.01)]
    stands = [{"id": f"x{n}", "size": [0.01, 0.01], "at": [30 + x, 10 + y]} for n, (x, y) in enumerate(men)]
    cannon = french("a", 30, 9.5, 8, "light-gun", facing=0, loaded="canister")
    return game(cannon, russian("x", 0) | {"stands": stands}, officer(), *more)


def test_rc_09_canister():
    assert shot(canister(), "a", "x", "canister").expected_hits == 1
    assert hits(act(canister(), "a", "fire:canister:x", dice=[4, 3]), "x") == [1, 0, 0, 0]


def test_rc_09_a_friend_in_the_cone():
    with pytest.raises(Refused, match="friend is in the cone"):
        act(canister(french("b", 30, 13, 1, size=(0.1, 0.1))), "a", "fire:canister:x")


def test_rc_10_single_load():
    state = next_turn(act(gun(5, guns_start_loaded=False), "a", "load:canister"))
    assert (why_not(state, "a", "fire:canister:x"), state.units["a"].gun.stock["canister"]) == ("", 2)


def test_rc_10_double_load():
    state = next_turn(act(gun(5, targets=2, guns_start_loaded=False), "a", "load:canister:double"))
    assert "still being loaded" in why_not(state, "a", "fire:canister:x")
    state = next_turn(act(state, "a", "load"))
    assert (state.turn, state.units["a"].gun.stock["canister"]) == (3, 1)
    assert hits(act(state, "a", "fire:canister:x", dice=[4, 1, 4, 1]), "x") == [2, 0]


@pytest.mark.parametrize(
    ("belts", "odds"),
    [([(14.5, 20.5)], "1 die at 5+"), ([(10.5, 16.51)], ""), ([(11, 14), (15, 18.5)], "")],
)
def test_rc_11_woods(belts, odds):
    found = shot(duel(10, terrain=[box("woods", left, 0, right, 20) for left, right in belts]), "a", "x")
    assert (found.legal, found.odds) == (bool(odds), odds)


def test_rc_12_no_fire_through_a_friend():
    state = game(french("a", 10, 10, 8, "light-gun"), french("b", 14, 10, size=(3, 1)), russian("x", 20, 10))
    assert "No line of sight" in why_not(state, "a", "fire:ball:x")


def passing():
    """Cossacks ride up the road, passing 5 in from one musketeer."""
    riders = russian("x", 30 - 8.5, 24, 6, "cavalry", facing=90)
    return game(french("a", 30, 30, 1), riders, officer(y=45), to_act="russian")


def test_rc_12_pass_through_fire():
    finished = run(
        passing(), "x", "move", places=[to(passing(), "x", 38.5)], choices=["musket:a"], dice=[4, 1]
    )
    assert "muskets at x at 5 in: 1 die at 4+. 1 hit" in told(finished)
    assert (finished.state.units["a"].acted, at(finished.state, "x")) == (True, (38.5, 24))


def test_rc_12_not_once_it_has_acted():
    state = passing()
    state.units["a"].acted = True
    assert at(move(state, "x", 38.5), "x") == (38.5, 24)  # with no question asked
