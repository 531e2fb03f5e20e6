"""What vision is told about a table: which tags can appear, how big, and at what height. All in inches."""

import cmath
import math
from dataclasses import dataclass
from typing import Literal

from calibration.anchors import Anchor
from calibration.ground import Hill as Hill

Box = tuple[float, float, float, float]  # least x, least y, most x, most y


@dataclass(frozen=True)
class TagMount:
    """A tag on a stand."""

    tag: int
    stand: str
    size: float
    at: tuple[float, float] = (0.0, 0.0)  # in the stand's frame
    height: float = 0.0  # above the stand's underside
    turn: float = 0.0  # degrees clockwise from upright
    slides: bool = False  # it is on a label, which is pushed under the base and not fixed to it


@dataclass(frozen=True)
class Slot:
    """A stand's place in its unit. The unit's frame may have any origin."""

    stand: str
    size: tuple[float, float]
    x: float
    y: float
    facing: float = 0.0
    square_cornered: bool = True

    @property
    def centre(self) -> complex:
        return complex(self.x, self.y)

    @property
    def heading(self) -> complex:
        """Multiplies a point in the stand's own frame into the unit's."""
        return cmath.rect(1, -math.radians(self.facing))


@dataclass(frozen=True)
class Label:
    """The tags of one stand of a labelled unit. They may since have been moved to another."""

    stand: str  # that the mounts name
    carrier: str
    ahead: float = 0.0  # how much further the carrier's centre is from the tags, if it is a deeper stand


@dataclass(frozen=True)
class Layout:
    """How a labelled unit is drawn up."""

    unit: str
    slots: tuple[Slot, ...]
    labels: tuple[Label, ...]


@dataclass(frozen=True)
class TagRoster:
    size: tuple[float, float]
    anchors: tuple[Anchor, ...]
    mounts: tuple[TagMount, ...]
    hills: tuple[Hill, ...] = ()
    family: str = "tag36h11"
    tape_check: tuple[float, float] | None = None  # one length, going by the anchors' places and by a tape
    layouts: tuple[Layout, ...] = ()  # of the units that have stands without tags


@dataclass(frozen=True)
class Doubt:
    """What a centre's error is made of, less whatever only shifts or turns the whole table."""

    calibration: int
    own: tuple[float, float, float]  # the covariance of what it shares with no other: xx, xy and yy
    shared: tuple[complex, ...]  # how far a standard deviation of each of the calibration's causes moves it


@dataclass(frozen=True)
class Fix:
    """Where a stand's footprint is, with a 95% bound on the error of its centre and of its facing."""

    x: float
    y: float
    facing: float
    error: float
    facing_error: float
    state: Literal["seen", "held", "gone"] = "seen"
    seen_at: float = 0.0  # when it was last in view, on the tracker's clock
    ground: float = 0.0  # the height of what it stands on, above the table's surface
    doubt: Doubt | None = None
    by_hand: bool = False  # the set-up gave its place, and no camera did
    inferred: bool = False  # from its unit's formation, as it has no tag in view
    by_edges: bool = False  # the picture shows an edge of its base there


@dataclass(frozen=True)
class SeenMove:
    """A stand came to rest somewhere new."""

    stand: str
    distance: float
    path: tuple[tuple[float, float], ...]  # from start to end, with any points seen on the way


@dataclass(frozen=True)
class UnknownTag:
    """A tag that is not in the roster, taken to be lying on the ground."""

    tag: int
    x: float
    y: float
    facing: float
    size: float
