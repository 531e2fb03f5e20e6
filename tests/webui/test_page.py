"""A page's WebSocket."""

import pytest

from tests.webui.skirmish import VOLLEY, seated
from webui import page
from webui.limits import BURST


def connect(device, umpire, query=""):
    return device.websocket_connect(f"ws://127.0.0.1{umpire.base}/live{query}")


def hear(socket):
    while (message := socket.receive_json())["kind"] == "beat":
        pass
    return message


def test_a_page_is_shown_its_focus_and_then_each_change(client, umpire):
    umpire.open_fire()
    with connect(client, umpire) as socket:
        socket.send_json({"serial": 7, "focus": {"unit": "line"}})
        update = hear(socket)
        assert update["serial"] == 7
        assert VOLLEY["key"] in [action["key"] for action in update["view"]["unit_actions"]]
        socket.send_json({"got": "view"})
        umpire.do("declare", **VOLLEY)
        assert hear(socket)["view"]["prompt"]["kind"] == "roll"


def test_a_page_that_stops_reading_costs_nothing_and_wakes_to_the_newest_view(client, umpire, monkeypatch):
    made, update = [], page.update
    monkeypatch.setattr(page, "update", lambda who, look: made.append(who.seat) or update(who, look))
    with connect(client, umpire, "?seat=public") as asleep, connect(client, umpire) as awake:
        asleep.send_json({})
        hear(asleep)
        newest = umpire.open_fire()["revision"]
        awake.send_json({})
        assert hear(awake)["view"]["revision"] == newest
        assert made.count("public") == 1
        asleep.send_json({"got": "view"})
        assert hear(asleep)["view"]["revision"] == newest


def test_a_socket_needs_a_seat_and_ends_with_it(app, client, guest, umpire):
    with connect(guest, umpire) as socket:
        assert hear(socket)["kind"] == "refused"
    phone = seated(app, umpire.links()["french"])
    with connect(phone, umpire, "?seat=umpire") as socket:
        assert hear(socket)["kind"] == "refused"
    with connect(phone, umpire) as socket:
        socket.send_json({})
        assert hear(socket)["view"]["seat"] == "french"
        client.delete(f"{umpire.base}/invitations/french")
        assert "no seat" in hear(socket)["detail"]


@pytest.mark.parametrize(
    "text", ["{", '{"focus": {"scale": NaN}}', '{"focus": {"path": [[1e999, 0]]}}', "[]"]
)
def test_a_garbled_message_ends_only_its_own_socket(client, umpire, text):
    with connect(client, umpire) as socket:
        socket.send_text(text)
        assert "did not understand" in hear(socket)["detail"]
    assert umpire.view()["revision"] == 1


def test_a_flood_of_messages_is_cut_off(client, umpire):
    with connect(client, umpire) as socket:
        for _ in range(5 * BURST):
            socket.send_json({"got": "view"})
        assert "too many messages" in hear(socket)["detail"]


def test_a_full_game_keeps_further_phones_waiting_but_not_the_laptop(app, client, umpire, monkeypatch):
    monkeypatch.setattr("webui.routes.live.MOST_PAGES", 1)
    phone = seated(app, umpire.links()["french"])
    with connect(phone, umpire) as first:
        first.send_json({})
        assert hear(first)["kind"] == "update"
        with connect(phone, umpire) as second, connect(client, umpire) as laptop:
            assert "which is the limit" in hear(second)["detail"]
            laptop.send_json({})
            assert hear(laptop)["kind"] == "update"


def test_phones_wait_for_a_game_that_is_put_away(app, client, umpire):
    with connect(seated(app, umpire.links()["french"]), umpire) as socket:
        socket.send_json({})
        hear(socket)
        client.post(f"{umpire.base}/put-away")
        assert hear(socket)["kind"] == "wait"
