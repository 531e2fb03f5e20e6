"""A game of ten times the usual length beside a usual one: opening it, answering and undoing."""

import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from battle.computer.random_player import answer_at_random, legal_action
from battle.live.game import Battle
from battle.setup import load_setup
from rules import catalogue
from rules.prompts import Asked
from rules.story import UMPIRE

USUAL = 300  # actions
PLAYED = 60  # of them; the rest are edits of the books, so that both games end in the same position
SLOWER = 1.5
TRIES = 25


def write_game(path: Path, actions: int) -> None:
    rules, chance = catalogue.rule_set("retreat"), random.Random(1)
    with Battle.create(path, load_setup(rules.scenario)) as game:
        card = next(card for card in game.view(UMPIRE).summary.units if card.counters)
        for _ in range(actions - PLAYED):
            game.edit(game.revision, card.id, {card.counters[0].key: card.counters[0].value})
        for _ in range(PLAYED):
            action = legal_action(rules, game.state, chance)
            game.declare(UMPIRE, game.revision, action.unit, action.key)
            while prompt := game.view(UMPIRE).prompt:
                game.answer(UMPIRE, game.revision, answer_at_random(Asked(prompt), chance))


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def timings(path: Path) -> tuple[float, float, float]:
    """Each up to the next view."""
    start = time.perf_counter()
    with Battle(path) as game:
        game.view(UMPIRE)
        opened = 1000 * (time.perf_counter() - start)
        action = legal_action(game.rules, game.state, random.Random(2))
        answered = milliseconds(
            lambda: (game.declare(UMPIRE, game.revision, action.unit, action.key), game.view(UMPIRE))
        )
        return opened, answered, milliseconds(lambda: (game.undo(UMPIRE, game.revision), game.view(UMPIRE)))


def main() -> int:
    print("| Actions | File | Open | Answer | Undo |\n|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        games = {actions: Path(folder, f"{actions}.vedette") for actions in (USUAL, 10 * USUAL)}
        for actions, path in games.items():
            write_game(path, actions)
        runs = [[timings(path) for path in games.values()] for _ in range(TRIES)]
        usual, long = (
            [statistics.median(run[game][task] for run in runs) for task in range(3)] for game in (0, 1)
        )
        for (actions, path), medians in zip(games.items(), (usual, long), strict=True):
            print(
                f"| {actions} | {path.stat().st_size / 1e6:.1f} MB | "
                + " | ".join(f"{ms:.0f} ms" for ms in medians)
                + " |"
            )
    return int(any(slow > SLOWER * quick for quick, slow in zip(usual, long, strict=True)))


if __name__ == "__main__":
    sys.exit(main())
