"""Places labels so that none covers another, and as few as possible cover a stand."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from battle.overlay.palette import PAPER, tint
from battle.overlay.shapes import Label, Polyline, Shape

Bounds = tuple[float, float, float, float]  # left, near, right, far

FONT_PIXELS = 12.5


@dataclass(frozen=True)
class Wanted:
    text: str
    about: Bounds
    fill: str
    colour: str = PAPER
    stand: str | None = None
    centred: bool = False  # on its subject rather than beside it
    essential: bool = False  # it may cover a stand rather than be left out
    unit: str | None = None


def text_width(text: str) -> float:
    """In ems, a little over what common sans-serif fonts need."""
    wide = sum(1.0 if unicodedata.east_asian_width(c) == "W" or c in "mwMWШЩЖЮФ" else 0 for c in text)
    narrow = sum(c in "ijlrtfI.,:;'!·() \u00a0" for c in text)
    capitals = sum(c.isupper() for c in text)
    return 0.6 * len(text) + 0.32 * wide - 0.26 * narrow + 0.1 * capitals


def place_labels(
    wanted: Sequence[Wanted], stands: Sequence[Bounds], window: Bounds, pixel: float
) -> list[Shape]:
    """Earlier labels get the better places. One with no room is left out until the view is zoomed in."""
    font = FONT_PIXELS * pixel
    troops, taken = np.array(stands).reshape(-1, 4), np.empty((0, 4))
    leaders: list[Shape] = []
    labels: list[Shape] = []
    for want in wanted:
        left, near, right, far = want.about
        if right < window[0] or far < window[1] or left > window[2] or near > window[3]:
            continue
        box = np.array([font * (text_width(want.text) + 0.8), font * 1.45])
        centres, costs = _spots(want, box, pixel)
        centres = np.clip(centres, window[:2] + box / 2, window[2:] - box / 2)
        spots = np.hstack([centres - box / 2 - pixel, centres + box / 2 + pixel])
        covered = _overlap(spots, troops) / box.prod()
        costs += 20 * covered + np.where(
            (_overlap(spots, taken) > 0) | ((covered > 0.12) & (not want.essential)), np.inf, 0
        )
        best = int(costs.argmin())
        if math.isinf(costs[best]):
            continue
        taken = np.vstack([taken, spots[best]])
        x, y = centres[best].round(3).tolist()
        edge = (round(min(max(x, left), right), 3), round(min(max(y, near), far), 3))
        if abs(x - edge[0]) > box[0] / 2 + 6 * pixel or abs(y - edge[1]) > box[1] / 2 + 6 * pixel:
            leaders.append(
                Polyline(points=[(x, y), edge], stroke=tint(want.fill, 0.9), width=pixel, stand=want.stand)
            )
        labels.append(
            Label(
                text=want.text,
                centre=(x, y),
                box=(round(box[0], 3), round(box[1], 3)),
                size=round(font, 4),
                colour=tint(want.colour),
                fill=tint(want.fill, 0.92),
                stand=want.stand,
                unit=want.unit,
            )
        )
    return leaders + labels


def _spots(want: Wanted, box: np.ndarray, pixel: float) -> tuple[np.ndarray, np.ndarray]:
    """The centres that a label might take, each with a cost that grows with its distance."""
    left, near, right, far = want.about
    centre, half = np.array([left + right, near + far]) / 2, np.array([right - left, far - near]) / 2
    ways = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (0.6, 1), (-0.6, 1), (0.6, -1), (-0.6, -1)])
    rings = [centre + ways * (half + box / 2 + 3 * pixel + ring * 1.15 * box[1]) for ring in range(3)]
    centres = np.vstack([centre[None], *rings] if want.centred else rings)
    return centres, np.arange(len(centres)) * 0.15


def _overlap(spots: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The area that each spot shares with the others."""
    sides = np.minimum(spots[:, None, 2:], others[None, :, 2:]) - np.maximum(
        spots[:, None, :2], others[None, :, :2]
    )
    shared: np.ndarray = sides.clip(min=0).prod(axis=2).sum(axis=1)
    return shared
