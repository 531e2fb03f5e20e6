"""Photos and videos as people save them, through the commands and into a saved game."""

import io
import json
import math
import random
from contextlib import suppress

import numpy as np
import pytest
from PIL import ExifTags, Image
from typer.testing import CliRunner

from battle.live.game import Battle
from battle.setup import check_setup, dump_setup
from calibration.errors import PictureError
from support.media import card, write_video
from support.pictures import render, small_world
from vedette.main import app
from vision.sources import open_source

WORLD = small_world(2, size=(24, 16), pixels=(720, 480), grid=(3, 2))
STANDS = [
    {
        "id": m.stand,
        "size": [1.5, 0.7],
        "tags": [{"id": m.tag, "size": m.size, "at": m.at, "height": m.height}],
    }
    for m in WORLD.roster.mounts
]
SETUP = check_setup(
    {
        "format": 1,
        "table": {"size": [24, 16]},
        "anchors": [vars(anchor) for anchor in WORLD.roster.anchors],
        "units": [{"id": "line", "side": "red", "stands": STANDS}],
    }
)


@pytest.fixture(scope="module")
def pixels():
    return render(WORLD.camera, WORLD.cards())


def worst_miss(command, source, flag):
    """In the last line that a command prints."""
    (setup := source.with_name("mêlée.toml")).write_text(dump_setup(SETUP), encoding="utf-8")
    printed = CliRunner().invoke(app, [command, str(setup), str(source), flag], catch_exceptions=False).stdout
    found = json.loads(printed.splitlines()[-1])["stands"]
    return max(math.dist((found[key]["x"], found[key]["y"]), at[:2]) for key, at in WORLD.places.items())


@pytest.mark.parametrize(
    ("mode", "form"), [("L", "JPEG"), ("I;16", "PNG"), ("RGBA", "PNG"), ("CMYK", "JPEG"), ("RGB", "JPEG")]
)
def test_any_photo_is_measured_whatever_its_name(pixels, mode, form, tmp_path):
    photo = Image.fromarray(pixels)
    deep = Image.fromarray(np.asarray(photo.convert("L")) * np.uint16(257))
    (deep if mode == "I;16" else photo.convert(mode)).save(tmp_path / "été.mov", form, progressive=True)
    assert worst_miss("locate", tmp_path / "été.mov", "--json") < 0.05


def test_a_phones_video_is_tracked_though_turned_deep_uneven_and_cut_short(pixels, tmp_path):
    times = [0, 0.03, 0.5, 0.55, 0.6, 1.2, 1.25, 1.3, 2.0, 2.1, 2.5, 3.5]
    how = {"codec": "libx265", "form": "yuv420p10le", "turn": 90, "options": {"movflags": "faststart"}}
    video = write_video(tmp_path / "été.mov", [np.rot90(pixels, -1)] * len(times), times, **how)
    video.write_bytes(video.read_bytes()[:-2000])
    assert worst_miss("track", video, "--jsonl") < 0.1


@pytest.mark.parametrize("name", ["v.mp4", "v.mkv", "v.ts"])
def test_a_damaged_video_gives_frames_or_a_clear_refusal(name, tmp_path):
    saved, chance = write_video(tmp_path / name, [card()] * 6).read_bytes(), random.Random(1)
    for _ in range(30):
        spoilt = bytearray(saved)
        for _ in range(4):
            spoilt[chance.randrange(len(saved))] = chance.randrange(256)
        (tmp_path / name).write_bytes(spoilt)
        with suppress(PictureError):
            assert all(frame.colour().shape[:2] == frame.grey.shape for frame in open_source(tmp_path / name))


def test_a_saved_game_does_not_say_where_its_photo_was_taken(pixels, tmp_path):
    exif, photo, path = Image.Exif(), io.BytesIO(), tmp_path / "game.vedette"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSAreaInformation] = b"Acacia Avenue"
    Image.fromarray(pixels).save(photo, "JPEG", exif=exif)
    assert b"Acacia" in photo.getvalue()
    Battle.create(path, SETUP, photo=photo.getvalue()).close()
    assert b"Acacia" not in path.read_bytes()
    with Battle(path) as game:
        assert max(WORLD.miss(key, fix) for key, fix in game.live_tracker.fixes.items()) < 0.05
