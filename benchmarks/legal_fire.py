"""The time to list one unit's legal fire on a crowded table, and on one ten times the size."""

import gc
import math
import random
import statistics
import sys
import time
import tomllib
from typing import Any

import numpy as np
import shapely

from battle.setup import check_setup
from battle.setup.rule_set_part import starting_state
from rules import catalogue
from rules.state import State
from rules.table.pieces import Place

BAR_MS = 50
UNITS_TIMED = 25


def crowded_table(game: str, times: int, seed: int = 1) -> State:
    """200 stands and 20 pieces of terrain for each 6 by 4 feet, with the errors that a camera gives."""
    chance, rules = random.Random(seed), catalogue.rule_set(game)
    words = rules.vocabulary(rules.charts.model_validate(rules.shipped_charts))
    kinds = sorted({unit["type"] for unit in _scenario(game)["units"]})
    width, depth = 72 * math.sqrt(times), 48 * math.sqrt(times)
    terrain = []
    for number in range(20 * times):
        centre, radius = Place(chance.uniform(0, width), chance.uniform(0, depth)), chance.uniform(1.5, 4.5)
        corners = [
            (math.cos(k * math.tau / 10), math.sin(k * math.tau / 10), chance.uniform(0.7, 1.2))
            for k in range(10)
        ]
        outline = [centre.offset(x * radius * r, y * radius * r) for x, y, r in corners]
        terrain.append({"kind": ("woods", "woods", "building", "hill")[number % 4], "outline": outline})
    units: list[dict[str, Any]] = []
    stands = 0
    while stands < 200 * times:
        kind, side = chance.choice(kinds), list(words.sides)[len(units) % 2]
        troops = words.types[kind]
        centre = Place(chance.uniform(5, width - 5), chance.uniform(5, depth - 5), chance.uniform(0, 360))
        count = min(troops.stands, 200 * times - stands)
        laid = [
            {
                "id": f"s{stands + n}",
                "size": troops.size,
                "figures": troops.figures,
                "at": centre.offset((n - (count - 1) / 2) * troops.size[0], 0),
                "facing": centre.facing,
            }
            for n in range(count)
        ]
        units.append({"id": f"u{len(units)}", "side": side, "type": kind, "stands": laid})
        stands += count
    data = {"format": 1, "rules": game, "table": {"size": [width, depth]}, "terrain": terrain, "units": units}
    state = starting_state(check_setup(data))
    return state.on(
        state.table.with_places(
            {s.id: Place(*s.at.point, s.at.facing, 0.05, 0.5) for s in state.table.placed}
        )
    )


def _scenario(game: str) -> dict[str, Any]:
    return tomllib.loads(catalogue.rule_set(game).scenario.read_text(encoding="utf-8"))


def centre_lines(state: State, unit: str) -> list[bool]:
    """The peer: plain Shapely, one line between the centres of each pair of stands, with no close calls."""
    table = state.table
    shapes = [piece.shape for piece in table.terrain] + [stand.footprint for stand in table.placed]
    lines = [
        shapely.LineString([a.at.point, b.at.point])
        for a in table.of(unit)
        for b in table.placed
        if b.unit != unit
    ]
    crossed = shapely.STRtree(shapes).query(lines, "intersects")[0]
    return list(np.bincount(crossed, minlength=len(lines)) <= 2)


def main() -> int:
    print(
        "| Rule set | Stands | Terrain | Median | Slowest | Plain Shapely, centres only |\n|---|--:|--:|--:|--:|--:|"
    )
    missed = False
    for game in catalogue.games():
        for times in (1, 10):
            state, ours, peer = crowded_table(game, times), [], []
            for unit in list(state.table.units)[:UNITS_TIMED]:
                for work, took in ((catalogue.rule_set(game).shots, ours), (centre_lines, peer)):
                    gc.collect()  # so that no unit is charged for sweeping up after the others
                    start = time.process_time()
                    work(state, unit)
                    took.append(1000 * (time.process_time() - start))
            figures = (statistics.median(ours), max(ours), statistics.median(peer))
            print(
                f"| {game} | {200 * times} | {20 * times} | "
                + " | ".join(f"{ms:.0f} ms" for ms in figures)
                + " |"
            )
            missed |= times == 1 and max(ours) >= BAR_MS
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
