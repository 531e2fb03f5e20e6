"""The ways in which real cameras bend MJPEG, and addresses that are something else."""

import io
from contextlib import closing
from itertools import islice

import cv2
import pytest

from calibration.errors import PictureError
from support.media import PhoneCamera, card, is_card, until, write_video
from vision.sources import open_source
from vision.sources.mjpeg import jpegs_in

PLAIN = cv2.imencode(".jpg", card())[1].tobytes()
THUMBNAIL = b"Exif\0\0" + cv2.imencode(".jpg", card(20)[::4, ::4])[1].tobytes()
JPEG = PLAIN[:2] + b"\xff\xe1" + (len(THUMBNAIL) + 2).to_bytes(2) + THUMBNAIL + PLAIN[2:]
TYPE, LENGTH = b"Content-Type: image/jpeg\r\n", b"Content-Length: %d\r\n" % len(JPEG)
PARTS = {
    "boundary first": b"--b\r\n" + TYPE + LENGTH + b"\r\n" + JPEG + b"\r\n",
    "boundary after": TYPE + LENGTH + b"X-Timestamp: 1.5\r\n\r\n" + JPEG + b"\r\n--b\r\n",
    "no type": b"\r\n--b\r\n" + LENGTH + b"\r\n" + JPEG,
    "no length": b"--b\r\n" + TYPE + b"\r\n" + JPEG + b"\r\n",
    "length of 0": b"--b\ncontent-length:0\n\n" + JPEG,
    "no headers": JPEG,
}


class Trickle(io.BytesIO):
    def read1(self, _size):
        return self.read(7)


@pytest.mark.parametrize("style", PARTS)
def test_each_picture_is_given_whole_without_waiting_for_the_next(style):
    body = Trickle(PARTS[style] * 3)
    jpegs = jpegs_in(body)
    assert next(jpegs) == JPEG
    assert body.tell() < len(PARTS[style]) + 7
    assert list(jpegs) == [JPEG] * 2


def test_the_stream_is_picked_up_again_after_rubbish():
    body = io.BytesIO(JPEG + bytes(300_000) + JPEG[:-200] + JPEG + JPEG)
    first, *between, last = jpegs_in(body)
    assert (first, last) == (JPEG, JPEG)
    assert b"" in between


@pytest.mark.parametrize("style", PARTS)
def test_every_style_of_stream_is_a_camera(style):
    with PhoneCamera(card()) as camera:
        camera.pages["/stream"] = "multipart/x-mixed-replace;boundary=b", PARTS[style] * 3
        arrivals = list(open_source(f"http://{camera.host}/stream").connect())
    assert [is_card(arrival.frame()) for arrival in arrivals] == [True] * 3


def test_a_snapshot_is_fetched_again_and_again():
    with PhoneCamera(card(), login="club:secret") as camera:
        camera.pages["/shot.jpg"] = "image/jpeg", JPEG
        with closing(iter(open_source(f"http://club:secret@{camera.host}/shot.jpg"))) as frames:
            assert all(is_card(frame) for frame in islice(frames, 3))
            camera.pages["/shot.jpg"] = (
                "application/octet-stream",
                cv2.imencode(".jpg", card(200))[1].tobytes(),
            )
            until(lambda: next(frames).grey[48, 80] > 190)


def test_only_the_first_picture_in_a_snapshot_counts():
    with PhoneCamera(card()) as camera:
        camera.pages["/shot.jpg"] = "image/jpeg", JPEG + cv2.imencode(".jpg", card(20))[1].tobytes()
        with closing(open_source(f"http://{camera.host}/shot.jpg").connect()) as arrivals:
            assert [arrival.packet.data for arrival in islice(arrivals, 3)] == [JPEG] * 3


def test_compressed_video_over_http_is_left_to_ffmpeg(tmp_path):
    clip = write_video(tmp_path / "clip.ts", [card()] * 30)
    with PhoneCamera(card()) as camera:
        camera.pages["/live.ts"] = "video/mp2t", clip.read_bytes()
        arrivals = list(open_source(f"http://{camera.host}/live.ts").connect())
    assert arrivals[-1].packet.codec == "h264"
    assert is_card(arrivals[-1].frame())


@pytest.mark.parametrize(
    ("kind", "page", "said"),
    [
        ("text/html", b"Camera settings" * 20_000, "is a web page"),
        ("text/plain", b"\n<!DOCTYPE html><img src=/video>", "is a web page"),
        ("application/json", b"{}", "nor a JPEG snapshot"),
        ("image/jpeg", b"", "nor a JPEG snapshot"),
    ],
    ids=["long page", "mislabelled page", "json", "nothing"],
)
def test_an_address_that_is_no_camera_is_called_what_it_is(kind, page, said):
    with PhoneCamera(card()) as camera:
        camera.pages["/"] = kind, page
        with pytest.raises(PictureError, match=said):
            next(iter(open_source(f"http://{camera.host}")))
