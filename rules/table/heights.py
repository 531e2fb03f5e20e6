"""Sight by height: whether a line from one figure's eyes to another's head passes over something."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Heights:
    """Inches above the ground that each thing stands on."""

    figures: float
    units: frozenset[tuple[str, float]] = frozenset()  # those whose figures differ, by id
    kinds: frozenset[tuple[str, float]] = frozenset()  # of terrain
