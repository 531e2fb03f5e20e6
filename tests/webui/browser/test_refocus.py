"""A stand-in webcam is focused again from the set-up and from the game."""

import time
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import pytest
from playwright.sync_api import expect

from support.pictures import expose, render
from tests.webui.browser.driving import button
from tests.webui.browser.waiting import wait_until
from tests.webui.filming import SETUP, WORLD
from vision.sources import focus

BINARY = {"Content-Type": "application/octet-stream"}


@pytest.fixture
def focusings(monkeypatch):
    """Plugs in a camera, and gives each setting of its autofocus."""
    settings, picture = [], render(WORLD.camera, WORLD.cards())

    def read():
        time.sleep(0.1)
        return True, cv2.cvtColor(expose(picture, time.monotonic()).grey, cv2.COLOR_GRAY2BGR)

    def set_to(key, value):
        if key == cv2.CAP_PROP_AUTOFOCUS:
            settings.append(value)
        return True

    webcam = SimpleNamespace(
        isOpened=lambda: True, read=read, set=set_to, get=lambda _: 1, release=lambda: None
    )
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: webcam)
    listed = [SimpleNamespace(index=0, name="Brio")]
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda _: listed)
    monkeypatch.setattr(focus, "MOST_SECONDS", 0.2)
    return settings


def test_a_webcam_is_refocused_while_aiming_and_in_play(focusings, open_page):
    page = open_page()
    assert page.request.put("/api/draft/set-up.toml", data=SETUP, headers=BINARY).ok
    page.goto("/set-up/camera")
    button(page, "Brio", exact=False).click()
    button(page, "Refocus").click()
    wait_until(lambda: focusings == [1, 0, 1, 0])

    page.get_by_role("navigation").get_by_role("link", name="Start").click()
    button(page, "Open the table").click()
    button(page, "Cameras: Live").click()
    focusings.clear()
    button(page, "Refocus").click()
    wait_until(lambda: focusings == [1, 0])
    expect(button(page, "Refocus")).to_be_enabled()
