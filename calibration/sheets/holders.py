"""Tabs, sabots and wide flags: card that carries a stand's tags. The stand sits on it, so no figure is glued."""

from dataclasses import replace

from shapely import Polygon, box, union_all
from shapely.geometry.base import BaseGeometry

from calibration.mounts import RAISED, TRIM
from calibration.sheets.labels import is_behind, label, slim_flag
from calibration.sheets.piece import Piece, Stroke, Words, joined
from calibration.sheets.stands import StandTag, TaggedStand

_STRIP = 0.14  # behind a tab, for the name
_WALL = 0.2  # of a sabot
_PLAY = 0.015  # between a stand and its sabot's walls
_BRACE = 0.3  # of a flag's wings, at the top
_SLID_UNDER = {"label": label, "slim-flag": slim_flag}


def holders(stand: TaggedStand, family: str, largest: tuple[float, float]) -> list[Piece]:
    """A card for each label and flag, and one for all of a stand's other tags. Too large for the page, loose tags."""
    made, flat = [], []
    for each in stand.tags:
        if each.style in _SLID_UNDER and is_behind(stand, each, family):
            made.append((_SLID_UNDER[each.style](stand, each, family), [each]))
        elif each.height >= RAISED:
            made.append((_flag(stand, each, family), [each]))
        else:
            flat.append(each)
    if flat:
        made.append((_base(stand, flat, family), flat))
    pieces = []
    for piece, tags in made:
        fits = piece.size[0] <= largest[0] and piece.size[1] <= largest[1]
        pieces += [piece] if fits else [_loose(stand, each, family) for each in tags]
    return pieces


def _base(stand: TaggedStand, flat: list[StandTag], family: str) -> Piece:
    """A card the shape of the stand, reaching out to each tag."""
    sabot = any(each.style == "sabot" for each in flat)
    x, y = (side / 2 + _PLAY * sabot for side in stand.size)
    footprint = stand.footprint(_PLAY * sabot)
    parts: list[BaseGeometry] = [box(-x, -y, x, y) if sabot else footprint]
    words, lines = [], []
    for each in flat:
        left, bottom, right, top = each.tag.square(family, TRIM).bounds
        middle, across = (left + right) / 2, (right - left) / 2
        strip = top + _STRIP / 2 - 0.01 if bottom >= y else bottom - _STRIP / 2 + 0.01
        panel = box(left, min(bottom, strip - _STRIP / 2), right, max(top, strip + _STRIP / 2))
        root = box(-across, -across, across, across).intersection(footprint)
        neck = panel.union(root).convex_hull
        behind = top <= -y and left < x and right > -x
        if sabot and behind:  # a tab wider than its stand must leave room for the side walls
            neck = neck.intersection(box(min(left, -x), panel.bounds[1], max(right, x), -y))
        parts.append(neck)
        words.append(Words(f"▲ {stand.unit} · {each.tag.id}", (middle, strip), 2 * across - 0.06, 6))
    covered = union_all(parts[1:])
    if sabot:
        reach, back = covered.bounds, min(0.06 - y, 0.0)  # the side walls stop short of the rear ones
        walls = [
            (box(-x, y, x, y + _WALL), ((-x, y), (x, y))),
            (box(-x - _WALL, back, -x, y), ((-x, back), (-x, y))),
            (box(x, back, x + _WALL, y), ((x, back), (x, y))),
        ]
        for start, stop in ((-x, reach[0] - 0.08), (reach[2] + 0.08, x)):  # rear stops beside the tab
            if stop - start > _WALL:
                walls.append((box(start, -y - _WALL, stop, -y), ((start, -y), (stop, -y))))
        for wall, fold in walls:
            if wall.intersection(covered).area < 1e-6:
                parts.append(wall)
                lines.append(Stroke(fold, "fold"))
    if sabot and not stand.curved:
        lines.append(Stroke(((max(-x, reach[0]), -y), (min(x, reach[2]), -y)), "guide"))
    else:
        lines.append(Stroke(tuple((a, b) for a, b in footprint.exterior.coords), "guide"))
    if not any(each.tag.square(family).intersection(footprint).area > 0.02 for each in flat):
        words += _foot_words(stand, 0.0, 0.0, 0)
    tags = tuple(each.tag for each in flat)
    return Piece(stand.id, "sabot" if sabot else "tab", joined(parts), tags, tuple(lines), tuple(words))


def _flag(stand: TaggedStand, raised: StandTag, family: str) -> Piece:
    """A strip folded into a C with the print outside. From the page's top: the tag, the mast, the foot."""
    x, y = (side / 2 for side in stand.size)
    left, bottom, right, top = raised.tag.square(family, TRIM).bounds
    rear = min(-y, bottom)
    ground = rear - raised.height
    # The foot is folded under, so its front is at the bottom of the page.
    centre = ground + rear
    foot = box(min(-x, left), centre - y, max(x, right), ground)
    wings = [
        Polygon(
            [
                (edge, rear),
                (edge + way * _BRACE, rear),
                (edge + way * 0.08, ground + 0.08),
                (edge, ground + 0.08),
            ]
        )
        for edge, way in ((left, -1), (right, 1))
    ]
    lines = [Stroke(((left, level), (right, level)), "fold") for level in (rear, ground)]
    lines += [Stroke(((edge, rear), (edge, ground + 0.08)), "fold") for edge in (left, right)]
    lines.append(Stroke(((-x, centre - y), (-x, centre + y), (x, centre + y), (x, centre - y)), "guide"))
    middle, across, step = (left + right) / 2, right - left - 0.08, min(0.17, raised.height / 4)
    words = [
        Words(text, (middle, rear - raised.height / 2 + row * step), across, min(points, step * 60))
        for row, text, points in ((1, "▲ front", 6), (0, stand.unit, 8), (-1, f"tag {raised.tag.id}", 6))
    ]
    words += _foot_words(stand, 0.0, centre, 180)
    outline = joined([box(left, ground, right, top), foot, *wings])
    return Piece(stand.id, "flag", outline, (raised.tag,), tuple(lines), tuple(words))


def _loose(stand: TaggedStand, each: StandTag, family: str) -> Piece:
    tag = replace(each.tag, at=(0.0, 0.0))
    _, bottom, right, top = tag.square(family, TRIM).bounds
    half, (x, y) = max(right, 0.9), each.tag.at
    place = f"{abs(x):g} in {'left' if x < 0 else 'right'}, {abs(y):g} {'back' if y < 0 else 'forward'}"
    rows = (f"▲ {stand.unit} · {tag.id}", f"{place}, {each.height:g} up")
    words = (Words(row, (0.0, bottom - 0.08 - _STRIP * n), 2 * half - 0.06, 6) for n, row in enumerate(rows))
    return Piece(
        stand.id, "loose", box(-half, bottom - 2 * _STRIP - 0.04, half, top), (tag,), (), tuple(words)
    )


def _foot_words(stand: TaggedStand, x: float, y: float, turn: float) -> list[Words]:
    width, step = stand.size[0] * (0.7 if stand.curved else 0.92), min(0.17, stand.size[1] / 4)
    way = -1 if turn else 1
    rows = ((1, "▲ front", 6), (0, stand.unit, 8), (-1, stand.id, 6))
    return [
        Words(text, (x, y + way * n * step), width, min(points, step * 60), turn) for n, text, points in rows
    ]
