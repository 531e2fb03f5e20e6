"""The shape of a unit: reading a formation from its stands, laying one out, and keeping it in a move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Literal

from rules.table.footprints import GRAZE, overlap
from rules.table.moves import Places, formed, put
from rules.table.pieces import Place, Point, Stand, middle
from rules.table.ranges import edge_gap, turn_between

Shape = Literal["line", "column", "square", "grid"]

EXACT = 1e-6  # limits are inclusive, whatever the rounding
LOOSE = 0.3  # inches by which stands that are lined up by hand may be out


@dataclass(frozen=True)
class FormationLimits:
    """How neat a formation must be."""

    aligned: float  # degrees between a stand's facing and the unit's
    rank: float  # the depth within which centres are in one rank
    closed: float  # the widest gap between stands that count as touching
    open: float  # the widest gap in open order
    sideways: float  # how far a stand may be out of line with those ahead
    column_bend: float  # degrees between one stand of a column and the next


def line_on(stands: Sequence[Stand], front: Place, back: float = 0.0, gaps: float = 0.0) -> Places:
    """One rank from left to right, with the middle of its front edge this far back from a place."""
    centre = front.offset(0, -back - max(stand.size[1] for stand in stands) / 2)
    return formed(stands, Place(*centre, front.facing), len(stands), gaps)


def column_on(stands: Sequence[Stand], front: Place) -> Places:
    centre = front.offset(0, -sum(stand.size[1] for stand in stands) / 2)
    return formed(stands, Place(*centre, front.facing), 1)


def square_on(stands: Sequence[Stand], front: Place) -> Places:
    """Up to four stands facing out, clockwise from the front."""
    width, depth = stands[0].size
    centre = front.offset(0, -width / 2 - depth)
    sides = [Place(*centre, (front.facing + 90 * side) % 360) for side in range(len(stands))]
    return {
        stand.id: Place(*side.offset(0, (width + depth) / 2), side.facing)
        for stand, side in zip(stands, sides, strict=True)
    }


def drawn_up(stands: Sequence[Stand], shape: Shape, front: Place, files: int = 0) -> Places:
    """Stands touching in their order, with the middle of their front at a place.

    Ranks run from left to right, and a square clockwise from its front. `files` is a grid's stands abreast.
    """
    if shape == "square" and len(stands) > 1:
        return _square(stands, front)
    across, back = {"column": 1, "grid": files}.get(shape) or len(stands), 0.0
    places: Places = {}
    for first in range(0, len(stands), across):
        rank = stands[first : first + across]
        places |= _rank(rank, Place(*front.offset(0, -back), front.facing))
        back += max(stand.size[1] for stand in rank)
    return places


def _rank(stands: Sequence[Stand], front: Place) -> Places:
    """Their fronts are level."""
    right, places = -sum(stand.size[0] for stand in stands) / 2, {}
    for stand in stands:
        width, depth = stand.size
        places[stand.id] = Place(*front.offset(right + width / 2, -depth / 2), front.facing % 360)
        right += width
    return places


def _square(stands: Sequence[Stand], front: Place) -> Places:
    """The sides meet at their rear corners. Odd stands go to the front, then the rear, then the right."""
    each, odd = divmod(len(stands), 4)
    counts, waiting = [each + (odd > 0), each + (odd > 2), each + (odd > 1), each], iter(stands)
    sides = [[next(waiting) for _ in range(count)] for count in counts]
    widths = [sum(stand.size[0] for stand in side) for side in sides]
    depths = [max((stand.size[1] for stand in side), default=0.0) for side in sides]
    across = max(widths[0], widths[2])
    hollow = max(widths[1], widths[3]) or across, across
    centre = front.offset(0, -depths[0] - hollow[0] / 2)
    places: Places = {}
    for number, side in enumerate(sides):
        out = Place(*centre, front.facing + 90 * number)
        places |= _rank(side, Place(*out.offset(0, hollow[number % 2] / 2 + depths[number]), out.facing))
    return places


def ranks_of(stands: Sequence[Stand]) -> list[list[Stand]]:
    """From front to rear, and each from left to right."""
    frame, ranks = middle(stands), list[list[Stand]]()
    for stand in front_first(stands):
        first = ranks[-1][0] if ranks else stand
        behind = frame.relative(first.front)[1] - frame.relative(stand.front)[1]
        if not ranks or abs(behind) > min(first.size[1], stand.size[1]) * 0.6:
            ranks.append([])
        ranks[-1].append(stand)
    return [sorted(rank, key=lambda stand: frame.relative(stand.at.point)[0]) for rank in ranks]


def shape_of(stands: Sequence[Stand]) -> tuple[Shape, int] | None:
    """What placed stands are drawn up in, going by their order and not their gaps, and the stands abreast."""
    if _faces_out(stands):
        return "square", math.ceil(len(stands) / 4)
    facing = middle(stands).facing
    if any(abs(turn_between(facing, stand.at.facing)) > 30 and not stand.round for stand in stands):
        return None
    counts = [len(rank) for rank in ranks_of(stands)]
    if any(count != counts[0] for count in counts[:-1]) or counts[-1] > counts[0]:
        return None
    return "line" if len(counts) == 1 else "column" if counts[0] == 1 else "grid", counts[0]


def _faces_out(stands: Sequence[Stand]) -> bool:
    centre = middle(stands).point
    turned = any(abs(turn_between(stands[0].at.facing, stand.at.facing)) > 60 for stand in stands)
    return turned and all(stand.at.relative(centre)[1] < 0 for stand in stands)


def rear_middle(stands: Sequence[Stand]) -> Stand:
    """Where a label stays in view: the middle of the rear rank, or left of it. In a square, of its first side."""
    if _faces_out(stands):
        stands = [s for s in stands if abs(turn_between(stands[0].at.facing, s.at.facing)) < 45]
    rank = ranks_of(stands)[-1]
    return rank[(len(rank) - 1) // 2]


def front_first(stands: Sequence[Stand]) -> list[Stand]:
    frame = middle(stands)
    return sorted(stands, key=lambda stand: -round(frame.relative(stand.at.point)[1], 6))


def front_of(stands: Sequence[Stand]) -> Point:
    return fmean(stand.front[0] for stand in stands), fmean(stand.front[1] for stand in stands)


def two_ranks(stands: Sequence[Stand]) -> tuple[list[Stand], list[Stand]]:
    """A front and a rear group, parted at the widest step in depth."""
    frame, order = middle(stands), front_first(stands)
    depths = [frame.relative(stand.at.point)[1] for stand in order]
    cut = max(range(1, len(order)), key=lambda number: depths[number - 1] - depths[number])
    return order[:cut], order[cut:]


def _between(these: Sequence[Stand], those: Sequence[Stand]) -> float:
    return min(edge_gap(a, b) for a in these for b in those)


@dataclass(frozen=True)
class FormationTest:
    """Whether stands are drawn up in each formation."""

    limits: FormationLimits
    inches: float  # allowed beyond each limit
    degrees: float

    def aligned(self, stands: Sequence[Stand]) -> bool:
        facing, limit = middle(stands).facing, self.limits.aligned + self.degrees
        return all(abs(turn_between(facing, stand.at.facing)) <= limit for stand in stands)

    def rank(self, stands: Sequence[Stand], above: float, upto: float) -> bool:
        frame = middle(stands)
        depths = [frame.relative(stand.at.point)[1] for stand in stands]
        if not self.aligned(stands) or max(depths) - min(depths) > self.limits.rank + self.inches:
            return False
        abreast = sorted(stands, key=lambda stand: frame.relative(stand.at.point)[0])
        least = above + 2 * EXACT - self.inches
        return all(least < _between([a], [b]) <= upto + self.inches for a, b in pairwise(abreast))

    def line(self, stands: Sequence[Stand]) -> bool:
        return self.rank(stands, -1e9, self.limits.closed)

    def open_order(self, stands: Sequence[Stand]) -> bool:
        return self.rank(stands, self.limits.closed, self.limits.open)

    def behind(self, front: Sequence[Stand], rear: Sequence[Stand]) -> bool:
        frame = Place(*middle(front).point, middle([*front, *rear]).facing)
        right, ahead = frame.relative(middle(rear).point)
        return ahead < -self.limits.rank and abs(right) <= self.limits.sideways + self.inches

    def two_lines(self, stands: Sequence[Stand], apart: float) -> bool:
        front, rear = two_ranks(stands)
        return (
            len(front) >= max(len(rear), 2)
            and self.aligned(stands)
            and self.line(front)
            and self.line(rear)
            and self.behind(front, rear)
            and _between(front, rear) <= apart + self.inches
        )

    def column(self, stands: Sequence[Stand]) -> bool:
        limits = self.limits
        for leading, following in pairwise(front_first(stands)):
            right, ahead = leading.at.relative(following.at.point)
            if (
                ahead >= 0
                or abs(right) > limits.sideways + self.inches
                or _between([leading], [following]) > limits.closed + self.inches
                or abs(turn_between(leading.at.facing, following.at.facing))
                > limits.column_bend + self.degrees
            ):
                return False
        return True

    def screen(self, stands: Sequence[Stand], nearest: float, farthest: float) -> bool:
        """Open order, with one stand well behind."""
        *line, last = front_first(stands)
        near_enough = nearest - self.inches <= _between(line, [last]) <= farthest + self.inches
        return self.open_order(line) and self.behind(line, [last]) and near_enough

    def square(self, stands: Sequence[Stand]) -> bool:
        limits, centre = self.limits, middle(stands).point
        ring = sorted(stands, key=lambda stand: stand.at.facing % 360)
        corners = sum(
            abs(turn_between(a.at.facing, b.at.facing) - 90) <= limits.aligned + self.degrees
            and _between([a], [b]) <= limits.closed + self.inches
            for a, b in pairwise([*ring, ring[0]])
        )
        outward = all(stand.at.relative(centre)[1] < 0 for stand in stands)
        return outward and (len(stands), corners) in ((4, 4), (3, 2))


def widest_gap(stands: Sequence[Stand]) -> float:
    """The widest gap that has to be crossed to get from any stand of a unit to any other."""
    gaps, widest, stand = dict.fromkeys(stands[1:], math.inf), 0.0, stands[0]
    while gaps:
        gaps = {other: min(least, edge_gap(stand, other)) for other, least in gaps.items()}
        stand = min(gaps, key=gaps.__getitem__)
        widest = max(widest, gaps.pop(stand))
    return widest


def files(stands: Sequence[Stand], doubt: float = 0.0) -> int:
    """How many stands have none of the others ahead: all of a line, and one of a column.

    One that is less than `doubt` into another's front zone is not ahead of it.
    """

    def leads(other: Stand, stand: Stand) -> bool:
        right, ahead = stand.at.relative(other.at.point)
        return ahead > 0 and ahead - stand.size[1] / 2 > abs(right) - stand.size[0] / 2 + doubt

    return sum(not any(leads(other, stand) for other in stands if other is not stand) for stand in stands)


def reformed(before: Sequence[Stand], after: Sequence[Stand]) -> bool:
    """Whether a unit is plainly on a wider or a narrower front. Round stands have no front."""
    doubt = LOOSE + max(stand.slack for stand in (*before, *after))
    return not any(stand.round for stand in before) and (
        files(before, doubt) < files(after, -doubt) or files(after, doubt) < files(before, -doubt)
    )


def places_behind(leader: Stand, stands: Sequence[Stand]) -> list[Place]:
    """Places where a leader touches a unit from behind."""
    behind = [
        Place(*stand.at.offset(0, -(stand.size[1] + leader.size[1]) / 2), stand.at.facing) for stand in stands
    ]
    free = [p for p in behind if not any(overlap(leader.put(p), stand, GRAZE) for stand in stands)]
    return sorted(free, key=lambda place: math.dist(place.point, middle(stands).point))


def escorted(stands: Sequence[Stand], leaders: Sequence[Stand], places: Places) -> Places:
    """Add places for leaders who go with a unit: each beside the same stand as before, or else at the rear."""
    places, taken = dict(places), put(stands, places) if leaders else []
    for leader in leaders:
        stand = min(stands, key=lambda each: each.footprint.distance(leader.footprint))
        to = places[stand.id]
        spots = [to.offset(*stand.at.relative(leader.at.point))]
        for rear in reversed(front_first(put(stands, places))):
            behind = -(rear.size[1] + leader.size[1]) / 2
            spots += [rear.at.offset(side * leader.size[0], behind) for side in (0, -1, 1)]
        poses = [leader.put(Place(*spot, to.facing)) for spot in spots]
        free = (pose for pose in poses if not any(overlap(pose, each, GRAZE) for each in taken))
        taken.append(next(free, poses[0]))
        places[leader.id] = taken[-1].at
    return places
