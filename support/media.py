"""Small pictures, videos and a camera on loopback, made on the spot."""

import threading
import time
from base64 import b64encode
from contextlib import suppress
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import cv2
import numpy as np


def card(shade=128):
    """BGR, 160×96, with a white top left corner and a red bottom right one, so that any turn or flip shows."""
    pixels = np.full((96, 160, 3), shade, np.uint8)
    pixels[:32, :48], pixels[64:, 112:] = 255, (0, 0, 255)
    return pixels


def is_card(frame, red=True):
    grey, colour = frame.grey, frame.colour()
    assert (grey.dtype, grey.shape, colour.dtype, colour.shape) == ("uint8", (96, 160), "uint8", (96, 160, 3))
    upright = grey[16, 24] > 225 and 115 < grey[48, 80] < 140 and grey[80, 136] < 100
    return upright and (not red or (colour[80, 136, 2] > 200 and colour[80, 136, 0] < 60))


def write_video(
    path, pictures, times=None, codec="libx264", form="yuv420p", turn=0, sound=False, options=None
):
    with av.open(str(path), "w", options=options or {}) as container:
        audio = container.add_stream("aac", rate=8000) if sound else None
        stream = container.add_stream(codec, rate=10, options={"g": "5", "x265-params": "log-level=none"})
        stream.height, stream.width = pictures[0].shape[:2]
        stream.pix_fmt, stream.codec_context.time_base = form, Fraction(1, 1000)
        if turn:
            stream.set_display_rotation(turn)
        for index, pixels in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="bgr24")
            frame.pts, frame.time_base = (
                round(1000 * (times[index] if times else index / 10)),
                Fraction(1, 1000),
            )
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if audio:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 1024), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            container.mux(audio.encode(silence) + audio.encode())
    return path


def until(condition, seconds=15):
    """The condition's first true value. The wait is long because it is only a guard against hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


class PhoneCamera(ThreadingHTTPServer):
    """Serves `picture` as MJPEG at /video, and `pages` as they are. Clear `running` to make it hang."""

    def __init__(self, picture, login=None, rate=25):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.show(picture)
        self.rate = rate
        self.login, self.pages, self.asked, self.sent = login, {}, [], 0
        self.running, self.closed = threading.Event(), threading.Event()
        self.running.set()
        self.host = f"127.0.0.1:{self.server_port}"
        self.address = f"http://{self.host}/video"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def show(self, picture):
        self.jpeg = cv2.imencode(".jpg", picture)[1].tobytes()

    def __exit__(self, *_):
        self.closed.set()
        self.running.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        camera = self.server
        camera.asked.append(self.path)
        if (
            camera.login
            and self.headers["Authorization"] != f"Basic {b64encode(camera.login.encode()).decode()}"
        ):
            self._start(401, {"WWW-Authenticate": 'Basic realm="camera"', "Content-Length": "0"})
        elif self.path in camera.pages:
            kind, page = camera.pages[self.path]
            self._start(200, {"Content-Type": kind, "Content-Length": str(len(page))})
            self.wfile.write(page)
        elif not self.path.startswith("/video"):
            self._start(404, {"Content-Length": "0"})
        else:
            self._start(200, {"Content-Type": "multipart/x-mixed-replace; boundary=picture"})
            with suppress(OSError):
                while camera.running.wait() and not camera.closed.wait(-time.monotonic() % (1 / camera.rate)):
                    jpeg = camera.jpeg
                    head = b"--picture\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                    self.wfile.write(head + jpeg + b"\r\n")
                    camera.sent += 1

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
