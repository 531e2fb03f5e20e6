"""A stand, as its holders need to know it."""

from dataclasses import dataclass

from shapely import Point, Polygon, affinity, box

from calibration.mounts import Style
from calibration.sheets.piece import Tag


@dataclass(frozen=True)
class StandTag:
    tag: Tag  # in the stand's frame
    height: float = 0.0
    style: Style | None = None  # with none, it is a tab or a flag by its height


@dataclass(frozen=True)
class TaggedStand:
    unit: str  # the name that players know
    id: str
    size: tuple[float, float]
    curved: bool  # round or oval
    tags: tuple[StandTag, ...]
    which: str = ""  # such as "stand 2 of 6"

    def footprint(self, play: float = 0.0) -> Polygon:
        x, y = (side / 2 + play for side in self.size)
        return affinity.scale(Point(0, 0).buffer(1), x, y) if self.curved else box(-x, -y, x, y)
