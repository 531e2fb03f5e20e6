"""What has been ruled between two units. It holds until either of them moves."""

import math
from dataclasses import dataclass
from typing import Literal

from rules.table.pieces import Place

# "call" is the answer to a rule's own close call, which may rest on several measurements at once.
Matter = Literal["range", "arc", "sight", "zone", "call"]

# A camera's reading of a stand at rest wanders by less than this.
STILL, STRAIGHT = 0.06, 1.5  # inches and degrees


@dataclass(frozen=True)
class Ruling:
    matter: Matter
    units: tuple[str, str]  # from and to
    places: tuple[tuple[str, Place], ...]  # of every stand of both, as they stood
    correction: float = 0.0  # inches added to the range, or degrees to the bearing
    yes: bool | None = None  # sight is clear, or a call went for the first unit; None is as measured
    about: str = ""  # the zone that was found, or the rule that a call was under
    taped: bool = False  # the correction is a tape's
    dispute: int | None = None  # the number of the verdict that it comes from

    def is_between(self, start: str, end: str) -> bool:
        """Range and sight are the same both ways."""
        both_ways = self.matter in ("range", "sight")
        return self.units == (start, end) or (both_ways and self.units == (end, start))


def unmoved(then: Place, now: Place | None) -> bool:
    """A stand that was placed by hand has moved if it has moved at all."""
    if now is None or now.by_hand:
        return now is not None and (now.point, now.facing) == (then.point, then.facing)
    turned = abs((now.facing - then.facing + 180) % 360 - 180)
    return math.dist(then.point, now.point) <= STILL and turned <= STRAIGHT
