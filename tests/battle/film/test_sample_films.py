"""Films of a scripted game, recorded over the sample clip with the real tracker and recorder."""

import json
import os
import shutil
import signal
import sys
import time
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from battle.film import cuts
from battle.film.footage import Footage, footage_folder
from battle.film.game_film import film_game, title_picture
from battle.film.job import FilmJob
from battle.live.game import Battle
from battle.overlay.illustration import decoded
from battle.overlay.palette import MARKS, YELLOW
from battle.report.contents import gather
from battle.saved.entries import Settings
from battle.saved.saved_game import SavedGame
from battle.story.moments import Story
from support.sample_game import CLIP, SAMPLE, act, play_sample
from tests.battle.film.decoded_film import Film
from vedette.main import main

TRUTH = json.loads((SAMPLE / "clip.truth.json").read_text(encoding="utf-8"))
# Several places each, because a label may lie over any one.
IN_THE_CONE, BESIDE_THE_CONE = [(34.4, 28.2), (35.3, 29.6), (35.8, 30.9)], [(39, 30.5), (41, 31)]
DRAGOONS_NEW_FRONT = (53.6, 24.3)
UNDER_THE_SLEEVE = [(49, 14.5), (54.5, 14.5)]  # bare snow, except while the first player reaches in


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "sample.vedette"
    play_sample(path, every=3)
    return path


def times(film, seen):
    return [
        time
        for time in film.times()
        if cuts.CARD_SECONDS + 0.3 < time < film.seconds - cuts.CARD_SECONDS and seen(time)
    ]


def sleeve_times(film):
    return times(film, lambda time: any(film.patch(time, at, 0.4).mean() < 110 for at in UNDER_THE_SLEEVE))


def amber(film, time, points, region=None):
    colours = [film.patch(time, point, 0.2, region).mean(axis=(0, 1)) for point in points]
    return any(red - blue > 10 and green - blue > 6 and red > 195 for blue, green, red in colours)


def test_the_full_film_shows_each_overlay_at_its_time_and_place(game, tmp_path):
    film_game(game, tmp_path / "full.mp4", height=360)
    film = Film(tmp_path / "full.mp4")
    assert [title for _, title in film.chapters] == ["Set-up", "Turn 1"]
    # The clip's own clock is told by the sleeve, which leaves just after the first unit is put down.
    sleeve = sleeve_times(film)
    zero = sleeve[-1] - (TRUTH["moves"][0]["t"] + 0.3)
    assert sleeve[-1] - sleeve[0] > 2
    moved = times(film, lambda time: time > sleeve[-1] + 1 and film.shows(time, YELLOW, DRAGOONS_NEW_FRONT))
    card = times(film, lambda time: np.median(film.at(time)[116:136, 510:620]) > 180)
    cone = times(film, lambda time: amber(film, time, IN_THE_CONE))
    assert card[-1] - zero == pytest.approx(9.5, abs=0.6)
    assert (moved[0] - zero, moved[-1] - zero) == pytest.approx((9.5, 17.5), abs=0.6)
    assert (cone[0] - zero, cone[-1] - zero) == pytest.approx((21, 31), abs=0.8)
    assert not times(film, lambda time: amber(film, time, BESIDE_THE_CONE))


def test_the_highlights_hurry_the_hands_and_close_in_on_the_volley(game, tmp_path):
    film_game(game, tmp_path / "highlights.mp4", "highlights", height=360)
    film = Film(tmp_path / "highlights.mp4")
    stands = TRUTH["rests"][0]["stands"]
    near = film.screen.close_on(
        [(p["x"], p["y"]) for key, p in stands.items() if key.startswith(("jaegers", "light"))]
    )
    cone = times(
        film, lambda t: amber(film, t, IN_THE_CONE, near) and not amber(film, t, BESIDE_THE_CONE, near)
    )
    sleeve = [time for time in sleeve_times(film) if time < cone[0]]
    assert near.width < film.screen.whole.width / 2
    assert sleeve[-1] - sleeve[0] < 1
    assert len(cone) * 0.2 > 4
    assert film.seconds < 35
    for card in (1, film.seconds - 1):
        assert np.median(film.at(card)) < 90 < 240 < film.at(card).max()


def test_tags_can_be_painted_out_of_a_film_and_the_reports_photos_but_not_a_dispute(game, tmp_path):
    def tags_in(jpeg):
        large = cv2.resize(decoded(jpeg), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
        family = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
        return len(cv2.aruco.ArucoDetector(family).detectMarkers(large)[0])

    seen = {}
    with Battle(Path(shutil.copy(game, tmp_path))) as battle:
        battle.send_photo((SAMPLE / "table.jpg").read_bytes())
        while len(battle._saved_game.entries()) > 3:  # back to the table that the photo shows
            battle.undo("umpire", battle.revision)
        act(battle, "light-gun", "fire:canister:jaegers", {})
        battle.dispute("umpire", "light-gun", "jaegers")
        for hide_tags in (False, True):
            battle.change_settings(Settings(hide_tags=hide_tags))
            with SavedGame(battle.path) as saved_game:
                report = gather(saved_game)
            pictures = title_picture(game, hide_tags), report.turns[-1].photos[0].content
            seen[hide_tags] = list(map(tags_in, pictures)), report.disputes[0].content
    assert (min(seen[False][0]) > 0, seen[True][0]) == (True, [0, 0])
    assert seen[False][1] == seen[True][1]


def test_footage_of_an_undone_action_is_cut_out(game, tmp_path):
    copy = tmp_path / "copy.vedette"
    copy.write_bytes(game.read_bytes())
    with SavedGame(copy) as saved_game, Footage(footage_folder(game)) as footage:
        *_, card, dragoons = saved_game.entries()[:4]
        with saved_game.journal.saving():
            saved_game.journal.add_record(dragoons.ended + 30, card.id, None)
        segments = cuts.segments_of("full", saved_game, Story().moments(saved_game), footage, 4)
        assert footage.recorded[-1][1] > dragoons.ended
        assert max(segment.end for segment in segments) == card.ended


def test_without_its_footage_a_game_is_filmed_from_its_photos_in_the_background(game, tmp_path):
    copy = tmp_path / "copy.vedette"
    copy.write_bytes(game.read_bytes())
    job = FilmJob(copy, "full", height=180)
    assert job.wait(120).state == "done"
    assert job.status().chapters.startswith("0:00 Set-up")
    film = Film(job.path)
    assert times(film, lambda time: amber(film, time, IN_THE_CONE))
    assert film.patch(5, (14, 33.5), 2).std() > 20  # trees, which the drawn map has not got


def test_a_job_can_be_cancelled(game):
    job, deadline = FilmJob(game, "full"), time.monotonic() + 120
    while not list(game.parent.glob("*.part")) and time.monotonic() < deadline:
        time.sleep(0.05)
    job.cancel()
    assert job.wait(120).state == "cancelled"
    assert not [*game.parent.glob("*.part"), *game.parent.glob("*.mp4")]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can't send Ctrl-C to one process")
def test_ctrl_c_in_the_terminal_is_left_to_the_server_even_while_a_job_loads(game, capfd):
    job = FilmJob(game, "full")
    os.kill(job._process.pid, signal.SIGINT)
    job.cancel()
    assert job.wait(120).state == "cancelled"
    assert "Traceback" not in capfd.readouterr().err


def vedette(monkeypatch, *words):
    monkeypatch.setattr(sys, "argv", ["vedette", "film", *map(str, words)])
    with pytest.raises(SystemExit) as exit:
        main()
    return exit.value.code


def test_the_command_draws_tracked_moves_on_any_video(tmp_path, monkeypatch):
    with av.open(CLIP) as clip, av.open(tmp_path / "short.mp4", "w") as short:
        stream = short.add_stream_from_template(clip.streams.video[0])
        for _, packet in zip(range(135), clip.demux(), strict=False):
            packet.stream = stream
            short.mux(packet)
    output = tmp_path / "tracked.mp4"
    assert (
        vedette(monkeypatch, SAMPLE / "setup.toml", tmp_path / "short.mp4", "-o", output, "--height", 360)
        == 0
    )
    film = Film(output)
    assert film.seconds == pytest.approx(9, abs=0.2)
    between_old_and_new = (46.3, 24.35)
    assert not film.shows(3, MARKS["trail"], (50, 24))
    assert film.shows(8.9, MARKS["trail"], between_old_and_new)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([SAMPLE / "setup.toml"], "Name a video"),
        ([SAMPLE / "setup.toml", SAMPLE / "table.jpg"], "not a video"),
        ([SAMPLE / "setup.toml", CLIP, "--highlights"], "from a saved game"),
        ([SAMPLE / "setup.toml", "own.mp4", "-o", "own.mp4"], "would replace"),
        ([CLIP], "Vedette game"),
    ],
)
def test_the_command_refuses_bad_input(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.mp4").write_bytes(CLIP.read_bytes())
    assert vedette(monkeypatch, *words) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.glob("*.*")] == ["own.mp4"]
