"""The overlay's colours. The hues are Okabe and Ito's, which colour-blind players can tell apart.

No meaning rests on hue alone: ghosts and held stands are dashed, and the dead are crossed.
"""

from collections.abc import Sequence

from rules.marks import Purpose

INK, PAPER = "#14181d", "#ffffff"
ORANGE, SKY, GREEN, YELLOW = "#e69f00", "#56b4e9", "#009e73", "#f0e442"
BLUE, VERMILION, PURPLE, GREY = "#0072b2", "#c44e00", "#a8558a", "#5f6b76"

CLOTH = "#e4e2d3"  # the drawn map's ground
TERRAIN = {
    "woods": "#4f7f52",
    "hill": "#b09562",
    "building": "#6b5a50",
    "road": "#a08c6e",
    "river": "#5c9fcf",
    "wall": "#55504b",
    "ice": "#d9ecf5",
    "ford": "#9cc4dd",
    "bog": "#6f8468",
    "bridge": "#8a6a44",
    "railway": "#4a4a52",
    "village": "#c2a98a",
    "crops": "#c9b458",
}
OTHER_TERRAIN = ("#8f9a4e", "#7b7f8c", "#86b7bd", "#a07a56", "#9a7f9c")

MARKS: dict[Purpose, str] = {
    "range": BLUE,
    "arc": ORANGE,
    "reach": GREEN,
    "zone": GREEN,
    "fire": ORANGE,
    "hit": YELLOW,
    "trail": SKY,
    "melee": ORANGE,
    "tape": YELLOW,
    "limit": PAPER,
    "secret": PURPLE,
    "note": GREY,
    "ghost": GREY,
    "objective": PURPLE,
    "template": ORANGE,
    "marker": PURPLE,
    "boundary": INK,
}


def tint(colour: str, opacity: float = 1.0) -> str:
    return f"{colour[:7]}{round(opacity * 255):02x}"


def terrain_colour(kind: str) -> str:
    return TERRAIN.get(kind) or OTHER_TERRAIN[sum(kind.encode()) % len(OTHER_TERRAIN)]


def side_colours(sides: Sequence[str]) -> dict[str, str]:
    """A colour for each side in turn, except that a side called after a colour gets its own."""
    named = {"blue": BLUE, "red": VERMILION, "purple": PURPLE, "green": GREEN}
    own = {side: named[side.casefold()] for side in sides if side.casefold() in named}
    free = iter([colour for colour in named.values() if colour not in own.values()])
    return {side: own.get(side) or next(free, GREY) for side in sides}
