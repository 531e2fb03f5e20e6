"""There is no camera to test with, so a stand-in plays a webcam with the usual bad habits."""

from itertools import islice
from types import SimpleNamespace
from typing import ClassVar

import cv2
import cv2_enumerate_cameras
import pytest

from calibration.errors import PictureError
from support.media import card, is_card
from vision.sources import open_source, usb

MJPG = cv2.VideoWriter.fourcc(*"MJPG")


class Webcam:
    """Gives its full size only when MJPG was asked for first, and repeats its last frame once unplugged."""

    opened: ClassVar[list] = []

    def __init__(self, index, _backend):
        self.index, self.settings, self.full, self.reads = index, {}, False, 0
        self.opened.append(self)

    def isOpened(self):
        return self.index != 9

    def set(self, key, value):
        self.settings[key] = value
        self.full |= key == cv2.CAP_PROP_FRAME_WIDTH and self.settings.get(cv2.CAP_PROP_FOURCC) == MJPG

    def get(self, key):
        return {cv2.CAP_PROP_FRAME_WIDTH: 160, cv2.CAP_PROP_FRAME_HEIGHT: 96}.get(
            key, self.settings.get(key, 0)
        )

    def read(self):
        self.reads += 1
        picture = card(125 + min(self.reads, 3))[:: 1 if self.full else 2]
        raw = self.settings.get(cv2.CAP_PROP_CONVERT_RGB) == 0
        return True, cv2.imencode(".jpg", picture)[1].reshape(1, -1) if raw else picture

    def release(self):
        self.opened.remove(self)


@pytest.fixture(autouse=True)
def plugged(monkeypatch):
    cameras = {0: "Integrated Camera", 2: "Brio 4K", 4: "Brio 4K", 9: "Busy"}

    def listed(_backend):
        return [SimpleNamespace(index=index, name=name) for index, name in cameras.items()]

    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", listed)
    monkeypatch.setattr(cv2, "VideoCapture", Webcam)
    monkeypatch.setattr(usb, "_SETTLE_SECONDS", 0)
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
    arrivals = list(islice(open_source("Brio 4K").connect(), 5))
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
