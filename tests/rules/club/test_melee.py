"""Charges, melee, and what follows from it."""

from dataclasses import replace

import pytest

from rules.club import situation
from rules.club.game import RULES
from rules.errors import Refused
from rules.prompts import Answer
from rules.table.pieces import Place
from tests.rules.club.games import act, banner, game, legal, offers, place, run, unit

BLADES = """
troops.foot.weapons = ["rifle", "blade"]
weapons.blade = { melee = true, hit = 4 }
"""
OPPOSED = """
melee.result = "combat"
troops.foot.values.follows = 1
modifiers.overlap = { to = ["combat"], value = "-outnumbered" }
rolls.combat.total = "d6"
rolls.combat.opposed = true
rolls.combat.results = [
  { ratio = 2, destroy = true, pursue = 3 },
  { against = ["flanked"], destroy = true },
  { retreat = 2, or_destroyed = true, pursue = "follows" },
]
"""
TOUCHING = unit("b", 20, 10), unit("g", 20, 12)
RESERVES = unit("b9", 60, 4), unit("g9", 60, 44)


def hits(*counts):
    return [Answer(hits=count) for count in counts]


def test_only_a_charge_may_touch_an_enemy():
    state = game(BLADES, unit("b", 20, 10), unit("g", 21, 17), unit("g2", 30, 18))
    with pytest.raises(Refused, match="touching g, which takes a charge"):
        act(state, "b", "move", places=[{"b0": Place(20, 15)}])
    assert offers(state, "b")["charge:g2"].reasons == ["Out of reach: 10.0\u00a0in, and it goes 6\u00a0in."]
    charged = act(state, "b", "charge:g")
    assert place(charged, "b") == (21, 15)
    assert legal(charged, "b") == ["fight:g"]
    assert RULES.shots(charged, "g2")[0].reasons == ["In melee: b."]
    assert "charge:g" not in legal(act(state, "b", "move", places=[{"b0": Place(20, 11)}]), "b")


def test_a_rolled_charge_that_falls_short_is_spent():
    state = game(BLADES + 'actions.charge.distance = "2d6"', unit("b", 20, 10), unit("g", 20, 19))
    short = act(state, "b", "charge:g", dice=[Answer(total=6)])
    assert (place(short, "b"), legal(short, "b")) == ((20, 10), ["fire:rifle:g"])
    assert place(act(state, "b", "charge:g", dice=[3, 4]), "b") == (20, 17)


def test_a_charge_at_its_limit_is_a_close_call():
    state = game(BLADES, unit("b", 20, 10), unit("g", 20, 18.05))
    state = state.on(state.table.with_places({s.id: replace(s.at, error=0.1) for s in state.table.placed}))
    assert place(act(state, "b", "charge:g", choices=["for"]), "b")[1] > 15
    assert place(act(state, "b", "charge:g", choices=["against"]), "b") == (20, 10)


@pytest.mark.parametrize(
    ("strikes", "asked", "left"),
    [("together", [5, 5], (3, 2)), ("attacker first", [5, 2], (3, 2)), ("attacker only", [5], (5, 2))],
)
def test_who_strikes(strikes, asked, left):
    state = game(f'{BLADES}melee.strikes = "{strikes}"', *TOUCHING, *RESERVES)
    done = run(state, "b", "fight:g", dice=hits(3, 2)[: len(asked)])
    assert [answer.key.split(":")[-1] for answer in done.answers] == [f"{dice}d6" for dice in asked]
    assert (done.state.units["b"].figures, done.state.units["g"].figures) == left


def test_locked_units_stay_unless_an_action_lets_them_go():
    state = game(BLADES + 'actions.withdraw = { does = "move", when = ["engaged"] }', *TOUCHING)
    assert legal(state, "b") == ["withdraw", "fight:g"]
    assert place(act(state, "b", "withdraw"), "b") == (20, 4)
    assert "move" in legal(game(BLADES + "melee.locks = false", *TOUCHING), "b")


def test_the_damage_done_decides_who_tests():
    text = """
melee = { result = "melee", at_once = true }
rolls.melee = { total = "inflicted", opposed = true, results = [{ test = "break" }] }
rolls.break = { total = "d6 - suffered", results = [{ least = 1 }, { retreat = "d3 + margin + 4" }] }
"""
    state = game(BLADES + text, unit("b", 20, 10), unit("g", 20, 15))
    assert place(act(state, "b", "charge:g", dice=[*hits(1, 3), 4]), "b") == (20, 13)
    assert place(act(state, "b", "charge:g", dice=[*hits(1, 3), 2, 3]), "b") == (20, 7)
    assert place(act(state, "b", "charge:g", dice=hits(2, 2)), "b") == (20, 13)


@pytest.mark.parametrize(
    ("dice", "blue", "green"),
    [
        ([3, 3], (20, 10), (20, 12)),
        ([4, 3], (20, 11), (20, 14)),
        ([4, 5], (20, 8), (20, 11)),
        ([4, 2], (20, 13), None),
    ],
)
def test_recoil_and_pursuit(dice, blue, green):
    state = act(game(OPPOSED, *TOUCHING, *RESERVES), "b", "fight:g", dice=dice)
    assert (place(state, "b"), place(state, "g") if state.units["g"].figures else None) == (blue, green)


def test_the_story_can_tell_a_charge_or_a_pursuit_from_giving_way():
    charge = run(game(OPPOSED, unit("b", 20, 10), unit("g", 20, 16), *RESERVES), "b", "charge:g")
    fight = run(charge.state, "b", "fight:g", dice=[4, 3])
    moves = [line.units for line in [*charge.lines, *fight.lines] if line.topic == "move"]
    assert moves == [["b", "g"], ["g"], ["b", "g"]]


def test_a_unit_with_no_room_to_recoil_is_destroyed_and_friends_make_way():
    state = game(OPPOSED, unit("b", 20, 44), unit("g", 20, 46), *RESERVES)
    assert act(state, "b", "fight:g", dice=[4, 3]).units["g"].lost
    state = game(OPPOSED, *TOUCHING, unit("g2", 20, 14))
    assert place(act(state, "b", "fight:g", dice=[4, 3]), "g") == (20, 16)


@pytest.mark.parametrize(
    ("second", "lost"), [(unit("b2", 22, 10), False), (unit("b2", 22, 12, facing=270), True)]
)
def test_an_overlap_joins_in_and_only_an_edge_is_a_flank(second, lost):
    state = game(OPPOSED, *TOUCHING, second, *RESERVES)
    assert offers(state, "b2")["fight:g"].detail.startswith("d6 against d6−1 (overlap −1): ")
    after = act(state, "b2", "fight:g", dice=[4, 4])
    assert after.units["g"].lost == lost
    assert after.units["b"].go.fought


@pytest.mark.parametrize(("x", "y", "word"), [(21, 10, "front"), (30, 22, "flank"), (19, 30, "rear")])
def test_front_flank_and_rear(x, y, word):
    state = game("", unit("b", x, y), unit("g", 20, 22))
    about = situation.of(state, state.units["g"], state.units["b"])
    assert [each for each in ("front", "flank", "rear") if about.is_all([each])] == [word]


def test_a_phase_of_fights_cannot_be_passed_and_is_fought_in_turn():
    text = 'melee.strikes = "attacker only"\nphases.melee = { who = "alternate", actions = ["fight"] }'
    state = game(BLADES + text, *TOUCHING, unit("b2", 40, 10), unit("g2", 40, 12))
    assert legal(state) == ["fights"]
    done = run(state, None, "fights", dice=hits(1, 0, 0, 0))
    assert [line.units[0] for line in done.lines if line.topic == "melee"] == ["b", "g", "b2", "g2"]
    assert banner(done.state) == "Turn 2 of 3 · Melee · Blue"
