"""A seeded player of any rule set who moves the miniatures first, fumbles, and taps only when he must."""

import importlib
import random
from collections.abc import Callable
from dataclasses import replace

from battle.computer.random_player import answer_at_random, legal_action
from battle.live.following.trials import tried
from battle.live.following.watch import Rest
from battle.live.game import Battle
from battle.live.play import rule_of
from battle.saved.entries import Declaration, Progress
from rules import engine
from rules.kit.actions import Action, ToChange, ToMove
from rules.prompts import PutDown
from rules.story import PUBLIC, UMPIRE
from rules.table.moves import Places, places_of
from rules.table.pieces import Place
from support.random_player import MOST_ACTIONS
from support.scripted_camera import ScriptedCamera


class TablePlayer:
    """Fails an assertion at the first thing that following the table gets wrong."""

    def __init__(self, battle: Battle, seed: int) -> None:
        invariants = importlib.import_module(f"support.invariants.{battle.rules.folder.name}")
        self._check, self._disguise = invariants.check, getattr(invariants, "disguise", None)
        self.booked = 0  # moves that took no tap
        self._battle, self._play, self._camera = battle, battle._play, ScriptedCamera(battle)
        self._chance = random.Random(seed)
        self._states = {self._play.record.head: battle.state}

    def play(self, actions: int = MOST_ACTIONS) -> None:
        """To the end of the game, or for this many actions."""
        for _ in range(actions):
            if self._battle.state.result:
                return
            action, revision = (
                legal_action(self._play.rules, self._battle.state, self._chance),
                self._battle.revision,
            )
            if places := self._destination(action):
                self._move_first(action, places)
            if self._battle.revision == revision:
                self._tidy()
                self._declare(action)
            self._answer_all()
            self._tidy()
            self._check(self._battle.state)
            self._states[self._play.record.head] = self._battle.state
        assert actions < MOST_ACTIONS, "The game does not end"

    def undo_all(self) -> int:
        """Back to the set-up, through every state that the game was in. Gives the number of actions."""
        play, undone = self._play, 0
        while play.may_undo(UMPIRE):
            after, progress = play.state, play.journal.progress_of(play.record.head)
            self._battle.undo(UMPIRE, self._battle.revision)
            assert self._states.get(play.record.head, play.state) == play.state, "Undo gave another state"
            again = engine.run(
                play.state, rule_of(play.rules, progress.declaration), progress.answers, lambda _: None
            )
            assert again.state == after, "An action does not lead from the state before it to its own"
            revision, undone = self._battle.revision, undone + 1
            self._camera.wait(Rest.SHORT)
            assert self._battle.revision == revision, "A move that was undone was booked again"
        return undone

    def _destination(self, action: Action) -> Places | None:
        if not (action.unit and isinstance(action.intent, ToMove | ToChange)):
            return None
        declared = Progress(declaration=Declaration(label=action.label, by=action.by, action=action))
        run = tried(self._play, self._battle.state, declared)
        if not (run and run.waiting and isinstance(prompt := run.waiting.prompt, PutDown)) or prompt.arrival:
            return None
        return answer_at_random(run.waiting, self._chance).places

    def _move_first(self, action: Action, places: Places) -> None:
        battle, camera, start = self._battle, self._camera, self._battle.state
        fumble, head, revision = self._chance.random(), self._play.record.head, battle.revision
        if fumble < 0.3:  # short of its place or beyond it, and then put right
            starts, share = places_of(start.table.placed), self._chance.uniform(0.6, 1.4)
            self._unasked(
                lambda: camera.move(
                    {key: _along(starts.get(key, to), to, share) for key, to in places.items()}
                )
            )
        self._unasked(lambda: camera.move(places))
        view = battle.view(action.by)
        if move := next((move for move in view.moves if move.offers and move.stage != "fault"), None):
            battle.book(action.by, battle.revision, move.unit, move.offers[0].key)
        elif battle.revision > revision and view.booked and view.booked.yours and fumble > 0.9:
            battle.undo(action.by, battle.revision)
            self._unasked(lambda: camera.wait(Rest.LONG))
            assert (self._play.record.head, battle.state) == (head, start), "It was not taken back"
        else:
            self.booked += battle.state is not start

    def _unasked(self, happening: Callable[[], None]) -> None:
        """Whatever the table does by itself rolls no die, tells no secret and ends no turn."""
        play, before, first = self._play, self._battle.state, self._play.journal.next_entry()
        happening()
        entries = [entry for entry in play.recent if entry.id >= first]
        lines = [*(line for entry in entries for line in entry.lines), *play.open_lines()]
        assert not any(line.dice or line.reveals or line.only is not None for line in lines), lines
        assert not any(entry.drew_card for entry in entries), "A card was drawn"
        assert (play.state.turn, play.state.result) == (before.turn, before.result), "The turn was ended"
        self._look_for_leaks()

    def _look_for_leaks(self) -> None:
        """Whoever is not moving sees the same of a move, whatever the secrets are that he doesn't know."""
        play, follower = self._play, self._battle._follower
        movers = {move.by for move in follower.moves(UMPIRE)}
        if not (movers and self._disguise):
            return
        for seat in {PUBLIC, *(seat.key for seat in play.rules.seats(play.state))} - movers:
            true, shown = play.settled, follower.moves(seat)
            play.settled, follower._found = self._disguise(true, seat), {}
            try:
                assert follower.moves(seat) == shown, f"A move shows {seat} a secret"
            finally:
                play.settled, follower._found = true, {}

    def _declare(self, action: Action) -> None:
        general = self._play.rules.actions(self._battle.state, UMPIRE, None)
        unit = None if action in general else action.unit
        self._battle.declare(UMPIRE, self._battle.revision, unit, action.key, app_dice=True)

    def _answer_all(self) -> None:
        while asked := self._play.waiting:
            answer, revision = answer_at_random(asked, self._chance), self._battle.revision
            if (
                isinstance(prompt := asked.prompt, PutDown)
                and answer.places is not None
                and not prompt.arrival
            ):
                self._camera.lift(
                    self._camera.fixes.keys() & {s.id for s in prompt.stands} - answer.places.keys()
                )
                self._camera.put(answer.places)
                self._camera.wait(Rest.SHORT)
            if self._battle.revision == revision:
                self._battle.answer(UMPIRE, revision, answer)

    def _tidy(self) -> None:
        """Put every stand where the game has it, and now and then knock the table first."""
        state, camera = self._battle.state, self._camera
        places = {stand.id: engine.rightful(state, stand).at for stand in state.table.placed}
        camera.lift(key for key, fix in camera.fixes.items() if key not in places and fix.state != "gone")
        camera.put(places)
        if self._chance.random() < 0.03 and len(state.table.units) > 2:
            camera.wait(Rest.SHORT)
            revision = self._battle.revision
            camera.put({key: replace(place, y=place.y + 0.8) for key, place in places.items()})
            camera.wait(Rest.LONG)
            assert self._battle.revision == revision, "A knock was booked"
            camera.put(places)
        camera.wait(Rest.SHORT)


def _along(start: Place, end: Place, share: float) -> Place:
    return Place(start.x + share * (end.x - start.x), start.y + share * (end.y - start.y), end.facing)
