import math
import time
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from battle.live.wire import Focus
from battle.saved.entries import Settings
from rules.catalogue import games
from rules.table.moves import shifted
from support.media import until
from tests.webui.skirmish import Script
from tests.webui.test_page import connect
from webui.demo import LOOK_SECONDS, SAMPLES, openings


def test_every_game_with_sample_footage_is_offered(client):
    pictured = {path.parent.name for path in SAMPLES.glob("*/table.jpg")}
    assert {demo["key"] for demo in client.get("/api/demos").json()} == pictured
    assert {"retreat", "boxer", "civil-war"} <= pictured <= set(games())
    assert Image.open(BytesIO(client.get("/api/demos/retreat/picture").content)).width == 640
    assert "Choose from" in client.post("/api/demos/chess").json()["detail"]


@pytest.mark.parametrize("key", openings())
def test_a_demo_opens_on_a_shot_read_from_its_picture_and_saves_nothing(client, open_games, key):
    game = Script(client, client.post(f"/api/demos/{key}").json()["id"])
    view, (served,) = game.view(), open_games.served_games.values()
    assert view["has_picture"] and any(stand["state"] == "seen" for stand in view["stands"])
    assert any(
        action.shot and not action.reasons
        for card in view["summary"]["units"]
        if card["ready"] and card["name"] in served.hint
        for action in served.battle.view("umpire", Focus(unit=card["id"])).unit_actions
    ), "the hint names no unit that can fire"
    assert client.get(f"{game.base}/picture").content.startswith(b"\xff\xd8")
    assert client.get("/api/games").json() == []
    assert_the_overlay_lies_on_the_cameras_picture(game, served)
    open_games.close()
    assert not served.battle.path.parent.exists()


def test_a_demo_that_a_script_begins_books_nothing_by_itself(client, open_games):
    game = Script(client, client.post("/api/demos/retreat").json()["id"])
    before, (served,) = game.view(), open_games.served_games.values()
    stands = [stand for stand in before["stands"] if stand["unit"] == "dragoons"]
    places = {stand["id"]: stand["place"] | {"x": stand["place"]["x"] + 4} for stand in stands}
    client.post(f"{game.base}/place", json={"places": places}).raise_for_status()
    with connect(client, game):  # someone looks on
        until(lambda: served.pages)
        time.sleep(3 * LOOK_SECONDS)
        assert game.view()["revision"] == before["revision"]
        assert game.do("declare", unit="dragoons", key="move")["prompt"]["by"] == "french"
    assert served.battle.settings == Settings(flag_moves=False)


def test_a_page_brings_following_and_an_opponent_who_leaves_the_hinted_volley_open(client, open_games):
    game = Script(client, client.post("/api/demos/retreat").json()["id"])
    (served,), opening = open_games.served_games.values(), openings()["retreat"]
    battle = served.battle
    with connect(client, game):
        assert until(lambda: battle.settings.computer) == {"russian": "steady"}
        assert served.hint == opening.hint
        # This is quicker than the clip's hands, and like them it goes through no route.
        battle.place("umpire", shifted(battle.state.table.of("dragoons"), 90, 4))
        until(lambda: any(line.text == "Militia passed." for line in battle.log("public")))
        view = battle.view("umpire", Focus(unit="line-1"))
        assert (served.hint, view.prompt, view.summary.to_act) == (opening.hint_after_move, None, ["french"])
        assert any(each.shot and each.target == "jaegers" and not each.reasons for each in view.unit_actions)
        assert not any(line.topic == "fire" for line in view.log)


def assert_the_overlay_lies_on_the_cameras_picture(game, served):
    update = game.client.post(f"{game.base}/live", json={"camera": 0}).json()
    camera = served.battle.live_tracker.raw(0)[1]
    assert tuple(update["frame"]) == camera.size
    hills = [piece for piece in served.battle.state.table.terrain if piece.height]
    for stand in served.battle.state.table.placed:
        ring = next(shape["rings"][0] for shape in update["view"]["overlay"] if shape["stand"] == stand.id)
        x, y = (np.min(ring, axis=0) + np.max(ring, axis=0)) / 2
        height = max((hill.height for hill in hills if hill.holds(stand)), default=0)
        found = camera.table_from_image((x, camera.size[1] - y), height)
        assert math.dist(found, stand.at.point) < 0.3, stand.id
