"""The shape of charts.toml, with the bounds that a club's own numbers must keep."""

from typing import Annotated, Literal

from pydantic import Field

from rules.charts import Chart, Strict
from rules.typed_lengths import LENGTH

Inches = Annotated[float, Field(gt=0, le=500), LENGTH]
Penalty = Annotated[float, Field(ge=0, le=500), LENGTH]
Count = Annotated[int, Field(ge=1, le=100)]
Men = Annotated[int, Field(ge=0, le=100)]
Score = Annotated[int, Field(ge=1, le=7)]  # to reach on a d6, so 7 is never
UpTo = Annotated[int, Field(ge=0, le=6)]  # to stay at or under on a d6
Modifier = Annotated[int, Field(ge=-6, le=6)]
Share = Annotated[float, Field(ge=0, le=1)]
Faces = Field(min_length=2, max_length=20)

Strike = Literal["gunner", "mg-gunner", "infantryman", "crewman", "body"]
Rallied = Literal["none", "sniper", "grudging", "obeys", "disperses"]


class GameChart(Chart):
    turns: Count
    deploy_within: Inches = Field(title="Deploy within (in) of own end")
    bridge_held_within: Inches = Field(title="Bridge is held from (in)")


class Troop(Strict):
    figures: Count
    move: Inches = Field(title="Move (in)")


class TroopsChart(Chart):
    infantry: Troop
    cavalry: Troop
    machine_gun: Troop
    field_section: Troop
    officer_move: Inches = Field(title="Officer's move (in)")
    dismounted_move: Inches = Field(title="Dismounted cavalry's move (in)")


class Weapon(Strict):
    range: Inches = Field(title="Range (in)")
    dice: int = Field(ge=1, le=10)
    per: Count = Field(title="For every (men)")
    hit: int = Field(ge=1, le=6, title="Hits on")


class Weapons(Chart):
    rifles: Weapon
    machine_gun: Weapon
    field_guns: Weapon
    medium_gun: Weapon


class Fire(Chart):
    arc: float = Field(gt=0, le=360, title="Whole front arc (degrees)")
    cover: Modifier = Field(title="Modifier for cover")
    cover_in: list[Literal["woods", "village", "building", "hill", "wall"]] = Field(
        title="Terrain that gives cover"
    )
    sight_into_woods: Penalty = Field(title="Sight through woods (in)")
    late_fire_share: float = Field(gt=0, le=1, title="Share of dice after moving")
    bullet_removes: Count = Field(title="Figures that a bullet removes")
    shell_removes: Count = Field(title="Figures that a shell removes")


class Leading(Chart):
    within: Inches = Field(title="Officer within (in)")
    killed_on: Score = Field(title="Officer is killed on")


class MeleeChart(Chart):
    contact_within: Penalty = Field(title="In contact within (in)")
    mounted_against_foot: Modifier = Field(title="Bonus for mounted against foot")
    led: Modifier = Field(title="Bonus when led")
    outnumbering: Modifier = Field(title="Bonus for numbers")
    outnumbering_ratio: float = Field(gt=1, le=100, title="Numbers count at (times the enemy's)")


class Morale(Chart):
    point: UpTo = Field(title="Passes on this or less")
    point_at_half_strength: UpTo = Field(title="The same at half strength")
    led: Modifier = Field(title="Bonus when led")


class Cards(Chart):
    defection_within: Inches = Field(title="Defector turns within (in)")
    shortage_shells: Annotated[list[Men], Faces] = Field(title="Most shells, for each score")
    ice_upstream: Inches = Field(title="Ice bridge lies upstream (in)")
    ice_cost: Penalty = Field(title="Cost of the ice (in)")
    ice_guns: Annotated[list[Literal["barred", "crosses", "lost"]], Faces] = Field(
        title="Guns on the ice, for each score"
    )
    mutiny_falls_back_within: Inches = Field(title="Mutineers fall back within (in)")
    cold_infantry: Penalty = Field(title="Cold slows infantry (in)")
    cold_cavalry: Penalty = Field(title="Cold slows cavalry (in)")
    cold_artillery: Penalty = Field(title="Cold slows guns (in)")
    ammunition_infantry: Men = Field(title="Turns of fire: infantry")
    ammunition_cavalry: Men = Field(title="Turns of fire: cavalry")
    ammunition_artillery: Men = Field(title="Turns of fire: guns")


class IceBridge(Chart):
    width: Inches = Field(title="Width (in)")


class Rally(Chart):
    appeal: Annotated[list[Rallied], Faces] = Field(title="Appeal to them, for each score")
    time: Annotated[list[Rallied], Faces] = Field(title="Give them time, for each score")
    shoot: Annotated[list[Rallied], Faces] = Field(title="Shoot the ringleaders, for each score")
    sniper_kills_on: Score
    grudging: Modifier = Field(title="Modifier when grudging")


class Train(Chart):
    crew: Count
    mg_gunners: Men = Field(title="Machine-gunners")
    gunners_per_gun: Count
    rounds_per_gun: Count
    infantry: Men = Field(title="Infantry aboard")
    hits_per_move_die: Count = Field(title="Hits that cost a die of movement")
    immobile_at: Count = Field(title="Hits that stop it")
    speed_without_crew: Share = Field(title="Share of speed without crew")
    moving_target: Modifier = Field(title="Modifier while it moves")
    saved_up_to: UpTo = Field(title="Armour saves on this or less")
    shell_strikes: Annotated[list[Strike], Faces] = Field(title="Where a shell strikes, for each score")
    morale_points: list[UpTo] = Field(
        min_length=1, max_length=100, title="Morale point after 0, 1, 2... hits"
    )


class TrainFittings(Chart):
    machine_guns: int = Field(ge=0, le=8)
    get_off_within: Annotated[float, LENGTH] = Field(ge=1, le=500, title="Infantry get off within (in)")


class Boat(Chart):
    crew: Count
    gunners: Men
    mg_gunners: Men = Field(title="Machine-gunners")
    moving_target: Modifier = Field(title="Modifier while it moves")
    shell_strikes: Annotated[list[Strike], Faces] = Field(title="Where a shell strikes, for each score")
    sinks_at: Count = Field(title="Hull hits that sink it")
    deck_up_on: Score = Field(title="Deck stays above water on")
    bullets_per_hit: Count = Field(title="Bullet hits that count as one")
    ice_stops_on: Score = Field(title="Ice stops it on")
    freed_on: Score = Field(title="It breaks free on")


class BoatCrew(Chart):
    speed_without_crew: Share = Field(title="Share of speed without crew")
    saved_up_to: UpTo = Field(title="Bullets are saved on this or less")
    bullet_strikes: Annotated[list[Literal["gunner", "mg-gunner", "crewman"]], Faces] = Field(
        title="Whom a bullet strikes, for each score"
    )


class Charts(Strict):
    game: GameChart
    troops: TroopsChart
    weapons: Weapons
    fire: Fire
    leading: Leading
    melee: MeleeChart
    morale: Morale
    cards: Cards
    ice_bridge: IceBridge
    rally: Rally
    train: Train
    train_fittings: TrainFittings
    boat: Boat
    boat_crew: BoatCrew
