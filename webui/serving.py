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
from webui.listener import DEFAULT_PORT, LOOPBACK, Listener, bind
from webui.open_games import OpenGames
from webui.served_game import ServedGame

_STOPS = signal.SIGINT, signal.SIGTERM


def serve_home(port: int | None = None, browser: bool = True) -> None:
    _serve(lambda open_games: None, port, browser)


def serve_demo(key: str | None, port: int | None, browser: bool) -> None:
    print("Reading the sample table.", file=sys.stderr)
    _serve(lambda open_games: open_demo(open_games, key or next(iter(openings()))), port, browser)


def serve_file(path: Path, sources: Sequence[str], port: int | None, browser: bool) -> None:
    """Resumes a saved game, or starts a new one from a set-up file."""

    def start(open_games: OpenGames) -> ServedGame:
        if path.suffix.lower() != SUFFIX:
            served = open_games.create(load_setup(path), sources)
            print(f"This game is saved as {served.battle.path}", file=sys.stderr)
            return served
        served = open_games.admit(Battle(path))
        if sources:
            served.watch(sources)
        return served

    _serve(start, port, browser)


def _stop(*_: object) -> None:
    """An impatient second press must not cut short the closing of recordings and games."""
    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def _serve(start: Callable[[OpenGames], ServedGame | None], port: int | None, browser: bool) -> None:
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        for stop in _STOPS:
            stack.callback(signal.signal, stop, signal.signal(stop, _stop))
        # The port is taken first, so that a busy one leaves no new game behind.
        bound = stack.enter_context(
            bind(LOOPBACK, DEFAULT_PORT if port is None else port, exact=port is not None)
        )
        open_games = stack.enter_context(contextlib.closing(OpenGames()))
        app = create_app(open_games)
        served = start(open_games)
        listener = stack.enter_context(contextlib.closing(Listener(app, bound)))
        address = f"{listener.url}/game/{served.id}" if served else f"{listener.url}/"
        print(address, flush=True)
        print("Open that address in a browser. Ctrl-C stops Vedette.", file=sys.stderr)
        if browser:  # some browsers don't return until they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        listener.wait()
