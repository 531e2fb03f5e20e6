"""Every kind of number field, typed key by key, and set-up work that must outlast a slip."""

import time

import pytest
from playwright.sync_api import expect

from tests.webui.browser.driving import button, tap_unit
from tests.webui.browser.test_set_up import add_unit, begin, step, tap


def key_in(field, text, then="Tab"):
    field.click()
    field.press("ControlOrMeta+a")
    field.press_sequentially(text)
    if then:
        field.press(then)


@pytest.fixture
def saved(open_games):
    """Waits for a part of the stored draft's set-up to have a value."""

    def wait(page, part, value):
        deadline = time.monotonic() + 20
        while (found := part(open_games.preparation.draft.setup)) != value and time.monotonic() < deadline:
            page.wait_for_timeout(20)
        assert found == value

    return wait


def test_the_set_ups_fields_save_what_was_typed_or_nothing(open_page, saved):
    page = open_page()
    begin(page, "Retreat", "Empty table", "Drawn map")
    length = page.get_by_label("Length (in)")
    key_in(length, "71½")
    expect(length).to_have_value("71.5")
    key_in(length, "1830")
    expect(page.get_by_text("For millimetres, type 1830 mm")).to_be_visible()
    page.get_by_role("link", name="Next").click()
    expect(length).to_be_focused()
    key_in(page.get_by_label("Depth (in)"), "4 ft 1")
    saved(page, lambda setup: setup.table.size, (71.5, 49))
    key_in(length, "1830 mm", "Enter")
    saved(page, lambda setup: setup.table.size[0], pytest.approx(1830 / 25.4))

    button(page, "Show centimetres").click()
    key_in(page.get_by_label("Depth (cm)"), "100")
    saved(page, lambda setup: setup.table.size[1], pytest.approx(100 / 2.54))
    page.reload()
    expect(page.get_by_label("Depth (cm)")).to_have_value("100")
    button(page, "Show inches").click()

    step(page, "Rules")
    key_in(page.get_by_label("Rounds per man"), "120")
    key_in(page.get_by_label("Officer present range"), "12,7cm")
    key_in(page.get_by_label("Musket arc"), "22½")
    saved(page, lambda setup: setup.options, {"officer_present_range": 5, "musket_arc": 22.5})
    button(page.locator(".charts"), "Artillery", exact=False).click()
    key_in(page.get_by_role("dialog").get_by_label("Arc"), "1800", None)
    button(page, "Use these numbers").click()
    expect(page.get_by_role("dialog").get_by_label("Arc")).to_be_focused()
    key_in(page.get_by_role("dialog").get_by_label("Arc"), "30", None)
    button(page, "Close").click()
    saved(page, lambda setup: setup.charts.get("artillery", {}).get("arc"), 30)

    step(page, "Forces")
    unit = add_unit(page, "French", "Line")
    stand = unit.get_by_role("group", name="Stand 1")
    key_in(stand.get_by_label("Depth"), "3/4")
    key_in(stand.get_by_label("Front"), "40")
    expect(unit.get_by_text("If you meant millimetres")).to_be_visible()
    unit.get_by_label("Bases are measured in").select_option("mm")
    key_in(stand.get_by_label("Front (mm)"), "40")
    expect(unit.get_by_text("If you meant")).to_be_hidden()
    figures = int(stand.get_by_label("Figures").input_value())
    key_in(stand.get_by_label("Figures"), "120", None)
    page.keyboard.press("Escape")

    step(page, "Terrain")
    button(page, "Hill").click()
    tap(page, (10, 10), (20, 10), (20, 20))
    key_in(page.get_by_label("Height"), "25", None)
    button(page, "Finish").click()
    key_in(page.get_by_label("Height"), "1 1/2", None)
    button(page, "Finish").click()
    button(page, "Hill 1", exact=False).click()
    saved(page, lambda setup: setup.terrain[0].height, 1.5)
    page.get_by_label("Kind").select_option("woods")
    saved(page, lambda setup: [(piece.kind, piece.height) for piece in setup.terrain], [("woods", 0)])
    saved(page, lambda setup: setup.stands[0].size, pytest.approx((40 / 25.4, 0.75)))
    saved(page, lambda setup: setup.stands[0].figures, figures)


def test_a_games_fields_do_so_too(open_page, served, umpire):
    umpire.open_fire()
    page = open_page(f"/game/{served.id}?seat=umpire")
    tap_unit(page, served, "line")
    button(page, "Edit the books", exact=False).click()
    chips, revision = page.get_by_label("Chips"), served.battle.revision
    key_in(chips, "13", None)
    button(page, "Save").click()
    expect(chips).to_be_focused()
    assert served.battle.revision == revision
    key_in(chips, "11", None)
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert served.battle.state.units["line"].chips == 11

    button(page, "Dispute").click()
    tap_unit(page, served, "jaegers")
    expect(page.get_by_role("heading", name="to Jägers")).to_be_visible()
    limit = page.get_by_label("Another limit")
    key_in(limit, "12x", "Enter")
    expect(button(page, "Get a verdict")).to_be_disabled()
    key_in(limit, "254 mm", "Enter")
    expect(page.get_by_role("dialog")).to_contain_text("The limit is 10")


def test_a_reload_keeps_a_name_a_chart_and_a_tracing_and_the_next_set_up_has_none(open_page, saved):
    page = open_page()
    begin(page, "Retreat", "Empty table", "Drawn map")
    key_in(page.get_by_label("Name of this game"), "Krasnoi", None)
    page.reload()
    expect(page.get_by_label("Name of this game")).to_have_value("Krasnoi")

    step(page, "Rules")
    button(page.locator(".charts"), "Muskets and pistols", exact=False).click()
    key_in(page.get_by_role("group", name="Musket close").get_by_label("Range"), "40", None)
    button(page, "Close").click()
    expect(page.get_by_text("is beyond its long range")).to_be_visible()
    step(page, "Terrain")
    button(page, "Woods").click()
    tap(page, (10, 10), (20, 10))
    step(page, "Start")
    page.reload()
    expect(page.get_by_text("A chart has numbers that are not saved")).to_be_visible()
    expect(page.get_by_text("A piece is only half traced")).to_be_visible()

    page.goto("/")
    begin(page, "Civil War", "Ready scenario", "Drawn map")
    step(page, "Terrain")
    expect(page.get_by_text("Trace a piece")).to_be_visible()
    step(page, "Start")
    button(page, "Open the table").click()
    expect(button(page, "Start the game")).to_be_visible()
    page.goto("/")
    button(page, "Just measure", exact=False).click()
    expect(page.get_by_label("Name of this game")).to_be_visible()
    page.goto("/")
    button(page, "Last set-up again", exact=False).click()
    button(page, "Use it").click()
    expect(page.get_by_label("Name of this game")).to_be_visible()
    saved(page, lambda setup: setup.rules, "civil-war")
