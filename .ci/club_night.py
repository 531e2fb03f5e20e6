"""Uses an installed Vedette as a club would, from printing to the film. It runs on the Python that has it."""

import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from importlib.resources import files
from pathlib import Path

VEDETTE = [sys.executable, "-m", "vedette"]
SAMPLE = Path(str(files("sample_footage"))) / "retreat"
fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


def vedette(*arguments: str | Path) -> bytes:
    return subprocess.run(
        [*VEDETTE, *arguments], check=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ).stdout


def commands() -> None:
    assert b"FAULT" not in vedette("doctor")
    vedette("print", SAMPLE / "setup.toml", "-o", "sheets.pdf")
    assert Path("sheets.pdf").read_bytes().startswith(b"%PDF")
    assert (
        len(json.loads(vedette("locate", SAMPLE / "setup.toml", SAMPLE / "table.jpg", "--json"))["stands"])
        > 10
    )
    assert vedette("locate", SAMPLE / "setup.toml", SAMPLE / "table.jpg")  # in words, down a pipe
    vedette("film", SAMPLE / "setup.toml", SAMPLE / "clip.mp4", "-o", "film.mp4", "--height", "720")
    assert Path("film.mp4").stat().st_size > 100_000


def answer_to(prompt: dict) -> dict | None:
    """None has the app roll."""
    if prompt["kind"] in ("choose", "call", "draw"):
        return {"choice": prompt["options"][0]["key"]}
    if prompt["kind"] == "place":
        return {"places": prompt["proposals"][0]["places"] if prompt["proposals"] else None, "allow": True}
    return {"point": [36, 24], "allow": True} if prompt["kind"] == "point" else None


def short_game(site: str, game: str) -> None:
    def call(path: str, body: object = None, method: str | None = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        with fetch(
            urllib.request.Request(site + path, data, {"Content-Type": "application/json"}, method=method)
        ) as reply:
            return reply.read()

    def make_film() -> None:
        call(f"{api}/films/highlights/job", {"minutes": 0.5})
        while (job := next(film["job"] for film in json.loads(call(f"{api}/films")) if film["job"]))[
            "state"
        ] == "running":
            time.sleep(0.5)
        assert job["state"] == "done", job

    api = f"/api/games/{game}"
    assert b"app.js" in call(f"/game/{game}")
    assert len(call("/static/app.js")) > 10_000
    assert call("/api/sheets", {"layout": {"table": {"size": [72, 48]}}}).startswith(b"%PDF")
    for _ in range(240):  # the photo is read in the background
        view = json.loads(call(f"{api}/view"))
        if seen := any(stand["state"] == "seen" for stand in view["stands"]):
            break
        time.sleep(0.5)
    assert seen, view["warnings"]
    for _ in range(8):
        if view["prompt"]:
            route, step = "answer", {"answer": answer_to(view["prompt"])}
        else:
            unit = next((card["id"] for card in view["summary"]["units"] if card["ready"]), "")
            offered = json.loads(call(f"{api}/view?unit={unit}"))["unit_actions"] if unit else view["actions"]
            action = next(action for action in offered if not action["reasons"])
            route, step = "declare", {"unit": unit or None, "key": action["key"], "app_dice": True}
        call(f"{api}/{route}", {"revision": view["revision"], **step})
        view = json.loads(call(f"{api}/view"))
    assert view["log"]
    assert b"<html" in call(f"{api}/report/html")
    make_film()
    with fetch(f"{site}{api}/films/highlights") as watched:  # Windows can't replace a file that is open
        assert b"ftyp" in watched.read(16)
        make_film()
        call(api, method="DELETE")


def served() -> None:
    serve = [*VEDETTE, "serve", SAMPLE / "setup.toml", SAMPLE / "table.jpg", "--port", "0", "--no-browser"]
    with subprocess.Popen(serve, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as server:
        try:
            addresses = (re.search(r"(http://\S+)/game/(\S+)", line) for line in server.stdout)
            short_game(*next(filter(None, addresses)).groups())
        finally:
            server.terminate()


if __name__ == "__main__":
    os.environ["VEDETTE_DATA"] = str(Path("data").resolve())
    commands()
    served()
    print(
        f"On {sys.platform}, Vedette printed sheets, read a photo, played a short game, and made its report and films."
    )
