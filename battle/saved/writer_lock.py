"""Keeps a saved game to one writer, under whatever name it is opened."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rules.errors import Refused


def lock_path(game: Path) -> Path:
    return Path(f"{game.resolve()}.lock")


@contextmanager
def sole_writer(game: Path) -> Iterator[None]:
    """A lock on the game's own bytes would shut its readers out on Windows and macOS, so two files stand in.

    The one beside it holds against other users and machines. The one named after its identity on the disk
    holds against a hard link, and against a new name given to it while it is open.
    """
    found = game.stat()
    identity = Path(tempfile.gettempdir()) / f"vedette-{found.st_dev}-{found.st_ino}.lock"
    # Some network drives on Windows give every file the identity 0.
    paths = [lock_path(game), identity] if found.st_ino else [lock_path(game)]
    with ExitStack() as locks:
        try:
            for path in paths:
                locks.enter_context(FileLock(path, timeout=0, thread_local=False))
        except Timeout:
            raise Refused(
                f"{game.name} is open in another copy of Vedette. Use that one, or close it."
            ) from None
        yield
    with suppress(OSError):
        identity.unlink()
