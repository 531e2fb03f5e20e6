"""One stand's place over time, from whichever tags and cameras show it at rest."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from vision.placing import agree, fuse, gap, turn_between
from vision.roster import Fix, SeenMove

Witness = tuple[int | None, int]  # a camera, or None for a photo; and a tag

NUDGE, WHEEL = 0.06, 3.0  # inches and degrees: the least that counts as a move
STEADY, STEADY_TURN = 0.015, 0.75  # smaller changes are not passed on, so nothing jitters
PATH_STEP = 0.25  # inches between the points of a path


@dataclass(frozen=True)
class Report:
    """What one witness says of a stand at rest."""

    fix: Fix
    since: float  # when the tag last shifted in the picture
    trail: tuple[tuple[float, float], ...] = ()


class Resting:
    def __init__(self, stand: str, reports: Mapping[Witness, Report]) -> None:
        self.stand = stand
        self._arrive(reports)

    def _arrive(self, reports: Mapping[Witness, Report]) -> None:
        self.fix = self._arrived = fuse([report.fix for report in reports.values()])
        self._first = dict(reports)  # what each witness first said of this rest
        self.latest = dict(reports)  # kept when a witness loses sight, so the fused place doesn't jump

    def see(self, reports: Mapping[Witness, Report]) -> SeenMove | None:
        if reports == self.latest and self.fix.state == "seen":
            return None
        if all(self._has_moved(witness, report) for witness, report in reports.items()):
            start = self._arrived
            self._arrive(reports)
            path = [(start.x, start.y)]
            end = self.fix.x, self.fix.y
            for point in max((report.trail for report in reports.values()), key=len):
                if min(math.dist(point, path[-1]), math.dist(point, end)) > PATH_STEP:
                    path.append(point)
            return SeenMove(self.stand, gap(start, self.fix), (*path, end))
        # A tag that has not shifted in the picture is only better measured, as when its hill is better known.
        self._first = dict(reports) | {
            witness: reports[witness]
            if witness in reports and reports[witness].since == first.since
            else first
            for witness, first in self._first.items()
        }
        self.latest |= reports
        if not agree([report.fix for report in self.latest.values()]):
            self.latest = dict(reports)
        fused = fuse([report.fix for report in self.latest.values()])
        if (
            gap(fused, self.fix) > STEADY
            or turn_between(fused, self.fix) > STEADY_TURN
            or abs(fused.error - self.fix.error) > 0.25 * self.fix.error
            or (fused.doubt and self.fix.doubt and fused.doubt.calibration != self.fix.doubt.calibration)
        ):
            self.fix = fused
        elif self.fix.state != "seen":
            self.fix = replace(self.fix, state="seen")
        return None

    def hold(self, seen_at: float) -> None:
        if self.fix.state == "seen":
            self.fix = replace(self.fix, state="held", seen_at=seen_at)

    def clear(self) -> None:
        self.fix = replace(self.fix, state="gone")

    def forget(self, camera: int | None) -> None:
        """What a camera said no longer compares with what it will say, since it was calibrated again."""
        self._first = {witness: report for witness, report in self._first.items() if witness[0] != camera}
        self.latest = {witness: report for witness, report in self.latest.items() if witness[0] != camera}

    def _has_moved(self, witness: Witness, report: Report) -> bool:
        """One witness's errors cancel between its own readings. Different witnesses must differ by their errors."""
        fix = report.fix
        if first := self._first.get(witness):
            turned = turn_between(fix, first.fix) > max(WHEEL, fix.facing_error + first.fix.facing_error)
            return report.since != first.since and (gap(fix, first.fix) > NUDGE or turned)
        turned = turn_between(fix, self.fix) > WHEEL + fix.facing_error + self.fix.facing_error
        return gap(fix, self.fix) > fix.error + self.fix.error or turned
