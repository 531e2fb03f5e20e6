import json
import math

import numpy as np
import pytest
from typer.testing import CliRunner

from battle.setup import parse_setup
from battle.setup.army_lists.reading import read_army
from rules.errors import Refused
from rules.table.accuracy import range_error
from rules.table.footprints import moved, overlap
from rules.table.pieces import ErrorParts, Place, Stand
from rules.table.ranges import edge_gap, tape
from tests.rules.table.shapes import stand
from vedette.main import app

SETUP = """format = 1
table = { size = [72, 48] }
[[units]]
id = "rider"
side = "red"
stands = [{ id = "a", size = ["90mm", "170mm"], oval = true, at = [10, 10], facing = 90 }]
[[units]]
id = "scout"
side = "blue"
stands = [{ id = "b", diameter = 1, at = [17, 15] }]
"""


def true_gap(size, place, point):
    turns = np.linspace(0, math.tau, 200_000)
    right, ahead = place.relative(point)
    return np.hypot(size[0] / 2 * np.cos(turns) - right, size[1] / 2 * np.sin(turns) - ahead).min()


@pytest.mark.parametrize("facing", [0, 17, 45, 90, 200])
def test_range_and_tape_run_to_the_true_ellipse(facing):
    oval = stand("a", 10, 10, facing, size=(4.1, 6.7), oval=True)
    other = stand("b", 17, 15, size=(1, 1), round=True)
    expected = true_gap(oval.size, oval.at, (17, 15)) - 0.5
    assert edge_gap(oval, other) == pytest.approx(expected, abs=1e-4)
    assert math.dist(*tape(oval, other)) == pytest.approx(expected, abs=1e-4)


def test_an_oval_has_no_corners_but_has_a_facing():
    oval, at_corner = stand("a", 10, 10, size=(2, 4), oval=True), stand("b", 11.2, 12.1, size=(1, 1))
    assert overlap(stand("a", 10, 10, size=(2, 4)), at_corner) and not overlap(oval, at_corner)
    assert moved([oval], [oval.put(Place(10, 10, 30))])


@pytest.mark.parametrize("facing", [0, 30, 60, 90])
def test_an_error_in_facing_counts_for_as_much_as_it_moves_the_edge(facing):
    exact = ErrorParts(1, (0, 0, 0))

    def oval(turn):
        return Stand("a", "a", (2, 4), place=Place(0, 0, turn, 1e-9, 1.0, parts=exact), oval=True)

    far = Stand("b", "b", (1, 1), round=True, place=Place(0, 900, 0, 1e-9, parts=exact))
    shift = abs(edge_gap(oval(facing + 1), far) - edge_gap(oval(facing - 1), far)) / 2
    assert range_error(oval(facing), far) == pytest.approx(shift, abs=0.001)


def test_a_set_up_file_is_measured_to_the_ellipse(tmp_path):
    (path := tmp_path / "ovals.toml").write_text(SETUP)
    printed = CliRunner().invoke(app, ["measure", str(path), "rider", "scout", "--json"]).stdout
    expected = true_gap((90 / 25.4, 170 / 25.4), Place(10, 10, 90), (17, 15)) - 0.5
    assert json.loads(printed)["distance"] == pytest.approx(expected, abs=0.002)


def test_an_oval_needs_two_sides():
    with pytest.raises(Refused, match="an oval needs size"):
        parse_setup(SETUP.replace("diameter = 1", "diameter = 1, oval = true"))
    with pytest.raises(Refused, match="35x60mm oval"):
        read_army(b"Riders, 60mm oval, 3 figures", "list")
    (unit,) = read_army(b"Riders, 3 x 35x60mm ovals, 1 figure", "list").units
    assert (unit.stands, unit.base.oval) == (3, True)
