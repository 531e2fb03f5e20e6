"""Writes a new game's file, which appears only once it is whole."""

import json
import time
from pathlib import Path

from battle.files import replacing
from battle.saved.entries import JournalEntry, Settings
from battle.saved.journal import Journal, NotSaved
from battle.setup import Setup
from battle.setup.rule_set_part import awaiting_camera, side_names, starting_state
from rules.errors import Refused
from rules.story import UMPIRE


def write_new_game(path: Path, setup: Setup, settings: Settings, *, watched: bool) -> None:
    if path.exists():
        raise Refused(f"{path} already exists.")
    state, now = starting_state(setup), time.time()
    if watched:
        state.table = awaiting_camera(setup, state.table)
    first = JournalEntry(id=1, parent=None, label="Set-up", by=UMPIRE, turn=0, began=now, ended=now, lines=[])
    try:
        with replacing(path) as unfinished, Journal(unfinished, new=True) as journal, journal.saving():
            journal.lay_out()
            journal.set_note("setup", setup.model_dump_json())
            journal.set_note("sides", json.dumps(side_names(setup)))
            journal.set_note("settings", settings.model_dump_json())
            journal.add_entry(first, None, state.model_dump_json(), None)
            journal.add_record(now, first.id, None)
    except (NotSaved, OSError):
        raise NotSaved(f"{path} can't be written. Check the folder, and that the disk has room.") from None
