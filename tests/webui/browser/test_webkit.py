"""The game's and the camera's pages in Safari's engine, through WebKitGTK's WebDriver on a virtual screen."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import suppress

import httpx2
import pytest

from tests.webui.browser.waiting import free_ports, wait_until
from tests.webui.filming import SETUP
from tests.webui.skirmish import Script
from webui.listener import LOOPBACK

HEADLESS = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}  # there is no graphics card to draw with
CAPABILITIES = {
    "acceptInsecureCerts": True,
    "webkitgtk:browserOptions": {"args": ["--automation", "--enable-mock-capture-devices=true"]},
}
PRESS = """
    const button = [...document.querySelectorAll("button")].find((each) => each.innerText.includes(arguments[0]));
    button?.click();
    return !!button;
"""


class WebKit:
    def __init__(self, driver):
        self._driver, self._session = driver, ""
        self._session = "/" + self._ask("", capabilities={"alwaysMatch": CAPABILITIES})["sessionId"]

    def _ask(self, path, **body):
        reply = self._driver.post(f"/session{self._session}{path}", json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def go(self, url):
        self._ask("/url", url=url)

    def run(self, script, *arguments):
        return self._ask("/execute/sync", script=script, args=arguments)

    def press(self, words):
        wait_until(lambda: self.run(PRESS, words))

    def wait_for(self, words):
        wait_until(lambda: words in self.run("return document.body.innerText"))


def is_listening(port):
    with suppress(OSError), socket.create_connection((LOOPBACK, port)):
        return True
    return False


@pytest.fixture
def webkit(tmp_path):
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install webkit2gtk-driver and xvfb.")
    [port] = free_ports(1)
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--host={LOOPBACK}", f"--port={port}"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), **HEADLESS}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            wait_until(lambda: is_listening(port))
            with httpx2.Client(base_url=f"http://{LOOPBACK}:{port}", timeout=90, trust_env=False) as driver:
                yield WebKit(driver)
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def test_a_player_takes_a_seat_and_fires_in_webkit(webkit, umpire, served):
    umpire.open_fire()
    before = len(umpire.view()["log"])
    webkit.go(umpire.links()["french"])
    webkit.press("Line")
    assert "Chrome" not in webkit.run("return navigator.userAgent")
    assert webkit.run("return document.querySelector('.overlay').getBoundingClientRect().width") > 100
    webkit.press("Fire muskets")
    webkit.press("Use my own dice")
    wait_until(lambda: umpire.view()["prompt"])
    webkit.press("Roll")
    wait_until(lambda: any(line["dice"] for line in umpire.view()["log"][before:]))
    served.seats.revoke("french")
    webkit.wait_for("This device has no seat")


def test_webkits_mock_camera_sends_pictures(webkit, client):
    table = Script(client, client.post("/api/games", json={"setup": SETUP}).json()["id"])
    webkit.go(table.links()["camera"])
    webkit.press("Start camera")
    webkit.wait_for("No anchor card is in view")
    wait_until(lambda: [camera["state"] for camera in table.view()["cameras"]] == ["live"])
