import re
from itertools import islice

import pytest

from battle.setup import load_setup
from battle.setup.rule_set_part import starting_state
from rules.retreat.game import RULES
from support.random_player import play_out


@pytest.mark.parametrize("seed", range(2))
def test_no_verb_takes_a_units_name_for_a_singular(seed):
    for run in islice(play_out(RULES, starting_state(load_setup(RULES.scenario)), seed), 80):
        names = "|".join(re.escape(unit.name) for unit in run.state.units.values())
        for line in run.lines:
            assert not re.search(rf"(^|[.,] )({names})( \(.*?\))? ([a-z]+s\b|\w+ its\b)", line.text)
