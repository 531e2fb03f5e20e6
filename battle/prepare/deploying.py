"""Where stands start on the drawn map."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

import shapely
from pydantic import Field

from battle.prepare.draft import Draft, DraftEdit, InView
from battle.setup.model import MOST_STANDS, Angle, Id, Point, StandEntry, UnitEntry
from rules.charts import Strict
from rules.errors import Refused
from rules.kit.formations import Shape, drawn_up
from rules.table import moves
from rules.table.pieces import Place, middle

_MOST_ABREAST = 6
_SEAM = 0.02  # between neighbours, so that rounding never makes them overlap
_CLEAR = 1.5  # between a new unit and anything else, which leaves room for a label
_EDGE = 5.0  # left free for the anchor cards


def formed_up(unit: UnitEntry, centre: Place) -> list[StandEntry]:
    """In its formation. Without one, side by side in as many lines as it takes."""
    stands = [stand.stand(unit.id) for stand in unit.stands]
    stands = [replace(stand, size=(stand.size[0] + _SEAM, stand.size[1] + _SEAM)) for stand in stands]
    files = math.ceil(len(stands) / math.ceil(len(stands) / _MOST_ABREAST))
    places = drawn_up(stands, unit.formation or "grid", Place(0, 0), unit.files or files)
    mean, placed = middle(moves.put(stands, places)), []
    for stand in unit.stands:
        place = places[stand.id]
        x, y = centre.offset(place.x - mean.x, place.y - mean.y)
        facing = (centre.facing + place.facing) % 360
        placed.append(stand.model_copy(update={"at": (round(x, 2), round(y, 2)), "facing": facing}))
    return placed


def centre_of(stands: Sequence[StandEntry], formation: Shape | None = None) -> Place | None:
    """A square faces as its first stand does."""
    if not (placed := [stand.stand("unit") for stand in stands if stand.at]):
        return None
    return replace(middle(placed), facing=placed[0].at.facing) if formation == "square" else middle(placed)


def deploy(draft: Draft, unit: str) -> None:
    """Puts a unit on the first clear ground in from its side's edge of the table."""
    entry, setup = draft.unit(unit), draft.setup
    others = [s.stand(u.id).footprint for u in setup.units if u.id != unit for s in u.stands if s.at]
    corners = shapely.get_coordinates(
        [stand.stand(unit).footprint for stand in formed_up(entry, Place(0, 0))]
    )
    across, along = (abs(corners).max(axis=0) + _CLEAR).tolist()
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
    draft.amend_stands(formed_up(entry, Place(*spot, 180 if far else 0)))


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
