"""The real program and the real certificate warning, with Chromium's fake camera as the phone's."""

import re
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager

import numpy as np
import pytest
from playwright.sync_api import Error, expect

from battle.film.footage import Footage, footage_folder
from tests.webui.browser.driving import button
from tests.webui.browser.waiting import free_ports, wait_until
from tests.webui.filming import MOVED, SETUP, WORLD, is_at, jpeg_of
from webui.listener import LOOPBACK

# A browser trusts 127.0.0.1 with the camera whatever the scheme, so the phone reaches it under a name.
NAME = "laptop.test"
TRACK = "document.querySelector('video').srcObject.getVideoTracks()[0]"
COUNT_WAKE_LOCKS = """
    window.locks = [];
    WakeLock.prototype.request = async () => locks[locks.push({ released: false, release() {} }) - 1];
"""


class FakeCamera:
    """Chromium maps its file into memory, so a picture of the same length can be swapped in as it plays."""

    LENGTH = 60_000

    def __init__(self, path):
        self.path = path
        path.write_bytes(self._padded(jpeg_of(WORLD)))

    def _padded(self, jpeg):
        comment = self.LENGTH - len(jpeg) - 2
        return jpeg[:2] + b"\xff\xfe" + comment.to_bytes(2) + bytes(comment - 2) + jpeg[2:]

    def show(self, world):
        with self.path.open("r+b") as file:
            file.write(self._padded(jpeg_of(world)))

    def turn(self, world):
        """This shows once the camera is next opened."""
        self.path.unlink()
        self.path.write_bytes(self._padded(jpeg_of(world, turned=True)))


@pytest.fixture
def open_phone(chromium, chromium_path):
    with ExitStack() as stack:

        def open_phone(link, *flags):
            flags += "--use-fake-ui-for-media-stream", f"--host-resolver-rules=MAP {NAME} {LOOPBACK}"
            browser = chromium.browser_type.launch(
                executable_path=chromium_path, args=[*flags, "--no-proxy-server"]
            )
            page = stack.enter_context(closing(browser)).new_page(
                viewport={"width": 780, "height": 390}, has_touch=True, is_mobile=True
            )
            page.on("pageerror", errors.append)
            page.add_init_script(f"if (isSecureContext) {{ {COUNT_WAKE_LOCKS} }}")
            with pytest.raises(Error, match="ERR_CERT"):
                page.goto(link.replace(LOOPBACK, NAME))
            page.locator("#details-button").click()
            page.locator("#proceed-link").click()
            button(page, "Start camera").tap()
            return page

        errors = []
        expect.set_options(timeout=30_000)
        yield open_phone
    assert not errors


@contextmanager
def serving(port, phone_port):
    command = [sys.executable, "-c", "from vedette.main import main; main()", "serve", "--no-browser"]
    flags = ["--port", str(port), "--listen", LOOPBACK, "--phone-port", str(phone_port)]
    with subprocess.Popen(command + flags, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline()
            yield
        finally:
            process.kill()


def test_a_game_from_a_phone_alone_through_every_mishap(chromium, open_phone, tmp_path, data_folder):
    camera, ports = FakeCamera(tmp_path / "camera.mjpeg"), free_ports(2)
    with closing(chromium.new_context(base_url=f"http://{LOOPBACK}:{ports[0]}")) as context:
        laptop = context.new_page()

        def sees(world):
            return is_at(context.request.get(f"{game}/view").json(), world, "s1")

        with serving(*ports):
            binary = {"Content-Type": "application/octet-stream"}
            assert context.request.put("/api/draft/set-up.toml", data=SETUP, headers=binary).ok
            laptop.goto("/set-up/camera")
            button(laptop, "A phone").click()
            expect(laptop.get_by_role("dialog")).to_contain_text(re.compile("iPhone.*Android"))
            link = laptop.locator("dialog code").inner_text()
            flags = "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={camera.path}"
            phone = open_phone(link, *flags)
            expect(phone.get_by_text("720×480")).to_be_visible()
            expect(phone.locator(".tick")).to_have_count(6)
            expect(laptop.get_by_role("dialog")).to_be_hidden()
            expect(laptop.get_by_text("6 of 6 anchor cards found")).to_be_visible()

            laptop.get_by_role("navigation").get_by_role("link", name="Start").click()
            button(laptop, "Open the table").click()
            expect(button(laptop, "Cameras: Live")).to_be_visible()
            game = "/api/games/" + laptop.url.rpartition("/")[2]
            wait_until(lambda: sees(WORLD))

            # It goes on sending behind its dark screen, and is recorded.
            assert context.request.put(f"{game}/recording", data={"recording": True}).ok
            button(phone, "Dark screen").tap()
            camera.show(MOVED)
            wait_until(lambda: sees(MOVED))
            [saved] = (data_folder / "games").glob("*.vedette")
            [reel] = footage_folder(saved).glob("camera-1-*.nut")
            wait_until(lambda: reel.stat().st_size > 10_000)

            phone.context.set_offline(True)
            button(phone, "Phone 1: not sending", exact=False).tap()
            expect(phone.get_by_text("The laptop can't be reached")).to_be_visible()
            expect(button(laptop, "Cameras: Camera lost")).to_be_visible()
            camera.show(WORLD)
            phone.context.set_offline(False)
            wait_until(lambda: sees(WORLD))
            expect(button(laptop, "Cameras: Live")).to_be_visible()

            # Sleep takes the camera and the wake lock away, and the phone is turned meanwhile.
            camera.turn(MOVED)
            phone.evaluate(f"{TRACK}.stop(); locks[0].released = true")
            phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
            expect(phone.get_by_text("480×720")).to_be_visible()
            wait_until(lambda: sees(MOVED))
            assert phone.evaluate("locks.map((lock) => lock.released)") == [True, False]

        expect(phone.get_by_text("The laptop can't be reached")).to_be_visible()
        with serving(*ports):
            expect(phone.get_by_role("heading", name="Phone 1 Sending")).to_be_visible()
            expect(button(laptop, "Cameras: Live")).to_be_visible()
            wait_until(lambda: sees(MOVED))


def test_in_play_a_phone_is_added_changes_its_lens_and_is_removed(open_page, open_phone, client, open_games):
    game = client.post("/api/games", json={"setup": SETUP}).json()["id"]
    laptop = open_page(f"/game/{game}")
    button(laptop, "Cameras: Drawn map").click()
    button(laptop, "A phone").click()
    phone = open_phone(
        laptop.locator("dialog code").inner_text(), "--use-fake-device-for-media-stream=device-count=2"
    )
    expect(laptop.get_by_role("dialog", name="Cameras")).to_contain_text("Phone 1")
    expect(phone.get_by_text("No anchor card is in view")).to_be_visible()

    def lens_in_use():
        return open_games.open(game).battle.live_tracker.raw(0)[0].lens

    first = lens_in_use()
    [second] = phone.get_by_label("Lens").select_option(index=1)
    wait_until(lambda: lens_in_use() == second != first)

    button(laptop, "Remove Phone 1").click()
    expect(phone.get_by_text("The laptop is not using this phone")).to_be_visible()
    button(phone, "Join again").tap()
    expect(button(laptop, "Remove Phone 1")).to_be_visible()
    button(phone, "Stop").tap()
    expect(laptop.get_by_text("Phone 1 is sending no pictures").first).to_be_visible()
    assert phone.evaluate(f"{TRACK}.readyState") == "ended"


def test_sound_comes_from_the_phone_or_the_laptop_and_every_screen_says_so(
    chromium, chromium_path, server, open_page, open_phone, client, open_games
):
    def peaks():
        files = sorted(folder.glob("*.pcm"), key=lambda path: path.stat().st_mtime)
        return [int(np.fromfile(path, "<i2").max(initial=0)) for path in files]

    game = client.post("/api/games", json={"setup": SETUP}).json()["id"]
    folder, fake = footage_folder(open_games.open(game).battle.path), "--use-fake-device-for-media-stream"
    flags = [fake, "--use-fake-ui-for-media-stream"]
    with closing(chromium.browser_type.launch(executable_path=chromium_path, args=flags)) as browser:
        laptop, tv = browser.new_page(), open_page(f"/game/{game}/tv")
        laptop.goto(f"{server}/game/{game}")
        phone = open_phone(client.post(f"/api/games/{game}/camera-link").json()[0]["url"], fake)
        warning = button(laptop, "Cameras: Check the camera")
        expect(warning).to_be_visible()
        phone.get_by_role("switch", name="A second angle").tap()
        expect(button(laptop, "Cameras: Drawn map")).to_be_visible()

        button(laptop, "Menu").click()
        button(laptop, "Film and report").click()
        button(laptop, "Record").click()
        expect(button(laptop, "Stop")).to_be_visible()
        signs = [page.get_by_text("Sound is being recorded") for page in (laptop, tv, phone)]
        assert [sign.count() for sign in signs] == [0, 0, 0]
        laptop.get_by_label("Sound").select_option("Phone 1")
        for sign in signs:
            expect(sign.last).to_be_visible()
        wait_until(lambda: any(peak > 1000 for peak in peaks()))  # the fake microphone beeps

        laptop.get_by_label("Sound").select_option("")
        for sign in signs:
            expect(sign).to_be_hidden()
        earlier = len(peaks())
        laptop.get_by_label("Sound").select_option("the laptop")
        wait_until(lambda: any(peak > 1000 for peak in peaks()[earlier:]))
        button(laptop, "Stop").click()
        expect(signs[1]).to_be_hidden()
    with Footage(folder) as footage:
        assert footage.second_angle_at(footage.recorded[0][1])


def test_a_double_tap_adds_a_cameras_address_once(open_page, client, server):
    game = client.post("/api/games", json={"setup": SETUP}).json()["id"]
    laptop, asked = open_page(f"/game/{game}"), []
    laptop.route("**/sources", lambda route: asked.append(route))
    button(laptop, "Cameras: Drawn map").click()
    laptop.get_by_label("Camera's address").fill(server)
    button(laptop, "Add").dblclick()
    laptop.wait_for_timeout(500)
    [route] = asked
    route.continue_()
    expect(laptop.get_by_role("dialog")).to_contain_text("is a web page")
