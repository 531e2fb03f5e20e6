"""From a tag in the picture to a stand on the table, with an honest error."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Camera, Floats
from calibration.causes import Doubts, bound, covariance_of
from calibration.findings import MISPRINTED
from calibration.fit import Calibration
from calibration.ground import FLAT, Complexes, complexes, pairs
from calibration.mounts import RAISED
from calibration.problem import bleed_share
from calibration.squares import side_by_area, squares_from
from calibration.tilts import Scatter
from calibration.views import Level
from vision.relief import Relief
from vision.roster import Doubt, Fix, TagMount, TagRoster, UnknownTag
from vision.stances import Casts, Stances
from vision.tags.reading import Reading

MISSHAPEN = 0.25  # a tag this far from its size or from square is not the roster's tag
LEVEL_WITH = 0.15  # inches within which the ground under a stand is taken to be a traced height

# Standard deviations, in inches and degrees.
TAB_HEIGHT, FLAG_HEIGHT = 0.025, 0.05  # of a typed height
UNEVEN_TAB, UNEVEN_FLAG = 0.01, 0.02  # of one tag's height among its like
MOUNTED, MOUNTED_TURN = 0.012, 0.5  # of a stand askew on its tag's holder
SLID = 0.025  # and of one on a label that was pushed under it by eye
# The tags on one hill have the same light and the same colour around them, so they are misread alike.
SHARED_GROWTH, SHARED_BLEED = 0.0007, 0.4


@dataclass(frozen=True)
class Sighting:
    """One camera's view of one of a stand's tags."""

    mount: TagMount
    fix: Fix
    noise: float  # inches: how much of the error changes from one frame to the next
    height: float  # of the tag
    lifted: bool  # it looks clearly higher than it should, as in a hand


def level_of(mount: TagMount) -> Level:
    doubt = FLAG_HEIGHT if mount.height > RAISED else TAB_HEIGHT
    return Level(f"the tags set at {mount.height:g} in", mount.height, doubt)


def casts_of(
    camera: Camera, index: int, scatter: Scatter, mounts: Sequence[TagMount], readings: Sequence[Reading]
) -> Casts:
    """Their growth is from their typed sizes."""
    corners, masts = np.array([reading.corners for reading in readings]), np.array([m.height for m in mounts])
    squares = squares_from(replace(camera, ground=FLAT).table_from_image(corners))
    noise = np.array([reading.noise for reading in readings]) / side_by_area(corners) / 2**0.5
    return Casts(
        tag=np.array([mount.tag for mount in mounts]),
        camera=np.full(len(mounts), index),
        nadir=np.full(len(mounts), complex(*camera.position[:2])),
        above=np.full(len(mounts), camera.position[2]),
        centre=complexes(squares.centre),
        turn=np.exp(-1j * np.radians(squares.facing - [mount.turn for mount in mounts])),
        growth=np.log(squares.side / [mount.size for mount in mounts]),
        shear=squares.shear,
        blur=np.hypot(noise, scatter.curl),
        droop=scatter.tilts(masts > RAISED),
        uneven=np.where(masts > RAISED, UNEVEN_FLAG, UNEVEN_TAB),
        shared_growth=np.hypot(SHARED_GROWTH, SHARED_BLEED * bleed_share(corners)),
        at=complexes([mount.at for mount in mounts]),
        mast=masts,
    )


class Placer:
    """Places what one camera reads. `camera` starts as the calibration's, and follows any knock."""

    def __init__(self, roster: TagRoster, calibration: Calibration, index: int, relief: Relief) -> None:
        self.calibration, self.relief = calibration, relief
        self.mounts = {mount.tag: mount for mount in roster.mounts}
        self._camera, self._index = calibration.cameras[index], index
        self._levels = np.array([0, *(hill.height for hill in roster.hills)])

    @property
    def camera(self) -> Camera:
        if self._camera.ground is not self.relief.ground:
            self._camera = replace(self._camera, ground=self.relief.ground)
        return self._camera

    @camera.setter
    def camera(self, camera: Camera) -> None:
        self._camera = camera

    @property
    def warnings(self) -> list[str]:
        return [*self.calibration.findings.warnings, *self.relief.warnings]

    @property
    def fit_id(self) -> int:
        return self.calibration.causes.id

    def doubts(self, points: Complexes) -> Doubts:
        """For points on the table top."""
        levels = [Level("", 0, 0)] * len(points)
        return self.calibration.causes.doubts(self._index, points, np.zeros(len(points)), levels)

    def stray(self, reading: Reading) -> UnknownTag:
        ground = self.camera.ground.heights(self.camera.ground_from_image(reading.centre))
        square = squares_from(self.camera.table_from_image(reading.corners, ground))
        x, y = square.centre.tolist()
        return UnknownTag(reading.tag, x, y, float(square.facing), float(square.side))

    def roughly(self, reading: Reading) -> tuple[float, float]:
        """Where a stand on its way somewhere is."""
        casts = self.casts([reading])
        ground = self.camera.ground.heights(pairs(casts.level_at(0.0)))
        centre = complex(casts.level_at(ground)[0])
        return centre.real, centre.imag

    def hides(self, pixel: Floats, height: float) -> bool:
        """Whether a hill stands between the camera and what is at this pixel and height."""
        return bool(
            self.camera.ground.heights(self.camera.ground_from_image(pixel)) > height + 2 * LEVEL_WITH
        )

    def casts(self, readings: Sequence[Reading]) -> Casts:
        mounts, index = [self.mounts[reading.tag] for reading in readings], self._index
        casts = casts_of(self.camera, index, self.calibration.scatters[index], mounts, readings)
        corners = np.array([reading.corners for reading in readings])
        expected = self.calibration.growths(
            index, [m.size for m in mounts], [level_of(m) for m in mounts], corners
        )
        return replace(casts, growth=casts.growth - expected)

    def learn(self, readings: Sequence[Reading]) -> None:
        """Lets stands' tags that have come to rest refine the ground."""
        if readings:
            self.relief.learn(self.casts(readings))

    def sightings(self, readings: Sequence[Reading]) -> list[Sighting | None]:
        """One for each reading of a stand's tag, or None where it is the wrong size or shape."""
        if not readings:
            return []
        mounts, casts = [self.mounts[reading.tag] for reading in readings], self.casts(readings)
        stances = self.relief.stances(casts)
        places = casts.centre - casts.lean * stances.tag_height
        causes = self.calibration.causes
        doubts = causes.doubts(self._index, places, stances.tag_height, [level_of(mount) for mount in mounts])
        halves = np.array([mount.size / 2 for mount in mounts])
        noise = np.hypot(halves, np.abs(casts.at)) * casts.blur
        noise *= np.hypot(1, np.abs(casts.lean))
        # On a book, a roof or a hill that nobody traced, the tag's size gives its height away.
        raised = np.where(np.abs(stances.excess) > 4 * stances.excess_doubt, stances.excess * casts.above, 0)
        turn = np.sqrt(stances.covariance[:, 2, 2] + casts.blur**2 + math.radians(MOUNTED_TURN) ** 2)
        own = self._own_covariance(casts, stances, halves, noise, raised)
        own += np.array([mount.slides for mount in mounts])[:, None, None] * SLID**2 * np.eye(2)
        errors = bound(doubts.covariance + own) + doubts.bias
        own = own + doubts.rest
        taper = squares_from(self.camera.table_from_image(np.array([r.corners for r in readings]))).taper
        crooked = np.maximum.reduce([np.abs(stances.excess), np.abs(stances.tilt) / 3, taper])
        fixes = [
            Fix(
                x=float(stances.centre[n].real),
                y=float(stances.centre[n].imag),
                facing=-math.degrees(stances.facing[n]) % 360,
                error=float(errors[n]),
                facing_error=1.96 * math.degrees(turn[n]),
                ground=self._ground(stances.ground[n], stances.covariance[n, 3, 3] ** 0.5),
                doubt=Doubt(
                    causes.id, tuple(own[n].ravel()[[0, 1, 3]].tolist()), tuple(doubts.shared[n].tolist())
                ),
            )
            for n in range(len(readings))
        ]
        return [
            Sighting(mount, fix, float(noise[n]), float(stances.tag_height[n]), bool(raised[n] > 0.5))
            if crooked[n] <= MISSHAPEN
            else None
            for n, (mount, fix) in enumerate(zip(mounts, fixes, strict=True))
        ]

    def _own_covariance(
        self, casts: Casts, stances: Stances, halves: Floats, noise: Floats, raised: Floats
    ) -> Floats:
        """Of each centre, from all that it shares with no other."""
        arm, printed = casts.turn * casts.at, self.calibration.findings.printed
        misprint = (printed - 1) * (abs(printed - 1) > MISPRINTED)  # a holder shrinks with its sheet
        # A tag that tilts far more than its like may be leaning with its whole stand.
        leaning = np.where(np.abs(stances.tilt) > 4 * casts.droop, stances.tilt * casts.mast, 0)
        shifts = [
            1j * arm * math.radians(MOUNTED_TURN),
            misprint * (arm + casts.lean * casts.mast) / 1.6,
            np.abs(stances.tilt) * halves / 2 * casts.lean,  # a flag may droop from any edge
            leaning / 1.6,
            raised * casts.lean / 1.6,
        ]
        round_about = (noise**2 + MOUNTED**2)[:, None, None] * np.eye(2)
        return np.asarray(
            stances.covariance[:, :2, :2] + covariance_of(np.column_stack(shifts)) + round_about
        )

    def _ground(self, height: float, doubt: float) -> float:
        """So that stands on two hills of one height are level with each other, as their owners would say."""
        nearest = self._levels[np.abs(self._levels - height).argmin()]
        return float(nearest if abs(nearest - height) < max(LEVEL_WITH, 2 * doubt) else round(height, 2))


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
    weights = [fix.error**-2 for fix in fixes]
    x, y = np.average([(f.x, f.y) for f in fixes], axis=0, weights=weights).tolist()
    heading = sum(cmath.rect(f.facing_error**-2, math.radians(f.facing)) for f in fixes)
    best = min(fixes, key=lambda fix: fix.error)
    fused = Fix(x, y, math.degrees(cmath.phase(heading)) % 360, 0.0, 0.0, ground=best.ground)
    # A disagreement that their errors don't explain means that one of them is wrong, and nothing says which.
    clashes = [gap(fused, f) + f.error for f in fixes if gap(best, f) > math.hypot(f.error, best.error)]
    error = max([best.error + gap(fused, best), *clashes])
    turned = max(
        min(f.facing_error for f in fixes), *(turn_between(fused, f) - f.facing_error for f in fixes)
    )
    doubt = _fused_doubt(fixes, weights, best, max(clashes, default=0.0))
    return replace(fused, error=error, facing_error=turned, doubt=doubt)


def _fused_doubt(fixes: Sequence[Fix], weights: Sequence[float], best: Fix, clash: float) -> Doubt | None:
    """The stand is as askew for one camera as for another, so its own part doesn't shrink either."""
    if not best.doubt:
        return None
    calibration = best.doubt.calibration
    alike = [
        (f.doubt, w)
        for f, w in zip(fixes, weights, strict=True)
        if f.doubt and f.doubt.calibration == calibration
    ]
    shares = [weight for _, weight in alike]
    own = np.average([doubt.own for doubt, _ in alike], axis=0, weights=shares)
    shared = np.average([doubt.shared for doubt, _ in alike], axis=0, weights=shares)
    own += (clash / 2) ** 2 * np.array([1, 0, 1])
    return Doubt(calibration, tuple(own.tolist()), tuple(shared.tolist()))
