"""A small game on the drawn map, and a script's way of playing it through the API."""

from fastapi.testclient import TestClient

from webui.guard import for_guests
from webui.listener import LOOPBACK


def _unit(id, side, name, x, y, facing):
    return f"""
[[units]]
id = "{id}"
side = "{side}"
type = "infantry"
name = "{name}"
stands = [{{ id = "{id}-a", size = [3, 1], figures = 6, wounded = 1, at = [{x}, {y}], facing = {facing} }}]
"""


SETUP = (
    """
format = 1
rules = "retreat"
name = "Skirmish <b>& Co</b>"
table = { size = [48, 36] }
terrain = [{ kind = "road", outline = [[0, 12], [48, 12], [48, 18], [0, 18]] }]
"""
    + _unit("line", "french", "Line", 20, 15, 0)
    + _unit("rear", "french", "Rearguard", 8, 15, 90)
    + _unit("jaegers", "russian", "Jägers", 20, 21, 180)
    + """
[[units]]
id = "ney"
side = "french"
type = "officer"
stands = [{ id = "ney-a", diameter = 1, at = [20, 12.5] }]
"""
)
VOLLEY = {"unit": "line", "key": "fire:musket:jaegers"}


class Script:
    """One device's requests about one game."""

    def __init__(self, client, game):
        self.client, self.base = client, f"/api/games/{game}"

    def view(self, **query):
        return self.client.get(f"{self.base}/view", params=query).raise_for_status().json()

    def attempt(self, route, **body):
        return self.client.post(f"{self.base}/{route}", json={"revision": self.view()["revision"], **body})

    def do(self, route, **body):
        reply = self.attempt(route, **body)
        assert reply.status_code == 200, reply.text
        return self.view()

    def open_fire(self):
        """Plays up to the first activation, with a card that changes nothing."""
        self.do("declare", key="start", app_dice=True)
        self.do("declare", key="card")
        self.do("answer", answer={"choice": "C9"})
        return self.do("answer", answer={"dice": [1]})

    def links(self):
        invitations = self.client.post(f"{self.base}/invitations").raise_for_status().json()
        return {each["seat"]: each["links"][0]["url"] for each in invitations}


def seated(app, link):
    """A phone that has scanned a QR code."""
    phone = TestClient(for_guests(app), base_url=f"http://{LOOPBACK}")
    phone.post("/api/join", json={"token": link.partition("#")[2]}).raise_for_status()
    return phone
