import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibration.camera import Camera, Lens
from calibration.errors import PictureError
from calibration.lens_file import lens_path, load_lens, save_lens

LENS = Lens((1920, 1080), 1402.5, (955.0, 541.25), (-0.11, 0.02, 0.0))
FORMAT_1 = {
    "format": 1,
    "size": [1920, 1080],
    "focal": 1402.5,
    "centre": [955, 541.25],
    "distortion": [-0.11, 0.02, 0],
}


def test_a_lens_is_saved_in_format_1_and_found_in_any_letter_case(tmp_path):
    assert json.loads(save_lens(tmp_path, "Caméra du club #2", LENS).read_bytes()) == FORMAT_1
    assert [path.name for path in tmp_path.iterdir()] == ["caméra-du-club-2.lens.json"]
    assert load_lens(tmp_path, "CAMÉRA du club 2") == load_lens(tmp_path, "caméra-du-club-2") == LENS


@pytest.mark.parametrize("name", ["../other", "C:\\other", "/other", "..", "x" * 999])
def test_a_name_stays_in_the_folder(name, tmp_path):
    assert save_lens(tmp_path, name, LENS).resolve().parent == tmp_path.resolve()


def test_an_unknown_name_lists_the_known(tmp_path):
    save_lens(tmp_path, "brio", LENS)
    with pytest.raises(PictureError, match=r'"bro".*saved: brio'):
        load_lens(tmp_path, "bro")


def test_a_newer_file_is_refused_unharmed(tmp_path):
    path = lens_path(tmp_path, "brio")
    path.write_bytes(b'{"format": 2}')
    for attempt in (lambda: load_lens(tmp_path, "brio"), lambda: save_lens(tmp_path, "brio", LENS)):
        with pytest.raises(PictureError, match="newer Vedette"):
            attempt()
    assert path.read_bytes() == b'{"format": 2}'


CHANGES = [
    {"focal": float("nan")},
    {"focal": -1},
    {"size": [0, 0]},
    {"focal": 3.67},
    {"focal": True},
    {"size": [1920.7, 1080]},
    {"tangential": [0.1, 0.1]},
    {"centre": 3},
    {"distortion": [1e999, 0, 0]},
]


@pytest.mark.parametrize("text", ["", "[1]", "{}", *(json.dumps(FORMAT_1 | change) for change in CHANGES)])
def test_a_damaged_file_is_named(text, tmp_path):
    lens_path(tmp_path, "brio").write_text(text, encoding="utf-8")
    with pytest.raises(PictureError, match=r"brio\.lens\.json is damaged"):
        load_lens(tmp_path, "brio")


def test_a_name_that_windows_keeps_for_a_device_is_avoided(tmp_path):
    assert save_lens(tmp_path, "Aux", LENS).name == "aux-camera.lens.json"
    assert load_lens(tmp_path, "aux") == load_lens(tmp_path, "aux-camera") == LENS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_notepad_saved_reads_the_same(encoding, tmp_path):
    lens_path(tmp_path, "brio").write_text(json.dumps(FORMAT_1, indent=1), encoding, newline="\r\n")
    assert load_lens(tmp_path, "brio") == LENS


VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)


@given(st.sampled_from(list(FORMAT_1)), VALUES | st.lists(VALUES | st.floats(0, 999), min_size=2, max_size=3))
def test_any_value_gives_a_usable_lens_or_a_clear_refusal(tmp_path_factory, key, value):
    folder = tmp_path_factory.getbasetemp()
    lens_path(folder, "fuzzed").write_text(json.dumps(FORMAT_1 | {key: value}), encoding="utf-8")
    with suppress(PictureError):
        lens = load_lens(folder, "fuzzed")
        camera = Camera(lens.size, (0, 0, 60), (np.pi, 0, 0), lens.focal, lens.centre, lens.distortion)
        assert np.isfinite(camera.image_from_table((9, 9))).all()
