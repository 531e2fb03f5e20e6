"""Every route is tried, so a new one is for the laptop alone until it is listed here."""

import re

import pytest
from starlette.websockets import WebSocketDisconnect

from tests.webui.skirmish import VOLLEY, Script, seated

WATCHERS = {
    *("view", "picture", "look_once", "measure", "card", "photo", "fetch_film", "fetch_report"),
    *("replay_steps", "replay_frame", "replay_picture", "whole_log", "list_films", "fetch_verdict", "inset"),
    *("magnified", "game_reference"),
    *("read_broadcast", "remark_photo", "fetch_title_picture"),
}
PLAYERS = WATCHERS | {
    "declare",
    "answer",
    "place",
    "formation",
    "undo",
    "send_photo",
    "dispute",
    "challenge_call",
    "dispute_choices",
    "challenge_verdict",
    "send_close_up",
    *("picture_for_corners", "tap_corners"),
    *("add_note", "add_photo", "delete_remark"),
    *("fire_everything", "stop_firing", "use_own_dice"),
    *("book_move", "let_computer_go_on", "use_tool", "run_clock", "set_clocks"),
}
UMPIRES = PLAYERS | {
    *("redo", "edit_books", "edit_books_at_once", "correct_places", "change_settings", "settle"),
    *("set_recording", "make_film", "cancel_film", "list_moments", "change_moment"),
}
ALLOWED = {"public": WATCHERS, "french": PLAYERS, "umpire": UMPIRES}


def statuses(app, device, game, **options):
    """The status of every route. No request has a body that could be acted on."""
    return {
        operation["operationId"]: device.request(
            method, re.sub(r"\{\w+\}", "1", path.replace("{game}", game)), **options
        ).status_code
        for path, methods in app.openapi()["paths"].items()
        for method, operation in methods.items()
    }


def let_in(found):
    return {name for name, status in found.items() if status not in (401, 403)}


def test_a_phone_with_no_seat_can_only_join(app, guest, served):
    assert let_in(statuses(app, guest, served.id)) == {"join"}


def test_a_made_up_cookie_is_no_seat(app, guest, umpire, served):
    token = umpire.links()["french"].partition("#")[2]
    for cookie in ("french", token):
        guest.cookies.set(f"seat-{served.id}", cookie)
        assert guest.get(f"{umpire.base}/view").status_code == 401


@pytest.mark.parametrize("seat", ALLOWED)
def test_each_seat_reaches_only_its_own_routes(app, umpire, served, seat):
    phone = seated(app, umpire.links()[seat])
    assert let_in(statuses(app, phone, served.id)) == ALLOWED[seat] | {"join"}


@pytest.mark.parametrize("wanted", ["umpire", "russian"])
def test_a_player_cannot_ask_for_another_seat(app, umpire, served, wanted):
    phone = seated(app, umpire.links()["french"])
    assert let_in(statuses(app, phone, served.id, params={"seat": wanted})) == {"join"}


def test_a_seat_is_for_one_game(app, open_games, umpire, served):
    phone, other = seated(app, umpire.links()["umpire"]), open_games.create(served.battle.setup)
    phone.cookies.set(f"seat-{other.id}", phone.cookies[f"seat-{served.id}"])
    assert let_in(statuses(app, phone, other.id)) == {"join"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
        {"Host": "127.0.0.1:80; script-src *"},
    ],
    ids=str,
)
def test_every_route_and_socket_refuses_other_sites(app, client, umpire, served, headers):
    for device in (client, seated(app, umpire.links()["umpire"])):
        assert set(statuses(app, device, served.id, headers=headers).values()) == {403}
        with (
            pytest.raises(WebSocketDisconnect),
            device.websocket_connect(f"ws://127.0.0.1{umpire.base}/live", headers=dict(headers)),
        ):
            pass


def test_a_player_cannot_act_for_the_other_side_or_as_the_umpire(app, umpire, served):
    umpire.open_fire()
    links = umpire.links()
    french, russian = (Script(seated(app, links[seat]), served.id) for seat in ("french", "russian"))
    assert russian.attempt("declare", **VOLLEY).status_code == 403
    assert french.attempt("declare", **VOLLEY, allow=True).status_code == 403
    place = {"places": {"line-a": {"x": 5, "y": 5}}}
    assert russian.client.post(f"{russian.base}/place", json=place).status_code == 403

    assert french.do("declare", **VOLLEY)["yours"]
    assert not russian.view()["yours"]
    assert russian.attempt("answer", answer={"hits": 0}).status_code == 403
    assert russian.attempt("undo").status_code == 403


def test_the_page_may_load_nothing_from_elsewhere(client):
    policy = client.get("/game/any").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy and "*" not in policy
