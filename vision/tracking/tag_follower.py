"""Follows the tags in one calibrated camera, doing as little as it can for each frame.

Every frame, each known tag's place is compared with how it last looked. Only a tag that differs is read
again, and only the parts of the table that changed and then settled are searched.
"""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from calibration.camera import Floats
from vision.frame import Frame
from vision.placing import Placer
from vision.roster import TagRoster
from vision.surveying import Picture, whole_table
from vision.tags.reading import Reading, confirm, read_at
from vision.tags.search import apparent_sizes, search
from vision.tracking.changes import Changes, Tiles
from vision.tracking.knocks import is_steady, recover
from vision.tracking.spots import AVERAGED, SAME, STILL, Spot, is_wobble, likeness

TRACE = 0.2  # correlation below which nothing is left of a tag to align with
SHAKING = 0.2  # the share of the table in motion that means the camera itself is moving
HAND = 1.2  # inches round a tag in which motion means that it is still being handled
CHASE = 2.5  # inches round a vanished tag that are searched for its path
SWAY = 0.04  # inches by which a tag at rest may seem to shift, while the camera sways
MOST_STRAYS = 300

# Seconds.
COMPARE_EVERY = 0.09  # between small copies of the frame
SEARCH_EVERY, SWEEP_EVERY, RETRY_EVERY, CHASE_FOR = 0.18, 5.0, 1.0, 0.45
HANDLED, LIFTED = 1.5, 2.5  # of stillness that make a rest even with a hand moving by, or in mid-air
FOUND_LATE = 0.2  # at most
STILL_AFTER = 0.35  # without motion
COPY_LEAVES, SWAY_LASTS = 3.0, 2.0
WOBBLE = 0.5  # for which a swaying camera is waited for, before it is taken to have been knocked
FIRST_HEAL, SLOWEST_HEAL = 0.2, 3.0


class TagFollower:
    def __init__(self, roster: TagRoster, picture: Picture, placer: Placer, frame: Frame) -> None:
        self.spots = [Spot.of(reading, frame.grey, frame.time) for reading in picture.readings]
        self.adrift_since: float | None = None  # the picture no longer fits the calibration
        self.revision = 0  # rises whenever a spot comes, goes, shifts or rests
        self._roster, self._picture = roster, picture
        self._anchors = {anchor.tag for anchor in roster.anchors}
        self._recent = list(self.spots)  # in view when the camera was last known to be steady
        self._searched_at = self._swept_at = self._heal_at = frame.time
        self._square_at = self._swayed_at = frame.time
        self._compared_at, self._sway = frame.time, 0.0
        for spot in self.spots:
            spot.resting = True
        self.use(placer)
        self.changes = self._new_changes(frame)

    def use(self, placer: Placer) -> None:
        """Takes a new calibration."""
        self.placer, self._ground_revision = placer, placer.relief.revision
        self._sizes = apparent_sizes(self._roster, placer.camera)
        self._place([spot for spot in self.spots if spot.resting])

    def picture(self) -> Picture:
        """The tags at rest, to calibrate from."""
        readings = [s.reading for s in self.spots if s.resting and (s.in_view or s.tag in self._anchors)]
        return replace(self._picture, camera=self.placer.camera, readings=tuple(readings))

    @property
    def duplicates(self) -> set[int]:
        return {tag for tag, count in Counter(spot.tag for spot in self.spots).items() if count > 1}

    def is_still(self, now: float) -> bool:
        """Whether nothing on the table is moving, or waiting to come to rest."""
        return (
            self.adrift_since is None
            and now - self.changes.moved_at() > STILL_AFTER
            and all(spot.resting or not spot.in_view for spot in self.spots)
        )

    def blind(self) -> None:
        for spot in self.spots:
            self._show(spot, False)

    def update(self, frame: Frame) -> None:
        now = frame.time
        if compared := now - self._compared_at >= COMPARE_EVERY:
            self._compared_at = now
            self.changes.update(frame.grey, now)
        alike = dict(zip(self.spots, likeness(self.spots, frame.grey).tolist(), strict=True))
        same = sum(alike.get(spot, 0) > SAME for spot in self._recent) / max(len(self._recent), 3)
        if same > 0.85 or not self._recent or not is_wobble(self._recent, frame.grey):
            self._square_at = now
            if now - self._swayed_at > SWAY_LASTS:
                self._sway = 0.0
        elif now - self._square_at < WOBBLE:
            self._sway, self._swayed_at = SWAY, now
            return
        else:
            same = 0
        if same < 0.5:
            if not self._heal(frame):
                return
            alike = dict(zip(self.spots, likeness(self.spots, frame.grey).tolist(), strict=True))
        self.adrift_since = None
        for spot, match in alike.items():
            if match > SAME and (spot.resting or now - spot.tried_at < SEARCH_EVERY):
                self._show(spot, True)
                spot.seen_at = now
            elif match > SAME or (match > TRACE and (spot.in_view or now - spot.tried_at > RETRY_EVERY)):
                self._reread(spot, frame)
            else:
                self._show(spot, False)
        if compared and now - self._searched_at >= SEARCH_EVERY:
            self._search(frame)
        self._average(frame)
        self._recent = [spot for spot in self.spots if spot.in_view]
        self._settle(frame)
        if self._ground_revision != self.placer.relief.revision:  # another camera has learnt more of a hill
            self._place([])

    def tiles_near(self, pixels: Floats, inches: float) -> Tiles:
        return self.changes.near(pixels, inches * self._pixels_per_inch)

    def forget(self, spot: Spot) -> None:
        self.spots.remove(spot)
        self.revision += 1

    def _new_changes(self, frame: Frame) -> Changes:
        camera = self.placer.camera
        scales = [spot.pixels_per_inch(camera) for spot in self.spots if spot.tag in self._anchors]
        self._pixels_per_inch = float(np.median(scales))
        left, near, right, far = whole_table(self._roster, camera)
        corners = np.array([(left, near), (right, near), (right, far), (left, far), (left, near)])
        outline = np.concatenate([np.linspace(corners[side], corners[side + 1], 30) for side in range(4)])
        smallest = min(self._sizes, default=0.6) * self._pixels_per_inch
        return Changes(frame.grey, smallest, camera.image_from_table(outline), frame.time)

    def _show(self, spot: Spot, in_view: bool) -> None:
        self.revision += spot.in_view != in_view
        spot.in_view = in_view

    def _reread(self, spot: Spot, frame: Frame) -> None:
        spot.tried_at = frame.time
        if reading := confirm(frame.grey, self._roster.family, spot.tag, spot.reading.corners):
            self._observe(spot, reading, frame)
        else:
            self._show(spot, False)

    def _observe(self, spot: Spot, reading: Reading, frame: Frame) -> None:
        self._show(spot, True)
        if not spot.resting and 0 < spot.shift_to(reading, self.placer.camera, self._sway) < STILL + SWAY:
            self._feel_for_sway(frame)
        spot.observe(reading, frame.grey, self.placer.camera, self._sway, frame.time)
        if spot.since == frame.time:
            self.revision += 1
            if spot.tag in self.placer.mounts:
                spot.trail.append(self.placer.roughly(reading))

    def _feel_for_sway(self, frame: Frame) -> None:
        """A tag that won't keep still may be creeping, but not if an anchor is doing the same."""
        anchor = next((s for s in self._recent if s.resting and s.tag in self._anchors), None)
        reading = anchor and confirm(frame.grey, self._roster.family, anchor.tag, anchor.reading.corners)
        if anchor and reading and anchor.shift_to(reading, self.placer.camera, 0.0):
            self._sway, self._swayed_at = SWAY, frame.time

    def _place(self, spots: list[Spot]) -> None:
        self.placer.learn([spot.reading for spot in spots if spot.tag in self.placer.mounts])
        if self._ground_revision != self.placer.relief.revision:
            self._ground_revision = self.placer.relief.revision
            spots = [spot for spot in self.spots if spot.resting]
        mounted = [spot for spot in spots if spot.tag in self.placer.mounts]
        for spot, sighting in zip(mounted, self.placer.sightings([s.reading for s in mounted]), strict=True):
            spot.sighting = sighting
        for spot in spots:
            spot.corners = self.placer.camera.table_from_image(spot.reading.corners, spot.height)
        self.revision += 1

    def _average(self, frame: Frame) -> None:
        """Reads one resting tag again, until each has been read enough times."""
        if spot := next((s for s in self.spots if s.averaged < AVERAGED and s.resting and s.in_view), None):
            before, was = spot.averaged, spot.sighting
            # A clear tag is already known far more closely than anything shows.
            if was and was.noise > 0.004:
                self._reread(spot, frame)
            if spot.resting and (spot.averaged == before or spot.averaged == AVERAGED):
                spot.averaged = AVERAGED
                if before > 1:
                    self._place([spot])

    def _settle(self, frame: Frame) -> None:
        """Lets tags that have stopped come to rest, once it is sure that they moved and not the camera."""
        now, stopped = frame.time, []
        for spot in self.spots:
            if spot.resting or not spot.in_view or (still := now - self._still_since(spot)) < spot.patience:
                continue
            handled = now - self.changes.moved_at(self.tiles_near(spot.reading.centre[None], HAND)) < 0.2
            if handled and still < HANDLED:
                continue
            self._reread(spot, frame)
            if not spot.in_view or spot.since == now:
                continue
            sighting = self.placer.sightings([spot.reading])[0] if spot.tag in self.placer.mounts else None
            if sighting and sighting.lifted and still < LIFTED:
                spot.patience = LIFTED
            else:
                stopped.append(spot)
        if not stopped:
            return
        if is_steady(frame, self._roster.family, self.placer.camera, self._recent, self._anchors, self._sway):
            for spot in stopped:
                spot.resting = True
            self._place(stopped)
        else:
            self._recent = []

    def _still_since(self, spot: Spot) -> float:
        """A tag that was carried is found only once its new place is calm, so it has been there a moment already."""
        if spot.crept:
            return spot.since
        stirred = self.changes.moved_at(self.changes.near(spot.reading.centre[None], 0))
        return min(spot.since, max(stirred, spot.since - FOUND_LATE))

    def _heal(self, frame: Frame) -> bool:
        """Most tags look different at once. Finds out why, and says whether the picture can be used."""
        now, family = frame.time, self._roster.family
        if self.adrift_since is None:
            self.adrift_since = now
        if now >= self._heal_at and self.changes.motion < SHAKING:
            self._heal_at = now + min(max(FIRST_HEAL, (now - self.adrift_since) / 2), SLOWEST_HEAL)
            if is_steady(frame, family, self.placer.camera, self.spots, self._anchors, 0.0):
                return True
            if recovered := recover(frame, family, self.placer.camera, self.spots, self._anchors):
                self.placer.camera, readings = recovered
                self._follow(frame, readings)
                return True
        self.blind()
        return False

    def _follow(self, frame: Frame, readings: dict[Spot, Reading]) -> None:
        """Moves every spot to where the knocked camera now shows its place."""
        for spot in list(self.spots):
            if spot in readings:
                spot.reading, spot.averaged = readings[spot], AVERAGED
                spot.observe(spot.reading, frame.grey, self.placer.camera, self._sway, frame.time)
            elif spot.corners.any():
                corners = self.placer.camera.image_from_table(spot.corners, spot.height)
                spot.reading, spot.resting = replace(spot.reading, corners=corners), True
            else:
                self.spots.remove(spot)
        self.revision += 1
        self.changes = self._new_changes(frame)
        for spot, match in zip(self.spots, likeness(self.spots, frame.grey), strict=True):
            spot.in_view = spot in readings or bool(match > SAME)
        if self._wanted():
            self.changes.sweep()

    def _wanted(self, since: float = math.inf) -> bool:
        """Whether any tag is out of view, and has been since then."""
        found = {spot.tag for spot in self.spots if spot.in_view or spot.seen_at > since}
        return not self.placer.mounts or not found >= self.placer.mounts.keys() | self._anchors

    def _search(self, frame: Frame) -> None:
        now = self._searched_at = frame.time
        # A tag that has only just vanished is in a hand, and will be found where the table changes.
        if now - self._swept_at > SWEEP_EVERY and self._wanted(since=now - SWEEP_EVERY):
            self._swept_at = now
            self.changes.sweep(rows=2)
        vanished = [s.reading.centre for s in self.spots if not s.in_view and now - s.seen_at < CHASE_FOR]
        settled = self.changes.take_settled(now)
        if vanished or settled.any():
            for low, high in self.changes.boxes(settled | self.tiles_near(np.array(vanished), CHASE)):
                self._take_in(self._correlate(frame, low, high), frame)
        if settled.any() and self._wanted():
            for low, high in self.changes.boxes(settled):
                self._take_in(self._detect(frame, low, high), frame)
        self._drop_copies(now)

    def _correlate(self, frame: Frame, low: Floats, high: Floats) -> list[Reading]:
        camera, middle = self.placer.camera, (low + high) / 2
        rim = [(x, y) for x in (low[0], middle[0], high[0]) for y in (low[1], middle[1], high[1])]
        points, table = camera.table_from_image(rim), whole_table(self._roster, camera)
        least, most = np.maximum(points.min(axis=0), table[:2]), np.minimum(points.max(axis=0), table[2:])
        if (least >= most).any():
            return []
        known = [spot.reading for spot in self.spots if spot.in_view]
        box, family = (*least.tolist(), *most.tolist()), self._roster.family
        return search(
            frame.grey, camera, family, box, self._sizes, self.placer.mounts, known, self.changes.has_changed
        )

    def _detect(self, frame: Frame, low: Floats, high: Floats) -> list[Reading]:
        """The library finds what correlation doesn't look for: anchors, bent flags, tags of other sizes."""
        (left, top), (right, bottom) = low.astype(int), high.astype(int)
        known = [replace(s.reading, corners=s.reading.corners - (left, top)) for s in self.spots if s.in_view]
        patch, mirrored = frame.grey[top:bottom, left:right], self.placer.camera.mirrored
        found = read_at(patch, self._roster.family, 1.0, mirrored, known)
        return [replace(reading, corners=np.add(reading.corners, (left, top))) for reading in found]

    def _take_in(self, readings: list[Reading], frame: Frame) -> None:
        for reading in readings:
            lost = [spot for spot in self.spots if spot.tag == reading.tag and not spot.in_view]
            if lost:
                self._observe(
                    min(lost, key=lambda s: math.dist(s.reading.centre, reading.centre)), reading, frame
                )
            elif len(self.spots) < len(self._roster.mounts) + len(self._anchors) + MOST_STRAYS:
                self.spots.append(Spot.of(reading, frame.grey, frame.time))
                self.revision += 1

    def _drop_copies(self, now: float) -> None:
        """Forgets a tag that is out of view and is a later copy of another, or is not in the roster."""
        first: dict[int, Spot] = {}
        for spot in list(self.spots):
            copy = first.setdefault(spot.tag, spot) is not spot
            stray = spot.tag not in self.placer.mounts and spot.tag not in self._anchors
            if (copy or stray) and not spot.in_view and now - spot.seen_at > COPY_LEAVES:
                self.forget(spot)
