import pytest

from rules.errors import Refused

SQUARE = [(10, 10), (20, 10), (20, 20), (10, 20)]


def test_a_road_is_traced_along_its_middle(umpire):
    umpire.new()
    [road] = umpire.do("trace", kind="road", points=[(0, 10), (30, 10), (30, 30)], width=3).setup.terrain
    assert road.piece().shape.area == pytest.approx(50 * 3)


def test_a_piece_is_changed_in_place_and_removed(umpire):
    umpire.new()
    for kind in ("woods", "wall"):
        umpire.do("trace", kind=kind, points=SQUARE)
    terrain = umpire.do(
        "trace", piece=0, kind="hill", points=SQUARE[:3], height=2, name="Knoll"
    ).setup.terrain
    assert [(piece.kind, piece.height, len(piece.outline)) for piece in terrain] == [
        ("hill", 2, 3),
        ("wall", 0, 4),
    ]
    assert [piece.kind for piece in umpire.do("remove-terrain", piece=0).setup.terrain] == ["wall"]


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"kind": "wood", "points": SQUARE}, 'Did you mean "woods"'),
        ({"kind": "woods", "points": [(1, 1), (2, 2), (3, 3)]}, "enclose some ground"),
        ({"kind": "woods", "points": SQUARE[:2]}, "enclose some ground"),
        ({"kind": "wall", "points": [(1, 1), (1, 1)], "width": 1}, "enclose some ground"),
        ({"kind": "wall", "points": [*SQUARE, SQUARE[0]], "width": 1}, "closes on itself"),
        ({"kind": "woods", "points": SQUARE, "piece": 0}, "no longer there"),
        ({"kind": "hill", "points": SQUARE, "height": 1, "on_picture": True}, "being read again"),
    ],
)
def test_a_bad_outline_is_refused(umpire, fields, fault):
    umpire.new()
    with pytest.raises(Refused, match=fault):
        umpire.do("trace", **fields)


def test_a_new_size_moves_the_anchors_and_stretches_the_terrain_but_not_the_units(umpire):
    umpire.new()
    umpire.do("trace", kind="woods", points=SQUARE)
    unit = umpire.add("Us", stands=2)
    umpire.do("tape", tape={"ends": [(10, 10), (1500, 0)]})
    setup = umpire.do("lay-table", layout={"table": {"size": (144, 48)}, "cameras": 2}).setup
    assert (len(setup.anchors), setup.anchors[-1].at) == (10, (142, 46))
    assert setup.terrain[0].outline[1] == (40, 10)
    left, right = umpire.draft.unit(unit).stands
    assert right.at[0] - left.at[0] == pytest.approx(1, abs=0.05) and left.at[0] < 72 < right.at[0]
    assert (umpire.view().layout.cameras, umpire.draft.tape.ends) == (2, [(20, 10)])


def test_stands_give_up_tags_that_more_anchors_need(umpire):
    umpire.new("retreat", scenario=True)
    view = umpire.do("lay-table", layout=umpire.view().layout.model_dump() | {"cameras": 3})
    assert "new tags to print" in view.note and view.faults == []


def test_a_plan_sizes_the_scenarios_tags(umpire):
    view = umpire.new("retreat", scenario=True, layout={"table": {"size": (96, 60)}, "tag_size": 1.1})
    assert {tag.size for stand in view.setup.stands for tag in stand.tags} == {1.1}
    assert view.faults == []


def test_a_starters_objective_stays_in_the_middle_of_a_table_of_another_size(umpire):
    before = umpire.new("club", scenario=True, starter="horse-and-musket").setup.charts["objectives"]
    view = umpire.do("lay-table", layout={"table": {"size": (72, 36)}})
    assert view.setup.charts["objectives"]["milestone"] == before["milestone"] | {"at": [36, 18]}
    assert view.faults == []
