"""The Log tab, the films that players can reach, and a laptop that everyone can see."""

import os

from playwright.sync_api import expect

from battle.film.job import film_path
from battle.setup import check_setup, parse_setup
from support.sample_game import SAMPLE
from tests.rules.civil_war.tables import RIVER, red, white
from tests.webui.browser.driving import button, region
from tests.webui.browser.waiting import wait_until
from tests.webui.skirmish import SETUP, VOLLEY, Script


def test_the_log_goes_back_to_the_start_and_a_long_name_stays_inside_it(open_games, open_page):
    battle = (
        served := open_games.create(parse_setup(SETUP.replace('"Line"', f'"{"W" * 80}"'), "set-up"))
    ).battle
    for number in range(45):
        battle.edit(battle.revision, "line", {"chips": number % 2}, f"Note {number}.")
    page = open_page(f"/game/{served.id}?seat=french", "phone")
    page.get_by_role("tab", name="Log").click()
    expect(page.get_by_text("Note 44.")).to_be_in_viewport()
    expect(page.get_by_text("Note 0.")).to_have_count(0)
    assert page.get_by_role("tabpanel").evaluate("panel => panel.scrollWidth <= panel.clientWidth")
    button(page, "Show earlier lines").click()
    expect(page.get_by_text("Note 0.")).to_have_count(1)
    expect(page.get_by_text("Note 5.")).to_be_in_viewport()


def test_a_player_finds_the_report_and_is_told_of_a_film_that_is_out_of_date(served, client, open_page):
    umpire = Script(client, served.id)
    umpire.open_fire()
    made = umpire.do("declare", **VOLLEY, app_dice=True)["log"][-1]["time"] + 1e-5
    (film := film_path(served.battle.path, "full")).write_bytes(b"film")
    os.utime(film, (made, made))
    umpire.do("undo")
    page = open_page(umpire.links()["french"], "phone")
    button(page, "Menu").click()
    button(page, "Film and report").click()
    expect(page.get_by_text("shows actions that have since been undone")).to_be_visible()
    expect(button(page, "Make it")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("link", name="Web page").click()
    assert download.value.suggested_filename.endswith("-report.html")


def test_a_photo_takes_two_taps_and_the_umpire_rewords_a_caption_for_the_tv(served, client, open_page):
    umpire = Script(client, served.id)
    umpire.open_fire()
    umpire.do("declare", **VOLLEY, app_dice=True)
    phone = open_page(umpire.links()["french"], "phone")
    button(phone, "Add a photo or note").tap()
    with phone.expect_file_chooser() as chooser:
        button(phone, "Take a photo").tap()
    chooser.value.set_files(SAMPLE / "table.jpg")
    expect(phone.get_by_text("Added to the film")).to_be_visible()

    laptop = open_page(f"/game/{served.id}?seat=umpire")
    button(laptop, "Menu").click()
    button(laptop, "Film and report").click()
    laptop.get_by_label("Who plays French").press_sequentially("Zoë <b>")
    button(laptop, "Moments and captions").click()
    expect(laptop.get_by_role("img", name="A photo by Zoë <b>")).to_be_visible()
    laptop.get_by_label("Caption", exact=True).nth(-2).fill("A ragged volley")
    button(laptop, "Done").dblclick()
    wait_until(lambda: "ragged" in client.get(f"{umpire.base}/broadcast").text)
    for path in ("tv", "obs"):
        screen = open_page(f"/game/{served.id}/{path}")
        expect(region(screen, "Scoreboard")).to_contain_text("Zoë <b>")
        expect(screen.get_by_text("A ragged volley")).to_be_visible()
    phone.goto(f"/game/{served.id}/replay")
    phone.get_by_role("slider").press("End")
    expect(phone.get_by_role("img", name="A photo by Zoë <b>")).to_be_visible()


def test_the_laptop_shows_no_secret_until_it_is_told_whose_it_is(open_games, open_page):
    units = [red("infantry", 26, 24), white("cavalry", 42, 34, key="cossacks")]
    setup = {"format": 1, "rules": "civil-war", "table": {"size": [72, 48]}, "terrain": RIVER, "units": units}
    served = open_games.create(check_setup(setup | {"options": {"card_chance": 7}}))
    served.battle.edit(served.battle.revision, "r", {"card:ice": 1})
    page = open_page(f"/game/{served.id}")
    button(page, "Start the game", exact=False).click()
    expect(region(page, "Hand over")).to_be_visible()
    expect(page.get_by_text("Turn 1").first).to_be_visible()
    expect(page.get_by_text("Ice bridge")).to_have_count(0)
    button(page, "Only the umpire can see it").click()
    expect(page.get_by_text("Ice bridge").first).to_be_visible()
