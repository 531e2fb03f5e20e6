"""A real server tracks, records and serves eight browsers while its camera drops out and a ninth client never reads."""

import argparse
import contextlib
import json
import os
import random
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

import cv2
import psutil
from playwright.sync_api import sync_playwright
from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from battle.film.footage import footage_folder
from battle.film.notes import EachSecond, read_notes
from battle.saved.saved_game import SavedGame
from support.media import PhoneCamera
from support.sample_game import CLIP, SAMPLE
from vision.sources import open_source

GROWTH = 1.1  # in the server's memory, from the second quarter of the night to the last
FRAMES_A_SECOND = 5
DROP_EVERY, DROP_AT, DROP_FOR = 60, 37, 8  # seconds
PHONE, LAPTOP = {"width": 390, "height": 780}, {"width": 1366, "height": 768}
PAGES = [
    ("", LAPTOP),
    ("/tv", LAPTOP),
    *((f"?seat={seat}", PHONE) for seat in ("french", "russian", "public") * 2),
]


@contextlib.contextmanager
def camera() -> Iterator[PhoneCamera]:
    """The sample clip, forwards and backwards for ever, as a phone would stream it."""
    pictures = [
        cv2.resize(frame.colour(), (1920, 1080))
        for frame in open_source(str(CLIP))
        if round(frame.time * 15) % 3 == 0
    ]
    jpegs = [cv2.imencode(".jpg", picture)[1].tobytes() for picture in pictures]
    with PhoneCamera(pictures[0]) as phone:

        def stream() -> None:
            for jpeg in cycle(jpegs + jpegs[::-1]):
                phone.jpeg = jpeg
                if phone.closed.wait(1 / FRAMES_A_SECOND):
                    return

        threading.Thread(target=stream, daemon=True).start()
        yield phone


def never_reading(api: str) -> socket.socket:
    """Asks for pictures, and then claims to have had them without ever reading one."""
    uri = parse_uri(f"{api.replace('http', 'ws', 1)}/live")
    link, protocol = socket.create_connection((uri.host, uri.port)), ClientProtocol(uri)
    protocol.send_request(protocol.connect())
    link.sendall(b"".join(protocol.data_to_send()))
    while not protocol.events_received():
        protocol.receive_data(link.recv(1))

    def nag() -> None:
        with contextlib.suppress(OSError):
            for message in cycle(({"width": 1920}, {"got": "picture"}, {"got": "view"})):
                protocol.send_text(json.dumps(message).encode())
                link.sendall(b"".join(protocol.data_to_send()))
                time.sleep(0.2)

    threading.Thread(target=nag, daemon=True).start()
    return link


class Umpire:
    """Plays at random through the API, and keeps the last revision that the server acknowledged."""

    def __init__(self, api: str) -> None:
        self.api, self.chance = api, random.Random(1)
        self.acknowledged, self.waits = 0, []

    def call(self, path: str, body: object = None, method: str | None = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            self.api + path, data, {"Content-Type": "application/json"}, method=method
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as reply:
            return json.load(reply)

    def step(self) -> None:
        view = self.call("/view")
        path, body = self._next(view)
        began = time.perf_counter()
        try:
            self.acknowledged = self.call(path, body | {"revision": view["revision"]})["revision"]
            self.waits.append(time.perf_counter() - began)
        except urllib.error.HTTPError as refusal:  # a hand in the clip may have spoilt a shot since the view
            if refusal.code != 400:
                raise

    def _next(self, view: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        if prompt := view["prompt"]:
            answer = None
            if prompt["kind"] == "place":
                answer = {"places": prompt["proposals"][0]["places"], "allow": True}
            elif prompt["kind"] in ("choose", "call"):
                answer = {"choice": prompt["options"][0]["key"]}
            return "/answer", {"answer": answer}
        ready = [card["id"] for card in view["summary"]["units"] if card["ready"]]
        actions = (
            self.call(f"/view?unit={self.chance.choice(ready)}")["unit_actions"] if ready else view["actions"]
        )
        # Nobody marches, so that the stands stay with the camera and the game lasts.
        legal = [action for action in actions if not action["reasons"]]
        if not (legal := [action for action in legal if not action["moves"]] or legal):
            return "/undo", {}
        action = self.chance.choice(legal)
        return "/declare", {"unit": action["unit"], "key": action["key"]}


def drop_out(phone: PhoneCamera, umpire: Umpire, times: int, seen: list[tuple[str, str]]) -> None:
    """Notes the camera's state in each drop-out and after it, on a clock that no slow answer holds up."""

    def state_after_waiting() -> str:
        time.sleep(DROP_FOR)
        return umpire.call("/view")["cameras"][0]["state"]

    began = time.monotonic()
    for number in range(times):
        time.sleep(max(0, began + DROP_AT + number * DROP_EVERY - time.monotonic()))
        phone.running.clear()
        during = state_after_waiting()
        phone.running.set()
        seen.append((during, state_after_waiting()))


def night(folder: Path, minutes: int) -> bool:
    with contextlib.ExitStack() as stack:
        phone = stack.enter_context(camera())
        source = phone.address
        command = [
            shutil.which("vedette", path=Path(sys.executable).parent),
            "serve",
            SAMPLE / "setup.toml",
            source,
        ]
        environment = os.environ | {"VEDETTE_DATA": str(folder)}
        errors = stack.enter_context((folder / "errors.txt").open("wb"))
        server = subprocess.Popen(
            [*command, "--port", "0", "--no-browser"],
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            env=environment,
        )
        stack.callback(server.kill)
        address = server.stdout.readline().strip()
        umpire = Umpire(address.replace("/game/", "/api/games/"))
        browser = stack.enter_context(sync_playwright()).chromium.launch(
            executable_path=shutil.which("chromium")
        )
        pages = [browser.new_context(viewport=size).new_page() for _, size in PAGES]
        for page, (path, _) in zip(pages, PAGES, strict=True):
            page.goto(address + path)
        stack.callback(never_reading(umpire.api).close)
        umpire.call("/recording", {"recording": True}, "PUT")

        memory, states, began = [], [], time.monotonic()
        threading.Thread(target=drop_out, args=(phone, umpire, minutes, states), daemon=True).start()
        while (elapsed := time.monotonic() - began) < 60 * minutes:
            umpire.step()
            memory.append((elapsed, psutil.Process(server.pid).memory_info().rss / 1e6))
            pages[0].wait_for_timeout(1000)
        summary = umpire.call("/view")["summary"]
        pages[0].wait_for_timeout(5000)
        headings = [summary["doing" if path == "/tv" else "banner"] for path, _ in PAGES]
        current = sum(page.get_by_text(text).count() > 0 for page, text in zip(pages, headings, strict=True))
        recorded = time.monotonic() - began
        server.send_signal(signal.SIGINT)
        status = server.wait(30)

    game = next(folder.rglob("*.vedette"))
    with SavedGame(game) as saved:
        kept = saved.journal.record().revision
    noted = [note.time for note in read_notes(footage_folder(game)) if isinstance(note, EachSecond)]
    peaks = [max(mb for at, mb in memory if int(4 * at / (60 * minutes)) == quarter) for quarter in range(4)]
    printed = (folder / "errors.txt").read_text(encoding="utf-8", errors="replace")
    print(printed, file=sys.stderr)
    recoveries = states.count(("lost", "live"))
    rows = {
        "Peak memory in each quarter": (
            ", ".join(f"{peak:.0f}" for peak in peaks) + " MB",
            peaks[3] <= GROWTH * peaks[1],
        ),
        "Requests acknowledged, and in the file": (
            f"{umpire.acknowledged}, {kept}",
            kept == umpire.acknowledged,
        ),
        "Median and slowest answer": (
            f"{statistics.median(umpire.waits):.2f} s, {max(umpire.waits):.2f} s",
            True,
        ),
        "Camera drop-outs recovered from": (f"{recoveries} of {minutes}", recoveries == minutes),
        "Browsers up to date at the end": (f"{current} of {len(pages)}", current == len(pages)),
        "Recording kept": (
            f"{noted[-1] - noted[0]:.0f} of {recorded:.0f} s",
            noted[-1] - noted[0] > recorded - 3,
        ),
        "Tracebacks printed": (str(printed.count("Traceback")), "Traceback" not in printed),
        "Exit status after Ctrl-C": (str(status), status == 0),
    }
    print(f"| A night of {minutes} minutes | |\n|---|---|")
    for name, (figure, held) in rows.items():
        print(f"| {name} | {figure}{'' if held else ' (missed)'} |")
    return all(held for _, held in rows.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=15)
    with tempfile.TemporaryDirectory() as folder:
        return 0 if night(Path(folder), parser.parse_args().minutes) else 1


if __name__ == "__main__":
    sys.exit(main())
