from dataclasses import replace

import numpy as np
import pytest

from calibration.errors import PictureError
from support.aiming import looking_at
from support.pictures import small_world
from vision.close_up import place_close_up
from vision.roster import Fix

WORLD = small_world(grid=(6, 3))
KNOWN = {stand: Fix(*place, 0.03, 1.0) for stand, place in WORLD.places.items()}
NEAR = looking_at((15, 10), (17, 5, 14), (1200, 900), 1300, roll=-40)
POINTS = [(13.5, 9), (16.5, 11), (15, 10)]


def frame_of(world, focal=NEAR.focal):
    return replace(replace(world, camera=NEAR).photograph(), focal=focal)


def misses(close_up):
    cast = close_up.camera.table_from_image(NEAR.image_from_table(POINTS))
    return np.linalg.norm(cast - POINTS, axis=1)


@pytest.mark.parametrize("focal", [NEAR.focal, None])
def test_tabs_and_flags_place_a_slanting_photo_within_its_stated_error(focal):
    close_up = place_close_up(WORLD.roster, KNOWN, frame_of(WORLD, focal))
    errors = [close_up.error_at(point, 0) for point in POINTS]
    assert max(errors) < 0.05
    assert (misses(close_up) < errors).all()
    assert close_up.error_at((2, 2), 0) == np.inf


def test_a_stand_that_has_moved_is_left_out():
    x, y, _ = WORLD.places["s8"]
    close_up = place_close_up(WORLD.roster, KNOWN, frame_of(WORLD.moved("s8", x + 0.5, y)))
    assert (close_up.moved, misses(close_up).max() < 0.03) == ({"s8"}, True)


def test_a_photo_of_stands_that_are_all_elsewhere_is_refused():
    shuffled = dict(zip(KNOWN, np.random.default_rng(0).permutation(list(KNOWN.values())), strict=True))
    with pytest.raises(PictureError, match="not where they were"):
        place_close_up(WORLD.roster, shuffled, frame_of(WORLD))
