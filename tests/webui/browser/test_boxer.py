"""A whole turn of Banners & Bullets on the page: manoeuvre, a charge, fire, a lost tray and a melee."""

import re

import pytest
from playwright.sync_api import expect

from battle.setup import check_setup
from tests.rules.boxer.field import band, ground, platoon, unit
from tests.webui.browser.driving import button, on_screen, place_of, region, tap_unit

UNITS = [
    platoon(name="Marines"),
    band(7, name="Red Lanterns"),
    unit("tigers", "tigermen", (58, 40), 180, name="Tigermen", hidden=True),
]


@pytest.fixture
def served(open_games):
    setup = {"format": 1, "rules": "boxer", "table": {"size": [72, 48]}, "units": UNITS}
    return open_games.create(check_setup(setup | {"terrain": [ground("crops", 50, 36, 66, 44)]}), [])


def test_a_hiding_place_is_checked_as_it_is_tapped(served, open_page):
    served.battle.declare("chinese", served.battle.revision, "tigers", "hide")
    phone = open_page(f"/game/{served.id}?seat=chinese", "phone")
    check = region(phone, "Question").get_by_role("status")
    phone.touchscreen.tap(*on_screen(phone, (58, 34)))
    expect(check).to_contain_text("must be in the shaded cover")
    expect(button(phone, "This point")).to_be_disabled()
    phone.touchscreen.tap(*on_screen(phone, (58, 42)))
    button(phone, "This point").tap()
    expect(region(phone, "Question")).to_contain_text("to face")


def test_a_full_turn(served, open_page):
    page, western = (
        open_page(f"/game/{served.id}?seat=umpire"),
        open_page(f"/game/{served.id}?seat=western", "phone"),
    )
    question, latest = region(page, "Question"), region(page, "Just now")

    def now(banner):
        expect(page.get_by_text(banner).first).to_be_visible()

    def press(name):
        page.get_by_role("button", name=re.compile(f"^{name}")).click()

    def score(prompt, die):
        expect(question).to_contain_text(prompt)
        button(question, f"Score {die}").click()

    def pick(key, name):
        tap_unit(page, served, key)
        expect(page.get_by_role("heading", name=name)).to_be_visible()

    press("Start the game")
    press("Roll for initiative")
    score("Western initiative", 2)
    score("Chinese initiative", 5)
    button(question, "Go first").click()

    now("Turn 1 of 8 · Chinese manoeuvre")
    press("Roll for Red Lanterns")
    score("Manoeuvre roll for Red Lanterns: d10+2", 6)
    expect(latest).to_contain_text("Rally")
    expect(latest).to_contain_text("House value")
    press("Charge Marines")
    score("Charge test", 8)
    score("to receive the charge", 4)
    button(question, "As shown").click()
    press("End the manoeuvre")

    now("Western defensive fire")
    pick("platoon", "Marines")
    button(region(page, "Targets"), "Fire at Red Lanterns", exact=False).click()
    button(page, "Use my own dice").click()
    score("factor 18 +4, Mass target +1", 9)
    score("Roll for the leader", 9)
    expect(question).to_contain_text("Remove one tray from Red Lanterns")
    expect(page.locator(".knob")).to_have_count(0)
    button(question, "Taken off").click()

    now("Chinese fire")
    press("Cease fire")
    now("Chinese melee")
    press("Fight: Red Lanterns against Marines")
    score("Melee roll for Red Lanterns", 8)
    score("Melee roll for Marines", 3)
    button(question, "As shown").click()
    expect(latest).to_contain_text("Assault Checked")

    now("Western manoeuvre")
    button(western, "Roll for Marines", exact=False).click()
    button(region(western, "Question"), "Score 9").click()
    button(western, "Move up to 8", exact=False).click()
    button(region(western, "Question"), "Straight back").click()
    now("Chinese defensive fire")
    assert place_of(served, "platoon").y < 12
    press("Cease fire")
    now("Western fire")
    press("Cease fire")

    now("Turn 2 of 8 · Initiative")
    expect(page.get_by_text("Tigermen").first).to_be_attached()
    expect(western.get_by_text("The Chinese side has troops in hiding.")).to_be_visible()
    assert "tiger" not in western.content().lower()
