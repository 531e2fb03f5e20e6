"""Where a user's games, armies, tables and lens files are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path

from rules.errors import Refused

MOVE_DATA = "Set VEDETTE_DATA to a folder that you can write in."


def data_path(name: str) -> Path:
    """A place inside the user's data folder, which `VEDETTE_DATA` overrides. It may not exist."""
    return Path(os.environ.get("VEDETTE_DATA") or user_data_path("vedette", appauthor=False)) / name


def data_folder(name: str) -> Path:
    """The same place, made ready to write in."""
    folder = data_path(name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        raise Refused(f"{folder} can't be made: {problem.strerror}. {MOVE_DATA}") from None
    return folder
