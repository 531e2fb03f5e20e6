"""Decides, for one camera, which unseen stands have left their places."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np

from calibration.camera import Floats
from vision.frame import Frame
from vision.placing import Placer
from vision.roster import Fix, TagRoster
from vision.surveying import OVERHANG
from vision.tracking.ground import BareTable, TopPicture
from vision.tracking.tag_follower import TagFollower

Key = TypeVar("Key")

BODY = 0.25  # inches round a stand's centre that any stand covers
BY_IT, CALM = 1.5, 0.4  # inches round a place, and seconds for which nothing must have moved there
PAUSE, RELEARN = 2.0, 20.0  # seconds


class Vacancy:
    def __init__(self, roster: TagRoster) -> None:
        self._box = (-OVERHANG, -OVERHANG, roster.size[0] + OVERHANG, roster.size[1] + OVERHANG)
        self._mounts = {mount.stand: mount for mount in reversed(roster.mounts)}
        self._ground: BareTable | None = None
        self._judged_at: dict[object, float] = {}
        self.learnt_at = -np.inf

    def learn(self, frame: Frame, placer: Placer, fixes: Iterable[tuple[str, Fix]]) -> None:
        """Looks at the ground, apart from where these stands are."""
        taken = [pixel for stand, fix in fixes for pixel, _ in self._places(placer, stand, fix)]
        look = TopPicture(frame, placer.camera, self._box)
        if self._ground:
            self._ground.refresh(look, taken)
        else:
            self._ground = BareTable(look, taken)
        self.learnt_at = frame.time

    def keep_fresh(self, frame: Frame, follower: TagFollower, fixes: Iterable[tuple[str, Fix]]) -> None:
        """Learns the ground at first sight, and again now and then once play has paused."""
        now, moved_at = frame.time, follower.changes.moved_at()
        if not self._ground or (self.learnt_at < min(moved_at, now - RELEARN) and now - moved_at > PAUSE):
            self.learn(frame, follower.placer, fixes)

    def review(self, frame: Frame, follower: TagFollower, asked: Mapping[Key, tuple[str, Fix]]) -> list[Key]:
        """Like `vacated`, for a live camera: a place is judged once it is calm, and again when it changes."""
        due = {}
        self._judged_at = {key: self._judged_at.get(key, -np.inf) for key in asked}
        for key, (stand, fix) in asked.items():
            pixels = np.array([pixel for pixel, _ in self._places(follower.placer, stand, fix)])
            tiles = follower.tiles_near(pixels, BY_IT)
            stirred = follower.changes.moved_at(tiles)
            if (
                frame.time - stirred > CALM
                and max(stirred, follower.changes.read_at(tiles)) > self._judged_at[key]
            ):
                due[key], self._judged_at[key] = (stand, fix), frame.time
        return self.vacated(frame, follower.placer, due)

    def vacated(self, frame: Frame, placer: Placer, asked: Mapping[Key, tuple[str, Fix]]) -> list[Key]:
        """Those of these stands whose places are in plain view and empty."""
        if not self._ground or not asked:
            return []
        look, empty = TopPicture(frame, placer.camera, self._box), []
        for key, (stand, fix) in asked.items():
            places = self._places(placer, stand, fix)
            hidden = placer.hides(places[0][0], fix.ground)
            if not hidden and self._ground.is_empty(look, places):
                empty.append(key)
        return empty

    def _places(self, placer: Placer, stand: str, fix: Fix) -> list[tuple[Floats, float]]:
        """The pixels of a stand's centre and of its tag, each with a radius in inches."""
        mount, ground = self._mounts[stand], fix.ground
        offset = complex(*mount.at) * np.exp(-1j * np.radians(fix.facing))
        points = [(fix.x, fix.y), (fix.x + offset.real, fix.y + offset.imag)]
        centre, tag = placer.camera.image_from_table(points, [ground, ground + mount.height])
        return [(centre, BODY), (tag, mount.size / 2)]
