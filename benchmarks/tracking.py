"""Tracking beside full-frame pupil-apriltags and OpenCV: accuracy, speed and memory, in one run.

Give a folder with setup.toml, camera-1.mp4 and truth.json to use it instead of the rendered sample clip.
"""

import argparse
import json
import math
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
import psutil

from battle.setup import load_setup
from battle.survey import priors
from battle.tracking import track
from calibration.squares import squares_from
from vedette import process
from vision.frame import Frame
from vision.roster import TagRoster
from vision.sources import open_source, read_picture
from vision.sources.ahead import ReadAhead
from vision.tags.detector import detect
from vision.tracking.tracker import Tracker

SAMPLES = Path(str(files("sample_footage"))) / "retreat"
BARS = {"pupil-apriltags": 25, "OpenCV aruco": 2.5}  # times as fast, on a 4K clip
MOST_MB, MOST_IDLE, MOST_GROWTH_MB, MOST_ERROR = 800, 1.5, 30, 0.04
PEER_FRAMES, IDLE_FRAMES, IDLE_LOOPS = 5, 45, 8


@dataclass(frozen=True)
class Result:
    seconds: float
    megabytes: float
    places: dict[str, tuple[float, float]]  # in the last frame
    moves: int | None = None


def megabytes() -> float:
    return float(psutil.Process().memory_info().rss) / 2**20


def alone(work: Callable[..., Any], *arguments: object) -> Any:
    """Runs in a fresh process, so that each contender's memory and start-up are its own."""
    with ProcessPoolExecutor(1, get_context("spawn"), process.prepare) as pool:
        return pool.submit(work, *arguments).result()


def tracker_for(setup: Path, clip: Path) -> Tracker:
    loaded = load_setup(setup)
    return Tracker(loaded.roster(), priors(loaded, [str(clip)]))


def looped(clip: Path) -> Iterator[Frame]:
    start = 0.0
    for _ in count():
        now = start
        for frame in open_source(clip):
            now = start + frame.time
            yield replace(frame, time=now)
        start = now + 0.05


def decoding(clip: Path) -> tuple[int, float]:
    start = time.perf_counter()
    return sum(1 for _ in open_source(clip)), time.perf_counter() - start


def vedette(setup: Path, clip: Path) -> Result:
    start, peak, moves = time.perf_counter(), 0.0, 0
    with ReadAhead([str(clip)]) as cameras:
        for step in track(load_setup(setup), cameras):
            moves += len(step.moves)
            peak = max(peak, megabytes())
    seen = {stand: (fix.x, fix.y) for stand, fix in step.fixes.items() if fix.state == "seen"}
    return Result(time.perf_counter() - start, peak, seen, moves)


def peer(name: str, setup: Path, clip: Path, frames: int, decode: float) -> Result:
    """Detection is timed on a few frames, and charged for every frame on top of the decoding."""
    roster = load_setup(setup).roster()
    options = cv2.aruco.DetectorParameters()
    options.minMarkerPerimeterRate, options.cornerRefinementMethod = 0.005, cv2.aruco.CORNER_REFINE_SUBPIX
    aruco = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11), options)
    times, peak, tags = [], 0.0, {}
    step = max(frames // PEER_FRAMES, 1)
    for frame in islice(open_source(clip), (frames - 1) % step, None, step):
        start = time.perf_counter()
        if name == "pupil-apriltags":
            tags = dict(detect(frame.grey, roster.family))
        else:
            corners, ids, _ = aruco.detectMarkers(frame.grey)
            # OpenCV's tags are the official ones turned half round.
            tags = {
                int(i): np.roll(c.reshape(4, 2), 2, axis=0)
                for i, c in zip(np.ravel(ids), corners, strict=False)
            }
        times.append(time.perf_counter() - start)
        peak = max(peak, megabytes())
    return Result(decode + frames * statistics.median(times), peak, by_homography(roster, tags))


def by_homography(roster: TagRoster, tags: dict[int, Any]) -> dict[str, tuple[float, float]]:
    anchors = [anchor for anchor in roster.anchors if anchor.tag in tags]
    centres = np.array([tags[anchor.tag].mean(axis=0) for anchor in anchors])
    warp = cv2.findHomography(centres, np.array([anchor.at for anchor in anchors], float))[0]
    places = {}
    for mount in roster.mounts:
        if mount.tag in tags:
            square = squares_from(np.asarray(cv2.perspectiveTransform(tags[mount.tag][None], warp)[0], float))
            at = complex(*square.centre) - complex(*mount.at) * np.exp(
                -1j * np.radians(square.facing - mount.turn)
            )
            places[mount.stand] = at.real, at.imag
    return places


def film_idle_table(path: Path) -> None:
    """The 4K sample still with fresh sensor noise in each frame, encoded as a camera would."""
    still, chance = read_picture(SAMPLES / "table.jpg").colour(), np.random.default_rng(0)
    planes = cv2.cvtColor(still, cv2.COLOR_BGR2YUV_I420)
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", rate=15, options={"crf": "23", "preset": "veryfast"})
        stream.height, stream.width = still.shape[:2]
        for _ in range(IDLE_FRAMES):
            noisy = cv2.add(planes, 2 * chance.standard_normal(planes.shape, np.float32), dtype=cv2.CV_8U)
            video.mux(
                stream.encode(av.VideoFrame.from_ndarray(np.asarray(noisy, np.uint8), format="yuv420p"))
            )
        video.mux(stream.encode())


def idle_cost(clip: Path) -> tuple[float, float]:
    """Milliseconds a frame for decoding, and for decoding and tracking, once calibrated. Best of three."""
    tracker, frames = tracker_for(SAMPLES / "setup.toml", clip), looped(clip)
    for frame in islice(frames, IDLE_FRAMES):
        tracker.update(0, frame)

    def timed(source: Iterator[Frame], work: Callable[[Frame], object]) -> float:
        start = time.perf_counter()
        for frame in islice(source, IDLE_FRAMES * IDLE_LOOPS):
            work(frame)
        return (time.perf_counter() - start) * 1000 / (IDLE_FRAMES * IDLE_LOOPS)

    rounds = [
        (timed(looped(clip), id), timed(frames, lambda frame: tracker.update(0, frame))) for _ in range(3)
    ]
    return min(bare for bare, _ in rounds), min(tracked for _, tracked in rounds)


def long_game(setup: Path, clip: Path, minutes: float) -> tuple[float, float, int]:
    """Peak memory in the second tenth of a looped clip and in the last, and the moves on the way."""
    tracker, peaks, moves = tracker_for(setup, clip), [0.0] * 10, 0
    for frame in looped(clip):
        if (tenth := int(frame.time / (6 * minutes))) >= 10:
            break
        moves += len(tracker.update(0, frame))
        peaks[tenth] = max(peaks[tenth], megabytes())
    return peaks[1], peaks[-1], moves


def race(setup: Path, clip: Path, truth: dict[str, Any]) -> Iterator[str]:
    """Prints the table, and yields each missed bar."""
    frames, decode = alone(decoding, clip)
    height, width = next(iter(open_source(clip))).grey.shape
    ours = alone(vedette, setup, clip)
    results = {"Vedette": ours} | {name: alone(peer, name, setup, clip, frames, decode) for name in BARS}
    tagged = {mount.stand for mount in load_setup(setup).roster().mounts}  # all that a peer could read
    stands = {stand: place for stand, place in truth["rests"][-1]["stands"].items() if stand in tagged}
    print(f"{frames} frames of {width}×{height}; decoding alone runs at {frames / decode:.0f} frames/s.\n")
    print("| Reader | Stands read | 95th percentile error | Frames/s | Time against Vedette | Memory |")
    print("|---|---|---|---|---|---|")
    for name, result in results.items():
        misses = [
            math.dist(at, (stands[s]["x"], stands[s]["y"])) for s, at in result.places.items() if s in stands
        ]
        error, ratio = np.percentile(misses, 95), result.seconds / ours.seconds
        print(
            f"| {name} | {len(misses)} of {len(stands)} | {error:.3f} in | {frames / result.seconds:.1f} "
            f"| {ratio:.1f}× | {result.megabytes:.0f} MB |"
        )
        if name in BARS and width >= 3840 and ratio < BARS[name]:
            yield f"under {BARS[name]} times as fast as {name}"
        if result is ours and (error > MOST_ERROR or ours.megabytes > MOST_MB):
            yield f"over {MOST_ERROR} in or {MOST_MB} MB"
    print(f"\nMoves reported: {ours.moves}, of {len(truth['moves'])} made.")
    if ours.moves != len(truth["moves"]):
        yield "moves miscounted"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", nargs="?", type=Path)
    parser.add_argument("--minutes", type=float, default=30, help="how long the looped clip runs")
    asked = parser.parse_args()
    process.prepare()  # so that the fresh processes inherit its environment
    setup, clip, truth = SAMPLES / "setup.toml", SAMPLES / "clip.mp4", SAMPLES / "clip.truth.json"
    if asked.scene:
        setup, clip, truth = (asked.scene / name for name in ("setup.toml", "camera-1.mp4", "truth.json"))
    missed = list(race(setup, clip, json.loads(truth.read_text(encoding="utf-8"))))
    with tempfile.TemporaryDirectory() as folder:
        film_idle_table(Path(folder) / "idle.mp4")
        bare, tracked = alone(idle_cost, Path(folder) / "idle.mp4")
    print(f"Idle 4K table: {tracked:.1f} ms a frame, {tracked / bare:.2f}× its decoding (bar {MOST_IDLE}).")
    early, late, moves = alone(long_game, SAMPLES / "setup.toml", SAMPLES / "clip.mp4", asked.minutes)
    print(
        f"Sample clip looped to {asked.minutes:g} minutes, {moves} moves: {early:.0f} MB early, {late:.0f} MB late."
    )
    if tracked / bare > MOST_IDLE:
        missed.append("idle cost")
    if late - early > MOST_GROWTH_MB:
        missed.append("memory grows")
    if missed:
        print(f"Missed: {'; '.join(missed)}.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
