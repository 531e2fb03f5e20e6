"""Pass-through fire, offered once the move is on the table (R-FIRE-6)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from rules import marks
from rules.ask import Ask
from rules.kit.movement import Move
from rules.marks import Mark
from rules.prompts import Check
from rules.retreat import firing
from rules.retreat.aiming import WEAPONS, Volley, aim, gun_arc, longest_range, unready, weapons
from rules.retreat.distances import touching
from rules.retreat.state import Retreat, Troops, other
from rules.table.footprints import Paths
from rules.table.moves import STRIDE, Places, part_way, places_of, point_along, put
from rules.table.pieces import Place, Point, middle
from rules.table.ranges import bearing
from rules.table.table import Table
from rules.words import inches

RULE = "R-FIRE-6"
SPREAD = 4  # strides between the points that are tried for sight


@dataclass(frozen=True)
class Chance:
    share: float  # of the path
    volley: Volley

    @property
    def key(self) -> str:
        return f"{self.volley.weapon}:{self.volley.firer.id}"


class PathTaken:
    """A move that has been made, run back to any point on its path."""

    def __init__(self, state: Retreat, move: Move, paths: Paths, ends: Places) -> None:
        self.state, self.move, self.paths, self.ends = state, move, paths, ends
        self.unit = state.units[move.stands[0].unit]
        self.passed = 0.0  # the share of the path at which the last shot was fired
        self.denied: set[str] = set()  # the chances that a close call went against

    def table_at(self, share: float) -> Table:
        return self.state.table.following(part_way(self.move.stands, self.ends, self.paths, share))

    def trail(self) -> list[Mark]:
        return [marks.line("trail", path) for path in self.paths.values()]

    def _samples(self) -> tuple[list[float], list[list[Point]]]:
        steps = max(
            math.ceil(max(shapely.LineString(path).length for path in self.paths.values()) / STRIDE), 1
        )
        shares = np.linspace(self.passed, 1, steps + 1).tolist()
        return shares, [[point_along(path, share) for path in self.paths.values()] for share in shares]

    def volley_at(self, share: float, firer: Troops, weapon: str) -> Volley:
        return aim(self.state.on(self.table_at(share)), firer, self.unit, weapon)

    def chances(self) -> list[Chance]:
        """For each enemy yet to act and each of its weapons, its nearest shot. The best comes first."""
        state, paths = self.state, shapely.MultiLineString(list(self.paths.values()))
        body = max(math.hypot(*stand.size) / 2 for stand in self.move.stands)
        armed = [
            (firer, weapon)
            for firer in state.waiting(other(self.unit.side))
            if firer.order is None or firer.order.optional or firer.order.kind == "crew"
            for weapon in weapons(firer)
            if not unready(state, firer, weapon)
            and any(
                paths.distance(s.footprint) <= longest_range(state, firer, weapon) + body
                for s in state.stands(firer)
            )
            and not [foe for _, foe in touching(state, firer) if foe.unit != self.unit.id]
        ]
        shares, points = self._samples() if armed else ([], [])
        found = [self._best(firer, weapon, shares, points, body) for firer, weapon in armed]
        return sorted(filter(None, found), key=lambda chance: (-chance.volley.expected, chance.share))

    def _best(
        self, firer: Troops, weapon: str, shares: list[float], points: list[list[Point]], body: float
    ) -> Chance | None:
        state = self.state
        source = shapely.geometrycollections([stand.footprint for stand in state.stands(firer)])
        centres = shapely.points(np.array(points))
        distances = shapely.distance(source, centres).min(axis=1)
        squarest = shapely.distance(source.centroid, centres).min(axis=1)
        tried: list[int] = []
        best: Chance | None = None
        for index in np.lexsort((squarest, distances.round(3))).tolist():
            if distances[index] > longest_range(state, firer, weapon) + body:
                break
            if any(abs(index - done) < SPREAD for done in tried) and 0 < index < len(shares) - 1:
                continue
            if weapon in ("ball", "canister") and not self._about_in_arc(firer, points[index], body):
                continue
            tried.append(index)
            volley = self.volley_at(shares[index], firer, weapon)
            if not volley.reasons and (best is None or volley.expected > best.volley.expected):
                best = Chance(shares[index], volley)
                if weapon != "canister":  # only a cone can do better from further off
                    break
        return best

    def _about_in_arc(self, firer: Troops, points: Sequence[Point], body: float) -> bool:
        stand = self.state.table.stands[firer.gun.stand] if firer.gun else None
        if stand is None or stand.place is None:
            return False
        muzzle = Place(*stand.front, stand.at.facing)
        return any(
            abs(bearing(muzzle, point))
            <= gun_arc(self.state) + math.degrees(math.asin(body / max(math.dist(muzzle.point, point), body)))
            for point in points
        )

    def share_at(self, point: Point) -> float:
        shares, points = self._samples()
        return shares[int(np.linalg.norm(np.array(points).mean(axis=1) - point, axis=1).argmin())]

    def centre_at(self, share: float) -> Point:
        return middle(self.table_at(share).of(self.unit.id)).point


def offer_passing_fire(
    state: Retreat, ask: Ask, move: Move, paths: Paths, ends: Places, *, seen: bool
) -> bool:
    """Offer the enemy their shots. Gives whether the mover came through, and then leaves it at `ends`."""
    taken = PathTaken(state, move, paths, ends)
    unit, enemy = taken.unit, other(taken.unit.side)
    while chances := {chance.key: chance for chance in taken.chances() if chance.key not in taken.denied}:
        options = {"none": "Hold fire"} | _labels(chances)
        options["point"] = "Fire at another point on its path"
        if not seen:
            options["path"] = "It went another way"
        lines = [mark for chance in chances.values() for mark in firing.fire_marks(state, chance.volley)]
        key = ask.choose(
            f"{unit.name} passed within range. Fire on the way? That uses the firer's activation.",
            enemy,
            options,
            rule=RULE,
            marks=taken.trail() + lines,
            waived="none",
        )
        if key == "none":
            break
        if key == "path":
            taken.paths, seen = _retraced(ask, taken), True
            continue
        chance = _picked(ask, taken, chances) if key == "point" else chances[key]
        seen, taken.passed = True, chance.share
        if not _fire(state, ask, taken, chance):
            return False
    state.table = state.table.following(ends)
    return True


def _labels(chances: dict[str, Chance]) -> dict[str, str]:
    """The mover goes on to each shot that is taken, so one that a better shot would pass by says so."""
    best = next(iter(chances.values()))
    return {
        key: _label(chance) + (", earlier on its path" if chance.share < best.share else "")
        for key, chance in chances.items()
    }


def _label(chance: Chance) -> str:
    volley = chance.volley
    return (
        f"{volley.firer.name}: {WEAPONS[volley.weapon]} at {inches(volley.distance or 0, 1)}, "
        f"about {float(volley.expected):.1f} hits"
    )


def _picked(ask: Ask, taken: PathTaken, chances: dict[str, Chance]) -> Chance:
    side = other(taken.unit.side)
    options = {
        key: f"{each.volley.firer.name}: {WEAPONS[each.volley.weapon]}" for key, each in chances.items()
    }
    best = chances[ask.choose("Who fires?", side, options, rule=RULE)]
    proposal = taken.centre_at(best.share)

    def at(point: Point) -> Chance:
        share = best.share if point == proposal else taken.share_at(point)
        return Chance(share, taken.volley_at(share, best.volley.firer, best.volley.weapon))

    def check(point: Point) -> Check:
        chance = at(point)
        text = " ".join(chance.volley.reasons) or _label(chance)
        return Check(
            ok=not chance.volley.reasons, text=text, marks=firing.fire_marks(taken.state, chance.volley)
        )

    return at(ask.point("Tap the point on its path.", side, proposal, check, rule=RULE, marks=taken.trail()))


def _retraced(ask: Ask, taken: PathTaken) -> Paths:
    """The mover says where it went, and is held to it."""
    move, proposal, start = taken.move, taken.centre_at(0.5), middle(taken.move.stands)

    def via(point: Point) -> Paths:
        dx, dy = point[0] - start.x, point[1] - start.y
        bent = {s.id: [s.at.point, (s.at.x + dx, s.at.y + dy), taken.ends[s.id].point] for s in move.stands}
        return taken.paths if point == proposal else bent

    def check(point: Point) -> Check:
        found = move.measure(put(move.stands, taken.ends), via(point))
        could = point == proposal or move.affords(found.route, found.error)
        text = f"{'' if could else 'It could not have gone that way: '}{move.told(found.route)}."
        return Check(ok=could, text=text, marks=[marks.line("trail", found.route.path)])

    text = f"Tap the point that {taken.unit.name} went by."
    return via(ask.point(text, taken.unit.side, proposal, check, rule=RULE, marks=taken.trail()))


def _fire(state: Retreat, ask: Ask, taken: PathTaken, chance: Chance) -> bool:
    unit, firer = taken.unit, chance.volley.firer
    state.table = taken.table_at(chance.share)
    caught = places_of(state.stands(unit))
    ask.say(
        f"{firer.name} caught {unit.name} on the move.", "order", rule=RULE, rulings=[13], units=[firer.id]
    )
    had_gun = unit.gun
    if firing.fire(state, ask, firer, unit, chance.volley.weapon, allowed=bool(chance.volley.reasons)):
        firer.acted = True
    else:
        taken.denied.add(chance.key)
    fell_back = unit.gun is not had_gun or any(caught.get(s.id) != s.at for s in state.stands(unit))
    return unit.active and not fell_back
