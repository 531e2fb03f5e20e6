"""A player's hand, and the way that it carries stands about."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from skimage.measure import marching_cubes

from sample_footage.studio.shapes import Floats, Mesh, ball, colour, join, skin, solid
from sample_footage.studio.troops import Toml

# Chains of (x, y, z, radius). The fingertips close round the origin and the arm runs back along -y.
BONES = [
    [
        (-0.6, -5.2, 4.0, 0.75),
        (-0.95, -1.9, 3.7, 0.52),
        (-0.85, -0.2, 3.3, 0.39),
        (-0.7, 0.7, 2.4, 0.33),
        (-0.6, 0.95, 1.4, 0.28),
    ],
    [
        (-0.1, -5.2, 4.1, 0.75),
        (-0.1, -1.7, 3.85, 0.54),
        (0.05, 0.15, 3.45, 0.4),
        (0.1, 1.05, 2.4, 0.34),
        (0.1, 1.2, 1.3, 0.29),
    ],
    [
        (0.3, -5.2, 4.05, 0.75),
        (0.7, -1.9, 3.7, 0.5),
        (0.95, -0.2, 3.35, 0.37),
        (1.0, 0.7, 2.5, 0.32),
        (0.9, 0.95, 1.5, 0.27),
    ],
    [
        (0.6, -5.2, 3.9, 0.7),
        (1.4, -2.3, 3.4, 0.46),
        (1.85, -1.0, 3.2, 0.33),
        (2.0, -0.2, 2.7, 0.28),
        (2.0, 0.2, 2.1, 0.25),
    ],
    [(-0.6, -5.0, 3.7, 0.8), (-1.7, -3.5, 2.9, 0.6), (-1.95, -2.1, 2.1, 0.42), (-1.5, -1.1, 1.4, 0.34)],
    [(-0.3, -5.2, 4.0, 0.85), (-0.3, -8.5, 5.2, 1.05)],
    [(0.3, -5.2, 4.0, 0.85), (0.4, -8.5, 5.2, 1.05)],
]
REACH, GRIP, CARRY, PAUSE = 0.9, 0.2, 2.8, 3.5  # seconds
LIFT = 0.2  # inches


def arm(sleeve: str) -> Mesh:
    cell, low = 0.1, np.array((-3.2, -10.0, 0.6))
    grid = np.moveaxis(np.mgrid[:62, :120, :62], 0, -1) * cell + low
    field = np.zeros(grid.shape[:3])
    for chain in BONES:
        gaps = []
        for a, b in pairwise(np.array(chain)):
            along = b[:3] - a[:3]
            share = np.clip((grid - a[:3]) @ along / (along @ along), 0, 1)[..., None]
            nearest = a + (b - a) * share
            gaps.append(np.linalg.norm(grid - nearest[..., :3], axis=-1) - nearest[..., 3])
        field += np.exp(-9 * np.min(gaps, axis=0))
    points, faces, _, _ = marching_cubes(np.log(field), 0)
    parts = [solid(points * cell + low, faces, colour("#d9a283"))]
    parts += [
        ball(np.add(chain[-1][:3], (0, 0.14, 0.25)), (0.2, 0.2, 0.28), colour("#e8c0b0"))
        for chain in BONES[:4]
    ]
    back, turn = np.meshgrid(
        np.linspace(0, 34, 140), np.linspace(0, 2 * np.pi, 40, endpoint=False), indexing="ij"
    )
    folds = np.sin(back * 2.1 + 2.5 * np.sin(turn * 2 + back * 0.4)) * 0.09 * np.clip(back - 1.2, 0, 1)
    radius = 1.4 + 0.45 * np.clip(back - 1.2, 0, 1.5) / 1.5 + back * 0.02 + folds
    rings = np.stack([radius * np.cos(turn), -7.2 - back, 4.7 + back * 0.36 + radius * np.sin(turn)], axis=-1)
    return join([*parts, skin(rings, colour(sleeve))])


@dataclass(frozen=True)
class Sweep:
    """One sweep of a hand, between two values of x, y, facing and lift."""

    start: float
    end: float
    source: Floats
    goal: Floats
    player: int
    carries: tuple[str, ...] = ()

    def at(self, time: float) -> Floats:
        share = float(np.clip((time - self.start) / (self.end - self.start), 0, 1))
        eased = share * share * (3 - 2 * share)
        hop = LIFT * np.sin(np.pi * share) * (not np.array_equal(self.source, self.goal))
        return np.asarray(self.source + (self.goal - self.source) * eased + (0, 0, 0, hop))


def strokes(clip: Toml, poses: dict[str, list[float]]) -> list[Sweep]:
    """Each player in turn reaches in, moves his unit, and draws back."""
    plan: list[Sweep] = []
    time = clip["rest"]
    for player, turn in enumerate(clip["players"]):
        heading = np.radians(turn["faces"])
        away = np.array((-np.sin(heading), -np.cos(heading), 0, 0.2)) * 32
        stands = tuple(turn["moves"])
        source, goal = (
            np.array([*np.mean([at[s] for s in stands], axis=0), 0]) for at in (poses, turn["moves"])
        )
        legs = [(REACH, source, ()), (GRIP, source, ()), (CARRY, goal, stands), (GRIP, goal, ())]
        legs.append((REACH, goal + away, ()))
        here = legs[0][1] + away
        for seconds, there, carried in legs:
            plan.append(Sweep(time, time + seconds, here, there, player, carried))
            time, here = time + seconds, there
        time += PAUSE
    return plan
