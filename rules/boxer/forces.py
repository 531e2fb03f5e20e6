"""What a set-up file may say: sides, troop types, a unit's keys and the options."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from pydantic import Field

from rules.boxer.charts import Charts, Quality, Rating
from rules.charts import Strict
from rules.kit.turns import after
from rules.ruleset import TroopType, Unit, Vocabulary
from rules.table.pieces import Point

Formation = Literal["line", "open", "supported", "column", "square", "dismounted"]
Rank = Literal["aide", "company", "brigade", "deputy", "force"]  # junior first

WESTERN, CHINESE = "western", "chinese"
SIDES = {WESTERN: "Western", CHINESE: "Chinese"}
other = partial(after, SIDES)
LEADER = "leader"
FORMATIONS: dict[Formation, str] = {
    "line": "Line",
    "open": "Open Order",
    "supported": "Supported Line",
    "column": "Column",
    "square": "Square",
    "dismounted": "Dismounted",
}


@dataclass(frozen=True)
class Kind:
    name: str
    arm: Literal["foot", "cavalry", "gun"]
    weapon: str
    rating: Rating
    size: Point
    figures: int
    ranks: int = 1
    boxer: bool = False


KINDS = {
    "platoon": Kind("Western platoon", "foot", "western-rifle", "regular", (2.25, 0.75), 6),
    "imperial-platoon": Kind("Imperial platoon", "foot", "imperial-rifle", "green", (2.25, 0.75), 6),
    "band": Kind("Boxer band", "foot", "boxer-arms", "irregular", (2.25, 1.25), 10, 2, boxer=True),
    "tigermen": Kind("Tigermen band", "foot", "boxer-arms", "irregular", (2.25, 1.25), 10, 2, boxer=True),
    "cavalry": Kind("Western cavalry troop", "cavalry", "carbine", "regular", (2.25, 1.25), 3),
    "imperial-cavalry": Kind("Imperial cavalry troop", "cavalry", "carbine", "green", (2.25, 1.25), 3),
    "boxer-cavalry": Kind("Boxer cavalry", "cavalry", "boxer-arms", "irregular", (2.25, 1.25), 3, boxer=True),
    "machine-gun": Kind("Machine gun", "gun", "machine-gun", "regular", (2, 2), 4, 2),
    "field-gun": Kind("Field gun", "gun", "field-gun", "regular", (2, 2), 4, 2),
    "boxer-cannon": Kind("Boxer cannon", "gun", "boxer-cannon", "irregular", (2, 2), 4, 2, boxer=True),
}


class Entry(Unit):
    """A key that is left out takes the usual value for the unit's type and rating."""

    rating: Rating | None = Field(None, description="Its rating")
    strength: int | None = Field(None, ge=1, le=999, description="Roster stands left, if it starts weakened")
    fire: int | None = Field(None, ge=-9, le=9, description="Roster fire modifier")
    melee: int | None = Field(None, ge=-9, le=9, description="Roster melee modifier")
    boxes: int | None = Field(None, ge=0, le=99, description="Boxes of ammunition")
    weapon: str | None = Field(None, max_length=40, description="Another weapon from the Weapons chart")
    officer: Quality | Literal["none"] | None = Field(None, description="Its Officer, or a band's leader")
    nco: Quality | Literal["none"] | None = Field(None, description="Its NCO")
    corps: Literal["marines", "sikhs"] | None = Field(None, description="US Marines and Sikhs charge better")
    impetuous: bool = Field(False, description="Impetuous, as Boxers always are")
    hidden: bool = Field(False, description="Starts concealed, with its trays off the table")
    relief: bool = Field(False, description="The West wins by bringing it into the yard")
    crew: int | None = Field(None, ge=1, le=12, description="Guns: crewmen")
    carriage: Literal["unlimbered", "limbered", "no-limber", "emplaced"] | None = Field(
        None, description="Guns: how it starts, or that it has no limber"
    )
    quality: Quality = Field("competent", description="Higher leaders: quality")
    rank: Rank = Field("company", description="Higher leaders: seniority (a chief is company)")
    commands: list[str] = Field(
        [], max_length=200, description="Higher leaders: unit ids, if not the whole side"
    )
    notes: str = Field("", max_length=200, description="Notes for the roster")


class Options(Strict):
    damaged_factor: float = Field(0.5, gt=0, le=1, description="A DAMAGED gun's fire is multiplied by this")
    exhausted_fire: bool = Field(True, description="Exhausted troops fire at a penalty")
    mass_bonus: bool = Field(True, description="Boxers are as easy to hit as a Column")
    fire_pins: bool = Field(True, description="Withering fire also pins")
    prone_cover: bool = Field(True, description="Prone troops count as in medium cover")
    pool_fire: bool = Field(False, description="Units may add their fire together for one roll")
    stack_zeal: bool = Field(False, description="The Impetuous, Boxer and Tigermen charge bonuses add up")
    hold_works: bool = Field(False, description="Units in medium or heavy cover need not leave it")
    share_ammunition: bool = Field(False, description="Units out of the line may share ammunition")
    turns: int = Field(8, ge=1, le=99, description="Turns in the game")
    western_edge: Literal["south", "north", "west", "east"] = Field(
        "south", description="The Western table edge (south is the near one); the Chinese have the opposite"
    )
    western_initiative: int = Field(0, ge=-5, le=5, description="Added to the Western initiative die")
    chinese_initiative: int = Field(0, ge=-5, le=5, description="Added to the Chinese initiative die")


def vocabulary(charts: Charts) -> Vocabulary:
    types = {
        key: TroopType(
            name=kind.name,
            stands=1 if kind.arm == "gun" else charts.organisation.trays,
            size=kind.size,
            figures=kind.figures,
            ranks=kind.ranks,
        )
        for key, kind in KINDS.items()
    }
    return Vocabulary(
        sides=SIDES,
        types=types | {LEADER: TroopType(name="Higher leader", size=(0.75, 0.75))},
        terrain={key: ground.name for key, ground in charts.terrain.kinds.items()},
    )
