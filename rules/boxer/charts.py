"""The shape of charts.toml, with the bounds that a club's own numbers must keep."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from rules.boxer.chart_parts import (
    Bonus,
    Cost,
    Count,
    Degrees,
    Distance,
    Factor,
    Inches,
    Losses,
    Pips,
    Rising,
    Row,
    Score,
    Share,
    Some,
    Title,
)
from rules.charts import Chart, Strict

Rating = Literal["crack", "veteran", "regular", "green", "irregular"]
Quality = Literal["poltroon", "cautious", "competent", "aggressive", "exceptional"]
Cover = Literal["light", "medium", "heavy"]
Effect = Literal["lively", "telling", "deadly", "withering"]
Going = Literal["open", "road", "rough", "very_rough"]
Gait = Literal["line", "column", "open", "boxers", "square", "prone", "gun", "mounted", "limbered", "leader"]

QUALITIES: tuple[Quality, ...] = get_args(Quality)


class Organisation(Chart):
    """How units are made up. A stand is a roster point, and a tray is what stands on the table."""

    trays: Annotated[int, Field(ge=1, le=12)]
    foot_stands: Some
    cavalry_stands: Some
    crewman_stands: Some
    crew: Some
    least_crew: Some
    most_disorder: Some


class Ratings(Chart):
    """The d10 score that each rating needs to stay steady when friends rout."""

    needs: dict[Rating, Pips]


class Effectiveness(Chart):
    """The stands that a unit of each rating loses before it is Embattled, and Exhausted."""

    foot: dict[Rating, Losses]
    cavalry: dict[Rating, Losses]


class Roster(Chart):
    """What each rating adds to fire and melee dice, unless a unit has its own modifiers."""

    fire: dict[Rating, Bonus]
    melee: dict[Rating, Bonus]


class Ammunition(Chart):
    """Boxes at the start, the cost of a shot, and the inches from the enemy needed to share."""

    boxes: Count
    boxer_boxes: Count
    shot: Count
    sharing_clear_of_enemy: Distance


class Leaders(Chart):
    """What a higher leader adds when attached, and his command radius in inches."""

    quality: dict[Quality, Bonus]
    radius: Inches


class Measures(Chart):
    """Small distances, in inches."""

    touching: Inches
    keep_from_enemy: Inches
    change_shift: Inches = Field(title="Drift allowed in a change of formation")
    support: Inches
    replacement_halves: Some = Field(title="Halves until a leader is replaced")


class Formations(Chart):
    """The inches and degrees within which trays count as a formation."""

    aligned: Degrees = Field(title="Facings from their mean (degrees)")
    rank: Inches = Field(title="Depth of one rank")
    closed: Inches = Field(title="Widest closed gap")
    open: Inches = Field(title="Widest Open Order gap")
    sideways: Inches = Field(title="Offset from the trays ahead")
    column_bend: Degrees


class Spacing(Chart):
    """Inches between trays in Open Order, back to a second line, and back to a horse holder."""

    open_order: Inches
    second_line: Inches
    horse_holder: Annotated[
        tuple[
            Annotated[Inches, Field(title="Nearest (in)")], Annotated[Inches, Field(title="Farthest (in)")]
        ],
        Rising,
    ]


class ManoeuvreModifiers(Chart):
    """Added to the manoeuvre d10."""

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
    after_change: Share | None = Field(None, title="Move after a change")


class Manoeuvre(Chart):
    """Results by total. Moves and retreats are shares of a full move."""

    rally: Score = Field(title="Total for a Rally roll")
    results: Annotated[list[ManoeuvreRow], Rising]


class Mover(Strict):
    move: Inches
    rough: Cost | None = None
    very_rough: Cost | None = None
    disorders: list[Going] = []


class Movement(Chart):
    """A full move in inches, and the cost of each inch of bad ground. Without a cost it is barred."""

    road: Cost = Field(title="Road speed of columns and limbers")
    through_friends: Distance = Field(title="Cost of passing a friendly unit")
    movers: dict[Gait, Mover]


class Ground(Strict):
    name: Title
    going: Going = "open"
    crossing: Distance = 0
    cover: Cover | None = None
    melee: Bonus = 0
    linear: bool = Field(False, title="Shelters those behind it")
    sight: Literal["clear", "thick", "solid"] = "clear"
    hides: bool = False
    high: bool = False


class TerrainChart(Chart):
    """What each kind of ground does to movement, sight, fire and melee."""

    see_into: Distance = Field(title="Sight into woods or crops (in)")
    shelter: Inches = Field(title="Shelter behind a wall or hedge (in)")
    kinds: dict[str, Ground] = Field(max_length=50)


class Weapon(Strict):
    name: Title
    per: Literal["stand", "tray", "piece"]
    bands: Annotated[
        list[tuple[Annotated[Inches, Field(title="Out to (in)")], Annotated[Factor, Field(title="Factor")]]],
        Rising,
    ]

    @property
    def reach(self) -> float:
        return self.bands[-1][0]


class Weapons(Chart):
    """The fire factor at each range, for each stand, tray or piece that fires."""

    arc: Degrees = Field(title="Arc to each side (degrees)")
    kinds: dict[str, Weapon] = Field(max_length=50)


class FireMultipliers(Chart):
    """The fire factor is multiplied by each that applies."""

    disordered: Factor
    pinned: Factor
    prone: Factor
    flank: Factor
    rear: Factor
    area: Factor


class FireModifiers(Chart):
    """Added to the fire d10."""

    rear: Bonus
    dense_target: Bonus = Field(title="Limbered, mounted or Column target")
    cover: dict[Cover, Bonus]
    area: Bonus
    independent: Bonus
    independent_boxes: Count
    aimed_at_leaders: Pips


class HouseModifiers(Chart):
    """Two fire modifiers and a melee one, which the printed lists lack."""

    exhausted_firer: Bonus
    prone_target: Bonus
    uphill: Bonus


class FireTable(Chart):
    """The bonus for each fire factor, and the least score for each effect."""

    columns: Annotated[
        list[tuple[Annotated[Factor, Field(title="Factor from")], Annotated[Bonus, Field(title="Bonus")]]],
        Rising,
    ]
    scores: Annotated[dict[Effect, Score], Rising]


class FireEffect(Strict):
    stands: Count = 0
    gun: Literal["suppressed", "damaged", "destroyed"]
    leader: Pips = 0


class FireEffects(Chart):
    """Stands lost, what becomes of a gun, and the highest d10 on which a leader falls."""

    lively: FireEffect
    telling: FireEffect
    deadly: FireEffect
    withering: FireEffect

    def of(self, effect: Effect) -> FireEffect:
        found: FireEffect = getattr(self, effect)
        return found


class Concealment(Chart):
    """Inches at which hidden troops are found, and at which area fire reaches them."""

    found_within: Inches
    found_by_scouts: Inches
    area_fire: Inches


class ChargeModifiers(Chart):
    """Added to the d10 to charge or to receive a charge."""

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
    """Results by total. A retreat is in inches, or in full moves."""

    charger: Annotated[list[ChargerRow], Rising]
    target: Annotated[list[TargetRow], Rising]


class MeleeModifiers(Chart):
    """Added to each side's melee d10."""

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
    outnumbered: Annotated[
        list[
            tuple[
                Annotated[Cost, Field(title="Enemy stands to one")], Annotated[Bonus, Field(title="Modifier")]
            ]
        ],
        Rising,
    ]


class MeleeRow(Row):
    name: Title
    stands: Count
    inches: Distance = 0
    moves: Share = 0
    rout: bool = Field(False, title="Rout: turns away, disorders friends")
    panic: bool = Field(False, title="Friends make rating rolls")
    nco: Pips = 0
    officer: Pips = 0
    killed: Pips = 0
    captured: Pips = 0
    guns: Literal["retreat", "withdraw", "destroyed", "captured"] = "retreat"
    winner: Literal["stays", "may_advance", "advance", "follow_up"] = "stays"


class MeleeResults(Chart):
    """Results by the margin of the win. Leaders fall on a d10 of their number or less."""

    winner_stands: Count
    tie_stands: Count
    advance: Inches
    follow_up: Share = Field(title="Follow-up, in full moves")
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
