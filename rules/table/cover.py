"""Whether stands are in a piece of terrain, or behind a wall.

Terrain hinders whoever is measuring, so a stand on its very edge has it only if the table leans against.
"""

from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.lines import edges_of
from rules.table.pieces import Point, Stand
from rules.table.table import Table


def stands_in(table: Table, stand: Stand, ground: BaseGeometry) -> bool:
    """A stand is in or on terrain when its centre is."""
    if table.lean and ground.boundary.distance(shapely.Point(stand.at.point)) < stand.at.error:
        return table.lean < 0
    return bool(shapely.intersects_xy(ground, *stand.at.point))


def mostly_in(table: Table, stands: Sequence[Stand], *kinds: str) -> bool:
    """Whether half or more of these stands are in such terrain."""
    key = (mostly_in, *stands, kinds, table.lean)
    if key not in table.memo:
        ground = table.ground(*kinds)
        inside = 0 if ground.is_empty else sum(stands_in(table, stand, ground) for stand in stands)
        table.memo[key] = bool(stands) and 2 * inside >= len(stands)
    found: bool = table.memo[key]
    return found


def lines_wall(table: Table, stand: Stand, wall: BaseGeometry, origin: Point, within: float) -> bool:
    """Whether a stand is within some inches of a wall or hedge that lies between it and a point."""
    reach = within - table.lean * stand.slack + 1e-6
    path = shapely.LineString([origin, stand.at.point])
    if not (shapely.dwithin(wall, stand.footprint, reach) and wall.intersects(path)):
        return False
    # It must be the stretch at hand that is crossed, not the far side of the same yard.
    faces = shapely.linestrings(edges_of(wall))
    at_hand = shapely.dwithin(faces, stand.footprint, reach) & shapely.intersects(faces, path)
    return bool(at_hand.any()) or wall.intersection(path).distance(stand.footprint) <= 2 * reach
