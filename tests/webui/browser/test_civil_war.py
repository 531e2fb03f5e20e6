"""A whole turn of the Russian Civil War on the page, with a secret that one phone knows."""

from playwright.sync_api import expect

from battle.setup import check_setup
from tests.rules.civil_war.tables import RIVER, red, white
from tests.webui.browser.driving import button, place_of, region, tap_unit

UNITS = [
    red("infantry", 26, 24, key="workers", name="Workers"),
    red("train", 10, 10, key="train", name="Hammer"),
    white("infantry", 44, 24, key="cadets", name="Cadets", player="Anna"),
    white("cavalry", 42, 34, key="cossacks", name="Cossacks", player="Boris"),
]


def test_a_full_turn(open_games, open_page):
    setup = {"format": 1, "rules": "civil-war", "table": {"size": [72, 48]}, "terrain": RIVER, "units": UNITS}
    served = open_games.create(check_setup(setup | {"options": {"card_chance": 7}}), [])
    served.battle.edit(served.battle.revision, "cossacks", {"card:ice": 1})
    page = open_page(f"/game/{served.id}?seat=umpire")
    boris, anna = (open_page(f"/game/{served.id}?seat={seat}", "phone") for seat in ("white-2", "white-1"))
    question = region(page, "Question")

    def now(banner):
        expect(page.get_by_text(banner).first).to_be_visible()

    def pick(unit, name):
        tap_unit(page, served, unit)
        expect(page.get_by_role("heading", name=name)).to_be_visible()

    button(page, "Start the game").click()
    now("Turn 1 of 8 · Red opening fire")
    pick("workers", "Workers")
    button(region(page, "Targets"), "Fire at Cadets", exact=False).click()
    button(page, "Use my own dice").click()
    button(question, "3 hits").click()
    expect(region(page, "Just now")).to_contain_text("Cadets lost 3 figures, leaving 13")
    expect(region(page, "Just now")).to_contain_text("House value")
    button(page, "End opening fire").click()

    now("Red movement")
    pick("train", "Hammer")
    button(page, "Move Up to 5d6", exact=False).click()
    button(question, "Roll 5d6").click()
    button(question, "Half ahead").click()
    expect(region(page, "Just now")).to_contain_text("Hammer moved")
    assert place_of(served, "train").x > 12
    now("White fire in the Red half")  # nothing else can move
    button(page, "End enemy fire").click()
    now("Red late fire")
    button(page, "End late fire").click()

    now("White opening fire")
    expect(boris.get_by_text("Ice bridge").first).to_be_visible()
    button(anna, "End my opening fire").click()
    expect(anna.get_by_text("White movement").first).to_be_visible()
    assert "ice bridge" not in anna.content().lower()

    button(region(boris, "Still to act"), "Cossacks", exact=False).click()
    button(boris, "Cross the ice bridge", exact=False).click()
    button(region(boris, "Question"), "Over the ice").click()
    expect(region(page, "Just now")).to_contain_text("by the ice bridge")
    expect(anna.get_by_text("Ice bridge").first).to_be_visible()
    assert place_of(served, "cossacks").x < 34
    button(anna, "End my movement").click()
    now("Red fire in the White half")
    button(page, "End enemy fire").click()
    now("White late fire")
    button(page, "End late fire").click()

    button(page, "Test morale", exact=False).click()
    button(question, "Score 5").click()
    expect(question).to_contain_text("Cadets must fall back 9")
    button(question, "As shown").click()
    now("Turn 2 of 8 · Red opening fire")
    assert round(place_of(served, "cadets").x) > 50
