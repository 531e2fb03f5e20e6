"""Coloured triangle meshes, in inches with z up, and the few solids that every model is made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]

# Faces of this colour take theirs from the ground's painting, straight below.
GROUND = np.array([-1.0, 0.0, 0.0])


def colour(code: str) -> Floats:
    """Linear RGB from `#rrggbb`."""
    return np.array([(level / 255) ** 2.2 for level in bytes.fromhex(code[1:])])


@dataclass(frozen=True)
class Mesh:
    points: Floats
    faces: NDArray[np.int64]
    colours: Floats  # one for each face

    def placed(self, x: float, y: float, facing: float = 0.0, z: float = 0.0) -> "Mesh":
        """Turned clockwise about the origin, and then moved."""
        sin, cos = np.sin(np.radians(facing)), np.cos(np.radians(facing))
        return replace(self, points=self.points @ [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]] + [x, y, z])

    def scaled(self, factor: float) -> "Mesh":
        return replace(self, points=self.points * factor)


def solid(points: ArrayLike, faces: ArrayLike, paint: Floats) -> Mesh:
    indexes = np.asarray(faces, np.int64)
    return Mesh(np.asarray(points, float), indexes, np.broadcast_to(paint, indexes.shape))


def join(parts: Iterable[Mesh]) -> Mesh:
    meshes = list(parts)
    starts = np.cumsum([0] + [len(mesh.points) for mesh in meshes[:-1]])
    return Mesh(
        np.concatenate([mesh.points for mesh in meshes]),
        np.concatenate([mesh.faces + start for mesh, start in zip(meshes, starts, strict=True)]),
        np.concatenate([mesh.colours for mesh in meshes]),
    )


def sheet(corners: ArrayLike, paint: Floats) -> Mesh:
    """A flat convex polygon."""
    points = np.asarray(corners, float)
    return solid(points, [(0, i, i + 1) for i in range(1, len(points) - 1)], paint)


def skin(rings: Floats, paint: Floats) -> Mesh:
    """A smooth surface over a stack of closed rings."""
    count, sides = rings.shape[:2]
    here = np.arange((count - 1) * sides).reshape(-1, sides)
    beside = np.roll(here, -1, axis=1)
    faces = np.stack([here, beside, beside + sides, here, beside + sides, here + sides], axis=-1)
    return solid(rings.reshape(-1, 3), faces.reshape(-1, 3), paint)


def prism(outline: ArrayLike, low: float, high: float, paint: Floats) -> Mesh:
    """A convex outline with upright sides and a lid."""
    ring = np.asarray(outline, float)
    sides = [
        sheet([(*a, low), (*b, low), (*b, high), (*a, high)], paint)
        for a, b in zip(ring, np.roll(ring, -1, axis=0), strict=True)
    ]
    return join([*sides, sheet([(*point, high) for point in ring], paint)])


def box(centre: Sequence[float], size: Sequence[float], paint: Floats) -> Mesh:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * size[:2] / 2 + centre[:2]
    return prism(corners, centre[2] - size[2] / 2, centre[2] + size[2] / 2, paint)


def rod(start: ArrayLike, end: ArrayLike, radius: float, paint: Floats, tip: float | None = None) -> Mesh:
    """A closed cylinder, which tapers to the radius `tip` if one is given."""
    a, b = np.asarray(start, float), np.asarray(end, float)
    along = (b - a) / np.linalg.norm(b - a)
    across = np.cross(along, (0, 0, 1) if abs(along[2]) < 0.9 else (1, 0, 0))
    across /= np.linalg.norm(across)
    turns = np.linspace(0, 2 * np.pi, 6 if radius < 0.06 else 16, endpoint=False)[:, None]
    circle = np.cos(turns) * across + np.sin(turns) * np.cross(along, across)
    rings = np.array([a + circle * radius, b + circle * (radius if tip is None else tip)])
    return join([skin(rings, paint), sheet(rings[0], paint), sheet(rings[1], paint)])


def ball(centre: ArrayLike, radii: ArrayLike, paint: Floats, sides: int = 10) -> Mesh:
    up, around = np.meshgrid(
        np.linspace(-1.55, 1.55, sides // 2 + 2),
        np.linspace(0, 2 * np.pi, sides, endpoint=False),
        indexing="ij",
    )
    unit = np.stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)], axis=-1)
    return skin(unit * np.asarray(radii) + np.asarray(centre), paint)
