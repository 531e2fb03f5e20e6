"""The real program, in a process of its own."""

import http.client
import json
import random
import signal
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest

from rules.errors import Refused
from tests.webui.skirmish import SETUP
from webui.listener import LOOPBACK, bind
from webui.serving import ServingOptions, serve_file

KILLS = 3


@contextmanager
def serving(path):
    command = [sys.executable, "-c", "from vedette.main import main; main()", "serve", str(path)]
    options = ["--port", "0", "--no-browser"]
    with subprocess.Popen(
        command + options, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = urlsplit(process.stdout.readline().strip())
            assert address.port, process.stderr.read()
            with closing(
                http.client.HTTPConnection(address.hostname, address.port, timeout=60)
            ) as connection:

                def ask(route, body=None):
                    path = f"/api/games/{address.path.split('/')[-1]}/{route}"
                    text, headers = body and json.dumps(body), {"Content-Type": "application/json"}
                    connection.request("POST" if body else "GET", path, text, headers)
                    reply = connection.getresponse()
                    answer = json.load(reply)
                    assert reply.status == 200, answer
                    return answer

                yield process, ask
        finally:
            process.kill()


def next_step(ask, view, chance):
    """Any legal request. A game that has ended is taken back a step, so that there always is one."""
    if prompt := view["prompt"]:
        answer = None
        if prompt["kind"] in ("choose", "call"):
            answer = {"choice": chance.choice(prompt["options"])["key"]}
        elif prompt["kind"] == "place":
            answer = {"places": chance.choice(prompt["proposals"])["places"]}
        elif prompt["kind"] == "point":
            answer = {"point": prompt["proposal"]}
        return "answer", {"answer": answer}
    ready = [card["id"] for card in view["summary"]["units"] if card["ready"]]
    unit = chance.choice(ready) if ready else None
    offered = ask(f"view?unit={unit}")["unit_actions"] if unit else view["actions"]
    legal = [action["key"] for action in offered if not action["reasons"]]
    return ("declare", {"unit": unit, "key": chance.choice(legal)}) if legal else ("undo", {})


def test_every_acknowledged_answer_survives_a_kill(tmp_path, data_folder):
    (path := tmp_path / "skirmish.toml").write_text(SETUP, encoding="utf-8")
    chance, acknowledged, seen = random.Random(4), 1, {}
    for _ in range(KILLS):
        with serving(path) as (process, ask):
            view = ask("view")
            # The request under way at the kill may have been saved too.
            assert view["revision"] - acknowledged in (0, 1)
            goal = view["revision"] + 6
            with pytest.raises((OSError, http.client.HTTPException)):
                while True:
                    standing = [view[key] for key in ("prompt", "summary", "log", "stands")]
                    assert seen.setdefault(view["revision"], standing) == standing
                    if view["revision"] == goal:
                        threading.Timer(chance.uniform(0, 0.15), process.kill).start()
                    route, body = next_step(ask, view, chance)
                    acknowledged = ask(route, {"revision": view["revision"], **body})["revision"]
                    view = ask("view")
            assert acknowledged >= goal
        (path,) = (data_folder / "games").glob("*.vedette")

    with serving(path) as (process, ask):
        assert ask("view")["revision"] - acknowledged in (0, 1)
        with pytest.raises(Refused, match="open in another copy"):
            serve_file(path, [], ServingOptions(0, browser=False))
        if sys.platform != "win32":  # where a test can't press Ctrl-C for another process
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
            assert "Traceback" not in process.stderr.read()


def test_the_same_command_after_a_crash_tells_of_the_game_in_progress(tmp_path, data_folder):
    (path := tmp_path / "skirmish.toml").write_text(SETUP, encoding="utf-8")
    with serving(path) as (process, ask):
        assert ask("live", {"serial": 0})["venue"]["hint"] == ""
        ask("declare", {"revision": 1, "key": "start", "app_dice": True})
    (saved,) = (data_folder / "games").glob("*.vedette")
    with serving(path) as (process, ask):
        assert "unfinished, in turn 1" in ask("live", {"serial": 0})["venue"]["hint"]
        process.kill()
        assert f'vedette serve "{saved}"' in process.stderr.read()


def test_a_busy_port_is_explained_and_starts_no_game(tmp_path, data_folder):
    (path := tmp_path / "skirmish.toml").write_text(SETUP, encoding="utf-8")
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(Refused, match=f"port {port}.*in use.*--port"):
            serve_file(path, [], ServingOptions(port, browser=False))
        with bind(LOOPBACK, port, exact=False) as next_free:
            assert next_free.getsockname()[1] > port
    assert not list(data_folder.rglob("*.vedette"))
