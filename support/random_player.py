"""Seeded random games of any rule set, which find crashes, dead ends and broken promises of the engine."""

import random
from collections.abc import Callable, Iterator
from typing import Any

from battle.computer.random_player import answer_at_random, legal_action
from rules import engine
from rules.ruleset import RuleSet
from rules.state import State

MOST_ACTIONS = 20_000


def play_out(
    rules: RuleSet[Any], state: State, seed: int, *, thorough: bool = False
) -> Iterator[engine.Run[Any]]:
    """Play to the end, giving each finished action. `thorough` also proves that each can be stored and replayed."""
    generator = random.Random(seed)
    for _ in range(MOST_ACTIONS):
        if state.result:
            return
        rule: Callable[..., None] = engine.declared(rules, legal_action(rules, state, generator), {})
        before = state.model_dump_json() if thorough else ""
        run = engine.run(state, rule, [], lambda asked: answer_at_random(asked, generator))
        if thorough:
            assert state.model_dump_json() == before, "An action changed the state that it started from"
            again = engine.run(rules.state.model_validate_json(before), rule, run.answers, lambda _: None)
            assert (again.state, again.lines) == (run.state, run.lines), "A replay differs"
        state = run.state
        yield run
    raise AssertionError(f"No result after {MOST_ACTIONS} actions")
