"""Where stands start on the drawn map."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

import shapely
from pydantic import Field

from battle.prepare.draft import Draft, DraftEdit, InView
from battle.setup.model import MOST_STANDS, Angle, Id, Point, StandEntry
from rules.charts import Strict
from rules.errors import Refused
from rules.table.pieces import Place, middle

_MOST_ABREAST = 6
_SEAM = 0.02  # between neighbours, so that rounding never makes them overlap
_CLEAR = 1.0  # between a new unit and anything else
_EDGE = 5.0  # left free for the anchor cards


def formed_up(stands: Sequence[StandEntry], centre: Place) -> list[StandEntry]:
    """Side by side, in as many lines as it takes."""
    width, depth = _spacing(stands)
    files, lines = _files_and_lines(stands)
    placed = []
    for number, stand in enumerate(stands):
        line, file = divmod(number, files)
        x, y = centre.offset((file - (files - 1) / 2) * width, ((lines - 1) / 2 - line) * depth)
        placed.append(stand.model_copy(update={"at": (round(x, 2), round(y, 2)), "facing": centre.facing}))
    return placed


def centre_of(stands: Sequence[StandEntry]) -> Place | None:
    placed = [stand.stand("unit") for stand in stands if stand.at]
    return middle(placed) if placed else None


def deploy(draft: Draft, unit: str) -> None:
    """Puts a unit on the first clear ground in from its side's edge of the table."""
    stands, setup = draft.unit(unit).stands, draft.setup
    others = [s.stand(u.id).footprint for u in setup.units if u.id != unit for s in u.stands if s.at]
    (width, depth), (files, lines) = _spacing(stands), _files_and_lines(stands)
    across, along = files * width / 2 + _CLEAR, lines * depth / 2 + _CLEAR
    side = draft.unit(unit).side
    friends = centre_of([s for u in setup.units if u.side == side and u.id != unit for s in u.stands])
    far = friends.y > setup.table.size[1] / 2 if friends else draft.sides().index(side) % 2 == 1
    spots = list(_spots(setup.table.size, across, along, far))
    boxes = [shapely.box(x - across, y - along, x + across, y + along) for x, y in spots]
    spot = setup.table.size[0] / 2, setup.table.size[1] / 2
    for obstacles in ([*others, *(piece.piece().shape for piece in setup.terrain)], others):
        taken = set(shapely.STRtree(obstacles).query(boxes, "intersects")[0].tolist()) if boxes else set()
        if clear := [each for number, each in enumerate(spots) if number not in taken]:
            spot = clear[0]
            break
    draft.amend_stands(formed_up(stands, Place(*spot, 180 if far else 0)))


def _spacing(stands: Sequence[StandEntry]) -> tuple[float, float]:
    sizes = [stand.stand().size for stand in stands]
    return max(size[0] for size in sizes) + _SEAM, max(size[1] for size in sizes) + _SEAM


def _files_and_lines(stands: Sequence[StandEntry]) -> tuple[int, int]:
    lines = math.ceil(len(stands) / _MOST_ABREAST)
    return math.ceil(len(stands) / lines), lines


def _spots(
    size: tuple[float, float], across: float, along: float, far: bool
) -> Iterator[tuple[float, float]]:
    """Row by row from one edge, and from the middle of each row outwards."""
    step = max(1.0, max(size) / 80)
    reach = int((size[0] / 2 - across) / step)
    for row in range(int((size[1] - _EDGE - 2 * along) / step) + 1):
        y = _EDGE + along + row * step
        for file in sorted(range(-reach, reach + 1), key=abs):
            yield size[0] / 2 + file * step, size[1] - y if far else y


class Put(Strict):
    stand: Id
    at: Point
    facing: Angle


class PlaceStands(DraftEdit):
    """Move or turn stands by hand."""

    do: Literal["place"]
    stands: list[Put] = Field(max_length=MOST_STANDS)

    def apply(self, draft: Draft, seen: InView) -> None:
        length, depth = draft.setup.table.size
        if any(not (0 <= put.at[0] <= length and 0 <= put.at[1] <= depth) for put in self.stands):
            raise Refused("That would put a stand off the table. Drop it inside the edge.")
        if any(draft.stand(put.stand) in draft.setup.spares for put in self.stands):
            raise Refused("A spare stays off the table until the game brings it on.")
        draft.amend_stands(
            [
                draft.stand(p.stand).model_copy(update={"at": p.at, "facing": p.facing % 360})
                for p in self.stands
            ]
        )


class DeployUnit(DraftEdit):
    """Form a unit up on clear ground at its side's edge."""

    do: Literal["deploy"]
    unit: Id

    def apply(self, draft: Draft, seen: InView) -> None:
        deploy(draft, self.unit)
