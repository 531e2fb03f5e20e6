"""Plays actions with scripted answers."""

from dataclasses import replace

from battle.setup import check_setup
from battle.setup.rule_set_part import starting_state
from rules import engine
from rules.lengths import shown
from rules.prompts import Aim, Answer, PutDown, Roll
from rules.story import UMPIRE


def muster(rules, units, **more):
    """The starting state of a set-up given as plain data, on a 72 by 48 table unless `table` is given."""
    return starting_state(
        check_setup({"format": 1, "rules": rules, "table": {"size": [72, 48]}, "units": units} | more)
    )


def resolve(state, rule, dice=(), choices=(), places=(), finish=True):
    """Run `rule(state, ask)`, using up exactly these dice and choices. A script item may also be a whole Answer.

    Stands go where `places` says, then to each prompt's first proposal. Without `finish`, the run may be
    left waiting at the first roll or choice that the script lacks.
    """
    dice, choices, places = list(dice), list(choices), list(places)

    def supply(asked):
        prompt = asked.prompt
        if isinstance(prompt, Roll):
            if dice and isinstance(dice[0], Answer):
                return dice.pop(0)
            return (
                Answer(dice=[dice.pop(0) for _ in range(prompt.count)]) if len(dice) >= prompt.count else None
            )
        if isinstance(prompt, PutDown):
            given = places.pop(0) if places else prompt.proposals[0].places
            return given if isinstance(given, Answer) else Answer(places=given)
        if isinstance(prompt, Aim):
            return Answer(point=places.pop(0) if places else prompt.proposal)
        given = choices.pop(0) if choices else None
        return Answer(choice=given) if isinstance(given, str) else given

    run = engine.run(state, rule, [], supply)
    assert not (finish and run.waiting), f"Unanswered: {run.waiting.prompt.text}"
    assert not (dice or choices or places), f"Left over: {dice} {choices} {places}"
    return replace(run, lines=shown(run.lines))


def act(rules, state, unit, key, allow=False, **script):
    """Declare the action with this key and resolve it. Raises Refused if it is illegal."""
    action = engine.offered(rules, state, UMPIRE, unit, key, allow)
    return resolve(state, engine.declared(rules, action, {}), **script)
