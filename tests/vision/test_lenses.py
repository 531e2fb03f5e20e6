"""A known lens looks at the printed board."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pypdfium2
import pytest

from calibration.camera import Lens
from calibration.errors import PictureError
from calibration.lens_file import load_lens, save_lens
from calibration.lens_fit import BoardView, fit_lens
from calibration.sheets.pages import pdf
from support.aiming import looking_at
from support.media import write_video
from vision.lenses import calibrate, lens_for
from vision.sources import open_source

LENS = Lens((512, 384), 400.0, (259.0, 188.0), (-0.15, 0.04, 0.0))
POSES = [  # what the camera aims at, and where it is, in inches from the page's bottom left
    ((4, 6), (4, -1, 11)),
    ((4, 6), (10, 6, 12)),
    ((4, 5), (-2, 8, 12)),
    ((7, 7), (5, 11, 14)),
    ((1.5, 4), (3, 2, 15)),
    ((7, 4), (8, 2, 15)),
    ((1.5, 7), (0, 10, 14)),
]


def camera_at(aim, position):
    return replace(looking_at(aim, position, LENS.size, LENS.focal, LENS.distortion, 90), centre=LENS.centre)


@cache
def photos():
    page = (
        pypdfium2.PdfDocument(pdf([], "", "letter", True, "white"))[0]
        .render(1, grayscale=True)
        .to_numpy()
        .squeeze()
    )
    page = cv2.GaussianBlur(page, (0, 0), 1)
    pixels = np.stack(np.meshgrid(*map(range, LENS.size)), axis=-1)
    on_page = [camera_at(*pose).table_from_image(pixels) * (72, -72) + (0, len(page)) for pose in POSES]
    return [
        cv2.remap(page, each.astype(np.float32), None, cv2.INTER_LINEAR, borderValue=120) for each in on_page
    ]


@pytest.mark.parametrize("kind", ["photos", "video"])
def test_a_known_lens_is_recovered(kind, tmp_path):
    pictures = [*photos(), np.full_like(photos()[0], 120)]
    paths = [tmp_path / f"{n}.png" for n in range(len(pictures))]
    for path, picture in zip(paths, pictures, strict=True):
        cv2.imwrite(str(path), picture)
    if kind == "video":
        held = [np.dstack([picture] * 3) for picture in [pictures[0], *pictures]]
        paths = [write_video(tmp_path / "board.mp4", held, range(len(held)))]
    told = []
    result = calibrate(tmp_path, [open_source(path) for path in paths], "Webcam", told.append)
    lens = load_lens(tmp_path, "webcam")
    assert "7 of 7 views" in result
    assert lens.focal == pytest.approx(LENS.focal, rel=0.005)
    assert lens.centre == pytest.approx(LENS.centre, abs=2)
    assert lens.distortion[0] == pytest.approx(LENS.distortion[0], abs=0.015)
    assert kind == "video" or any("7.png: no new view" in line for line in told)


def exact_views(poses, noise=0.1):
    board, random = np.stack(np.meshgrid(range(1, 8), range(2, 10)), axis=-1), np.random.default_rng(0)
    seen = [camera_at(*pose).image_from_table(board) + random.normal(0, noise, board.shape) for pose in poses]
    return [BoardView(LENS.size, each.astype(np.float32)) for each in seen]


def test_a_blurred_view_and_one_of_another_size_are_left_out():
    odd = [*exact_views(POSES[:1], noise=2), replace(exact_views(POSES)[1], size=(384, 512))]
    fit = fit_lens(exact_views(POSES) + odd)
    assert fit.views == len(POSES)
    assert abs(fit.lens.focal - LENS.focal) < fit.focal_error


@pytest.mark.parametrize(
    ("views", "said"),
    [
        ([], "Only 0"),
        (exact_views(POSES[:5]), "Only 5"),
        (exact_views([(aim, (*aim, 15)) for aim, _ in POSES]), "tilt it"),
        (exact_views(POSES, noise=2), "something flat"),
    ],
)
def test_views_that_cannot_give_a_lens_are_refused(views, said):
    with pytest.raises(PictureError, match=said):
        fit_lens(views)


def test_a_lens_is_found_by_the_set_ups_name_or_else_the_cameras(tmp_path):
    other = replace(LENS, focal=500.0)
    save_lens(tmp_path, "Brio 4K", LENS)
    save_lens(tmp_path, "phone", other)
    assert lens_for(tmp_path, open_source("camera:Brio 4K"), None) == LENS
    assert lens_for(tmp_path, open_source("camera:Brio 4K"), "phone") == other
    assert lens_for(tmp_path, open_source("camera:Another"), None) is None
