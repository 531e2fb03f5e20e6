"""The shape of a club's game file."""

import difflib
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules.charts import Chart, Strict
from rules.club.chart_parts import Count, Inches, Listing, Name, Named, Names, Side, Source, Tall, check_keys
from rules.club.tool_charts import CommandChart, Counters, Objectives, Phases, Rings, SightChart, Templates
from rules.story import PUBLIC, UMPIRE
from rules.typed_lengths import LENGTH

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


class Troop(Named):
    move: Inches | None = Field(None, title="Move (in)")  # left out, it moves any distance
    weapons: Names = []
    stands: Count = 1
    figures: Count = Field(1, title="Figures on a stand")
    size: tuple[Side, Side] = Field((1, 1), title="Frontage and depth of a stand (in)")
    tall: Tall | None = Field(None, title="Height of a figure (in)")


class Band(Named):
    to: Annotated[float, LENGTH] = Field(gt=0, le=1000, title="Out to (in)")
    hit: int = Field(ge=1, le=200, title="Hits on")


class Weapon(Named):
    bands: list[Band] = Field(min_length=1, max_length=10, title="Range bands")
    minimum_range: Inches = Field(0, title="Minimum range (in)")
    arc: float = Field(90, gt=0, le=360, title="Whole front arc (degrees)")
    dice: int = Field(1, ge=1, le=20)
    per: Count | Literal["unit"] = Field(1, title="For every (figures)")
    removes: Count = Field(1, title="Figures that a hit removes")
    fires_after_moving: bool = True

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if any(near.to >= far.to for near, far in pairwise(self.bands)):
            raise ValueError("each band must reach further than the one before. List them shortest first")
        if self.minimum_range >= self.bands[0].to:
            raise ValueError("minimum_range must be less than the first band's reach")
        return self

    @property
    def reach(self) -> float:
        return self.bands[-1].to


class Ground(Named):
    cost: float = Field(1, ge=0.1, le=100, title="Cost of an inch")
    impassable: bool = False
    closed_to: Names = Field([], title="Closed to these troops")
    spans: bool = Field(False, title="Opens the ground under it")
    sight: Sight | None = None
    tall: Tall | None = Field(None, title="Height above the ground (in)")


class Modifier(Named):
    """It applies when all the conditions that it gives hold."""

    value: int = Field(ge=-100, le=100, title="Added to each die")
    weapons: Names = []
    firer_is: Names = []
    target_is: Names = []
    firer_in: Names = []
    target_in: Names = []
    firer_moved: bool | None = None
    target_moved: bool | None = None


class TroopsChart(Listing[Troop]):
    title: str = "Troops"


class Weapons(Listing[Weapon]):
    title: str = "Weapons"


class TerrainChart(Listing[Ground]):
    title: str = "Terrain"


class Modifiers(Listing[Modifier]):
    title: str = "Modifiers"


class GameChart(Chart):
    title: str = "Game"
    source: Source = "club"
    name: Name = "Club game"
    sides: dict[str, Name] = Field({}, max_length=6)  # with none, the players keep their own order of play
    turns: int | None = Field(None, ge=1, le=1000)
    die: int = Field(6, ge=2, le=100, title="Sides of the die")
    top_score_always_hits: bool = False
    one_always_misses: bool = False


class WholeGameChart(GameChart):
    sides: dict[str, Name] = Field(min_length=2, max_length=6)
    turns: int = Field(6, ge=1, le=1000)

    @model_validator(mode="after")
    def _sides_can_be_seats(self) -> Self:
        check_keys(self.sides)
        if taken := self.sides.keys() & {UMPIRE, PUBLIC}:
            raise ValueError(
                f'"{min(taken)}" is the name of a seat, so it cannot be a side. Choose another key'
            )
        return self


class Charts(Strict):
    """Any of them may be left out. With none, the game is Just measure."""

    game: GameChart = Field(default_factory=GameChart)
    troops: TroopsChart = Field(default_factory=TroopsChart)
    weapons: Weapons = Field(default_factory=Weapons)
    terrain: TerrainChart = Field(default_factory=TerrainChart)
    sight: SightChart = Field(default_factory=SightChart)
    modifiers: Modifiers = Field(default_factory=Modifiers)
    phases: Phases = Field(default_factory=Phases)
    rings: Rings = Field(default_factory=Rings)
    templates: Templates = Field(default_factory=Templates)
    objectives: Objectives = Field(default_factory=Objectives)
    command: CommandChart = Field(default_factory=CommandChart)
    counters: Counters = Field(default_factory=Counters)

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if faults := list(self._undefined()):
            raise ValueError("\n  charts > ".join(faults))
        return self

    def _undefined(self) -> Iterator[str]:
        """A fault for each word that one table uses and no table defines."""
        known: dict[str, Collection[str]] = {
            "troops": self.troops.entries,
            "weapons": self.weapons.entries,
            "terrain": [*USUAL_TERRAIN, *self.terrain.entries],
        }
        uses = {
            "troops": {"weapons": "weapons"},
            "terrain": {"closed_to": "troops"},
            "rings": {"troops": "troops"},
            "modifiers": {
                "weapons": "weapons",
                "firer_is": "troops",
                "target_is": "troops",
                "firer_in": "terrain",
                "target_in": "terrain",
            },
        }
        used = [
            (f"{chart} > {key} > {field}", getattr(entry, field), kind)
            for chart, fields in uses.items()
            for key, entry in getattr(self, chart).entries.items()
            for field, kind in fields.items()
        ]
        for place, words, kind in [*used, ("command > leaders", self.command.leaders, "troops")]:
            for word in words:
                if word not in known[kind]:
                    near = difflib.get_close_matches(word.casefold(), known[kind], 1)
                    cure = f'Write "{near[0]}", or add' if near else "Add"
                    yield f'{place}: "{word}" is not defined. {cure} it under {kind}.'


class WholeGame(Charts):
    """The charts of a set-up that names the club's rules. They must be enough to play by."""

    game: WholeGameChart
    troops: TroopsChart

    @model_validator(mode="after")
    def _has_troops(self) -> Self:
        if not self.troops.entries:
            raise ValueError("troops: there are none. Add a type, such as infantry, and give it a move")
        if still := [key for key, troop in self.troops.entries.items() if troop.move is None]:
            raise ValueError(f"troops > {still[0]} > move: is missing. Give it one, or 0 if it cannot move")
        return self
