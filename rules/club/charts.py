"""The shape of a club's game file."""

from functools import cached_property
from typing import Self

from pydantic import Field, model_validator

from rules.charts import Chart, Strict
from rules.club.chart_parts import Name, Side, Source, check_keys
from rules.club.cross_checks import faults
from rules.club.force_charts import USUAL_TERRAIN, Sight, TerrainChart, TroopsChart, Weapon, Weapons
from rules.club.roll_charts import HIT, Modifiers, Roll, Rolls, States
from rules.club.tool_charts import CommandChart, Counters, Objectives, Rings, SightChart, Templates
from rules.club.turn_charts import (
    KINDS,
    Actions,
    Formations,
    Melee,
    Phase,
    Phases,
    Shooting,
    UnitAction,
    Victory,
)
from rules.club.words import MOVED, negated
from rules.kit.amounts import summed
from rules.story import PUBLIC, UMPIRE

UNNAMED = "Club game"
_USUAL_ACTIONS = {
    "change": UnitAction(does="change", name="Change formation"),
    "move": UnitAction(does="move"),
    "charge": UnitAction(does="charge", when=[f"not {MOVED}"]),
    "fire": UnitAction(does="fire"),
    "fight": UnitAction(does="fight"),
}


class GameChart(Chart):
    title: str = "Game"
    source: Source = "club"
    name: Name = UNNAMED
    about: str = Field("", max_length=200, title="About", description="One line for the home page.")
    # With no sides, the players keep their own order of play.
    sides: dict[str, Name] = Field(
        {}, max_length=6, description="In their order of play.", json_schema_extra={"x-names": "sides"}
    )
    turns: int | None = Field(None, ge=1, le=1000, description="The game ends after the last.")
    initiative: bool = Field(False, title="Roll for who goes first", description="A die each, every turn.")
    die: int = Field(6, ge=2, le=100, title="Sides of the die", description="Unless a roll names another.")
    top_score_always_hits: bool = Field(False, description="Otherwise a shot that needs more is not allowed.")
    one_always_misses: bool = Field(False, description="Whatever is added to it.")
    base_width: Side | None = Field(
        None, title="Base width (in)", description='For distances such as "2 bw".'
    )


class WholeGameChart(GameChart):
    sides: dict[str, Name] = Field(
        min_length=2,
        max_length=6,
        description="In their order of play.",
        json_schema_extra={"x-names": "sides"},
    )
    turns: int = Field(6, ge=1, le=1000, description="The game ends after the last.")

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
    actions: Actions = Field(default_factory=Actions)
    rolls: Rolls = Field(default_factory=Rolls)
    shooting: Shooting = Field(default_factory=Shooting)
    melee: Melee = Field(default_factory=Melee)
    counters: Counters = Field(default_factory=Counters)
    states: States = Field(default_factory=States)
    formations: Formations = Field(default_factory=Formations)
    command: CommandChart = Field(default_factory=CommandChart)
    victory: Victory = Field(default_factory=Victory)
    objectives: Objectives = Field(default_factory=Objectives)
    rings: Rings = Field(default_factory=Rings)
    templates: Templates = Field(default_factory=Templates)

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if self._faults:
            raise ValueError("\n  charts > ".join(self._faults))
        return self

    @cached_property
    def _faults(self) -> list[str]:
        """Kept, since every fork of a state validates its charts again."""
        return faults(self)

    def inches(self, reach: float | str) -> float:
        """Of a length that may be in base widths."""
        if not isinstance(reach, str):
            return reach
        return round(float(summed(reach, lambda _: 0, base_width=self.game.base_width or 0).plus), 9)

    def word(self, word: str) -> str:
        """As it reads in a sentence."""
        contrary, key = negated(word)
        charts = (
            self.troops,
            self.weapons,
            self.terrain,
            self.states,
            self.formations,
            self.counters,
            self.actions,
        )
        name = next((chart.name_of(key) for chart in charts if key in chart.entries), key.replace("-", " "))
        return f"not {name}" if contrary else name

    def attacks(self, *, melee: bool) -> Shooting | Melee:
        return self.melee if melee else self.shooting

    def chain(self, weapon: Weapon) -> list[str]:
        return self.attacks(melee=weapon.melee).rolls if weapon.rolls is None else weapon.rolls

    @cached_property
    def has_melee(self) -> bool:
        return bool(self.melee.result) or any(weapon.melee for weapon in self.weapons.entries.values())

    @cached_property
    def contact(self) -> float:
        return self.inches(self.melee.contact)

    @cached_property
    def all_rolls(self) -> dict[str, Roll]:
        return {HIT: Roll(need=HIT)} | self.rolls.entries

    @cached_property
    def all_actions(self) -> dict[str, UnitAction]:
        """The club's, each with its kind, and those of the usual ones that its other charts call for."""
        wanted = {"change": self.formations.entries, "charge": self.has_melee, "fight": self.has_melee}
        usual = {key: each for key, each in _USUAL_ACTIONS.items() if wanted.get(key, True)}
        own = {
            key: each.model_copy(update={"does": each.does or key})
            for key, each in self.actions.entries.items()
        }
        return usual | own

    @cached_property
    def lists_actions(self) -> bool:
        """Whether its phases say what is done in each. If not, they only mark the players' place in the turn."""
        return any(phase.actions or phase.roll for phase in self.phases.entries.values())

    @cached_property
    def all_phases(self) -> list[Phase]:
        """Each with its name and its actions. A game without any has one, with no name."""
        actions = self.all_actions
        every = sorted(actions, key=lambda key: KINDS.index(actions[key].does or "test"))
        listed = {} if self.lists_actions else {"actions": every}
        return [
            phase.model_copy(update={"name": self.phases.name_of(key), **listed})
            for key, phase in self.phases.entries.items()
        ] or [Phase(actions=every)]

    @cached_property
    def sight_effects(self) -> dict[str, Sight]:
        """What each kind of terrain does to sight."""
        walls: dict[str, Sight] = {"wall": "blocks"} if self.sight.by_height else {}
        own = {kind: ground.sight for kind, ground in self.terrain.entries.items() if ground.sight}
        return USUAL_TERRAIN | walls | own

    @cached_property
    def ground_words(self) -> dict[str, tuple[str, ...]]:
        """The kinds of terrain that make each word true of a unit in them."""
        kinds: dict[str, tuple[str, ...]] = {
            kind: (kind,) for kind in [*USUAL_TERRAIN, *self.terrain.entries]
        }
        for kind, ground in self.terrain.entries.items():
            for trait in ground.traits:
                kinds[trait] = (*kinds.get(trait, ()), kind)
        return kinds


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
