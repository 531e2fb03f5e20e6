"""A game is put away or deleted just after a request has been let in to it."""

import threading

import pytest

from battle.live import game_cameras
from battle.saved.journal import Journal
from tests.webui.skirmish import VOLLEY
from webui import access
from webui.demo import SAMPLES

ENDS = {"a": "line", "b": "jaegers"}
CHANGES = [
    ("POST", "declare", {"revision": 5, **VOLLEY}),
    ("POST", "answer", {"revision": 5}),
    ("POST", "undo", {"revision": 5}),
    ("POST", "redo", {"revision": 5}),
    ("POST", "edit", {"revision": 5, "unit": "line", "key": "rounds", "value": 1}),
    ("POST", "correct", {"revision": 5}),
    ("POST", "place", {"places": {"line-a": {"x": 5, "y": 5}}}),
    ("POST", "measure", ENDS),
    ("POST", "disputes", ENDS),
    ("POST", "disputes/1/settle", {"tape": 3}),
    ("POST", "live", {}),
    ("GET", "view", None),
    ("PUT", "settings", {}),
    ("PUT", "sources", {"sources": [str(SAMPLES / "retreat" / "clip.mp4")]}),
    ("PUT", "recording", {"recording": True}),
    ("POST", "films/full/job", {}),
    ("POST", "invitations", None),
    ("DELETE", "invitations", None),
    ("DELETE", "invitations/french", None),
]
READINGS = ["picture", "films", "films/full", "replay", "replay/1", "report/csv", "disputes/1/card"]


@pytest.fixture(params=["put_away", "delete"])
def overtaken(request, app, open_games, umpire, served, monkeypatch):
    assert umpire.open_fire()["revision"] == 5
    who = access.Visitor(served, "umpire", "umpire", None)
    monkeypatch.setitem(app.dependency_overrides, access.visitor, lambda: who)
    getattr(open_games, request.param)(served.id)


def test_a_late_change_is_refused_and_leaves_nothing_behind(overtaken, client, open_games, umpire, served):
    def running():
        return {thread for thread in threading.enumerate() if "AnyIO" not in thread.name}

    def files():
        return {path: path.read_bytes() for path in served.battle.path.parent.iterdir()}

    before, threads = files(), running()
    for method, route, body in CHANGES:
        reply = client.request(method, f"{umpire.base}/{route}", json=body)
        assert (reply.status_code, "put away" in reply.text) == (409, True), route
    assert (files(), open_games.phone_listener.urls) == (before, [])
    assert running() <= threads


def test_a_late_reading_is_answered_or_refused(overtaken, client, umpire):
    for route in READINGS:
        assert client.get(f"{umpire.base}/{route}").status_code < 500, route


@pytest.mark.parametrize(("saved_first", "status"), [(False, 409), (True, 200)])
def test_an_overtaken_photo_is_kept_only_if_accepted(client, open_games, monkeypatch, saved_first, status):
    setup = (SAMPLES / "retreat" / "setup.toml").read_text(encoding="utf-8")
    served = open_games.open(client.post("/api/games", json={"setup": setup}).json()["id"])

    def put_away(photo):
        open_games.put_away(served.id)
        return photo

    step = (served.battle.live_tracker, "send_photo") if saved_first else (game_cameras, "stripped_photo")
    with monkeypatch.context() as overtaken:
        overtaken.setattr(*step, put_away)
        photo = (SAMPLES / "retreat" / "table.jpg").read_bytes()
        assert client.post(f"/api/games/{served.id}/photo", content=photo).status_code == status
    with Journal(served.battle.path) as journal:
        assert bool(journal.last_photo()) == saved_first
