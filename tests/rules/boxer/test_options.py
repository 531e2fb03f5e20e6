"""Every option, and a club's own charts."""

import pytest

from rules.boxer.charges import charge_modifiers
from rules.errors import Faults, Refused
from tests.rules.boxer.field import (
    act,
    band,
    battle,
    books,
    charge,
    during,
    engaged,
    fight,
    fire,
    ground,
    leader,
    moved,
    platoon,
    roll,
    shot,
    told,
    unit,
)


def test_damaged_factor():
    state = battle(unit("gun", "machine-gun"), band(), marked={"gun": {"damaged": True}}, damaged_factor=0.6)
    assert "factor 9.6" in shot(state, "gun").odds


@pytest.mark.parametrize(
    ("option", "units", "marked", "modifier"),
    [
        ("exhausted_fire", [platoon(strength=6), band()], {}, "Exhausted −1"),
        ("mass_bonus", [platoon(), band()], {}, "Mass target +1"),
        ("prone_cover", [platoon(), band()], {"band": {"prone": True, "disorder": 1}}, "prone target −1"),
    ],
)
def test_turning_an_option_off_drops_its_modifier(option, units, marked, modifier):
    assert modifier in shot(battle(*units, marked=marked)).odds
    assert modifier not in shot(battle(*units, marked=marked, **{option: False})).odds


def test_mass_and_column_count_once():
    assert shot(battle(platoon(), band(column=True))).odds.startswith(
        "d10+4 (factor 12 +3, Column target +1)"
    )


@pytest.mark.parametrize(("kind", "added"), [("crops", "d10+3"), ("woods", "d10+3"), ("earthwork", "d10+2")])
def test_lying_down_is_at_least_medium_cover_and_no_more(kind, added):
    prone = {"band": {"prone": True, "disorder": 1}}
    assert shot(
        battle(platoon(), band(), terrain=[ground(kind, 20, 30, 40, 40)], marked=prone)
    ).odds.startswith(added)


def test_fire_pins():
    assert (
        not fire(battle(platoon(), band(), fire_pins=False), "platoon", "band", 10, 7)
        .state.troops["band"]
        .pinned
    )


def test_pool_fire_sums_factors_and_takes_the_largest_firers_modifiers():
    units = platoon(fire=-2), unit("gun", "machine-gun", (36, 20), fire=1), band()
    run = fire(battle(*units, pool_fire=True), "platoon", "band", 1, choices=["join"])
    assert "1+7 = 8 (factor 28 +5, roster +1, Mass target +1)" in told(run)
    assert [run.state.troops[key].boxes for key in ("platoon", "gun")] == [8, 8]
    apart = fire(battle(*units, pool_fire=True), "platoon", "band", 1, choices=["apart"])
    assert apart.state.up == ["gun"]


def test_units_too_weak_alone_may_pool_their_fire():
    marked = {key: {"disorder": 1, "pinned": True} for key in ("band", "b")}
    state = battle(platoon(), band(5), unit("b", "band", (30, 14)), marked=marked, pool_fire=True)
    assert "factor 1.5" in told(fire(state, "band", "platoon", 1, choices=["join"]))
    alone = fire(state, "band", "platoon", choices=["apart"])
    assert "too weak" in told(alone) and alone.state.troops["band"].boxes == 6


def test_a_guns_crew_is_its_figures():
    gun = unit("gun", "field-gun")
    gun["stands"][0]["figures"] = 3
    assert battle(gun).troops["gun"].stands == 9


@pytest.mark.parametrize(("kind", "best", "stacked"), [("band", 3, 4), ("tigermen", 4, 6)])
def test_stack_zeal(kind, best, stacked):
    for stack, total in ((False, best), (True, stacked)):
        state = battle(platoon(), band(kind=kind), stack_zeal=stack)
        assert (
            charge_modifiers(state, state.troops["band"], state.troops["platoon"], charging=True).total
            == total
        )


WALL = [ground("wall", 0, 20.2, 72, 20.45)]


def test_hold_works_lets_a_unit_decline_a_counter_charge():
    assert (
        charge(battle(platoon(), band(7), terrain=WALL), "band", "platoon", 10, 10).state.charges[0].countered
    )
    state = battle(platoon(), band(7), terrain=WALL, hold_works=True)
    assert not charge(state, "band", "platoon", 10, 10, choices=["hold"]).state.charges[0].countered
    assert charge(state, "band", "platoon", 10, 10, choices=["leave"]).state.charges[0].countered


@pytest.mark.parametrize(("hold", "choices", "distance"), [(False, [], 4), (True, ["hold"], 0)])
def test_hold_works_lets_a_winner_stay(hold, choices, distance):
    state = engaged(battle(platoon(), band(0.45), terrain=WALL, hold_works=hold), "band", target="platoon")
    assert moved(state, fight(state, 1, 6, choices=choices).state, "platoon") == (distance, 0)


def test_sharing_ammunition_needs_the_option_and_a_quiet_spot():
    units = platoon(), unit("b", "platoon", (39, 20), boxes=0)
    with pytest.raises(Refused, match="not on offer"):
        act(during(battle(*units, band(13)), "manoeuvre"), "platoon", "share:b")
    with pytest.raises(Refused, match="An enemy is within 12"):
        act(during(battle(*units, band(12), share_ammunition=True), "manoeuvre"), "platoon", "share:b")
    state = during(battle(*units, band(12.1), share_ammunition=True), "manoeuvre")
    after = act(state, "platoon", "share:b", choices=["4"]).state.troops
    assert [(after[key].boxes, after[key].disorder) for key in ("platoon", "b")] == [(5, 1), (4, 1)]


def test_initiative_modifiers_and_edges():
    units = platoon(), unit("b", "platoon", (30, 40)), band(40)
    state = act(battle(*units, western_initiative=2, western_edge="west"), None, "start").state
    assert act(state, None, "initiative", 3, 4, choices=["first"]).state.queue == ["b", "platoon"]
    assert act(state, None, "initiative", 3, 4, choices=["second"]).state.active == "chinese"


def test_house_values_are_named_where_they_decide():
    run = fire(battle(platoon(), band()), "platoon", "band", 5)
    assert run.lines[0].house == ["Weapons", "Fire table"] == shot(battle(platoon(), band())).house
    assert (run.lines[0].rulings, roll(battle(platoon()), "platoon", 5).lines[0].house[0]) == (
        [7],
        "Manoeuvre table",
    )


def test_a_clubs_chart_changes_odds_and_results_alike():
    state = battle(platoon(), band(), charts={"fire_effects": {"telling": {"stands": 2}}})
    assert shot(state).expected_hits == pytest.approx(1.3) and "Fire effects" in shot(state).house
    assert books(fire(state, "platoon", "band", 5).state, "band") == (10, 1)


def test_a_club_may_add_a_weapon_and_a_kind_of_ground():
    charts = {
        "weapons": {"kinds": {"jingal": {"name": "Jingal", "per": "tray", "bands": [[18, 2]]}}},
        "terrain": {"kinds": {"graves": {"name": "Grave mounds", "cover": "heavy"}}},
    }
    state = battle(
        platoon(), band(15, weapon="jingal"), terrain=[ground("graves", 20, 15, 40, 21)], charts=charts
    )
    assert shot(state, "band", "platoon").odds.startswith("d10 (factor 8 +2, heavy cover −2)")


@pytest.mark.parametrize(
    ("charts", "fault"),
    [
        ({"fire_table": {"columns": [[2, 0], [1, 1]]}}, "must run upwards"),
        ({"fire_table": {"scores": {"deadly": 8}}}, "must run upwards"),
        ({"manoeuvre": {"results": []}}, "1 to 40 entries"),
        ({"roster": {"fire": {"elite": 2}}}, "elite"),
        ({"movement": {"movers": {"line": {"move": 0}}}}, "movers > line > move"),
    ],
)
def test_unsound_charts_are_refused(charts, fault):
    with pytest.raises(Faults, match=fault):
        battle(platoon(), charts=charts)


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        (platoon(strength=13), "can hold 12 stands"),
        (platoon(crew=3), "only for a gun"),
        (platoon(quality="cautious"), "only for a higher leader"),
        (platoon(weapon="laser"), "Use one of: western-rifle"),
        (platoon(layout=[(3 * n, 0, 0) for n in range(5)]), "at most 4 trays"),
        (unit("gun", "field-gun", crew=1), "at least 2"),
        (leader((5, 5), commands=["band"]), "not a unit of his side"),
        (leader((5, 5), boxes=3), "not for a higher leader"),
    ],
)
def test_senseless_units_are_refused(entry, fault):
    with pytest.raises(Faults, match=fault):
        battle(entry, band())
