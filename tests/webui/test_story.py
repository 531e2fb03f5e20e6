import io
import zipfile

import pytest
from PIL import ExifTags, Image

from battle.film.game_film import film_game
from tests.battle.film.decoded_film import Film
from tests.webui.skirmish import VOLLEY, Script, seated

HOSTILE = "<script>alert(1)</script> *Vive* l'Empereur"


def phone_photo():
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 30.0, 0.0)
    Image.new("RGB", (4000, 3000), (200, 30, 160)).save(file, "JPEG", exif=exif)
    return file.getvalue()


@pytest.fixture
def player(app, served, umpire):
    umpire.open_fire()
    umpire.do("declare", **VOLLEY, app_dice=True)
    return Script(seated(app, umpire.links()["french"]), served.id)


def get(script, path, **params):
    return script.client.get(f"{script.base}/{path}", params=params)


def remarks(script):
    return [remark for step in get(script, "replay").json() for remark in step["remarks"]]


def test_a_players_photo_loses_its_place_and_is_in_the_replay_report_and_film(player, served, tmp_path):
    sent = player.client.post(f"{player.base}/remarks/photo", params={"text": HOSTILE}, content=phone_photo())
    kept = get(player, f"remarks/{sent.json()}/photo").content
    with Image.open(io.BytesIO(kept)) as image:
        assert (image.size, dict(image.getexif())) == ((1440, 1920), {})
    assert remarks(player) == [{"id": 1, "author": "French", "text": HOSTILE, "has_photo": True}]
    page = get(player, "report/html").text
    assert "<script>" not in page
    assert "&lt;script&gt;alert(1)" in page
    with zipfile.ZipFile(io.BytesIO(get(player, "report/markdown").content)) as folder:
        assert folder.read("remark-1.jpg") == kept
        assert b"<script>" not in folder.read("report.md")
    for cut in ("full", "upright"):
        film_game(served.battle.path, tmp_path / "film.mp4", cut, height=180)
        film = Film(tmp_path / "film.mp4")
        height, width = film.at(0).shape[:2]
        assert (height > width) == (cut == "upright")
        assert film.at(film.seconds - 5)[height // 2, width * 2 // 5] == pytest.approx((160, 30, 200), abs=12)


def test_a_note_on_an_undone_action_is_left_out_unless_the_umpire_adds_it(player, umpire):
    player.client.post(f"{player.base}/remarks", json={"text": "What a volley"})
    umpire.do("undo")
    assert remarks(player) == []
    assert "What a volley" not in get(player, "report/html").text
    assert [each["in_highlights"] for each in get(umpire, "moments").json() if each["remark"]] == [False]
    umpire.client.patch(f"{umpire.base}/moments/remark-1", json={"chosen": True})
    assert [remark["text"] for remark in remarks(player)] == ["What a volley"]


def test_only_its_author_or_the_umpire_deletes_a_remark(app, player, umpire, served):
    other = Script(seated(app, umpire.links()["russian"]), served.id)
    player.client.post(f"{player.base}/remarks/photo", content=phone_photo())
    assert other.client.delete(f"{other.base}/remarks/1").status_code == 403
    assert player.client.delete(f"{player.base}/remarks/1").status_code == 204
    assert get(player, "remarks/1/photo").status_code == 404
    assert player.client.post(f"{player.base}/remarks", json={"text": "Again"}).json() == 2


@pytest.mark.parametrize(
    ("path", "sent", "words"),
    [
        ("remarks", {"json": {"text": "  "}}, "The note is empty"),
        ("remarks", {"json": {"text": "a" * 281}}, "280"),
        ("remarks/photo", {"content": b"not a photo"}, "not a picture"),
    ],
)
def test_a_bad_remark_is_refused_with_its_cause(player, path, sent, words):
    reply = player.client.post(f"{player.base}/{path}", **sent)
    assert reply.status_code in (400, 422)
    assert words in reply.text
    assert remarks(player) == []


def test_the_umpire_drops_and_rewords_moments(player, umpire):
    volley = [each for each in get(umpire, "moments").json() if each["kind"] == "fight"][-1]
    address = f"{umpire.base}/moments/{volley['key']}"

    def now():
        return next(each for each in get(umpire, "moments").json() if each["key"] == volley["key"])

    umpire.client.patch(address, json={"caption": "A ragged volley"})
    assert (volley["in_highlights"], get(player, "broadcast").json()["caption"]) == (True, "A ragged volley")
    assert "A ragged volley" in get(player, "report/html").text
    umpire.client.patch(address, json={"chosen": False})
    assert (now()["caption"], now()["in_highlights"]) == ("A ragged volley", False)
    umpire.client.patch(address, json={"chosen": None, "caption": ""})
    assert now() == volley
    assert umpire.client.patch(f"{umpire.base}/moments/action-999", json={}).status_code == 404


def test_the_scoreboard_has_the_players_names_and_follows_an_undo(player, umpire):
    settings = get(umpire, "view").json()["settings"] | {"players": {"french": "Αλέξης"}}
    umpire.client.put(f"{umpire.base}/settings", json=settings)
    start = {
        side["side"]: side["strength"] + side["lost"]
        for side in get(player, "broadcast").json()["scoreboard"]["sides"]
    }
    unit = next(card for card in get(umpire, "view").json()["summary"]["units"] if card["side"] == "french")
    before = get(player, "broadcast").json()["scoreboard"]["sides"][0]
    umpire.do("edit", unit=unit["id"], key=unit["figures"][0]["key"], value=unit["figures"][0]["lives"])
    french = get(player, "broadcast").json()["scoreboard"]["sides"][0]
    assert (french["players"], french["lost"], french["strength"]) == ("Αλέξης", 1, start["french"] - 1)
    umpire.do("undo")
    assert get(player, "broadcast").json()["scoreboard"]["sides"][0] == before


def test_the_title_picture_is_the_size_that_video_sites_ask_for(player):
    with Image.open(io.BytesIO(get(player, "title-picture").content)) as image:
        assert (image.format, image.size) == ("JPEG", (1280, 720))


def test_a_dropped_fight_is_not_the_title_picture(player, umpire):
    before = get(player, "title-picture").content
    [fight] = [moment for moment in get(umpire, "moments").json() if moment["kind"] == "fight"]
    umpire.client.patch(f"{umpire.base}/moments/{fight['key']}", json={"chosen": False}).raise_for_status()
    assert get(player, "title-picture").content != before
