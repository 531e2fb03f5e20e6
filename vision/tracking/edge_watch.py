"""Keeps labelled units fitted to their bases' edges, looking again whenever one has been disturbed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from vision.formations.fitting import fitted
from vision.formations.inferring import Evidence, Fitted, evidence_of
from vision.frame import Frame
from vision.placing import gap
from vision.roster import Fix, Layout
from vision.tracking.changes import Tiles
from vision.tracking.tag_follower import TagFollower
from vision.tracking.vacancy import CALM


class EdgeWatch:
    def __init__(self) -> None:
        self.fitted: Fitted = {}  # replaced, never changed
        self._looked_at: dict[Evidence, float] = {}
        self._asked: tuple[object, object] = None, None
        self._evidence: list[Evidence] = []
        self._tiles: dict[
            Evidence, tuple[object, Tiles]
        ] = {}  # under each unit, and what they were found from

    def update(
        self, layouts: Sequence[Layout], tagged: Mapping[str, Fix], frame: Frame, follower: TagFollower
    ) -> None:
        """A camera looks at the units whose labels it sees."""
        if self._asked[0] is not layouts or self._asked[1] is not tagged:
            self._asked, self._evidence = (layouts, tagged), [evidence_of(each, tagged) for each in layouts]
            self._looked_at = {key: self._looked_at[key] for key in self._evidence if key in self._looked_at}
            self._tiles = {key: self._tiles[key] for key in self._evidence if key in self._tiles}
            if len(self._looked_at) < len(self.fitted):
                self.fitted = {key: self.fitted[key] for key in self._looked_at}
        in_view = {s.sighting.mount.stand for s in follower.spots if s.in_view and s.resting and s.sighting}
        colour, news, stirred = cache(frame.colour), {}, follower.changes.moved_at()
        for evidence in self._evidence:
            labels = [label.stand for label, fix in zip(evidence[0].labels, evidence[1], strict=True) if fix]
            if in_view.isdisjoint(labels):
                continue
            old, looked_at = self.fitted.get(evidence), self._looked_at.get(evidence, -np.inf)
            if old and not (
                stirred + CALM > looked_at
                and looked_at < self._stirred_at(evidence, old, follower) + CALM <= frame.time
            ):
                continue
            self._looked_at[evidence] = frame.time
            new = fitted(evidence, [(colour(), follower.placer.camera)])
            if not old or _is_news(old, new):
                news[evidence] = {
                    key: replace(fix, seen_at=frame.time) if fix.state == "gone" else fix
                    for key, fix in new.items()
                }
        if news:
            self.fitted = {**self.fitted, **news}

    def forget(self) -> None:
        """A photo may show a stand moved though its label has not."""
        self.fitted, self._looked_at = {}, {}

    def _stirred_at(self, evidence: Evidence, fixes: Mapping[str, Fix], follower: TagFollower) -> float:
        camera, known = follower.placer.camera, self._tiles.get(evidence)
        if not known or known[0] != (fixes, camera, follower.changes):
            pixels = camera.image_from_table([(fix.x, fix.y) for fix in fixes.values()])
            reach = max(max(slot.size) for slot in evidence[0].slots) / 2 + 0.5
            known = self._tiles[evidence] = (
                (fixes, camera, follower.changes),
                follower.tiles_near(pixels, reach),
            )
        return follower.changes.moved_at(known[1])


def _is_news(old: Mapping[str, Fix], new: Mapping[str, Fix]) -> bool:
    """A passing hand must not make outlines jitter, nor a resting one cost them their edges."""
    return any(
        fix.state != old[stand].state
        or fix.error < 0.75 * old[stand].error
        or gap(fix, old[stand]) > max(fix.error, old[stand].error)
        for stand, fix in new.items()
    )
