"""28 mm miniatures on their stands. Each model faces +y and stands on z = 0."""

import zlib
from typing import Any

import numpy as np

from sample_footage.studio.shapes import Floats, Mesh, ball, box, colour, join, prism, rod

Toml = dict[str, Any]  # a file, or one table of it

FLESH, STEEL, WOOD, BRASS = map(colour, ("#dba585", "#c4c8cc", "#5d3b22", "#d9ab45"))
BLACK, PAPER, HIDE, BLOOD = map(colour, ("#232323", "#f4f4f0", "#8a5f38", "#a51f1f"))
HORSES = [colour(code) for code in ("#6e4226", "#8b5330", "#3d2b22", "#7a4a2a", "#a9a39a")]
BASE = 0.1  # a stand's thickness


def headgear(dress: Toml, wounded: bool) -> list[Mesh]:
    hat, trim = colour(dress["hat"]), colour(dress["trim"])
    if wounded:
        return [ball((0, 0, 1.02), (0.105, 0.11, 0.08), PAPER), ball((0.04, 0.03, 1.07), 0.045, BLOOD)]
    return {
        "shako": [
            rod((0, 0, 1.02), (0, 0, 1.22), 0.09, hat, 0.115),
            ball((0, 0.1, 1.27), (0.045, 0.045, 0.08), trim),
        ],
        "bicorne": [ball((0, 0, 1.09), (0.24, 0.075, 0.11), hat), ball((0, 0.05, 1.2), 0.05, trim)],
        "helmet": [
            ball((0, 0, 1.05), (0.115, 0.13, 0.12), hat),
            ball((0, -0.04, 1.17), (0.035, 0.15, 0.06), trim),
        ],
        "cap": [ball((0, 0, 1.06), (0.125, 0.125, 0.08), hat)],
        "straw": [rod((0, 0, 1.03), (0, 0, 1.14), 0.2, hat, 0.01)],
    }[dress["headgear"]]


def man(dress: Toml, chance: np.random.Generator, wounded: bool = False, riding: bool = False) -> Mesh:
    coats = dress["coat"]
    coat = colour(coats[chance.integers(len(coats))]) * chance.uniform(0.85, 1.15)
    legs, trim = colour(dress["trousers"]), colour(dress["trim"])
    parts = [
        ball((0, 0, 0.7), (0.19, 0.135, 0.25), coat),
        rod((0, 0, 0.3), (0, 0, 0.65), 0.19, coat, 0.13),
        ball((0, 0.02, 0.98), 0.09, FLESH),
        *headgear(dress, wounded),
    ]
    for side in (-1, 1):
        foot = (side * 0.26, 0.1, 0.1) if riding else (side * 0.09, side * 0.12, 0.04)
        hand = (0.13 if side > 0 else 0.03, 0.17 if side > 0 else 0.26, 0.66)
        parts += [
            rod((side * 0.08, 0, 0.5), foot, 0.075, legs, 0.055),
            ball(foot, (0.055, 0.095, 0.05), BLACK),
            rod((side * 0.2, 0, 0.84), (side * 0.24, 0.07, 0.63), 0.065, coat),
            rod((side * 0.24, 0.07, 0.63), hand, 0.055, coat),
            ball(hand, 0.045, FLESH),
            ball((side * 0.2, 0, 0.89), (0.06, 0.055, 0.03), trim),
            rod((side * 0.12, 0.06, 0.9), (-side * 0.1, 0.14, 0.6), 0.02, PAPER),
        ]
    if not riding and dress.get("pack", True):
        parts += [box((0, -0.18, 0.74), (0.26, 0.12, 0.24), HIDE)]
        parts += [rod((-0.16, -0.18, 0.9), (0.16, -0.18, 0.9), 0.05, colour("#9a9a96"))]
    grip = np.array((0.15, 0.18, 0.66))
    lean = {"musket": (0.05, -0.2, 0.6), "levelled": (-0.12, 0.5, 0.3), "lance": (0.05, 0.6, 0.8)}
    if dress["arm"] in lean:
        reach = np.array(lean[dress["arm"]]) + chance.normal(0, 0.03, 3)
        parts += [rod(grip - reach * 0.5, grip + reach * 0.9, 0.028, WOOD, 0.02)]
        parts += [rod(grip + reach * 0.7, grip + reach * 1.25, 0.018, STEEL, 0.008)]
    else:
        parts += [rod(grip, grip + np.array((0.12, 0.35, 0.4)), 0.022, STEEL, 0.01)]
    return join(parts)


def rider(dress: Toml, chance: np.random.Generator) -> Mesh:
    hide = HORSES[chance.integers(len(HORSES))]
    parts = [
        ball((0, -0.08, 0.72), (0.2, 0.5, 0.2), hide, 14),
        ball((0, -0.38, 0.75), (0.2, 0.22, 0.2), hide),
        rod((0, 0.25, 0.76), (0, 0.52, 1.1), 0.15, hide, 0.085),
        rod((0, 0.48, 1.13), (0, 0.76, 0.95), 0.09, hide, 0.05),
        rod((0, 0.18, 0.92), (0, 0.5, 1.21), 0.04, BLACK),
        rod((0, -0.56, 0.84), (0.03, -0.74, 0.42), 0.04, BLACK, 0.06),
        ball((0, -0.1, 0.79), (0.245, 0.3, 0.18), colour(dress["trim"])),
        man(dress, chance, riding=True).placed(0, -0.03, z=0.45),
    ]
    for x in (-0.11, 0.11):
        for y in (-0.4, 0.25):
            parts.append(rod((x, y, 0.68), (x, y + chance.uniform(-0.15, 0.15), 0), 0.07, hide, 0.035))
    return join(parts)


def cannon(dress: Toml) -> Mesh:
    carriage = colour(dress.get("carriage", "#5c6b3a"))
    parts = [
        rod((0, -0.3, 0.56), (0, 0.85, 0.62), 0.115, colour(dress.get("barrel", "#d9ab45")), 0.075),
        ball((0, -0.34, 0.56), 0.07, BRASS),
        rod((-0.55, 0.1, 0.42), (0.55, 0.1, 0.42), 0.055, carriage),
        box((0, -1.0, 0.12), (0.36, 0.2, 0.12), carriage),
    ]
    turns = np.linspace(0, 2 * np.pi, 15)
    for side in (-1, 1):
        rim = [(side * 0.48, 0.1 + 0.4 * np.cos(turn), 0.42 + 0.4 * np.sin(turn)) for turn in turns]
        parts.append(rod((side * 0.15, 0.35, 0.5), (side * 0.13, -1.1, 0.08), 0.065, carriage))
        for i in range(14):
            parts.append(rod(rim[i], rim[i + 1], 0.042, BLACK))
            parts.append(rod((side * 0.48, 0.1, 0.42), rim[i], 0.02, carriage))
    return join(parts)


def vehicle(width: float, depth: float, dress: Toml) -> Mesh:
    """An armoured wagon or boat: a hull, a deckhouse, a turret and a funnel."""
    plate = colour(dress["coat"][0])
    afloat = dress["model"] == "boat"
    bow, stern = (0.05, 0.6) if afloat else (1, 1)
    hull = [(-stern, -1), (stern, -1), (1, -0.7), (1, 0.45), (bow, 1), (-bow, 1), (-1, 0.45), (-1, -0.7)]
    turret = min(width, depth) * 0.3
    return join(
        [
            prism(np.array(hull) * (width * 0.47, depth * 0.48), 0, 0.6, HIDE if afloat else plate * 0.7),
            box((0, -depth * 0.15, 0.8), (width * 0.7, depth * 0.5, 0.4), plate),
            rod((0, depth * 0.27, 0.6), (0, depth * 0.27, 1.05), turret, plate * 1.2, turret * 0.8),
            rod((0, depth * 0.27, 0.9), (0, depth * 0.5, 0.95), 0.06, BLACK),
            rod((0, -depth * 0.3, 1.0), (0, -depth * 0.3, 1.35), 0.16, BLACK),
        ]
    )


def figures(stand: Toml, dress: Toml, width: float, depth: float) -> list[Mesh]:
    chance = np.random.default_rng(zlib.crc32(stand["id"].encode()))
    count, ranks = stand.get("figures", 1), stand.get("ranks", 1)
    if dress["model"] in ("wagon", "boat"):
        return [vehicle(width, depth, dress)]
    if dress["model"] == "gun":
        files = -(-count // 2)
        places = [
            ((-1) ** i * (width / 2 - 0.28), depth * (0.5 - (i // 2 + 0.5) / files)) for i in range(count)
        ]
        crew = [man(dress, chance).placed(x, y, chance.normal(0, 20)) for x, y in places]
        return [cannon(dress).scaled(min(1.15, depth / 2.3)).placed(0, 0.1), *crew]
    files, models = -(-count // ranks), []
    for i in range(count):
        x, y = width * ((i % files + 0.5) / files - 0.5), depth * (0.5 - (i // files + 0.5) / ranks)
        wounded = i >= count - stand.get("wounded", 0)
        model = rider(dress, chance) if dress["model"] == "horse" else man(dress, chance, wounded)
        fit = depth / ranks / 1.5 if dress["model"] == "horse" else width / files / 0.52
        model = model.scaled(min(1, fit))
        models.append(model.placed(x, y, chance.normal(0, 4 if dress["model"] == "horse" else 9)))
    return models


def stand_model(stand: Toml, dress: Toml, basing: Floats) -> Mesh:
    """A stand in its own frame: base and figures."""
    width, depth = stand.get("size") or (stand["diameter"],) * 2
    if dress["model"] in ("wagon", "boat"):
        parts = []
    elif "diameter" in stand:
        parts = [rod((0, 0, 0), (0, 0, BASE), width / 2, basing)]
    else:
        parts = [box((0, 0, BASE / 2 - 0.005), (width, depth, BASE - 0.01), WOOD)]
        parts += [box((0, 0, BASE - 0.005), (width - 0.07, depth - 0.07, 0.01), basing)]
    parts += [model.placed(0, 0, z=BASE) for model in figures(stand, dress, width, depth)]
    return join(parts)
