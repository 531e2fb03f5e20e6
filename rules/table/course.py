"""A line that troops, a train or a boat follow: how far along it things lie, and how far to its right."""

import statistics
from collections.abc import Sequence

import shapely

from rules.caching import game_cache
from rules.table.moves import Places, along
from rules.table.pieces import Place, Point, Stand


class Course:
    def __init__(self, line: shapely.LineString) -> None:
        self.line = line

    @game_cache(maxsize=4096)
    def _on_line(self, distance: float) -> Place:
        place = along(self.line, distance)
        return Place(*place.point, round(place.facing, 6))

    @game_cache(maxsize=4096)
    def locate(self, point: Point) -> Point:
        """How far along the line a point lies, and how far to its right."""
        distance = float(self.line.project(shapely.Point(point)))
        return distance, self._on_line(distance).relative(point)[0]

    def place(self, distance: float, right: float = 0.0) -> Place:
        """The inverse of `locate`, facing along the line."""
        on_line = self._on_line(distance)
        return Place(*on_line.offset(right, 0), on_line.facing)

    def position(self, stands: Sequence[Stand]) -> float:
        return statistics.fmean(self.locate(stand.at.point)[0] for stand in stands)

    def span(self, stands: Sequence[Stand]) -> tuple[float, float]:
        """How far along the line the rear and the front of these stands lie."""
        corners = shapely.points(shapely.get_coordinates([stand.footprint for stand in stands]))
        distances = shapely.line_locate_point(self.line, corners)
        return float(distances.min()), float(distances.max())

    def followed(self, stands: Sequence[Stand], distance: float, right: float = 0.0) -> Places:
        """Where stands are after going so far along the line and to its right, each turning as it bends."""
        places = {}
        for stand in stands:
            start = self.locate(stand.at.point)[0]
            before, after = self.place(start), self.place(start + distance, right)
            facing = (stand.at.facing + after.facing - before.facing) % 360
            places[stand.id] = Place(*after.offset(*before.relative(stand.at.point)), facing)
        return places
