"""What a set-up file may say: the house options, and a unit's own keys."""

from typing import Annotated, Literal

from pydantic import Field

from rules.charts import Strict
from rules.ruleset import Unit
from rules.typed_lengths import LENGTH

Round = Literal["ball", "canister"]


class Options(Strict):
    cavalry_size: int = Field(
        12,
        ge=1,
        le=60,
        description="Men in a French cavalry unit that is set up with 12.",
    )
    russian_unit_size: int = Field(
        12, ge=1, le=60, description="Men in a Russian unit that a card brings on."
    )
    russian_crew: int = Field(5, ge=1, le=20, description="Men with a Russian gun that a card brings on.")
    rounds_per_man: int = Field(8, ge=0, le=99, description="Rounds for each French musket or pistol.")
    arrival_chips: int = Field(1, ge=0, le=12, description="Chips for each Frenchman that a card brings on.")
    officer_present_range: Annotated[float, LENGTH] = Field(
        3, gt=0, le=100, description="How near an officer must be to count as present, in inches."
    )
    canister_load_turns: int = Field(1, ge=1, le=2, description="Turns to load a single round of canister.")
    musket_arc: float = Field(360, gt=0, le=360, description="A musket's whole arc to the front, in degrees.")
    firing_ranks: int | None = Field(
        None, ge=1, le=100, description="Only this many ranks, the nearest to the target, may fire."
    )
    fog_range: Annotated[float, Field(gt=0, le=1000), LENGTH] | None = Field(
        None, description="Nothing is seen beyond this many inches."
    )
    turn_limit: int | None = Field(None, ge=1, le=999, description="Play ends after this turn.")
    card_per_activation: bool = Field(
        False, description="Draw a card before each French activation, not once a turn."
    )
    musket_12_inclusive: bool = Field(False, description="A musket reaches exactly 12 inches.")
    arc_per_side: bool = Field(False, description="A gun's arc is 45 degrees to each side, not in all.")
    woods_whole_line: bool = Field(
        False, description="A line of sight that touches woods may be at most 6 inches long."
    )
    fire_through_friends: bool = Field(False, description="Friends don't block muskets and pistols.")
    guns_start_loaded: bool = Field(True, description="Guns start with a round loaded.")
    melee_loser_dies: bool = Field(False, description="The loser of a melee is killed, not just hit.")
    wounded_are_casualties: bool = Field(
        False, description="Wounded count towards the losses that break a Russian unit."
    )


class Entry(Unit):
    loaded: Round = Field("ball", description="For a gun, the round that it starts with in the barrel.")
    ball: int | None = Field(None, ge=0, le=99, description="For a gun, its rounds of ball in all.")
    canister: int | None = Field(None, ge=0, le=99, description="For a gun, its rounds of canister in all.")
    chips: int | None = Field(None, ge=0, le=99, description="Morale chips, if not the usual for its type.")
    mounted: bool = Field(True, description="For an officer, whether he has a horse.")
