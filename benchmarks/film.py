"""What recording and filming cost, beside tracking alone and a plain transcode.

`--keep FOLDER` keeps the sample game and its films, with a small animation of the highlights for the README.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, pairwise
from multiprocessing import get_context
from pathlib import Path

import av
import cv2
import psutil
from PIL import Image

from battle.film.cuts import CARD_SECONDS
from battle.film.footage import footage_folder
from battle.film.footage_writer import FootageWriter, h264_stream
from battle.film.game_film import RATES, film_game
from battle.film.mp4 import ENCODING, constant
from battle.film.notes import read_notes, write_note
from battle.film.recorder import Recorder
from battle.film.tracked_film import film_videos
from battle.setup import load_setup
from support.sample_game import CLIP, SAMPLE, play_sample
from vision.live_tracker import LiveTracker
from vision.sources import open_source
from vision.sources.arrival import Arrival, Packet

SLOWEST = 2.0  # times a plain transcode
GROWTH = 1.1  # in memory, from the first third of a long film to the rest
LOOPS = 6


def watching(folder: Path | None) -> float:
    """CPU seconds for each second of the clip played live, and recorded if there is a folder."""
    length = open_source(str(CLIP)).length() or 0
    with LiveTracker(load_setup(SAMPLE / "setup.toml").roster(), [str(CLIP)], paused=True) as live_tracker:
        live_tracker.wait_ready(120)
        recorder = Recorder(folder, live_tracker) if folder else None
        if recorder:
            recorder.start()
        used = time.process_time()
        live_tracker.pause(False)
        time.sleep(length)
        if recorder:
            recorder.stop()
        return (time.process_time() - used) / length


def deliveries(codec: str) -> Iterator[tuple[float, Arrival]]:
    """The clip as a camera of this kind would send it, already decoded for the tracker."""
    with av.open(CLIP) as file:
        stream = file.streams.video[0]
        packets = (packet for packet in file.demux(stream) if packet.size)
        for frame, sent in zip(open_source(str(CLIP)), packets, strict=True):
            tick, extradata = float(sent.time_base), stream.codec_context.extradata
            packet = Packet(bytes(sent), codec, sent.is_keyframe, extradata, sent.pts * tick, sent.dts * tick)
            if codec == "mjpeg":
                packet = Packet(
                    cv2.imencode(".jpg", frame.colour(), (cv2.IMWRITE_JPEG_QUALITY, 80))[1].tobytes(), codec
                )
            yield frame.time, Arrival(lambda frame=frame: frame, frame.grey.shape[::-1], packet)


def copying(folder: Path, codec: str, original: bool) -> tuple[float, float]:
    """CPU seconds and bytes for each second."""
    writer, used, when = FootageWriter(folder, 0, original), 0.0, 0.0
    for when, arrival in deliveries(codec):
        began = time.thread_time()
        writer.write(when, arrival)
        used += time.thread_time() - began
    writer.close()
    return used / when, size_of(folder) / when


def frames_in(video: Path) -> int:
    with av.open(video) as file:
        return sum(packet.size > 0 for packet in file.demux(video=0))


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


def transcode(videos: list[Path], path: Path) -> None:
    """Decodes, scales to 1080p and encodes, with the film's own settings and constant rate, and nothing drawn."""
    for video in videos:
        with av.open(video) as source, av.open(path, "w") as copy:
            stream = h264_stream(copy, (1920, 1080), RATES["full"], **ENCODING)
            source.streams.video[0].thread_type = "AUTO"
            scaled = (frame.reformat(1920, 1080, "yuv420p") for frame in source.decode(video=0))
            first = next(scaled)
            start = first.time
            for frame in constant(
                ((each.time - start, each) for each in chain([first], scaled)), RATES["full"]
            ):
                copy.mux(stream.encode(frame))
            copy.mux(stream.encode())


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the wall and of CPU."""
    wall, used = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - used


def lengthened(game: Path, copy: Path) -> list[Path]:
    """A copy of the game whose footage plays again and again. Returns its videos as they are played."""
    shutil.copy(game, copy)
    shutil.copytree(footage_folder(game), folder := footage_folder(copy))
    notes = list(read_notes(folder))
    period = notes[-1].time - notes[0].time + 0.1
    for loop in range(1, LOOPS):
        for note in notes:
            write_note(folder, note.model_copy(update={"time": note.time + loop * period}))
    return list(folder.glob("*.nut")) * LOOPS


def animation(film: Path, path: Path) -> None:
    """The film between its two cards, small and at 10 frames a second."""
    with av.open(film) as file:
        end = file.duration / av.time_base - CARD_SECONDS
        frames = (frame for frame in file.decode(video=0) if CARD_SECONDS + 0.3 < frame.time < end)
        kept = {round(f.time * 10): f.to_image().resize((960, 540), Image.Resampling.LANCZOS) for f in frames}
    ticks, (first, *others) = [*kept, round(end * 10)], kept.values()
    lengths = [max(1, later - tick) * 100 for tick, later in pairwise(ticks)]
    first.save(
        path, save_all=True, append_images=others, duration=lengths, loop=0, quality=55, minimize_size=True
    )


def recording(folder: Path) -> None:
    alone, recorded = watching(None), watching(folder / "live")
    print("| Recording the 1440p clip | CPU, in cores | Disk, GB an hour |\n|---|---|---|")
    print(f"| Tracking alone | {alone:.2f} | |")
    per_hour = 3600 / 1e9
    encoded = size_of(folder / "live") / (open_source(str(CLIP)).length() or 1) * per_hour
    kept = sum(frames_in(video) for video in (folder / "live").glob("*.nut"))
    print(
        f"| With recording, encoded ({kept} frames kept of {frames_in(CLIP)}) | {recorded:.2f} | {encoded:.1f} |"
    )
    for name, codec, original in (
        ("encoding a camera's JPEGs", "mjpeg", False),
        ("copying them", "mjpeg", True),
        ("copying H.264", "h264", False),
    ):
        load, rate = copying(folder / f"{codec}-{original}", codec, original)
        print(f"| Added by {name} instead | {load:.3f} | {rate * per_hour:.1f} |")


def filming(folder: Path) -> bool:
    game, long_game, scratch = folder / "sample.vedette", folder / "long.vedette", folder / "scratch.mp4"
    videos, process = lengthened(game, long_game), psutil.Process()
    memory = [0, 0]

    def watch(share: float) -> None:
        memory[share > 1 / 3] = max(memory[share > 1 / 3], process.memory_info().rss)

    races = {
        f"Full game, with the footage looped {LOOPS} times": (
            timed(lambda: film_game(long_game, scratch, progress=watch)),
            timed(lambda: transcode(videos, scratch)),
        ),
        "The clip, tracked and drawn on": (
            timed(
                lambda: film_videos(load_setup(SAMPLE / "setup.toml"), [str(CLIP)], folder / "tracked.mp4")
            ),
            timed(lambda: transcode([CLIP], scratch)),
        ),
    }
    print(
        f"\n| 1080p film | Seconds | Plain transcode | Ratio (bar {SLOWEST:g}) | Ratio of CPU |\n|---|---|---|---|---|"
    )
    for name, ((wall, used), (plain_wall, plain_used)) in races.items():
        print(
            f"| {name} | {wall:.1f} | {plain_wall:.1f} | {wall / plain_wall:.2f} | {used / plain_used:.2f} |"
        )
    print(
        f"\nPeak memory of the long film: {memory[0] / 1e6:.0f} MB in its first third, {memory[1] / 1e6:.0f} MB after."
    )
    return (
        all(film[0] <= SLOWEST * plain[0] for film, plain in races.values())
        and memory[1] <= GROWTH * memory[0]
    )


def measure(folder: Path) -> bool:
    """Each part has a fresh process, set up as the `vedette` command's is, so that its memory is its own."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as apart:
        apart.submit(play_sample, folder / "sample.vedette").result()
        apart.submit(recording, folder).result()
        return apart.submit(filming, folder).result()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for the game and its films")
    keep = parser.parse_args().keep
    with tempfile.TemporaryDirectory() as scratch:
        if keep:
            keep.mkdir(parents=True)
        held = measure(keep or Path(scratch))
    if keep:
        film_game(keep / "sample.vedette", keep / "full.mp4")
        film_game(keep / "sample.vedette", keep / "highlights.mp4", "highlights")
        animation(keep / "highlights.mp4", keep / "demo.webp")
    return 0 if held else 1


if __name__ == "__main__":
    sys.exit(main())
