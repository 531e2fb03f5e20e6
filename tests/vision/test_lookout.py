from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from calibration.anchors import Anchor
from calibration.camera import Prior
from calibration.errors import PictureError
from calibration.tags import bitmap
from tests.calibration.aiming import looking_at
from tests.vision.sources.media import PhoneCamera, card, until, write_video
from vision.lookout import Lookout
from vision.roster import Mount, Roster
from vision.sources import feed
from vision.tracking.tracker import Tracker

CAMERA = looking_at((12, 8), (11, 5, 24), (800, 600), 680)
ANCHORS = tuple(Anchor(tag, 2.0, at) for tag, at in enumerate([(2, 2), (22, 2), (2, 14), (22, 14)]))
ROSTER = Roster((24, 16), ANCHORS, (Mount(20, "line", 1.2), Mount(21, "gun", 1.2)))
PRIORS = [Prior(height=24)]


@cache
def table(line=(8, 8), gun=(16, 6)):
    """A picture with the two stands at these places."""
    cloth = np.full((16 * 40, 24 * 40), 120, np.uint8)
    for tag, size, at in [*((a.tag, a.size, a.at) for a in ANCHORS), (20, 1.2, line), (21, 1.2, gun)]:
        if at:
            half, x, y = round(size * 25), at[0] * 40, (16 - at[1]) * 40
            cloth[y - half : y + half, x - half : x + half] = (
                bitmap("tag36h11", tag).repeat(half // 5, 0).repeat(half // 5, 1)
            )
    points = CAMERA.table_from_image(np.stack(np.meshgrid(*map(range, CAMERA.size)), axis=-1))
    places = (points * (40, -40) + (-0.5, 16 * 40 - 0.5)).astype(np.float32)
    return np.dstack(
        [cv2.remap(cv2.GaussianBlur(cloth, (0, 0), 0.8), places, None, cv2.INTER_LINEAR, borderValue=60)] * 3
    )


def photo(picture):
    return cv2.imencode(".png", picture)[1].tobytes()


def is_at(lookout, stand, place, state="seen"):
    fix = lookout.fixes.get(stand)
    return fix and fix.state == state and np.hypot(fix.x - place[0], fix.y - place[1]) < 0.1


def test_a_live_camera_is_followed_through_a_move_and_a_hang(monkeypatch):
    monkeypatch.setattr(feed, "SILENCE_SECONDS", 1.0)
    with (
        PhoneCamera(table(), "club:hunter2") as phone,
        Lookout(ROSTER, [f"http://club:hunter2@{phone.host}/video"], PRIORS) as lookout,
    ):
        until(lambda: is_at(lookout, "line", (8, 8)))
        revision = lookout.revision
        phone.show(table(line=(11, 12)))
        (move,) = until(lookout.take_moves)
        assert (move.stand, move.distance) == ("line", pytest.approx(5, abs=0.1))
        assert is_at(lookout, "line", (11, 12))
        assert lookout.revision > revision
        assert lookout.take_moves() == []

        phone.running.clear()
        until(lambda: is_at(lookout, "line", (11, 12), "held"))
        assert phone.host in lookout.warnings[0]
        assert "hunter2" not in repr((lookout.warnings, lookout.statuses))
        assert lookout.overhead(280).pixels.shape == (200, 280, 3)
        phone.running.set()
        until(lambda: is_at(lookout, "line", (11, 12)))


def test_a_video_waits_while_paused_and_passes_every_frame_to_a_tap(tmp_path):
    path, tapped = write_video(tmp_path / "v.mp4", [table()] * 3 + [table(gun=(16, 10))] * 12), []
    with Lookout(ROSTER, [str(path)], PRIORS, paused=True) as lookout:
        assert lookout.wait_ready(20)
        assert is_at(lookout, "gun", (16, 6))
        assert lookout.statuses[0].state == "paused"
        lookout.tap(lambda index, time, arrival: tapped.append(time))
        lookout.tap(lambda *_: 1 / 0)
        resumed = lookout.now()
        lookout.pause(False)
        until(lambda: lookout.statuses[0].state == "ended")
        until(lambda: is_at(lookout, "gun", (16, 10)))
    assert len(tapped) == 14
    assert tapped[-1] - resumed > 1.1  # no faster than it was filmed


def test_a_looped_video_goes_round_again(tmp_path):
    tapped = []
    with Lookout(None, [str(write_video(tmp_path / "v.mp4", [card()] * 2))], loop=True) as lookout:
        untap = lookout.tap(lambda *delivery: tapped.append(delivery))
        until(lambda: len(tapped) > 4)
        untap()


def test_set_up_previews_first_and_adds_anchors_and_tags_as_it_goes(tmp_path):
    (tmp_path / "table.png").write_bytes(photo(table()))
    with Lookout(None, [str(tmp_path / "table.png")]) as lookout:
        assert lookout.wait_ready(20)
        frame, camera = lookout.raw(0)
        assert (frame.grey.shape, camera, lookout.overhead()) == ((600, 800), None, None)

        lookout.set_roster(replace(ROSTER, mounts=ROSTER.mounts[:1]), PRIORS)
        assert lookout.wait_ready(20)
        assert lookout.raw(0)[1].position == pytest.approx(CAMERA.position, abs=1)
        assert ([stray.tag for stray in lookout.unknown], list(lookout.fixes)) == ([21], ["line"])

        lookout.set_roster(ROSTER)
        assert lookout.wait_ready(20)
        assert is_at(lookout, "gun", (16, 6))
        assert lookout.unknown == ()


def test_a_game_from_photos():
    with Lookout(ROSTER) as lookout:
        assert (lookout.fixes, lookout.views()) == ({}, [])
        lookout.send_photo(photo(table()))
        lookout.send_photo(photo(table(line=(8, 11))))
        assert [move.stand for move in lookout.take_moves()] == ["line"]
        with pytest.raises(PictureError, match="the photo"):
            lookout.send_photo(photo(card()))
        assert is_at(lookout, "line", (8, 11))
        assert lookout.views()[0].frame.grey.shape == (600, 800)
        assert lookout.raw(None)[1] is None


def test_a_photo_refused_for_wrong_anchors_is_tried_again():
    with Lookout(replace(ROSTER, anchors=ANCHORS[:1])) as lookout:
        with pytest.raises(PictureError):
            lookout.send_photo(photo(table()))
        lookout.set_roster(ROSTER)
        assert lookout.wait_ready(20)
        assert is_at(lookout, "line", (8, 8))


def test_a_hidden_stand_keeps_its_place_when_the_roster_grows():
    with Lookout(ROSTER) as lookout:
        lookout.send_photo(photo(table()))
        lookout.send_photo(photo(table(gun=None)))
        lookout.set_roster(replace(ROSTER, mounts=(*ROSTER.mounts, Mount(22, "spare", 1.2))))
        assert lookout.wait_ready(20)
        assert lookout.fixes["gun"].state != "seen"
        assert lookout.fixes["gun"].x == pytest.approx(16, abs=0.1)


def test_a_fault_in_the_tracker_is_shown_and_outlived(tmp_path, monkeypatch):
    (tmp_path / "table.png").write_bytes(photo(table()))
    with monkeypatch.context() as broken:
        broken.setattr(Tracker, "update", lambda *_: 1 / 0)
        lookout = Lookout(ROSTER, [str(tmp_path / "table.png")], PRIORS)
        assert "fault" in until(lambda: lookout.warnings)[0]
    with lookout:
        until(lambda: is_at(lookout, "line", (8, 8)))
        assert lookout.warnings == []


def test_an_unreadable_file_is_shown_as_lost(tmp_path):
    (tmp_path / "notes.mp4").write_bytes(b"not a video")
    with Lookout(ROSTER, [str(tmp_path / "notes.mp4")]) as lookout:
        assert lookout.wait_ready(20)
        assert "notes.mp4 is not a photo or video" in lookout.warnings[0]
