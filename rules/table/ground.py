"""The height of the ground, in inches above the table's own surface."""

import shapely

from rules.table.pieces import Point, Stand
from rules.table.table import Table


def height_at(table: Table, point: Point) -> float:
    """The top of the highest terrain traced around a point."""
    return max(
        (
            piece.height
            for piece in table.terrain
            if piece.height and shapely.intersects_xy(piece.shape, *point)
        ),
        default=0.0,
    )


def height_under(table: Table, stand: Stand) -> float:
    """What the cameras measured, as part way up a slope. Otherwise it is the traced height at its centre."""
    return height_at(table, stand.at.point) if stand.at.height is None else stand.at.height
