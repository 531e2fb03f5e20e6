import pytest
from playwright.sync_api import expect

from tests.battle.test_sheets import rasterised, tags_on, words_in

ARMIES = "\n".join(
    f"{army} battalion {number}, {figures}"
    for army in ("French", "Russian")
    for number, figures in enumerate((24, 24, 24, 24, 24, 30), 1)
)


class Finger:
    """Counts its taps. Choosing from a list takes two."""

    taps = 0

    def tap(self, target):
        self.taps += 1
        target.click()

    def choose(self, field, value):
        self.taps += 2
        field.select_option(value)


def saved_pdf(page, finger):
    with page.expect_download() as download:
        finger.tap(page.get_by_role("button", name="Save the PDF"))
    return download.value.path().read_bytes()


def tags_in(pdf):
    return [sorted(reading.tag for reading in tags_on(page, "tag36h11")) for page in rasterised(pdf)]


def test_twelve_battalions_go_from_the_home_page_to_their_labels_in_under_fifteen_taps(open_page):
    page, finger = open_page(screen="phone"), Finger()
    finger.tap(page.get_by_role("link", name="New game"))
    finger.tap(page.locator(".card", has_text="Just measure").get_by_role("button", name="Empty table"))
    finger.tap(page.get_by_role("navigation").get_by_role("link", name="Forces"))
    finger.tap(page.get_by_role("button", name="Paste or load a list").first)
    finger.tap(page.get_by_label("Paste a unit on each line"))
    page.keyboard.insert_text(ARMIES)
    finger.choose(page.get_by_label("Usual basing"), "28 mm foot")
    finger.choose(page.get_by_label("Units for Red"), "6")
    finger.tap(page.get_by_role("button", name="Add 12 units"))
    expect(page.get_by_text("Added 12 units, with 300 figures.")).to_be_visible()
    expect(page.locator(".card", has_text="Russian").get_by_text("in line · 1 label")).to_have_count(6)
    finger.tap(page.get_by_role("link", name="Next: Print"))
    pdf = saved_pdf(page, finger)
    assert finger.taps < 15
    assert tags_in(pdf)[2:] == [list(range(40, 52))]
    assert "Russian battalion 6" in words_in(pdf)

    page.get_by_label("one that was lost").select_option(label="Russian battalion 1 (tag 46)")
    page.get_by_label("Tint").select_option("green")
    shown = page.get_by_role("img", name="Russian battalion 1")
    expect(shown.locator("path[fill='#9db674']")).to_be_visible()
    assert shown.locator(".base").bounding_box()["width"] == pytest.approx(40 / 25.4 * 96, abs=1)
    assert tags_in(saved_pdf(page, finger)) == [[46]]

    page.get_by_role("navigation").get_by_role("link", name="Forces").click()
    page.get_by_role("button", name="French battalion 1").click()
    page.get_by_label("Formation").select_option("column")
    expect(page.get_by_text("Stand 6 carries the tag, counting from the front")).to_be_visible()
    page.get_by_label("Rebase every stand").select_option("32 mm rider")
    expect(page.get_by_role("group", name="Stand 4").get_by_label("Base", exact=True)).to_have_value("oval")


def test_tags_are_sized_for_the_camera_before_they_are_printed(open_page):
    page = open_page(screen="phone")
    page.get_by_role("link", name="New game").click()
    page.locator(".card", has_text="Civil War").get_by_role("button", name="Ready scenario").click()
    page.get_by_role("navigation").get_by_role("link", name="Print").click()
    page.get_by_role("button", name="1080p webcam above").dblclick()
    expect(page.get_by_label("Tag size")).to_have_value("0.9")
    page.get_by_role("button", name="Phone at the side").click()
    expect(page.get_by_label("Tag size")).to_have_value("1")
    expect(page.get_by_label("Slim flags in place of labels")).to_be_checked()
