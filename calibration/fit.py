"""Fits the cameras to the tags that they saw, and finds what in the set-up the pictures refute.

There are two fits. The best one believes the set-up as far as the pictures bear it out, and gives positions.
The wary one allows for hand-laid anchors and mistyped heights, and gives the error: its own covariance, plus
however far it disagrees with the best.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.anchors import Anchor
from calibration.camera import Camera, Floats
from calibration.causes import Causes
from calibration.findings import Findings, judge
from calibration.first_guess import first_guess
from calibration.ground import FLAT, Sag
from calibration.problem import USUALLY_LAID, Belief, Claim, Fit, FitProblem, bleed_share
from calibration.views import Level, TagsInView

# The least and most that an anchor's standard deviation along each axis is taken to be, in inches: by a rough
# camera, while claims are tested, and by the best fit.
ROUGH, TESTING, BEST = (0.3, 0.3), (0.02, 0.1), (0.005, 1.0)
# The least that errors allow for: among six anchors, and among four, which may agree by luck.
LEAST_LAID = 0.04, 0.055
SUSPICIOUS, REFUTED = 6.0, 14.0  # falls in cost that make a claim worth testing, and that refute it
REFUTABLE = ("anchor", "level", "tag size", "sheet", "proportions", "height", "lens", "centre", "aspect")
MOVING = ("anchor", "proportions", "level", "centre", "aspect")  # claims that move stands if they are false
RIVAL = 4.0  # explanations this close in cost can't be told apart
MISPLACED = 0.2, 0.35  # inches out that a hand-laid anchor may seem, among exact ones and among careless ones
MISMEASURED = 0.3  # inches: proportions that are out by less are no more than hand-laid anchors explain
MISTYPED = 0.15  # inches of a tag's height
GROSS = 0.015  # proportions or a picture's aspect this far out would throw a fit that believed them
TALLEST = 4.0  # inches: no tag is held higher


class Calibration:
    def __init__(self, problem: FitProblem, best: Fit, wary: Fit, findings: Findings) -> None:
        self.cameras = problem.cameras(best.values)
        self.scatters = best.scatters
        self.findings = findings
        self.causes = Causes(problem, best, wary, findings)
        self._columns, self._values = problem.columns, best.values

    def _value(self, claim: Claim) -> float:
        return float(self._values[self._columns[claim][0]]) if claim in self._columns else 0.0

    def place_of(self, anchor: Anchor) -> tuple[float, float]:
        """Where an anchor was found to lie."""
        columns = self._columns.get(Claim("anchor", anchor))
        x, y = anchor.at + self._values[columns] if columns else anchor.at
        return float(x), float(y)

    def growths(self, index: int, sizes: Sequence[float], levels: Sequence[Level], corners: Floats) -> Floats:
        """How much larger than their typed sizes stands' tags should look, as logarithms."""
        above, kinds = self.cameras[index].position[2], list(zip(sizes, levels, strict=True))
        usual = {
            (size, level): self._value(Claim("tag size", size))
            + self._value(Claim("sheet", level))
            + self._value(Claim("level", level)) / max(above - level.height, 1)
            for size, level in set(kinds)
        }
        bleed = self._value(Claim("bleed", index)) * bleed_share(corners)
        return np.asarray(bleed + self._value(Claim("print scale")) + [usual[kind] for kind in kinds])


def rough_camera(view: TagsInView) -> Camera:
    """Good enough to search for more tags with. Three anchors will do."""
    camera, fit = _rough_fit(view, stretched=False)
    if fit.scatters[0].curl > GROSS / 3:
        other, stretched = _rough_fit(view, stretched=True)
        if stretched.cost < fit.cost - REFUTED:
            return other
    return camera


def _rough_fit(view: TagsInView, stretched: bool) -> tuple[Camera, Fit]:
    guess, astray = first_guess(view, stretched)
    problem = FitProblem([view], [guess])
    # Loose claims keep the tags square, whatever is wrong with the set-up.
    dropped = [Claim("proportions"), *_claims_of(astray, view), *([Claim("aspect", 0)] if stretched else [])]
    fit = problem.solve(Belief(ROUGH, dropped))
    return problem.cameras(fit.values)[0], fit


def calibrate(
    views: Sequence[TagsInView],
    guesses: Sequence[Camera],
    size: tuple[float, float],
    tape_check: tuple[float, float] | None = None,
) -> Calibration:
    """Fits all the cameras over one table together, since they share its anchors."""
    problem = FitProblem(views, [replace(guess, ground=FLAT) for guess in guesses], Sag(size))
    dropped = list(dict.fromkeys(c for view in views for c in _claims_of(first_guess(view)[1], view)))
    dropped += [Claim("aspect", i) for i, guess in enumerate(guesses) if abs(np.log(guess.aspect)) > GROSS]
    # Believing a gross mistake bends the camera into whichever poor minimum rounding picks. So the fit starts
    # from tags that are square, and tightens from there.
    loose = problem.solve(Belief(ROUGH, [*dropped, Claim("proportions")]))
    column = problem.columns[Claim("proportions")][0]
    if abs(loose.values[column]) > max(GROSS, 4 * loose.covariance[column, column] ** 0.5):
        dropped.append(Claim("proportions"))
    wary = problem.solve(Belief(TESTING, dropped), replace(loose, laid=USUALLY_LAID))
    rivals: list[Claim] = []
    while refuted := _refute(problem, wary, dropped, loose):
        claim, wary = refuted[0]
        dropped.append(claim)
        rivals += [rival for rival, _ in refuted[1:]]
    levels = [claim for claim in problem.columns if claim.kind == "level" and claim not in dropped]
    if mistyped := [claim for claim in levels if _is_mistyped(problem, wary, claim)]:
        dropped.append(max(mistyped, key=lambda claim: wary.surprise(problem.rows[claim])))
        wary = problem.solve(Belief(TESTING, dropped), wary)
    best = problem.solve(Belief(BEST, dropped, typed=0.25), wary)
    findings = judge(problem, wary, dropped, rivals, best.laid, tape_check)
    # What is doubtful but unproven is not named, but the error allows for it.
    believed = [c for c in problem.rows if c.kind in MOVING and c not in dropped]
    doubtful = max(believed, key=lambda claim: wary.surprise(problem.rows[claim]))
    if wary.surprise(problem.rows[doubtful]) > SUSPICIOUS:
        dropped.append(doubtful)
    least = float(np.interp(len(problem.rows_laid(dropped)), (8, 12), LEAST_LAID[::-1]))
    return Calibration(problem, best, problem.solve(Belief((least, 1.0), dropped), wary), findings)


def _claims_of(tags: list[int], view: TagsInView) -> list[Claim]:
    return [Claim("anchor", anchor) for anchor, _ in view.anchors if anchor.tag in tags]


def _is_mistyped(problem: FitProblem, wary: Fit, claim: Claim) -> bool:
    rows = problem.rows[claim]
    return bool(abs(wary.unheld(rows)[0]) > MISTYPED and wary.surprise(rows) > REFUTED / 2)


def _refute(problem: FitProblem, fit: Fit, dropped: list[Claim], loose: Fit) -> list[tuple[Claim, Fit]]:
    """The claim that the pictures most clearly refute and any close rivals, each with the fit without it."""
    open_claims = [claim for claim in problem.rows if claim not in dropped and claim.kind in REFUTABLE]
    surprises = {claim: fit.surprise(problem.rows[claim]) for claim in open_claims}
    suspects = [claim for claim in open_claims if _is_suspect(problem, fit, claim, surprises[claim])]
    trials = []
    for claim in sorted(suspects, key=lambda claim: (claim.kind != "proportions", -surprises[claim]))[:6]:
        start = replace(loose, laid=fit.laid) if claim.kind == "proportions" else fit
        without = problem.solve(Belief(TESTING, [*dropped, claim]), start)
        if _laid_off(problem, without.misfit, claim, without.laid) >= 1:
            trials.append((without.cost + _handicap(problem, without, claim), claim, without))
    trials.sort(key=lambda trial: trial[0])
    if not trials or fit.cost - trials[0][2].cost < REFUTED:
        return []
    return [(claim, without) for cost, claim, without in trials if cost < trials[0][0] + RIVAL]


def _is_suspect(problem: FitProblem, fit: Fit, claim: Claim, surprise: float) -> bool:
    if claim.kind not in ("anchor", "proportions"):
        return surprise > SUSPICIOUS
    # One bad anchor makes them all seem carelessly laid, which hides its surprise.
    unheld = np.zeros(len(fit.misfit))
    unheld[problem.rows[claim]] = fit.unheld(problem.rows[claim])
    return surprise > SUSPICIOUS / 2 and _laid_off(problem, unheld, claim, 0.0) > 0.8


def _laid_off(problem: FitProblem, misfit: Floats, claim: Claim, laid: float) -> float:
    """How far out a claim is, as a share of what anchors `laid` this well by hand can explain."""
    if isinstance(claim.about, Anchor):
        allowed = min(MISPLACED[0] + 3 * laid, MISPLACED[1])
        return float(np.linalg.norm(misfit[problem.rows_laid(only=claim.about)])) / allowed
    if claim.kind == "proportions":
        span = np.ptp(np.vstack([block.places for block in problem.blocks]), axis=0).min()
        return float(2 * abs(misfit[problem.rows[claim][0]]) * span) / MISMEASURED
    return np.inf


def _handicap(problem: FitProblem, without: Fit, claim: Claim) -> float:
    """Tags that look too large are either misprinted or raised.

    Only the second moves a stand, so it gets the benefit of the doubt if it is possible at all. A camera
    that is lower than typed looks like flags that are higher, and is the rarer slip. Table proportions
    explain with one number what an anchor does with two.
    """
    if claim.kind == "level" and isinstance(claim.about, Level):
        height = claim.about.height + without.values[problem.columns[claim][0]]
        return 0.0 if -0.1 < height < max(TALLEST, 2 * claim.about.height) else 3 * RIVAL
    return {"tag size": RIVAL / 2, "sheet": RIVAL * 0.75, "height": RIVAL / 2, "proportions": -2.0}.get(
        claim.kind, 0.0
    )
