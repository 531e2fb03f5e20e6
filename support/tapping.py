"""Tables with no cards, photographed through lenses that bend, and a player who taps them carelessly."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import cv2
import numpy as np

from battle.corner_taps import CAREFUL_TAP
from battle.positions import place_of
from calibration.camera import Camera, Prior
from calibration.corners import in_order
from calibration.errors import PictureError
from rules.table.accuracy import range_error
from rules.table.pieces import spot
from support.aiming import looking_at
from support.pictures import FELT, WOOD, Card, expose, render
from vision.points import fix_at
from vision.tapped_corners import TappedCorners, known_of

SLOPPY = 0.0025  # of the picture's width: the standard deviation of a tap made without the magnifier
FINGER = 0.011  # the same for a finger on a phone, where the page says that it may have missed so far
FLOOR = (95, 100, 105)
# The lens's k1, whether its file gives its focal length, and whether it is held at the table's side.
KINDS = {
    "phone photo": ((-0.04, 0.04), True, True),
    "webcam": ((-0.18, 0.03), False, False),
    "wide webcam at the side": ((-0.25, -0.08), False, True),
}


@dataclass(frozen=True)
class BareTable:
    typed: tuple[float, float]
    size: tuple[float, float]  # the true one
    camera: Camera
    exif: bool

    def frame(self, bases=(), **exposure):
        """`bases` are the centres of round ones, an inch across."""
        top = Card(FELT, np.divide(self.size, 2), self.size)
        cards = [top, *(Card(WOOD, at, (1, 1), height=0.01, round=True) for at in bases)]
        frame = expose(render(self.camera, cards, ground=FLOOR), **exposure)
        return replace(frame, focal=self.camera.focal * 1.015 if self.exif else None)

    def jpeg(self, bases=()):
        return cv2.imencode(".jpg", self.frame(bases).colour())[1].tobytes()

    def tapped(self, points, chance, slop):
        """The pixels hit by someone who aims at these table points. `slop` is a share of the picture's width."""
        pixels = self.camera.image_from_table(points)
        pixels += chance.normal(0, slop * self.camera.size[0], pixels.shape)
        return [(x, y) for x, y in pixels.tolist()]

    @property
    def corners(self):
        return np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * self.size

    def edges(self, chance):
        """A point near the middle of each."""
        corners = self.corners
        return corners + (np.roll(corners, -1, axis=0) - corners) * chance.uniform(0.35, 0.65, (4, 1))


def bare_table(kind, chance, pixels=(960, 640)):
    bends, exif, from_side = KINDS[kind]
    typed = [(72.0, 48.0), (60.0, 44.0), (96.0, 48.0), (48.0, 48.0)][chance.integers(4)]
    size = tuple((typed + chance.normal(0, 0.15, 2)).tolist())
    middle = np.divide(size, 2)
    focal = np.hypot(*pixels) * chance.uniform(0.55, 0.8)
    k1, roll = chance.uniform(*bends), chance.uniform(-4, 4)
    back = chance.uniform(0.5, 1.0) if from_side else chance.uniform(-0.1, 0.1)
    way = np.array([chance.uniform(-0.2, 0.2), -back, 1.0])
    for distance in np.arange(40, 300, 4.0):  # as near as takes the whole table in
        position = tuple((np.append(middle, 0) + way / np.linalg.norm(way) * distance).tolist())
        camera = looking_at(tuple(middle), position, pixels, focal, (k1, k1 * k1 / 2, 0), roll)
        table = BareTable(typed, size, camera, exif)
        seen = camera.image_from_table(np.vstack([table.corners, table.edges(chance)])) / pixels
        if ((seen > 0.04) & (seen < 0.96)).all():
            return table
    raise AssertionError("The table never came into view.")


def tapped_ranges(kind, seed, *, edges=False, finger=False):
    """How far out some ranges of 3 to 24 in are, and the error stated for each. None if the taps were refused."""
    chance = np.random.default_rng([seed, list(KINDS).index(kind)])
    table, slop = bare_table(kind, chance), FINGER if finger else SLOPPY
    cells = np.stack(np.meshgrid(np.arange(5), np.arange(4)), axis=-1).reshape(-1, 2)
    bases = (cells + chance.uniform(0.15, 0.85, cells.shape)) / (5, 4) * table.size
    frame = table.frame(bases)
    corners = table.tapped(chance.permutation(table.corners), chance, slop)
    taps = in_order(table.camera.size, corners, table.typed, *known_of(frame, Prior()))
    if finger:
        taps = replace(taps, slop=1.96 * slop * table.camera.size[0])
    if edges:
        taps = replace(taps, edges=tuple(table.tapped(table.edges(chance), chance, slop)))
    try:
        fit = TappedCorners.on(frame, taps).fit(frame, table.typed, Prior())
    except PictureError:
        return None
    places = []
    for pixel in bases_in(frame, table.camera.image_from_table(bases)):
        x, y = (fit.camera.table_from_image(pixel) + chance.normal(0, CAREFUL_TAP / 1.96, 2)).tolist()
        places.append(spot((x, y)).put(place_of(fix_at((x, y), CAREFUL_TAP, fit))))
    return np.array(
        [
            (abs(math.dist(a.at.point, b.at.point) - length), range_error(a, b))
            for (a, here), (b, there) in combinations(zip(places, bases, strict=True), 2)
            if 3 <= (length := math.dist(here, there)) <= 24
        ]
    )


def bases_in(frame, near):
    """The middles of the bases as they are drawn in the picture, each the nearest to one of these pixels."""
    _, green, red = cv2.split(frame.colour().astype(int))
    middles = cv2.connectedComponentsWithStats(np.uint8(red - green > 15))[3][1:]
    return [middles[np.linalg.norm(middles - pixel, axis=1).argmin()] for pixel in near]
