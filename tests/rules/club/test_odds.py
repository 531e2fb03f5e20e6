"""Every kind of roll has the odds that icepool gives it, and real dice fall as those odds say."""

import itertools
import math
import random
from fractions import Fraction

import icepool
import pytest
from icepool import d, d6

from battle.live.chance import by_chance
from rules import engine, odds
from rules.club import melee, situation
from rules.club.game import RULES
from rules.club.steps import step
from rules.kit.amounts import Sum, totals
from rules.kit.chains import Figures, Pool, Total
from rules.prompts import Answer, Draw, Option, PutDown, Roll
from rules.story import UMPIRE
from tests.rules.club.games import game, offers, unit

d3 = d(3)


def chances(die):
    return {int(outcome): die.probability(outcome) for outcome in die.outcomes() if die.quantity(outcome)}


def passes(die, need):
    return (die >= need).if_else(1, 0)


def killed(hits, damage, figures, wounds):
    """Each hit falls on one figure, and any excess is wasted."""

    def strike(dead, taken, size):
        return (
            (dead, taken)
            if dead == figures
            else (dead + 1, 0)
            if taken + size >= wounds
            else (dead, taken + size)
        )

    def after(count):
        return icepool.map(lambda now, size: strike(*now, size), icepool.Die([(0, 0)]), damage, repeat=count)

    return hits.map(after).marginals[0]


@pytest.mark.parametrize(
    ("pool", "die"),
    [
        (Pool(4), passes(d6, 4)),
        (Pool(7, 10), passes(d(10), 7)),
        (Pool(7), icepool.Die([0])),
        (Pool(8, 20, under=True), (d(20) <= 8).if_else(1, 0)),
        (Pool(3, saves=True), (d6 < 3).if_else(1, 0)),
        (Pool(4).rolling_again(["ones"]), passes(d6.reroll([1], depth=1), 4)),
        (Pool(5).rolling_again(["failures"]), passes(d6.reroll([1, 2, 3, 4], depth=1), 5)),
        (Pool(3, saves=True).rolling_again(["passes"]), (d6.reroll([3, 4, 5, 6], depth=1) < 3).if_else(1, 0)),
        (Pool(2, under=True).rolling_again(["ones"]), (d6.reroll([6], depth=1) <= 2).if_else(1, 0)),
        (Pool(4, top_counts=3), d6.map({1: 0, 2: 0, 3: 0, 4: 1, 5: 1, 6: 3})),
    ],
)
def test_dice_that_each_count_alone(pool, die):
    assert pool.after(chances(d3 + 2)) == chances((d3 + 2) @ die)


@pytest.mark.parametrize(
    ("total", "die"),
    [
        (Total(Sum(Fraction(1), 3, 6), need=10, added=-2), 3 @ d6 - 11),
        (Total(Sum(Fraction(), 2, 6), need=8, under=True, added=1), 9 - 2 @ d6),
        (
            Total(Sum(Fraction(), 2, 6), need=7, again=True),
            (2 @ d6).reroll(lambda total: total < 7, depth=1) - 7,
        ),
        (Total(Sum(Fraction(2), 1, 6), times=Fraction(1, 2)), (d6 + 3) // 2),
    ],
)
def test_totals(total, die):
    found = {}
    for rolled, chance in total.rolls.items():
        found[total.margin(rolled)] = found.get(total.margin(rolled), 0) + chance
    assert found == chances(die)


def test_sums_and_wounds():
    assert totals(4, 10) == chances(4 @ d(10))
    hits = 6 @ passes(d6, 3)
    assert Figures(3, 3).lost_to(chances(hits), Sum(Fraction(), 1, 3)) == chances(killed(hits, d3, 3, 3))


WOUND = """
troops.foot.values = { toughness = 4, save = 3, armour = 2 }
shooting.rolls = ["hit", "wound", "save"]
rolls.save = { need = "target.save + pierce", saves = true }
[rolls.wound]
compare = ["strength", "target.toughness"]
needs = [
  { ratio = 2, need = 2 }, { ratio = 0.5, need = 6 }, { least = 1, need = 3 }, { least = 0, need = 4 }, { need = 5 },
]
"""
HITS = 2 @ passes(d6, 4)
OPPOSED = icepool.map(lambda a, b: 3 if a + 2 >= 2 * b else 1 if a + 2 > b else 0, d6, d6)

# The charts for two firers and three targets, with the hits and the losses that they should give.
SHOTS = {
    "one roll": ("weapons.rifle.removes = 2", HITS, icepool.lowest(2 * HITS, 3)),
    "re-rolls": (
        'modifiers.aim = { reroll = "failures", value = -1 }',
        2 @ passes(d6.reroll([1, 2, 3, 4], depth=1), 5),
        2 @ passes(d6.reroll([1, 2, 3, 4], depth=1), 5),
    ),
    "sixes": (
        'rolls.hit = { need = "hit", top_counts = 2 }',
        2 @ d6.map({1: 0, 2: 0, 3: 0, 4: 1, 5: 1, 6: 2}),
        icepool.lowest(2 @ d6.map({1: 0, 2: 0, 3: 0, 4: 1, 5: 1, 6: 2}), 3),
    ),
    "low is good": (
        'rolls.hit = { need = "hit", under = true, die = 8 }\nmodifiers.aim.value = 1',
        2 @ (d(8) <= 5),
        2 @ (d(8) <= 5),
    ),
    "hits for each loss": (
        'weapons.rifle.dice = 2\ntroops.foot.values.armour = 3\nrolls.hit = { need = "hit", every = "target.armour" }',
        4 @ passes(d6, 4) // 3,
        4 @ passes(d6, 4) // 3,
    ),
    "more and fewer dice": (
        "modifiers.odd = { dice = 3, times = 0.5 }",
        3 @ passes(d6, 4),
        3 @ passes(d6, 4),
    ),
    "rolled dice": (
        'weapons.rifle = { dice = "d3", per = "unit" }',
        d3 @ passes(d6, 4),
        d3 @ passes(d6, 4),
    ),
    "hit, wound and save": (
        f"weapons.rifle.values = {{ strength = 5, pierce = 1 }}{WOUND}",
        HITS,
        HITS @ passes(d6, 3) @ (d6 < 4),
    ),
    "half the toughness": (
        f"weapons.rifle.values = {{ strength = 2, pierce = 9 }}{WOUND}",
        HITS,
        HITS @ passes(d6, 6),
    ),
    "damage": ('troops.foot.wounds = 3\nweapons.rifle.damage = "d3+1"', HITS, killed(HITS, d3 + 1, 3, 3)),
    "rolled hits on a counter": (
        """
        counters.hits = {}
        weapons.rifle.per = "unit"
        shooting = { rolls = ["hits"], counter = "hits" }
        rolls.hits.total = "d6 - 2"
        modifiers.cover = { to = ["hits"], times = 0.5 }
        """,
        icepool.highest((d6 - 1) // 2, 0),
        icepool.highest((d6 - 1) // 2, 0),
    ),
    "a test": ('rolls.hit = { total = "2d6", need = 8 }', 2 * passes(2 @ d6, 8), 2 * passes(2 @ d6, 8)),
    "a table": (
        """
        shooting.rolls = ["hit", "table"]
        [rolls.table]
        total = "d6 + successes"
        results = [{ natural = 1 }, { least = 8, destroy = true }, { least = 6, hits = "d3" }, { least = 4, lose = 1 }]
        """,
        HITS,
        icepool.map(
            lambda hits, die: (
                0 if die == 1 or not hits else {8: 3, 7: d3, 6: d3, 5: 1, 4: 1}.get(hits + die, 0)
            ),
            HITS,
            d6,
        ),
    ),
    "opposed": (
        """
        shooting.rolls = ["duel"]
        modifiers.first = { to = ["duel"], value = 2, when = ["attacking"] }
        [rolls.duel]
        total = "d6"
        opposed = true
        results = [{ when = ["not attacking"] }, { ratio = 2, destroy = true }, { lose = 1 }]
        """,
        (OPPOSED > 0).if_else(1, 0),
        OPPOSED,
    ),
}


def duel(text):
    return game(text, unit("b", 20, 10, figures=2), unit("g", 20, 22, figures=3), unit("g2", 60, 44))


@pytest.mark.parametrize("name", SHOTS)
def test_a_shot_has_the_odds_that_icepool_gives(name):
    text, hits, losses = SHOTS[name]
    shot = RULES.shots(duel(text), "b")[0]
    assert (shot.expected_hits, shot.expected_losses) == pytest.approx(
        (float(hits.mean()), float(losses.mean()))
    )


def every_fall(state, rule, answers=(), chance=Fraction(1)):
    """Each way that an action's dice can be entered, with its chance. A count stands for all its dice."""
    run = engine.run(state, rule, answers, lambda _: None)
    if not run.waiting:
        yield run.state, chance
        return
    prompt = run.waiting.prompt
    if isinstance(prompt, PutDown):
        falls = [(Answer(places=prompt.proposals[0].places), 1)]
    else:
        die = d(prompt.sides).reroll(prompt.again, depth=1)
        if prompt.count_is_enough:
            falls = [
                (Answer(hits=n), p) for n, p in chances(prompt.count @ passes(die, prompt.needs[0])).items()
            ]
        elif prompt.total_is_enough:
            falls = [(Answer(total=n), p) for n, p in chances(prompt.count @ die).items()]
        else:
            rolls = itertools.product(die.outcomes(), repeat=prompt.count)
            falls = [(Answer(dice=list(dice)), math.prod(map(die.probability, dice))) for dice in rolls]
    for answer, p in falls:
        yield from every_fall(
            state, rule, [*run.answers, answer.model_copy(update={"key": prompt.key})], chance * p
        )


@pytest.mark.parametrize("name", SHOTS)
def test_real_dice_fall_as_the_odds_say(name):
    text, _, losses = SHOTS[name]
    state, found = duel(text), {}
    rule = engine.declared(RULES, engine.offered(RULES, state, UMPIRE, "b", "fire:rifle:g"), {})
    for after, chance in every_fall(state, rule):
        lost = 3 - after.units["g"].figures + after.units["g"].counters.get("hits", 0)
        found[lost] = found.get(lost, 0) + chance
    assert found == chances(losses)


def test_the_results_of_a_test_have_their_chances():
    state = game(
        """
        troops.foot.values.morale = 8
        modifiers.alone = { to = ["morale"], value = -1 }
        [rolls.morale]
        total = "2d6"
        need = "morale"
        under = true
        results = [{ name = "panics", natural = 12 }, { name = "holds", least = 0 }, { name = "wavers" }]
        """
    )
    found, dice = step(situation.of(state, state.units["b"]), "morale"), 2 @ d6
    expected = {
        "holds": dice <= 7,
        "wavers": (dice > 7).probability(True) - dice.probability(12),
        "panics": dice == 12,
    }
    expected = {name: p if isinstance(p, Fraction) else p.probability(True) for name, p in expected.items()}
    assert str(found) == "2d6 for 7 or less (alone −1)"
    assert set(found.chances(attack=False).split(", ")) == {
        f"{name} {float(p):.0%}" for name, p in expected.items()
    }


def test_an_opposed_melee_and_a_rolled_charge_have_their_chances():
    state = game(
        """
        melee.result = "combat"
        actions.charge.distance = "2d6"
        rolls.combat = { total = "d6", opposed = true, results = [{ ratio = 2, destroy = true }] }
        modifiers.impact = { to = ["combat"], value = 1, when = ["charged"] }
        """,
        unit("b", 20, 10),
        unit("g", 20, 19.5),
    )
    assert offers(state, "b")["charge:g"].intent.chance == pytest.approx(float((2 @ d6 >= 8).mean()))
    found = melee.prospect(state, state.units["b"], state.units["g"], charging=True)
    expected = (
        5 * (d6 + 1 >= 2 * d6).mean(),
        5 * (d6 >= 2 * (d6 + 1)).mean(),
        (d6 + 1 > d6).mean(),
        (d6 + 1 < d6).mean(),
    )
    assert (found.inflicts, found.suffers, found.wins, found.loses) == pytest.approx(
        tuple(map(float, expected))
    )


def test_the_apps_own_dice_roll_again_and_draw_by_the_copies():
    generator = random.Random(0)
    dice = by_chance(Roll(text="", by="", count=6000, sides=6, again=[1, 2]), generator).dice
    expected = (d6.reroll([1, 2], depth=1) >= 4).mean()
    assert odds.chance(4, 6, [1, 2]) == expected
    assert sum(die >= 4 for die in dice) / 6000 == pytest.approx(float(expected), abs=0.02)
    bag = Draw(text="", by="", options=[Option(key="a", label="", copies=3), Option(key="b", label="")])
    assert sum(by_chance(bag, generator).choice == "a" for _ in range(4000)) / 4000 == pytest.approx(
        0.75, abs=0.02
    )
