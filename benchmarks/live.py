"""What a live 4K camera costs: `vedette track`, a server with two pages open and recording on, and pupil-apriltags.

Each watches the same clip, played on loopback as MJPEG at 30 frames a second after some seconds of its still opening.
Give a folder with setup.toml, camera-1.mp4 and truth.json to use it instead of the rendered sample clip, enlarged.
"""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from support.media import PhoneCamera, card, until
from support.sample_game import CLIP, SAMPLE
from vedette import process
from vision.sources import open_source
from vision.tags.detector import detect

SIZE, RATE, QUALITY = (3840, 2160), 30, 80
START_SECONDS, STILL_SECONDS = 8.0, 10.0
MOST_COST, MOST_DELAY, MOST_MB = 0.5, 0.5, 300  # of `vedette track`; the cost is against decoding every frame
PAGES = {"": {"width": 1366, "height": 768}, "?seat=public": {"width": 390, "height": 780}}
VEDETTE = shutil.which("vedette", path=Path(sys.executable).parent)


@dataclass(frozen=True)
class Clip:
    setup: Path
    jpegs: list[bytes]
    truth: dict[str, Any]


@dataclass
class Result:
    still: float  # cores
    playing: float
    megabytes: float
    began: float  # when the clip itself started
    delay: float | None = None


def measured(
    clip: Clip, camera: PhoneCamera, pid: int, sleep: Callable[[float], None] = time.sleep
) -> Result:
    """Lets a process start, shows it the still table and then the clip, and says what each cost it."""
    watcher, rate, peak = psutil.Process(pid), clip.truth["fps"], 0

    def cores(jpegs: list[bytes], seconds: float) -> float:
        nonlocal peak
        began, before = time.monotonic(), sum(watcher.cpu_times()[:2])
        while (now := time.monotonic() - began) < seconds:
            camera.jpeg = jpegs[int(now * rate) % len(jpegs)]
            peak = max(peak, watcher.memory_info().rss)
            sleep(0.02)
        return (sum(watcher.cpu_times()[:2]) - before) / now

    opening = clip.jpegs[: round(clip.truth["rests"][0]["to"] * rate)]
    cores(opening, START_SECONDS)
    still, began = cores(opening, STILL_SECONDS), time.monotonic()
    return Result(still, cores(clip.jpegs, len(clip.jpegs) / rate), peak / 2**20, began)


@contextlib.contextmanager
def watching(
    clip: Clip, *command: object, **environment: str
) -> Iterator[tuple[PhoneCamera, subprocess.Popen]]:
    """Runs a command with the address of a camera as its last argument."""
    with PhoneCamera(card(), rate=RATE) as camera:
        camera.jpeg = clip.jpegs[0]
        call = [*map(str, command), camera.address]
        with subprocess.Popen(
            call, stdout=subprocess.PIPE, text=True, env=os.environ | environment
        ) as running:
            try:
                until(lambda: camera.sent, 60)
                yield camera, running
            finally:
                running.kill()


def tracking(clip: Clip) -> Result:
    told: dict[str, float] = {}
    with watching(clip, VEDETTE, "track", "--jsonl", clip.setup) as (camera, tracker):

        def listen() -> None:
            for line in tracker.stdout:
                told.update({move["stand"]: time.monotonic() for move in json.loads(line)["moves"]})

        threading.Thread(target=listen, daemon=True).start()
        result = measured(clip, camera, tracker.pid)
    if told.keys() == {move["stand"] for move in clip.truth["moves"]}:
        result.delay = statistics.median(
            told[m["stand"]] - result.began - m["t"] for m in clip.truth["moves"]
        )
    return result


def serving(clip: Clip) -> Result:
    command = VEDETTE, "serve", "--port", 0, "--no-browser", clip.setup
    with (
        tempfile.TemporaryDirectory() as folder,
        watching(clip, *command, VEDETTE_DATA=folder) as (camera, server),
        sync_playwright() as playwright,
    ):
        address = server.stdout.readline().strip()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for path, size in PAGES.items():
            page = browser.new_context(viewport=size).new_page()
            page.goto(address + path)
        recording = address.replace("/game/", "/api/games/") + "/recording"
        assert page.request.put(recording, data={"recording": True}).ok
        result = measured(clip, camera, server.pid, lambda seconds: page.wait_for_timeout(1000 * seconds))
        assert page.request.put(recording, data={"recording": False}).json()["seconds"] > STILL_SECONDS
        return result


def peer(clip: Clip) -> Result:
    """Its delay is the least that it could be: the time that it takes over one frame."""
    with watching(clip, sys.executable, "-m", "benchmarks.live", "--peer") as (camera, reader):
        result = measured(clip, camera, reader.pid)
        reader.kill()
        result.delay = statistics.median(map(float, reader.stdout))
    return result


def read_as_peer(address: str) -> None:
    """The whole of the newest frame, as often as the library can."""
    for frame in open_source(address):
        began = time.monotonic()
        detect(frame.grey, "tag36h11")
        print(time.monotonic() - began, flush=True)


def clip_in(scene: Path | None) -> Clip:
    setup, video, truth = SAMPLE / "setup.toml", CLIP, SAMPLE / "clip.truth.json"
    if scene:
        setup, video, truth = (scene / name for name in ("setup.toml", "camera-1.mp4", "truth.json"))
    pictures = (
        cv2.resize(frame.colour(), SIZE, interpolation=cv2.INTER_CUBIC) for frame in open_source(video)
    )
    jpegs = [
        cv2.imencode(".jpg", each, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes() for each in pictures
    ]
    return Clip(setup, jpegs, json.loads(truth.read_text(encoding="utf-8")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", nargs="?", type=Path)
    parser.add_argument("--peer", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    process.prepare()
    if asked.peer:
        read_as_peer(asked.peer)
        return 0
    clip = clip_in(asked.scene)
    first = np.frombuffer(clip.jpegs[0], np.uint8)
    decoding = RATE * min(
        timeit.repeat(
            lambda: cv2.imdecode(first, cv2.IMREAD_GRAYSCALE), timer=time.process_time, number=1, repeat=60
        )
    )
    print(f"Decoding every frame, in grey, takes {decoding:.2f} cores.\n")
    print("| Reader | Cores, still table | Cores, in play | Against decoding | Move told after | Memory |")
    print("|---|--:|--:|--:|--:|--:|")
    ours = tracking(clip)
    results = {
        "`vedette track`": ours,
        "Server, two pages, recording": serving(clip),
        "pupil-apriltags": peer(clip),
    }
    for name, result in results.items():
        delay = "" if result.delay is None else f"{result.delay:.2f} s"
        print(
            f"| {name} | {result.still:.2f} | {result.playing:.2f} | {result.playing / decoding:.2f} "
            f"| {delay} | {result.megabytes:.0f} MB |"
        )
    prompt = ours.delay is not None and ours.delay <= MOST_DELAY
    return int(not prompt or ours.playing / decoding > MOST_COST or ours.megabytes > MOST_MB)


if __name__ == "__main__":
    sys.exit(main())
