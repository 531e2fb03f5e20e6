import json
import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from battle.setup import load_setup

SAMPLE = files("sample_footage") / "retreat"
ON_SCREEN = """([x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(document.querySelector(".canvas-surface svg > g").getScreenCTM());
    return [point.x, point.y];
}"""
TOO_SMALL = """() => [...document.querySelectorAll("button, a, select, summary, input[type=text]")]
    .filter((each) => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map((each) => each.outerHTML)"""


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def step(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def fill(within, values):
    for label, value in values.items():
        within.get_by_label(label).fill(str(value))
        within.get_by_label(label).press("Enter")


def tap(page, *points):
    page.locator(".tap-cover").last.wait_for(state="detached")
    for point in points:
        page.mouse.click(*page.evaluate(ON_SCREEN, point))


def begin(page, game, start, seen_by):
    page.get_by_role("link", name="New game").click()
    press(page.locator(".card", has_text=game), start)
    page.get_by_role("button", name=seen_by).click()


def add_unit(page, side, name):
    card = page.locator(".card", has=page.get_by_role("heading", name=side))
    press(card, "Add unit")
    card.get_by_role("button", name="Infantry").click()
    fill(page.get_by_role("dialog"), {"Name": name})
    return page.get_by_role("dialog", name=name)


def pick_tag(page, tag):
    box = page.locator(f".stray[data-tag='{tag}'] circle").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def bind(page, name, tags):
    for tag in tags:
        pick_tag(page, tag)
    page.get_by_role("button", name=name).last.click()
    expect(page.locator(".pick", has_text=name)).to_contain_text(f"{len(tags)} of {len(tags)} seen")


def test_from_the_home_page_to_a_first_shot_on_a_photo(open_page, open_games):
    page = open_page()
    begin(page, "Retreat", "Empty table", "Photos")

    step(page, "Forces")
    line = add_unit(page, "French", "18th Line")
    line.get_by_label("Formation").select_option("column")
    press(line, "Done")
    jaegers = add_unit(page, "Russian", "Jägers")
    jaegers.get_by_label("Tags are on").select_option("slim-flag")
    for stand in jaegers.get_by_role("group", name="Stand").all():
        fill(stand, {"Front": 2.5, "Depth": 0.75, "Ranks": 1, "Figures": 4})
    press(jaegers, "Add a stand")
    press(jaegers, "Done")

    step(page, "Print")
    with page.expect_download() as download:
        press(page, "Save the PDF")
    assert download.value.path().read_bytes().startswith(b"%PDF")

    step(page, "Photo")
    page.locator("input[type=file]").set_input_files(str(SAMPLE / "table.jpg"))
    expect(page.get_by_text("6 of 6 anchor cards found")).to_be_visible(timeout=60_000)

    step(page, "Tape check")
    expect(page.locator(".on-picture")).to_be_visible()
    tap(page, (2, 2), (70, 2))
    fill(page, {"The tape reads": 66})
    expect(page.get_by_text("% long")).to_be_visible()
    fill(page, {"The tape reads": 68})
    expect(page.get_by_text("The camera and the tape agree")).to_be_visible()

    step(page, "Terrain")
    expect(page.locator(".on-picture")).to_be_visible()
    press(page, "Woods")
    tap(page, (5, 33), (12, 29), (23, 34), (15, 37))
    press(page, "Finish")
    expect(page.get_by_role("button", name="Woods 1")).to_be_visible()

    step(page, "Deploy")
    page.reload()
    bind(page, "18th Line", [13])
    bind(page, "Jägers", [27])

    step(page, "Start")
    press(page, "Open the table")
    page.get_by_role("button", name="Start the game").click()
    [served] = open_games.served_games.values()
    truth = json.loads((SAMPLE / "table.truth.json").read_bytes())["stands"]
    names = ["line-1a", "line-1b", "jaegers-a", "jaegers-b", "jaegers-c"]
    found = sorted((fix.x, fix.y) for fix in served.battle.live_tracker.stands.values())
    for place, true in zip(
        found, sorted((truth[name]["x"], truth[name]["y"]) for name in names), strict=True
    ):
        assert place == pytest.approx(true, abs=0.2)

    question = page.get_by_role("region", name="Question")
    press(question, "Score 1")
    page.get_by_role("button", name="card").click()
    press(question, "clubs")
    press(question, "10 of clubs")
    page.get_by_role("region", name="Still to act").get_by_role("button", name="18th Line").click()
    page.get_by_role("region", name="Targets").get_by_role("button", name="Jägers").first.click()
    press(page, "Roll")
    expect(page.get_by_role("region", name="Just now")).to_contain_text(re.compile("18th Line.*Jägers.*hit"))


def test_a_phone_sized_page_sets_up_a_drawn_map_in_centimetres_with_house_values(open_page):
    page = open_page(screen="phone")
    begin(page, "Civil War", "Empty table", "Drawn map")
    press(page, "Show centimetres")
    fill(page, {"Length (cm)": 152.4})

    step(page, "Rules")
    page.locator(".charts").get_by_role("button", name="Weapons").click()
    fill(page, {"Rifles: Range": 15})
    assert page.evaluate(TOO_SMALL) == []
    press(page, "Use these numbers")
    expect(page.locator(".charts").get_by_role("button", name="Weapons")).to_contain_text("your club's")
    page.get_by_role("switch", name="Open cards").click()
    faulty = {
        "name": "ours.toml",
        "mimeType": "text/plain",
        "buffer": b'format = 1\nrules = "civil-war"\n[wepons]',
    }
    page.locator("input[type=file]").set_input_files(faulty)
    expect(page.get_by_role("alert")).to_contain_text('Did you mean "weapons"')

    step(page, "Forces")
    press(add_unit(page, "Red", "Sailors"), "Done")

    step(page, "Terrain")
    press(page, "Road")
    page.get_by_role("application").focus()
    for key in ["Enter", *["ArrowRight"] * 8, "Enter"]:
        page.keyboard.press(key)
    press(page, "Finish")
    press(page, "Road 1")
    page.mouse.move(*page.evaluate(ON_SCREEN, (30, 25.5)))
    page.mouse.down()
    page.mouse.move(*page.evaluate(ON_SCREEN, (30, 40)), steps=3)
    page.mouse.up()
    press(page, "Done")
    press(page, "Kept tables")
    fill(page, {"Keep this table as": "Crossroads"})
    press(page, "Clear all")
    press(page, "Kept tables")
    press(page, "Use Crossroads")
    expect(page.get_by_role("button", name="Road 1")).to_be_visible()

    step(page, "Deploy")
    press(page, "Sailors")
    tap(page, (20, 30))
    press(page, "Turn right")
    for name in ("Table", "Forces", "Terrain", "Deploy", "Start"):
        step(page, name)
        assert page.evaluate(TOO_SMALL) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    with page.expect_download() as download:
        page.get_by_role("link", name="Save as a file").click()
    setup = load_setup(download.value.path())
    assert (setup.table.size, setup.charts["weapons"]["rifles"]["range"]) == ((60, 48), 15)
    assert setup.options == {"open_cards": True}
    assert max(y for _, y in setup.terrain[0].outline) == pytest.approx(40, abs=0.3)
    stands = setup.units[0].stands
    assert sum(stand.at[0] for stand in stands) / len(stands) == pytest.approx(20, abs=0.3)
    assert {stand.facing for stand in stands} == {15}


def test_twelve_battalions_are_pasted_on_a_phone_and_printed(open_page, open_games):
    page = open_page(screen="phone")
    begin(page, "Retreat", "Empty table", "Photos")
    step(page, "Forces")
    press(page.locator(".card", has=page.get_by_role("heading", name="French")), "Paste or load a list")
    lines = [f"Battalion {number}, 6 x 40x40mm, 4 figures" for number in range(1, 12)]
    page.get_by_label("Paste a unit").fill("\n".join([*lines, "Guard cavalry, 36, 40"]))
    expect(page.get_by_role("alert")).to_contain_text("line 12")
    page.get_by_label("Paste a unit").fill("\n".join([*lines, "Guard cavalry, 36"]))
    expect(page.get_by_role("listitem").last).to_contain_text("36 figures on")
    expect(page.get_by_role("listitem").first).to_contain_text("40 × 40 mm")
    assert page.evaluate(TOO_SMALL) == []
    press(page, "Add 12 units")
    expect(page.get_by_text("Added 12 units, with 300 figures")).to_be_visible()
    assert open_games.preparation.draft.setup.units[-1].type == "cavalry"
    step(page, "Print")
    with page.expect_download() as download:
        press(page, "Save the PDF")
    assert download.value.path().read_bytes().startswith(b"%PDF")
