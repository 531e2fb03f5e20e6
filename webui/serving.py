"""Runs the server for the command line, until Ctrl-C."""

import contextlib
import signal
import sys
import threading
import webbrowser
from collections.abc import Callable, Sequence
from pathlib import Path

from battle.live.game import Battle
from battle.saved.journal import SUFFIX
from battle.setup import load_setup
from webui.app import create_app
from webui.demo import open_demo, openings
from webui.hall import Hall
from webui.listener import DEFAULT_PORT, LOOPBACK, Listener, bind
from webui.room import Room

_STOPS = signal.SIGINT, signal.SIGTERM


def serve_home(port: int | None = None, browser: bool = True) -> None:
    _serve(lambda hall: None, port, browser)


def serve_demo(key: str | None, port: int | None, browser: bool) -> None:
    print("Reading the sample table.", file=sys.stderr)
    _serve(lambda hall: open_demo(hall, key or next(iter(openings()))), port, browser)


def serve_file(path: Path, sources: Sequence[str], port: int | None, browser: bool) -> None:
    """Resumes a saved game, or starts a new one from a set-up file."""

    def start(hall: Hall) -> Room:
        if path.suffix.lower() != SUFFIX:
            room = hall.create(load_setup(path), sources)
            print(f"This game is saved as {room.battle.path}", file=sys.stderr)
            return room
        room = hall.admit(Battle(path))
        if sources:
            room.watch(sources)
        return room

    _serve(start, port, browser)


def _stop(*_: object) -> None:
    """An impatient second press must not cut short the closing of recordings and games."""
    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def _serve(start: Callable[[Hall], Room | None], port: int | None, browser: bool) -> None:
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        for stop in _STOPS:
            stack.callback(signal.signal, stop, signal.signal(stop, _stop))
        # The port is taken first, so that a busy one leaves no new game behind.
        bound = stack.enter_context(
            bind(LOOPBACK, DEFAULT_PORT if port is None else port, exact=port is not None)
        )
        hall = stack.enter_context(contextlib.closing(Hall()))
        app = create_app(hall)
        room = start(hall)
        listener = stack.enter_context(contextlib.closing(Listener(app, bound)))
        address = f"{listener.url}/game/{room.id}" if room else f"{listener.url}/"
        print(address, flush=True)
        print("Open that address in a browser. Ctrl-C stops Vedette.", file=sys.stderr)
        if browser:  # some browsers don't return until they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        listener.wait()
