"""Against a real RTSP server, which CI installs. Elsewhere they are skipped unless it is on the PATH."""

import json
import os
import shutil
import socket
import subprocess
import threading
from contextlib import closing, contextmanager, suppress

import av
import pytest

from calibration.errors import PictureError
from support.media import card, is_card, until
from vision.sources import open_source
from vision.sources.feed import Feed

pytestmark = pytest.mark.skipif(
    not shutil.which("mediamtx") and not os.environ.get("CI"),
    reason="the RTSP server mediamtx is not installed",
)


@pytest.fixture
def host(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        place = free.getsockname()
    host = f"127.0.0.1:{place[1]}"
    settings = dict.fromkeys(
        ["api", "hls", "metrics", "playback", "pprof", "rtmp", "srt", "webrtc"], False
    ) | {
        "rtspAddress": host,
        "rtspTransports": ["tcp"],
        "authInternalUsers": [
            {"user": "phone", "pass": "phone", "permissions": [{"action": "publish"}]},
            {"user": "club", "pass": "hun@ter2", "permissions": [{"action": "read"}]},
        ],
        "paths": {"table": {}},
    }
    (tmp_path / "server.yml").write_text(json.dumps(settings), encoding="utf-8")

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(place) == 0

    with subprocess.Popen(["mediamtx", "server.yml"], cwd=tmp_path) as server:
        try:
            until(listening)
            yield host
        finally:
            server.terminate()


@contextmanager
def phone(host, shade):
    """Publishes H.264. Clearing the event that is yielded makes it hang."""
    running, done = threading.Event(), threading.Event()
    running.set()

    def publish():
        address, options = f"rtsp://phone:phone@{host}/table", {"rtsp_transport": "tcp"}
        with suppress(av.FFmpegError), av.open(address, "w", "rtsp", options) as output:
            stream = output.add_stream(
                "libx264", 20, {"g": "10", "tune": "zerolatency"}, width=160, height=96
            )
            while running.wait() and not done.wait(0.05):
                output.mux(stream.encode(av.VideoFrame.from_ndarray(card(shade), "bgr24")))

    thread = threading.Thread(target=publish)
    thread.start()
    try:
        yield running
    finally:
        done.set()
        running.set()
        thread.join()


def test_an_rtsp_camera_hangs_and_is_restarted(host):
    source, arrivals = open_source(f"rtsp://club:hun@ter2@{host}/table"), []
    with closing(Feed(source.name, source.connect, arrivals.append)) as feed:
        with phone(host, 128) as running:
            assert is_card(until(feed.take))
            packet = arrivals[-1].packet
            assert packet.codec == "h264"
            assert packet.extradata
            running.clear()
            until(lambda: feed.status.state == "lost")
            assert "ter2" not in repr(feed.status)
        with phone(host, 200):
            until(lambda: (frame := feed.take()) and frame.grey[48, 80] > 170)


def test_a_wrong_password_is_explained(host):
    with pytest.raises(PictureError, match="refused the user name or password"):
        next(iter(open_source(f"rtsp://club:wrong@{host}/table")))
