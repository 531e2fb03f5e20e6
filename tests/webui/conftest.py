import os
import shutil

import pytest
from fastapi.testclient import TestClient
from starlette.datastructures import State

from battle.setup import parse_setup
from tests.webui.skirmish import SETUP, Script
from webui.app import create_app
from webui.guard import for_guests
from webui.listener import LOOPBACK, Listener, bind
from webui.open_games import OpenGames

SCREENS = {
    "laptop": {"viewport": {"width": 1366, "height": 768}},
    "phone": {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True},
    "tv": {"viewport": {"width": 1920, "height": 1080}},
}


@pytest.fixture
def open_games():
    open_games = OpenGames(addresses=lambda: [LOOPBACK])
    yield open_games
    open_games.close()


@pytest.fixture(scope="session")
def built_app():
    return create_app(OpenGames(list))


@pytest.fixture
def app(built_app, open_games):
    """Building the routes takes half a second, so tests share them and get all else afresh."""
    built_app.state, built_app.middleware_stack = State({"open_games": open_games}), None
    open_games.phone_listener.app = built_app
    return built_app


@pytest.fixture
def client(app):
    """The umpire's laptop, in this process."""
    with TestClient(app, base_url=f"http://{LOOPBACK}") as client:
        yield client


@pytest.fixture
def guest(app):
    """A phone that has no seat yet, in this process."""
    return TestClient(for_guests(app), base_url=f"http://{LOOPBACK}")


@pytest.fixture
def served(open_games):
    """A small game on the drawn map."""
    return open_games.create(parse_setup(SETUP, "skirmish.toml"))


@pytest.fixture
def umpire(client, served):
    return Script(client, served.id)


@pytest.fixture
def server(app):
    """The address of a real server on loopback."""
    listener = Listener(app, bind(LOOPBACK, 0))
    yield listener.url
    listener.close()


@pytest.fixture(scope="package")
def chromium_path():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium was not found on PATH.")
    return found


@pytest.fixture(scope="package")
def chromium(chromium_path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium, server):
    """Opens a path on a device of its own. Any error in its console fails the test."""
    contexts, errors = [], []

    def note(message):
        # Chromium logs every refusal as an error, though the page has dealt with it.
        expected = (
            "status of 4",
            "net::ERR_INTERNET_DISCONNECTED",
            "net::ERR_CONNECTION_REFUSED",
        )
        if message.type == "error" and not any(words in message.text for words in expected):
            errors.append(message.text)

    def open_page(path="/", screen="laptop"):
        contexts.append(chromium.new_context(base_url=server, reduced_motion="reduce", **SCREENS[screen]))
        page = contexts[-1].new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(path)
        return page

    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    yield open_page
    for context in contexts:
        context.close()
    assert not errors
