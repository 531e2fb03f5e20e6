"""On slow Wi-Fi a player is on to the next thing before the answer to the last one comes."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from battle.setup import check_setup
from tests.rules.club.measuring import armies
from tests.webui.browser.driving import button, on_screen, region, tap_unit
from tests.webui.browser.test_set_up import SAMPLE, add_unit, begin, pick_tag, press, step

AT_REST = "() => new Promise((done) => setTimeout(done, 500))"


@contextmanager
def slow(page, address, tapped):
    """Holds back the request that a tap sends until the block ends."""
    held = []
    page.route(address, lambda route: held.append(route), times=1)
    with page.expect_request(address):
        tapped.click()
    yield
    with page.expect_response(address):
        held[0].continue_()
    page.evaluate(AT_REST)  # for the page to do what it must not


@pytest.fixture
def measured(open_games):
    return open_games.create(check_setup({"format": 2, "table": {"size": [48, 36]}, "units": armies()}))


def test_the_next_tool_stays_open(measured, open_page):
    page = open_page(f"/game/{measured.id}")
    button(page, "Template").click()
    page.mouse.click(*on_screen(page, (21, 10)))
    with slow(page, "**/tools*", button(page, "Lay it, for the log")):
        button(page, "Score").click()
    expect(button(page, "Objective")).to_be_visible()


def test_the_next_counters_name_stays_typed(measured, open_page):
    page = open_page(f"/game/{measured.id}")
    tap_unit(page, measured, "foot")
    page.get_by_text("New counter or marker").click()
    page.get_by_label("Name").fill("Pins")
    with slow(page, "**/tools*", button(page, "Counter")):
        page.get_by_label("Name").fill("Ammo")
    expect(button(page, "Pins: one more")).to_be_visible()
    expect(page.get_by_label("Name")).to_have_value("Ammo")


def test_the_next_unit_stays_chosen(measured, open_page):
    page = open_page(f"/game/{measured.id}")
    with slow(page, "**/declare*", button(page, "Next turn")):
        tap_unit(page, measured, "foot")
    expect(region(page, "Ranges")).to_be_visible()


def test_a_button_that_ignores_taps_says_so(measured, open_page):
    page = open_page(f"/game/{measured.id}")
    with slow(page, "**/declare*", button(page, "Next turn")):
        expect(button(page, "Next turn")).to_be_disabled()
    expect(button(page, "Next turn")).to_be_enabled()


@pytest.mark.parametrize("named_at_once", [False, True])
def test_the_next_units_tag_stays_picked(open_page, client, named_at_once):
    page = open_page()
    begin(page, "Retreat", "Empty table", "Photos")
    step(page, "Forces")
    press(add_unit(page, "French", "18th Line"), "Done")
    press(add_unit(page, "Russian", "Jägers"), "Done")
    step(page, "Photo")
    page.locator("input[type=file]").set_input_files(str(SAMPLE / "table.jpg"))
    expect(page.get_by_text("6 of 6 anchor cards found")).to_be_visible(timeout=60_000)
    step(page, "Deploy")
    line, jaegers = (page.locator(".pick", has_text=name) for name in ("18th Line", "Jägers"))

    pick_tag(page, 13)
    with slow(page, "**/api/draft", line):
        line.click()  # again, since nothing seems to happen
        pick_tag(page, 27)
        if named_at_once:
            jaegers.click()
    if not named_at_once:
        jaegers.click()
    expect(jaegers).to_contain_text("1 of ")
    units = client.get("/api/draft").json()["setup"]["units"]
    assert [unit["stands"][0]["tags"][0]["id"] for unit in units] == [13, 27]
