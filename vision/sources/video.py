"""Video files as phones save them: rotated, 10-bit, at a variable rate, or cut short."""

import logging
import math
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from calibration.errors import PictureError
from vision.frame import Frame
from vision.sources.decoding import DECODER_OPTIONS, upright, video_stream

log = logging.getLogger(__name__)

Samples = NDArray[np.int16]  # of sound, with a column for each channel
SOUND_RATE = 48_000

# FFmpeg is handed an open file, and allowed no protocol and no playlist format, so it can open nothing else.
_SEALED = {"format_whitelist": "mov,matroska,avi,mpegts,mpeg,asf,flv", "protocol_whitelist": "none"}


@contextmanager
def _opened(path: Path) -> Iterator[tuple[av.container.InputContainer, av.VideoStream]]:
    try:
        file = path.open("rb")
    except OSError as problem:
        raise PictureError(f"{path} can't be read: {problem.strerror}. Check its name and folder.") from None
    with file:
        try:
            container = av.open(
                file, "r", options=dict(DECODER_OPTIONS), container_options=_SEALED, metadata_errors="ignore"
            )
        except (av.FFmpegError, OSError):
            file.seek(0)
            if file.read(8)[4:] == b"ftyp":
                raise PictureError(
                    f"{path} is a video that was cut short before its index was written. "
                    "Copy it from the camera again."
                ) from None
            raise PictureError(
                f"{path} is not a photo or video that Vedette reads. Use JPEG, PNG, HEIC, MP4, MOV or MKV."
            ) from None
        with container:
            yield container, video_stream(container, str(path))


def video_length(path: Path) -> float | None:
    """Seconds, where the file says."""
    with _opened(path) as (container, stream):
        return _length(container, stream)


def _length(container: av.container.InputContainer, stream: av.VideoStream) -> float | None:
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return container.duration / av.time_base if container.duration else None


def video_rate(path: Path) -> float:
    """Its frames a second, on average."""
    with _opened(path) as (_, stream):
        return float(stream.average_rate or 30)


def has_sound(path: Path) -> bool:
    with _opened(path) as (container, _):
        return any(stream.codec_context for stream in container.streams.audio)


def video_sound(path: Path) -> Generator[tuple[float, Samples]]:
    """Its sound in stereo, in pieces timed as `video_frames` are. It ends where it is damaged."""
    with _opened(path) as (container, video), suppress(av.FFmpegError, ValueError):
        stream = next(stream for stream in container.streams.audio if stream.codec_context)
        resampler = av.AudioResampler("s16", "stereo", SOUND_RATE)
        start, end = float((video.start_time or 0) * (video.time_base or 0)), -math.inf
        for decoded in container.decode(stream):
            for frame in resampler.resample(decoded):
                time = max(end, 0) if frame.time is None else frame.time - start
                if time < end - 1:  # joined clips start their clocks again
                    start, time = start + time - end, end
                end = time + frame.samples / SOUND_RATE
                yield time, np.asarray(frame.to_ndarray(), np.int16).reshape(-1, 2)


def video_frames(path: Path) -> Generator[Frame]:
    with _opened(path) as (container, stream):
        stream.thread_type = "AUTO"
        step = 1 / float(stream.average_rate or 30)
        faults: list[Exception] = []
        start, time = None, -step
        for decoded in _decoded(container, stream, faults):
            stamp = time + step + (start or 0) if decoded.pts is None else decoded.time
            if start is None:
                start = stamp
            elif stamp - start <= time:  # joined clips start their clocks again
                start = stamp - time - step
            time = stamp - start
            yield upright(decoded, time)
        if start is None:
            raise PictureError(f"{path} has no frame that can be decoded. Copy it from the camera again.")
        if faults or time < (_length(container, stream) or 0) - max(1.0, 3 * step):
            log.warning("%s is damaged or cut short. It was read as far as %.1f s.", path, time)


def _decoded(
    container: av.container.InputContainer, stream: av.VideoStream, faults: list[Exception]
) -> Iterator[av.VideoFrame]:
    """Every frame that can be had: a bad packet is skipped, and a bad container ends the video."""
    try:
        for packet in container.demux(stream):
            if packet.size and packet.is_corrupt:
                faults.append(EOFError())
            elif packet.size:
                try:
                    yield from stream.decode(packet)
                except av.FFmpegError as fault:
                    faults[:] = [fault]
    except (av.FFmpegError, OSError, IndexError) as fault:
        faults.append(fault)
    try:
        yield from stream.decode(None)
    except av.FFmpegError as fault:
        faults.append(fault)
