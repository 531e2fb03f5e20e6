"""The game as one seat sees it. The computer player reads the state through this alone."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from battle.computer.temperaments import Temperament
from rules.hints import Hints, Profile
from rules.kit.actions import Action
from rules.kit.movement import Move
from rules.offers import UnitCard
from rules.ruleset import RuleSet
from rules.state import State
from rules.story import PUBLIC, UMPIRE
from rules.table.pieces import Place, middle

FINISH_OFF = 0.6  # how much more a hit is worth on a unit that is all but gone than on a fresh one
FOR_THE_GOAL = 0.3  # taken off the odds that it asks to drive an enemy from its goal, and added to leave it
AT_STAKE = 0.4  # the share of the smaller unit that a melee is reckoned to cost its loser
LEEWAY = 0.3  # inches of a move that are left unused on a real table, where hands put the stands down


class Outlook:
    def __init__(self, rules: RuleSet[Any], state: State, seat: str, temperament: Temperament) -> None:
        self._rules, self._state, self.seat, self.temperament = rules, state, seat, temperament
        # The umpire's own troops are played from what everyone knows.
        self._viewer = PUBLIC if seat == UMPIRE else seat
        self.summary, self.turn = rules.summary(state, self._viewer), state.turn
        self.cards = {card.id: card for card in self.summary.units if not card.lost}
        self.table, self.sight = state.table, rules.sight(state)  # a hidden unit has no stand in play
        self._odds: dict[tuple[str, str], float] = {}

    @cached_property
    def hints(self) -> Hints:
        return self._rules.hints(self._state, self._viewer)

    @property
    def seat_name(self) -> str:
        return next(
            (seat.name for seat in self._rules.seats(self._state) if seat.key == self.seat), "The umpire"
        )

    @cached_property
    def own(self) -> list[UnitCard]:
        """The units that the seat commands, in the order in which they should act."""
        sides = {seat.side for seat in self._rules.seats(self._state) if seat.key == self.seat}
        cards = [
            self.cards[key] for key in dict.fromkeys([*self.hints.units, *self.cards]) if key in self.cards
        ]
        return [card for card in cards if card.seat == self.seat or (not card.seat and card.side in sides)]

    def actions(self, unit: str | None) -> list[Action]:
        """Legal or not."""
        return [each for each in self._rules.actions(self._state, self.seat, unit) if each.by == self.seat]

    def move(self, unit: str, allowance: float | None) -> Move | None:
        """None where dice decide how far it goes."""
        if not (self.table.of(unit) and (found := self._rules.allowances(self._state, unit))):
            return None
        move = found[0].move
        most = min(max(each.move.allowance for each in found), allowance) if allowance else move.allowance
        return replace(move, allowance=max(most - LEEWAY, most * 0.8) if self.table.slack else most)

    def profile(self, unit: str) -> Profile:
        return self.hints.units.get(unit) or Profile()

    def enemies(self, unit: str) -> list[str]:
        """Those on the table that can be hurt."""
        side = self.cards[unit].side
        return [
            card.id
            for card in self.cards.values()
            if card.side != side
            and card.strength
            and self.table.of(card.id)
            and self.profile(card.id).exposed
        ]

    def place(self, unit: str) -> Place:
        if (key := (middle, unit)) not in self.table.memo:
            self.table.memo[key] = middle(self.table.of(unit))
        place: Place = self.table.memo[key]
        return place

    def body(self, unit: str) -> BaseGeometry:
        return shapely.multipolygons([stand.footprint for stand in self.table.of(unit)])

    def worth(self, unit: str) -> float:
        """Of a hit on it. Preferring the weakened is what concentrates fire."""
        profile = self.profile(unit)
        return profile.worth * (1 + FINISH_OFF * (1 - profile.left))

    def endures(self, unit: str) -> float:
        return self.profile(unit).endures or self.cards[unit].strength

    def odds(self, attacker: str, defender: str) -> float:
        if (attacker, defender) not in self._odds:
            self._odds[attacker, defender] = self.hints.melee(attacker, defender)
        return self._odds[attacker, defender]

    def stake(self, attacker: str, defender: str) -> float:
        """The points that hang on a melee."""
        return AT_STAKE * max(
            min(self.endures(each) * self.worth(each) for each in (attacker, defender)), 2.5
        )

    def holds_goal(self, holder: str, unit: str) -> bool:
        """Whether one unit stands on ground that another is to hold."""
        goal = self.profile(unit).goal
        return bool(goal and goal.hold and goal.ground.intersects(self.body(holder)))

    def charge_points(self, attacker: str, defender: str) -> float:
        if self.profile(attacker).beaten:
            return 0.0
        least = self.temperament.least_odds
        if self.holds_goal(defender, attacker):
            least -= FOR_THE_GOAL
        elif self.holds_goal(attacker, attacker):
            least += FOR_THE_GOAL
        edge = self.odds(attacker, defender) - least
        return (0.5 + 2 * edge) * self.stake(attacker, defender) if edge > 0 else 0.0
