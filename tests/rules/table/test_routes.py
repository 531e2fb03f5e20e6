import math
from itertools import pairwise, starmap

import pytest
import shapely

from rules.table.routes import route

SIZE = (72, 48)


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
