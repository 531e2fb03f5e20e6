import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.table.pieces import Place, Stand
from rules.table.zones import ASPECTS, zoning

EAST = [Stand("a", "line", (4, 1), place=Place(20, 20, 90))]


@pytest.mark.parametrize(
    ("point", "zone"),
    [
        ((30, 20), "front"),
        ((20, 30), "left"),
        ((20, 10), "right"),
        ((10, 20), "rear"),
        ((23.5, 25), "front"),
        ((23.4, 25), "left"),
        ((16.5, 15), "right"),
    ],
)
def test_lines_run_out_from_the_corners_and_a_tie_goes_forward(point, zone):
    assert zoning(EAST, point).zone() == zone


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.floats(0, 40), st.floats(0, 40), st.floats(0, 6.3), st.sampled_from(["front", "flank", "rear"]))
def test_no_step_shorter_than_the_margin_changes_the_answer(x, y, way, aspect):
    margin = zoning(EAST, (x, y)).deciding(aspect)[1]
    step = x + 0.99 * margin * math.cos(way), y + 0.99 * margin * math.sin(way)
    assert abs(margin) < 1e-3 or (ASPECTS[zoning(EAST, step).zone()] == aspect) == (margin > 0)
