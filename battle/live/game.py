"""One open game: the join of its cameras, its rules and its journal."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from battle.computer.temperaments import TemperamentName
from battle.corner_taps import CornersFound, CornerTaps
from battle.disputes.game_disputes import Argued, GameDisputes
from battle.disputes.photos import Photos, from_close_up, photograph
from battle.disputes.questions import Choice
from battle.disputes.verdict import QuestionKind, Verdict
from battle.formations.orders import FormationChange
from battle.live.amending import amendment_of
from battle.live.book_edits import declaration_of
from battle.live.clocks import Clocks, RunClock, SetClocks
from battle.live.computer_seats import ComputerSeats
from battle.live.following.follower import Follower
from battle.live.following.watch import DRAG_LASTS, Rest
from battle.live.game_cameras import GameCameras
from battle.live.hand_placements import HandPlacements
from battle.live.log import log_of
from battle.live.overlays import Overlays
from battle.live.placing import placed_by_hand
from battle.live.play import Play, Stale
from battle.live.seat_context import GameParts, ViewCaches
from battle.live.seat_requests import answered, declared, only_for
from battle.live.side_fire import FireOrders
from battle.live.tool_requests import awaited_side, change_clocks, tool_declared
from battle.live.view import look
from battle.live.wire import Focus, View
from battle.lock import GameLock
from battle.measuring import Measurement, Thing
from battle.overlay.scene import Scene
from battle.saved.chosen_sources import sources_path
from battle.saved.entries import Declaration, Settings, Told
from battle.saved.journal import Journal, NotSaved, PutAway
from battle.saved.new_game import write_new_game
from battle.saved.saved_game import SavedGame
from battle.setup import Setup
from calibration.errors import PictureError
from rules.errors import NotYours, Refused
from rules.kit.tools import LogMoves, Use
from rules.lengths import Worded
from rules.prompts import Answer
from rules.state import State
from rules.story import PUBLIC, UMPIRE
from rules.table.pieces import Place, Point
from vision.live_tracker import LiveTracker
from vision.tapped_corners import TappedCorners

PICTURE_WIDTH = 1600  # of the picture kept with an action

Given = ParamSpec("Given")
Made = TypeVar("Made")


def _locked(
    method: Callable[Concatenate["Battle", Given], Made],
) -> Callable[Concatenate["Battle", Given], Made]:
    @functools.wraps(method)
    def locked(self: "Battle", /, *args: Given.args, **kwargs: Given.kwargs) -> Made:
        with self._lock.held():
            self._journal.check_open()
            return method(self, *args, **kwargs)

    return locked


def _playing(
    method: Callable[Concatenate["Battle", Given], None],
) -> Callable[Concatenate["Battle", Given], None]:
    """For a method that may finish an action. The action's picture is made once the lock has been let go."""

    @functools.wraps(method)
    def played(self: "Battle", /, *args: Given.args, **kwargs: Given.kwargs) -> None:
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


class Battle:
    """Thread-safe. A method that changes the game returns once the change is on disk, or raises `Refused`."""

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
        players = {seat.key: seat.name for seat in self.rules.seats(self.state)}
        self._seats = {UMPIRE: "Umpire"} | players | {PUBLIC: "Public view"}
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

    def view(self, seat: str, focus: Focus | None = None) -> View:
        """All that a seat may know, with the overlay drawn for what it has tapped."""
        focus = focus or Focus()
        view, scene = self._look(seat, focus)
        return view.model_copy(update={"overlay": self._overlays.of(scene, focus.scale)})

    @_locked
    def log(self, seat: str) -> list[Told]:
        """Every line that a seat may read, of which its view has only the latest."""
        entries, verdicts = self._saved_game.entries(), self._disputes.verdicts
        return self._saved_game.worded(log_of(entries, self._play.open_lines(), verdicts, seat))

    @_locked
    def _look(self, seat: str, focus: Focus) -> tuple[View, Scene]:
        parts = GameParts(
            self._play,
            self._positions,
            self._disputes,
            self._follower.laying_out,
            self._game_cameras.trouble,
            self._view_caches,
            self._clocks,
            self._fire_orders.seats,
            self._follower,
            self.computer.turn(),
        )
        return look(parts, seat, focus)

    @_playing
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

    def _declare(self, seat: str, unit: str | None, key: str, *, allow: bool, app_dice: bool) -> None:
        places, rulings = self._positions.places(), self._disputes.rulings
        declaration = declared(self._play, places, rulings, seat, unit, key, allow=allow)
        if declaration.action is None:
            self._play.declare(declaration)
            return
        self._play.declare(self._follower.allowing_for(declaration), seat if app_dice else None)
        self._after_step(finished_laying_out=True)

    @_playing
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

    @_playing
    def fire_everything(self, seat: str, revision: int) -> None:
        """Each of the seat's units takes its best shot, one after another, as its turn comes."""
        self._play.expect(revision)
        only_for(seat, seat)
        self._fire_orders.give(self._as_it_stands(), seat)
        self._changes += 1

    @_locked
    def stop_firing(self, seat: str) -> None:
        """A shot that has been declared stays open."""
        self._fire_orders.stop(self._fire_orders.seats if seat == UMPIRE else [seat])
        self._changes += 1

    @_locked
    def use_own_dice(self, seat: str, player: str, own: bool) -> None:
        only_for(seat, player)
        settings = self._play.settings
        others = [each for each in settings.own_dice if each != player]
        changes = {"own_dice": [*others, player] if own else others}
        changes["app_dice"] = [each for each in settings.app_dice if each != player or not own]
        self.change_settings(settings.model_copy(update=changes))

    @_playing
    def play_computer(self) -> None:
        """Take the computer's next step, if the game waits for one."""
        try:
            self.computer.step()
        except Exception:
            self._changes += 1  # views say that it is stuck
            raise

    @_locked
    def hand_to_computer(self, sides: Mapping[str, TemperamentName]) -> None:
        """It takes every seat of these sides, and no other."""
        seats = {seat.key: sides[seat.side] for seat in self.rules.seats(self.state) if seat.side in sides}
        self.change_settings(self.settings.model_copy(update={"computer": seats}))

    @_locked
    def let_computer_go_on(self, revision: int) -> None:
        self._play.expect(revision)
        self.computer.go_on()
        self._changes += 1

    @_locked
    def just_told(self) -> str:
        """What everyone has to read about the latest step."""
        progress = self._play.record.progress
        lines = self._play.open_lines() if progress else self._play.recent[-1].lines
        return " ".join(
            line.text
            for line in lines
            if line.only is None and not line.minor and line.time == lines[-1].time
        )

    @_locked
    def challenge_call(self, seat: str, revision: int, call: int) -> None:
        """Either side may have a tape or the umpire decide a close call on which the camera's reading stood."""
        self._play.expect(revision)
        only_for(seat, seat)
        self._play.challenge(seat, call)
        self._after_rewind()

    def follow(self) -> None:
        """With `follow_moves`, book what the table shows. It is cheap, and wants calling a few times a second."""
        with self._lock.held():
            self._journal.check_open()
            news = self._follower.has_news()
        if news:
            self._follow({})

    @_playing
    def _follow(self, rested: Mapping[str, float]) -> None:
        self._follower.follow(rested)

    @_locked
    def overlook_moves(self) -> None:
        """Wherever stands that are being moved have got to by now, that is no move."""
        self._follower.overlook()

    @_playing
    def book(self, seat: str, revision: int, unit: str, key: str, *, allow: bool = False) -> None:
        """Book one of the view's `moves` in one of the ways that it offers."""
        self._play.expect(revision)
        self._follower.book(seat, unit, key, allow=allow)

    @_playing
    def place(self, seat: str, places: Mapping[str, Place], *, dragging: bool = False) -> None:
        """Move stands by hand, as a player would move the miniatures. While `dragging`, they are not yet at rest."""
        movable = {stand.id for stand in self._look(seat, Focus())[0].stands if stand.movable}
        if others := places.keys() - movable:
            raise NotYours(f"This seat can't move {', '.join(sorted(others))}.")
        self._hand_placements.place(placed_by_hand(self.state.table, places))
        self._changes += 1
        self._follower.follow(dict.fromkeys(places, -DRAG_LASTS if dragging else Rest.SHORT))

    @_playing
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

    @_playing
    def edit(self, revision: int, unit: str, values: dict[str, int], note: str = "") -> None:
        """The umpire sets any of a unit's counters and figures' hits, by their keys, in one action."""
        self._play.expect(revision)
        self._play.declare(declaration_of(self.rules, self.state, unit, values, note))
        self._after_step()

    @_playing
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

    @_playing
    def amend(self, old: Setup, new: Setup, places: Mapping[str, Place]) -> None:
        """Go on with other units, terrain or charts. `places` are for stands that are new, or were moved."""
        if old is not self.setup:
            raise Stale("The game's set-up was changed just then. Look again.")
        self._play.declare(amendment_of(old, new, places))
        self._follow_setup()
        stands = self.state.table.stands
        self._after_step({key: place for key, place in places.items() if stands[key].in_play})

    @_locked
    def places(self) -> dict[str, Place]:
        """Where each stand that is on the table now is."""
        return {stand.id: stand.at for stand in self._disputes.table().placed}

    @_playing
    def use_tool(self, seat: str, use: Use) -> None:
        declaration = tool_declared(self._play, self._positions, self._disputes.rulings, seat, use)
        whole = isinstance(use, LogMoves)  # the players' word that every move is finished
        self._play.declare(declaration if whole else self._follower.allowing_for(declaration), seat)
        self._after_step(finished_laying_out=bool(declaration.places))

    @_locked
    def change_clocks(self, seat: str, asked: RunClock | SetClocks) -> None:
        self._keep_time()
        change_clocks(self._play, self._clocks, seat, asked)
        self._changes += 1

    def keep_time(self) -> None:
        """Call it about once a second. A disk that is full is reported by the next action."""
        with self._lock.held(), suppress(NotSaved, PutAway):
            if self._clocks.times().running:
                self._keep_time()

    def _keep_time(self) -> None:
        self._changes += self._clocks.keep(awaited_side(self._play), over=bool(self.state.result))

    @_locked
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

    @_locked
    def redo(self, revision: int) -> None:
        self._play.expect(revision)
        self._play.redo()
        self._after_rewind()

    @_locked
    def change_settings(self, settings: Settings) -> None:
        known = {
            *self.seats(),
            *self.settings.app_dice,
            *self.settings.own_dice,
        }  # a side may have been taken off
        if strangers := {*settings.app_dice, *settings.own_dice} - known:
            raise Refused(f"There is no seat {', '.join(sorted(strangers))}.")
        if strangers := settings.computer.keys() - (self.seats().keys() - {UMPIRE, PUBLIC}):
            raise Refused(f"There is no player's seat {', '.join(sorted(strangers))}.")
        if settings.computer and self.setup.rules is None:
            raise Refused("The computer needs rules to play by, and this table is only being measured.")
        with self._journal.saving():
            self._journal.set_note("settings", settings.model_dump_json())
        following, self._saved_game.settings = self._follower.active, settings
        if not following:
            self._follower.start_afresh()
        self._changes += 1

    @contextmanager
    def annotating(self) -> Iterator[Journal]:
        """For saving what is said about a game and is no part of its play."""
        with self._lock.held(), self._journal.saving():
            yield self._journal
        self._changes += 1

    def use_sources(self, sources: Sequence[str], *, loop: bool = False, paused: bool = False) -> None:
        """Use these cameras, streams or files from now on. `loop` and `paused` are for video files."""
        self._game_cameras.use_sources(sources, loop, paused)
        self._changes += 1

    def amend_sources(self, sources: Sequence[str]) -> None:
        """Use these, which are the ones in use less some, and then any new ones.

        The height and lens that the set-up gives for a camera leave with it, and pass to no other.
        """
        self._game_cameras.amend_sources(sources)
        self._changes += 1

    def send_photo(self, photo: bytes) -> None:
        """Take the stands' places from a photo, which is kept for when the game is reopened."""
        try:
            self._game_cameras.send_photo(photo)
        except PictureError as refusal:
            try:  # with no anchor in it, it may still be a close-up of the last dispute
                self.send_close_up(
                    UMPIRE, self._disputes.verdicts[-1].id if self._disputes.verdicts else 0, photo
                )
            except (PictureError, Refused):
                raise refusal from None
        self._changes += 1
        self._follow(dict.fromkeys(self.state.table.stands, Rest.LONG))  # nothing in a photo is on its way

    @property
    def corners(self) -> TappedCorners | None:
        """The table's corners as they were last tapped, if it is measured without anchors."""
        return self._game_cameras.corners

    def tap_corners(self, taps: CornerTaps) -> CornersFound:
        found = self._game_cameras.tap_corners(taps)
        self._changes += 1
        return found

    @_locked
    def measure(self, seat: str, a: Thing, b: Thing) -> Measurement:
        """Range, bearing and sight, off the record."""
        return self._disputes.measure(seat, a, b)

    @_locked
    def dispute_choices(self, seat: str, a: Thing, b: Thing | None) -> list[Choice]:
        """What can be argued about two things or, with no `b`, about the move of one."""
        return self._disputes.choices(seat, a, b)

    def dispute(
        self,
        seat: str,
        a: Thing,
        b: Thing | None,
        limit: float | None = None,
        question: QuestionKind = "range",
        choice: str | None = None,
        slop: Sequence[float] = (),
    ) -> Verdict:
        """Answer a question for all to see. Its pictures are made outside the lock, so that play goes on."""
        only_for(seat, seat)
        verdict, scene = self._hear(seat, Argued(a, b, limit, question, choice, slop))
        return self._enter(verdict, photograph(self.live_tracker, verdict, scene))

    @_locked
    def _hear(self, seat: str, argued: Argued) -> tuple[Verdict, Scene]:
        return self._disputes.hear(seat, argued)

    @_locked
    def _enter(self, verdict: Verdict, photos: Photos | None = None) -> Verdict:
        entered = self._disputes.enter(verdict, photos)
        self._changes += 1
        return entered

    @_locked
    def verdict(self, number: int) -> Verdict:
        return self._disputes.standing(number)

    @_locked
    def settle(self, verdict: int, *, tape: float | None = None, within: bool | None = None) -> Verdict:
        """The umpire settles a dispute with a tape's reading or a ruling."""
        return self._enter(self._disputes.settled(verdict, tape, within))

    @_locked
    def challenge_verdict(
        self,
        seat: str,
        verdict: int,
        *,
        tape: float | None = None,
        dragged: Sequence[float] | None = None,
        checked: Sequence[bool] = (),
    ) -> Verdict:
        only_for(seat, seat)
        return self._enter(self._disputes.challenged(seat, verdict, tape, dragged, checked))

    def send_close_up(self, seat: str, verdict: int, photo: bytes) -> Verdict:
        """Cut a verdict's insets afresh from a photo that need show no anchor."""
        only_for(seat, seat)
        with self._lock.held():
            self._journal.check_open()
            old = self._disputes.unmoved(verdict)
        photos = from_close_up(old, self.setup.roster(), self.live_tracker.fixes, photo)
        return self._enter(old.model_copy(update={"replaces": old.id}), photos)

    def worded(self, worded: Worded) -> Worded:
        """With its lengths in the club's units."""
        return self._saved_game.worded(worded)

    def _as_it_stands(self) -> State:
        state = self._play.settled
        return state.on(state.table.following(self._positions.places()).with_disputes(self._disputes.rulings))

    @_locked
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
