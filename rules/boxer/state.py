"""A game of Banners & Bullets at one moment."""

import math
from typing import Literal

from pydantic import BaseModel

from rules.boxer.charts import Charts, Quality, Rating, Weapon
from rules.boxer.forces import KINDS, WESTERN, Formation, Kind, Options, Rank
from rules.state import State
from rules.story import UMPIRE
from rules.table.pieces import Place, Point, Stand

Aspect = Literal["front", "flank", "rear"]
Condition = Literal["Energetic", "Embattled", "Exhausted"]
Phase = Literal["deployment", "initiative", "manoeuvre", "defensive_fire", "offensive_fire", "melee"]
FIRE_PHASES = ("defensive_fire", "offensive_fire")


class Troops(BaseModel):
    """One line of the roster. Its `stands` are roster points; the table's stands are its trays."""

    id: str
    name: str
    side: str
    type: str
    rating: Rating
    weapon: str
    full: int  # stands at full strength
    stands: int
    fire: int = 0
    melee: int = 0
    boxes: int = 0
    officer: Quality | None = None
    nco: Quality | None = None
    had_leaders: bool = True
    corps: str | None = None
    impetuous: bool = False
    relief: bool = False
    notes: str = ""
    formation: Formation = "line"
    untidy: bool = False  # its trays passed no formation test when last they were read
    worn: str | None = None  # the tray that losses are coming off
    disorder: int = 0
    pinned: bool = False
    prone: bool = False
    suppressed: bool = False
    damaged: bool = False
    limber: bool = False
    limbered: bool = False
    emplaced: bool = False
    scouting_for: str | None = None
    hiding: dict[str, Place] | None = None  # a secret; empty until its place is chosen
    fate: str = ""  # how it left play
    # The rest is cleared as each half-turn starts.
    recent_losses: int = 0
    rolled: bool = False
    moved: bool = False
    charged: bool = False
    fired: bool = False
    shared: bool = False
    pursued: bool = False

    @property
    def kind(self) -> Kind:
        return KINDS[self.type]

    @property
    def gun(self) -> bool:
        return self.kind.arm == "gun"

    @property
    def mounted(self) -> bool:
        return self.kind.arm == "cavalry" and self.formation != "dismounted"

    @property
    def on_foot(self) -> bool:
        return not self.gun and not self.mounted

    @property
    def boxers(self) -> bool:
        """Boxer or Tigermen foot or horse. A cannon's crew is neither a mass nor zealous."""
        return self.kind.boxer and not self.gun

    @property
    def loose(self) -> bool:
        return self.formation in ("open", "dismounted")

    @property
    def hidden(self) -> bool:
        return self.hiding is not None


class Leader(BaseModel):
    """A higher leader, who has a stand of his own."""

    id: str
    name: str
    side: str
    quality: Quality
    rank: Rank
    commands: list[str] = []  # empty for the whole side
    attached: str | None = None
    moved: bool = False
    fate: str = ""
    replaced_in: int = 0  # his side's halves still to start


class Orders(BaseModel):
    """What a manoeuvre roll still allows a unit, in shares of a full move."""

    move: float
    after_change: float | None = None  # None once no change is allowed


class Charge(BaseModel):
    """A charge that has gone home and waits for its melee."""

    charger: str
    target: str
    aspect: Aspect
    origin: Point  # the middle of the charger's front before it moved
    height: float = 0.0  # of the ground that it started on
    stragglers: int = 0
    countered: bool = False
    pursuit: bool = False


class Game(State):
    options: Options
    charts: Charts
    troops: dict[str, Troops]
    leaders: dict[str, Leader] = {}
    phase: Phase = "deployment"
    half: int = 1
    active: str = WESTERN
    queue: list[str] = []  # the units still to act in this phase, left to right
    up: list[str] = []  # those of them that may act now
    orders: dict[str, Orders] = {}
    charges: list[Charge] = []
    tested: list[str] = []  # units that have tested to receive a charge in this phase
    ceased: bool = False  # the side whose phase it is has called it done

    def trays(self, unit: Troops | Leader) -> tuple[Stand, ...]:
        return self.table.of(unit.id)

    @property
    def names(self) -> dict[str, str]:
        return {key: piece.name for pieces in (self.troops, self.leaders) for key, piece in pieces.items()}

    def of_side(self, side: str) -> set[str]:
        return {key for key, unit in self.troops.items() if unit.side == side}

    def fielded(self, side: str) -> list[Troops]:
        """A side's units that everyone knows to be on the table."""
        return [unit for unit in self.troops.values() if unit.side == side and not (unit.fate or unit.hidden)]

    def seen(self, side: str) -> list[Troops]:
        """Those of them that have a place to measure from."""
        return [unit for unit in self.fielded(side) if self.trays(unit)]

    def concealed(self, side: str) -> list[Troops]:
        return [unit for unit in self.troops.values() if unit.side == side and unit.hidden and not unit.fate]

    def known_to(self, seat: str, unit: Troops) -> bool:
        return not unit.hidden or seat in (UMPIRE, unit.side)

    def parts(self, unit: Troops) -> list[Troops]:
        """A unit and its scouts, the main body first. They share markers, ammunition and effectiveness."""
        main = self.troops[unit.scouting_for] if unit.scouting_for else unit
        return [main, *(part for part in self.troops.values() if part.scouting_for == main.id)]

    def weapon(self, unit: Troops) -> Weapon:
        return self.charts.weapons.kinds[unit.weapon]

    def per_tray(self, unit: Troops) -> int:
        """Roster stands on each tray, or for a gun on each crewman."""
        chart = self.charts.organisation
        return {"foot": chart.foot_stands, "cavalry": chart.cavalry_stands, "gun": chart.crewman_stands}[
            unit.kind.arm
        ]

    def trays_due(self, unit: Troops) -> int:
        return math.ceil(unit.stands / self.per_tray(unit))

    def condition(self, unit: Troops) -> Condition | None:
        if unit.gun:
            return None
        chart, parts = self.charts.effectiveness, self.parts(unit)
        embattled, exhausted = (chart.foot if unit.kind.arm == "foot" else chart.cavalry)[unit.rating]
        losses = parts[0].full - sum(part.stands for part in parts)
        return "Exhausted" if losses >= exhausted else "Embattled" if losses >= embattled else "Energetic"

    def engaged(self, unit: Troops) -> bool:
        return any(unit.id in (charge.charger, charge.target) for charge in self.charges)
