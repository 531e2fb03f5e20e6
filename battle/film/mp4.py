"""The finished film's file: H.264 in MP4, which appears only once it is whole."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import av

from battle.files import replacing
from battle.film.footage_writer import TICK, h264_stream, yuv
from rules.errors import Refused
from vision.frame import Pixels

ENCODING = {"preset": "veryfast", "crf": "21", "g": "120", "bf": "0"}  # reordering upsets uneven frame times
LONGEST_FRAME = 1.0  # seconds
SHORTEST_CHAPTER = 10.0  # seconds; video sites ignore a list with a shorter one

Progress = Callable[[float], None]  # told the share that is done; it cancels the film by raising


@dataclass(frozen=True)
class Chapter:
    start: float
    end: float
    title: str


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
    frames: Iterable[tuple[float, Pixels]],
    chapters: Sequence[Chapter] = (),
) -> None:
    """Each frame stands from its time until the next one's, so a table at rest costs next to nothing."""
    if path.suffix.lower() != ".mp4":
        raise Refused(f"{path}: a film is an MP4 file. Give a name that ends in .mp4.")
    try:
        with replacing(path) as unfinished, _opened(unfinished) as file:
            stream = h264_stream(file, size, **ENCODING)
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
            tick = -1
            for time, pixels in frames:
                frame = yuv(pixels)
                frame.pts = tick = max(tick + 1, round(time / TICK))
                file.mux(stream.encode(frame))
            file.mux(stream.encode())
    except OSError as problem:
        in_use = isinstance(problem, PermissionError) and path.exists()
        cure = "Close any program that is playing it." if in_use else "Check the folder and the disk."
        raise Refused(f"{path} can't be written: {problem.strerror}. {cure}") from None


def _opened(path: Path) -> av.container.OutputContainer:
    path.touch()  # so that a bad folder is found before any frame is drawn
    return av.open(path, "w", "mp4", container_options={"movflags": "+faststart"})
