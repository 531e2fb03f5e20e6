"""Keeps the places that people gave by hand in step with the game, and on disk."""

from collections.abc import Mapping
from contextlib import suppress

from pydantic import TypeAdapter

from battle.live.play import Play
from battle.positions import ByHand, Positions
from battle.saved.journal import NotSaved
from rules.table.pieces import Place

_BY_HAND = TypeAdapter(dict[str, ByHand])


class HandPlacements:
    def __init__(self, play: Play, positions: Positions) -> None:
        self._play, self._positions = play, positions
        with play.journal.reading():
            self._saved = _BY_HAND.validate_json(play.journal.note("by hand", "{}"))
        positions.by_hand = dict(self._saved)
        revision = str(play.record.revision)
        if play.journal.note("by hand at", revision) != revision:
            # A kill or a full disk may have come between the last step and the saving of these.
            self.after_rewind()

    def place(self, places: Mapping[str, Place]) -> None:
        by_hand = self._positions.with_hand(places)
        if by_hand != self._positions.by_hand:
            self._save(by_hand)
            self._positions.by_hand = by_hand

    def after_step(self, given: Mapping[str, Place]) -> None:
        """Stands that the rules have lifted are forgotten, and those put down by a tap stay where they were put."""
        stands, by_hand = self._play.state.table.stands, self._positions.with_hand(given)
        self._follow({key: hand for key, hand in by_hand.items() if key in stands and stands[key].in_play})

    def after_rewind(self) -> None:
        """Stands placed by hand jump back. Real ones are shown ghosts to return to."""
        book, by_hand = self._book(), self._positions.by_hand
        self._follow(
            {key: by_hand[key].model_copy(update={"place": book[key]}) for key in by_hand if key in book}
        )

    def _book(self) -> dict[str, Place]:
        return {stand.id: stand.at for stand in self._play.state.table.placed}

    def _follow(self, by_hand: dict[str, ByHand]) -> None:
        """The step itself is saved by now, so a full disk here must not read as its failure."""
        self._positions.by_hand, book = by_hand, self._book()
        if by_hand != self._saved or any(hand.place != book.get(key) for key, hand in by_hand.items()):
            with suppress(NotSaved):
                self._save(by_hand)

    def _save(self, by_hand: dict[str, ByHand]) -> None:
        journal = self._play.journal
        with journal.saving():
            journal.set_note("by hand", _BY_HAND.dump_json(by_hand).decode())
            journal.set_note("by hand at", str(self._play.record.revision))
        self._saved = dict(by_hand)
