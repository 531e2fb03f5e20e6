from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from calibration.anchors import Anchor
from calibration.camera import Prior
from calibration.errors import PictureError
from calibration.tags import bitmap
from support.aiming import looking_at
from support.media import PhoneCamera, card, until, write_video
from vision.live_tracker import LiveTracker
from vision.roster import TagMount, TagRoster
from vision.sources import feed
from vision.tracking.tracker import Tracker

CAMERA = looking_at((12, 8), (11, 5, 24), (800, 600), 680)
ANCHORS = tuple(Anchor(tag, 2.0, at) for tag, at in enumerate([(2, 2), (22, 2), (2, 14), (22, 14)]))
ROSTER = TagRoster((24, 16), ANCHORS, (TagMount(20, "line", 1.2), TagMount(21, "gun", 1.2)))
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


def is_at(live_tracker, stand, place, state="seen"):
    fix = live_tracker.fixes.get(stand)
    return fix and fix.state == state and np.hypot(fix.x - place[0], fix.y - place[1]) < 0.1


def test_a_live_camera_is_followed_through_a_move_and_a_hang(monkeypatch):
    monkeypatch.setattr(feed, "SILENCE_SECONDS", 1.0)
    with (
        PhoneCamera(table(), "club:hunter2") as phone,
        LiveTracker(ROSTER, [f"http://club:hunter2@{phone.host}/video"], PRIORS) as live_tracker,
    ):
        until(lambda: is_at(live_tracker, "line", (8, 8)))
        revision = live_tracker.revision
        phone.show(table(line=(11, 12)))
        (move,) = until(live_tracker.take_moves)
        assert (move.stand, move.distance) == ("line", pytest.approx(5, abs=0.1))
        assert is_at(live_tracker, "line", (11, 12))
        assert live_tracker.revision > revision
        assert live_tracker.take_moves() == []

        phone.running.clear()
        until(lambda: is_at(live_tracker, "line", (11, 12), "held"))
        assert phone.host in live_tracker.warnings[0]
        assert "hunter2" not in repr((live_tracker.warnings, live_tracker.statuses))
        assert live_tracker.overhead(280).pixels.shape == (200, 280, 3)
        phone.running.set()
        until(lambda: is_at(live_tracker, "line", (11, 12)))


def test_stands_are_held_and_players_warned_while_a_cameras_pictures_cannot_be_decoded():
    with PhoneCamera(table()) as phone, LiveTracker(ROSTER, [phone.address], PRIORS) as live_tracker:
        until(lambda: is_at(live_tracker, "line", (8, 8)))
        phone.jpeg = phone.jpeg[: len(phone.jpeg) // 2]
        until(lambda: is_at(live_tracker, "line", (8, 8), "held"))
        assert "can't be decoded" in live_tracker.warnings[0]


def test_a_video_waits_while_paused_and_passes_every_frame_to_a_tap(tmp_path):
    path, tapped = write_video(tmp_path / "v.mp4", [table()] * 3 + [table(gun=(16, 10))] * 12), []
    with LiveTracker(ROSTER, [str(path)], PRIORS, paused=True) as live_tracker:
        assert live_tracker.wait_ready(20)
        assert is_at(live_tracker, "gun", (16, 6))
        assert live_tracker.statuses[0].state == "paused"
        live_tracker.tap(lambda index, time, arrival: tapped.append(time))
        live_tracker.tap(lambda *_: 1 / 0)
        resumed = live_tracker.now()
        live_tracker.pause(False)
        until(lambda: live_tracker.statuses[0].state == "ended")
        until(lambda: is_at(live_tracker, "gun", (16, 10)))
    assert len(tapped) == 14
    assert tapped[-1] - resumed > 1.1  # no faster than it was filmed


def test_a_looped_video_goes_round_again(tmp_path):
    tapped = []
    with LiveTracker(None, [str(write_video(tmp_path / "v.mp4", [card()] * 2))], loop=True) as live_tracker:
        untap = live_tracker.tap(lambda *delivery: tapped.append(delivery))
        until(lambda: len(tapped) > 4)
        untap()


def test_set_up_previews_first_and_adds_anchors_and_tags_as_it_goes(tmp_path):
    (tmp_path / "table.png").write_bytes(photo(table()))
    with LiveTracker(None, [str(tmp_path / "table.png")]) as live_tracker:
        assert live_tracker.wait_ready(20)
        frame, camera = live_tracker.raw(0)
        assert (frame.grey.shape, camera, live_tracker.overhead()) == ((600, 800), None, None)

        live_tracker.set_roster(replace(ROSTER, mounts=ROSTER.mounts[:1]), PRIORS)
        assert live_tracker.wait_ready(20)
        assert live_tracker.raw(0)[1].position == pytest.approx(CAMERA.position, abs=1)
        assert ([stray.tag for stray in live_tracker.unknown], list(live_tracker.fixes)) == ([21], ["line"])

        live_tracker.set_roster(ROSTER)
        assert live_tracker.wait_ready(20)
        assert is_at(live_tracker, "gun", (16, 6))
        assert live_tracker.unknown == ()


def test_a_game_from_photos():
    with LiveTracker(ROSTER) as live_tracker:
        assert (live_tracker.fixes, live_tracker.views()) == ({}, [])
        live_tracker.send_photo(photo(table()))
        live_tracker.send_photo(photo(table(line=(8, 11))))
        assert [move.stand for move in live_tracker.take_moves()] == ["line"]
        with pytest.raises(PictureError, match="the photo"):
            live_tracker.send_photo(photo(card()))
        assert is_at(live_tracker, "line", (8, 11))
        assert live_tracker.views()[0].frame.grey.shape == (600, 800)
        assert live_tracker.raw(None)[1] is None


def test_a_photo_refused_for_wrong_anchors_is_tried_again():
    with LiveTracker(replace(ROSTER, anchors=ANCHORS[:1])) as live_tracker:
        with pytest.raises(PictureError):
            live_tracker.send_photo(photo(table()))
        live_tracker.set_roster(ROSTER)
        assert live_tracker.wait_ready(20)
        assert is_at(live_tracker, "line", (8, 8))


def test_a_hidden_stand_keeps_its_place_when_the_roster_grows():
    with LiveTracker(ROSTER) as live_tracker:
        live_tracker.send_photo(photo(table()))
        live_tracker.send_photo(photo(table(gun=None)))
        live_tracker.set_roster(replace(ROSTER, mounts=(*ROSTER.mounts, TagMount(22, "spare", 1.2))))
        assert live_tracker.wait_ready(20)
        assert live_tracker.fixes["gun"].state != "seen"
        assert live_tracker.fixes["gun"].x == pytest.approx(16, abs=0.1)


def test_a_fault_in_the_tracker_is_shown_and_outlived(tmp_path, monkeypatch):
    (tmp_path / "table.png").write_bytes(photo(table()))
    with monkeypatch.context() as broken:
        broken.setattr(Tracker, "update", lambda *_: 1 / 0)
        live_tracker = LiveTracker(ROSTER, [str(tmp_path / "table.png")], PRIORS)
        assert "fault" in until(lambda: live_tracker.warnings)[0]
    with live_tracker:
        until(lambda: is_at(live_tracker, "line", (8, 8)))
        assert live_tracker.warnings == []


def test_an_unreadable_file_is_shown_as_lost(tmp_path):
    (tmp_path / "notes.mp4").write_bytes(b"not a video")
    with LiveTracker(ROSTER, [str(tmp_path / "notes.mp4")]) as live_tracker:
        assert live_tracker.wait_ready(20)
        assert "notes.mp4 is not a photo or video" in live_tracker.warnings[0]
