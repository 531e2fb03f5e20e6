"""One connection to a camera that FFmpeg reads: RTSP, or MPEG-TS over HTTP."""

from collections.abc import Generator

import av

from calibration.errors import PictureError
from vision.frame import Frame
from vision.sources.addresses import NO_ANSWER, NO_STREAM, NOT_VIDEO, WRONG_LOGIN, checked_address, redact
from vision.sources.arrival import Arrival, Packet
from vision.sources.decoding import DECODER_OPTIONS, upright, video_stream
from vision.sources.jpegs import jpeg_arrival

_OPEN_SECONDS, _READ_SECONDS = 4.0, 2.5
_RTSP = {
    "format_whitelist": "rtsp,mpegts",
    "protocol_whitelist": "rtsp,rtsps,rtp,tcp,tls",
    "rtsp_transport": "tcp",  # UDP over a hall's Wi-Fi smears the picture
    "allowed_media_types": "video",
}
# No playlist format is allowed, so the camera can't send FFmpeg on to files or other streams.
_HTTP = {"format_whitelist": "mpegts", "protocol_whitelist": "http,https,tcp,tls"}
_QUICK_START = {"analyzeduration": "100000", "fpsprobesize": "0"}


def stream_arrivals(address: str) -> Generator[Arrival]:
    """Pictures until the connection ends. FFmpeg's own messages hold the password, so none is passed on."""
    url, name = checked_address(address), redact(address)
    try:
        with av.open(
            url,
            "r",
            options=dict(DECODER_OPTIONS),
            container_options={**(_RTSP if url.startswith("rtsp") else _HTTP), **_QUICK_START},
            timeout=(_OPEN_SECONDS, _READ_SECONDS),
            metadata_errors="ignore",
        ) as container:
            stream = video_stream(container, name)
            stream.thread_type = "SLICE"  # threading by frames would hold the newest ones back
            for packet in container.demux(stream):
                if packet.size:
                    yield _arrival(packet, stream)
    except (av.FFmpegError, OSError) as problem:
        explained = f"{name} {_explain(problem)}"
    else:
        return
    raise PictureError(explained)


def _arrival(packet: "av.Packet[av.VideoStream]", stream: av.VideoStream) -> Arrival:
    codec, data = stream.codec_context, bytes(packet)
    if codec.name == "mjpeg":
        return jpeg_arrival(data)
    try:
        decoded = stream.decode(packet)
    except av.FFmpegError:  # the next key frame mends it
        decoded = []

    def frame() -> Frame | None:
        return upright(decoded[-1], 0.0) if decoded and not decoded[-1].is_corrupt else None

    pts, dts = (None if n is None else float(n * packet.time_base) for n in (packet.pts, packet.dts))
    copy = Packet(data, codec.name, packet.is_keyframe, codec.extradata, pts, dts)
    return Arrival(frame, (codec.width, codec.height), copy)


def _explain(problem: Exception) -> str:
    match problem:
        case av.HTTPUnauthorizedError() | av.HTTPForbiddenError():
            return WRONG_LOGIN
        case av.HTTPNotFoundError():
            return NO_STREAM
        case av.InvalidDataError() | av.ArgumentError():
            return NOT_VIDEO
    return NO_ANSWER
