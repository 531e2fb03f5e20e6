"""Every kind of number field, typed key by key, and set-up work that must outlast a slip."""

import time

import pytest
from playwright.sync_api import expect

from battle.setup import check_setup
from tests.rules.club.test_club import changed
from tests.rules.club.test_club import unit as club_unit
from tests.webui.browser.driving import button, region, tap_unit
from tests.webui.browser.test_disputes import argue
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


def test_so_does_a_tapes_reading_on_a_phone(open_page, served):
    page = open_page(f"/game/{served.id}?seat=french", "phone")
    argue(page, served, "line", "jaegers", "Musket, close range")
    button(page, "Challenge").tap()
    tape = page.get_by_label("tape reads")
    for slip in ("5 7/", "1830", "5..5"):
        key_in(tape, slip, "Enter")
        expect(button(page, "Use the tape")).to_be_disabled()
    expect(region(page, "Verdict")).not_to_contain_text("The tape reads")
    key_in(tape, "6½", "Enter")
    expect(region(page, "Verdict")).to_contain_text("The tape reads 6.50")


def test_so_does_a_films_length(open_page, served):
    page, asked = open_page(f"/game/{served.id}?seat=umpire"), []

    def note(route):
        asked.append(route.request.post_data_json)
        route.fulfill(status=400, json={"detail": "No film is made in this test."})

    page.route("**/films/highlights/job*", note)
    button(page, "Menu").click()
    button(page, "Film and report").click()
    make = button(page.locator(".card", has_text="Highlights"), "Make it")
    length = page.get_by_label("Length at most")
    key_in(length, "120", None)
    make.click()
    expect(length).to_be_focused()
    key_in(length, "2½", None)
    make.click()
    expect(page.get_by_role("dialog").get_by_text("No film is made")).to_be_visible()
    assert asked == [{"minutes": 2.5}]


def test_so_do_the_scores_of_a_large_die(open_games, open_page):
    units = [club_unit("b", "blue", 10), club_unit("g", "green", 16)]
    setup = {"format": 1, "rules": "club", "table": {"size": [72, 48]}, "units": units}
    served = open_games.create(check_setup(setup | {"charts": changed(game__die=100)}))
    served.battle.declare("umpire", served.battle.revision, None, "start")
    page = open_page(f"/game/{served.id}?seat=blue", "phone")
    tap_unit(page, served, "b")
    region(page, "Targets").get_by_role("button").first.tap()
    button(page, "Use my own dice").tap()
    button(page, "Enter each die").tap()
    score = page.get_by_label("Score")
    for slip in ("101", "7½", "1o"):
        key_in(score, slip, "Enter")
        expect(button(page, "Enter")).to_be_disabled()
    key_in(score, "100", "Enter")
    expect(score).to_be_focused()
    page.keyboard.type("37")
    button(page, "Enter").tap()
    expect(page.locator(".own-dice .die:not(.slot)")).to_have_text(["100", "37"])
    expect(score).to_have_value("")


def test_so_does_the_planner(open_page):
    page = open_page("/planner", "phone")
    page.get_by_label("Camera", exact=True).select_option("")
    key_in(page.get_by_label("Length (in)"), "71½")
    key_in(page.get_by_label("Tripod or shelf"), "2.2 m")
    key_in(page.get_by_label("Table top"), "760")
    page.get_by_role("link", name="Set up a game with it").tap()
    expect(page.get_by_label("Table top")).to_be_focused()
    key_in(page.get_by_label("Table top"), "762 mm")
    key_in(page.get_by_label("Pixels across"), "400000")
    with page.expect_request(
        lambda r: r.method == "POST" and r.post_data_json["camera"]["field_of_view"] == 77.5
    ) as sent:
        key_in(page.get_by_label("Field of view"), "77,5")
    asked = sent.value.post_data_json
    assert (asked["table"]["size"][0], asked["table_height"], asked["side_height"]) == pytest.approx(
        (71.5, 30, 2200 / 25.4)
    )
    assert asked["camera"]["pixels"][0] == 3840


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
    page.get_by_role("link", name="New game").click()
    page.locator(".card", has_text="You keep the rules").get_by_role("button").click()
    expect(page.get_by_label("Name of this game")).to_be_visible()
    page.goto("/")
    button(page, "Last set-up again", exact=False).click()
    button(page, "Use it").click()
    expect(page.get_by_label("Name of this game")).to_be_visible()
    saved(page, lambda setup: setup.rules, "civil-war")
