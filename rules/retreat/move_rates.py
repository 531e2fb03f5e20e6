"""How far a unit may move (R-MOV-1, R-MOV-2)."""

from dataclasses import dataclass

from rules.retreat.state import Retreat, Troops
from rules.words import inches


@dataclass(frozen=True)
class MoveRate:
    """A whole move, in inches. A path that mixes the two uses a share of each."""

    road: float
    off_road: float

    @property
    def fastest(self) -> float:
        return max(self.road, self.off_road)

    def times(self, factor: float) -> "MoveRate":
        return MoveRate(self.road * factor, self.off_road * factor)

    def __str__(self) -> str:
        return f"{inches(self.road)} by road" + (
            f", {inches(self.off_road)} off it" if self.off_road else " only"
        )


def on_foot(state: Retreat) -> MoveRate:
    return MoveRate(state.charts.movement.foot.road, state.charts.movement.foot.off_road)


def move_rate(state: Retreat, unit: Troops) -> MoveRate:
    movement, men = state.charts.movement, unit.living
    if unit.gun:
        short = max(movement.haulers - len(men), 0)
        return MoveRate(0 if unit.gun.wrecked else max(movement.foot.road - short * movement.man_short, 0), 0)
    if all(man.mounted for man in men):
        return MoveRate(movement.mounted.road, movement.mounted.off_road)
    return on_foot(state)


def allowance(state: Retreat, unit: Troops) -> MoveRate:
    """Its ordinary move this turn."""
    return move_rate(state, unit).times(2 if unit.id in state.moving_twice else 1)
