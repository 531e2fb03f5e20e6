"""From the home page to a range, with every tap counted."""

import re
import threading
from dataclasses import replace

import cv2
import pytest
from playwright.sync_api import expect

from battle.prepare.kept_parts import Beginning
from support.aiming import looking_at
from support.pictures import WOOD, Card, World, render
from support.tapping import BareTable
from tests.webui.browser.driving import button, on_screen, region
from tests.webui.test_phone_cameras import Phone

CAMERA = looking_at((36, 24), (35, 8, 70), (1920, 1280), 1500, (-0.08, 0.01, 0), 1)
BASES = [(20, 12), (32, 21)]
COUNT = """() => {
    window.taps = 0;
    addEventListener("pointerdown", () => window.taps++, true);
}"""


def choose_photo(page, jpeg):
    page.evaluate(COUNT)
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a photo").click()
    chooser.value.set_files({"name": "table.jpg", "mimeType": "image/jpeg", "buffer": jpeg})


def carded_photo(size=(72, 48)):
    cards = World(Beginning(layout={"table": {"size": size}}).draft().setup.roster(), {}, CAMERA).cards()
    bases = [Card(WOOD, at, (1, 1), round=True) for at in BASES]
    return cv2.imencode(".jpg", render(CAMERA, cards + bases))[1].tobytes()


def tap_corners(page, table):
    expect(page.get_by_text("Tap the table's four corners.")).to_be_visible()
    page.locator(".tap-cover").last.wait_for(state="detached")
    picture = page.get_by_role("application", name="The picture").locator("img")
    for share in table.camera.image_from_table(table.corners) / table.camera.size:
        box = picture.bounding_box()
        page.mouse.click(box["x"] + share[0] * box["width"], box["y"] + share[1] * box["height"])


def type_size(page):
    for label, typed in (("Length", "5 ft"), ("Depth", "44")):
        page.get_by_label(label).fill(typed)
        page.keyboard.press("Enter")


def reading(page):
    shown = region(page, "Reading").locator(".reading")
    expect(shown).to_contain_text("±")
    return [float(number) for number in re.findall(r"[\d.]+", shown.inner_text())]


def tap_bases(page):
    expect(page.get_by_text("Tap the edges of two bases.")).to_be_visible()
    page.locator(".canvas-surface > img").wait_for()
    for point in ((20.4, 12.3), (31.6, 20.7)):
        page.mouse.click(*on_screen(page, point))
    return reading(page)


def test_with_cards_a_range_takes_three_taps_and_disturbs_no_set_up(open_page, open_games):
    open_games.preparation.begin(Beginning(rules="retreat", scenario=True))
    page = open_page()
    choose_photo(page, carded_photo())
    distance, error = tap_bases(page)
    assert page.evaluate("taps") == 3
    assert distance == pytest.approx(14, abs=0.1)
    assert 0.05 < error < 0.3
    assert open_games.preparation.draft.setup.rules == "retreat"

    button(page, "Dispute").click()
    expect(page.get_by_role("heading", name="Between two points")).to_be_visible()
    page.get_by_label("The limit").press_sequentially("12\n")
    expect(page.get_by_role("dialog", name="Point to point")).to_contain_text("In range? No")
    button(page, "Play on").click()


def test_cards_ask_for_another_size_and_a_finger_is_rough_until_it_uses_the_magnifier(open_page):
    page = open_page(screen="phone")
    choose_photo(page, carded_photo((60, 44)))
    expect(page.get_by_text("Going by the tags' printed size")).to_be_visible()
    type_size(page)
    rough, error = tap_bases(page)
    assert error > 1
    for end in ("From", "To"):
        box = page.get_by_role("application", name=end, exact=True).bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + box["width"] / (-5 if end == "From" else 5), y, steps=3)  # an inch inward
        page.mouse.up()
    expect(region(page, "Reading").locator(".reading")).to_contain_text(re.compile(r"±\s?0\.[12]"))
    assert reading(page)[0] == pytest.approx(rough - 1.55, abs=0.15)


def test_with_no_cards_it_takes_eight_taps_and_the_size(open_page):
    table = BareTable((60, 44), (60, 44), looking_at((30, 22), (31, -9, 60), (1280, 860), 1000), False)
    page = open_page()
    choose_photo(page, table.jpeg(BASES))
    tap_corners(page, table)
    type_size(page)
    expect(page.locator(".canvas-text")).to_have_text([re.compile("60"), re.compile("44")])
    button(page, "Measure").click()
    distance, error = tap_bases(page)
    assert page.evaluate("taps") == 8
    assert abs(distance - 14) < error < 1.2
    assert error > 0.3


def test_corners_tapped_by_a_finger_are_rough_until_each_is_set_under_the_magnifier(open_page):
    table = BareTable((72, 48), (72, 48), looking_at((36, 24), (35, -9, 70), (960, 640), 760), False)
    page = open_page(screen="phone")
    choose_photo(page, table.jpeg(BASES))
    tap_corners(page, table)
    advice, rings = page.get_by_text("tap each ring"), page.locator(".corner-taps circle")
    expect(button(page, "Measure")).to_be_enabled()
    rough = page.get_by_text("will be good to").inner_text()
    for number in range(4):
        expect(advice).to_be_visible()
        rings.nth(number).click(force=True)
        box = page.get_by_role("application", name="Magnifier").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 9, y, steps=3)
        page.mouse.up()
    expect(advice).to_be_hidden()
    expect(button(page, "Measure")).to_be_enabled()
    close = page.get_by_text("will be good to").inner_text()
    assert float(close.split("±")[1].split()[0]) < float(rough.split("±")[1].split()[0])


def test_a_phone_films_a_bare_table_and_its_corners_are_tapped_again_after_a_knock(app, open_page):
    table = BareTable((72, 48), (72, 48), looking_at((36, 24), (35, -9, 70), (960, 640), 760), False)
    knocked = replace(table, camera=looking_at((38, 25), (35, -9, 70), (960, 640), 760))
    page, showing, over = open_page(), [table.jpeg(BASES)], threading.Event()
    page.evaluate(COUNT)
    page.get_by_role("link", name="Start a camera").click()
    button(page, "A phone").click()
    phone = Phone(app, page.get_by_role("dialog").locator("code").inner_text(), "a")
    phone.join().raise_for_status()

    def film():
        while not over.wait(0.4):
            phone.send(showing[0], lens="back")

    (filming := threading.Thread(target=film)).start()
    try:
        expect(page.get_by_role("dialog")).to_be_hidden()
        tap_corners(page, table)
        button(page, "Measure").click()
        distance, error = tap_bases(page)
        assert page.evaluate("taps") == 9
        assert abs(distance - 14) < error < 0.6

        showing[0] = knocked.jpeg(BASES)
        expect(region(page, "Reading")).to_contain_text("not where its corners were tapped")
        button(page, "Menu").click()
        button(page, "Tap the corners again").click()
        tap_corners(page, knocked)
        button(page, "Done").click()
        expect(region(page, "Reading")).to_contain_text("±")
    finally:
        over.set()
        filming.join()
