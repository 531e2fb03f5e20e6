"""The worked cases on charges, melee and exact odds."""

from fractions import Fraction

import icepool
import pytest

from rules import odds
from rules.boxer import manoeuvre
from rules.boxer.charges import charge_modifiers, goes_in
from rules.boxer.melee_sides import fighting_stands, melee_of, outnumbered, result_odds
from rules.boxer.volley import effect_of
from rules.kit.rolls import row_for
from rules.odds import outcomes
from rules.table.moves import shifted
from rules.table.pieces import Place
from tests.rules.boxer.field import (
    SQUARE,
    band,
    battle,
    behind_platoon,
    between,
    books,
    charge,
    during,
    engaged,
    fight,
    ground,
    moved,
    platoon,
    shot,
    told,
    unit,
)


@pytest.mark.parametrize(
    ("dice", "move", "pinned"), [([1], -6, False), ([2], -6, False), ([3], 0, True), ([4], 4, False)]
)
def test_bc_17_failed_charge_tests(dice, move, pinned):
    state = battle(platoon(strength=6), band(7))
    after = charge(state, "platoon", "band", *dice).state
    assert (moved(state, after, "platoon"), books(after, "platoon")) == ((move, 0), (6, 1))
    assert (after.troops["platoon"].pinned, after.charges) == (pinned, [])


@pytest.mark.parametrize(("dice", "fighting"), [([5, 2], 4), ([7, 6], 1), ([8], 6)])
def test_bc_17_passed_charge_tests(dice, fighting):
    state = charge(battle(platoon(strength=6), band(7)), "platoon", "band", *dice, 3).state
    assert fighting_stands(state, melee_of(state, state.charges), state.troops["platoon"]) == fighting
    assert between(state, "platoon", "band") == 0


def test_bc_17_a_fresh_band_with_friends():
    state = battle(platoon(), band(), unit("b", "band", (13, 30), 180), unit("c", "band", (47, 30), 180))
    found = charge_modifiers(state, state.troops["band"], state.troops["platoon"], charging=True)
    assert found.named == {"leader": 1, "Energetic": 1, "Boxers": 1, "friends near": 2}


@pytest.mark.parametrize(
    ("die", "move", "after", "melee"),
    [
        (2, (-8, 180), (7, 1), False),
        (3, (-6, 180), (9, 1), False),
        (4, (-3, 0), (9, 1), False),
        (5, (0, 0), (9, 0), True),
        (9, (0, 0), (9, 0), True),
        (10, (3.5, 0), (9, 0), True),
    ],
)
def test_bc_18_receive_test(die, move, after, melee):
    state = battle(platoon(strength=9, officer="none"), band(7))
    ended = charge(state, "band", "platoon", 10, die).state
    assert (moved(state, ended, "platoon"), books(ended, "platoon"), bool(ended.charges)) == (
        move,
        after,
        melee,
    )
    assert moved(state, ended, "band")[0] == (move[0] - 7 if melee else -8)


def test_bc_18_foot_stand_against_cavalry():
    state = battle(platoon(strength=9, officer="none"), band(7, "boxer-cavalry"))
    after = charge(state, "band", "platoon", 10, 10).state
    assert (moved(state, after, "platoon"), after.charges[0].countered) == ((0, 0), False)


def test_bc_19_odds():
    charts = battle().charts
    assert [outnumbered(charts, ours, 12) for ours in range(9, 2, -1)] == [0, -1, -1, -2, -2, -3, -3]


HEDGE = [ground("hedge", 0, 20, 72, 20.2)]


@pytest.mark.parametrize(
    ("rolls", "disorder", "terrain", "name", "stands", "leaders"),
    [
        ([[10, 1, 10]], 0, [], "Swept from Field (+10)", (11, 8), (True, True, False)),
        ([[9, 1, 10, 10], [6, 1, 10, 10]], 0, [], "Driven Back", (11, 9), (True, True, True)),
        ([[5, 1], [1, 1]], 0, [], "Hard Pressed", (11, 10), (True, True, True)),
        ([[1, 3], [1, 7]], 0, [], "Assault Checked", (10, 11), (True, True, True)),
        ([[1, 8]], 0, [], "Attack Falters (−6)", (9, 11), (False, True, True)),
        ([[1, 10]], 1, [], "Attack Falters (−9)", (9, 11), (False, True, True)),
        ([[1, 10]], 1, HEDGE, "Charge Repulsed (−10)", (8, 11), (False, True, True)),
    ],
)
def test_bc_20_result_bands(rolls, disorder, terrain, name, stands, leaders):
    state = battle(platoon(), band(0.2), terrain=terrain, marked={"band": {"disorder": disorder}})
    for dice in rolls:
        run = fight(engaged(state, "band", target="platoon"), *dice)
        boxers, west = run.state.troops["band"], run.state.troops["platoon"]
        assert name in told(run)
        assert (boxers.stands, west.stands, boxers.disorder, west.disorder) == (*stands, disorder + 1, 1)
        assert (bool(boxers.officer), bool(west.officer), bool(west.nco)) == leaders


def test_bc_21_desperate_struggle():
    state = engaged(battle(platoon(), band(0)), "band", target="platoon")
    waiting = fight(state, 5, 6, finish=False)
    assert (books(waiting.state, "band"), books(waiting.state, "platoon")) == ((11, 1), (11, 1))
    assert "d10 (Energetic +2, Disordered −1, stands just lost −1)" in waiting.waiting.prompt.text
    after = fight(state, 5, 6, 7, 4).state
    assert (books(after, "band"), books(after, "platoon"), len(after.table.of("platoon"))) == (
        (10, 2),
        (9, 2),
        3,
    )
    assert moved(state, after, "platoon") == (-3, 0)
    assert {after.condition(each) for each in after.troops.values()} == {"Embattled"}


def test_bc_22_driven_back():
    units = platoon(strength=9), behind_platoon(quality="aggressive"), band(0, "tigermen")
    state = engaged(battle(*units, marked={"platoon": {"disorder": 1}}), "band", target="platoon")
    run = fight(state, 7, 4, 5, 4, 3)
    after, west = run.state, run.state.troops["platoon"]
    assert "Driven Back (+7)" in told(run)
    assert (books(after, "platoon"), after.condition(west), moved(state, after, "platoon")) == (
        (6, 2),
        "Exhausted",
        (-6, 180),
    )
    assert (west.nco, west.officer, after.leaders["commander"].fate) == (None, "competent", "captured")
    assert (books(after, "band"), moved(state, after, "band")) == ((11, 1), (-4, 180))


def test_bc_23_swept_from_field():
    # The platoon faces east, and its three trays run south from the band at y = 40.
    units = [
        platoon(front=(30, 35.5), facing=90, strength=8),
        unit("band", "band", (29.625, 40), 180),
        unit("veterans", "platoon", (21.25, 35), 90, rating="veteran"),
        unit("regulars", "platoon", (35.75, 35), 90),
        unit("greens", "platoon", (38.85, 35), 90, rating="green"),
        unit("fourth", "platoon", (30, 32.5)),
    ]
    state = engaged(
        battle(*units, marked={"platoon": {"disorder": 1}}), "band", target="platoon", aspect="flank"
    )
    assert [between(state, "platoon", key) for key in ("veterans", "regulars", "greens")] == [8, 5, 8.1]
    clear = state.on(state.table.with_places(shifted(state.table.of("fourth"), 180, 0.5)))
    run = fight(clear, 6, 4, 6, 5, 5, choices=["advance"])
    after, west = run.state, run.state.troops["platoon"]
    assert "Swept from Field (+10)" in told(run) and "back 8.0\u00a0in, facing away" in told(run)
    assert (books(after, "platoon"), len(after.table.of("platoon")), west.nco, west.officer) == (
        (4, 2),
        2,
        None,
        "competent",
    )
    assert [after.troops[key].disorder for key in ("veterans", "regulars", "greens", "fourth")] == [
        0,
        1,
        0,
        1,
    ]
    assert (books(after, "band"), moved(state, after, "band")) == ((11, 1), (-6, 180))


def test_bc_24_cavalry_pursuit():
    units = unit("troop", "cavalry"), band(0, strength=10)
    state = engaged(battle(*units, marked={"band": {"disorder": 2}}), "troop", target="band")
    held = fight(state, 5, 4, 6, choices=["hold", "stay"]).state
    assert (books(held, "band"), held.troops["band"].officer, moved(state, held, "band")) == (
        (7, 3),
        None,
        (6, 0),
    )
    assert (books(held, "troop"), moved(state, held, "troop")) == ((7, 1), (0, 0))
    run = fight(state, 5, 4, 5, choices=["hold"], finish=False)
    assert books(run.state, "troop") == (7, 2)
    assert "band to receive the charge" in run.waiting.prompt.text


@pytest.mark.parametrize("side", [0, 90, 180, 270])
def test_bc_25_square(side):
    attacker = unit("band", "band", Place(30, 18.125, side).offset(0, 8), side + 180)
    run = charge(battle(platoon(layout=SQUARE, strength=11), attacker), "band", "platoon", 10, 5)
    assert "5+4 = 9" in told(run) and not run.state.charges[0].countered
    run = fight(during(run.state, "melee", "chinese"), 4, 6)
    assert "Hard Pressed (+1)" in told(run) and "outnumbered −2" in told(run)
    assert (books(run.state, "platoon"), books(run.state, "band")) == ((9, 1), (11, 1))
    assert (between(run.state, "platoon", "band"), run.state.troops["platoon"].formation) >= (3, "square")
    assert "back 3.0\u00a0in" in told(run)


def tenths(**counts):
    return {name: Fraction(count, 10) for name, count in counts.items()}


def test_bc_26_exact_probabilities():
    state = battle(platoon(), band())
    charts, west = state.charts, state.troops["platoon"]
    assert manoeuvre.chances(state, west).endswith("Stall 10%, Slow 30%, Rally 30%, Surge 30%")
    effects = outcomes(lambda die: effect_of(charts, die + 4), 10)
    assert effects == {None: Fraction(1, 5)} | tenths(lively=2, telling=3, deadly=2, withering=1)
    assert shot(state).expected_hits == 1
    assert sum(
        p * Fraction(charts.fire_effects.of(e).leader, 10) for e, p in effects.items() if e
    ) == Fraction(3, 25)
    total = charge_modifiers(state, west, state.troops["band"], charging=True).total
    assert odds.outcomes(lambda die: row_for(charts.charge.charger, die + total).does, 10) == tenths(
        advance=1, straggle=3, charge=6
    )
    assert goes_in(state, total) == 0.9
    assert [100 * chance for chance in result_odds(charts, 1).values()] == [1, 14, 40, 9, 30, 6]
    assert [10 * odds.chance(need, 10) for need in charts.ratings.needs.values()] == [7, 6, 5, 4, 3]


@pytest.mark.parametrize("edge", range(-12, 13, 3))
def test_melee_odds_agree_with_icepool(edge):
    names = ["Charge Repulsed", "Attack Falters", "Assault Checked", "Desperate Struggle"]
    names += ["Hard Pressed", "Driven Back", "Swept from Field"]
    die = (icepool.d10 - icepool.d10 + edge).map(
        lambda lead: names[sum(lead >= s for s in (-9, -5, 0, 1, 6, 10))]
    )
    assert result_odds(battle().charts, edge) == {name: die.probability(name) for name in die.outcomes()}
