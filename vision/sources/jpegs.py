"""Single JPEGs from a camera, decoded only when somebody looks, and in grey unless colour is wanted."""

from functools import cache, partial

import simplejpeg

from vision.frame import Frame, Pixels
from vision.sources import limits
from vision.sources.arrival import Arrival, Packet


def jpeg_arrival(data: bytes, name: str = "The camera's picture") -> Arrival:
    """Refuses a picture that is too large or too small. One that is spoilt has no frame."""
    try:
        height, width, *_ = simplejpeg.decode_jpeg_header(data, strict=False)
    except (ValueError, KeyError):
        return Arrival(lambda: None, (0, 0))
    limits.check_size(name, width, height, limits.VIDEO_PIXELS)
    return Arrival(cache(partial(_frame, data)), (width, height), Packet(data, "mjpeg"))


def _frame(data: bytes) -> Frame | None:
    try:
        grey = simplejpeg.decode_jpeg(data, "GRAY")[..., 0]
    except ValueError:
        # Many webcams pad their pictures. This decoder takes that for damage, and FFmpeg's slower one doesn't.
        from vision.sources.decoding import decode_jpeg

        return decode_jpeg(data, 0.0)
    return Frame(grey, partial(_colour, data))


def reduced_colour(data: bytes, width: int) -> Pixels | None:
    """Decoded at the least size that is this wide, which is quicker than shrinking it afterwards."""
    try:
        pixels: Pixels = simplejpeg.decode_jpeg(data, "BGR", fastupsample=True, min_width=width)
    except ValueError:
        return frame.colour() if (frame := _frame(data)) else None
    return pixels


def _colour(data: bytes) -> Pixels:
    pixels: Pixels = simplejpeg.decode_jpeg(data, "BGR", fastupsample=True)
    return pixels
