"""What stands in the way of sight."""

from dataclasses import dataclass

# Obstacles are this much bigger than drawn, so no line slips between two that touch or along an edge.
HAIR = 1e-6


@dataclass(frozen=True)
class SightRules:
    woods_limit: float = 6.0
    woods: tuple[str, ...] = ("woods",)  # kinds that block beyond the limit
    solid: tuple[str, ...] = ("building", "hill")  # kinds that block unless an end is in or on them
    whole_line: bool = False  # the limit is on the whole length of a line that touches woods
    fog: float | None = None  # nothing is seen beyond this range
    see_through: frozenset[str] = frozenset()  # units that don't block
