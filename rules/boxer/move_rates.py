"""What a move costs, and what stands in its way."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from rules.boxer.charts import Gait
from rules.boxer.state import Game, Leader, Troops
from rules.table.footprints import GRAZE, Paths, to_touch, trimmed
from rules.table.moves import Places, legs
from rules.table.pieces import Place, Point, Stand


@dataclass(frozen=True)
class Cost:
    inches: float = 0.0  # infinite over barred ground
    disorders: bool = False


def gait(piece: Troops | Leader) -> Gait:
    if isinstance(piece, Leader):
        return "leader"
    choices: dict[Gait, bool] = {
        "limbered": piece.limbered,
        "gun": piece.gun,
        "mounted": piece.mounted,
        "prone": piece.prone,
        "square": piece.formation == "square",
        "boxers": piece.boxers,
        "open": piece.loose,
        "column": piece.formation == "column",
    }
    return next((name for name, holds in choices.items() if holds), "line")


def full_move(state: Game, piece: Troops | Leader) -> float:
    return state.charts.movement.movers[gait(piece)].move


def best_pace(state: Game, piece: Troops | Leader) -> float:
    """The inches that it covers on a road for each that it pays."""
    marching = isinstance(piece, Troops) and (piece.limbered or piece.formation == "column")
    return state.charts.movement.road if marching else 1.0


def _stretches(
    state: Game, piece: Troops | Leader, path: Sequence[Point]
) -> Iterator[tuple[float, float, float, bool]]:
    """A path's stretches: length, the toll for entering, the cost of an inch, and whether it disorders."""
    chart, kinds = state.charts.movement, state.charts.terrain.kinds
    mover = chart.movers[gait(piece)]
    rates = {
        "open": 1,
        "road": 1 / best_pace(state, piece),
        "rough": mover.rough,
        "very_rough": mover.very_rough,
    }
    line, terrain = shapely.linestrings(path), state.table.terrain
    hits = shapely.intersects([piece.shape for piece in terrain], line).tolist() if terrain else []
    met = {each.kind for each, hit in zip(terrain, hits, strict=True) if hit}
    # A road lies on top of everything, so it bridges a stream and runs clear through a wood.
    on_top = sorted(
        (kind for kind in met if kinds[kind].going != "open" or kinds[kind].crossing),
        key=lambda k: (kinds[k].going != "road", not kinds[k].crossing, kinds[k].going != "very_rough", k),
    )
    for number, (kind, length) in enumerate(
        legs(state.table, path, on_top) if on_top else [(None, line.length)]
    ):
        going, toll = (kinds[kind].going, kinds[kind].crossing) if kind else ("open", 0.0)
        yield length, toll if number else 0.0, rates[going] or math.inf, going in mover.disorders


def cost(state: Game, piece: Troops | Leader, paths: Paths, error: float = 0.0) -> Cost:
    """What the farthest-moving tray pays. Of several that move as far, within the error, the dearest counts."""
    lengths = {key: sum(math.dist(*step) for step in pairwise(path)) for key, path in paths.items()}
    farthest, paid, disorders = max(lengths.values(), default=0.0), 0.0, False
    for key, path in paths.items():
        if lengths[key] > error + 1e-6:
            stretches = list(_stretches(state, piece, path))
            price = sum(toll + length * rate for length, toll, rate, _ in stretches)
            disorders |= any(stretch[3] for stretch in stretches)
            if lengths[key] >= farthest - error - 1e-6 or price == math.inf:
                paid = max(paid, price)
    return Cost(round(paid, 6), disorders)


def affordable(
    state: Game, piece: Troops | Leader, heading: float, allowance: float, *, free: bool = False
) -> float:
    """How far a unit gets straight along a heading. If terrain is `free`, only barred ground stops it."""
    best = allowance if free else allowance * best_pace(state, piece)
    for tray in state.trays(piece):
        left, gone = allowance, 0.0
        ray = [tray.at.point, Place(*tray.at.point, heading).offset(0, best)]
        for length, toll, rate, _ in _stretches(state, piece, ray) if best else ():
            if rate == math.inf:
                gone = max(gone - GRAZE, 0)
                break
            toll, rate = (0, 1) if free else (toll, rate)
            if toll > left:
                gone = max(gone - GRAZE, 0)
                break
            step = min(length, (left - toll) / rate)
            gone, left = gone + step, left - toll - step * rate
            if step < length:
                break
        best = min(best, gone)
    return best


def straight(stands: Iterable[Stand], places: Places) -> dict[str, list[Point]]:
    return {stand.id: [stand.at.point, places[stand.id].point] for stand in stands}


def room(
    state: Game,
    unit: Troops | Leader,
    trays: Sequence[Stand],
    heading: float,
    limit: float,
    *,
    friends: bool,
    closing: bool = False,
) -> float:
    """How far trays can go along a heading while keeping off the enemy, and if asked off `friends` too.

    A unit that is `closing`, as in a follow-up, need only stay plainly out of contact.
    """
    keep = 2 * state.charts.measures.touching if closing else state.charts.measures.keep_from_enemy
    body = shapely.multipolygons([tray.footprint for tray in trays])
    dx, dy = Place(0, 0, heading).offset(0, 1)
    nudged = shapely.transform(body, lambda corners: corners + np.array([dx, dy]) * GRAZE)
    lane = shapely.geometrycollections(
        [body, shapely.transform(body, lambda c: c + np.array([dx, dy]) * limit)]
    )
    enemies, others = [], []
    for stand in state.table.near(lane.convex_hull, keep):
        owner = state.troops.get(stand.unit)
        if owner is None or owner is unit:
            continue
        if owner.side == unit.side:
            others += [stand.footprint] if friends else []
        elif (now := body.distance(stand.footprint)) > keep:
            enemies.append(stand.footprint.buffer(keep * 1.005, quad_segs=8))
        elif now and nudged.distance(stand.footprint) < now - 1e-9:
            return 0.0
        else:
            others.append(stand.footprint)
    solid = to_touch([trimmed(tray, GRAZE / 4) for tray in trays], heading, others)
    slack = GRAZE / 4 + 2 * max(tray.slack for tray in trays)
    return max(min(limit, solid - slack, to_touch([tray.footprint for tray in trays], heading, enemies)), 0.0)
