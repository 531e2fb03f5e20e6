"""The worked cases."""

from fractions import Fraction
from itertools import product

import pytest

from rules import odds
from rules.civil_war import damage, dealing, morale, movement, mutiny
from rules.civil_war.game import RULES
from rules.civil_war.state import Card, Phase
from rules.errors import Refused
from rules.story import PUBLIC
from tests.rules.civil_war.tables import (
    RIVER,
    act,
    at,
    box,
    deployed,
    game,
    offers,
    play_to,
    prompt_of,
    red,
    refused,
    run,
    said,
    to,
    where,
    white,
)
from tests.rules.playing import resolve

VOLLEY = [5, 6, 4, 1, 2, 5, 3, 4]


def test_cc_01_a_rifles_reach_exactly_18_and_the_firers_then_neither_move_nor_fire():
    state = act(game(red("infantry", 10), white("infantry", 30)), "r", "fire:rifles:w", dice=VOLLEY)
    assert state.units["w"].figures == 13
    assert "opened fire" in refused(at(state, 1, "red", Phase.MOVEMENT), "r", "move")
    for half, phase in (("red", Phase.LATE_FIRE), ("white", Phase.ENEMY_FIRE)):
        assert "has fired" in refused(at(state, 1, half, phase), "r", "fire:rifles:w")


@pytest.mark.parametrize("cover", ["woods", "village"])
def test_cc_01_b_cover(cover):
    state = game(red("infantry", 10), white("infantry", 30), terrain=[box(cover, 28, 20, 34, 28)])
    assert act(state, "r", "fire:rifles:w", dice=VOLLEY).units["w"].figures == 15


def test_cc_01_c_out_of_range():
    with pytest.raises(Refused, match=r"Out of range: 18\.01"):
        act(game(red("infantry", 10), white("infantry", 30.01)), "r", "fire:rifles:w")


def test_cc_01_d_late_fire_after_moving():
    state = game(red("infantry", 5), white("infantry", 30), phase=Phase.MOVEMENT)
    state = play_to(act(state, "r", "move", places=to("r", 10, 24)), 1, "red", Phase.LATE_FIRE)
    assert act(state, "r", "fire:rifles:w", dice=[5, 6, 4, 1]).units["w"].figures == 14


def test_cc_02_melee_then_morale():
    state = game(red("cavalry", 28), white("infantry", 30), phase=Phase.MELEE)
    state.units["w"].figures = 10
    fight = run(state, None, "melee:r:w", dice=[4, 3])
    assert "5 (die 4, mounted +1) against 3" in said(fight)
    assert (fight.state.units["w"].figures, where(fight.state, "w")) == (8, (39, 24))
    state = play_to(fight.state, 1, "white", Phase.MORALE)
    assert morale.point(state, state.units["w"]) == 3
    test = run(state, None, "morale", dice=[4])
    assert where(test.state, "w") == (48, 24)
    assert test.lines[0].luck[0].expected == 0.5


def two_whites():
    return deployed(
        red("infantry", 10),
        white("infantry", 60, 40, key="w1", player="W1"),
        white("infantry", 30, key="w2", player="W2"),
        white("cavalry", 60, 8, key="w2-horse", player="W2"),
    )


def dice_for_defection(dice):
    return resolve(two_whites(), lambda state, ask: dealing.dice_for(state, ask, "defection"), dice)


def test_cc_03_a_unused():
    assert dice_for_defection([3]).state.cards == []


def test_cc_03_b_defection():
    dealt = dice_for_defection([4, 2, 3])
    state = play_to(at(dealt.state, 3, "red", Phase.MOVEMENT), 3, "red", Phase.LATE_FIRE)
    assert not state.card("defection")
    delivery = run(state, None, "end")
    assert (delivery.state.half, delivery.state.card("defection").player) == ("white", "white-2")
    assert "Defection" in said(delivery, "white-2")
    state = play_to(delivery.state, 3, "white", Phase.MOVEMENT)
    near = run(state, "w2", "move", places=to("w2", 24.01, 24, 270))
    for seat in ("white-1", "red-1", PUBLIC):
        assert "Defection" not in said(dealt, seat) + said(delivery, seat) + said(near, seat)
        assert not RULES.summary(near.state, seat).notices
    assert near.state.units["w2"].side == "white"
    turned = run(state, "w2", "move", places=to("w2", 24, 24, 270))
    assert "W2 has gone over to the Reds" in said(turned, PUBLIC)
    assert [unit.side for unit in turned.state.units.values()] == ["red", "white", "red", "red"]


def test_cc_03_b_odds():
    start = two_whites()

    def holder(used, who):
        dealt = resolve(
            start,
            lambda s, ask: dealing.dice_for(s, ask, "defection"),
            [used, who, 1][: 3 if used > 3 else 1],
        )
        return "".join(card.player for card in dealt.state.cards)

    assert odds.outcomes(holder, 6, 2)["white-2"] == Fraction(1, 4)


@pytest.mark.parametrize(("gunners", "shells"), [(8, [1, 2, 3, 4, 4, 0]), (4, [1, 2, 2, 2, 2, 0])])
def test_cc_04_shell_shortage(gunners, shells):
    state = game(red("field-section", 10), white("infantry", 40), cards=[("shortage", "red-1")])
    state.units["r"].figures = gunners
    key = "fire:field-guns:w"
    assert offers(state, "r")[key].shot.expected_hits == pytest.approx(sum(shells) / 6 / 2)
    for die, fired in enumerate(shells, 1):
        after = act(state, "r", key, dice=[die] + [6] * fired)
        assert after.units["w"].figures == 16 - 2 * fired
        assert "has fired" in refused(at(after, 1, "red", Phase.OPENING_FIRE), "r", key)


def at_the_ice(kind, **options):
    units = red(kind, 32.5, 34), white("infantry", 70, 2)
    return game(*units, terrain=RIVER, phase=Phase.MOVEMENT, cards=[("ice", "red-1")], **options)


@pytest.mark.parametrize(
    ("kind", "dice", "move"), [("infantry", [], 6), ("cavalry", [], 15), ("field-section", [5], 9)]
)
def test_cc_05_crossing_costs_3(kind, dice, move):
    state = at_the_ice(kind)
    assert where(act(state, "r", "ice", dice=dice, places=to("r", 32.5 + move, 34)), "r") == (32.5 + move, 34)
    with pytest.raises(Refused, match="Too far"):
        act(state, "r", "ice", dice=dice, places=to("r", 32.51 + move, 34))


def test_cc_05_guns_are_barred_or_lost():
    state = at_the_ice("field-section")
    barred = act(state, "r", "ice", dice=[1])
    assert "will not bear" in refused(at(barred, 5, "red", Phase.MOVEMENT), "r", "ice")
    assert act(state, "r", "ice", dice=[6]).units["r"].lost
    assert odds.outcomes(lambda die: act(state, "r", "ice", dice=[die]).units["r"].moved, 6)[
        True
    ] == Fraction(2, 3)


def mutiny_in_second_unit(enemy_x):
    kinds = ["infantry", "infantry", "cavalry", "machine-gun", "field-section", "officer"]
    units = [red(kind, 20, 20 + 4 * number, key=f"r{number}") for number, kind in enumerate(kinds)]
    state = deployed(*units, white("infantry", enemy_x), card_chance=7)
    state.cards = [Card(key="mutiny", player="red-1", turn=1)]
    assert prompt_of(state, None, "start").sides == 5
    return act(state, None, "start", dice=[2])


@pytest.mark.parametrize(("enemy_x", "ends_at"), [(40, 11), (40.01, 20)])
def test_cc_06_mutiny(enemy_x, ends_at):
    state = mutiny_in_second_unit(enemy_x)
    assert where(state, "r1") == (ends_at, 24)
    assert "mutiny" in refused(at(state, 1, "red", Phase.OPENING_FIRE), "r1", "fire:rifles:w")
    assert "mutiny" in refused(at(state, 1, "red", Phase.MOVEMENT), "r1", "move")
    assert "turn 2" in refused(at(state, 1, "red", Phase.CARDS), "r1", "rally:appeal")


@pytest.mark.parametrize(
    ("method", "dice", "expected"),
    [
        ("appeal", [4, 6], {"mutinous", "officer dead"}),
        ("appeal", [5], {"grudging"}),
        ("time", [5], {"removed"}),
        ("shoot", [3, 5], {"mutinous"}),
    ],
)
def test_cc_07_rally(method, dice, expected):
    state = act(at(mutiny_in_second_unit(40), 2, "red", Phase.CARDS), "r1", f"rally:{method}", dice=dice)
    unit = state.units["r1"]
    found = {
        "mutinous": state.mutinous(unit),
        "officer dead": state.units["r5"].lost,
        "grudging": unit.grudging,
        "removed": unit.lost,
    }
    assert {name for name, holds in found.items() if holds} == expected


def test_cc_07_odds():
    state = two_whites()
    assert {
        method: [str(chance) for chance in mutiny.chances(state, method)] for method in mutiny.METHODS
    } == {
        "appeal": ["1/3", "0", "1/36"],
        "time": ["1/6", "1/6", "0"],
        "shoot": ["1/2", "1/6", "1/18"],
    }


def in_the_cold(*units):
    return game(*units, white("infantry", 70), phase=Phase.MOVEMENT, cards=[("cold", "red-1")])


@pytest.mark.parametrize(("kind", "move"), [("infantry", 6), ("cavalry", 12), ("field-section", 6)])
def test_cc_08_cold(kind, move):
    state = in_the_cold(red(kind, 10))
    assert where(act(state, "r", "move", places=to("r", 10 + move, 24)), "r") == (10 + move, 24)
    with pytest.raises(Refused, match="Too far"):
        act(state, "r", "move", places=to("r", 10.01 + move, 24))


def test_cc_08_a_led_heroically():
    state = act(in_the_cold(red("infantry", 10), red("officer", 7, key="o")), "r", "lead:o:r")
    assert where(act(state, "r", "move", places=to("r", 19, 24)), "r") == (19, 24)


def test_cc_08_b_too_far_to_lead():
    state = in_the_cold(red("infantry", 10), red("officer", 6.99, key="o"))
    assert "1.01" in refused(state, "r", "lead:o:r")
    assert movement.rate(state, state.units["r"]) == 6


def test_cc_09_low_ammunition():
    units = red("infantry", 28), red("cavalry", 28, 26, key="c", dismounted=True), white("infantry", 30, 25)
    state = game(*units, cards=[("ammunition", "red-1")])
    for turn, key in ((1, "r"), (2, "c"), (3, "r"), (3, "c"), (4, "r")):
        state = act(
            at(state, turn, "red", Phase.OPENING_FIRE), key, "fire:rifles:w", dice=[1] * {"r": 8, "c": 6}[key]
        )
    assert "spent" in refused(at(state, 4, "red", Phase.OPENING_FIRE), "c", "fire:rifles:w")
    assert "spent" in refused(at(state, 5, "red", Phase.OPENING_FIRE), "r", "fire:rifles:w")
    assert {"melee:r:w", "melee:c:w"} <= offers(at(state, 5, "red", Phase.MELEE), None).keys()


def train_game(**more):
    return game(
        red("train", 25, 10),
        white("field-section", 60, 10),
        terrain=RIVER,
        **{"phase": Phase.MOVEMENT} | more,
    )


def train_under_fire():
    state = act(train_game(), "r", "move", dice=[1] * 5, places=to("r", 29, 10))
    return play_to(state, 1, "white", Phase.OPENING_FIRE)


def test_cc_10_shelling_the_train():
    state = act(train_under_fire(), "w", "fire:field-guns:r", dice=[4, 5, 6, 5, 3, 4, 6, 4, 7])
    unit = state.units["r"]
    assert (unit.vehicle.infantry, unit.vehicle.body_hits, unit.vehicle.hits, unit.test_due) == (
        15,
        1,
        2,
        True,
    )
    assert (damage.move_dice(state, unit, unit.vehicle), morale.point(state, unit)) == (4, 4)


def one_shell_odds(state, hurts, sides):
    """The chance that one shell does something, found by playing every roll."""
    firer = next(unit for unit in state.units.values() if unit.type == "field-section")
    firer.figures, key = 2, next(key for key in offers(state, firer.id) if key.startswith("fire:"))
    hits = [die for die in range(1, 7) if run(state, firer.id, key, dice=[die], finish=False).lines[0].weight]
    after = [hurts(run(state, firer.id, key, dice=[6, die], finish=False)) for die in range(1, sides + 1)]
    return Fraction(len(hits), 6) * Fraction(sum(after), sides)


def test_cc_10_odds():
    still = at(train_game(), 1, "white", Phase.OPENING_FIRE)
    moving, stationary = (
        one_shell_odds(state, lambda r: r.waiting is not None, 6) for state in (train_under_fire(), still)
    )
    assert (moving, stationary, 1 - (1 - moving) ** 4) == (
        Fraction(1, 6),
        Fraction(1, 4),
        Fraction(671, 1296),
    )


def test_cc_11_a_dice_and_morale_by_hits():
    state, found = train_game(), []
    unit = state.units["r"]
    for hits in range(10):
        unit.vehicle.hits = hits
        found.append((damage.move_dice(state, unit, unit.vehicle), morale.point(state, unit)))
    assert found == list(zip([5, 5, 4, 4, 3, 3, 2, 2, 1, 0], [5, 5, 4, 4, 4, 3, 3, 2, 2, 2], strict=True))


def test_cc_11_b_half_speed_without_crew():
    state = train_game()
    state.units["r"].vehicle.hits, state.units["r"].vehicle.crew = 4, 0
    assert where(act(state, "r", "move", dice=[3, 4, 6], places=to("r", 31.5, 10)), "r") == (31.5, 10)
    with pytest.raises(Refused, match="Too far"):
        act(state, "r", "move", dice=[3, 4, 6], places=to("r", 31.51, 10))


def shaken_train(die):
    state = train_game(phase=Phase.MORALE)
    state.units["r"].vehicle.hits, state.units["r"].test_due = 5, True
    return play_to(act(state, None, "morale", dice=[die]), 2, "red", Phase.MOVEMENT)


def test_cc_11_c_pass():
    assert not refused(shaken_train(3), "r", "move")


def test_cc_11_d_fail():
    state = shaken_train(4)
    assert all([refused(state, "r", "move"), refused(state, "r", "get-off"), refused(state, None, "end")])
    state = act(state, "r", "withdraw", dice=[3, 4, 6])
    assert where(state, "r") == (12, 10)
    assert not refused(at(state, 3, "red", Phase.MOVEMENT), "r", "move")


def test_cc_12_a_no_getting_off_after_moving():
    state = act(train_game(), "r", "move", dice=[1] * 5, places=to("r", 29, 10))
    assert "has moved" in refused(at(state, 1, "red", Phase.MOVEMENT), "r", "get-off")


def test_cc_12_b_getting_off():
    state = train_game()
    assert prompt_of(state, "r", "get-off").marks[0].purpose == "zone"
    first = prompt_of(state, "r", "get-off").proposals[0].places
    edge = to("r", 25, 15.5)[0]["r-a"]  # its 3 in frontage ends 3 in from the train
    state = at(act(state, "r", "get-off", places=[first | {"r-infantry-1": edge}]), 1, "red", Phase.MOVEMENT)
    assert (state.units["r-infantry"].figures, state.units["r"].vehicle.infantry) == (16, 0)
    assert refused(state, "r", "move") and refused(state, "r-infantry", "move")
    with pytest.raises(Refused, match="1 of 2 stands"):
        act(train_game(), "r", "get-off", places=[first | {"r-infantry-1": to("r", 25, 15.51)[0]["r-a"]}])


def test_cc_12_c_twelve_rounds():
    state = train_game()
    for turn in range(1, 7):
        state = act(at(state, turn, "red", Phase.OPENING_FIRE), "r", "fire:gun-1:w", dice=[1, 1])
    state = at(state, 7, "red", Phase.OPENING_FIRE)
    assert "no rounds" in refused(state, "r", "fire:gun-1:w")
    assert not refused(state, "r", "fire:gun-2:w")


def boat_game(kind, **more):
    state = game(red(kind, 20, 40), white("gunboat", 36, 40, facing=180), **{"terrain": RIVER} | more)
    state.units["w"].vehicle.body_hits = 4
    return state


def test_cc_13_a_deck_up():
    state = act(boat_game("field-section"), "r", "fire:field-guns:w", dice=[4, 6, 5, 2, 1, 4, 6, 4])
    assert offers(at(state, 1, "white", Phase.MOVEMENT), "w")["move"].impossible
    assert state.units["w"].vehicle.mounts[0].gunners == 3
    assert (
        act(at(state, 1, "white", Phase.OPENING_FIRE), "w", "fire:gun:r", dice=[6, 6]).units["r"].figures == 4
    )


def test_cc_13_b_lost():
    state = act(boat_game("field-section"), "r", "fire:field-guns:w", dice=[4, 6, 5, 2, 1, 4, 6, 3])
    assert state.units["w"].lost and not state.table.of("w")


def test_cc_13_odds():
    state = boat_game("field-section")
    sunk = odds.outcomes(
        lambda die: act(state, "r", "fire:field-guns:w", dice=[4, 4, 1, 1, 6, 6, die]).units["w"].lost, 6
    )
    assert sunk[False] == Fraction(1, 2)
    assert one_shell_odds(state, lambda r: r.state.units["w"].vehicle.body_hits == 5, 6) == Fraction(1, 4)


def test_cc_14_a_rifles_at_the_boat():
    state = act(boat_game("infantry"), "r", "fire:rifles:w", dice=[5, 5, 6, 6, 5, 1, 2, 4, 3, 4, 5])
    boat = state.units["w"].vehicle
    assert (boat.crew, [mount.gunners for mount in boat.mounts]) == (2, [4, 3])


def test_cc_14_b_ice():
    state = boat_game(
        "infantry", terrain=[*RIVER, box("ice", 34, 20, 38, 34)], half="white", phase=Phase.MOVEMENT
    )
    caught = act(state, "w", "move", dice=[3, 3, 3, 3, 6], places=to("w", 36, 28, 180))
    assert where(caught, "w") == (36, 35)
    state = act(at(caught, 2, "white", Phase.MOVEMENT), "w", "move", dice=[3])
    assert where(state, "w") == (36, 35) and state.units["w"].ordered
    state = act(
        at(state, 3, "white", Phase.MOVEMENT),
        "w",
        "move",
        dice=[4, 3, 3, 3, 3, 5],
        places=to("w", 36, 25, 180),
    )
    assert where(state, "w") == (36, 25) and not state.units["w"].vehicle.icebound
    stuck = at(caught, 2, "white", Phase.MOVEMENT)
    frees = [bool(run(stuck, "w", "move", dice=[die], finish=False).waiting) for die in range(1, 7)]
    assert Fraction(sum(map(any, product(frees, frees))), 36) == Fraction(3, 4)


@pytest.mark.parametrize(
    ("half", "phase"),
    [("red", Phase.OPENING_FIRE), ("white", Phase.OPENING_FIRE), ("white", Phase.MOVEMENT)],
)
def test_the_infantry_get_off_whenever_the_train_stands_still(half, phase):
    state = at(train_game(), 1, half, phase)
    state = at(act(state, "r", "get-off"), 1, "red", Phase.OPENING_FIRE)
    assert "fires late" in refused(state, "r-infantry", "fire:rifles:w")
    assert refused(at(state, 1, "red", Phase.MOVEMENT), "r", "move")
    moved = act(train_game(), "r", "move", dice=[1] * 5, places=to("r", 29, 10))
    assert "under way" in refused(at(moved, 1, half, phase), "r", "get-off")


def test_the_infantry_may_not_be_put_down_on_the_train():
    first = prompt_of(train_game(), "r", "get-off").proposals[0].places
    with pytest.raises(Refused, match="on top of another unit"):
        act(train_game(), "r", "get-off", places=[first | {"r-infantry-1": to("r", 25, 10.5)[0]["r-a"]}])
