"""The starter games."""

from itertools import islice

import pytest

from battle.setup import load_setup
from battle.setup.rule_set_part import starting_state
from rules.club.game import RULES
from support.invariants.club import check
from support.random_player import play_out

STARTERS = sorted((RULES.folder / "starters").glob("*.toml"))


@pytest.mark.parametrize("path", STARTERS, ids=lambda path: path.stem)
def test_a_starter_is_ready_to_play_and_its_actions_replay(path):
    state = starting_state(load_setup(path))
    assert len(state.table.placed) == len(state.table.stands)
    assert state.charts.game.about
    for finished in islice(play_out(RULES, state, 1, thorough=True), 25):
        check(finished.state)


def test_there_are_five():
    assert len(STARTERS) == 5
