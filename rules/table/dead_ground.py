"""The area that a unit can see. It is for shading the map: `sight` decides who sees whom."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.lines import Floats, Lines
from rules.table.obstacles import Outline, Scenery, SightRules, hides, woods_between
from rules.table.pieces import Stand
from rules.table.table import Table

RAYS = 720
MOST_EYES = 12
_FIRST = 1e-4  # radians, so that no ray runs along a square-set edge


def seen_area(table: Table, stands: Sequence[Stand], rules: SightRules, reach: float) -> BaseGeometry:
    """The ground in sight from the outer corners of these stands, as far as `reach`."""
    angles = np.linspace(0, 2 * np.pi, RAYS, endpoint=False) + _FIRST
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    outline = shapely.geometrycollections([stand.footprint for stand in stands]).convex_hull.simplify(0.1)
    corners = shapely.get_coordinates(outline)[:-1]
    views: list[BaseGeometry] = [stand.footprint for stand in stands]
    scenery = Scenery.of(table, rules)
    for eye in corners[:: -(-len(corners) // MOST_EYES)]:
        stand = min(stands, key=lambda stand: stand.footprint.distance(shapely.Point(eye)))
        rays = Lines(np.tile(eye, (RAYS, 1)), directions)
        near = scenery.solid(complex(*eye), complex(*eye), reach, {stand.unit, *rules.see_through})
        solid = [each.outline for each in near if hides(table, rules, each, [stand], [], 0)]
        lengths = _solid_reach(eye, directions, _edges(solid), reach)
        woods = _edges(woods_between(table, rules, stand, stand, 0.0))
        lengths = np.minimum(lengths, _woods_reach(rays, woods, rules.woods_limit))
        views.append(shapely.make_valid(shapely.Polygon(eye + directions * lengths[:, None]).simplify(0.02)))
    return shapely.union_all(views).intersection(table.shape)


def _edges(outlines: Sequence[Outline]) -> Floats:
    return np.concatenate([np.empty((0, 2, 2)), *(outline.edges for outline in outlines)])


def _solid_reach(eye: Floats, directions: Floats, edges: Floats, reach: float) -> Floats:
    """How far each ray runs. The first obstacle is itself in sight, so a ray stops where it leaves it.

    An edge is tried only against the few rays that it spans, since a table of round bases has thousands.
    """
    starts, ends = edges[:, 0] - eye, edges[:, 1] - eye
    leaving = _cross(starts, ends) > 1e-12
    starts, ends = starts[leaving], ends[leaving]
    first, after = (
        np.ceil((np.arctan2(each[:, 1], each[:, 0]) - _FIRST) * RAYS / (2 * np.pi)).astype(int)
        for each in (starts, ends)
    )
    counts = (after - first) % RAYS
    edge = np.repeat(np.arange(len(counts)), counts)
    ray = (first[edge] + np.arange(len(edge)) - (counts.cumsum() - counts)[edge]) % RAYS
    lengths = np.full(RAYS, reach, float)
    np.minimum.at(lengths, ray, _cross(starts, ends)[edge] / _cross(directions[ray], (ends - starts)[edge]))
    return lengths


def _cross(first: Floats, second: Floats) -> Floats:
    return first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]


def _woods_reach(rays: Lines, woods: Floats, limit: float) -> Floats:
    """How far each ray runs before it has passed through `limit` inches of woods."""
    places, signs = rays.crossings(woods)
    places = np.maximum(places, 0)
    order = np.argsort(np.where(signs == 0, np.inf, places), axis=1)
    places, signs = np.take_along_axis(places, order, 1), np.take_along_axis(signs, order, 1)
    excess = np.cumsum(signs * places, axis=1) - limit  # at each exit, the woods so far beyond the limit
    outside = np.cumsum(signs, axis=1) == 0
    reach: Floats = np.where((signs > 0) & outside & (excess > 0), places - excess, np.inf).min(
        axis=1, initial=np.inf
    )
    return reach
