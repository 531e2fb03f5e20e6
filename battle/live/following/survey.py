"""Goes through the units that have left their places, and finds what each one's shift amounts to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from battle.live.following.adjusting import MadeMove, adjusted
from battle.live.following.findings import Finder, Finding
from battle.live.following.trials import Moment
from battle.live.following.watch import JOLT, Shift, TableWatch
from battle.live.play import Play
from battle.live.recent import Recent
from rules import engine
from rules.state import State
from rules.table.moves import places_of
from rules.table.pieces import Stand
from rules.table.rulings import Ruling

ADJUSTING = 15.0  # seconds after a unit is booked in which any shift is part of that move


def starts(state: State, watch: TableWatch) -> dict[str, list[Stand]]:
    """Each unit's stands where a move would begin. One that the rules have yet to hear of begins where first seen."""
    found: dict[str, list[Stand]] = {}
    for stand in state.table.stands.values():
        if stand.in_play and stand.unit and stand.place:
            found.setdefault(stand.unit, []).append(engine.rightful(state, stand))
        elif stand.in_play and stand.unit and (first := watch.first_place(stand.id)):
            found.setdefault(stand.unit, []).append(stand.put(first))
    return found


def shifts(state: State, watch: TableWatch) -> dict[str, Shift]:
    """The first to have come to rest is first."""
    found = filter(None, (watch.shift(unit, stands) for unit, stands in starts(state, watch).items()))
    return {shift.unit: shift for shift in sorted(found, key=lambda shift: shift.since)}


def ignored_units(state: State, watch: TableWatch) -> set[str]:
    return {stand.unit for key in watch.ignored if (stand := state.table.stands.get(key)) and stand.unit}


@dataclass(frozen=True)
class Survey:
    play: Play
    busy: bool  # an action is open
    watch: TableWatch
    finder: Finder
    states: Recent[State]  # by entry
    sides: Mapping[str, str]  # by unit
    rulings: Sequence[Ruling]
    moves: Sequence[MadeMove]
    handled_at: Mapping[str, float]  # when each unit's move was last booked, or being adjusted

    @property
    def state(self) -> State:
        return self.play.state if self.busy else self.play.settled

    def findings(self, seat: str) -> list[Finding]:
        """Going only by what a seat may know."""
        play = self.play
        if not self.state.turn or self.state.result or (self.busy and not self.moves):
            return []
        shifted = shifts(self.state, self.watch)
        adjustments = dict(self._adjustments())
        found = []
        for unit in {**shifted, **adjustments}:
            shift, new = shifted.get(unit), None
            if shift and not self.busy:
                new = self.finder.find(self._moment(seat, shift, shifted), shift, self.watch.places)
            if unit in adjustments:
                number, again = adjustments[unit]
                # Where it may move again, only a small change at once is part of the same move.
                if not new or (self._is_fresh(again) and again.distance < JOLT):
                    state = play.rules.known_to(self.states(self.moves[number].parent), seat)
                    old = adjusted(play, self.finder, state, self.moves[number:], again, self.watch.places)
                    new = old if old and (not new or old.check.ok) else new
            found += [new] if new else []
        return found

    def _adjustments(self) -> Iterator[tuple[str, tuple[int, Shift]]]:
        """Each unit's last move, by its number among `moves`, with how its stands have been shifted since."""
        state = self.state
        for unit, number in {made.unit: number for number, made in enumerate(self.moves)}.items():
            stands = [
                engine.rightful(state, s) for s in state.table.placed if s.id in self.moves[number].ends
            ]
            shift = self.watch.shift(unit, stands, finely=True)
            if shift and (self._is_fresh(shift) or self.watch.shift(unit, stands)):
                yield unit, (number, shift)

    def _is_fresh(self, shift: Shift) -> bool:
        return shift.unit in self.handled_at and shift.since - self.handled_at[shift.unit] < ADJUSTING

    def _moment(self, seat: str, shift: Shift, shifted: Mapping[str, Shift]) -> Moment:
        """Friends that are on their way count where they are. Enemies have yet to have their turn, so they don't."""
        state, side = self.play.settled, self.sides.get(shift.unit)
        waiting = [each for each in shifted.values() if each is shift or self.sides.get(each.unit) != side]
        places = {key: place for key, place in self.watch.places.items() if key in state.table.stands}
        for each in waiting:
            places |= places_of(each.starts)
        unbooked = {*shifted, *ignored_units(state, self.watch)} - {each.unit for each in waiting}
        known = self.play.rules.known_to(state, seat)
        return Moment(self.play.record.head, known, places, frozenset(unbooked), self.rulings)
