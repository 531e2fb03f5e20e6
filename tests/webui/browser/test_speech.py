"""What each screen says and captions, and what the TV shows."""

import pytest
from playwright.sync_api import expect

from battle.saved.entries import Settings
from battle.setup import check_setup
from rules.prompts import Answer
from rules.table.pieces import Place
from support.firing_lines import LINES, open_fire
from support.scripted_camera import LOOK, ScriptedCamera
from tests.rules.boxer.field import band, ground, platoon, unit
from tests.webui.browser.driving import button, region
from tests.webui.browser.listening import ONLINE, Listener


@pytest.fixture
def served(open_games):
    served = open_games.create(check_setup(LINES["retreat"]), settings=Settings(app_casualties=True))
    open_fire(served.battle)
    return served


def test_a_shot_in_two_taps_is_heard_alike_on_every_screen(served, open_page):
    screens = (("?seat=french", "phone"), ("?seat=russian", "phone"), ("/tv", "tv"))
    listeners = [Listener(open_page(f"/game/{served.id}{path}", screen)) for path, screen in screens]
    french, russian, tv = (listener.page for listener in listeners)

    def all_hear(phrase):
        for listener in listeners:
            listener.hears(phrase)

    all_hear("French to act.")
    expect(region(russian, "Shots")).to_have_count(0)
    button(region(french, "Shots"), "4th Line: Fire muskets at Jägers", exact=False).tap()
    volley = "Fourth Line at Jägers. Close range. Ten dice, fours. Two dice, fives."
    all_hear(volley)
    expect(region(tv, "Now").locator(".tv-figure")).to_have_text(["10 dice 4+", "2 dice 5+"])
    button(french, "1 hit").tap()
    all_hear("Russians to act.")
    expect(tv.get_by_role("heading", level=1)).to_have_text("Russians to act")
    served.battle.dispute("russian", (10, 10), (10, 21.94), limit=12)
    all_hear("In range")
    for listener in listeners:
        assert listener.heard == [
            *("Speech is on.", "French to act.", volley, "One hit.", "Jägers: one wounded."),
            *("Russians to act.", "In range by a sixteenth."),
        ]
        assert listener.page.evaluate("notes") > 0
    assert served.battle.view("french").settings.own_dice == ["french"]


def test_a_move_is_measured_on_the_tv_as_it_is_made_and_spoken_once_at_rest(served, open_page):
    game = served.battle
    game.change_settings(Settings(follow_moves=True))
    camera = ScriptedCamera(game)
    tv = Listener(open_page(f"/game/{served.id}/tv", "tv"))
    now = region(tv.page, "Now")
    tv.hears("French to act.")
    camera.put({"ney-0": Place(5, 2)})
    camera.wait(LOOK)
    expect(now.locator(".good .tv-figure")).to_have_text("3.0 in")
    camera.move({"ney-0": Place(32, 2)})
    expect(now.locator(".bad")).to_contain_text("too far")
    tv.hears("inches too far.")
    camera.move({"ney-0": Place(7.5, 2)})
    tv.hears("Russians to act.")
    assert tv.heard[3:] == ["Five and a half inches. Good.", "Russians to act."]


def test_with_no_offline_voice_there_are_captions(served, open_page):
    listener = Listener(open_page(f"/game/{served.id}"), voices=[ONLINE])
    button(listener.page, "Fire everything", exact=False).click()
    expect(listener.page.get_by_role("log", name="Captions")).to_contain_text("Russians to act.")
    assert listener.heard == []
    button(listener.page, "Stop firing").click()
    expect(button(listener.page, "Stop firing")).to_have_count(0)


def test_a_secret_is_spoken_only_into_its_own_seats_earphones(open_games, open_page):
    tigers = unit("tigers", "tigermen", (58, 40), 180, name="Tigermen", hidden=True)
    setup = {"format": 1, "rules": "boxer", "table": {"size": [72, 48]}, "units": [platoon(), band(), tigers]}
    served = open_games.create(check_setup(setup | {"terrain": [ground("crops", 50, 36, 66, 44)]}))
    game = served.battle

    def listen(query, **how):
        return Listener(open_page(f"/game/{served.id}{query}", "phone"), **how)

    private, passed_round = listen("?seat=chinese", earphones=True), listen("?seat=chinese", earphones=True)
    passed_round.page.goto(f"/game/{served.id}?seat=chinese&shared=1")
    expect(button(passed_round.page, "Hide my secrets")).to_be_visible()
    others = [passed_round, listen("?seat=umpire"), listen("?seat=western", earphones=True)]
    game.declare("chinese", game.revision, "tigers", "hide")
    private.hears("Tigermen")
    for listener in others[:2]:
        expect(region(listener.page, "Question")).to_contain_text("Tigermen")
    game.answer("chinese", game.revision, Answer(point=(58, 42)))
    game.answer("chinese", game.revision, Answer(point=(58, 30)))
    game.declare("umpire", game.revision, None, "start")
    for listener in others:
        listener.hears("Initiative")
        assert [text for text in listener.heard if text != "Speech is on."] == ["Turn 1 of 8.", "Initiative."]


def test_rule_codes_and_rulings_wait_to_be_asked_for(served, open_page):
    game = served.battle
    game.declare("french", game.revision, "f1", "fire:musket:r1")
    page = open_page(f"/game/{served.id}")
    expect(region(page, "Question")).not_to_contain_text("R-FIRE")
    button(page, "2 hits").click()
    latest = region(page, "Just now")
    expect(latest).to_contain_text("wounded")
    expect(latest.locator(".rule").or_(latest.get_by_text("Our ruling"))).to_have_count(0)
    latest.locator(".told.loss").click()
    expect(latest.locator(".rule")).to_have_text(["R-HIT-2"])
    expect(latest).to_contain_text("Our ruling 17")
    page.get_by_role("tab", name="Log").click()
    page.get_by_role("switch", name="Show rule codes").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("R-FIRE-1")
