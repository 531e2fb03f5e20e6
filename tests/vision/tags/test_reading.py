"""The library's traps, and the rule that no tag is ever read as another."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from calibration.squares import corners_of, side_by_area, squares_from
from calibration.tags import FAMILIES, bitmap
from support.aiming import looking_at
from support.pictures import COAT, Card, expose, half_buried, photograph, render, small_world, tag_card
from vision.frame import Frame
from vision.tags.detector import detect
from vision.tags.reading import confirm, read_tags
from vision.tags.search import search

CAMERA = small_world().camera
TABLE = (0, 0, 30, 20)
SPOTS = [(x, y) for x in np.arange(2, 29, 1.9) for y in np.arange(2, 19, 1.9)]


def frame_of(grey):
    return Frame(grey, lambda: np.dstack([grey] * 3))


def hunt(cards, family="tag36h11", size=0.7, sun=1.0):
    grey = expose(render(CAMERA, cards, sun=sun), quality=85).grey
    return search(grey, CAMERA, family, TABLE, [size], range(FAMILIES[family].count))


def wrongly_read(readings, tags):
    return [
        r.tag
        for r in readings
        if r.tag not in tags or np.hypot(*(CAMERA.table_from_image(r.centre) - tags[r.tag])) > 0.1
    ]


@pytest.mark.parametrize("family", FAMILIES)
def test_corners_run_clockwise_from_the_top_left_in_opencvs_pixels(family):
    shape = FAMILIES[family]
    grey = np.pad(np.kron(bitmap(family, 7), np.ones((10, 10), np.uint8)), 20, constant_values=255)
    low, high = 19.5 + 10 * shape.margin, 19.5 + 10 * (shape.cells - shape.margin)
    expected = np.array([(low, low), (high, low), (high, high), (low, high)])
    (reading,) = read_tags(frame_of(grey), family)
    assert (reading.tag, reading.mirrored) == (7, False)
    assert reading.corners == pytest.approx(expected, abs=0.1)
    assert reading.pixels_per_cell == pytest.approx(10, abs=0.02)
    assert detect(grey, family, 2.0)[0][1] == pytest.approx(expected, abs=0.4)


@pytest.mark.parametrize("shape", [(0, 0), (2, 2), (4, 640), (640, 4), (16, 16)])
def test_tiny_pictures_hold_no_tags_and_crash_nothing(shape):
    assert read_tags(frame_of(np.zeros(shape, np.uint8)), "tag36h11") == []


def test_threads_can_share_the_reader():
    grey = np.pad(np.kron(bitmap("tag36h11", 3), np.ones((9, 9), np.uint8)), 60, constant_values=255)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: [tag for tag, _ in detect(grey, "tag36h11")], range(40)))
    assert found == [[3]] * 40


def test_the_librarys_faulty_destructor_never_runs():
    code = "from vision.tags.detector import _detector; _detector('tag36h11'); _detector.cache_clear()"
    poisoned = os.environ | {"GLIBC_TUNABLES": "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0"}
    assert subprocess.run([sys.executable, "-c", code], env=poisoned, check=False).returncode == 0


def test_dim_tags_are_read():
    world = small_world()
    assert len(read_tags(world.photograph(light=0.2, noise=1.5), "tag36h11")) == 18


def test_a_tag_under_a_hard_shadow_or_glare_is_read_in_its_place():
    shadowed = tag_card("tag36h11", 9, 1.5, (10, 10))
    shadowed = replace(
        shadowed, face=shadowed.face.repeat(3, 0).repeat(3, 1) * np.where(np.arange(30) < 13, 0.55, 1)
    )
    glaring = tag_card("tag36h11", 10, 1.5, (20, 10))
    glaring = replace(glaring, face=np.minimum(glaring.face + np.linspace(20, 130, 10), 255))
    readings = read_tags(photograph(CAMERA, [shadowed, glaring]), "tag36h11")
    assert len(readings) == 2
    assert wrongly_read(readings, {9: (10, 10), 10: (20, 10)}) == []


@pytest.mark.parametrize("family", FAMILIES)
def test_tags_of_under_one_and_a_half_pixels_a_cell_are_read(family):
    size = 1.4 * FAMILIES[family].outlined / 28.8
    tags = dict(enumerate(SPOTS[::3]))
    readings = hunt([tag_card(family, tag, size, at, 29 * tag) for tag, at in tags.items()], family, size)
    assert len(readings) == len(tags)
    assert wrongly_read(readings, tags) == []


FROM_THE_SIDE = looking_at((15, 10), (15, -18, 24), (960, 640), 1150, (-0.05, 0.01, 0), 1)


@pytest.mark.parametrize(
    ("camera", "slope", "sun"),
    [(CAMERA, 0.0, 5), (CAMERA, 0.3, 3), (FROM_THE_SIDE, 0.2, 1), (FROM_THE_SIDE, 0.15, 2.5)],
    ids=["clipped", "clipped on a hill", "drooping, from the side", "both, from the side"],
)
def test_over_exposed_and_tilted_tags_are_read_at_their_true_size(camera, slope, sun):
    places = [(x, y) for x in np.arange(6, 25, 2.2) for y in np.arange(4, 17, 2.6)]
    cards = [
        tag_card("tag36h11", tag, 0.7, at, 29 * tag, 0.2, (slope * np.cos(tag), slope * np.sin(tag)))
        for tag, at in enumerate(places)
    ]
    grey = expose(render(camera, cards, 0.6, sun=sun), quality=85).grey
    readings = search(grey, camera, "tag36h11", TABLE, [0.7], range(587))
    assert len({reading.tag for reading in readings}) == len(readings) >= 0.95 * len(cards)
    read = np.array([reading.corners for reading in readings])
    true = np.array([cards[reading.tag].corners(camera, 0.7) for reading in readings])
    assert np.abs(read - true).max() < 0.6
    assert np.mean(side_by_area(read) / side_by_area(true)) == pytest.approx(1, abs=0.004)


def test_a_covered_corner_or_a_bayonet_moves_no_corner():
    tags = dict(enumerate(SPOTS[::4]))
    cards = [tag_card("tag36h11", tag, 0.7, at, 29 * tag) for tag, at in tags.items()]
    for tag, at in tags.items():
        corner = corners_of(at, 0.7, 29 * tag)[tag % 4]
        cards.append(
            Card(COAT, corner, (0.5, 0.5), 0, 0.01, True)
            if tag % 2
            else Card(COAT, at, (0.05, 1.5), 50, 0.01)
        )
    readings = hunt(cards)
    assert len(readings) == len(tags)
    for reading in readings:
        true = corners_of(tags[reading.tag], 0.7, 29 * reading.tag)
        assert CAMERA.table_from_image(reading.corners) == pytest.approx(true, abs=0.025)


@pytest.mark.parametrize(("size", "seed", "sun"), [(0.7, 0, 1), (0.45, 1, 1), (0.45, 2, 1), (0.6, 3, 4)])
def test_tags_that_are_mostly_covered_are_never_read_as_others(size, seed, sun):
    tags = dict(enumerate(SPOTS))
    readings = hunt(half_buried("tag36h11", tags, size, np.random.default_rng(seed)), size=size, sun=sun)
    assert 5 < len(readings) < len(tags)
    assert wrongly_read(readings, tags) == []


@pytest.mark.parametrize("sun", [1, 4])
def test_clutter_is_never_read_as_a_tag(sun):
    chance, cards = np.random.default_rng(1), []
    for number, at in enumerate(SPOTS):
        face = np.where(bitmap("tag36h11", 0), 225, 45)
        if number % 3:  # a true border round cells that mean nothing
            face[2:-2, 2:-2] = chance.choice([45, 225], (6, 6))
        else:
            face = chance.uniform(20, 240, (8, 8))
        cards.append(Card(face, at, (0.875, 0.875), 29 * number))
    assert hunt(cards, sun=sun) == []


def test_a_tag_that_slants_along_its_diagonal_keeps_its_shape():
    camera = looking_at((0, 0), (0, -246, 172), (240, 120), 5500)  # 55° from overhead
    cards = [tag_card("tag36h11", tag, 1, (2.2 * tag - 4.4, 0), 45 + 90 * tag) for tag in range(5)]
    grey, shears = photograph(camera, cards).grey, []
    for tag, card in enumerate(cards):
        reading = confirm(grey, "tag36h11", tag, card.corners(camera, 1))
        shears.append(squares_from(camera.table_from_image(reading.corners)).shear)
    assert abs(np.mean(shears)) < 0.003
