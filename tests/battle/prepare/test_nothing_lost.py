"""Set-up work is never lost without a word, and one set-up never leaks into the next."""

import os

import pytest

from battle import library
from battle.prepare.house_rules import chart_views
from battle.prepare.preparation import Preparation
from battle.prepare.printing import PrintOrder
from battle.saved.journal import NotSaved
from battle.setup import dump_setup
from battle.setup.rule_set_part import starting_state
from rules import catalogue
from rules.errors import Refused
from tests.battle.prepare.drafting import SMALL_TABLE, jpeg, picture


def use(umpire, side=None):
    [kept] = library.labels()
    return umpire.do("use-kept", shelf=kept.shelf, key=kept.key, side=side)


def reimported(umpire):
    return umpire.import_setup(dump_setup(umpire.draft.exported()).encode(), "ours.toml")


def holders(view):
    return {stand.id: [tag.holder() for tag in stand.tags] for stand in view.setup.stands}


def change_chart(umpire, key, **values):
    [chart] = (chart for chart in chart_views(umpire.draft) if chart.key == key)
    return umpire.do("chart", chart=key, values=chart.values | values)


def test_a_kept_army_goes_to_the_side_that_asked_for_it(umpire):
    umpire.new()
    umpire.do("change-unit", unit=umpire.add("Blue"), values={"name": "Guards"})
    umpire.keep("armies", "Ours", "Blue")
    umpire.new()
    umpire.do("change-unit", unit=umpire.add("Blue"), values={"name": "Rebels"})
    umpire.add("Red")
    view = use(umpire, "Red")
    assert {unit.name: unit.side for unit in view.setup.units} == {"Guards": "Red", "Rebels": "Blue"}
    assert "Ours takes the place of 1 unit" in view.note


def test_holders_are_exported_and_kept_while_their_tags_are_unknown(umpire):
    umpire.new("retreat")
    umpire.do("mount", unit=umpire.add("french", "infantry"), style="flag", size=0.6, height=2.2, at=(1, 0))
    before = umpire.do("unbind")
    umpire.keep("armies", "Line", "french")
    assert umpire.draft.exported().roster().mounts == ()
    after = reimported(umpire)
    assert (holders(after), after.unbound) == (holders(before), before.unbound)
    umpire.new("retreat")
    after = use(umpire)
    assert (holders(after), after.unbound, after.faults) == (holders(before), before.unbound, [])


@pytest.mark.parametrize("seen_by", ["map", "photos", "cameras"])
def test_an_export_keeps_how_the_table_is_seen_and_its_tape_check(umpire, seen_by):
    umpire.new()
    umpire.do("describe", seen_by=seen_by)
    before = umpire.do("tape", tape={"ends": [(1, 1), (31, 1)], "reading": 29.9})
    assert umpire.draft.playable().roster().tape_check == (30, 29.9)
    exported = dump_setup(umpire.draft.exported()).encode()
    umpire.new()
    after = umpire.import_setup(exported, "ours.toml")
    assert (after.seen_by, after.tape, after.setup) == (seen_by, before.tape, before.setup)


def test_just_measuring_leaves_the_last_games_set_up_alone(umpire):
    umpire.new("civil-war", scenario=True)
    played = umpire.do("describe", seen_by="map", name="Tuesday")
    umpire.started()
    umpire.new()
    umpire.do("describe", seen_by="map")
    umpire.started()
    again = Preparation().begin_again()
    assert (again.setup, again.seen_by) == (played.setup, "map")


def test_house_rules_add_to_the_charts_already_changed(umpire):
    umpire.new("retreat")
    change_chart(umpire, "small_arms", woods=2)
    change_chart(umpire, "artillery", arc=20)
    view = umpire.import_house_rules(
        b'format = 1\nrules = "retreat"\nartillery.light.ball_range = 9', "a.toml"
    )
    charts = starting_state(umpire.draft.checked()).charts
    assert (charts.small_arms.woods, charts.artillery.arc, charts.artillery.light.ball_range) == (2, 20, 9)
    assert f"Your changes to {charts.small_arms.title} still hold" in view.note


def test_kept_house_rules_do_so_too(umpire):
    umpire.new("retreat")
    change_chart(umpire, "artillery", arc=20)
    umpire.keep("house-rules", "Ours")
    umpire.new("retreat")
    umpire.do("options", values={"fog_range": 9})
    change_chart(umpire, "small_arms", woods=2)
    setup = use(umpire).setup
    assert (setup.options, set(setup.charts)) == ({"fog_range": 9}, {"artillery", "small_arms"})


def test_a_new_set_up_has_neither_the_old_ones_map_nor_its_photo_and_undo_has_both(umpire):
    umpire.new()
    old = umpire.do("describe", seen_by="map")
    new = umpire.new(layout=SMALL_TABLE)
    assert (new.seen_by, new.id != old.id) == ("cameras", True)
    umpire.send_photo(jpeg(picture()))
    umpire.new(layout=SMALL_TABLE)
    assert not umpire.do("describe", seen_by="photos").photo
    assert umpire.settled().picture is None
    umpire.undo()
    assert umpire.undo().photo and umpire.settled().picture


def test_on_a_full_disk_neither_a_new_set_up_nor_a_photo_is_taken(umpire, monkeypatch):
    umpire.new(layout=SMALL_TABLE)
    before = umpire.do("describe", seen_by="photos")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(NotSaved):
        umpire.new("retreat")
    with pytest.raises(NotSaved):
        umpire.send_photo(jpeg(picture()))
    assert (umpire.view(), umpire.settled().picture) == (before, None)


def test_a_plan_that_changes_tags_and_cards_says_to_print_again(umpire):
    layout = umpire.new().layout.model_dump()
    umpire.add("Us")
    assert umpire.do("lay-table", layout=layout | {"table": {"size": (71.5, 48)}}).note is None
    note = umpire.do("lay-table", layout=layout | {"cameras": 2, "tag_size": 1.1}).note
    assert "the anchor cards, and the tags of Unit" in note and "print them again" in note


def test_start_lists_what_has_changed_since_it_was_printed(umpire):
    def print_tags():
        umpire.note_printed(PrintOrder(anchors=False).wanted(umpire.draft))

    umpire.new()
    unit, _ = umpire.add("Us"), umpire.add("Them")
    print_tags()
    [caution] = umpire.do("mount", unit=unit, style="sabot", size=0.8).cautions
    assert caution.endswith("print them again: the tags of Unit.")
    print_tags()
    assert umpire.view().cautions == []
    assert umpire.undo().cautions == [caution]


def test_start_lists_overlaps_stands_off_the_table_and_an_empty_side(umpire):
    umpire.new("civil-war")
    umpire.do("describe", seen_by="map")
    first, second, third = (umpire.added("red", "infantry") for _ in range(3))
    [caution] = umpire.view().cautions
    assert caution.startswith("White") and "no units" in caution
    assert umpire.camera_report().misplaced == []
    umpire.do(
        "place",
        stands=[{"stand": unit.stands[0].id, "at": (30, 30), "facing": 0} for unit in (first, second)],
    )
    umpire.draft.amend_stands([third.stands[0].model_copy(update={"at": (-2, 9)})])
    off, overlapping = umpire.camera_report().misplaced
    assert f"off the table: {third.name}." in off
    assert f"overlap: {first.name} and {second.name}." in overlapping


@pytest.mark.parametrize("rules", catalogue.games())
def test_a_ready_scenario_needs_no_second_look(umpire, rules):
    umpire.new(rules, scenario=True)
    view = umpire.do("describe", seen_by="map")
    assert (view.cautions, view.doubted_sizes, umpire.camera_report().misplaced) == ([], [], [])


def test_the_chart_editor_refuses_crossed_ranges_and_never_advises_toml(umpire):
    umpire.new("retreat")
    with pytest.raises(Refused, match="is beyond its long range"):
        change_chart(umpire, "small_arms", musket_close={"range": 40, "needs": 4})
    umpire.new("club")
    for values in ({}, {"foot": {"move": 6, "weapons": ["sling"]}}):
        with pytest.raises(Refused, match="Add") as caught:
            umpire.do("chart", chart="troops", values=values)
        assert not set("[]=") & set(str(caught.value))


def test_crossed_ranges_from_a_file_are_listed_at_the_start_and_do_not_stop_it(umpire):
    umpire.new("retreat", scenario=True)
    umpire.do("describe", seen_by="map")
    view = umpire.import_house_rules(
        b'format = 1\nrules = "retreat"\nsmall_arms.musket_long.range = 1', "ours.toml"
    )
    assert view.faults == [] and "is beyond its long range" in view.cautions[0]
