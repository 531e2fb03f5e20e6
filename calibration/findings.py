"""Puts what the fit refuted into words, and decides between a warning, a wider error and a refusal."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.anchors import Anchor
from calibration.errors import PictureError
from calibration.first_guess import disagreement
from calibration.problem import Claim, Fit, FitProblem
from calibration.views import Level

NEEDED = 4  # anchors for each camera
MISPRINTED, WRONG_SCALE = 0.007, 0.15  # differences in scale that earn a warning, and a refusal
WRONG_PROPORTIONS = 0.03
SHAPELESS = 0.06  # tags this far out of square, as a rule, mean that no camera explains the picture
CARELESS = 0.15  # inches, along each axis
TAPED = 0.15  # inches by which a tape and two taps on the picture may differ
UNCHECKED = 1.0  # inches: the most that one of only four anchors may be out


@dataclass(frozen=True)
class Findings:
    warnings: tuple[str, ...]
    left_out: tuple[int, ...]  # anchors
    scale_doubt: float  # the share by which every length may be wrong
    slack: float  # inches by which every place may be wrong
    printed: float  # the scale of the sheets


def judge(
    problem: FitProblem,
    fit: Fit,
    refuted: Sequence[Claim],
    rivals: Sequence[Claim],
    laid: float,
    tape_check: tuple[float, float] | None,
) -> Findings:
    """`rivals` explain the pictures about as well as something in `refuted` does."""
    for block, scatter, camera in zip(problem.blocks, fit.scatters, problem.cameras(fit.values), strict=True):
        if not scatter.curl < SHAPELESS or not camera.position[2] > block.heights.max():
            raise disagreement(block.view.name)
    warnings, scale_doubt = _scale(problem, fit, refuted, tape_check)
    left_out, slack = [], 0.0
    for claim in refuted:
        if isinstance(claim.about, Anchor):
            warning, doubt = _anchor(problem, fit, claim.about, refuted, rivals)
            warnings.append(warning)
            left_out.append(claim.about.tag)
            slack = max(slack, doubt)
        elif warning := _typed(problem, fit, claim, rivals):
            warnings.append(warning)
    if laid > CARELESS:
        warnings.append(
            f"The anchors are about {laid * 2**0.5:.2f} in from their places, so errors are wider. "
            "Lay them again, flat and square."
        )
    printed = float(np.exp(fit.values[problem.columns[Claim("print scale")][0]]))
    return Findings(tuple(warnings), tuple(left_out), scale_doubt, slack, printed)


def _scale(
    problem: FitProblem, fit: Fit, refuted: Sequence[Claim], tape_check: tuple[float, float] | None
) -> tuple[list[str], float]:
    """Lengths come from the anchors' places. The tags' printed sizes are a second opinion, and a tape a third."""
    column = problem.columns[Claim("print scale")][0]
    printed = float(np.exp(fit.values[column]))
    stretch = float(fit.values[problem.columns[Claim("proportions")][0]])
    typed = np.ptp(np.vstack([block.places for block in problem.blocks]), axis=0)
    found = typed * (1 + stretch, 1 - stretch) / printed
    spans = (
        f"Going by the tags' printed size, the anchors span {found[0]:.1f} × {found[1]:.1f} in, "
        f"but the set-up has them spanning {typed[0]:.1f} × {typed[1]:.1f} in."
    )
    if Claim("proportions") in refuted:
        message = f"{spans} Measure the table, and correct its size and the anchors' places."
        if 2 * abs(stretch) > WRONG_PROPORTIONS or abs(printed - 1) > WRONG_SCALE:
            raise PictureError(message)
        return [f"{message} Errors are wider until then."], max(abs(1 / printed - 1), abs(stretch))
    if abs(printed - 1) < max(MISPRINTED, 3 * fit.covariance[column, column] ** 0.5):
        return [], 0.0
    for claim in refuted:
        if claim.kind == "tag size" and abs(fit.values[[column, *problem.columns[claim]]].sum()) < MISPRINTED:
            # The stands' tags vouch for the table, so only the anchors' sheet is off.
            message = f"The anchors seem to be printed at {printed:.1%} of their size. Print them at 100%."
            return [message], min(abs(printed - 1), MISPRINTED) / 5
    message = (
        f"{spans} Either the table's size is mistyped, or the sheets were printed at {printed:.1%} scale. "
        "Do the tape check to settle which, or measure the table and the sheet's check ruler."
    )
    if tape_check:
        measured, taped = tape_check
        by_anchors, by_tags = abs(measured - taped), abs(measured / printed - taped)
        if by_anchors <= TAPED and by_tags > by_anchors + TAPED and abs(printed - 1) <= WRONG_SCALE:
            message = (
                f"The sheets were printed at {printed:.1%} scale. The tape check bears out the table's size"
            )
            # A shrunken card that butts against the table's edge holds its tag a little nearer to it.
            inset = max(anchor.size for block in problem.blocks for anchor, _ in block.view.anchors)
            return [f"{message}, so ranges are right."], float(abs(printed - 1) * inset / typed.max())
        if by_tags <= TAPED and by_anchors > by_tags + TAPED:
            message = f"{spans} The tape check agrees with the tags, so correct the table's size."
    if abs(printed - 1) > WRONG_SCALE:
        raise PictureError(message)
    return [f"{message} Errors are wider until then."], abs(1 / printed - 1)


def _anchor(
    problem: FitProblem, fit: Fit, anchor: Anchor, refuted: Sequence[Claim], rivals: Sequence[Claim]
) -> tuple[str, float]:
    """The warning for a misplaced anchor, and how wrong every place may be if it was wrongly blamed."""
    offset = fit.values[problem.columns[Claim("anchor", anchor)]]
    out = float(np.linalg.norm(offset * [anchor.slides != axis for axis in "xy"]))
    x, y = anchor.at + offset
    message = (
        f"Anchor {anchor.tag} seems to be {out:.2f} in from its place, at ({x:.2f}, {y:.2f}) "
        f"instead of ({anchor.at[0]:g}, {anchor.at[1]:g})"
    )
    sure = not any(rival.kind in ("anchor", "proportions") and rival not in refuted for rival in rivals)
    for block in problem.blocks:
        seen = [each for each, _ in block.view.anchors]
        good = sum(Claim("anchor", each) not in refuted for each in seen)
        if good < max(NEEDED - 1, 0.6 * len(seen)):
            raise disagreement(block.view.name)
        sure &= anchor not in seen or good >= NEEDED
    if sure:
        return f"{message}, so it is left out. Lay it again, or correct its place.", 0.0
    message += ", but too few others agree to be sure that it is the one. Check every anchor's place."
    if out > UNCHECKED:
        raise PictureError(message)
    return f"{message} Errors are wider until then.", out


def _typed(problem: FitProblem, fit: Fit, claim: Claim, rivals: Sequence[Claim]) -> str:
    match claim.kind, claim.about:
        case "level", Level(name=name, height=height) if abs(fit.values[problem.columns[claim][0]]) >= 0.1:
            found = height + fit.values[problem.columns[claim][0]]
            looks = f"more like {found:.1f} in" if found >= 0.15 else "level with the table"
            above = problem.cameras(fit.values)[0].position[2]
            if abs(grown := (found - height) / (above - found)) > 2 * MISPRINTED:
                return (
                    f"Either {name} are {1 + grown:.1%} of the size that the set-up gives, or their height is "
                    f"{looks}. Measure both, and correct the one. Errors there are wider until then."
                )
            also = (
                " If it is right, check the camera's height."
                if any(r.kind == "height" for r in rivals)
                else ""
            )
            return f"The height of {name} looks {looks}, so errors there are wider. Measure and correct it.{also}"
        case "tag size", float(size) | int(size):
            share = np.exp(fit.values[problem.columns[claim] + problem.columns[Claim("print scale")]].sum())
            if abs(share - 1) > 2 * MISPRINTED:
                return f"The {size:g} in tags measure {size * share:.3f} in. Check their size and the print scale."
        case "sheet", Level(name=name):
            share = np.exp(fit.values[problem.columns[claim] + problem.columns[Claim("print scale")]].sum())
            if abs(share - 1) > 2 * MISPRINTED:
                return (
                    f"Check the size and print scale of {name}. They measure {share:.1%} of the size given."
                )
        case "height", int(index):
            view, found = problem.blocks[index].view, problem.cameras(fit.values)[index].position[2]
            return (
                f"The camera height for {view.name} is given as {view.prior.height:g} in, but looks like "
                f"{found:.0f} in, so it is ignored. Measure from the table to the lens."
            )
        case "lens", int(index) if problem.blocks[index].view.prior.lens:
            return (
                f"The saved lens doesn't match {problem.blocks[index].view.name}, so it is ignored. "
                "Turn off zoom and autofocus, and calibrate the lens again."
            )
    return ""
