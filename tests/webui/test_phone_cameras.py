import time
from pathlib import Path

import cv2
import numpy as np
import pytest
from fastapi.testclient import TestClient

from battle.film.footage import footage_folder
from battle.live import game_cameras
from battle.saved.chosen_sources import recall_sources
from tests.webui.filming import MOVED, SETUP, WORLD, is_at, jpeg_of
from tests.webui.skirmish import Script, seated
from tests.webui.test_access import let_in, statuses
from vision.live_tracker import LiveTracker
from vision.sources import open_source
from vision.sources.phones import new_phone
from webui import phone_cameras
from webui.guard import for_cameras
from webui.limits import FRAME_BYTES
from webui.listener import LOOPBACK


def blank(width, height):
    return cv2.imencode(".jpg", np.zeros((height, width), np.uint8))[1].tobytes()


class Phone:
    def __init__(self, app, link, device):
        self.client = TestClient(for_cameras(app), base_url=f"https://{LOOPBACK}")
        self.token, self.device, self.source = link.partition("#")[2], device, ""

    def join(self):
        asked = {"token": self.token, "device": self.device, "source": self.source}
        reply = self.client.post("/api/camera/join", json=asked)
        self.source = reply.json().get("source", self.source)
        return reply

    def send(self, jpeg=None, lens=""):
        headers = {"camera-source": self.source, "camera-device": self.device, "camera-lens": lens}
        return self.client.post("/api/camera/frame", content=jpeg or blank(64, 48), headers=headers)


@pytest.fixture
def table(client):
    return Script(client, client.post("/api/games", json={"setup": SETUP}).json()["id"])


@pytest.fixture
def joined(app, table):
    def joined(device="a"):
        phone = Phone(app, table.links()["camera"], device)
        phone.join().raise_for_status()
        return phone

    return joined


def names(table):
    return [camera["name"] for camera in table.view()["cameras"]]


def send_until(condition, *phones, jpeg, lens=""):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        for phone in phones:
            phone.send(jpeg, lens).raise_for_status()
        time.sleep(0.1)


def test_a_phone_joins_even_if_there_is_no_room_to_go_on_recording(
    client, open_games, table, joined, monkeypatch
):
    joined("a")
    client.put(f"{table.base}/recording", json={"recording": True}).raise_for_status()
    [served] = open_games.served_games.values()
    stop = served.recorder.stop

    def stop_and_fill_the_disk():
        stop()
        monkeypatch.setattr("battle.film.recorder._free_bytes", lambda folder: 1_000_000)

    monkeypatch.setattr(served.recorder, "stop", stop_and_fill_the_disk)
    joined("b")
    status = served.recorder.status()
    assert names(table) == ["Phone 1", "Phone 2"]
    assert not status.recording and "1 MB of the disk is free" in status.warning


def test_two_phones_are_two_cameras_and_each_is_recorded(client, open_games, table, joined):
    phones = joined("a"), joined("b")
    assert table.links()["camera"].startswith(f"https://{LOOPBACK}:") and names(table) == [
        "Phone 1",
        "Phone 2",
    ]
    client.put(f"{table.base}/recording", json={"recording": True}).raise_for_status()
    for world in (WORLD, MOVED):
        send_until(lambda world=world: is_at(table.view(), world, "s1"), *phones, jpeg=jpeg_of(world))
    [served] = open_games.served_games.values()
    assert {reel.name[:8] for reel in footage_folder(served.battle.path).glob("*.nut")} == {
        "camera-1",
        "camera-2",
    }
    key = phones[0].source.rpartition(":")[2]
    assert key not in str(table.view()) and key.encode() not in served.battle.path.read_bytes()


def test_a_cameras_typed_height_leaves_with_it(app, client, monkeypatch):
    def noting(roster, sources, priors=(), **options):
        heights[:] = [prior.height for prior in priors]
        return LiveTracker(roster, sources, priors, **options)

    heights = []
    monkeypatch.setattr(game_cameras, "LiveTracker", noting)
    setup = SETUP + "[[cameras]]\nheight = 63\n[[cameras]]\nheight = 40\n"
    table = Script(client, client.post("/api/games", json={"setup": setup}).json()["id"])
    for device in "ab":
        Phone(app, table.links()["camera"], device).join().raise_for_status()
    assert heights == [63, 40]
    client.delete(f"{table.base}/sources/0").raise_for_status()
    assert heights == [40]
    client.post(f"{table.base}/put-away").raise_for_status()
    heights.clear()
    assert (names(table), heights) == (["Phone 2"], [40])
    Phone(app, table.links()["camera"], "c").join().raise_for_status()
    assert heights == [40, None]
    client.put(f"{table.base}/sources", json={"sources": [new_phone([])]}).raise_for_status()
    assert heights == [63]


def test_another_lens_is_fitted_afresh_even_if_its_picture_is_the_same(open_games, table, joined):
    phone, jpeg = joined(), jpeg_of(WORLD)
    live_tracker = next(iter(open_games.served_games.values())).battle.live_tracker
    send_until(live_tracker.views, phone, jpeg=jpeg)
    first = live_tracker.views()[0].camera
    send_until(
        lambda: any(view.camera is not first for view in live_tracker.views()), phone, jpeg=jpeg, lens="wide"
    )


def test_a_camera_can_send_pictures_and_nothing_else(app, guest, table, joined):
    phone, game = joined(), table.base.rpartition("/")[2]
    phone.client.cookies = seated(app, table.links()["umpire"]).cookies
    assert let_in(statuses(app, phone.client, game)) == {
        "join_as_camera",
        "send_frame",
        "send_phone_sound",
        "read_phone_aim",
    }
    assert [phone.client.get(path).status_code for path in ("/camera", f"/game/{game}")] == [200, 403]
    for secret in (phone.token, phone.source):
        assert guest.post("/api/join", json={"token": secret}).status_code == 401
        guest.cookies.set(f"seat-{game}", secret)
        assert guest.get(f"{table.base}/view").status_code == 401


def test_only_the_cameras_own_invitation_makes_a_camera(app, table, joined):
    joined()
    for link in (table.links()["umpire"], "#", "#made-up"):
        phone = Phone(app, link, "b")
        phone.source = "phone:1:" + "x" * 22
        assert (phone.join().status_code, phone.send().status_code) == (401, 401)


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"not a picture", 400, "no JPEG"),
        (blank(8, 8), 400, "too small"),
        (blank(8000, 6000), 400, "36 megapixels"),
        (bytes(FRAME_BYTES + 1), 413, "12 MB"),
    ],
    ids=["text", "tiny", "huge", "heavy"],
)
def test_a_picture_beyond_the_limits_is_refused(joined, body, status, words):
    reply = joined().send(body)
    assert reply.status_code == status and words in reply.json()["detail"]


def test_pictures_that_come_too_fast_are_refused(monkeypatch, joined):
    rate_limit = phone_cameras.RateLimit(lambda: 0.0, burst=2)
    monkeypatch.setattr(
        phone_cameras, "_Sender", lambda made=phone_cameras._Sender: made(rate_limit=rate_limit)
    )
    phone = joined()
    assert [phone.send().status_code for _ in range(3)] == [204, 204, 429]


def test_a_phone_keeps_its_place_unless_it_has_abandoned_it(monkeypatch, table, joined):
    first = joined("a")
    assert joined("a").source == first.source
    monkeypatch.setattr(phone_cameras, "ABANDONED_SECONDS", -1)
    assert joined("b").source == first.source and names(table) == ["Phone 1"]
    monkeypatch.setattr(phone_cameras, "ABANDONED_SECONDS", 600)
    assert first.send().status_code == 409
    assert first.join().json()["name"] == "Phone 2" and first.send().status_code == 204


@pytest.mark.parametrize("route", ["invitations/camera", "invitations"])
def test_a_phone_turned_out_stays_out_even_of_the_next_set_up(app, client, route):
    client.put("/api/draft/set-up.toml", content=SETUP, headers={"Content-Type": "application/octet-stream"})
    phone = Phone(app, client.post("/api/draft/camera-link").json()[0]["url"], "a")
    assert phone.join().json()["name"] == "Phone 1"
    table = Script(client, client.post("/api/draft/start", json={}).json()["id"])
    assert (phone.join().status_code, phone.send().status_code) == (200, 204)
    later = Phone(app, table.links()["camera"], "b")

    client.delete(f"{table.base}/{route}").raise_for_status()
    assert names(table) == [] == client.post("/api/draft", json={"rules": "retreat"}).json()["cameras"]
    assert [reply.status_code for reply in (phone.send(), phone.join(), later.join())] == [401] * 3


def test_cameras_are_listened_for_only_while_a_table_needs_them(client, open_games, table, app):
    def listening():
        open_games.phone_cameras.follow_need()
        return bool(open_games.phone_cameras.listener.urls)

    assert not listening()
    phone = Phone(app, client.post(f"{table.base}/camera-link").json()[0]["url"], "a")
    assert listening() and not open_games.phone_listener.urls
    phone.join()
    client.post(f"{table.base}/put-away")
    assert not listening() and phone.send().status_code == 401
    assert names(table) == ["Phone 1"] and listening() and phone.send().status_code == 204


def test_a_game_without_anchors_takes_no_phone(app, umpire):
    assert "no anchor cards" in Phone(app, umpire.links()["camera"], "a").join().json()["detail"]


def test_a_phone_takes_a_photos_place_and_no_file_can_be_added(client, table, joined, tmp_path):
    (photo := tmp_path / "table.jpg").write_bytes(jpeg_of(WORLD))
    assert client.post(f"{table.base}/sources", json={"source": str(photo)}).status_code == 400
    client.put(f"{table.base}/sources", json={"sources": [str(photo)]}).raise_for_status()
    joined()
    assert names(table) == ["Phone 1"]
    assert [client.delete(f"{table.base}/sources/0").status_code for _ in range(2)] == [204, 400]


def test_a_phone_chosen_in_format_2_is_still_one():
    [source] = recall_sources(Path(__file__).with_name("format-2") / "game.vedette")
    assert (open_source(source).kind, open_source(source).name) == ("phone", "Phone 1")
