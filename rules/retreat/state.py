"""The books of one game."""

from functools import partial
from typing import Literal

from pydantic import BaseModel

from rules.kit.turns import after
from rules.retreat.charts import Calibre, Charts
from rules.retreat.options import Options, Round
from rules.state import State
from rules.table.pieces import Point, Stand

FRENCH, RUSSIAN = "french", "russian"
SIDES = {FRENCH: "French", RUSSIAN: "Russians"}
LIVES = 2  # of a man or a horse
other = partial(after, SIDES)


class Man(BaseModel):
    """He stays on his unit's roll when he is dead or gone, so that the others keep their numbers."""

    number: int  # from 1, in roster order
    stand: str
    slot: int  # his place on that stand
    hits: int = 0
    horse: int | None = None  # the hits on his horse, if he ever had one
    arm: Literal["musket", "pistol"] | None = None
    rounds: int | None = None  # None where they never run out

    @property
    def alive(self) -> bool:
        return self.hits < LIVES

    @property
    def wounded(self) -> bool:
        return self.hits == 1

    @property
    def mounted(self) -> bool:
        return self.hits < LIVES and self.horse is not None and self.horse < LIVES

    @property
    def trooper(self) -> bool:
        """Cavalrymen alone have no firearm, which marks them out even after a merger."""
        return self.arm is None

    @property
    def can_fire(self) -> bool:
        return self.hits < LIVES and self.arm is not None and self.rounds != 0


class Gun(BaseModel):
    name: str
    calibre: Literal["light", "medium"]
    stand: str
    stock: dict[Round, int]  # not counting what is in the barrel
    load: Round | None = None
    double: bool = False
    loading: int = 0  # activations still needed before it can fire
    wrecked: bool = False

    @property
    def ready(self) -> Round | None:
        return None if self.loading else self.load

    @property
    def rounds(self) -> int:
        return sum(self.stock.values()) + (1 + self.double if self.load else 0)


class Order(BaseModel):
    """A move that a card forces on a unit."""

    kind: Literal["scout", "recall", "noise", "bolt", "walk-away", "crew"]
    card: str
    flank: int = 0  # -1 for the left, 1 for the right
    unit: str = ""  # the gun crew to join, or the other scout
    optional: bool = False


class Troops(BaseModel):
    """A unit. A gun with no crew is one too, with no men."""

    id: str
    name: str
    side: str
    type: Literal["infantry", "wounded", "cavalry", "officer"]  # a gun's crew are infantry
    men: list[Man] = []
    gun: Gun | None = None
    chips: int = 0
    tally: int = 0  # men killed that have not yet cost a chip
    acted: bool = False
    has_charged: bool = False
    charging: bool = False  # it charged into contact this turn
    attacking: list[str] = []  # the units that it charged and is still fighting
    shot_by: list[str] = []  # the enemy units whose fire it has already tested for
    aiding: str | None = None  # the unit that this officer steadies this turn
    order: Order | None = None
    fate: Literal["escaped", "lost", "destroyed", "merged"] | None = None  # None while on the table

    @property
    def living(self) -> list[Man]:
        return [man for man in self.men if man.hits < LIVES]

    @property
    def active(self) -> bool:
        """Whether it has men on the table."""
        if self.fate or not self.men:
            return False
        return self.men[0].hits < LIVES or bool(self.living)  # asked so often that the short cut shows

    @property
    def officer(self) -> bool:
        return self.type == "officer"

    @property
    def holds_chips(self) -> bool:
        return self.side == FRENCH and not self.officer

    @property
    def rounds(self) -> int:
        return sum(man.rounds or 0 for man in self.living)

    def name_of(self, man: Man) -> str:
        return self.name if len(self.men) == 1 else f"man {man.number} of {self.name}"


class Halt(BaseModel):
    why: str  # such as "lighting a fire"
    rule: str
    units: list[str]
    first: int  # turns
    last: int | None = None  # None for one that waits for something
    reward: int = 0  # chips, paid as its last turn ends
    awaits: Literal["stragglers", "officer"] | None = None
    subject: str = ""  # the stragglers, or the unit that the officer must reach
    may_close_up: bool = False
    repair: bool = False  # no haste can cut it short


class Retreat(State):
    options: Options
    charts: Charts
    units: dict[str, Troops]
    march: float = 0.0  # the heading of the far edge
    deck: list[str] = []
    card: str | None = None  # the last one drawn
    card_due: bool = False
    to_act: str | None = None  # a side; None once every unit has acted
    searched: bool = False  # this turn
    halts: list[Halt] = []
    haste_until: int = 0  # the last turn on which the French may not stop
    moving_twice: list[str] = []  # this turn
    barricades: list[tuple[Point, Point]] = []

    def active(self, side: str | None = None) -> list[Troops]:
        return [unit for unit in self.units.values() if side in (None, unit.side) and unit.active]

    def troops(self) -> list[Troops]:
        """The French on the table, without their officers."""
        return [unit for unit in self.active(FRENCH) if not unit.officer]

    def officers(self) -> list[Troops]:
        """The French officers on the table."""
        return [unit for unit in self.active(FRENCH) if unit.officer]

    def waiting(self, side: str) -> list[Troops]:
        return [unit for unit in self.active(side) if not unit.acted]

    def remaining(self) -> list[Troops]:
        """The French who are on the table or safely off it."""
        return [
            unit
            for unit in self.units.values()
            if unit.side == FRENCH and (unit.active or unit.fate == "escaped")
        ]

    @property
    def officer_lives(self) -> bool:
        return any(unit.officer for unit in self.remaining())

    @property
    def in_haste(self) -> bool:
        return 0 < self.turn <= self.haste_until

    @property
    def names(self) -> dict[str, str]:
        return {key: unit.name for key, unit in self.units.items()}

    def stands(self, unit: Troops) -> tuple[Stand, ...]:
        return self.table.of(unit.id)

    def point(self, man: Man) -> Point | None:
        """Where a man stands, if his stand has been seen."""
        stand = self.table.stands[man.stand]
        return stand.figure(man.slot) if stand.place else None

    def calibre(self, gun: Gun) -> Calibre:
        return self.charts.artillery.light if gun.calibre == "light" else self.charts.artillery.medium
