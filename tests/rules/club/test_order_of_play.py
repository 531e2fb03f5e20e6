"""Phases, bags, command rolls and pips; kinds of move; and victory."""

import pytest

from rules.club.game import RULES
from rules.errors import Refused
from rules.prompts import Answer
from rules.story import UMPIRE
from rules.table.pieces import Place
from tests.rules.club.games import act, banner, edit, game, legal, offers, place, run, unit

FOUR = unit("b", 20, 10), unit("b2", 40, 10), unit("g", 20, 30), unit("g2", 40, 30)
MISS = [Answer(hits=0)]


def to(state, key, y, action="move", x=None, **script):
    x = place(state, key)[0] if x is None else x
    facing = state.table.of(key)[0].at.facing
    return act(state, key, action, places=[{f"{key}0": Place(x, y, facing)}], **script)


def passing(state, times):
    seen = []
    for _ in range(times):
        seen.append(banner(state).replace(" of 3", "").replace(" ·", ""))
        state = act(state, None, "end")
    return seen


@pytest.mark.parametrize(
    ("who", "expected"),
    [
        ("active others", ["1 Move Blue", "1 Fire Green", "1 Move Green", "1 Fire Blue", "2 Move Blue"]),
        ("each each", ["1 Move Blue", "1 Move Green", "1 Fire Blue", "1 Fire Green", "2 Move Blue"]),
        ("active each", ["1 Move Blue", "1 Fire Blue", "1 Fire Green", "1 Move Green", "1 Fire Green"]),
    ],
)
def test_who_plays_each_phase(who, expected):
    text = 'phases.move = {{ who = "{}", actions = ["move"] }}\nphases.fire = {{ who = "{}", actions = ["fire"] }}'
    assert passing(game(text.format(*who.split())), 5) == [f"Turn {each}" for each in expected]


def test_phases_without_actions_only_mark_the_place_in_the_turn():
    state = to(game("phases = { first = {}, second = {} }"), "b", 12)
    assert banner(state) == "Turn 1 of 3 · First · Blue"
    assert legal(act(state, None, "end"), "b") == ["fire:rifle:g"]


def test_units_alternate_and_one_finishes_before_the_next():
    state = to(game('phases.all = { who = "alternate", actions = ["move", "fire"] }', *FOUR), "b", 12)
    assert offers(state, "b2")["move"].reasons == ["b must finish first."]
    state = act(state, "b", "fire:rifle:g", dice=MISS)
    assert (state.side, RULES.summary(state, UMPIRE).alternating) == ("green", True)
    state = act(act(state, None, "end"), "b2", "pass")
    assert banner(state) == "Turn 2 of 3 · All · Blue"


def test_the_bag_has_a_die_for_each_unit_still_to_act():
    state = game('phases.orders = { who = "bag", actions = ["move"] }', *FOUR)
    assert not legal(state, "b")
    state = act(act(state, None, "draw", choices=["green"]), "g", "pass")
    bag = run(state, None, "draw", finish=False).waiting.prompt.options
    assert {each.key: each.copies for each in bag} == {"blue": 2, "green": 1}
    state = act(act(state, None, "draw", choices=["green"]), "g2", "pass")
    assert (state.side, legal(state)) == ("blue", ["end"])


def test_initiative_is_rolled_until_it_is_won():
    state = act(game("game.initiative = true"), None, "initiative", dice=[3, 3, 2, 5])
    assert passing(state, 2) == ["Turn 1 Green", "Turn 1 Blue"]


ORDERS = """
troops.general = { move = 9, values = { rating = 8 } }
command = { radius = 12, leaders = ["general"] }
phases.orders = { actions = ["move"], roll = "orders" }
actions.move.repeats = true
modifiers.far = { to = ["orders"], value = -2, when = ["not in-command"] }
[rolls.orders]
when = ["not leader"]
total = "2d6"
need = "leader.rating"
under = true
results = [{ least = 2, points = 2 }, { least = 0, points = 1 }, { stop = "side" }]
"""


def test_a_command_roll_gives_moves_or_ends_the_phase():
    state = game(ORDERS, *FOUR, unit("boss", 15, 10, kind="general"))
    assert (legal(state, "b"), legal(state, "boss")) == (["activate"], ["move"])
    assert offers(state, "b2")["activate"].detail == "2d6 for 6 or less (far −2): passes 42%"
    ordered = act(state, "b", "activate", dice=[Answer(total=6)])
    assert offers(ordered, "b")["move"].intent.allowance == 12
    assert offers(to(ordered, "b", 16), "b")["move"].intent.allowance == 6
    assert legal(to(ordered, "b", 16.5), "b") == []
    assert act(state, "b2", "activate", dice=[Answer(total=7)]).side == "green"


def test_an_action_may_need_a_roll_of_its_own():
    state = game(
        'actions.fire.roll = "nerve"\nrolls.nerve = { total = "d6", results = [{ most = 2, stop = "unit" }] }',
        *FOUR,
    )
    assert legal(act(state, "b", "fire:rifle:g", dice=[2]), "b") == []
    assert act(state, "b", "fire:rifle:g", dice=[3, Answer(hits=1)]).units["g"].figures == 4


def pips(number):
    text = """
    phases.march = { pips = "d6", actions = ["move"] }
    modifiers.slow = { to = ["pips"], value = 1, when = ["woods"] }
    """
    woods = {"kind": "woods", "outline": [[38, 8], [42, 8], [42, 12], [38, 12]]}
    return act(game(text, *FOUR, unit("b3", 22, 10), terrain=[woods]), None, "pips", dice=[number])


def test_a_group_moves_for_one_pip_all_at_once_or_a_unit_at_a_time():
    together = act(pips(3), None, "group:b")
    assert (place(together, "b"), place(together, "b3"), together.order.pips) == ((20, 16), (22, 16), 2)
    with pytest.raises(Refused, match="keep its place in the group"):
        act(pips(3), None, "group:b", places=[{"b0": Place(20, 16), "b30": Place(26, 12)}])
    assert to(to(pips(3), "b", 14), "b3", 14).order.pips == 2
    assert to(to(pips(4), "b", 14), "b3", 11).order.pips == 2
    assert to(pips(3), "b2", 14).order.pips == 1


def test_with_no_pips_left_a_unit_may_only_keep_up():
    state = to(pips(1), "b", 14)
    assert offers(state, "b2")["move"].reasons == ["It takes 2 pips, and the side has none."]
    with pytest.raises(Refused, match="must keep its place beside b"):
        to(state, "b3", 11)
    state = act(state, "b3", "move")
    assert (place(state, "b3"), state.side) == ((22, 14), "green")


@pytest.mark.parametrize(
    ("text", "action", "dice", "far"),
    [
        ('game.base_width = "40mm"\ntroops.foot.move = "2.54 bw"', "move", [], 4),
        ('troops.foot.move = "2d6"', "move", [2, 3], 5),
        ('actions.run = { does = "move", distance = "move + d6" }', "run", [3], 9),
        ('actions.run = { does = "move", distance = "d6 + 10 cm" }', "run", [4], 14 / 2.54),
        ('modifiers.laden = { to = ["move"], value = -1, times = 0.5 }', "move", [], 2.5),
    ],
)
def test_kinds_of_move(text, action, dice, far):
    state = game(text, *FOUR)
    assert place(to(state, "b", 10 + far, action, dice=dice), "b")[1] == round(10 + far, 1)
    with pytest.raises(Refused, match="Too far"):
        to(state, "b", 10.02 + far, action, dice=dice)


def test_action_points_and_words_limit_what_follows():
    text = """
    actions.run = { does = "move", distance = "2 x move", cost = 2 }
    actions.hide = { does = "other" }
    phases.all = { points = 2, any_order = true, actions = ["move", "run", "fire", "hide"] }
    modifiers.hidden = { value = -1, against = ["hide"] }
    """
    state = game(text, *FOUR)
    assert legal(to(state, "b", 20, "run"), "b") == []
    hidden = act(state, "b", "hide")
    assert legal(hidden, "b") == ["move", "fire:rifle:g"]
    assert RULES.shots(act(hidden, None, "end"), "g")[0].odds == "5 dice at 5+ (hidden −1)"


def test_a_formation_is_read_from_the_stands_and_changed_by_an_action():
    text = 'formations = { column = {}, line = {} }\nmodifiers.march = { to = ["move"], times = 2, when = ["column"] }'
    state = game(text, unit("b", 20, 10, stands=3), *FOUR[2:])
    in_file = {f"b{number}": Place(22, 12 - 2 * number) for number in range(3)}
    assert state.units["b"].formation == "line"
    with pytest.raises(Refused, match="Change formation first"):
        act(state, "b", "move", places=[in_file])
    with pytest.raises(Refused, match="not yet a column"):
        act(state, "b", "change:column", places=[{}])
    state = act(state, "b", "change:column", places=[in_file])
    assert offers(state, "b")["move"].intent.allowance == 12


HILL = "objectives.hill = { at = [20, 30], points = 2 }\n"


@pytest.mark.parametrize(
    ("when", "score"), [("at the end", {"green": 2}), ("each turn", {"green": 6}), ("never", {})]
)
def test_objectives_score(when, score):
    state = game(f'{HILL}victory.objectives = "{when}"', *FOUR)
    while not state.result:
        state = act(state, None, "end")
    assert (state.score, state.result.winner) == (score, "green" if score else None)
    assert edit(state, "g2", {"figures": 4}).score == score


def test_kills_score_and_the_umpire_can_take_one_back():
    state = game("troops.foot.worth = 3\nvictory = { kills = true, wins_at = 3 }", *FOUR)
    state = act(state, "b", "fire:rifle:g", dice=[Answer(hits=5)])
    assert (state.score, state.result.winner) == ({"blue": 3}, "blue")
    state = edit(state, "g", {"figures": 1})
    assert (state.score, state.result) == ({"blue": 0}, None)


@pytest.mark.parametrize(("limit", "broken"), [(0.5, True), (0.51, False), (1, True), (2, False)])
def test_an_army_breaks_whatever_its_score(limit, broken):
    state = game(f'{HILL}victory = {{ breaks_at = {limit}, objectives = "each turn" }}', *FOUR)
    state = act(act(state, None, "end"), None, "end")
    result = act(state, "b2", "fire:rifle:g2", dice=[Answer(hits=5)]).result
    assert (result and (result.winner, result.text[:12])) == (("blue", "Green broke.") if broken else None)
