"""The shape and bounds of charts.toml."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints, field_validator

from rules.charts import Chart, Strict

Inches = Annotated[float, Field(gt=0, le=200)]
Count = Annotated[int, Field(ge=0, le=99)]
Several = Annotated[int, Field(ge=1, le=99)]
Score = Annotated[int, Field(ge=1, le=7)]
Modifier = Annotated[int, Field(ge=-6, le=6)]
Dice = Annotated[str, StringConstraints(pattern=r"^([1-4]d([2-9]|1[0-9]|20)(\+[0-9]{1,2})?|[1-9][0-9]?)$")]


class Forces(Chart):
    chips: dict[Literal["infantry", "cavalry", "wounded", "light-gun", "medium-gun"], Count]
    ball: Count
    canister: Count


class Rates(Strict):
    road: Inches
    off_road: Inches


class Movement(Chart):
    foot: Rates
    mounted: Rates
    charge: float = Field(ge=1, le=5)
    haulers: Several
    man_short: Inches


class Band(Strict):
    range: Inches
    needs: Score


class SmallArms(Chart):
    musket_close: Band
    musket_long: Band
    pistol: Band
    wounded: Modifier
    woods: Inches


class Calibre(Strict):
    ball_range: Inches
    canister_range: Inches
    ball_hits: list[Count] = Field(min_length=6, max_length=6)


class Artillery(Chart):
    light: Calibre
    medium: Calibre
    canister_needs: Score
    arc: float = Field(gt=0, le=180)
    crew: Several
    load_turns: Several
    double_load_turns: Several


class Melee(Chart):
    wounded: Modifier
    no_chips: Modifier
    extra_foe: Modifier
    most_extra_foes: Count
    foot_against_mounted: Modifier
    officer: Modifier
    charging: Modifier


class Morale(Chart):
    officer_chips: Count
    officer_range: Inches
    fall_back: Inches
    most_chips: Several
    kills_per_chip: Several


class Victory(Chart):
    men_per_chip: Several
    rounds_per_man: Count
    marginal_men_per_chip: Several


class Distances(Chart):
    contact: float = Field(ge=0.05, le=2)
    merge: float = Field(ge=0.25, le=12)
    straggling: Inches
    zone: float = Field(ge=0.25, le=12)


class FightRow(Strict):
    join: Count = 0
    bonus: int = Field(0, ge=0, le=5)
    kill: Count = 0
    wound: Count = 0
    ends: bool = False
    chips: Modifier = 0


class Fight(Chart):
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
    loot_turns: Several
    snake_bites: Score
    rows: list[SearchRow] = Field(min_length=10, max_length=10)


class CardNumbers(Strict):
    men: Dice | None = None
    wounded: Dice | None = None
    victims: Dice | None = None
    gap: Dice | None = None
    turns: Dice | None = None
    chips: Modifier | None = None
    ball: Count | None = None
    canister: Count | None = None


class Cards(Chart):
    numbers: dict[Annotated[str, StringConstraints(pattern=r"^[CDHS]([2-9JQKA]|10)$")], CardNumbers]


class Charts(Strict):
    forces: Forces
    movement: Movement
    small_arms: SmallArms
    artillery: Artillery
    melee: Melee
    morale: Morale
    victory: Victory
    distances: Distances
    fight: Fight
    search: Search
    cards: Cards
    card_gaps: Cards
