"""A mistake in a club's charts is named with its place and cure."""

import pytest

from rules.errors import Refused
from tests.rules.club.games import mustered

MELEE = "weapons.axe = { melee = true, hit = 4 }\n"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (
            'modifiers.m = { value = 1, when = ["not mooved"] }',
            'modifiers > m > when: "mooved" is not defined. Write "moved"',
        ),
        ('modifiers.m = { value = 1, to = ["save"] }', 'm > to: "save" is not defined. Add it under rolls'),
        ('modifiers.m.when = ["moved"]', "modifiers > m: changes nothing. Give it a value"),
        ('modifiers.m.value = "d6"', "m > value: cannot be rolled for"),
        ("modifiers.m.value = 0.5", "m > value: should be a whole number"),
        ("modifiers.m.value = true", "m > value: should be a whole number"),
        ('modifiers.m = { dice = 1, to = ["move"] }', "m > dice: is only for dice that each count alone"),
        ('rolls.r.total = "2d6 plus 1"', 'r > total: "2d6 plus 1" cannot be read. Write it like'),
        ('rolls.r.total = "d6 + d4"', "has two lots of dice"),
        ('rolls.r.total = "99d6"', "99d6 cannot be rolled"),
        (
            'rolls.r.total = "d6 + moral"\ntroops.foot.values.morale = 1',
            '"moral" is not defined. Write "morale"',
        ),
        ('rolls.r.total = "figures-lost"', 'Put spaces round the minus: "figures - lost"'),
        (
            'rolls.r.total = "enemy.figures"',
            '"enemy" is nobody. Write figures, target.figures or leader.figures',
        ),
        ("rolls.r = {}", "rolls > r: has no dice and no results"),
        ('rolls.r = { total = "d6", saves = true }', "saves is for dice that each count alone"),
        ("rolls.r = { need = 4, opposed = true }", "an opposed roll adds up its dice"),
        ('rolls.r = { total = "20d100", opposed = true }', "may add up to 100 at most"),
        ("rolls.r.needs = [{ least = 1, need = 3 }]", "compare takes two numbers"),
        ("rolls.r = { need = 4, results = [{ destroy = true }] }", "Put that in a further roll"),
        ("rolls.r.results = [{ least = 3, most = 1 }]", "r > results 1: least is more than most"),
        (
            "rolls.r.results = [{ least = 1 }, { add = { pin = 1 } }]",
            'r > results 2 > add: "pin" is not defined. Add it under counters',
        ),
        ("rolls.r.results = [{ least = 1 }, { least = 3, destroy = true }]", "r > results 2: is never used"),
        ('rolls.r.results = [{ test = "r" }]', "rolls > r: leads back to itself"),
        ('states = { a = { when = ["b"] }, b = { when = ["not a"] } }', "rests on itself"),
        ("states.a.within = 3", 'Add near = "friend" or "enemy"'),
        ('troops.foot.move = "2 bw"', 'foot > move: "2 bw" is in base widths. Add one under game'),
        ('troops.foot.move = "move + 1"', "foot > move: cannot be measured by itself"),
        ('troops.foot.move = "1,500"', "1,500 is unclear"),
        (
            'troops.foot.move = "d4"\nactions.move.distance = "move + d6"',
            "for foot, d4 and d6 cannot be rolled together",
        ),
        ("troops.foot.values.d6 = 1", '"d6" could not be told from dice'),
        ("troops.foot.carried.lmg = 1", 'foot > carried: "lmg" is not defined'),
        ('weapons.rifle.bands = [{ to = "d6", hit = 4 }]', 'bands 1 > to: "d6" is not a length'),
        (
            "weapons.rifle.bands = [{ to = 6 }]",
            "rifle > bands 1 > hit: is missing. Add it, or give foot a value",
        ),
        ("weapons.axe.hit = 4", "weapons > axe: has no bands. Add some"),
        (
            'troops.ogre = { move = 1, values = { save = 3 } }\nrolls.save = { need = "target.save", saves = true }',
            'troops > foot > values: has no "save", which the roll save needs',
        ),
        ("actions.run.cost = 2", "actions > run > does: is missing. Use one of"),
        ('actions.rally.does = "test"', "rally > roll: is missing"),
        ('phases.p.actions = ["charge"]', "The game has no melee"),
        ('phases.p.actions = ["move"]\nactions.run.does = "move"', "actions > run: no phase allows it"),
        ('phases.p = { who = "bag", pips = "d6", actions = ["move"] }', "pips are spent by a side in one go"),
        ('phases.p.who = "alternating"', 'Did you mean "alternate"?'),
        (f'{MELEE}phases.p.actions = ["move", "charge"]', "phases: no phase has a fight"),
        ('melee.result = "hit"', 'melee > result: "hit" must be an opposed roll'),
        ("victory.wins_at = 5", "wins_at: nothing scores in play"),
    ],
)
def test_faults_name_their_place_and_cure(text, fault):
    with pytest.raises(Refused) as refusal:
        mustered(text)
    assert fault in str(refusal.value)


def test_undefined_words_are_listed_together():
    with pytest.raises(Refused) as refusal:
        mustered(
            'shooting = { rolls = ["hit", "wound"], counter = "hits" }\nweapons.rifle.template = "blast"'
        )
    assert "has 3 faults" in str(refusal.value)
