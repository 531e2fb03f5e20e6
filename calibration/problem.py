"""The least-squares problem: cameras that make every tag a square of its size and put anchors in place.

Each thing that a person typed or laid is a claim: a few rows that hold some unknowns near zero, and that
can be let go when the pictures refute them.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from calibration.anchors import Anchor
from calibration.camera import Camera, Floats, matrix
from calibration.first_guess import USUAL_FOCAL
from calibration.solver import Solution, solve
from calibration.squares import side_by_area, squares_from
from calibration.views import Level, View

# Standard deviations.
TAPE = 0.7  # inches, of a camera's typed height
SLIDE = 6.0  # inches, of an edge card along its edge
EXIF_FOCAL = 0.03
SAME_PRINTER = 0.0012  # between the scales of two sheets
SQUARE_TABLE = 0.0002  # of the table's proportions, beyond what its anchors' own errors allow
USUAL_CURL, LEAST_CURL = 0.003, 0.001  # of a tag's shape, from card that isn't flat
ANY_LENS = np.array([0.6, 0.008, 0.008, 0.15, 0.04, 0.01])  # log focal, centre and distortion
KNOWN_LENS = np.array([0.01, 0.004, 0.004, 0.004, 0.002, 0.001])  # focusing changes a lens a little

UNKNOWNS = 12  # for each camera: three of turn, three of place, and the six of its lens
NUDGE = 1e-6  # for derivatives


@dataclass(frozen=True)
class Claim:
    kind: Literal["anchor", "level", "tag size", "proportions", "print scale", "bleed", "height", "lens"]
    about: Anchor | Level | float | int | None = None  # a camera's claims are about its index


def bleed_share(corners: Floats) -> float:
    """How much a camera's blur and sharpening usually change a tag's size. Tiny tags suffer by far the most."""
    return float(0.2 / side_by_area(corners) ** 1.4)


class Block:
    """One camera's unknowns and rows.

    Its place is held as where a pivot on the table appears and how large. The pictures fix both whatever
    the lens, which keeps the fit out of the long curved valley between height and focal length.
    """

    def __init__(self, view: View, guess: Camera) -> None:
        self.view, self.guess = view, guess
        self.corners = np.array([seen.corners for seen in view.tags])
        self.heights = np.array([seen.height for seen in view.tags])
        self.sizes = np.array([seen.size for seen in view.tags])
        self.noise = np.array([seen.noise for seen in view.tags]) / side_by_area(self.corners) / 2**0.5
        self.anchored = np.array([seen.anchor is not None for seen in view.tags])
        self.places = np.array([anchor.at for anchor, _ in view.anchors])
        self.pivot = np.array([*self.places.mean(axis=0), 0])
        self.radius = float(np.hypot(*view.size)) / 2
        self.middle = (np.array(view.size) - 1) / 2
        self.expected = np.array([np.log((view.prior.focal or 2 * USUAL_FOCAL * self.radius) / self.radius)])
        self.expected = np.pad(self.expected, (0, 5))
        if view.prior.lens:
            lens = view.prior.lens.scaled_to(view.size)
            known = replace(guess, focal=lens.focal, centre=lens.centre, distortion=lens.distortion)
            self.expected = self.unknowns(known)[6:]

    def unknowns(self, camera: Camera) -> Floats:
        x, y, depth = matrix(camera.rotation) @ (self.pivot - camera.position)
        focal, centre = camera.focal / self.radius, (camera.centre - self.middle) / self.radius
        bends = np.array(camera.distortion) / focal ** np.array([2, 4, 6])
        shown = centre + np.array([x, y]) * focal / depth
        return np.array([*camera.rotation, *shown, np.log(depth / focal), np.log(focal), *centre, *bends])

    def camera(self, unknowns: Floats) -> Camera:
        size, focal = np.exp(np.clip(unknowns[5:7], -10, 10))
        pivot = np.array([*(unknowns[3:5] - unknowns[7:9]), focal]) * size
        return Camera(
            self.view.size,
            tuple((self.pivot - pivot @ matrix(unknowns[:3])).tolist()),
            tuple(unknowns[:3].tolist()),
            float(focal * self.radius),
            tuple((self.middle + unknowns[7:9] * self.radius).tolist()),
            tuple((unknowns[9:] * focal ** np.array([2, 4, 6])).tolist()),
            self.view.mirrored,
        )

    def rows(self, unknowns: Floats) -> Floats:
        """Each tag's growth, then its shear, the anchors' offsets, the camera's height and its lens."""
        camera = self.camera(unknowns)
        squares = squares_from(camera.table_from_image(self.corners, self.heights[:, None]))
        return np.concatenate(
            [
                np.log(squares.side / self.sizes),
                *squares.shear.T,
                (squares.centre[self.anchored] - self.places).ravel(),
                [camera.position[2] - (self.view.prior.height or 0)],
                unknowns[6:] - self.expected,
            ]
        )


class Problem:
    """The unknowns are each camera's, then the shared ones, on which the rows depend linearly."""

    def __init__(self, views: Sequence[View], guesses: Sequence[Camera]) -> None:
        self.blocks = [Block(view, guess) for view, guess in zip(views, guesses, strict=True)]
        tags = [seen for view in views for seen in view.tags]
        shared = [Claim("print scale"), Claim("proportions")]
        shared += [Claim("bleed", index) for index in range(len(views))]
        shared += [Claim("anchor", seen.anchor) for seen in tags if seen.anchor]
        shared += [Claim("tag size", seen.size) for seen in tags if not seen.anchor]
        shared += [Claim("level", level) for seen in tags for level in seen.levels]
        self.columns: dict[Claim, list[int]] = {}
        count = first_shared = UNKNOWNS * len(views)
        for claim in dict.fromkeys(shared):
            self.columns[claim] = [count, count + 1] if claim.kind == "anchor" else [count]
            count += len(self.columns[claim])
        lengths = [3 * len(block.sizes) + block.places.size + 7 for block in self.blocks]
        self.starts = np.cumsum([0, *lengths]).tolist()
        total = self.starts[-1] + count - first_shared
        self.rows = {
            claim: [column - first_shared + self.starts[-1] for column in columns]
            for claim, columns in self.columns.items()
        }
        self.linear = np.zeros((total, count))
        self.linear[self.starts[-1] :, first_shared:] = np.eye(count - first_shared)
        self.robust = np.zeros(total, bool)
        self.start = np.zeros(count)
        for index, block in enumerate(self.blocks):
            self.start[self.span(index)] = block.unknowns(block.guess)
            self._link(index, block)

    def _link(self, index: int, block: Block) -> None:
        first, end = self.starts[index : index + 2]
        self.robust[first : first + 3 * len(block.sizes)] = True
        for row, seen in enumerate(block.view.tags, first):
            self.linear[row, self.columns[Claim("print scale")]] = -1
            self.linear[row, self.columns[Claim("bleed", index)]] = -bleed_share(seen.corners)
            if not seen.anchor:
                self.linear[row, self.columns[Claim("tag size", seen.size)]] = -1
            for level in seen.levels:
                above = max(block.guess.position[2] - seen.height, 1)
                self.linear[row, self.columns[Claim("level", level)]] = -1 / above
        for number, (anchor, _) in enumerate(block.view.anchors):
            rows = first + 3 * len(block.sizes) + 2 * number + np.arange(2)
            self.linear[rows, self.columns[Claim("anchor", anchor)]] = -1
            self.linear[rows, self.columns[Claim("proportions")]] = -anchor.at[0], anchor.at[1]
        if block.view.prior.height:
            self.rows[Claim("height", index)] = [end - 7]
        if block.view.prior.lens or block.view.prior.focal:
            self.rows[Claim("lens", index)] = list(range(end - 6, end if block.view.prior.lens else end - 5))

    @staticmethod
    def span(index: int) -> slice:
        return slice(UNKNOWNS * index, UNKNOWNS * (index + 1))

    def cameras(self, values: Floats) -> list[Camera]:
        return [block.camera(values[self.span(index)]) for index, block in enumerate(self.blocks)]

    def residuals(self, values: Floats) -> Floats:
        rows = self.linear @ values
        for index, block in enumerate(self.blocks):
            rows[self.starts[index] : self.starts[index + 1]] += block.rows(values[self.span(index)])
        return np.asarray(rows)

    def jacobian(self, values: Floats) -> Floats:
        slopes = self.linear.copy()
        for index, block in enumerate(self.blocks):
            own = values[self.span(index)]
            nudged = np.array([block.rows(each) for each in own + NUDGE * np.eye(UNKNOWNS)])
            rows = slice(self.starts[index], self.starts[index + 1])
            slopes[rows, self.span(index)] = (nudged - block.rows(own)).T / NUDGE
        return slopes

    def solve(self, values: Floats, laid: float, typed: float, dropped: Collection[Claim]) -> Solution:
        """Fits with anchors `laid` to this many inches, and heights doubted `typed` times as usual."""
        curls = [USUAL_CURL] * len(self.blocks) if values is self.start else self.curls(values)
        for _ in range(4):
            sigmas = self._sigmas(curls, laid, typed, dropped)
            solution = solve(self.residuals, self.jacobian, values, sigmas, self.robust)
            values, before, curls = solution.values, curls, self.curls(solution.values)
            if np.allclose(curls, before, rtol=0.15):
                break
        return solution

    def curls(self, values: Floats) -> list[float]:
        """For each camera, how far tags are out of shape beyond what the noise in their corners explains."""
        misfit, trials = np.abs(self.residuals(values)), np.geomspace(LEAST_CURL, 0.3, 120)
        curls = []
        for first, block in zip(self.starts, self.blocks, strict=False):
            noise = np.tile(block.noise, 3)
            within = misfit[first : first + len(noise)] < np.hypot(noise, trials[:, None])
            found = trials[min(int((within.mean(axis=1) < 0.68).sum()), len(trials) - 1)]
            # A few tags can be fitted well by luck, so they start from what is usual.
            spare = max(len(noise) - 8, 1)
            curls.append(float(np.sqrt((spare * found**2 + 4 * USUAL_CURL**2) / (spare + 4))))
        return curls

    def _sigmas(self, curls: list[float], laid: float, typed: float, dropped: Collection[Claim]) -> Floats:
        parts = []
        for block, curl in zip(self.blocks, curls, strict=True):
            centres = (block.noise * block.sizes)[block.anchored].repeat(2)
            parts += [np.tile(np.hypot(block.noise, curl), 3), np.hypot(centres, laid / 3), [1e6], ANY_LENS]
        sigmas = np.concatenate([*parts, np.zeros(len(self.robust) - self.starts[-1])])
        for claim, rows in self.rows.items():
            held, loose = self._doubts(claim, laid, typed)
            sigmas[rows] = loose if claim in dropped else held
        return sigmas

    def _doubts(self, claim: Claim, laid: float, typed: float) -> tuple[Floats | float, Floats | float]:
        """A claim's standard deviations while it is believed, and once it is let go."""
        match claim.kind, claim.about:
            case "anchor", Anchor(slides=slides):
                return np.array([SLIDE if slides == axis else laid for axis in "xy"]), 100.0
            case "level", Level(doubt=doubt):
                return doubt * typed, 3.0
            case "lens", int(index):
                known = self.blocks[index].view.prior.lens
                return (KNOWN_LENS, ANY_LENS) if known else (EXIF_FOCAL, ANY_LENS[0])
            case "height", _:
                return TAPE, 1e6
            case "tag size", _:
                return SAME_PRINTER, 1.0
            case "proportions", _:
                return SQUARE_TABLE, 1.0
        return 1.0, 1.0  # the print scale is left free, and `bleed_share` is in standard deviations
