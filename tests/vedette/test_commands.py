"""The commands as a user runs them."""

import io
import json
import sys
from importlib.resources import files
from pathlib import Path

import pytest
from typer.main import get_command

from rules import catalogue
from vedette.main import app, main

SAMPLES = files("sample_footage")
TABLE = """format = 1
rules = "retreat"
table.size = [72, 48]
terrain = [{ kind = "woods", outline = [[0, 12], [30, 12], [30, 14.5], [0, 14.5]] }]

[[units]]
id = "line"
name = "[bold]18th :smile:"
side = "french"
type = "infantry"
stands = [{ id = "line-a", size = [2, 1], figures = 4, wounded = 1, at = [10, 10], facing = 90 }]

[[units]]
id = "near"
side = "russian"
type = "infantry"
stands = [{ id = "near-a", size = [2, 1], figures = 4, at = [10, 17.5] }]

[[units]]
id = "lost"
side = "russian"
type = "infantry"
stands = [{ id = "lost-a", size = [2, 1], tags = [{ id = 9, size = 1 }] }]
"""


@pytest.fixture
def vedette(monkeypatch, capsys):
    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["vedette", *map(str, arguments)])
        with pytest.raises(SystemExit) as exited:
            main()
        printed = capsys.readouterr()
        assert exited.value.code == status, printed.err
        return printed.err if status else printed.out

    return run


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.toml").write_text(TABLE, encoding="utf-8")
    return tmp_path / "table.toml"


def test_version_and_help(vedette):
    assert vedette("--version").startswith("vedette 1.")
    assert all(
        command in vedette("--help") for command in ("locate", "track", "measure", "shots", "film", "report")
    )


def test_measure(vedette, table):
    found = json.loads(vedette("measure", table, "line", "near-a", "--json"))
    assert (
        found.items() >= {"distance": 6, "error": 0, "bearing": -90, "sight": "clear", "woods": 2.5}.items()
    )
    assert "90° to the left" in vedette("measure", table, "line", "near")


@pytest.mark.parametrize(
    ("limit", "within", "words"),
    [
        ("6", True, "In range, right on the limit."),
        ("15 cm", False, "by 0.09"),
        ("6 1/2", True, "by 0.50"),
        ("5.998", False, "by 0.0020"),
    ],
)
def test_measure_against_a_limit(vedette, table, limit, within, words):
    found = json.loads(vedette("measure", table, "line", "near-a", "--limit", limit, "--json"))
    assert (found["within"], found["sure"], found["zone"]) == (within, 1, "rear")
    assert words in vedette("measure", table, "line", "near-a", "--limit", limit)


def test_ranges_are_between_the_units_or_stands_that_are_placed(vedette, table):
    assert json.loads(vedette("ranges", table, "--json"))["ranges"] == [
        {"a": "line", "b": "near", "distance": 6, "error": 0}
    ]
    (found,) = json.loads(vedette("ranges", table, "--stands", "--json"))["ranges"]
    assert (found["a"], found["b"]) == ("line-a", "near-a")
    assert vedette("ranges", table) == "[bold]18th :smile: to near: 6.00\N{NO-BREAK SPACE}in\n"


@pytest.mark.parametrize("limit", ["far", "-1", "nan", ""])
def test_a_limit_that_is_no_length_is_bad_input(vedette, table, limit):
    assert "--limit" in vedette("measure", table, "line", "near", f"--limit={limit}", status=2)


@pytest.mark.parametrize(("other", "cure"), [("lost", "has not been seen"), ("naer", 'Did you mean "near"')])
def test_measuring_to_the_unseen_or_unknown_is_bad_input(vedette, table, other, cure):
    message = vedette("measure", table, "line", other, status=2)
    assert cure in message
    assert "table.toml" in message


def test_shots(vedette, table):
    shots = {(s["firer"], s["target"]): s for s in json.loads(vedette("shots", table, "--json"))["shots"]}
    assert {pair: shot["legal"] for pair, shot in shots.items()} == {
        ("line", "near"): True,
        ("near", "line"): True,
        ("line", "lost"): None,
        ("lost", "line"): None,
    }
    assert shots["line", "near"]["expected_hits"] == pytest.approx(3 / 2 + 1 / 3)
    assert "[bold]18th :smile:" in vedette("shots", table)


@pytest.mark.parametrize("game", [game for game in catalogue.games() if (SAMPLES / game).is_dir()])
def test_each_sample_picture_has_a_legal_shot(vedette, game):
    printed = vedette("shots", SAMPLES / game / "setup.toml", SAMPLES / game / "table.jpg", "--json")
    assert any(
        shot["legal"] and shot["expected_hits"] > 0 and shot["error"] > 0
        for shot in json.loads(printed)["shots"]
    )


def test_report_names_a_bad_game_or_output(vedette, table):
    assert "can't be read as a Vedette game" in vedette("report", table, status=2)
    assert "must end in .html" in vedette("report", table, "-o", "report.doc", status=2)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
@pytest.mark.parametrize("command", [("measure", "line", "near"), ("shots",)])
def test_a_name_that_the_terminal_lacks_is_no_fault(vedette, table, monkeypatch, encoding, command):
    table.write_text(TABLE.replace("[bold]18th :smile:", "18th Я"), encoding="utf-8")
    with monkeypatch.context() as piped:
        piped.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), encoding, write_through=True))
        vedette(command[0], table, *command[1:])
    assert rb"\u042f" in pipe.buffer.getvalue()


def test_a_data_folder_that_cannot_be_made_stops_only_what_must_be_saved(vedette, data_folder):
    data_folder.write_bytes(b"")
    setup, photo = SAMPLES / "retreat" / "setup.toml", SAMPLES / "retreat" / "table.jpg"
    assert "Located" in vedette("locate", setup, photo)
    assert "Set VEDETTE_DATA" in vedette("calibrate", photo, "--name", "club", status=2)


def test_an_accent_matches_however_it_was_typed(vedette, table):
    table.write_text(TABLE.replace('"near"', '"légère"'), encoding="utf-8")
    typed = "le\u0301ge\u0300re"
    assert json.loads(vedette("measure", table, "line", typed, "--json"))["distance"] == 6
    assert json.loads(vedette("shots", table, "--unit", typed, "--json"))["shots"][0]["firer"] == "légère"


def test_a_photo_is_never_drawn_over(vedette, table, tmp_path):
    (photo := tmp_path / "table.jpg").write_bytes(b"the only copy")
    assert "would replace" in vedette("locate", table, photo, "--picture", photo, status=2)
    assert photo.read_bytes() == b"the only copy"


@pytest.mark.parametrize(
    "command",
    [
        ("locate", "a.jpg"),
        ("measure", "line", "near"),
        ("shots",),
        ("print", "-o", "a.pdf"),
        ("film", "a.mp4"),
        ("track", str(SAMPLES / "retreat" / "table.jpg")),
    ],
    ids=lambda command: command[0],
)
def test_a_bad_set_up_exits_with_the_file_place_and_cure(vedette, table, command):
    table.write_text(TABLE.replace('"woods"', '"wods"'), encoding="utf-16")
    assert vedette(command[0], table, *command[1:], status=2) == (
        f'{table} has 1 fault:\n  terrain 1 > kind: "wods" is not known. Did you mean "woods"?\n'
    )


def test_the_json_keeps_its_documented_keys(vedette, table):
    place = {"x", "y", "facing", "error", "facing_error"}
    measured = json.loads(vedette("measure", table, "line", "near", "--json"))
    assert measured.keys() == {
        "distance",
        "error",
        "bearing",
        "sight",
        "sight_is_close",
        "woods",
        "unseen",
        "zone",
    }
    assert json.loads(vedette("shots", table, "--json"))["shots"][0].keys() == {
        *("firer", "target", "weapon", "legal", "reasons", "close_call"),
        *("expected_hits", "expected_losses", "distance", "error", "odds", "house", "club"),
    }
    sample = SAMPLES / "retreat/setup.toml", SAMPLES / "retreat/table.jpg"
    shapes = {frozenset(place), frozenset(place | {"inferred"})}
    located = json.loads(vedette("locate", *sample, "--json"))
    assert located.keys() == {"stands", "missing", "unknown", "duplicates", "anchors_left_out", "warnings"}
    assert {frozenset(stand) for stand in located["stands"].values()} == shapes
    step = json.loads(vedette("track", *sample, "--jsonl").splitlines()[0])
    assert step.keys() == {"t", "stands", "moves"}
    assert {frozenset(stand) for stand in step["stands"].values()} == {keys | {"state"} for keys in shapes}


def test_every_command_and_flag_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    for name, command in get_command(app).commands.items():
        assert f"| `{name}" in manual
        for option in command.params:
            flags = [*option.opts, *option.secondary_opts]
            assert option.param_type_name == "argument" or any(flag in manual for flag in flags), flags


@pytest.mark.parametrize("command", [["locate"], ["track"], ["shots"], ["film", "-o", "film.mp4"]])
def test_a_set_up_without_anchors_is_named_before_any_video_is_read(vedette, tmp_path, command):
    (path := tmp_path / "bare.toml").write_text(TABLE, encoding="utf-8")
    said = vedette(*command, path, SAMPLES / "retreat/clip.mp4", status=2)
    assert said.count("bare.toml has 0 anchors, and a camera needs 4") == 1
