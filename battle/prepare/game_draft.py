"""The draft in which a running game's units, terrain and rules are changed, on the usual set-up screens."""

import secrets
from collections.abc import Callable
from typing import NoReturn

from battle.live.amending import check_amendable
from battle.live.game import Battle
from battle.prepare.draft import Draft
from battle.prepare.draft_cameras import DraftCameras
from battle.prepare.kept_parts import USUAL_LAYOUT, draft_of
from battle.prepare.preparation import Preparation
from battle.prepare.printed import Printed
from battle.setup.model import SeenBy
from rules.errors import Refused
from vision.live_tracker import LiveTracker


def draft_folder(game: str) -> str:
    return f"draft/{game}"


class _GamesCameras(DraftCameras):
    """They go on with the game's own roster until the changes are made, and are never closed from here."""

    def __init__(self, battle: Battle) -> None:
        super().__init__(bytes, lambda: None)
        self._battle = battle

    def _following(self) -> LiveTracker | None:
        return self._battle.live_tracker

    def _follow(self, draft: Draft) -> LiveTracker:
        return self._battle.live_tracker


class GameDraft(Preparation):
    """Edits wait here, on disk, while play goes on. `make_changes` gives them to the game as one action."""

    def __init__(self, battle: Battle, game: str) -> None:
        super().__init__(folder=draft_folder(game))
        self.draft_cameras, self._battle = _GamesCameras(battle), battle
        self._made_at: object = None

    def make_changes(self) -> None:
        with self._lock:
            draft, old = self.draft, self._battle.setup
            assert draft.in_play
            if draft.setup != draft.in_play:
                shown = {unit.id: unit for unit in draft.in_play.units}
                same = {unit.id for unit in draft.setup.units if unit == shown.get(unit.id)}
                kept, new = {unit.id: unit for unit in old.units if unit.id in same}, draft.playable()
                units = [kept.get(unit.id, unit) for unit in new.units]
                new = new.model_copy(update={"units": units, "seen_by": old.seen_by})
                were = {stand.id: (stand.at, stand.facing) for stand in draft.in_play.stands}
                moved = {s.id for s in draft.setup.stands if (s.at, s.facing) != were.get(s.id)}
                self._battle.amend(old, new, {s.id: s.at for s in new.laid_out().placed if s.id in moved})
            self.discard()

    def discard(self) -> None:
        with self._lock:
            self._path("draft.json").unlink(missing_ok=True)
            self._draft = None
            self._earlier.clear()

    def start(self, open_game: Callable[..., object]) -> NoReturn:
        raise Refused("This game has begun already.")

    def _replace(self, draft: Draft) -> NoReturn:
        raise Refused("A game in play can't be given another set-up. Start a new one from the home page.")

    def _current(self) -> Draft:
        """Until something is changed, it keeps up with the stands. An undo in the game can outdate it."""
        with self._lock:
            draft, battle = super()._current(), self._battle
            if draft is None or draft.based_on != battle.setup_entry:
                self.discard()
                draft = self._draft = self._from_game(secrets.token_hex(4), 1)
            elif draft.setup == draft.in_play and self._made_at != battle.version:
                draft = self._draft = self._from_game(draft.id, draft.revision)
            return draft

    def _store(self, draft: Draft) -> None:
        assert draft.in_play
        check_amendable(draft.in_play, draft.setup)
        super()._store(draft)

    def _from_game(self, key: str, revision: int) -> Draft:
        battle, tracker = self._battle, self._battle.live_tracker
        self._made_at = battle.version
        seen_by: SeenBy = "cameras" if tracker.sources else "photos" if tracker.views() else "map"
        draft = draft_of(battle.setup.model_copy(update={"seen_by": seen_by}))
        places = battle.places()
        draft.amend_stands(
            [
                stand.model_copy(
                    update={"at": (round(at.x, 3), round(at.y, 3)), "facing": round(at.facing, 2)}
                )
                for stand in draft.setup.stands
                if (at := places.get(stand.id))
            ]
        )
        draft.id, draft.revision, draft.based_on, draft.in_play = (
            key,
            revision,
            battle.setup_entry,
            draft.setup,
        )
        draft.printed = Printed().including(draft.setup)
        draft.tagged = any(stand.tags for stand in draft.setup.stands)
        draft.tag_size = draft.tag_size if draft.tagged else USUAL_LAYOUT.tag_size
        return draft
