"""The computer's move in words, for the player whose hands are to make it."""

import math
from collections.abc import Iterable, Mapping, Sequence

import shapely

from rules.table.moves import Places, put
from rules.table.pieces import Place, Stand, middle
from rules.table.ranges import bearing, heading, turn_between
from rules.table.table import Table
from rules.words import inches

IN_LINE = 12.0  # degrees off the line of a move, within which a unit serves as a landmark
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
    way, turns = bearing(start, end.point), abs(turn) > 15 and not movers[0].round
    opening = f"Move {who}"
    if turns and abs(turn) > 135:  # "straight back" would read as a retreat
        opening, way, turns = f"Turn {who} round and go", way - 180, False
    parts = [f"{opening} about {inches(round(far * 2) / 2)} {_WAYS[round(way / 45) % 8]}"]
    others = {unit: name for unit, name in names.items() if unit not in units and table.of(unit)}
    entered = (
        piece
        for piece in table.terrain
        if shapely.intersects_xy(piece.shape, *end.point)
        and not shapely.intersects_xy(piece.shape, *start.point)
    )
    landmarks = [f"to {piece.name or 'the ' + piece.kind.replace('-', ' ')}" for piece in entered][:1]
    touched = (other.unit for stand in after for other in table.near(stand.footprint, 0.1))
    landmarks += [f"touching {others[unit]}" for unit in touched if unit in others][:1]
    parts += landmarks or [f"towards {others[unit]}" for unit in _ahead(table, start, end, others)][:1]
    if turns:
        parts.append(f"wheeling {hand}")
    return f"{', '.join(parts)}."


def _ahead(table: Table, start: Place, end: Place, units: Iterable[str]) -> list[str]:
    """The units that lie further on along a move, the nearest first."""
    onward = Place(*end.point, heading(start.point, end.point))
    middles = {unit: middle(table.of(unit)).point for unit in units}
    in_line = [unit for unit, point in middles.items() if abs(bearing(onward, point)) < IN_LINE]
    return sorted(in_line, key=lambda unit: math.dist(end.point, middles[unit]))
