import json
import os

import pytest

from battle.prepare.preparation import Preparation
from battle.setup import dump_setup, parse_setup
from rules import catalogue
from rules.errors import Faults, Refused
from tests.battle.prepare.drafting import EDIT

BY_HAND = b"""format = 1
[table]
size = [48, 48]
[[cameras]]
height = 50
[[units]]
id = "a"
side = "Us"
[[units.stands]]
id = "a1"
diameter = 1
at = [5, 5]
"""


@pytest.mark.parametrize("rules", catalogue.games())
def test_every_scenario_starts_on_the_map_and_survives_export_and_import(umpire, rules):
    assert umpire.new(rules, scenario=True).faults == []
    umpire.do("describe", seen_by="map")
    setup, sources, photo = umpire.started()
    assert (sources, photo) == ([], None)
    assert [anchor.slides for anchor in setup.anchors[:3]] == [None, "x", None]
    assert umpire.import_setup(dump_setup(setup).encode(), "club.toml").seen_by == "map"
    assert umpire.draft.exported() == setup


def test_a_restart_loses_nothing(umpire):
    umpire.new("retreat")
    umpire.add("french", "infantry")
    umpire.do("add-camera", source="camera:Club webcam")
    before = umpire.do("tape", tape={"ends": [(1, 1), (9, 1)], "reading": 8})
    assert Preparation().view() == before.model_copy(update={"can_undo": False})


def test_undo_brings_back_a_removed_unit_and_a_replaced_draft(umpire):
    umpire.new("retreat")
    umpire.do("remove-unit", unit=umpire.add("french", "cavalry"))
    umpire.new(None)
    assert umpire.undo().setup.rules == "retreat"
    assert [unit.type for unit in umpire.undo().setup.units] == ["cavalry"]
    umpire.undo()
    with pytest.raises(Refused, match="nothing to undo"):
        umpire.undo()


def test_an_edit_made_on_an_older_draft_is_refused(umpire):
    seen = umpire.new().revision
    umpire.do("trace", kind="woods", points=[(1, 1), (5, 1), (5, 5)])
    with pytest.raises(Refused, match="another screen"):
        umpire.edit(EDIT.validate_python({"do": "remove-terrain", "piece": 0}), seen)
    assert len(umpire.draft.setup.terrain) == 1


def test_a_full_disk_refuses_the_edit_and_keeps_the_draft(umpire, monkeypatch, data_folder):
    before = umpire.new()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refused, match="No space left"):
        umpire.do("describe", name="Lost")
    assert umpire.view() == Preparation().view() == before
    assert [file.name for file in (data_folder / "draft").iterdir()] == ["draft.json"]


def test_a_newer_draft_is_left_alone_and_a_damaged_one_is_set_aside(umpire, data_folder):
    Preparation().view()
    path = data_folder / "draft" / "draft.json"
    path.write_text('{"format": 3}', encoding="utf-8")
    with pytest.raises(Refused, match="newer Vedette"):
        umpire.new()
    assert json.loads(path.read_bytes()) == {"format": 3}
    path.write_bytes(b'{"form')
    with pytest.raises(Refused, match="damaged"):
        umpire.view()
    assert umpire.new().setup.rules is None
    assert path.with_suffix(".damaged").read_bytes() == b'{"form'


def test_a_file_with_no_anchors_opens_on_the_map_and_gets_cards_when_a_camera_is_wanted(umpire):
    assert umpire.import_setup(BY_HAND, "a.toml").seen_by == "map"
    assert len(umpire.do("describe", seen_by="cameras").setup.anchors) == 6


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (b"height = 50", b'source = "http://127.0.0.1:9/video"', "source: is not a known key"),
        (b"format = 1", b'format = 1\nhouse_rules = "secret.toml"', "names another file"),
    ],
)
def test_an_imported_file_can_name_no_stream_and_no_other_file(umpire, old, new, fault):
    before = umpire.new()
    with pytest.raises(Faults, match=fault):
        umpire.import_setup(BY_HAND.replace(old, new), "a.toml")
    assert umpire.view() == before


def test_a_camera_is_never_a_file(umpire, tmp_path):
    umpire.new()
    (tmp_path / "table.jpg").write_bytes(b"\xff\xd8\xff")
    with pytest.raises(Refused, match="starts with http"):
        umpire.do("add-camera", source=str(tmp_path / "table.jpg"))


def test_cameras_and_their_heights_carry_over_to_the_next_game(umpire):
    umpire.new()
    for name in "AB":
        umpire.do("add-camera", source=f"camera:{name}")
    umpire.do("camera-height", camera=1, height=61)
    umpire.do("remove-camera", camera=0)
    view = umpire.new("retreat")
    assert (view.cameras, [camera.height for camera in view.setup.cameras]) == (["B"], [61])


def test_with_a_camera_a_drawn_place_never_passes_for_a_measured_one(umpire):
    umpire.new()
    tagged, untagged = umpire.add("Us"), umpire.add("Them")
    umpire.do("mount", unit=untagged, style=None, size=0.8)
    with pytest.raises(Refused, match="No camera has been chosen"):
        umpire.started()
    umpire.do("add-camera", source="camera:A")
    setup, sources, _ = umpire.started()
    assert sources == ["camera:A"]
    assert {unit.id: unit.stands[0].at is None for unit in setup.units} == {tagged: True, untagged: False}
    assert parse_setup(dump_setup(setup)) == setup
    assert umpire.view().started


def test_a_nameless_club_set_up_goes_by_its_game_or_else_its_sides(umpire):
    umpire.new("club", scenario=True, starter="one-hour")
    assert umpire.do("describe", name="").title == "Before Supper"
    game = {"sides": {"red": "Red", "blue": "Blue"}}
    umpire.draft.amend(charts=umpire.draft.setup.charts | {"game": game})
    assert umpire.view().title == "Red v Blue"


def test_free_sides_that_look_alike_are_one_side(umpire):
    umpire.new()
    for side in ("Grande Armée", "Grande\u00a0Armée", "Grande  Arme\u0301e", "Russians"):
        umpire.add(side)
    assert [unit.side for unit in umpire.draft.checked().units] == ["Grande Armée"] * 3 + ["Russians"]
