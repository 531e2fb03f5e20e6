"""What the fit is given: the tags that each camera saw, and what is known of them."""

from dataclasses import dataclass

from calibration.anchors import Anchor
from calibration.camera import Floats, Prior


@dataclass(frozen=True)
class Level:
    """A typed height that several tags share, and so are all wrong about together."""

    name: str  # as in "the tags set at 1.6 in"
    height: float
    doubt: float  # the standard deviation of such a figure


@dataclass(frozen=True, eq=False)
class Seen:
    corners: Floats  # pixels
    noise: float  # pixels
    size: float
    level: Level | None = None  # an anchor has none
    anchor: Anchor | None = None
    flag: bool = False  # held up on a mast, where it may droop

    @property
    def height(self) -> float:
        return self.level.height if self.level else 0.0


@dataclass(frozen=True)
class TagsInView:
    name: str  # as in "camera 2"
    size: tuple[int, int]
    mirrored: bool
    prior: Prior
    tags: tuple[Seen, ...]

    @property
    def anchors(self) -> list[tuple[Anchor, Seen]]:
        return [(seen.anchor, seen) for seen in self.tags if seen.anchor]
