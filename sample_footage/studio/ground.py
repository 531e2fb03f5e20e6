"""The painting of the mat and of the table under it, seen from straight above."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from sample_footage.studio.shapes import Floats, colour
from sample_footage.studio.troops import Toml

DOTS = 40  # to the inch
BORDER = (9.0, 2.5)  # inches of bare table at the ends and along the sides


@dataclass(frozen=True)
class Season:
    low: str
    high: str
    patches: str
    wood_floor: str
    road: str
    ruts: str
    water: str
    basing: str


SEASONS = {
    "winter": Season("#ccd6e4", "#f1f3f6", "#998a6c", "#77806f", "#a99c8a", "#6b5a48", "#5f87a3", "#c9ccce"),
    "summer": Season("#6f8143", "#9ba05a", "#b09a66", "#44562c", "#c2a878", "#94794f", "#4f7f8c", "#8b8150"),
}


class Canvas:
    """Row 0 is the near edge, so that x and y index it as they are."""

    def __init__(self, size: tuple[float, float]) -> None:
        self.shape = round((size[1] + 2 * BORDER[1]) * DOTS), round((size[0] + 2 * BORDER[0]) * DOTS)
        self.pixels = np.zeros((*self.shape, 3), np.float32)
        self.chance = np.random.default_rng(1812)

    def noise(self, wide: float, deep: float | None = None, octaves: int = 1) -> Floats:
        """Smooth noise of about unit spread, with features of the given size in inches."""
        total = np.zeros(self.shape, np.float32)
        for octave in range(octaves):
            cells = np.array(self.shape) / (np.array([deep or wide, wide]) * DOTS) * 2**octave + 2
            coarse = self.chance.standard_normal(cells.astype(int), np.float32) * 0.6**octave
            total += cv2.resize(coarse, self.shape[::-1], interpolation=cv2.INTER_CUBIC)
        return total

    def depth_inside(self, outlines: list[ArrayLike]) -> Floats:
        """Inches inside the outlines; negative outside."""
        mask = np.zeros(self.shape, np.uint8)
        for outline in outlines:
            cv2.fillPoly(mask, [np.round((np.asarray(outline) + BORDER) * DOTS).astype(np.int32)], 1)
        inside, outside = (cv2.distanceTransform(part, cv2.DIST_L2, 5) for part in (mask, 1 - mask))
        return np.asarray(np.clip((inside - outside) / DOTS, -50, 50), np.float32)

    def wash(self, code: str, strength: Floats) -> None:
        self.pixels += (colour(code).astype(np.float32) - self.pixels) * np.clip(strength, 0, 1)[..., None]


def paint_ground(setup: Toml, season: Season) -> Floats:
    width, depth = setup["table"]["size"]
    canvas = Canvas((width, depth))
    grain, clumps, drifts = canvas.noise(0.05), canvas.noise(0.5, octaves=4), canvas.noise(7, 4, octaves=5)

    def inside(*kinds: str) -> Floats:
        pieces = [piece for piece in setup.get("terrain", ()) if piece["kind"] in kinds]
        # Roads and rivers run on past the mat's edge, so they get no verge or bank there.
        outlines = [np.array(piece["outline"], float) for piece in pieces]
        return canvas.depth_inside(
            [line + 9 * (line >= (width, depth)) - 9 * (line <= 0) for line in outlines]
        )

    canvas.pixels[:] = colour(season.low)
    canvas.wash(season.high, 0.6 + 0.22 * drifts + 0.04 * clumps)
    bare = np.clip(canvas.noise(5, 3, octaves=4) - 1.05, -1, 0.6)
    canvas.wash(season.patches, np.clip(bare * 1.1 + 0.2 * clumps + 0.22 * grain - 0.1, 0, 0.75))
    canvas.wash(
        season.wood_floor,
        np.clip(inside("woods") * 3 + clumps * 0.3, 0, 1) * (0.6 + 0.2 * clumps + 0.15 * grain),
    )
    canvas.wash(
        season.road, np.clip(inside("village", "yard") * 2 + clumps * 0.3, 0, 1) * (0.45 + 0.15 * clumps)
    )
    canvas.wash("#8c7a3e", np.clip(inside("crops") * 4 + clumps * 0.3, 0, 0.9))
    slope = np.exp(-(((inside("hill") + 0.75) / 0.55) ** 2))
    canvas.wash(season.patches, slope * (0.55 + 0.25 * clumps + 0.2 * grain))
    river = inside("river", "stream")
    canvas.wash(season.ruts, np.exp(-((river * 4 + clumps * 0.4) ** 2)) * 0.5)
    canvas.wash(
        season.water, np.clip(river * 4 + clumps * 0.3, 0, 1) * (0.85 + 0.12 * drifts + 0.05 * clumps)
    )
    canvas.wash("#dfeaf2", np.clip(inside("ice") * 2 + clumps * 0.5, 0, 1) * (0.7 + 0.15 * clumps))
    road = inside("road", "railway")
    canvas.wash(season.road, np.clip(road * 3 + 0.5 + clumps * 0.45, 0, 1) * (0.82 + 0.13 * clumps))
    wander = canvas.noise(4) * 0.08
    for line in (0.6, 0.95, 1.45):
        rut = np.exp(-(((road - line + wander * line) / 0.07) ** 2))
        canvas.wash(season.ruts, rut * (0.5 + 0.22 * canvas.noise(1.5, octaves=3)))
    # The mat is flat, so its lumps are painted on, lit from the same side as the lamp.
    lumps = np.diff(drifts * 2.6 + clumps * 0.1, axis=0, prepend=np.float32(0))
    canvas.pixels *= (1 + np.clip(lumps * -0.55, -0.2, 0.15) + grain * 0.018)[..., None]

    off_mat = canvas.depth_inside([[(0, 0), (width, 0), (width, depth), (0, depth)]]) < 0
    canvas.wash("#6a4529", off_mat.astype(np.float32))
    canvas.wash("#3f2716", np.where(off_mat, 0.4 + 0.22 * canvas.noise(0.35, 14, octaves=3), 0))
    return canvas.pixels
