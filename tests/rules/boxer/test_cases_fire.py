"""The worked cases on fire."""

import pytest

from rules.boxer.positions import aspect
from rules.boxer.volley import at_unit, column_bonus
from rules.table.moves import shifted
from rules.table.pieces import spot
from tests.rules.boxer.field import (
    DISMOUNTED,
    act,
    band,
    battle,
    behind_platoon,
    books,
    during,
    fire,
    ground,
    platoon,
    roll,
    shot,
    told,
    unit,
)


def factor(state, firer="platoon", target="band"):
    return at_unit(state, state.troops[firer], state.troops[target]).factor


@pytest.mark.parametrize(
    ("kind", "factors"),
    [
        ("platoon", {6: 18, 6.1: 12, 12: 12, 12.1: 6, 24: 6, 24.1: 0}),
        ("imperial-platoon", {10: 12, 10.1: 6, 20: 6, 20.1: 0}),
        ("cavalry", {8: 6, 8.1: 3, 16: 3, 16.1: 0}),
        ("band", {12: 4, 12.1: 0}),
        ("machine-gun", {12: 16, 12.1: 8, 24: 8, 24.1: 4, 30: 4, 30.1: 0}),
        ("field-gun", {12: 16, 12.1: 8, 24: 8, 24.1: 6, 48: 6, 48.1: 0}),
        ("boxer-cannon", {8: 8, 8.1: 4, 16: 4, 16.1: 3, 32: 3, 32.1: 0}),
    ],
)
def test_bc_08_range_bands(kind, factors):
    firer = unit("a", kind, side="western", layout=DISMOUNTED if kind == "cavalry" else None)
    for distance, expected in factors.items():
        state = battle(firer, band(distance))
        assert (factor(state, "a"), shot(state, "a").legal) == (expected, bool(expected))


def test_bc_09_arc_tray_by_tray():
    state = battle(platoon(front=(22.375, 20)), unit("band", "band", (34.5, 28), 180))
    volley = at_unit(state, state.troops["platoon"], state.troops["band"])
    assert [seen.distance for seen in volley.sightings] == pytest.approx([12.374, 10.308, 9.059], abs=5e-4)
    assert (volley.factor, volley.aspect) == (7.5, "front")
    run = fire(state, "platoon", "band", 6)
    assert "= 8" in told(run) and books(run.state, "band") == (12, 1)


def test_bc_10_aspect():
    state = battle(platoon(front=(4.5, 0.75)))
    points = [(4, 10), (13, 4.75), (13, 4.5), (15, 0.5), (13, -4), (13, -4.25)]
    found = [aspect(state, state.troops["platoon"], [spot(point)]) for point in points]
    assert found == ["front", "front", "flank", "flank", "flank", "rear"]


def test_bc_11_factor_columns():
    charts, factors = battle().charts, [1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32]
    assert [column_bonus(charts, each) for each in factors] == list(range(-4, 7))
    assert [column_bonus(charts, each - 0.01) for each in factors] == [None, *range(-4, 6)]


@pytest.mark.parametrize(
    ("rolls", "name", "after", "trays", "pinned"),
    [
        ([[2]], "Desultory", (12, 0), 4, False),
        ([[3], [4]], "Lively", (12, 1), 4, False),
        ([[5], [7]], "Telling", (11, 1), 4, False),
        ([[8, 7], [9, 7]], "Deadly", (10, 1), 4, False),
        ([[10, 7]], "Withering", (9, 1), 3, True),
    ],
)
def test_bc_12_effect_bands(rolls, name, after, trays, pinned):
    for dice in rolls:
        run = fire(battle(platoon(), band()), "platoon", "band", *dice)
        target = run.state.troops["band"]
        assert name in told(run) and target.officer
        assert (books(run.state, "band"), len(run.state.table.of("band")), target.pinned) == (
            after,
            trays,
            pinned,
        )


@pytest.mark.parametrize(
    ("markers", "expected", "score"),
    [
        ({"disorder": 3}, 6, "= 9"),
        ({"disorder": 1, "prone": True}, 3, "= 7"),
        ({"disorder": 1, "pinned": True}, 1.5, "= 5"),
    ],
)
def test_bc_13_multipliers(markers, expected, score):
    state = battle(platoon(), band(), marked={"platoon": markers})
    assert factor(state) == expected
    assert score in told(fire(state, "platoon", "band", 7))


def test_bc_13_a_factor_under_one_is_no_shot():
    state = battle(platoon(), band(), marked={"band": {"disorder": 1, "pinned": True}})
    assert shot(state, "band", "platoon").reasons == ["A fire factor of 0.5 is too weak for a shot."]
    after = during(state, "offensive_fire", "chinese")
    assert after.phase == "manoeuvre" and after.troops["band"].boxes == 6


def test_bc_14_rear_fire_and_leaders():
    state = battle(platoon(), behind_platoon(), unit("band", "band", (30, 14.25)))
    assert factor(state, "band", "platoon") == 8
    run = fire(state, "band", "platoon", 8, 3, 4, 1)
    target = run.state.troops["platoon"]
    assert "= 12" in told(run) and (books(run.state, "platoon"), len(run.state.table.of("platoon"))) == (
        (10, 1),
        4,
    )
    assert (target.officer, target.nco, run.state.leaders["commander"].fate) == (None, "competent", "killed")


def test_bc_15_guns():
    state = fire(battle(unit("gun", "machine-gun"), band()), "band", "gun", 9).state
    gun = state.troops["gun"]
    assert (gun.damaged, gun.suppressed, gun.stands, shot(state, "gun").legal) == (True, True, 6, False)
    limbered = act(roll(state, "gun", 7).state, "gun", "change:limber").state
    for back, suppressed in ((2, True), (2.1, False)):
        state = act(limbered, "gun", "move", places=[shifted(limbered.table.of("gun"), 180, back)]).state
        assert state.troops["gun"].suppressed == suppressed
    state = act(roll(state, "gun", 10).state, "gun", "change:unlimber").state
    state = during(
        state.on(state.table.with_places(shifted(state.table.of("gun"), 0, 2.1))), "offensive_fire"
    )
    assert factor(state, "gun") == 8
    run = fire(state, "gun", "band", 6)
    assert "= 9" in told(run) and "Telling" in told(run)
    assert fire(state, "band", "gun", 10).state.troops["gun"].fate == "destroyed"


@pytest.mark.parametrize(("depth", "after", "hidden"), [(3, (11, 1), False), (3.1, (12, 0), True)])
def test_bc_16_area_fire(depth, after, hidden):
    state = battle(
        unit("gun", "field-gun"), band(20 + depth, hidden=True), terrain=[ground("woods", 20, 40, 40, 50)]
    )
    run = act(during(state, "offensive_fire"), "gun", "area", 10, places=[(30, 40)])
    assert ("Desultory" if hidden else "10−1 = 9") in told(run)
    assert (books(run.state, "band"), run.state.troops["band"].hidden) == (after, hidden)
    assert (run.state.troops["gun"].boxes, len(run.state.table.of("band"))) == (8, 0 if hidden else 4)


WALL, WORKS = ground("wall", 0, 20.1, 72, 20.3), ground("earthwork", 20, 15, 40, 20)


@pytest.mark.parametrize(
    ("state", "firer", "target", "losses"),
    [
        (lambda: battle(platoon(), band(6)), "platoon", "band", 1.3),
        (lambda: battle(platoon(), band(12)), "platoon", "band", 1.0),
        (lambda: battle(platoon(), band(24)), "platoon", "band", 0.5),
        (lambda: battle(platoon(), band(12), marked={"platoon": {"disorder": 1}}), "platoon", "band", 0.5),
        (lambda: battle(platoon(), unit("band", "band", (30, 34), 90)), "platoon", "band", 1.6),
        (lambda: battle(unit("gun", "machine-gun"), band(12)), "gun", "band", 1.3),
        (lambda: battle(platoon(), band()), "band", "platoon", 0.2),
        (lambda: battle(platoon(), band(), terrain=[WALL]), "band", "platoon", 0.1),
        (lambda: battle(platoon(), band(kind="imperial-platoon", fire=0)), "band", "platoon", 0.7),
        (
            lambda: battle(platoon(), band(kind="imperial-platoon", fire=0), terrain=[WORKS]),
            "band",
            "platoon",
            0.3,
        ),
    ],
)
def test_expected_stands_lost(state, firer, target, losses):
    assert shot(state(), firer, target).expected_hits == pytest.approx(losses)
