import cv2
import numpy as np
import pytest

from support.pictures import expose, render, small_world
from vision.aiming import AimAdvice, judge_aim

WORLD = small_world(size=(24, 16), pixels=(1200, 800), grid=(2, 1), tag_size=0.6)


@pytest.fixture(scope="module")
def picture():
    return render(WORLD.camera, WORLD.cards())


def judged(picture, **exposure):
    return judge_aim(expose(picture, **exposure), WORLD.roster)


def test_a_good_picture_has_no_fault(picture):
    aim = judged(picture)
    assert sorted(reading.tag for reading in aim.anchors) == list(range(6))
    assert (aim.soft, aim.dim, aim.glaring, aim.smallest_tag) == (False, False, (), 0.5)


def test_soft_focus_and_dim_light_are_told_apart(picture):
    soft, dim = judged(cv2.GaussianBlur(picture, (0, 0), 2.2)), judged(picture, light=0.2)
    assert [(aim.soft, aim.dim) for aim in (soft, dim)] == [(True, False), (False, True)]


def test_the_card_that_shines_is_named(picture):
    x, y = WORLD.camera.image_from_table(WORLD.roster.anchors[4].at).astype(int)
    shining = picture.copy()
    patch = shining[max(y - 70, 0) : y + 70, x - 70 : x + 70]
    patch[:] = 150 + patch * 0.4
    assert judged(shining).glaring == (4,)


def test_fewer_pixels_call_for_larger_tags(picture):
    assert judged(cv2.resize(picture, None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)).smallest_tag >= 0.9


def test_a_bare_table_gives_no_verdict():
    assert judged(np.full((240, 320, 3), 90, np.uint8)) == AimAdvice(())
