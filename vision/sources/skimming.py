"""Passes over frames of a large video that no other frame is built on, since decoding is most of tracking's cost."""

import av

LEAST_PIXELS = 8_000_000  # 4K; smaller frames decode fast enough
LEAST_RATE = 14  # frames a second, so that at least 7 are looked at


class Skimmer:
    """Never passes over two frames running, nor the last. Only H.264 in MP4, MOV or MKV is skimmed."""

    def __init__(self, stream: av.VideoStream, wanted: bool) -> None:
        codec, rate = stream.codec_context, float(stream.average_rate or 0)
        header = codec.extradata or b""
        fit = codec.name == "h264" and len(header) > 4 and header[0] == 1 and header[4] & 3 == 3
        large = codec.width * codec.height >= LEAST_PIXELS
        self._on = wanted and fit and large and rate >= LEAST_RATE
        # Smoothing block edges is a fifth of decoding. At 4K it never shows in the frames that no other is
        # built on, and leaving it out of all B-frames changes a picture by well under one grey level on average.
        self.unsmoothed = "bidir" if self._on else "noref" if large else "default"
        self._apart = 1.5 / (rate or 1)
        self._latest = -float("inf")
        self._passed: list[float] = []
        self._recent: list[float] = []

    def passes_over(self, packet: "av.Packet[av.VideoStream]") -> bool:
        if not self._on or packet.pts is None or packet.time_base is None:
            return False
        time = float(packet.pts * packet.time_base)
        self._latest = max(self._latest, time)
        if time == self._latest or any(abs(time - other) < self._apart for other in self._recent):
            return False
        if not _is_leaf(memoryview(packet)):
            return False
        self._passed.append(time)
        self._recent = [*self._recent[-15:], time]
        return True

    def passed_before(self, time: float) -> list[float]:
        """The times of the frames that were passed over before this one, each given once."""
        before = sorted(each for each in self._passed if each < time)
        self._passed = [each for each in self._passed if each >= time]
        return before


def _is_leaf(packet: memoryview) -> bool:
    """Whether an H.264 packet, made of units with 4-byte lengths, is a picture that nothing refers to."""
    at = 0
    while at + 4 < len(packet):
        kind, referred_to = packet[at + 4] & 0x1F, packet[at + 4] & 0x60
        if kind == 1 or referred_to:  # the first slice, or a key frame or parameters
            return not referred_to
        at += 4 + int.from_bytes(packet[at : at + 4])
    return False
