"""All the shots that a seat may take now, and the order to take every one of them."""

from collections.abc import Collection
from typing import Any

from battle.live.play import Play
from rules.errors import Refused
from rules.kit.actions import Action, ToFire, best_first, for_seat
from rules.ruleset import RuleSet
from rules.state import State
from rules.story import PUBLIC

HIDDEN = "Ranges are hidden, so each shot must be declared by itself."


def legal_shots(rules: RuleSet[Any], state: State, seat: str) -> list[Action]:
    """Best first. One that is a close call is included."""
    sides = {each.side for each in rules.seats(state) if each.key == seat}
    ready = [card for card in rules.summary(state, seat).units if card.ready]
    return best_first(
        action
        for card in ready
        if not sides or card.side in sides
        for action in for_seat(seat, rules.actions(state, seat, card.id))
        if isinstance(action.intent, ToFire) and action.target and not action.reasons
    )


def worth_taking(state: State, action: Action) -> bool:
    """Whether a shot may go unasked. Breaking cover, or a shot that measures as illegal, is the player's to choose."""
    shot = action.shot
    return bool(shot and shot.legal and shot.expected_hits and state.table.of(shot.firer))


class FireOrders:
    """The seats that are firing everything. Where sides alternate, an order waits while the other side acts.

    An order ends with its turn, or as soon as it is that seat's go and it has no shot. None outlasts an undo.
    """

    def __init__(self, play: Play) -> None:
        self._play = play
        self._turns: dict[str, int] = {}  # in which each seat's order was given

    @property
    def seats(self) -> list[str]:
        state = self._play.settled
        return [seat for seat, turn in self._turns.items() if turn == state.turn and not state.result]

    def give(self, state: State, seat: str) -> None:
        """The umpire gives it for every seat that has a shot now."""
        play = self._play
        if play.settings.hide_ranges:
            raise Refused(HIDDEN)
        shots = [] if play.record.progress or seat == PUBLIC else legal_shots(play.rules, state, seat)
        if not (seats := {action.by for action in shots if worth_taking(state, action)}):
            raise Refused("There is nothing to fire at just now.")
        self._turns |= dict.fromkeys(sorted(seats), state.turn)

    def stop(self, seats: Collection[str]) -> None:
        self._turns = {seat: turn for seat, turn in self._turns.items() if seat not in seats}

    def next_shot(self, state: State) -> Action | None:
        """Each is chosen afresh, so that none is wasted on a unit that has just been destroyed."""
        play = self._play
        if play.record.progress or play.settings.hide_ranges:
            return None
        for seat in self.seats:
            if seat in play.rules.summary(state, seat).to_act:
                for action in legal_shots(play.rules, state, seat):
                    if worth_taking(state, action):
                        return action
                self.stop([seat])
        return None
