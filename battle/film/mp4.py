"""The finished film's file: H.264 and AAC in MP4, which appears only once it is whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from battle.files import replacing
from battle.film.footage_writer import TICK, h264_stream, yuv
from rules.errors import Refused
from vision.frame import Pixels
from vision.sources.video import Samples

ENCODING = {"preset": "veryfast", "crf": "21", "g": "120", "bf": "0"}
SLIP = 0.02  # seconds by which sound may be out before it is put right, which can be heard
SHORTEST_CHAPTER = 10.0  # seconds; video sites ignore a list with a shorter one

Progress = Callable[[float], None]  # told the share that is done; it cancels the film by raising


@dataclass(frozen=True)
class Chapter:
    start: float
    end: float
    title: str


@dataclass(frozen=True)
class Soundtrack:
    rate: int
    channels: int
    pieces: Iterator[tuple[float, Samples]]  # in order, each with its time in the film


def chapter_list(chapters: Sequence[Chapter]) -> str:
    """To paste under a video. A chapter too short for that is joined to the next, or the last to the one before."""
    runs: list[list[Chapter]] = []
    for chapter in chapters:
        too_late = chapters[-1].end - chapter.start < SHORTEST_CHAPTER
        if runs and (too_late or chapter.start - runs[-1][0].start < SHORTEST_CHAPTER):
            runs[-1].append(chapter)
        else:
            runs.append([chapter])
    titles = [run[0].title if len(run) == 1 else f"{run[0].title} to {run[-1].title.lower()}" for run in runs]
    return "".join(f"{clock(run[0].start)} {title}\n" for run, title in zip(runs, titles, strict=True))


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def write_mp4(
    path: Path,
    size: tuple[int, int],
    rate: int,
    frames: Iterable[tuple[float, Pixels]],
    chapters: Sequence[Chapter] = (),
    soundtrack: Soundtrack | None = None,
) -> None:
    """Each frame is repeated from its time until the next one's, because editors want a constant rate."""
    if path.suffix.lower() != ".mp4":
        raise Refused(f"{path}: a film is an MP4 file. Give a name that ends in .mp4.")
    try:
        with replacing(path) as unfinished, _opened(unfinished) as file:
            stream = h264_stream(file, size, rate, **ENCODING)
            sound = _SoundStream(file, soundtrack) if soundtrack else None
            file.set_chapters(
                [
                    {
                        "id": number,
                        "start": round(chapter.start / TICK),
                        "end": round(chapter.end / TICK),
                        "time_base": TICK,
                        "metadata": {"title": chapter.title},
                    }
                    for number, chapter in enumerate(chapters)
                ]
            )
            for frame in constant(((time, yuv(pixels)) for time, pixels in frames), rate):
                file.mux(stream.encode(frame))
                if sound:
                    sound.keep_up(frame.time + 1 / rate)
            file.mux(stream.encode())
            if sound:
                sound.finish()
    except OSError as problem:
        in_use = isinstance(problem, PermissionError) and path.exists()
        cure = "Close any program that is playing it." if in_use else "Check the folder and the disk."
        raise Refused(f"{path} can't be written: {problem.strerror}. {cure}") from None


def constant(frames: Iterable[tuple[float, av.VideoFrame]], rate: int) -> Iterator[av.VideoFrame]:
    """A frame for every tick. Of several that fall on one, the last is kept."""
    tick, held = 0, None
    for time, frame in frames:
        while held and tick < round(time * rate):
            held.pts, held.time_base, tick = tick, Fraction(1, rate), tick + 1
            yield held
        held = frame
    if held:
        held.pts, held.time_base = tick, Fraction(1, rate)
        yield held


class _SoundStream:
    """Lays each piece at its time, with silence between, and keeps just abreast of the picture."""

    def __init__(self, file: av.container.OutputContainer, soundtrack: Soundtrack) -> None:
        self._file, self._track = file, soundtrack
        self._layout = "mono" if soundtrack.channels == 1 else "stereo"
        self._stream = file.add_stream(
            "aac", 48_000, layout=self._layout, bit_rate=80_000 * soundtrack.channels
        )
        self._piece = next(soundtrack.pieces, None)
        self._written = 0  # samples

    def keep_up(self, time: float) -> None:
        rate = self._track.rate
        while (wanted := round(time * rate) - self._written) > 0:
            gap = round(self._piece[0] * rate) - self._written if self._piece else wanted
            if self._piece is None or gap > SLIP * rate:
                self._write(np.zeros((min(gap, rate), self._track.channels), np.int16))
            else:
                self._write(self._piece[1][-gap:] if gap < -SLIP * rate else self._piece[1])
                self._piece = next(self._track.pieces, None)

    def finish(self) -> None:
        self._file.mux(self._stream.encode())

    def _write(self, samples: Samples) -> None:
        if len(samples):
            frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "s16", self._layout)
            frame.sample_rate, frame.pts = self._track.rate, self._written
            frame.time_base = Fraction(1, self._track.rate)
            self._file.mux(self._stream.encode(frame))
            self._written += len(samples)


def _opened(path: Path) -> av.container.OutputContainer:
    path.touch()  # so that a bad folder is found before any frame is drawn
    return av.open(path, "w", "mp4", container_options={"movflags": "+faststart"})
