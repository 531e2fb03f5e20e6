"""Arrivals, an overrun and a close call, on a table whose camera shows what the test tells it to."""

import math

import pytest
from playwright.sync_api import expect

from battle.setup import check_setup
from rules.prompts import Answer
from tests.battle.duel import ScriptedTracker
from tests.rules.retreat.field import ROAD, french, officer, russian
from tests.webui.browser.driving import button, drag, draw_card, on_screen, place_of, region, tap_unit
from vision.roster import Fix

LINE = french("line", 20, men=4, size=(3, 1.5), hurt=1, facing=0, name="18th Line")


@pytest.fixture
def camera(monkeypatch):
    scripted = type("Scripted", (ScriptedTracker,), {"picture_revision": 0})
    monkeypatch.setattr("battle.live.game_cameras.LiveTracker", scripted)
    return scripted


def started(open_games, *units, spares=()):
    setup = {"format": 1, "rules": "retreat", "table": {"size": [72, 48]}, "terrain": [ROAD]}
    served = open_games.create(
        check_setup(setup | {"units": [*units, officer("ney", 14, 21)], "spares": [*spares]})
    )
    served.battle.declare("umpire", served.battle.revision, None, "start")
    return served


def quiet_card(battle):
    battle.declare("umpire", battle.revision, None, "card")
    for answer in (Answer(choice="C9"), Answer(dice=[1])):
        battle.answer("umpire", battle.revision, answer)


def test_twenty_cossacks_arrive_on_spare_stands_from_a_real_card(open_games, open_page, camera):
    spares = [{"id": f"spare-{n}", "size": [1, 1], "tags": [{"id": 40 + n, "size": 0.6}]} for n in range(3)]
    served = started(open_games, LINE, spares=spares)
    page = open_page(f"/game/{served.id}", "phone")
    question = region(page, "Question")

    draw_card(page, "2", "hearts")
    for text, total in (("How many men?", 20), ("How far off", 7)):
        expect(question).to_contain_text(text)
        button(question, f"Total {total}").click()
    expect(question).to_contain_text("Put down Cossacks (20 men)")
    expect(button(question, "Done")).to_be_disabled()

    for n in range(3):
        camera.show(f"spare-{n}", 6, 22.8 + 1.2 * n)
    camera.revision += 1
    expect(question).to_contain_text("All 3 stands are in the zone")
    button(question, "Done").click()
    expect(region(page, "Just now")).to_contain_text("Cossacks (20 men) arrive")
    stands = served.battle.state.table.of("cossacks")
    assert {stand.id for stand in stands} == {spare["id"] for spare in spares}
    assert sum(stand.figures for stand in stands) == 20


def test_a_traced_detour_overruns_and_the_umpire_allows_it(open_games, open_page):
    served = started(open_games, LINE)
    quiet_card(served.battle)
    page = open_page(f"/game/{served.id}")
    question = region(page, "Question")

    tap_unit(page, served, "line")
    button(page, "Move Up to", exact=False).click()
    expect(question).to_contain_text("It has not moved yet")
    drag(page, (20, 24), (24, 24))
    expect(question).to_contain_text("4.0 in of 12 in by road")
    button(question, "Trace the path").click()
    for bend in ((22, 30), (60, 40)):
        page.mouse.click(*on_screen(page, bend))
    button(question, "Take back the last bend").click()
    expect(question).to_contain_text("8.4 in off it")
    expect(button(question, "Done")).to_be_disabled()
    button(question, "Allow anyway").click()
    expect(region(page, "Just now")).to_contain_text("The umpire allows it")
    assert place_of(served, "line").x == pytest.approx(24, abs=0.1)


def test_a_tape_settles_a_close_call_with_ranges_hidden_and_in_centimetres(open_games, open_page, camera):
    jaegers = russian("jaegers", 20, 37.5, men=4, size=(3, 1.5), facing=180, name="Jägers")
    jaegers["stands"][0]["tags"] = [{"id": 20, "size": 0.6}]
    camera.fixes = {"jaegers-a": Fix(20, 37.5, 180, 0.15, 0, "seen", math.inf)}
    served = started(open_games, LINE, jaegers)
    quiet_card(served.battle)
    page = open_page(f"/game/{served.id}")
    question = region(page, "Question")

    button(page, "Menu").click()
    button(page, "Settings").click()
    # The second change must not undo the first, however quickly it follows.
    page.get_by_label("Lengths").select_option("cm")
    page.get_by_role("switch", name="Hide ranges").click()
    expect(page.get_by_role("switch", name="Hide ranges")).to_be_checked()
    page.keyboard.press("Escape")

    tap_unit(page, served, "line")
    tap_unit(page, served, "jaegers")
    expect(page.get_by_role("heading", name="Fire muskets at Jägers")).to_be_visible()
    expect(page.get_by_role("tabpanel")).not_to_contain_text("cm")
    button(page, "Use my own dice").click()
    expect(question).to_contain_text("It measures 30.")
    tape = question.get_by_label("tape reads")
    tape.press_sequentially("30x")
    expect(button(question, "Use the tape")).to_be_disabled()
    tape.fill("30,2")
    tape.press("Enter")
    expect(region(page, "Just now")).to_contain_text("The tape reads 30.2")
    expect(button(question, "Roll 4d6")).to_be_visible()
