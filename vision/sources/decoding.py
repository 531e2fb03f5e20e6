"""From FFmpeg's frames to ours, without copying the grey plane."""

import threading

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from calibration.errors import PictureError
from vision.frame import Frame, Pixels
from vision.sources import hdr, limits

DECODER_OPTIONS = {"max_pixels": str(limits.VIDEO_PIXELS)}
_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}
_thread = threading.local()


def video_stream(container: av.container.InputContainer, name: str) -> av.VideoStream:
    """The main picture: a phone's first stream may be its sound, and a later one a thumbnail."""
    stream = container.streams.best("video")
    if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
        raise PictureError(f"{name} has no video that Vedette can decode. Use H.264, HEVC or MJPEG.")
    if stream.codec_context.width:
        limits.check_size(name, stream.codec_context.width, stream.codec_context.height, limits.VIDEO_PIXELS)
    stream.codec_context.options = dict(DECODER_OPTIONS)
    return stream


def upright(decoded: av.VideoFrame, time: float) -> Frame:
    turn = _TURNS.get(round(decoded.rotation / 90) * 90 % 360)

    def turned(pixels: Pixels) -> Pixels:
        return pixels if turn is None else np.asarray(cv2.rotate(pixels, turn))

    return Frame(turned(_grey(decoded)), lambda: turned(_colour(decoded)), time)


def _grey(decoded: av.VideoFrame) -> Pixels:
    form, plane = decoded.format, decoded.planes[0]
    if form.name.startswith(("yuv", "nv")) and plane.line_size > 0:
        shape, bits = (decoded.height, decoded.width), form.components[0].bits
        if bits == 8:
            return np.ndarray(shape, np.uint8, memoryview(plane), strides=(plane.line_size, 1))
        if form.name.startswith("yuv") and not form.is_big_endian:
            deep = np.ndarray(shape, np.uint16, memoryview(plane), strides=(plane.line_size, 2))
            return np.asarray(cv2.convertScaleAbs(deep, alpha=2.0 ** (8 - bits)))
    return _converted(decoded, "gray")


def _colour(decoded: av.VideoFrame) -> Pixels:
    pixels, curve = _converted(decoded, "bgr24"), decoded.color_trc
    return hdr.ordinary_colours(pixels, curve) if curve in (hdr.PQ, hdr.HLG) else pixels


def _converted(decoded: av.VideoFrame, form: str) -> Pixels:
    # A frame's own reformatter is not safe to share, and the tracker, page and recorder all ask for colour.
    if not hasattr(_thread, form):
        setattr(_thread, form, VideoReformatter())
    return np.asarray(getattr(_thread, form).reformat(decoded, format=form).to_ndarray())


def decode_jpeg(data: bytes, time: float) -> Frame | None:
    """One picture of an MJPEG stream, or None if it was spoilt on the way."""
    if not hasattr(_thread, "mjpeg"):
        _thread.mjpeg = av.CodecContext.create("mjpeg", "r")
        _thread.mjpeg.options = {**DECODER_OPTIONS, "err_detect": "explode"}
    try:
        decoded = _thread.mjpeg.decode(av.Packet(data)) if data else []
    except av.FFmpegError:
        return None
    if not decoded or min(decoded[0].width, decoded[0].height) < limits.SHORTEST_SIDE:
        return None
    return upright(decoded[0], time)
