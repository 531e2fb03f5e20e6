"""What the ground does for those on it: cover, height and sight."""

import math
from collections.abc import Callable, Sequence
from typing import get_args

import shapely

from rules.boxer.charts import Cover, Ground
from rules.boxer.state import Game
from rules.table.cover import lines_wall, mostly_in, stands_in
from rules.table.obstacles import SightRules
from rules.table.pieces import Point, Stand, Terrain

COVERS: tuple[Cover | None, ...] = (None, *get_args(Cover))


def pieces(state: Game, wanted: Callable[[Ground], object]) -> list[tuple[Terrain, Ground]]:
    kinds = state.charts.terrain.kinds
    return [(piece, kinds[piece.kind]) for piece in state.table.terrain if wanted(kinds[piece.kind])]


def sight_rules(state: Game) -> SightRules:
    kinds = state.charts.terrain.kinds
    return SightRules(
        woods_limit=state.charts.terrain.see_into,
        woods=tuple(key for key, ground in kinds.items() if ground.sight == "thick"),
        solid=tuple(key for key, ground in kinds.items() if ground.sight == "solid"),
        hills=tuple(key for key, ground in kinds.items() if ground.high),
    )


def height(state: Game, trays: Sequence[Stand]) -> float:
    """The height that at least half the trays stand at. A hill that was given none counts as one inch."""
    hills = [piece for piece, _ in pieces(state, lambda ground: ground.high)]
    heights = [
        max((hill.height or 1.0 for hill in hills if stands_in(state.table, t, hill.shape)), default=0.0)
        for t in trays
    ]
    return sorted(heights)[len(heights) // 2] if heights else 0.0


def in_rough(state: Game, trays: Sequence[Stand]) -> bool:
    kinds = state.charts.terrain.kinds
    rough = (kind for kind, ground in kinds.items() if ground.going in ("rough", "very_rough"))
    return mostly_in(state.table, trays, *rough)


def cover(state: Game, trays: Sequence[Stand], origin: Point) -> Cover | None:
    """The best cover that shelters at least half the trays from a point."""
    found = _best_for_half(state, trays, origin, lambda ground: COVERS.index(ground.cover))
    return found.cover if found else None


def defences(state: Game, trays: Sequence[Stand], origin: Point) -> Ground | None:
    """The best ground that at least half the trays can defend against an attack from a point."""
    return _best_for_half(state, trays, origin, lambda ground: ground.melee)


def _best_for_half(
    state: Game, trays: Sequence[Stand], origin: Point, worth: Callable[[Ground], int]
) -> Ground | None:
    useful = sorted(pieces(state, lambda ground: worth(ground) > 0), key=lambda pair: -worth(pair[1]))
    exposed, body = list(trays), shapely.multipoints([tray.at.point for tray in trays])
    reach = state.charts.terrain.shelter + max(math.hypot(*tray.size) + tray.slack for tray in trays)
    for piece, ground in (pair for pair in useful if shapely.dwithin(pair[0].shape, body, reach)):
        exposed = [
            tray
            for tray in exposed
            if not (
                lines_wall(state.table, tray, piece.shape, origin, state.charts.terrain.shelter)
                if ground.linear
                else stands_in(state.table, tray, piece.shape)
            )
        ]
        if 2 * len(exposed) <= len(trays):
            return ground
    return None
