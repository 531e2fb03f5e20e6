"""From a tag in the picture to a stand on the table, with an honest error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.camera import Camera, Floats
from calibration.fit import Calibration, bound
from calibration.mounts import RAISED
from calibration.squares import Squares, side_by_area, squares_from
from calibration.views import Level
from vision.roster import Fix, Mount, Roster, Stray
from vision.tags.reading import Reading

HILL_EDGE = 0.6  # inches either side of a hill's outline where a stand may be up or down
MISSHAPEN = 0.25  # a tag this far from its size or from square is not the roster's tag, lying level

# Standard deviations, in inches and degrees.
TAB_HEIGHT, FLAG_HEIGHT, HILL_HEIGHT = 0.03, 0.12, 0.12  # of a typed height
UNEVEN = 0.03  # of one tag's height among its like
MOUNTED, MOUNTED_TURN = 0.012, 0.5  # of a tag on its stand


@dataclass(frozen=True)
class Footing:
    """A height that a tag may be at, and where that puts its stand."""

    levels: tuple[Level, ...]
    square: Squares
    centre: Floats  # of the stand

    @property
    def height(self) -> float:
        return sum(level.height for level in self.levels)


@dataclass(frozen=True)
class Sighting:
    """One camera's view of one of a stand's tags."""

    mount: Mount
    fix: Fix
    noise: float  # inches: how much of the error changes from one frame to the next
    height: float  # of the tag
    lifted: bool  # it looks clearly higher than it should, as in a hand


class Relief:
    """The height of the ground."""

    def __init__(self, roster: Roster) -> None:
        self._hills = [
            (np.array(hill.outline, np.float32), Level(_hill_name(hill.outline), hill.height, HILL_HEIGHT))
            for hill in sorted(roster.hills, key=lambda hill: -hill.height)
        ]

    def grounds(self, point: Floats, margin: float = 0.0) -> list[Level | None]:
        """The hills, or None for the table, that something within a margin of this point can stand on."""
        grounds: list[Level | None] = []
        for outline, level in self._hills:
            inside = cv2.pointPolygonTest(outline, (float(point[0]), float(point[1])), True)
            if inside >= -margin:
                grounds.append(level)
            if inside >= margin:
                return grounds
        return [*grounds, None]

    def footings(self, camera: Camera, mount: Mount, corners: Floats) -> list[Footing]:
        """Each ground that would put the stand on or close to that ground. There is always one at least."""
        doubt = FLAG_HEIGHT if mount.height > RAISED else TAB_HEIGHT
        own = Level(f"the tags set at {mount.height:g} in", mount.height, doubt)
        options: dict[Level | None, Footing] = {}
        for ground in (None, *(level for _, level in self._hills)):
            levels = (own, ground) if ground else (own,)
            square = squares_from(camera.table_from_image(corners, sum(level.height for level in levels)))
            turn = math.radians(square.facing - mount.turn)
            axes = np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]])
            options[ground] = Footing(levels, square, square.centre - mount.at @ axes)
        near = {ground: self.grounds(option.centre, HILL_EDGE) for ground, option in options.items()}
        possible = [ground for ground in options if ground in near[ground]]
        # On the edge of one ground, the stand could as well be on the next. On a slope, no ground fits.
        reached = [other for ground in possible or options for other in near[ground]]
        return [options[ground] for ground in dict.fromkeys(possible + reached)]

    def hides(self, camera: Camera, pixel: Floats, height: float) -> bool:
        """Whether a hill stands between the camera and what is at this pixel and height."""
        return any(
            level.height > height and level in self.grounds(camera.table_from_image(pixel, level.height), 0.2)
            for _, level in self._hills
        )


def _hill_name(outline: Sequence[tuple[float, float]]) -> str:
    x, y = np.mean(outline, axis=0)
    return f"the hill at ({x:.0f}, {y:.0f})"


class Placer:
    """Places what one camera reads. `camera` starts as the calibration's, and follows any knock."""

    def __init__(self, roster: Roster, calibration: Calibration, index: int) -> None:
        self.camera = calibration.cameras[index]
        self.calibration = calibration
        self.relief = Relief(roster)
        self.mounts = {mount.tag: mount for mount in roster.mounts}
        self._index = index

    def stray(self, reading: Reading) -> Stray:
        square = squares_from(self.camera.table_from_image(reading.corners))
        if hill := self.relief.grounds(square.centre)[0]:
            square = squares_from(self.camera.table_from_image(reading.corners, hill.height))
        x, y = square.centre.tolist()
        return Stray(reading.tag, x, y, float(square.facing), float(square.side))

    def sightings(self, readings: Sequence[Reading]) -> list[Sighting | None]:
        """One for each reading of a stand's tag, or None where it is the wrong size or shape."""
        if not readings:
            return []
        choices = [self._footings(reading) for reading in readings]
        points = np.array([footings[0].square.centre for footings in choices])
        doubts = self.calibration.doubts(self._index, points, [footings[0].levels for footings in choices])
        return [self._sighting(*each) for each in zip(readings, choices, *doubts, strict=True)]

    def _growth(self, reading: Reading, footing: Footing) -> float:
        mount = self.mounts[reading.tag]
        expected = self.calibration.growth(self._index, mount.size, footing.levels, reading.corners)
        return math.log(footing.square.side / mount.size) - expected

    def _blur(self, reading: Reading) -> float:
        """The standard deviation of a tag's size and shape, as a share of its side."""
        noise = reading.noise / float(side_by_area(reading.corners)) / 2**0.5
        return math.hypot(noise, self.calibration.curls[self._index])

    def _footings(self, reading: Reading) -> list[Footing]:
        """Likeliest first, going by the outline and by the tag's size, which grows as it nears the camera."""
        mount = self.mounts[reading.tag]

        def unlikeliness(footing: Footing) -> float:
            ground = footing.levels[1] if len(footing.levels) > 1 else None
            astray = ground not in self.relief.grounds(footing.centre)
            return (self._growth(reading, footing) / self._blur(reading)) ** 2 + 5 * astray

        return sorted(self.relief.footings(self.camera, mount, reading.corners), key=unlikeliness)

    def _sighting(
        self, reading: Reading, footings: list[Footing], covariance: Floats, bias: float
    ) -> Sighting | None:
        mount, footing, blur = self.mounts[reading.tag], footings[0], self._blur(reading)
        square, growth = footing.square, self._growth(reading, footing)
        crooked = max(float(np.linalg.norm(square.shear)), float(square.taper))
        if max(abs(growth), crooked) > MISSHAPEN:
            return None
        above = self.camera.position[2] - footing.height
        lean = (square.centre - self.camera.position[:2]) / above  # inches sideways for an inch of height
        slant = math.hypot(1, *lean)
        lever = math.hypot(*mount.at)
        # A tag that is out of square is tilted or misread, and its facing is out by about as much.
        twist = math.hypot(blur, crooked / 2)
        noise = math.hypot(mount.size / 2, lever) * blur * slant
        own = noise**2 + MOUNTED**2 + (lever * math.hypot(twist, math.radians(MOUNTED_TURN))) ** 2 / 2
        own += (crooked * mount.size / 2) ** 2
        error = float(bound(covariance + own * np.eye(2) + UNEVEN**2 * np.outer(lean, lean))) + bias
        spread = max(float(np.linalg.norm(other.centre - footing.centre)) for other in footings)
        # On a book, a roof or a hill that nobody traced, the tag's size gives its height away.
        misjudged = abs(growth) > 3.5 * blur
        if misjudged:
            spread = max(spread, (abs(growth) + blur) * above * math.hypot(*lean))
        x, y = footing.centre.tolist()
        facing_error = 2 * math.hypot(math.degrees(twist), MOUNTED_TURN)
        fix = Fix(x, y, float(square.facing - mount.turn) % 360, float(error + spread), facing_error)
        return Sighting(mount, fix, noise, footing.height, lifted=misjudged and growth * above > 0.5)


def gap(one: Fix, other: Fix) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)


def turn_between(one: Fix, other: Fix) -> float:
    return abs((one.facing - other.facing + 180) % 360 - 180)


def agree(fixes: Sequence[Fix]) -> bool:
    """Whether these could be one stand, allowing for tags stuck on carelessly."""
    return all(
        gap(one, other) < one.error + other.error + 0.4
        and turn_between(one, other) < one.facing_error + other.facing_error + 15
        for one in fixes
        for other in fixes
    )


def fuse(fixes: Sequence[Fix]) -> Fix:
    """Weighs several tags or cameras by their errors. They share their anchors, so the error can't shrink."""
    if len(fixes) == 1:
        return fixes[0]
    x, y = np.average([(f.x, f.y) for f in fixes], axis=0, weights=[f.error**-2 for f in fixes]).tolist()
    heading = sum(np.exp(1j * np.radians(f.facing)) / f.facing_error**2 for f in fixes)
    fused = Fix(x, y, float(np.degrees(np.angle(heading))) % 360, 0.0, 0.0)
    best = min(fixes, key=lambda fix: fix.error)
    # A disagreement that their errors don't explain means that one of them is wrong, and nothing says which.
    clashes = [gap(fused, f) + f.error for f in fixes if gap(best, f) > math.hypot(f.error, best.error)]
    error = max([best.error + gap(fused, best), *clashes])
    turned = max(
        min(f.facing_error for f in fixes), *(turn_between(fused, f) - f.facing_error for f in fixes)
    )
    return replace(fused, error=error, facing_error=turned)
