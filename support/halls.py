"""Full-size tables measured from projected corners instead of pictures, so that the fit can be tried often."""

import math
from dataclasses import replace
from itertools import combinations

import numpy as np

from battle.positions import place_of
from calibration.anchors import Anchor
from calibration.camera import Prior
from calibration.mounts import RAISED
from calibration.squares import side_by_area
from rules.table.accuracy import range_error
from rules.table.pieces import Place, Stand
from rules.table.ranges import gap
from rules.table.table import Table
from support.aiming import looking_at
from support.pictures import World
from vision.locate import survey_of
from vision.roster import Hill, TagMount, TagRoster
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
        TagMount(40 + n, f"s{n}", 0.6, *(((0, -0.75), 0.08) if n % 3 else ((0, 0), 1.6)))
        for n in range(stands)
    )
    places = {m.stand: tuple(chance.uniform((4, 4, 0), (width - 4, 44, 360))) for m in mounts}
    return World(TagRoster((width, 48), anchors, mounts), places, view(chance))


def with_anchors(world, change):
    """`change` gives each anchor's new place."""
    anchors = tuple(replace(anchor, at=tuple(change(anchor))) for anchor in world.roster.anchors)
    return replace(world, roster=replace(world.roster, anchors=anchors))


def sagging(world, by):
    width, depth = world.roster.size
    return _reshaped(
        world, lambda x, y: -by * (1 - (2 * x / width - 1) ** 2) * (1 - 0.5 * (2 * y / depth - 1) ** 2)
    )


def with_rounded_hill(world, chance, at=(57, 33), radius=8.0, height=1.5):
    """A lopsided mound under the cloth, traced by eye a little inside its foot."""
    long, turn, bluntness = chance.uniform(1, 1.25), np.exp(1j * chance.uniform(0, 3)), chance.uniform(1, 1.6)

    def mound(x, y):
        away = (complex(x, y) - complex(*at)) / turn / radius
        return (
            height
            * np.cos(min(np.hypot(away.real / long, away.imag * long) ** bluntness, 1) * np.pi / 2) ** 2
        )

    ring = np.exp(2j * np.pi * np.arange(10) / 10) * radius * chance.uniform(0.75, 0.95, 10)
    traced = complex(*at) + turn * (ring.real * long + 1j * ring.imag / long)
    hill = Hill(tuple((p.real, p.imag) for p in traced.round(2).tolist()), height)
    return _reshaped(replace(world, roster=replace(world.roster, hills=(*world.roster.hills, hill))), mound)


def _reshaped(world, more):
    cloth = world.cloth or (lambda _x, _y: 0.0)
    return replace(world, cloth=lambda x, y: cloth(x, y) + more(x, y))


def drooping(world, chance, flags, tabs=0.0):
    """Standard deviations of the tags' tilt along each axis, in degrees."""
    spreads = {m.stand: np.radians(flags if m.height > RAISED else tabs) for m in world.roster.mounts}
    return replace(world, droops={stand: chance.normal(0, spread, 2) for stand, spread in spreads.items()})


def askew(world, chance):
    return replace(world, askew={stand: chance.normal(0, (0.012, 0.012, 0.5)) for stand in world.places})


def hand_laid(world, chance, spread):
    return with_anchors(world, lambda anchor: anchor.at + chance.normal(0, spread, 2))


def readings(world, camera, noise=0.04):
    chance = np.random.default_rng(len(world.places))
    for tag, size, card in world.tags():
        corners = card.corners(camera, size) + chance.normal(0, noise, (4, 2))
        if ((corners > 0) & (corners < camera.size)).all():
            yield Reading(tag, corners, noise, float(side_by_area(corners)) / 8)


def measure(world, typed=None, prior=None, cameras=None, noise=0.04):
    """The survey of a world, by a set-up that may not match it."""
    roster = (typed or world).roster
    pictures = []
    for number, camera in enumerate(cameras or [world.camera], 1):
        known = prior or Prior(height=round(camera.position[2]))
        seen = list(readings(world, camera, noise))
        pictures.append(picture_of(roster, camera.size, known, f"camera {number}", seen))
    return survey_of(roster, pictures)


def misses(world, survey):
    return np.array([world.miss(stand, fix) for stand, fix in survey.fixes.items()])


def errors(survey):
    return np.array([fix.error for fix in survey.fixes.values()])


def covered(world, survey):
    """The share of stands that are within their own error of the truth."""
    return float(np.mean(misses(world, survey) <= errors(survey)))


def ranges(world, survey):
    """How far out each range of 3 to 18 in is, and the error stated for it, between stands of 2.25 × 0.75 in."""
    table, found = Table(world.roster.size), []
    stands = [
        [
            Stand(name, name, (2.25, 0.75), place=place)
            for place in (place_of(fix), Place(*world.places[name]))
        ]
        for name, fix in survey.fixes.items()
    ]
    for (a, true_a), (b, true_b) in combinations(stands, 2):
        if (
            math.dist(true_a.at.point, true_b.at.point) < 21
            and 3 <= (truth := gap(table, true_a, true_b)) <= 18
        ):
            found.append((gap(table, a, b) - truth, range_error(a, b)))
    return np.array(found).T


def reframed(world, stretch=1.0, left=0, top=0, right=0, bottom=0):
    """The picture is stretched from top to bottom, and then padded by these pixels, or cropped if they are negative."""
    camera = world.camera
    size = camera.size[0] + left + right, round(camera.size[1] * stretch) + top + bottom
    centre = camera.centre[0] + left, (camera.centre[1] + 0.5) * stretch - 0.5 + top
    return replace(world, camera=replace(camera, size=size, centre=centre, aspect=stretch))
