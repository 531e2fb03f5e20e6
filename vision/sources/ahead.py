"""Decodes files on threads of their own, so that no core is idle while a frame takes long to read."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import Self

from vision.frame import Frame
from vision.sources.source import Source, open_sources

MOST_PIXELS = 250_000_000  # waiting to be read: 30 frames of 4K, in 370 MB
MOST_FRAMES = 32  # of one file


class ReadAhead:
    """Starts decoding at once, unless a source is live."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.sources = open_sources(texts)
        self.live = any(source.live for source in self.sources)
        self._changed, self._closed = threading.Condition(), False
        self._waiting: list[deque[Frame | None]] = [deque() for _ in self.sources]
        self._decoders = ThreadPoolExecutor(len(self.sources), "decoder")
        self._decoding: list[Future[None]] = []
        if not self.live:
            self._decoding = [
                self._decoders.submit(self._decode, *each)
                for each in zip(self.sources, self._waiting, strict=True)
            ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._decoders.shutdown()

    def frames(self, index: int) -> Iterator[Frame]:
        """One file's frames. Any fault in decoding is raised here, after the frames before it."""
        waiting = self._waiting[index]
        while True:
            with self._changed:
                self._changed.wait_for(lambda: waiting)
                frame = waiting.popleft()
                self._changed.notify_all()
            if frame is None:
                return self._decoding[index].result()
            yield frame

    def _decode(self, source: Source, waiting: deque[Frame | None]) -> None:
        try:
            with closing(iter(source)) as frames:
                for frame in frames:
                    room = min(max(MOST_PIXELS // len(self.sources) // frame.grey.size, 1), MOST_FRAMES)
                    if not self._hand_over(frame, waiting, room):
                        return
        finally:
            self._hand_over(None, waiting, room=MOST_FRAMES + 1)

    def _hand_over(self, frame: Frame | None, waiting: deque[Frame | None], room: int) -> bool:
        """Then waits until there is room for another, and says whether it is wanted."""
        with self._changed:
            waiting.append(frame)
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._closed or len(waiting) < room)
            return not self._closed
