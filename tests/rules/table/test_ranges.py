import math

import pytest

from rules.errors import Refused
from rules.table.moves import carried, formed, kept_on_table
from rules.table.pieces import Place, Stand, middle
from rules.table.ranges import bearing, gap, in_arc, part_in_arc, tape
from rules.table.routes import Going, Patch
from tests.rules.table.shapes import box, stand, table


def test_range_runs_between_the_nearest_edges():
    a, b = stand("a", 10, 10), stand("b", 10, 17, 90)
    assert gap(table(a, b), a, b) == 5.5


def test_round_stands_are_true_circles_and_the_tape_matches():
    a, b = stand("a", 10, 10, size=(1, 1), round=True), stand("b", 13.3, 14.4, 17, size=(2, 2), round=True)
    assert gap(table(a, b), a, b) == 4
    assert math.dist(*tape(a, b)) == pytest.approx(4)


def test_a_leaning_table_takes_each_end_of_the_error():
    a, b = stand("a", 10, 10, error=0.04), stand("b", 10, 17, error=0.06)
    assert [gap(table(a, b).leaning(lean), a, b) for lean in (1, 0, -1)] == [5.9, 6, 6.1]


def test_an_unseen_stand_is_never_out_of_range():
    with pytest.raises(Refused, match="has not been seen"):
        gap(table(), stand("a", 1, 1), Stand("b", "b", (1, 1)))


@pytest.mark.parametrize(("point", "expected"), [((1, 0), 0), ((0, -1), 90), ((0, 1), -90), ((-1, 0), 180)])
def test_bearings_are_positive_to_the_right(point, expected):
    assert bearing(Place(0, 0, 90), point) == pytest.approx(expected)


def test_arcs_start_at_the_front_edge_and_include_their_sides():
    gun, foe = stand("gun", 10, 9.5), stand("foe", 16, 15, size=(2, 2))
    laid = table(gun, foe)
    assert in_arc(laid, gun, foe, (15, 15), 45)
    assert not in_arc(laid, gun, foe, (15.01, 15), 45)
    assert part_in_arc(laid, gun, foe, 45).area == pytest.approx(0.5)


def test_figures_are_spread_along_their_ranks():
    tray = stand("tray", 10, 10, 90, size=(3, 2), figures=5, ranks=2)
    places = [tray.figure(number) for number in range(5)]
    assert places == [
        pytest.approx(p) for p in [(10.5, 11), (10.5, 10), (10.5, 9), (9.5, 10.75), (9.5, 9.25)]
    ]


def test_a_units_facing_is_a_circular_mean():
    assert middle([stand("a", 0, 0, 350), stand("b", 4, 2, 10)]) == Place(2, 1, 0)


def test_a_path_is_cut_at_each_change_of_ground():
    laid = table(box("road", 0, 4, 30, 6), box("woods", 0, 5, 30, 9))
    going = Going(laid.size, patches=tuple(Patch(kind, laid.ground(kind)) for kind in ("road", "woods")))
    assert [(leg.kind, leg.length) for leg in going.along([(5, 0), (5, 10), (7, 10)]).legs] == [
        ("", 4),
        ("road", 2),
        ("woods", 3),
        ("", 3),
    ]


def test_a_group_keeps_its_shape_and_stays_on_the_table():
    pair = [stand("a", 10, 10), stand("b", 12, 10)]
    assert formed(pair, Place(11, 10), across=2) == {"a": pair[0].at, "b": pair[1].at}
    places = kept_on_table(table(), pair, carried(pair, Place(0, 20, 90)))
    assert [(round(p.x, 6), round(p.y, 6), p.facing) for p in places.values()] == [
        (0.5, 21, 90),
        (0.5, 19, 90),
    ]
