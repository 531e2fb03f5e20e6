"""Stands that are moved on the table or on the map, and the moves that they book."""

from collections.abc import Mapping

from battle.formations.orders import FormationChange
from battle.live.following.watch import DRAG_LASTS, Rest
from battle.live.methods.core import locked, playing
from battle.live.methods.viewing import Viewing
from battle.live.placing import placed_by_hand
from battle.live.wire import Focus
from rules.errors import NotYours, Refused
from rules.table.pieces import Place


class Moving(Viewing):
    @locked
    def places(self) -> dict[str, Place]:
        """Where each stand that is on the table now is."""
        return {stand.id: stand.at for stand in self._disputes.table().placed}

    def follow(self) -> None:
        """With `follow_moves`, book what the table shows. It is cheap, and wants calling a few times a second."""
        with self._lock.held():
            self._journal.check_open()
            news = self._follower.has_news()
        if news:
            self._follow({})

    @playing
    def _follow(self, rested: Mapping[str, float]) -> None:
        self._follower.follow(rested)

    @locked
    def overlook_moves(self) -> None:
        """Wherever stands that are being moved have got to by now, that is no move."""
        self._follower.overlook()

    @playing
    def book(self, seat: str, revision: int, unit: str, key: str, *, allow: bool = False) -> None:
        """Book one of the view's `moves` in one of the ways that it offers."""
        self._play.expect(revision)
        self._follower.book(seat, unit, key, allow=allow)

    @playing
    def place(self, seat: str, places: Mapping[str, Place], *, dragging: bool = False) -> None:
        """Move stands by hand, as a player would move the miniatures. While `dragging`, they are not yet at rest."""
        movable = {stand.id for stand in self._look(seat, Focus())[0].stands if stand.movable}
        if others := places.keys() - movable:
            raise NotYours(f"This seat can't move {', '.join(sorted(others))}.")
        self._hand_placements.place(placed_by_hand(self.state.table, places))
        self._changes += 1
        self._follower.follow(dict.fromkeys(places, -DRAG_LASTS if dragging else Rest.SHORT))

    @playing
    def form(self, seat: str, change: FormationChange) -> None:
        """Say how a unit is drawn up. The rules hear of it as they do of any stands that have moved."""
        stands = [stand for stand in self._look(seat, Focus())[0].stands if stand.unit == change.unit]
        if not stands:
            raise Refused(f'There is no unit "{change.unit}" on the table.')
        if not all(stand.movable for stand in stands):
            raise NotYours("This seat can't move that unit.")
        self._hand_placements.form(change)
        self._changes += 1
        keys = [stand.id for stand in stands]
        if change.label:  # the outlines may jump, but no stand has moved
            self._follower.ignore(keys)
        self._follower.follow(dict.fromkeys(keys if change.shape else (), Rest.LONG))
