"""Two whole turns of the Retreat, played through the page with real dice and cards."""

from playwright.sync_api import expect

from battle.saved.entries import Settings
from battle.setup import check_setup
from tests.rules.retreat.field import ROAD, french, officer, russian
from tests.webui.browser.driving import button, draw_card, place_of, region
from tests.webui.skirmish import Script

SETUP = {
    "format": 1,
    "rules": "retreat",
    "table": {"size": [72, 48]},
    "terrain": [ROAD],
    "units": [
        french("line", 20, size=(2.25, 3), ranks=4, hurt=1, name="18th Line"),
        officer("ney", 14, 21, name="Ney"),
    ],
}


def test_two_full_turns(open_games, open_page):
    served = open_games.create(check_setup(SETUP))
    page = open_page(f"/game/{served.id}")
    panel, question = page.get_by_role("tabpanel"), region(page, "Question")

    def press(name):
        button(panel, name, exact=False).first.click()

    def asked(text):
        expect(question).to_contain_text(text)

    def roll(text, *scores):
        asked(text)
        for score in scores:
            button(question, f"Score {score}").click()
        if len(scores) > 1:
            press("Use these dice")

    def pick(unit):
        button(region(page, "Still to act"), unit, exact=False).click()

    def fire(unit, target, hits):
        pick(unit)
        button(region(page, "Targets"), f"Fire muskets at {target}", exact=False).click()
        press("Use my own dice")
        button(question, hits).click()

    def banner(text):
        expect(page.get_by_role("heading", level=1)).to_have_text(text)

    press("Start the game")
    draw_card(page, "Jack", "diamonds")
    roll("How many men?", 6)
    asked("How far off")
    button(question, "Total 5").click()
    roll("Which flank?", 1)
    asked("Put down Russian infantry (6 men)")
    press("As shown")

    fire("18th Line", "Russian infantry", "2 hits")
    roll("Who is hit?", 1, 2)
    banner("Turn 1 · Russians to act")
    fire("Russian infantry", "18th Line", "1 hit")
    roll("Who is hit?", 2)
    asked("Does an officer steady the unit?")
    press("No officer")
    press("Enter each die")
    roll("under 10 on two dice", 5, 5)
    asked("must fall back 6")
    press("As shown")
    expect(region(page, "Just now")).to_contain_text("failed a morale test")
    assert round(place_of(served, "line").y) == 18
    press("Pass with Ney")

    banner("Turn 2 · Event card")
    draw_card(page, "9", "clubs")
    roll("What is in it?", 1)
    pick("Ney")
    press("Move")
    press("Back to the road")
    asked("Ney passed within range")
    press("Hold fire")
    banner("Turn 2 · Russians to act")
    assert place_of(served, "ney").x > 20
    page.keyboard.press("Control+z")
    expect(page.get_by_text("Undone:")).to_be_visible()
    assert place_of(served, "ney").point == (14, 21)
    press("Pass with all 2 units")
    press("Pass with Russian infantry")

    banner("Turn 3 · Event card")
    state = served.battle.state
    assert (state.units["line"].rounds, len(state.deck)) == (84, 50)
    assert [sum(man.hits for man in unit.men) for unit in state.active()] == [2, 0, 2]


def test_a_melee_of_three_pairs_takes_one_entry_a_side(open_games, open_page, client):
    fighting = {"men": 3, "hurt": 1, "size": (3, 1)}
    units = [french("line", 20, **fighting), russian("jaegers", 21, **fighting), officer("ney", 12, 21)]
    served = open_games.create(check_setup(SETUP | {"units": units}), settings=Settings(melee_at_once=True))
    umpire = Script(client, served.id)
    umpire.open_fire()
    for key in ("pass-rest", "pass-rest", "melee"):
        umpire.do("declare", key=key)
    phone = open_page(f"/game/{served.id}", "phone")
    button(phone, "Fight as paired").tap()
    for unit, scores in (("line", (6, 1, 6)), ("jaegers", (2, 5, 1))):
        expect(region(phone, "Question")).to_contain_text(f"a die for each fight of {unit}")
        expect(phone.locator(".labelled small")).to_have_text(["A: man 1", "B: man 2", "C: man 3"])
        expect(phone.locator(".overlay").get_by_text("B", exact=True)).to_be_visible()
        for score in scores:
            button(phone, f"Score {score}").tap()
        button(phone, "Use these dice").tap()
    expect(region(phone, "Just now")).to_contain_text("3 fights were won: 2 by line and 1 by jaegers")


def test_a_melee_from_two_phones(open_games, open_page, client):
    units = [french("line", 20, men=1, hurt=1), russian("jaegers", 21, men=1, hurt=1), officer("ney", 18, 21)]
    served = open_games.create(check_setup(SETUP | {"units": units}))
    umpire = Script(client, served.id)
    umpire.open_fire()
    ours, theirs = (open_page(f"/game/{served.id}?seat={seat}", "phone") for seat in ("french", "russian"))
    button(ours, "Pass with all 2 units", exact=False).tap()
    button(theirs, "Pass with jaegers", exact=False).tap()
    button(ours, "Fight the melee", exact=False).tap()

    for page, other, unit, score in ((ours, theirs, "line", 6), (theirs, ours, "jaegers", 1)):
        for phone in (page, other):
            expect(region(phone, "Question")).to_contain_text(f"A die for {unit}")
        expect(button(other, f"Score {score}")).to_have_count(0)
        button(page, f"Score {score}").tap()
    for phone in (ours, theirs):
        expect(region(phone, "Just now")).to_contain_text("jaegers lost every man")
