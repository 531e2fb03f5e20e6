"""Centimetres, a club's own numbers and a hidden unit's name, as a phone shows them."""

from playwright.sync_api import expect

from battle.saved.entries import Settings
from battle.setup import check_setup
from tests.rules.boxer.field import band, ground, platoon, unit
from tests.rules.club.test_club import changed
from tests.rules.club.test_club import unit as club_unit
from tests.webui.browser.driving import button, region, tap_unit


def test_a_metric_game_of_a_clubs_own_reads_as_it_was_typed(open_games, open_page):
    charts = changed(troops__foot__move="20 cm", weapons__rifle__bands=[{"to": "40 cm", "hit": 4}])
    units = [club_unit("b", "blue", 10), club_unit("g", "green", 12 + 40 / 2.54 - 1e-9)]
    setup = {"format": 1, "rules": "club", "table": {"size": [72, 48]}, "units": units, "charts": charts}
    served = open_games.create(check_setup(setup), [], settings=Settings(units="cm"))
    served.battle.declare("umpire", served.battle.revision, None, "start")
    phone = open_page(f"/game/{served.id}?seat=blue", "phone")
    tap_unit(phone, served, "b")
    expect(phone.get_by_text("Up to 20 cm")).to_be_visible()
    region(phone, "Targets").get_by_text("40.00 cm").tap()
    button(phone, "Roll").tap()
    latest = region(phone, "Just now")
    expect(latest).to_contain_text("at 40.0 cm")
    expect(latest).to_contain_text("Club's own: Weapons")
    expect(latest).not_to_contain_text("House value")


def test_a_hidden_unit_is_picked_by_its_name(open_games, open_page):
    tigers = unit("tigers", "tigermen", (58, 40), 180, name="Tigermen", hidden=True)
    setup = {"format": 1, "rules": "boxer", "table": {"size": [72, 48]}, "units": [platoon(), band(), tigers]}
    served = open_games.create(check_setup(setup | {"terrain": [ground("crops", 50, 36, 66, 44)]}), [])
    page = open_page(f"/game/{served.id}?seat=chinese")
    box = page.get_by_text("Tigermen (hidden)").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.get_by_role("heading", name="Tigermen")).to_be_visible()
