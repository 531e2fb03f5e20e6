"""A skirmish of single figures, in another style than any starter, and the slips made in writing it."""

from pathlib import Path

import pytest

from battle.setup import load_setup, parse_setup
from battle.setup.rule_set_part import starting_state
from rules.club.game import RULES
from rules.errors import Refused
from support.invariants.club import check
from support.random_player import play_out

GAME = Path(__file__).with_name("dry-gulch.toml")


def test_it_plays_to_a_result():
    for finished in play_out(RULES, starting_state(load_setup(GAME)), 1):
        check(finished.state)
    assert finished.state.result


def test_a_wounded_figure_shoots_worse():
    state = starting_state(load_setup(GAME))
    state.units["hank"].wounds = 1
    assert RULES.shots(state, "hank")[0].odds.startswith("1d10 at 6+ (short range, skill +1, hurt −1)")


@pytest.mark.parametrize(
    ("right", "slip", "cure"),
    [
        ('to = ["nerve"]', 'to = "nerve"', 'boss-near > to: should be a list. Write ["nerve"]'),
        ('["marshal", "boss"]', '"marshal, boss"', 'Write ["marshal", "boss"]'),
        ("breaks_at = 0.5", 'breaks_at = "50%"', "breaks_at: should be a number. Write 0.5"),
        ('"wounds-taken"', '"wounds"', 'Write "wounds-taken"'),
    ],
)
def test_a_slip_is_given_its_cure(right, slip, cure):
    with pytest.raises(Refused) as refused:
        parse_setup(GAME.read_text(encoding="utf-8").replace(right, slip))
    assert cure in str(refused.value)
    assert len(refused.value.faults) == 1


def test_a_game_file_given_as_a_set_up_is_named_for_what_it_is():
    with pytest.raises(Refused, match="has rules, but no table or units"):
        parse_setup('format = 1\nrules = "club"\n[troops.marshal]\nmove = 6')
