from dataclasses import replace

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.table.dead_ground import seen_area
from rules.table.obstacles import SightRules
from rules.table.pieces import Place, Terrain, spot
from rules.table.ranges import gap
from rules.table.rulings import Ruling
from rules.table.sight import UnitSight, best_sight, sight, woods_along
from rules.table.sight_margin import sight_margin
from tests.rules.table.shapes import AWKWARD, box, stand, table, tables

RULES = SightRules()
A, B = stand("a", 10, 10), stand("b", 10, 21)


def between(*pieces, a=A, b=B, lean=0):
    return sight(table(a, b, *pieces).leaning(lean), a, b, RULES)


def blockers(laid, a, b):
    solid = [
        t.shape for t in laid.terrain if t.kind in ("building", "hill") and not (t.holds(a) or t.holds(b))
    ]
    return shapely.union_all(
        solid + [s.footprint for s in laid.placed if s.id not in "ab"] + [shapely.Polygon()]
    )


def brute_force(laid, a, b):
    """The least woods on any of a few thousand lines between the outlines, or None if all are blocked."""
    ends = [shapely.get_coordinates(s.footprint.exterior.segmentize(0.25)) for s in (a, b)]
    lines = shapely.linestrings([(p, q) for p in ends[0] for q in ends[1]])
    free = lines[~shapely.intersects(blockers(laid, a, b), lines)]
    return shapely.length(shapely.intersection(free, laid.ground("woods"))).min() if len(free) else None


@settings(max_examples=80)
@given(tables())
def test_sight_agrees_with_brute_force(laid):
    a, b = laid.stands["a"], laid.stands["b"]
    found, sampled = sight(laid, a, b, RULES, least=True), brute_force(laid, a, b)
    if sampled is not None:
        assert found.woods is not None
        assert found.woods <= sampled + 1e-3
    if found.woods is not None:  # it may have found a line between the samples, so that line must be real
        line = shapely.LineString(found.line)
        assert a.footprint.distance(shapely.Point(found.line[0])) < 1e-5
        assert b.footprint.distance(shapely.Point(found.line[1])) < 1e-5
        assert line.intersection(blockers(laid, a, b)).length < 1e-6
        assert woods_along(laid, found.line, RULES) == pytest.approx(found.woods, abs=2e-3)


@settings(max_examples=80)
@given(tables(), st.floats(-40, 40), st.floats(-40, 40), st.floats(0, 360))
def test_nothing_changes_when_the_whole_table_moves_and_turns(laid, dx, dy, turn):
    frame = Place(dx, dy, turn)
    moved = replace(
        laid.with_places({s.id: Place(*frame.offset(*s.at.point), s.at.facing + turn) for s in laid.placed}),
        terrain=tuple(Terrain(t.kind, tuple(frame.offset(*p) for p in t.outline)) for t in laid.terrain),
    )
    before, after = (sight(t, t.stands["a"], t.stands["b"], RULES, least=True) for t in (laid, moved))
    back = sight(laid, laid.stands["b"], laid.stands["a"], RULES, least=True)
    assert after.woods == pytest.approx(before.woods, abs=2e-3)
    assert back.woods == pytest.approx(before.woods, abs=2e-3)
    assert gap(moved, moved.stands["a"], moved.stands["b"]) == pytest.approx(
        gap(laid, laid.stands["a"], laid.stands["b"]), abs=2e-6
    )


def test_a_line_between_corners_is_enough():
    assert between(box("building", 8, 15, 10.99, 16)).clear
    assert not between(box("building", 8, 15, 11.01, 16)).clear


def test_a_unit_of_the_same_width_in_column_blocks():
    assert not between(stand("c", 10, 15)).clear


def test_no_line_slips_between_things_that_touch():
    assert not between(box("building", 5, 15, 10, 16), box("building", 10, 15, 15, 16)).clear
    assert not between(box("building", 5, 15, 10, 16), stand("c", 11, 15.5)).clear
    assert between(box("building", 5, 15, 10, 16), box("building", 10.01, 15, 15, 16)).clear


def test_a_seam_within_the_measuring_error_is_closed():
    def rank(error):
        return [stand("c1", 8.98, 15, unit="c", error=error), stand("c2", 11.02, 15, unit="c", error=error)]

    assert between(*rank(0)).clear
    assert not between(*rank(0.05)).clear


def test_the_two_units_own_stands_do_not_block():
    assert between(
        stand("a2", 10, 12, size=(6, 1), unit="a"), stand("b2", 10, 19, size=(6, 1), unit="b")
    ).clear


@pytest.mark.parametrize("kind", ["building", "hill"])
def test_solid_terrain_blocks_unless_an_end_is_in_it(kind):
    assert between(box(kind, 0, 14, 20, 16)).woods is None
    assert between(box(kind, 0, 5, 20, 16)).clear
    assert not between(box(kind, 0, 5, 20, 12), box(kind, 0, 14, 20, 16)).clear


@pytest.mark.parametrize("kind", ["wall", "river", "road"])
def test_low_terrain_does_not_block(kind):
    assert between(box(kind, 0, 14, 20, 16)).clear


@pytest.mark.parametrize(
    ("belts", "woods", "clear"),
    [
        ([(14.5, 30)], 6, True),
        ([(0, 16.51)], 6.01, False),
        ([(11, 14), (15, 18.5)], 6.5, False),
        ([(11, 15), (13, 17)], 6, True),
    ],
)
def test_woods_add_up_and_overlaps_count_once(belts, woods, clear):
    found = between(*(box("woods", 0, near, 20, far) for near, far in belts))
    assert (found.woods, found.clear) == (woods, clear)


def test_a_self_crossing_outline_keeps_both_lobes():
    assert Terrain("woods", tuple(AWKWARD["bow tie"])).shape.area == pytest.approx(24)


def test_sight_from_a_point_to_a_point():
    laid = table(A, B, box("building", 9.9, 15, 10.1, 16))
    assert not sight(laid, A, B, RULES, start=A.front, end=shapely.Point(10, 21)).clear
    assert sight(laid, A, B, RULES, start=A.front).clear
    assert not best_sight(laid, [spot((10, 12))], [spot((10, 18))], RULES).clear


def test_a_narrow_line_is_a_close_call():
    a, b, wall = (
        stand("a", 10, 10, error=0.05),
        stand("b", 10, 21, error=0.05),
        box("building", 8, 15, 10.98, 16),
    )
    assert [between(wall, a=a, b=b, lean=lean).clear for lean in (-1, 0, 1)] == [False, True, True]


def test_dead_ground_lies_behind_buildings_and_deep_in_woods():
    laid = table(A, box("building", 5, 15, 15, 17), box("woods", 20, 0, 40, 20))
    seen = seen_area(laid, [A], RULES, 100)
    points = {
        (10, 14): True,
        (10, 16): True,
        (10, 25): False,
        (25.9, 10): True,
        (26.2, 10): False,
        (2, 2): True,
    }
    assert {point: seen.contains(shapely.Point(point)) for point in points} == points


@settings(max_examples=80)
@given(tables(), st.sampled_from([0, 0.05]), st.sampled_from([-1, 0, 1]))
def test_the_short_cuts_agree_with_the_full_search(laid, error, lean):
    laid = laid.with_places({s.id: replace(s.at, error=error) for s in laid.placed}).leaning(lean)
    a, b = laid.stands["a"], laid.stands["b"]
    assert (
        UnitSight(laid, [a], [b], RULES).sees(a, b, lean)
        == sight(laid, a, b, RULES).clear
        == sight(laid, a, b, RULES, least=True).clear
    )


def test_fog_and_a_limit_on_the_whole_line():
    laid = table(A, B, box("woods", 0, 14, 20, 15))
    rules = [
        RULES,
        SightRules(fog=10),
        SightRules(fog=9.99),
        SightRules(whole_line=True),
        SightRules(10.01, whole_line=True),
    ]
    assert [best_sight(laid, [A], [B], each).clear for each in rules] == [True, True, False, False, True]


def test_an_empty_part_of_a_stand_is_not_seen():
    assert not sight(table(A, B), A, B, RULES, end=shapely.LineString()).clear


def leanings(*pieces, **ends):
    return [between(*pieces, **ends, lean=lean).clear for lean in (-1, 0, 1)]


def test_traced_terrain_has_an_error_even_between_stands_placed_by_hand():
    hairline = box("building", 0, 15, 10, 16), box("building", 10.01, 15, 20, 16)
    assert leanings(*hairline) == [False, True, True]
    assert leanings(box("building", 0, 15, 9.8, 16), box("building", 10.2, 15, 20, 16)) == [True] * 3
    assert leanings(box("woods", 0, 11, 10.95, 20)) == [False, True, True]
    assert leanings(box("woods", 0, 11, 11.05, 20)) == [False, False, True]


def test_a_thin_wall_square_across_the_line_is_no_close_call():
    assert leanings(box("building", 0, 15, 20, 15.05)) == [False] * 3


def test_standing_on_the_very_edge_of_a_hill_is_a_close_call():
    assert leanings(box("hill", 0, 10.05, 20, 16)) == [False, False, True]


@pytest.mark.parametrize(
    ("kind", "heights", "clear"),
    [
        ("hill", (6, 0.25, 6), True),
        ("hill", (2, 2, 6), True),
        ("hill", (2, 2.1, 6), False),
        ("hill", (6, 0, 6), False),
        ("building", (6, 0.25, 6), False),
    ],
)
def test_a_hill_no_higher_than_both_ends_is_seen_over(kind, heights, clear):
    pieces = box("hill", 0, 5, 20, 12), box(kind, 0, 14, 20, 16), box("hill", 0, 19, 20, 25)
    hills = [replace(piece, height=height) for piece, height in zip(pieces, heights, strict=True)]
    assert leanings(*hills) == [clear] * 3


def test_a_stand_part_way_up_a_slope_sees_from_its_measured_height():
    pieces = box("hill", 0, 5, 20, 12), box("hill", 0, 14, 20, 16), box("hill", 0, 19, 20, 25)
    hills = [replace(piece, height=height) for piece, height in zip(pieces, (3, 1, 3), strict=True)]
    assert [between(*hills, a=A.put(replace(A.at, height=height))).clear for height in (0.5, 1.5)] == [
        False,
        True,
    ]


def test_what_is_behind_an_end_blocks_nothing_and_what_lies_over_both_does():
    assert between(box("building", 0, 5, 20, 9.9), box("building", 0, 21.1, 20, 25)).clear
    assert not between(box("building", 0, 10.1, 20, 20.9)).clear


@pytest.mark.parametrize(
    ("pieces", "cause", "margin", "corner"),
    [
        ([box("building", 0, 15, 10.94, 15.01)], "corner", 0.06, (10.94, 15)),
        ([box("building", 0, 15, 11.3, 15.01)], "corner", -0.3, (11.3, 15)),
        ([box("woods", 0, 12, 20, 17.9)], "woods", 0.1, None),
        ([box("woods", 0, 12, 20, 18.3)], "woods", -0.3, None),
        ([box("woods", 0, 11, 11.05, 20)], "corner", -0.05, (11.05, 15.5)),
        ([box("hill", 0, 10.05, 20, 16)], "standing", -0.05, (10, 10.05)),
        ([box("building", 0, 15, 20, 16)], "plain", -0.6, None),
        ([], "plain", 0.6, None),
    ],
)
def test_a_verdict_says_by_how_much_and_where(pieces, cause, margin, corner):
    found = sight_margin(table(A, B, *pieces), [A], [B], RULES)
    assert (found.clear, found.cause) == (margin > 0, cause)
    assert found.margin == pytest.approx(margin, abs=0.005)
    assert found.corner == (corner and pytest.approx(corner, abs=0.1))


@settings(max_examples=25)
@given(tables())
def test_a_margin_is_inside_its_error_just_when_the_leaning_tables_disagree(laid):
    laid = laid.with_places({s.id: replace(s.at, error=0.05) for s in laid.placed})
    a, b = laid.stands["a"], laid.stands["b"]
    found, (against, measured, towards) = (
        sight_margin(laid, [a], [b], RULES),
        (sight(laid.leaning(lean), a, b, RULES).clear for lean in (-1, 0, 1)),
    )
    assert found.clear == measured == (found.margin > 0)
    assert (abs(found.margin) < found.error) == (against != towards)


@pytest.mark.parametrize(
    ("edge", "yes", "clear"), [(11.05, True, True), (10.95, False, False), (10.95, None, True)]
)
def test_a_ruling_on_sight_leaves_no_doubt_either_way(edge, yes, clear):
    laid = table(A, B, box("building", 0, 15, edge, 16))
    laid = laid.with_rulings([Ruling("sight", ("a", "b"), laid.places_of("a", "b"), yes=yes)])
    assert {UnitSight(laid, [B], [A], RULES).sees(B, A, lean) for lean in (-1, 0, 1)} == {clear}


def test_least_woods_between_round_stands_inside_a_wood_is_their_gap():
    a, b = (stand(key, *at, size=(1, 1), round=True) for key, at in (("a", (6, 6.5)), ("b", (4, 2))))
    laid = table(a, b, box("woods", 0, 0, 10, 10))
    assert sight(laid, a, b, RULES, least=True).woods == pytest.approx(gap(laid, a, b), abs=0.005)


@pytest.mark.parametrize(("edge", "clear"), [(9.95, True), (10.03, False)])
def test_a_line_between_a_building_and_a_unit_placed_by_hand_is_in_the_buildings_doubt(edge, clear):
    house = Terrain("building", ((2, 14), (edge, 14), (edge, 17), (2, 17)))
    third = replace(stand("c", 12, 15.5), size=(4, 1))
    found = sight_margin(table(A, B, house, third), [A], [B], RULES)
    assert (found.clear, found.by, found.error) == (clear, house, 0.1)
    assert found.margin == pytest.approx(10 - edge, abs=0.005)
