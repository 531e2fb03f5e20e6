"""Keeps the places and formations that people gave by hand in step with the game, and on disk."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress

from pydantic import TypeAdapter

from battle.formations.labelled_unit import Book, Formation
from battle.formations.labelled_units import LabelledUnits
from battle.formations.orders import FormationChange, carry_out
from battle.live.play import Play
from battle.positions import ByHand, Positions
from battle.saved.journal import NotSaved
from rules.errors import Refused
from rules.kit.actions import ToChange
from rules.prompts import PutDown
from rules.table.pieces import Place

_BY_HAND = TypeAdapter(dict[str, ByHand])
_FORMATIONS = TypeAdapter(dict[str, Formation])


class HandPlacements:
    def __init__(self, play: Play, positions: Positions) -> None:
        self._play, self._positions = play, positions
        with play.journal.reading():
            self._saved = _BY_HAND.validate_json(play.journal.note("by hand", "{}"))
            formations = _FORMATIONS.validate_json(play.journal.note("formations", "{}"))
        positions.by_hand = dict(self._saved)
        self._labelled = positions.labelled = LabelledUnits(
            play.saved_game.setup, formations, self._open_book, lambda: self._follow(positions.by_hand)
        )
        self._saved_formations = self._labelled.formations
        revision = str(play.record.revision)
        if play.journal.note("by hand at", revision) != revision:
            # A kill or a full disk may have come between the last step and the saving of these.
            self.after_rewind()

    def place(self, places: Mapping[str, Place]) -> None:
        with self._all_or_nothing():
            self._place(places, ())

    def form(self, change: FormationChange) -> None:
        with self._all_or_nothing():
            table = self._play.state.table.following(self._positions.places())
            self._place(*carry_out(change, self._positions, table))

    def _place(self, places: Mapping[str, Place], freed: Collection[str]) -> None:
        for unit in self._labelled:
            if unit.members.keys() & places.keys():
                unit.placed(places, by_rule=False)
        by_hand = {key: hand for key, hand in self._positions.with_hand(places).items() if key not in freed}
        if by_hand != self._positions.by_hand or self._labelled.formations != self._saved_formations:
            self._save(by_hand)
            self._positions.by_hand = by_hand

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        self._positions.sightings()
        before = self._labelled.formations
        try:
            yield
        except Refused:
            self._labelled.restore(before, self._positions.live_tracker)
            raise

    def after_step(self, given: Mapping[str, Place]) -> None:
        """Stands that the rules have lifted are forgotten, and those put down by a tap stay where they were put."""
        state = self._play.state
        members = [set(unit.members) for unit in self._labelled]
        self._labelled.review(self._positions.live_tracker)
        for unit, before in zip(self._labelled, members, strict=True):
            # One that has come back from another unit, as scouts do, is where it was put.
            back = {key: hand.place for key, hand in self._positions.by_hand.items() if key not in before}
            if unit.members.keys() & (placed := back | dict(given)).keys():
                unit.placed(placed, by_rule=True)
            if not (self._play.waiting or unit.members.keys() & state.out_of_turn.keys()):
                unit.accept()
        stands, by_hand = state.table.stands, self._positions.with_hand(given)
        self._follow({key: hand for key, hand in by_hand.items() if key in stands and stands[key].in_play})

    def after_rewind(self) -> None:
        """Stands placed by hand jump back. Real ones are shown ghosts to return to."""
        book, by_hand = self._book(), self._positions.by_hand
        self._labelled.rewind(self._positions.live_tracker)
        # A labelled unit that the books have by camera goes back to its label.
        measured = {
            key for unit in self._labelled for key in unit.members if key in book and not book[key].by_hand
        }
        self._follow(
            {
                key: by_hand[key].model_copy(update={"place": book[key]})
                for key in by_hand
                if key in book and key not in measured
            }
        )

    def _open_book(self) -> Book:
        asked, progress = self._play.waiting, self._play.record.progress
        action = progress.declaration.action if progress else None
        prompt = asked.prompt if asked and isinstance(asked.prompt, PutDown) else None
        return Book(
            self._play.state.table, prompt, action is not None and isinstance(action.intent, ToChange)
        )

    def _book(self) -> dict[str, Place]:
        return {stand.id: stand.at for stand in self._play.state.table.placed}

    def _follow(self, by_hand: dict[str, ByHand]) -> None:
        """The step itself is saved by now, so a full disk here must not read as its failure."""
        self._positions.by_hand, book = by_hand, self._book()
        if (
            by_hand != self._saved
            or any(hand.place != book.get(key) for key, hand in by_hand.items())
            or self._labelled.formations != self._saved_formations
        ):
            with suppress(NotSaved):
                self._save(by_hand)

    def _save(self, by_hand: dict[str, ByHand]) -> None:
        journal, formations = self._play.journal, self._labelled.formations
        with journal.saving():
            journal.set_note("by hand", _BY_HAND.dump_json(by_hand).decode())
            journal.set_note("by hand at", str(self._play.record.revision))
            if formations != self._saved_formations:
                journal.set_note("formations", _FORMATIONS.dump_json(formations).decode())
        self._saved, self._saved_formations = dict(by_hand), formations
