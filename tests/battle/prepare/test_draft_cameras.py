import time

import numpy as np
import pytest

from battle.prepare import draft_cameras
from calibration.errors import PictureError
from rules.errors import Refused
from support.media import PhoneCamera
from tests.battle.prepare.drafting import CAMERA, LINE, SMALL_TABLE, Umpire, jpeg, picture

BLANK = jpeg(np.full((200, 300, 3), 120, np.uint8))


def photographed(umpire, tag_size=0.8):
    """A unit of three on tabs, whose figures carry other tags than those it was given."""
    umpire.new(layout=SMALL_TABLE)
    unit = umpire.add_tabbed("Us", stands=3)
    umpire.send_photo(jpeg(picture(tag_size)))
    return unit


def test_tags_are_bound_from_the_units_own_left_and_its_stands_are_then_found(umpire):
    unit = photographed(umpire)
    umpire.do("unbind")
    assert {tag.tag for tag in umpire.settled().unknown} == {40, 100, 101, 102}
    with pytest.raises(Refused, match="3 stands, but there are 4 tags"):
        umpire.do("bind", unit=unit, tags=[40, 100, 101, 102])
    with pytest.raises(Refused, match="Tag 7 is not in view"):
        umpire.do("bind", unit=unit, tags=[7])
    assert umpire.do("bind", unit=unit, tags=[100, 101, 102]).unbound == []
    assert umpire.tags(unit) == [102, 100, 101]
    fixes = umpire.settled().fixes
    found = [(fixes[stand.id].x, fixes[stand.id].y) for stand in umpire.draft.unit(unit).stands]
    assert np.allclose(found, [place[:2] for place in LINE.values()], atol=0.1)


def test_a_tag_is_taken_from_the_stand_that_had_its_number(umpire):
    unit = photographed(umpire)
    first = umpire.draft.unit(unit).stands[0].id
    other = umpire.add("Them")
    assert list(umpire.settled().fixes) == [first]
    view = umpire.do("bind", unit=other, tags=[40])
    assert (umpire.tags(other), view.unbound, view.faults) == ([40], [first], [])
    assert umpire.draft.bound().stands[0].tags == []


def test_tags_printed_at_another_size_are_measured(umpire):
    unit = photographed(umpire, tag_size=1.1)
    umpire.do("unbind")
    umpire.settled()
    assert "They measure ⟦1.1" in umpire.do("bind", unit=unit, tags=[100, 101, 102]).note
    assert {stand.tags[0].size for stand in umpire.draft.unit(unit).stands} == {1.1}


def test_a_hill_traced_on_the_picture_is_cast_to_its_height_and_shown_where_it_was_traced(umpire):
    photographed(umpire)
    umpire.settled()
    truth = np.array([(22, 4), (28, 4), (28, 9)])
    traced = CAMERA.table_from_image(CAMERA.image_from_table(truth, 3), 0)
    assert np.abs(traced - truth).max() > 1
    view = umpire.do("trace", kind="hill", points=traced.tolist(), height=3, on_picture=True)
    assert np.allclose(view.setup.terrain[0].outline, truth, atol=0.15)
    assert np.allclose(umpire.settled().outlines[0], traced, atol=0.05)


def test_the_photo_outlives_a_restart_and_a_worse_photo(umpire):
    photographed(umpire)
    with pytest.raises(PictureError, match="last photo is still in use"):
        umpire.send_photo(BLANK)
    with pytest.raises(PictureError):
        umpire.send_photo(b"not a picture")
    restarted = Umpire()
    assert restarted.settled().picture
    [aim] = restarted.draft_cameras.aims(restarted.draft)
    assert (sorted(anchor.tag for anchor in aim.anchors), aim.advice) == (list(range(6)), [])
    assert restarted.started()[2] == jpeg(picture())


def test_a_first_photo_that_cannot_be_measured_is_shown_with_advice(umpire):
    umpire.new(layout=SMALL_TABLE)
    assert umpire.send_photo(BLANK).note
    assert umpire.settled().picture is None
    assert "No anchor card" in umpire.draft_cameras.aims(umpire.draft)[0].advice[0]
    assert umpire.draft_cameras.preview(umpire.draft, None).startswith(b"\xff\xd8")


def test_a_live_camera_runs_only_while_someone_looks(umpire, monkeypatch):
    umpire.new(layout=SMALL_TABLE)
    with PhoneCamera(picture()) as phone:
        umpire.do("add-camera", source=phone.address)
        assert phone.asked == []
        assert umpire.settled().cameras[0].size == CAMERA.size
        umpire.draft_cameras.close()
        monkeypatch.setattr(draft_cameras, "IDLE_SECONDS", 1.0)
        umpire.camera_report()
        deadline, sent = time.monotonic() + 30, None
        while sent != phone.sent or len(phone.asked) < 2:
            assert time.monotonic() < deadline
            sent = phone.sent
            time.sleep(0.5)
        assert not umpire.draft_cameras.seen(umpire.draft).cameras
