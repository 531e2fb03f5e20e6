"""What a source delivers, before anyone has asked to look at it."""

from collections.abc import Callable
from dataclasses import dataclass

from vision.frame import Frame

COPIED = ("h264", "hevc")  # streams that a recorder keeps as they come


@dataclass(frozen=True)
class Packet:
    """A compressed picture just as the camera sent it, for a recorder to copy."""

    data: bytes
    codec: str  # FFmpeg's name: "mjpeg", "h264", "hevc"
    keyframe: bool = True
    extradata: bytes | None = None
    # Seconds on the camera's own clock, which starts again with each connection. MJPEG has none.
    pts: float | None = None
    dts: float | None = None


@dataclass(frozen=True)
class Arrival:
    """One delivery. A JPEG is decoded only when `frame` is called, so skipping one costs nothing."""

    frame: Callable[[], Frame | None]  # None: spoilt on the way, or the decoder needs more packets
    size: tuple[int, int]
    packet: Packet | None = None
    refocus: Callable[[], None] | None = None  # from a camera whose focus is being held
    age: float = 0.0  # seconds since the picture was taken, where the camera says
    second_angle: bool = False  # it is for the film alone, and nothing is measured in it


@dataclass(frozen=True)
class Waiting:
    """In place of a delivery, from a camera that has a good reason to be slow. It must not wait for ever."""

    reason: str = ""  # where somebody has to act
