"""Just measure's tools, as players use them."""

import pytest
from playwright.sync_api import expect

from battle.saved.entries import Settings
from battle.setup import check_setup
from tests.rules.club.measuring import armies, plain, unit
from tests.webui.browser.driving import button, drag, on_screen, region, tap_unit
from tests.webui.browser.test_playing import TOO_SMALL


@pytest.fixture
def measured(open_games):
    squad = unit("scouts", "Afrika Korps", (33, 18), (35, 19), (36, 17), diameter=1)
    return open_games.create(
        check_setup({"format": 2, "table": {"size": [48, 36]}, "units": [*armies(), squad]})
    )


def log(served):
    return [plain(line.text) for line in served.battle.log("public")]


def tap(page, point):
    page.mouse.click(*on_screen(page, point))


def fits_a_phone(page):
    assert page.evaluate(TOO_SMALL) == []
    assert page.evaluate(
        "[...document.querySelectorAll('html, .panel')].every((e) => e.scrollWidth <= e.clientWidth)"
    )


def test_the_dice_are_one_tap_from_a_units_ranges(measured, open_page):
    page = open_page(f"/game/{measured.id}")
    tap_unit(page, measured, "foot")
    expect(region(page, "Ranges")).to_be_visible()
    button(page, "Dice").click()
    expect(button(page, "Roll 2d6")).to_be_visible()


def test_a_unit_on_a_phone_shows_its_ranges_and_takes_casualties_and_counters(measured, open_page):
    page = open_page(f"/game/{measured.id}?seat=side-1", "phone")
    expect(button(page, "Next turn")).to_be_visible()
    fits_a_phone(page)
    tap_unit(page, measured, "foot")
    expect(region(page, "Ranges").get_by_role("button").last).to_have_text("Guns showing its front19.00 in")
    fits_a_phone(page)
    page.evaluate("""() => { for (let n = 0; n < 3; n++)
        setTimeout(() => document.querySelector('[aria-label="Figures: one less"]').click(), 50 * n); }""")
    expect(page.get_by_role("group", name="Figures").locator("[aria-busy=false]:is(output)")).to_have_text(
        "5"
    )
    page.get_by_text("New counter or marker").tap()
    page.get_by_label("Name").press_sequentially("Pins <b>")
    button(page, "Counter").tap()
    button(page, "Pins <b>: one more").tap()
    fits_a_phone(page)
    button(page, "Close the unit").tap()
    expect(region(page, "Just now")).to_contain_text("Pins <b> 2")
    assert log(measured) == [
        "Foot lost 3 figures, leaving 5.",
        "Foot: Pins <b> 1, was 0.",
        "Foot: Pins <b> 2, was 1.",
    ]


def test_dice_templates_objectives_and_clocks_on_a_phone(measured, open_page):
    page = open_page(f"/game/{measured.id}?seat=side-2", "phone")
    button(page, "Dice").tap()
    button(page, "4+").tap()
    button(page, "Roll 10d6").dblclick()
    expect(region(page, "Last roll").locator(".die")).to_have_count(10)
    assert len(log(measured)) == 1
    fits_a_phone(page)

    button(page, "Template").tap()
    button(page, "Cone").tap()
    tap_unit(page, measured, "scouts")
    tap(page, (21, 10))
    expect(region(page, "Under the template")).to_contain_text("Nobody")
    page.get_by_label("Length").fill("")
    page.get_by_label("Length").press_sequentially("45 cm")
    expect(region(page, "Under the template")).to_contain_text("Foot:")
    fits_a_phone(page)
    button(page, "Lay it, for the log").tap()

    button(page, "Score").tap()
    button(page, "Objective").tap()
    tap(page, (34, 21))
    expect(region(page, "Objectives")).to_contain_text("Held by Afrika Korps")
    expect(button(page, "8th Army: one more")).to_be_disabled()
    button(page, "Score the objectives").tap()
    expect(page.get_by_role("group", name="Afrika Korps").locator("output")).to_have_text("1")
    fits_a_phone(page)
    button(page, "Objective 1", exact=False).tap()
    fits_a_phone(page)

    button(page, "Marker").tap()
    tap(page, (10, 20))
    expect(page.locator(".overlay")).to_contain_text("Smoke")

    button(page, "Clocks").tap()
    button(page, "Clock of Afrika Korps").tap()
    expect(button(page, "Clock of Afrika Korps")).to_contain_text("0:01")
    fits_a_phone(page)
    button(page, "Clocks").tap()
    button(page, "Clock of Afrika Korps").tap()
    expect(button(page, "Clock of 8th Army")).to_have_attribute("aria-pressed", "true")
    fits_a_phone(page)


def test_a_unit_that_is_dragged_is_logged_as_it_is_let_go(measured, open_page):
    measured.battle.change_settings(Settings(follow_moves=True))
    page = open_page(f"/game/{measured.id}")
    drag(page, (21, 30), (21, 22))
    expect(region(page, "Just now")).to_contain_text("Guns moved 8.0")


def test_a_move_by_hand_is_measured_and_logged(measured, open_page):
    page = open_page(f"/game/{measured.id}")
    button(page, "Place by hand").click()
    drag(page, (21, 30), (21, 22))
    expect(page.locator(".overlay")).to_contain_text("8.0")
    button(page, "Log the moves").click()
    button(page, "Back to the game").click()
    expect(region(page, "Just now")).to_contain_text("Guns moved 8.0")
    tap_unit(page, measured, "guns")
    expect(region(page, "Ranges")).to_contain_text("11.0")
