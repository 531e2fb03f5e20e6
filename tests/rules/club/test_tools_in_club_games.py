"""The tools in games that are refereed, and those games grown out of Just measure."""

import random
import tomllib
from contextlib import suppress

import pytest
from pydantic import TypeAdapter

from battle.computer.random_player import answer_at_random, legal_action
from battle.setup import check_setup
from battle.setup.rule_set_part import rules_of, starting_state
from rules import engine
from rules.club.game import RULES
from rules.errors import Refused
from rules.kit.tools import Use
from rules.story import UMPIRE
from support.invariants.club import check

STARTERS = sorted((RULES.folder / "starters").glob("*.toml"))


def any_use(state, chance):
    unit, side = chance.choice(state.living).id, chance.choice(list(state.sides))
    at, add = [chance.uniform(0, size) for size in state.table.size], chance.randint(-3, 5)
    counter = chance.choice([*state.charts.counters.entries, "Smoke"])
    uses = [
        {"tool": "dice", "count": 3, "need": 4},
        {"tool": "casualties", "unit": unit, "add": add},
        {"tool": "counter", "unit": unit, "name": counter, "add": add},
        {"tool": "score", "side": side, "add": add},
        {"tool": "score-objectives"},
        {"tool": "objective", "objective": {"at": at, "radius": 9}},
        {
            "tool": "template",
            "template": {"shape": "cone", "length": 20, "width": 9},
            "start": unit,
            "towards": at,
        },
    ]
    return TypeAdapter(Use).validate_python(chance.choice(uses))


@pytest.mark.parametrize("starter", STARTERS, ids=lambda path: path.stem)
def test_a_starters_charts_play_with_numbered_seats_while_tools_are_used(starter, seed=1, steps=12):
    data = tomllib.loads(starter.read_text(encoding="utf-8"))
    del data["rules"]
    rules, state, chance = rules_of(None), starting_state(check_setup(data)), random.Random(seed)
    seats, used = {UMPIRE, *(seat.key for seat in rules.seats(state))}, 0

    def supply(asked):
        assert asked.prompt.by in seats
        return answer_at_random(asked, chance)

    for _ in range(steps):
        if state.result:
            break
        action = legal_action(rules, state, chance)
        state = engine.run(state, engine.declared(rules, action, {}), [], supply).state
        with suppress(Refused):
            state = engine.run(
                state, engine.with_tool(rules, any_use(state, chance), UMPIRE), [], supply
            ).state
            used += 1
        check(state)
        assert {action.by, *rules.summary(state, UMPIRE).to_act} <= seats
    assert used
