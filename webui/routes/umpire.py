"""What only the umpire may do."""

from fastapi import APIRouter
from pydantic import Field

from battle.saved.entries import Settings
from rules.table.pieces import Place
from webui.access import UmpiresGame
from webui.routes.play import Change, Done, done

router = APIRouter(prefix="/games/{game}", tags=["umpire"])


class NotedChange(Change):
    note: str = Field("", max_length=300, pattern=r"^[^\x00-\x1f]*$")


class BookEdit(NotedChange):
    unit: str
    key: str = Field(description="Of a counter or figure on the unit's card.")
    value: int


class BookEdits(NotedChange):
    unit: str
    values: dict[str, int] = Field(description="By the keys of counters and figures on the unit's card.")


class Correction(NotedChange):
    places: dict[str, Place] | None = Field(None, description="None accepts every stand where it is.")


@router.post("/redo")
def redo(served: UmpiresGame, change: Change) -> Done:
    served.battle.redo(change.revision)
    return done(served)


@router.post("/edit")
def edit_books(served: UmpiresGame, edit: BookEdit) -> Done:
    served.battle.edit(edit.revision, edit.unit, {edit.key: edit.value}, edit.note)
    return done(served)


@router.post("/edits")
def edit_books_at_once(served: UmpiresGame, edits: BookEdits) -> Done:
    """Several edits of one unit, as one action and so one undo."""
    served.battle.edit(edits.revision, edits.unit, edits.values, edits.note)
    return done(served)


@router.post("/correct")
def correct_places(served: UmpiresGame, correction: Correction) -> Done:
    served.battle.correct(correction.revision, correction.places, correction.note)
    return done(served)


@router.put("/settings")
def change_settings(served: UmpiresGame, settings: Settings) -> Done:
    served.battle.change_settings(settings)
    return done(served)
