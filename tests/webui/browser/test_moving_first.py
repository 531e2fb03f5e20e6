import pytest
from playwright.sync_api import expect

from battle.live.game import Battle
from battle.setup import load_setup
from support.scenarios import scenarios
from support.scripted_camera import ScriptedCamera
from tests.battle.live.following.tables import FOLLOWING, scenario, slid
from tests.webui.browser.driving import button, drag, place_of, region


@pytest.fixture
def raid(open_games):
    battle = Battle.create(open_games.scratch_file(), scenario("club"), settings=FOLLOWING)
    battle.declare("umpire", battle.revision, None, "start")
    return open_games.admit(battle)


def moves_told(served):
    return sum(line.topic == "move" for line in served.battle.log("public"))


def test_a_unit_dragged_on_the_map_is_booked_adjusted_and_taken_back(raid, open_page):
    page = open_page(f"/game/{raid.id}?seat=reivers")
    moves = region(page, "Moves")
    expect(region(page, "Still to act")).to_be_visible()
    drag(page, (11, 24.5), (18.2, 24.5))
    expect(moves.get_by_role("alert")).to_contain_text("1.2 in too far")
    drag(page, (18.2, 24.5), (15, 24.5))
    expect(moves.get_by_role("status")).to_contain_text("4.0 in of 6 in")
    expect(page.locator(".knob")).to_be_visible()
    drag(page, (15, 24.5), (16, 24.5))
    expect(moves.get_by_role("status")).to_contain_text("5.0 in of 6 in")
    assert moves_told(raid) == 1
    button(moves, "Take back").dblclick()
    expect(moves).to_contain_text("just drag it")
    assert (moves_told(raid), place_of(raid, "outlaws").x, raid.battle.state.turn) == (0, 11, 1)


def test_a_unit_that_loses_its_move_can_be_dragged_back(open_games, open_page):
    setup = load_setup(scenarios()["horse-and-musket"])
    battle = Battle.create(open_games.scratch_file(), setup, settings=FOLLOWING)
    battle.declare("umpire", battle.revision, None, "start", app_dice=True)
    page = open_page(f"/game/{open_games.admit(battle).id}?seat=crown")
    expect(region(page, "Still to act")).to_be_visible()
    drag(page, (26.75, 12), (26.75, 17))
    button(region(page, "Moves"), "Orders").click()
    button(page, "Total 11").click()
    expect(page.get_by_text("Out of place")).to_be_visible()
    drag(page, (26.75, 17), (26.75, 12))
    expect(page.get_by_text("Out of place")).to_be_hidden()


def test_a_phone_shows_a_fault_until_it_is_put_right_and_a_stand_left_behind_takes_a_tap(raid, open_page):
    camera, start = ScriptedCamera(raid.battle), {s.id: s.at for s in raid.battle.state.table.of("outlaws")}
    page = open_page(f"/game/{raid.id}?seat=reivers", "phone")
    moves = region(page, "Moves")
    camera.move(slid(start, 7.2))
    expect(moves.get_by_role("alert")).to_contain_text("1.2 in too far")
    expect(moves.get_by_role("button")).to_have_count(0)
    camera.move(start)
    expect(moves).to_contain_text("just drag it")
    camera.move(dict([next(iter(slid(start, 5).items()))]))
    camera.wait(5)
    expect(button(moves, "That is its move")).to_be_visible()
    button(moves, "That is its move").tap()
    expect(button(moves, "Take back")).to_be_visible()
    assert moves_told(raid) == 1
