"""Sight by height, and the depth that it reaches in woods."""

import random

import pytest
import shapely

from rules.club.just_measure import JUST_MEASURE
from rules.table.dead_ground import seen_area
from rules.table.sight import UnitSight, best_sight
from tests.rules.club.measuring import table, unit

BY_HEIGHT = {"by_height": True, "figures": 1}


def across(kind, near, far, **more):
    return {"kind": kind, "outline": [[0, near], [72, near], [72, far], [0, far]]} | more


def field(*terrain, more=(), sight=BY_HEIGHT, **charts):
    """Two figures, at y = 10 and y = 30."""
    units = [unit("a", "a", (20, 10), kind="near", diameter=1), unit("b", "b", (20, 30), diameter=1), *more]
    return table(units, terrain, sight=sight, **charts)


def sees(state):
    rules, (these, those) = JUST_MEASURE.sight(state), map(state.table.of, "ab")
    answers = {
        best_sight(state.table, these, those, rules).clear,
        best_sight(state.table, those, these, rules).clear,
        UnitSight.of(state.table, these, those, rules).sees(these[0], those[0], 0),
    }
    assert len(answers) == 1
    return answers.pop()


def test_the_depth_of_woods_is_a_setting():
    assert [sees(field(across("woods", 15, 19), sight={"depth": depth})) for depth in (3, 5)] == [False, True]


def test_a_wall_hides_those_no_taller_than_it_and_only_by_height():
    assert [sees(field(across("wall", 20, 20.3, tall=tall))) for tall in (0.5, 1, 2)] == [True, False, False]
    assert sees(field(across("wall", 20, 20.3, tall=2), sight={}))
    assert sees(field(across("wall", 20, 20.3)))


def test_a_figure_is_seen_over_a_unit_only_by_someone_taller():
    screen = [unit("screen", "a", (20, 15), size=[10, 1])]
    assert not sees(field(more=screen))
    assert sees(field(more=screen, troops={"near": {"tall": 2}}))


def test_a_line_from_a_hill_clears_a_building_as_similar_triangles_say():
    chance, seen = random.Random(2), set()
    for _ in range(40):
        hill, tall, far = chance.uniform(1, 6), chance.uniform(0.5, 6), chance.uniform(14, 28)
        line = hill + 1 - hill * (far - 10) / 20
        state = field(across("hill", 5, 11, height=hill), across("building", far - 2, far, tall=tall))
        seen.add(clear := sees(state))
        assert clear == (line > tall + 0.1)
    assert seen == {True, False}


def test_only_the_woods_below_the_treetops_count():
    state = field(across("hill", 5, 11, height=4), across("woods", 12, 28, tall=2.9))
    found = best_sight(state.table, *map(state.table.of, "ab"), JUST_MEASURE.sight(state))
    assert found.woods == pytest.approx(8, abs=0.01)  # the line is 3 in high at y = 20


def test_height_is_still_where_troops_stand():
    assert not sees(field(across("hill", 18, 22)))
    assert sees(field(across("hill", 18, 22, height=0.5)))
    assert not sees(field(across("hill", 18, 22, height=0.5), across("wall", 20, 20.3, tall=0.6)))
    assert sees(field(across("building", 5, 11, height=4), across("wall", 20, 20.3, tall=2)))


def test_ground_behind_a_low_wall_is_not_shaded():
    def in_view(state):
        area = seen_area(state.table, state.table.of("a"), JUST_MEASURE.sight(state), 80)
        return area.contains(shapely.Point(30, 30))

    assert [in_view(field(across("wall", 20, 20.3, tall=tall))) for tall in (0.5, 2)] == [True, False]
