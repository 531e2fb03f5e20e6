import json

import pytest

from tests.webui.skirmish import SETUP, VOLLEY


def post(client, path, text):
    return client.post(path, content=text, headers={"Content-Type": "application/json"})


@pytest.mark.parametrize(
    ("route", "body", "fault"),
    [
        ("measure?seat=public", {"a": "x" * 3_900_000, "b": "line"}, "body.a: Text can be at most 2,000"),
        ("place", {"places": {"x" * 3000: {"x": 1, "y": 1}}}, "body.places: Text can be at most"),
        ("measure?seat=" + "x" * 3000, {"a": "ney", "b": "line"}, "Text can be at most"),
        ("measure", {"a": json.loads("[" * 50 + "]" * 50), "b": "line"}, "body.a: It is nested over 20"),
        ("measure", {"a": [0] * 200_000, "b": "line"}, "over 100,000 values"),
        ("place", {"places": {"\ud800": {"x": 1, "y": 1}}}, "lone surrogate"),
    ],
    ids=["name", "key", "query", "depth", "values", "surrogate"],
)
def test_a_request_beyond_the_bounds_is_told_where_and_why(client, umpire, route, body, fault):
    reply = post(client, f"{umpire.base}/{route}", json.dumps(body))
    assert reply.status_code == 422
    assert fault in reply.json()["detail"]
    assert len(reply.content) < 1000


def test_nesting_too_deep_even_to_parse_is_refused(client, umpire):
    assert post(client, f"{umpire.base}/measure", "[" * 1_000_000).status_code in (400, 422)


def test_a_lone_surrogate_in_an_answer_changes_nothing(client, umpire):
    umpire.open_fire()
    before = umpire.do("declare", **VOLLEY)
    body = {"revision": before["revision"], "answer": {"hits": 1, "choice": "\udc00"}}
    assert post(client, f"{umpire.base}/answer", json.dumps(body)).status_code == 422
    assert umpire.view() == before


def test_a_set_up_file_may_be_long_but_not_hold_half_a_character(client):
    assert client.post("/api/games", json={"setup": SETUP + "# a remark\n" * 1000}).status_code == 200
    assert post(client, "/api/games", json.dumps({"setup": SETUP + "# \ud800"})).status_code == 422


def test_a_socket_has_the_same_bounds(client, umpire):
    with client.websocket_connect(f"ws://127.0.0.1{umpire.base}/live") as socket:
        socket.send_json({"focus": {"tape": ["x" * 100_000, "line"]}})
        assert socket.receive_json()["kind"] == "refused"
