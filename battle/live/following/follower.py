"""Keeps a game in step with its table. One caller at a time."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from battle.disputes.game_disputes import GameDisputes
from battle.live.following import prompts
from battle.live.following.adjusting import MadeMove, latest_moves
from battle.live.following.findings import Booking, Finder, Finding
from battle.live.following.survey import Survey, ignored_units, shifts, starts
from battle.live.following.trials import escorts, tried, wait_for
from battle.live.following.watch import SHOVE, Rest, TableWatch
from battle.live.following.wording import booked_move, table_move
from battle.live.hand_placements import HandPlacements
from battle.live.placing import as_they_stand
from battle.live.play import Play, Stale
from battle.live.recent import Recent
from battle.live.seat_requests import only_for
from battle.live.wire import BookedMove, TableMove
from battle.positions import Positions
from battle.saved.entries import Declaration
from battle.saved.journal import NotSaved
from rules import engine
from rules.errors import Refused
from rules.kit.actions import Action, ToChange, ToMove, ToPass
from rules.prompts import Answer, PutDown
from rules.story import PUBLIC, UMPIRE
from rules.table.moves import Places, places_of

LAID_OUT = 0.8  # the share of a reopened game's stands that must be seen in place before any is followed


class Follower:
    def __init__(
        self, play: Play, positions: Positions, disputes: GameDisputes, hands: HandPlacements
    ) -> None:
        self._play, self._positions, self._disputes, self._hands = play, positions, disputes, hands
        self._watch, self._finder = TableWatch(), Finder(play, positions)
        self._states = Recent(play.saved_game.state, 4)
        self._latest = Recent(lambda _, busy: latest_moves(play, play.record.progress if busy else None), 2)
        self._sides = Recent(
            lambda _: {c.id: c.side for c in play.rules.summary(play.state, UMPIRE).units}, 1
        )
        self._found: dict[tuple[str, bool], list[Finding]] = {}  # by seat, and whether an action is open
        self._found_at = self._followed_at = (0, 0)
        self._clock: tuple[object, float] = None, 0.0
        self._booked: dict[int, BookedMove] = {}  # by entry
        self._handled_at: dict[str, float] = {}
        self._turn = play.state.turn
        self._asked_at, self._asked_since, self._untouched = 0, 0.0, object()
        # Until they have been seen in their places, a reopened game's stands may still be coming out of the box.
        reopened = self.laying_out = play.record.revision > 1
        self._to_lay_out = {s.id for s in play.state.table.placed if reopened and not s.at.by_hand}
        self._laid_out_of = len(self._to_lay_out)

    @property
    def version(self) -> tuple[int, int]:
        return self._play.record.revision, self._watch.revision

    @property
    def active(self) -> bool:
        return self._play.settings.follow_moves

    @property
    def _watching(self) -> bool:
        """The computer has no hands to tap with, so its orders are followed whatever the setting."""
        return self.active or bool(self._play.settings.computer)

    @property
    def adjusting(self) -> bool:
        """Whether a move that has been booked is in someone's hands again."""
        return any(found.adjusts and found.stage == "moving" for found in self._findings(PUBLIC))

    @property
    def half_laid_out(self) -> bool:
        """Whether a reopened game has stands that are off their outlines, or many that are yet to be seen."""
        return self.laying_out and (
            self._many_unseen or bool(engine.strays(self._play.state, self._positions.places()))
        )

    @property
    def _many_unseen(self) -> bool:
        return len(self._to_lay_out) > (1 - LAID_OUT) * self._laid_out_of

    def has_news(self) -> bool:
        """Look at the table. Gives whether it or the game has changed since they were last followed."""
        if self._watching:
            self._look({})
        return self._watching and self._followed_at != self.version

    def follow(self, rested: Mapping[str, float]) -> bool:
        """Look at the table, and book what is ready. Gives whether anything was. See `TableWatch.look`."""
        if not self._watching:
            return False
        self._look(rested)
        began = self._play.record.revision
        while self._followed_at != self.version:
            self._followed_at = self.version
            with suppress(NotSaved):  # the move stays on offer, and a tap on it hears why
                self._step()
        return self._play.record.revision != began

    def start_afresh(self) -> None:
        """After an undo, or when following is switched on: wherever the stands now lie, that is no move."""
        self._booked.pop(self._play.journal.next_entry(), None)
        if self._watching:
            self.overlook()
            self._note_prompt(untouched=True)

    def overlook(self) -> None:
        self._look({})
        self._watch.ignore(self._watch.places)
        self._watch.forget_settled(self._play.state)

    def ignore(self, stands: Iterable[str]) -> None:
        if self.active:
            self._look({})
            self._watch.ignore(stands)

    def laid_out(self) -> None:
        self.laying_out = False
        self._to_lay_out.clear()

    def book(self, seat: str, unit: str, key: str, *, allow: bool) -> None:
        """A player's word for a move that waits, or the umpire's for one that is at fault."""
        if self.active:
            self._look({})
        for found in self._findings(UMPIRE):
            mine = found.shift.unit == unit and seat in (UMPIRE, found.by)
            for booking in found.bookings if mine and allow == (found.stage == "fault") else ():
                if booking.action and booking.action.key == key:
                    only_for(seat, UMPIRE if allow else found.by)
                    self._book(found, booking)
                    return
        raise Refused("That move is not waiting to be booked. Look at the table again.")

    def catch_up(self, seat: str, unit: str | None, key: str) -> bool:
        """Book the moves that a quick tap has overtaken. Gives whether that has already done what the tap asks."""
        if not self.active or self._play.record.progress:
            return False
        self._look({})
        shifted = shifts(self._play.state, self._watch)
        action = self._offered(seat, unit, key) if shifted else None
        if action is None or action.moves:
            return False
        done = isinstance(action.intent, ToPass) and action.unit is None
        whole = [each for each in shifted.values() if each.whole and not each.rest]
        if self.follow({stand: Rest.SHORT for each in whole for stand in each.ends}) and unit is None:
            # The same button may now be the other side's, or end another phase.
            raise Stale("A move was booked just then, and the game has moved on. Look again.")
        for found in self._findings(UMPIRE) if done else ():
            if found.wait == "turn" and action.by in (UMPIRE, found.by):
                self._book(found, found.bookings[0])
                return True
        return False

    def allowing_for(self, declaration: Declaration) -> Declaration:
        """A tapped action, with the moves that are still to be booked kept apart from it."""
        action, state = declaration.action, self._play.settled
        if not (self.active and action):
            return declaration
        passing = isinstance(action.intent, ToPass) and action.unit is None
        waiting = {found.shift.unit for found in self._findings(PUBLIC) if not passing} - {action.unit}
        unbooked, places = frozenset(waiting | ignored_units(state, self._watch)), declaration.places
        if action.moves:
            together = action.intent.units if isinstance(action.intent, ToMove) else []
            movers = {action.unit, *together, *escorts(self._play.rules, state, action, unbooked)}
            unbooked -= movers
            for unit, stands in starts(state, self._watch).items():
                if unit in movers and self._watch.shift(unit, stands):
                    places = places | places_of(stands)
        return declaration.model_copy(update={"unbooked": sorted(unbooked), "places": places})

    def moves(self, seat: str, *, unaware: bool = False) -> list[TableMove]:
        """A seat that is `unaware` of the open action is shown just what it would be if there were none."""
        true = {found.shift.unit: found for found in self._findings(UMPIRE, unaware)}
        shown = []
        for found in self._findings(seat, unaware):
            own = seat in (UMPIRE, found.by)
            # Its player must be able to go on, even where he could not have known that there was a secret.
            found = true.get(found.shift.unit, found) if own and found.stage == "ready" else found
            shown.append(table_move(found, self._name(found.shift.unit), seat))
        return shown

    def booked(self, seat: str, *, unaware: bool = False) -> BookedMove | None:
        moves = self._moves(unaware) if self.active else []
        known = [booked for made in moves if (booked := self._booked.get(made.entry))]
        last = self._booked.get(moves[-1].entry) if moves else None
        if last is None:
            return None
        latest = max(known, key=lambda booked: booked.number)
        return latest.model_copy(update={"yours": latest is last and seat in (UMPIRE, latest.by)})

    def may_undo(self, seat: str, *, unaware: bool = False) -> bool:
        """A player may also take back his own move, if it was booked from the table and nothing has followed it."""
        moves = self._moves(unaware)[-1:] if self.active else []
        return self._play.may_undo(seat) or any(
            m.entry in self._booked and m.action.by == seat for m in moves
        )

    def _is_busy(self, unaware: bool) -> bool:
        return self._play.record.progress is not None and not unaware

    def _moves(self, unaware: bool = False) -> list[MadeMove]:
        return self._latest(self._play.record.revision, self._is_busy(unaware))

    def _name(self, unit: str) -> str:
        cards = self._play.rules.summary(self._play.state, UMPIRE).units
        return next(card.name for card in cards if card.id == unit)

    def _offered(self, seat: str, unit: str | None, key: str) -> Action | None:
        state = self._play.state
        if unit is not None and unit not in self._sides(self._play.record.revision):
            return None
        actions = self._play.rules.actions(state, seat, unit)
        return next((each for each in actions if each.key == key and seat in (UMPIRE, each.by)), None)

    def _look(self, rested: Mapping[str, float]) -> None:
        play, watch, tracker = self._play, self._watch, self._positions.live_tracker
        (last, then), now = self._clock, tracker.now()
        self._clock, watch.free = (tracker, now), engine.is_free(play.rules, play.state)
        sightings, sides = self._positions.sightings(), self._sides(play.record.revision)
        watch.look(now - then if last is tracker else 0.0, sightings, play.state.table.stands, sides, rested)
        if self.version == self._followed_at:
            return
        if self._to_lay_out:
            seen = {key for key, sighting in sightings.items() if sighting.state in ("seen", "hand")}
            self._to_lay_out -= seen - engine.strays(play.state, watch.places).keys()
            watch.ignore(watch.places if self._many_unseen else self._to_lay_out)
        if self._turn != play.state.turn:
            self._turn = play.state.turn
            # What could not be booked last turn is not this turn's move.
            watch.ignore(key for key in watch.places if watch.rest([key]) == Rest.ABANDONED)
        self._watch.forget_settled(self._play.state)
        if self._asked_at != play.record.revision:
            self._note_prompt(untouched=False)

    def _note_prompt(self, *, untouched: bool) -> None:
        self._asked_at, asked = self._play.record.revision, self._play.waiting
        self._untouched, self._asked_since = None, self._watch.now
        if (
            asked
            and isinstance(prompt := asked.prompt, PutDown)
            and (untouched or not prompts.is_move(prompt))
        ):
            self._untouched = prompts.lie(self._play.state.table, prompt, self._watch)

    def _findings(self, seat: str, unaware: bool = False) -> list[Finding]:
        if not self.active:
            return []
        if self._found_at != self.version:
            self._found, self._found_at = {}, self.version
        play = self._play
        if play.rules.known_to(play.settled, seat) is play.settled:
            seat = UMPIRE
        busy = self._is_busy(unaware)
        if (seat, busy) not in self._found:
            sides, rulings = self._sides(play.record.revision), self._disputes.rulings
            survey = Survey(
                play,
                busy,
                self._watch,
                self._finder,
                self._states,
                sides,
                rulings,
                self._moves(unaware),
                self._handled_at,
            )
            self._found[seat, busy] = [
                each for each in survey.findings(seat) if each.by not in play.settings.computer
            ]
        return self._found[seat, busy]

    def _step(self) -> None:
        play, watch = self._play, self._watch
        if play.waiting and isinstance(play.waiting.prompt, PutDown):
            prompt = play.waiting.prompt
            if prompt.forced if play.settings.by_computer(prompt.by) else self.active:
                self._finish(prompt)
            return
        if not self.active:
            return
        findings = self._findings(UMPIRE)
        self._handled_at |= {found.shift.unit: watch.now for found in findings if found.adjusts}
        if ready := next((found for found in findings if found.stage == "ready"), None):
            self._book(ready, ready.bookings[0])
        elif answer := prompts.waiver(play, watch, self._asked_since):
            play.answer(answer)
            self._after_step({})
        elif play.state.turn and not play.record.progress:
            # A unit that is bumped while it may not move has not moved when its turn comes.
            shifted, movers = shifts(play.state, watch), {found.shift.unit for found in findings}
            for unit in shifted.keys() - movers:
                if shifted[unit].finished and shifted[unit].distance <= SHOVE:
                    watch.ignore(shifted[unit].ends)

    def _finish(self, prompt: PutDown) -> None:
        play, progress, asked = self._play, self._play.record.progress, self._play.waiting
        table = play.state.table
        if not (progress and asked and play.run) or progress.challenge:
            return
        if not prompts.is_carried_out(table, prompt, self._watch, self._untouched):
            return
        answer = as_they_stand(table, prompt, self._positions, Answer())
        if not (run := tried(play, play.settled, progress, [answer])):
            return
        action = progress.declaration.action
        # An order, or a charge that has been declared, leaves the player nothing more to say.
        chosen = action and isinstance(action.intent, ToMove | ToChange) and not prompt.forced
        if chosen and wait_for(play.rules, play.state, prompt, answer, run, len(play.run.lines)):
            return
        entry, check = play.journal.next_entry(), asked.check(answer) if asked.check else None
        play.answer(answer)
        if chosen and action and action.unit:
            length, spent = (check.length, check.spent) if check else (None, "")
            booking = Booking(action, play.record.head, (), length, spent=spent)
            self._note_booked(entry, action.unit, booking, adjusted=False)
        self._after_step({})

    def _book(self, found: Finding, booking: Booking) -> None:
        play, unit = self._play, found.shift.unit
        replayed = self._moves()[len(self._moves()) - len(booking.steps) + bool(booking.action) :]
        first = play.journal.next_entry()
        kept = [self._booked.pop(made.entry, None) for made in replayed]
        self._booked.pop(first, None)
        play.rewrite(booking.head, booking.steps)
        self._booked |= {entry: each for entry, each in enumerate(kept, first + bool(booking.action)) if each}
        if booking.action:
            self._note_booked(first, unit, booking, adjusted=found.adjusts)
        self._after_step(found.shift.guessed)

    def _note_booked(self, entry: int, unit: str, booking: Booking, *, adjusted: bool) -> None:
        self._handled_at[unit] = self._watch.now
        self._booked[entry] = booked_move(
            self._play.record.revision, unit, self._name(unit), booking, adjusted
        )

    def _after_step(self, guessed: Places) -> None:
        self._hands.after_step(guessed)
        self.laid_out()
        self._look({})
