from playwright.sync_api import expect

from tests.webui.browser.driving import button, region
from tests.webui.filming import SETUP, WORLD, jpeg_of

# Stands in for a Safari that neither opens a socket nor says that it has failed.
NO_SOCKETS = "window.WebSocket = class { static OPEN = 1; close() {} }"


def without_sockets(page):
    page.add_init_script(NO_SOCKETS)
    page.reload()
    return page


def test_a_phone_whose_socket_never_opens_plays_by_polling(umpire, served, open_page):
    umpire.open_fire()
    phone = open_page(umpire.links()["french"], "phone")
    phone.wait_for_url("**/game/*")
    without_sockets(phone)
    button(region(phone, "Still to act"), "Line", exact=False).tap()
    button(phone, "Fire muskets", exact=False).tap()
    expect(button(phone, "Use my own dice")).to_be_visible()
    umpire.do("undo")
    expect(button(phone, "Use my own dice")).to_be_hidden()
    expect(phone.locator(".offline")).to_be_hidden()
    served.seats.revoke("french")
    expect(phone.get_by_text("This device has no seat")).to_be_visible()


def test_take_a_photo_asks_for_the_camera_and_a_polling_page_gets_the_picture(client, open_page):
    game = client.post("/api/games", json={"setup": SETUP}).json()["id"]
    phone = without_sockets(open_page(f"/game/{game}", "phone"))
    button(phone, "Menu").tap()
    with phone.expect_file_chooser() as asked:
        button(phone, "Take a photo").tap()
    assert asked.value.element.get_attribute("capture") == "environment"
    asked.value.set_files({"name": "table.jpg", "mimeType": "image/jpeg", "buffer": jpeg_of(WORLD)})
    expect(phone.locator("img[src^='blob:'], image[href^='blob:']")).to_be_visible()

    phone.goto("/photo")
    with phone.expect_file_chooser() as asked:
        button(phone, "Take a photo").tap()
    assert asked.value.element.get_attribute("capture") == "environment"
