import math
from itertools import pairwise, starmap

import numpy as np
import pytest
import shapely
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rules.table.routes import Going, Network, Patch

SIZE = (72, 48)


def route(size, blocked, start, end):
    found = Going(size, (blocked,)).route(start, end)
    return None if found.blocked else found.path


def length(way):
    return sum(starmap(math.dist, pairwise(way)))


def test_the_way_round_a_block_is_the_shortest():
    assert length(route(SIZE, shapely.box(10, 10, 20, 14), (7, 10.5), (23, 10.5))) == pytest.approx(
        10 + 2 * math.hypot(3, 0.5), abs=0.02
    )


def test_there_is_no_way_round_the_end_of_a_river_traced_short_of_the_edge():
    assert route(SIZE, shapely.box(30, 0.3, 34, 47.8), (20, 2), (40, 2)) is None


def test_no_way_leads_into_blocked_ground_and_one_leads_out_by_the_nearer_bank():
    river = shapely.box(30, 0, 34, 48)
    assert route(SIZE, river, (20, 5), (31, 5)) is None
    assert length(route(SIZE, river, (31, 5), (20, 5))) == pytest.approx(11)
    assert route(SIZE, river, (31, 5), (40, 5)) is None


def test_a_very_detailed_outline():
    pond = shapely.Point(30, 24).buffer(10, quad_segs=120)
    assert length(route(SIZE, pond, (19.9, 24), (40.1, 24))) == pytest.approx(10 * math.pi, rel=0.01)


def test_a_priced_way_goes_further_to_pay_less():
    def dear_eastwards(legs, lengths):
        return lengths * np.where(abs(legs.directions[:, 1]) < 0.01, 3, 1)

    turns = np.array([(5.0, 2.0), (5.0, 20.0)])
    assert Network(turns, shapely.Polygon()).way((0, 0), (10, 0)) == [(0, 0), (10, 0)]
    assert Network(turns, shapely.Polygon(), dear_eastwards).way((0, 0), (10, 0)) == [(0, 0), (5, 2), (10, 0)]


def test_with_nowhere_to_turn_there_is_only_the_straight_way():
    network = Network(np.empty((0, 2)), shapely.box(4, -1, 6, 1))
    assert network.way((0, 0), (10, 0)) is None
    assert network.way((0, 2), (10, 2)) == [(0, 2), (10, 2)]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.floats(0.05, 2), st.floats(0.05, 2), st.floats(0.1, 9))
@example(0.0625, 0.0625, 1.0)
def test_the_best_route_beside_a_straight_road_follows_snells_law(first, last, along):
    """A walker twice as fast by road joins and leaves it at 30 degrees from square."""
    direct = math.hypot(along, first - last) / 6
    slant = (first + last) * math.tan(math.radians(30))
    by_road = (
        (first + last) / math.cos(math.radians(30)) / 6 + (along - slant) / 12 if along > slant else math.inf
    )
    going = Going(SIZE, patches=(Patch("road", shapely.box(0, 22, 72, 26)),), rate=2, seeks_roads=True)
    assert going.route((20, 26 + first), (20 + along, 26 + last)).cost / 12 == pytest.approx(
        min(direct, by_road), abs=0.002
    )
