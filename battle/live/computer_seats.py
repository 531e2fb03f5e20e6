"""The seats of a live game that the computer holds: whether it is to play, and its next step."""

import secrets

from battle.computer.orders import in_words
from battle.computer.player import Player
from battle.disputes.game_disputes import GameDisputes
from battle.live.following.follower import Follower
from battle.live.hand_placements import HandPlacements
from battle.live.play import Play
from battle.live.seat_requests import answered, declared
from battle.live.wire import ComputerTurn
from battle.positions import Positions
from battle.saved.entries import Ghost
from rules.kit.actions import Action, ToMove
from rules.prompts import Asked, Call, Prompt, Proposal, PutDown
from rules.story import PUBLIC, UMPIRE
from rules.table.moves import Places, places_of


class ComputerSeats:
    """It keeps nothing that matters, so a game that is reopened goes on from its journal. One caller at a time."""

    def __init__(
        self,
        play: Play,
        positions: Positions,
        disputes: GameDisputes,
        hands: HandPlacements,
        follower: Follower,
        seed: int | None,
    ) -> None:
        self._play, self._positions, self._disputes = play, positions, disputes
        self._hands, self._follower = hands, follower
        self._seed = secrets.randbits(32) if seed is None else seed
        self._players: dict[tuple[str, str], Player] = {}
        self._going_on = self._stuck = -1  # the revision at which each was so
        self._due_at: tuple[object, str | None] = None, None
        self.moves_stands = False  # itself, though there is a picture of the table

    def turn(self) -> ComputerTurn | None:
        """None unless the game waits for the computer."""
        play, revision, tracker = self._play, self._play.record.revision, self._positions.live_tracker
        if not play.settings.computer:
            return None
        if self._due_at[0] != (now := (revision, play.settings)):
            self._due_at = now, self._due()
        if (seat := self._due_at[1]) is None:
            return None
        real_table = (tracker.sources or tracker.fixes) and not self.moves_stands
        if real_table and (_is_shown(play.waiting.prompt) if play.waiting else self._follower.half_laid_out):
            return ComputerTurn(seat=seat, state="hands")
        if play.record.redo is not None and revision != self._going_on:
            return ComputerTurn(seat=seat, state="paused")
        return ComputerTurn(seat=seat, state="stuck" if revision == self._stuck else "playing")

    def go_on(self) -> None:
        self._going_on, self._stuck = self._play.record.revision, -1

    def start_afresh(self) -> None:
        """After an undo, the units that it had finished with may have their turn again."""
        self._players = {}

    def step(self) -> None:
        """Declare an action or answer a prompt, if the game waits for that."""
        play, turn = self._play, self.turn()
        if turn is None or turn.state != "playing" or self._follower.adjusting:
            return
        self._stuck = play.record.revision  # as it will be, if this fails
        if play.waiting:
            self._answer(turn.seat, play.waiting)
        else:
            self._declare(turn.seat)
        # A move is shown at once, so that nobody is first asked to choose it.
        asked = play.waiting
        own = asked and isinstance(asked.prompt, PutDown) and play.settings.by_computer(asked.prompt.by)
        if asked and own and not _is_shown(asked.prompt):
            self._answer(asked.prompt.by, asked)

    def _due(self) -> str | None:
        play, state = self._play, self._play.state
        if play.waiting:
            prompt = play.waiting.prompt
            return (
                prompt.by if play.settings.by_computer(prompt.by) and not isinstance(prompt, Call) else None
            )
        if state.result:
            return None
        if not state.turn:
            return next((seat for seat in play.settings.computer if self._player(seat).decide(state)), None)
        to_act = play.rules.summary(state, PUBLIC).to_act
        return next((seat for seat in to_act if seat in play.settings.computer or to_act == [UMPIRE]), None)

    def _player(self, seat: str) -> Player:
        temperament = self._play.settings.computer.get(seat, "steady")
        if (seat, temperament) not in self._players:
            self._players[seat, temperament] = Player(self._play.rules, seat, temperament, self._seed)
        return self._players[seat, temperament]

    def _declare(self, seat: str) -> None:
        """By the same checks as a person's tap."""
        play, places, rulings = self._play, self._positions.places(), self._disputes.rulings
        state = play.settled.on(play.settled.table.following(places).with_disputes(rulings))
        if (decision := self._player(seat).decide(state)) is None:
            raise LookupError(f"The computer has no action for {seat}")
        action = decision.action
        unit = None if action in play.rules.actions(state, seat, None) else action.unit
        declaration = declared(play, places, rulings, seat, unit, action.key, allow=False)
        if action.unit in [None, *(card.id for card in play.rules.summary(state, PUBLIC).units)]:
            declaration = declaration.model_copy(update={"reason": decision.reason})
        play.declare(self._follower.allowing_for(declaration))
        self._hands.after_step({})
        self._follower.laid_out()

    def _answer(self, seat: str, asked: Asked) -> None:
        """A move is first shown as a ghost, unless nothing is to move."""
        play, prompt, progress = self._play, asked.prompt, self._play.record.progress
        assert progress
        action = progress.declaration.action
        answer = self._player(seat).answer(play.state, asked, action)
        if isinstance(prompt, PutDown) and answer and answer.places is not None and not _is_shown(prompt):
            if answer.places != places_of(stand for stand in prompt.stands if stand.place):
                proposal = Proposal(label="As shown", places=answer.places)
                text = self._order(prompt, action, answer.places)
                play.show(Ghost(answer=len(progress.answers), text=text, proposal=proposal))
                return
            play.answer(answer)  # the stands stay as the cameras measured them
            return
        answer, by_hand = answered(play, self._positions, seat, answer, ())
        play.answer(answer)
        self._hands.after_step(by_hand)

    def _order(self, prompt: PutDown, action: Action | None, places: Places) -> str:
        """The rule's own words serve for all but a move of the computer's choosing."""
        whole = all(stand.place and stand.id in places for stand in prompt.stands)
        if not (whole and action and isinstance(action.intent, ToMove)) or prompt.arrival or prompt.forced:
            return prompt.text
        state = self._play.state
        names = {card.id: card.name for card in self._play.rules.summary(state, PUBLIC).units}
        moving = [stand for stand in prompt.stands if places[stand.id] != stand.place]
        return in_words(
            state.table, [each for each in moving if each.unit == action.unit] or moving, places, names
        )


def _is_shown(prompt: Prompt) -> bool:
    """Whether it asks for stands to be put where everyone can see that they are to go."""
    return isinstance(prompt, PutDown) and prompt.forced and not prompt.secret
