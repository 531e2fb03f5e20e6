from dataclasses import replace

import numpy as np

from battle.film.steady import SteadyOverhead
from support.aiming import looking_at
from tests.battle.film.scripted_camera import arrival
from vision.overhead import CameraFrame, Region, overhead

REGION, SIZE = Region(0, 0, 72, 48), (360, 240)
CAMERAS = [looking_at((x, 24), (x, 24, 50), (640, 800), 700) for x in (18, 54)]


def views(time, *pictures):
    return [
        CameraFrame(replace(arrival(each).frame(), time=time), camera)
        for each, camera in zip(pictures, CAMERAS, strict=True)
    ]


def test_it_follows_what_moves_in_either_camera_and_ignores_noise():
    steady, bare = SteadyOverhead(REGION, SIZE, ()), np.full((800, 640, 3), 120, np.uint8)
    for time in range(12):
        pictures = [bare.copy(), bare.copy()]
        pictures[time % 2][100 + 40 * time :][:30, 200 + 9 * time :][:, :30] = 20
        steady.show(shown := views(time, *pictures))
        assert np.array_equal(steady.pixels, overhead(shown, REGION, SIZE[0]).pixels)
    revision, noise = steady.revision, np.random.default_rng(1).integers(0, 5, bare.shape, np.uint8)
    steady.show(views(99, *(picture + noise - 2 for picture in pictures)))
    assert steady.revision == revision
