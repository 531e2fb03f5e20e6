"""A tag that one camera is following, and the cheap test of whether it still looks the same."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from calibration.camera import Camera, Floats
from calibration.squares import corners_of, side_by_area
from vision.frame import Pixels
from vision.placing import Sighting
from vision.tags.align import Singles
from vision.tags.reading import Reading

SAME = 0.9  # correlation; a shift of a quarter of a cell falls below it
STILL = 0.015  # inches that a tag at rest may seem to shift, beyond its noise
CREEP = 0.08  # inches: steps shorter than this are a slow slide
SETTLE, SLOWEST = 0.4, 3.0  # seconds of stillness that make a rest, and the most that a slow slide needs
AVERAGED = 8  # readings
LONGEST_TRAIL = 200

# Probes fall at every phase of the cells, so some always lie on an edge, where a shift shows most.
_ALONG = np.linspace(-0.04, 1.04, 12)
_ACROSS, _DOWN = (each.ravel() for each in np.meshgrid(_ALONG, _ALONG))
_BLEND = np.stack(
    [(1 - _ACROSS) * (1 - _DOWN), _ACROSS * (1 - _DOWN), _ACROSS * _DOWN, (1 - _ACROSS) * _DOWN], 1
)


def looks(grey: Pixels, corners: Floats) -> Singles:
    """A row of samples over each tag (n, 4, 2), scaled so that brightness and contrast don't matter."""
    where = (_BLEND @ corners).astype(np.float32)
    samples = cv2.remap(grey, where, None, cv2.INTER_LINEAR).astype(np.float32)
    samples -= samples.mean(axis=1, keepdims=True)
    return np.asarray(samples / (np.linalg.norm(samples, axis=1, keepdims=True) + 1e-3), np.float32)


@dataclass(eq=False)
class Spot:
    reading: Reading  # the latest, or the mean of several once at rest
    look: Singles  # when it was last read
    seen_at: float
    since: float  # when it last shifted
    in_view: bool = True
    resting: bool = False
    patience: float = SETTLE
    crept: bool = False
    averaged: int = 1
    tried_at: float = -math.inf
    trail: deque[tuple[float, float]] = field(default_factory=lambda: deque(maxlen=LONGEST_TRAIL))
    # Where it last rested. A stand's tag has a sighting, unless it is the wrong size or shape.
    sighting: Sighting | None = None
    corners: Floats = field(default_factory=lambda: np.zeros((4, 2)))  # on the table

    @classmethod
    def of(cls, reading: Reading, grey: Pixels, now: float) -> "Spot":
        return cls(reading, looks(grey, reading.corners[None])[0], now, now)

    @property
    def tag(self) -> int:
        return self.reading.tag

    @property
    def height(self) -> float:
        return self.sighting.height if self.sighting else 0.0

    def pixels_per_inch(self, camera: Camera) -> float:
        ends = camera.table_from_image(self.reading.centre + corners_of((0, 0), 1, 0), self.height)
        return 1 / float(side_by_area(ends))

    def shift_to(self, reading: Reading, camera: Camera, sway: float) -> float:
        """Inches that the corners have shifted, or 0 if it is no more than noise and the camera's sway."""
        pixels = float(np.sqrt(((reading.corners - self.reading.corners) ** 2).sum(axis=1).mean()))
        inches = pixels / self.pixels_per_inch(camera)
        return (
            inches
            if inches > STILL + sway and pixels > 3 * math.hypot(reading.noise, self.reading.noise)
            else 0.0
        )

    def observe(self, reading: Reading, grey: Pixels, camera: Camera, sway: float, now: float) -> None:
        if shift := self.shift_to(reading, camera, sway):
            # The slower it creeps, the longer it must keep still to have stopped.
            pause = now - self.since
            creeping = shift < CREEP and self.crept and pause < SLOWEST
            self.patience = min(max(SETTLE, 2 * pause), SLOWEST) if creeping else SETTLE
            if self.resting and not creeping:
                self.trail.clear()
            self.reading, self.since, self.crept = reading, now, shift < CREEP
            self.resting, self.averaged = False, 1
        elif self.averaged < AVERAGED and reading.noise < 2 * self.reading.noise:
            self.averaged += 1
            step = (reading.corners - self.reading.corners) / self.averaged
            self.reading = replace(self.reading, corners=self.reading.corners + step)
        self.look, self.in_view, self.seen_at = looks(grey, self.reading.corners[None])[0], True, now


def is_wobble(spots: Sequence[Spot], grey: Pixels) -> bool:
    """Whether the tags look as they did, but all a fraction of a cell aside, as when a boom sways."""
    few = spots[:: len(spots) // 12 + 1]
    step = min(spot.reading.pixels_per_cell for spot in few) / 4
    shifts = step * np.stack(np.meshgrid(*[np.arange(-3, 4)] * 2), axis=-1).reshape(-1, 1, 1, 2)
    corners = np.array([spot.reading.corners for spot in few]) + shifts
    now = looks(grey, corners.reshape(-1, 4, 2)).reshape(len(shifts), len(few), -1)
    same = ((now * np.array([spot.look for spot in few])).sum(axis=2) > SAME).mean(axis=1)
    return bool(same.max() > max(0.7, same[len(shifts) // 2] + 0.1))


def likeness(spots: Sequence[Spot], grey: Pixels) -> Singles:
    """How well each spot's place in this picture correlates with how it last looked."""
    now = looks(grey, np.array([spot.reading.corners for spot in spots]))
    return np.asarray((now * np.array([spot.look for spot in spots])).sum(axis=1), np.float32)
