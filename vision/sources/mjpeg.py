"""Splits what an HTTP camera sends into JPEGs.

Cameras put the boundary before each picture, after it or nowhere, and leave out any header that they like. So
boundaries are ignored: a picture runs for the length that was given just before it, or else to its own end marker.
"""

import re
from collections.abc import Iterator
from io import BufferedIOBase

MOST_BYTES = 40_000_000  # of one picture
MOST_BETWEEN = 100_000  # bytes between pictures
_STEP = 65536
_START = re.compile(
    rb"(?i)content-length:[ \t]*(\d{1,9})[ \t]*\r?\n(?:[ -~]+\r?\n){,20}\r?\n|(?=\xff\xd8\xff)"
)
_SCAN, _END = 0xDA, b"\xff\xd9"


def jpegs_in(body: BufferedIOBase) -> Iterator[bytes]:
    """Each picture as soon as it is whole. A long stretch that holds none is given as empty bytes."""
    held = bytearray()
    while True:
        if start := _START.search(held):
            length = int(start[1] or 0)
            del held[: start.end()]
            if not 0 < length <= MOST_BYTES:
                length = _length(held, body) if held.startswith(b"\xff\xd8\xff") else 0
            if length:
                yield bytes(held[:length]) + body.read(max(length - len(held), 0))
                del held[:length]
        elif len(held) > MOST_BETWEEN:
            del held[:-1000]  # the rest may be the beginning of a header
            yield b""
        elif not _read_more(held, body):
            return


def _length(held: bytearray, body: BufferedIOBase) -> int:
    """Reads on to the end of the JPEG that `held` begins with."""
    at, in_headers = 2, True
    while len(held) < MOST_BYTES:
        # The headers are stepped over, since a thumbnail among them has an end marker of its own.
        while in_headers and at + 4 <= len(held):
            if in_headers := held[at] == 0xFF and held[at + 1] != _SCAN:
                at += 1 if held[at + 1] == 0xFF else 2 + int.from_bytes(held[at + 2 : at + 4])
        if not in_headers:
            if (end := held.find(_END, at)) >= 0:
                return end + len(_END)
            at = len(held) - 1
        if not _read_more(held, body):
            break
    return len(held)


def _read_more(held: bytearray, body: BufferedIOBase) -> bool:
    more = body.read1(_STEP)
    held += more
    return bool(more)
