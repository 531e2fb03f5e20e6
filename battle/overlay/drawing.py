"""Turns a scene into the display list."""

import math
from collections.abc import Iterator
from dataclasses import replace

import shapely

from battle.overlay import palette
from battle.overlay.labels import Bounds, Wanted, place_labels
from battle.overlay.palette import INK, PAPER, tint
from battle.overlay.scene import Ghost, Scene
from battle.overlay.shapes import Circle, Polygon, Polyline, Shape
from rules.marks import Mark, rings
from rules.offers import Figure, UnitCard
from rules.table.pieces import Place, Point, Stand
from rules.table.ranges import heading
from vision.overhead import MARGIN

CRAMPED = 8.0  # pixels to the inch, as for a whole table on a phone
SAME_PLACE = 0.5  # inches within which an area that is marked twice is named once
FIGURE = 0.2  # the radius of a drawn figure, in inches


def draw(scene: Scene, scale: float, window: Bounds | None = None) -> list[Shape]:
    """The shapes from back to front. Strokes and labels are sized for `scale` pixels to the inch.

    Where only a `window` of the table will be shown, labels keep inside it.
    """
    pixel = 1 / scale
    scene = replace(
        scene, marks=[mark for at, mark in enumerate(scene.marks) if mark not in scene.marks[:at]]
    )
    shapes = list(_ground(scene, pixel))
    for mark in scene.marks:
        if _is_ground(mark):
            shapes += _mark(mark, scene, pixel)
    for ghost in scene.ghosts:
        shapes += _ghost(ghost, scene, pixel)
    cards = {card.id: card for card in scene.cards}
    for stand in scene.table.placed:
        shapes += _stand(stand, cards.get(stand.unit), scene, pixel)
    for mark in scene.marks:
        if not _is_ground(mark):
            shapes += _mark(mark, scene, pixel)
    bounds = [stand.footprint.bounds for stand in scene.table.placed] + list(_along_lines(scene, pixel))
    window = window or (-MARGIN, -MARGIN, scene.table.size[0] + MARGIN, scene.table.size[1] + MARGIN)
    return shapes + place_labels(list(_labels(scene, roomy=scale >= CRAMPED)), bounds, window, pixel)


def _is_ground(mark: Mark) -> bool:
    """Areas lie under the troops, but for one that picks out the stands that were hit."""
    return mark.shape == "area" and mark.purpose != "hit"


def _ground(scene: Scene, pixel: float) -> Iterator[Shape]:
    table = scene.table
    if scene.drawn:
        width, depth = table.size
        yield Polygon(rings=rings(table.shape), fill=tint(palette.CLOTH), stroke=tint(INK, 0.5), width=pixel)
        feet: list[list[Point]] = [[(x, 0), (x, depth)] for x in range(12, math.ceil(width), 12)]
        feet += [[(0, y), (width, y)] for y in range(12, math.ceil(depth), 12)]
        yield from (Polyline(points=foot, stroke=tint(INK, 0.08), width=pixel) for foot in feet)
    for piece in sorted(table.terrain, key=lambda piece: -piece.shape.area):
        colour = palette.terrain_colour(piece.kind)
        fill = tint(colour, 0.6 if scene.drawn else 0.07)
        yield Polygon(rings=rings(piece.shape), fill=fill, stroke=tint(colour, 0.9), width=1.25 * pixel)
    if scene.dead_ground is not None:
        yield Polygon(rings=rings(scene.dead_ground), fill=tint(INK, 0.3))


def _stand(stand: Stand, card: UnitCard | None, scene: Scene, pixel: float) -> Iterator[Shape]:
    colour = scene.colours.get(card.side, palette.GREY) if card else palette.GREY
    outline, chosen = rings(stand.footprint), stand.unit in scene.chosen
    spent = card is not None and card.acted and not chosen
    halo = tint(palette.YELLOW) if chosen else tint(PAPER, 0.7)
    yield Polygon(rings=outline, stroke=halo, width=(6 if chosen else 3) * pixel, stand=stand.id)
    yield Polygon(
        rings=outline,
        fill=tint(colour, (0.8 if scene.drawn else 0.16) * (0.5 if spent else 1)),
        stroke=tint(colour),
        width=1.6 * pixel,
        dash=3 * pixel if stand.id in scene.doubts else 0,
        stand=stand.id,
    )
    front, point = stand.size[1] / 2, min(0.3, stand.size[0] / 4, 9 * pixel)
    nose = [stand.at.offset(-point, front), stand.at.offset(0, front + point), stand.at.offset(point, front)]
    yield Polygon(rings=[_round(nose)], fill=tint(colour), stand=stand.id)
    for figure in card.figures if card else ():
        if figure.stand == stand.id and figure.number < stand.figures:
            yield from _figure(stand, figure, scene.drawn, pixel)


def _figure(stand: Stand, figure: Figure, drawn: bool, pixel: float) -> Iterator[Shape]:
    """A cross for the dead and a ringed dot for the wounded. The unhurt are drawn only where no picture shows them."""
    spot = Place(*stand.figure(figure.number), stand.at.facing)
    horse = figure.kind == "horse"
    x, y = _round([spot.offset(0, -min(2 * FIGURE, stand.size[1] / 3)) if horse else spot.point])[0]
    radius = min(FIGURE * (0.75 if horse else 1), 0.4 * stand.size[0] * stand.ranks / stand.figures)
    if figure.hits >= figure.lives:
        cross = _round(
            [
                (x - radius, y - radius),
                (x + radius, y + radius),
                (x, y),
                (x - radius, y + radius),
                (x + radius, y - radius),
            ]
        )
        yield Polyline(points=cross, stroke=tint(PAPER), width=radius * 0.9, stand=stand.id)
        yield Polyline(points=cross, stroke=tint(INK), width=radius * 0.45, stand=stand.id)
    elif figure.hits:
        edge = min(pixel, radius / 2)
        yield Circle(
            centre=(x, y),
            radius=radius * 0.8,
            fill=tint(palette.ORANGE),
            stroke=tint(INK),
            width=edge,
            stand=stand.id,
        )
    elif drawn:
        yield Circle(centre=(x, y), radius=radius * 0.7, fill=tint(PAPER, 0.9), stand=stand.id)


def _ghost(ghost: Ghost, scene: Scene, pixel: float) -> Iterator[Shape]:
    colour, outline = palette.GREEN if ghost.filled else palette.PURPLE, rings(ghost.stand.footprint)
    if ghost.filled:
        yield Polygon(rings=outline, fill=tint(colour, 0.35), stroke=tint(colour), width=7 * pixel)
        return
    yield Polygon(rings=outline, fill=tint(PAPER, 0.45), stroke=tint(colour), width=2 * pixel, dash=4 * pixel)
    yield Polyline(
        points=_round([ghost.stand.at.point, ghost.stand.front]), stroke=tint(colour), width=2 * pixel
    )
    if (real := scene.table.stands.get(ghost.stand.id)) and real.in_play and real.place:
        way = _round([ghost.stand.at.point, real.at.point])
        yield Polyline(points=way, stroke=tint(colour, 0.7), width=pixel, dash=3 * pixel)


def _mark(mark: Mark, scene: Scene, pixel: float) -> Iterator[Shape]:
    colour = scene.colours.get(mark.side or "") or palette.MARKS[mark.purpose]
    if not mark.points or not mark.points[0]:
        return
    if _is_ground(mark):
        dash = 5 * pixel if mark.purpose in ("range", "reach", "secret", "ghost") else 0
        fill = tint(colour, 0.06 if mark.purpose == "range" else 0.2)
        yield Polygon(rings=mark.points, stroke=tint(PAPER, 0.55), width=3 * pixel)
        yield Polygon(rings=mark.points, fill=fill, stroke=tint(colour), width=1.5 * pixel, dash=dash)
    elif mark.shape == "area":
        yield Polygon(rings=mark.points, stroke=tint(INK, 0.8), width=5 * pixel)
        yield Polygon(rings=mark.points, fill=tint(colour, 0.5), stroke=tint(colour), width=2.5 * pixel)
    elif mark.shape == "spot":
        for stroke, width in ((tint(INK, 0.8), 4.5), (tint(colour), 2.5)):
            yield Circle(
                centre=mark.points[0][0], radius=max(0.34, 5 * pixel), stroke=stroke, width=width * pixel
            )
    elif mark.purpose == "boundary":
        yield Polyline(points=mark.points[0], stroke=tint(PAPER, 0.55), width=3 * pixel)
        yield Polyline(points=mark.points[0], stroke=tint(colour, 0.7), width=1.2 * pixel, dash=3 * pixel)
    elif mark.purpose == "limit":
        for stroke, width in ((tint(INK, 0.7), 3.2), (tint(colour), 1.6)):
            yield Polyline(points=mark.points[0], stroke=stroke, width=width * pixel)
    else:
        runs = [mark.points[0], *_tips(mark, pixel)]
        for stroke, width in ((tint(INK, 0.8), 4.5), (tint(colour), 2.5)):
            yield from (Polyline(points=run, stroke=stroke, width=width * pixel) for run in runs)


def _tips(mark: Mark, pixel: float) -> list[list[Point]]:
    """A bar across each end of a tape, and an arrowhead on a shot or a trail."""
    points = mark.points[0]
    if len(set(points)) < 2:
        return []
    start, end = (
        Place(*points[0], heading(points[0], points[1])),
        Place(*points[-1], heading(points[-2], points[-1])),
    )
    if mark.purpose == "tape":
        return [_round([tip.offset(-6 * pixel, 0), tip.offset(6 * pixel, 0)]) for tip in (start, end)]
    if mark.purpose in ("fire", "trail", "melee"):
        return [_round([end.offset(-5 * pixel, -9 * pixel), end.point, end.offset(5 * pixel, -9 * pixel)])]
    return []


def _along_lines(scene: Scene, pixel: float) -> Iterator[Bounds]:
    """Little boxes along each measured line, which labels keep off."""
    for mark in scene.marks:
        if (
            mark.purpose in ("tape", "limit", "fire")
            and mark.shape == "line"
            and len(set(mark.points[0])) > 1
        ):
            line = shapely.LineString(mark.points[0])
            for x, y in shapely.get_coordinates(line.segmentize(max(6 * pixel, line.length / 200))).tolist():
                yield x - 3 * pixel, y - 3 * pixel, x + 3 * pixel, y + 3 * pixel


def _labels(scene: Scene, *, roomy: bool) -> Iterator[Wanted]:
    """In order of importance. On a cramped view, only the units that matter just now are named."""
    table = scene.table
    texts = [mark for mark in scene.marks if mark.text and mark.points and mark.points[0]]
    yield from (_mark_label(mark, scene) for mark in texts if not _is_ground(mark))
    pressing = {card.id for card in scene.cards if card.ready} | scene.chosen | scene.captions.keys()
    name_all = roomy or (scene.drawn and not pressing)  # a map has no miniatures to know them by
    for card in sorted(
        scene.cards, key=lambda card: (card.id not in scene.chosen, card.id not in scene.captions)
    ):
        if (stands := table.of(card.id)) and (name_all or card.id in pressing):
            doubt = next((scene.doubts[stand.id] for stand in stands if stand.id in scene.doubts), "")
            text = " · ".join(
                filter(
                    None, (card.name[:28], scene.captions.get(card.id, card.brief if roomy else ""), doubt)
                )
            )
            left, near, right, far = shapely.total_bounds([stand.footprint for stand in stands]).tolist()
            colour = scene.colours.get(card.side, palette.GREY)
            yield Wanted(
                text, (left, near, right, far), colour, stand=stands[0].id, essential=card.id in scene.chosen
            )
    areas = [_mark_label(mark, scene) for mark in texts if _is_ground(mark)]
    for number, label in enumerate(areas):
        if not any(
            math.dist(label.about, earlier.about) < SAME_PLACE and earlier.text.startswith(label.text)
            for earlier in areas[:number]
        ):
            yield label
    names = {card.id: card.name for card in scene.cards}
    for unit, ghost in {
        g.stand.unit: g for g in scene.ghosts if not g.filled and not table.of(g.stand.unit)
    }.items():
        if unit in names:
            yield Wanted(names[unit], ghost.stand.footprint.bounds, palette.PURPLE, unit=unit)
    for piece in table.terrain:
        nested = any(other is not piece and other.shape.covers(piece.shape) for other in table.terrain)
        if roomy and (piece.name or (scene.drawn and not nested)):
            x, y = piece.shape.representative_point().coords[0]
            yield Wanted(
                piece.name or piece.kind.replace("-", " "), (x, y, x, y), PAPER, palette.GREY, centred=True
            )


def _mark_label(mark: Mark, scene: Scene) -> Wanted:
    """Beside the middle of a line, or on the furthest part of an area's edge that lies on the table."""
    points = mark.points[0]
    if mark.shape == "area" and mark.purpose in ("secret", "hit"):  # a label would hide it
        about = shapely.MultiPoint(points).bounds
        return Wanted(mark.text, about, INK, essential=mark.purpose == "hit", unit=mark.unit)
    if mark.shape == "area":
        width, depth = scene.table.size
        if mark.purpose == "range":  # an arc that runs off the table has no corner on it but its point
            edge = shapely.LineString([*points, points[0]]).segmentize(1)
            points = [(x, y) for x, y in shapely.get_coordinates(edge).tolist()]
        on_table = [
            point for point in points if 1 < point[0] < width - 1 and 1 < point[1] < depth - 1
        ] or points
        x, y = max(on_table, key=lambda point: point[1])
    elif len(set(points)) > 1:
        x, y = shapely.LineString(points).interpolate(0.5, normalized=True).coords[0]
    else:
        x, y = points[0]
    return Wanted(mark.text, (x, y, x, y), INK, centred=mark.shape == "area", essential=mark.shape != "area")


def _round(points: list[Point]) -> list[Point]:
    return [(round(x, 3), round(y, 3)) for x, y in points]
