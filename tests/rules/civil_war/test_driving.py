from types import SimpleNamespace

import pytest

from battle.setup import load_setup
from battle.setup.rule_set_part import starting_state
from rules.civil_war.driving import Track
from rules.civil_war.game import RULES


@pytest.mark.parametrize("distance", [0.25, -0.25, 3.3])
def test_a_vehicle_that_is_blocked_both_ways_gives_up(distance):
    state, tried = starting_state(load_setup(RULES.scenario)), []

    def allows(places):
        tried.append(places)
        assert len(tried) < 10, "It is rocking to and fro"
        return False

    train = next(unit for unit in state.units.values() if unit.type == "train")
    assert Track(state, train).furthest(SimpleNamespace(allowance=10, allows=allows), distance) is None
    assert tried
