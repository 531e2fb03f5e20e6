from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.errors import PictureError
from support.aiming import looking_at
from vision.frame import Frame
from vision.overhead import LONGEST_SIDE, CameraFrame, Region, overhead, recast
from vision.roster import Hill

CAMERA = looking_at((36, 24), (33, 14, 62), (1280, 720), 780, (-0.12, 0.02, 0), roll=2)
TABLE = Region.of_table((72, 48))
HILL = Hill(((55, 30), (68, 30), (68, 42), (55, 42)), 2.0)


def view_of(camera, spots, height=0.0):
    """Green baize with a white dot at each spot."""
    pixels = np.full((camera.size[1], camera.size[0], 3), (0, 90, 0), np.uint8)
    for pixel in camera.image_from_table(spots, height):
        cv2.circle(pixels, (pixel * 16).round().astype(int).tolist(), 64, (255,) * 3, -1, cv2.LINE_AA, 4)
    return CameraFrame(Frame(pixels[..., 0], lambda: pixels), camera)


def miss(picture, spot):
    """Inches between a spot and the dot drawn near it."""
    ys, xs = np.indices(picture.pixels.shape[:2])
    x, y = picture.pixel_from_table(spot)
    weight = picture.pixels[..., 0] * (np.hypot(xs - x, ys - y) < 1.8 * picture.scale)
    return np.hypot(np.average(xs, weights=weight) - x, np.average(ys, weights=weight) - y) / picture.scale


@pytest.mark.parametrize("width", [None, 300, 1501])
@pytest.mark.parametrize("mirrored", [False, True])
def test_things_are_drawn_at_their_true_inches(width, mirrored):
    spots = [(2, 3), (70, 46), (36, 24), (60.3, 8.7)]
    picture = overhead([view_of(replace(CAMERA, mirrored=mirrored), spots)], TABLE, width)
    assert max(miss(picture, spot) for spot in spots) < 0.03


def test_the_far_edge_is_at_the_top():
    picture = overhead([], TABLE, 760)
    assert picture.pixel_from_table([(-2, 50), (74, -2)]).tolist() == [[-0.5, -0.5], [759.5, 519.5]]


def test_a_close_up_is_as_true():
    picture = overhead([view_of(CAMERA, [(60, 9)])], Region.around([(59, 9), (62, 10)], 2, 16 / 9), 640)
    assert picture.pixels.shape == (360, 640, 3)
    assert miss(picture, (60, 9)) < 0.02


def test_a_hills_top_is_drawn_at_its_height():
    views = [view_of(CAMERA, [(62, 36)], HILL.height)]
    assert miss(overhead(views, TABLE), (62, 36)) > 0.8
    assert miss(overhead(views, TABLE, hills=[HILL]), (62, 36)) < 0.03


def test_two_cameras_join_with_no_gap():
    spots = [(10, 10), (71.9, 24), (130, 40)]
    cameras = [looking_at((x, 24), (x, 22, 62), (1280, 720), 800) for x in (38, 106)]
    picture = overhead([view_of(camera, spots) for camera in cameras], Region(0, 0, 144, 48), 1440)
    assert picture.pixels[..., 1].min() >= 90
    assert max(miss(picture, spot) for spot in spots) < 0.03


def test_ground_out_of_view_is_left_blank():
    picture = overhead([view_of(CAMERA, [(1, 1)])], Region(0, 0, 200, 48), 400)
    assert tuple(picture.pixels[48, 60]) == (0, 90, 0)
    assert np.ptp(picture.pixels[:, 250:]) < 10


def test_an_outline_traced_on_the_flat_picture_is_cast_to_the_hill():
    traced = CAMERA.table_from_image(CAMERA.image_from_table(HILL.outline, HILL.height))
    far_off = looking_at((140, 24), (140, 24, 62), (1280, 720), 800)
    assert np.allclose(recast(traced, [far_off, CAMERA], HILL.height), HILL.outline, atol=0.011)
    assert np.allclose(recast(HILL.outline, [CAMERA], 0, shown_at=HILL.height), traced, atol=0.011)


def test_sizes_are_bounded():
    assert overhead([], Region(0, 0, 1, 100), 100_000).pixels.shape[0] == LONGEST_SIDE
    for right in (0, -1, np.nan, np.inf):
        with pytest.raises(PictureError, match="no size"):
            Region(0, 0, right, 1)
