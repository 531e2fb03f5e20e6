import csv
import io
import json
import random
import shutil
import zipfile
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from markdown_it import MarkdownIt

from battle.live import replay
from battle.live.game import Battle
from battle.overlay.illustration import decoded
from battle.report import contents, report
from battle.saved.entries import Settings
from battle.saved.saved_game import SavedGame
from battle.setup import check_setup, load_setup
from battle.story.moments import Story
from battle.story.tally import Tally
from rules import catalogue
from rules.errors import Refused
from rules.offers import UnitCard
from rules.table.pieces import Place
from rules.words import listed
from tests.battle import duel
from tests.battle.live.test_game import answer, declare
from tests.battle.test_turns import play
from tests.rules.civil_war.tables import RIVER, red, white
from vision.overhead import Overhead, Region

OLD_GAMES = Path(__file__).parent / "games-format-1"
NAME = '=1+1 <img src=x onerror=alert(1)> *Гвардия* | [a](b) "é"'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.sources = "", []
        self.feed(html)

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attributes):
        self.sources += [value for name, value in attributes if name in ("src", "href")]


@pytest.fixture
def played(new_duel):
    game = new_duel(blue_name=NAME)
    for dice in ([6, 5], [1, 1]):
        declare(game, "fire")
        answer(game, dice=dice)
        answer(game)
    game.undo("umpire", game.revision)
    declare(game, "scheme", None)
    answer(game, choice="yes")
    game.dispute("umpire", "blue", "red")
    return game


def test_the_html_is_self_contained_and_names_stay_text(played):
    page = Page(report(played.path).content.decode())
    assert f"{NAME} scores 2" in page.text
    assert "scores 0" not in page.text  # it was undone
    assert "blue1.02lucky" in page.text
    assert [source[:11] for source in page.sources] == [
        "data:image/"
    ] * 4  # two maps, the losses and the dispute


@pytest.mark.parametrize(
    ("hours", "expected"),
    [(2.5, "6 March 2026, 19:30 to 22:00"), (168, "6 March 2026, 19:30 to 13 March 2026, 19:30")],
)
def test_the_report_has_the_clocks_times(new_duel, monkeypatch, hours, expected):
    now = [datetime(2026, 3, 6, 19, 30)]
    for module in ("battle.saved.new_game", "battle.live.play"):
        monkeypatch.setattr(f"{module}.time", type("Clock", (), {"time": lambda: now[0].timestamp()}))
    game = new_duel()
    now[0] += timedelta(hours=hours)
    declare(game, "win", None)
    text = Page(report(game.path).content.decode()).text
    assert expected in text
    assert f"Turn 1 {expected[-5:]}" in text


def test_rulings_are_named_once_at_the_foot_and_not_in_the_story(tmp_path):
    game = shutil.copy(OLD_GAMES / "retreat.vedette", tmp_path)
    used = {number for line in json.loads(report(game, "json").content)["log"] for number in line["rulings"]}
    story, foot = Page(report(game).content.decode()).text.split("Umpired with Vedette")
    assert "ruling" not in story
    assert f"rulings {listed(sorted(used))}" in foot


def test_a_turns_account_keeps_to_what_mattered_most(game):
    for hits in (0, 1, 0, 0, 2, 0):
        declare(game, "fire")
        answer(game, hits=hits)
        answer(game)
    with SavedGame(game.path) as saved:
        told = [moment.caption for moment in Story().moments(saved) if moment.told]
        assert contents.gather(saved).turns[1].account == [told[1], told[4]]


def test_a_dispute_over_an_undone_action_is_only_in_the_log(played):
    played.undo("umpire", played.revision)
    with SavedGame(played.path) as saved:
        assert contents.gather(saved).disputes == []
    assert json.loads(report(played.path, "json").content)["log"][-1]["topic"] == "verdict"


@pytest.mark.parametrize(("rules", "named"), [("retreat", True), ("club", False)])
def test_only_a_published_game_is_named_under_the_title(tmp_path, rules, named):
    setup = load_setup(Path(catalogue.__file__).parent / rules / "scenario.toml").model_copy(
        update={"name": "Friday"}
    )
    with Battle.create(tmp_path / "game.vedette", setup) as game:
        assert (game.rules.title in Page(report(game.path).content.decode()).text) is named


def test_the_markdown_comes_with_its_pictures_and_names_stay_text(played):
    folder = zipfile.ZipFile(io.BytesIO(report(played.path, "markdown").content))
    page = Page(MarkdownIt("js-default", {"html": True}).render(folder.read("report.md").decode()))
    assert f"{NAME} scores 2" in page.text
    assert sorted([*page.sources, "report.md"]) == sorted(folder.namelist())


def test_the_log_is_data_and_no_cell_is_a_formula(played):
    line = json.loads(report(played.path, "json").content)["log"][0]
    row = next(csv.DictReader(io.StringIO(report(played.path, "csv").content.decode("utf-8-sig"))))
    assert (line["dice"], row["dice"], row["text"]) == (["d6=6", "d6=5"], "d6=6 / d6=5", f"'{line['text']}")


def test_secrets_appear_only_once_the_game_is_over(played):
    def told():
        with SavedGame(played.path) as saved:
            frames = [replay.frame(saved, "red", step.entry) for step in replay.steps(saved, "red")]
        texts = [report(played.path, form).content.decode() for form in ("html", "json", "csv")]
        return ["The plan is" in text for text in (*texts, str(frames))]

    assert told() == [False] * 4
    declare(played, "win", None)
    assert told() == [True] * 4


def test_a_volley_that_mattered_gets_a_photo_where_there_was_a_camera(game, camera):
    green = Overhead(np.full((260, 380, 3), (0, 160, 0), np.uint8), Region.of_table((72, 48)))
    camera.overhead = lambda *_: green
    declare(game, "fire")
    answer(game, hits=2)
    answer(game)
    photo = decoded(zipfile.ZipFile(io.BytesIO(report(game.path, "markdown").content)).read("moment-2.jpg"))
    assert np.median(photo, axis=(0, 1)) == pytest.approx((0, 160, 0), abs=4)


def test_a_move_made_again_after_an_undo_gets_its_own_picture(game, camera):
    def move(shade, y):
        camera.overhead = lambda *_: Overhead(
            np.full((26, 38, 3), shade, np.uint8), Region.of_table((72, 48))
        )
        declare(game, "move")
        camera.show("b", 10, y)
        answer(game)

    move(50, 11)
    move(200, 15)
    game.undo("umpire", game.revision)
    move(200, 15)
    with SavedGame(game.path) as saved:
        assert decoded(saved.picture(saved.entries()[-1].id)).mean() == pytest.approx(200, abs=2)


def test_the_result_and_the_replays_books_follow_the_clubs_units(game):
    game.change_settings(Settings(units="cm"))
    declare(game, "win", None)
    assert "By 25.4\u00a0cm." in report(game.path).content.decode()
    with SavedGame(game.path) as saved:
        assert replay.frame(saved, "red", 1).summary.hint == "Close to 25.4\u00a0cm."


def test_losses_take_in_new_arrivals_and_leave_out_merged_men():
    tally = Tally()
    for strengths in ([10, 3], [13, 0], [13, 0, 20], [13, 0, 16], [12, 0]):
        tally.count(
            [
                UnitCard(id=str(n), name="", side="red", type="", strength=men)
                for n, men in enumerate(strengths)
            ]
        )
    assert (tally.lost, tally.began) == ({"red": 5}, {"0": 10, "1": 3, "2": 20})


def test_a_script_may_give_a_plain_name_but_no_unknown_form(played):
    assert report(str(played.path), "csv") == report(played.path, "csv")
    with pytest.raises(Refused, match="Use one of: html, markdown"):
        report(played.path, "pdf")


def test_a_damaged_game_gives_a_log_or_a_clear_refusal(played, tmp_path):
    saved, chance = played.path.read_bytes(), random.Random(1)
    written = [place for place, byte in enumerate(saved) if byte]
    for _ in range(100):
        spoilt = bytearray(saved)
        spoilt[chance.choice(written)] = chance.randrange(256)
        (tmp_path / "spoilt.vedette").write_bytes(spoilt)
        with suppress(Refused):
            assert "log" in json.loads(report(tmp_path / "spoilt.vedette", "json").content)


def test_the_forces_table_has_a_trains_infantry_once_and_a_defector_on_his_first_side(tmp_path):
    units = [
        red("train", 10, 10, key="train"),
        red("infantry", 26, 30),
        white("infantry", 45, 30, name="Plotters"),
        white("infantry", 60, 44, key="loyal", player="B"),
    ]
    setup = {"format": 1, "rules": "civil-war", "table": {"size": [72, 48]}, "terrain": RIVER, "units": units}
    with Battle.create(
        tmp_path / "war.vedette", check_setup(setup | {"options": {"card_chance": 7}})
    ) as game:
        aboard = game.view("umpire").summary.units[0].strength
        game.edit(game.revision, "w", {"card:defection": 1})
        play(game, None, "start")
        while not any(
            a.key == "get-off" and not a.reasons for a in game.rules.actions(game.state, "umpire", "train")
        ):
            play(game, None, "end")
        play(game, "train", "get-off")
        stand = game.state.table.of("r")[0]
        game.correct(game.revision, {stand.id: Place(41, 30, 90)})
        while game.state.units["w"].side == "white":
            play(game, None, "end")
    with SavedGame(game.path) as saved:
        reds, whites = (force.troops for force in contents.gather(saved).forces)
    train, _, infantry = reds
    assert (train.began + infantry.began, train.ended, infantry.ended) == (
        aboard,
        train.began,
        infantry.began,
    )
    assert (whites[0].name, whites[0].fate) == ("Plotters", f"went over to {saved.sides['red']}")


def test_a_leader_counts_as_one_in_the_forces_table_and_as_no_loss(tmp_path):
    with SavedGame(Path(shutil.copy(OLD_GAMES / "boxer.vedette", tmp_path))) as saved:
        rows = [row for force in contents.gather(saved).forces for row in force.troops]
    assert [(row.began, row.ended) for row in rows if row.type == "Higher leader"] == [(1, 1), (1, 1)]


def test_the_story_tells_a_shot_that_missed_and_no_close_call_without_its_outcome(new_duel, monkeypatch):
    def tell(state, action, ask):
        ask.say("Close call.", "verdict")
        ask.say(f"The {action.key} came to nothing.", action.key, minor=True)
        if action.key == "fire":
            ask.say("Some working.", "fire", minor=True)

    monkeypatch.setattr(catalogue, "rule_set", lambda key: replace(duel.RULES, play=tell))
    game = new_duel()
    declare(game, "fire")
    declare(game, "move")
    with SavedGame(game.path) as saved:
        story = [" ".join(line.text for line in lines) for lines in contents.gather(saved).turns[1].story]
    assert story == ["Close call. The fire came to nothing.", "Close call. The move came to nothing."]


def test_the_replays_first_step_has_the_photo_and_the_troops(new_duel, camera, tmp_path):
    camera.overhead = lambda *_: Overhead(np.full((26, 38, 3), 90, np.uint8), Region.of_table((72, 48)))
    camera.show("b", 12, 10)
    camera.show("r", 12, 20)
    with Battle.create(tmp_path / "seen.vedette", check_setup(duel.setup_data()), ["camera:0"]) as game:
        declare(game, "draw", None, app_dice=True)
    with SavedGame(game.path) as saved:
        first = replay.frame(saved, "public", 1)
        assert (first.has_picture, saved.picture(1)) == (True, saved.picture(2))
        assert first.overlay == replay.frame(saved, "public", 2).overlay
