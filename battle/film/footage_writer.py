"""One camera's clean footage, written so that a crash spoils nothing already on disk.

Videos are NUT files: that container takes any codec, holds back no packet, and needs no index to be read.
"""

import io
import math
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import cast
from uuid import uuid4

import av
import cv2
import numpy as np

from battle.film.notes import VideoBegan, write_note
from vision.frame import Frame, Pixels
from vision.sources.arrival import COPIED, Arrival, Packet
from vision.sources.jpegs import reduced_colour

TICK = Fraction(1, 1000)
LEAD = 1.0  # seconds added to a video's clock, because reordered frames are decoded before they are shown
VIDEO_SECONDS = 600.0
REST_SECONDS = 2.0  # between the frames kept of a table where nothing stirs
JPEG_LOOK_SECONDS = 0.45  # between the JPEGs that are decoded, to see whether anything stirs
WIDEST = 2560  # pixels, where the picture has to be encoded
JPEG_WIDTH = 1900  # the least to which a JPEG is reduced for that


def yuv(pixels: Pixels) -> av.VideoFrame:
    """A BGR picture with even sides, ready to encode. OpenCV converts several times faster than FFmpeg."""
    planes = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2YUV_I420), np.uint8)
    frame = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
    frame.time_base = TICK
    return frame


def h264_stream(
    file: av.container.OutputContainer, size: tuple[int, int], rate: int | None, **options: str
) -> av.VideoStream:
    """A stream for frames from `yuv`. With no rate they come as they will, timed in ticks."""
    stream = file.add_stream("libx264", rate or 30, options)
    stream.width, stream.height = size
    stream.time_base = stream.codec_context.time_base = Fraction(1, rate) if rate else TICK
    # OpenCV's matrix is BT.601. A player that is not told so takes HD video for BT.709.
    context = stream.codec_context
    context.colorspace, context.color_primaries, context.color_trc, context.color_range = 6, 1, 1, 1
    context.thread_type = "AUTO"
    return stream


def _copied_stream(file: av.container.OutputContainer, size: tuple[int, int], packet: Packet) -> None:
    """Made from a template, because `add_mux_stream` takes no extradata, and holds packets until it finds some."""
    with av.open(io.BytesIO(), "w", "null") as scratch:
        template = scratch.add_stream(packet.codec)
        stream = file.add_stream_from_template(cast(av.VideoStream, template))
    stream.width, stream.height = size
    stream.time_base, stream.codec_context.extradata = TICK, packet.extradata


def thumbnail(frame: Frame) -> Pixels:
    step = max(1, frame.grey.shape[1] // 640)
    sparse = np.ascontiguousarray(frame.grey[::step, ::step])
    return np.asarray(cv2.resize(sparse, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), np.uint8)


class FootageWriter:
    """Copies a compressed stream. Single pictures are kept only while something stirs.

    They are encoded, unless they are JPEGs and `original` has them copied, which takes twenty times the room.
    """

    def __init__(self, folder: Path, source: int, original: bool = False) -> None:
        self._folder, self._source, self._original = folder.absolute(), source, original
        self._second_angle = False
        self._file: av.container.OutputContainer | None = None
        self._kind: object = None
        self._start = self._offset = 0.0
        self._tick = 0
        self._kept: Pixels | None = None
        self._kept_at = self._looked_at = self.stirred_at = -math.inf
        self._jpegs: list[tuple[float, tuple[int, int], Packet]] = []  # since the last look
        self._newest_jpeg: Arrival | None = None

    def write(self, time: float, arrival: Arrival) -> None:
        packet = arrival.packet
        if arrival.second_angle != self._second_angle:
            self.flush()
            self.close()
            self._second_angle = arrival.second_angle
        if packet and packet.codec == "mjpeg":
            self._jpegs.append((time, arrival.size, packet))
            self._newest_jpeg = arrival
            if not 0 <= time - self._looked_at < JPEG_LOOK_SECONDS:
                self.flush()
            return
        frame = arrival.frame()
        worth_keeping = frame is not None and self._worth_keeping(time, frame)
        if packet and packet.codec in COPIED:
            self._copy_stream(time, arrival.size, packet)
        elif worth_keeping and frame:
            self._encode(time, frame.colour())

    def flush(self) -> None:
        """Decodes the newest of the JPEGs that are held, and keeps them all if anything has stirred."""
        jpegs, newest = self._jpegs, self._newest_jpeg
        self._jpegs, self._newest_jpeg = [], None
        if newest:
            self._looked_at = time = jpegs[-1][0]
            if (frame := newest.frame()) and self._worth_keeping(time, frame):
                for taken, size, packet in jpegs if self.stirred_at == time else jpegs[-1:]:
                    if self._original:
                        self._copy_jpeg(taken, size, packet)
                    elif (pixels := reduced_colour(packet.data, JPEG_WIDTH)) is not None:
                        self._encode(taken, pixels)

    def close(self) -> None:
        file, self._file, self._kind = self._file, None, None
        if file:
            with suppress(av.FFmpegError, OSError):  # a video is whole without its index
                file.close()

    def _worth_keeping(self, time: float, frame: Frame) -> bool:
        small = thumbnail(frame)
        if self._kept is not None and self._kept.shape == small.shape:
            change = small.astype(np.int16) - self._kept
            # Taking off the mean ignores flickering lamps.
            if np.count_nonzero(np.abs(change - change.mean()) > 14) > 2:
                self.stirred_at = time
        if time - self.stirred_at > 0.5 and time - self._kept_at < REST_SECONDS:
            return False
        self._kept, self._kept_at = small, time
        return True

    def _due(self, time: float, kind: object) -> bool:
        return kind != self._kind or not 0 <= time - self._start < VIDEO_SECONDS

    def _open(self, time: float, kind: object) -> av.container.OutputContainer:
        self.close()
        name = f"camera-{self._source + 1}-{time:.0f}-{uuid4().hex[:6]}.nut"
        write_note(
            self._folder,
            VideoBegan(time=time, source=self._source, file=name, second_angle=self._second_angle),
        )
        self._file = av.open(self._folder / name, "w", "nut", container_options={"flush_packets": "1"})
        self._kind, self._start, self._tick = kind, time, -1
        return self._file

    def _next_tick(self, time: float) -> int:
        self._tick = max(self._tick + 1, round((time - self._start + LEAD) / TICK))
        return self._tick

    def _mux(self, packet: Packet, shown: float, decoded: float) -> None:
        assert self._file
        copy = av.Packet(packet.data)
        copy.stream, copy.time_base, copy.is_keyframe = self._file.streams[0], TICK, packet.keyframe
        copy.dts = self._next_tick(decoded)
        copy.pts = copy.dts + max(0, round((shown - decoded) / TICK))
        self._file.mux(copy)

    def _copy_jpeg(self, time: float, size: tuple[int, int], packet: Packet) -> None:
        if self._due(time, kind := ("mjpeg", size)):
            self._open(time, kind).add_mux_stream("mjpeg", width=size[0], height=size[1], time_base=TICK)
        self._mux(packet, time, time)

    def _copy_stream(self, time: float, size: tuple[int, int], packet: Packet) -> None:
        shown = time if packet.pts is None else packet.pts
        decoded = shown if packet.dts is None else packet.dts
        kind = packet.codec, size, packet.extradata
        # The camera's own clock gives smooth motion, but it drifts, and restarts with each connection.
        astray = abs(shown + self._offset - time) > 1
        if packet.keyframe and (astray or self._due(time, kind)):
            _copied_stream(self._open(time, kind), size, packet)
            self._offset = time - shown
        if kind == self._kind:
            self._mux(packet, shown + self._offset, decoded + self._offset)

    def _encode(self, time: float, pixels: Pixels) -> None:
        height, width = pixels.shape[:2]
        if max(width, height) > WIDEST:
            fit = WIDEST / max(width, height)
            width, height = round(width * fit), round(height * fit)
            pixels = np.asarray(cv2.resize(pixels, (width, height)), np.uint8)
        size = width // 2 * 2, height // 2 * 2
        if self._due(time, size):
            options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "24", "g": "90", "threads": "1"}
            h264_stream(self._open(time, size), size, None, **options)
        assert self._file
        frame = yuv(pixels[: size[1], : size[0]])
        frame.pts = self._next_tick(time)
        self._file.mux(self._file.streams.video[0].encode(frame))
