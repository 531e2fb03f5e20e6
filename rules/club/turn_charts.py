"""The charts of how a club's game runs: actions, phases, formations, shooting, melee and victory."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from rules.charts import Chart
from rules.club.chart_parts import Listing, Name, Named, Names, Source
from rules.club.roll_charts import HIT, Conditional
from rules.club.written import Amount, Distance, Number, Reach, about

Does = Literal["change", "move", "charge", "fire", "fight", "test", "other"]
KINDS: tuple[Does, ...] = get_args(Does)
Chain = Annotated[list[Name], Field(max_length=10)]


class UnitAction(Conditional, Named):
    does: Does | None = about("It is a", "Left out, its key says, as move or charge do.", None)
    distance: Distance = about("Distance", 'For a move or a charge, such as "2 x move" or "2d6".', "move")
    cost: int = about("Action points", "Where the phase gives units any.", 1, ge=0, le=100)
    repeats: bool = about("Repeats", "It may be taken again while the unit has action points.", False)
    roll: Name = about("First roll", "A result that stops the unit cancels the action.", "", names="rolls")


class Phase(Named):
    who: Literal["active", "others", "each", "alternate", "bag"] = about(
        "Who plays",
        "The side whose turn it is, the others, each side in turn, a unit of each in turn, or as drawn from a bag.",
        "active",
    )
    actions: Names = about("Actions", "A unit takes each once, in this order.", [], names="actions")
    any_order: bool = about("In any order", "A unit may fire and then move.", False)
    points: Number | None = about("Action points", "For each unit. Left out, there is no limit.", None)
    roll: Name = about("Each unit first rolls", "Such as for orders, or for morale.", "", names="rolls")
    pips: Amount | None = about("Pips", 'Such as "d6": how many units or groups of a side may act.', None)

    @property
    def by_unit(self) -> bool:
        """Whether play passes to another side after each unit."""
        return self.who in ("alternate", "bag")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.pips is not None and self.by_unit:
            raise ValueError('pips are spent by a side in one go. Use who = "active" or "each", or no pips')
        if not self.actions and (self.pips is not None or self.points is not None):
            raise ValueError(
                'has nothing to spend its points or pips on. Add some, such as actions = ["move"]'
            )
        return self


class Formation(Named):
    shape: Literal["line", "column", "square"] | None = about(
        "Shape", "How its stands are drawn up. Left out, its key says, or else they stay as they are.", None
    )
    when: Names = about("For units that are", "All of these must be true of a unit.", [], names="words")


class Actions(Listing[UnitAction]):
    title: str = "Actions"


class Phases(Listing[Phase]):
    title: str = "Phases"


class Formations(Listing[Formation]):
    title: str = "Formations"


class Attacks(Chart):
    source: Source = "club"
    rolls: Chain = about("Rolls", "The chain that an attack goes through.", [HIT], names="rolls")
    counter: Name = about("Hits go to", "Left out, they remove figures.", "", names="counters")
    test: Name = about("A unit that is hurt takes", "A roll, such as a morale test.", "", names="rolls")


class Shooting(Attacks):
    title: str = "Shooting"


class Melee(Attacks):
    title: str = "Melee"
    strikes: Literal["together", "attacker first", "attacker only"] = about(
        "Who strikes", "With attacker first, the fallen don't strike back.", "together"
    )
    result: Name = about("Who wins", "An opposed roll, made after any blows.", "", names="rolls")
    at_once: bool = about("Fought at once", "As part of the charge.", False)
    locks: bool = about("Locks units", "They cannot move, fire or be fired at while they touch.", True)
    contact: Reach = about("Touching is within", "Bases seldom meet exactly.", 0.25)


class Victory(Chart):
    """The highest score wins. If that is level, the side with the greatest share of its figures left does."""

    title: str = "Victory"
    source: Source = "club"
    objectives: Literal["never", "each turn", "at the end"] = about(
        "Objectives score", "Each gives its points to the side that holds it.", "at the end"
    )
    kills: bool = about("Destroyed units score", "Each gives its worth to the enemy.", False)
    wins_at: int | None = about("Wins at once with", "This score.", None, ge=1, le=100_000)
    breaks_at: float | None = about(
        "An army breaks at",
        "The worth of its lost units, or below 1, their share of it.",
        None,
        gt=0,
        le=100_000,
    )
