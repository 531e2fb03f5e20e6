"""Many straight lines against polygons at once. Shapely does this a line at a time, which is too slow for sight."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

Floats = NDArray[np.float64]


def rings_of(shape: BaseGeometry) -> list[BaseGeometry]:
    """The outlines and holes of a shape's polygons, each with the inside on its left."""
    polygons = [part for part in shapely.get_parts(shape) if part.geom_type == "Polygon"]
    return list(shapely.get_rings(shapely.orient_polygons(polygons))) if polygons else []


def edges_of(shape: BaseGeometry) -> Floats:
    """Each edge of a shape's polygons as [start, end], with the inside on its left."""
    corners = [shapely.get_coordinates(ring) for ring in rings_of(shape)]
    return np.concatenate([np.empty((0, 2, 2)), *(np.stack([c[:-1], c[1:]], axis=1) for c in corners)])


@dataclass(frozen=True)
class Lines:
    """Lines through `origins` along unit `directions`. A place on one is its distance from the origin."""

    origins: Floats
    directions: Floats

    def _project(self, points: Floats) -> tuple[Floats, Floats]:
        """How far each point lies along each line, and how far to its left."""
        normals = self.directions[:, ::-1] * (-1, 1)
        along = self.directions @ points.T - (self.directions * self.origins).sum(axis=1, keepdims=True)
        return along, normals @ points.T - (normals * self.origins).sum(axis=1, keepdims=True)

    def crossings(self, edges: Floats) -> tuple[Floats, Floats]:
        """Where each line meets each edge, and a sign: -1 entering, +1 leaving, 0 no crossing."""
        (along_a, left_a), (along_b, left_b) = self._project(edges[:, 0]), self._project(edges[:, 1])
        signs = (left_b > 0).astype(float) - (left_a > 0)
        share = np.divide(left_a, left_a - left_b, out=np.zeros_like(left_a), where=signs != 0)
        return along_a + share * (along_b - along_a), signs

    def inside(self, edges: Floats, reach: Floats) -> Floats:
        """The length of each line that is inside the polygons, from its origin as far as its `reach`."""
        places, signs = self.crossings(edges)
        lengths: Floats = (signs * np.clip(places, 0, reach[:, None])).sum(axis=1)
        return lengths
