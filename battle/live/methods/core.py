"""An open game's parts and its lock, and what is done after any step of play."""

import functools
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from battle.disputes.game_disputes import GameDisputes
from battle.live.clocks import Clocks
from battle.live.computer_seats import ComputerSeats
from battle.live.following.follower import Follower
from battle.live.game_cameras import GameCameras
from battle.live.hand_placements import HandPlacements
from battle.live.overlays import Overlays
from battle.live.play import Play
from battle.live.seat_context import ViewCaches
from battle.live.seat_requests import declared
from battle.live.side_fire import FireOrders
from battle.lock import GameLock
from battle.saved.entries import Settings
from battle.saved.journal import Journal, NotSaved, PutAway
from battle.saved.saved_game import SavedGame
from rules.lengths import Worded
from rules.state import State
from rules.table.pieces import Place
from vision.live_tracker import LiveTracker

PICTURE_WIDTH = 1600  # of the picture kept with an action

Given = ParamSpec("Given")
Made = TypeVar("Made")
Game = TypeVar("Game", bound="Core")


def locked(
    method: Callable[Concatenate[Game, Given], Made],
) -> Callable[Concatenate[Game, Given], Made]:
    @functools.wraps(method)
    def held(self: Game, /, *args: Given.args, **kwargs: Given.kwargs) -> Made:
        with self._lock.held():
            self._journal.check_open()
            return method(self, *args, **kwargs)

    return held


def playing(
    method: Callable[Concatenate[Game, Given], None],
) -> Callable[Concatenate[Game, Given], None]:
    """For a method that may finish an action. The action's picture is made once the lock has been let go."""

    @functools.wraps(method)
    def played(self: Game, /, *args: Given.args, **kwargs: Given.kwargs) -> None:
        with self._lock.held():
            self._journal.check_open()
            finished = self._journal.next_entry()
            method(self, *args, **kwargs)
            due = (head := self._play.record.head) >= finished and self._journal.picture_of(head) is None
        if due:
            self._photograph(head)
        while shot := self._fire_on():
            self._photograph(shot)

    return played


class Core:
    def __init__(self, path: Path, *, seed: int | None = None) -> None:
        """Open a saved game. `seed` fixes the app's dice."""
        self.path, self._lock, self._overlays = path, GameLock(), Overlays()
        self._journal = Journal(path, writing=True)
        with ExitStack() as on_failure:
            on_failure.enter_context(self._journal)
            saved_game = self._saved_game = SavedGame(self._journal)
            self.rules = saved_game.rules
            self._changes = 0  # of those that make no revision
            self._view_caches, self._clocks = ViewCaches(), Clocks(self._journal)
            self._game_cameras = GameCameras(saved_game, self._lock)
            self._positions = self._game_cameras.positions
            on_failure.callback(self.live_tracker.close)
            with self._lock.held():
                self._play = Play(saved_game, seed)
            self._disputes = GameDisputes(self._play, self._positions)
            self._fire_orders = FireOrders(self._play)
            self._seed = seed
            self._take_up_setup()
            self._game_cameras.resume()
            on_failure.pop_all()

    def _take_up_setup(self) -> None:
        saved_game = self._saved_game
        self.setup, self.setup_entry, self.title = saved_game.setup, saved_game.setup_entry, saved_game.title
        self._seats = saved_game.seat_names(self.state)
        self._game_cameras.use_setup(self.setup)
        self._hand_placements = HandPlacements(self._play, self._positions)
        parts = self._play, self._positions, self._disputes, self._hand_placements
        self._follower = Follower(*parts)
        self.computer = ComputerSeats(*parts, self._follower, self._seed)

    def _follow_setup(self) -> None:
        """An action, an undo or a redo may have changed it."""
        if self.setup_entry != self._saved_game.setup_entry:
            laying_out, moves_stands = self._follower.laying_out, self.computer.moves_stands
            self._take_up_setup()
            self.computer.moves_stands = moves_stands
            if not laying_out:
                self._follower.laid_out()

    def close(self) -> None:
        """From now on, whatever is asked of it is refused."""
        with self._lock.held():
            if self._clocks.times().running:
                with suppress(NotSaved, PutAway):
                    self._clocks.run(None)
            self._journal.close()
        self.live_tracker.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def live_tracker(self) -> LiveTracker:
        return self._positions.live_tracker

    @property
    def revision(self) -> int:
        return self._play.record.revision

    @property
    def settings(self) -> Settings:
        return self._saved_game.settings

    @property
    def state(self) -> State:
        """The whole game, secrets included. Never change it."""
        return self._play.state

    @property
    def version(self) -> tuple[int, int, int]:
        """Changes whenever a view might have. It is cheap to read."""
        return self.revision, self._changes + self._follower.version[1], self.live_tracker.revision

    def seats(self) -> dict[str, str]:
        """Each seat's key and name."""
        return self._seats

    def worded(self, worded: Worded) -> Worded:
        """With its lengths in the club's units."""
        return self._saved_game.worded(worded)

    @contextmanager
    def annotating(self) -> Iterator[Journal]:
        """For saving what is said about a game and is no part of its play."""
        with self._lock.held(), self._journal.saving():
            yield self._journal
        self._changes += 1

    def _declare(self, seat: str, unit: str | None, key: str, *, allow: bool, app_dice: bool) -> None:
        places, rulings = self._positions.places(), self._disputes.rulings
        declaration = declared(self._play, places, rulings, seat, unit, key, allow=allow)
        if declaration.action is None:
            self._play.declare(declaration)
            return
        self._play.declare(self._follower.allowing_for(declaration), seat if app_dice else None)
        self._after_step(finished_laying_out=True)

    def _as_it_stands(self) -> State:
        state = self._play.settled
        return state.on(state.table.following(self._positions.places()).with_disputes(self._disputes.rulings))

    @locked
    def _fire_on(self) -> int | None:
        """Declare the next shot of a seat that is firing everything. Gives its entry, if that finished it."""
        if not self._fire_orders.seats or not (shot := self._fire_orders.next_shot(self._as_it_stands())):
            return None
        revision = self.revision
        self._follower.catch_up(shot.by, shot.unit, shot.key)
        if self.revision == revision:  # or else a move was booked just then, and the shot is chosen again
            by_app = shot.by not in self._play.settings.own_dice
            self._declare(shot.by, shot.unit, shot.key, allow=False, app_dice=by_app)
        return None if self._play.record.progress else self._play.record.head

    def _after_step(
        self, given: Mapping[str, Place] | None = None, *, finished_laying_out: bool = False
    ) -> None:
        self._hand_placements.after_step(given or {})
        if finished_laying_out:
            self._follower.laid_out()

    def _after_rewind(self) -> None:
        self._follow_setup()
        self._hand_placements.after_rewind()
        self._follower.start_afresh()
        self.computer.start_afresh()

    def _photograph(self, entry: int) -> None:
        """The action is saved by now. Without its picture it is replayed on the drawn map."""
        if picture := self.live_tracker.overhead(PICTURE_WIDTH):
            jpeg = picture.jpeg(80)
            with suppress(NotSaved, PutAway), self._lock.held(), self._journal.saving():
                self._journal.give_picture(entry, jpeg)
