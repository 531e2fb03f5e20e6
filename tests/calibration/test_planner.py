import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibration.errors import PictureError
from calibration.planner import (
    CAMERA_KINDS,
    LIMIT_PIXELS_PER_CELL,
    CameraKind,
    plan,
    plan_from_side,
    standard_anchors,
)
from calibration.tags import FAMILIES
from support.aiming import looking_at

PHONE_4K = CameraKind("", (3840, 2160), 75)
WEBCAM_4K, WEBCAM_1080 = CameraKind("", (3840, 2160), 90), CameraKind("", (1920, 1080), 78)


def in_view(camera, points, height=0.0):
    pixels = camera.image_from_table(points, height)
    return ((pixels >= 0) & (pixels <= camera.size)).all(axis=-1)


@given(
    st.integers(24, 192),
    st.integers(24, 66),
    st.booleans(),
    st.integers(96, 200),
    st.sampled_from(CAMERA_KINDS),
    st.sampled_from(list(FAMILIES)),
)
def test_cameras_hung_as_planned_see_everything_large_enough(length, depth, swap, ceiling, kind, family):
    table = (depth, length) if swap else (length, depth)
    planned = plan(table, ceiling, kind, family)
    focal = math.hypot(*kind.pixels) / 2 / math.tan(math.radians(kind.field_of_view / 2))
    roll = 90 * (planned.turned != (table[1] > table[0]))
    cameras = [looking_at(at, (*at, planned.height), kind.pixels, focal, roll=roll) for at in planned.cameras]
    assert planned.height + 30 < ceiling

    grid = np.stack(np.meshgrid(np.linspace(0, table[0], 40), np.linspace(0, table[1], 40)), axis=-1)
    assert np.any([in_view(camera, grid, 1.6) for camera in cameras], axis=0).all()

    corners = np.array([np.add(a.at, np.array([[-1, -1], [1, 1]]) * a.size / 2) for a in planned.anchors])
    seen = [in_view(camera, corners).all(axis=1) for camera in cameras]
    assert all(each.sum() >= 6 for each in seen)
    assert all((one & other).sum() >= 2 for one, other in pairwise(seen))

    cell = np.linalg.norm(np.subtract(*cameras[0].image_from_table([(9, 9), (9, 9 + planned.tag_size)])))
    assert cell / FAMILIES[family].outlined > 1.25 * LIMIT_PIXELS_PER_CELL


@given(
    st.integers(36, 192),
    st.integers(24, 60),
    st.integers(84, 120),
    st.sampled_from(CAMERA_KINDS),
    st.sampled_from(list(FAMILIES)),
)
def test_cameras_stood_at_the_side_as_planned_see_everything_large_enough(length, depth, top, kind, family):
    table = max(length, depth), min(length, depth)
    planned = plan_from_side(table, top, kind, family)
    assert planned.height == top - 30 and all(y <= -10 for _, y in planned.cameras)
    cameras = [
        looking_at(aim, (*at, planned.height), kind.pixels, kind.focal)
        for at, aim in zip(planned.cameras, planned.aims, strict=True)
    ]
    grid = np.stack(np.meshgrid(np.linspace(0, table[0], 25), np.linspace(0, table[1], 25)), axis=-1)
    turns = np.radians(np.arange(0, 180, 5))
    cells = np.stack([np.cos(turns), np.sin(turns)], axis=-1) * planned.tag_size / FAMILIES[family].outlined

    def reads(camera):
        steps = camera.image_from_table(grid[:, :, None] + cells) - camera.image_from_table(grid[:, :, None])
        large = np.linalg.norm(steps, axis=-1).min(axis=-1) > 1.3 * LIMIT_PIXELS_PER_CELL
        return large & in_view(camera, grid) & in_view(camera, grid, 1.6)

    assert np.any([reads(camera) for camera in cameras], axis=0).all()
    assert all(in_view(camera, [a.at for a in planned.anchors]).sum() >= 6 for camera in cameras)


def test_a_table_that_runs_away_has_its_cameras_on_the_left():
    along, away = plan_from_side((72, 48), 84, PHONE_4K), plan_from_side((48, 72), 84, PHONE_4K)
    assert len(along.cameras) == 1
    assert (away.cameras[0][::-1], away.aims[0][::-1]) == (along.cameras[0], along.aims[0])


def test_a_short_tripod_is_blamed_for_extra_cameras():
    low = plan_from_side((72, 48), 72, PHONE_4K)
    assert len(low.cameras) == 2 and "lens 84 in" in low.advice[0]


@pytest.mark.parametrize("top", [20, 30, 50])
def test_a_tripod_too_short_for_the_table(top):
    with pytest.raises(PictureError, match="Raise it"):
        plan_from_side((72, 48), top, PHONE_4K)


def test_the_usual_tables():
    assert plan((72, 48), 96, WEBCAM_4K).cameras == ((36, 24),)
    assert plan((144, 48), 96, WEBCAM_4K).cameras == ((36, 24), (108, 24))


def test_a_low_ceiling_is_blamed_for_extra_cameras():
    low = plan((72, 48), 96, WEBCAM_1080)
    assert len(low.cameras) == 2
    assert "ceiling of 103 in" in low.advice[0]
    assert len(plan((72, 48), 103, WEBCAM_1080).cameras) == 1


def test_a_ceiling_too_low_for_any_plan():
    with pytest.raises(PictureError, match="wider lens"):
        plan((96, 72), 80, WEBCAM_1080)


@pytest.mark.parametrize("bad", [0, -6, math.nan, math.inf])
def test_senseless_numbers_are_refused(bad):
    for arguments in (
        ((bad, 48), 96, WEBCAM_4K),
        ((72, bad), 96, WEBCAM_4K),
        ((72, 48), bad, WEBCAM_4K),
        ((72, 48), 96, CameraKind("", (1920, 1080), bad)),
    ):
        with pytest.raises(PictureError, match="Give a number"):
            plan(*arguments)


def test_corner_cards_are_fixed_and_edge_cards_slide():
    assert [(anchor.at, anchor.slides) for anchor in standard_anchors((72, 48))[:3]] == [
        ((2, 2), None),
        ((36, 2), "x"),
        ((70, 2), None),
    ]
    assert {anchor.slides for anchor in standard_anchors((48, 72))} == {None, "y"}
