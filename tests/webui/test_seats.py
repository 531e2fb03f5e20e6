import json
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from fastapi.testclient import TestClient

from rules.errors import Refused
from tests.webui.skirmish import Script, seated
from webui import seats
from webui.app import create_app
from webui.guard import for_guests
from webui.listener import LOOPBACK
from webui.open_games import OpenGames


def test_phones_are_listened_for_only_while_phones_are_invited(open_games, client, umpire):
    assert client.get(f"{umpire.base}/invitations").json() == [] == open_games.phone_listener.urls
    link = umpire.links()["french"]
    assert open_games.phone_listener.urls == [f"http://{urlsplit(link).netloc}"]
    client.delete(f"{umpire.base}/invitations")
    assert open_games.phone_listener.urls == []


def test_a_token_is_exchanged_for_a_cookie_that_scripts_and_other_sites_cannot_use(guest, umpire, served):
    token = umpire.links()["french"].partition("#")[2]
    reply = guest.post("/api/join", json={"token": token})
    assert reply.json() == {"game": served.id, "seat": "french"}
    cookie = reply.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie and token not in cookie
    assert token.encode() not in served.battle.path.read_bytes()


def test_revoking_turns_out_one_seat_and_its_code(app, client, guest, umpire):
    links = umpire.links()
    french, russian = seated(app, links["french"]), seated(app, links["russian"])
    client.delete(f"{umpire.base}/invitations/french").raise_for_status()
    assert french.get(f"{umpire.base}/view").status_code == 401
    assert guest.post("/api/join", json={"token": links["french"].partition("#")[2]}).status_code == 401
    assert russian.get(f"{umpire.base}/view").status_code == 200
    assert seated(app, umpire.links()["french"]).get(f"{umpire.base}/view").status_code == 200


@pytest.mark.parametrize(("hours_later", "listener_opens"), [(0, True), (25, False)])
def test_a_seat_outlasts_a_restart_but_phones_are_let_in_again_only_that_night(
    app, open_games, guest, umpire, served, monkeypatch, hours_later, listener_opens
):
    phone = seated(app, umpire.links()["russian"])
    open_games.close()
    monkeypatch.setattr(seats, "EVENING", seats.EVENING - hours_later * 3600)
    with closing(OpenGames(lambda: [LOOPBACK])) as again:
        restarted = TestClient(for_guests(create_app(again)), base_url=guest.base_url)
        restarted.cookies = phone.cookies
        assert "umpire opens it again" in restarted.get(f"{umpire.base}/view").json()["detail"]
        again.open(served.id)
        assert bool(again.phone_listener.urls) == listener_opens
        assert Script(restarted, served.id).view()["seat"] == "russian"


def test_invitations_of_format_1_still_hold():
    kept = seats.Seats(Path(__file__).parents[1] / "battle/files-format-1/game.seats")
    assert (kept.port, kept.exchange("a-token")) == (8813, ("french", "a-cookie"))


def test_invitations_of_format_1_gain_a_cameras_and_lose_nothing(tmp_path):
    path = tmp_path / "game.seats"
    path.write_bytes((Path(__file__).parents[1] / "battle/files-format-1/game.seats").read_bytes())
    (old := seats.Seats(path)).invite(["french"], 8813)
    new = seats.Seats(path)
    assert (new.camera_token, new.exchange("a-token")) == (old.camera_token, ("french", "a-cookie"))
    assert json.loads(path.read_bytes())["format"] == 2


def test_invitations_of_format_2_still_hold():
    kept = seats.Seats(Path(__file__).with_name("format-2") / "game.seats")
    assert (kept.port, kept.exchange("a-token")) == (8813, ("french", "a-cookie"))
    assert kept.camera_token == "a-camera-token"


def test_newer_invitations_are_refused_unharmed(tmp_path):
    path = tmp_path / "game.seats"
    path.write_text(text := json.dumps({"format": 3, "tickets": ["of", "another", "shape"]}))
    with pytest.raises(Refused, match="newer Vedette"):
        seats.Seats(path).invite(["french"], 1)
    assert path.read_text() == text


def test_with_no_network_the_umpire_is_told_what_to_do():
    with pytest.raises(Refused, match="same Wi-Fi"):
        OpenGames(list).phone_listener.open(0)


def test_a_seated_phone_at_the_bare_address_is_led_to_its_game(app, client, guest, served, umpire):
    phone = seated(app, umpire.links()["french"])
    assert phone.get("/", follow_redirects=False).headers["location"] == f"/game/{served.id}"
    assert [device.get("/", follow_redirects=False).status_code for device in (guest, client)] == [200, 200]
