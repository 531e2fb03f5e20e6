"""Legal play at random: a yardstick for the computer player, and a finder of dead ends."""

import random
from typing import Any

from battle.computer.player import Decision
from battle.live.chance import by_chance
from rules.kit.actions import Action
from rules.prompts import Aim, Answer, Asked, Call, Choose, PutDown
from rules.ruleset import RuleSet
from rules.state import State
from rules.story import UMPIRE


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


def legal_action(rules: RuleSet[Any], state: State, generator: random.Random, seat: str = UMPIRE) -> Action:
    """A legal action of a ready unit or of none. Each kind is as likely, however many targets it has."""
    units: list[str | None] = [card.id for card in rules.summary(state, seat).units if card.ready]
    generator.shuffle(units)
    units.insert(0 if generator.random() < 0.3 else len(units), None)
    for unit in units:
        if legal := [a for a in rules.actions(state, seat, unit) if not a.reasons and seat in (UMPIRE, a.by)]:
            kinds = sorted({action.kind for action in legal})
            kind = generator.choices(
                kinds, [3 if any(a.moves for a in legal if a.kind == k) else 1 for k in kinds]
            )[0]
            return generator.choice([action for action in legal if action.kind == kind])
    raise AssertionError(f"Dead end: {rules.summary(state, UMPIRE).banner}")


class RandomPlayer:
    def __init__(self, rules: RuleSet[Any], seat: str, seed: int) -> None:
        self._rules, self._seat, self._generator = rules, seat, random.Random(f"{seed} {seat}")

    def decide(self, state: State) -> Decision | None:
        return Decision(legal_action(self._rules, state, self._generator, self._seat))

    def answer(self, state: State, asked: Asked, action: Action | None) -> Answer | None:
        return answer_at_random(asked, self._generator)
