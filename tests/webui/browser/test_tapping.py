"""Thumbs on a phone: double taps, toasts in the way, and real dice."""

import pytest
from playwright.sync_api import expect

from battle.setup import check_setup
from tests.rules.civil_war.tables import RIVER, red, white
from tests.webui.browser.driving import button, region

UNDER = "([x, y]) => document.elementFromPoint(x, y).closest('button')?.textContent"


def middle_of(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
def aiming(open_page, served, umpire):
    """The French phone, with a volley chosen and its dice not yet rolled."""
    umpire.open_fire()
    page = open_page(f"/game/{served.id}?seat=french", "phone")
    button(region(page, "Still to act"), "Line", exact=False).tap()
    button(region(page, "Targets"), "Jägers", exact=False).first.tap()
    return page


def test_a_double_tap_does_not_answer_the_next_question(aiming, served):
    page, revision = aiming, served.battle.revision
    x, y = middle_of(button(page, "Use my own dice"))
    # The second tap comes the moment that the question does, however slow the computer is.
    page.evaluate(
        """([x, y]) => new MutationObserver((_, observer) => {
            if (!document.querySelector(".own-dice")) return;
            observer.disconnect();
            setTimeout(() => (window.second = document.elementFromPoint(x, y)).click());
        }).observe(document.body, { childList: true, subtree: true })""",
        [x, y],
    )
    page.touchscreen.tap(x, y)
    assert page.wait_for_function("() => window.second?.className").json_value() == "tap-cover"
    expect(page.locator(".tap-cover")).to_have_count(0)
    assert served.battle.revision == revision + 1
    expect(region(page, "Question")).to_contain_text("Tap the number of hits.")


def test_nor_a_question_that_comes_late_over_slow_wi_fi(aiming):
    page, held, lines, holding = aiming, [], [], False

    def slowed(line):
        lines.append(line)
        line.connect_to_server().on_message(lambda text: held.append(text) if holding else line.send(text))

    page.route_web_socket("**/live*", slowed)
    page.clock.install()
    page.reload()
    button(region(page, "Still to act"), "Line", exact=False).tap()
    button(region(page, "Targets"), "Jägers", exact=False).first.tap()
    x, y = middle_of(button(page, "Use my own dice"))
    expect(page.locator(".tap-cover")).to_have_count(0)
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 2)
    holding = True
    page.touchscreen.tap(x, y)
    expect(button(page, "Use my own dice")).to_have_count(0)
    page.clock.run_for(800)
    expect(page.locator(".tap-cover")).to_have_count(0)
    for text in held:
        lines[-1].send(text)
    holding = False
    expect(page.locator(".own-dice")).to_be_visible()
    assert page.evaluate("([x, y]) => document.elementFromPoint(x, y).className", [x, y]) == "tap-cover"


def test_each_die_is_entered_in_the_order_of_the_question(open_page, served, umpire):
    umpire.open_fire()
    umpire.do("edit", unit="line", key=served.battle.view("umpire").summary.units[0].figures[0].key, value=1)
    umpire.do("declare", unit="line", key="fire:musket:jaegers")
    needs = umpire.view()["prompt"]["needs"]
    assert needs != sorted(needs)
    page = open_page(f"/game/{served.id}?seat=french", "phone")
    button(page, "Enter each die").tap()
    expect(page.locator(".die.slot")).to_have_text([f"{need}+" for need in sorted(needs)])
    for _ in needs:
        button(page, f"Score {min(needs)}").tap()
    button(page, "Use these dice").tap()
    expect(page.get_by_role("tabpanel")).to_contain_text(f"{needs.count(min(needs))} hits")


def test_a_tab_can_be_tapped_through_a_toast(open_page):
    page = open_page("/new", "phone")
    button(page.locator(".card", has_text="Civil War"), "Ready scenario").tap()
    page.get_by_role("link", name="Next").wait_for()
    page.route(
        "**/api/draft", lambda route: route.fulfill(status=400, json={"detail": "That will not do. " * 6})
    )
    button(page, "Drawn map", exact=False).tap()
    toast, (x, y) = page.locator(".toast").bounding_box(), middle_of(page.get_by_role("link", name="Forces"))
    assert toast["x"] < x < toast["x"] + toast["width"] and toast["y"] < y < toast["y"] + toast["height"]
    page.touchscreen.tap(x, y)
    expect(page.get_by_role("heading", name="Spare stands")).to_be_visible()


def test_a_phone_has_its_secret_card_and_its_own_units_first(open_games, open_page):
    units = [
        red("infantry", 26, 24, key="workers"),
        white("infantry", 44, 24, key="cadets", name="Cadets", player="Anna"),
        white("infantry", 42, 28, key="guards", name="Guards", player="Boris"),
    ]
    setup = {"format": 1, "rules": "civil-war", "table": {"size": [72, 48]}, "terrain": RIVER, "units": units}
    battle = open_games.create(check_setup(setup | {"options": {"card_chance": 7}}), []).battle
    battle.edit(battle.revision, "guards", {"card:ice": 1})
    [game] = open_games.served_games
    page, boris = open_page(f"/game/{game}?seat=umpire"), open_page(f"/game/{game}?seat=white-2", "phone")
    for name in ("Start the game", "End opening fire", "End movement", "End enemy fire", "End late fire"):
        button(page, name).click()
    expect(region(boris, "Secret card")).to_be_in_viewport(ratio=1)
    expect(region(boris, "Secret card")).to_contain_text("Ice bridge")
    button(boris, "I have read it").tap()
    boris.reload()
    expect(region(boris, "Still to act").get_by_role("button")).to_have_text(["Guards", "Cadets"])
    expect(region(boris, "Secret card")).to_be_hidden()
