"""The seats of a live game that the computer holds: whether it is to play, and what it does next."""

import secrets
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from battle.computer.orders import in_words
from battle.computer.player import Player
from battle.live.play import Play
from battle.positions import Positions
from battle.saved.entries import Ghost
from rules.kit.actions import ToMove
from rules.prompts import Answer, Asked, Call, Proposal, PutDown
from rules.state import State
from rules.story import PUBLIC, UMPIRE
from rules.table.moves import places_of
from rules.table.pieces import Place


class ComputerTurn(BaseModel, frozen=True):
    """`hands` waits for someone to move its stands. After an undo it is `paused`, until told to go on."""

    seat: str
    state: Literal["playing", "hands", "paused", "stuck"]


@dataclass(frozen=True)
class Declares:
    unit: str | None  # under which the action is listed
    key: str
    reason: str


Step = Declares | Ghost | Answer | None  # None has the app roll or draw


class ComputerSeats:
    """It keeps nothing that matters: a game that is reopened goes on from its journal."""

    def __init__(self, play: Play, positions: Positions, seed: int | None) -> None:
        self._play, self._positions = play, positions
        self._players: dict[tuple[str, str], Player] = {}
        self._seed = secrets.randbits(32) if seed is None else seed
        self._going_on = self._stuck = self._idle = -1  # the revision at which each was so
        self.moves_stands = False  # itself, though there is a picture of the table

    def turn(self) -> ComputerTurn | None:
        """None unless the game waits for the computer."""
        play, revision = self._play, self._play.record.revision
        if not play.settings.computer or (seat := self._due()) is None:
            return None
        prompt = play.waiting.prompt if play.waiting else None
        watched = self._positions.live_tracker.sources or self._positions.live_tracker.views()
        if watched and not self.moves_stands and isinstance(prompt, PutDown) and _is_shown(prompt):
            return ComputerTurn(seat=seat, state="hands")
        if play.record.redo is not None and revision != self._going_on:
            return ComputerTurn(seat=seat, state="paused")
        return ComputerTurn(seat=seat, state="stuck" if revision == self._stuck else "playing")

    def go_on(self) -> None:
        """After an undo, what it had settled no longer holds."""
        self._going_on, self._stuck, self._players = self._play.record.revision, -1, {}

    def give_up(self) -> None:
        self._stuck = self._play.record.revision

    def step(self, seat: str) -> Step:
        play, player = self._play, self._player(seat)
        if play.waiting:
            return self._answer(player, play.waiting)
        state = play.settled.on(play.settled.table.following(self._positions.places()))
        if (decision := player.decide(state)) is None:
            raise LookupError(f"The computer has no action for {seat}")
        action = decision.action
        general = action.unit is None or action in play.rules.actions(state, seat, None)
        seen = action.unit is None or any(
            card.id == action.unit for card in play.rules.summary(state, PUBLIC).units
        )
        return Declares(None if general else action.unit, action.key, decision.reason if seen else "")

    def ghost(self) -> Ghost | None:
        """For a move that it has just declared, so that nobody is first asked to choose it."""
        asked, seat = self._play.waiting, self._play.waiting and self._due()
        if not (asked and seat and isinstance(asked.prompt, PutDown)) or _is_shown(asked.prompt):
            return None
        return step if isinstance(step := self._answer(self._player(seat), asked), Ghost) else None

    def _due(self) -> str | None:
        play, state = self._play, self._play.state
        if play.waiting:
            prompt = play.waiting.prompt
            return (
                prompt.by if play.settings.by_computer(prompt.by) and not isinstance(prompt, Call) else None
            )
        if state.result or self._idle == play.record.revision:
            return None
        if not state.turn:
            due = [seat for seat in play.settings.computer if self._player(seat).decide(state)]
        else:
            to_act = play.rules.summary(state, PUBLIC).to_act
            due = [seat for seat in to_act if seat in play.settings.computer or to_act == [UMPIRE]]
        self._idle = -1 if due else play.record.revision
        return next(iter(due), None)

    def settings_changed(self) -> None:
        self._idle = -1

    def _player(self, seat: str) -> Player:
        temperament = self._play.settings.computer.get(seat, "steady")
        if (seat, temperament) not in self._players:
            self._players[seat, temperament] = Player(self._play.rules, seat, temperament, self._seed)
        return self._players[seat, temperament]

    def _answer(self, player: Player, asked: Asked) -> Step:
        """A move is first shown as a ghost, unless nothing is to move."""
        progress, state, prompt = self._play.record.progress, self._play.state, asked.prompt
        assert progress
        answer = player.answer(state, asked, progress.declaration.action)
        if not (isinstance(prompt, PutDown) and answer and answer.places is not None) or _is_shown(prompt):
            return answer
        if answer.places == places_of(stand for stand in prompt.stands if stand.place):
            return answer
        text = _order(self._play, state, prompt, answer.places)
        return Ghost(
            answer=len(progress.answers), text=text, proposal=Proposal(label="As shown", places=answer.places)
        )


def _is_shown(prompt: PutDown) -> bool:
    """Whether everyone can see where the stands are to go."""
    return prompt.forced and not prompt.secret


def _order(play: Play, state: State, prompt: PutDown, places: dict[str, Place]) -> str:
    """The rule's own words serve for all but a move of the computer's choosing."""
    action = play.record.progress and play.record.progress.declaration.action
    whole = all(stand.place and stand.id in places for stand in prompt.stands)
    if not (whole and action and isinstance(action.intent, ToMove)) or prompt.arrival or prompt.forced:
        return prompt.text
    names = {card.id: card.name for card in play.rules.summary(state, prompt.by).units}
    moving = [stand for stand in prompt.stands if places[stand.id] != stand.place]
    return in_words(state.table, [s for s in moving if s.unit == action.unit] or moving, places, names)
