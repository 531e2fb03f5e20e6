"""Hills take the shape that the stands on them bear out, and every stand is placed on that ground."""

from dataclasses import replace

import numpy as np
import pytest
from pydantic import TypeAdapter

from battle.positions import place_of
from calibration.camera import Camera, Prior
from rules.table.accuracy import move_error
from support import halls
from support.pictures import small_world
from vision.locate import locate
from vision.overhead import CameraFrame, Region, overhead
from vision.roster import Hill

SQUARE = ((50, 26), (68, 26), (68, 44), (50, 44))
INNER = ((55, 31), (63, 31), (63, 39), (55, 39))


def crowded(world, chance, at=(57, 33), count=12, reach=7):
    """Some stands are put on a hill."""
    for stand in list(world.places)[:count]:
        world = world.moved(stand, *(at + chance.uniform(-reach, reach, 2)))
    return world


def with_hills(world, *hills):
    return replace(world, roster=replace(world.roster, hills=hills))


@pytest.mark.parametrize(
    ("view", "droop", "most"), [(halls.overhead, 0.5, 0.05), (halls.from_the_side, 6, 0.16)]
)
def test_stands_and_their_flags_lean_on_a_rounded_hill(view, droop, most):
    chance = np.random.default_rng(1)
    typed = crowded(halls.with_rounded_hill(halls.hall(1, view=view), chance), chance)
    world = halls.drooping(typed, chance, droop)
    survey = halls.measure(world, typed)
    assert survey.warnings == ()
    assert halls.misses(world, survey).max() < most
    assert halls.covered(world, survey) == 1
    for stand, fix in survey.fixes.items():
        truth = world.cloth(*world.places[stand][:2])
        assert place_of(fix).height == pytest.approx(truth, abs=0.25)
        assert survey.cameras[0].ground.heights((fix.x, fix.y)) == pytest.approx(truth, abs=0.15)


@pytest.mark.parametrize(
    "traced", [(Hill(SQUARE, 1.0), Hill(INNER, 2.0)), (Hill(SQUARE, 2.0),)], ids=["each", "once"]
)
def test_a_stepped_hill_may_be_traced_step_by_step_or_once(traced):
    world = with_hills(crowded(halls.hall(2), np.random.default_rng(2), (59, 35), reach=8), *traced)
    steps = {stand: max(abs(x - 59), abs(y - 35)) for stand, (x, y, _) in world.places.items()}
    world = replace(world, grounds={stand: (away < 9) + (away < 4) * 1.0 for stand, away in steps.items()})
    survey = halls.measure(world)
    assert halls.covered(world, survey) == 1
    assert halls.misses(world, survey).max() < (0.04 if len(traced) == 2 else 0.15)
    if len(traced) == 2:
        assert {stand: fix.ground for stand, fix in survey.fixes.items()} == world.grounds


def test_a_flat_hill_of_the_wrong_height_is_measured_and_named():
    world = with_hills(crowded(halls.hall(3), np.random.default_rng(3), (59, 35)), Hill(SQUARE, 1.0))
    on_it = [stand for stand, (x, y, _) in world.places.items() if max(abs(x - 59), abs(y - 35)) < 9]
    world = replace(world, grounds=dict.fromkeys(on_it, 1.6))
    survey = halls.measure(world)
    assert "hill at (59, 35) looks more like 1.6 in" in survey.warnings[0]
    assert halls.misses(world, survey).max() < 0.06


def test_a_rounded_hill_that_nobody_traced_widens_the_errors_on_it():
    chance = np.random.default_rng(4)
    world = with_hills(crowded(halls.with_rounded_hill(halls.hall(4), chance), chance, count=6))
    assert halls.covered(world, halls.measure(world)) >= 0.95


def test_two_cameras_share_a_hill_on_their_seam():
    chance = np.random.default_rng(5)
    spots = [(x, y) for x in (2, 36, 70, 104, 138) for y in (2, 46)]
    world = halls.hall(5, spots, stands=70, width=140)
    world = crowded(halls.sagging(halls.with_rounded_hill(world, chance, (70, 24)), 0.4), chance, (70, 24))
    survey = halls.measure(world, cameras=[halls.overhead(chance, x) for x in (36, 104)])
    out, stated = halls.ranges(world, survey)
    assert survey.cameras[0].ground == survey.cameras[1].ground
    assert np.abs(out).max() < 1 / 16
    assert np.mean(np.abs(out) <= stated) > 0.99


def test_a_move_between_two_photos_is_within_its_error():
    chance, typed = np.random.default_rng(6), halls.hall(6)
    world = halls.drooping(halls.hand_laid(halls.sagging(typed, 0.4), chance, 0.08), chance, 4)
    after = replace(
        world, places={stand: (x, 48 - y, facing) for stand, (x, y, facing) in world.places.items()}
    )
    first, second = (
        halls.measure(each, typed, cameras=[halls.from_the_side(chance)]) for each in (world, after)
    )
    for stand in first.fixes.keys() & second.fixes.keys():
        start, end = place_of(first.fixes[stand]), place_of(second.fixes[stand])
        moved = np.hypot(end.x - start.x, end.y - start.y)
        assert abs(moved - abs(48 - 2 * world.places[stand][1])) < move_error(start, end) < 0.25


def test_the_overhead_picture_is_drawn_on_the_fitted_ground():
    world = halls.with_rounded_hill(small_world(7), np.random.default_rng(7), (21, 10), radius=6, height=1.2)
    frame = world.photograph()
    survey = locate(world.roster, [frame], [Prior(height=32)])
    assert survey.missing == ()
    assert halls.misses(world, survey).max() < 0.05
    camera = survey.cameras[0]
    assert TypeAdapter(Camera).validate_json(TypeAdapter(Camera).dump_json(camera)) == camera
    # Each pixel of this frame holds its own column, so the picture shows where it was taken from.
    columns = np.indices(frame.grey.shape)[1][..., None].repeat(3, axis=2)
    striped = replace(frame, colour=lambda: (columns % 256).astype(np.uint8))
    picture = overhead([CameraFrame(striped, camera)], Region(0, 0, 30, 20), 960, world.roster.hills)
    slope = 24.0, 10.0
    x, y = picture.pixel_from_table(slope).round().astype(int)
    truth = world.camera.image_from_table(slope, world.cloth(*slope))[0]
    assert picture.pixels[y, x, 0] == pytest.approx(truth % 256, abs=1.5)
    pixel = camera.image_from_table(slope, camera.ground.heights(slope))
    assert camera.ground_from_image(pixel) == pytest.approx(slope, abs=0.002)
