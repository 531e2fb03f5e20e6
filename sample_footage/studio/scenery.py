"""The table and everything on it that never moves."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely
from shapely import Point, Polygon
from shapely.geometry.base import BaseGeometry

from sample_footage.studio.ground import BORDER
from sample_footage.studio.shapes import (
    GROUND,
    Floats,
    Mesh,
    ball,
    box,
    colour,
    join,
    rod,
    sheet,
    skin,
    solid,
)
from sample_footage.studio.troops import BLACK, PAPER, STEEL, WOOD, Toml

SNOW, STONE = colour("#eef1f5"), colour("#85827b")
SLOPE = 1.25  # inches of hillside outside the flat top, for each inch of height
Chance = np.random.Generator


def fir(chance: Chance, snowy: bool) -> Mesh:
    height, spread = chance.uniform(2.8, 4.4), chance.uniform(1.0, 1.45)
    count = 900
    level, turn = chance.uniform(0.12, 1, count), chance.integers(0, 13, count) * 2 * np.pi / 13
    turn += chance.normal(0, 0.1, count) + np.floor(level * 6)
    reach = spread * (1.03 - level) * np.sqrt(chance.uniform(0.1, 1, count))
    root = np.stack([reach * np.cos(turn), reach * np.sin(turn), level * height - reach * 0.3], axis=1)
    turn += chance.normal(0, 0.45, count)
    out = np.stack([np.cos(turn), np.sin(turn), chance.uniform(-0.7, -0.1, count)], axis=1)
    side = np.stack([-np.sin(turn), np.cos(turn), chance.normal(0, 0.3, count)], axis=1)
    sprigs = np.stack([root - side * 0.08, root + side * 0.08, root + out * 0.34], axis=1)
    paints = colour("#35593c") * chance.uniform(0.45, 1.6, (count, 1))
    if snowy:
        paints[chance.random(count) < 0.14 + 0.25 * level] = SNOW
    needles = solid(sprigs.reshape(-1, 3), np.arange(count * 3).reshape(-1, 3), paints)
    return join([needles, rod((0, 0, 0.3), (0, 0, height * 0.9), spread * 0.55, colour("#213626"), 0.01)])


def boughs(chance: Chance, start: Floats, along: Floats, radius: float) -> Iterator[Mesh]:
    """A bare tree."""
    yield rod(start, start + along, radius, colour("#5b4b3e"), radius * 0.65)
    if radius > 0.018:
        for _ in range(3):
            shoot = along * 0.62 + chance.normal(0, 0.36, 3) * np.linalg.norm(along) * (1, 1, 0.3)
            yield from boughs(chance, start + along * chance.uniform(0.7, 1), shoot, radius * 0.58)


def leafy_tree(chance: Chance) -> Mesh:
    green = colour("#55772f") * chance.uniform(0.7, 1.3, 3) ** 0.5
    places = chance.normal(0, 1, (130, 3))
    places *= chance.uniform(0.6, 1.15, (130, 1)) / np.linalg.norm(places, axis=1, keepdims=True)
    leaves = [
        ball(place + np.array((0, 0, 2.1)), chance.uniform(0.14, 0.3, 3), green * chance.uniform(0.5, 1.5), 6)
        for place in places
    ]
    return join([rod((0, 0, 0), (0, 0, 2), 0.12, WOOD), *leaves])


def scatter(area: BaseGeometry, gap: float, tries: int, chance: Chance) -> list[Floats]:
    """Random places in an area, no two nearer than `gap`."""
    if area.is_empty:
        return []
    tried = chance.uniform(area.bounds[:2], area.bounds[2:], (tries, 2))
    places: list[Floats] = []
    for place in tried[shapely.contains_xy(area, *tried.T)]:
        if not places or np.linalg.norm(place - places, axis=1).min() > gap:
            places.append(place)
    return places


def woods(area: BaseGeometry, chance: Chance, snowy: bool) -> Iterator[Mesh]:
    for x, y in scatter(area.buffer(-0.6), 1.65, 600, chance):
        if not snowy:
            tree = leafy_tree(chance)
        elif chance.random() < 0.82:
            tree = fir(chance, snowy)
        else:
            tree = join(boughs(chance, np.zeros(3), np.array((0, 0, 1.2)), 0.11))
        yield tree.placed(x, y, chance.uniform(0, 360))


def hill(top: Polygon, height: float, chance: Chance) -> Iterator[Mesh]:
    """The outline is the flat top. The slope lies outside it."""
    foot = top.buffer(height * SLOPE).exterior
    outer = shapely.line_interpolate_point(foot, np.linspace(0, 1, 160, endpoint=False), normalized=True)
    inner = shapely.get_coordinates(shapely.shortest_line(top, outer))[::2]
    reach = shapely.get_coordinates(outer) - inner
    rings = [
        np.column_stack(
            [inner + reach * share, np.full(160, height * np.cos(share * np.pi / 2) ** 2 - 0.001)]
        )
        for share in np.linspace(0.001, 1, 10)
    ]
    yield skin(np.array(rings), GROUND)
    for triangle in shapely.get_parts(shapely.constrained_delaunay_triangles(top.buffer(0.01))):
        yield sheet([(x, y, height) for x, y in triangle.exterior.coords[:3]], GROUND)
    for i in np.flatnonzero(np.sin(np.arange(160) * 0.16) + chance.normal(0, 0.6, 160) > 0.1):
        stone = rock(chance, chance.uniform(0.12, 0.4))
        x, y, z = rings[chance.integers(3, 8)][i]
        yield stone.placed(x, y, z=z)


def rock(chance: Chance, size: float) -> Mesh:
    stone = ball((0, 0, 0), chance.uniform(0.6, 1.2, 3) * size, STONE * chance.uniform(0.5, 1.3), 6)
    rough = stone.points + chance.normal(0, size * 0.1, stone.points.shape)
    return solid(rough, stone.faces, stone.colours).placed(0, 0, chance.uniform(0, 360))


def tuft(chance: Chance, paint: Floats, height: float) -> Mesh:
    roots = chance.normal(0, 0.05, (24, 1, 3)) * (1, 1, 0) + [
        (-0.015, 0, 0),
        (0.015, 0.01, 0),
        (0, 0, height),
    ]
    roots[:, 2] += chance.normal(0, 0.12, (24, 3))
    return solid(
        roots.reshape(-1, 3), np.arange(72).reshape(-1, 3), paint * chance.uniform(0.6, 1.4, (24, 1))
    )


def squared(area: Polygon) -> tuple[float, float, tuple[float, float, float]]:
    """The width, length and pose of the smallest rectangle round an area, with its length along +y."""
    a, b, c = np.array(shapely.get_coordinates(area.minimum_rotated_rectangle)[:3])
    short, long = sorted((b - a, c - b), key=lambda side: float(np.hypot(*side)))
    return (
        np.hypot(*short),
        np.hypot(*long),
        (area.centroid.x, area.centroid.y, np.degrees(np.arctan2(*long))),
    )


def house(area: Polygon, chance: Chance, snowy: bool) -> Mesh:
    width, length, pose = squared(area)
    x, y, eaves, ridge = width / 2, length / 2, 1.5, 1.5 + width * 0.38
    walls, roof = (colour("#6b4a2e"), colour("#8a7248")) if snowy else (colour("#c9bda3"), colour("#62666b"))
    parts = [box((0, 0, eaves / 2), (width - 0.3, length - 0.3, eaves), walls)]
    parts += [box((x * 0.3, y * 0.4, ridge), (0.42, 0.42, 0.7), colour("#8d5a48"))]
    parts += [box((x * 0.3, y * 0.4, ridge + 0.35), (0.26, 0.26, 0.02), BLACK)]
    parts += [rod((0, -y, ridge + 0.03), (0, y, ridge + 0.03), 0.1, roof * 0.5)]
    for side in (-1, 1):
        end = side * (y - 0.15)
        parts.append(sheet([(-x, end, eaves), (x, end, eaves), (0, end, ridge)], walls))
        for along in np.arange(0.8 - y, y - 0.5, 1.2):
            parts.append(box((side * (x - 0.15), along, 0.85), (0.04, 0.4, 0.45), BLACK))
        for along in np.arange(-y, y + 0.01, 0.15):
            top, low = np.array((0, along, ridge)), np.array((side * x, along, eaves))
            parts.append(rod(top, low, 0.085, roof * chance.uniform(0.7, 1.2)))
            if snowy:
                shares = (
                    chance.normal(0.12, 0.03),
                    0.72 + 0.1 * np.sin(along * 2.5 + side) + chance.normal(0, 0.02),
                )
                upper, lower = (top + (low - top) * share + (0, 0, 0.03) for share in shares)
                parts.append(rod(upper, lower, 0.16, SNOW))
    return join(parts).placed(*pose)


def stonework(area: BaseGeometry, chance: Chance, paint: Floats) -> Iterator[Mesh]:
    for level in (0.12, 0.36, 0.58):
        for x, y in scatter(area.buffer(-0.05), 0.24, 3000, chance):
            stone = rock(chance, 0.21)
            yield solid(stone.points, stone.faces, paint * chance.uniform(0.6, 1.4)).placed(x, y, z=level)


def track(points: list[list[float]]) -> Iterator[Mesh]:
    for start, end in pairwise(np.array(points)):
        length = float(np.hypot(*(end - start)))
        parts = [box((0, y, 0.02), (1.5, 0.18, 0.04), WOOD) for y in np.arange(0.2, length, 0.45)]
        parts += [box((x, length / 2, 0.06), (0.07, length, 0.05), STEEL * 0.35) for x in (-0.45, 0.45)]
        yield join(parts).placed(start[0], start[1], np.degrees(np.arctan2(*(end - start))))


def planks(area: Polygon, chance: Chance) -> Mesh:
    width, length, pose = squared(area)
    boards = np.arange(0.15 - length / 2, length / 2, 0.3)
    deck = [box((0, y, 0.005), (width, 0.27, 0.01), WOOD * chance.uniform(1.2, 2.4)) for y in boards]
    rails = [box((side * width / 2, 0, 0.25), (0.14, length, 0.5), WOOD) for side in (-1, 1)]
    return join(deck + rails).placed(*pose)


def die(paint: Floats, score: int) -> Mesh:
    pairs = [(-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0)][: score // 2 * 2] + [(0, 0)] * (score % 2)
    pips = [ball((x * 0.17, y * 0.17, 0.63), (0.06, 0.06, 0.01), PAPER) for x, y in pairs]
    return join([box((0, 0, 0.315), (0.63, 0.63, 0.63), paint), *pips])


def furniture(width: float, depth: float, chance: Chance) -> Iterator[Mesh]:
    """The table and floor, with dice and a pack of cards at the table's ends."""
    yield box((width / 2, depth / 2, -0.75), (width + 2 * BORDER[0], depth + 2 * BORDER[1], 1.5), GROUND)
    yield box((width / 2, depth / 2, -31), (900, 900, 1), colour("#45403c"))
    for x, y, code in ((-4.5, depth * 0.25, "#24479c"), (width + 4.5, depth * 0.7, "#a82424")):
        for place in scatter(Point(x, y).buffer(2.6), 1.1, 9, chance):
            yield die(colour(code), int(chance.integers(1, 7))).placed(
                place[0], place[1], chance.uniform(0, 90)
            )
    for card in range(8):
        face = [
            box((0, 0, 0), (2.5, 3.5, 0.05), PAPER),
            box((0, 0, 0.01), (2.2, 3.2, 0.04), colour("#7e2230")),
        ]
        yield join(face).placed(-4.5, depth * 0.65, chance.normal(10, 4), z=0.03 + card * 0.06)


def scenery(setup: Toml, scene: Toml, trodden: BaseGeometry) -> Mesh:
    """Nothing is planted on `trodden`, where troops stand or pass."""
    chance, snowy = np.random.default_rng(1812), scene["season"] == "winter"
    width, depth = setup["table"]["size"]
    parts = list(furniture(width, depth, chance))
    for anchor in setup["anchors"]:
        trodden |= Point(anchor["at"]).buffer(anchor["size"] * 1.4)
    field = shapely.box(0.5, 0.5, width - 0.5, depth - 0.5) - trodden
    for piece in setup.get("terrain", ()):
        area = Polygon(piece["outline"])
        match piece["kind"]:
            case "woods":
                parts += woods(area - trodden, chance, snowy)
            case "hill":
                parts += hill(area, piece["height"], chance)
            case "building":
                parts.append(house(area, chance, snowy))
            case "wall":
                parts += stonework(area, chance, STONE)
            case "earthwork":
                parts += stonework(area - area.buffer(-0.5) - trodden.buffer(-0.9), chance, colour("#96794c"))
            case "bridge":
                parts.append(planks(area, chance))
            case "crops":
                stalks = scatter(area - trodden.buffer(-0.5), 0.3, 3000, chance)
                parts += [tuft(chance, colour("#b9a845"), 0.7).placed(x, y) for x, y in stalks]
        field -= area
    parts += track(scene.get("track", []))
    for x, y in scatter(field, 4, 70, chance):
        for dx, dy in chance.normal(0, 0.55, (chance.integers(1, 8), 2)):
            if field.contains(Point(x + dx, y + dy)):
                grass = tuft(chance, colour("#a08a55" if snowy else "#5d7631"), 0.25)
                parts.append((rock(chance, 0.16) if chance.random() < 0.2 else grass).placed(x + dx, y + dy))
    return join(parts)
