"""The shape of charts.toml, with the bounds that a club's own numbers must keep."""

from typing import Annotated, Literal

from pydantic import Field

from rules.charts import Chart, Strict

Inches = Annotated[float, Field(gt=0, le=500)]
Penalty = Annotated[float, Field(ge=0, le=500)]
Count = Annotated[int, Field(ge=1, le=100)]
Men = Annotated[int, Field(ge=0, le=100)]
Score = Annotated[int, Field(ge=1, le=7)]  # to reach on a d6, so 7 is never
UpTo = Annotated[int, Field(ge=0, le=6)]  # to stay at or under on a d6
Modifier = Annotated[int, Field(ge=-6, le=6)]
Share = Annotated[float, Field(ge=0, le=1)]
Faces = Field(min_length=2, max_length=20)

Strike = Literal["gunner", "mg-gunner", "infantryman", "crewman", "body"]
Rallied = Literal["none", "sniper", "grudging", "obeys", "disperses"]


class Game(Chart):
    turns: Count
    deploy_within: Inches
    bridge_held_within: Inches


class Troop(Strict):
    figures: Count
    move: Inches


class Troops(Chart):
    infantry: Troop
    cavalry: Troop
    machine_gun: Troop
    field_section: Troop
    officer_move: Inches
    dismounted_move: Inches


class Weapon(Strict):
    range: Inches
    dice: int = Field(ge=1, le=10)
    per: Count
    hit: int = Field(ge=1, le=6)


class Weapons(Chart):
    rifles: Weapon
    machine_gun: Weapon
    field_guns: Weapon
    medium_gun: Weapon


class Fire(Chart):
    arc: float = Field(gt=0, le=360)
    cover: Modifier
    cover_in: list[Literal["woods", "village", "building", "hill", "wall"]]
    sight_into_woods: Penalty
    late_fire_share: float = Field(gt=0, le=1)
    bullet_removes: Count
    shell_removes: Count


class Leading(Chart):
    within: Inches
    killed_on: Score


class Melee(Chart):
    contact_within: Penalty
    mounted_against_foot: Modifier
    led: Modifier
    outnumbering: Modifier
    outnumbering_ratio: float = Field(gt=1, le=100)


class Morale(Chart):
    point: UpTo
    point_at_half_strength: UpTo
    led: Modifier


class Cards(Chart):
    defection_within: Inches
    shortage_shells: Annotated[list[Men], Faces]
    ice_upstream: Inches
    ice_cost: Penalty
    ice_guns: Annotated[list[Literal["barred", "crosses", "lost"]], Faces]
    mutiny_falls_back_within: Inches
    cold_infantry: Penalty
    cold_cavalry: Penalty
    cold_artillery: Penalty
    ammunition_infantry: Men
    ammunition_cavalry: Men
    ammunition_artillery: Men


class IceBridge(Chart):
    width: Inches


class Rally(Chart):
    appeal: Annotated[list[Rallied], Faces]
    time: Annotated[list[Rallied], Faces]
    shoot: Annotated[list[Rallied], Faces]
    sniper_kills_on: Score
    grudging: Modifier


class Train(Chart):
    crew: Count
    mg_gunners: Men
    gunners_per_gun: Count
    rounds_per_gun: Count
    infantry: Men
    hits_per_move_die: Count
    immobile_at: Count
    speed_without_crew: Share
    moving_target: Modifier
    saved_up_to: UpTo
    shell_strikes: Annotated[list[Strike], Faces]
    morale_points: list[UpTo] = Field(min_length=1, max_length=100)


class TrainFittings(Chart):
    machine_guns: int = Field(ge=0, le=8)
    get_off_within: float = Field(ge=1, le=500)


class Boat(Chart):
    crew: Count
    gunners: Men
    mg_gunners: Men
    moving_target: Modifier
    shell_strikes: Annotated[list[Strike], Faces]
    sinks_at: Count
    deck_up_on: Score
    bullets_per_hit: Count
    ice_stops_on: Score
    freed_on: Score


class BoatCrew(Chart):
    speed_without_crew: Share
    saved_up_to: UpTo
    bullet_strikes: Annotated[list[Literal["gunner", "mg-gunner", "crewman"]], Faces]


class Charts(Strict):
    game: Game
    troops: Troops
    weapons: Weapons
    fire: Fire
    leading: Leading
    melee: Melee
    morale: Morale
    cards: Cards
    ice_bridge: IceBridge
    rally: Rally
    train: Train
    train_fittings: TrainFittings
    boat: Boat
    boat_crew: BoatCrew
