"""Orders to place, move or remove stands finish by themselves."""

import pytest
import shapely

from rules.kit import losses, orders
from rules.table.pieces import Place, Stand
from tests.battle.live.following.tables import slid


@pytest.fixture
def order(raid, monkeypatch):
    """Opens a prompt of the kit's, as a game's rule would."""

    def give(rule):
        monkeypatch.setattr("rules.engine.declared", lambda *_: rule)
        raid.game.declare("umpire", raid.game.revision, None, "end")
        assert is_open(raid)

    return give


def is_open(table):
    return table.game.view("umpire").prompt is not None


def test_a_forced_move_finishes_when_the_last_stand_is_in_place_and_its_real_places_count(raid, order):
    stands, goal = raid.game.state.table.of("outlaws"), raid.ahead("outlaws", -3)
    order(lambda state, ask: orders.send(ask, "Fall back.", "reivers", stands, goal))
    first, second = slid(goal, 0.3).items()
    raid.camera.move(dict([first]))
    raid.camera.wait(10)
    assert is_open(raid)
    raid.camera.move(dict([second]))
    assert not is_open(raid)
    assert raid.places("outlaws")[first[0]].point == pytest.approx(first[1].point)


def test_a_short_forced_move_is_not_done_until_the_stands_have_been_touched(raid, order):
    stands, goal = raid.game.state.table.of("outlaws"), raid.ahead("outlaws", -0.4)
    order(lambda state, ask: orders.send(ask, "Fall back.", "reivers", stands, goal))
    raid.camera.wait(10)
    assert is_open(raid)
    raid.camera.move(goal)
    assert not is_open(raid)


@pytest.mark.parametrize("taken", [0, 1])
def test_a_loss_finishes_when_any_stand_is_lifted_but_not_when_one_is_covered(raid, order, taken):
    stands = raid.game.state.table.of("outlaws")
    order(
        lambda state, ask: losses.have_taken_off(
            state, ask, "Off.", "reivers", stands, stands[1:], "stand", ""
        )
    )
    raid.camera.cover([stands[taken].id])
    raid.camera.wait(10)
    assert is_open(raid)
    raid.camera.lift([stands[taken].id])
    raid.camera.wait(2)
    assert (is_open(raid), list(raid.places("outlaws"))) == (False, [stands[1 - taken].id])


def test_an_answer_that_is_undone_is_not_given_again_by_stands_that_still_lie_there(raid, order):
    stands, goal = raid.game.state.table.of("outlaws"), raid.ahead("outlaws", -3)

    def rule(state, ask):
        orders.send(ask, "Fall back.", "reivers", stands, goal)
        ask.die("Rally.", "reivers")

    order(rule)
    raid.camera.move(goal)
    assert raid.game.view("umpire").prompt.kind == "roll"
    raid.undo()
    raid.camera.wait(10)
    assert raid.game.view("umpire").prompt.kind == "place"


def test_an_arrival_finishes_when_all_of_its_spares_are_down_in_the_zone(raid, order):
    spares = [Stand(f"spare-{n}", "", (2, 1), in_play=False, spare=True) for n in range(3)]
    raid.arrange(lambda state: setattr(state, "table", state.table.with_stands(spares)))
    new = [Stand(f"new-{n}", "outlaws", (2, 1), figures=2, in_play=False) for n in range(2)]
    shown = {"new-0": Place(3, 32), "new-1": Place(5, 32)}
    zone = shapely.box(1, 30, 9, 35)
    order(lambda state, ask: orders.put_in_zone(ask, "Come on.", "reivers", new, zone, shown, arrival=True))
    raid.camera.move({"spare-0": Place(3, 33)})
    raid.camera.wait(10)
    assert is_open(raid)
    raid.camera.move({"spare-2": Place(6, 33)})
    assert (is_open(raid), list(raid.places("outlaws"))[2:]) == (False, ["spare-0", "spare-2"])


def test_a_move_that_was_tapped_first_needs_no_done_and_can_be_adjusted(raid):
    start = raid.places("outlaws")
    raid.game.declare("reivers", raid.game.revision, "outlaws", "move")
    raid.camera.move(slid(start, 7))
    assert is_open(raid)
    raid.camera.move(slid(start, 5))
    assert not is_open(raid)
    raid.camera.move(slid(start, 6))
    assert (raid.game.view("public").booked.length.distance, len(raid.told())) == (pytest.approx(6), 1)
