"""A seeded random player finishes many games of each rule set, then undoes each back to its set-up."""

import argparse
import gc
import importlib
import random
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from battle.live.game import Battle
from battle.live.play import Play
from battle.saved.chronicle import Chronicle
from battle.saved.entries import Declaration, Progress
from battle.saved.journal import Journal
from battle.setup import load_setup
from benchmarks.random_player import MOST_ACTIONS, answer_at_random, legal_action
from rules import catalogue


def play_and_undo(game: str, seed: int) -> int:
    """Play one game through a real journal, checking its invariants and every undo. Gives its actions."""
    rules, generator = catalogue.rule_set(game), random.Random(seed)
    check = importlib.import_module(f"benchmarks.invariants.{rules.folder.name}").check
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.vedette")
        Battle.create(path, load_setup(rules.scenario)).close()
        with Journal(path, writing=True) as journal:
            journal._db.execute("PRAGMA synchronous = OFF")  # this is about the rules, not the disk
            play, earlier = Play(Chronicle(journal), lambda state: None, seed), []
            while not play.state.result:
                assert len(earlier) < MOST_ACTIONS, "The game does not end"
                earlier.append(play.state)
                action = legal_action(rules, play.state, generator)
                declared = Progress(declaration=Declaration(label=action.label, by=action.by, action=action))
                play._advance(declared, lambda asked: answer_at_random(asked, generator))
                check(play.state)
            for state in reversed(earlier):
                play.undo()
                assert play.state == state, "Undo gave another state"
    return len(earlier)


def _attempt(game: str, seed: int) -> int:
    gc.set_threshold(100_000)  # every state of the game is kept, and would be scanned again and again
    try:
        return play_and_undo(game, seed)
    except Exception as problem:
        print(f"{game}, seed {seed}: {problem!r}", file=sys.stderr)
        return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=catalogue.games())
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--workers", type=int)
    given, failed = parser.parse_args(), False
    print("| Rule set | Games finished | Actions played and undone | Time |\n|---|--:|--:|--:|")
    with ProcessPoolExecutor(given.workers) as pool:
        for game in given.rules:
            start = time.perf_counter()
            actions = list(pool.map(_attempt, [game] * given.games, range(given.games)))
            finished, seconds = sum(map(bool, actions)), time.perf_counter() - start
            print(
                f"| {game} | {finished} of {given.games} | {sum(actions):,} | {seconds:.0f} s |", flush=True
            )
            failed |= finished < given.games
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
