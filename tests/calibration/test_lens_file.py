import json

import pytest

from calibration.camera import Lens
from calibration.errors import PictureError
from calibration.lens_file import lens_names, lens_path, load_lens, save_lens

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
    assert lens_names(tmp_path) == ["caméra-du-club-2"]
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
    {"centre": 3},
    {"distortion": [1e999, 0, 0]},
]


@pytest.mark.parametrize("text", ["", "[1]", "{}", *(json.dumps(FORMAT_1 | change) for change in CHANGES)])
def test_a_damaged_file_is_named(text, tmp_path):
    lens_path(tmp_path, "brio").write_text(text, encoding="utf-8")
    with pytest.raises(PictureError, match=r"brio\.lens\.json is damaged"):
        load_lens(tmp_path, "brio")
