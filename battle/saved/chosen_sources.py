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
    removed: list[int] = []  # which of the set-up's [[cameras]], from 0, were taken away in play


def sources_path(game: Path) -> Path:
    return game.with_suffix(".sources")


def _recall(game: Path) -> _Chosen:
    path = sources_path(game)
    return read_stored(path, _Chosen) if path.exists() else _Chosen(sources=[])


def recall_sources(game: Path) -> list[str]:
    return _recall(game).sources


def recall_removed(game: Path) -> list[int]:
    return _recall(game).removed


def check_replaceable(game: Path) -> None:
    """A damaged choice may be made afresh, but one from a newer Vedette is refused."""
    with suppress(Damaged):
        recall_sources(game)


def keep_sources(game: Path, sources: Sequence[str], removed: Sequence[int] = ()) -> None:
    full = [_in_full(text) for text in sources]
    if full or sources_path(game).exists():
        write_stored(sources_path(game), _Chosen(sources=full, removed=list(removed)))


def _in_full(source: str) -> str:
    """A file is kept by its full path, so that the game resumes from any folder."""
    with suppress(OSError):  # an address may be too long to be a path
        if Path(source).is_file():
            return str(Path(source).resolve())
    return source
