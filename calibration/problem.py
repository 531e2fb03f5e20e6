"""The least-squares problem: cameras that make every tag a square of its size and put anchors in place.

Each thing that a person typed or laid is a claim: a few rows that hold some unknowns near zero, and that
can be let go when the pictures refute them.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from calibration.anchors import Anchor
from calibration.block import UNKNOWNS, Block
from calibration.camera import Camera, Floats
from calibration.ground import Ground, Sag, pairs
from calibration.solution import Solution, solve
from calibration.squares import side_by_area
from calibration.tilts import Scatter, Untilting, scatter_of
from calibration.views import Level, TagsInView

# Standard deviations.
TAPE = 0.7  # inches, of a camera's typed height
SLIDE = 6.0  # inches, of an edge card along its edge
EXIF_FOCAL = 0.03
SAME_PRINTER = 0.0012  # between the scales of two sheets
SAME_SHEET = 0.0001
SQUARE_TABLE = 0.0002  # of the table's proportions, beyond what its anchors' own errors allow
SQUARE_PIXELS, STRETCHED = 0.0001, 0.5  # of the log aspect
ANY_LENS = np.array([0.6, 0.008, 0.008, 0.15, 0.04, 0.01])  # log focal, centre and distortion
KNOWN_LENS = np.array([0.01, 0.004, 0.004, 0.004, 0.002, 0.001])  # focusing changes a lens a little
CROPPED = 0.3  # of the centre, in half diagonals
USUALLY_LAID = 0.04  # inches, of an anchor's place along each axis

Kind = Literal[
    "anchor",
    "level",
    "tag size",
    "sheet",  # the tags at one level are printed like the others of their size
    "proportions",
    "print scale",
    "sag",
    "bleed",
    "height",
    "lens",
    "centre",
    "aspect",
]


@dataclass(frozen=True)
class Claim:
    kind: Kind
    about: Anchor | Level | float | int | None = None  # a camera's claims are about its index


@dataclass(frozen=True)
class Belief:
    """How far one fit believes the set-up."""

    laid: tuple[float, float]  # the least and most that the anchors' standard deviation may be found to be
    dropped: Collection[Claim] = ()
    typed: float = 1.0  # typed heights are doubted this many times as much as usual


@dataclass(frozen=True)
class Fit(Solution):
    scatters: tuple[Scatter, ...]  # for each camera
    laid: float  # the standard deviation of an anchor's place along each axis, going by how well they agree


def bleed_share(corners: Floats) -> Floats:
    """How much a camera's blur and sharpening usually change a tag's size. Tiny tags suffer by far the most."""
    return 0.2 / side_by_area(corners) ** 1.4


class FitProblem:
    """The unknowns are each camera's, then the shared ones, on which the rows depend linearly."""

    def __init__(
        self, views: Sequence[TagsInView], guesses: Sequence[Camera], sag: Sag | None = None
    ) -> None:
        """With no `sag` to fit, the table is a plane."""
        self.blocks = [Block(view, guess) for view, guess in zip(views, guesses, strict=True)]
        self.sag = sag
        tags = [seen for view in views for seen in view.tags]
        widths = {Claim("print scale"): 1, Claim("proportions"): 1}
        widths |= {Claim("bleed", index): 1 for index in range(len(views))}
        widths |= {Claim("anchor", seen.anchor): 2 for seen in tags if seen.anchor}
        widths |= {Claim("tag size", seen.size): 1 for seen in tags if not seen.anchor}
        widths |= {Claim("level", seen.level): 1 for seen in tags if seen.level}
        widths |= {Claim("sheet", seen.level): 1 for seen in tags if seen.level}
        if sag:
            widths[Claim("sag")] = sag.basis(np.zeros(1, complex))[0].size
        self.columns: dict[Claim, list[int]] = {}
        count = first_shared = UNKNOWNS * len(views)
        for claim, width in widths.items():
            self.columns[claim] = list(range(count, count + width))
            count += width
        self.starts = np.cumsum([0, *(block.length for block in self.blocks)]).tolist()
        total = self.starts[-1] + count - first_shared
        self.rows = {
            claim: [column - first_shared + self.starts[-1] for column in columns]
            for claim, columns in self.columns.items()
        }
        self._linear = np.zeros((total, count))
        self._linear[self.starts[-1] :, first_shared:] = np.eye(count - first_shared)
        self._robust = np.zeros(total, bool)
        self.start = np.zeros(count)
        for index, block in enumerate(self.blocks):
            self.start[self.span(index)] = block.unknowns(block.guess)
            self._link(index, block)

    def _link(self, index: int, block: Block) -> None:
        first, end = self.starts[index : index + 2]
        self._robust[self._shapes(index)] = True
        growths = self._linear[first : first + len(block.sizes)]
        growths[:, self.columns[Claim("print scale")]] = -1
        growths[:, self.columns[Claim("bleed", index)][0]] = -bleed_share(block.corners)
        for row, seen in zip(growths, block.view.tags, strict=True):
            if not seen.anchor:
                row[self.columns[Claim("tag size", seen.size)]] = -1
                row[self.columns[Claim("sheet", seen.level)]] = -1
                row[self.columns[Claim("level", seen.level)]] = -1  # until the camera's height divides it
        for number, (anchor, _) in enumerate(block.view.anchors):
            rows = self._shapes(index).stop + 2 * number + np.arange(2)
            self._linear[rows, self.columns[Claim("anchor", anchor)]] = -1
            self._linear[rows, self.columns[Claim("proportions")]] = -anchor.at[0], anchor.at[1]
        prior, lens = block.view.prior, list(range(end - 7, end - 1))
        self.rows[Claim("aspect", index)] = [end - 1]
        if prior.height:
            self.rows[Claim("height", index)] = [end - 8]
        if prior.lens or prior.focal:
            self.rows[Claim("lens", index)] = lens if prior.lens else lens[:1]
        if not prior.lens:
            self.rows[Claim("centre", index)] = lens[1:3]

    @staticmethod
    def span(index: int) -> slice:
        return slice(UNKNOWNS * index, UNKNOWNS * (index + 1))

    def _shapes(self, index: int) -> slice:
        """The rows of a camera's tags' growth and shear."""
        return slice(self.starts[index], self.starts[index] + 3 * len(self.blocks[index].sizes))

    def cameras(self, values: Floats) -> list[Camera]:
        sag = self.sag and replace(
            self.sag, weights=tuple(values[self.columns[Claim("sag")]].round(4).tolist())
        )
        return [
            replace(block.camera(values[self.span(index)]), ground=Ground(sag))
            for index, block in enumerate(self.blocks)
        ]

    def solve(self, belief: Belief, start: Fit | None = None) -> Fit:
        """How much the tags scatter and how well the anchors were laid show in a fit, so it is done until they hold."""
        values = start.values if start else self.start
        scatters = start.scatters if start else (Scatter(),) * len(self.blocks)
        found = start.laid if start else USUALLY_LAID
        for _ in range(5):
            laid, before = float(np.clip(found, *belief.laid)), scatters
            solution = self._solve_once(values, scatters, self._sigmas(belief, laid))
            values, scatters = solution.values, self._scatters(solution.values)
            rows = self.rows_laid(belief.dropped)
            checked = float(np.trace(solution.redundancy(rows)))
            found = float(np.sqrt((solution.misfit[rows] @ solution.misfit[rows] + 0.01**2) / (checked + 1)))
            settled = abs(np.log(np.clip(found, *belief.laid) / laid)) < 0.15
            if settled and all(map(Scatter.is_like, scatters, before)):
                break
        cost = solution.cost + 2 * checked * float(np.log(laid / belief.laid[0]))
        return Fit(**vars(replace(solution, cost=cost)), scatters=scatters, laid=found)

    def rows_laid(self, dropped: Collection[Claim] = (), only: Anchor | None = None) -> list[int]:
        """The rows that hold anchors in their places, which an edge card has only one of."""
        return [
            row
            for claim, rows in self.rows.items()
            if isinstance(claim.about, Anchor) and claim not in dropped and only in (None, claim.about)
            for row, axis in zip(rows, "xy", strict=True)
            if axis != claim.about.slides
        ]

    def _solve_once(self, values: Floats, scatters: Sequence[Scatter], sigmas: Floats) -> Solution:
        linear, untiltings = self._linear_at(values), []
        plain = self._residuals(linear, values)
        for index, (block, scatter) in enumerate(zip(self.blocks, scatters, strict=True)):
            _, real, imaginary = plain[self._shapes(index)].reshape(3, -1)
            lean, blur = block.leans(values[self.span(index)])[1], np.hypot(block.noise, scatter.curl)
            untiltings.append(Untilting(real + 1j * imaginary, lean, blur, scatter.tilts(block.flags)))
            sigmas[self._shapes(index)] = untiltings[-1].sigmas

        def residuals(values: Floats) -> Floats:
            rows = self._residuals(linear, values)
            for index, untilting in enumerate(untiltings):
                rows[self._shapes(index)] = untilting.mixed(rows[self._shapes(index)]) - untilting.offsets
            return rows

        def jacobian(values: Floats) -> Floats:
            slopes = linear.copy()
            for index, (block, untilting) in enumerate(zip(self.blocks, untiltings, strict=True)):
                rows = slice(*self.starts[index : index + 2])
                slopes[rows, self.span(index)] = block.slopes(values[self.span(index)])
                slopes[self._shapes(index)] = untilting.mixed(slopes[self._shapes(index)])
            return slopes

        return solve(residuals, jacobian, values, sigmas, self._robust)

    def _residuals(self, linear: Floats, values: Floats) -> Floats:
        rows = linear @ values
        for index, block in enumerate(self.blocks):
            rows[self.starts[index] : self.starts[index + 1]] += block.rows(values[self.span(index)])
        return np.asarray(rows)

    def _linear_at(self, values: Floats) -> Floats:
        """What a height or a slope does to a row depends a little on where the camera is."""
        linear = self._linear.copy()
        levels = [columns[0] for claim, columns in self.columns.items() if claim.kind == "level"]
        for index, block in enumerate(self.blocks):
            centres, lean, above = block.leans(values[self.span(index)])
            lean, above = lean[:, None], above[:, None]
            shapes = self._shapes(index)
            linear[shapes.start : shapes.start + len(above), levels] /= above
            if self.sag:
                heights, slopes = self.sag.basis(centres)
                growth, shear = heights / above + (lean * slopes.conj()).real / 2, lean * slopes / 2
                shifts = pairs((lean * heights)[block.anchored]).transpose(0, 2, 1)
                effects = np.vstack([growth, shear.real, shear.imag, *shifts])
                linear[shapes.start : shapes.start + len(effects), self.columns[Claim("sag")]] = -effects
        return linear

    def _scatters(self, values: Floats) -> tuple[Scatter, ...]:
        rows, scatters = self._residuals(self._linear_at(values), values), []
        for index, block in enumerate(self.blocks):
            growth, real, imaginary = rows[self._shapes(index)].reshape(3, -1)
            lean = block.leans(values[self.span(index)])[1]
            scatters.append(scatter_of(growth, real + 1j * imaginary, lean, block.noise, block.flags))
        return tuple(scatters)

    def _sigmas(self, belief: Belief, laid: float) -> Floats:
        """For every row but those of the tags' shapes."""
        sigmas = np.zeros(len(self._robust))
        for index, block in enumerate(self.blocks):
            centres = np.hypot((block.noise * block.sizes)[block.anchored].repeat(2), laid / 5)
            sigmas[self._shapes(index).stop : self.starts[index + 1]] = *centres, 1e6, *ANY_LENS, STRETCHED
        for claim, rows in self.rows.items():
            held, loose = self._doubts(claim, laid, belief.typed)
            sigmas[rows] = loose if claim in belief.dropped else held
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
            case "centre", _:
                return ANY_LENS[1], CROPPED
            case "aspect", _:
                return SQUARE_PIXELS, STRETCHED
            case "height", _:
                return TAPE, 1e6
            case "tag size", _:
                return SAME_PRINTER, 1.0
            case "sheet", _:
                return SAME_SHEET, 1.0
            case "proportions", _:
                return SQUARE_TABLE, 1.0
        return 1.0, 1.0  # the print scale is left free, and bleed and sag are in standard deviations
