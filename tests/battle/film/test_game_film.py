"""Films of a toy game on the drawn map."""

import math
import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from battle.film.cuts import full_game, taken_back
from battle.film.game_film import film_game, title_picture
from battle.film.mp4 import Chapter, chapter_list
from battle.overlay.illustration import decoded
from battle.overlay.palette import MARKS
from battle.saved.saved_game import SavedGame
from battle.story.moments import Story
from rules.errors import Refused
from rules.prompts import Answer
from rules.table.pieces import Place
from tests.battle.film.decoded_film import Film

BETWEEN = (10, 14.5)  # on the line of fire


@pytest.fixture(autouse=True)
def steady_clock(monkeypatch):
    monkeypatch.setattr("battle.live.play.time", type("Clock", (), {"time": count(2e9, 30).__next__}))


def fire(game, hits=2):
    game.declare("umpire", game.revision, "blue", "fire")
    game.answer("umpire", game.revision, Answer(dice=[6] * hits + [1] * (2 - hits)))
    game.answer("umpire", game.revision, Answer(dice=[3]))


def filmed(game, tmp_path, height=360, **options):
    film_game(game.path, tmp_path / "film.mp4", height=height, **options)
    return Film(tmp_path / "film.mp4")


def same_pictures(a, b):
    return len(a.frames) == len(b.frames) and all(np.array_equal(a.at(t), b.at(t)) for t in a.times()[::3])


def test_a_game_on_the_drawn_map_gets_a_film_that_phones_play(game, tmp_path):
    fire(game)
    film = filmed(game, tmp_path, height=720)  # any smaller, and compression can grey a thin line
    data = (tmp_path / "film.mp4").read_bytes()
    assert film.codec == ("h264", "yuv420p")
    assert data.index(b"moov") < data.index(b"mdat")
    assert not film.shows(4.8, MARKS["fire"], BETWEEN)
    assert film.shows(film.seconds - 4.5, MARKS["fire"], BETWEEN)


def test_an_undone_action_and_a_secret_leave_no_trace(new_duel, tmp_path):
    plain, other = new_duel(), new_duel(seed=2)
    fire(other, hits=1)
    other.undo("umpire", other.revision)
    other.declare("umpire", other.revision, None, "scheme", app_dice=True)
    other.answer("umpire", other.revision, Answer(choice="yes"))
    for game in (plain, other):
        game.declare("umpire", game.revision, "blue", "move")
        game.answer("umpire", game.revision, Answer(places={"b": Place(14, 10)}))
    assert same_pictures(filmed(plain, tmp_path), filmed(other, tmp_path))


def test_footage_is_cut_for_a_move_that_was_taken_back_but_not_for_one_that_was_adjusted(game):
    game.declare("umpire", game.revision, "blue", "move")
    game.answer("umpire", game.revision, Answer(places={"b": Place(14, 10)}))
    play = game._play
    move = play.journal.progress_of(play.record.head).model_copy(update={"steps": []})
    play.rewrite(1, [move])
    assert taken_back(play.saved_game) == []
    play.rewrite(1, [])
    assert taken_back(play.saved_game) == [(play.recent[0].ended, math.inf)]


def test_the_talk_runs_on_under_a_caption_when_book_keeping_follows_at_once(game):
    fire(game)
    with SavedGame(game.path) as saved_game:
        start, volley = Story().moments(saved_game)
    moments = [replace(start, time=0), replace(volley, time=10), replace(start, time=10.1)]
    segments = full_game(moments, [(0, 30)])
    assert all(segment.natural for segment in segments)
    assert [each.seconds for each in segments if each.moment.told] == pytest.approx([volley.reading_time])


def test_highlights_keep_to_their_length_and_keep_the_heaviest(new_duel, tmp_path):
    long, short = new_duel(), new_duel()
    for hits in (0, 0, 2, 0, 0):
        fire(long, hits)
    fire(short, 2)
    films = [filmed(game, tmp_path, cut="highlights", minutes=0.27) for game in (long, short)]
    assert 12 < films[0].seconds <= 0.27 * 60
    assert same_pictures(*films)


@pytest.mark.parametrize(("name", "cut"), [("retreat", "upright"), ("boxer", "highlights"), ("club", "full")])
def test_a_game_saved_by_the_first_release_makes_films_and_is_left_as_it_was(tmp_path, name, cut):
    old = Path(__file__).parents[1] / "games-format-1" / f"{name}.vedette"
    game = Path(shutil.copy(old, tmp_path))
    chapters = film_game(game, tmp_path / "film.mp4", cut, minutes=0.4, height=180)
    assert Film(tmp_path / "film.mp4").seconds == pytest.approx(chapters[-1].end, abs=0.2)
    assert decoded(title_picture(game)).shape == (720, 1280, 3)
    assert game.read_bytes() == old.read_bytes()


def test_a_verdict_is_shown_with_its_tape(game, tmp_path):
    game.dispute("umpire", (30, 30), (50, 30))
    film = filmed(game, tmp_path)
    assert film.shows(film.seconds - 4.5, MARKS["tape"], (32, 30))


def test_a_cancelled_film_leaves_the_earlier_one_and_nothing_else(game, tmp_path):
    def cancel(share):
        if share > 0.4:
            raise KeyboardInterrupt

    path = tmp_path / "films" / "film.mp4"
    path.parent.mkdir()
    path.write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt):
        film_game(game.path, path, height=180, progress=cancel)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"earlier"]


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("film.avi", {}, "ends in .mp4"),
        ("nowhere/film.mp4", {}, "can't be written"),
        ("film.mp4", {"minutes": float("nan")}, "from 0.25 to 60"),
        ("film.mp4", {"height": 0}, "from 180 to 2160"),
        ("film.mp4", {"cut": "highlights"}, "Nothing has happened"),
    ],
)
def test_what_cannot_be_filmed_is_refused(game, tmp_path, name, options, words):
    with pytest.raises(Refused, match=words):
        film_game(game.path, tmp_path / name, **options)


def test_the_chapter_list_has_none_too_short_for_a_video_site():
    starts = [0, 6, 70, 3700, 4000, 4005]
    chapters = [Chapter(starts[n], starts[n + 1], f"Turn {n + 1}") for n in range(5)]
    assert chapter_list(chapters) == "0:00 Turn 1 to turn 2\n1:10 Turn 3\n1:01:40 Turn 4 to turn 5\n"
