"""Stands that move onto a rounded hill after the cameras were calibrated."""

from dataclasses import replace

import numpy as np
import pytest

from calibration.camera import Prior
from support.aiming import looking_at
from support.halls import with_rounded_hill
from support.pictures import expose, render, small_world
from vision.tracking.tracker import Tracker

BARE = small_world(2, size=(30, 16), pixels=(900, 520), grid=(3, 2))
WEST = replace(BARE, places={stand: (x / 2, y, facing) for stand, (x, y, facing) in BARE.places.items()})
WORLD = with_rounded_hill(WEST, np.random.default_rng(0), (22, 8), radius=4.8, height=0.8)
SECOND = looking_at((15, 8), (20, 10, 33), (900, 520), 880)


@pytest.mark.parametrize("others", [(), (SECOND,)], ids=["one camera", "two"])
def test_the_hill_is_learnt_as_stands_climb_it_and_outlasts_a_knock(others):
    tracker = Tracker(WORLD.roster, [Prior(height=round(c.position[2])) for c in (WORLD.camera, *others)])
    moves, frames = [], iter(range(1000))

    def show(world, count=12):
        pictures = [render(camera, world.cards()) for camera in (world.camera, *others)]
        for _ in range(count):
            now = next(frames) / 10
            for index, picture in enumerate(pictures):
                moves.extend(move.stand for move in tracker.update(index, expose(picture, now)))
        for stand, fix in tracker.fixes.items():
            assert fix.state == "seen"
            assert world.miss(stand, fix) < min(fix.error, 0.08)

    show(WORLD, 3)
    assert not tracker.cameras[0].ground.mounds
    world = WORLD.moved("s1", 24.3, 8.5)  # a flag
    show(world)
    world = world.moved("s2", 20, 6.5)  # a tab
    show(world)
    assert all(camera.ground.mounds for camera in tracker.cameras.values())
    assert tracker.fixes["s2"].ground == pytest.approx(world.cloth(20, 6.5), abs=0.2)
    knocked = replace(world.camera, position=tuple(np.add(world.camera.position, (0.4, 0.1, -0.1))))
    world = replace(world, camera=knocked)
    show(world, 20)
    show(world.moved("s3", 21.5, 10.8))
    assert moves == ["s1", "s2", "s3"]
