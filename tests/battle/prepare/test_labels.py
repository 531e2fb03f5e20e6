import math

import pytest
import shapely

from battle.setup import dump_setup, load_setup, parse_setup
from battle.sheets import tagged_stands
from calibration.sheets.preview import preview
from rules import catalogue


def carriers(umpire, unit):
    return [number for number, stand in enumerate(umpire.draft.unit(unit).stands, 1) if stand.tags]


def covered_labels(setup):
    """The stands whose labels lie under some stand, as the map has them."""
    table, covered = setup.laid_out(), []
    bases = shapely.union_all([stand.footprint for stand in table.placed])
    for each in tagged_stands(setup):
        shown, stand = preview(each, "tag36h11", "khaki"), table.stands[each.id]
        if stand.place and not shown.height:
            black = shapely.MultiPoint([stand.at.offset(*corner) for cell in shown.black for corner in cell])
            covered += [each.id] * bases.intersects(black)
    return covered


@pytest.mark.parametrize(
    ("formation", "files", "carrier"),
    [("line", None, 3), ("column", None, 6), ("grid", 3, 5), ("grid", 4, 5), ("square", None, 1)],
)
def test_the_label_goes_where_the_formation_leaves_it_in_view(umpire, formation, files, carrier):
    umpire.new("club")
    unit = umpire.add(
        *(next(iter(words)) for words in (umpire.draft.sides(), umpire.view().vocabulary.types)), 6
    )
    (tag,) = umpire.tags(unit)
    umpire.do("form", unit=unit, formation="square")
    note = umpire.do("form", unit=unit, formation=formation, files=files).note
    assert (umpire.tags(unit), carriers(umpire, unit)) == ([tag], [carrier])
    assert formation == "square" or f"stand {carrier}" in note
    assert covered_labels(umpire.draft.setup) == []
    assert umpire.draft.unit(unit).stands[0].facing == 0


def test_the_label_outlives_its_stand_and_fits_the_next(umpire):
    umpire.new()
    unit = umpire.add("Us", stands=3)
    umpire.do("form", unit=unit, formation="column")
    (tag,), (_, second, last) = umpire.tags(unit), umpire.draft.unit(unit).stands
    umpire.do("change-stand", stand=second.id, size=(1, 3), figures=1, ranks=1, wounded=0)
    umpire.do("unbind")
    assert "stand 2" in umpire.do("remove-stand", stand=last.id).note
    (moved,) = umpire.draft.stand(second.id).tags
    assert (moved.id, moved.at[1], umpire.draft.unbound) == (tag, last.tags[0].at[1] - 1, [second.id])


def test_a_loose_unit_has_a_tag_on_every_stand_and_one_again_in_formation(umpire):
    umpire.new()
    unit = umpire.add("Us", stands=3)
    umpire.do("mount", unit=unit, style="slim-flag", size=0.6)
    assert carriers(umpire, unit) == [2]
    umpire.do("form", unit=unit, formation=None)
    umpire.do("add-stand", unit=unit)
    assert len(set(umpire.tags(unit))) == 4
    umpire.do("form", unit=unit, formation="line")
    assert [tag.mount for stand in umpire.draft.unit(unit).stands for tag in stand.tags] == ["slim-flag"]


def test_every_label_becomes_a_slim_flag_and_back_but_a_tab_stays(umpire):
    umpire.new()
    umpire.add("Us", stands=3)
    umpire.add_tabbed("Them", stands=2)
    before = umpire.draft.setup
    raised = umpire.do("raise-labels").setup
    assert [tag.mount for stand in raised.stands for tag in stand.tags] == ["slim-flag", "tab", "tab"]
    assert umpire.do("raise-labels", raised=False).setup == before
    changed = umpire.do("use-labels").setup
    assert [tag.mount for stand in changed.stands for tag in stand.tags] == ["label", "label"]


def test_a_list_gets_a_label_a_unit_but_round_bases_one_each(umpire):
    umpire.new()
    units = [
        {"name": "Line", "figures": 24},
        {"name": "Horde", "figures": 20, "stands": 20},
        {"name": "Scouts", "figures": 3, "stands": 3, "base": {"diameter": "25mm"}, "side": "Them"},
    ]
    setup = umpire.do("add-army", side="Us", units=units, base={"size": ["40mm", "40mm"]}, figures=4).setup
    assert [(unit.side, unit.formation, unit.files, len(umpire.tags(unit.id))) for unit in setup.units] == [
        ("Us", "line", None, 1),
        ("Us", "grid", 10, 1),
        ("Them", None, None, 3),
    ]
    assert covered_labels(setup) == []


def test_rebasing_keeps_the_figures_and_the_label_at_the_rear_edge(umpire):
    umpire.new("retreat")
    before = umpire.added("french", "infantry")
    (after,) = umpire.do("rebase", unit=before.id, base={"size": ["35mm", "60mm"], "oval": True}).setup.units
    assert [(stand.oval, stand.figures) for stand in after.stands] == [
        (True, s.figures) for s in before.stands
    ]
    behind = [-unit.label_stand.tags[0].at[1] - unit.label_stand.size[1] / 2 for unit in (before, after)]
    assert behind[1] == pytest.approx(behind[0], abs=0.001)


@pytest.mark.parametrize("rules", catalogue.games())
def test_a_scenario_starts_where_its_file_has_it_with_one_holder_a_unit(umpire, rules):
    planned = load_setup(catalogue.rule_set(rules).scenario).laid_out().stands
    setup = umpire.new(rules, scenario=True).setup
    assert all(len(umpire.tags(unit.id)) == 1 for unit in setup.units)
    assert {tag.mount for stand in setup.stands for tag in stand.tags} <= {"label", "slim-flag"}
    assert covered_labels(setup) == []
    for stand in umpire.draft.checked().laid_out().placed:
        assert math.dist(stand.at.point, planned[stand.id].at.point) < 0.1, stand.id


def test_in_an_exported_file_stands_follow_their_label_and_come_back_on_the_map(umpire):
    umpire.new()
    umpire.add("Us", stands=3)
    (unit,) = umpire.draft.setup.units
    text = dump_setup(umpire.draft.exported())
    assert parse_setup(text).units[0].followers == [unit.stands[0].id, unit.stands[2].id]
    umpire.new()
    (back,) = umpire.import_setup(text.encode(), "game.toml").setup.units
    assert all(math.dist(a.at, b.at) < 0.03 for a, b in zip(back.stands, unit.stands, strict=True))


@pytest.mark.parametrize("scenario", [True, False])
def test_a_plan_for_the_tables_side_gives_flags_to_units_old_and_new(umpire, scenario):
    def mounts(view):
        return {tag.mount for stand in view.setup.stands for tag in stand.tags}

    umpire.new("retreat", scenario=scenario, layout={"table": {"size": (72, 48)}, "slim_flags": True})
    view = umpire.do("add-unit", side="french", type="infantry")
    assert mounts(view) == {"slim-flag"}
    above = umpire.do("lay-table", layout=view.layout.model_dump() | {"slim_flags": False})
    assert (mounts(above), above.setup.anchors) == ({"label"}, view.setup.anchors)
