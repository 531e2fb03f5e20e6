"""Labelled units from a phone, on rendered photos whose bases are flocked like the cloth."""

import cv2
import pytest
from playwright.sync_api import expect

from battle.saved.entries import Settings
from rules.table.pieces import Place
from support.labelled import Troops, labelled_setup, picture
from support.pictures import FELT
from tests.webui.browser.driving import button, on_screen, region, tap_unit

SETUP = labelled_setup(
    {"Foot": ("french", 3, "line"), "Foe": ("russian", 3, "line")}, "retreat", type="infantry"
)
FOOT = Troops.of(SETUP, "Foot", Place(9, 6, 0), base=FELT)
FOE = Troops.of(SETUP, "Foe", Place(14.5, 12, 180), base=FELT)


def photo(foot):
    return cv2.imencode(".png", picture([foot, FOE]))[1].tobytes()


@pytest.fixture
def served(open_games):
    return open_games.create(SETUP, photo=photo(FOOT), settings=Settings(close_calls="umpire"))


def places(served):
    return {stand.id: stand.place for stand in served.battle.view("umpire").stands}


def test_a_column_in_one_tap_a_detached_stand_and_a_lost_label(served, open_page):
    page, battle = open_page(f"/game/{served.id}?seat=french", "phone"), served.battle
    column = FOOT.formed("column", Place(9, 8, 0))
    battle.send_photo(photo(column))
    expect(page.get_by_text("Part of the outline of Foot is on bare ground")).to_be_visible()
    button(page, "Column").dblclick()
    expect(page.get_by_text("bare ground")).to_have_count(0)
    assert column.worst_miss(places(served)) < 0.1

    tap_unit(page, served, "Foot")
    formation = region(page, "Formation")
    expect(formation).to_contain_text("Its label goes behind its rear stand.")
    formation.get_by_text("Detach a stand").click()
    button(formation.get_by_role("group", name="Front stand"), "Detach").click()
    expect(page.get_by_text("Drag Foot, or tap where it goes.")).to_be_visible()
    with page.expect_response("**/place*"):
        page.mouse.click(*on_screen(page, (4, 10)))
    assert places(served)["Foot-0"].point == pytest.approx((4, 10), abs=0.2)
    button(page, "Back to the game").click()
    tap_unit(page, served, "Foot")
    button(formation, "Rejoin").click()
    expect(button(formation, "Rejoin")).to_have_count(0)
    assert column.worst_miss(places(served)) < 0.1

    battle.correct(battle.revision)
    card = next(card for card in battle.view("umpire").summary.units if card.id == "Foot")
    battle.edit(
        battle.revision, "Foot", {man.key: man.lives for man in card.figures if man.stand == "Foot-2"}
    )
    told = page.locator(".notice").get_by_text("Put the label of Foot behind its rear stand.")
    expect(told).to_be_in_viewport()
    button(page, "Close the unit").click()
    expect(told).to_be_in_viewport()
    battle.send_photo(photo(column.without("Foot-2", carrier="Foot-1")))
    expect(told).to_have_count(0)


def test_a_close_dispute_goes_to_the_magnifier_and_is_decided(served, open_page):
    page = open_page(f"/game/{served.id}?seat=french", "phone")
    expect(page.locator(".overlay")).to_be_attached()
    served.battle.dispute("french", "Foot", "Foe", 6.1)
    expect(region(page, "Magnifier")).to_be_visible()
    expect(region(page, "Verdict")).to_contain_text("Not yet decided")
    first = region(page, "Magnifier").locator("small").inner_text()
    button(page, "It is on the edge").click()
    expect(region(page, "Magnifier").locator("small")).not_to_have_text(first)
    button(page, "It is on the edge").click()
    expect(region(page, "Verdict")).to_contain_text("In range? Yes")
    expect(region(page, "Magnifier")).to_have_count(0)
