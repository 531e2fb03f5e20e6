"""The worked cases for set-up, movement, morale, melee, cards and victory."""

from fractions import Fraction as F

import icepool
import pytest

from battle.setup import load_setup
from battle.setup.rule_set_part import starting_state
from rules.errors import Refused
from rules.kit.rolls import opposed_odds
from rules.prompts import Answer
from rules.retreat import melee, morale, victory
from rules.retreat.distances import apart, foes
from rules.retreat.game import RULES
from rules.retreat.move_rates import MoveRate, move_rate
from rules.table.pieces import Place
from tests.rules.retreat.field import (
    act,
    at,
    card,
    chips,
    draw,
    french,
    game,
    hits,
    move,
    next_turn,
    numbers,
    offers,
    officer,
    run,
    russian,
    to,
    told,
    why_not,
)


def test_rc_01_forces():
    state = act(starting_state(load_setup(RULES.scenario)), None, "start", dice=[3, 2, 6, 1])
    men = [man for unit in state.active() for man in unit.men]
    assert (len(men), sum(man.wounded for man in men), sum(chips(state).values())) == (85, 30, 82)
    assert (sum(man.arm is not None for man in men), sum(man.rounds or 0 for man in men)) == (73, 584)
    assert numbers(state, "dragoons", 1) == [10, 11, 12]
    guns = [(unit.gun.ready, unit.gun.stock) for unit in state.active() if unit.gun]
    assert guns == [("ball", {"ball": 2, "canister": 3})] * 2


def test_rc_02_sequence():
    state = game(french("a", 30), french("b", 20), french("c", 10), russian("x", 11.1), officer())
    state.units["officer"].acted, state.card_due = True, True
    assert why_not(state, "a", "search") == "Draw the card first."
    state = act(card(state, "C9", [1]), "a", "search", dice=[1])
    assert why_not(state, "b", "pass") == "The Russians act next."
    state = act(state, "x", "pass")
    assert why_not(state, "b", "search") == "A unit has already searched this turn."
    state = act(act(state, "b", "pass"), "c", "pass")
    assert [key for key, action in offers(state, None).items() if not action.reasons] == ["melee"]
    assert chips(state) == {"a": 10, "b": 10, "c": 10}


@pytest.mark.parametrize(
    ("kind", "road", "snow", "legal"),
    [
        ("infantry", 6, 3, True),
        ("infantry", 6, 3.01, False),
        ("cavalry", 9, 4, True),
        ("cavalry", 9, 4.01, False),
    ],
)
def test_rc_13_road_and_snow_pro_rata(kind, road, snow, legal):
    state, end = game(french("a", 10, 26, type=kind), officer()), (10 + road, 26 + snow)
    seen = Answer(places=to(state, "a", *end), paths={"a-a": [(10, 26), (10 + road, 26), end]})
    if legal:
        assert "100% of its move" in told(run(state, "a", "move", places=[seen]))
    else:
        with pytest.raises(Refused, match=r"0\.01.in too far"):
            act(state, "a", "move", places=[seen])


@pytest.mark.parametrize(
    ("kind", "y", "limit"),
    [("infantry", 24, 18), ("infantry", 5, 9), ("cavalry", 24, 27), ("cavalry", 5, 12)],
)
def test_rc_13_charge_limits(kind, y, limit):
    def reason(gap):
        return why_not(
            game(russian("x", 10, y, type=kind), french("a", 11 + gap, y), to_act="russian"), "x", "charge:a"
        )

    assert reason(limit) == ""
    assert "Out of reach" in reason(limit + 0.01)


@pytest.mark.parametrize(("men", "inches"), [(8, 12), (5, 12), (4, 8), (3, 4), (2, 0)])
def test_rc_14_hauling(men, inches):
    state = game(french("a", 10, men=men, type="light-gun"), officer())
    assert move_rate(state, state.units["a"]) == MoveRate(inches, 0)
    if inches:
        assert at(move(state, "a", 10 + inches), "a") == (10 + inches, 24)
    with pytest.raises(Refused, match=r"too far|Too few men"):
        move(state, "a", 10.01 + inches)


def test_rc_14_guns_keep_to_the_road():
    with pytest.raises(Refused, match="keep to the road"):
        move(game(french("a", 10, men=8, type="light-gun"), officer()), "a", 11, 26.1)


@pytest.mark.parametrize(("dice", "x"), [([4, 5], 20), ([4, 6], 14)])
def test_rc_15_a_test_spends_no_chips(dice, x):
    state = game(french("a", 20), russian("x", 25), officer(), to_act="russian")
    after = act(state, "x", "fire:musket:a", dice=[Answer(hits=1), 1, *dice])
    assert (at(after, "a"), chips(after)) == ((x, 24), {"a": 10})


def test_rc_15_odds():
    expected = {13: 1, 12: F(35, 36), 10: F(5, 6), 9: F(13, 18), 6: F(5, 18), 3: F(1, 36), 2: 0}
    assert {total: morale.trial(total).chance for total in expected} == expected
    assert all(morale.trial(total).chance == (2 @ icepool.d6).probability("<", total) for total in range(16))


@pytest.mark.parametrize(("gap", "choices", "x"), [(12.01, [], 14), (12, ["officer:officer"], 20)])
def test_rc_16_losses_come_before_the_test(gap, choices, x):
    state = game(french("a", 20), russian("x", 25), officer(x=20, y=25 + gap), to_act="russian")
    state.units["a"].tally, state.units["a"].men[0].hits = 1, 1
    state = act(state, "x", "fire:musket:a", dice=[Answer(hits=1), 1, 4, 5], choices=choices)
    assert (at(state, "a"), chips(state), state.units["a"].acted) == ((x, 24), {"a": 9}, False)
    state = act(next_turn(state), "officer", "pass")
    assert sum(hits(act(state, "x", "fire:musket:a", dice=[Answer(hits=1), 1]), "a")) == 3  # and no test


def charge(officer_gap):
    state = game(
        french("a", 20, 10, hurt=2, chips=6), russian("x", 30, 10), officer(x=20, y=11 + officer_gap)
    )
    state.units["x"].acted = True
    return state


def test_rc_17_a_charge_needs_an_officer():
    assert why_not(charge(3.01), "a", "charge:x") == "No officer is within 3 in."


def test_rc_17_a_charge_goes_home():
    state = act(charge(3), "a", "charge:x", dice=[4, 4], choices=["officer:officer"])
    assert [foe.id for foe in foes(state, state.units["a"])] == ["x"]
    groups, _ = melee.pair_off(state, melee.engagements(state)[0])
    assert [group.lone.man.number for group in groups] == list(range(1, 11))
    assert "one charge of the game" in why_not(state, "a", "charge:x")


def test_rc_17_a_charge_fails():
    state = act(charge(3), "a", "charge:x", dice=[4, 5], choices=["officer:officer"])
    assert (at(state, "a"), state.units["a"].acted, state.units["a"].has_charged) == ((14, 10), True, False)


def test_rc_18_melee():
    state = game(
        french("a", 20, men=1, hurt=1), russian("x", 25, men=1, type="cavalry"), officer(), to_act="russian"
    )
    state.units["a"].acted = state.units["officer"].acted = True
    finished = run(act(state, "x", "charge:a", dice=[1, 1]), None, "melee", dice=[1, 5, 2, 4])
    assert "X (charging +1) tied with a (wounded −1, on foot against horse −2), 2 to 2" in told(finished)
    assert finished.state.units["a"].fate == "destroyed"
    assert [luck.expected for line in finished.lines for luck in line.luck if luck.got] == [33 / 34]


def test_rc_19_odds():
    assert [opposed_odds(n, ties_again=True) for n in range(6)] == [
        F(1, 2),
        F(21, 31),
        F(13, 16),
        F(10, 11),
        F(33, 34),
        1,
    ]
    for advantage in range(-7, 8):
        assert opposed_odds(advantage, ties_again=True) == (icepool.d6 + advantage - icepool.d6).reroll(
            [0], depth="inf"
        ).probability(">", 0)


@pytest.mark.parametrize(
    ("kind", "before", "fate"),
    [
        ("infantry", [1] * 7 + [2] * 5, None),
        ("infantry", [1] * 6 + [2] * 6, "destroyed"),
        ("light-gun", [1, 1, 2, 2, 2], None),
    ],
)
def test_rc_20_russians_break(kind, before, fate):
    state = game(french("a", 20), russian("x", 25, men=len(before), type=kind), officer())
    for man, taken in zip(state.units["x"].men, before, strict=True):
        man.hits = taken
    finished = run(state, "a", "fire:musket:x", dice=[Answer(hits=1), 2])
    assert finished.state.units["x"].fate == fate
    assert ("Take the stands off" in told(finished)) == bool(fate)
    if kind == "light-gun":
        assert len(finished.state.units["x"].living) == 1
        assert "takes 3 men" in why_not(finished.state, "x", "fire:ball:a")


def test_rc_21_the_barricade():
    start = game(french("a", 20), french("b", 10), officer())
    state = card(start, "CK", [7])
    gun, infantry = state.units["russian-medium-gun"], state.units["russian-infantry"]
    assert (len(infantry.men), len(gun.men), gun.gun.ready, gun.gun.stock) == (
        12,
        5,
        "ball",
        {"ball": 3, "canister": 2},
    )
    assert all(16 <= apart(state, state.units["a"], unit) <= 18 for unit in (gun, infantry))
    [((x, left), (_, right))] = state.barricades
    assert 36.5 <= x <= 38.5 and min(left, right) < 22 and max(left, right) > 26

    def gun_at(gap):
        return card(
            start, "CK", [7], places=[{"russian-medium-gun-stand": Place(20.5 + gap + 2.75 / 2, 24, 270)}]
        )

    assert gun_at(18).barricades
    with pytest.raises(Refused, match=r"18\.01.in away"):
        gun_at(18.01)


def test_rc_21_a_flank():
    state = card(game(french("a", 20), french("b", 10), officer()), "DJ", [4, 3, 6, 5])
    newcomers = state.units["russian-infantry"]
    assert len(newcomers.men) == 4 and 8 <= apart(state, state.units["a"], newcomers) <= 10
    assert at(state, newcomers.id)[1] > 24  # the left of a march towards +x


def horsemen():
    units = [french(key, x, chips=held) for key, x, held in (("a", 40, 10), ("b", 30, 6), ("c", 20, 1))]
    return game(french("horse", 50, type="cavalry"), *units, officer())


def test_rc_22_they_stay():
    state = card(horsemen(), "D10", [3])
    assert (len(state.units["chasseurs"].men), state.units["chasseurs"].chips, len(state.officers())) == (
        6,
        6,
        2,
    )
    assert at(state, "chasseurs")[0] < 20 and not state.units["chasseurs"].acted


def test_rc_22_they_take_the_cavalry():
    state = card(horsemen(), "D10", [4])
    assert chips(state) == {"a": 9, "b": 5, "c": 0}
    assert [action.label for action in offers(state, "c").values() if not action.reasons] == ["Join b"]


def three_units(**more):
    return game(french("c", 10), french("a", 30, **more), french("b", 20), officer(), turn=3)


def test_rc_23_a_halt_and_its_reward():
    state = card(three_units(), "CJ", [2, 3])
    for turn in (3, 4, 5):
        assert (state.turn, chips(state)["c"]) == (turn, 10)
        assert "halted" in why_not(state, "b", "move") and not why_not(state, "a", "move")
        state = next_turn(state, ["c"] if turn == 5 else [])
    assert (chips(state)["c"], why_not(state, "b", "move")) == (11, "")


def test_rc_23_void():
    finished = draw(three_units(hurt=3), "H5")
    assert "void" in told(finished) and set(chips(finished.state).values()) == {10}


def test_rc_23_too_few():
    state = card(three_units(hurt=1), "H3", choices=["b"])
    assert (numbers(state, "a", 2), state.units["a"].tally, chips(state)) == (
        [12],
        0,
        {"a": 10, "b": 9, "c": 10},
    )


def test_rc_24_a_fight():
    state = card(game(french("a", 10), officer()), "S3", [1, 1, 2, 1, 1, 2, 4, 3, 1, 3])
    assert (numbers(state, "a", 2), numbers(state, "a", 1), chips(state)) == ([1, 4], [], {"a": 9})
    assert F(sum(row.ends for row in state.charts.fight.rows), 6) == F(2, 3)


def test_rc_25_searching():
    start = game(french("a", 20, chips=11), officer(), turn=2)
    assert chips(act(start, "a", "search", dice=[7])) == {"a": 12}
    state, halted = act(start, "a", "search", dice=[6]), []
    for _ in range(3):
        state = next_turn(state)
        halted += [state.turn] if why_not(state, "a", "move") else []
    assert halted == [3, 4]
    assert act(start, "a", "search", dice=[10, 5]).units["a"].men == start.units["a"].men
    chart = start.charts.search
    assert F(sum(row.chips > 0 for row in chart.rows), 10) == F(2, 5)
    assert F(sum(row.find == "snake" for row in chart.rows), 10) * F(7 - chart.snake_bites, 6) == F(1, 60)


@pytest.mark.parametrize(
    ("officers", "held", "rounds", "result"),
    [
        (1, 8, 150, "victory"),
        (1, 8, 149, "marginal victory"),
        (1, 7, 150, "marginal victory"),
        (1, 4, 0, "marginal victory"),
        (1, 3, 150, "marginal loss"),
        (0, 20, 200, "marginal loss"),
        (0, 9, 0, "loss"),
        (1, 0, 0, "loss"),
    ],
)
def test_rc_26_victory(officers, held, rounds, result):
    left = victory.Survivors(men=40, armed=30, officers=officers, chips=held, rounds=rounds)
    assert victory.verdict(left, three_units().charts.victory) == result
