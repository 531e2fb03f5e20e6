"""Disputes from two phones and the laptop, watched on a TV, on a rendered photo of a table."""

import math
import re

import pytest
from playwright.sync_api import expect

from battle.saved.entries import Settings
from rules.prompts import Answer
from tests.battle.disputes import photographed
from tests.webui.browser.driving import button, region, tap_unit


@pytest.fixture
def served(open_games):
    return open_games.create(
        photographed.setup(), photo=photographed.photo(), settings=Settings(close_calls="measured")
    )


def argue(page, served, a, b, question):
    button(page, "Dispute").click()
    tap_unit(page, served, a)
    tap_unit(page, served, b)
    button(page, question, exact=False).click()


def drawn_length(page):
    """Of the yellow line, as the first inset draws it."""
    path = page.locator(".inset path.tape").first.get_attribute("d")
    ax, ay, bx, by = map(float, re.findall(r"-?[\d.]+", path))
    return math.dist((ax, ay), (bx, by))


def figure(page):
    return float(region(page, "Verdict").locator(".reading").inner_text().split()[0])


def test_line_number_and_verdict_agree_on_every_screen_through_a_drag_and_a_tape(served, open_page, tmp_path):
    french, russian = (open_page(f"/game/{served.id}?seat={seat}", "phone") for seat in ("french", "russian"))
    tv = open_page(f"/game/{served.id}/tv", "tv")
    expect(tv.locator(".overlay")).to_be_attached()

    argue(french, served, "line", "jaegers", "Musket, long range")
    for phone in (french, russian):
        expect(region(phone, "Verdict")).to_contain_text(
            re.compile(r"In range\? Yes.*Close call In range by 0\.0\d\sin\. \d\d% sure")
        )
        assert drawn_length(phone) == pytest.approx(figure(phone), abs=0.0051)
    before = figure(russian)

    button(russian, "Move the end at Jägers").click()
    box = region(russian, "Magnifier").locator(".magnified").bounding_box()
    x, y, inch = box["x"] + 40, box["y"] + box["height"] / 2, box["width"] / 1.2
    russian.mouse.move(x, y)
    russian.mouse.down()
    russian.mouse.move(x + 30, y - 0.2 * inch, steps=4)  # sideways counts for nothing
    russian.mouse.up()
    expect(region(french, "Verdict")).to_contain_text("In range? No")
    for _ in range(2):
        button(russian, "Longer by", exact=False).click()
    expect(french.get_by_role("dialog")).to_contain_text(re.compile(r"set by eye, 0\.22\sin longer"))
    assert figure(french) == pytest.approx(before + 0.22, abs=0.011)
    assert drawn_length(french) == pytest.approx(figure(french), abs=0.0051)
    expect(tv.get_by_alt_text(f"Verdict: {figure(french):.2f}")).to_have_attribute(
        "alt", re.compile("out of range by")
    )
    button(russian, "Done").click()

    button(french, "Challenge").click()
    (tmp_path / "close.jpg").write_bytes(photographed.close_up((8, 18.5)))
    region(french, "Challenge").locator("input[type=file]").set_input_files(tmp_path / "close.jpg")
    expect(russian.get_by_text("Jägers, close-up")).to_be_visible()
    french.get_by_label("tape reads").press_sequentially("11 7/8")
    button(french, "Use the tape").click()
    expect(region(russian, "Verdict")).to_contain_text(
        re.compile(r"In range\? Yes11\.88\sin.*In range by 0\.12")
    )
    expect(tv.get_by_alt_text("Verdict: 11.88")).to_be_visible()

    for phone in (french, russian):
        button(phone, "Play on").click()
    argue(russian, served, "cossacks", "gun", "Flank")
    expect(region(french, "Verdict")).to_contain_text("On the flank? NoFront")
    button(french, "Play on").click()
    french.get_by_role("tab", name="Log").click()
    button(french, "Reopen").first.click()
    expect(region(french, "Verdict")).to_contain_text("The tape reads 11.88")

    french.goto(f"/game/{served.id}/replay?seat=french")
    button(french, "Next action").click()
    expect(region(french, "Verdict")).to_contain_text("The tape reads 11.88")


def test_a_close_shot_goes_ahead_and_its_challenge_keeps_the_dice(served, open_page):
    battle = served.battle
    battle.declare("umpire", battle.revision, None, "start", app_dice=True)
    battle.declare("umpire", battle.revision, None, "card")
    for answer in (Answer(choice="C9"), Answer(dice=[1])):
        battle.answer("umpire", battle.revision, answer)
    battle.declare("french", battle.revision, "line", "fire:musket:jaegers")
    assert battle.view("french").prompt.kind == "roll"
    battle.answer("french", battle.revision, Answer(dice=[1] * battle.view("french").prompt.count))
    russian = open_page(f"/game/{served.id}?seat=russian", "phone")
    button(region(russian, "Close call"), "Challenge").click()
    expect(russian.get_by_label("tape reads")).to_be_visible()
    measured = battle.view("russian").prompt.distance
    button(russian, "Look at both ends").click()
    button(russian, "Move the end at Jägers").click()
    button(russian, "Shorter by", exact=False).click()
    button(russian, "Done").click()
    button(russian, "Play on").click()
    button(russian, "as dragged", exact=False).click()
    expect(region(russian, "Just now")).to_contain_text(f"Set by eye to {measured - 0.01:.2f}")
    assert {die.score for line in battle.view("russian").log[-2:] for die in line.dice} == {1}
    expect(region(russian, "Close call")).to_have_count(0)
