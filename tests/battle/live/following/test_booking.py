import math

import pytest

from battle.live.game import Battle
from rules.errors import NotYours, Refused
from rules.table.pieces import Place
from tests.battle.live.following.tables import Table, plain, scenario, slid, small


def gone(table, unit, start):
    return round(max(math.dist(at.point, start[key].point) for key, at in table.places(unit).items()), 1)


def booked(table, seat="public"):
    move = table.game.view(seat).booked
    return move and (move.unit, plain(move.text))


def test_a_unit_moved_a_stand_at_a_time_is_booked_once_with_no_tap(raid):
    start, revision = raid.places("outlaws"), raid.game.revision
    first, second = slid(start, 5).items()
    raid.camera.move(dict([first]))
    raid.camera.wait(10)
    assert (raid.shown(), raid.game.revision) == ([("outlaws", "moving", "5.0 in of 6 in.")], revision)
    assert not raid.game.view("public").strays
    raid.camera.move(dict([second]))
    assert (booked(raid), raid.shown()) == (("outlaws", "5.0 in of 6 in."), [])
    assert (raid.game.revision, len(raid.told()), gone(raid, "outlaws", start)) == (revision + 1, 1, 5)


def test_nothing_is_followed_unless_the_setting_is_on(new_table):
    table = new_table(scenario("club"), follow_moves=False)
    table.do("start")
    table.camera.move(table.ahead("outlaws", 3))
    view = table.game.view("umpire")
    assert (view.moves, view.booked, table.told(), len(view.strays)) == ([], None, [], 1)
    table.game.change_settings(view.settings.model_copy(update={"follow_moves": True}))
    table.camera.wait(10)
    assert table.told() == []


@pytest.mark.parametrize("flag_moves", [True, False])
def test_two_units_moved_at_once_are_both_booked_and_neither_is_told_off(new_table, flag_moves):
    table = new_table(scenario("club"), flag_moves=flag_moves)
    table.do("start")
    # The riders end on the ground that the foot have left.
    starts = {unit: table.places(unit) for unit in ("armstrongs", "outlaws")}
    table.camera.put(table.ahead("armstrongs", 5) | table.ahead("outlaws", 4))
    table.camera.wait(2)
    assert [gone(table, *each) for each in starts.items()] == [5, 4]
    assert (len(table.told()), table.told("umpire"), table.game.view("umpire").strays) == (2, [], [])


@pytest.mark.parametrize("by", [0.3, 1.0, 2.5])
def test_an_adjustment_is_part_of_the_same_move(raid, by):
    start = raid.places("outlaws")
    raid.camera.move(slid(start, 3))
    raid.camera.move(slid(start, 3 + by))
    assert booked(raid) == ("outlaws", f"{3 + by:.1f} in of 6 in.")
    assert raid.game.view("public").booked.adjusted and len(raid.told()) == 1
    raid.undo("reivers")
    assert (raid.places("outlaws"), raid.told()) == (start, [])


def test_an_adjustment_after_another_units_move_leaves_both_booked_in_order(raid):
    starts = {unit: raid.places(unit) for unit in ("armstrongs", "outlaws")}
    raid.camera.move(slid(starts["armstrongs"], 2))
    raid.camera.move(slid(starts["outlaws"], 4))
    raid.camera.wait(60)
    raid.camera.move(slid(starts["armstrongs"], 5))
    assert [gone(raid, *each) for each in starts.items()] == [5, 4]
    assert [line.units for line in raid.game.log("public") if line.topic == "move"] == [[u] for u in starts]
    assert (booked(raid), raid.game.view("reivers").booked.yours) == (
        ("armstrongs", "5.0 in of 12 in."),
        False,
    )
    assert not raid.game.view("umpire").strays


def test_a_unit_that_is_put_back_has_its_move_again(raid):
    start = raid.places("outlaws")
    raid.camera.move(slid(start, 4))
    raid.camera.move(raid.ahead("armstrongs", 2))
    raid.camera.move(slid(start, 0.1))
    assert [line.units for line in raid.game.log("public") if line.topic == "move"] == [["armstrongs"]]
    raid.camera.move(slid(start, 6))
    assert booked(raid) == ("outlaws", "6.0 in of 6 in.")


@pytest.mark.parametrize("booked_first", [False, True])
def test_too_far_is_a_fault_with_the_furthest_place_drawn_until_it_is_put_right(raid, booked_first):
    start = raid.places("outlaws")
    if booked_first:
        raid.camera.move(slid(start, 5))
    raid.camera.move(slid(start, 7.2))
    assert raid.shown() == [("outlaws", "fault", "1.2 in too far.")]
    assert raid.game.view("public").moves[0].detail == "7.2\u00a0in of 6\u00a0in."
    (furthest,) = [mark for mark in raid.game.view("public").moves[0].marks if mark.purpose == "reach"]
    front = max(x for ring in furthest.points for x, _ in ring)
    assert front == pytest.approx(11 + 6 + 0.5, abs=0.06)
    assert "furthest" in [shape.text for shape in raid.game.view("public").overlay if shape.kind == "label"]
    raid.camera.move(slid(start, 5.9))
    assert (raid.shown(), booked(raid), len(raid.told())) == ([], ("outlaws", "5.9 in of 6 in."), 1)


def test_only_the_umpire_may_allow_a_fault(raid):
    raid.camera.move(raid.ahead("outlaws", 7.2))
    assert raid.game.view("reivers").moves[0].offers == []
    for allow, refusal in ((True, NotYours), (False, Refused)):
        with pytest.raises(refusal):
            raid.game.book("reivers", raid.game.revision, "outlaws", "move", allow=allow)
    raid.book("umpire", allow=True)
    assert (len(raid.told()), raid.shown()) == (1, [])
    assert raid.told("umpire")[0].startswith("The umpire allows it")


def test_a_move_taken_back_is_not_booked_again_while_its_stands_lie_there(raid):
    start = raid.places("outlaws")
    raid.camera.move(slid(start, 4))
    with pytest.raises(NotYours):
        raid.undo("wardens")
    raid.undo("reivers")
    raid.camera.wait(60)
    assert (raid.told(), [stray.unit for stray in raid.game.view("public").strays]) == ([], ["outlaws"])
    raid.camera.move(slid(start, 0.7))  # put back carelessly
    assert raid.told() == []
    raid.camera.move(slid(start, 5))
    assert booked(raid) == ("outlaws", "5.0 in of 6 in.")


def test_a_move_taken_back_and_made_to_another_place_is_measured_from_its_start(raid):
    start = raid.places("outlaws")
    raid.camera.move(slid(start, 4))
    raid.undo("reivers")
    raid.camera.move(slid(start, 7))
    assert raid.shown() == [("outlaws", "fault", "1.0 in too far.")]


@pytest.mark.parametrize("by", [0.3, 0.8, 1.8])
def test_a_knocked_table_is_no_move_then_or_later(raid, by):
    start = raid.places("outlaws")
    raid.camera.put({s.id: Place(s.at.x, s.at.y + by, s.at.facing) for s in raid.game.state.table.placed})
    raid.camera.wait(10)
    assert (raid.told(), raid.shown()) == ([], [])
    raid.camera.move(slid(start, 4))
    raid.do("end")
    raid.camera.wait(10)
    assert (len(raid.told()), raid.told("umpire"), raid.shown()) == (1, [], [])


def test_a_nudge_or_a_casualty_is_no_move(raid):
    (a, at), _ = raid.places("outlaws").items()
    raid.camera.move(raid.ahead("armstrongs", 0.4))
    for place in (Place(at.x + 0.9, at.y, at.facing), Place(at.x, at.y, at.facing + 30), Place(1, 35)):
        raid.camera.move({a: place})
        raid.camera.wait(10)
        assert (raid.told(), raid.shown()) == ([], [])
    raid.camera.lift([a])
    raid.camera.wait(10)
    assert (raid.told(), raid.shown()) == ([], [])


def test_a_unit_bumped_while_it_may_not_move_has_not_moved_when_its_turn_comes(raid):
    raid.camera.move(raid.ahead("garrison", 0.8))
    raid.do("end")
    raid.camera.wait(10)
    assert raid.told() == []


def test_a_unit_moved_early_is_booked_when_its_turn_comes(raid):
    raid.camera.put(raid.ahead("troopers", 2.5) | raid.ahead("outlaws", 3))
    raid.camera.wait(3)
    assert (booked(raid), raid.told("umpire")) == (("outlaws", "3.0 in of 6 in."), [])
    assert [stray.unit for stray in raid.game.view("public").strays] == ["troopers"]
    raid.do("end")
    raid.camera.wait(1)
    assert booked(raid) == ("troopers", "2.5 in of 12 in.")


def test_a_stand_that_is_out_of_view_is_taken_along_only_on_a_players_word(raid):
    start = raid.places("outlaws")
    (a, there), (b, _) = slid(start, 4).items()
    raid.camera.lift([b])
    raid.camera.move({a: there})
    raid.camera.wait(40)
    assert (raid.told(), raid.game.view("reivers").moves[0].detail) == ([], "The camera can't see 1 stand.")
    raid.book("reivers")
    assert raid.places("outlaws")[b].x == pytest.approx(start[b].x + 4)
    assert not raid.game.view("umpire").strays


def test_a_tap_that_comes_before_the_stands_have_rested_books_the_move_first(raid):
    raid.camera.put(raid.ahead("outlaws", 3))
    with pytest.raises(Refused, match="booked just then"):
        raid.do("end")
    assert (len(raid.told()), raid.told("umpire"), raid.game.view("public").summary.to_act) == (
        1,
        [],
        ["reivers"],
    )


def test_a_drag_on_the_map_is_booked_when_it_is_dropped(new_table):
    table = new_table(scenario("club"), watched=False)
    table.do("start")
    start = table.places("outlaws")
    table.game.place("reivers", slid(start, 7), dragging=True)
    assert table.shown() == [("outlaws", "moving", "7.0 in of 6 in.")]
    table.game.place("reivers", slid(start, 4))
    assert booked(table) == ("outlaws", "4.0 in of 6 in.")
    table.undo("reivers")
    assert {s.id: s.place for s in table.game.view("public").stands if s.unit == "outlaws"} == start
    table.game.place("reivers", slid(start, 4))
    assert len(table.told()) == 1


def test_a_reopened_game_books_nothing_while_it_is_laid_out_and_then_follows_again(raid):
    raid.camera.move(raid.ahead("armstrongs", 2))
    raid.camera.move(raid.ahead("outlaws", 4))
    raid.undo("reivers")
    lying = {key: Place(fix.x, fix.y, fix.facing) for key, fix in raid.camera.fixes.items()}
    raid.game.close()
    with Battle(raid.game.path) as game:
        table = Table(game, watched=False)
        table.watch(lying)
        table.camera.wait(10)
        assert len(table.told()) == 1
        table.camera.move(table.ahead("outlaws", 2))  # on its way back
        table.camera.move(table.ahead("outlaws", 0))
        assert len(table.told()) == 1
        table.camera.move(table.ahead("outlaws", 3))
        assert (booked(table), game.view("umpire").laying_out) == (("outlaws", "3.0 in of 6 in."), False)


def test_just_measuring_logs_each_move_and_counts_a_quick_adjustment_as_part_of_it(new_table):
    stands = [{"id": "a", "size": [2, 1], "at": [10, 10]}]
    table = new_table(small(None, {"id": "squad", "side": "blue", "stands": stands}))
    if not table.game.state.turn:
        table.do("start")
    table.camera.move({"a": Place(10, 30)})
    table.camera.move({"a": Place(10, 31)})
    assert (booked(table), len(table.told())) == (("squad", "21.0 in."), 1)
    table.camera.wait(30)
    table.camera.move({"a": Place(10, 32)})
    assert (booked(table), len(table.told())) == (("squad", "1.0 in."), 2)
