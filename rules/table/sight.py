"""Sight between footprints: one clear line is enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.lines import Floats
from rules.table.obstacles import HAIR, SightRules
from rules.table.openings import screened
from rules.table.pieces import Point, Stand
from rules.table.ranges import gap
from rules.table.screens import outline, screens, stand_outline
from rules.table.search import Found, least_woods
from rules.table.table import Table

FAR = 12.0  # inches, beyond which it pays to try the quick proof that sight is blocked
_SPECK = outline(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * HAIR / 4)[0]


@dataclass(frozen=True)
class Sight:
    clear: bool
    woods: float | None = None  # on `line`
    line: tuple[Point, Point] | None = None  # one that nothing but woods or fog blocks
    fogged: bool = False


def sight(
    table: Table,
    a: Stand,
    b: Stand,
    rules: SightRules,
    *,
    start: BaseGeometry | None = None,
    end: BaseGeometry | None = None,
    least: bool = False,
) -> Sight:
    """Sight from one stand to another. `start` or `end` narrows a footprint to a point or convex part of it.

    The search stops at the first line that will do, unless the one with the `least` woods is wanted.
    """
    if any(part is not None and part.is_empty for part in (start, end)):
        return Sight(False)
    end = None if end is b.footprint else end
    found = _past_obstacles(table, a, b, rules, start, end, least or rules.whole_line)
    if found.line and found.woods and rules.whole_line:
        shortest = _past_obstacles(table, a, b, replace(rules, woods=()), start, end, True).line or found.line
        found = replace(
            found, clear=table.stretch(math.dist(*shortest), a, b) <= rules.woods_limit, line=shortest
        )
    if found.clear and rules.fog is not None:
        distance = gap(table, a, b) if end is None else table.stretch(a.footprint.distance(end), a, b)
        found = replace(found, clear=distance <= rules.fog, fogged=distance > rules.fog)
    return found


def _past_obstacles(
    table: Table,
    a: Stand,
    b: Stand,
    rules: SightRules,
    start: BaseGeometry | None,
    end: BaseGeometry | None,
    least: bool,
) -> Sight:
    if not least and math.dist(a.at.point, b.at.point) > FAR and screened(table, [a], [b], rules):
        return Sight(False)
    slack = a.slack + b.slack
    known: dict[int, Found | None] = table.memo.setdefault((a, b, rules, start, end, least), {})

    def leaning(lean: int) -> Found | None:
        if lean not in known:
            enough = 0.0 if least else max(rules.woods_limit - slack, 0.0)
            known[lean] = _search(table.leaning(lean), a, b, rules, start, end, enough)
        return known[lean]

    def seen(found: Found | None, lean: int) -> Sight:
        if found is None:
            return Sight(False)
        woods = round(max(found.woods - lean * slack, 0.0), 4) if found.woods > 10 * HAIR else 0.0
        return Sight(woods <= rules.woods_limit, woods, found.line)

    # Most pairs are far from any doubt, and then one search answers for every lean.
    if table.slack and not least:
        if leaning(1) is None:
            return Sight(False)
        if seen(leaning(-1), -1).clear:
            return seen(leaning(-1), table.lean)
    return seen(leaning(table.lean), table.lean)


def best_sight(table: Table, these: Sequence[Stand], those: Sequence[Stand], rules: SightRules) -> Sight:
    """The line with least woods from any of these stands to any of those."""
    best = Sight(False)
    pairs = ((a, b) for a in these for b in those)
    for a, b in sorted(pairs, key=lambda pair: math.dist(pair[0].at.point, pair[1].at.point)):
        found = sight(table, a, b, rules, least=True)
        if found.woods is not None:
            clear = best.clear or found.clear
            best = replace(found if best.woods is None or found.woods < best.woods else best, clear=clear)
        if best.clear and best.woods == 0:
            break
    return best


def woods_along(table: Table, line: Sequence[Point], rules: SightRules) -> float:
    """The inches of woods on one line, counting overlapping woods once."""
    return shapely.LineString(line).intersection(table.ground(*rules.woods)).length


def _search(
    table: Table,
    a: Stand,
    b: Stand,
    rules: SightRules,
    start: BaseGeometry | None,
    end: BaseGeometry | None,
    enough: float,
) -> Found | None:
    shortest = shapely.shortest_line(
        a.footprint if start is None else start, b.footprint if end is None else end
    )
    (ax, ay), (bx, by) = shapely.get_coordinates(shortest).tolist()
    direct = Found(0.0, ((ax, ay), (bx, by)))
    between = screens(table, rules, a, b)
    if math.hypot(bx - ax, by - ay) < 10 * HAIR or not len(between.corners):
        return direct
    return least_woods(_end(a, start), _end(b, end), between, direct.line, enough)


def _end(stand: Stand, part: BaseGeometry | None) -> tuple[Floats, Floats]:
    """The corners of an end, and its edges grown a little so that a line through a corner meets it."""
    if part is None:
        edges = stand_outline(stand)
    elif part.geom_type == "Point":
        corners = shapely.get_coordinates(part)
        return corners, _SPECK + corners
    else:
        body = part if part.area else part.buffer(HAIR / 4, quad_segs=1)
        edges = outline(shapely.get_coordinates(shapely.orient_polygons(body.convex_hull))[:-1])
    return edges[0, :, 0], edges[0] + edges[1] * (HAIR / 4)
