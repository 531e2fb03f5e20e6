import pypdfium2
import pytest

from battle.saved.saved_game import SavedGame
from battle.setup import parse_setup
from support.media import PhoneCamera
from tests.battle.prepare.drafting import SMALL_TABLE, jpeg, picture
from webui.routes import prepare, prepare_cameras, prepare_club, prepare_photos

RAW = {"Content-Type": "application/octet-stream"}
ROUTES = [
    (method, "/api" + route.path.format(shelf="tables", key="a"))
    for module in (prepare, prepare_cameras, prepare_club, prepare_photos)
    for route in module.router.routes
    for method in route.methods
]


def edit(client, do, **fields):
    return client.patch("/api/draft", json={"edit": {"do": do, **fields}})


def test_every_route_refuses_a_phone_and_another_site(client, guest):
    client.post("/api/draft", json={})
    for method, path in ROUTES:
        assert guest.request(method, path).status_code == 403, path
        assert client.request(method, path, headers={"Origin": "http://127.0.0.1:1"}).status_code == 403, path


def test_with_no_draft_each_route_says_so(client):
    assert client.get("/api/draft").json() is None
    for path in ("sight", "aim", "picture", "preview", "charts", "set-up.toml", "house-rules.toml"):
        assert "No game is being set up" in client.get(f"/api/draft/{path}").json()["detail"]


def test_a_scenario_on_the_map_becomes_a_game_in_centimetres(client, open_games):
    key = client.get("/api/rule-sets").json()[0]["key"]
    client.post("/api/draft", json={"rules": key, "scenario": True})
    edit(client, "describe", name="Club night", seen_by="map")
    exported = parse_setup(client.get("/api/draft/set-up.toml").content)
    game = client.post("/api/draft/start", json={"centimetres": True}).json()["id"]
    assert [card["name"] for card in client.get("/api/games").json()] == ["Club night"]
    battle = open_games.open(game).battle
    with SavedGame(battle.path) as saved_game:
        assert (battle.setup, saved_game.settings.units) == (exported, "cm")
        assert saved_game.settings.close_calls == "measured"


def test_an_imported_files_faults_come_together_under_its_name(client):
    content = b'format = 1\nrules = "retreet"\n[table]\nsize = [0, 48]\n'
    reply = client.put("/api/draft/set-up.toml?name=ours.toml", content=content, headers=RAW)
    assert reply.status_code == 400 and reply.json()["detail"].startswith("ours.toml has 2 faults")


@pytest.mark.parametrize("size", ["NaN", "Infinity", "-1", "0", '"six"'])
def test_a_size_that_is_no_size_is_refused(client, size):
    table = f'{{"table": {{"size": [{size}, 48]}}}}'
    headers = {"Content-Type": "application/json"}
    assert client.post("/api/draft", content=f'{{"layout": {table}}}', headers=headers).status_code in (
        400,
        422,
    )
    assert client.get("/api/draft").json() is None


def test_a_cameras_password_opens_it_and_never_comes_back(client):
    client.post("/api/draft", json={"layout": SMALL_TABLE})
    with PhoneCamera(picture(), login="club:hunter2") as phone:
        source = f"http://club:hunter2@{phone.host}/video"
        replies = [edit(client, "add-camera", source=source) for _ in range(2)]
        replies.append(edit(client, "add-camera", source=source.removeprefix("http://")))
        while (sight := client.get("/api/draft/sight")).json()["busy"]:
            pass
        assert sight.json()["cameras"][0]["state"] == "live"
        assert len(client.get("/api/draft/aim").json()[0]["anchors"]) == 6
        for path in ("preview?camera=0", "picture"):
            assert client.get(f"/api/draft/{path}").headers["content-type"] == "image/jpeg"
        replies += [sight, client.get("/api/draft"), client.get("/api/draft/set-up.toml")]
        replies.append(client.post("/api/library", json={"shelf": "tables", "name": "Ours"}))
        edit(client, "describe", seen_by="map")
        client.get("/api/draft/sight")
    assert [reply.status_code for reply in replies[:3]] == [200, 400, 400]
    assert not any("hunter2" in reply.text for reply in replies)


def test_a_phone_with_the_code_can_send_photos_until_the_game_starts(client, guest, open_games):
    client.post("/api/draft", json={"layout": SMALL_TABLE})
    assert open_games.phone_listener.urls == []
    [link] = client.post("/api/draft/photo-link").json()
    token = link["url"].partition("#")[2]

    def send(token):
        return guest.put(
            "/api/draft/phone-photo", content=jpeg(picture()), headers=RAW | {"Photo-Token": token}
        )

    assert send("another").status_code == 403
    assert (send(token).json(), client.get("/api/draft").json()["seen_by"]) == (None, "photos")
    assert guest.get("/api/draft", headers={"Photo-Token": token}).status_code == 403
    assert client.post("/api/draft/start", json={}).status_code == 200
    assert (send(token).status_code, open_games.phone_listener.urls) == (403, [])


def test_putting_a_game_away_leaves_the_photo_code_working(client, open_games, served):
    client.post("/api/draft", json={"layout": SMALL_TABLE})
    [link] = client.post("/api/draft/photo-link").json()
    open_games.put_away(served.id)
    assert [link["url"].partition("/photo")[0]] == open_games.phone_listener.urls


def test_the_planner_answers_or_says_why_not(client):
    asked = {
        "table": {"size": [144, 60]},
        "ceiling": 108,
        "camera": client.get("/api/planner/cameras").json()[1],
    }
    plan = client.post("/api/planner", json=asked).json()
    assert len(plan["cameras"]) > 1 and len(plan["anchors"]) == 4 * len(plan["cameras"]) + 2
    assert "under that ceiling" in client.post("/api/planner", json=asked | {"ceiling": 60}).json()["detail"]


@pytest.mark.parametrize(
    ("order", "anchors", "tags"),
    [
        ({"paper": "letter"}, 6, 1),
        ({"anchors": False, "spares": 2, "board": True}, 0, 3),
        ({"layout": SMALL_TABLE | {"cameras": 2}}, 10, 0),
    ],
)
def test_the_sheets_are_as_counted(client, order, anchors, tags):
    client.post("/api/draft", json={})
    edit(client, "add-unit", side="Us")
    count = client.post("/api/sheets/count", json=order).json()
    assert (len(count["anchors"]), count["tags"]) == (anchors, tags)
    assert len(pypdfium2.PdfDocument(client.post("/api/sheets", json=order).content)) == count["pages"]
