"""The summary, the umpire's edits, and whole games."""

import itertools

import pytest

from battle.setup import load_setup
from battle.setup.rule_set_part import starting_state
from rules.retreat.game import RULES
from rules.story import UMPIRE
from support.invariants.retreat import check
from support.random_player import play_out
from tests.rules.retreat.field import (
    act,
    card,
    edit,
    french,
    game,
    next_turn,
    offers,
    officer,
    plain,
    russian,
    why_not,
)


def table():
    return game(
        french("a", 20, men=3, type="cavalry"),
        french("gun", 17, men=8, type="light-gun"),
        russian("x", 40),
        officer(x=20, y=21),
    )


def unit_card(state, unit):
    return next(each for each in RULES.summary(state, UMPIRE).units if each.id == unit)


def test_the_summary_says_whose_turn_it_is_and_what_lasts():
    summary = RULES.summary(act(card(table(), "D5", [3]), "a", "pass"), UMPIRE)
    assert (summary.banner, summary.to_act) == ("Turn 1 · Russians to act", ["russian"])
    assert [(each.id, each.ready, each.acted) for each in summary.units][:3] == [
        ("a", False, True),
        ("gun", False, False),
        ("x", True, False),
    ]
    assert summary.units[1].badges == ["loaded: ball", "halted 3 turns"]
    assert [(each.label, each.met) for each in summary.standing if each.met is not None] == [
        ("Officers", True),
        ("Chips", True),
        ("Rounds", True),
    ]


@pytest.mark.parametrize(("gap", "warned"), [(6, False), (6.01, True)])
def test_a_unit_that_strays_is_only_warned(gap, warned):
    state = game(french("a", 10), french("b", 11 + gap), officer(x=10, y=22))
    assert (
        any("Over 6 in from all the rest: b" in plain(text) for text in RULES.summary(state, UMPIRE).notices)
        == warned
    )


def test_every_counter_and_figure_can_be_edited():
    state = card(table(), "H9", [2])
    for unit in ("a", "gun", "x"):
        books = unit_card(state, unit)
        for counter in books.counters:
            value = 0 if counter.value else 1
            after = {
                each.key: each.value
                for each in unit_card(edit(state, unit, counter.key, value), unit).counters
            }
            assert after.get(counter.key, 0) == value, counter.key
        for figure in books.figures:
            after = {
                each.key: each.hits for each in unit_card(edit(state, unit, figure.key, 1), unit).figures
            }
            assert after[figure.key] == 1


def test_an_edit_can_remove_a_unit_and_bring_it_back():
    state = edit(table(), "officer", "man-1", 2)
    assert unit_card(state, "officer").lost and not state.officer_lives
    state = edit(state, "officer", "man-1", 1)
    assert state.officer_lives and state.table.stands["officer-a"].in_play


def test_an_edit_passes_play_on_when_nobody_is_left_to_act():
    state = table()
    for unit in ("a", "gun", "officer"):
        state = edit(state, unit, "acted", 1)
    assert state.to_act == "russian"


def test_a_stopped_game_has_no_result():
    assert why_not(table(), None, "stop")
    state = act(table(), None, "stop", allow=True)
    assert (state.result.winner, offers(state, None), offers(state, "a")) == (None, {}, {})


def test_wounds_in_the_file_are_not_rolled_again():
    state = game(french("a", 20, hurt=2), french("b", 10), turn=0)
    assert [sum(man.hits for man in unit.men) for unit in act(state, None, "start", dice=[5]).active()] == [
        2,
        5,
    ]


def test_the_scenario_is_laid_out_as_the_rules_say():
    state = starting_state(load_setup(RULES.scenario))
    spans = sorted(
        (min(s.footprint.bounds[0] for s in stands), max(s.footprint.bounds[2] for s in stands))
        for unit in state.troops()
        if (stands := state.stands(unit))
    )
    assert spans[0][0] == pytest.approx(12)
    assert [later[0] - earlier[1] for earlier, later in itertools.pairwise(spans)] == pytest.approx([1] * 8)
    assert RULES.summary(state, UMPIRE).notices == []


@pytest.mark.parametrize("seed", [0, 2])
def test_a_random_game_reaches_a_result(seed):
    for finished in play_out(RULES, starting_state(load_setup(RULES.scenario)), seed, thorough=True):
        check(finished.state)
    assert finished.state.result.winner


@pytest.mark.parametrize(("ball", "title"), [(0, "French loss"), (1, "French marginal loss")])
def test_a_guns_rounds_are_ammunition_for_victory(ball, title):
    gun = french("gun", 20, type="light-gun", ball=ball, canister=0)
    assert next_turn(game(gun, turn_limit=1, rounds_per_man=0)).result.title == title
