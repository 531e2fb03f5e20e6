"""Where a user's games, armies, tables and lens files are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder(name: str) -> Path:
    """A folder inside the user's data folder, which `VEDETTE_DATA` overrides."""
    folder = Path(os.environ.get("VEDETTE_DATA") or user_data_path("vedette", appauthor=False)) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
