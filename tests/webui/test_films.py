import os
import random
from pathlib import Path
from types import SimpleNamespace

import anyio
import psutil
import pytest
from starlette.datastructures import Headers

from battle.files import replacing
from battle.film import job
from battle.film.job import film_path
from tests.webui.skirmish import VOLLEY, Script, seated
from webui.film_stream import PIECE_BYTES, FilmStream

FILM = random.Random(0).randbytes(2 * PIECE_BYTES + 500)


@pytest.fixture
def film(served, umpire):
    """As if made just after the first action."""
    made = umpire.open_fire()["log"][-1]["time"] + 1e-5
    (path := film_path(served.battle.path, "full")).write_bytes(FILM)
    os.utime(path, (made, made))
    return path


@pytest.fixture
def as_on_windows(monkeypatch):
    """An open file can be neither replaced nor deleted."""

    def unless_open(change, changed):
        def checked(*paths, **options):
            if any(
                Path(changed(paths)).resolve() == Path(each.path) for each in psutil.Process().open_files()
            ):
                raise PermissionError(13, "The file is being used by another process")
            return change(*paths, **options)

        return checked

    monkeypatch.setattr(Path, "replace", unless_open(Path.replace, lambda paths: paths[1]))
    monkeypatch.setattr(Path, "unlink", unless_open(Path.unlink, lambda paths: paths[0]))
    monkeypatch.setattr("battle.files._PAUSE", 0)


def standing(script):
    return script.client.get(f"{script.base}/films").json()[0]["standing"]


def test_a_film_is_current_until_play_goes_on_or_back(app, served, umpire, film):
    player = Script(seated(app, umpire.links()["french"]), served.id)
    assert standing(umpire) == "current"
    umpire.do("declare", **VOLLEY, app_dice=True)
    assert (standing(umpire), standing(player)) == ("behind", None)
    umpire.do("undo")
    assert standing(umpire) == "current"
    umpire.do("undo")
    assert (standing(umpire), standing(player)) == ("undone", "undone")


@pytest.mark.parametrize(
    ("asked", "part"),
    [("bytes=0-", slice(None)), ("bytes=10-19", slice(10, 20)), ("bytes=-7", slice(-7, None))],
)
def test_a_video_player_gets_the_part_that_it_asks_for(client, umpire, film, asked, part):
    reply = client.get(f"{umpire.base}/films/full", headers={"Range": asked})
    start, end, _ = part.indices(len(FILM))
    assert (reply.status_code, reply.content) == (206, FILM[part])
    assert reply.headers["content-range"] == f"bytes {start}-{end - 1}/{len(FILM)}"


def test_a_part_of_an_earlier_film_or_beyond_the_end_is_not_given(client, umpire, film):
    address = f"{umpire.base}/films/full"
    reply = client.get(address, headers={"Range": "bytes=10-", "If-Range": '"earlier"'})
    assert (reply.status_code, reply.content) == (200, FILM)
    assert client.get(address, headers={"Range": f"bytes={len(FILM)}-"}).status_code == 416


@pytest.mark.parametrize("change", ["remade", "deleted"])
def test_a_film_that_is_being_watched_can_be_remade_or_deleted(
    open_games, served, film, as_on_windows, change
):
    received = []

    async def send(message):
        if message.get("body") and not received:
            if change == "deleted":
                open_games.delete(served.id)
            else:
                with replacing(film) as unfinished:
                    unfinished.write_bytes(FILM[::-1])
        received.extend(filter(None, [message.get("body")]))

    anyio.run(FilmStream(film, Headers()), {"type": "http"}, anyio.sleep_forever, send)
    assert received == [FILM[:PIECE_BYTES]]
    assert not film.exists() if change == "deleted" else film.read_bytes() == FILM[::-1]


def test_a_film_open_in_another_program_leaves_its_game_whole(client, served, umpire, film, as_on_windows):
    with film.open("rb"):
        reply = client.delete(umpire.base)
    assert (reply.status_code, served.battle.path.exists()) == (400, True)
    assert f"{film.name}" in reply.json()["detail"]


def test_a_film_shows_the_game_as_it_was_when_the_making_began(served, umpire, monkeypatch):
    def film_while_play_goes_back(game, path, *_):
        umpire.do("undo")
        path.write_bytes(FILM)
        return []

    umpire.open_fire()
    monkeypatch.setattr(job, "film_game", film_while_play_goes_back)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("os.nice", lambda _: None, raising=False)
    job._work(SimpleNamespace(send=lambda _: None), served.battle.path, "full", 4, 360)
    assert standing(umpire) == "undone"
