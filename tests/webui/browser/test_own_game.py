"""A club goes from Just measure, or from a starter, to a game of its own."""

from playwright.sync_api import expect

from battle.setup import check_setup
from tests.webui.browser.driving import button, region


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def chart(page, title):
    page.locator(".charts").get_by_role("button", name=title).first.click()
    return page.get_by_role("dialog", name=title)


def new_entry(dialog, title, name):
    dialog.get_by_label(f"New in {title}", exact=True).press_sequentially(name)
    dialog.page.keyboard.press("Enter")


def retype(field, text):
    field.select_text()
    field.press_sequentially(text)


def test_units_terrain_and_rules_join_a_game_that_only_measured(open_games, open_page):
    served = open_games.create(check_setup({"format": 2, "table": {"size": [72, 48]}}))
    page = open_page(f"/game/{served.id}")
    link(region(page, "Add to the game"), "Units").click()
    for side in (0, 1):
        button(page, "Add unit").nth(side).click()
        expect(page.locator(".picks .pick")).to_have_count(side + 1)

    page.get_by_role("navigation").get_by_text("Rules").click()
    dialog = chart(page, "Weapons")
    new_entry(dialog, "Weapons", "Long bow")
    expect(region(dialog, "Long bow").get_by_role("alert")).to_contain_text("Has no bands")
    button(dialog, "Add to Range bands").click()
    retype(dialog.get_by_label("Out to"), "6o cm")
    expect(region(dialog, "Line 1").get_by_role("alert")).to_be_visible()
    page.reload()
    dialog = chart(page, "Weapons")
    button(dialog, "Long bow", exact=False).click()
    button(dialog, "Line 1", exact=False).click()
    retype(dialog.get_by_label("Out to"), "60 in")
    retype(dialog.get_by_label("Hits on", exact=True), "5")
    dialog.get_by_label("More for Long bow").select_option("arc")
    retype(dialog.get_by_label("Whole front arc"), "360")
    button(dialog, "Use these numbers").click()

    dialog = chart(page, "Troops")
    new_entry(dialog, "Troops", "Archers")
    retype(dialog.get_by_label("Move (in)"), "6")
    dialog.get_by_label("Add to Weapons").select_option("long-bow")
    button(dialog, "Use these numbers").click()
    page.get_by_role("navigation").get_by_text("Forces").click()
    page.locator(".picks .pick").first.click()
    page.get_by_role("dialog").get_by_label("Type").select_option("archers")
    page.keyboard.press("Escape")
    assert served.battle.revision == 1

    button(page, "Play on with these").click()
    expect(page.get_by_text("The umpire adds Unit and Unit 2", exact=False)).to_be_visible()
    (shot,) = served.battle.rules.shots(served.battle.state, "unit-1")
    assert (shot.legal, round(shot.expected_hits, 2)) == (True, 0.33)
    page.keyboard.press("Control+z")
    expect(region(page, "Add to the game")).to_be_visible()
    assert not served.battle.setup.units


def test_a_length_in_a_chart_is_in_the_unit_that_its_field_names(open_games, open_page):
    served = open_games.create(check_setup({"format": 2, "table": {"size": [72, 48]}}))
    page = open_page(f"/game/{served.id}/change/rules")
    button(page, "Show centimetres").click()
    dialog = chart(page, "Troops")
    new_entry(dialog, "Troops", "Horse")
    retype(dialog.get_by_label("Move (cm)"), "2d6")
    expect(dialog.get_by_text("a number with no unit is inches")).to_be_visible()
    new_entry(dialog, "Troops", "Foot")
    retype(dialog.get_by_label("Move (cm)"), "12,7")
    button(dialog, "Use these numbers").click()
    button(page, "Play on with these").click()
    expect(region(page, "Add to the game")).to_be_visible()
    assert [troop.move for troop in served.battle.state.charts.troops.entries.values()] == ["2d6", 5]


def test_a_starter_is_played_at_once_or_copied_and_changed(open_games, open_page):
    page = open_page(screen="phone")
    starters = page.locator(".starters li")
    expect(starters).to_have_count(5)
    button(starters.first, "Play").click()
    expect(button(page, "Start the game")).to_be_visible()

    page.goto("/")
    button(page.get_by_role("listitem", name="Drum and Colours"), "Copy").click()
    dialog = chart(page, "Actions")
    new_entry(dialog, "Actions", "Run")
    dialog.get_by_label("It is a").select_option(label="Move")
    expect(dialog.locator(".chart-faults")).to_contain_text("No phase allows it")
    page.keyboard.press("Escape")
    dialog = chart(page, "Phases")
    button(dialog, "Orders", exact=False).first.click()
    dialog.get_by_label("Add to Actions").select_option("run")
    button(dialog, "Use these numbers").click()
    expect(dialog).to_be_hidden()
    assert open_games.preparation.draft.setup.charts["actions"]["run"] == {"does": "move"}
    with page.expect_download() as download:
        link(page, "Quick reference").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
