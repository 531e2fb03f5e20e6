"""Fits the cameras to the tags that they saw, and says how far the result can be trusted.

There are two fits. The best one believes the set-up as far as the pictures bear it out, and gives positions.
The wary one allows for hand-laid anchors and mistyped heights, and gives the error: its own covariance, plus
however far it disagrees with the best.
"""

from collections.abc import Sequence

import numpy as np

from calibration.anchors import Anchor
from calibration.camera import Camera, Floats
from calibration.findings import Findings, judge
from calibration.first_guess import first_guess
from calibration.problem import NUDGE, UNKNOWNS, Claim, Problem, bleed_share
from calibration.solver import Solution
from calibration.views import Level, View

# Standard deviations of an anchor's place along each axis, in inches: the least that the best fit assumes,
# what an anchor is held to, and the least that errors allow for.
EXACTLY_LAID, WELL_LAID, HAND_LAID = 0.005, 0.03, 0.04
SUSPICIOUS, REFUTED = 6.0, 14.0  # falls in cost that make a claim worth testing, and that refute it
REFUTABLE = ("anchor", "level", "tag size", "proportions", "height", "lens")
DOUBTFUL = 4.0  # the fall in cost at which the error allows for a claim being false
RIVAL = 4.0  # explanations this close in cost can't be told apart
MISPLACED = 0.12  # inches: an anchor nearer to its place than this is only hand-laid


class Calibration:
    def __init__(self, problem: Problem, best: Solution, wary: Solution, findings: Findings) -> None:
        self.cameras = problem.cameras(best.values)
        self.curls = problem.curls(best.values)  # how far out of shape each camera usually finds a tag
        self.findings = findings
        self._problem, self._best, self._wary = problem, best, wary
        nudges = np.vstack([np.zeros(UNKNOWNS), NUDGE * np.eye(UNKNOWNS)])
        self._wary_cameras = [
            [block.camera(wary.values[problem.span(index)] + nudge) for nudge in nudges]
            for index, block in enumerate(problem.blocks)
        ]

    def place_of(self, anchor: Anchor) -> tuple[float, float]:
        """Where an anchor was found to lie."""
        columns = self._problem.columns.get(Claim("anchor", anchor))
        x, y = anchor.at + self._best.values[columns] if columns else anchor.at
        return float(x), float(y)

    def growth(self, index: int, size: float, levels: Sequence[Level], corners: Floats) -> float:
        """How much larger than its typed size a stand's tag should look, as a logarithm."""
        above = max(self.cameras[index].position[2] - sum(level.height for level in levels), 1)
        shares = {
            Claim("print scale"): 1.0,
            Claim("tag size", size): 1.0,
            Claim("bleed", index): bleed_share(corners),
        }
        shares |= {Claim("level", level): 1 / above for level in levels}
        columns = self._problem.columns
        return sum(self._best.values[columns[c][0]] * share for c, share in shares.items() if c in columns)

    def doubts(self, index: int, points: Floats, levels: Sequence[Sequence[Level]]) -> tuple[Floats, Floats]:
        """The covariance (n, 2, 2) and bias (n) of points that one camera found, each on its levels."""
        columns, wary = self._problem.columns, self._wary
        heights = np.array([sum(level.height for level in each) for each in levels])
        pixels = self.cameras[index].image_from_table(points, heights)
        cast = np.array([camera.table_from_image(pixels, heights) for camera in self._wary_cameras[index]])
        lean = self._wary_cameras[index][0].table_from_image(pixels, heights + 1) - cast[0]
        slopes = np.zeros((len(points), 2, len(wary.values)))
        slopes[..., self._problem.span(index)] = np.moveaxis(cast[1:] - cast[0], 0, -1) / NUDGE
        unchecked, raised = np.zeros(len(points)), np.zeros(len(points))
        for number, each in enumerate(levels):
            for level in each:
                if column := columns.get(Claim("level", level)):
                    slopes[number, :, column[0]] = lean[number]
                    raised[number] += wary.values[column[0]]
                else:
                    unchecked[number] += level.doubt**2
        covariance = slopes @ wary.covariance @ slopes.transpose(0, 2, 1)
        covariance += unchecked[:, None, None] * lean[:, :, None] * lean[:, None, :]
        bias = np.linalg.norm(cast[0] + lean * raised[:, None] - points, axis=1)
        bias += np.linalg.norm(points, axis=1) * self.findings.scale_doubt + self.findings.slack
        return covariance, bias


def bound(covariance: Floats) -> Floats:
    """The radius that holds 95% of a 2-D Gaussian: exact for a line and a circle, and close between."""
    least, most = np.moveaxis(np.linalg.eigvalsh(covariance), -1, 0)
    return np.asarray(np.sqrt(3.84 * most + 2.15 * least))


def rough_camera(view: View) -> Camera:
    """Good enough to search for more tags with. Three anchors will do."""
    guess, astray = first_guess(view)
    problem = Problem([view], [guess])
    # Loose claims keep the tags square, whatever is wrong with the set-up.
    dropped = [Claim("proportions"), *_claims_of(astray, view)]
    return problem.cameras(problem.solve(problem.start, 0.3, 1, dropped).values)[0]


def calibrate(views: Sequence[View], guesses: Sequence[Camera]) -> Calibration:
    """Fits all the cameras over one table together, since they share its anchors."""
    problem = Problem(views, guesses)
    dropped = list(dict.fromkeys(c for view in views for c in _claims_of(first_guess(view)[1], view)))
    wary = problem.solve(problem.start, WELL_LAID, 1, dropped)
    rivals: list[Claim] = []
    while refuted := _refute(problem, wary, dropped):
        claim, wary = refuted[0]
        dropped.append(claim)
        rivals += [rival for rival, _ in refuted[1:]]
    best, laid = wary, WELL_LAID
    anchors = [row for c, rows in problem.rows.items() if c.kind == "anchor" for row in rows]
    for _ in range(3):
        # How well the anchors were laid shows in how well they agree, as far as anything checks them.
        held = [row for row in anchors if best.sigmas[row] == laid]
        checked = float(np.trace(best.redundancy(held)))
        found = float(np.sqrt((best.misfit[held] @ best.misfit[held] + 0.01**2) / (checked + 1)))
        laid = max(found, EXACTLY_LAID)
        mistyped = [c for c in problem.columns if c.kind == "level" and _is_mistyped(problem, wary, c)]
        best = problem.solve(best.values, laid, 0.25, dropped + mistyped)
    findings = judge(problem, wary, list(dict.fromkeys(dropped + mistyped)), rivals, laid)
    # What is doubtful but unproven is not named, but the error allows for it.
    layout = [c for c in problem.columns if c.kind in ("anchor", "proportions") and c not in dropped]
    doubtful = max(layout, key=lambda claim: wary.surprise(problem.rows[claim]))
    if wary.surprise(problem.rows[doubtful]) > DOUBTFUL:
        dropped.append(doubtful)
    wary = problem.solve(wary.values, max(laid, HAND_LAID), 1, dropped)
    return Calibration(problem, best, wary, findings)


def _claims_of(tags: list[int], view: View) -> list[Claim]:
    return [Claim("anchor", anchor) for anchor, _ in view.anchors if anchor.tag in tags]


def _is_mistyped(problem: Problem, wary: Solution, claim: Claim) -> bool:
    column = problem.columns[claim][0]
    return bool(abs(wary.values[column]) > max(0.15, 3 * wary.covariance[column, column] ** 0.5))


def _refute(problem: Problem, fit: Solution, dropped: list[Claim]) -> list[tuple[Claim, Solution]]:
    """The claim that the pictures most clearly refute and any close rivals, each with the fit without it."""
    open_claims = [claim for claim in problem.rows if claim not in dropped and claim.kind in REFUTABLE]
    surprises = {claim: fit.surprise(problem.rows[claim]) for claim in open_claims}
    trials = []
    suspects = [claim for claim in open_claims if surprises[claim] > SUSPICIOUS]
    for claim in sorted(suspects, key=lambda claim: (claim.kind != "proportions", -surprises[claim]))[:6]:
        without = problem.solve(fit.values, WELL_LAID, 1, [*dropped, claim])
        if claim.kind == "proportions" and without.cost < fit.cost - REFUTED:
            left = (without.surprise(problem.rows[other]) for other in suspects if other != claim)
            if max(left, default=0) < DOUBTFUL and abs(without.misfit[problem.rows[claim][0]]) > 0.02:
                return [(claim, without)]  # gross and clearly the cause; every other trial would be slow
        if claim.kind == "anchor":
            rows = [row for row in problem.rows[claim] if fit.sigmas[row] == WELL_LAID]
            if np.linalg.norm(without.misfit[rows]) < MISPLACED:
                continue
        # Tags that look too large are either misprinted or raised. Only the second moves a stand, so it
        # gets the benefit of the doubt. Table proportions explain with one number what an anchor does with two.
        handicap = {"tag size": RIVAL, "proportions": -2.0}.get(claim.kind, 0.0)
        trials.append((without.cost + handicap, claim, without))
    trials.sort(key=lambda trial: trial[0])
    if not trials or fit.cost - trials[0][2].cost < REFUTED:
        return []
    return [(claim, without) for cost, claim, without in trials if cost < trials[0][0] + RIVAL]
