"""What there is to draw, already cut down to what one seat may see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from shapely.geometry.base import BaseGeometry

from rules.marks import Mark
from rules.offers import UnitCard
from rules.table.pieces import Stand
from rules.table.table import Table


@dataclass(frozen=True)
class Ghost:
    """Where a stand was, or should go."""

    stand: Stand
    filled: bool = False  # the real one is there


@dataclass(frozen=True)
class Scene:
    table: Table
    cards: Sequence[UnitCard]
    colours: Mapping[str, str]  # by side
    marks: Sequence[Mark] = ()
    drawn: bool = False  # there is no picture under it, so the ground and figures are drawn too
    ghosts: Sequence[Ghost] = ()
    doubts: Mapping[str, str] = field(default_factory=dict)  # a word for each stand that is not in view
    chosen: frozenset[str] = frozenset()  # units that stand out, and are named first
    captions: Mapping[str, str] = field(default_factory=dict)  # by unit, in place of its brief
    dead_ground: BaseGeometry | None = None
