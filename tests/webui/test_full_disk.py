"""A change that can't be saved is refused with 507, and is not made."""

import errno
import sqlite3
from importlib.resources import files

import cv2
import pytest

from battle.saved.chosen_sources import recall_sources
from battle.setup import load_setup
from tests.webui.skirmish import VOLLEY, Script

SAMPLE = files("sample_footage") / "retreat"


def fill_disk(served, monkeypatch, journal=True):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def reads_only(action, *_):
        return sqlite3.SQLITE_DENY if action in (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE) else 0

    monkeypatch.setattr("os.fsync", no_room)
    if journal:
        served.battle._journal._db.set_authorizer(reads_only)


def test_no_route_of_play_changes_the_game(client, served, umpire, monkeypatch):
    umpire.open_fire()
    umpire.do("declare", **VOLLEY, app_dice=True)
    before = umpire.do("undo")
    fill_disk(served, monkeypatch)
    change = {"revision": before["revision"]}
    for method, route, body in [
        ("POST", "declare", change | VOLLEY),
        ("POST", "undo", change),
        ("POST", "redo", change),
        ("POST", "correct", change),
        ("POST", "edits", change | {"unit": "line", "values": {"chips": 1}}),
        ("POST", "place", {"places": {"line-a": {"x": 9, "y": 9}}}),
        ("POST", "disputes", {"a": "line", "b": "jaegers"}),
        ("PUT", "settings", {"units": "cm"}),
    ]:
        assert client.request(method, f"{umpire.base}/{route}", json=body).status_code == 507, route
        assert umpire.view() == before, route


def test_an_invitation_opens_no_listener(client, open_games, served, umpire, monkeypatch):
    fill_disk(served, monkeypatch)
    assert client.post(f"{umpire.base}/invitations").status_code == 507
    assert (served.seats.invited, open_games.phone_listener.urls) == (False, [])


@pytest.fixture
def photographed(open_games):
    return open_games.create(load_setup(SAMPLE / "setup.toml"))


def test_a_photo_moves_no_stand(client, photographed, monkeypatch):
    umpire = Script(client, photographed.id)
    before = umpire.view()
    fill_disk(photographed, monkeypatch)
    assert client.post(f"{umpire.base}/photo", content=(SAMPLE / "table.jpg").read_bytes()).status_code == 507
    assert umpire.view() == before


def test_a_photo_that_cannot_be_measured_is_not_kept(client, photographed):
    corner = cv2.imencode(".jpg", cv2.imread(str(SAMPLE / "table.jpg"))[400:700, 400:800])[1].tobytes()
    assert client.post(f"/api/games/{photographed.id}/photo", content=corner).status_code == 400
    assert photographed.battle._journal.last_photo() is None


def test_the_cameras_and_the_last_photo_stay(client, photographed, monkeypatch):
    battle, journal = photographed.battle, photographed.battle._journal
    with journal.saving():
        journal.set_last_photo(b"the last photo")
    fill_disk(photographed, monkeypatch, journal=False)
    reply = client.put(f"/api/games/{photographed.id}/sources", json={"sources": [str(SAMPLE / "table.jpg")]})
    assert (reply.status_code, battle.view("umpire").cameras) == (507, [])
    assert (recall_sources(battle.path), journal.last_photo()) == ([], b"the last photo")
