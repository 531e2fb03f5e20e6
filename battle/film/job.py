"""A film made in a process of its own, so that a game can go on meanwhile."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from battle.film.cuts import Cut
from battle.film.game_film import check_minutes, film_game
from battle.film.mp4 import chapter_list
from battle.saved.journal import Journal
from calibration.errors import PictureError
from rules.errors import Refused

FilmStanding = Literal["current", "behind", "undone"]


class Filming(BaseModel, frozen=True):
    state: Literal["running", "done", "cancelled", "failed"] = "running"
    share: float = 0.0
    problem: str = ""
    chapters: str = ""  # the list to paste under the video


def film_path(game: Path, cut: Cut) -> Path:
    return game.with_name(f"{game.stem}-{cut}.mp4")


def film_standing(game: Path, made: float) -> FilmStanding:
    """How a film that shows a game as it was at that time compares with the game now."""
    with Journal(game) as journal:
        filmed, head = journal.head_at(made), journal.record().head
        if filmed == head:
            return "current"
        return "behind" if any(entry.id == filmed for entry in journal.history(head)) else "undone"


class FilmJob:
    """Starts at once. Every method may be called from any thread."""

    def __init__(self, game: Path, cut: Cut, minutes: float = 4.0, height: int = 1080) -> None:
        check_minutes(minutes)
        self.path, self._status = film_path(game, cut), Filming()
        context = multiprocessing.get_context("spawn")
        self._line, other_end = context.Pipe()
        self._process = context.Process(
            target=_work, args=(other_end, game, cut, minutes, height), daemon=True
        )
        with _deaf_to_ctrl_c():
            self._process.start()
        other_end.close()
        self._listener = threading.Thread(target=self._listen, name="film", daemon=True)
        self._listener.start()

    def status(self) -> Filming:
        return self._status

    def cancel(self) -> None:
        """Any earlier film of the same cut is kept."""
        with suppress(OSError):
            self._line.send("cancel")

    def wait(self, seconds: float | None = None) -> Filming:
        self._listener.join(seconds)
        return self._status

    def _listen(self) -> None:
        try:
            while self._status.state == "running":
                self._status = self._line.recv()
        except (EOFError, OSError):
            self._status = Filming(
                state="failed", problem="Making the film stopped without warning. Try again."
            )
        self._process.join()
        self._line.close()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process started here leaves Ctrl-C to the server, which cancels it. While loading, it couldn't catch one."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # its own first start would undo the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Cancelled(Exception):
    pass


def _work(line: Connection, game: Path, cut: Cut, minutes: float, height: int) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the unfinished file is removed
    if sys.platform != "win32":
        os.nice(10)
    told = 0.0

    def progress(share: float) -> None:
        nonlocal told
        if line.poll():  # a cancel, or the end of the program that asked for the film
            raise _Cancelled
        if share - told >= 0.005:
            line.send(Filming(share=(told := share)))

    try:
        path, began = film_path(game, cut), time.time()
        chapters = film_game(game, path, cut, minutes, height, progress)
        with suppress(OSError):
            os.utime(path, (began, began))  # play may have gone on, or back, while it was being made
        outcome = Filming(state="done", share=1, chapters=chapter_list(chapters))
    except (_Cancelled, KeyboardInterrupt):
        outcome = Filming(state="cancelled")
    except (Refused, PictureError) as problem:
        outcome = Filming(state="failed", problem=str(problem))
    with suppress(OSError):
        line.send(outcome)
