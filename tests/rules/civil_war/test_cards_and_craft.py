"""The cards, the train and the boat beyond the worked cases, with every option."""

import math

import icepool
import pytest
import shapely

from rules.civil_war import damage, ground, movement
from rules.civil_war.game import RULES
from rules.civil_war.state import Card, Phase
from rules.errors import Refused
from rules.story import PUBLIC, UMPIRE
from rules.table.centre_line import centre_line
from rules.table.pieces import Place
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
from tests.rules.playing import muster

VILLAGES = [box("village", 40, 30, 50, 40, name="Olkhovka"), box("village", 20, 30, 30, 40, name="Dubki")]


def due(state, key, player):
    state.cards = [Card(key=key, player=player, turn=1)]
    return state


@pytest.mark.parametrize(
    ("chance", "dice", "dealt"), [(2, [2, 1, 3, 1, 6, 6, 1, 1, 1], 1), (6, [5] * 7, 0), (7, [], 0)]
)
def test_card_chance(chance, dice, dealt):
    state = deployed(red("infantry", 10), white("infantry", 60), card_chance=chance)
    assert len(act(state, None, "start", dice=dice).cards) == dealt


def test_partisans_take_the_chosen_village_and_act_in_the_opposing_half():
    state = due(
        deployed(red("infantry", 10), white("infantry", 70), terrain=VILLAGES, card_chance=7),
        "partisans",
        "red-1",
    )
    state = act(state, None, "start", choices=["2"])
    band = [unit for unit in state.living if unit.partisan]
    assert [(unit.type, unit.figures, unit.side) for unit in band] == [
        ("infantry", 16, "white"),
        ("machine-gun", 3, "white"),
    ]
    assert all(state.table.terrain[1].holds(stand) for unit in band for stand in state.table.of(unit.id))
    assert refused(at(state, 1, "red", Phase.MOVEMENT), band[0].id, "move")
    move = offers(at(state, 1, "white", Phase.MOVEMENT), band[0].id)["move"]
    assert (move.by, move.reasons) == (UMPIRE, [])


def test_partisans_can_be_put_down_as_spare_stands():
    spares = [{"id": f"spare-{number}", "size": [2, 1]} for number in range(3)]
    state = muster(
        "civil-war", [red("infantry", 10)], terrain=VILLAGES[:1], spares=spares, options={"card_chance": 7}
    )
    places = [{"spare-0": Place(42, 35), "spare-1": Place(45, 35)}, {"spare-2": Place(48, 35)}]
    state = act(due(state, "partisans", "red-1"), None, "start", places=places)
    assert [stand.figures for stand in state.table.placed if stand.spare] == [8, 8, 3]


def test_partisans_are_void_without_an_empty_village():
    state = deployed(red("infantry", 25, 35), white("officer", 45, 35), terrain=VILLAGES, card_chance=7)
    start = run(due(state, "partisans", "red-1"), None, "start")
    assert not start.state.cards and "void" in said(start, "red-1") and "Partisans" not in said(start, PUBLIC)


def plot(**more):
    units = (
        red("infantry", 10),
        white("infantry", 30),
        white("gunboat", 60, 5, key="boat"),
        white("infantry", 30, 40, key="loyal", player="B"),
    )
    return game(*units, cards=[("defection", "white-1")], **more)


def test_a_defector_is_a_target_but_holds_his_fire():
    assert not refused(plot(), "r", "fire:rifles:w")
    state = plot(half="white")
    assert "defector" in refused(state, "w", "fire:rifles:r")
    assert not refused(state, "boat", "fire:gun:r")


def test_a_red_move_turns_the_defector_who_acts_from_the_next_red_half_and_leaves_the_boat():
    state = act(plot(phase=Phase.MOVEMENT), "r", "move", places=to("r", 16, 24))
    assert (state.units["w"].side, state.units["boat"].side, state.units["boat"].player) == (
        "red",
        "white",
        "white-2",
    )
    assert {seat.key: seat.side for seat in RULES.seats(state)}["white-1"] == "red"
    assert "fire:rifles:w" in offers(state, "loyal") and "fire:rifles:w" not in offers(state, "r")
    assert refused(at(state, 1, "red", Phase.MOVEMENT), "w", "move")
    assert not refused(at(state, 2, "red", Phase.MOVEMENT), "w", "move")


def test_no_shells_uses_no_ammunition():
    state = game(
        red("field-section", 10),
        white("infantry", 40),
        cards=[("shortage", "red-1"), ("ammunition", "red-1")],
    )
    assert act(state, "r", "fire:field-guns:w", dice=[6]).card("ammunition").volleys == {}
    assert act(state, "r", "fire:field-guns:w", dice=[1, 1]).card("ammunition").volleys == {"r": 1}


def test_cards_do_not_cover_the_train():
    state = game(
        red("train", 10), white("infantry", 40), cards=[("shortage", "red-1"), ("ammunition", "red-1")]
    )
    state = act(state, "r", "fire:gun-1:w", dice=[4, 4])
    assert (state.units["w"].figures, state.card("ammunition").volleys) == (12, {})


def by_the_ice(kind, cards=(), **more):
    units = red(kind, 32.5, 34), white("infantry", 70, 2)
    return game(*units, terrain=RIVER, phase=Phase.MOVEMENT, cards=[("ice", "red-1"), *cards], **more)


def test_the_ice_bridge_is_3_wide_and_24_upstream_whichever_way_the_river_runs():
    assert ground.ice_bridge(by_the_ice("infantry")).shape.bounds[1::2] == pytest.approx((32.5, 35.5))
    reversed_river = [
        box("river", 34, 0, 38, 48),
        box("upstream", 34, 0, 38, 1),
        box("railway", 0, 39, 72, 41),
    ]
    assert ground.ice_bridge(
        deployed(red("infantry", 5), terrain=reversed_river)
    ).shape.centroid.y == pytest.approx(16)
    reversed_river[1] = box("upstream", 34, 47, 38, 48)
    assert ground.ice_bridge(deployed(red("infantry", 5), terrain=reversed_river)) is None


def test_an_ordinary_move_cannot_use_the_ice_but_can_leave_it():
    with pytest.raises(Refused, match="only at bridges"):
        act(by_the_ice("infantry"), "r", "move", places=to("r", 39, 34))
    state = at(act(by_the_ice("machine-gun"), "r", "ice", places=to("r", 36, 34)), 2, "red", Phase.MOVEMENT)
    assert where(act(state, "r", "move", places=to("r", 45, 34)), "r") == (45, 34)


def test_the_ice_is_open_to_others_only_once_it_has_been_crossed():
    assert "ice" not in offers(act(by_the_ice("field-section"), "r", "ice", dice=[1]), "w")
    assert "ice" not in offers(act(by_the_ice("infantry"), "r", "ice", places=to("r", 30, 34)), "w")
    assert "ice" in offers(act(by_the_ice("infantry"), "r", "ice"), "w")


def test_ice_retry():
    state = act(by_the_ice("field-section", ice_retry=True), "r", "ice", dice=[1])
    assert refused(state, "r", "ice") and not refused(state, "r", "move")
    assert not refused(at(state, 2, "red", Phase.MOVEMENT), "r", "ice")


def test_cold_adds_to_the_ice_and_shortens_fall_backs():
    state = by_the_ice("infantry", [("cold", "red-1")])
    assert movement.ice_allowance(state, state.units["r"]) == 3
    state = game(
        red("cavalry", 30, dismounted=True),
        white("infantry", 60),
        phase=Phase.MORALE,
        cards=[("cold", "red-1")],
    )
    state.units["r"].test_due = True
    assert where(act(state, None, "morale", dice=[6]), "r") == (24, 24)


def mutinous(enemy_x=60, officer=True):
    units = [
        red("infantry", 20),
        red("infantry", 20, 40, key="s"),
        white("infantry", enemy_x),
        *[red("officer", 5, 5, key="o")] * officer,
    ]
    return act(due(deployed(*units, card_chance=7), "mutiny", "red-1"), None, "start", dice=[1])


def test_a_secret_mutiny_stops_nothing_and_is_rallied_before_its_player_acts():
    state = play_to(mutinous(), 2, "red", Phase.MOVEMENT)
    assert not refused(state, "r", "rally:time")
    assert RULES.summary(state, "red-1").hint.startswith("To try a rally")
    assert refused(act(state, "s", "move"), "r", "rally:time")
    assert not refused(act(state, "r", "rally:time", dice=[6]), "r", "move")
    assert "turn 3" in refused(act(state, "r", "rally:time", dice=[1]), "r", "rally:shoot")


def test_a_known_mutiny_waits_in_phase_1_unless_there_is_no_officer():
    assert RULES.summary(play_to(mutinous(40), 2, "red", Phase.CARDS), PUBLIC).to_act == ["red-1"]
    assert "no officer" in refused(
        at(mutinous(40, officer=False), 2, "red", Phase.CARDS), "r", "rally:appeal"
    )


def test_mutineers_defend_but_do_not_attack():
    state = game(red("infantry", 28), white("infantry", 30), phase=Phase.MELEE, cards=[("mutiny", "red-1")])
    state.card("mutiny").mutineers = "r"
    assert "melee:r:w" not in offers(state, None)
    assert "melee:w:r" in offers(at(state, 1, "white", Phase.MELEE), None)


def test_mutineers_cannot_slip_away_with_the_others():
    with pytest.raises(Refused, match="Too far"):
        act(mutinous(), None, "moves", places=to("r", 22, 24))


def shelled(kind, dice, prepare=lambda vehicle: None, **options):
    state = game(red("field-section", 10), white(kind, 40), **options)
    prepare(state.units["w"].vehicle)
    return act(state, "r", "fire:field-guns:w", dice=dice)


def test_train_losses_come_off_the_fullest_weapon_and_an_empty_category_is_body():
    train = shelled("train", [4] * 8 + [1, 1, 1, 2]).units["w"].vehicle
    assert [mount.gunners for mount in train.mounts] == [2, 3, 2, 3]
    train = shelled("train", [4] * 8 + [5] * 4).units["w"].vehicle
    assert (train.crew, train.body_hits, train.hits) == (0, 1, 4)


def test_saved_hits_call_for_no_test():
    assert not shelled("train", [4, 4, 4, 4, 1, 2, 3, 3]).units["w"].test_due


def test_bullets_do_nothing_to_the_train():
    state = game(red("machine-gun", 20), white("train", 40))
    shot = RULES.shots(state, "r")[0]
    assert (shot.legal, shot.expected_hits, RULES.summary(state, PUBLIC).units[0].ready) == (True, 0, False)
    burst = run(state, "r", "fire:machine-gun:w")
    assert "do nothing" in said(burst) and burst.state.units["w"] == state.units["w"]


def test_the_odds_against_the_boat_are_halved():
    shot = RULES.shots(game(red("infantry", 25), white("gunboat", 36)), "r")[0]
    assert shot.expected_hits == pytest.approx(float(((8 @ (icepool.d6 >= 5)) // 2).mean()))


@pytest.mark.parametrize(("only", "dice"), [(False, 3), (True, 4)])
def test_train_body_hits_only(only, dice):
    state = shelled("train", [4] * 8 + [3, 4, 6, 10], train_body_hits_only=only)
    assert damage.move_dice(state, state.units["w"], state.units["w"].vehicle) == dice


def test_train_guns_train_dice_and_boat_dice():
    state = game(
        red("train", 10),
        red("gunboat", 10, 40, key="b"),
        white("infantry", 60),
        phase=Phase.MOVEMENT,
        train_guns=3,
        train_dice=7,
        boat_dice=2,
    )
    assert [shot.weapon for shot in RULES.shots(state, "r")] == ["gun-1", "gun-2", "gun-3", "mg-1", "mg-2"]
    assert (prompt_of(state, "r", "move").count, prompt_of(state, "b", "move").count) == (7, 2)
    state.units["r"].vehicle.hits = 9
    assert offers(state, "r")["move"].impossible
    assert not refused(at(state, 1, "red", Phase.LATE_FIRE), "r", "fire:gun-1:w")


def test_the_train_keeps_to_its_track_and_is_a_moving_target_until_its_next_movement_phase():
    state = game(red("train", 10, 10), white("field-section", 55, 10), terrain=RIVER, phase=Phase.MOVEMENT)
    with pytest.raises(Refused, match="keep to its track"):
        act(state, "r", "move", dice=[1] * 5, places=to("r", 12, 13))
    state = act(state, "r", "move", dice=[1] * 5, places=to("r", 15, 10))
    for phase, need in ((Phase.OPENING_FIRE, "5+"), (Phase.ENEMY_FIRE, "4+")):
        assert need in RULES.shots(play_to(state, 2, "red", phase), "w")[0].odds


def test_nobody_gets_off_a_train_that_is_still_off_the_table():
    assert "get-off" not in offers(game(red("train", -5, 10), phase=Phase.MOVEMENT), "r")


def test_a_withdrawal_is_towards_the_red_end_and_stops_at_the_edge():
    state = act(
        deployed(red("train", 62, 10), white("infantry", 5, 40), terrain=RIVER, card_chance=7), None, "start"
    )
    state = at(state, 1, "red", Phase.MOVEMENT)
    state.units["r"].vehicle.withdrawing = True
    assert where(act(state, "r", "withdraw", dice=[6] * 5), "r")[0] == pytest.approx(71, abs=0.3)


@pytest.mark.parametrize("fires", [True, False])
def test_wreck_fires_and_ignores_hull_hits(fires):
    state = shelled(
        "gunboat", [4, 4, 1, 1, 6, 6, 4], lambda boat: setattr(boat, "body_hits", 5), wreck_fires=fires
    )
    assert RULES.shots(state, "w")[0].legal == fires
    again = act(at(state, 2, "red", Phase.OPENING_FIRE), "r", "fire:field-guns:w", dice=[4, 4, 1, 1, 6, 3])
    assert (again.units["w"].lost, again.units["w"].vehicle.crew, again.units["w"].test_due) == (
        False,
        2,
        False,
    )


def test_the_boat_without_crew_is_slower_and_wastes_bullets():
    state = game(red("infantry", 25), white("gunboat", 36, facing=180), terrain=RIVER)
    state.units["w"].vehicle.crew = 0
    assert (
        act(state, "r", "fire:rifles:w", dice=[6, 6, 6, 1, 1, 1, 1, 1, 4, 6]).units["w"] == state.units["w"]
    )
    assert "4.5" in prompt_of(at(state, 1, "white", Phase.MOVEMENT), "w", "move", dice=[1, 2, 3, 3]).text


def test_a_trains_machine_guns_are_halved_together():
    state = act(game(red("train", 25), white("gunboat", 36)), "r", "fire:mg-1:w", dice=[6, 1, 1, 1, 1, 1])
    assert act(state, "r", "fire:mg-2:w", dice=[6, 1, 1, 1, 1, 1, 4, 6]).units["w"].vehicle.crew == 2


def test_the_boat_rolls_for_ice_only_if_its_way_touches_some():
    state = game(
        red("infantry", 5),
        white("gunboat", 36, 40, facing=180),
        terrain=[*RIVER, box("ice", 34, 30, 38, 33)],
        half="white",
        phase=Phase.MOVEMENT,
    )
    assert where(act(state, "w", "move", dice=[6] * 4, places=to("w", 36, 34.1, 180)), "w") == (36, 34.1)
    assert where(act(state, "w", "move", dice=[6] * 5, places=to("w", 36, 20, 180)), "w") == (36, 34)


@pytest.mark.parametrize("width", [1, 4])
def test_the_centre_line_of_a_bend(width):
    bend = shapely.LineString([(30 * math.cos(t / 20), 30 * math.sin(t / 20)) for t in range(0, 41, 2)])
    found = centre_line(bend.buffer(width / 2, cap_style="flat"))
    assert found.length == pytest.approx(bend.length, rel=0.02)
    assert found.hausdorff_distance(bend) < 0.15 * width + 0.05
