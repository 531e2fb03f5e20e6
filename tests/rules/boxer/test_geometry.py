"""Sight, cover and support from the table, and the close calls that a camera's error makes."""

import math
import random

import pytest
import shapely

from rules.boxer.sighting import sightings
from rules.errors import Refused
from rules.prompts import Answer
from rules.table.moves import shifted
from rules.table.pieces import Place
from rules.words import inches
from tests.rules.boxer.field import (
    SQUARE,
    SUPPORTED,
    act,
    band,
    battle,
    behind_platoon,
    blurred,
    books,
    charge,
    during,
    ground,
    leader,
    offer,
    platoon,
    roll,
    shot,
    told,
    unit,
)


@pytest.mark.parametrize(
    ("terrain", "legal"),
    [
        ([ground("crops", 0, 24, 72, 26)], True),
        ([ground("crops", 0, 24, 72, 25), ground("woods", 0, 26, 72, 27.1)], False),
        ([ground("crops", 0, 24, 72, 26), ground("woods", 0, 24.5, 72, 26)], True),
        ([ground("building", 0, 24, 72, 25)], False),
        ([ground("building", 0, 28, 72, 35)], True),
        ([ground("hill", 0, 24, 72, 25)], False),
        ([ground("hill", 0, 15, 72, 25)], True),
        ([ground("wall", 0, 24, 72, 25)], True),
        ([ground("building", 0, 20, 72, 25)], False),
        ([ground("hill", 0, 19.9, 72, 25)], False),
        ([ground("building", 0, 15, 72, 19.25)], True),
    ],
)
def test_what_blocks_sight(terrain, legal):
    assert shot(battle(platoon(), band(), terrain=terrain)).legal == legal


def test_friends_block_fire_and_leaders_do_not():
    assert not shot(battle(platoon(), unit("b", "platoon", (30, 20.75)), band())).legal
    assert "4 trays" in offer(battle(platoon(), band(), leader((30, 21))), "platoon", "fire:band").detail
    assert shot(battle(platoon(), unit("b", "platoon", (30, 28)), band())).reasons == [
        f"No line of sight within {inches(24)}."
    ]


@pytest.mark.parametrize("seed", range(12))
def test_the_nearest_visible_point_agrees_with_brute_force(seed):
    chance = random.Random(seed)
    terrain = []
    for kind in ("building", "woods", "woods"):
        x, y = chance.uniform(23, 35), chance.uniform(21, 25)
        terrain.append(ground(kind, x, y, x + chance.uniform(1, 5), y + chance.uniform(1, 3)))
    target = unit("band", "band", (chance.uniform(22, 38), 33), chance.uniform(0, 360))
    state = battle(platoon(facing=chance.uniform(-10, 10) % 360), target, terrain=terrain)
    trays, targets = state.table.of("platoon"), state.table.of("band")
    found = {seen.tray.id: seen.distance for seen in sightings(state, trays, targets)}
    points = shapely.get_coordinates(shapely.segmentize([tray.footprint for tray in targets], 0.05))
    for tray in trays:
        ahead = [
            point
            for point in points
            if abs((spot := Place(*tray.front, tray.at.facing).relative(point))[0]) <= spot[1]
        ]
        rays = shapely.linestrings([[tray.front, point] for point in ahead]) if ahead else []
        woods = shapely.length(shapely.intersection(rays, state.table.ground("woods")))
        blocked = shapely.intersects(rays, state.table.ground("building"))
        lengths = [
            ray.length for ray, depth, hit in zip(rays, woods, blocked, strict=True) if depth <= 2 and not hit
        ]
        assert found.get(tray.id, math.inf) == pytest.approx(min(lengths, default=math.inf), abs=0.06)


@pytest.mark.parametrize(
    ("layout", "trays"),
    [(SUPPORTED, "3 trays"), (SQUARE, "1 tray "), ([(0, -0.75 * n, 0) for n in range(4)], "1 tray ")],
)
def test_only_the_front_fires(layout, trays):
    assert offer(battle(platoon(layout=layout), band()), "platoon", "fire:band").detail.startswith(trays)


@pytest.mark.parametrize(
    ("terrain", "cover"),
    [
        ([ground("wall", 0, 28.75, 72, 29)], "medium"),
        ([ground("wall", 0, 28.65, 72, 28.9)], None),
        ([ground("wall", 0, 31.5, 72, 31.75)], None),
        ([ground("earthwork", 30, 30, 40, 35)], "heavy"),
        ([ground("earthwork", 32.5, 30, 40, 35)], None),
        ([ground("earthwork", 32.5, 30, 40, 35), ground("woods", 30, 30, 32.5, 35)], "medium"),
    ],
)
def test_cover_is_the_best_that_shelters_half_the_trays(terrain, cover):
    odds = shot(battle(platoon(), band(), terrain=terrain)).odds
    assert f"{cover} cover" in odds if cover else "cover" not in odds


def test_the_far_side_of_a_yard_is_no_shelter():
    outline = [
        [20, 25],
        [40, 25],
        [40, 32],
        [20, 32],
        [20, 31.75],
        [39.75, 31.75],
        [39.75, 25.25],
        [20, 25.25],
    ]
    assert "cover" not in shot(battle(platoon(), band(), terrain=[{"kind": "wall", "outline": outline}])).odds


@pytest.mark.parametrize(
    ("target", "terrain", "close"),
    [
        (band(10), [], False),
        (band(12.05), [], True),
        (band(24.1), [], True),
        (band(25), [], False),
        (band(10), [ground("wall", 0, 28.7, 72, 28.95)], True),
        (band(10), [ground("woods", 0, 24, 72, 26.3)], True),
    ],
)
def test_close_calls_on_range_cover_and_sight(target, terrain, close):
    state = battle(platoon(), target, terrain=terrain)
    assert (shot(state).close_call, shot(blurred(state)).close_call) == (False, close)


def test_traced_woods_just_too_deep_are_a_close_call_even_on_a_drawn_map():
    state = battle(platoon(), band(10), terrain=[ground("woods", 0, 24, 72, 26.05)])
    assert [(each.legal, each.close_call) for each in (shot(state), shot(blurred(state)))] == [
        (False, True)
    ] * 2


@pytest.mark.parametrize(("x", "close"), [(26, False), (24.55, True), (23, False)])
def test_enfilade_is_a_close_call_where_facing_could_change_it(x, close):
    state = battle(unit("gun", "field-gun"), unit("band", "band", (x, 30), 90))
    assert shot(blurred(state, error=0, facing_error=2), "gun").close_call == close
    assert ("enfilade" in offer(state, "gun", "fire:band").detail) == (x > 24.5)


def test_a_shot_just_out_of_range_is_declared_and_called():
    state = during(blurred(battle(platoon(), band(24.1))), "offensive_fire")
    assert shot(state).legal is False
    refused = act(state, "platoon", "fire:band", choices=["measured"]).state
    assert (refused.troops["platoon"].boxes, refused.up) == (9, ["platoon"])
    for call in ("for", Answer(tape=23.9)):
        assert books(act(state, "platoon", "fire:band", 7, choices=[call]).state, "band") == (11, 1)


def test_command_radius_is_a_close_call():
    state = blurred(battle(platoon(), behind_platoon(15.1)))
    assert "commander in radius" in told(roll(state, "platoon", 5, choices=["for"]))
    assert "commander in radius" not in roll(state, "platoon", 5, choices=["against"]).lines[1].text


def test_an_attached_leader_is_not_called_at_every_roll():
    assert "commander attached" in told(roll(blurred(battle(platoon(), behind_platoon(0.2))), "platoon", 5))


def test_the_reach_of_a_charge_is_a_close_call():
    state = blurred(battle(platoon(), band(8.1)))
    assert not charge(state, "platoon", "band", choices=["against"]).state.troops["platoon"].charged
    assert charge(state, "platoon", "band", 10, 3, choices=["for"]).state.charges


def test_a_formation_survives_the_measuring_error():
    state = battle(platoon())
    state = state.on(state.table.with_places(shifted(state.table.of("platoon")[-1:], 90, 0.6)))
    assert roll(state, "platoon", 5).state.troops["platoon"].untidy
    assert not roll(blurred(state), "platoon", 5).state.troops["platoon"].untidy


def test_an_unseen_unit_is_never_out_of_range():
    target = band()
    for stand in target["stands"]:
        del stand["at"], stand["facing"]
    state = battle(platoon(), target)
    assert (shot(state).legal, shot(state, "band", "platoon").legal) == (None, None)
    with pytest.raises(Refused, match="Not yet seen"):
        act(state, None, "start")
    assert "Surge" in told(roll(state, "band", 10)) and "Flee" in told(
        roll(battle(platoon(), target, marked={"band": {"disorder": 4, "pinned": True}}), "band", 1)
    )
