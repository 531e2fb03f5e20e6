"""The table's talk: kept beside the footage as plain samples, so that a crash spoils none and any can be found."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from uuid import uuid4

import av
import numpy as np

from battle.film.notes import SoundBegan, write_note
from calibration.camera import Floats
from vision.sources.video import Samples

RATE = 24_000  # samples a second, of one channel
FILE_SECONDS = 300.0  # so that two clocks have no time to drift apart
EARLY = 0.04  # seconds by which a piece may come sooner than those before it promised
FADE = 240  # samples at each end of a stretch or a file, which would otherwise click
_SAMPLE = np.dtype("<i2")


class SoundWriter:
    """Pieces that follow each other are joined whenever they come, so that slow Wi-Fi leaves no gap."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder
        self._resampler = av.AudioResampler("s16", "mono", RATE)
        self._next: tuple[str, int, int] | None = None  # the stream, rate and sample that would follow on
        self._start = self._end = -math.inf

    def write(self, time: float, stream: str, rate: int, first: int, data: bytes) -> None:
        """`time` is that of the first sample, and is never early. `first` is its number in the stream."""
        samples = np.frombuffer(data, _SAMPLE)
        follows = self._next == (stream, rate, first)
        if not (follows and time > self._end - EARLY and self._end - self._start < FILE_SECONDS):
            self._path = self._folder / f"sound-{time:.0f}-{uuid4().hex[:6]}.pcm"
            write_note(self._folder, SoundBegan(time=time, file=self._path.name))
            self._resampler, self._start, self._end = av.AudioResampler("s16", "mono", RATE), time, time
        frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
        frame.sample_rate, self._next = rate, None
        with self._path.open("ab") as file:
            for resampled in self._resampler.resample(frame):
                file.write(resampled.to_ndarray().astype(_SAMPLE).tobytes())
        self._next, self._end = (stream, rate, first + len(samples)), self._end + len(samples) / rate


class SoundReader:
    def __init__(self, folder: Path, notes: Sequence[SoundBegan]) -> None:
        self._files = [
            (note.time, path, path.stat().st_size // _SAMPLE.itemsize)
            for note in notes
            if (path := folder / note.file).is_file()
        ]

    def has(self, start: float, end: float) -> bool:
        return any(time < end and start < time + length / RATE for time, _, length in self._files)

    def stretch(self, start: float, end: float) -> Iterator[Samples]:
        """A second at a time, with silence where nothing was recorded."""
        total = round((end - start) * RATE)
        for done in range(0, total, RATE):
            samples = self._samples(start + done / RATE, min(RATE, total - done))
            yield (samples * _loudness(done, done + len(samples), total)).astype(np.int16)[:, None]

    def _samples(self, start: float, count: int) -> Floats:
        """Where two files overlap, the later fades in over the earlier."""
        samples = np.zeros(count)
        for time, path, length in self._files:
            skipped = round((start - time) * RATE)
            first, last = max(0, skipped), min(length, skipped + count)
            if first < last:
                kept = np.fromfile(path, _SAMPLE, last - first, offset=first * _SAMPLE.itemsize)
                under = samples[first - skipped : last - skipped]
                under += (kept - under) * _loudness(first, last, length)
        return samples


def _loudness(first: int, last: int, total: int) -> Floats:
    """For these of so many samples."""
    numbers = np.arange(first, last)
    return np.asarray(np.minimum(np.minimum(numbers, total - numbers) / FADE, 1))
