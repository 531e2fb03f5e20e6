"""The books of a game."""

from enum import IntEnum
from functools import partial
from typing import Literal

from pydantic import BaseModel, Field

from rules.charts import Strict
from rules.civil_war.charts import Charts
from rules.kit.turns import after
from rules.ruleset import Unit
from rules.state import State
from rules.story import UMPIRE

SIDES = {"red": "Red", "white": "White"}
other = partial(after, SIDES)
CardKey = Literal["partisans", "defection", "shortage", "ice", "mutiny", "cold", "ammunition"]


class Phase(IntEnum):
    CARDS = 1
    OPENING_FIRE = 2
    MOVEMENT = 3
    ENEMY_FIRE = 4
    LATE_FIRE = 5
    MELEE = 6
    MORALE = 7


FIRE_PHASES = (Phase.OPENING_FIRE, Phase.ENEMY_FIRE, Phase.LATE_FIRE)


class Options(Strict):
    card_chance: int = Field(
        4,
        ge=1,
        le=7,
        description="The score on a d6 that puts each chance card in play. 7 plays without cards.",
    )
    train_guns: int = Field(2, ge=0, le=8, description="Medium guns on the armoured train.")
    train_dice: int = Field(5, ge=1, le=20, description="Dice that the undamaged train rolls for its move.")
    boat_dice: int = Field(4, ge=1, le=20, description="Dice that the gunboat rolls for its move.")
    wreck_fires: bool = Field(True, description="A sunken gunboat whose deck is above water can still fire.")
    open_cards: bool = Field(False, description="Everyone sees every chance card.")
    ice_retry: bool = Field(
        False, description="A section barred from the ice bridge may try again next turn."
    )
    train_body_hits_only: bool = Field(False, description="Only hits on its body slow and stop the train.")


class Entry(Unit):
    player: str = Field(
        "",
        max_length=40,
        description="Who commands it. Each player gets a seat; left out, the side is one player.",
    )
    dismounted: bool = Field(False, description="Cavalry that start on foot.")


class Player(BaseModel):
    key: str  # his seat
    name: str
    side: str


class Mount(BaseModel):
    """A weapon on the train or boat, or all that a unit carries."""

    key: str
    name: str
    weapon: Literal["rifles", "machine_gun", "field_guns", "medium_gun"]
    gunners: int
    rounds: int | None = None  # None where ammunition is unlimited

    @property
    def artillery(self) -> bool:
        return self.weapon in ("field_guns", "medium_gun")


class Vehicle(BaseModel):
    """The train or the boat."""

    crew: int
    mounts: list[Mount]
    infantry: int = 0
    hits: int = 0  # unsaved shells, wherever they struck
    body_hits: int = 0  # on the train's body or the boat's hull
    under_way: bool = False  # it moved in its owner's latest movement phase
    withdrawing: bool = False
    icebound: bool = False
    wreck: bool = False
    odd_bullets: int = 0  # hits on a boat this turn that were left over from halving


class Force(BaseModel):
    """A unit. Whatever a chance card does to it in secret is kept on the card."""

    id: str
    name: str
    side: str
    type: str
    player: str  # the umpire, for partisans
    strength: int  # figures at the start
    figures: int
    lost: bool = False
    mounted: bool = False
    vehicle: Vehicle | None = None
    fired: list[str] = []  # the weapons that have, this turn
    opened_fire: bool = False
    ordered: bool = False  # its move for this turn is used, if only to stay
    moved: bool = False
    test_due: bool = False
    leading: str | None = None  # the unit that an officer leads this turn
    grudging: bool = False  # it obeys after a mutiny, at a penalty
    barred_on: int = 0  # the turn when the ice bridge would not bear it
    acts_from: int = 0  # a defector's first turn as a Red

    @property
    def troops(self) -> bool:
        """Whether it is men who fight: not an officer, the train or the boat."""
        return self.vehicle is None and self.type != "officer"

    @property
    def partisan(self) -> bool:
        return self.player == UMPIRE and self.vehicle is None


class Card(BaseModel):
    key: CardKey
    player: str
    turn: int  # when it is due
    delivered: bool = False
    shown: bool = False  # its effect has been seen, so it is no secret
    crossed: bool = False  # the ice bridge has been used, so it is open to all
    mutineers: str | None = None  # the unit, until it is rallied
    rally_from: int = 0  # the first turn of the next try
    volleys: dict[str, int] = {}  # turns of fire that each unit has used since the card came


class War(State):
    options: Options
    charts: Charts
    players: list[Player]
    units: dict[str, Force]
    cards: list[Card] = []
    half: str = "red"
    phase: Phase = Phase.CARDS
    red_end_low: bool = True  # whether the Red rear is the end of the table nearer the origin
    finished: list[str] = []  # players who are done with this phase
    begun: list[str] = []  # players who have fired or moved in this half
    fought: list[tuple[str, str]] = []  # this phase's melees

    @property
    def living(self) -> list[Force]:
        return [unit for unit in self.units.values() if not unit.lost]

    @property
    def acting(self) -> str:
        """The side whose phase it is."""
        return other(self.half) if self.phase == Phase.ENEMY_FIRE else self.half

    @property
    def names(self) -> dict[str, str]:
        return {key: unit.name for key, unit in self.units.items()}

    def player(self, key: str) -> Player:
        return next(player for player in self.players if player.key == key)

    def command(self, player: str) -> list[Force]:
        """The units that a player's cards cover."""
        return [
            unit for unit in self.units.values() if unit.player == player and not (unit.lost or unit.vehicle)
        ]

    def enemies(self, unit: Force) -> list[Force]:
        """The enemy units that can be fought, which officers cannot."""
        return [each for each in self.living if each.side != unit.side and each.type != "officer"]

    def leader(self, unit: Force) -> Force | None:
        return next((each for each in self.units.values() if each.leading == unit.id), None)

    def card(self, key: CardKey) -> Card | None:
        """A card that has been delivered."""
        return next((card for card in self.cards if card.key == key and card.delivered), None)

    def card_on(self, unit: Force, key: CardKey) -> Card | None:
        """A delivered card, if it covers this unit."""
        card = self.card(key)
        return card if card and card.player == unit.player and not unit.vehicle else None

    def begin(self, unit: Force) -> None:
        """Note that its player has acted in this half."""
        if unit.player not in self.begun:
            self.begun.append(unit.player)

    def mutinous(self, unit: Force) -> bool:
        return any(card.mutineers == unit.id for card in self.cards)
