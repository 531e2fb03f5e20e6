"""The books of a club's game."""

from pydantic import BaseModel

from rules.charts import Strict
from rules.club.charts import USUAL_TERRAIN, Charts, Troop
from rules.state import State
from rules.table.obstacles import SightRules


class Options(Strict):
    """There are none: a club writes what it wants into its charts."""


class Body(BaseModel):
    """A unit."""

    id: str
    name: str
    side: str
    type: str
    strength: int  # figures at the start
    figures: int
    ordered: bool = False  # its move is used, if only to stay
    moved: bool = False  # in its side's latest turn
    fired: bool = False


class Club(State):
    charts: Charts
    units: dict[str, Body]
    side: str  # whose turn it is

    @property
    def living(self) -> list[Body]:
        return [unit for unit in self.units.values() if unit.figures]

    def troop(self, unit: Body) -> Troop:
        return self.charts.troops.entries[unit.type]

    def side_name(self, side: str) -> str:
        return self.charts.game.sides[side] or side


def sight_rules(state: Club) -> SightRules:
    own = {kind: ground.sight for kind, ground in state.charts.terrain.entries.items() if ground.sight}
    effects, chart = USUAL_TERRAIN | own, state.charts.sight
    return SightRules(
        woods_limit=chart.depth,
        woods=tuple(kind for kind, effect in effects.items() if effect == "limited"),
        solid=tuple(kind for kind, effect in effects.items() if effect == "blocks"),
        see_through=frozenset() if chart.units_block else frozenset(state.units),
    )
