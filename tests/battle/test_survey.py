"""The `locate` and `track` commands, on the rendered samples and on small pictures."""

import json
import math
from importlib.resources import files

import av
import cv2
import pytest
from typer.testing import CliRunner

from calibration.errors import PictureError
from support.pictures import render, small_world
from vedette.main import app

SAMPLES = files("sample_footage") / "retreat"
WORLD = small_world(2, size=(24, 16), pixels=(720, 480), grid=(3, 2))


def run(*words):
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


def gap(one, other):
    return math.hypot(one["x"] - other["x"], one["y"] - other["y"])


@pytest.fixture
def setup(tmp_path):
    lines = ["format = 1", "table.size = [24, 16]"]
    lines += [f"[[anchors]]\ntag = {a.tag}\nsize = {a.size}\nat = {list(a.at)}" for a in WORLD.roster.anchors]
    lines += [
        '[[units]]\nid = "line"\nside = "red"',
        '[[units.stands]]\nid = "cart"\ndiameter = 1\nat = [8, 8]',
    ]
    for m in WORLD.roster.mounts:
        tag = f"id = {m.tag}, size = {m.size}, at = {list(m.at)}, height = {m.height}"
        lines.append(f'[[units.stands]]\nid = "{m.stand}"\nsize = [1.5, 0.7]\ntags = [{{{tag}}}]')
    (tmp_path / "setup.toml").write_text("\n".join(lines), encoding="utf-8")
    return tmp_path / "setup.toml"


def filmed(path, *pictures):
    with av.open(str(path), "w") as video:
        stream = video.add_stream("mpeg4", rate=10, width=720, height=480, bit_rate=8_000_000)
        for picture in pictures:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        video.mux(stream.encode())
    return path


def test_the_sample_photo_from_the_side_is_located_within_its_errors():
    found = json.loads(run("locate", SAMPLES / "setup.toml", SAMPLES / "phone.jpg", "--json").stdout)[
        "stands"
    ]
    truth = json.loads((SAMPLES / "phone.truth.json").read_text(encoding="utf-8"))["stands"]
    assert {stand for stand in truth if truth[stand]["visible"] > 0.9} <= found.keys() <= truth.keys()
    assert all(gap(fix, truth[stand]) < min(fix["error"], 0.06) for stand, fix in found.items())


def test_the_sample_clip_gives_its_moves_once_each():
    lines = run("track", SAMPLES / "setup.toml", SAMPLES / "clip.mp4", "--jsonl").stdout.splitlines()
    frames = [json.loads(line) for line in lines]
    truth = json.loads((SAMPLES / "clip.truth.json").read_text(encoding="utf-8"))
    assert len(frames) == round(truth["rests"][-1]["to"] * truth["fps"]) + 1
    moves = sorted((move["stand"], move["distance"]) for frame in frames for move in frame["moves"])
    assert moves == sorted((m["stand"], pytest.approx(m["distance"], abs=0.05)) for m in truth["moves"])
    last = truth["rests"][-1]["stands"]
    for stand, fix in frames[-1]["stands"].items():
        assert gap(fix, last[stand]) < (fix["error"] if fix.get("inferred") else 0.05), stand
    assert not any(fix["state"] == "gone" for frame in frames for fix in frame["stands"].values())


def test_locate_prints_for_people_and_draws_a_picture(setup, tmp_path):
    photo = render(WORLD.camera, WORLD.without("s3").cards())
    cv2.imwrite(str(tmp_path / "table.png"), photo)
    text = run("locate", setup, tmp_path / "table.png", "--picture", tmp_path / "drawn.jpg").stdout
    assert "cart      8.00     8.00      0°  by hand" in text
    assert "Located 6 of 7 stands.\nNot seen: s3." in text
    assert cv2.imread(str(tmp_path / "drawn.jpg")).shape == (2133, 3200, 3)
    with pytest.raises(PictureError, match=r"end its name with \.png"):
        run("locate", setup, tmp_path / "table.png", "--picture", tmp_path / "drawn.txt")


def test_track_tells_what_happened(setup, tmp_path):
    later = WORLD.moved("s0", WORLD.places["s0"][0] + 3, WORLD.places["s0"][1]).without("s4")
    before, after = (render(world.camera, world.cards()) for world in (WORLD, later))
    text = run("track", setup, filmed(tmp_path / "game.mp4", *[before] * 3, *[after] * 14)).stdout
    assert "0:00.0  Found 7 stands." in text
    assert text.count("s0 moved 3.0 in") == text.count("s4 is gone") == 1


def test_a_video_that_never_shows_the_anchors_is_bad_input(setup, tmp_path):
    with pytest.raises(PictureError, match=r"can be read in .*bare\.mp4"):
        run("track", setup, filmed(tmp_path / "bare.mp4", *[render(WORLD.camera, [])] * 2), "--jsonl")
