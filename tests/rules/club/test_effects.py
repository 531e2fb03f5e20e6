"""Counters, states and tests; mixed weapons and templates."""

import pytest

from rules.club.game import RULES
from rules.prompts import Answer
from rules.story import UMPIRE
from tests.rules.club.games import act, edit, game, legal, offers, place, run, unit

FOUR = unit("b", 20, 10), unit("b2", 40, 10), unit("g", 20, 22), unit("g2", 25, 22)


def hits(*counts):
    return [Answer(hits=count) for count in counts]


def badges(state, key):
    return next(card.badges for card in RULES.summary(state, UMPIRE).units if card.id == key)


def test_hits_go_to_a_counter_and_each_threshold_has_its_effect_once():
    text = """
    counters.hits = {}
    shooting.counter = "hits"
    states.shaken = { count = "hits", reaches = 2, then = { retreat = 1 } }
    states.broken = { count = "hits", reaches = "figures", then = { destroy = true } }
    modifiers.shaken = { value = -1, when = ["shaken"] }
    """
    state = act(game(text, *FOUR), "b", "fire:rifle:g", dice=hits(2))
    assert (state.units["g"].figures, badges(state, "g"), place(state, "g")) == (
        5,
        ["shaken", "hits 2"],
        (20, 23),
    )
    assert RULES.shots(state, "g")[0].odds == "5 dice at 5+ (shaken −1)"
    assert place(edit(state, "g", {"counter:hits": 4}), "g") == (20, 23)
    assert place(edit(edit(state, "g", {"counter:hits": 1}), "g", {"counter:hits": 2}), "g") == (20, 24)
    assert edit(state, "g", {"counter:hits": 5}).units["g"].lost


@pytest.mark.parametrize(("dice", "pins"), [([1, 2, 3, 3, 3], 0), ([4, 5, 1, 1, 1], 1), ([6, 1, 1, 1, 1], 2)])
def test_a_roll_to_hit_may_pin_and_may_look_for_a_six(dice, pins):
    text = """
    counters.pins = {}
    rolls.hit = { need = "hit", results = [{ natural = 6, add = { pins = 2 } }, { least = 1, add = { pins = 1 } }] }
    """
    assert act(game(text, *FOUR), "b", "fire:rifle:g", dice=dice).units["g"].counters.get("pins", 0) == pins


def test_a_unit_that_is_hurt_tests_its_morale():
    text = """
    shooting.test = "morale"
    rolls.morale = { total = "2d6 - suffered", need = 5, results = [{ least = 0 }, { lose = "-margin" }] }
    """
    state = game(text, *FOUR)
    assert act(state, "b", "fire:rifle:g", dice=hits(0)).units["g"].figures == 5
    assert act(state, "b", "fire:rifle:g", dice=[*hits(2), Answer(total=7)]).units["g"].figures == 3
    assert act(state, "b", "fire:rifle:g", dice=[*hits(2), Answer(total=5)]).units["g"].figures == 1


def test_a_morale_phase_tests_those_that_must_and_markers_clear_unasked():
    text = """
    counters.pins = {}
    phases = { fire = { actions = ["fire"] }, morale = { roll = "morale" }, rest = { roll = "rest" } }
    rolls.morale = { when = ["pins"], total = "d6", results = [{ most = 2, destroy = true }] }
    rolls.rest.results = [{ add = { pins = -1 } }]
    """
    state = act(edit(game(text, *FOUR), "b", {"counter:pins": 3}), None, "end")
    assert act(state, None, "rolls", dice=[2]).units["b"].lost
    state = act(state, None, "rolls", dice=[3])
    assert (state.units["b"].counters, state.side) == ({"pins": 2}, "green")


def test_a_state_counts_the_units_nearby():
    text = 'states.backed = { near = "friend", within = 3 }\nmodifiers.backed.dice = "backed"'
    state = game(text, *FOUR, unit("g3", 15, 22))
    assert [RULES.shots(state, key)[0].odds[:6] for key in ("b", "g2", "g")] == ["5 dice", "6 dice", "7 dice"]


SQUAD = """
troops.foot = { weapons = ["rifle", "pistol"], carried = { lmg = 1 } }
weapons.pistol.bands = [{ to = 12, hit = 5 }]
weapons.lmg = { dice = 3, bands = [{ to = 30, hit = 4 }] }
"""


def test_a_squads_one_machine_gun_fires_beside_its_rifles():
    state = game(SQUAD, *FOUR)
    assert [shot.odds[:6] for shot in RULES.shots(state, "b")[::2]] == ["4 dice", "4 dice", "3 dice"]
    fired = act(state, "b", "fire:rifle:g", dice=hits(0))
    assert legal(fired, "b") == ["fire:lmg:g", "fire:lmg:g2"]
    assert legal(act(fired, "b", "fire:lmg:g2", dice=hits(0)), "b") == []
    assert legal(edit(state, "b", {"figures": 1}), "b") == ["move", "fire:lmg:g", "fire:lmg:g2"]


def test_a_weapon_and_an_action_say_what_they_may_fire_at():
    text = """
    troops.tank = { move = 9, traits = ["armoured"] }
    weapons.rifle = { traits = ["heavy"], against = ["not armoured"] }
    """
    state = game(text, unit("b", 20, 10), unit("g", 20, 22, kind="tank"))
    assert RULES.shots(state, "b")[0].reasons == ["Only against a unit that is: not armoured."]
    state = game(f'{text}actions.fire.when = ["not heavy"]')
    assert offers(state, "b")["fire:rifle:g"].reasons == ["Only when: not heavy."]


def test_a_template_attacks_every_unit_under_it_by_its_figures():
    text = 'templates.blast.length = 5\nweapons.rifle = { per = "unit", template = "blast" }'
    state = game(
        text, unit("b", 20, 10), unit("g", 20, 22, figures=4), unit("b2", 22.5, 22, figures=2), FOUR[3]
    )
    assert RULES.shots(state, "b")[0].odds == "4 dice at 4+; it also covers b2"
    done = run(state, "b", "fire:rifle:g", dice=hits(3, 1))
    assert [done.state.units[key].figures for key in ("g", "b2", "g2")] == [1, 1, 5]
    assert "template" in [mark.purpose for mark in done.lines[0].marks]


def test_wounds_stay_on_a_figure_and_a_chain_takes_one_entry_for_each_roll():
    text = """
    troops.foot = { wounds = 2, values = { save = 5 } }
    shooting.rolls = ["hit", "wound", "save"]
    rolls = { wound = { need = 3, reroll = "ones" }, save = { need = "target.save", saves = true } }
    """
    state = game(text, *FOUR)
    saving = run(state, "b", "fire:rifle:g", dice=hits(5, 4), finish=False).waiting.prompt
    assert (saving.by, saving.needs, saving.counted) == ("green", [5] * 4, "saves")
    after = (done := run(state, "b", "fire:rifle:g", dice=hits(5, 4, 1))).state
    assert [line.hits for line in done.lines if line.topic == "fire"] == [5, -1, -1]
    assert (after.units["g"].figures, badges(after, "g")) == (4, ["1 wound"])
    assert RULES.shots(after, "b")[0].expected_losses > RULES.shots(state, "b")[0].expected_losses


def test_a_result_may_befall_the_firer_and_is_then_no_harm_to_the_target():
    text = """
    counters.empty = {}
    weapons.rifle.when = ["not empty"]
    shooting.test = "morale"
    rolls.morale = { results = [{ destroy = true }] }
    rolls.hit = { need = "hit", results = [{ natural = 1, itself = true, lose = 1, add = { empty = 1 } }] }
    """
    state = game(text, *FOUR)
    assert RULES.shots(state, "b")[0].expected_losses == 2.5
    state = act(state, "b", "fire:rifle:g", dice=[1, 2, 2, 2, 2])
    assert [(state.units[key].figures, badges(state, key)) for key in "bg"] == [(4, ["empty 1"]), (5, [])]
    assert "Only when: not empty." in RULES.shots(state, "b")[0].reasons


def test_a_firer_that_blows_itself_up_still_hits_and_its_target_falls_back_from_the_next_enemy():
    text = """
    shooting.test = "morale"
    rolls.morale = { results = [{ retreat = 2 }] }
    rolls.hit = { need = "hit", results = [{ natural = 1, itself = true, destroy = true }] }
    """
    state = act(game(text, *FOUR), "b", "fire:rifle:g", dice=[1, 6, 2, 2, 2])
    assert (state.units["b"].figures, state.units["g"].figures, place(state, "g")) == (0, 4, (18.3, 23))
