"""What a rule set offers the players: shots, limits and the books at a glance."""

from typing import Literal

from pydantic import BaseModel

from rules.marks import Mark

UNSEEN = "No stand of {} has been seen."


class Shot(BaseModel, frozen=True):
    firer: str
    target: str
    weapon: str
    legal: bool | None  # None where no stand of the firer or of the target has been seen
    reasons: list[str] = []
    close_call: bool = False
    expected_hits: float = 0.0
    expected_losses: float = 0.0  # after any wound, save and damage rolls, in what the game counts losses in
    distance: float | None = None
    error: float = 0.0
    odds: str = ""  # such as "9 dice at 4+, 3 at 5+"
    house: list[str] = []  # the charts of house values behind the odds
    club: list[str] = []  # those of them that are the club's own

    @property
    def rank(self) -> tuple[bool, bool, float, float, float]:
        """The best first, then the illegal ones from the nearest, then those that cannot be measured."""
        return (
            not self.legal,
            self.distance is None,
            -self.expected_losses,
            -self.expected_hits,
            self.distance or 0,
        )


class Seat(BaseModel, frozen=True):
    key: str
    name: str
    side: str


class Counter(BaseModel, frozen=True):
    """A number in a unit's books. The umpire can edit it by its key."""

    key: str
    label: str
    value: int
    most: int = 999
    words: list[str] = []  # names for the values from 0 up, where it is not a quantity
    shown: bool = True  # False for one that only the umpire's editor needs


class Figure(BaseModel, frozen=True):
    """One man or horse. The umpire can edit its hits by its key."""

    key: str
    label: str
    kind: Literal["man", "horse"] = "man"
    hits: int = 0
    lives: int = 1
    stand: str | None = None
    number: int = 0  # its place on that stand


class UnitCard(BaseModel, frozen=True):
    id: str
    name: str
    side: str
    type: str  # in the players' words
    strength: int  # figures or stands left, for the chart of losses
    brief: str = ""  # a few characters beside its name on the map
    ready: bool = False  # it has yet to act, and may now
    acted: bool = False
    lost: bool = False  # destroyed or off the table
    badges: list[str] = []
    counters: list[Counter] = []
    figures: list[Figure] = []
    seat: str | None = None  # that commands it, where a side has several


class Standing(BaseModel, frozen=True):
    """One victory condition."""

    label: str
    value: str
    met: bool | None = None


class Summary(BaseModel, frozen=True):
    banner: str  # such as "Turn 3 · French to act"
    to_act: list[str] = []  # seats
    doing: str = ""  # the banner without its turn
    alternating: bool = False  # play passes between the sides a unit at a time, so that is no end of a turn
    hint: str = ""  # what to do next
    units: list[UnitCard] = []
    standing: list[Standing] = []
    score: dict[str, int] = {}  # by side, where the game counts points
    notices: list[str] = []  # lasting effects and warnings
    marks: list[Mark] = []  # always drawn, such as a barricade or this seat's hidden units
    last_turn: int | None = None  # where the game has one


class Limit(BaseModel, frozen=True):
    name: str  # such as "musket, close range"
    inches: float
    rule: str = ""
    inclusive: bool = True
    # Fire and charges are measured to an enemy, and command to a friend.
    kind: Literal["fire", "charge", "move", "command", "other"] = "other"
