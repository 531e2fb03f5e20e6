import math
from dataclasses import replace

import pytest
from pydantic import TypeAdapter

from rules.table.accuracy import bearing_error, move_error, range_error, sure
from rules.table.ground import height_at, height_under
from rules.table.pieces import ErrorParts, Place, Stand, Terrain
from rules.table.ranges import gap
from rules.table.table import Table


def measured(x, y, shared=(), own=(10, 0, 10), calibration=1):
    return Place(x, y, 0, 0.3, 1.0, parts=ErrorParts(calibration, own, shared))


def disc(name, place):
    return Stand(name, name, (1, 1), round=True, place=place)


def test_what_moves_both_ends_together_is_no_part_of_a_range():
    a, b = disc("a", measured(0, 0, (100, 0))), disc("b", measured(10, 0, (100, 0)))
    assert range_error(a, b) == pytest.approx(1.96 * math.hypot(0.01, 0.01))
    assert gap(Table((72, 48), lean=1), a, b) == pytest.approx(9 - range_error(a, b), abs=1e-6)


def test_a_cause_counts_only_along_the_measurement():
    a, b = disc("a", measured(0, 0, (0, 0), (0, 0, 0))), disc("b", measured(10, 0, (30, 400), (0, 0, 0)))
    assert range_error(a, b) == pytest.approx(1.96 * 0.03)
    assert bearing_error(a, b, 10) == pytest.approx(math.hypot(1, math.degrees(math.atan(1.96 * 0.04))))


def test_a_wide_stand_swings_its_corner_towards_what_is_ahead():
    wide = Stand("a", "a", (4, 1), place=measured(0, 0, own=(0, 0, 0)))
    assert range_error(wide, disc("b", measured(0, 10, own=(0, 0, 0)))) == pytest.approx(2 * math.radians(1))


def test_nothing_cancels_between_two_calibrations():
    start = measured(0, 0, (100, 0))
    assert move_error(start, measured(6, 0, (100, 0))) < 0.03
    assert move_error(start, measured(6, 0, (100, 0), calibration=2)) == pytest.approx(
        1.96 * math.hypot(0.1, 0.1, 0.01, 0.01)
    )


def test_places_stored_without_parts_mean_what_they_did():
    read = TypeAdapter(Place).validate_json
    seen, put = read('{"x": 1, "y": 2, "error": 0.1}'), read('{"x": 5, "y": 2, "error": 0}')
    assert put.by_hand
    assert not seen.by_hand
    assert move_error(seen, seen) == pytest.approx(0.2)
    assert range_error(disc("a", seen), disc("b", put)) == pytest.approx(0.1)


def test_sureness_runs_from_a_coin_toss_to_certainty():
    assert sure(0, 0.05) == 0.5
    assert sure(-0.05, 0.05) == sure(0.05, 0.05) == pytest.approx(0.975, abs=0.001)
    assert sure(0.001, 0) == 1


def test_a_measured_height_overrules_the_traced_one():
    table = Table((72, 48), (Terrain("hill", ((0, 0), (10, 0), (10, 10), (0, 10)), 2.0),))
    assert (height_at(table, (5, 5)), height_at(table, (15, 5))) == (2, 0)
    assert height_under(table, disc("a", Place(5, 5))) == 2
    assert height_under(table, disc("a", replace(measured(5, 5), height=0.7))) == 0.7
