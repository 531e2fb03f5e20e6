"""Fewer entries of real dice give the same results."""

import random
from collections import Counter

import pytest

from battle.live.chance import by_chance
from rules import engine
from rules.errors import Refused
from rules.prompts import Answer, Habits, Roll
from rules.retreat import morale
from rules.retreat.game import RULES
from rules.story import UMPIRE
from tests.rules import playing
from tests.rules.retreat.field import french, game, officer, russian

QUICK = Habits(app_casualties=True, melee_at_once=True)


def declared(state, unit, key, habits=QUICK):
    return engine.declared(RULES, engine.offered(RULES, state, UMPIRE, unit, key), {}, habits=habits)


def melee(ours, theirs, **options):
    return game(
        french("line", 20, men=ours), russian("foe", 21, men=theirs), officer(), to_act=None, **options
    )


def fight(state, dice=(), finish=True):
    rule = declared(state, None, "melee")
    return playing.resolve(state, rule, dice, choices=["proposed"], finish=finish)


def wounds(state, unit):
    return [man.hits for man in state.units[unit].men]


def test_a_melee_takes_one_entry_a_side_with_the_men_marked():
    state = melee(3, 3)
    first, second = (fight(state, dice, finish=False).waiting.prompt for dice in ([], [6, 1, 5]))
    assert [(each.by, each.count) for each in (first, second)] == [("french", 3), ("russian", 3)]
    assert first.labels == ["A: man 1", "B: man 2", "C: man 3"]
    for prompt, unit in ((first, "line"), (second, "foe")):
        spots = {mark.text: mark.points[0][0] for mark in prompt.marks if mark.shape == "spot"}
        men = [pytest.approx(state.point(man), abs=0.001) for man in state.units[unit].men]
        assert spots == dict(zip("ABC", men, strict=True))
    after = fight(state, [6, 1, 5, 2, 4, 3]).state
    assert (wounds(after, "line"), wounds(after, "foe")) == ([0, 1, 0], [1, 0, 1])


def test_only_the_ties_roll_again():
    state, dice = melee(3, 3), [6, 4, 5, 2, 4, 3]
    assert fight(state, dice, finish=False).waiting.prompt.labels == ["A: man 2"]
    assert wounds(fight(state, [*dice, 6, 1]).state, "foe") == [1, 1, 1]


def test_a_man_who_has_been_killed_fights_nobody_else():
    state = melee(1, 2, melee_loser_dies=True)
    after = playing.resolve(state, declared(state, None, "melee"), [1, 6, 6, 1]).state
    assert (wounds(after, "line"), wounds(after, "foe")) == ([2], [0, 0])


def test_canister_takes_a_count_and_hits_every_man_as_often():
    state = game(
        french("gun", 20, men=4, type="light-gun", loaded="canister"), russian("foe", 25, men=4), officer()
    )
    rule, generator, struck = declared(state, "gun", "fire:canister:foe"), random.Random(1), Counter()

    def supply(asked):
        return by_chance(asked.prompt, generator) if asked.prompt.allocates else Answer(hits=2)

    for _ in range(100):
        hits = wounds(engine.run(state, rule, [], supply).state, "foe")
        assert sorted(hits) == [0, 0, 1, 1]
        struck.update(dict(enumerate(hits)))
    assert all(35 <= times <= 65 for times in struck.values())


def test_a_morale_test_takes_its_total():
    state = game(french("line", 20), officer())
    chips = state.units["line"].chips

    def test(state, ask):
        morale.passes(state, ask, state.units["line"], "charged", "R-MOR-1")

    prompt = playing.resolve(state, test, finish=False).waiting.prompt
    assert isinstance(prompt, Roll) and prompt.passing == list(range(2, chips))
    for total, word in ((chips - 1, "passed"), (chips, "failed")):
        assert word in playing.resolve(state, test, [Answer(total=total)]).lines[-1].text
    with pytest.raises(Refused, match="add up to 2 to 12, not 13"):
        playing.resolve(state, test, [Answer(total=13)])
