"""The charts of a club's dice: rolls, their results and modifiers, and the states that follow from them."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules.charts import Strict
from rules.club.chart_parts import MOST_ENTRIES, Listing, Name, Named, Names
from rules.club.written import Amount, Distance, Number, Reach, about
from rules.kit.amounts import terms

Reroll = Literal["none", "ones", "failures", "passes"]
HIT = "hit"  # the roll that every game has
PIPS = "pips"  # what a modifier names to change a unit's cost in pips
MOST_ROWS = 20
MOST_OPPOSED = 100  # its odds go through every pair of totals


class Conditional(Strict):
    when: Names = about("When the unit is", "All of these must be true of it.", [], names="words")
    against: Names = about(
        "And its target is", "All of these must be true of the other unit.", [], names="words"
    )


class Effect(Strict):
    """What befalls a unit."""

    add: dict[Name, Amount] = about(
        "Add to counters", "A minus takes some off.", {}, names="counters", max_length=MOST_ENTRIES
    )
    hits: Amount = about("Takes hits", "In a chain, they go on to the next roll.", 0)
    lose: Amount = about("Lose figures", "With no save.", 0)
    destroy: bool = about("Destroyed", "The whole unit is taken off.", False)
    retreat: Distance = about("Fall back", "Straight away from the enemy.", 0.0)
    or_destroyed: bool = about(
        "Destroyed if it cannot", "When there is no room to fall back that far.", False
    )
    pursue: Distance = about("The enemy follows up", "As far as this, or into contact.", 0.0)
    test: Name = about("Then it takes", "A further roll, such as a morale test.", "", names="rolls")
    points: Amount | None = about("Action points", "What it has to spend in this phase.", None)
    stop: Literal["no", "unit", "side"] = about(
        "Ends the phase for", "The unit, or its whole side, does nothing more in this phase.", "no"
    )

    @property
    def does_something(self) -> bool:
        return any(getattr(self, key) != field.default for key, field in Effect.model_fields.items())

    @model_validator(mode="after")
    def _falls_back(self) -> Self:
        if self.or_destroyed and not self.retreat:
            raise ValueError("or_destroyed is for a unit that cannot fall back. Give it a retreat too")
        return self


class Row(Conditional):
    """A line of a table. The first line whose conditions all hold is the one that counts."""

    least: int | None = about("At least", "The least margin that this line takes.", None, ge=-1000, le=1000)
    most: int | None = about("At most", "The greatest margin that this line takes.", None, ge=-1000, le=1000)
    ratio: float | None = about(
        "Ratio", "2 is double the other number or more, and 0.5 is half or less.", None, gt=0, le=100
    )

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if self.least is not None and self.most is not None and self.least > self.most:
            raise ValueError("least is more than most, so this line is never used. Swap them")
        return self

    def takes(self, own: int, other: int) -> bool:
        """Whether its numbers fit, whatever its words."""
        ratio, margin = self.ratio, own - other
        return (
            (self.least is None or margin >= self.least)
            and (self.most is None or margin <= self.most)
            and (
                ratio is None or (own >= ratio * other - 1e-9 if ratio >= 1 else own <= ratio * other + 1e-9)
            )
        )

    def covers(self, other: "Row", *, ties: bool) -> bool:
        """Whether it fits wherever the other does. With `ties`, a line with no numbers leaves them out."""
        (least, most), (their_least, their_most) = self._span(ties=ties), other._span(ties=ties)
        return (
            least <= their_least <= their_most <= most
            and {*self.when} <= {*other.when}
            and {*self.against} <= {*other.against}
            and all(
                getattr(self, key, None) in (None, getattr(other, key, None)) for key in ("ratio", "natural")
            )
        )

    def _span(self, *, ties: bool) -> tuple[float, float]:
        lowest = -math.inf if not ties else int(self.most is None)
        return lowest if self.least is None else self.least, math.inf if self.most is None else self.most


class Score(Row):
    need: Number = about("Needs", "The score to reach on this line.")


class Result(Effect, Row, Named):
    natural: int | None = about(
        "Dice show",
        "The total before modifiers, or the score on any one die of a handful.",
        None,
        ge=1,
        le=2000,
    )
    itself: bool = about(
        "Befalls the attacker", "As a jam does. In an opposed roll, it befalls the winner.", False
    )


Rows = Field(max_length=MOST_ROWS)


class Roll(Conditional, Named):
    need: Number | None = about("Needs", "The score that each die, or the total, must reach.", None)
    total: Amount | None = about(
        "Total of",
        'Such as "2d6". Left out, there is a die for each shot or hit, and each counts alone.',
        None,
    )
    under: bool = about("Low is good", "It passes on the score or less.", False)
    opposed: bool = about("Opposed", "Both units roll the total, and the results befall the loser.", False)
    saves: bool = about("A saving roll", "The target rolls, and only the failures go on.", False)
    dice: Number | None = about("Number of dice", "Left out, one for each shot or hit.", None)
    die: int | None = about("Sides of the die", "Left out, the game's die.", None, ge=2, le=100)
    reroll: Reroll = about("Roll again", "Once only.", "none")
    top_counts: int = about("The best score counts as", "2 makes each six two hits.", 1, ge=1, le=10)
    every: Number = about("Passes for each that goes on", "2 turns five hits into two.", 1)
    compare: Annotated[list[Number], Field(max_length=2)] = about(
        "Compare", "The two numbers that look up the score, such as strength and target.toughness.", []
    )
    needs: Annotated[list[Score], Rows] = about("Scores to look up", "The first line that fits counts.", [])
    results: Annotated[list[Result], Rows] = about("Results", "The first line that fits counts.", [])

    @property
    def is_pool(self) -> bool:
        """Whether each die counts alone."""
        return self.total is None and (self.need is not None or bool(self.needs))

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        pool, rows = self.is_pool, [*self.needs, *self.results]
        of_pools = {
            "saves": self.saves,
            "die": self.die,
            "dice": self.dice is not None,
            "top_counts": self.top_counts > 1,
            "every": self.every != 1,
        }
        stray = next((key for key, given in of_pools.items() if given and not pool), "")
        compared = any(row.least is not None or row.most is not None or row.ratio for row in self.needs)
        faults = {
            "has no dice and no results. Give it a need or a total": self.total is None
            and not (pool or rows),
            f"{stray} is for dice that each count alone. Give a need and no total, or take {stray} out": stray,
            'an opposed roll adds up its dice. Give it a total, such as "d6"': self.opposed
            and self.total is None,
            "an opposed roll is against the other unit's total. Take out need and under": self.opposed
            and (self.need is not None or self.needs or self.under),
            f"an opposed roll's dice may add up to {MOST_OPPOSED} at most. Use fewer or smaller ones": self.opposed
            and any(term.dice * term.sides > MOST_OPPOSED for term in terms(str(self.total or 0))),
            "under has no score to be under. Give it a need": self.under
            and self.need is None
            and not self.needs,
            "compare takes two numbers, and needs has the scores that they look up. Give both": (
                self.compare or compared
            )
            and not (len(self.compare) == 2 and self.needs),
            "a saving roll's best score is just a save. Take out top_counts": self.saves
            and self.top_counts > 1,
            'a total is rolled again only if it falls short of its need. Use reroll = "failures", with a need': (
                not pool and self.reroll != "none" and (self.reroll != "failures" or self.opposed)
            ),
            "these dice hand on their passes, so a result cannot give hits, lose or destroy. "
            "Put that in a further roll with a total": pool
            and any((row.hits or row.lose or row.destroy) and not row.itself for row in self.results),
            "ratio compares two totals. Use least and most, or make the roll opposed": not self.opposed
            and any(row.ratio for row in self.results),
        }
        if fault := next((fault for fault, found in faults.items() if found), ""):
            raise ValueError(fault)
        return self


class Modifier(Conditional, Named):
    """It applies when all the conditions that it gives hold."""

    to: Names = about(
        "Applies to", 'Rolls, moves or "pips". Left empty, the roll to hit.', [], names="modified"
    )
    value: Number = about("Added to each die", "Or to a total, a move's inches or a cost in pips.", 0)
    dice: Number = about("Extra dice", "For a roll whose dice each count alone.", 0)
    times: float = about(
        "Multiplies", "The number of dice, a total or a move. 0.5 halves it.", 1.0, ge=0, le=100
    )
    reroll: Reroll = about("Roll again", "Once only.", "none")
    weapons: Names = about("With these weapons", "Any one of them.", [], names="weapons")
    firer_is: Names = about("Firer is one of", "Any one of these troop types.", [], names="troops")
    target_is: Names = about("Target is one of", "Any one of these troop types.", [], names="troops")
    firer_in: Names = about("Firer is in", "Half or more of its stands.", [], names="terrain")
    target_in: Names = about("Target is in", "Half or more of its stands.", [], names="terrain")
    firer_moved: bool | None = about("Firer moved", "In its side's latest turn.", None)
    target_moved: bool | None = about("Target moved", "In its side's latest turn.", None)

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.model_fields_set & {"value", "dice", "times", "reroll"}:
            raise ValueError("changes nothing. Give it a value, or else dice, times or reroll")
        return self


class UnitState(Named):
    """A word that is true of a unit while all that it gives holds, such as shaken or supported."""

    when: Names = about("When the unit is", "All of these must be true of it.", [], names="words")
    count: Number | None = about("And this", "A counter or another number, such as hits.", None)
    reaches: Number = about("Reaches", "A number, or a value such as stamina.", 1)
    near: Literal["nobody", "friend", "enemy"] = about("And it is near", "Another unit.", "nobody")
    that_is: Names = about("That is", "All of these must be true of the unit nearby.", [], names="words")
    within: Reach = about("Within", "From edge to edge.", 0.25)
    then: Effect | None = about("On becoming so", "What befalls it, once.", None)

    @model_validator(mode="after")
    def _says_when(self) -> Self:
        if self.near == "nobody" and (self.that_is or self.within != 0.25):
            raise ValueError('that_is and within are about a unit nearby. Add near = "friend" or "enemy"')
        if self.count is None and self.reaches != 1:
            raise ValueError('reaches has nothing to count. Add one, such as count = "hits"')
        if not (self.when or self.count is not None or self.near != "nobody"):
            raise ValueError("would always be true. Give it a when, a count or a near")
        return self


class Rolls(Listing[Roll]):
    title: str = "Rolls"


class Modifiers(Listing[Modifier]):
    title: str = "Modifiers"


class States(Listing[UnitState]):
    title: str = "States"
