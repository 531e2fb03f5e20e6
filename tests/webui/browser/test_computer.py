"""Playing against the computer on the page."""

from playwright.sync_api import expect

from battle.saved.entries import Settings
from battle.setup import check_setup, load_setup
from rules import catalogue
from rules.prompts import Answer
from rules.table.moves import shifted
from support.scripted_camera import ScriptedCamera
from tests.rules.boxer.field import band, platoon
from tests.webui.browser.driving import button, region
from tests.webui.browser.waiting import wait_until
from webui.demo import open_demo


def test_a_seat_is_handed_to_the_computer_which_plays_and_waits_after_an_undo(open_games, open_page):
    setup = load_setup(catalogue.rule_set("club").scenario)
    served = open_games.create(setup, settings=Settings(close_calls="measured", computer_waits=False))
    page = open_page(f"/game/{served.id}")
    button(page, "Menu").click()
    button(page, "Settings").click()
    page.get_by_label("Player of Reivers").select_option("rash")
    page.keyboard.press("Escape")
    button(page, "Start the game").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Wardens")
    reasons = tuple(f"{unit.name} will " for unit in setup.units if unit.side == "reivers")
    assert any(line.text.startswith(reasons) for line in served.battle.log("public"))

    served.battle.undo("umpire", served.battle.revision)
    expect(region(page, "Computer")).to_contain_text("since a step was taken back")
    button(page, "Let it go on").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Wardens")


def test_the_set_up_page_tries_a_scenario_and_gives_a_side_to_the_computer(open_games, open_page, client):
    client.post("/api/draft", json={"rules": "club", "scenario": True}).raise_for_status()
    client.patch("/api/draft", json={"edit": {"do": "describe", "seen_by": "map"}}).raise_for_status()
    page = open_page("/set-up/start", "phone")
    button(page, "Is this fair?").click()
    expect(region(page, "Is this fair?")).to_contain_text("The usual length is", timeout=120_000)
    button(page, "Stop").click()
    expect(region(page, "Is this fair?")).to_contain_text("too few to tell")
    expect(page.get_by_text("too few to tell")).to_be_in_viewport()
    page.get_by_label("Player of Wardens").select_option("cautious")
    button(page, "Open the table", exact=False).click()
    page.wait_for_url("**/game/*")
    (served,) = open_games.served_games.values()
    assert served.battle.settings.computer == {"wardens": "cautious"}


def test_a_lone_player_changes_the_settings_without_seeing_the_ambush(open_games, open_page):
    setup = load_setup(catalogue.rule_set("boxer").scenario)
    served = open_games.create(setup, settings=Settings(computer={"chinese": "steady"}))
    page = open_page(f"/game/{served.id}", "phone")
    page.wait_for_url("**seat=western")
    button(page, "Menu").tap()
    button(page, "Settings").tap()
    page.get_by_label("Player of Chinese").select_option("rash")
    wait_until(lambda: served.battle.settings.computer == {"chinese": "rash"})
    assert "Tigermen" not in page.content()


def test_a_demo_hides_its_opponents_ambush_and_keeps_its_hint(open_games, open_page):
    page = open_page(f"/game/{open_demo(open_games, 'boxer').id}")
    page.wait_for_url("**seat=western")
    expect(page.get_by_text("Tap the US Marines")).to_be_visible()
    assert "Tigermen" not in page.content()


def test_its_move_cannot_be_confirmed_before_the_stands_have_moved(open_games, open_page):
    setup = load_setup(catalogue.rule_set("club").scenario)
    served = open_games.create(setup, settings=Settings(computer={"reivers": "steady"}))
    camera = ScriptedCamera(served.battle)
    page = open_page(f"/game/{served.id}")
    button(page, "Start the game").click()
    expect(region(page, "Question")).to_contain_text("Move ")
    expect(button(page, "Done")).to_be_disabled()
    camera.put(shifted(served.battle.view("wardens").prompt.stands, 0, 2))
    button(page, "Done").click()
    wait_until(lambda: any(line.topic == "move" for line in served.battle.log("public")))


def test_the_computers_manoeuvre_roll_is_not_shown_as_the_players_own(open_games, open_page):
    table = {"format": 1, "rules": "boxer", "table": {"size": [72, 48]}, "units": [platoon(), band()]}
    served = open_games.create(check_setup(table), [])
    battle = served.battle
    battle.declare("umpire", battle.revision, None, "start")
    battle.declare("umpire", battle.revision, None, "initiative")
    for answer in (Answer(dice=[2]), Answer(dice=[5]), Answer(choice="first")):
        battle.answer("umpire", battle.revision, answer)
    battle.declare("umpire", battle.revision, "band", "roll")
    battle.answer("umpire", battle.revision, Answer(dice=[1]))
    page = open_page(f"/game/{served.id}?seat=western", "phone")
    expect(page.locator(".outcome")).to_have_text("Stall.")
    battle.hand_to_computer({"chinese": "steady"})
    expect(page.locator(".outcome")).to_have_count(0)
    expect(region(page, "Just now")).to_contain_text("Stall")
