import threading
import traceback
from contextlib import closing

import cv2
import numpy as np
import pytest

from calibration.errors import PictureError
from support.media import PhoneCamera, card, is_card, until
from vision.sources import feed as feeds
from vision.sources import open_source
from vision.sources.arrival import Arrival
from vision.sources.feed import Feed
from vision.sources.jpegs import jpeg_arrival
from vision.sources.trial import camera_report


def jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


def feed_of(address, tap=None):
    source = open_source(address)
    return closing(Feed(source.name, source.connect, tap))


def test_an_mjpeg_stream_gives_frames_and_its_own_jpegs():
    arrivals = []
    with PhoneCamera(card()) as camera, feed_of(camera.address, arrivals.append) as feed:
        assert is_card(until(feed.take))
        until(lambda: len(arrivals) > 10)
        assert (feed.status.state, feed.status.size) == ("live", (160, 96))
        assert feed.status.rate > 0
        assert (arrivals[-1].packet.codec, arrivals[-1].packet.data) == ("mjpeg", camera.jpeg)


def test_a_slow_reader_gets_the_newest_frame():
    arrivals = []
    with PhoneCamera(card(20)) as camera, feed_of(camera.address, arrivals.append) as feed:
        until(lambda: len(arrivals) > 5)
        camera.show(card(200))
        until(lambda: arrivals[-1].packet.data == camera.jpeg)
        assert feed.take().grey[48, 80] > 190


def test_a_camera_that_hangs_is_noticed_and_comes_back():
    assert feeds.SILENCE_SECONDS < 3
    with PhoneCamera(card(20)) as camera, feed_of(camera.address) as feed:
        until(feed.take)
        camera.running.clear()
        until(lambda: feed.status.state == "lost")
        assert camera.host in feed.status.problem
        assert feed.status.rate == 0
        camera.show(card(200))
        camera.running.set()
        until(lambda: (frame := feed.take()) and frame.grey[48, 80] > 190)
        assert (feed.status.state, feed.status.problem) == ("live", "")
        assert len(camera.asked) > 1


def test_a_read_that_never_returns_is_left_behind(monkeypatch):
    monkeypatch.setattr(feeds, "SILENCE_SECONDS", 0.1)
    driver, connections = threading.Event(), []

    def connect():
        connections.append(1)
        yield jpeg_arrival(jpeg(card()))
        driver.wait()

    with closing(Feed("webcam", connect)) as feed:
        until(lambda: feed.status.state == "lost")
        until(lambda: len(connections) > 1)
        driver.set()


def test_a_spoilt_jpeg_is_skipped():
    arrivals = []
    with PhoneCamera(card()) as camera, feed_of(camera.address, arrivals.append) as feed:
        until(feed.take)
        camera.jpeg = camera.jpeg[: len(camera.jpeg) * 3 // 4]
        until(lambda: arrivals[-1].packet.data == camera.jpeg)
        assert feed.take() is None
        camera.show(card())
        assert is_card(until(feed.take))


WHOLE = jpeg(card())
SIZE_AT = WHOLE.index(b"\xff\xc0") + 5
UNDECODABLE = {
    "random": (np.random.default_rng(0).bytes(3000), "can't be decoded"),
    "cut": (WHOLE[: len(WHOLE) * 3 // 4], "can't be decoded"),
    "cut and closed": (WHOLE[: len(WHOLE) * 3 // 4] + WHOLE[-2:], "can't be decoded"),
    "huge": (WHOLE[:SIZE_AT] + (6000).to_bytes(2) + (8000).to_bytes(2) + WHOLE[SIZE_AT + 4 :], "8000×6000"),
}


@pytest.mark.parametrize("fault", UNDECODABLE)
def test_only_a_decoded_picture_is_a_sign_of_life(fault, monkeypatch):
    monkeypatch.setattr(feeds, "SILENCE_SECONDS", 1.2)
    with PhoneCamera(card()) as camera, feed_of(camera.address) as feed:
        until(lambda: feed.status.state == "live")
        camera.jpeg, said = UNDECODABLE[fault]
        until(lambda: said in feed.status.problem)
        assert (feed.status.state, feed.take()) == ("lost", None)
        camera.show(card())
        assert is_card(until(feed.take))


def test_a_camera_is_not_live_until_a_picture_of_it_is_decoded():
    asked, release = [], threading.Event()

    def connect():
        yield Arrival(lambda: asked.append(1), (160, 96))
        asked.append(2)
        release.wait()

    with closing(Feed("webcam", connect)) as feed:
        until(lambda: 2 in asked)
        assert (asked, feed.status.state) == ([1, 2], "connecting")
        release.set()


@pytest.mark.parametrize(
    "data", [WHOLE[:-2] + bytes(20) + WHOLE[-2:], WHOLE + bytes(20)], ids=["in", "after"]
)
def test_a_webcams_padding_spoils_nothing(data):
    assert is_card(jpeg_arrival(data).frame())


def test_a_password_with_odd_characters_works_and_is_never_shown():
    with PhoneCamera(card(), login="club:p@ss/w#rd?") as camera:
        source = open_source(f"http://club:p@ss/w#rd?@{camera.host}/video")
        with closing(iter(source)) as frames:
            assert is_card(next(frames))
        assert source.name == camera.address


@pytest.mark.parametrize(
    ("login", "path", "said"),
    [
        ("club:other", "/video", "refused the user name or password"),
        (None, "/nothing", "no stream at that path"),
        (None, "/", "not an MJPEG or RTSP stream"),
        (None, "/list.m3u8", "not an MJPEG or RTSP stream"),
    ],
)
def test_a_wrong_address_is_explained_without_its_password(login, path, said, caplog):
    with PhoneCamera(card(), login) as camera:
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{camera.address}.ts\n#EXT-X-ENDLIST\n"
        camera.pages["/"] = "text/html", b"<html>Camera settings</html>"
        camera.pages["/list.m3u8"] = "application/vnd.apple.mpegurl", playlist.encode()
        source = open_source(f"http://club:hunter2@{camera.host}{path}")
        with pytest.raises(PictureError, match=said) as refusal:
            next(iter(source))
        assert "hunter2" not in "".join(traceback.format_exception(refusal.value)) + caplog.text
        assert set(camera.asked) == {path}


def test_the_report_gives_the_size_and_rate_delivered():
    with PhoneCamera(card()) as camera:
        (line,) = camera_report([camera.address])
    assert line.startswith(f'"{camera.address}": 160×96 at ')
