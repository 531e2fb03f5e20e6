"""Challenging a close call on which the camera's reading stood.

The action goes back to that call, and once it is ruled on, the dice that were rolled since are used again.
So nobody gains a second roll by challenging.
"""

from collections.abc import Callable
from typing import Any

from battle.saved.entries import Challenge, Progress
from rules import engine
from rules.ask import Ask
from rules.errors import Refused
from rules.prompts import Answer, Asked, Roll, vet
from rules.state import State


def challenge_of(
    before: State, rule: Callable[[Any, Ask], None], progress: Progress, call: int, by: str, revision: int
) -> Challenge:
    later = progress.answers[call + 1 :]
    recorded, needs = iter(progress.answers[call:]), {}

    def noting_needs(asked: Asked) -> Answer | None:
        if isinstance(asked.prompt, Roll):
            needs[asked.prompt.key] = asked.prompt.needs
        return next(recorded, None)

    engine.run(before, rule, progress.answers[:call], noting_needs)
    return Challenge(by=by, call=call, revision=revision, later=later, needs=needs)


def given_before(challenge: Challenge, asked: Asked) -> Answer | None:
    """The answer that this question had before the challenge, if it still fits."""
    prompt = asked.prompt
    answer = next((answer for answer in challenge.later if answer.key == prompt.key), None)
    if answer is None:
        return None
    if isinstance(prompt, Roll) and answer.dice is None and challenge.needs.get(prompt.key) != prompt.needs:
        return None  # only the hits were counted, and at another score
    try:
        vet(prompt, answer)
        return answer if answer.allow or not asked.check or asked.check(answer).ok else None
    except Refused:
        return None
