"""Anchors: the tags at known places on the table."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Anchor:
    tag: int
    size: float
    at: tuple[float, float]
    # An edge card butts against the table's edge, so `at` is only a guess along this axis.
    slides: Literal["x", "y"] | None = None
