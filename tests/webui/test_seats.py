import json
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr
import pytest
from fastapi.testclient import TestClient

from rules.errors import Refused
from tests.webui.skirmish import Script, seated
from webui import seats
from webui.app import create_app
from webui.door import hall_addresses
from webui.guard import for_guests
from webui.hall import Hall
from webui.listener import LOOPBACK


def test_the_door_is_open_only_while_phones_are_invited(hall, client, umpire):
    assert client.get(f"{umpire.base}/invitations").json() == [] == hall.door.urls
    link = umpire.links()["french"]
    assert hall.door.urls == [f"http://{urlsplit(link).netloc}"]
    client.delete(f"{umpire.base}/invitations")
    assert hall.door.urls == []


def test_a_token_is_exchanged_for_a_cookie_that_scripts_and_other_sites_cannot_use(guest, umpire, room):
    token = umpire.links()["french"].partition("#")[2]
    reply = guest.post("/api/join", json={"token": token})
    assert reply.json() == {"game": room.id, "seat": "french"}
    cookie = reply.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie and token not in cookie
    assert token.encode() not in room.battle.path.read_bytes()


def test_revoking_turns_out_one_seat_and_its_code(app, client, guest, umpire):
    links = umpire.links()
    french, russian = seated(app, links["french"]), seated(app, links["russian"])
    client.delete(f"{umpire.base}/invitations/french").raise_for_status()
    assert french.get(f"{umpire.base}/view").status_code == 401
    assert guest.post("/api/join", json={"token": links["french"].partition("#")[2]}).status_code == 401
    assert russian.get(f"{umpire.base}/view").status_code == 200
    assert seated(app, umpire.links()["french"]).get(f"{umpire.base}/view").status_code == 200


@pytest.mark.parametrize(("hours_later", "door_opens"), [(0, True), (25, False)])
def test_a_seat_outlasts_a_restart_but_the_door_reopens_only_that_night(
    app, hall, guest, umpire, room, monkeypatch, hours_later, door_opens
):
    phone = seated(app, umpire.links()["russian"])
    hall.close()
    monkeypatch.setattr(seats, "EVENING", seats.EVENING - hours_later * 3600)
    with closing(Hall(lambda: [LOOPBACK])) as again:
        restarted = TestClient(for_guests(create_app(again)), base_url=guest.base_url)
        restarted.cookies = phone.cookies
        assert "umpire opens it again" in restarted.get(f"{umpire.base}/view").json()["detail"]
        again.open(room.id)
        assert bool(again.door.urls) == door_opens
        assert Script(restarted, room.id).view()["seat"] == "russian"


def test_invitations_of_format_1_still_hold():
    kept = seats.Seats(Path(__file__).parents[1] / "battle/files-format-1/game.seats")
    assert (kept.port, kept.exchange("a-token")) == (8813, ("french", "a-cookie"))


def test_newer_invitations_are_refused_unharmed(tmp_path):
    path = tmp_path / "game.seats"
    path.write_text(text := json.dumps({"format": 2, "tickets": ["of", "another", "shape"]}))
    with pytest.raises(Refused, match="newer Vedette"):
        seats.Seats(path).invite(["french"], 1)
    assert path.read_text() == text


def test_with_no_network_the_umpire_is_told_what_to_do():
    with pytest.raises(Refused, match="same Wi-Fi"):
        Hall(list).door.open(0)


def test_the_halls_network_comes_first_and_a_public_address_never():
    named = {
        "docker0": "172.17.0.1",
        "lo": "127.0.0.1",
        "eth0": "169.254.3.4",
        "ppp0": "93.184.216.34",
        "wlan0": "192.168.1.20",
    }
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in named.items()]
    adapters.append(ifaddr.Adapter("v6", "v6", [ifaddr.IP(("fe80::1", 0, 0), 64, "v6")]))
    assert hall_addresses(adapters) == ["192.168.1.20", "172.17.0.1"]
