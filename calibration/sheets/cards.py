"""Anchor cards. One near the table's edge reaches it exactly, so it is laid without measuring."""

from shapely import box

from calibration.anchors import Anchor
from calibration.sheets.piece import Piece, Stroke, Tag, Words
from calibration.tags import family_named

_BORDER = 0.42  # around the tag, for words
_LONGEST_REACH = 1.6  # from the tag to the table's edge; a card any further in is laid by tape
_SIDES = (("left", "right"), ("near", "far"))


def anchor_card(anchor: Anchor, table: tuple[float, float], family: str) -> Piece:
    """Drawn as it lies, seen from the near side, with the tag's centre as the origin."""
    half = family_named(family).printed_size(anchor.size) / 2
    bounds = [[-half - _BORDER, half + _BORDER], [-half - _BORDER, half + _BORDER]]
    butts, measures, words = [], [], []
    for axis in (1, 0):
        gaps = anchor.at[axis], table[axis] - anchor.at[axis]
        end = int(gaps[1] < gaps[0])
        side, gap = _SIDES[axis][end], gaps[end]
        if anchor.slides == "xy"[axis]:
            measures.append(f"about {gap:.0f} in ({gap * 2.54:.0f} cm) from the {side} edge, by eye")
        elif 0 <= gap - half <= _LONGEST_REACH:
            bounds[axis][end] = gap if end else -gap
            butts.append(side)
            if gap - half > 0.25:
                words.append(_beside(f"▼ {side} edge of the table ▼", axis, end, gap - 0.11, half, True))
        else:
            measures.append(f"centre {gap:g} in ({gap * 2.54:.1f} cm) from the {side} edge")
    title = f"Anchor {anchor.tag}"
    if butts:
        title += f" · {' '.join(butts)} {'corner' if len(butts) == 2 else 'edge'}"
    # The words go on the side that is away from the table's edge.
    end = int("far" not in butts)
    rows = [title, "; ".join(measures)] if end else ["; ".join(measures), title]
    for row, out in zip(rows, (0.27, 0.12), strict=True):
        if row:
            words.append(_beside(row, 1, end, half + out, half, False, 9 if row == title else 6.5))
    (left, right), (bottom, top) = bounds
    ticks = [((x, 0.0), (x - 0.04 * side, 0.0)) for x, side in ((left, -1), (right, 1))]
    ticks += [((0.0, y), (0.0, y - 0.04 * side)) for y, side in ((bottom, -1), (top, 1))]
    return Piece(
        f"Anchor {anchor.tag}",
        "anchor",
        box(left, bottom, right, top),
        (Tag(anchor.tag, anchor.size, (0.0, 0.0)),),
        tuple(Stroke(tick, "guide") for tick in ticks),
        tuple(words),
    )


def _beside(
    text: str, axis: int, end: int, out: float, half: float, outward: bool, points: float = 7
) -> Words:
    """Words along one side of the tag. Outward ones have their feet on the card's edge."""
    away = out if end else -out
    turn = ((90, 270), (0, 180))[axis][end] if outward else 0
    return Words(text, (0.0, away) if axis else (away, 0.0), 2 * half + (0 if outward else 0.6), points, turn)
