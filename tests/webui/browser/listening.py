"""Stands in for a browser's voices, which a test machine lacks, and keeps what they were given."""

import json
import time

from tests.webui.browser.driving import button

ONLINE = {"name": "Cloud", "lang": "en-US", "localService": False, "default": True}
FRENCH = {"name": "Amélie", "lang": "fr-FR", "localService": True, "default": False}
OFFLINE = {"name": "Daniel", "lang": "en-GB", "localService": True, "default": False}

_VOICES = """(voices) => {
    Object.assign(window, { said: [], notes: 0, SpeechSynthesisUtterance: function (text) { this.text = text; } });
    const speak = (utterance) => {
        said.push([utterance.voice.name, utterance.text]);
        setTimeout(() => utterance.onend?.());
    };
    const value = { speak, cancel() {}, addEventListener() {}, getVoices: () => voices };
    Object.defineProperty(window, "speechSynthesis", { value });
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); };
}"""


class Listener:
    """Turns a page's speech on."""

    def __init__(self, page, voices=(ONLINE, FRENCH, OFFLINE), earphones=False):
        self.page = page
        page.add_init_script(f"({_VOICES})({json.dumps(voices)})")
        page.reload()
        if page.viewport_size["width"] < 600:
            button(page, "Menu").click()
        button(page, "Speech").click()
        page.get_by_role("switch", name="Speak on this screen").click()
        if earphones:
            page.get_by_role("switch", name="I am wearing earphones").click()
        page.keyboard.press("Escape")

    @property
    def heard(self):
        said = self.page.evaluate("said")
        assert {voice for voice, _ in said} <= {OFFLINE["name"]}
        return [text for _, text in said]

    def hears(self, phrase):
        deadline = time.monotonic() + 20
        while not any(phrase in text for text in self.heard):
            assert time.monotonic() < deadline, self.heard
            self.page.wait_for_timeout(50)
