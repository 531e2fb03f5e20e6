"""Brings what an earlier release saved to today's shape. It is done on reading, so no row is ever rewritten."""

import json
from collections.abc import Mapping
from typing import Any

from rules.ruleset import Migration

FORMAT = 2


def migrated(stored: bytes, saved_format: int, steps: Mapping[int, Migration]) -> bytes:
    """JSON of today's format. Each step is keyed by the format that it reads, and changes it into the next."""
    due = [steps[number] for number in range(saved_format, FORMAT) if number in steps]
    if not due:
        return stored
    data = json.loads(stored)
    for step in due:
        step(data)
    return json.dumps(data).encode()


def _edits_as_a_list(progress: dict[str, Any]) -> None:
    edit = progress["declaration"].pop("edit", None)
    progress["declaration"]["edits"] = [edit] if edit else []


# For an action with its answers. Those for a game's state are in its `RuleSet.migrations`.
PROGRESS_MIGRATIONS: dict[int, Migration] = {1: _edits_as_a_list}
