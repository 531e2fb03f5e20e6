"""The computer's move in words, for the player whose hands are to make it."""

import math
from collections.abc import Mapping, Sequence

import shapely

from rules.table.moves import Places, put
from rules.table.pieces import Stand, middle
from rules.table.ranges import bearing, turn_between
from rules.table.table import Table
from rules.words import inches

_WAYS = (
    "straight ahead",
    "ahead and to its right",
    "to its right",
    "back and to its right",
    "straight back",
    "back and to its left",
    "to its left",
    "ahead and to its left",
)


def in_words(table: Table, stands: Sequence[Stand], places: Places, names: Mapping[str, str]) -> str:
    """Such as "Move Band 2 about 6 in straight ahead, into Tall crops, wheeling left." """
    units = list(dict.fromkeys(stand.unit for stand in stands))
    movers = [stand for stand in stands if stand.unit == units[0]]
    after = put(movers, places)
    start, end = middle(movers), middle(after)
    far, turn = math.dist(start.point, end.point), turn_between(start.facing, end.facing)
    hand = "right" if turn > 0 else "left"
    if far < 0.5:
        return f"Turn {names[units[0]]} {hand} on the spot, as shown."
    who = names[units[0]] if len(units) == 1 else f"these {len(units)} units"
    parts = [
        f"Move {who} about {inches(round(far * 2) / 2)} {_WAYS[round(bearing(start, end.point) / 45) % 8]}"
    ]
    entered = (
        piece
        for piece in table.terrain
        if shapely.intersects_xy(piece.shape, *end.point)
        and not shapely.intersects_xy(piece.shape, *start.point)
    )
    parts += [f"to {piece.name or 'the ' + piece.kind.replace('-', ' ')}" for piece in entered][:1]
    touched = (other.unit for stand in after for other in table.near(stand.footprint, 0.1))
    parts += [f"touching {names[unit]}" for unit in touched if unit not in units and unit in names][:1]
    if abs(turn) > 15 and not movers[0].round:
        parts.append("turning about" if abs(turn) > 135 else f"wheeling {hand}")
    return f"{', '.join(parts)}."
