"""How a charger reaches its target."""

from dataclasses import dataclass
from functools import cached_property

from shapely.geometry.base import BaseGeometry

from rules.boxer.formations import front_rank
from rules.boxer.ground import pieces
from rules.boxer.move_rates import best_pace, going
from rules.boxer.sighting import faces, sightings
from rules.boxer.state import Game, Troops
from rules.kit.charges import ChargeMove
from rules.kit.formations import front_of
from rules.kit.movement import Move, MoveRules
from rules.kit.units import apart
from rules.table.cover import lines_wall
from rules.table.ranges import within
from rules.words import inches

WALL = 0.5  # inches allowed for the thickness of a wall or hedge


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
            if lining := [
                tray
                for tray in state.trays(self.target)
                if lines_wall(state.table, tray, wall.shape, origin, state.charts.terrain.shelter)
            ]:
                found.append(wall.shape.intersection(within(lining, state.charts.terrain.shelter + WALL)))
        return found

    @cached_property
    def move(self) -> ChargeMove:
        state, charger = self.state, self.charger
        move = Move(
            state.table,
            state.trays(charger),
            self.allowance,
            going(state, charger),
            state.names,
            "It cannot cross that ground.",
            MoveRules(held_to_path=True, farthest_pays=True),
            enemies=state.troops.keys() - {self.target.id},  # it may not charge through friends either
            escorts=state.leaders,
        )
        return ChargeMove(
            move, state.trays(self.target), state.charts.measures.touching, self.walls, turns=False
        )

    def obstacle(self) -> str:
        """Why it cannot, if it cannot."""
        state, trays, targets = self.state, self.state.trays(self.charger), self.state.trays(self.target)
        farthest = self.allowance * best_pace(state, self.charger) + state.charts.terrain.shelter + WALL
        if apart(state.table, trays, targets, farthest) > farthest:
            return f"Out of reach: it can move {inches(self.allowance)}."
        if not self.chasing:
            if not faces(state, trays, targets):
                return f"Outside the arc of {state.charts.weapons.arc:g}° to each side."
            if not sightings(state, trays, targets):
                return "No line of sight."
        found = self.move.obstacle()
        return found.text if found.fault else ""


def cannot_charge(unit: Troops) -> list[str]:
    reasons = {
        "Guns cannot charge.": unit.gun,
        "A Square cannot charge.": unit.formation == "square",
        "Prone troops cannot charge.": unit.prone,
    }
    return [reason for reason, holds in reasons.items() if holds]
