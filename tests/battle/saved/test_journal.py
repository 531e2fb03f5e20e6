import random
import sqlite3
import sys
from contextlib import closing, nullcontext
from dataclasses import replace

import pytest

from battle.live.game import Battle
from battle.report import report
from battle.saved.journal import Journal, NotSaved
from battle.saved.saved_game import SavedGame
from rules import catalogue
from rules.errors import Refused
from rules.table.pieces import Place
from tests.battle import duel
from tests.battle.live.test_game import answer, declare, log
from vision.roster import Fix


def test_a_game_resumes_at_the_same_prompt(game):
    game.place("red", {"r": Place(10, 20.75)})
    declare(game, "fire")
    answer(game, dice=[4, 2])
    before = game.view("umpire")
    game.close()
    with Battle(game.path) as resumed:
        assert resumed.view("umpire") == before
        answer(resumed, dice=[6])
        assert log(resumed)[-1] == "Morale: 6."


def test_a_reopened_game_is_laid_out_from_ghosts(game, camera):
    def green_ghosts(view):
        return sum(shape.kind == "polygon" and shape.stroke == "#009e73ff" for shape in view.overlay)

    camera.show("b", 10, 10)
    camera.show("r", 10, 21)
    declare(game, "draw", None, app_dice=True)
    game.close()
    camera.show("r", 30, 21)
    with Battle(game.path) as resumed:
        view = resumed.view("umpire")
        assert (view.laying_out, green_ghosts(view), [stray.stands for stray in view.strays]) == (
            True,
            1,
            [["r"]],
        )
        camera.show("r", 10.2, 21)
        assert green_ghosts(resumed.view("umpire")) == 2
        declare(resumed, "fire")
        assert not resumed.view("umpire").laying_out


def test_an_upgrade_restarts_an_open_action_and_leaves_history_alone(game, monkeypatch):
    declare(game, "fire", app_dice=True)
    history = log(game)
    declare(game, "fire")
    answer(game, dice=[6, 6])
    game.close()
    upgraded = replace(duel.RULES, play=lambda state, action, ask: ask.roll("Three dice now", "blue", 3))
    monkeypatch.setattr(catalogue, "rule_set", lambda key: upgraded)
    with Battle(game.path) as resumed:
        view = resumed.view("umpire")
        assert (view.prompt.text, log(resumed)) == ("Three dice now", history)
        assert "starts again" in view.warnings[0]


def test_a_full_disk_is_named_and_loses_nothing_accepted(game):
    database = game._journal._db
    database.execute(f"PRAGMA max_page_count = {database.execute('PRAGMA page_count').fetchone()[0]}")
    with pytest.raises(NotSaved, match="the disk is full"):
        for _ in range(200):
            accepted = game.view("umpire")
            declare(game, "draw", None, app_dice=True)
    assert game.view("umpire") == accepted
    database.execute("PRAGMA max_page_count = 100000")
    declare(game, "draw", None, app_dice=True)
    with SavedGame(game.path) as saved:
        assert len(saved.entries()) == accepted.revision + 1


def test_a_newer_file_is_refused_unharmed(game):
    game.close()
    with closing(sqlite3.connect(game.path)) as database:
        database.execute("PRAGMA user_version = 3")
    before = game.path.read_bytes()
    with pytest.raises(Refused, match="newer Vedette"):
        Battle(game.path)
    assert game.path.read_bytes() == before


@pytest.mark.parametrize(
    "spoil", [lambda saved: b"", lambda saved: b"format = 1\n" * 99, lambda saved: saved[:5000]]
)
def test_a_file_that_is_no_game_is_refused_unharmed(game, spoil):
    game.close()
    game.path.write_bytes(spoilt := spoil(game.path.read_bytes()))
    with pytest.raises(Refused, match="Vedette game"):
        Battle(game.path)
    assert game.path.read_bytes() == spoilt


def test_a_second_copy_is_told_that_the_game_is_open(game):
    with pytest.raises(Refused, match="open in another copy"):
        Battle(game.path)


@pytest.mark.parametrize("naming", ["symlink_to", "hardlink_to", "renamed"])
def test_a_second_copy_is_kept_out_under_any_name_but_may_read(game, tmp_path, naming):
    (other := tmp_path / "elsewhere" / "other.vedette").parent.mkdir()
    try:
        game.path.rename(other) if naming == "renamed" else getattr(other, naming)(game.path)
    except OSError:
        pytest.skip("This system does not allow it.")
    with pytest.raises(Refused, match="open in another copy"):
        Battle(other)
    assert report(other, "csv").content
    game.close()
    Battle(other).close()


def test_a_writer_that_got_past_the_locks_loses_nobodys_action(game, monkeypatch):
    monkeypatch.setattr("battle.saved.journal.sole_writer", nullcontext)
    with Battle(game.path) as second:
        declare(second, "draw", None, app_dice=True)
        accepted = log(second)
    with pytest.raises(NotSaved, match="another copy of Vedette has played on"):
        declare(game, "fire", app_dice=True)
    with Battle(game.path) as resumed:
        assert log(resumed) == accepted


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can't rename an open file.")
def test_a_renamed_game_is_told_to_be_put_back(game, tmp_path):
    moved = game.path.rename(tmp_path / "renamed.vedette")
    with pytest.raises(NotSaved, match=r"renamed, moved or deleted\. Put it back"):
        declare(game, "draw", None, app_dice=True)
    moved.rename(game.path)
    declare(game, "draw", None, app_dice=True)
    assert game.revision == 2


def test_a_flipped_bit_anywhere_opens_or_is_refused_by_name(game, tmp_path):
    game.place("red", {"r": Place(10, 20.75)})
    game.dispute("blue", "b", "r")
    declare(game, "fire", app_dice=True)
    declare(game, "fire")
    game.close()
    with closing(sqlite3.connect(game.path)) as database, database:
        database.execute("DELETE FROM pictures")
        database.commit()
        database.execute("VACUUM")
    whole, chance, refusals = game.path.read_bytes(), random.Random(0), []
    for at in chance.sample([at for at, byte in enumerate(whole) if byte], 250):
        spoilt = bytearray(whole)
        spoilt[at] ^= 1 << chance.randrange(8)
        (path := tmp_path / "spoilt.vedette").write_bytes(spoilt)
        try:
            with Battle(path) as opened:
                opened.view("umpire").model_dump_json()
        except Refused as refusal:
            refusals.append(str(refusal))
    assert len(refusals) > 50
    assert [text for text in refusals if "spoilt.vedette" not in text] == []


def test_a_game_has_no_file_until_its_beginning_is_whole(new_duel, tmp_path, monkeypatch):
    games_when_killed = []

    def kill(*_):
        games_when_killed.append(list(tmp_path.glob("*.vedette")))
        raise KeyboardInterrupt

    monkeypatch.setattr(Journal, "add_record", kill)
    with pytest.raises(KeyboardInterrupt):
        new_duel()
    assert (games_when_killed, list(tmp_path.glob("duel*"))) == ([[]], [])


def test_a_kill_just_after_a_move_does_not_put_a_drawn_stand_back(game, monkeypatch):
    declare(game, "move")
    answer(game, places={"b": Place(10, 12)})
    declare(game, "move")
    with monkeypatch.context() as killed:
        killed.setattr(Journal, "set_note", lambda *_: None)
        answer(game, places={"b": Place(10, 16)})
    game.close()
    with Battle(game.path) as resumed:
        view = resumed.view("umpire")
        assert (view.stands[0].place, view.strays) == (Place(10, 16), [])


def test_a_stand_dragged_before_the_tap_stays_there_on_reopening(game):
    game.place("blue", {"b": Place(10, 14)})
    declare(game, "move")
    game.close()
    with Battle(game.path) as resumed:
        assert resumed.view("blue").check.text == "4.0 of 6."


def test_a_game_passed_on_holds_no_password_and_opens_no_camera(game, camera, tmp_path):
    address, opened = "http://club:hunter2@127.0.0.1:9/video", []
    camera.__init__ = lambda self, roster, sources, *more, **options: opened.extend(sources)
    game.use_sources([address])
    game.close()
    Battle(game.path).close()
    assert opened == [address, address]
    (copy := tmp_path / "copy.vedette").write_bytes(game.path.read_bytes())
    Battle(copy).close()
    assert (len(opened), b"hunter2" in copy.read_bytes()) == (2, False)


def test_a_game_played_from_photos_reopens_with_the_last_one(game, camera, monkeypatch):
    monkeypatch.setattr("battle.live.game_cameras.stripped_photo", bytes)

    def send_photo(self, photo):
        self.fixes = {"b": Fix(float(photo), 10, 0.0, 0.05, 0.0)}

    def green_ghosts(view):
        return sum(shape.kind == "polygon" and shape.stroke == "#009e73ff" for shape in view.overlay)

    camera.send_photo = send_photo
    game.send_photo(b"10")
    declare(game, "move")
    game.send_photo(b"10.2")
    game.close()
    with Battle(game.path) as resumed:
        view = resumed.view("umpire")
        assert (view.stands[0].place.x, green_ghosts(view)) == (
            10.2,
            0,
        )  # the table may have been cleared since
        resumed.send_photo(b"10.1")
        assert green_ghosts(resumed.view("umpire")) == 1


@pytest.mark.parametrize("note", ["setup", "settings", "sides", "by hand"])
def test_a_game_with_a_spoilt_note_is_refused_by_name(game, note):
    game.close()
    with closing(sqlite3.connect(game.path)) as database, database:
        database.execute("INSERT OR REPLACE INTO notes VALUES (?, '{')", (note,))
    for reader in [Battle] if note == "by hand" else [Battle, SavedGame]:
        with pytest.raises(Refused, match=r"duel 0\.vedette is damaged"):
            reader(game.path)
