"""A seeded player of any rule set that finds crashes, dead ends and broken promises of the engine."""

import random
from collections.abc import Callable, Iterator
from typing import Any

from battle.live.chance import by_chance
from rules import engine
from rules.kit.actions import Action
from rules.prompts import Aim, Answer, Asked, Call, Choose, PutDown
from rules.ruleset import RuleSet
from rules.state import State
from rules.story import UMPIRE

MOST_ACTIONS = 20_000


def answer_at_random(asked: Asked, generator: random.Random) -> Answer:
    """Any legal answer. Earlier proposals are likelier, since they carry the game forward."""
    match prompt := asked.prompt:
        case Choose() | Call():
            return Answer(choice=generator.choice(prompt.options).key)
        case PutDown():
            weights = [4.0**-number for number in range(len(prompt.proposals))]
            return Answer(places=generator.choices(prompt.proposals, weights)[0].places)
        case Aim():
            return Answer(point=prompt.proposal)
    answer = by_chance(prompt, generator)
    assert answer is not None
    return answer


def legal_action(rules: RuleSet[Any], state: State, generator: random.Random) -> Action:
    """A legal action of a ready unit or of none. Each kind is as likely, however many targets it has."""
    units: list[str | None] = [card.id for card in rules.summary(state, UMPIRE).units if card.ready]
    generator.shuffle(units)
    units.insert(0 if generator.random() < 0.3 else len(units), None)
    for unit in units:
        if legal := [action for action in rules.actions(state, UMPIRE, unit) if not action.reasons]:
            kinds = sorted({action.kind for action in legal})
            kind = generator.choices(
                kinds, [3 if any(a.moves for a in legal if a.kind == k) else 1 for k in kinds]
            )[0]
            return generator.choice([action for action in legal if action.kind == kind])
    raise AssertionError(f"Dead end: {rules.summary(state, UMPIRE).banner}")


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
