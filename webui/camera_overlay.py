"""The display list bent to lie on a camera's own picture, for a stream that shows that camera."""

from collections.abc import Sequence

import numpy as np
import shapely

from battle.overlay.shapes import Circle, Label, Polygon, Polyline, Shape
from calibration.camera import Camera
from rules.table.pieces import Point
from vision.roster import Hill

STEP = 2.0  # inches between the points of a line, so that it follows the lens's curve


class CameraOverlay:
    """Its points are the picture's pixels, from the bottom left corner and with y up, as on the table."""

    def __init__(self, camera: Camera, hills: Sequence[Hill]) -> None:
        self._camera = camera
        self._ground = camera.ground.showing(hills)

    def bend(self, shape: Shape) -> Shape:
        match shape:
            case Polygon():
                zoom = self._zoom(shape.rings[0][0]) if shape.rings and shape.rings[0] else 0
                changes: dict[str, object] = {"rings": [self._run([*r, r[0]]) for r in shape.rings if r]}
            case Polyline():
                zoom, changes = self._zoom(shape.points[0]), {"points": self._run(shape.points)}
            case Circle():
                zoom = self._zoom(shape.centre)
                changes = {"centre": self._points([shape.centre])[0], "radius": shape.radius * zoom}
            case Label():
                zoom = self._zoom(shape.centre)
                box = (shape.box[0] * zoom, shape.box[1] * zoom)
                changes = {"centre": self._points([shape.centre])[0], "box": box, "size": shape.size * zoom}
        return shape.model_copy(update=changes | {"width": shape.width * zoom, "dash": shape.dash * zoom})

    def _run(self, points: Sequence[Point]) -> list[Point]:
        if len(set(points)) > 1:
            points = [(x, y) for x, y in shapely.LineString(points).segmentize(STEP).coords]
        return self._points(points)

    def _points(self, points: Sequence[Point]) -> list[Point]:
        pixels = self._camera.image_from_table(points, self._ground.heights(points)) + 0.5
        return [(round(x, 1), round(self._camera.size[1] - y, 1)) for x, y in pixels.tolist()]

    def _zoom(self, point: Point) -> float:
        """Pixels to the inch."""
        here, beside = self._camera.image_from_table([point, (point[0] + 1, point[1])])
        return float(np.linalg.norm(beside - here))
