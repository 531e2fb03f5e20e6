"""The shape of charts.toml, with the bounds that a club's own numbers must keep."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import AfterValidator, Field

from rules.charts import Chart, Strict

Rating = Literal["crack", "veteran", "regular", "green", "irregular"]
Quality = Literal["poltroon", "cautious", "competent", "aggressive", "exceptional"]
Cover = Literal["light", "medium", "heavy"]
Effect = Literal["lively", "telling", "deadly", "withering"]
Going = Literal["open", "road", "rough", "very_rough"]
Gait = Literal["line", "column", "open", "boxers", "square", "prone", "gun", "mounted", "limbered", "leader"]

QUALITIES: tuple[Quality, ...] = get_args(Quality)

Bonus = Annotated[int, Field(ge=-20, le=20)]
Score = Annotated[int, Field(ge=-99, le=99)]
Count = Annotated[int, Field(ge=0, le=99)]
Some = Annotated[int, Field(ge=1, le=99)]
Pips = Annotated[int, Field(ge=0, le=10)]
Inches = Annotated[float, Field(ge=0.01, le=200)]
Distance = Annotated[float, Field(ge=0, le=200)]
Degrees = Annotated[float, Field(ge=1, le=89)]
Factor = Annotated[float, Field(ge=0.01, le=1000)]
Cost = Annotated[float, Field(ge=1, le=20)]
Share = Annotated[float, Field(ge=0, le=4)]
Title = Annotated[str, Field(min_length=1, max_length=40)]


class Row(Strict):
    least: Score


AnyRow = TypeVar("AnyRow", bound=Row)


def row_for(rows: Sequence[AnyRow], total: int) -> AnyRow:
    """The highest row that a total reaches. The first row takes everything below it too."""
    return next((row for row in reversed(rows) if total >= row.least), rows[0])


def _rising(rows: Any) -> Any:
    entries = rows.values() if isinstance(rows, dict) else rows
    keys = [
        row.least if isinstance(row, Row) else row[0] if isinstance(row, tuple) else row for row in entries
    ]
    if not 1 <= len(keys) <= 40:
        raise ValueError("must have 1 to 40 entries")
    if any(low >= high for low, high in pairwise(keys)):
        raise ValueError(f"must run upwards, but reads {', '.join(f'{key:g}' for key in keys)}")
    return rows


Rising = AfterValidator(_rising)


class Organisation(Chart):
    trays: Annotated[int, Field(ge=1, le=12)]
    foot_stands: Some
    cavalry_stands: Some
    crewman_stands: Some
    crew: Some
    least_crew: Some
    most_disorder: Some
    minutes_a_turn: Some


class Ratings(Chart):
    needs: dict[Rating, Pips]


class Effectiveness(Chart):
    foot: dict[Rating, Annotated[tuple[Some, Some], Rising]]
    cavalry: dict[Rating, Annotated[tuple[Some, Some], Rising]]


class Roster(Chart):
    fire: dict[Rating, Bonus]
    melee: dict[Rating, Bonus]


class Ammunition(Chart):
    boxes: Count
    boxer_boxes: Count
    shot: Count
    sharing_clear_of_enemy: Distance


class Leaders(Chart):
    quality: dict[Quality, Bonus]
    radius: Inches


class Measures(Chart):
    touching: Inches
    keep_from_enemy: Inches
    change_shift: Inches
    support: Inches
    replacement_halves: Some


class Formations(Chart):
    aligned: Degrees
    rank: Inches
    closed: Inches
    open: Inches
    sideways: Inches
    column_bend: Degrees


class Spacing(Chart):
    open_order: Inches
    second_line: Inches
    horse_holder: Annotated[tuple[Inches, Inches], Rising]


class ManoeuvreModifiers(Chart):
    energetic: Bonus
    exhausted: Bonus
    disordered: Bonus
    pinned: Bonus
    prone: Bonus
    column: Bonus
    square: Bonus
    out_of_ammo: Bonus
    exceptional_nco: Bonus
    exceptional_officer: Bonus
    in_radius: Bonus
    attached: dict[Quality, Bonus]
    leaderless: Bonus


class ManoeuvreRow(Row):
    name: Title
    disorder: Score = 0
    stands: Count = 0
    retreat: Share = 0
    facing_away: bool = False
    move: Share = 0
    after_change: Share | None = None  # None where it allows no change


class Manoeuvre(Chart):
    rally: Score
    results: Annotated[list[ManoeuvreRow], Rising]


class Mover(Strict):
    move: Inches
    rough: Cost | None = None
    very_rough: Cost | None = None
    disorders: list[Going] = []


class Movement(Chart):
    road: Cost
    through_friends: Distance
    movers: dict[Gait, Mover]


class Ground(Strict):
    name: Title
    going: Going = "open"
    crossing: Distance = 0
    cover: Cover | None = None
    melee: Bonus = 0
    linear: bool = False  # it shelters those behind it, not those in it
    sight: Literal["clear", "thick", "solid"] = "clear"
    hides: bool = False
    high: bool = False


class TerrainChart(Chart):
    see_into: Distance
    shelter: Inches
    kinds: dict[str, Ground] = Field(max_length=50)


class Weapon(Strict):
    name: Title
    per: Literal["stand", "tray", "piece"]
    bands: Annotated[list[tuple[Inches, Factor]], Rising]

    @property
    def reach(self) -> float:
        return self.bands[-1][0]


class Weapons(Chart):
    arc: Degrees
    kinds: dict[str, Weapon] = Field(max_length=50)


class FireMultipliers(Chart):
    disordered: Factor
    pinned: Factor
    prone: Factor
    flank: Factor
    rear: Factor
    area: Factor


class FireModifiers(Chart):
    rear: Bonus
    dense_target: Bonus
    cover: dict[Cover, Bonus]
    area: Bonus
    independent: Bonus
    independent_boxes: Count
    aimed_at_leaders: Pips


class HouseModifiers(Chart):
    exhausted_firer: Bonus
    prone_target: Bonus
    uphill: Bonus


class FireTable(Chart):
    columns: Annotated[list[tuple[Factor, Bonus]], Rising]
    scores: Annotated[dict[Effect, Score], Rising]


class FireEffect(Strict):
    stands: Count = 0
    gun: Literal["suppressed", "damaged", "destroyed"]
    leader: Pips = 0


class FireEffects(Chart):
    lively: FireEffect
    telling: FireEffect
    deadly: FireEffect
    withering: FireEffect

    def of(self, effect: Effect) -> FireEffect:
        found: FireEffect = getattr(self, effect)
        return found


class Concealment(Chart):
    found_within: Inches
    found_by_scouts: Inches
    area_fire: Inches


class ChargeModifiers(Chart):
    officer: Bonus
    no_officer: Bonus
    energetic: Bonus
    exhausted: Bonus
    impetuous: Bonus
    boxers: Bonus
    tigermen: Bonus
    higher_ground: Bonus
    friend: Bonus
    friends_within: Inches
    most_friends: Count
    marines: Bonus
    sikhs: Bonus
    cavalry_against_foot: Bonus
    rough_against_horse: Bonus
    square: Bonus
    open_order: Bonus


class ChargerRow(Row):
    does: Literal["retreat", "halt", "advance", "straggle", "charge"]
    inches: Distance = 0


class TargetRow(Row):
    does: Literal["retreat", "stand", "counter"]
    inches: Distance = 0
    moves: Share = 0
    stands: Count = 0
    facing_away: bool = False


class ChargeTests(Chart):
    charger: Annotated[list[ChargerRow], Rising]
    target: Annotated[list[TargetRow], Rising]


class MeleeModifiers(Chart):
    energetic: Bonus
    exhausted: Bonus
    boxers: Bonus
    tigermen: Bonus
    mounted: Bonus
    supported: Bonus
    pursuit: Bonus
    disordered: Bonus
    pinned: Bonus
    out_of_ammo: Bonus
    stand_lost: Bonus
    most_stands_lost: Count
    flank: Bonus
    rear: Bonus
    open_order: Bonus
    outnumbered: Annotated[list[tuple[Cost, Bonus]], Rising]


class MeleeRow(Row):
    name: Title
    stands: Count
    inches: Distance = 0
    moves: Share = 0
    rout: bool = False  # the loser turns away, loses a sole leader, disorders friends and draws cavalry on
    panic: bool = False  # its friends nearby make rating rolls
    nco: Pips = 0
    officer: Pips = 0
    killed: Pips = 0
    captured: Pips = 0
    guns: Literal["retreat", "withdraw", "destroyed", "captured"] = "retreat"
    winner: Literal["stays", "may_advance", "advance", "follow_up"] = "stays"


class MeleeResults(Chart):
    winner_stands: Count
    tie_stands: Count
    advance: Inches
    follow_up: Share
    panic_within: Inches
    attacker_wins: Annotated[list[MeleeRow], Rising]
    defender_wins: Annotated[list[MeleeRow], Rising]


class Charts(Strict):
    organisation: Organisation
    ratings: Ratings
    effectiveness: Effectiveness
    roster: Roster
    ammunition: Ammunition
    leaders: Leaders
    measures: Measures
    formations: Formations
    spacing: Spacing
    manoeuvre_modifiers: ManoeuvreModifiers
    manoeuvre: Manoeuvre
    movement: Movement
    terrain: TerrainChart
    weapons: Weapons
    fire_multipliers: FireMultipliers
    fire_modifiers: FireModifiers
    house_modifiers: HouseModifiers
    fire_table: FireTable
    fire_effects: FireEffects
    concealment: Concealment
    charge_modifiers: ChargeModifiers
    charge: ChargeTests
    melee_modifiers: MeleeModifiers
    melee: MeleeResults
