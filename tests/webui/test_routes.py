"""The API as a script uses it."""

import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from battle.live.game import Battle
from battle.saved.chosen_sources import keep_sources, recall_sources
from battle.setup import load_setup
from tests.webui.skirmish import SETUP, VOLLEY, Script, seated
from vision.sources.limits import PHOTO_BYTES
from webui import served_game
from webui.demo import SAMPLES
from webui.limits import BODY_BYTES, BURST, MESSAGE_BYTES, MOST_PAGES, PER_SECOND, RateLimit

MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


def wounds(view, unit):
    card = next(card for card in view["summary"]["units"] if card["id"] == unit)
    return sum(figure["hits"] for figure in card["figures"])


def test_a_script_plays_a_volley_undoes_it_and_reads_it_back(client):
    game = Script(client, client.post("/api/games", json={"setup": SETUP}).json()["id"])
    before = wounds(game.open_fire(), "jaegers")
    game.do("declare", **VOLLEY)
    game.do("answer", answer={"hits": 2})
    assert wounds(game.do("answer", answer={"dice": [1, 2]}), "jaegers") == before + 2
    assert wounds(game.do("undo"), "jaegers") == before
    assert wounds(game.do("redo"), "jaegers") == before + 2

    last = client.get(f"{game.base}/replay").json()[-1]
    assert "2 hits" in client.get(f"{game.base}/replay/{last['entry']}").json()["lines"][0]["text"]
    report = client.get(f"{game.base}/report/csv")
    assert "2 hits" in report.text and report.headers["Content-Disposition"].startswith("attachment")


def test_only_the_first_of_two_answers_counts(client, umpire):
    umpire.open_fire()
    reply = {"revision": umpire.do("declare", **VOLLEY)["revision"], "answer": {"hits": 0}}
    assert [client.post(f"{umpire.base}/answer", json=reply).status_code for _ in range(2)] == [200, 409]


def test_a_scripts_game_leaves_close_calls_to_the_umpire_and_takes_a_limit_with_a_unit(client):
    base = f"/api/games/{client.post('/api/games', json={'setup': SETUP}).json()['id']}"
    assert client.get(f"{base}/view").json()["settings"]["close_calls"] == "umpire"
    client.put(f"{base}/settings", json={"units": "cm"})
    verdict = client.post(f"{base}/disputes", json={"a": "line", "b": "jaegers", "limit": "40 cm"}).json()
    assert verdict["finding"].replace("\u00a0", " ") == "In range by 27.3 cm. The limit is 40 cm."


def test_a_dispute_gives_a_card_and_can_be_settled_by_tape(client, umpire):
    verdict = client.post(f"{umpire.base}/disputes", json={"a": "line", "b": "jaegers", "limit": 4}).json()
    assert (verdict["value"], verdict["outcome"]) == ("5.0\u00a0in", "beyond")
    settled = client.post(f"{umpire.base}/disputes/{verdict['id']}/settle", json={"tape": 3.9}).json()
    assert settled["outcome"] == "within"
    assert client.get(f"{umpire.base}/disputes/{settled['id']}/card").content.startswith(b"\x89PNG")


def test_whatever_does_not_exist_is_a_404(client, umpire):
    for route in (
        "view?unit=nobody",
        "replay/9",
        "disputes/9/card",
        "disputes/9/photo",
        "films/full",
        "nothing",
    ):
        assert client.get(f"{umpire.base}/{route}").status_code == 404, route
    assert client.post(f"{umpire.base}/disputes/9/settle", json={"tape": 1}).status_code == 404
    assert client.post("/api/demos/chess").status_code == 404


def test_the_manuals_script_fires_a_volley(server, open_games, capsys):
    script = MANUAL.partition("```python")[2].partition("```")[0]
    exec(script.replace("http://127.0.0.1:8812", server), {})
    (served,) = open_games.served_games.values()
    log = [line.text for line in served.battle.view("umpire").log]
    assert capsys.readouterr().out.strip() == log[-1]
    assert any("muskets at Jägers" in line for line in log)


def test_a_faulty_set_up_is_refused_with_every_fault_and_leaves_no_game(client):
    reply = client.post("/api/games", json={"setup": SETUP.replace("size = [3, 1]", "size = [0, 1]")})
    assert (reply.status_code, len(reply.json()["faults"])) == (400, 3)
    assert client.get("/api/games").json() == []


@pytest.mark.parametrize("number", ["NaN", "Infinity", "1e300"])
def test_impossible_places_are_refused(client, umpire, number):
    for route, body in {
        "place": f'{{"places": {{"line-a": {{"x": {number}, "y": 1}}}}}}',
        "disputes": f'{{"a": "line", "b": [{number}, 1]}}',
    }.items():
        reply = client.post(
            f"{umpire.base}/{route}", content=body, headers={"Content-Type": "application/json"}
        )
        assert reply.status_code in (400, 422)


def test_a_large_body_is_refused_with_the_limit(client):
    reply = client.post("/api/games", json={"setup": "#" * BODY_BYTES})
    assert reply.status_code == 413 and "4 MB" in reply.json()["detail"]


def test_a_photo_may_be_larger_and_a_bad_one_changes_nothing(client, umpire):
    before = umpire.view()["stands"]
    reply = client.post(f"{umpire.base}/photo", content=bytes(2 * BODY_BYTES))
    assert reply.status_code == 400
    assert umpire.view()["stands"] == before


def test_a_players_photo_puts_the_stands_on_the_map(app, client, open_games):
    umpire = Script(client, open_games.create(load_setup(SAMPLES / "retreat" / "setup.toml")).id)
    phone = seated(app, umpire.links()["russian"])
    assert phone.get(f"{umpire.base}/picture").status_code == 404
    phone.post(
        f"{umpire.base}/photo", content=(SAMPLES / "retreat" / "table.jpg").read_bytes()
    ).raise_for_status()
    assert {stand["state"] for stand in umpire.view()["stands"]} == {"seen"}
    assert phone.get(f"{umpire.base}/picture").status_code == 200


def test_an_allowance_refills_at_its_rate():
    now = [0.0]
    rate_limit = RateLimit(lambda: now[0])
    assert sum(rate_limit.spend() for _ in range(2 * BURST)) == BURST
    now[0] += 1
    assert sum(rate_limit.spend() for _ in range(2 * BURST)) == PER_SECOND


def test_a_flooding_phone_is_slowed_and_the_laptop_is_not(client, guest, monkeypatch):
    monkeypatch.setattr("webui.limits.BURST", 3)
    monkeypatch.setattr("webui.limits.PER_SECOND", 0)
    assert [guest.get("/").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert {client.get("/").status_code for _ in range(4)} == {200}


def test_a_cameras_password_reaches_no_page(app, client, umpire, caplog):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://admin:hunter2@127.0.0.1:{silent.getsockname()[1]}/video"
        client.put(f"{umpire.base}/sources", json={"sources": [address]}).raise_for_status()
        assert "127.0.0.1" in umpire.view()["cameras"][0]["name"]
        phone = seated(app, umpire.links()["french"])
        assert phone.get(f"{umpire.base}/view").json()["cameras"] == []
        told = [client.get(f"{umpire.base}/{route}").text for route in ("view", "report/json", "replay")]
        told.append(client.put(f"{umpire.base}/sources", json={"sources": [address] * 9}).text)
    assert "hunter2" not in "".join(told) + caplog.text


def test_a_camera_whose_name_could_be_no_file_is_kept(served):
    keep_sources(served.battle.path, sources := ["camera:" + "x" * 300])
    assert recall_sources(served.battle.path) == sources


def test_a_game_open_in_another_copy_is_neither_opened_nor_deleted(client, open_games, umpire, served):
    open_games.put_away(served.id)
    with Battle(served.battle.path):
        for reply in (client.get(f"{umpire.base}/view"), client.delete(umpire.base)):
            assert "open in another copy of Vedette" in reply.json()["detail"]
    assert umpire.view()["revision"] == 1


def test_the_manual_states_the_limits():
    for limit in (
        f"body over {BODY_BYTES // 10**6} MB",
        f"photo over {PHOTO_BYTES // 10**6} MB",
        f"{PER_SECOND} requests a second",
        f"burst of {BURST}",
        f"{MESSAGE_BYTES // 1000} KB",
        f"{MOST_PAGES} pages",
    ):
        assert limit in MANUAL


def test_games_are_listed_even_beside_a_spoilt_and_a_newer_one(client, open_games, served):
    open_games.put_away(served.id)
    path = served.battle.path
    path.with_name("not a game.vedette").write_text("hello")
    (newer := path.with_name("newer.vedette")).write_bytes(path.read_bytes())
    with closing(sqlite3.connect(newer)) as database:
        database.execute("PRAGMA user_version = 3")
    problems = {card["name"]: card["problem"] for card in client.get("/api/games").json()}
    assert problems["Skirmish <b>& Co</b>"] == ""
    assert problems["not a game"] and "newer Vedette" in problems["newer"]


def test_deleting_a_game_leaves_nothing(client, umpire, served):
    umpire.links()
    assert client.delete(umpire.base).status_code == 204
    assert list(served.battle.path.parent.iterdir()) == []
    assert client.get(f"{umpire.base}/view").status_code == 404


def test_opening_a_game_frees_one_that_nobody_has_open(open_games, umpire, served, monkeypatch):
    monkeypatch.setattr(served_game, "IDLE_SECONDS", -1)
    revision = umpire.open_fire()["revision"]
    other = open_games.create(served.battle.setup)
    assert list(open_games.served_games) == [other.id]
    assert umpire.view()["revision"] == revision


def test_deleting_a_game_takes_its_cameras_and_unfinished_files(client, served):
    path = served.battle.path
    for suffix in (".sources", ".full.part"):
        path.with_suffix(suffix).write_text("[]", encoding="utf-8")
    client.delete(f"/api/games/{served.id}").raise_for_status()
    assert not list(path.parent.glob(f"{path.stem}.*"))


def test_a_game_with_newer_footage_says_so_each_time_and_is_left_free(client, open_games, umpire, served):
    open_games.put_away(served.id)
    (footage := served.battle.path.with_suffix(".footage")).mkdir()
    (footage / "notes.jsonl").write_bytes(newer := b'{"format": 3, "kind": "of another shape"}')
    for _ in range(2):
        assert "newer Vedette" in client.get(f"{umpire.base}/view").json()["detail"]
    assert (footage / "notes.jsonl").read_bytes() == newer
    with Battle(served.battle.path) as free:
        assert free.revision == 1
