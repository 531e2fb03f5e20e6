"""A seeded random player finishes many games of each rule set and starter, then undoes each back to its set-up.

Every action is synced to a journal in the temporary folder, so this is quickest when that is in memory.
"""

import argparse
import faulthandler
import gc
import importlib
import multiprocessing
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from multiprocessing.pool import Pool, ThreadPool
from pathlib import Path
from queue import SimpleQueue

from battle.computer.random_player import answer_at_random, legal_action
from battle.live.game import Battle
from battle.live.play import Play
from battle.saved.entries import Declaration, Progress, Settings
from battle.saved.journal import Journal
from battle.saved.saved_game import SavedGame
from battle.setup import load_setup
from battle.setup.rule_set_part import rules_of
from support.random_player import MOST_ACTIONS
from support.scenarios import scenarios
from support.table_player import TablePlayer

Playing = Callable[[str, int, Path], int]

PROGRESS = 10  # games between two lines of progress
GRACE = 2.0  # seconds after the limit, in which a hung game prints where it is


def play_and_undo(game: str, seed: int, folder: Path) -> int:
    """Play one game through a real journal, checking its invariants and every undo. Gives its actions."""
    gc.set_threshold(100_000)  # every state of the game is kept, and would be scanned again and again
    setup, generator = load_setup(scenarios()[game]), random.Random(seed)
    rules = rules_of(setup.rules)
    check = importlib.import_module(f"support.invariants.{rules.folder.name}").check
    path = folder / "game.vedette"
    Battle.create(path, setup).close()
    with Journal(path, writing=True) as journal:
        play, earlier = Play(SavedGame(journal), seed), []
        while not play.state.result:
            assert len(earlier) < MOST_ACTIONS, "The game does not end"
            earlier.append(play.state)
            action = legal_action(rules, play.state, generator)
            declared = Progress(declaration=Declaration(label=action.label, by=action.by, action=action))
            # All the answers in one run. `declare` and `answer` would run the action again for each.
            play._advance(declared, lambda asked: answer_at_random(asked, generator))
            check(play.state)
        for state in reversed(earlier):
            play.undo()
            assert play.state == state, "Undo gave another state"
    return len(earlier)


def follow_and_undo(game: str, seed: int, folder: Path) -> int:
    """The same with `follow_moves` on, and the stands moved first under a scripted camera."""
    gc.set_threshold(100_000)
    setup, settings = (
        load_setup(scenarios()[game]),
        Settings(follow_moves=True, close_calls="measured"),
    )
    with Battle.create(folder / "game.vedette", setup, settings=settings, seed=seed) as battle:
        player = TablePlayer(battle, seed)
        player.play()
        return player.undo_all()


def _watched(playing: Playing, game: str, seed: int, folder: Path, limit: float) -> int:
    faulthandler.dump_traceback_later(limit)
    try:
        return playing(game, seed, folder)
    finally:
        faulthandler.cancel_dump_traceback_later()


class Workers:
    """Each is a pool of one process, so that a hung game can be killed while the others play on."""

    def __init__(self, playing: Playing, count: int, limit: float) -> None:
        self._playing, self._limit = playing, limit
        self._idle: SimpleQueue[Pool] = SimpleQueue()
        for _ in range(count):
            self._add()

    def _add(self) -> None:
        self._idle.put(multiprocessing.get_context("spawn").Pool(1))

    def actions(self, game: str, seed: int) -> int:
        """The actions of one game. A game that fails is named on standard error, and gives 0."""
        worker = self._idle.get()
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            job = worker.apply_async(_watched, (self._playing, game, seed, Path(folder), self._limit))
            job.wait(self._limit + GRACE)
            if not job.ready():
                worker.terminate()
                self._add()
                _tell(f"{game}, seed {seed}: FAILED, with no result after {self._limit:g} s")
                return 0
        self._idle.put(worker)
        try:
            return job.get()
        except Exception as problem:
            _tell(f"{game}, seed {seed}: FAILED, with {problem!r}\n{problem.__cause__ or ''}")
            return 0

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().terminate()


def _tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=list(scenarios()), help="rule sets and starter games")
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--workers", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--limit", type=float, default=180, help="seconds after which a game counts as hung")
    parser.add_argument("--follow", action="store_true", help="move the stands first, with follow_moves on")
    given, failed = parser.parse_args(), False
    if unknown := set(given.rules) - set(scenarios()):
        parser.error(f"no game is called {min(unknown)}. Use any of: {', '.join(scenarios())}")
    playing = follow_and_undo if given.follow else play_and_undo
    seeds = range(given.first, given.first + given.games)
    print("| Rule set | Games finished | Actions played and undone | Time |\n|---|--:|--:|--:|", flush=True)
    with (
        closing(Workers(playing, given.workers, given.limit)) as workers,
        ThreadPool(given.workers) as threads,
    ):
        for game in given.rules:
            start, actions = time.perf_counter(), []
            for played in threads.imap_unordered(partial(workers.actions, game), seeds):
                actions.append(played)
                if len(actions) % PROGRESS == 0:
                    seconds = time.perf_counter() - start
                    _tell(
                        f"{game}: {len(actions)} of {len(seeds)}, {actions.count(0)} failed, {seconds:.0f} s"
                    )
            finished, seconds = sum(map(bool, actions)), time.perf_counter() - start
            print(f"| {game} | {finished} of {len(seeds)} | {sum(actions):,} | {seconds:.0f} s |", flush=True)
            failed |= finished < len(seeds)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
