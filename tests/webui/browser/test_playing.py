import pytest
from playwright.sync_api import expect

from tests.webui.browser.driving import button, drag, place_of, region, tap_unit
from webui.demo import open_demo

TOO_SMALL = """() => [...document.querySelectorAll("button, a.button, select, summary")]
    .map((each) => [each, each.getBoundingClientRect()])
    .filter(([, box]) => box.width && (box.width < 43.5 || box.height < 43.5))
    .map(([each]) => each.outerHTML)"""


def test_a_volley_in_the_demo_with_real_dice(open_games, open_page):
    served = open_demo(open_games, "retreat")
    served.touched = True  # or the clip's hands might move between two taps
    page = open_page(f"/game/{served.id}")
    expect(page.get_by_text("Try a volley")).to_be_visible()
    expect(page.locator(".canvas-surface img")).to_be_visible()
    tap_unit(page, served, "line-1")
    expect(region(page, "Targets").get_by_role("button").first).to_contain_text("Jägers")
    tap_unit(page, served, "jaegers")
    button(page, "Use my own dice").click()
    button(page, "Enter each die").click()
    expect(button(page, "Score 6")).to_be_visible()
    page.keyboard.type("661111111111")
    button(page, "Use these dice").click()
    expect(region(page, "Just now")).to_contain_text("2 hits")
    for score in (1, 3):
        button(page, f"Score {score}").click()
    button(page, "Use these dice").click()
    expect(region(page, "Just now").locator(".pip.hurt")).to_have_count(2)
    assert not any("out of turn" in line.text for line in served.battle.view("umpire").log)


def test_a_move_is_checked_as_it_is_dragged_and_can_be_undone(umpire, served, open_page):
    umpire.open_fire()
    page = open_page(f"/game/{served.id}")
    expect(page.get_by_text("Skirmish <b>& Co</b>")).to_be_visible()
    tap_unit(page, served, "line")
    button(page, "Move", exact=False).click()
    expect(region(page, "Question")).to_be_visible()
    drag(page, (20, 15), (40, 15))
    expect(button(page, "Done")).to_be_disabled()
    expect(button(page, "Allow anyway")).to_be_visible()
    drag(page, (40, 15), (28, 15))
    expect(region(page, "Question").get_by_role("status")).to_contain_text("8.0")
    button(page, "Turn right").click()
    button(page, "Done").click()
    expect(button(page, "Done")).to_be_hidden()
    moved = place_of(served, "line")
    assert (moved.x, moved.y, moved.facing) == pytest.approx((28, 15, 15), abs=0.1)
    page.keyboard.press("Control+z")
    expect(page.get_by_text("Undone:")).to_be_visible()
    assert place_of(served, "line").point == (20, 15)


def test_a_shot_takes_three_taps_on_a_phone_whose_buttons_all_fit_a_finger(umpire, served, open_page):
    umpire.open_fire()
    page = open_page(f"/game/{served.id}?seat=french", "phone")
    for target in (
        button(region(page, "Still to act"), "Line", exact=False),
        button(page, "Fire muskets", exact=False),
        button(page, "Roll"),
    ):
        expect(target).to_be_visible()
        assert page.evaluate(TOO_SMALL) == []
        target.tap()
    expect(region(page, "Just now")).to_contain_text("Line fired")
    expect(region(page, "Question")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_shared_screen_goes_back_to_the_public_view_between_players(umpire, served, open_page):
    umpire.open_fire()
    page = open_page(f"/game/{served.id}?seat=public&shared=1")
    button(region(page, "Hand over"), "French").click()
    button(region(page, "Still to act"), "Line", exact=False).click()
    button(page, "Pass").click()
    expect(region(page, "Hand over").locator(".primary")).to_have_text("Russians")
