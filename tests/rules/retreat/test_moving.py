"""Moves as the camera referees them, pass-through fire, and arrivals."""

import math

import pytest

from battle.setup import load_setup
from battle.setup.rule_set_part import starting_state
from rules.errors import Refused
from rules.kit.formations import widest_gap
from rules.lengths import shown
from rules.prompts import Answer
from rules.retreat.distances import apart, foes
from rules.retreat.game import RULES
from rules.retreat.road import direction_of_march
from rules.table.pieces import Place
from tests.rules.retreat.field import (
    ROAD,
    act,
    at,
    blurred,
    box,
    card,
    draw,
    edit,
    first_prompt,
    french,
    game,
    move,
    next_turn,
    offers,
    officer,
    plain,
    run,
    russian,
    to,
    told,
    why_not,
    with_stand,
)


def test_an_unseen_path_is_taken_by_the_best_route_and_a_seen_one_as_it_was():
    state = game(french("a", 10, 26.5), officer())
    assert "by road and" in told(run(state, "a", "move", places=[to(state, "a", 20, 26.5)]))
    with pytest.raises(Refused, match="too far"):
        act(
            state,
            "a",
            "move",
            places=[
                Answer(places=to(state, "a", 20, 26.5), paths={"a-a": [(10, 26.5), (15, 26.5), (20, 26.5)]})
            ],
        )


def test_a_gun_follows_a_bend_in_the_road():
    bend = {"kind": "road", "outline": [[0, 22], [20, 22], [20, 48], [16, 48], [16, 26], [0, 26]]}
    state = game(french("a", 12, type="light-gun"), officer(), terrain=[bend])
    assert at(move(state, "a", 17, 33), "a") == (17, 33)
    with pytest.raises(Refused, match="too far"):
        move(state, "a", 17, 34)


def test_an_overrun_shows_where_it_started_and_the_umpire_may_allow_it():
    state = game(french("a", 10), officer())
    waiting = first_prompt(state, "a", "move")
    found = waiting.check(Answer(places=to(state, "a", 23)))
    assert (found.ok, [mark.text for mark in found.marks][-1]) == (False, "start")
    assert [mark.purpose for mark in waiting.prompt.marks] == ["reach"]
    assert at(act(state, "a", "move", places=[Answer(places=to(state, "a", 23), allow=True)]), "a") == (
        23,
        24,
    )


def test_a_move_within_the_cameras_error_is_allowed_and_marked_close():
    waiting = first_prompt(blurred(game(french("a", 10), officer()), 0.1), "a", "move")
    found = [waiting.check(Answer(places={"a-a": Place(x, 24, 90, error=0.1)})) for x in (21.5, 22.1, 22.25)]
    assert [(each.ok, each.close) for each in found] == [(True, False), (True, True), (False, False)]


def test_every_stand_is_measured():
    state = game(with_stand(french("a", 10, men=6), 8, 24, 6), officer())
    with pytest.raises(Refused, match="too far"):
        act(state, "a", "move", places=[{"a-a": Place(20, 24, 90), "a-b": Place(21.1, 24, 90)}])


@pytest.mark.parametrize(
    ("end", "fault"), [((18.8, 24), "only a charge"), ((15, 24), "on top of b"), ((22, 24), "too far")]
)
def test_where_a_move_may_not_end(end, fault):
    with pytest.raises(Refused, match=fault):
        move(game(french("a", 10), french("b", 15), russian("x", 20, size=(3, 1)), officer()), "a", *end)


def test_the_sides_of_the_table_are_no_way_out():
    with pytest.raises(Refused, match="off the table"):
        move(game(french("a", 10, 2), officer(y=40)), "a", 10, -1)


@pytest.mark.parametrize(
    ("road", "facing", "march"),
    [
        (ROAD, 80, 90),
        (ROAD, 200, 270),
        (box("road", 30, 0, 34, 48), 10, 0),
        (box("road", 30, 0, 34, 48), 120, 180),
        (None, 260, 270),
    ],
)
def test_the_direction_of_march(road, facing, march):
    assert direction_of_march(game(french("a", 32, facing=facing), terrain=[road] if road else [])) == march


def test_a_march_down_the_other_axis():
    state = game(french("a", 32, 20, facing=180), officer(), terrain=[box("road", 30, 0, 34, 48)], turn=0)
    state = card(act(state, None, "start", dice=[1]), "DJ", [1, 5, 5, 1])
    assert at(state, "russian-infantry")[0] > 40  # the left of a march towards y = 0
    state.units["russian-infantry"].acted = True
    state = next_turn(act(state, "a", "move"))
    assert at(state, "a") == (32, 8)
    state.units["russian-infantry"].acted = True
    assert act(state, "a", "exit").units["a"].fate == "escaped"


def test_leaving_by_the_far_edge_ends_the_game():
    state = game(french("a", 60), french("b", 59.9, 25.5), officer(x=70))
    assert "exit" not in offers(state, "b")
    state = act(next_turn(act(act(state, "a", "exit"), "b", "move")), None, "march-off")
    assert (state.result.title, state.result.winner) == ("French victory", "french")
    assert "25 men survive, with 1 officer, 20 chips and 200 rounds" in state.result.text


def test_the_whole_column_marches_in_one_action():
    start = act(starting_state(load_setup(RULES.scenario)), None, "start", dice=[1] * 4)
    state = act(card(start, "C9", [1]), None, "march")
    assert state.turn == 2
    assert {round(state.table.stands[s.id].at.x - s.at.x, 2) for s in start.table.placed} == {12}


def test_a_unit_left_standing_in_the_march_may_still_act():
    state = game(french("a", 20), french("b", 10), officer())
    state = act(state, None, "march", places=[to(state, "a", 30)])
    assert [unit.id for unit in state.waiting("french")] == ["b", "officer"]
    assert "march" not in offers(game(french("a", 20), french("b", 10), officer(), russian("x", 60)), None)


def test_changing_formation_is_not_a_move():
    state = game(with_stand(french("a", 10, men=6), 9, 24, 6), officer())
    line = act(state, "a", "formation")
    assert [stand.at.x for stand in line.table.of("a")] == pytest.approx([9.5, 9.5]) and line.units["a"].acted
    with pytest.raises(Refused, match="That is a move"):
        act(state, "a", "formation", places=[{"a-a": Place(14, 24, 90), "a-b": Place(14, 25, 90)}])


def test_a_gun_off_the_road_can_turn_but_not_move():
    state = game(french("a", 10, 10, type="light-gun"), russian("x", 10, 30), officer())
    assert "only by road" in why_not(state, "a", "move")
    assert act(state, "a", "pivot").table.stands["a-a"].at.facing == 0


def test_with_no_officer_a_unit_tests_to_move_and_runs():
    state = game(french("a", 10), french("b", 40))
    halted = act(state, "a", "move", dice=[5, 5])
    assert (at(halted, "a"), halted.units["a"].acted) == ((10, 24), True)
    assert at(act(state, "a", "move", dice=[4, 5]), "a") == (22, 24)
    with pytest.raises(Refused, match="run for the far edge"):
        move(state, "a", 12, dice=[4, 5])


def gauntlet(*more, **keys):
    return game(french("a", 10, **keys), russian("x", 16, 30), officer(), *more)


def test_a_mover_that_fails_its_test_falls_back_from_where_it_was_hit():
    state = move(gauntlet(), "a", 22, choices=["musket:x"], dice=[Answer(hits=1), 1, 6, 6])
    assert math.dist(at(state, "a"), (16, 18)) < 0.3


def test_the_best_shot_on_the_way_is_offered_first():
    state = gauntlet(russian("few", 11, 30, men=3))
    prompt = run(state, "a", "move", places=[to(state, "a", 22)], finish=False).waiting.prompt
    hold, best, worse = prompt.options[:3]
    assert (hold.key, best.key, worse.key) == ("none", "musket:x", "musket:few")
    assert worse.label.endswith("earlier on its path") and best.label.endswith("hits")


def test_fire_may_be_held():
    state = move(gauntlet(), "a", 22, choices=["none"])
    assert (at(state, "a"), state.units["x"].acted) == ((22, 24), False)


def test_the_firer_may_pick_the_point():
    state = gauntlet()
    finished = run(
        state, "a", "move", places=[to(state, "a", 22), (10, 24)], choices=["point"], dice=[Answer(hits=0)]
    )
    assert "at 7.07 in: 12 dice at 5+" in told(finished)


def test_the_mover_may_say_that_it_kept_out_of_range():
    state = game(french("a", 8.5, 10, type="cavalry"), russian("x", 12, 22.9), officer())
    with pytest.raises(Refused, match="could not have gone"):
        act(state, "a", "move", places=[to(state, "a", 15.5, 10), (12, 0)], choices=["path"])
    assert (
        not act(state, "a", "move", places=[to(state, "a", 15.5, 10), (12, 9)], choices=["path"])
        .units["x"]
        .acted
    )


def test_a_gun_fires_as_the_enemy_crosses_its_arc():
    gun = russian("x", 16, 30, 5, "light-gun", facing=180, loaded="canister")
    state = game(french("a", 10, men=2), gun, officer())
    finished = run(state, "a", "move", places=[to(state, "a", 22)], choices=["canister:x"], dice=[1, 1])
    assert at(finished.state, "a") == (22, 24) and finished.state.units["x"].gun.load is None


def charged(gap, **keys):
    state = game(
        french("a", 30, **keys),
        russian("x", 29 - gap, type="cavalry", facing=90),
        officer(),
        to_act="russian",
    )
    state.units["a"].acted = True
    return state


@pytest.mark.parametrize(("gap", "caught"), [(21, True), (21.1, False)])
def test_a_charge_may_still_reach_a_unit_that_falls_back(gap, caught):
    state = act(charged(gap), "x", "charge:a", dice=[6, 6])
    assert (at(state, "a"), bool(foes(state, state.units["x"]))) == ((36, 24), caught)


def test_a_charge_within_reach_must_make_contact():
    with pytest.raises(Refused, match="into contact"):
        move(charged(10), "x", 25, key="charge:a", dice=[1, 1])


def test_the_target_may_fire_on_a_charge_before_contact():
    state = charged(10)
    state.units["a"].acted = False
    state = act(state, "x", "charge:a", dice=[1, 1, Answer(hits=0)], choices=["musket:a"])
    assert state.units["a"].acted and state.units["x"].charging


SPARES = [{"id": f"spare-{n}", "size": [3, 1.6], "tags": [{"id": n, "size": 0.8}]} for n in range(4)]


def test_twenty_russians_come_on_with_spare_stands_and_free_them_when_they_break():
    places = {f"spare-{n}": Place(3.7, 19.5 + 3 * n, 90) for n in range(4)}
    state = card(game(french("a", 31), officer(), spares=SPARES), "DK", [10, 10], places=[places])
    assert [stand.figures for stand in state.table.of("cossacks")] == [5] * 4
    for man in range(1, 12):
        state = edit(state, "cossacks", f"man-{man}", 2)
    assert all(stand.unit == "" for stand in state.table.stands.values() if stand.spare)


def test_a_found_gun_may_be_put_down_as_one_spare_stand():
    state = game(french("a", 20), officer(), spares=SPARES)
    found = card(state, "S4", places=[{"spare-0": Place(22.5, 24, 90)}])
    assert found.units["found-gun"].gun.stand == "spare-0"
    with pytest.raises(Refused, match="at most 1"):
        card(state, "S4", places=[{f"spare-{n}": Place(22.5, 23 + 2 * n, 90) for n in range(2)}])


def test_a_unit_that_only_turns_leaves_no_trail():
    state, turned = game(french("a", 20), officer()), {"a-a": Place(20, 24, 180)}
    assert not first_prompt(state, "a", "move").check(Answer(places=turned)).marks
    line = run(state, "a", "move", places=[turned]).lines[0]
    assert (line.text, line.marks) == ("a stayed put.", [])


def test_a_zone_is_pulled_in_to_the_table():
    finished = draw(game(french("a", 12.5), officer()), "DK", [1, 1])
    state = finished.state
    assert (
        "pulled in" in told(finished) and 8 <= apart(state, state.units["a"], state.units["cossacks"]) <= 12
    )


def test_newcomers_must_be_on_the_side_that_the_die_picked():
    with pytest.raises(Refused, match="outside the zone"):
        card(
            game(french("a", 30), officer()),
            "DJ",
            [1, 5, 5, 1],
            places=[{"russian-infantry-stand": Place(30, 13, 0)}],
        )


def test_newcomers_find_room_when_the_column_is_at_the_edge():
    state = card(game(french("a", 71.4), officer()), "CK", [10])
    assert all(state.table.shape.covers(stand.footprint) for stand in state.table.placed)
    assert len(state.active("russian")) == 2 and not foes(state, state.units["a"])


@pytest.mark.parametrize(("dice", "fighting"), [([1, 1], ["a", "b"]), ([6, 6], ["a"])])
def test_a_second_unit_that_a_charge_touches_tests_too(dice, fighting):
    cossacks = russian("x", 20, type="cavalry", facing=90, size=(4, 1))
    state = game(french("a", 30), french("b", 30, 25.5), cossacks, officer(), to_act="russian")
    state.units["a"].acted = state.units["b"].acted = True
    finished = run(state, "x", "charge:a", dice=[1, 1, *dice], places=[to(state, "x", 29)])
    assert "b, charged by x" in told(finished)
    assert [foe.id for foe in foes(finished.state, finished.state.units["x"])] == fighting


def in_column():
    return game(with_stand(french("a", 10, men=6), 9, 24, 6), officer())


@pytest.mark.parametrize(
    ("second", "fault"),
    [
        (Place(14, 25, 90), "change of formation"),
        (Place(10.9, 24, 90), "gap of 2.1"),
        (Place(11, 24, 90), None),
        (Place(12.9, 24.6, 75), None),
    ],
)
def test_a_unit_moves_as_one_and_in_its_formation(second, fault):
    found = first_prompt(in_column(), "a", "move").check(
        Answer(places={"a-a": Place(14, 24, 90), "a-b": second})
    )
    assert found.ok == (fault is None) and (fault or "") in plain(shown(found.text, "in"))


def test_a_line_that_faces_a_flank_marches_on_as_a_line():
    state = game(with_stand(french("a", 10, men=6, facing=0), 9, 24, 6), officer())
    after = act(state, "a", "move").table.of("a")
    assert [(round(stand.at.x), stand.at.facing) for stand in after] == [(22, 0), (21, 0)]


def test_a_charge_leaves_no_stand_far_behind():
    cossacks = with_stand(russian("x", 10, type="cavalry", men=6, facing=90), 10, 28, 6)
    state = game(french("a", 36), cossacks, officer(), to_act="russian")
    state.units["a"].acted = True
    after = act(state, "x", "charge:a", dice=[1, 1]).table.of("x")
    assert after[0].at.x == pytest.approx(35) and widest_gap(after) <= 6


def test_a_merger_says_how_many_chips_were_lost():
    state = game(french("a", 20, men=6), french("gun", 18.5, men=8, type="light-gun"), officer())
    assert "only 12, so 10 chips were lost" in told(draw(state, "CQ"))


def test_a_gun_turns_up_the_road_wherever_its_crew_stands():
    gun = with_stand(french("gun", 20, men=8, type="light-gun", facing=0), 17, 24, 3)
    after = act(game(gun, officer()), "gun", "move").table.of("gun")
    assert [stand.at.facing for stand in after] == [90, 90]
