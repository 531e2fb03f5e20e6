"""Who is under a template, who holds an objective, and which stands have strayed from their unit."""

import math
import random

import pytest

from rules.kit.command import stragglers
from rules.kit.objectives import Objective, holder
from rules.kit.templates import Template, lay, under
from rules.table.pieces import Place, Stand
from rules.table.table import Table


def men(*places, error=0.0):
    """Each is a unit's id and the centre of a figure on a 1 in round base."""
    stands = [
        Stand(f"s{n}", unit, (1, 1), True, place=Place(x, y, error=error))
        for n, (unit, x, y) in enumerate(places)
    ]
    return Table((72, 48), stands={stand.id: stand for stand in stands})


def test_round_and_line_templates_agree_with_plain_geometry():
    chance = random.Random(1)
    table = men(*((f"u{n}", chance.uniform(14, 26), chance.uniform(14, 26)) for n in range(200)))
    blast = {each.unit: each.wholly for each in under(table, lay(Template(length=5), (20, 20), (20, 20)))}
    gaps = {stand.unit: math.dist(stand.at.point, (20, 20)) for stand in table.placed}
    assert blast == {unit: gap <= 2 for unit, gap in gaps.items() if gap <= 3}
    line = under(table, lay(Template(shape="line", length=30), (10, 10), (11, 11)))
    on_it = [stand for stand in table.placed if abs(stand.at.x - stand.at.y) / math.sqrt(2) <= 0.5]
    assert [each.unit for each in line] == [
        s.unit for s in sorted(on_it, key=lambda s: math.dist(s.at.point, (10, 10)))
    ]


def test_only_the_figures_still_on_a_stand_are_counted():
    rank = Stand("a", "foot", (4, 1), figures=4, place=Place(20, 20))
    table, right_half = Table((72, 48), stands={"a": rank}), lay(Template(length=2), (21, 20), (21, 20))
    assert [under(table, right_half, {"foot": left})[0].figures for left in (4, 3, 2)] == [2, 1, 0]


@pytest.mark.parametrize(
    ("x", "caught"), [(21.85, [1, 1, 1]), (21.95, [0, 1, 1]), (22.05, [0, 0, 1]), (22.15, [0, 0, 0])]
)
def test_a_base_on_a_templates_edge_goes_with_the_lean(x, caught):
    table, blast = men(("a", x, 20), error=0.1), lay(Template(length=3), (20, 20), (20, 20))
    assert [len(under(table.leaning(lean), blast)) for lean in (-1, 0, 1)] == caught


@pytest.mark.parametrize(
    ("held_by", "side"), [("figures", "red"), ("stands", "red"), ("units", "blue"), ("alone", None)]
)
def test_each_way_of_holding_an_objective(held_by, side):
    table = men(("a", 18, 20), ("b", 19, 20), *(("r", 21, y) for y in (19, 20, 21)), ("a", 16.4, 20))
    sides, figures = {"a": "blue", "b": "blue", "r": "red"}, {"a": 2, "b": 1, "r": 3}
    assert holder(table, Objective(at=(20, 20), held_by=held_by), sides, figures).side == side


def test_an_objective_is_a_close_call_when_each_side_might_be_the_only_one_in_reach():
    def held(*places):
        return holder(men(*places, error=0.1), Objective(at=(20, 20)), {"a": "a", "b": "b"}, {"a": 2, "b": 1})

    assert held(("a", 16.55, 20), ("b", 23.55, 20)).close
    assert not held(("a", 16.55, 20), ("a", 20, 20), ("b", 24, 20)).close


def test_a_unit_split_in_two_is_out_of_coherency_though_each_man_has_a_neighbour():
    table = men(*(("a", x, 20) for x in (10, 13, 16, 20, 22)))
    assert [stand.at.x for stand in stragglers(table, "a", 2)] == [20, 22]
    assert stragglers(table, "a", 3) == []
