"""One open game: the join of its cameras, its rules and its journal."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from battle.live.amending import amendment_of
from battle.live.book_edits import declaration_of
from battle.live.methods.choosing import Choosing
from battle.live.methods.core import locked, playing
from battle.live.methods.watching import Watching
from battle.live.placing import placed_by_hand
from battle.live.play import Stale
from battle.live.seat_requests import answered, only_for
from battle.live.tool_requests import tool_declared
from battle.saved.chosen_sources import sources_path
from battle.saved.entries import Declaration, Settings
from battle.saved.new_game import write_new_game
from battle.setup import Setup
from rules.errors import NotYours, Refused
from rules.kit.tools import LogMoves, Use
from rules.prompts import Answer
from rules.story import UMPIRE
from rules.table.pieces import Place, Point
from vision.tapped_corners import TappedCorners


class Battle(Watching, Choosing):
    """Thread-safe. A method that changes the game returns once the change is on disk, or raises `Refused`.

    The methods here play actions and take them back. The rest are in `methods/`.
    """

    @classmethod
    def create(
        cls,
        path: Path,
        setup: Setup,
        sources: Sequence[str] = (),
        *,
        photo: bytes | None = None,
        settings: Settings | None = None,
        corners: TappedCorners | None = None,
        loop: bool = False,
        paused: bool = False,
        seed: int | None = None,
    ) -> Self:
        """Start a game in a new file. With no sources and no photo, it is played on the drawn map."""
        write_new_game(path, setup, settings or Settings(), watched=bool(sources or photo))
        battle = cls(path, seed=seed)
        try:
            if corners:
                battle._game_cameras.use_corners(corners)
            battle.use_sources(sources, loop=loop, paused=paused)
            if photo:
                battle.send_photo(photo)
        except BaseException:
            battle.close()
            for file in (path, sources_path(path)):
                file.unlink(missing_ok=True)
            raise
        return battle

    @playing
    def declare(
        self,
        seat: str,
        revision: int,
        unit: str | None,
        key: str,
        *,
        allow: bool = False,
        app_dice: bool = False,
    ) -> None:
        """Declare an action, freezing the table as it stands. With `app_dice` the app rolls this seat's dice."""
        self._play.expect(revision)
        if not self._follower.catch_up(seat, unit, key):
            self._declare(seat, unit, key, allow=allow, app_dice=app_dice)

    @playing
    def answer(
        self, seat: str, revision: int, answer: Answer | None = None, *, path: Sequence[Point] = ()
    ) -> None:
        """Answer the open prompt. With no answer, the app rolls or draws, or stands are taken as they are."""
        self._play.expect(revision)
        challenged = bool(self._play.record.progress and self._play.record.progress.challenger)
        answer, by_hand = answered(self._play, self._positions, seat, answer, path)
        self._play.answer(answer, seat if answer is None else None)
        self._after_step(by_hand)
        if challenged:
            self._after_rewind()

    @playing
    def fire_everything(self, seat: str, revision: int) -> None:
        """Each of the seat's units takes its best shot, one after another, as its turn comes."""
        self._play.expect(revision)
        only_for(seat, seat)
        self._fire_orders.give(self._as_it_stands(), seat)
        self._changes += 1

    @locked
    def stop_firing(self, seat: str) -> None:
        """A shot that has been declared stays open."""
        self._fire_orders.stop(self._fire_orders.seats if seat == UMPIRE else [seat])
        self._changes += 1

    @playing
    def play_computer(self, revision: int | None = None) -> None:
        """Take the computer's next step, if the game waits for one and has not moved on from any `revision`."""
        if revision not in (None, self.revision):
            return
        try:
            self.computer.step()
        except Exception:
            self._changes += 1  # views say that it is stuck
            raise

    @locked
    def let_computer_go_on(self, revision: int) -> None:
        self._play.expect(revision)
        self.computer.go_on()
        self._changes += 1

    @locked
    def challenge_call(self, seat: str, revision: int, call: int) -> None:
        """Either side may have a tape or the umpire decide a close call on which the camera's reading stood."""
        self._play.expect(revision)
        only_for(seat, seat)
        self._play.challenge(seat, call)
        self._after_rewind()

    @playing
    def edit(self, revision: int, unit: str, values: dict[str, int], note: str = "") -> None:
        """The umpire sets any of a unit's counters and figures' hits, by their keys, in one action."""
        self._play.expect(revision)
        self._play.declare(declaration_of(self.rules, self.state, unit, values, note))
        self._after_step()

    @playing
    def correct(self, revision: int, places: Mapping[str, Place] | None = None, note: str = "") -> None:
        """The umpire rules that stands are at these places or, with none given, wherever they now are."""
        self._play.expect(revision)
        given = placed_by_hand(self.state.table, places or {})
        table = self.state.table
        if others := given.keys() - {stand.id for stand in table.stands.values() if stand.in_play}:
            raise Refused(f"Not on the table: {', '.join(sorted(others))}.")
        what = f"sets the place of {', '.join(given)}" if given else "accepts the stands where they are"
        said = f"The umpire {what}. {note}".strip()
        now = {key: table.stands[key].at for key in self.state.out_of_turn} | self._positions.places()
        self._play.declare(Declaration(label="Correct positions", by=UMPIRE, places=given or now, note=said))
        self._after_step(given, finished_laying_out=True)

    @playing
    def amend(self, old: Setup, new: Setup, places: Mapping[str, Place]) -> None:
        """Go on with other units, terrain or charts. `places` are for stands that are new, or were moved."""
        if old is not self.setup:
            raise Stale("The game's set-up was changed just then. Look again.")
        self._play.declare(amendment_of(old, new, places))
        self._after_step()  # saves hand placements that are not yet booked, which the new set-up reads back
        self._follow_setup()
        stands = self.state.table.stands
        self._after_step({key: place for key, place in places.items() if stands[key].in_play})

    @playing
    def use_tool(self, seat: str, use: Use) -> None:
        declaration = tool_declared(self._play, self._positions, self._disputes.rulings, seat, use)
        whole = isinstance(use, LogMoves)  # the players' word that every move is finished
        self._play.declare(declaration if whole else self._follower.allowing_for(declaration), seat)
        self._after_step(finished_laying_out=bool(declaration.places))

    @locked
    def undo(self, seat: str, revision: int) -> None:
        """The umpire can undo anything. A player can withdraw an action until its first answer."""
        self._play.expect(revision)
        if not self._follower.may_undo(seat):
            raise (
                NotYours("Only the umpire can take that back.")
                if seat != UMPIRE
                else Refused("There is nothing to undo.")
            )
        self._play.undo()
        self.stop_firing(seat)
        self._after_rewind()

    @locked
    def redo(self, revision: int) -> None:
        self._play.expect(revision)
        self._play.redo()
        self._after_rewind()
