"""A game's set-up changed under its camera, with phones in their seats."""

from dataclasses import replace

from battle.setup import parse_setup
from tests.webui.filming import SETUP, WORLD, is_at, jpeg_of
from tests.webui.skirmish import Script, seated


def test_a_new_sides_tagged_unit_is_found_in_the_photo_and_its_player_gets_a_seat(app, client, open_games):
    whole = parse_setup(SETUP)
    served = open_games.create(whole.model_copy(update={"units": whole.units[:4]}), photo=jpeg_of(WORLD))
    table, of_game = Script(client, served.id), {"draft": served.id}
    blue = seated(app, table.links()["side-1"])

    def edit(do, **fields):
        reply = client.patch("/api/draft", params=of_game, json={"edit": {"do": do, **fields}})
        return reply.raise_for_status().json()

    assert [tag["tag"] for tag in client.get("/api/draft/sight", params=of_game).json()["unknown"]] == [
        24,
        25,
    ]
    unit = edit("add-unit", side="red")["setup"]["units"][-1]
    edit("bind", unit=unit["id"], tags=[25])
    client.post(f"{table.base}/changes").raise_for_status()
    assert served.battle.live_tracker.wait_ready(60)

    stand = unit["stands"][0]["id"]
    view = blue.get(f"{table.base}/view").json()
    assert is_at(view, replace(WORLD, places={stand: WORLD.places["s5"]}), stand)
    assert is_at(view, WORLD, "s0")
    invitations = client.get(f"{table.base}/invitations").json()
    link = next(each for each in invitations if each["name"] == "red")["links"][0]["url"]
    assert seated(app, link).get(f"{table.base}/view").json()["seat"] == "side-2"
    assert client.get("/api/draft").json() is None
