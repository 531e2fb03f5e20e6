"""Dividing figures, rounds and the like."""


def evenly(total: int, parts: int) -> list[int]:
    """Shares as nearly equal as they can be, the larger first."""
    return [total // parts + (number < total % parts) for number in range(parts)]
