"""What the umpire has changed in a game's story. It is kept in the game, so every cut and the report agree."""

from pydantic import BaseModel, Field

from battle.saved.journal import Journal
from battle.story.remarks import Words
from rules.charts import Strict


class MomentEdit(Strict):
    chosen: bool | None = Field(
        None, description="Puts it in the highlights, or keeps it out. Null leaves it to Vedette."
    )
    caption: Words = Field("", description="In place of its own. Empty gives that back.")


class StoryEdits(BaseModel, frozen=True):
    moments: dict[str, MomentEdit] = {}  # by key


def read_edits(journal: Journal) -> dict[str, MomentEdit]:
    with journal.reading():
        return StoryEdits.model_validate_json(journal.note("story", "{}")).moments


def edit_moment(journal: Journal, key: str, edit: MomentEdit) -> None:
    edits = read_edits(journal)
    edits[key] = edits.get(key, MomentEdit()).model_copy(update=edit.model_dump(exclude_unset=True))
    journal.set_note("story", StoryEdits(moments=edits).model_dump_json())
