"""The computer plays each side of each scenario against random play, and against a player that only advances.

Each game's result is added to a file as it ends, and a later run goes on from there. Delete the file after
changing the player or a scenario. Games are played seed by seed, so a run that is cut short is still even.
"""

import argparse
import json
import multiprocessing
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from battle.computer.player import Decision, Player
from battle.computer.random_player import RandomPlayer
from battle.computer.simulation import Plays, outcome
from battle.setup import load_setup
from battle.setup.rule_set_part import rules_of, side_names, starting_state
from rules.state import State
from support.advancing_player import AdvancingPlayer
from support.scenarios import scenarios

LEAST_WINS = 0.85  # against random play
MOST_SECONDS = 1.0  # for a decision
RIVALS = ("random", "advancing")


class Match(NamedTuple):
    scenario: str
    side: str  # the computer's; empty where the rival plays every side
    rival: str
    seed: int


class Result(NamedTuple):
    winner: str | None
    usual: float  # CPU seconds of the computer's median decision
    slowest: float


def play(match: Match) -> tuple[Match, Result]:
    setup, times = load_setup(scenarios()[match.scenario]), list[float]()
    rules = rules_of(setup.rules)

    class Timed(Player):
        def decide(self, state: State) -> Decision | None:
            start = time.process_time()
            decision = super().decide(state)
            times.append(time.process_time() - start)
            return decision

    rival: Callable[[str], Plays] = partial(AdvancingPlayer, rules)
    if match.rival == "random":
        rival = partial(RandomPlayer, rules, seed=match.seed)
    players = {} if match.rival == "computer" else dict.fromkeys(side_names(setup), rival)
    if match.side:
        players[match.side] = partial(Timed, rules, temperament="steady", seed=match.seed)
    winner = outcome(rules, starting_state(setup), players, match.seed).winner
    return match, Result(winner, median(times or [0]), max(times, default=0))


def matches(sides: dict[str, list[str]], games: int, others: int) -> list[Match]:
    """The computer takes each side in turn."""
    found = []
    for seed in range(games):
        for name, own in sides.items():
            found.append(Match(name, own[seed % len(own)], "random", seed))
            if seed < others:
                found += [
                    Match(name, own[seed % len(own)], "advancing", seed),
                    Match(name, "", "random", seed),
                    Match(name, "", "computer", seed),
                ]
    return found


def report(sides: dict[str, list[str]], results: dict[Match, Result]) -> bool:
    """Prints the table, and gives whether every target is met."""
    winners: dict[tuple[str, str, str], list[str | None]] = defaultdict(list)
    for match, result in results.items():
        winners[match[:3]].append(result.winner)
    print(
        "| Scenario | Side | Against random | Random's own | Against itself | Against advancing: won, drawn, lost |"
    )
    print("|---|---|--:|--:|--:|--:|")
    met = True
    for name, own in sides.items():
        won = played = lead = 0
        for side in own:
            against, advancing = (winners[name, side, rival] for rival in RIVALS)
            chance, itself = winners[name, "", "random"], winners[name, "", "computer"]
            ahead, drawn = advancing.count(side), advancing.count(None)
            behind = len(advancing) - ahead - drawn
            shares = " | ".join(f"{games.count(side)} of {len(games)}" for games in (against, chance, itself))
            print(f"| {name} | {side} | {shares} | {ahead}, {drawn}, {behind} |")
            won, played, lead = won + against.count(side), played + len(against), lead + ahead - behind
        if won < LEAST_WINS * played or lead <= 0:
            print(
                f"{name} misses a target: {won} of {played}, and {lead:+} against advancing", file=sys.stderr
            )
            met = False
    timed = [result for match, result in results.items() if match.side]
    usual, slowest = (
        median([each.usual for each in timed] or [0]),
        max((each.slowest for each in timed), default=0),
    )
    print(f"\nA decision took {usual * 1000:.0f} ms of CPU as a rule, and {slowest * 1000:.0f} ms at most.")
    return met and slowest < MOST_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=list(scenarios()), help=", ".join(scenarios()))
    parser.add_argument("--games", type=int, default=100, help="of each scenario, against random play")
    parser.add_argument("--others", type=int, default=40, help="of each, for each of the other columns")
    parser.add_argument("--results", type=Path, default=Path("computer-games.jsonl"))
    parser.add_argument("--workers", type=int, default=None, help="processes; by default, one for each core")
    parser.add_argument("--report", action="store_true", help="play nothing, and print the table so far")
    given = parser.parse_args()
    if unknown := set(given.scenarios) - scenarios().keys():
        parser.error(f"no scenario is called {min(unknown)}. Use any of: {', '.join(scenarios())}")
    sides = {name: list(side_names(load_setup(scenarios()[name]))) for name in given.scenarios}
    given.results.touch()
    rows = map(json.loads, given.results.read_text(encoding="utf-8").splitlines())
    results = {Match(*match): Result(*result) for match, result in rows if match[0] in sides}
    if not given.report:
        due = [match for match in matches(sides, given.games, given.others) if match not in results]
        with multiprocessing.get_context("spawn").Pool(given.workers) as pool:
            for match, result in pool.imap_unordered(play, due):
                results[match] = result
                with given.results.open("a", encoding="utf-8") as file:
                    print(json.dumps([match, result]), file=file)
    return int(not report(sides, results))


if __name__ == "__main__":
    sys.exit(main())
