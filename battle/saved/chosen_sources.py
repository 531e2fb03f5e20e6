"""The cameras that the umpire chose for a game.

They are kept beside its file, never in it. So a game that is passed on holds no camera's password, and one
from a stranger opens no stream or file.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from battle.library import Damaged, Stored, read_stored, write_stored


class _Chosen(Stored):
    sources: list[str]


def sources_path(game: Path) -> Path:
    return game.with_suffix(".sources")


def recall_sources(game: Path) -> list[str]:
    path = sources_path(game)
    return read_stored(path, _Chosen).sources if path.exists() else []


def check_replaceable(game: Path) -> None:
    """A damaged choice may be made afresh, but one from a newer Vedette is refused."""
    with suppress(Damaged):
        recall_sources(game)


def keep_sources(game: Path, sources: Sequence[str]) -> None:
    full = [_in_full(text) for text in sources]
    if full or sources_path(game).exists():
        write_stored(sources_path(game), _Chosen(sources=full))


def _in_full(source: str) -> str:
    """A file is kept by its full path, so that the game resumes from any folder."""
    with suppress(OSError):  # an address may be too long to be a path
        if Path(source).is_file():
            return str(Path(source).resolve())
    return source
