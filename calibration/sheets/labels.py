"""Labels and slim flags: tinted card that slides under a stand from behind, and stops against its rear edge."""

import math

from shapely import box, get_parts, line_merge, union_all

from calibration.mounts import NAME_STRIP, TRIM
from calibration.sheets.piece import Piece, Stroke, Words, joined
from calibration.sheets.stands import StandTag, TaggedStand

_NARROWEST, _WIDEST = 0.98, 1.6  # 25 and 40 mm. Between them a label is flush with its stand's sides.
_TONGUE = 0.4  # under the stand
_STOP = 0.15  # a snip at each side, behind which a corner is bent up
_FOOT = 0.8  # of a flag, under the stand
MAST, WING = 0.3, 0.2  # a flag's mast is a channel this wide and deep
_ROOF_NAME = 0.13
_ROUNDING = 0.002


def is_behind(stand: TaggedStand, each: StandTag, family: str) -> bool:
    """Whether a tag is clear of its stand's rear edge and on its centre line, as these holders need."""
    left, _, right, top = each.tag.square(family).bounds
    return top <= _ROUNDING - stand.size[1] / 2 and left < 0 < right


def label(stand: TaggedStand, each: StandTag, family: str) -> Piece:
    """A plain rectangle, so that neighbours on a sheet share their cuts. It is drawn in the stand's frame."""
    left, bottom, right, top = each.tag.square(family, TRIM).bounds
    rear, half = -stand.size[1] / 2, max(_half_width(stand), -left, right)
    name = rear - NAME_STRIP / 2 - 0.01
    if rear - (top - TRIM) < NAME_STRIP - _ROUNDING:
        name, bottom = bottom - NAME_STRIP / 2, bottom - NAME_STRIP
    tongue = min(_TONGUE, stand.size[1])
    outline = box(-half, bottom, half, rear + tongue)
    x, y = _stop(stand, half)
    lines = _rear_edge(stand, half, tongue)
    for side in (-1, 1):
        lines.append(Stroke(((side * half, y), (side * x, y)), "snip"))
        lines.append(Stroke(((side * x, y), (side * half, y - NAME_STRIP)), "fold"))
    words = [Words(stand.unit, (0.0, name), 2 * half - 1.5 * _STOP, 8), *_hidden_words(stand, each, tongue)]
    return Piece(
        stand.id, "label", outline, (each.tag,), tuple(lines), tuple(words), outline - stand.footprint()
    )


def slim_flag(stand: TaggedStand, each: StandTag, family: str) -> Piece:
    """A strip folded into a Z, with its roof behind the figures. From the page's top: foot, mast, roof."""
    rear, half, foot = -stand.size[1] / 2, _half_width(stand), min(_FOOT, stand.size[1])
    tag, eaves = each.tag.shifted(0, -each.height), rear - each.height
    left, bottom, right, _ = tag.square(family, TRIM).bounds
    inner, outer = MAST / 2, MAST / 2 + WING
    parts = box(-half, rear, half, rear + foot), box(-outer, eaves, outer, rear)
    outline = joined([*parts, box(left, bottom - _ROOF_NAME, right, eaves)])
    lines = _rear_edge(stand, half, foot)
    lines += [Stroke(((-inner, y), (inner, y)), "fold") for y in (rear, eaves)]
    for side in (-1, 1):
        lines.append(Stroke(((side * inner, rear), (side * inner, eaves)), "fold"))
        lines += [Stroke(((side * inner, y), (side * outer, y)), "snip") for y in (rear, eaves)]
    name = Words(stand.unit, ((left + right) / 2, bottom - _ROOF_NAME / 2 + 0.01), right - left - 0.06, 6)
    words = (name, *_hidden_words(stand, each, _TONGUE))
    return Piece(stand.id, "slim-flag", outline, (tag,), tuple(lines), words, outline - stand.footprint())


def _half_width(stand: TaggedStand) -> float:
    return (_NARROWEST if stand.curved else min(max(stand.size[0], _NARROWEST), _WIDEST)) / 2


def _stop(stand: TaggedStand, half: float) -> tuple[float, float]:
    """The point of the stand's edge that the right-hand stop touches. Two of them cradle a curve."""
    across, deep = stand.size[0] / 2, stand.size[1] / 2
    if not stand.curved:
        return min(half - _STOP, 0.85 * across), -deep
    x = min(half - _STOP, across * math.sqrt(1 - max(1 - _TONGUE / 2 / deep, 0.5) ** 2))
    return x, -deep * math.sqrt(1 - (x / across) ** 2)


def _rear_edge(stand: TaggedStand, half: float, under: float) -> list[Stroke]:
    """The part of the stand's outline that lies on the card, and a tick at its middle."""
    rear = -stand.size[1] / 2
    edge = stand.footprint().exterior & box(-half, rear - 1, half, rear + under)
    parts = get_parts(line_merge(union_all(edge)))
    tick = Stroke(((0, rear + 0.06), (0, rear - 0.03)), "guide")
    return [tick, *(Stroke(tuple((x, y) for x, y in part.coords), "dots") for part in parts)]


def _hidden_words(stand: TaggedStand, each: StandTag, under: float) -> list[Words]:
    """What the stand will cover."""
    rear, width = -stand.size[1] / 2, min(stand.size[0], _NARROWEST) * 0.8
    rows = ((0.75, f"▲ {stand.which or 'front'}"), (0.4, f"tag {each.tag.id}"))
    return [Words(text, (0.0, rear + share * under), width, min(6, 18 * under)) for share, text in rows]
