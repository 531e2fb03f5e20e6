"""How a charger reaches its target."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import shapely
from shapely.geometry.base import BaseGeometry

from rules.boxer.formations import front_of, front_rank
from rules.boxer.ground import lines, pieces
from rules.boxer.move_rates import best_pace, cost, straight
from rules.boxer.movement import name_of
from rules.boxer.positions import away_from
from rules.boxer.sighting import faces, sightings
from rules.boxer.state import Game, Troops
from rules.kit.units import apart
from rules.prompts import Check
from rules.table.footprints import Paths, on_table, to_touch, units_crossed, units_under
from rules.table.moves import Places, carried, put, shifted
from rules.table.pieces import Place, Stand, middle
from rules.table.ranges import heading, turn_between, within
from rules.words import inches

WALL = 0.5  # inches allowed for the thickness of a wall or hedge


@dataclass(frozen=True)
class Approach:
    places: Places
    heading: float
    distance: float


@dataclass(frozen=True)
class Assault:
    """One unit about to charge another."""

    state: Game
    charger: Troops
    target: Troops
    allowance: float
    chasing: bool = False  # the target is one that it has just beaten, so it needs no arc or sight

    @cached_property
    def walls(self) -> list[BaseGeometry]:
        """The stretches of wall or hedge that the target lines. To reach one is to reach the trays behind it."""
        state, origin = self.state, front_of(front_rank(self.state, self.charger))
        found = []
        for wall, _ in pieces(state, lambda ground: ground.linear):
            if lining := [tray for tray in state.trays(self.target) if lines(state, wall, tray, origin)]:
                found.append(wall.shape.intersection(within(lining, state.charts.terrain.shelter + WALL)))
        return found

    def obstacle(self) -> str:
        """Why it cannot, if it cannot."""
        state, trays, targets = self.state, self.state.trays(self.charger), self.state.trays(self.target)
        farthest = self.allowance * best_pace(state, self.charger) + state.charts.terrain.shelter + WALL
        too_far = f"Out of reach: it can move {inches(self.allowance)}."
        if apart(state.table, trays, targets, farthest) > farthest:
            return too_far
        if not self.chasing:
            if not faces(state, trays, targets):
                return f"Outside the arc of {state.charts.weapons.arc:g}° to each side."
            if not sightings(state, trays, targets):
                return "No line of sight."
        faults = []
        for approach in self._tries():
            found = self.check(put(trays, approach.places), straight(trays, approach.places))
            if found.ok:
                return ""
            faults.append(found.text)
        return next(
            (fault for fault in faults if not fault.startswith("Out of reach")), [*faults, too_far][0]
        )

    def approaches(self) -> Iterator[Approach]:
        trays = self.state.trays(self.charger)
        return (a for a in self._tries() if self.check(put(trays, a.places), straight(trays, a.places)).ok)

    def head_on(self) -> Approach:
        """Straight across the gap, whatever it costs and whatever is in the way."""
        trays, targets = self.state.trays(self.charger), self.state.trays(self.target)
        direction = away_from(targets, trays)
        distance = to_touch([t.footprint for t in trays], direction, [t.footprint for t in targets])
        if distance == math.inf:
            distance = apart(self.state.table.leaning(0), trays, targets)
        return Approach(shifted(trays, direction, distance), direction, distance)

    def check(self, after: Sequence[Stand], paths: Paths) -> Check:
        state, trays, targets = self.state, self.state.trays(self.charger), self.state.trays(self.target)
        slack = max(tray.slack for tray in trays) + max(tray.slack for tray in targets)
        # No ground is quicker than a road, so a run that is plainly too long need not be priced.
        least = max(math.dist(path[0], path[-1]) for path in paths.values()) / best_pace(state, self.charger)
        paid = least if least > self.allowance + 1 else cost(state, self.charger, paths, slack).inches
        if paid == math.inf:
            return Check(ok=False, text="It cannot cross that ground.")
        if paid + state.table.taped - state.table.lean * slack > self.allowance + 1e-5:
            return Check(
                ok=False, text=f"Out of reach: it takes {inches(paid, 1)} of {inches(self.allowance)}."
            )
        own = [self.charger.id, *state.leaders]
        if crossed := units_crossed(state.table, trays, after, paths, [*own, self.target.id]):
            return Check(ok=False, text=f"It cannot charge through {name_of(state, crossed[0])}.")
        if units_under(state.table, after, own) or not on_table(state.table, after):
            return Check(ok=False, text="There is no room for it there.")
        reach = state.charts.measures.touching + slack
        goals = [*(tray.footprint for tray in targets), *self.walls]
        if not any(shapely.dwithin(tray.footprint, goals, reach).any() for tray in after):
            return Check(ok=False, text=f"It is not yet touching {self.target.name}.")
        return Check(ok=True, text=f"In contact: {inches(paid, 1)} of {inches(self.allowance)}.")

    def _tries(self) -> Iterator[Approach]:
        """Straight runs at the target: squared up to it if that is a small wheel, then as the charger stands."""
        trays, targets = self.state.trays(self.charger), self.state.trays(self.target)
        centre, across = middle(trays), away_from(targets, trays)
        goals = [*(tray.footprint for tray in targets), *self.walls]
        face = min(targets, key=lambda tray: math.dist(tray.at.point, centre.point)).at.facing
        flush = min(
            (face + turn for turn in (0, 90, 180, 270)), key=lambda f: abs(turn_between(centre.facing, f))
        )
        # Tray to tray, the shortest first, which leaves room for a second charger.
        ends = sorted(
            ((a.at.point, b.at.point) for a in (trays[0], trays[-1]) for b in targets),
            key=lambda p: math.dist(*p),
        )
        headings = [centre.facing, heading(*ends[0]), across, *(heading(*pair) for pair in ends[1:])]
        for facing in dict.fromkeys(round(each % 360, 3) for each in (flush, centre.facing)):
            turned = put(trays, carried(trays, Place(*centre.point, facing)))
            for direction in dict.fromkeys(round(each % 360, 3) for each in headings):
                distance = to_touch([tray.footprint for tray in turned], direction, goals)
                if distance < math.inf:
                    yield Approach(shifted(turned, direction, distance), direction, distance)


def cannot_charge(unit: Troops) -> list[str]:
    reasons = {
        "Guns cannot charge.": unit.gun,
        "A Square cannot charge.": unit.formation == "square",
        "Prone troops cannot charge.": unit.prone,
    }
    return [reason for reason, holds in reasons.items() if holds]
