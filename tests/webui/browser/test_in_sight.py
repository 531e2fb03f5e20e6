"""What a player needs next is on the screen, and stays where it first showed."""

import pytest
from playwright.sync_api import expect

from battle.saved.entries import Settings
from battle.setup import check_setup, parse_setup
from rules.table.pieces import Place
from support.firing_lines import LINES, open_fire
from support.scripted_camera import ScriptedCamera
from tests.webui.browser.driving import button, region
from tests.webui.skirmish import SETUP


def small_phone(open_page, path):
    page = open_page(path, "phone")
    page.set_viewport_size({"width": 360, "height": 640})
    page.reload()
    return page


@pytest.mark.parametrize("game", LINES)
def test_a_small_phone_shows_the_whole_of_the_best_shot(open_games, open_page, game):
    served = open_games.create(check_setup(LINES[game]), settings=Settings().quickened())
    open_fire(served.battle)
    [seat, *_] = served.battle.view("umpire").summary.to_act
    page = small_phone(open_page, f"/game/{served.id}?seat={seat}")
    expect(region(page, "Shots").locator(".target").first).to_be_in_viewport(ratio=1)


def test_a_small_phone_shows_what_a_roll_for_orders_gave(client, open_page):
    game = client.post("/api/starters/horse-and-musket", json={}).json()["id"]
    button(open_page(f"/game/{game}"), "Start the game").click()
    page = small_phone(open_page, f"/game/{game}?seat=crown")
    button(region(page, "Still to act"), "King's Foot", exact=False).tap()
    button(page, "Orders", exact=False).tap()
    region(page, "Question").get_by_text("11", exact=True).tap()
    expect(page.locator(".outcome")).to_contain_text("halted", ignore_case=True)
    expect(page.locator(".outcome")).to_be_in_viewport(ratio=1)


def test_a_close_call_that_measures_as_out_of_range_says_so_in_the_list(open_games, open_page):
    served = open_games.create(parse_setup(SETUP, "skirmish.toml"))
    ScriptedCamera(served.battle).put({"jaegers-a": Place(20, 28.02, 180)})
    open_fire(served.battle)
    shots = region(open_page(f"/game/{served.id}?seat=french"), "Shots")
    expect(shots).to_contain_text("Close call: measures as no shot")
    expect(shots).to_contain_text("range", ignore_case=True)


def test_no_card_of_the_home_page_shows_before_the_starters(open_page):
    page, held = open_page("/planner"), []
    page.route("**/api/starters", lambda route: held.append(route))
    with page.expect_response("**/api/demos"):
        page.goto("/")
    page.wait_for_timeout(300)
    expect(page.locator(".card")).to_have_count(0)
    held[0].continue_()
    expect(page.get_by_role("heading", name="Starter games")).to_be_visible()
