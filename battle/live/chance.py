"""The app's own dice and cards."""

import random

from rules.prompts import Answer, Draw, Prompt, Roll


def by_chance(prompt: Prompt, generator: random.Random) -> Answer | None:
    """The answer to a roll or a draw. Any other prompt needs a person."""
    if isinstance(prompt, Roll):
        dice = [generator.randint(1, prompt.sides) for _ in range(prompt.count)]
        return Answer(
            dice=[generator.randint(1, prompt.sides) if die in prompt.again else die for die in dice]
        )
    if isinstance(prompt, Draw):
        return Answer(
            choice=generator.choice([each for each in prompt.options for _ in range(each.copies)]).key
        )
    return None
