"""Full-size tables measured from projected corners instead of pictures, so that the fit can be tried often."""

from dataclasses import replace

import numpy as np

from calibration.anchors import Anchor
from calibration.camera import Prior
from calibration.squares import corners_of, side_by_area
from support.aiming import looking_at
from support.pictures import World
from vision.locate import survey_of
from vision.roster import Mount, Roster
from vision.surveying import picture_of
from vision.tags.reading import Reading

CORNERS = ((2, 2), (70, 2), (2, 46), (70, 46))
SIX = (*CORNERS, (36, 2), (36, 46))


def overhead(chance, x=36):
    height = chance.uniform(55, 70)
    position = (x + chance.uniform(-4, 4), 24 + chance.uniform(-5, 5), height)
    bend = chance.uniform(-0.2, 0.02)
    return looking_at(
        (x, 24), position, (3840, 2160), 41 * height, (bend, -bend / 6, 0), chance.uniform(-2, 2)
    )


def from_the_side(chance):
    position = (36 + chance.uniform(-10, 10), chance.uniform(-18, -6), chance.uniform(45, 58))
    return looking_at((36, 22), position, (4032, 3024), 2500, (0.01, 0, 0), chance.uniform(-5, 5))


def hall(seed, spots=SIX, stands=40, view=overhead, width=72):
    """Every third stand has a flag, and the rest tabs."""
    chance = np.random.default_rng(seed)
    anchors = tuple(Anchor(tag, 2.0, at) for tag, at in enumerate(spots))
    mounts = tuple(
        Mount(40 + n, f"s{n}", 0.6, *(((0, -0.75), 0.08) if n % 3 else ((0, 0), 1.6))) for n in range(stands)
    )
    places = {m.stand: tuple(chance.uniform((4, 4, 0), (width - 4, 44, 360))) for m in mounts}
    return World(Roster((width, 48), anchors, mounts), places, view(chance))


def with_anchors(world, change):
    """`change` gives each anchor's new place."""
    anchors = tuple(replace(anchor, at=tuple(change(anchor))) for anchor in world.roster.anchors)
    return replace(world, roster=replace(world.roster, anchors=anchors))


def readings(world, camera, noise=0.04, tilt=0.0, printed=1.0):
    """`tilt` is the standard deviation of each stand tag's slope, in degrees."""
    chance = np.random.default_rng(len(world.places))
    tags = [(a.tag, a.at, a.size, 37 * a.tag, 0, 0) for a in world.roster.anchors]
    for mount in world.roster.mounts:
        x, y, facing = world.places[mount.stand]
        offset = complex(*mount.at) * np.exp(-1j * np.radians(facing))
        height = mount.height + world.grounds.get(mount.stand, 0)
        tags.append(
            (mount.tag, (x + offset.real, y + offset.imag), mount.size, facing + mount.turn, height, tilt)
        )
    for tag, at, size, facing, height, slope in tags:
        square = corners_of(at, size * printed, facing)
        heights = height + (square - at) @ chance.normal(0, np.radians(slope), 2)
        corners = camera.image_from_table(square, heights) + chance.normal(0, noise, (4, 2))
        if ((corners > 0) & (corners < camera.size)).all():
            yield Reading(tag, corners, noise, float(side_by_area(corners)) / 8)


def measure(world, typed=None, prior=None, cameras=None, **flaws):
    """The survey of a world, by a set-up that may not match it."""
    roster = (typed or world).roster
    pictures = []
    for number, camera in enumerate(cameras or [world.camera], 1):
        known = prior or Prior(height=round(camera.position[2]))
        seen = list(readings(world, camera, **flaws))
        pictures.append(picture_of(roster, camera.size, known, f"camera {number}", seen))
    return survey_of(roster, pictures)


def misses(world, survey):
    return np.array([world.miss(stand, fix) for stand, fix in survey.fixes.items()])


def errors(survey):
    return np.array([fix.error for fix in survey.fixes.values()])


def covered(world, survey):
    """The share of stands that are within their own error of the truth."""
    return float(np.mean(misses(world, survey) <= errors(survey)))
