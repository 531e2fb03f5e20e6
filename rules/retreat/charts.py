"""The shape and bounds of charts.toml."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints, field_validator

from rules.charts import Chart, Strict
from rules.typed_lengths import LENGTH
from rules.words import inches

Inches = Annotated[float, Field(gt=0, le=200), LENGTH]
Count = Annotated[int, Field(ge=0, le=99)]
Several = Annotated[int, Field(ge=1, le=99)]
Score = Annotated[int, Field(ge=1, le=7)]
Modifier = Annotated[int, Field(ge=-6, le=6)]
Dice = Annotated[str, StringConstraints(pattern=r"^([1-4]d([2-9]|1[0-9]|20)(\+[0-9]{1,2})?|[1-9][0-9]?)$")]


class Forces(Chart):
    """What each French unit and every gun starts with."""

    chips: dict[Literal["infantry", "cavalry", "wounded", "light-gun", "medium-gun"], Count] = Field(
        description="Morale chips for each type of French unit."
    )
    ball: Count = Field(description="Rounds of ball for each gun.")
    canister: Count = Field(description="Rounds of canister for each gun.")


class Rates(Strict):
    road: Inches = Field(description="A whole move by road, in inches.")
    off_road: Inches = Field(description="A whole move off the road, in inches.")


class Movement(Chart):
    """How far troops and guns go in one activation."""

    foot: Rates
    mounted: Rates
    charge: float = Field(ge=1, le=5, description="A charge is this many times a normal move.")
    haulers: Several = Field(description="Men needed to haul a gun at a walking pace.")
    man_short: Inches = Field(description="Inches that a gun loses for each hauler missing.")


class Band(Strict):
    range: Inches = Field(description="In inches.")
    needs: Score = Field(description="The lowest score that hits.")


class SmallArms(Chart):
    """One die for each man who fires."""

    musket_close: Band
    musket_long: Band = Field(description="It reaches anything under its range, but not the range itself.")
    pistol: Band
    wounded: Modifier = Field(
        description="Added to the roll of a wounded man, or of a gun short of unwounded crew."
    )
    woods: Inches = Field(description="Inches of woods that can be seen through.")

    def contradiction(self) -> str | None:
        close, long = self.musket_close.range, self.musket_long.range
        if close <= long:
            return None
        return (
            f"a musket's close range, {inches(close)}, is beyond its long range, {inches(long)}. Change one."
        )


class Calibre(Strict):
    ball_range: Inches = Field(description="In inches.")
    canister_range: Inches = Field(description="In inches, from the muzzle.")
    ball_hits: list[Count] = Field(
        min_length=6, max_length=6, description="Hits for each score of the die, from 1 to 6."
    )


class Artillery(Chart):
    """Ranges, hits and loading for both sides' guns."""

    light: Calibre
    medium: Calibre
    canister_needs: Score = Field(description="The lowest score that hits a figure in the cone.")
    arc: float = Field(gt=0, le=180, description="The whole width of a gun's arc, in degrees.")
    crew: Several = Field(description="Men needed to load or fire.")
    load_turns: Several = Field(description="Activations to load one round.")
    double_load_turns: Several = Field(description="Activations to load two rounds at once.")


class MeleeChart(Chart):
    """What is added to each man's die."""

    wounded: Modifier
    no_chips: Modifier = Field(description="For French troops whose unit has no chips.")
    extra_foe: Modifier = Field(description="For each foe after the first.")
    most_extra_foes: Count = Field(description="The most extra foes that one man can face.")
    foot_against_mounted: Modifier
    officer: Modifier = Field(description="For an officer himself.")
    charging: Modifier = Field(description="In the first round only.")


class Morale(Chart):
    """A French unit passes by rolling under its chips on two dice."""

    officer_chips: Count = Field(description="Chips that an officer adds for a test.")
    officer_range: Inches = Field(description="How far off he may be, in inches.")
    fall_back: Inches = Field(description="Inches that a unit falls back when it fails.")
    most_chips: Several = Field(description="The most that one unit can hold.")
    kills_per_chip: Several = Field(description="A unit loses a chip for each this many men killed.")


class Victory(Chart):
    """What the French survivors need, besides an officer."""

    men_per_chip: Several = Field(description="For a victory, a chip for each this many men.")
    rounds_per_man: Count = Field(description="For a victory, rounds for each man with a firearm.")
    marginal_men_per_chip: Several = Field(
        description="For a marginal victory, a chip for each this many men."
    )


class Distances(Chart):
    """Distances that the printed rules leave open, in inches."""

    contact: Annotated[float, LENGTH] = Field(ge=0.05, le=2, description="Stands this near are in contact.")
    merge: Annotated[float, LENGTH] = Field(
        ge=0.25, le=12, description="A unit this near can join another, or clear a barricade."
    )
    straggling: Inches = Field(description="A French unit further than this from all others draws a warning.")
    zone: Annotated[float, LENGTH] = Field(
        ge=0.25, le=12, description="Newcomers may be this much nearer or further than their card says."
    )


class FightRow(Strict):
    join: Count = Field(0, description="More men who join in.")
    bonus: int = Field(0, ge=0, le=5, description="Added to later rolls.")
    kill: Count = Field(0, description="Brawlers killed.")
    wound: Count = Field(0, description="Brawlers wounded.")
    ends: bool = False
    chips: Modifier = 0


class Fight(Chart):
    """A row for each score of a d6, rolled until the fight ends."""

    rows: list[FightRow] = Field(min_length=6, max_length=6)

    @field_validator("rows")
    @classmethod
    def _can_end(cls, rows: list[FightRow]) -> list[FightRow]:
        if not rows[-1].ends:
            raise ValueError("the last row must have ends = true, or a fight could go on for ever")
        return rows


class SearchRow(Strict):
    find: Literal["nothing", "scraps", "comrade", "loot", "food", "horse", "vodka", "snake"]
    chips: Modifier = 0


class Search(Chart):
    """A row for each score of a d10."""

    loot_turns: Several = Field(description="Turns that looting halts a unit.")
    snake_bites: Score = Field(description="The lowest score on which a snake bites.")
    rows: list[SearchRow] = Field(min_length=10, max_length=10)


class CardNumbers(Strict):
    men: Dice | None = Field(None, description="Men who arrive.")
    wounded: Dice | None = Field(None, description="Wounded who arrive with them.")
    victims: Dice | None = Field(None, description="Men that it befalls.")
    gap: Dice | None = Field(None, description="How far off newcomers are, in inches.")
    turns: Dice | None = Field(None, description="How long it lasts.")
    chips: Modifier | None = Field(None, description="Chips gained or, if negative, lost.")
    ball: Count | None = None
    canister: Count | None = None


class Cards(Chart):
    """Each card by its suit and rank, so that CK is the king of clubs. Write dice as in 2d10+5."""

    numbers: dict[Annotated[str, StringConstraints(pattern=r"^[CDHS]([2-9JQKA]|10)$")], CardNumbers]


class Charts(Strict):
    forces: Forces
    movement: Movement
    small_arms: SmallArms
    artillery: Artillery
    melee: MeleeChart
    morale: Morale
    victory: Victory
    distances: Distances
    fight: Fight
    search: Search
    cards: Cards
    card_gaps: Cards
