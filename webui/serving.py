"""Runs the server for the command line, until Ctrl-C."""

import contextlib
import signal
import sys
import threading
import webbrowser
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from battle.film.cuts import turn_name
from battle.live.game import Battle
from battle.saved.journal import SUFFIX
from battle.setup import load_setup
from battle.setup.doubts import doubts
from rules.errors import Refused
from rules.lengths import shown
from webui.app import create_app
from webui.demo import open_demo, openings
from webui.listener import DEFAULT_PORT, LOOPBACK, Listener, bind
from webui.network import PhonePort, network_addresses, own_address
from webui.open_games import OpenGames, unfinished_game
from webui.served_game import ServedGame
from webui.upkeep import Upkeep

_STOPS = signal.SIGINT, signal.SIGTERM


@dataclass(frozen=True)
class ServingOptions:
    port: int | None = None
    browser: bool = True
    listen: str | None = None
    phone_port: int | None = None

    def port_for_phones(self, laptops: int) -> PhonePort:
        """`laptops` is the port that the umpire's own page got."""
        shared = self.listen == LOOPBACK
        if self.phone_port is None:
            number = laptops if self.port else DEFAULT_PORT
            return PhonePort(number + 1 if shared and number == laptops else number, chosen=bool(self.port))
        if shared and self.phone_port == laptops:
            raise Refused(
                f"The laptop's own page has port {laptops} of {LOOPBACK}. Give another --phone-port."
            )
        return PhonePort(self.phone_port, chosen=True, exact=True)


def serve_home(options: ServingOptions) -> None:
    _serve(lambda open_games: None, options)


def serve_demo(key: str | None, options: ServingOptions) -> None:
    print("Reading the sample table.", file=sys.stderr)
    _serve(lambda open_games: open_demo(open_games, key or next(iter(openings()))), options)


def serve_file(path: Path, sources: Sequence[str], options: ServingOptions) -> None:
    """Resumes a saved game, or starts a new one from a set-up file."""

    def start(open_games: OpenGames) -> ServedGame:
        if path.suffix.lower() != SUFFIX:
            setup = load_setup(path)
            for doubt in shown(doubts(setup)):
                print(f"Warning: {path}: {doubt}", file=sys.stderr)
            earlier = unfinished_game(setup)
            served = open_games.create(setup, sources)
            print(f"This game is saved as {served.battle.path}", file=sys.stderr)
            if earlier:
                saved, turn = earlier
                when = turn_name(turn).lower()
                told = f"This is a new game. An earlier one from this set-up is unfinished, in {when}."
                print(f'{told} To go on with it, stop this and run: vedette serve "{saved}"', file=sys.stderr)
                served.hint = f"{told} To go on with it, open Menu, then Home page."
            return served
        served = open_games.admit(Battle(path))
        if sources:
            served.use_sources(sources)
        return served

    _serve(start, options)


def _stop(*_: object) -> None:
    """An impatient second press must not cut short the closing of recordings and games."""
    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def _serve(start: Callable[[OpenGames], ServedGame | None], options: ServingOptions) -> None:
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        for stop in _STOPS:
            stack.callback(signal.signal, stop, signal.signal(stop, _stop))
        port, listen = options.port, options.listen
        addresses = network_addresses if listen is None else [own_address(listen)].copy
        # The port is taken first, so that a busy one leaves no new game behind.
        bound = stack.enter_context(
            bind(LOOPBACK, DEFAULT_PORT if port is None else port, exact=port is not None)
        )
        phone_port = options.port_for_phones(bound.getsockname()[1])
        open_games = stack.enter_context(contextlib.closing(OpenGames(addresses, phone_port)))
        app = create_app(open_games)
        served = start(open_games)
        listener = stack.enter_context(contextlib.closing(Listener(app, bound)))
        stack.enter_context(contextlib.closing(Upkeep(open_games)))
        address = f"{listener.url}/game/{served.id}" if served else f"{listener.url}/"
        print(address, flush=True)
        print("Open that address in a browser. Ctrl-C stops Vedette.", file=sys.stderr)
        if options.browser:  # some browsers don't return until they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        listener.wait()
