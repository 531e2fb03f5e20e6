"""The charts of a club's troops, their weapons and the ground that they fight over."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from rules.club.chart_parts import MOST_ENTRIES, Count, Listing, Name, Named, Names, Side, Tall, check_keys
from rules.club.turn_charts import Chain
from rules.club.written import Dice, Distance, Reach, about
from rules.kit.amounts import is_name

Sight = Literal["clear", "limited", "blocks"]

# The kinds of terrain that every table has, with what each does to sight unless the file says otherwise.
USUAL_TERRAIN: dict[str, Sight] = {
    "woods": "limited",
    "hill": "blocks",
    "building": "blocks",
    "road": "clear",
    "river": "clear",
    "wall": "clear",
}


def _keys(traits: list[str]) -> list[str]:
    check_keys(traits)
    return traits


def _nameable(values: dict[str, int]) -> dict[str, int]:
    if odd := [key for key in values if not is_name(key)]:
        raise ValueError(
            f'"{odd[0]}" could not be told from dice or a sum. Call it by a word, such as "save"'
        )
    return values


Traits = Annotated[Names, AfterValidator(_keys)]
Values = Annotated[
    dict[Name, Annotated[int, Field(ge=-1000, le=1000)]],
    Field(max_length=MOST_ENTRIES),
    AfterValidator(_nameable),
]
Hit = Annotated[int, Field(ge=1, le=200)]


class Troop(Named):
    move: Distance | None = about(
        "Move (in)", 'A length, or such as "2 bw" or "2d6".', None
    )  # None is any distance
    weapons: Names = about("Weapons", "It uses one of them at a time.", [], names="weapons")
    carried: dict[Name, Count] = about(
        "Special weapons", "How many figures carry each. The rest have the others.", {}, names="weapons"
    )
    traits: Traits = about("Traits", "Your own words for it, such as mounted.", [])
    values: Values = about("Values", "Your own numbers for it, such as morale or save.", {})
    wounds: Count = about("Wounds", "The damage that removes one figure.", 1)
    worth: int = about("Worth", "Towards the score and the army's break point.", 1, ge=0, le=10_000)
    stands: Count = about("Stands", "What a new unit starts with.", 1)
    figures: Count = about("Figures on a stand", "What a new unit starts with.", 1)
    size: tuple[Side, Side] = about(
        "Frontage and depth of a stand (in)", "What a new unit starts with.", (1, 1)
    )
    tall: Tall | None = about("Height of a figure (in)", "Where sight goes by height.", None)


class Band(Named):
    to: Reach = about("Out to (in)", "Its longest range, which is included.")
    hit: Hit | None = about("Hits on", "Left out, the weapon's or the troops' own score.", None)


class Weapon(Named):
    bands: list[Band] = about("Range bands", "The shortest first.", [], max_length=10)
    melee: bool = about("Used in melee", "It has no range bands.", False)
    hit: Hit | None = about("Hits on", "Where no band says.", None)
    minimum_range: Reach = about("Minimum range (in)", "It cannot fire at anything nearer.", 0.0)
    arc: float = about("Whole front arc (degrees)", "360 is all round.", 90.0, gt=0, le=360)
    dice: Dice = about("Dice", 'A number, or such as "d6".', 1)
    per: Count | Literal["stand", "unit"] = about("For every (figures)", 'Or "stand", or "unit".', 1)
    rolls: Chain | None = about("Rolls", "Left out, the game's usual chain.", None, names="rolls")
    removes: Count = about("Figures that a hit removes", "Each takes the weapon's damage.", 1)
    damage: Dice = about("Damage", "The wounds that a hit does to a figure, or what it adds to a counter.", 1)
    template: Name = about("Template", "Its dice are then for each figure under it.", "", names="templates")
    fires_after_moving: bool = about("Fires after moving", "Otherwise it may move or fire.", True)
    traits: Traits = about("Traits", "Your own words for it, such as heavy.", [])
    values: Values = about("Values", "Your own numbers for it, such as strength.", {})
    when: Names = about("When the unit is", "All of these must be true of it.", [], names="words")
    against: Names = about(
        "And its target is", "All of these must be true of the other unit.", [], names="words"
    )

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.melee and (self.bands or self.template):
            raise ValueError("a melee weapon has no bands or template. Take them out, or melee = true")
        if not (self.melee or self.bands):
            raise ValueError(
                "has no bands. Add some, such as bands = [{ to = 12, hit = 4 }], or melee = true"
            )
        return self

    def fault(self, reaches: list[float], least: float) -> str:
        """In its ranges, which are given in inches."""
        if any(near >= far for near, far in pairwise(reaches)):
            return "each band must reach further than the one before. List them shortest first"
        if reaches and least >= reaches[0]:
            return (
                "minimum_range must be less than the first band's reach"
                if least
                else "a band must reach beyond 0"
            )
        return ""


class Ground(Named):
    cost: float = about("Cost of an inch", "2 halves a move, and 0.5 doubles it.", 1.0, ge=0.1, le=100)
    impassable: bool = about("Impassable", "Closed to all troops.", False)
    closed_to: Names = about("Closed to these troops", "They cannot enter it.", [], names="troops")
    spans: bool = about("Opens the ground under it", "As a bridge or a ford does.", False)
    sight: Sight | None = about("Sight", "Limited ground blocks beyond the depth in the sight chart.", None)
    tall: Tall | None = about("Height above the ground (in)", "Where sight goes by height.", None)
    traits: Traits = about("Traits", "Words that are true of a unit in it, such as cover.", [])


class TroopsChart(Listing[Troop]):
    title: str = "Troops"


class Weapons(Listing[Weapon]):
    title: str = "Weapons"


class TerrainChart(Listing[Ground]):
    title: str = "Terrain"
