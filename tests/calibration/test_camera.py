from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from calibration.camera import Camera, Lens, matrix
from calibration.errors import PictureError
from support.aiming import looking_at

CAMERA = looking_at((36, 24), (30, 10, 60), (1920, 1080), 1200, (-0.2, 0.05, -0.004), roll=3)


@settings(max_examples=40)
@given(st.floats(0, 72), st.floats(0, 48), st.floats(0, 6), st.booleans())
def test_a_point_comes_back_from_its_pixel(x, y, height, mirrored):
    camera = replace(CAMERA, mirrored=mirrored)
    pixel = camera.image_from_table((x, y), height)
    assert camera.table_from_image(pixel, height) == pytest.approx((x, y), abs=1e-4)


def test_it_projects_as_opencv_does_so_that_lens_files_carry_over():
    points = np.array([(0, 0, 0), (72, 48, 1.5), (20, 30, 3.0)])
    inner = np.array([[1200, 0, CAMERA.centre[0]], [0, 1200, CAMERA.centre[1]], [0, 0, 1]])
    shift = -matrix(CAMERA.rotation) @ CAMERA.position
    bends = np.array([-0.2, 0.05, 0, 0, -0.004])
    expected = cv2.projectPoints(points, np.array(CAMERA.rotation), shift, inner, bends)[0].reshape(-1, 2)
    assert CAMERA.image_from_table(points[:, :2], points[:, 2]) == pytest.approx(expected)


def test_points_far_outside_or_behind_never_fold_back_into_the_picture():
    camera = replace(CAMERA, distortion=(-0.12, 0, 0))
    pixels = camera.image_from_table([(x, 24) for x in range(120, 900, 5)] + [(36, -900)])
    assert not ((pixels > 0) & (pixels < camera.size)).all(axis=1).any()


def test_a_camera_survives_being_stored():
    adapter = TypeAdapter(Camera)
    assert adapter.validate_json(adapter.dump_json(CAMERA)) == CAMERA


def test_a_lens_scales_with_the_resolution_but_not_to_another_shape():
    lens = Lens((1920, 1080), 1000, (959.5, 539.5), (-0.1, 0, 0))
    assert lens.scaled_to((3840, 2160)) == Lens((3840, 2160), 2000, (1919.5, 1079.5), (-0.1, 0, 0))
    with pytest.raises(PictureError, match="not the shape"):
        lens.scaled_to((1600, 1200))
