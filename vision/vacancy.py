"""Decides, for one camera, which unseen stands have left their places."""

from collections.abc import Iterable, Sequence

import numpy as np

from calibration.camera import Floats
from vision.frame import Frame
from vision.ground import Ground, Look
from vision.placing import Placer
from vision.roster import Fix, Roster
from vision.surveying import OVERHANG

BODY = 0.25  # inches round a stand's centre that any stand covers


class Vacancy:
    def __init__(self, roster: Roster) -> None:
        self._box = (-OVERHANG, -OVERHANG, roster.size[0] + OVERHANG, roster.size[1] + OVERHANG)
        self._mounts = {mount.stand: mount for mount in reversed(roster.mounts)}
        self._ground: Ground | None = None
        self.learnt_at = -np.inf

    def learn(self, frame: Frame, placer: Placer, fixes: Iterable[tuple[str, Fix]]) -> None:
        """Looks at the ground, apart from where these stands are."""
        taken = [pixel for stand, fix in fixes for pixel, _ in self.places(placer, stand, fix)]
        look = Look(frame, placer.camera, self._box)
        if self._ground:
            self._ground.refresh(look, taken)
        else:
            self._ground = Ground(look, taken)
        self.learnt_at = frame.time

    def vacated(self, frame: Frame, placer: Placer, fixes: Sequence[tuple[str, Fix]]) -> list[int]:
        """The indexes of those whose places are in plain view and empty."""
        if not self._ground or not fixes:
            return []
        look, empty = Look(frame, placer.camera, self._box), []
        for index, (stand, fix) in enumerate(fixes):
            places, ground = self.places(placer, stand, fix), self._height(placer, fix)
            if not placer.relief.hides(placer.camera, places[0][0], ground) and self._ground.is_empty(
                look, places
            ):
                empty.append(index)
        return empty

    def places(self, placer: Placer, stand: str, fix: Fix) -> list[tuple[Floats, float]]:
        """The pixels of a stand's centre and of its tag, each with a radius in inches."""
        mount, ground = self._mounts[stand], self._height(placer, fix)
        offset = complex(*mount.at) * np.exp(-1j * np.radians(fix.facing))
        points = [(fix.x, fix.y), (fix.x + offset.real, fix.y + offset.imag)]
        centre, tag = placer.camera.image_from_table(points, [ground, ground + mount.height])
        return [(centre, BODY), (tag, mount.size / 2)]

    @staticmethod
    def _height(placer: Placer, fix: Fix) -> float:
        hill = placer.relief.grounds(np.array([fix.x, fix.y]))[0]
        return hill.height if hill else 0.0
