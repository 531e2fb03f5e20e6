"""Video files as phones save them: rotated, 10-bit, at a variable rate, or cut short."""

import logging
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import av

from calibration.errors import PictureError
from vision.frame import Frame
from vision.sources.decoding import DECODER_OPTIONS, upright, video_stream

log = logging.getLogger(__name__)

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
