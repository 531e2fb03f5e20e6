"""A draft that a club is working on. Every change is on disk before anyone is told of it."""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field

from battle.corner_taps import CornersFound, CornerTaps
from battle.folders import data_folder
from battle.library import Damaged, read_stored, write_stored, write_whole
from battle.prepare import (
    army_edits,
    camera_edits,
    deploying,
    forces,
    house_rules,
    kept_parts,
    labels,
    own_charts,
    table_edits,
    tags,
)
from battle.prepare.camera_report import CameraReport
from battle.prepare.cautions import misplaced
from battle.prepare.draft import Draft, InView
from battle.prepare.draft_cameras import DraftCameras
from battle.prepare.view import DraftView, view_of
from battle.saved.journal import NotSaved
from battle.setup import Setup, parse_setup
from battle.setup.rule_set_part import house_charts
from calibration.errors import PictureError
from rules.errors import Refused
from vision.sources import read_picture

T = TypeVar("T")
MOST_UNDONE = 50

AnyEdit = Annotated[
    camera_edits.Describe
    | camera_edits.AddCamera
    | camera_edits.RemoveCamera
    | camera_edits.CameraHeight
    | camera_edits.CheckTape
    | table_edits.LayTable
    | table_edits.TraceTerrain
    | table_edits.RemoveTerrain
    | forces.AddUnit
    | army_edits.AddArmy
    | forces.CopyUnit
    | forces.ChangeUnit
    | forces.RemoveUnit
    | forces.AddStand
    | forces.ChangeStand
    | forces.RemoveStand
    | forces.RebaseUnit
    | labels.FormUnit
    | labels.UseLabels
    | labels.RaiseLabels
    | tags.MountTags
    | tags.BindTags
    | tags.UnbindTags
    | deploying.PlaceStands
    | deploying.DeployUnit
    | house_rules.SetOptions
    | house_rules.SetChart
    | own_charts.SetCharts
    | kept_parts.UseKept,
    Field(discriminator="do"),
]


class Preparation:
    """Every method may be called from any thread."""

    def __init__(
        self, free_cameras: Callable[[], None] = lambda: None, folder: str = "draft", needs_cards: bool = True
    ) -> None:
        """Without `needs_cards`, a photo that shows no anchors is expected, and its corners are tapped."""
        self._folder, self._needs_cards = folder, needs_cards
        self.draft_cameras = DraftCameras(self._stored_photo, free_cameras)
        self.photo_token: str | None = None  # lets one phone send photos, and do nothing else
        self._lock = threading.RLock()
        self._draft: Draft | None = None
        self._earlier: deque[Draft] = deque(maxlen=MOST_UNDONE)

    @property
    def draft(self) -> Draft:
        if draft := self._current():
            return draft
        raise Refused("No game is being set up. Start a new one from the home page.")

    def view(self, note: str | None = None) -> DraftView | None:
        with self._lock:
            return self._view(note) if self._current() else None

    def camera_report(self) -> CameraReport:
        draft = self.draft
        report = self.draft_cameras.report(draft)
        return report.model_copy(update={"misplaced": misplaced(draft, report.fixes)})

    def begin(self, beginning: kept_parts.Beginning) -> DraftView:
        return self._replace(beginning.draft())

    def last_played(self) -> Draft | None:
        """The set-up of the last game that was started. Just measuring leaves it alone."""
        with self._lock:
            return read_stored(path, Draft) if (path := self._path("last-game.json")).exists() else None

    def begin_again(self) -> DraftView:
        if last := self.last_played():
            return self._replace(last)
        raise Refused("No game has been set up here yet. Start a new one.")

    def note_printed(self, sheets: Setup) -> None:
        """No edit, so the draft's revision stays."""
        with self._lock, suppress(NotSaved):  # the sheets are of use all the same
            self._write(self.draft.model_copy(update={"printed": self.draft.printed.including(sheets)}))

    def import_setup(self, content: bytes, name: str) -> DraftView:
        return self._replace(kept_parts.draft_of(parse_setup(content, name)))

    def import_house_rules(self, content: bytes, name: str) -> DraftView:
        def adopt(draft: Draft) -> str:
            note = house_rules.add_charts(draft, house_charts(content, name, draft.setup.rules))
            return f"Loaded {name}. {note or ''}".strip()

        return self._change(adopt)

    def edit(self, edit: AnyEdit, revision: int | None = None) -> DraftView:
        """`revision` is that of the draft that the edit was made on."""
        with self._lock:
            if revision not in (None, self.draft.revision):
                raise Refused(
                    "The set-up was changed on another screen just then. Look again, and repeat that."
                )
            return self._change(lambda draft: edit.apply(draft, self.draft_cameras.seen(draft)))

    def undo(self) -> DraftView:
        with self._lock:
            if not self._earlier:
                raise Refused("There is nothing to undo.")
            earlier, now = self._earlier[-1], self.draft
            done = {"photo": now.photo, "printed": now.printed} if earlier.id == now.id else {}
            self._store(earlier.model_copy(update=done))
            self._earlier.pop()
            return self._view(None)

    def forget_sources(self, sources: list[str]) -> None:
        """So that a phone turned out of a game does not come back with the next set-up."""
        with self._lock, suppress(Refused):
            draft = self.draft.model_copy()
            for source in set(sources) & set(draft.sources):
                camera_edits.RemoveCamera(do="remove-camera", camera=draft.sources.index(source)).apply(
                    draft, InView()
                )
            if draft != self.draft:
                self._store(draft)

    def send_photo(self, photo: bytes) -> DraftView:
        """A photo that can't be measured is kept, to show why, unless that would lose one that could be."""
        read_picture(photo)
        draft, note = self.draft.model_copy(update={"seen_by": "photos"}), None
        try:
            self.draft_cameras.send_photo(draft, photo)
        except PictureError as refusal:
            if self.draft_cameras.seen(draft).cameras and not draft.corners:
                self.draft_cameras.close()
                raise PictureError(f"{refusal} The last photo is still in use.") from None
            note = str(refusal) if self._needs_cards else None
        with self._lock:
            try:
                write_whole(self._path("photo"), photo)
                sent = {"seen_by": "photos", "photo": True, "photo_name": secrets.token_hex(4)}
                self._store(self.draft.model_copy(update=sent))
            except NotSaved:
                self.draft_cameras.close()  # so that they go back to the stored photo
                raise
            for earlier in self._earlier:
                earlier.photo = False  # its own has just been written over
            return self._view(note)

    def tap_corners(self, taps: CornerTaps) -> CornersFound:
        """No edit, so the draft's revision stays."""
        corners, found = self.draft_cameras.read_corners(self.draft, taps)
        with self._lock:
            self._write(self.draft.model_copy(update={"corners": corners}))
        return found

    def start(self, open_game: Callable[[Setup, list[str], bytes | None], T]) -> T:
        """Hands the set-up, its sources and its photo to a game. The draft stays, for printing and for next time."""
        with self._lock:
            draft = self.draft
            setup = draft.playable()
            if draft.seen_by == "cameras" and not draft.sources:
                raise Refused("No camera has been chosen. Add one, or play from photos or on the drawn map.")
            if draft.seen_by == "photos" and not draft.photo:
                raise Refused("There is no photo of the table yet. Take one, or play on the drawn map.")
            photo = self._stored_photo() if draft.seen_by == "photos" else None
            self.draft_cameras.close()  # a camera serves one reader at a time
            game = open_game(setup, draft.live_sources(), photo)
            with suppress(Refused):  # the game has begun, whether or not this can be noted
                self._store(draft.model_copy(update={"started": True, "photo": False}))
                self._keep_as_last(self.draft)
            return game

    def _current(self) -> Draft | None:
        with self._lock:
            if self._draft is None and self._path("draft.json").exists():
                self._draft = read_stored(self._path("draft.json"), Draft)
            return self._draft

    def _view(self, note: str | None) -> DraftView:
        return view_of(self.draft, bool(self._earlier), note)

    def _change(self, change: Callable[[Draft], str | None]) -> DraftView:
        with self._lock:
            old = self.draft
            draft = old.model_copy(update={"started": False})
            note = change(draft)
            if draft != old:
                self._store(draft)
                self._earlier.append(old)
            return self._view(note)

    def _replace(self, draft: Draft) -> DraftView:
        """Nothing carries over but the cameras, which are still over the table."""
        with self._lock:
            try:
                old = self._current()
            except Damaged:
                old = None
                self._path("draft.json").replace(self._path("draft.damaged"))
            if old:
                self._keep_as_last(old)
                draft.sources = old.sources
                draft.amend(cameras=draft.setup.cameras or old.setup.cameras)
            draft.id = secrets.token_hex(4)
            self._store(draft)
            self._earlier.extend([old] if old else [])
            return self._view(None)

    def _keep_as_last(self, draft: Draft) -> None:
        if draft.started and draft.setup.rules:
            write_stored(self._path("last-game.json"), draft)

    def _store(self, draft: Draft) -> None:
        draft.revision = self._draft.revision + 1 if self._draft else 1
        self._write(draft)

    def _write(self, draft: Draft) -> None:
        write_stored(self._path("draft.json"), draft)
        if self._draft and self._draft.id != draft.id:
            self.draft_cameras.close()  # they hold the other set-up's pictures
        self._draft = draft

    def _stored_photo(self) -> bytes:
        try:
            return self._path("photo").read_bytes()
        except OSError as problem:
            raise PictureError(
                f"The photo of the table can't be read: {problem.strerror}. Take another."
            ) from None

    def _path(self, name: str) -> Path:
        return data_folder(self._folder) / name
