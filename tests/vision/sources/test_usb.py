"""There is no camera to test with, so a stand-in plays a webcam with the usual bad habits."""

import sys
from contextlib import closing
from itertools import islice
from types import SimpleNamespace
from typing import ClassVar

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from calibration.errors import PictureError
from support.media import card, is_card, until
from vision.live_tracker import LiveTracker
from vision.sources import feed as feeds
from vision.sources import focus, macos, open_source, usb
from vision.sources.arrival import Arrival, Waiting
from vision.sources.feed import Feed

MJPG, YUY2 = cv2.VideoWriter.fourcc(*"MJPG"), cv2.VideoWriter.fourcc(*"YUY2")
AUTOFOCUS = cv2.CAP_PROP_AUTOFOCUS


class Webcam:
    """Gives its full size only when MJPG was asked for first, and repeats its last frame once unplugged."""

    opened: ClassVar[list] = []
    widest_mjpg, first_good, last_good, sharp_from = 3840, 1, 4, 0

    def __init__(self, index, _backend):
        self.index, self.settings, self.full, self.reads = index, {AUTOFOCUS: 1}, False, 0
        self.focusing = []  # each setting of the autofocus, with the reads before it
        self.opened.append(self)

    def isOpened(self):
        return self.index != 9

    def set(self, key, value):
        self.settings[key] = value
        self.full |= key == cv2.CAP_PROP_FRAME_WIDTH and self.settings.get(cv2.CAP_PROP_FOURCC) == MJPG
        if key == AUTOFOCUS:
            self.focusing.append((value, self.reads))
        return True

    def get(self, key):
        if key == cv2.CAP_PROP_FOURCC and self.settings[cv2.CAP_PROP_FRAME_WIDTH] > self.widest_mjpg:
            return YUY2
        return self.settings.get(key, 0)

    def read(self):
        self.reads += 1
        if self.reads < self.first_good:
            return False, None
        picture = card(125 + min(self.reads, self.last_good) % 3)[:: 1 if self.full else 2]
        if self.reads < self.sharp_from:
            picture = np.roll(picture, (20, 30), axis=(0, 1))
            picture = cv2.GaussianBlur(picture, (0, 0), 1 + 3 * (self.reads // 3 % 2))
        raw = self.settings.get(cv2.CAP_PROP_CONVERT_RGB) == 0
        return True, cv2.imencode(".jpg", picture)[1].reshape(1, -1) if raw else picture

    def release(self):
        self.opened.remove(self)


def pictures(source):
    with closing(source.connect()) as arrivals:
        yield from (arrival for arrival in arrivals if isinstance(arrival, Arrival))


@pytest.fixture(autouse=True)
def plugged(monkeypatch):
    cameras = {0: "Integrated Camera", 2: "Brio 4K", 4: "Brio 4K", 9: "Busy"}

    def listed(_backend):
        return [SimpleNamespace(index=index, name=name) for index, name in cameras.items()]

    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", listed)
    monkeypatch.setattr(cv2, "VideoCapture", Webcam)
    monkeypatch.setattr(focus, "MOST_SECONDS", 0)
    return cameras


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("brio 4k", "Brio 4K"),
        ("4", "Brio 4K #2"),
        ("integrated", "Integrated Camera"),
        ("camera:Later", "Later"),
    ],
)
def test_a_camera_is_named_in_several_ways(text, name):
    assert (open_source(text).kind, open_source(text).name) == ("camera", name)


def test_a_part_of_two_names_is_not_guessed():
    with pytest.raises(PictureError, match='"Brio 4K" and "Brio 4K #2"'):
        open_source("brio")


@pytest.mark.parametrize("backend", [cv2.CAP_V4L2, cv2.CAP_DSHOW])
def test_mjpg_is_asked_for_first_and_stale_frames_do_not_count(backend, monkeypatch):
    monkeypatch.setattr(usb, "_BACKEND", backend)
    arrivals = list(islice(pictures(open_source("Brio 4K")), 5))
    assert is_card(arrivals[0].frame())
    assert (arrivals[0].packet is not None) == (backend == cv2.CAP_V4L2)
    assert [arrival.size for arrival in arrivals] == [(160, 96)] * 3 + [(0, 0)] * 2
    assert Webcam.opened == []


def test_a_camera_is_found_again_under_a_new_number(plugged):
    source = open_source("0")
    plugged[6] = plugged.pop(0)
    arrivals = source.connect()
    next(arrivals)
    assert [camera.index for camera in Webcam.opened] == [6]
    arrivals.close()


@pytest.mark.parametrize(
    ("text", "said"), [("Busy", "Close any other program"), ("camera:Later", "plugged in")]
)
def test_a_camera_that_cannot_be_had_is_explained(text, said):
    with pytest.raises(PictureError, match=said):
        next(iter(open_source(text)))


@pytest.mark.parametrize(("widest", "asked"), [(3840, 3840), (1920, 1920), (0, 3840)])
def test_the_size_is_stepped_down_until_mjpg_is_granted(widest, asked, monkeypatch):
    monkeypatch.setattr(Webcam, "widest_mjpg", widest)
    with closing(pictures(open_source("Brio 4K"))) as arrivals:
        assert is_card(next(arrivals).frame())
        assert Webcam.opened[0].settings[cv2.CAP_PROP_FRAME_WIDTH] == asked


def test_autofocus_is_locked_once_it_has_settled_and_given_back_on_closing(monkeypatch):
    monkeypatch.setattr(Webcam, "last_good", 1000)
    monkeypatch.setattr(Webcam, "sharp_from", 30)  # twice as long as the least wait
    monkeypatch.setattr(focus, "MOST_SECONDS", 5)
    clock = SimpleNamespace(monotonic=lambda: Webcam.opened[0].reads / 10, perf_counter_ns=int)
    monkeypatch.setattr(focus, "time", clock)
    with closing(pictures(open_source("Brio 4K"))) as arrivals:
        assert is_card(next(arrivals).frame())
        (camera,) = Webcam.opened
    (on, _), (off, locked_at), (restored, _) = camera.focusing
    assert (on, off, restored) == (1, 0, 1)
    assert 36 <= locked_at < 50


def test_refocusing_shows_the_tracker_another_lens(monkeypatch):
    monkeypatch.setattr(Webcam, "last_good", 10**9)
    with LiveTracker(None, ["Brio 4K"]) as live_tracker:
        lens = until(lambda: live_tracker.raw(0))[0].lens
        assert live_tracker.statuses[0].can_refocus
        live_tracker.refocus(0)
        until(lambda: live_tracker.raw(0)[0].lens != lens)
        assert [value for value, _ in Webcam.opened[0].focusing] == [1, 0, 1, 0]
        with pytest.raises(PictureError, match="can't be focused"):
            live_tracker.refocus(1)


def test_a_slow_first_picture_is_waited_for(monkeypatch):
    monkeypatch.setattr(Webcam, "first_good", 6)
    monkeypatch.setattr(Webcam, "last_good", 10**9)
    assert is_card(next(iter(open_source("Brio 4K"))))


def test_a_camera_that_never_starts_or_freezes_is_lost(monkeypatch):
    monkeypatch.setattr(usb, "_FIRST_SECONDS", 0.1)
    monkeypatch.setattr(feeds, "SILENCE_SECONDS", 0.2)
    monkeypatch.setattr(feeds, "_CHECK_SECONDS", 0)
    with closing(Feed("Brio", open_source("Brio 4K").connect)) as feed:
        until(lambda: "frozen" in feed.status.problem)
    monkeypatch.setattr(Webcam, "first_good", 10**9)
    with pytest.raises(PictureError, match="sending no pictures"):
        next(iter(open_source("Brio 4K")))


@pytest.fixture
def mac(monkeypatch):
    """The little of AVFoundation that is used. Its `answer` is the permission's state."""
    mac = SimpleNamespace(answer=0, asked=0, on_run=lambda: None)

    def ask(_video, _handler):
        mac.asked += 1

    framework = SimpleNamespace(
        AVMediaTypeVideo="vide",
        AVCaptureDevice=SimpleNamespace(
            authorizationStatusForMediaType_=lambda _video: mac.answer,
            requestAccessForMediaType_completionHandler_=ask,
        ),
        NSDate=SimpleNamespace(date=object),
        NSRunLoop=SimpleNamespace(
            currentRunLoop=lambda: SimpleNamespace(runUntilDate_=lambda _: mac.on_run())
        ),
    )
    monkeypatch.setitem(sys.modules, "AVFoundation", framework)
    monkeypatch.setattr(macos, "IS_MACOS", True)
    monkeypatch.setattr(usb, "_BACKEND", cv2.CAP_AVFOUNDATION)
    monkeypatch.setattr(Webcam, "last_good", 10**9)
    return mac


def test_macos_is_asked_once_and_its_answer_waited_for(mac):
    with closing(Feed("Brio", open_source("Brio 4K").connect)) as feed:
        until(lambda: "Choose Allow" in feed.status.problem)
        assert (feed.status.state, Webcam.opened) == ("connecting", [])
        mac.answer = 3
        assert is_card(until(feed.take))
        assert (mac.asked, feed.status.problem) == (1, "")


def test_a_refusal_by_macos_says_where_to_change_it(mac):
    arrivals = open_source("Brio 4K").connect()
    assert isinstance(next(arrivals), Waiting)
    mac.answer = 2
    with pytest.raises(PictureError, match="Privacy & Security"):
        next(arrivals)


def test_a_reader_runs_macos_main_loop_so_that_a_camera_is_noticed(mac, plugged):
    mac.on_run = lambda: plugged.update({7: "Later"})
    mac.answer = 3
    with closing(iter(open_source("Brio 4K"))) as frames:
        next(frames)
    assert usb.find_camera("Later").index == 7
