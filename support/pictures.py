"""A quick maker of pictures with known truth: flat cards at any height, seen through a real camera model."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import cv2
import numpy as np

from calibration.anchors import Anchor
from calibration.camera import Camera
from calibration.squares import corners_of
from calibration.tags import FAMILIES, bitmap
from support.aiming import looking_at
from vision.frame import Frame
from vision.roster import TagMount, TagRoster

FELT, SKIN, COAT, WOOD = (70, 125, 95), (130, 160, 215), (90, 50, 45), (70, 100, 130)
GAMMA = 2.2


@dataclass(frozen=True, eq=False)
class Card:
    """A rectangle or ellipse, showing one BGR colour or a grey or BGR picture with its top to the front."""

    face: object
    at: tuple
    size: tuple
    facing: float = 0.0
    height: float = 0.0
    round: bool = False
    slope: tuple = (0.0, 0.0)  # inches of rise for an inch along x, and along y

    @property
    def axes(self):
        """Its right and its front, in three dimensions."""
        turn, steepness = np.radians(self.facing), np.hypot(*self.slope)
        level = np.array([[np.cos(turn), -np.sin(turn), 0], [np.sin(turn), np.cos(turn), 0]])
        hinge = np.array([self.slope[1], -self.slope[0], 0.0]) * np.arctan(steepness) / (steepness or 1)
        return level @ cv2.Rodrigues(hinge)[0].T

    def corners(self, camera, size):
        """The pixels of a rectangle in its middle."""
        offsets = corners_of((0, 0), 1, 0) * size @ self.axes
        return camera.image_from_table(self.at + offsets[:, :2], self.height + offsets[:, 2])

    def own(self, camera, pixels):
        """Inches right and ahead of its centre, at some pixels."""
        level = camera.table_from_image(pixels, self.height) - self.at
        lean = (self.at + level - camera.position[:2]) / (camera.position[2] - self.height)
        rise = (level @ self.slope / (1 + lean @ self.slope))[..., None]
        return np.concatenate([level - rise * lean, rise], axis=-1) @ self.axes.T


def tag_card(family, tag, size, at, facing=0.0, height=0.0, slope=(0.0, 0.0)):
    side = FAMILIES[family].printed_size(size)
    return Card(np.where(bitmap(family, tag), 225, 45), at, (side, side), facing, height, slope=slope)


def half_buried(family, tags, size, chance):
    """Tags (id: place), each under one or two blots that are plain or, more cruelly, chequered."""
    cards, side = [], FAMILIES[family].printed_size(size)
    for tag, at in tags.items():
        cards.append(tag_card(family, tag, size, at, 29 * tag))
        for _ in range(chance.integers(1, 3)):
            plain, chequered = (chance.choice([30, 60, 110, 230]),) * 3, chance.choice([40, 225], (4, 4))
            place, extent = at + chance.uniform(-0.4, 0.4, 2) * side, chance.uniform(0.25, 0.8, 2) * side
            cards.append(
                Card(plain if chance.random() < 0.6 else chequered, place, extent, 7 * tag, 0.01, True)
            )
    return cards


def hand(at, height=2.5):
    """A hand and a sleeve, reaching in from the near edge."""
    return [
        Card(SKIN, at, (3.5, 5), 0, height, round=True),
        Card(COAT, (at[0], at[1] - 14), (3, 24), 0, height + 0.5),
    ]


@lru_cache(maxsize=4)
def _ground(camera, colour):
    """Mottled cloth that stays put when the camera moves, in linear light."""
    coarse = np.stack(np.meshgrid(*(np.arange(0, side, 4) + 1.5 for side in camera.size)), axis=-1)
    where = np.clip(camera.table_from_image(coarse) * 2, -1e4, 1e4).astype(np.float32)
    mottle = np.random.default_rng(0).normal(1, 0.05, (128, 128)).astype(np.float32)
    shade = cv2.resize(
        cv2.remap(mottle, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP), camera.size
    )
    return shade[..., None] * _linear(colour)


def _linear(colour):
    return (np.asarray(colour, np.float32) / 255) ** GAMMA


def _draw(light, camera, card):
    outline = card.corners(camera, card.size)
    low = np.maximum(outline.min(axis=0) - 2, 0).astype(int)
    high = np.minimum(outline.max(axis=0) + 3, camera.size).astype(int)
    if (high <= low).any():
        return
    face = _linear(card.face)
    fine = 1 if face.ndim == 1 and (high - low).max() > 60 else 4
    knots = np.stack(np.meshgrid(*(np.arange(a - 1, b + 1) for a, b in zip(low, high, strict=True))), axis=-1)
    own = (card.own(camera, knots) / card.size).astype(np.float32)
    right, ahead = cv2.split(cv2.resize(own, None, fx=fine, fy=fine)[fine:-fine, fine:-fine])
    inside = np.hypot(right, ahead) < 0.5 if card.round else np.maximum(abs(right), abs(ahead)) < 0.5
    if face.ndim > 1:
        rows, columns = face.shape[:2]
        where = (right + 0.5) * columns - 0.5, (0.5 - ahead) * rows - 0.5
        face = np.atleast_3d(cv2.remap(face, *where, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE))
    cover, paint = (
        np.atleast_3d(cv2.resize(layer, tuple(high - low), interpolation=cv2.INTER_AREA))
        for layer in (inside.astype(np.float32), inside[..., None] * face)
    )
    patch = light[low[1] : high[1], low[0] : high[0]]
    patch[:] = patch * (1 - cover) + paint


def render(camera, cards, blur=0.55, ground=FELT, sun=1.0):
    """The BGR picture, with no noise. `blur` is the lens's, in pixels. Much `sun` clips the whites."""
    light = _ground(camera, ground).copy()
    for card in sorted(cards, key=lambda card: card.height):
        _draw(light, camera, card)
    return cv2.convertScaleAbs(cv2.pow(cv2.GaussianBlur(light * sun, (0, 0), blur), 1 / GAMMA), alpha=255)


@lru_cache(maxsize=2)
def _grain(shape):
    return np.random.default_rng(1).standard_normal((shape[0] + 64, shape[1]), np.float32)


def expose(picture, time=0.0, light=1.0, noise=2.0, quality=None):
    """A frame of a rendered picture, with sensor noise that differs from moment to moment, and perhaps JPEG."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    grain = _grain(grey.shape)[round(time * 997) % 64 :][: len(grey)]
    grey = cv2.addWeighted(grey, light, grain, noise, 0, dtype=cv2.CV_8U)
    if quality:
        grey = cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 0)
    return Frame(grey, lambda: cv2.convertScaleAbs(picture, alpha=light), time)


def photograph(camera, cards, **exposure):
    return expose(render(camera, cards), **exposure)


@dataclass(frozen=True)
class World:
    """A table as it truly is. Hand vision another roster to see what a mistake in the set-up does."""

    roster: TagRoster
    places: dict  # stand: (x, y, facing)
    camera: Camera
    grounds: dict = field(default_factory=dict)  # stand: the height of something level that it stands on
    cloth: object = None  # the true height at x and y, over a sagging table and rounded hills
    droops: dict = field(default_factory=dict)  # stand: the slope of its tag against it
    askew: dict = field(default_factory=dict)  # stand: x, y and degrees by which its holder is out
    printed: float = 1.0  # the scale of the sheets

    def _lying(self, at, facing, size=(1.5, 0.7), on=0.0):
        """A card on the cloth."""
        if not self.cloth:
            return Card(WOOD, at, size, facing, on)
        x, y = at
        slope = (
            self.cloth(x + 0.5, y) - self.cloth(x - 0.5, y),
            self.cloth(x, y + 0.5) - self.cloth(x, y - 0.5),
        )
        return Card(WOOD, at, size, facing, on + self.cloth(x, y), slope=slope)

    def tags(self):
        """Each tag's id, its true size, and a blank card where it is."""
        for anchor in self.roster.anchors:
            yield anchor.tag, anchor.size * self.printed, self._lying(anchor.at, 37 * anchor.tag)
        for mount in self.roster.mounts:
            if mount.stand in self.places:
                x, y, facing = np.add(self.places[mount.stand], self.askew.get(mount.stand, 0))
                base = self._lying((x, y), facing, on=self.grounds.get(mount.stand, 0))
                right, ahead = base.axes
                east, north, up = mount.at @ base.axes + mount.height * np.cross(right, ahead)
                slope = tuple(np.add(base.slope, self.droops.get(mount.stand, 0)))
                card = Card(
                    WOOD, (x + east, y + north), (1, 1), facing + mount.turn, base.height + up, slope=slope
                )
                yield mount.tag, mount.size * self.printed, card

    def cards(self):
        papers = [self._lying(a.at, 37 * a.tag, (a.size * 2,) * 2, -1e-4) for a in self.roster.anchors]
        bases = [
            self._lying((x, y), facing, on=self.grounds.get(stand, 0) + 0.01)
            for stand, (x, y, facing) in self.places.items()
        ]
        tags = [
            tag_card(self.roster.family, tag, size, card.at, card.facing, card.height, card.slope)
            for tag, size, card in self.tags()
        ]
        return [*(replace(paper, face=(225,) * 3) for paper in papers), *bases, *tags]

    def photograph(self, *extras, **exposure):
        return photograph(self.camera, [*self.cards(), *extras], **exposure)

    def moved(self, stand, x, y, facing=None):
        return replace(
            self, places=self.places | {stand: (x, y, self.places[stand][2] if facing is None else facing)}
        )

    def without(self, *stands):
        return replace(self, places={stand: at for stand, at in self.places.items() if stand not in stands})

    def miss(self, stand, fix):
        """How far a fix is from the truth."""
        return float(np.hypot(fix.x - self.places[stand][0], fix.y - self.places[stand][1]))


def small_world(seed=0, family="tag36h11", tag_size=0.8, size=(30, 20), pixels=(960, 640), grid=(4, 3)):
    """Six anchors, and a grid of stands named s0, s1... row by row. The odd ones have flags and the rest tabs."""
    chance = np.random.default_rng(seed)
    width, depth = size
    spots = [(x, y) for y in (2, depth - 2) for x in (2, width / 2, width - 2)]
    anchors = tuple(Anchor(tag, 1.5, at) for tag, at in enumerate(spots))
    mounts, places = [], {}
    for y in np.linspace(5.5, depth - 5.5, grid[1]):
        for x in np.linspace(5, width - 5, grid[0]):
            tag, stand = 20 + len(mounts), f"s{len(mounts)}"
            flag, tab = ((0, 0), 1.6), ((0, -0.4 - FAMILIES[family].printed_size(tag_size) / 2), 0.08)
            mounts.append(TagMount(tag, stand, tag_size, *(flag if tag % 2 else tab)))
            places[stand] = (
                x + chance.uniform(-0.4, 0.4),
                y + chance.uniform(-0.4, 0.4),
                chance.uniform(0, 360),
            )
    above = width * 1.05
    position = (width / 2 + chance.uniform(-2, 2), depth / 2 - chance.uniform(1, 3), above)
    focal = 0.9 * above * min(pixels[0] / width, pixels[1] / depth)
    camera = looking_at(
        (width / 2, depth / 2), position, pixels, focal, (-0.09, 0.01, 0), chance.uniform(-2, 2)
    )
    return World(TagRoster(size, anchors, tuple(mounts), family=family), places, camera)
